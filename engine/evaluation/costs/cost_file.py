"""A table of costs: its first column is the true class, and its header the predicted class.

This reads a file of costs that the user imports, such as:

    true     sick  healthy
    sick     0     50
    healthy  2     0

Here a missed "sick" costs 50. A cell such as 60% is a share of the case's amount. A `LabelFinder` gives the place of
the class that a label stands for, or None.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.arrays import to_bytes
from engine.data.formula_guard import unguarded
from engine.data.labels import LabelFinder
from engine.data.numbers import read_numbers
from engine.data.table import Column, Table
from engine.evaluation.costs.cost_matrix import LARGEST_COST, checked_cost, with_costs
from engine.settings import Costs, LabelRules
from engine.settings.decisions import CostTable

_MOST_CELLS = 10_000  # beyond which the costs are kept packed


def read_costs(
    table: Table, true: Sequence[str], answers: Sequence[str], names: Sequence[str], rules: LabelRules
) -> Costs:
    """Read a table's costs, or raise a Problem that names what is missing or unclear.

    Of the classes in `names`, each in `true` needs a row and each in `answers` a column. Others are kept too.

    The labels are checked first, and a row of totals is skipped unless its label is a class. Each column is then read
    as numbers, and a cell between two known classes must have one. A small table becomes a list of cells. A large one
    is packed into one array, and only its columns that may hold shares or too large a cost are gone through by cell.
    """
    labels, *columns = table.columns
    find_class = LabelFinder(names, rules)
    # A label such as 0.5 is no evidence of how the costs are written.
    table = replace(table, columns=tuple(columns))
    every_label = [_label(labels.text(row), find_class) for row in range(len(table))]
    rows = [
        row for row, label in enumerate(every_label) if row not in table.totals_rows or find_class(label) is not None
    ]
    row_labels = [every_label[row] for row in rows]
    column_labels = [_label(column.name, find_class) for column in columns]
    lacking_row = _lacking(table, row_labels, true, names, find_class)
    lacking_column = _lacking(table, column_labels, answers, names, find_class)
    if lacking_row or lacking_column:
        text = Text(
            "{file} has no costs for {lacking:q}. It needs the true classes in its first column "
            "and the predicted classes in its header: {names:q}.",
            file=table.name,
            lacking=list(dict.fromkeys(lacking_row + lacking_column)),
            names=list(names),
        )
        raise Problem(text)

    def named(label: str) -> str:
        place = find_class(label)
        return label if place is None else names[place]

    named_rows = tuple(map(named, row_labels))
    named_columns = tuple(map(named, column_labels))
    is_needed = np.array([find_class(label) is not None for label in row_labels], np.bool_)
    places = np.array(rows, np.int64)
    costs_by_column = np.empty((len(columns), len(rows)))
    cells = []
    is_large = len(rows) * len(columns) > _MOST_CELLS
    for costs, column, predicted in zip(costs_by_column, columns, named_columns, strict=True):
        numbers = read_numbers(table, column)
        if any(finding.code == "number_ambiguous" for finding in numbers.findings):
            raise Problem(_ambiguous(table, column.name))
        costs[:] = numbers.values[places]
        if find_class(predicted) is not None and (empty := places[np.isnan(costs) & is_needed].tolist()):
            raise Problem(_no_number(table, empty[0], column.name, column.text(empty[0])))
        # Most columns of a large file need no look at their cells one by one.
        if not is_large or (np.abs(costs) > LARGEST_COST).any() or _may_hold_shares(column):
            for position in np.flatnonzero(~np.isnan(costs)).tolist():
                written = column.text(rows[position])
                cells.append((named_rows[position], predicted, checked_cost(float(costs[position]), written), written))
    packed = CostTable(named_rows, named_columns, costs_by_column.T.astype("<f8").tobytes()) if is_large else None
    return with_costs(Costs(table=packed), cells)


def _may_hold_shares(column: Column) -> bool:
    """Tell whether any cell may have a percent sign. Text that is not ASCII could hold a variant of that sign."""
    _, content = to_bytes(column.cells.cast(pa.string()).combine_chunks())
    return b"%" in content or not content.isascii()


def _label(cell: str, find: LabelFinder) -> str:
    """Return a label without the apostrophe that an export puts before text such as =1+1, unless it is its own."""
    label = cell.strip()
    bare = unguarded(cell.strip())
    return label if find(bare) is None and find(label) is not None else bare


def _lacking(
    table: Table, labels: Sequence[str], needed: Sequence[str], names: Sequence[str], find: LabelFinder
) -> list[str]:
    """Return the `needed` classes that no label stands for, or raise a Problem if two stand for the same class."""
    matched = [names[place] for place in map(find, labels) if place is not None]
    different = set(matched)
    if len(different) < len(matched):
        twice = next(name for name in matched if matched.count(name) > 1)
        raise Problem(Text("{file} gives costs for {name:q} twice. Keep one.", file=table.name, name=twice))
    return [name for name in needed if name not in different]


def _ambiguous(table: Table, column: str) -> Text:
    return Text(
        "In {file}, the costs under {column:q} can be read two ways, with a decimal mark or with a "
        "thousands mark. Write them without thousands marks, and with other than three decimals.",
        file=table.name,
        column=column,
    )


def _no_number(table: Table, row: int, column: str, cell: str) -> Text:
    if not cell.strip():
        return Text(
            "In {file}, line {line:plain}, the cost under {column:q} is empty. Write 0 where an answer costs nothing.",
            file=table.name,
            line=int(table.lines[row]),
            column=column,
        )
    return Text(
        "In {file}, line {line:plain}, the cost under {column:q} is {cell:q}, which is not a number.",
        file=table.name,
        line=int(table.lines[row]),
        column=column,
        cell=cell,
    )
