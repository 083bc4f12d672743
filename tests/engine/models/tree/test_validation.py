import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint

from engine.base.progress import unwatched
from engine.evaluation.folds import assign_rows
from engine.models.tree.learning import leave_one_out_time
from engine.models.tree.size_selection import ErrorBySize, error_by_size
from engine.settings import Setup
from engine.settings.learning import ValidationPlan

TRUTH = np.repeat([0, 1, 2], [60, 27, 3])


def test_stratified_folds_share_out_each_class_evenly():
    (folds,) = assign_rows(TRUTH, ValidationPlan(folds=7))
    for rows in (folds, *(folds[label == TRUTH] for label in range(3))):
        assert np.ptp(np.bincount(rows, minlength=7)) <= 1


def test_the_seed_decides_the_folds_and_repeats_differ():
    first, second = assign_rows(TRUTH, ValidationPlan(repeats=2))
    assert (first == assign_rows(TRUTH, ValidationPlan())[0]).all()
    assert (first != second).any()
    assert (first != assign_rows(TRUTH, ValidationPlan(seed=2))[0]).any()


def test_a_holdout_tests_a_third():
    (stratified,) = assign_rows(TRUTH, ValidationPlan(method="holdout"))
    (plain,) = assign_rows(TRUTH, ValidationPlan(method="holdout", stratified=False))
    assert np.bincount(TRUTH[stratified == 0]).tolist() == [20, 9, 1]
    assert (plain == 0).sum() == 30


def test_a_holdouts_table_keeps_the_files_lines(learn, noisy):
    fitted = learn(noisy, validation="holdout")
    tested = np.flatnonzero(fitted.validated.fold == 0)
    assert list(fitted.table.lines) == (tested + 2).tolist()
    assert fitted.table.column("x").cells.to_pylist() == [noisy.column("x").text(row) for row in tested]


def test_repeats_stand_beside_the_first_and_count_no_row_twice(learn, noisy):
    once, thrice = learn(noisy, validation="cv"), learn(noisy, validation="cv", repeats=3)
    assert thrice.validated.score == once.validated.score
    assert thrice.table.column("ID3").cells == once.table.column("ID3").cells
    assert once.validated.over_repeats is None
    assert thrice.validated.over_repeats.mean == pytest.approx(thrice.validated.right.sum() / 1800)
    _, mean, low, high = thrice.validated.repeated
    assert (low, high) == pytest.approx(proportion_confint(300 * mean, 300, method="wilson"))


def test_shuffled_labels_give_chance_performance(learn):
    random = np.random.default_rng(0)
    truth = random.permutation(["u", "v"] * 1000)
    table = {"a": random.integers(0, 300, 2000), "x": random.random(2000), "y": truth}
    fitted = learn(table, validation="cv", as_categories=("a",))
    scores = fitted.table.column(dict(fitted.answer_columns[0].class_scores)["v"]).cells.to_numpy()
    assert fitted.training.accuracy == 1
    assert fitted.validated.score.accuracy == pytest.approx(0.5, abs=0.04)
    assert roc_auc_score(truth == "v", scores) == pytest.approx(0.5, abs=0.04)


def test_scores_are_the_leafs_proportions(learn):
    fitted = learn({"a": "pppq", "y": "uuvv"})
    shares = {
        label: fitted.table.column(name).cells.to_pylist() for label, name in fitted.answer_columns[0].class_scores
    }
    assert shares == {"u": [2 / 3] * 3 + [0], "v": [1 / 3] * 3 + [1]}


def test_leave_one_out_has_no_scores_and_says_why(learn, example):
    fitted = learn(example("emprestimo"), "empréstimo", "loo")
    assert fitted.answer_columns[0].class_scores == ()
    assert "no_roc_for_leave_one_out" in [finding.code for finding in fitted.findings]
    assert leave_one_out_time(fitted.data.table, fitted.settings, Setup(), unwatched)[0] == 14


@pytest.mark.parametrize("costs", [(), (("yes", "no", 4.0),)])
def test_each_point_of_the_size_curve_is_a_tree_grown_to_that_depth(learn, noisy, costs):
    def loss(fitted):
        pairs = zip(*(fitted.table.column(name).cells.to_pylist() for name in ("y", "ID3")), strict=True)
        return np.array([4 if costs and pair == ("yes", "no") else pair[0] != pair[1] for pair in pairs], float)

    sizes = error_by_size(learn(noisy, validation="cv", costs=costs))
    for depth in (0, 1, 3):
        limited = learn(noisy, validation="cv", costs=costs, max_depth=depth)
        assert sizes.leaves[depth] == limited.tree.leaves
        assert sizes.validated[depth] == pytest.approx(loss(limited).mean())
        assert sizes.standard_error[depth] == pytest.approx(loss(limited).std() / 600**0.5)
        assert sizes.training[depth] == pytest.approx(loss(learn(noisy, costs=costs, max_depth=depth)).mean())
        assert (loss(learn(noisy, validation="cv", costs=costs, chosen_depth=depth)) == loss(limited)).all()


def test_the_razor_finds_the_one_question_that_matters_and_marks_the_result(learn, noisy):
    chosen = learn(noisy, validation="cv", chosen_depth=error_by_size(learn(noisy, validation="cv")).simplest)
    assert (chosen.tree.depth, chosen.tree.split_attribute(0).name) == (1, "a")
    assert "Optimistic" in str(chosen.caveat)
    assert error_by_size(learn(noisy)) is None


def test_of_two_trees_with_the_same_error_the_smaller_wins():
    errors = np.array([0.5, 0.22, 0.2, 0.2])
    sizes = ErrorBySize(np.array([1, 2, 4, 8]), errors, errors, np.full(4, 0.03), in_costs=False)
    assert (sizes.best, sizes.simplest) == (2, 1)


def test_a_size_chosen_on_the_tested_rows_stops_conclusions(learn, noisy):
    assert [obstacle.flaw.name for obstacle in learn(noisy, validation="cv", chosen_depth=1).obstacles()] == [
        "TUNED_HERE"
    ]
    assert not list(learn(noisy, validation="cv", max_depth=1).obstacles())


def test_only_a_clear_gap_counts_as_overfitting(learn, noisy, example):
    assert learn(noisy, validation="cv").overfitting.is_supported
    assert not learn(noisy, validation="cv", max_depth=1).overfitting.is_supported
    assert not learn(noisy).overfitting.is_supported
    assert not any(
        learn(example("emprestimo"), "empréstimo", "cv", folds=2, seed=seed).overfitting.is_supported
        for seed in range(9)
    )


@pytest.mark.parametrize("method", ["training", "holdout", "cv"])
def test_the_cost_per_row_is_that_of_the_answers(learn, noisy, method):
    costs = (("yes", "no", 3.0),)
    fitted = learn(noisy, validation=method, costs=costs, max_depth=3)
    pairs = list(zip(*(fitted.table.column(name).cells.to_pylist() for name in ("y", "ID3")), strict=True))
    assert fitted.validated_cost == pytest.approx(
        (3 * pairs.count(("yes", "no")) + pairs.count(("no", "yes"))) / len(pairs)
    )
    assert fitted.training_cost == pytest.approx(learn(noisy, costs=costs, max_depth=3).validated_cost)
