"""How many cases a study needs for the lower 95% bound of a proportion to reach a mark."""

import math
from statistics import NormalDist

import numpy as np

from engine.base.array_types import Floats
from engine.evaluation.uncertainty.intervals import Z

USUAL_POWER = 0.8
_MOST_COUNTED = 100_000  # cases. Beyond them, the normal approximation is within a fraction of a percent.
# Binomial power is a sawtooth in the number of cases. The search covers _TEETH / (expected − mark) cases on each side
# of the normal approximation.
_TEETH = 8


def cases_to_pass(expected: float, mark: float, power: float = USUAL_POWER, *, exact: bool = False) -> int:
    """Return the fewest cases from which on the lower bound reaches the mark with at least this power.

    The true proportion is `expected`, which is above the mark. The interval is Wilson's or, with `exact`, Clopper and
    Pearson's. Power does not rise steadily with the cases, so the answer lies just past its last dip.
    """
    spread = Z * math.sqrt(mark * (1 - mark)) + NormalDist().inv_cdf(power) * math.sqrt(expected * (1 - expected))
    normal = (spread / (expected - mark)) ** 2
    if normal > _MOST_COUNTED:
        return math.ceil(normal)
    reach = min(_TEETH / (expected - mark), _MOST_COUNTED)
    sizes = np.arange(max(1, math.floor(normal - reach)), math.ceil(normal + reach), dtype=np.float64)
    too_few = sizes[_chance_of_at_least(_fewest_right(sizes, mark, exact=exact), sizes, expected) < power]
    return int(too_few.max(initial=sizes[0] - 1)) + 1


def _fewest_right(sizes: Floats, mark: float, *, exact: bool) -> Floats:
    """Return, for each number of cases, the fewest right ones whose lower bound reaches the mark.

    Each interval inverts a test: Wilson's the score test, and the exact one the binomial, which is at most a few
    cases from it.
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
