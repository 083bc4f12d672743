"""A pointwise 95% band for a ROC curve: the sensitivity at each false positive rate.

It is the shaded area on the ROC chart. The sweep's `tp` and `fp` are running counts of the positives and negatives at
each cut-off. Each class is resampled by a multinomial draw over the gaps between the drawn cut-offs, so no row is read.
"""

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.uncertainty.intervals import wilson

_RESAMPLES = 1000
_POINTS = 200
_SEED = 1


def roc_band(sweep: Sweep) -> tuple[Floats, Floats, Floats]:
    """Return some false positive rates, with the low and the high end of the sensitivity at each.

    The cases must be independent and of both classes. It is a stratified percentile bootstrap, never narrower than
    Wilson's interval, since resampling alone gives no width where every positive is caught.
    """
    random = np.random.default_rng(_SEED)
    steps = sweep.drawn_steps
    rates = np.linspace(0, 1, _POINTS + 1)[1:-1]

    def resampled(flagged: Ints) -> Floats:
        cases = int(flagged[-1])
        drawn = random.multinomial(cases, np.diff(flagged, prepend=0) / cases, _RESAMPLES)
        return np.asarray(drawn.cumsum(axis=1) / cases)

    curves = zip(resampled(sweep.fp[steps]), resampled(sweep.tp[steps]), strict=True)
    low, high = np.quantile([np.interp(rates, x, y) for x, y in curves], [0.025, 0.975], axis=0)
    caught = np.interp(rates, *sweep.roc(steps)) * sweep.positives
    wilson_low, wilson_high = np.array([wilson(part, sweep.positives) for part in caught.tolist()]).T
    return rates, np.minimum(low, wilson_low), np.maximum(high, wilson_high)
