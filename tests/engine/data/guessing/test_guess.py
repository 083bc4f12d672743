import numpy as np
import pytest

from engine.data.guessing import guess_setup
from engine.data.table import Table
from engine.settings import LabelRules, ModelColumns, Setup


def guessed(columns, known=None):
    guess = guess_setup(Table.of(columns), known or Setup())
    assert guess.question is None, str(guess.question)
    (model,) = guess.setup.models
    return guess.setup.truth, model.predicted, dict(model.class_scores) or model.score, model.is_confidence


def test_weka(study):
    actual, predicted = (study.words(codes, "1:no", "2:yes") for codes in (study.truth, study.predicted))
    start = {"inst#": study.row, "actual": actual, "predicted": predicted}
    start["error"] = np.where(actual == predicted, "", "+")
    assert guessed(start | {"prediction": study.confidence}) == ("actual", "predicted", "prediction", True)
    assert guessed(start | {"prediction": np.ones(300)}) == ("actual", "predicted", None, False)
    distribution = start | {"distribution": study.rest, "column 6": study.score}
    assert guessed(distribution)[2] == {"1:no": "distribution", "2:yes": "column 6"}


@pytest.mark.parametrize("model", ["Logistic Regression", "Mine"])
def test_orange(study, model):
    columns = {"smoker": study.words(study.flag), "relapse": study.words(study.truth)}
    columns |= {model: study.words(study.predicted), "kNN": study.words(study.second_predicted)}
    columns |= {f"{model} (no)": study.rest, f"{model} (yes)": study.score}
    columns |= {"kNN (no)": 1 - study.second, "kNN (yes)": study.second, "Fold": study.fold}
    assert guessed(columns) == ("relapse", model, {"no": f"{model} (no)", "yes": f"{model} (yes)"}, False)


def test_knime_with_labels_that_differ_only_by_signs(study):
    labels = ("<=50K", ">50K")
    columns = {"row ID": study.row, "income": study.words(study.truth, *labels), "class": study.site}
    columns |= {"P (income=<=50K)": study.rest, "P (income=>50K)": study.score}
    columns["Prediction (income)"] = study.words(study.predicted, *labels)
    scores = {label: f"P (income={label})" for label in labels}
    assert guessed(columns) == ("income", "Prediction (income)", scores, False)


@pytest.mark.parametrize(("label", "score"), [("prediction_label", "prediction_score"), ("Label", "Score")])
def test_pycaret(study, label, score):
    columns = {"CreditScore": study.age * 9, "ratio": study.ratio, "member": study.flag, "left": study.truth}
    columns |= {label: study.predicted, score: study.confidence}
    assert guessed(columns) == ("left", label, score, True)


def test_pycaret_with_its_own_cut_off(study):
    predicted = (study.score >= 0.3).astype(int)
    columns = {"y": study.truth, "prediction_label": predicted}
    assert guessed(columns | {"prediction_score": np.where(predicted, study.score, study.rest)})[3]
    assert not guessed(columns | {"prediction_score": study.score})[3]


def test_label_is_the_truth_beside_an_ordinary_score(study):
    columns = {"member": study.flag, "Label": study.truth, "Score": study.score}
    assert guessed(columns) == ("Label", None, "Score", False)


@pytest.mark.parametrize(
    ("truth", "predicted", "of_no", "of_yes"),
    [
        ("relapse", ".pred_class", ".pred_no", ".pred_yes"),
        ("obs", "pred", "no", "yes"),
        ("truth", "response", "prob.no", "prob.yes"),
        ("relapse", "predict", "p0", "p1"),
        ("y_test", "y_pred", "proba_0", "proba_1"),
        ("clase real", "predicción", "no_prob", "yes_prob"),
    ],
)
def test_one_score_a_class(study, truth, predicted, of_no, of_yes):
    columns = {predicted: study.words(study.predicted), of_no: study.rest, of_yes: study.score}
    columns |= {".row": study.row, truth: study.words(study.truth), "Resample": study.fold}
    assert guessed(columns) == (truth, predicted, {"no": of_no, "yes": of_yes}, False)


def test_numbered_probabilities_follow_the_predictions_even_when_the_truth_disagrees(study):
    columns = {"y_true": study.words(1 - study.truth, "well", "ill")}
    columns |= {"y_pred": study.words(study.predicted, "well", "ill"), "p0": study.score, "p1": study.rest}
    assert guessed(columns)[2] == {"ill": "p0", "well": "p1"}


