"""What a model must achieve to pass."""

from typing import Literal

from engine.settings.value import Value

IntervalMethod = Literal["wilson", "exact"]  # for proportions
Bound = Literal["value", "low", "high"]  # the estimate itself, or an end of its 95% interval
Relation = Literal[">=", ">", "<=", "<"]


class Criterion(Value, frozen=True):
    """A requirement such as "the lower end of sensitivity's interval is at least 0.9"."""

    metric: str  # the metric's key
    bound: Bound
    relation: Relation
    target: float
