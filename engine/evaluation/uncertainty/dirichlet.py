"""95% intervals from seeded draws of the Dirichlet posterior of some counts.

This is the Bayesian bootstrap of Rubin, Annals of Statistics 9 (1981), with a prior that weighs a case or two. It
serves the metrics that have no good closed-form interval, such as F1, kappa and cost. A Dirichlet draw is made as one
gamma draw for each count. `Margins` are a confusion matrix's diagonal (`right`) and its true and predicted totals.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.counts.margins import Margins
from engine.evaluation.statistic import Interval

_MOST_CELLS = 10_000  # that are not empty; the draws' time grows with them
_SEED = 1
_DRAWS = 4_000
_FEWEST_DRAWS = 1_000
_CELLS_DRAWN = 500_000  # the budget of cells × draws, which sets the number of draws between the two limits above
_MEANS_KEPT = 20_000  # many pairs of models disagree on the same numbers of cases, and so share an interval
_MOST_VALUES_KEPT = 16  # as two classes can give; a mean of more would take much memory to remember
UNSEEN_CASES = 0.5  # the weight of a mean's prior, which for values of 0 and 1 is about that of Jeffreys


@lru_cache(256)  # the positive class's F1 is also that of its line in the table of classes
def f1_interval(right: float, wrong: float) -> Interval:
    """Return the interval of F1 = 2 s / (1 + s), where s is drawn from Beta(right + ½, wrong + ½).

    `right` is one class's true positives, and `wrong` its misses and false alarms; they cannot both be 0. The prior's
    one case goes half to each. Spread over a whole matrix of many classes, it would leave a class that has no mistake
    with an interval of no width. See Goutte and Gaussier, ECIR (2005).
    """
    shares = np.random.default_rng(_SEED).beta(right + 0.5, wrong + 0.5, _DRAWS)
    return _middle_of(2 * shares / (1 + shares), 2 * right / (2 * right + wrong))


def posterior_draws(counts: Ints | Floats) -> Margins | None:
    """Return draws from the posterior of a confusion matrix, or None if it has too many filled cells.

    The prior is one right case and one wrong one, shared among the classes; for two, that is Jeffreys's. The metrics
    read only the diagonal and the totals, so one wrong cell a class can stand for all of them, and the other empty
    cells need no draws.
    """
    filled = int(np.count_nonzero(counts))
    classes = len(counts)
    if filled > _MOST_CELLS:
        return None
    occurs = counts.sum(axis=1) > 0
    draws = _draws_for(filled + classes)
    random = np.random.default_rng(_SEED)
    right, true, predicted = np.zeros((3, classes, draws))
    for place in np.flatnonzero(occurs):
        weights = counts[place].astype(np.float64)
        weights[[place, (place + 1) % classes]] += 1 / max(2, occurs.sum())
        answers = np.flatnonzero(weights)
        cells = random.standard_gamma(weights[answers, None], (len(answers), draws))
        right[place] = cells[np.searchsorted(answers, place)]
        true[place] = cells.sum(axis=0)
        predicted[answers] += cells
    return Margins(right.T, true.T, predicted.T, occurs)


def classes_too_small_to_average(sizes: Floats | Ints) -> bool:
    """Tell whether there are over ten classes, whose cases have a harmonic mean under ten.

    Each small class understates its own variance, and in a plain mean over many the prior no longer makes up for it.
    """
    occurring = sizes[sizes > 0]
    return bool(len(occurring) > 10 and len(occurring) / (1 / occurring).sum() < 10)


def posterior_interval(measure: Callable[[Margins], Floats], posterior: Margins, value: float) -> Interval:
    """Return the central 95% of a measure's draws, corrected for bias.

    Noise in the counts biases a ratio of them once in the sample, and once more in the draws. Averaging over many
    classes shrinks the noise but not that bias, so the draws are moved back by twice it.
    """
    draws = measure(posterior)
    draws = draws[np.isfinite(draws)]
    bias = draws.mean() - measure(posterior.mean())
    return _middle_of(np.clip(draws - 2 * bias, draws.min(), draws.max()), value)


def mean_interval(values: Floats, counts: Ints | Floats, possible: Floats) -> Interval:
    """Return the interval of a mean over cases, such as the cost.

    `counts` says how many cases had each of `values`. A sample may lack the rare case that matters most, so each end
    is drawn with half a case more, of the most extreme value that was `possible` on that side. Cells of equal value
    are drawn as one, which a Dirichlet allows.
    """
    seen = counts > 0
    different = sorted(set(values[seen].tolist()))
    weights = np.bincount(np.searchsorted(different, values[seen]), counts[seen])
    mean = float((values * counts).sum() / counts.sum())
    extremes = (float(possible.min()), float(possible.max()))
    draw = _drawn_mean if len(weights) <= _MOST_VALUES_KEPT else _drawn_mean.__wrapped__
    return draw(tuple(different), tuple(weights.tolist()), mean, extremes)


@lru_cache(_MEANS_KEPT)
def _drawn_mean(values: tuple[float, ...], weights: tuple[float, ...], mean: float, extremes: Interval) -> Interval:
    """Draw the interval of a mean, given its different values and the number of cases that have each."""
    draws = _draws_for(len(weights))
    random = np.random.default_rng(_SEED)
    totals = np.zeros(draws)
    sums = np.zeros(draws)
    for start in range(0, len(weights), _FEWEST_DRAWS):
        block = slice(start, start + _FEWEST_DRAWS)  # of the values, so that memory stays bounded
        drawn = random.standard_gamma(weights[block], (draws, len(weights[block])))
        cases = np.ascontiguousarray(drawn.T)  # a line for each value, since NumPy is slow to sum along a short line
        totals += cases.sum(axis=0)
        sums += np.einsum("vd,v->d", cases, values[block])
    unseen = random.standard_gamma(UNSEEN_CASES, draws)
    low, _ = _middle_of((sums + unseen * extremes[0]) / (totals + unseen), mean)
    _, high = _middle_of((sums + unseen * extremes[1]) / (totals + unseen), mean)
    return low, high


def _middle_of(draws: Floats, value: float) -> Interval:
    """Return the central 95% of the draws, stretched to hold the value that the cases gave."""
    ordered = np.sort(draws)
    tail = int(0.025 * len(ordered))
    return min(value, float(ordered[tail])), max(value, float(ordered[-1 - tail]))


def _draws_for(cells: int) -> int:
    return min(_DRAWS, max(_FEWEST_DRAWS, _CELLS_DRAWN // cells))
