"""The one account of a table's rows, for evaluations and trees: which are used, and why each other is left out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from engine.array_types import Flags, Floats, Ints
from engine.data.labels import Labels
from engine.data.missing import is_missing
from engine.data.table import Column, Table
from engine.findings import Finding, Remedy, Severity
from engine.text import Joined, Plural, Text

_A_LARGE_SHARE = 0.05
_CELLS_SAMPLED = 200


@dataclass(frozen=True, eq=False)
class Exclusion:
    """The rows that one cause leaves out."""

    cause: Literal["total", "no_label", "no_score", "no_count", "no_amount"]
    rows: Ints  # ascending
    reason: Callable[[int], Text]  # for one of those rows

    def holds(self, row: int) -> bool:
        place = np.searchsorted(self.rows, row)
        return bool(place < len(self.rows) and self.rows[place] == row)


def without_label(labels: Labels) -> Iterator[Exclusion]:
    for place, column in enumerate(labels.columns):
        if (labels.spelling_codes[place] < 0).any():
            yield Exclusion("no_label", np.flatnonzero(labels.codes(place) < 0), partial(_unusable, column, False))


def without_score(column: Column, values: Floats) -> Exclusion:
    return Exclusion("no_score", np.flatnonzero(np.isnan(values)), partial(_unusable, column, True))


def without_count(column: Column, counts: Ints) -> Exclusion:
    def reason(row: int) -> Text:
        if is_missing(column.text(row)):
            return _unusable(column, True, row)
        return Text("its count in {column:q} is 0", column=column.name)

    return Exclusion("no_count", np.flatnonzero(counts == 0), reason)


def without_amount(column: Column, amounts: Floats) -> Exclusion:
    return Exclusion("no_amount", np.flatnonzero(np.isnan(amounts)), partial(_unusable, column, True))


@dataclass(frozen=True, eq=False)
class LeftOut:
    table: Table
    exclusions: tuple[Exclusion, ...]  # no row is in two, so their sizes add up
    rows: Ints

    @classmethod
    def of(cls, table: Table, exclusions: Iterable[Exclusion] = ()) -> "LeftOut":
        """Totals go first. A row is put down to the first cause that leaves it out."""
        totals = Exclusion("total", np.array(sorted(table.totals_rows), np.int64), lambda _: Text("a row of totals"))
        flags, disjoint = np.zeros(len(table), np.bool_), []
        for exclusion in (totals, *exclusions):
            if len(rows := exclusion.rows[~flags[exclusion.rows]]):
                flags[rows] = True
                disjoint.append(Exclusion(exclusion.cause, rows, exclusion.reason))
        return cls(table, tuple(disjoint), np.flatnonzero(flags))

    def __len__(self) -> int:
        return len(self.rows)

    def used(self) -> Flags | slice:
        """What picks the used rows from a column; a slice copies nothing."""
        if not len(self):
            return slice(None)
        flags = np.ones(len(self.table), np.bool_)
        flags[self.rows] = False
        return flags

    def used_rows(self) -> Ints:
        return np.arange(len(self.table))[self.used()]

    def reason(self, row: int) -> Text:
        return next(exclusion for exclusion in self.exclusions if exclusion.holds(row)).reason(row)

    def reasons(self) -> Text:
        """The different reasons, from rows spread over those left out."""
        sample = self.rows[:: max(1, len(self) // _CELLS_SAMPLED)].tolist()
        different = {repr(reason): reason for reason in map(self.reason, sample)}
        return Joined(*list(different.values())[:3], "…" if len(different) > 3 else None, between="; ")

    def finding(self, words_among_scores: bool = False) -> Finding:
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


def _unusable(column: Column, is_score: bool, row: int) -> Text:
    cell = column.text(row).strip()
    if not cell:
        return Text("{column:q} is empty", column=column.name)
    if is_score and not is_missing(cell):
        return Text("{cell:q} in {column:q} is not a number", cell=cell, column=column.name)
    return Text("{cell:q} in {column:q} means missing", cell=cell, column=column.name)
