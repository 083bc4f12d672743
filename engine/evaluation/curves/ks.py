"""The Kolmogorov-Smirnov statistic: where the two classes' cumulative shares lie furthest apart.

It is a usual measure of how well a credit score separates the classes. A sweep's `tp` and `fp` are the running counts
of positives and negatives from the best score down, and a *step* is an index into them, that is, a cut-off.
"""

import numpy as np

from engine.base.remembered import remembered
from engine.evaluation.counts.sweep import Sweep

_BLOCK = 1 << 14


@remembered
def ks_step(sweep: Sweep) -> int:
    """Return the first step at which |TP / positives − FP / negatives| is greatest, or 0 without both classes.

    Gaps are multiplied by positives × negatives to avoid division. The steps are searched a block at a time, and a
    block is skipped if no gap in it could reach the widest that is found at the blocks' first steps.
    """
    positives = float(sweep.positives)
    negatives = float(sweep.negatives)
    widest = 0.0
    widest_step = 0
    widest_at_block_starts = np.abs(sweep.tp[::_BLOCK] * negatives - sweep.fp[::_BLOCK] * positives).max()
    for start in range(0, sweep.last_step, _BLOCK):
        tp = sweep.tp[start : start + _BLOCK]
        fp = sweep.fp[start : start + _BLOCK]
        # The counts only rise, so a block's ends bound its gaps, and most blocks need no look.
        if (
            max(tp[-1] * negatives - fp[0] * positives, fp[-1] * positives - tp[0] * negatives)
            >= widest_at_block_starts
        ):
            gaps = np.abs(tp * negatives - fp * positives)
            if gaps.max() > widest:
                widest = float(gaps.max())
                widest_step = start + int(gaps.argmax())
    return widest_step
