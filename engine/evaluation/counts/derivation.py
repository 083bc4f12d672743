"""What an evaluation knows of a derived model: one that is made from other models, its parents.

`engine/models/derived/` has the kinds. Each is also a `Model`, and so can decide new cases.

There are two kinds: a model whose probabilities were recalibrated, and two diagnostic tests combined into one. Tests
*in parallel* answer positive (class 0) if either does, and tests *in series* answer negative (class 1) if either does.
The class that one test can so decide alone is the *settling* class. The evaluation reads this base class to learn
whether a parent's flaws, such as a cut-off tuned on these rows, carry over.
"""

from dataclasses import dataclass

from engine.base.array_types import Flags
from engine.data.cases import Cases
from engine.data.table import Table
from engine.data.unverified import Unverified
from engine.evaluation.conclusions.conclusion import Obstacle


@dataclass(frozen=True, eq=False, kw_only=True)
class Derivation:
    """The base of every derived model."""

    settling: int = 0  # of two combined tests, the class that either can give a case alone: 0 in parallel, 1 in series
    follows_tuned: bool = False  # its answers follow a parent's cut-off that these rows chose
    follows_default: bool = False  # they follow a cut-off that nobody chose
    obstacles: tuple[Obstacle, ...] = ()  # to conclusions about it, beyond those of its parents

    def unverified(self, cases: Cases) -> Unverified | None:
        """Return what it answers for the rows that have no true class, or None if there are none."""
        raise NotImplementedError

    def settled_by_each_test(self, table: Table) -> list[Flags]:
        """Flag, for each of two combined tests, the table's rows to which it gives the `settling` class."""
        return []
