"""Filter a table's rows by the user's conditions, and record why each other row was left out.

`preparation.where` holds the conditions, such as age >= 65, site = A and site = B. Equalities on one column are
alternatives, and everything else must hold together. `orders` gives the user's order of any graded column, such as
low < high, and `month_first` settles dates such as 03/02/2025. A spreadsheet's rows of totals never pass.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.base.array_types import Flags, Ints
from engine.base.findings import Finding
from engine.base.problems import Problem
from engine.base.text import Joined, Text
from engine.data.left_out import Removal
from engine.data.preparing.column_values import ColumnValues, ConditionChoices, Orders
from engine.data.preparing.wording import describe, describe_failing, group_alternatives
from engine.data.table import Column, Table
from engine.settings import Condition, Preparation


def condition_choices(table: Table, name: str, *, month_first: bool = False, orders: Orders = ()) -> ConditionChoices:
    """Return the operators and the values from which a condition on this column can be made."""
    return ColumnValues(table, table.column(name), month_first=month_first, orders=orders).choices()


def rows_kept(table: Table, preparation: Preparation, orders: Orders = ()) -> int:
    """Count the rows that meet the conditions."""
    return int(np.count_nonzero(rows_meeting(table, preparation, orders)))


def rows_meeting(table: Table, preparation: Preparation, orders: Orders = ()) -> Flags:
    """Return which rows meet the conditions."""
    return _apply_conditions(table, preparation, orders)[0]


def rows_failing(table: Table, preparation: Preparation, orders: Orders) -> tuple[Ints, Ints, list[Text]]:
    """Return the rows that the conditions leave out, the index of each one's reason, and the reasons."""
    _, failures, _ = _apply_conditions(table, preparation, orders)
    failed = np.array([flags for flags, _ in failures])
    rows = np.flatnonzero(failed.any(axis=0))
    return rows, failed[:, rows].argmax(axis=0), [reason for _, reason in failures]


def keep_rows(table: Table, preparation: Preparation, orders: Orders = ()) -> tuple[Table, tuple[Removal, ...]]:
    """Return the table with only the rows that meet the conditions, and how many went for each reason."""
    if not preparation.where:
        return table, ()
    flags, failures, findings = _apply_conditions(table, preparation, orders)
    if not flags.any():
        raise _no_row(table, preparation, orders)
    removals = [Removal("total", Text("a row of totals"), len(table.totals_rows))]
    removals += [Removal("filtered", reason, int(np.count_nonzero(failed))) for failed, reason in failures]
    kept = table.take(np.flatnonzero(flags))
    columns = tuple(replace(part, taken_from=whole) for part, whole in zip(kept.columns, table.columns, strict=True))
    kept = replace(kept, columns=columns, findings=(*table.findings, *findings))
    return kept, tuple(removal for removal in removals if removal.rows)


def _apply_conditions(
    table: Table, preparation: Preparation, orders: Orders
) -> tuple[Flags, list[tuple[Flags, Text]], list[Finding]]:
    """Return which rows meet the conditions, the rows that fail for each reason, and any doubts.

    A row is put down to the first condition that it fails.
    """
    remaining = np.ones(len(table), np.bool_)
    remaining[list(table.totals_rows)] = False
    failures = []
    values_by_column: dict[Column, ColumnValues] = {}

    def require(meets: Flags, reason: Text) -> None:
        """Drop the remaining rows that do not meet a test, and record them under this reason."""
        failures.append((remaining & ~meets, reason))
        np.logical_and(remaining, meets, out=remaining)

    for conditions in group_alternatives(preparation.where):
        column = table.column(conditions[0].column)
        values = values_by_column.setdefault(
            column, ColumnValues(table, column, month_first=preparation.month_first, orders=orders)
        )
        meets = np.logical_or.reduce([values.rows_meeting(condition) for condition in conditions])
        if conditions[0].operator not in ("=", "!="):
            wanted = values.condition_value(conditions[0])
            if values.graded:
                reason = Text("{column:q} holds no grade for the condition", column=column.name)
            elif isinstance(wanted, float):
                reason = Text("{column:q} holds no number for the condition", column=column.name)
            else:
                reason = Text("{column:q} holds no date for the condition", column=column.name)
            require(~np.isnan(values.comparable_with(wanted)), reason)
        require(meets, describe_failing(conditions, column))
    findings = [finding for values in values_by_column.values() for finding in values.findings]
    return remaining, failures, findings


def _no_row(table: Table, preparation: Preparation, orders: Orders) -> Problem:
    """Return the problem that no row is left, naming the condition that alone is to blame if there is one."""
    groups: Sequence[tuple[Condition, ...]] = group_alternatives(preparation.where)
    culprit = next((group for group in groups if not rows_kept(table, preparation.but(where=group), orders)), None)
    if culprit is None:
        return Problem(
            Text("No row meets all of these conditions: {all}. Loosen one.", all=describe(preparation.where, table))
        )
    name = table.column(culprit[0].column).name
    choices = condition_choices(table, name, month_first=preparation.month_first, orders=orders)
    hint = None
    if choices.lowest is not None:
        hint = Text(
            "{column:q} runs from {lowest} to {highest}.", column=name, lowest=choices.lowest, highest=choices.highest
        )
    elif choices.values:
        hint = Text("{column:q} holds {values:q}.", column=name, values=choices.values)
    return Problem(Joined(Text("No row meets the condition: {condition}.", condition=describe(culprit, table)), hint))
