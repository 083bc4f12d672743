"""Chooses round numbers at which to cut a numeric column into bands, such as ages at 20, 40 and 60.

Results by group and the search for weak subgroups both use them. `counts` gives the number of cases that each row
stands for, or is None if each is one case.
"""

import math
from itertools import pairwise

import numpy as np

from engine.base.array_types import Floats, Ints

_MOST_LOOKED_AT = 50_000
_MOST_BANDS = 6
_FULLEST_BAND = 0.45  # of the cases. Beyond it, the values are too skewed for bands of one width.


def round_bands(values: Floats, counts: Ints | None) -> list[float]:
    """Return the edges of a few bands: of one width where that spreads the cases, else of about equal size."""
    edges = _evenly_spaced_edges(values, counts)
    if edges is not None:
        known = ~np.isnan(values)
        sizes = np.bincount(np.digitize(values[known], edges), None if counts is None else counts[known])
        if sizes.max() <= _FULLEST_BAND * sizes.sum():
            return edges
    return round_quantiles(values, counts, _MOST_BANDS - 1)


def _evenly_spaced_edges(values: Floats, counts: Ints | None) -> list[float] | None:
    """Return the multiples of the smallest round step that cuts the middle 96% into few enough bands, or None."""
    low, high = _quantiles(values, counts, np.array([0.02, 0.98])).tolist()
    if not (high > low and math.isfinite(high - low)):
        return None
    unit = 10.0 ** math.floor(math.log10((high - low) / _MOST_BANDS))
    for step in (unit, 2 * unit, 5 * unit, 10 * unit, 20 * unit):
        multiples = range(math.floor(low / step) + 1, math.ceil(high / step))
        if len(multiples) < _MOST_BANDS:
            return [_without_float_noise(multiple * step) for multiple in multiples]
    return None


def round_quantiles(values: Floats, counts: Ints | None, bands: int) -> list[float]:
    """Return the edges of about equally full bands, each a round number near its quantile. Ties leave fewer."""
    # The marks are the medians of the equally full bands. Each edge is the roundest number between two neighbours.
    marks = _quantiles(values, counts, (np.arange(bands) + 0.5) / bands).tolist()
    edges = {_roundest(low, high) for low, high in pairwise(marks) if high > low}
    if not edges and len(above := values[np.isfinite(values) & (values > marks[-1])]):  # nearly all are one value
        edges.add(_roundest(marks[-1], float(above.min())))
    return sorted(edges)


def _quantiles(values: Floats, counts: Ints | None, shares: Floats) -> Floats:
    """Return the quantiles of the finite values, weighted by `counts`. Very many single rows are sampled."""
    known = np.flatnonzero(np.isfinite(values))
    if not len(known):
        return np.zeros(len(shares))
    if counts is None and len(known) > _MOST_LOOKED_AT:
        known = np.random.default_rng(0).choice(known, _MOST_LOOKED_AT)
    order = known[np.argsort(values[known])]
    running = np.arange(1, len(order) + 1) if counts is None else np.cumsum(counts[order])
    return np.asarray(values[order[np.searchsorted(running, shares * running[-1])]])


def _roundest(low: float, high: float) -> float:
    """Return the roundest number above `low` and at most `high`.

    Ever finer steps are tried (100, 50, 10, 5, 1 and so on), and for each the two multiples around the midpoint,
    the nearer first.
    """
    power = math.ceil(math.log10(max(abs(low), abs(high))))
    exponents = range(min(power, 300), max(power - 15, -300), -1)  # within a float's range and its 15 digits
    steps = (10.0**exponent * factor for exponent in exponents for factor in (1, 0.5))
    for step in steps:
        middle = (low / 2 + high / 2) / step
        for edge in sorted((math.floor(middle), math.ceil(middle)), key=lambda index: abs(index - middle)):
            if low < _without_float_noise(edge * step) <= high:
                return _without_float_noise(edge * step)
    return high


def _without_float_noise(value: float) -> float:
    """Return the value to 15 digits, so that 3 × 0.1 is 0.3, and with no negative zero."""
    return float(f"{value:.15g}") + 0.0