def test_scores_tell_the_prediction_from_the_truth_of_three_classes():
    rng = np.random.default_rng(1)
    kinds = np.array(["Big-oak", "elm", "fir"])
    truth = np.repeat([0, 1, 2], 50)
    scores = rng.random((150, 3)) + 0.5 * np.eye(3)[truth]
    scores /= scores.sum(axis=1, keepdims=True)
    names = {kind: f"p_{kind.replace('-', '.')}" for kind in kinds}
    columns = {"first": kinds[scores.argmax(axis=1)], "second": kinds[truth]}
    columns |= dict(zip(names.values(), scores.T, strict=True))
    assert guessed(columns) == ("second", "first", names, False)


def test_a_prediction_gets_the_score_that_it_was_cut_from(study):
    columns = {"biopsy": study.row, "site": study.site, "diagnosis": study.words(study.truth)}
    columns |= {"predicted": study.words(study.predicted), "score_a": study.second, "score_b": study.score}
    assert guessed(columns) == ("diagnosis", "predicted", "score_b", False)


def test_scores_of_two_models_are_not_those_of_classes_a_and_b(study):
    columns = {"truth": study.words(study.truth, "A", "B"), "score_a": study.score, "score_b": study.second}
    assert guessed(columns) == ("truth", None, "score_a", False)


@pytest.mark.parametrize("name", ["y_pred", "prediction", "probabilidade", "puntuación"])
def test_features_and_numbering_lose_to_a_real_score(study, name):
    columns = {"id": study.row, "fold": study.fold, "ratio": study.ratio, "credit_score": study.age * 9}
    assert guessed(columns | {"target": study.truth, name: study.score}) == ("target", None, name, False)


def test_a_prediction_from_0_to_100_is_a_score(study):
    columns = {"real": study.truth, "prediction": (study.score * 100).astype(int)}
    assert guessed(columns) == ("real", None, "prediction", False)


def test_a_feature_is_no_score_beside_a_prediction(study):
    columns = {"ratio": study.ratio, "credit_score": study.age, "real": study.truth, "pred": study.predicted}
    assert guessed(columns) == ("real", "pred", None, False)


def test_the_direction_is_left_alone(study):
    guess = guess_setup(Table.of({"y": study.truth, "score": study.rest}))
    assert guess.setup.models == (ModelColumns(score="score"),)


@pytest.mark.parametrize("names", [("y", "p"), ("real", "previsto"), ("diagnosis", "prediction")])
@pytest.mark.parametrize("codes", [("A", "B"), ("0", "1")])
def test_predictions_coded_otherwise_are_still_found(study, names, codes):
    cells = study.words(study.truth, "benign", "malignant"), study.words(study.predicted, *codes)
    assert guessed(dict(zip(names, cells, strict=True))) == (*names, None, False)


def test_a_named_truth_beats_a_feature_that_shares_the_predictions_codes(study):
    columns = {"diagnosis": study.words(study.truth, "benign", "malignant"), "smoker": study.flag}
    assert guessed(columns | {"pred": study.predicted})[0] == "diagnosis"


def test_two_unnamed_columns_are_a_coin_toss_until_a_score_settles_it(study):
    columns = {"left": study.words(study.predicted), "right": study.words(study.truth)}
    guess = guess_setup(Table.of(columns))
    assert guess.setup == Setup()
    assert "“left” and “right”" in str(guess.question)
    assert guessed(columns | {"third": study.score}) == ("right", "left", "third", False)


@pytest.mark.parametrize(("name", "place"), [("biópsia", 0), ("surgery", 2)])
def test_a_reference_in_other_words_is_offered_beside_two_kits(study, name, place):
    kits = (np.where(study.row % 12 == slip, 1 - study.truth, study.truth) for slip in (0, 1))
    columns = {name: study.words(study.truth, "benign", "malignant"), "sex": study.words(study.flag, "man", "woman")}
    columns |= {kit: study.words(codes, "non-reactive", "reactive") for kit, codes in zip("AB", kits, strict=True)}
    answers = guess_setup(Table.of(columns)).question.answers
    assert len(answers) == 3 and str(answers[place].label) == f"“{name}” is the true class"


