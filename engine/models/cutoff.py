"""A model that decides by a cut-off on another model's score. `engine.evaluation.cutoffs` chooses the cut-off."""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.text import Text
from engine.data.table import Table
from engine.models.interface import UNDECIDED, Answers, Description, Model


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
