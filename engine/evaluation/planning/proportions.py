"""The size of a study of a proportion, such as a sensitivity, by the binomial distribution.

Of the *cases* in the proportion's denominator, each is right with the `expected` chance. A study *passes* if the lower
bound of its two-sided 95% interval reaches the `mark`, and its *power* is the chance of that. The interval is Wilson's
or, with `exact`, Clopper and Pearson's, as in an evaluation.
"""

from functools import lru_cache

import numpy as np

from engine.base.array_types import Floats
from engine.evaluation.planning.search import USUAL_POWER, fewest_cases
from engine.evaluation.uncertainty.intervals import Z, clopper_pearson, wilson

# `cases_to_pass` walks down through the sizes in blocks, and stops after `_MOST_TRIED`, so that the window need not
# wait. That finds the minimum if the expected value is 0.0001 or more above the mark. If not, it may give a larger one.
_BLOCK = 500
_MOST_TRIED = 20_000


@lru_cache(64)  # the window asks again at every redraw
def cases_to_pass(expected: float, mark: float, power: float = USUAL_POWER, *, exact: bool = False) -> int | None:
    """Return the fewest cases from which on a study has at least this power, or None if no study is that large.

    Power is a sawtooth in the number of cases, since the errors allowed are a whole number. So the search first finds
    a safe size, which has the power even with one error fewer allowed: no dip beyond it is that deep. It then walks
    down from there to the last dip.
    """

    def is_safe(cases: int) -> bool:
        size = np.array([float(cases)])
        return bool(_chance_of_at_least(_fewest_right(size, mark, exact=exact) + 1, size, expected)[0] >= power)

    safe = fewest_cases(is_safe)
    if safe is None:
        return None
    lowest = max(1, safe - _MOST_TRIED)
    for end in range(safe, lowest, -_BLOCK):
        sizes = np.arange(max(lowest, end - _BLOCK), end, dtype=np.float64)
        too_few = sizes[power_at(sizes, expected, mark, exact=exact) < power]
        if too_few.size:
            return int(too_few[-1]) + 1
    return lowest


def power_at(sizes: Floats, expected: float, mark: float, *, exact: bool) -> Floats:
    """Return the power of a study of each number of cases."""
    return _chance_of_at_least(_fewest_right(sizes, mark, exact=exact), sizes, expected)


def most_errors(cases: int, mark: float, *, exact: bool) -> int:
    """Return how many of the cases may be wrong in a study that still passes."""
    return cases - int(_fewest_right(np.array([float(cases)]), mark, exact=exact)[0])


def half_width_at(sizes: Floats, expected: float, *, exact: bool) -> Floats:
    """Return half the width of the interval, for each number of cases, were the expected share of them right."""
    interval = clopper_pearson if exact else wilson
    low, high = interval(expected * sizes, sizes)
    return (high - low) / 2


def _fewest_right(sizes: Floats, mark: float, *, exact: bool) -> Floats:
    """Return, for each number of cases, the fewest right ones whose lower bound reaches the mark.

    Wilson's interval inverts the score test, so its answer is n × mark + z √(n × mark × (1 − mark)), rounded up. The
    exact answer is close to that, so it is found by starting two lower and counting up until, were the mark the true
    proportion, so many right cases or more would have a chance of at most 2.5%.
    """
    by_score: Floats = np.ceil(sizes * mark + Z * np.sqrt(sizes * mark * (1 - mark)) - 1e-9)
    if not exact:
        return by_score
    right = np.maximum(by_score - 2, 0)
    while (too_likely := _chance_of_at_least(right, sizes, mark) > 0.025).any():
        right = right + too_likely
    return right


def _chance_of_at_least(right: Floats, sizes: Floats, share: float) -> Floats:
    """Return P(X ≥ right), where X is Binomial(size, share)."""
    from scipy.special import betainc

    inside = right.clip(1, sizes)
    chances = betainc(inside, sizes - inside + 1, share)
    return np.where(right < 1, 1.0, np.where(right > sizes, 0.0, chances))
