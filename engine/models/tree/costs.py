"""What a tree's answers cost."""

from dataclasses import dataclass

import numpy as np

from engine.array_types import Floats, Ints
from engine.evaluation.costs.cost_matrix import BinaryCosts


@dataclass(frozen=True, eq=False)
class TreeCosts:
    """True class × answer. A case costs the fixed part, and the share of its own amount."""

    fixed: Floats
    shares: Floats | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TreeCosts) and all(
            np.array_equal(np.array(ours), np.array(theirs))
            for ours, theirs in ((self.fixed, other.fixed), (self.shares, other.shares))
        )

    def break_even(self, positive: int) -> float | None:
        """Of two classes, the probability of one from which answering it is the cheaper."""
        order = [positive, 1 - positive]
        two = BinaryCosts.of(self.fixed[np.ix_(order, order)])
        if self.shares is not None or not two.mistakes_cost_more:
            return None
        return two.extra_for_false_alarm / (two.extra_for_false_alarm + two.extra_for_miss)

    def of_cases(self, truth: Ints, answers: Ints, amounts: Floats | None) -> Floats:
        costs: Floats = self.fixed[truth, answers]
        return costs if self.shares is None or amounts is None else costs + self.shares[truth, answers] * amounts
