"""A risk with a new intercept and slope on the logit, as one more model.

The model that decides new cases is fitted to all the rows. The one that is judged gives each row its out-of-fold risk,
which was fitted without it. With a real prevalence, both are fitted at that prevalence.

Recalibration mends a model (the parent) whose predicted risks are too high, too low or too extreme:

    logit(new risk) = intercept + slope × logit(old risk)

The intercept and the slope are those of a logistic regression of the true class on the parent's logit.
"""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data.cases import Cases
from engine.data.predictions import Predictions
from engine.data.table import Table
from engine.data.unverified import Unverified
from engine.evaluation.calibration.out_of_fold import SEPARATED, out_of_fold_risks, recalibrated, why_not_recalibrated
from engine.evaluation.calibration.pooling import logit
from engine.evaluation.calibration.recalibration import recalibration
from engine.evaluation.counts.derivation import Derivation
from engine.evaluation.counts.model_counts import count_model
from engine.evaluation.model_result import ModelResult
from engine.models.as_judged import column_model
from engine.models.derived.common import Derived, answered_without_truth
from engine.models.interface import UNDECIDED, Answers, Description, Model
from engine.settings import ModelColumns


@dataclass(frozen=True, eq=False, kw_only=True)
class RecalibratedModel(Derivation):
    """It scores the positive class, which is the first. Like any lone score, it answers nothing without a cut-off."""

    scorer: Model  # gives the parent's risks for a table
    parent_name: str
    intercept: float
    slope: float

    def predict(self, table: Table) -> Answers:
        """Return the new risks, and no class. An old score outside 0 to 1 is no risk, so it counts as missing."""
        answers = self.scorer.predict(table)
        old_risks = answers.class_scores.get(0, np.full(len(answers.rows), np.nan))
        is_no_risk = (old_risks < 0) | (old_risks > 1)
        logits = logit(np.where(is_no_risk, np.nan, old_risks))
        # Where lower means positive, the old score is the probability of the other class.
        risks = recalibrated(-logits if answers.lower_is_positive else logits, self.intercept, self.slope)
        # `gaps` has, by column, the rows whose cell is unusable. If one column is read, a bad risk is put down to it.
        gaps = dict(answers.gaps)
        if len(gaps) == 1:
            gaps = {name: np.union1d(rows, answers.rows[is_no_risk]) for name, rows in gaps.items()}
        predicted = np.full(len(risks), UNDECIDED)
        return replace(
            answers, predicted=predicted, class_scores={0: risks}, lower_is_positive=False, gaps=gaps, scale=None
        )

    def describe(self) -> Description:
        rule = Text("the recalibrated risks of {name:q}", name=self.parent_name)
        summary = Text(
            "The risks of {name:q} get an intercept of {intercept:ratio} and a slope of {slope:ratio}, on the logit.",
            name=self.parent_name,
            intercept=self.intercept,
            slope=self.slope,
        )
        return Description(Text("Recalibration"), summary, rule)

    def unverified(self, cases: Cases) -> Unverified | None:
        """Return what it answers for the rows that have no true class."""
        return answered_without_truth(self, cases)


def recalibrate(columns: ModelColumns, parent: ModelResult, checkpoint: Checkpoint) -> Derived:
    """Count a parent's out-of-fold recalibrated risks, or raise a Problem whose text is the reason, as a clause.

    `columns` holds only the new model's identity and name.
    """
    if reason := why_not_recalibrated(parent):
        raise Problem(reason)
    ranking = parent.model.ranking  # its scores in order, with the true classes
    assert ranking
    risks = out_of_fold_risks(ranking, checkpoint)
    fit = recalibration(ranking).slope  # the fit in which both the intercept and the slope are free
    if risks is None or fit is None:
        raise Problem(SEPARATED)
    intercept, slope = fit.values.tolist()
    scorer = column_model(parent, by_score=True)
    model = RecalibratedModel(scorer=scorer, parent_name=parent.name, intercept=intercept, slope=slope)

    sampled = parent.as_sampled  # with no weighting to a prevalence
    cases = sampled.sample.cases
    rows = sampled.sample.rows
    assert cases and rows
    predictions = Predictions(columns.name, columns.but(is_probability=True), None, risks, columns.name)
    counts = count_model(rows, cases.classes, predictions, checkpoint)
    return Derived(replace(counts, derivation=model), cases, rows)
