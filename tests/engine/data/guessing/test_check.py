"""The check that every guess must pass: a doubtful reading is a question, whose answers give the figures."""

import shlex

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from engine import Problem, evaluate
from engine.analysis import Inputs, analyse, analyse_table, open_analysis
from engine.base.findings import Doubt
from engine.data.source import Source
from engine.data.table import Table
from engine.settings import ModelColumns, Settings, Setup
from engine.workflow import editing
from engine.workflow.suggestions import suggest

TREES = np.array(["oak", "pine", "birch"])


def opened(columns, setup=None):
    return analyse_table(Inputs(Source("a.csv", b"")), Table.of(columns), Settings(setup=setup or Setup()))


def changed(analysis, settings):
    return analyse(analysis.inputs, settings, analysis)


def answered(analysis, place=0):
    assert isinstance(analysis.question, Doubt) and analysis.evaluation is None
    return changed(analysis, analysis.question.answers[place].does(analysis.settings))


def figure(analysis, metric="auc"):
    return pytest.approx(analysis.evaluation.shown.metric(metric).value, abs=1e-3)


def finding(analysis, code):
    return next((found for found in analysis.evaluation.findings() if found.code == code), None)


def as_text(columns):
    return "\n".join(",".join(map(str, row)) for row in [columns, *zip(*columns.values(), strict=True)])


@pytest.fixture
def auc(study):
    return roc_auc_score(study.truth, study.score)


@pytest.fixture
def trees():
    """The true classes, and a fair model's probability of each."""
    rng = np.random.default_rng(5)
    truth = rng.integers(0, 3, 150)
    odds = np.exp(rng.normal(size=(150, 3)) + 1.5 * np.eye(3)[truth])
    return truth, np.round(odds / odds.sum(axis=1, keepdims=True), 4)


@pytest.mark.parametrize("scale", [1, 100])
@pytest.mark.parametrize("name", ["confidence", "Confidences", "certeza"])
def test_a_confidence_is_converted_in_percent_and_with_one_low_value(study, name, scale):
    confidence = np.array([0.29, *study.confidence[1:]])
    got = opened({"truth": study.truth, "predicted": study.predicted, name: np.round(confidence * scale, 4)})
    assert figure(got) == roc_auc_score(study.truth, np.where(study.predicted, confidence, 1 - confidence))


def test_a_confidence_is_never_a_lone_score_unasked(study, auc):
    alone = opened({"truth": study.truth, "confidence": study.score})
    assert figure(answered(alone)) == auc
    beside_a_score = opened({"truth": study.truth, "confidence": study.confidence, "risk": study.score})
    assert figure(beside_a_score) == auc
    assert suggest(beside_a_score).models == ()
    cut = opened({"truth": study.truth, "predicted": study.predicted, "confidence": study.score})
    assert figure(answered(cut)) == auc


def test_a_score_that_looks_like_a_confidence_in_percent_is_asked_about(study, auc):
    asked = opened({"truth": study.truth, "predicted": study.predicted, "score": np.round(study.confidence * 100, 2)})
    assert figure(answered(asked)) == auc


def test_the_confidence_of_a_named_class_is_its_score(study, auc):
    assert figure(opened({"truth": study.words(study.truth), "confidence(yes)": study.score})) == auc


def test_columns_that_add_up_are_scores_whatever_their_names(trees):
    truth, scores = trees
    got = opened(
        {
            "V1": TREES[truth],
            "V2": TREES[scores.argmax(axis=1)],
            "V3": scores[:, 0],
            "V4": scores[:, 1],
            "V5": scores[:, 2],
        }
    )
    assert got.settings.setup.truth == "V1"
    assert figure(got, "auc_ovr_macro") == np.mean([roc_auc_score(truth == at, scores[:, at]) for at in range(3)])


def test_numbered_scores_follow_answers_with_a_cut_off_of_their_own(trees):
    truth, scores = trees
    answers = np.where(scores[:, 2] > 0.15, 2, scores.argmax(axis=1))
    got = opened({"y_true": TREES[truth], "y_pred": TREES[answers]} | {f"prob_{at}": scores[:, at] for at in range(3)})
    assert got.settings.setup.models[0].class_scores == (("oak", "prob_0"), ("pine", "prob_1"), ("birch", "prob_2"))


def test_numbered_scores_in_another_order_are_asked_about(trees):
    truth, scores = trees
    asked = opened({"y_true": TREES[truth]} | {f"prob_{at}": scores[:, at] for at in range(3)})
    assert dict(answered(asked).settings.setup.models[0].class_scores) == {
        "oak": "prob_0",
        "pine": "prob_1",
        "birch": "prob_2",
    }


def test_one_of_a_set_is_no_lone_score(study, trees):
    shares = {f"prob {name}": trees[1][:, at] for at, name in enumerate("xyz")}
    got = opened({"truth": study.truth[:150], "predicted": study.predicted[:150]} | shares)
    assert got.settings.setup.columns == ("truth", "predicted")


def test_a_lone_score_among_three_classes_needs_its_class(trees):
    truth, scores = trees
    columns = {"V1": TREES[truth], "V3": scores[:, 0], "V4": scores[:, 1], "V5": scores[:, 2]}
    setup = Setup("V1", (ModelColumns(score="V4"),))
    pine = roc_auc_score(truth == 1, scores[:, 1])
    assert figure(answered(opened(columns, setup))) == pine
    assert opened(columns, setup.but(as_is=True)).evaluation

    mistaken = opened(columns, setup.but(positive="oak"))
    remedy = finding(mistaken, "score_reversed").remedy
    assert str(remedy.label) == "Make “pine” positive"
    assert figure(changed(mistaken, remedy.does(mistaken.settings))) == pine


