"""The Kolmogorov-Smirnov statistic: where the two classes' cumulative shares lie furthest apart."""

import numpy as np

from engine.base.remembered import remembered
from engine.evaluation.counts.sweep import Sweep

_BLOCK = 1 << 14


@remembered
def ks_step(sweep: Sweep) -> int:
    """Return the first step at which |TP / positives − FP / negatives| is greatest, or 0 without both classes."""
    m = float(sweep.positives)
    n = float(sweep.negatives)
    widest = 0.0
    found = 0
    reached = np.abs(sweep.tp[::_BLOCK] * n - sweep.fp[::_BLOCK] * m).max()
    for start in range(0, sweep.last_step, _BLOCK):
        tp = sweep.tp[start : start + _BLOCK]
        fp = sweep.fp[start : start + _BLOCK]
        # The counts only rise, so a block's ends bound its gaps, and most blocks need no look.
        if max(tp[-1] * n - fp[0] * m, fp[-1] * m - tp[0] * n) >= reached:
            gaps = np.abs(tp * n - fp * m)
            if gaps.max() > widest:
                widest = float(gaps.max())
                found = start + int(gaps.argmax())
    return found
