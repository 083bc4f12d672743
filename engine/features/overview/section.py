"""The overview's sections of a report."""

from dataclasses import replace

from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.evaluation.wording import describe_rule
from engine.features.blocks import Blocks, Grid
from engine.features.overview.matrix import PREDICTED_AXIS, TRUE_AXIS, confusion_grid, cost_grid
from engine.features.overview.matrix_chart import matrix_chart
from engine.features.overview.metrics import metrics_grid, per_class_grid
from engine.features.overview.roc import roc_chart
from engine.features.overview.summary import findings_to_show, summary
from engine.features.prevalence import at_prevalence
from engine.features.rows.rows_view import roc_listing
from engine.number_format import Number
from engine.text import Text

_FEW_CLASSES = 6


def summary_blocks(evaluation: Evaluation) -> Blocks:
    shown = evaluation.shown
    if len(evaluation.model_results) > 1:
        yield Text("Except where another model is named, the results are those of {name:q}.", name=shown.name)
    yield summary(shown)
    if shown.rule.by != "answers":
        yield Text("It decides by {rule}.", rule=describe_rule(shown))
    yield from at_prevalence(shown, evaluation.settings.prevalence)[:1]
    yield from findings_to_show(evaluation)


def matrix_blocks(shown: ModelResult) -> Blocks:
    yield from (matrix_chart(shown), replace(confusion_grid(shown), printed=False))
    if len(shown.matrix.names) <= _FEW_CLASSES:
        yield replace(cost_grid(shown), printed=shown.matrix.has_own_costs)
    else:
        yield replace(cost_grid(shown), printed=shown.matrix.has_own_costs, abridge=_unusual_costs)


def metrics_blocks(evaluation: Evaluation) -> Blocks:
    to_read = replace(metrics_grid(evaluation.shown), explains=True)
    yield replace(metrics_grid(evaluation.shown, any_costs=True), explains=True, abridge=lambda _: to_read)
    if len(evaluation.classes.names) > 2:
        yield per_class_grid(evaluation.shown)


def roc_blocks(shown: ModelResult) -> Blocks:
    yield from (roc_chart(shown), roc_listing(shown))


def _unusual_costs(grid: Grid) -> Grid:
    """Among many classes, a few costs of the user's own would be lost in pages of zeros and ones."""
    unusual = [
        (true, grid.header[column + 1], cost)
        for row, (true, *costs) in enumerate(grid.rows)
        for column, cost in enumerate(costs)
        if not isinstance(cost, Number) or cost.value != (row != column)
    ]
    if len(unusual) > 2 * len(grid.rows):
        return grid
    note = Text("Unless it is listed here, a mistake costs 1 and a right answer costs 0.")
    return replace(grid, header=(TRUE_AXIS, PREDICTED_AXIS, Text("Cost")), rows=unusual, note=note)