def test_a_feature_that_drives_the_model_is_not_taken_for_the_truth(study):
    columns = {"female": study.predicted, "saved": study.truth, "prediction": study.predicted}
    guess = guess_setup(Table.of(columns))
    assert guess.setup.truth is None
    assert "“saved” and “female”" in str(guess.question)


def test_a_close_call_is_pointed_out(study):
    columns = {"survived": study.truth, "female": study.predicted, "prediction": study.predicted}
    guess = guess_setup(Table.of(columns))
    assert guess.setup.truth == "survived"
    assert "“female”" in str(guess.findings[0].text)


def test_new_cases_have_no_truth(study):
    columns = {"id": study.row, "smoker": study.flag, "sex": study.words(study.row % 2, "F", "M")}
    guess = guess_setup(Table.of(columns | {"prediction": study.predicted, "score": study.score}))
    assert guess.setup == Setup(models=(ModelColumns("prediction", "score"),))
    assert "true class" in str(guess.question)


@pytest.mark.parametrize("name", ["target", "output", "Response", "bought"])
def test_a_plain_table_has_no_model(study, name):
    columns = {"id": study.row, "age": study.age, "EstimatedSalary": study.age * 1000, "ratio": study.ratio}
    columns |= {"CreditScore": study.age * 9, "angina": study.predicted, "member": study.flag}
    guess = guess_setup(Table.of(columns | {name: study.truth}))
    assert (guess.setup.models, guess.question) == ((), None)


def test_what_is_known_is_kept(study):
    columns = {"left": study.words(study.predicted, "cat", "dog")}
    columns["right"] = study.words(study.truth, "cat", "dog")
    assert guessed(columns, Setup(truth="left"))[:2] == ("left", "right")
    known = Setup(models=(ModelColumns("left"),), positive="cat")
    assert guess_setup(Table.of(columns), known).setup == known.but(truth="right")


def test_label_rules_make_columns_meet(study):
    columns = {"real": study.words(study.truth), "site": study.site}
    columns["machine"] = study.words(study.truth, "A", "B")
    known = Setup(labels=LabelRules(renames=(("A", "no"), ("B", "yes"))))
    assert guessed(columns, known)[1] == "machine"


def test_a_long_file_whose_rare_class_comes_last():
    rng = np.random.default_rng(2)
    truth = np.repeat([0, 1], [59_994, 6])
    confidence = np.round(rng.uniform(0.5, 1, len(truth)), 3)
    columns = {"Class": truth, "pred": np.roll(truth, -1), "score": confidence}
    assert guessed(columns) == ("Class", "pred", "score", True)


def test_named_columns_are_found_in_the_middle_of_a_wide_file():
    genes = [(f"gene{number}", [0.1, 0.7, 0.2, 0.4]) for number in range(400)]
    named = [("actual", "abab"), ("predicted", "abba"), ("score", [0.1, 0.9, 0.8, 0.2])]
    assert guessed(dict(genes[:200] + named + genes[200:])) == ("actual", "predicted", "score", False)


def test_any_table_gets_a_guess_that_uses_each_column_once():
    rng = np.random.default_rng(3)
    names = ["y", "p", "real", "pred", "Label", "Score", "p0", "p1", "id", "x", "x (a)", "distribution", "🙂"]
    kinds = [
        ["0", "1"],
        ["a", "b", ""],
        ["0.2", "0.8", "inf", "NA"],
        [""],
        ["1:a", "9:b"],
        ["1"],
        [".5", ".9"],
    ]
    for _ in range(200):
        rows = rng.choice([1, 2, 12])
        chosen = rng.choice(names, rng.integers(1, 7), replace=False).tolist()
        table = Table.of({name: rng.choice(kinds[rng.integers(len(kinds))], rows) for name in chosen})
        setup = guess_setup(table).setup
        used = [setup.truth, *(name for model in setup.models for name in model.columns)]
        assert len(set(used)) == len(used)
        assert set(setup.columns) <= set(table.names)


@pytest.mark.parametrize("stray", [np.inf, -np.inf, -999, 99])
def test_one_stray_value_does_not_hand_the_prediction_to_another_score(study, stray):
    rows = slice(20)  # so few that the stray row also spoils its fit to the prediction
    score = study.score[rows].copy()
    score[np.argmax(study.predicted[rows] == (stray < 0))] = stray
    columns = {"truth": study.truth[rows], "predicted": study.predicted[rows], "score_a": score}
    assert guessed(columns | {"score_b": study.second[rows]}) == ("truth", "predicted", "score_a", False)
