"""The Kolmogorov-Smirnov statistic: where the two classes' cumulative shares lie furthest apart."""

import numpy as np

from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.uncertainty.remembered import remembered

_BLOCK = 1 << 14


@remembered
def ks_step(sweep: Sweep) -> int:
    """Whichever class leads there. Of equal gaps, the first."""
    m, n = float(sweep.positives), float(sweep.negatives)
    widest, found = 0.0, 0
    reached = np.abs(sweep.tp[::_BLOCK] * n - sweep.fp[::_BLOCK] * m).max()
    for start in range(0, sweep.last_step, _BLOCK):
        tp, fp = sweep.tp[start : start + _BLOCK], sweep.fp[start : start + _BLOCK]
        # The counts only rise, so a block's ends bound its gaps, and most blocks need no look.
        if max(tp[-1] * n - fp[0] * m, fp[-1] * m - tp[0] * n) >= reached:
            gaps = np.abs(tp * n - fp * m)
            if gaps.max() > widest:
                widest, found = float(gaps.max()), start + int(gaps.argmax())
    return found
