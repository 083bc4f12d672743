"""Every kind of model answers through one interface, and every learner is judged by one validation."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from engine.base.problems import Problem
from engine.base.progress import unwatched
from engine.data.table import Table
from engine.evaluation.cutoffs.cross_validation import cross_validated_cutoff
from engine.evaluation.folds import FoldAssignment, assign_by_score
from engine.models.as_judged import model_as_judged
from engine.models.columns import ColumnModel
from engine.models.interface import UNDECIDED
from engine.models.labelled_rows import read_training_rows
from engine.models.separation import Separation, separate
from engine.models.training_data import read_training_data
from engine.models.tree.learner import TreeLearner, growth_rules
from engine.models.validation import cross_validate, validate
from engine.models.validation_result import ValidationResult
from engine.settings import Decision, Goal, ModelColumns, Setup, TreeSettings
from engine.settings.learning import ValidationPlan
from tests.engine.models.plain_learners import CutoffLearner, PlainLearner


def scored(rows=200):
    random = np.random.default_rng(5)
    sick = random.random(rows) < 0.4
    score = np.round(1 / (1 + np.exp(-random.standard_normal(rows) - sick)), 6)
    return {
        "y": np.where(sick, "sick", "well"),
        "p": np.where(score > 0.6, "sick", "well"),
        "s": score,
        "sure": np.round(np.maximum(score, 1 - score), 6),
        "n": random.integers(1, 4, rows),
    }


def without_truth(columns):
    return Table.of({name: values for name, values in columns.items() if name != "y"})


@pytest.mark.parametrize(
    ("columns", "decision"),
    [
        (ModelColumns("p"), Decision()),
        (ModelColumns("p", "s"), Decision.at(0.7)),
        (ModelColumns(None, "s"), Decision()),
        (ModelColumns(None, "s"), Decision.at(None)),
        (ModelColumns(None, "s"), Decision.aiming("sensitivity", 0.9)),
        (ModelColumns(None, "s", lower_is_positive=True), Decision.at(0.5)),
        (ModelColumns("p", "sure", is_confidence=True), Decision.at(0.7)),
    ],
)
def test_columns_answer_without_the_truth_as_they_were_judged(analysed, columns, decision):
    result = analysed(scored(), [columns], "sick").evaluation.shown.deciding(decision)
    answers = model_as_judged(result).predict(without_truth(scored()))
    assert answers.classes == ("sick", "well")
    assert answers.predicted.tolist() == result.decided().tolist()


@pytest.mark.parametrize("decision", [Decision(), Decision("least_cost")])
def test_class_scores_answer_without_the_truth_as_they_were_judged(analysed, several_classes, decision):
    cells, columns = several_classes(3)
    analysis = analysed(cells, [columns.but(predicted=None)], costs=(("c1", "c0", 9.0), ("c1", "c2", 4.0)))
    result = analysis.evaluation.shown.deciding(decision)
    assert model_as_judged(result).predict(without_truth(cells)).predicted.tolist() == result.decided().tolist()


def test_a_row_that_lacks_what_the_model_needs_is_undecided(analysed):
    result = analysed(scored(), [ModelColumns("p", "s")], "sick").evaluation.shown
    new = Table.of({"p": ["Well", "", "equivocal", "odd"], "s": ["0.2", "0.9", "", "0.5"]})
    by_column = model_as_judged(result).predict(new)
    assert by_column.predicted.tolist() == [1, UNDECIDED, UNDECIDED, 2]
    assert by_column.totals == {"sick": 0, "well": 1, "odd": 1}
    by_cutoff = model_as_judged(result.deciding(Decision.at(0.5))).predict(new)
    assert by_cutoff.predicted.tolist() == [1, 0, UNDECIDED, 0]
    with pytest.raises(Problem, match="lacks the column “s”"):
        model_as_judged(result).predict(Table.of({"p": ["well"]}))


@pytest.mark.parametrize("goal", [Goal("youden"), Goal("cheapest"), Goal("sensitivity", 0.9)])
def test_the_quick_validation_of_a_cutoff_equals_the_general_one(analysed, goal):
    cells = scored()
    cells["y"][0] = "sick"  # so that the training rows number the classes as the evaluation does
    analysis = analysed(cells, [ModelColumns(None, "s")], "sick", costs=(("sick", "well", 3.0),))
    result = analysis.evaluation.shown
    sweep = result.model.sweep
    data = read_training_rows(analysis.table, "y", Setup())
    fold = np.empty(len(data.rows), int)
    for code, assigned in enumerate(assign_by_score(sweep.positives, sweep.negatives, 10)):
        rows = np.flatnonzero(data.truth == code)
        fold[rows[np.argsort(-cells["s"][rows])]] = assigned
    column = ColumnModel(ModelColumns(None, "s"), result.sample.classes, Setup())
    learner = CutoffLearner(data, lambda _: column, 0, goal, result.binary_costs)
    validation = cross_validate(learner, ValidationPlan(), Separation(data), [FoldAssignment(data.rows, fold, None)])
    flagged = ValidationResult.of(validation, None).predicted == 0
    quick = cross_validated_cutoff(sweep, goal, result.binary_costs)
    assert flagged[data.truth == 0].mean() == pytest.approx(quick.sensitivity)
    assert 1 - flagged[data.truth == 1].mean() == pytest.approx(quick.specificity)


@dataclass(frozen=True, eq=False)
class OneTreeAtATime(PlainLearner):
    trees: TreeLearner

    def fit(self, sample):
        return self.trees.fit(sample)


@pytest.mark.parametrize("kind", ["id3", "pruned"])
@pytest.mark.parametrize("method", ["cv", "holdout", "loo", "training", "test"])
@pytest.mark.parametrize("count", [None, "n"])
def test_trees_grown_together_answer_as_those_fitted_and_applied_one_by_one(kind, method, count):
    settings = TreeSettings("y", validation=method, folds=4, repeats=2, learner=kind)
    data = read_training_data(Table.of(scored(40)), settings, Setup(count=count), unwatched)
    trees = TreeLearner(data, growth_rules(settings, data))
    together, singly = (
        ValidationResult.of(validate(learner, settings.plan, separate(data, settings.plan, Table.of(scored(25)))), None)
        for learner in (trees, OneTreeAtATime(data, trees))
    )
    assert together.right.tolist() == singly.right.tolist()
    assert together.predicted.tolist() == singly.predicted.tolist()
    np.testing.assert_array_equal(together.probabilities(), singly.probabilities())


def test_a_cutoff_on_a_tree_is_chosen_from_the_sample_alone():
    settings = TreeSettings("y", learner="pruned")
    data = read_training_data(Table.of(scored()), settings, Setup(), unwatched)
    sick = data.classes.index("sick")
    trees = TreeLearner(data, growth_rules(settings, data))
    learner = CutoffLearner(data, trees.fit, sick, Goal("sensitivity", 0.9), None)
    sample = data.whole_sample._replace(rows=data.rows[:150])
    model = learner.fit(sample)
    flagged = model.predict(data.table.take(sample.rows)).predicted == sick
    assert flagged[data.truth[:150] == sick].mean() >= 0.9
    scrambled = replace(data, truth=np.concatenate([data.truth[:150], 1 - data.truth[150:]]))
    assert replace(learner, data=scrambled).fit(sample).cutoff == model.cutoff
