"""The column that a tree learns: its classes, its rows, and what cannot be one."""

import numpy as np

from engine.array_types import Ints
from engine.data.case_columns import CaseColumns, read_case_columns
from engine.data.labels import Labels, code_labels
from engine.data.left_out import LeftOut, without_label
from engine.data.roles import MOST_CLASSES
from engine.data.table import Column, Table
from engine.models.tree.attributes import as_numbers
from engine.models.tree.gains import tally
from engine.problems import Problem
from engine.settings import Setup
from engine.text import Text


def read_labels(table: Table, target: str, setup: Setup) -> tuple[Labels, CaseColumns, LeftOut]:
    labels, cases = code_labels([table.column(target)], setup.labels), read_case_columns(table, setup)
    return labels, cases, LeftOut.of(table, (*without_label(labels), *cases.exclusions))


def read_target(table: Table, column: Column, setup: Setup, categorical: bool) -> tuple[Labels, CaseColumns, LeftOut]:
    if column in (table.find(name) for name in (setup.count, setup.subject) if name):
        text = Text(
            "{target:q} counts the cases or names the subjects, so it cannot be the target too. Choose another column.",
            target=column.name,
        )
        raise Problem(text, "tree")
    if not categorical and _is_continuous(table, column, setup):
        text = Text(
            "{target:q} holds continuous numbers, and a tree predicts classes. Choose a column of classes "
            "as the target, or group the numbers into ranges first.",
            target=column.name,
        )
        raise Problem(text, "tree")
    # Several spellings may be one class, so the quick look allows for more than the limit.
    if column.has_more_values_than(10 * MOST_CLASSES):
        raise _too_many_classes(column)
    return read_labels(table, column.name, setup)


def number_classes(target: Labels, rows: Ints, cases: int) -> tuple[list[int], Ints]:
    """The labels that the rows have, in the order first seen, and each row's place among them."""
    codes = target.codes()
    present, first = np.unique(codes[rows], return_index=True)
    used = present[np.argsort(first)].tolist()
    _require_classes(target.columns[0], [target.names[code] for code in used], cases)
    renumbered, truth = np.full(len(target.names), -1, np.int16), np.full(len(codes), -1, np.int16)
    renumbered[used] = np.arange(len(used))
    truth[rows] = renumbered[codes[rows]]
    return used, truth


def _is_continuous(table: Table, column: Column, setup: Setup) -> bool:
    if not column.has_more_values_than(5) or (coded := as_numbers(table, column, setup.labels)) is None:
        return False
    values = coded.numbers[1:]
    cases = tally(coded.codes, read_case_columns(table, setup).counts)[1:].sum()
    if len(values) > max(5, cases / 2):
        return True
    if (values != np.round(values)).any():
        return len(values) > 10
    numbered_classes = values[0] in (0, 1) and values[-1] - values[0] == len(values) - 1
    return len(values) > 30 and not numbered_classes


def _too_many_classes(column: Column) -> Problem:
    text = Text(
        "{target:q} has more than {most} different values, the most classes that Gabarito takes. "
        "Choose another column as the target.",
        target=column.name,
        most=MOST_CLASSES,
    )
    return Problem(text, "tree")


def _require_classes(column: Column, classes: list[str], cases: int) -> None:
    if len(classes) > MOST_CLASSES:
        raise _too_many_classes(column)
    if not classes:
        text = Text("{target:q} is empty on every row. Choose another column as the target.", target=column.name)
    elif len(classes) == 1:
        text = Text(
            "{target:q} has only one class, {label:q}, so there is nothing for a tree to tell apart. "
            "Choose a column with two classes or more.",
            target=column.name,
            label=classes[0],
        )
    elif len(classes) == cases > 5:
        text = Text(
            "{target:q} is different on every row, like an identifier, so it has no classes to learn. "
            "Choose another column as the target.",
            target=column.name,
        )
    else:
        return
    raise Problem(text, "tree")
