"""What a tree's answers cost."""

from dataclasses import dataclass

import numpy as np

from engine.array_types import Floats, Ints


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

    def of_cases(self, truth: Ints, answers: Ints, amounts: Floats | None) -> Floats:
        costs: Floats = self.fixed[truth, answers]
        return costs if self.shares is None or amounts is None else costs + self.shares[truth, answers] * amounts
