"""From cells to classes and used rows."""

import numpy as np
import pytest

from engine.base.problems import Problem
from engine.settings import LabelRules, ModelColumns


def findings(evaluation):
    return {finding.code: finding for finding in evaluation.findings()}


@pytest.mark.parametrize(
    ("y", "p", "names"),
    [
        (["Sim", "sim", "sim", "não"], [" SIM", "sim\u00a0", "sim", "na\u0303o"], ("sim", "não")),
        (["1", "0"], ["1.0", "0,00"], ("1", "0")),
        (["+1", "-1"], ["1", "−1.0"], ("+1", "-1")),
        (["TRUE", "FALSE"], ["1", "0"], ("TRUE", "FALSE")),
        (["1", "0"], ["VERDADEIRO", "falso"], ("1", "0")),
    ],
)
def test_spellings_of_one_label_are_merged_under_the_commonest_true_one(judged, y, p, names):
    evaluation = judged({"y": y, "p": p})
    assert (evaluation.classes.names, evaluation.shown.matrix.right) == (names, len(y))
    assert "labels_merged" in findings(evaluation)


@pytest.mark.parametrize(
    ("y", "rules"),
    [
        (["01", "1", "2"], LabelRules()),
        (["None", "A+", "A-"], LabelRules()),
        (["true", "1", "2"], LabelRules()),
        (["sim", "Sim", "sim "], LabelRules(exact=True)),
        (["NA", "EU", "?"], LabelRules(keep=("na", "?"))),
    ],
)
def test_different_labels_stay_apart(judged, y, rules):
    evaluation = judged({"y": y, "p": y}, labels=rules)
    assert sorted(evaluation.classes.names) == sorted(y)
    assert not {"labels_merged", "rows_skipped"} & set(findings(evaluation))


@pytest.mark.parametrize(
    ("common", "rare", "alike"),
    [
        ("miopia", "miopia.", True),
        ("não", "nao", True),
        ("malignant", "malignent", True),
        ("typical", "atypical", False),
        ("stage II", "stage III", False),
        ("1.5", "15", False),
    ],
)
def test_near_misses_are_pointed_out_and_merged_only_on_request(judged, common, rare, alike):
    y = [common] * 20 + [rare, "other"]
    evaluation = judged({"y": y, "p": y})
    finding = findings(evaluation).get("labels_look_alike")
    assert (len(evaluation.classes.names), finding is not None) == (3, alike)
    if finding:
        rules = finding.remedy.does(evaluation.settings).setup.labels
        assert set(judged({"y": y, "p": y}, labels=rules).classes.names) == {common, "other"}


def test_labels_that_do_not_meet_ask_and_a_renaming_answers(analysed, judged):
    columns = {"y": ["benign", "malignant"], "p": ["A", "B"]}
    assert analysed(columns).question.place == "labels"
    evaluation = judged(columns, positive="B", labels=LabelRules((("A", "benign"), ("B", "malignant"))))
    assert (evaluation.positive, evaluation.shown.matrix.right) == ("malignant", 2)


def test_renamings_are_not_chained(judged):
    evaluation = judged({"y": "aabc", "p": "aabc"}, labels=LabelRules((("a", "b"), ("b", "c"))))
    assert dict(zip(evaluation.classes.names, evaluation.shown.matrix.true_totals, strict=True)) == {"b": 2, "c": 2}


def test_each_model_has_its_complete_rows_and_each_other_row_has_its_reason(judged):
    evaluation = judged(
        {
            "y": ["1", "0", "N/A", "1", "0", "1"],
            "p": ["1", "0", "1", "", "0", "1"],
            "s": ["0.9", "0.1", "0.5", "0.5", "0.5", "0.5"],
            "t": ["0.9", "0.1", "0.5", "0.5", "high", "#DIV/0!"],
            "unused": [""] * 6,
        }
    )
    assert [model_result.matrix.cases for model_result in evaluation.model_results] == [4, 3]
    left_out = [model_result.sample.cases.left_out for model_result in evaluation.model_results]
    assert [[str(own.reason(row)) for row in own.rows] for own in left_out] == [
        ["“N/A” in “y” means missing", "“p” is empty"],
        ["“N/A” in “y” means missing", "“high” in “t” is not a number", "“#DIV/0!” in “t” means missing"],
    ]
    assert "“t”: 3 rows of 6" in str(findings(evaluation)["rows_skipped"].text)


def test_a_class_seen_only_in_rows_left_out_is_no_class(judged):
    assert judged({"y": "abc", "p": ["a", "b", ""]}).classes.names == ("a", "b")


def test_a_label_that_is_only_predicted_counts_as_wrong(judged):
    evaluation = judged({"y": "aabb", "p": "acbb"})
    assert (evaluation.classes.two_way, evaluation.shown.metric("balanced_accuracy").value) == (True, 0.75)
    assert "unknown_predicted_label" in findings(evaluation)


@pytest.mark.parametrize(
    ("y", "positive", "arbitrary"),
    [(["0", "1", "1"], "1", False), ("aab", "b", False), ("ba", "b", True), ("ab", "a", True), (["no"], "yes", False)],
)
def test_the_positive_class(judged, y, positive, arbitrary):
    evaluation = judged({"y": y, "p": y})
    assert (evaluation.positive, "positive_guessed" in findings(evaluation)) == (positive, arbitrary)


def test_the_only_class_with_a_score_column_is_the_positive_one(judged):
    evaluation = judged({"y": "aab", "s": [0.9, 0.8, 0.1]}, [ModelColumns(class_scores=(("a", "s"),))])
    assert (evaluation.positive, evaluation.shown.metric("auc").value) == ("a", 1)


def test_one_score_for_several_classes_sets_one_against_the_rest(judged):
    evaluation = judged({"y": "abcc", "s": [0.1, 0.6, 0.7, 0.8]}, positive="c")
    assert evaluation.shown.matrix.counts.tolist() == [[2, 0], [1, 1]]
    assert "one_against_rest" in findings(evaluation)


def test_a_confidence_is_reported_as_a_score_and_converted_on_request(judged, two_models):
    columns = two_models(0)
    table = {"y": columns["y"], "p": columns["p"], "s": np.round(np.maximum(columns["s"], 1 - columns["s"]), 2)}
    assert "score_is_confidence" not in findings(judged(columns))
    mistaken = judged(table)
    models = findings(mistaken)["score_is_confidence"].remedy.does(mistaken.settings).setup.models
    assert judged(table, models).cases.models[0].score.tolist() == columns["s"].tolist()


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"y": range(30), "p": [0, 1] * 15}, "identifiers"),
        ({"y": [*range(2001)] * 2, "p": [*range(2001)] * 2}, "more than 2,000 classes"),
        ({"y": [0, 1] * 15, "p": np.linspace(0, 1, 30)}, "choose it as the score"),
        ({"y": [0, 1], "s": ["red", "blue"]}, "holds no numbers"),
    ],
)
def test_a_column_that_cannot_play_its_part_is_refused(analysed, columns, cause):
    with pytest.raises(Problem, match=cause):
        analysed(columns)


def test_one_row_a_class_is_no_identifier(judged):
    assert judged({"y": range(12), "p": [1, *range(1, 12)]}).shown.matrix.right == 11
