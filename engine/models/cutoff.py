"""A cut-off on another model's score, and the learner that chooses one by a goal."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from engine.base.text import Text
from engine.data.table import Table
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.cutoffs.goals import best_step, goal_for_part
from engine.models.interface import UNDECIDED, Answers, Description, Model, PlainLearner, sweep_on
from engine.models.labelled_rows import Sample
from engine.settings import Goal


@dataclass(frozen=True, eq=False)
class CutoffModel:
    """Of the first two classes, it answers the positive one where the score reaches the cut-off, and else the other."""

    scorer: Model
    positive: int
    cutoff: float | None  # None flags no one

    def predict(self, table: Table) -> Answers:
        answers = self.scorer.predict(table)
        score = answers.scores(self.positive)
        if score is None:
            return replace(answers, predicted=np.full(len(answers.rows), UNDECIDED))
        if self.cutoff is None:
            flagged = np.zeros(len(score), np.bool_)
        else:
            flagged = score <= self.cutoff if answers.lower_is_positive else score >= self.cutoff
        predicted = np.where(flagged, self.positive, 1 - self.positive)
        return replace(answers, predicted=np.where(np.isnan(score), UNDECIDED, predicted))

    def describe(self) -> Description:
        scorer = self.scorer.describe()
        if self.cutoff is None:
            return replace(scorer, rule=Text("flagging no one"))
        return replace(scorer, rule=Text("a cut-off of {cutoff:exact}", cutoff=self.cutoff))


@dataclass(frozen=True, eq=False)
class CutoffLearner(PlainLearner):
    """It fits a model that scores, and chooses the cut-off that best meets a goal on the same sample.

    For a column of the file, `engine.evaluation.cutoffs.cross_validation` gives the same answers as
    validating this learner does, without sorting each fold, and then brings a limit on the number flagged to
    the same volume.
    """

    fit_scorer: Callable[[Sample], Model]
    positive: int
    goal: Goal
    costs: BinaryCosts

    def fit(self, sample: Sample) -> CutoffModel:
        """Return the scorer with its cut-off, which flags no one if the goal is out of reach."""
        scorer = self.fit_scorer(sample)
        sweep = sweep_on(self.data, sample, scorer, self.positive)
        goal = goal_for_part(self.goal, sweep.positives + sweep.negatives, self.data.cases)
        step = best_step(sweep, goal, self.costs)
        return CutoffModel(scorer, self.positive, sweep.cutoff(step or 0))
