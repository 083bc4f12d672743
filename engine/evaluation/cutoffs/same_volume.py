"""Cross-validated counts for a goal that limits how many cases are flagged, brought to the number that is flagged.

The *volume* is the number of cases flagged, at the prevalence of real use. Each fold has a cut-off of its own, so their
pooled volume strays from that of the cut-off in force, and may pass the limit: 530 calls for a campaign of 500. The
extra calls catch extra positives, which the campaign will not have.

So the folds measure only the *optimism*: how many more positives the whole sample's ranking catches than they do, at
their volume. It is taken off what the cut-off in force catches, and negatives fill the places that this frees.

For example, the cut-off flags 500 and catches 200. The folds flag 530 and catch 195, where the whole sample's top 530
hold 207. The optimism is 12, so the result is 188 positives among 500. To *flag* is to predict positive, and a `Sweep`
holds the running counts `tp` and `fp` at each *step*, or possible cut-off.
"""

import math
from bisect import bisect_left
from dataclasses import replace

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.counts.sweep import Sweep

_SLACK = 1e-6  # of one case, so that an error of floating point does not round a whole number down


def at_same_volume(pooled: Sweep, whole: Sweep, step: int) -> Sweep:
    """Return the folds' pooled counts as they would be if they flagged as many as a step of the whole sweep.

    Step 1 of `pooled`, and of the result, counts the held-out answers. Counts are whole cases of the sample, so the
    volume may fall short by less than the weight of one negative, and it is never more.
    """
    volume = pooled.flagged(1)
    after = min(max(bisect_left(range(whole.last_step + 1), volume, key=whole.flagged), 1), whole.last_step)
    around = slice(after - 1, after + 1)  # the two steps between which the folds' volume lies

    def less_optimism(of_whole: Ints | Floats, of_folds: Ints | Floats) -> float:
        """Return a running sum at the step, moved by how far the folds are from it at their own volume."""
        whole_at_volume = np.interp(volume, whole.flagged(around), of_whole[around])
        return float(np.clip(of_whole[step] - (whole_at_volume - of_folds[1]), 0, of_whole[-1]))

    apparent_tp = int(whole.tp[step])
    tp = min(round(less_optimism(whole.tp, pooled.tp)), apparent_tp)  # folds that were lucky promise nothing more
    positive_weight, negative_weight = whole.class_weights
    freed = math.floor((apparent_tp - tp) * positive_weight / negative_weight + _SLACK)
    fp = min(int(whole.fp[step]) + freed, whole.negatives)
    amounts = None
    if whole.amounts and pooled.amounts:
        of_positives, of_negatives = (
            np.array([0, less_optimism(of_whole, of_folds), of_folds[-1]])
            for of_whole, of_folds in zip(whole.amounts, pooled.amounts, strict=True)
        )
        amounts = of_positives, of_negatives
    return replace(
        pooled, tp=np.array([0, tp, whole.positives]), fp=np.array([0, fp, whole.negatives]), amounts=amounts
    )
