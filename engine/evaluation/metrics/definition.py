"""The record that defines a metric, such as sensitivity or the AUC, for the window, the JSON and the reports.

A metric is computed from a `OneVsRest`: a confusion matrix with the index of its positive class, if any, and the
model's scores. Its `Statistic` gives the value, and an `Uncertainty` the 95% interval.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from engine.base.array_types import Floats
from engine.base.number_format import Style
from engine.base.text import Text
from engine.base.vocabulary import Vocabulary
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.counts.margins import Margins
from engine.evaluation.statistic import Estimate, FScore, MeanCost, OfGrades, OfMatrix, Statistic, TotalCost, undefined
from engine.evaluation.uncertainty.independent import Uncertainty

# A view is a table of metrics that the user sees. "all" is the full list, where a metric with no place comes last.
# "…_classes" is the variant for when no class is the positive one.
View = Literal[
    "all", "main", "main_classes", "compare", "compare_classes", "cutoffs", "every_cutoff", "calibration", "groups"
]
# "risks" are probabilities of the positive class, while "probabilities" may also be one for each of many classes.
Needs = Literal["matrix", "positive", "score", "class_scores", "probabilities", "risks", "grades"]


@dataclass(frozen=True, eq=False)
class Metric:
    """One metric: its words, its statistic, what it needs and where it is shown."""

    key: str
    name: Text
    meaning: Text
    formula: Text
    statistic: Statistic
    needs: Needs = "matrix"
    style: Style = "percent"
    higher_is_better: bool = True
    ideal: float | None = None  # the best value, where that is neither end
    limits: tuple[float, float] = (0, 1)
    places: Mapping[View, float] = field(default_factory=dict)  # the views that show it, and where in each
    by_class: Callable[[Margins], Floats] | None = None  # with this, it is given for each class and averaged
    short_name: Text | None = None  # for a narrow column
    only_in: Vocabulary | None = None  # the one field of work, such as credit, that lists it

    @property
    def is_cost(self) -> bool:
        return isinstance(self.statistic, MeanCost | TotalCost)

    @property
    def has_slow_interval(self) -> bool:
        """Whether its interval may take random draws, and so is too slow for a long table."""
        return self.is_cost or isinstance(self.statistic, FScore | OfMatrix | OfGrades)

    def lacks(self, one_vs_rest: OneVsRest) -> Text | None:
        """Return what the set-up would need for this metric to apply, or None if it applies."""
        model = one_vs_rest.model
        if self.needs in ("probabilities", "risks") and not (model and model.gives_probabilities):
            return Text("it needs scores that are probabilities")
        if self.needs == "grades" and one_vs_rest.matrix.grading is None:
            return Text("it needs three or more classes that have an order")
        if self.needs == "class_scores" and not (model and model.class_rankings):
            return Text("it needs one score column for each class")
        if self.needs in ("positive", "score", "risks") and one_vs_rest.positive is None:
            return Text("it needs a positive class")
        if self.needs in ("score", "risks") and not (model and model.ranking):
            return Text("it needs a score column")
        return None

    def estimate(self, one_vs_rest: OneVsRest, uncertainty: Uncertainty) -> Estimate:
        """Return the metric's value and interval, or the reason why it has none."""
        lacking = self.lacks(one_vs_rest)
        return undefined(lacking) if lacking else uncertainty.estimate(self.statistic, one_vs_rest)
