"""A cut-off with the fewest digits that flag the same cases.

A cut-off of 0.4371928 is shown as 0.43 if no score lies between the two. To *flag* a case is to predict it positive,
and two cut-offs flag the same cases if `sweep.step_at` gives the same for both.
"""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from engine.evaluation.counts.sweep import Sweep


def short_cutoff(sweep: Sweep, cutoff: float | None) -> float | None:
    """Return the cut-off with the fewest decimals that flags the same cases. 1,234 is never rounded to 1,000.

    It tries ever more decimals, each time rounding first towards the scores that are not flagged and then the other
    way. A cut-off that is infinite, or is shown in words such as a grade's name, is returned as it is.
    """
    if cutoff is None or not math.isfinite(cutoff) or (sweep.scale and sweep.scale.words(cutoff, sweep.sign)):
        return cutoff
    # A float has at most 17 significant digits, so the 18 tries below start just before its first one.
    exact = Decimal(repr(float(cutoff)))
    step = sweep.step_at(cutoff)
    roundings = (ROUND_FLOOR, ROUND_CEILING)[:: sweep.sign]
    fewest_decimals = max(0, -exact.adjusted() - 1)
    for decimals in range(fewest_decimals, fewest_decimals + 18):
        for rounding in roundings:
            short = float(exact.scaleb(decimals).to_integral_value(rounding).scaleb(-decimals)) + 0.0
            if sweep.step_at(short) == step:
                return short
    return cutoff
