"""Groups whose risks are off, and more so than the other groups'."""

import math
from collections.abc import Sequence

from engine.evaluation.statistic import Estimate
from engine.evaluation.uncertainty.intervals import Z
from engine.evaluation.uncertainty.significance import holm, normal_p

RATIO = "observed_expected"
_MATTERS = math.log(1.15)


def risks_off(ratios: Sequence[Estimate | None], level: float) -> list[bool]:
    """Each ratio of observed to expected must differ both from 1 and from the others' mean, on the log scale."""
    logs = {
        at: (math.log(ratio.value), (2 * Z / math.log(ratio.interval[1] / ratio.interval[0])) ** 2)
        for at, ratio in enumerate(ratios)
        if ratio and ratio.value and ratio.interval
    }
    weights = sum(weight for _, weight in logs.values())
    total = sum(log * weight for log, weight in logs.values())

    def p(log: float, weight: float) -> float:
        others = (total - log * weight) / (weights - weight)
        apart = normal_p((log - others) / math.sqrt(1 / weight + 1 / (weights - weight)))
        return max(apart, normal_p(log * math.sqrt(weight))) if abs(log) >= _MATTERS else 1.0

    ps = holm([p(*logs[at]) if at in logs and len(logs) > 1 else None for at in range(len(ratios))])
    return [own is not None and own < level for own in ps]
