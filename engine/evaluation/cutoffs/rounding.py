"""A cut-off with the fewest digits that flag the same cases."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from engine.evaluation.counts.sweep import Sweep


def short_cutoff(sweep: Sweep, cutoff: float | None) -> float | None:
    """Return the cut-off with the fewest decimals that flags the same cases. 1,234 is never rounded to 1,000."""
    if cutoff is None or not math.isfinite(cutoff) or (sweep.scale and sweep.scale.words(cutoff, sweep.sign)):
        return cutoff
    exact = Decimal(repr(float(cutoff)))
    step = sweep.step_at(cutoff)
    outwards = (ROUND_FLOOR, ROUND_CEILING)[:: sweep.sign]
    first = max(0, -exact.adjusted() - 1)
    for decimals in range(first, first + 18):
        for rounding in outwards:
            short = float(exact.scaleb(decimals).to_integral_value(rounding).scaleb(-decimals)) + 0.0
            if sweep.step_at(short) == step:
                return short
    return cutoff
