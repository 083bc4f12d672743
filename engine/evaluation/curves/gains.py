"""Cumulative gains and lift among the top-scored cases."""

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
    found = []
    for share in TOP_SHARES:
        cases = share * sweep.weighted_cases
        after = int(np.searchsorted(flagged, flagged.dtype.type(cases), side="right"))
        around = slice(after - 1, after + 1)
        found.append(Gain(share, float(np.interp(cases, flagged[around], sweep.tp[around])) / sweep.positives))
    return found
