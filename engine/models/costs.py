"""What a model's answers cost, while it is fitted and validated."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.costs.cost_matrix import BinaryCosts, cost_matrix, default_costs, share_matrix
from engine.settings import Costs, LabelRules


@dataclass(frozen=True, eq=False)
class AnswerCosts:
    """Two arrays of true class × answer. A case costs the fixed part, plus the share of its own amount."""

    fixed: Floats
    shares: Floats | None = None

    @classmethod
    def of(cls, costs: Costs, classes: Sequence[str], labels: LabelRules) -> "AnswerCosts | None":
        """Return the user's costs over some classes, or None if they come to 1 for every mistake."""
        if costs == Costs():
            return None
        own = cls(cost_matrix(costs, classes, labels), share_matrix(costs, classes, labels))
        return None if own == cls(default_costs(len(classes))) else own

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnswerCosts) and all(
            np.array_equal(np.array(ours), np.array(theirs))
            for ours, theirs in ((self.fixed, other.fixed), (self.shares, other.shares))
        )

    def between(self, positive: int) -> BinaryCosts:
        """Return the costs of two classes, with one of them as the positive."""
        order = np.ix_([positive, 1 - positive], [positive, 1 - positive])
        return BinaryCosts.of(self.fixed[order], None if self.shares is None else self.shares[order])

    def break_even(self, positive: int) -> float | None:
        """Return the probability of one of two classes from which answering it is the cheaper.

        That is a / (a + m), where a is the extra cost of a false alarm and m that of a miss. It is None where
        costs turn on the amounts, or a mistake costs no more than the right answer.
        """
        two = self.between(positive)
        if self.shares is not None or not two.mistakes_cost_more:
            return None
        return two.extra_for_false_alarm / (two.extra_for_false_alarm + two.extra_for_miss)

    def of_cases(self, truth: Ints, answers: Ints, amounts: Floats | None) -> Floats:
        """Return the cost of each answer."""
        costs: Floats = self.fixed[truth, answers]
        return costs if self.shares is None or amounts is None else costs + self.shares[truth, answers] * amounts
