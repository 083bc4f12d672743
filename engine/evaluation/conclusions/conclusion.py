"""The verdict on a claim, such as that one model is better, together with its evidence.

Only `conclude` makes a `Conclusion`, so every claim is checked against the flaws that `STOPPED_BY` lists for its kind.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Generic, Literal, TypeVar

from engine.base.text import Text

Evidence = TypeVar("Evidence")
Kind = Literal[
    "better",
    "passes",
    "saves",
    "changed",
    "differs",
    "shifted",
    "weak_spot",
    "miscalibrated",
    "backwards",
    "useful",
    "overfits",
]


class Verdict(StrEnum):
    """What the rows say of a claim."""

    SUPPORTED = auto()
    CONTRADICTED = auto()
    UNDECIDED = auto()  # more rows like these could tell
    NOT_VERIFIABLE = auto()  # no number of rows like these could


class Flaw(Enum):
    """Something wrong with a sample, or with a model's figures on it. The first that stops a claim is its reason."""

    NO_FIGURE = auto()  # the figure that the claim is about is undefined here
    LEAK = auto()  # a column that the model learnt from gives away the true class
    TRAINED_HERE = auto()  # these rows trained the model
    BACKWARDS = auto()  # the score clearly runs the other way
    TRUTH_MISSING_UNEVENLY = auto()  # whether a row has a true class depends on the answer
    RESULT_MISSING_UNEVENLY = auto()  # of two combined tests, whether one has a result depends on the other's answer
    TUNED_HERE = auto()  # these rows chose the cut-off


_EVERY_FLAW = frozenset(Flaw)
# A site that verifies fewer of its negative answers seems to have a worse test, so missing truth is among these.
_DISTORTING = frozenset({Flaw.TRAINED_HERE, Flaw.BACKWARDS, Flaw.TRUTH_MISSING_UNEVENLY, Flaw.RESULT_MISSING_UNEVENLY})
STOPPED_BY: dict[Kind, frozenset[Flaw]] = {
    "better": _EVERY_FLAW,
    "passes": _EVERY_FLAW,
    "saves": _EVERY_FLAW,
    "useful": _EVERY_FLAW,
    "overfits": frozenset({Flaw.TRAINED_HERE, Flaw.TUNED_HERE}),
    # These set some rows against others, and a cut-off that all of them chose favours none.
    "changed": _DISTORTING,
    "differs": _DISTORTING,
    "weak_spot": _DISTORTING,
    "miscalibrated": _DISTORTING,
    "backwards": frozenset(),
    "shifted": frozenset(),  # it speaks of the rows, and not of how well a model does on them
}


@dataclass(frozen=True)
class Obstacle:
    """A flaw that was found, with its reason as a clause: "these rows chose the cut-off"."""

    flaw: Flaw
    reason: Text


@dataclass(frozen=True, eq=False)
class Conclusion(Generic[Evidence]):
    """A claim's verdict, with the figures that it rests on and, if it is not verifiable, the reason."""

    kind: Kind
    verdict: Verdict
    evidence: Evidence
    obstacle: Obstacle | None = None

    @property
    def is_supported(self) -> bool:
        """Whether a sentence may make the claim."""
        return self.verdict is Verdict.SUPPORTED

    @property
    def reason(self) -> Text | None:
        """Why these rows cannot verify the claim, as a clause."""
        return self.obstacle.reason if self.obstacle else None


def first_obstacle(kind: Kind, obstacles: Iterable[Obstacle]) -> Obstacle | None:
    """Return the gravest obstacle that stops a kind of conclusion. With one, no evidence need be gathered."""
    stopping = (obstacle for obstacle in obstacles if obstacle.flaw in STOPPED_BY[kind])
    return min(stopping, key=lambda obstacle: obstacle.flaw.value, default=None)


def conclude(
    kind: Kind, evidence: Evidence, obstacles: Iterable[Obstacle], *, supports: bool, contradicts: bool = False
) -> Conclusion[Evidence]:
    """Return the conclusion from evidence that, taken at face value, supports a claim, contradicts it or does neither.

    An obstacle that stops this kind of conclusion outranks the evidence.
    """
    if obstacle := first_obstacle(kind, obstacles):
        return Conclusion(kind, Verdict.NOT_VERIFIABLE, evidence, obstacle)
    if supports:
        return Conclusion(kind, Verdict.SUPPORTED, evidence)
    return Conclusion(kind, Verdict.CONTRADICTED if contradicts else Verdict.UNDECIDED, evidence)
