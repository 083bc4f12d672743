"""The confusion matrix and the cost matrix, cell by cell and as grids."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from engine.array_types import Floats
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import class_title
from engine.number_format import Number
from engine.present.blocks import Cell, Grid
from engine.present.charts.theme import Theme, blend
from engine.text import Joined, Plural, Text

Showing = Literal["counts", "of_true", "of_predicted", "of_all", "cost", "cost_share"]
SHOWINGS: dict[Showing, Text] = {
    "counts": Text("Counts"),
    "of_true": Text("% of true class"),
    "of_predicted": Text("% of predicted class"),
    "of_all": Text("% of all rows"),
    "cost": Text("Cost"),
    "cost_share": Text("Share of the cost"),
}
TRUE_AXIS, PREDICTED_AXIS, TOTAL = Text("True class"), Text("Predicted class"), Text("Total")
_CORNER = Text("True \\ Predicted")
TAGS = ((Text("TP"), Text("FN")), (Text("FP"), Text("TN")))
TAG_MEANINGS = (
    (Text("True positives: caught."), Text("False negatives: missed.")),
    (Text("False positives: false alarms."), Text("True negatives: rightly left alone.")),
)


@dataclass(frozen=True, eq=False)
class MatrixCells:
    """The place past the last class is the total."""

    model_result: ModelResult
    showing: Showing = "counts"

    @property
    def names(self) -> tuple[str, ...]:
        return self.model_result.matrix.names

    def number(self, row: int, column: int) -> Number:
        value = float(self._values[row, column])
        if self.showing in ("counts", "cost"):
            return Number(value, "count" if self.showing == "counts" else "amount")
        whole = {
            "of_true": self._values[row, -1],
            "of_predicted": self._values[-1, column],
            "of_all": self._values[-1, -1],
            "cost_share": self._values[-1, -1],
        }[self.showing]
        return Number(value / whole if whole > 0 else None, "percent")

    def tag(self, row: int, column: int) -> Text | None:
        return TAGS[row][column] if len(self.names) == 2 and max(row, column) < 2 else None

    def colour(self, row: int, column: int, theme: Theme) -> str:
        """Deeper for a larger share of the true class, so that a rare class's mistakes show."""
        matrix = self.model_result.matrix
        if max(row, column) == len(self.names) or not matrix.counts[row, column]:
            return theme.paper
        share = matrix.counts[row, column] / matrix.true_totals[row]
        return blend(theme.paper, theme.right if row == column else theme.wrong, 0.1 + 0.35 * share**0.6)

    def explanation(self, row: int, column: int) -> Text:
        matrix = self.model_result.matrix
        count, cost = int(matrix.counts[row, column]), float(matrix.costs[row, column])
        meaning = Plural(
            "{n} row is truly {true:q} and was predicted {predicted:q}.",
            "{n} rows are truly {true:q} and were predicted {predicted:q}.",
            count,
            true=class_title(self.model_result, row),
            predicted=self.names[column],
        )
        charge = Text(
            "Cost: {n} × {cost} = {total}, or {share:percent} of the total.",
            n=count,
            cost=cost,
            total=count * cost,
            share=count * cost / matrix.total_cost if matrix.total_cost > 0 else None,
        )
        tag = TAG_MEANINGS[row][column] if self.tag(row, column) else None
        return Joined(tag, meaning, charge if count and cost and matrix.has_own_costs else None)

    @cached_property
    def _values(self) -> Floats:
        matrix = self.model_result.matrix
        cells = matrix.counts * (matrix.costs if self.showing in ("cost", "cost_share") else 1.0)
        cells = np.column_stack([cells, cells.sum(axis=1)])
        return np.vstack([cells, cells.sum(axis=0)])


def confusion_grid(model_result: ModelResult, showing: Showing = "counts") -> Grid:
    cells = MatrixCells(model_result, showing)
    names: tuple[str | Text, ...] = (*cells.names, TOTAL)
    rows = [(name, *(cells.number(row, column) for column in range(len(names)))) for row, name in enumerate(names)]
    return Grid("confusion_matrix", Text("Confusion matrix"), (_CORNER, *names), rows)


def cost_grid(model_result: ModelResult) -> Grid:
    """In the shape that is read back as a cost file."""
    names = model_result.matrix.names
    rows: list[tuple[Cell, ...]] = [
        (name, *(Number(cost, "exact") for cost in row))
        for name, row in zip(names, model_result.matrix.costs.tolist(), strict=True)
    ]
    return Grid("costs", Text("Cost matrix"), (_CORNER, *names), rows)
