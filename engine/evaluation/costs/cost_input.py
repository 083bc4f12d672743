"""Costs as the user hands them over: in a file, typed into a cell, or pasted from a spreadsheet.

Each way gives `Costs` for the settings: cells of (true label, predicted label, cost). A cost written with % is a
*share* of the case's amount, such as 60% of a loan, and any other is a fixed sum.
"""

from collections.abc import Mapping, Sequence

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.classes import REST_SIGN
from engine.data.formats import read_table
from engine.data.labels import LabelFinder
from engine.data.numbers import TwoReadings, parse_typed
from engine.data.pasted import cells_by_place, pasted_block
from engine.data.source import Source
from engine.evaluation.costs.cost_file import read_costs
from engine.evaluation.costs.cost_matrix import checked_cost, with_costs
from engine.evaluation.result import Evaluation
from engine.settings import Costs


def costs_from_source(source: Source, evaluation: Evaluation) -> Costs:
    """Read a file of costs for an evaluation's classes.

    The file needs a row for each class that occurs, and a column for each that can be predicted. If classes were merged
    into one such as "≠ sick" and the header does not name it, the file must price the original classes instead. A
    workbook with costs between −1 and 1 is refused where the rows have amounts, since those might be percentages.
    """
    matrix = evaluation.shown.matrix
    true_classes: Sequence[str] = [name for name, rows in zip(matrix.names, matrix.true_totals, strict=True) if rows]
    # A file with one class only is given a second by name, which needs no costs if nothing can answer it.
    can_answer = any(
        result.model.sweep or result.matrix.right < result.matrix.cases for result in evaluation.model_results
    )
    answers = matrix.names if can_answer or len(true_classes) > 1 else true_classes
    table = read_table(source)
    setup = evaluation.settings.setup
    names = matrix.names
    if evaluation.classes.merged and not any(name.strip().startswith(REST_SIGN) for name in table.names):
        true_classes = answers = names = evaluation.classes.unmerged  # it prices the classes one by one
    costs = read_costs(table, true_classes, answers, names, setup.labels)
    from_sheet = any(column.has_decimal_point for column in table.columns[1:])
    if setup.amount is not None and from_sheet and not costs.shares and any(0 < abs(n) < 1 for *_, n in costs.cells):
        text = Text(
            "A workbook stores 60% as 0.6, so the costs in {file} could be shares or fixed sums. Save it as CSV.",
            file=table.name,
        )
        raise Problem(text)
    return costs


def entered_costs(
    costs: Costs, evaluation: Evaluation, entered: str, corner: tuple[int, int], reading: int | None = None
) -> Costs:
    """Return the costs with one number entered, or a block of them from the cell at `corner`.

    A block with class names goes by those. A number such as 1.500 raises TwoReadings until `reading` picks one of them,
    for the whole block.
    """
    names = evaluation.classes.names
    block = pasted_block(entered)
    cells = _by_name(block, evaluation) or cells_by_place(block, corner, len(names))
    return with_costs(
        costs, [(names[row], names[column], _cost(text, reading), text) for (row, column), text in cells.items()]
    )


def _by_name(block: list[list[str]], evaluation: Evaluation) -> Mapping[tuple[int, int], str]:
    """Return a block's cells by their place in the matrix, or none unless classes head its lines and columns."""
    find = LabelFinder(evaluation.classes.names, evaluation.settings.setup.labels)
    (corner, *header), *lines = block
    rows = [find(line[0]) for line in lines]
    columns = [find(cell) for cell in header]
    if not rows or not columns or None in rows or None in columns or _is_number(corner):
        return {}
    return {
        (row, column): text
        for row, line in zip(rows, lines, strict=True)
        for column, text in zip(columns, line[1:], strict=False)
        if row is not None and column is not None
    }


def _cost(typed: str, reading: int | None) -> float:
    """Read one typed cost. If it can be read two ways, as 1.500 can, `reading` is the index of the one to take."""
    try:
        return checked_cost(parse_typed(typed), typed)
    except TwoReadings as doubt:
        if reading is None:
            raise
        return doubt.readings[reading]


def _is_number(cell: str) -> bool:
    """Tell whether a cell holds a number, even one that can be read two ways."""
    try:
        parse_typed(cell)
    except Problem as problem:
        return isinstance(problem, TwoReadings)
    return True
