from engine.data.guessing import group_columns, guess_setup, guess_target, other_models
from engine.data.table import Table
from engine.settings import ModelColumns, Setup


def test_other_models_come_paired_and_without_features(study):
    columns = {"id": study.row, "age": study.age, "y_true": study.truth}
    columns |= {"pred_rf": study.predicted, "pred_svm": study.second_predicted}
    columns |= {"svm_proba": study.second, "rf_proba": study.score, "score_old": study.ratio}
    table = Table.of(columns)
    setup = guess_setup(table).setup
    assert setup.models == (ModelColumns("pred_rf", "rf_proba"),)
    assert other_models(table, setup) == (
        ModelColumns("pred_svm", "svm_proba"),
        ModelColumns(score="score_old"),
    )


def test_markers_count_when_no_score_is_named(study):
    table = Table.of({"id": study.row, "outcome": study.truth, "p53": study.score * 9, "crp": study.ratio * 9})
    assert guess_setup(table).setup == Setup("outcome")
    assert other_models(table, Setup("outcome", (ModelColumns(score="crp"),))) == (ModelColumns(score="p53"),)


def test_the_target_is_named_like_a_class_or_else_comes_last(study):
    columns = {"site": study.site, "bought": study.truth, "age": study.age, "id": study.row}
    assert guess_target(Table.of(columns)) == "bought"
    assert guess_target(Table.of({"Classe": study.flag} | columns)) == "Classe"
    assert guess_target(Table.of(columns | {"predicted": study.predicted})) == "bought"
    assert guess_target(Table.of({"id": study.row, "ratio": study.ratio})) is None


def test_groups_are_the_unused_columns_with_few_values(study):
    columns = {"id": study.row, "site": study.site, "age": study.age, "fold": study.fold, "same": ["x"] * 300}
    table = Table.of(columns | {"ratio": study.ratio, "y": study.truth})
    assert group_columns(table, Setup("Y")) == ("site", "fold")


def test_the_answers_under_other_labels_are_no_rival():
    true = [0, 1, 2] * 20
    answers = [1, *true[1:]]
    names = ["oak", "pine", "birch"]
    columns = {
        "true_label_idx": true,
        "true_label": [names[code] for code in true],
        "predicted_label_idx": answers,
        "predicted_label": [names[code] for code in answers],
        "other_prediction": [names[code] for code in [2, 2, *true[2:]]],
    }
    setup = Setup(truth="true_label", models=(ModelColumns(predicted="predicted_label"),))
    table = Table.of(columns)
    assert [model.predicted for model in other_models(table, setup)] == ["other_prediction"]
