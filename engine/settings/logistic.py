"""Which markers a logistic regression combines. A marker is a column that it learns from."""

from engine.settings.columns import ColumnName
from engine.settings.learning import LearningSettings


class LogisticSettings(LearningSettings, frozen=True):
    """A logistic regression's markers, and those that they were picked from."""

    markers: tuple[ColumnName, ...] | None = None  # None takes every column that is fit to learn from
    # The columns that the user saw ranked by AUC, on these same rows, before picking the markers. That choice flatters
    # the model, so validation repeats it within each fold. It is empty if the markers were chosen beforehand.
    picked_from: tuple[ColumnName, ...] = ()

    @property
    def title(self) -> str:
        return self.name or self.default_id

    @property
    def default_id(self) -> str:
        return "Logistic"
