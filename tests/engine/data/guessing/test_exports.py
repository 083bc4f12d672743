"""Whole files as other tools write them, from the guess to the numbers."""

import numpy as np
import pytest

from engine import Problem, evaluate
from engine.analysis import Inputs, analyse, analyse_table, open_analysis
from engine.api.opening import open_file
from engine.data.guessing import guess_setup, guess_target, other_models
from engine.data.source import Source
from engine.data.table import Column, Table
from engine.settings import Settings, Setup
from engine.storage.saved_analysis import save_analysis
from engine.workflow.next_file import open_next
from engine.workflow.suggestions import suggest

KINDS = np.array(["oak", "pine", "yew"])


def as_csv(columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "\n".join(",".join(f'"{cell}"' for cell in row) for row in rows)


@pytest.fixture
def judge(tmp_path):
    def judge(columns, **options):
        (tmp_path / "file.csv").write_text(as_csv(columns), "utf-8")
        result = evaluate(tmp_path / "file.csv", **options)
        (model,) = result["models"].values()
        numbers = {key: metric["value"] for key, metric in model["metrics"].items()}
        return numbers | result["setup"] | result["rows"] | {"codes": {f["code"] for f in result["findings"]}}

    return judge


@pytest.fixture
def forest():
    rng = np.random.default_rng(4)
    truth = rng.integers(0, 3, 120)
    logits = np.round(rng.normal(size=(120, 3)) + 1.5 * np.eye(3)[truth], 3) + 5 * rng.normal(size=(120, 1))
    return truth, logits, np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)


def spread(pattern, values, labels=KINDS):
    return {pattern.format(label): column for label, column in zip(labels, np.transpose(values), strict=True)}


def auc(score, is_positive):
    gaps = score[is_positive == 1, None] - score[is_positive == 0]
    return pytest.approx(np.mean((gaps > 0) + (gaps == 0) / 2))


def mean_auc(truth, scores, places=(0, 1, 2)):
    return pytest.approx(np.mean([auc(scores[:, place], truth == place).expected for place in places]))


def accuracy(study):
    return pytest.approx(np.mean(study.truth == study.predicted))


@pytest.mark.parametrize(
    ("true", "predicted"),
    [("true_{}", "pred_{}"), ("{}_actual", "{}_predicted"), ("{}", "pred {}"), ("y.{}", "pred.{}")],
)
@pytest.mark.parametrize("kind", [int, float, bool])
def test_one_hot_truth(judge, forest, true, predicted, kind):
    truth, _, scores = forest
    marks = spread(true, np.eye(3, dtype=kind)[truth])
    right = pytest.approx(np.mean(scores.argmax(axis=1) == truth))
    got = judge(marks | spread(predicted, scores))
    assert (got["accuracy"], got["auc_ovr_macro"], got["classes"]) == (right, mean_auc(truth, scores), list(KINDS))
    assert "column_derived" in got["codes"]
    assert judge(marks | spread(predicted, np.eye(3, dtype=kind)[scores.argmax(axis=1)]))["accuracy"] == right


def test_an_answer_that_marks_no_class_is_wrong_and_such_a_truth_is_left_out(judge, forest):
    truth, _, scores = forest
    marks = np.eye(3, dtype=int)[truth]
    marks[0], marks[1] = 0, 1
    got = judge(spread("true_{}", marks) | spread("pred_{}", (scores > 0.5).astype(int)))
    assert (got["skipped"], got["accuracy"]) == (2, pytest.approx(np.mean((scores[range(120), truth] > 0.5)[2:])))


def test_a_features_dummies_are_no_truth(judge, study):
    dummies = spread("class_{}", np.eye(3, dtype=int)[study.row % 3], "123")
    got = judge(dummies | {"Survived": study.truth, "prediction": study.predicted})
    assert (got["truth"], got["codes"]) == ("Survived", set())


def test_derived_columns_are_offered_saved_and_inherited(tmp_path, forest):
    truth, logits, scores = forest
    source = Source(
        "a.csv", as_csv(spread("true_{}", np.eye(3, dtype=int)[truth]) | spread("logit_{}", logits)).encode()
    )
    first = open_analysis(source)
    assert "true_*" in suggest(first).truths
    assert analyse(first.inputs, first.settings.but(prevalence=0.1), first).table is first.table
    save_analysis(first, tmp_path / "a.gabarito")
    inherited = open_next(Source("b.csv", source.content), first)
    assert inherited.inherited
    for analysis in (first, open_file(tmp_path / "a.gabarito"), inherited):
        assert analysis.evaluation.shown.metric("auc_ovr_macro").value == mean_auc(truth, scores)
        assert [finding.code for finding in analysis.evaluation.findings()].count("column_derived") == 2


@pytest.mark.parametrize("name", ["logit_{}", "logits{}", "log_prob_{}", "class_{}_logit", "score_class_{}"])
def test_a_pair_of_logits(judge, study, name):
    base = np.round(study.ratio * 8 - 6, 3)
    logits = np.column_stack([base, base + np.log(study.score / study.rest)])
    got = judge({"label": study.truth} | spread(name, logits, "01"))
    assert (got["accuracy"], got["auc"]) == (
        accuracy(study),
        pytest.approx(auc(study.score, study.truth).expected, 1e-3),
    )


