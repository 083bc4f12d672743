"""The text, colour and tooltip of each cell of the confusion matrix, and the tables of it and of the cost matrix.

Rows are the true class and columns the predicted one. With two classes the positive one comes first, so the cells are
[[TP, FN], [FP, TN]]. A `Showing` is what the user chose to see in the cells. The cost matrix has the price of one case
in each cell, which may be a share of that case's amount. Until the user types costs (`has_own_costs`), a mistake costs
1 and a right answer 0.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Literal

import numpy as np

from engine.base.array_types import Floats
from engine.base.number_format import Number, Style
from engine.base.text import Joined, Plural, Text, shorten
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import class_title, describe_rule, money, price, signed_cutoff
from engine.features.blocks import Cell, Grid
from engine.features.charts.theme import Theme, blend
from engine.features.profit import money_sign, shows_profit

Showing = Literal["counts", "of_true", "of_predicted", "of_all", "cost", "cost_share"]
SHOWINGS: dict[Showing, Text] = {
    "counts": Text("Counts"),
    "of_true": Text("% of true class"),
    "of_predicted": Text("% of predicted class"),
    "of_all": Text("% of all cases"),
    "cost": Text("Cost"),
    "cost_share": Text("Share of the cost"),
}
TRUE_AXIS = Text("True class")
PREDICTED_AXIS = Text("Predicted class")
TOTAL = Text("Total")
_MOST_CLASSES_PRICED_IN_FULL = 6
_CORNER = Text("True \\ Predicted")
TAGS = ((Text("TP"), Text("FN")), (Text("FP"), Text("TN")))
CELL_NAMES = (
    (Text("true positives"), Text("false negatives")),
    (Text("false positives"), Text("true negatives")),
)
TAG_MEANINGS = (
    (Text("True positives: caught."), Text("False negatives: missed.")),
    (Text("False positives: false alarms."), Text("True negatives: rightly left alone.")),
)


@dataclass(frozen=True, eq=False)
class MatrixCells:
    """This gives each cell of a confusion matrix as it is shown. The place past the last class is the total."""

    model_result: ModelResult
    showing: Showing = "counts"

    @property
    def names(self) -> tuple[str, ...]:
        """Return the classes in the order of the rows and of the columns."""
        return self.model_result.matrix.names

    def number(self, row: int, column: int) -> Number:
        """Return a cell's count, cost or share, whichever is being shown."""
        value = float(self._values[row, column])
        if self.showing in ("counts", "cost"):
            is_money = self.showing == "cost"
            return Number(money_sign(self.model_result) * value, "money") if is_money else Number(value, "count")
        whole = {
            "of_true": self._values[row, -1],
            "of_predicted": self._values[-1, column],
            "of_all": self._values[-1, -1],
            "cost_share": self._values[-1, -1],
        }[self.showing]
        return Number(value / whole if whole > 0 else None, "percent")

    def every_number(self) -> Iterator[Iterable[Number]]:
        """Yield each row's numbers, with the totals last."""
        if self.showing == "counts":
            return _shared_numbers(self._values, "count")
        places = range(len(self.names) + 1)
        return (map(partial(self.number, row), places) for row in places)

    def tag(self, row: int, column: int) -> Text | None:
        """Return TP, FN, FP or TN for a cell of a matrix of two classes."""
        return TAGS[row][column] if len(self.names) == 2 and max(row, column) < 2 else None

    def colour(self, row: int, column: int, theme: Theme) -> str:
        """Return a tint. A mistake's is deeper for a larger count or, while costs are shown, for a larger cost."""
        matrix = self.model_result.matrix
        if max(row, column) == len(self.names) or not matrix.counts[row, column]:
            return theme.paper
        if row == column:
            return blend(theme.paper, theme.right, 0.08 + 0.2 * matrix.counts[row, row] / matrix.true_totals[row])
        return blend(theme.paper, theme.wrong, 0.05 + max(0, self._values[row, column]) * self._tint_per_mistake)

    def explanation(self, row: int, column: int) -> Text:
        """Say in words what a cell counts and, with the user's costs, what it adds to the total."""
        matrix = self.model_result.matrix
        count = int(matrix.counts[row, column])
        cost = float(matrix.cell_costs[row, column])
        meaning = Plural(
            "{n} case is truly {true:q} and was predicted {predicted:q}.",
            "{n} cases are truly {true:q} and were predicted {predicted:q}.",
            count,
            true=class_title(self.model_result, row),
            predicted=self.names[column],
        )
        each = price(matrix, row, column)
        base: Number | Text = (
            Number(count, "count") if isinstance(each, Number) else Number(matrix.amounts[row, column], "money")
        )
        if matrix.weights:
            weight = float(matrix.weighted_counts[row, column]) / max(count, 1)
            base = Text("{base} × a weight of {weight:factor}", base=base, weight=weight)
        charge = Text("Cost: {base} × {each} = {total}.", base=base, each=each, total=money(cost))
        if matrix.cell_costs.min() >= 0 and cost:
            charge = Joined(charge, Text("That is {share:percent} of the total.", share=cost / matrix.total_cost))
        tag = TAG_MEANINGS[row][column] if self.tag(row, column) else None
        return Joined(tag, meaning, charge if count and cost and matrix.has_own_costs else None)

    @cached_property
    def _tint_per_mistake(self) -> float:
        """Return the depth of tint for each unit of count or cost in a cell off the diagonal.

        The largest such cell gets 0.12 plus the largest share of a true class in any of them, up to 0.42. So a matrix
        with few mistakes stays pale.
        """
        matrix = self.model_result.matrix
        is_mistake = ~np.eye(len(self.names), dtype=bool)
        largest = self._values[:-1, :-1].max(initial=0, where=is_mistake)
        shares = matrix.counts / np.maximum(matrix.true_totals, 1)[:, None]
        deepest = min(0.42, 0.12 + shares.max(initial=0, where=is_mistake))
        return float(deepest / largest) if largest > 0 else 0.0

    @cached_property
    def _values(self) -> Floats:
        """Return the counts or the costs, with one more column and one more row for the totals."""
        matrix = self.model_result.matrix
        cells = matrix.cell_costs if self.showing in ("cost", "cost_share") else 1.0 * matrix.counts
        cells = np.column_stack([cells, cells.sum(axis=1)])
        return np.vstack([cells, cells.sum(axis=0)])


