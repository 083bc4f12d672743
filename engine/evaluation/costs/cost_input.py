"""Costs as the user hands them over: in a file, typed into a cell, or pasted from a spreadsheet."""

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
    """Read a file of costs for an evaluation's classes."""
    matrix = evaluation.shown.matrix
    true: Sequence[str] = [name for name, rows in zip(matrix.names, matrix.true_totals, strict=True) if rows]
    # A file with one class only is given a second by name, which needs no costs if nothing can answer it.
    can_answer = any(o.model.sweep or o.matrix.right < o.matrix.cases for o in evaluation.model_results)
    answers = matrix.names if can_answer or len(true) > 1 else true
    table = read_table(source)
    setup = evaluation.settings.setup
    names = matrix.names
    if evaluation.classes.merged and not any(name.strip().startswith(REST_SIGN) for name in table.names):
        true = answers = names = evaluation.classes.unmerged  # it prices the classes one by one
    costs = read_costs(table, true, answers, names, setup.labels)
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
    return with_costs(costs, [(names[r], names[c], _cost(text, reading), text) for (r, c), text in cells.items()])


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
    try:
        return checked_cost(parse_typed(typed), typed)
    except TwoReadings as doubt:
        if reading is None:
            raise
        return doubt.readings[reading]


def _is_number(cell: str) -> bool:
    try:
        parse_typed(cell)
    except Problem as problem:
        return isinstance(problem, TwoReadings)
    return True