@pytest.mark.parametrize(
    "cell", ["[{1}]", "[[{1}]]", "tensor({1})", "tensor([{1}], device='cpu')", "[{0} {1}]", "[{0},{1}]"]
)
def test_scores_in_brackets(judge, study, cell):
    cells = [cell.format(*pair) for pair in zip(study.rest, study.score, strict=True)]
    got = judge({"y_true": [f"[{label}]" for label in study.truth], "probability": cells})
    assert (got["accuracy"], got["auc"]) == (accuracy(study), auc(study.score, study.truth))


def test_numbered_scores_are_taken_in_order_with_a_note_or_asked_about(judge, forest):
    truth, _, scores = forest
    got = judge({"true_label": KINDS[truth]} | spread("prob_{}", scores, "012"))
    assert got["auc_ovr_macro"] == mean_auc(truth, scores)
    assert "scores_numbered" in got["codes"]
    with pytest.raises(Problem, match="prob_0"):
        judge({"true_label": KINDS[::-1][truth]} | spread("prob_{}", scores, "012"))


@pytest.mark.parametrize(
    ("name", "labels"), [("prob_{}", KINDS), ("P({})", KINDS), ("{}", KINDS), ("p{}", list("012"))]
)
def test_a_scored_class_that_no_row_has(judge, forest, name, labels):
    truth, _, scores = (part[forest[0] < 2] for part in forest)
    got = judge({"truth": np.array(labels)[truth]} | spread(name, scores, labels))
    assert (got["accuracy"], got["classes"]) == (pytest.approx(np.mean(scores.argmax(axis=1) == truth)), list(labels))


def test_a_stray_true_label_costs_no_class_its_score(forest):
    truth, _, scores = forest
    truth[0] = 3
    table = Table.of({"truth": np.append(KINDS, "unknown")[truth]} | spread("p_{}", scores))
    first = analyse_table(Inputs(Source("a", b"")), table, Settings())
    assert first.evaluation.shown.metric("auc_ovr_macro").value == mean_auc(truth, scores)
    (finding,) = [finding for finding in first.evaluation.findings() if finding.code == "class_without_score"]
    mended = analyse(first.inputs, finding.remedy.does(first.settings), first)
    assert mended.evaluation.shown.metric("auc_ovr_macro").value == mean_auc(truth[1:], scores[1:])


@pytest.mark.parametrize(
    ("labels", "name"), [(("no", "yes"), ".pred_no"), ("01", "prob_0"), (("not fraud", "fraud"), "p_not_fraud")]
)
def test_a_score_named_for_the_other_class(judge, study, labels, name):
    columns = {"truth": study.words(study.truth, *labels), name: study.rest}
    got = judge(columns)
    assert (got["positive"], got["auc"], got["accuracy"]) == (labels[1], auc(study.score, study.truth), accuracy(study))
    assert got["codes"] - {"miscalibrated"} == {"score_of_other_class"}
    assert judge(columns, positive=labels[0])["auc"] == auc(study.score, study.truth)


@pytest.mark.parametrize(("labels", "positive"), [(("stays", "leaves"), "stays"), (("no", "yes"), "yes")])
def test_predictions_say_whose_score_it_is_whatever_the_auc(judge, study, labels, positive):
    columns = {"predicted": study.words(study.predicted, *labels), "score": study.rest}
    got = judge({"truth": study.words(study.truth, *labels)} | columns)
    assert (got["positive"], got["auc"]) == (positive, auc(study.score, study.truth))
    assert judge({"truth": study.words(1 - study.truth, *labels)} | columns)["auc"] == auc(study.rest, study.truth)


@pytest.mark.parametrize("name", ["prob_no_show", "score"])
def test_nothing_else_reverses_a_score(judge, study, name):
    assert "score_reversed" in judge({"truth": study.words(study.truth), name: study.rest})["codes"]


def test_a_second_model_is_offered_the_right_way_round(study):
    table = Table.of({"truth": study.words(study.truth), "svm_prob_yes": study.score, "rf_prob_no": 1 - study.second})
    assert [model.lower_is_positive for model in other_models(table, guess_setup(table).setup)] == [True]


@pytest.mark.parametrize(
    "names",
    [
        ("churn", "$R-churn", "$RC-churn"),
        ("left", "$C-left", "$CC-left"),
        ("class", "$XF-class", "$XFC-class"),
        ("trueclass", "predictedclass", "predictionconfidence"),
        ("ACTUALLABEL", "PREDLABEL", "CONFIDENCE"),
        ("correct", "prediction", "confidence"),
    ],
)
def test_other_tools_names(judge, study, names):
    cells = (study.words(study.truth), study.words(study.predicted), study.confidence)
    got = judge({"smoker": study.words(study.flag)} | dict(zip(names, cells, strict=True)))
    assert (got["truth"], got["accuracy"], got["auc"]) == (names[0], accuracy(study), auc(study.score, study.truth))