def _shared_numbers(values: Floats, style: Style) -> Iterator[Iterable[Number]]:
    """Yield each row as Numbers. Equal cells share one, since 2,000 classes have four million cells of few values."""
    number = cache(partial(Number, style=style))
    return (map(number, row.tolist()) for row in values)


def showings(model_result: ModelResult) -> dict[Showing, Text]:
    """Return the ways to show the cells. Where some answer earns money, the cost is shown as a profit."""
    return SHOWINGS | {"cost": Text("Profit")} if shows_profit(model_result) else SHOWINGS


def confusion_grid(model_result: ModelResult, showing: Showing = "counts") -> Grid:
    """Return the confusion matrix with its totals. The rows are the true class."""
    cells = MatrixCells(model_result, showing)
    names: tuple[str | Text, ...] = (*cells.names, TOTAL)
    rows = [(name, *numbers) for name, numbers in zip(names, cells.every_number(), strict=True)]
    return Grid("confusion_matrix", Text("Confusion matrix"), (_CORNER, *names), rows)


def side_titles(model_result: ModelResult) -> tuple[Text, Text]:
    """Return the titles of the true and the predicted side, which name what was judged against what."""
    cases = model_result.sample.cases
    true = Text("{axis} ({column})", axis=TRUE_AXIS, column=shorten(str(cases.setup.truth), 20)) if cases else TRUE_AXIS
    return true, Text("{axis} ({column})", axis=PREDICTED_AXIS, column=_source_of_answers(model_result))


def _source_of_answers(model_result: ModelResult) -> Text | str:
    rule = model_result.rule
    if rule.by == "cutoff" and rule.cutoff is not None:
        return Joined(shorten(model_result.model.score_name or "", 18), *signed_cutoff(model_result, rule.cutoff))
    return shorten(model_result.name, 22) if rule.by == "answers" else describe_rule(model_result)


def with_named_sides(grid: Grid, model_result: ModelResult) -> Grid:
    """Return a confusion matrix whose corner says what was judged, for a file that travels alone."""
    return replace(grid, header=(Joined(*side_titles(model_result), between=" \\ "), *grid.header[1:]))


def cost_grid(model_result: ModelResult) -> Grid:
    """Return the cost matrix, in the shape that is read back as a cost file."""
    matrix = model_result.matrix
    names = model_result.matrix.names
    costs = _shared_numbers(matrix.costs, "exact")
    rows: list[list[Cell]] = [[name, *row] for name, row in zip(names, costs, strict=True)]
    for true, predicted in () if matrix.shares is None else np.argwhere(matrix.shares).tolist():
        rows[true][predicted + 1] = price(matrix, true, predicted)
    abridge = _unusual_costs if len(names) > _MOST_CLASSES_PRICED_IN_FULL else None
    return Grid("costs", Text("Cost matrix"), (_CORNER, *names), rows, printed=matrix.has_own_costs, abridge=abridge)


def _unusual_costs(grid: Grid) -> Grid:
    """List only the costs that the user changed, which among many classes would be lost in pages of zeros and ones."""
    unusual = [
        (true, grid.header[column + 1], cost)
        for row, (true, *costs) in enumerate(grid.rows)
        for column, cost in enumerate(costs)
        if not isinstance(cost, Number) or cost.value != (0 if row == column else 1)
    ]
    if len(unusual) > 2 * len(grid.rows):
        return grid
    note = Text("Unless it is listed here, a mistake costs 1 and a right answer costs 0.")
    return replace(grid, header=(TRUE_AXIS, PREDICTED_AXIS, Text("Cost")), rows=unusual, note=note)


def cost_summary(model_result: ModelResult) -> Text:
    """Return the lines under the cost matrix, which give the total and the cost of a case."""
    matrix = model_result.matrix
    if not matrix.has_own_costs:
        return Text("Type your own costs to see their total.")
    total = matrix.total_cost
    mean = matrix.mean_cost
    if total < 0:
        added_up = Text("Profit {total:money}, or {mean:money} a case", total=-total, mean=-mean)
    else:
        added_up = Text("Total {total:money}, or {mean:money} a case", total=total, mean=mean)
    return Joined(mistake_prices(model_result) if len(matrix.names) == 2 else None, added_up, between="\n")


def mistake_prices(model_result: ModelResult) -> Text:
    """Say what each of the two mistakes between two classes costs."""
    prices = (price(model_result.matrix, *cell) for cell in ((0, 1), (1, 0)))
    miss, false_alarm = (one if isinstance(one, Number) else Text("{share} of the amount", share=one) for one in prices)
    return Text("A miss costs {miss}, a false alarm {alarm}", miss=miss, alarm=false_alarm)
