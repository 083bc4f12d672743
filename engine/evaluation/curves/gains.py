"""Cumulative gains and lift among the top-scored cases.

They answer "if we contact the top 10%, what share of the positives do we reach?" for the gains chart. The sweep gives
running counts from the best score down: `flagged` of all the cases, and `tp` of the positives. The gain is interpolated
between the two counts on either side of the share.
"""

from dataclasses import dataclass

import numpy as np

from engine.evaluation.counts.sweep import Sweep

TOP_SHARES = (0.01, 0.05, 0.1, 0.2, 0.3, 0.5)


@dataclass(frozen=True)
class Gain:
    """The share of the positives that a share of the best-scored cases holds."""

    share_of_cases: float
    share_caught: float

    @property
    def lift(self) -> float:
        """The share caught over the share of cases, which is 1 for a random choice."""
        return self.share_caught / self.share_of_cases


def gains(sweep: Sweep) -> list[Gain]:
    """Return the gain at each of the TOP_SHARES, for a sweep that has some positives.

    A tied score that straddles the line counts in proportion.
    """
    flagged = sweep.flagged(slice(None))
    points = []
    for share in TOP_SHARES:
        cases = share * sweep.weighted_cases
        after = int(np.searchsorted(flagged, flagged.dtype.type(cases), side="right"))
        around = slice(after - 1, after + 1)
        points.append(Gain(share, float(np.interp(cases, flagged[around], sweep.tp[around])) / sweep.positives))
    return points
