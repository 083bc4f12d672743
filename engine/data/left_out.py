"""The rows that an analysis cannot use, and why."""

from dataclasses import dataclass

import numpy as np

from engine.array_types import Flags, Ints
from engine.data.missing import is_missing
from engine.data.table import Column, Table
from engine.findings import Finding, Remedy, Severity
from engine.text import Joined, Plural, Text

_A_LARGE_SHARE = 0.05
_CELLS_SAMPLED = 200


@dataclass(frozen=True, eq=False)
class Gap:
    """The rows that have no usable value in one column."""

    column: Column
    rows: Ints
    is_score: bool

    def holds(self, row: int) -> bool:
        place = np.searchsorted(self.rows, row)
        return bool(place < len(self.rows) and self.rows[place] == row)


@dataclass(frozen=True, eq=False)
class LeftOut:
    table: Table
    gaps: tuple[Gap, ...]
    rows: Ints

    @classmethod
    def of(cls, table: Table, gaps: list[Gap]) -> "LeftOut":
        flags = np.zeros(len(table), np.bool_)
        flags[list(table.totals_rows)] = True
        for gap in gaps:
            flags[gap.rows] = True
        return cls(table, tuple(gap for gap in gaps if len(gap.rows)), np.flatnonzero(flags))

    def __len__(self) -> int:
        return len(self.rows)

    def used(self) -> Flags | slice:
        """What picks the used rows from a column; a slice copies nothing."""
        if not len(self):
            return slice(None)
        flags = np.ones(len(self.table), np.bool_)
        flags[self.rows] = False
        return flags

    def reason(self, row: int) -> Text:
        if row in self.table.totals_rows:
            return Text("a row of totals")
        gap = next(gap for gap in self.gaps if gap.holds(row))
        cell = gap.column.text(row).strip()
        if not cell:
            return Text("{column:q} is empty", column=gap.column.name)
        if gap.is_score and not is_missing(cell):
            return Text("{cell:q} in {column:q} is not a number", cell=cell, column=gap.column.name)
        return Text("{cell:q} in {column:q} means missing", cell=cell, column=gap.column.name)

    def reasons(self) -> Text:
        """The different reasons, from rows spread over those left out."""
        sample = self.rows[:: max(1, len(self) // _CELLS_SAMPLED)].tolist()
        different = {repr(reason): reason for reason in map(self.reason, sample)}
        return Joined(*list(different.values())[:3], "…" if len(different) > 3 else None, between="; ")

    def finding(self, words_among_scores: bool) -> Finding:
        text = Plural(
            "{n} row of {total} was left out: {reasons}.",
            "{n} rows of {total} were left out: {reasons}.",
            len(self),
            total=len(self.table),
            reasons=self.reasons(),
        )
        notable = words_among_scores or len(self) > _A_LARGE_SHARE * len(self.table)
        severity = Severity.WARNING if notable else Severity.NOTE
        return Finding("rows_skipped", severity, text, Remedy(Text("List them"), "left_out"))
