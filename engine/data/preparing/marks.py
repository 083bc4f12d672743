"""Files that write their numbers in different ways, brought to one way before their cells share a table."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.numbers import decimal_mark, settle_mark
from engine.data.table import Column, Table

_WITH_A_COMMA = (
    r"^(?:[-+−<>≤≥=\s$€£]|R\$|US\$)*(?:[1-9]\d{0,2}(?:[. ']\d{3})+(?:,\d*)?|\d*,\d+(?:[eE][-+]?\d+)?)[%€\s]*$"
)


def write_numbers_alike(table: Table, other: Table) -> bool:
    def habits(one: Table) -> tuple[object, ...]:
        return decimal_mark(one), one.reading.separator, any(column.has_decimal_point for column in one.columns)

    return habits(table) == habits(other)


def with_points(table: Table, keep: str | None = None) -> Table:
    """Each column's decimal mark is settled in its own file, and then becomes a point. An id is to `keep`."""
    columns, findings = [], list(table.findings)
    for column in table.columns:
        if keep and column is table.find(keep):
            columns.append(column)
            continue
        mark, doubt = settle_mark(table, column)
        findings += filter(None, [doubt])
        columns.append(replace(column, cells=_pointed(column) if mark == "," else column.cells, has_decimal_point=True))
    return replace(table, columns=tuple(columns), findings=tuple(findings))


def _pointed(column: Column) -> pa.ChunkedArray:
    cells = column.cells.cast(pa.string())
    pointed = pc.replace_substring(pc.replace_substring(cells, ".", ""), ",", ".")
    return pc.if_else(pc.match_substring_regex(cells, _WITH_A_COMMA), pointed, cells)
