"""Filter a table's rows by the user's conditions, and record why each other row was left out."""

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
    flags = np.ones(len(table), np.bool_)
    flags[list(table.totals_rows)] = False
    failures = []
    read: dict[Column, ColumnValues] = {}

    def require(meets: Flags, reason: Text) -> None:
        failures.append((flags & ~meets, reason))
        np.logical_and(flags, meets, out=flags)

    for conditions in group_alternatives(preparation.where):
        column = table.column(conditions[0].column)
        values = read.setdefault(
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
    findings = [finding for values in read.values() for finding in values.findings]
    return flags, failures, findings


def _no_row(table: Table, preparation: Preparation, orders: Orders) -> Problem:
    """Return the problem that no row is left, naming the condition that alone is to blame if there is one."""
    groups: Sequence[tuple[Condition, ...]] = group_alternatives(preparation.where)
    alone = next((some for some in groups if not rows_kept(table, preparation.but(where=some), orders)), None)
    if alone is None:
        return Problem(
            Text("No row meets all of these conditions: {all}. Loosen one.", all=describe(preparation.where, table))
        )
    name = table.column(alone[0].column).name
    held = condition_choices(table, name, month_first=preparation.month_first, orders=orders)
    hint = None
    if held.lowest is not None:
        hint = Text(
            "{column:q} runs from {lowest} to {highest}.", column=name, lowest=held.lowest, highest=held.highest
        )
    elif held.values:
        hint = Text("{column:q} holds {values:q}.", column=name, values=held.values)
    return Problem(Joined(Text("No row meets the condition: {condition}.", condition=describe(alone, table)), hint))
