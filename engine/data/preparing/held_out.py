"""One table in two parts: the rows that meet some conditions test a model, and the others train it.

This serves temporal or external validation, such as training on January to August and testing on the later months.
`target` names the outcome column, and `orders` gives the order of any graded column that a condition compares.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.base.array_types import Flags
from engine.base.problems import Problem
from engine.base.remembered import remembered_up_to
from engine.base.text import Text
from engine.data.missing import is_missing
from engine.data.preparing.column_values import ColumnValues, Orders
from engine.data.preparing.conditions import keep_rows, rows_meeting
from engine.data.preparing.wording import describe
from engine.data.table import Table
from engine.settings import Condition, Preparation

_SHARE_TO_TEST = 0.3


class Parts(NamedTuple):
    training: Table
    test: Table


@remembered_up_to(1)
def split_rows(table: Table, conditions: Preparation, orders: Orders, /) -> Parts:
    """Part a table by the conditions of a preparation, or raise a Problem if either part would have no row."""
    test, _ = keep_rows(table, conditions, orders)
    if len(test) + len(table.totals_rows) == len(table):
        text = Text(
            "Every row meets the conditions for the test ({conditions}), so none is left to learn from.",
            conditions=describe(conditions.where, table),
        )
        raise Problem(text, "tree")
    training = table.take(np.flatnonzero(~rows_meeting(table, conditions, orders)))
    # Both parts read their numbers and dates as the whole column does.
    pairs = zip(training.columns, table.columns, strict=True)
    return Parts(replace(training, columns=tuple(replace(part, taken_from=whole) for part, whole in pairs)), test)


def later_months(table: Table, target: str, *, month_first: bool) -> Condition | None:
    """Return the condition that keeps the last months, by the first column that has several.

    They hold about 30% of the rows that have an outcome, since rows without one can test nothing.
    """
    has_outcome = _has_outcome(table, target)
    for column in table.columns:
        values = ColumnValues(table, column, month_first=month_first)
        if not values.holds_dates:
            continue
        days = values.days[has_outcome & ~np.isnat(values.days)]
        months, rows = np.unique(days.astype("datetime64[M]"), return_counts=True)
        if len(months) > 1:
            share_after = 1 - np.cumsum(rows)[:-1] / rows.sum()  # after each month but the last
            start = months[1 + np.argmin(np.abs(share_after - _SHARE_TO_TEST))]
            return Condition(column.name, ">=", str(start.astype("datetime64[D]")))
    return None


def count_outcomes(parts: Parts, target: str) -> tuple[int, int]:
    """Count the training and the test rows that have an outcome, or raise a Problem if either part has none."""
    training, test = (int(_has_outcome(part, target).sum()) for part in parts)
    if not (training and test):
        raise Problem(Text("Both the training and the test rows need some values of {name:q}.", name=target), "tree")
    return training, test


def _has_outcome(table: Table, target: str) -> Flags:
    spellings = table.column(target).spellings
    return np.array([not is_missing(value) for value in spellings.values], dtype=bool)[spellings.codes]
