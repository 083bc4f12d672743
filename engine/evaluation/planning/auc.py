"""The size of a study of an AUC.

A study *passes* if the lower bound of its AUC's two-sided 95% interval reaches the `mark`, which is at least 0.5, and
its *power* is the chance of that. The interval is the one that an evaluation would give: DeLong's or, where too few
cases are ranked out of order, Newcombe's.

The scores do not exist yet, so two things are assumed. An AUC's variance is Hanley and McNeil's, with a margin, and the
AUC that a study observes has the beta distribution with that variance and the `expected` mean. docs/numbers.md has the
measured power for several shapes of score.

A study's size is given by its `rarer` and its `commoner` class, whichever of them is the positive one.
"""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache

from engine.evaluation.planning.search import USUAL_POWER, fewest_cases, total_for
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.delong import auc_interval
from engine.evaluation.uncertainty.ranking_intervals import delong_fails, newcombe_interval

FEWEST_OF_A_CLASS = 2  # with fewer, an AUC has no interval
# For the power, the variance is multiplied by this. It is not derived: without it, simulated studies of skewed or
# unequally spread scores passed 69 to 79 times in 100, and not 80.
_MARGIN = 1.2
_STEPS = 2**36  # that a range of AUCs is cut into for bisection: far finer than any study's standard error


def class_sizes(rarer: int, prevalence: float) -> tuple[int, int]:
    """Return the cases of the rarer and of the commoner class, in a study with this share of positives."""
    return rarer, total_for(rarer, min(prevalence, 1 - prevalence)) - rarer


@lru_cache(64)  # the window asks again at every redraw
def rarer_to_pass(expected: float, mark: float, prevalence: float, power: float = USUAL_POWER) -> int | None:
    """Return the fewest cases of the rarer class that give this power, or None if no study is that large."""
    return fewest_cases(
        lambda rarer: power_at(*class_sizes(rarer, prevalence), expected, mark) >= power, FEWEST_OF_A_CLASS
    )


def power_at(rarer: int, commoner: int, expected: float, mark: float) -> float:
    """Return the power of a study of this size.

    The lower bound rises with the observed AUC, but for one drop where Newcombe's interval takes over. So the AUCs
    that pass are two ranges, one on each side of that point, and the power is the chance of falling in either.
    """
    from scipy.special import betainc

    def variance(auc: float) -> float:
        return _MARGIN * _variance(rarer, commoner, auc)

    def passes(auc: float) -> bool:
        return _interval(rarer, commoner, auc, variance(auc))[0] >= mark

    if expected == 1:  # every study then observes 1
        return float(passes(1))
    concentration = expected * (1 - expected) / variance(expected) - 1

    def chance_under(auc: float) -> float:
        return float(betainc(expected * concentration, (1 - expected) * concentration, auc))

    takeover = _first_where(lambda auc: delong_fails(auc, variance(auc), rarer), mark, 1)
    by_delong = chance_under(takeover) - chance_under(_first_where(passes, mark, takeover))
    by_newcombe = 1 - chance_under(_first_where(passes, takeover, 1))
    return by_delong + by_newcombe


def half_width_at(rarer: int, commoner: int, expected: float) -> float:
    """Return half the width of the interval of a study of this size, were it to observe the expected AUC."""
    low, high = _interval(rarer, commoner, expected, _variance(rarer, commoner, expected))
    return (high - low) / 2


def _interval(rarer: int, commoner: int, auc: float, variance: float) -> Interval:
    """Return the interval that an evaluation gives to an AUC with this variance."""
    if delong_fails(auc, variance, rarer):
        return newcombe_interval(auc, variance, rarer, commoner)
    return auc_interval(auc, variance)


def _variance(rarer: int, commoner: int, auc: float) -> float:
    """Return the variance of an AUC θ: θ (1 − θ) (1 + (m − 1) (1 − θ) / (2 − θ) + (n − 1) θ / (1 + θ)) / (m n).

    Source: Hanley and McNeil, Radiology 143 (1982). Their m is the positives, whose scores spread more widely. Here it
    is the rarer class, which gives the greater variance and so errs towards a larger study.
    """
    pairs = 1 + (rarer - 1) * (1 - auc) / (2 - auc) + (commoner - 1) * auc / (1 + auc)
    return auc * (1 - auc) * pairs / (rarer * commoner)


def _first_where(holds: Callable[[float], bool], low: float, high: float) -> float:
    """Return the AUC between two others from which on something holds, or the higher one if it never does."""
    step = (high - low) / _STEPS
    place = bisect_left(range(_STEPS), True, key=lambda steps: holds(low + steps * step))
    return min(high, low + place * step)