def test_correct_is_no_truth_where_it_checks_the_answer(judge, study):
    columns = {"pred": study.predicted, "correct": (study.predicted == study.truth).astype(int)}
    assert judge({"left": study.truth} | columns)["truth"] == "left"
    with pytest.raises(Problem, match="whether each answer was right"):
        judge(columns)
    with pytest.raises(Problem, match="true class"):
        judge(columns | {"correct": study.predicted == study.truth})


def test_a_truth_given_twice_is_not_its_own_prediction(judge, study):
    words = study.words(study.truth, "clear", "cloudy")
    assert judge({"label": words, "label_id": study.truth, "pred": study.predicted})["accuracy"] == accuracy(study)
    assert judge({"y_true": study.truth, "label": study.truth, "score": study.score})["accuracy"] == accuracy(study)


@pytest.mark.parametrize("words", [("No", "Yes"), ("não", "sim"), ("N", "Y"), ("negative", "positive")])
def test_digits_meet_answers(judge, study, words):
    scores = {f"p_{words[0]}": study.rest, f"p_{words[1]}": study.score}
    got = judge({"Churn": study.truth, "predicted": study.words(study.predicted, *words)} | scores)
    assert (got["accuracy"], got["auc"]) == (accuracy(study), auc(study.score, study.truth))
    assert "labels_merged" in got["codes"]
    assert judge({"real": study.words(study.truth, *words), "pred": study.predicted})["accuracy"] == accuracy(study)


@pytest.mark.parametrize("codes", [(1, -1), (-1, 1), (1, 2)])
def test_other_numberings_are_asked_about(judge, study, codes):
    with pytest.raises(Problem, match="number the classes differently"):
        judge({"label": study.truth, "prediction": study.words(study.predicted, *codes)})


def test_churn_among_many_yes_no_columns(judge, study):
    services = ("No", "Yes", "No internet")
    columns = {"Partner": study.words(study.flag), "PaymentType": study.words(study.second_predicted)}
    columns |= {name: study.words(study.row % 3, *services) for name in ("Backup", "Support")}
    columns |= {"Churn": study.words(study.truth)}
    guess = guess_setup(Table.of(columns))
    assert (guess.setup, guess.question) == (Setup("Churn"), None)
    assert judge({"score": study.score} | columns)["truth"] == "Churn"
    assert judge({"predicted": study.words(study.predicted)} | columns)["truth"] == "Churn"


def test_a_credit_score_is_judged_against_default_and_not_reversed_unasked(judge, study):
    rating = (study.rest * 1000).astype(int)
    columns = {"Idade": study.age, "Score Serasa": rating, "Casado": study.words(study.flag, "Não", "Sim")}
    got = judge(columns | {"Inadimplente": study.words(study.truth, "Não", "Sim")})
    assert (got["truth"], got["auc"]) == ("Inadimplente", auc(rating, study.truth))
    assert "score_reversed" in got["codes"]


def test_the_likeliest_truth_is_offered_first(study):
    columns = {"id": study.row, "age": study.age, "a": study.flag, "b": 1 - study.flag, "bought": study.truth}
    analysis = analyse_table(Inputs(Source("a", b"")), Table.of(columns | {"score": study.score}), Settings())
    assert "are “bought”" in str(analysis.question)
    assert suggest(analysis).truths[0] == "bought"
    assert sorted(suggest(analysis).truths) == sorted(analysis.table.names)


def test_declared_roles_outrank_names(study):
    plain = Table.of({"left": study.words(study.truth), "label": study.site, "Mine": study.words(study.predicted)})
    roles = zip(plain.columns, ("class", None, "meta"), strict=True)
    table = Table("a", tuple(Column(column.name, column.cells, role=role) for column, role in roles), plain.lines)
    assert (guess_setup(table).setup.columns, guess_target(table)) == (("left", "Mine"), "left")


def test_scores_named_in_words_beside_classes_in_codes(judge, forest):
    truth, _, scores = forest
    got = judge({"class": truth} | spread("P({})", scores))
    assert (got["auc_ovr_macro"], "scores_numbered" in got["codes"]) == (mean_auc(truth, scores), True)
    with pytest.raises(Problem, match="nothing says which"):
        judge({"class": 2 - truth} | spread("P({})", scores))


def test_a_prediction_goes_with_the_truth_that_shares_its_name(judge, study):
    columns = {"label_true": study.site, "dir_true": study.truth, "dir_pred": study.predicted}
    assert judge(columns)["accuracy"] == accuracy(study)


def test_answers_for_new_cases_are_not_judged_against_a_feature_or_themselves(judge, study):
    features = {"age": study.age, "site": study.site, "sex": study.words(study.predicted, "male", "female")}
    with pytest.raises(Problem, match="add the right ones"):
        judge(features | {"Survived_pred": study.predicted})
    with pytest.raises(Problem, match="a model's own answers"):
        judge({"outcome": study.predicted, "probability": study.score})
