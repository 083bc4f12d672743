"""The convex hull of a ROC curve, on which every best trade-off lies.

`tp` and `fp` are the running counts of true and false positives as the cut-off loosens, and a *step* is an index into
them. For tp = [0, 1, 1, 2, 2] and fp = [0, 0, 1, 1, 2], the corners are steps 0, 1, 3 and 4. The search for the
cheapest cut-off, or for Youden's, then needs to try only those.
"""

import numpy as np

from engine.base.array_types import Ints


def convex_hull(tp: Ints, fp: Ints) -> Ints:
    """Return the steps at the corners of the upper convex hull of the points (FP, TP).

    It uses the monotone chain: Andrew, Information Processing Letters 9 (1979).
    """
    steps = _candidates(tp, fp)
    corners: list[tuple[int, int, int]] = []
    for step, y, x in zip(steps.tolist(), tp[steps].tolist(), fp[steps].tolist(), strict=True):
        if corners and corners[-1][1:] == (y, x):
            continue  # in a training fold, a step may add only held-out cases
        while len(corners) > 1:
            (_, y0, x0), (_, y1, x1) = corners[-2:]
            if (y1 - y0) * (x - x1) > (y - y1) * (x1 - x0):  # the slope falls, so the last corner stays
                break
            corners.pop()
        corners.append((step, y, x))
    return np.array([step for step, _, _ in corners])


def _candidates(tp: Ints, fp: Ints) -> Ints:
    """Return the steps that may be corners, so that the loop in Python has few to go through.

    The first pass keeps both ends, and each point that the curve rises into and does not leave straight upwards. Later
    passes drop the points on or under the line between their neighbours, until one would drop less than a tenth.
    """
    rises = tp[1:] > tp[:-1]
    turns = np.ones(len(tp), np.bool_)
    turns[1:-1] = rises[:-1] & ((fp[2:] > fp[1:-1]) | ~rises[1:])
    steps = np.flatnonzero(turns)
    while len(steps) > 2:
        rise = np.diff(tp[steps]).astype(np.float64)
        run = np.diff(fp[steps])
        keep = np.ones(len(steps), np.bool_)
        # A repeated point (no rise, no run) is dropped in favour of its first copy.
        keep[1:-1] = (rise[:-1] * run[1:] > rise[1:] * run[:-1]) | ((rise[1:] + run[1:] == 0) & (rise[:-1] > 0))
        if keep.mean() > 0.9:
            break
        steps = steps.compress(keep)
    return steps
