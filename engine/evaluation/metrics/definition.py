"""What a metric is, and the two kinds of computation that most of them share."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from engine.array_types import Floats
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.counts.margins import Margins
from engine.evaluation.uncertainty.intervals import Interval, posterior_interval, wilson
from engine.number_format import Style
from engine.text import Text

Needs = Literal["matrix", "positive", "score", "class_scores", "probabilities"]


@dataclass(frozen=True)
class Estimate:
    value: float | None
    interval: Interval | None = None
    working: Text | str = ""  # the formula with this file's counts or, with no value, the reason

    @property
    def low(self) -> float | None:
        return self.interval and self.interval[0]

    @property
    def high(self) -> float | None:
        return self.interval and self.interval[1]


def undefined(reason: Text) -> Estimate:
    return Estimate(None, None, reason)


@dataclass(frozen=True)
class Metric:
    key: str
    name: Text
    meaning: Text
    formula: Text
    compute: Callable[[OneVsRest], Estimate]
    needs: Needs = "matrix"
    style: Style = "percent"
    higher_is_better: bool = True
    limits: tuple[float, float] = (0, 1)
    method: Text | None = None  # of its interval

    def lacks(self, one_vs_rest: OneVsRest) -> Text | None:
        """What the set-up would need for this metric to apply."""
        model = one_vs_rest.model
        if self.needs == "probabilities" and not (model and model.gives_probabilities):
            return Text("it needs scores that are probabilities")
        if self.needs == "class_scores" and not (model and model.class_sweeps):
            return Text("it needs one score column for each class")
        if self.needs in ("positive", "score") and one_vs_rest.positive is None:
            return Text("it needs a class to look for")
        if self.needs == "score" and not (model and model.ranking):
            return Text("it needs a score column")
        return None

    def estimate(self, one_vs_rest: OneVsRest) -> Estimate:
        lacking = self.lacks(one_vs_rest)
        return undefined(lacking) if lacking else self.compute(one_vs_rest)


WILSON = Text("Wilson's score interval")
DRAWN = Text("drawn from the matrix's counts (Dirichlet posterior)")


def proportion(part: int, whole: int, if_none: Text) -> Estimate:
    if not whole:
        return undefined(if_none)
    return Estimate(part / whole, wilson(part, whole), Text("{part} / {whole}", part=part, whole=whole))


def drawn(
    one_vs_rest: OneVsRest, measure: Callable[[Margins], Floats], working: Text, if_none: Text | None = None
) -> Estimate:
    """A metric of the matrix, with an interval from the same measure over plausible matrices."""
    value = float(measure(one_vs_rest.matrix.margins))
    if math.isnan(value):
        return Estimate(None, None, if_none or "")
    posterior = one_vs_rest.matrix.posterior
    return Estimate(value, posterior_interval(measure, posterior, value) if posterior else None, working)
