"""The user's choices of how a model's scores become predicted classes, and of what each outcome costs.

A cut-off flags (predicts positive) the cases whose score reaches it. It is a fixed number, or is found by a goal. A
grey zone is the range of scores between a rule-out and a rule-in cut-off, in which no answer is given.
"""

import math
from collections.abc import Callable
from typing import Literal

from engine.settings.value import Value

GoalKind = Literal[
    "cheapest",  # the least total cost
    "cheapest_at",  # the same, at the prevalence `target`
    "youden",  # the greatest sensitivity + specificity
    "f1",  # the greatest F1
    "sensitivity",  # this metric, or one of the next three, is at least `target`
    "specificity",
    "precision",
    "npv",
    "flag_at_most",  # flag at most `target` cases
    "flag_share",  # flag at most the share `target` of the cases
    "as_today",  # flag at most the share that today's policy does; each evaluation works out the target
]


class Goal(Value, frozen=True):
    """What a cut-off is chosen to achieve."""

    kind: GoalKind
    target: float = 0.0  # a share from 0 to 1, or a number of rows; for the kinds that have one


class Decision(Value, frozen=True):
    """How a model's scores become its answers.

    The `default` is the predicted column. Without one it is 0.5 for probabilities, and else Youden's cut-off.
    With `least_cost`, each case gets the class whose expected cost is least under its predicted probabilities.
    """

    by: Literal["default", "cutoff", "goal", "least_cost"] = "default"
    # Text, because JSON has no infinity and an infinite score can be a cut-off. None flags no one.
    cutoff: str | None = None
    goal: Goal | None = None  # beside a cut-off, the goal that found it
    chosen_on: bytes | None = None  # the fingerprint of the rows that chose the cut-off; None if it was given

    @classmethod
    def at(cls, cutoff: float | None) -> "Decision":
        """Return the decision by a fixed cut-off, which as None flags no one."""
        return cls("cutoff", None if cutoff is None else repr(float(cutoff)))

    @classmethod
    def aiming(cls, kind: GoalKind, target: float = 0.0) -> "Decision":
        """Return the decision by whichever cut-off meets a goal."""
        return cls("goal", goal=Goal(kind, target))

    def __post_init__(self) -> None:
        if self.cutoff is not None and math.isnan(float(self.cutoff)):
            raise ValueError("a cut-off must be a number")
        if self.by == "goal" and self.goal is None:
            raise ValueError("a decision by goal needs the goal")


class TwoCutoffs(Value, frozen=True):
    """The ends of a grey zone, each a number or a goal."""

    rule_out: Decision
    rule_in: Decision

    @classmethod
    def aiming(cls, sensitivity: float, specificity: float) -> "TwoCutoffs":
        """Return the zone that rules out at this sensitivity and rules in at this specificity."""
        return cls(Decision.aiming("sensitivity", sensitivity), Decision.aiming("specificity", specificity))


class ModelSettings(Value, frozen=True):
    """What is chosen for one model. It is all on the scale of the model's score, so a new score resets it."""

    decision: Decision = Decision()
    grey_zone: TwoCutoffs | None = None
    score_edges: tuple[float, ...] = ()  # of the score bands, which without any are tenths


class CostTable(Value, frozen=True):
    """A large cost matrix, packed into bytes because as `Costs.cells` it would be millions of objects."""

    true: tuple[str, ...]
    predicted: tuple[str, ...]
    packed: bytes  # little-endian doubles, row by row, with NaN for a pair that is not listed

    def __post_init__(self) -> None:
        if len(self.packed) != 8 * len(self.true) * len(self.predicted):
            raise ValueError("a cost table needs a number for each pair")


class Costs(Value, frozen=True):
    """Costs belong to labels. A pair that is not listed costs 0 when right and 1 when wrong."""

    cells: tuple[tuple[str, str, float], ...] = ()  # (true label, predicted label, cost); the last wins
    # (true label, predicted label, share): that share of the row's amount is added to the pair's cost in `cells`.
    shares: tuple[tuple[str, str, float], ...] = ()
    table: CostTable | None = None  # for a pair that is in both, `cells` wins

    def renamed(self, new: Callable[[str], str]) -> "Costs":
        """Return the same costs with each label under its new name."""
        cells = tuple((new(true), new(predicted), cost) for true, predicted, cost in self.cells)
        shares = tuple((new(true), new(predicted), share) for true, predicted, share in self.shares)
        if table := self.table:
            table = table.but(true=tuple(map(new, table.true)), predicted=tuple(map(new, table.predicted)))
        return Costs(cells, shares, table)
