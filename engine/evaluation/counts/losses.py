"""The sums behind the Brier score and the log loss, for scores that are probabilities.

A `Sweep` holds a score's counts at each different value, and `sweep.total(f)` adds up f over those values. f is given
`Steps`: arrays of the `scores`, and of the `positives` and `negatives` that have each. A `Ranking` is one class's score
with its sweep. Class weights rescale the cases to the prevalence expected "in real use".
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.counts.ranking import Ranking, cover_every_class
from engine.evaluation.counts.sweep import Steps, Sweep


@dataclass(frozen=True)
class Losses:
    """The sums over the cases of (probability − outcome)² and of −ln(probability of the true class)."""

    squared: float
    logarithmic: float  # infinite when some case's true class was given no chance
    over_classes: bool = False  # from one probability a class


def binary_losses(sweep: Sweep) -> Losses:
    """Return the losses of one class's probability."""

    def log_loss(at: Steps) -> Floats:
        of_scored_class, of_other_class = _scored_class_first(sweep, at)
        return _log_losses(of_scored_class, at.scores) + _log_losses(of_other_class, 1 - at.scores)

    return Losses(_squared_error(sweep), sweep.total(log_loss))


def losses_over_classes(rankings: Sequence[Ranking]) -> Losses | None:
    """Return the losses of one probability a class, or None unless every row's add up to 1.

    The squared error is added over the classes, so its mean runs from 0 to 2, as in Brier, Monthly Weather Review 78
    (1950).
    """
    sweeps = [ranking.sweep for ranking in rankings]
    if not cover_every_class(rankings) or not all(sweep.sign > 0 and is_from_0_to_1(sweep) for sweep in sweeps):
        return None
    # Probabilities printed with two decimals can each be off by 0.005.
    if np.abs(sum(ranking.score for ranking in rankings) - 1).max() > min(0.1, 0.005 * len(sweeps) + 1e-9):
        return None
    if rankings[0].rows.design.weights:
        return _weighted_losses(rankings)
    logarithmic = sum(sweep.total(lambda at: _log_losses(at.positives, at.scores)) for sweep in sweeps)
    return Losses(sum(map(_squared_error, sweeps)), logarithmic, over_classes=True)


def _weighted_losses(rankings: Sequence[Ranking]) -> Losses:
    """Return the losses of one probability a class by passing over the rows, whose weights differ within a sweep."""
    rows = rankings[0].rows
    assert rows.design.weights
    cases = rows.design.weighted(rows.design.weights.of(rows.truth))
    squared = 0.0
    logarithmic = 0.0
    for ranking in rankings:
        is_own = rows.truth == ranking.positive
        squared += float((cases * (ranking.score - is_own) ** 2).sum())
        logarithmic += float(_log_losses(cases * is_own, ranking.score).sum())
    return Losses(squared, logarithmic, over_classes=True)


def is_from_0_to_1(sweep: Sweep) -> bool:
    """Tell whether every score is a plain number from 0 to 1."""
    return sweep.scale is None and all(0 <= end * sweep.sign <= 1 for end in sweep.thresholds[[0, -1]])


def _scored_class_first(sweep: Sweep, at: Steps) -> tuple[Floats, Floats]:
    """Return each step's cases in real use of the class that the score is the probability of, and of the other.

    Where lower means positive, the score is the probability of the negative class.
    """
    positives = at.positives
    negatives = at.negatives
    if sweep.weights:
        positive, negative = sweep.weights.pair
        positives = positives * positive
        negatives = negatives * negative
    return (positives, negatives) if sweep.sign > 0 else (negatives, positives)


def _squared_error(sweep: Sweep) -> float:
    """Return Σ (probability − outcome)², where the outcome is 1 for the class that the score is the probability of."""

    def squares(at: Steps) -> Floats:
        of_scored_class, of_other_class = _scored_class_first(sweep, at)
        return np.asarray(of_scored_class * (1 - at.scores) ** 2 + of_other_class * at.scores**2)

    return sweep.total(squares)


def _log_losses(cases: Ints | Floats, chances: Floats) -> Floats:
    """Return −cases × ln(probability) for each entry."""
    with np.errstate(divide="ignore"):
        return np.asarray(-cases * np.log(chances + (cases == 0)))  # a chance of 0 costs nothing where no case has it