@pytest.mark.parametrize("own", range(3))
def test_the_answers_say_which_of_three_classes_a_score_is_for(trees, own):
    truth, scores = trees
    got = opened({"truth": TREES[truth], "predicted": TREES[scores.argmax(axis=1)], "score": scores[:, own]})
    got = got if got.evaluation else answered(got)
    assert got.evaluation.positive == TREES[own]


def test_swapped_roles_are_asked_about_in_the_window_and_on_the_command_line(study, auc, tmp_path):
    label = study.predicted.copy()
    label[:6] = 1 - label[:6]
    columns = {
        "label": study.words(label, "stayed", "left"),
        "result": study.words(study.truth, "stayed", "left"),
        "prob": study.score,
    }
    asked = opened(columns)
    assert figure(answered(asked)) == auc
    assert answered(asked, 1).settings.setup.truth == "label"
    assert changed(asked, asked.settings.but(prevalence=0.1)).evaluation is None

    (tmp_path / "a.csv").write_text(as_text(columns))
    with pytest.raises(Problem, match="--truth result --predicted label --score prob"):
        evaluate(tmp_path / "a.csv")
    words = shlex.split(asked.question.answers[0].option)
    options = {flag.removeprefix("--"): value for flag, value in zip(words[::2], words[1::2], strict=True)}
    assert (
        figure(answered(asked)) == evaluate(tmp_path / "a.csv", **options)["models"]["label"]["metrics"]["auc"]["value"]
    )


def test_a_score_that_does_not_follow_its_answers_is_asked_about(study, auc):
    columns = {"truth": study.truth, "predicted": study.predicted}
    assert answered(opened(columns | {"score": study.ratio})).settings.setup.columns == ("truth", "predicted")
    columns["predicted"] = np.where(study.row % 6, study.predicted, 1 - study.predicted)
    assert figure(answered(opened(columns | {"score": study.rest}))) == auc


def test_a_column_that_would_lose_most_rows_is_asked_about(study, auc):
    sparse = np.where(study.row % 5, "", study.second.astype(str))
    asked = opened({"truth": study.truth, "probability": sparse, "score": study.score})
    assert figure(answered(asked)) == auc
    assert len(answered(asked, 1).evaluation.cases) == 60
    assert (
        len(
            opened(
                {"truth": np.where(study.row % 5, "", study.truth.astype(str)), "score": study.score}
            ).evaluation.cases
        )
        == 60
    )


def test_a_repeated_name_is_asked_about_unless_the_columns_are_equal(study, auc):
    def read(first):
        text = as_text({"truth": study.truth, "score": first, "again": study.score})
        return open_analysis(Source("a.csv", text.replace("again", "score").encode()))

    assert figure(read(study.score)) == auc
    assert figure(answered(read(study.second), 1)) == auc


def test_a_column_with_no_heading_plays_no_part_unasked(study, auc):
    beside = np.where(study.row % 4, study.truth, 1 - study.truth)
    asked = opened(
        {
            "truth": study.words(study.truth, "well", "ill"),
            "score": study.score,
            "column 4": study.words(beside, "well", "ill"),
        }
    )
    assert answered(asked).settings.setup.columns == ("truth", "score")


def test_a_prediction_that_never_varies_is_the_prediction(trees):
    truth, scores = trees
    columns = {"class": truth + 1, "prediction(class)": [1] * 150} | {
        f"confidence({at + 1})": scores[:, at] for at in range(3)
    }
    assert figure(opened(columns), "accuracy") == np.mean(truth == 0)


def test_points_give_way_to_their_probability(study, auc):
    points = np.round(600 - 40 * np.log(study.score / study.rest), 2)
    assert figure(opened({"default": study.truth, "score": points, "pd": study.score})) == auc


def test_a_table_of_markers_needs_no_true_column_named(study, tmp_path):
    (tmp_path / "a.csv").write_text(
        as_text({"Group": study.truth, "albumin": study.score * 40, "urea": study.second * 9})
    )
    with pytest.raises(Problem, match="--all-markers"):
        evaluate(tmp_path / "a.csv")
    assert set(evaluate(tmp_path / "a.csv", all_markers=True)["models"]) == {"albumin", "urea"}


@pytest.mark.parametrize("paired", [False, True])
def test_looking_for_the_other_class_keeps_the_curve_up(study, auc, paired):
    columns = {"truth": study.words(study.truth), "score": study.score}
    first = opened(columns | ({"predicted": study.words(study.predicted)} if paired else {}))
    other = changed(first, editing.choosing_positive(first, first.settings, "no"))
    assert (other.evaluation.positive, figure(other)) == ("no", auc)
    assert figure(other, "sensitivity") == first.evaluation.shown.metric("specificity").value
    assert figure(other, "brier") == first.evaluation.shown.metric("brier").value
    assert figure(changed(other, editing.choosing_positive(other, other.settings, "yes"))) == auc


def test_looking_for_the_class_that_a_backward_score_belongs_to_sets_it_right(study, auc):
    first = opened({"truth": study.words(study.truth), "score": study.rest})
    assert figure(changed(first, editing.choosing_positive(first, first.settings, "no"))) == auc
