"""How scores become decisions, and what each decision costs."""

from collections.abc import Callable
from typing import Literal

from engine.settings.value import Value

GoalKind = Literal["cheapest", "cheapest_at", "youden", "f1", "sensitivity", "specificity", "precision", "flag_at_most"]


class Goal(Value, frozen=True):
    kind: GoalKind
    target: float = 0.0  # a share from 0 to 1, or a number of rows; for the kinds that have one


class Decision(Value, frozen=True):
    """`default` is the predicted column; without one, 0.5 for probabilities and else Youden's cut-off."""

    by: Literal["default", "cutoff", "goal", "least_cost"] = "default"
    # Text, because JSON has no infinity and an infinite score can be a cut-off. None flags no one.
    cutoff: str | None = None
    goal: Goal | None = None

    @classmethod
    def at(cls, cutoff: float | None) -> "Decision":
        return cls("cutoff", None if cutoff is None else repr(float(cutoff)))

    @classmethod
    def aiming(cls, kind: GoalKind, target: float = 0.0) -> "Decision":
        return cls("goal", goal=Goal(kind, target))

    def __post_init__(self) -> None:
        if self.cutoff is not None and float(self.cutoff) != float(self.cutoff):
            raise ValueError("a cut-off must be a number")
        if self.by == "goal" and self.goal is None:
            raise ValueError("a decision by goal needs the goal")


class TwoCutoffs(Value, frozen=True):
    """The ends of a grey zone, each a number or a goal."""

    rule_out: Decision
    rule_in: Decision

    @classmethod
    def aiming(cls, sensitivity: float, specificity: float) -> "TwoCutoffs":
        return cls(Decision.aiming("sensitivity", sensitivity), Decision.aiming("specificity", specificity))


class CostTable(Value, frozen=True):
    """The costs of a large file, which as cells would be millions of objects."""

    true: tuple[str, ...]
    predicted: tuple[str, ...]
    packed: bytes  # little-endian doubles, row by row, with NaN for a pair that is not listed

    def __post_init__(self) -> None:
        if len(self.packed) != 8 * len(self.true) * len(self.predicted):
            raise ValueError("a cost table needs a number for each pair")


class Costs(Value, frozen=True):
    """Costs belong to labels. A pair that is not listed costs 0 when right and 1 when wrong."""

    cells: tuple[tuple[str, str, float], ...] = ()  # (true label, predicted label, cost); the last wins
    shares: tuple[tuple[str, str, float], ...] = ()  # for pairs among those: the share of the amount that is added
    table: CostTable | None = None  # the cells outrank it

    def renamed(self, new: Callable[[str], str]) -> "Costs":
        cells, shares = (tuple((new(t), new(p), n) for t, p, n in part) for part in (self.cells, self.shares))
        if table := self.table:
            table = table.but(true=tuple(map(new, table.true)), predicted=tuple(map(new, table.predicted)))
        return Costs(cells, shares, table)
