"""Logistic recalibration: new risks from logit(new) = intercept + slope × logit(old), and their cross-validation.

A risk is *out of fold* if its intercept and slope were fitted without that case, and without any other case of its
subject. Source of the method: Steyerberg, Clinical Prediction Models (2009), chapter 20.

This lets the user correct a miscalibrated model, and see without optimism whether that helped. A *subject* is a cluster
of cases, such as one patient's. A `Ranking` holds each row's score and true class, and `Risks` the numbers of cases at
each probability. A *piece* is a row or, if it stands for several cases, those of them that fall in one fold.
"""

from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.evaluation.calibration.brier import brier_fit
from engine.evaluation.calibration.logistic import regress
from engine.evaluation.calibration.pooling import Risks, expit, logit, pooled_risks
from engine.evaluation.calibration.recalibration import recalibration
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import Conclusion, conclude
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.folds import FoldAssignment, assign_folds
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import AsymptoticFit, Estimate
from engine.settings.learning import ValidationPlan

FOLDS = 10
_LARGEST_LOGIT = 36  # beyond it, a float would round a risk to exactly 1
SEPARATED = Text("its risks part the classes perfectly, or nearly, so no finite slope fits best")


def why_not_recalibrated(result: ModelResult) -> Text | None:
    """Return the reason, as a clause, why a model's risks cannot be recalibrated, or None if they can."""
    model = result.model
    ranking = model.ranking
    if model.is_fitted or model.derivation:
        return Text("only risks that come from the file can be recalibrated")
    if not result.sample.classes.two_way:
        return Text("that needs two classes, or one against the rest")
    if ranking is None or not model.gives_probabilities:
        return Text("{name:q} is not read as a probability, from 0 to 1", name=model.score_name or model.name)
    if (rarer := _rarer_class_size(ranking)) < FOLDS:
        return Text(
            "that needs at least {needed} independent cases of each class with a risk between 0 and 1, and one class "
            "has {n}",
            needed=FOLDS,
            n=rarer,
        )
    risks = _uncertain_risks(ranking)
    if len(risks.logits) < 2:
        return Text("every case has the same probability")
    fit = recalibration(ranking).slope
    if fit is None:
        return SEPARATED
    if fit.values[1] <= 0:
        return Text(
            "its slope is {slope:ratio}, so a higher risk does not mean more cases. Check the score's direction",
            slope=float(fit.values[1]),
        )
    return None


def recalibrated(logits: Floats, intercept: Floats | float, slope: Floats | float) -> Floats:
    """Return the new risks, given the logits of the old. A risk of exactly 0 or 1 stays as it is."""
    linear = np.clip(intercept + slope * np.nan_to_num(logits, posinf=0, neginf=0), -_LARGEST_LOGIT, _LARGEST_LOGIT)
    return expit(np.where(np.isfinite(logits), linear, logits))


def out_of_fold_risks(ranking: Ranking, checkpoint: Checkpoint) -> Floats | None:
    """Return each row's recalibrated risk, by stratified cross-validation, or None if some fold has no finite fit.

    The cases of a row with a count fall into several folds, as they would if written out, but the row can hold only
    one risk. All the cases that had the same old risk then get the mean of their new ones, so that ties stay ties.
    """
    rows = ranking.rows
    logits = ranking.sweep.sign * logit(ranking.score)
    (pieces,) = assign_folds(rows.truth, ValidationPlan(folds=FOLDS), rows.design)
    lines = _line_of_each_fold(ranking, logits, pieces, checkpoint)
    if lines is None:
        return None
    risks = recalibrated(logits[pieces.rows], lines[pieces.fold, 0], lines[pieces.fold, 1])
    if len(risks) == len(logits):  # no row was split between folds
        return risks
    assert pieces.counts is not None
    _, tie_of_row = np.unique(logits, return_inverse=True)
    ties = tie_of_row[pieces.rows]
    means = np.bincount(ties, risks * pieces.counts) / np.bincount(ties, pieces.counts)
    return np.asarray(means[tie_of_row])


@dataclass(frozen=True)
class BrierGain:
    """The Brier scores of the old risks and of the out-of-fold ones, with the paired difference: old less new."""

    before: float
    after: float
    gain: Estimate


def judge_recalibration(result: ModelResult) -> Conclusion[BrierGain]:
    """Conclude whether a recalibrated model's risks lie closer to the outcomes than its parent's, by the Brier score.

    The level and the slope of the new risks are near ideal by construction, and their ranking is the parent's, so
    neither can tell. The interval is the normal one of the mean paired difference in (risk − outcome)².
    """
    before = brier_fit(result.parents[0].model)
    after = brier_fit(result.model)
    assert before and after
    influence = before.influence() - after.influence()
    design = after.rows.design
    variance = design.weighted(influence**2).sum(keepdims=True)
    difference = AsymptoticFit(before.values - after.values, variance, after.rows, lambda: influence)
    halves = result.uncertainty.half_widths(difference, np.ones((1, 1)))
    gain = difference.values.item()
    interval = None if halves is None else (gain - halves.item(), gain + halves.item())
    evidence = BrierGain(before.values.item(), after.values.item(), Estimate(gain, interval))
    return conclude("better", evidence, obstacles.of_scores(result), supports=interval is not None and interval[0] > 0)


def _uncertain_risks(ranking: Ranking) -> Risks:
    """Return the cases at each risk but 0 and 1, whose logits are infinite and so take no part in a fit."""
    risks = pooled_risks(ranking.sweep)
    return risks.take(np.isfinite(risks.logits))


def _rarer_class_size(ranking: Ranking) -> int:
    """Return the cases, or else the subjects, of the rarer class among those whose risk is neither 0 nor 1."""
    rows = ranking.rows
    is_uncertain = (ranking.score > 0) & (ranking.score < 1)
    is_positive = rows.truth == ranking.positive
    classes = [rows.design.take(is_uncertain & members) for members in (is_positive, ~is_positive)]
    return min(len(np.unique(design.subjects)) if design.has_subjects else design.total for design in classes)


def _line_of_each_fold(
    ranking: Ranking, logits: Floats, pieces: FoldAssignment, checkpoint: Checkpoint
) -> Floats | None:
    """Return fold × (intercept, slope), each fitted to the other folds, or None if one has no finite fit.

    The cases are tallied once by fold, class and risk, so that no fit passes over the rows.
    """
    levels = _uncertain_risks(ranking).logits
    is_fitted = np.isfinite(logits[pieces.rows])
    rows = pieces.rows[is_fitted]
    nearest: Ints = np.searchsorted((levels[1:] + levels[:-1]) / 2, logits[rows])
    is_negative = ranking.rows.truth[rows] != ranking.positive
    shape = (FOLDS, 2, len(levels))
    cells = np.ravel_multi_index((pieces.fold[is_fitted], is_negative, nearest), shape)
    counts = None if pieces.counts is None else pieces.counts[is_fitted]
    tested = np.bincount(cells, counts, np.prod(shape)).reshape(shape).astype(np.float64)

    positive_weight, negative_weight = ranking.sweep.class_weights
    lines: list[Floats] = []
    training_counts = tested.sum(axis=0) - tested  # for each fold, the tallies of all the others
    for positives, negatives in training_counts:
        checkpoint(Text("Recalibrating"), len(lines) / FOLDS)
        weighted = positives * positive_weight
        training = Risks(levels, weighted, weighted + negatives * negative_weight, positives + negatives)
        fit = None if training.separated else regress(ranking, training, lambda x: np.stack([np.ones_like(x), x]))
        if fit is None:
            return None
        lines.append(fit.values)
    return np.array(lines)
