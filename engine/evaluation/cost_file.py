"""A table of costs: its first column is the true class, and its header the predicted class."""

import math
from collections.abc import Sequence

from engine.data.labels import LabelFinder
from engine.data.numbers import read_numbers
from engine.data.table import Table
from engine.evaluation.costs import checked_cost
from engine.problems import Problem
from engine.settings import Costs, LabelRules
from engine.text import Text


def read_costs(table: Table, true: Sequence[str], names: Sequence[str], rules: LabelRules) -> Costs:
    """Every class in `true` needs a row, and every one in `names` a column. Other classes are kept too."""
    labels, *columns = table.columns
    rows = [row for row in range(len(table)) if row not in table.totals_rows]
    row_labels = [labels.text(row).strip() for row in rows]
    find = LabelFinder(names, rules)
    lacking_row = _lacking(table, row_labels, true, names, find)
    lacking_column = _lacking(table, [column.name for column in columns], names, names, find)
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
        place = find(label)
        return label if place is None else names[place]

    cells = []
    for column in columns:
        numbers = read_numbers(table, column)
        for finding in numbers.findings:
            if finding.code == "number_ambiguous":
                raise Problem(_ambiguous(table, column.name))
        for row, label in zip(rows, row_labels, strict=True):
            cost = float(numbers.values[row])
            if not math.isnan(cost):
                cells.append((named(label), named(column.name), checked_cost(cost, column.text(row))))
            elif find(label) is not None and find(column.name) is not None:
                raise Problem(_no_number(table, row, column.name, column.text(row)))
    return Costs(tuple(cells))


def _lacking(
    table: Table, labels: Sequence[str], needed: Sequence[str], names: Sequence[str], find: LabelFinder
) -> list[str]:
    found = [names[place] for place in map(find, labels) if place is not None]
    if len(set(found)) < len(found):
        twice = next(name for name in found if found.count(name) > 1)
        raise Problem(Text("{file} gives costs for {name:q} twice. Keep one.", file=table.name, name=twice))
    return [name for name in needed if name not in found]


def _ambiguous(table: Table, column: str) -> Text:
    return Text(
        "In {file}, the costs under {column:q} can be read two ways, with a decimal mark or with a "
        "thousands mark. Write them without thousands marks, and with other than three decimals.",
        file=table.name,
        column=column,
    )


def _no_number(table: Table, row: int, column: str, cell: str) -> Text:
    return Text(
        "In {file}, line {line:plain}, the cost under {column:q} is {cell:q}, which is not a number.",
        file=table.name,
        line=int(table.lines[row]),
        column=column,
        cell=cell,
    )
