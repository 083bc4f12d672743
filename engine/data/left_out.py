"""Record which rows of a table an evaluation or a tree leaves out, and why.

An `Exclusion` holds the rows that one cause leaves out. A `Removal` is only a reason and a count, for display.

`LeftOut` gathers a table's exclusions. It picks the rows that are used, and tells the user about the others, as in "3
rows of 200 were left out: 'score' is empty". A row is one case, unless a column of `counts` says how many it stands
for. A column's `absences` mark cells that are empty for a known reason, such as an id that a joined file lacks.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Joined, Plural, Text
from engine.data.labels import Labels
from engine.data.missing import is_missing, says_no_result
from engine.data.personal import stray_cell
from engine.data.table import Column, Table

A_LARGE_SHARE = 0.05  # of the cases; losing more is a warning
_MOST_CELLS_NAMED = 10
# These causes lose no case: rows with no result are reported separately, and `no_case` rows have a count of 0.
_NO_LOSS = ("no_result", "no_case")
AWAITING = Text("no outcome yet")


@dataclass(frozen=True)
class Removal:
    """The number of rows that were removed for one reason."""

    cause: str
    reason: Text
    rows: int

    @property
    def awaits(self) -> bool:
        """Whether these rows are only too recent to have an outcome."""
        return self.reason is AWAITING


@dataclass(frozen=True, eq=False)
class Exclusion:
    """The rows that one cause leaves out."""

    cause: Literal["total", "no_label", "no_score", "no_count", "no_case", "no_amount", "no_result"]
    rows: Ints  # ascending
    reason: Callable[[int], Text]  # for one of those rows
    column: Column | None = None  # where the reason follows the cell. Else it is the same for every row.
    awaits: bool = False  # they lack a true class only because they are too recent to have one

    def holds(self, row: int) -> bool:
        """Return whether this row is one of those left out."""
        place = np.searchsorted(self.rows, row)
        return bool(place < len(self.rows) and self.rows[place] == row)

    def by_absence(self) -> Iterator["Exclusion"]:
        """Split off the rows of each of the column's absences, with that absence's reason, and then yield the rest."""
        rows = self.rows
        for absence in self.column.absences if self.column else ():
            absent = absence.rows[rows]
            yield Exclusion(self.cause, rows[absent], partial(_always, absence.reason))
            rows = rows[~absent]
        yield replace(self, rows=rows)

    def removals(self) -> Iterator[Removal]:
        """Yield a removal for each different cell. Where they are many, the rarer ones are counted together."""
        if self.column is None:
            yield Removal(self.cause, self.reason(int(self.rows[0])), len(self.rows))
            return
        spellings = self.column.take(self.rows).spellings
        commonest = np.argsort(-spellings.counts, kind="stable")
        named = commonest if len(commonest) <= _MOST_CELLS_NAMED else commonest[: _MOST_CELLS_NAMED // 2]
        for code in named.tolist():
            row = int(self.rows[np.argmax(spellings.codes == code)])
            yield Removal(self.cause, self.reason(row), int(spellings.counts[code]))
        if others := len(self.rows) - int(spellings.counts[named].sum()):
            yield Removal(self.cause, Text("other unusable cells in {column:q}", column=self.column.name), others)


def without_label(labels: Labels) -> Iterator[Exclusion]:
    """Yield, for each column of labels that has gaps, the rows that lack a label."""
    for place, column in enumerate(labels.columns):
        if (labels.spelling_codes[place] < 0).any():
            rows = np.flatnonzero(labels.codes(place) < 0)
            yield Exclusion("no_label", rows, partial(_why_unusable, column, needs_number=False), column)


def cases_in(rows: Ints, counts: Ints | None) -> int:
    """Return the number of cases that some rows stand for."""
    return len(rows) if counts is None else int(counts[rows].sum())


def without_score(column: Column, values: Floats) -> Exclusion:
    """Return the rows whose score is no number."""
    return Exclusion(
        "no_score", np.flatnonzero(np.isnan(values)), partial(_why_unusable, column, needs_number=True), column
    )


def without_count(column: Column, counts: Floats) -> Iterator[Exclusion]:
    """Yield the rows whose count is missing, and then those whose count is 0."""
    yield Exclusion(
        "no_count", np.flatnonzero(np.isnan(counts)), partial(_why_unusable, column, needs_number=True), column
    )
    of_zero = Text("its count in {column:q} is 0", column=column.name)
    yield Exclusion("no_case", np.flatnonzero(counts == 0), partial(_always, of_zero))


def without_amount(column: Column, amounts: Floats) -> Exclusion:
    """Return the rows whose amount is no number."""
    return Exclusion(
        "no_amount", np.flatnonzero(np.isnan(amounts)), partial(_why_unusable, column, needs_number=True), column
    )


@dataclass(frozen=True, eq=False)
class LeftOut:
    """The rows of a table that are not used, in ascending order, and the cause of each."""

    table: Table
    exclusions: tuple[Exclusion, ...]  # no row is in two, so their sizes add up
    rows: Ints

    @classmethod
    def of(cls, table: Table, exclusions: Iterable[Exclusion] = ()) -> "LeftOut":
        """Put each row down to the first cause that leaves it out. Rows of totals go first."""
        totals = Exclusion("total", np.array(sorted(table.totals_rows), np.int64), lambda _: Text("a row of totals"))
        is_left_out = np.zeros(len(table), np.bool_)
        disjoint = []
        for whole in (totals, *exclusions):
            for exclusion in whole.by_absence():
                rows = exclusion.rows[~is_left_out[exclusion.rows]]
                if len(rows):
                    is_left_out[rows] = True
                    disjoint.append(replace(exclusion, rows=rows))
        return cls(table, tuple(disjoint), np.flatnonzero(is_left_out))

    def __len__(self) -> int:
        return len(self.rows)

    def used(self) -> Flags | slice:
        """Return an index that picks the used rows from a column.

        With none left out, it is a slice and copies nothing.
        """
        if not len(self):
            return slice(None)
        flags = np.ones(len(self.table), np.bool_)
        flags[self.rows] = False
        return flags

    def used_rows(self) -> Ints:
        """Return the position in the table of each used row."""
        return np.arange(len(self.table))[self.used()]

    def reason(self, row: int) -> Text:
        """Return why this row is left out."""
        return next(exclusion for exclusion in self.exclusions if exclusion.holds(row)).reason(row)

    @cached_property
    def removals(self) -> tuple[Removal, ...]:
        """Each different reason once, with its number of rows."""
        merged: dict[str, Removal] = {}
        for removal in (removal for exclusion in self.exclusions for removal in exclusion.removals()):
            earlier = merged.get(key := repr(removal.reason))
            merged[key] = replace(earlier, rows=earlier.rows + removal.rows) if earlier else removal
        return tuple(merged.values())

    def reasons(self) -> Text:
        """Return all the reasons as one phrase."""
        return describe_removals(self.removals)

    @property
    def incomplete(self) -> int:
        """The number of rows whose cases are lost."""
        return sum(len(exclusion.rows) for exclusion in self.exclusions if exclusion.cause not in _NO_LOSS)

    def finding(self, *, words_among_scores: bool = False, counts: Ints | None = None) -> Finding:
        """Return the note on the incomplete rows. It is a warning if they are many, or if a score held words.

        Rows that await their outcome are told apart from those, and raise no warning.
        """
        awaiting = sum(len(entry.rows) for entry in self.exclusions if entry.awaits)
        faulty = [entry.rows for entry in self.exclusions if entry.cause not in _NO_LOSS and not entry.awaits]
        reasons = [entry for entry in self.removals if entry.cause not in _NO_LOSS and not entry.awaits]
        lost = sum(cases_in(rows, counts) for rows in faulty)
        total = len(self.table) if counts is None else int(counts.sum())
        waits = Plural(
            "{n} row awaits its outcome, and is not judged yet.",
            "{n} rows await their outcome, and are not judged yet.",
            awaiting,
        )
        left_out = Plural(
            "{n} row of {total} was left out: {reasons}.",
            "{n} rows of {total} were left out: {reasons}.",
            self.incomplete - awaiting,
            total=len(self.table),
            reasons=describe_removals(reasons),
        )
        in_cases = Text("That is {n} of {total} cases.", n=lost, total=total) if lost and counts is not None else None
        text = Joined(left_out if faulty else None, in_cases, waits if awaiting else None)
        notable = words_among_scores or lost > A_LARGE_SHARE * total
        severity = Severity.WARNING if notable else Severity.NOTE
        return Finding("rows_skipped", severity, text, Remedy(Text("List them"), "left_out"))


def describe_removals(removals: Sequence[Removal]) -> Text:
    """Join the reasons into one phrase, each with its count where there are several."""
    if len(removals) == 1:
        return removals[0].reason
    return Joined(
        *(Text("{reason} ({n})", reason=removal.reason, n=removal.rows) for removal in removals), between="; "
    )


def _always(reason: Text, _: int) -> Text:
    """Return the same reason for any row."""
    return reason


def _why_unusable(column: Column, row: int, *, needs_number: bool) -> Text:
    """Return why the cell in this row cannot be a label or, with `needs_number`, a number."""
    cell = column.text(row).strip()
    if not cell:
        return Text("{column:q} is empty", column=column.name)
    if needs_number and not is_missing(cell):
        return Text("{cell:q} in {column:q} is not a number", cell=stray_cell(cell), column=column.name)
    if not needs_number and says_no_result(cell):
        return Text("{cell:q} in {column:q} is no true class", cell=cell, column=column.name)
    return Text("{cell:q} in {column:q} means missing", cell=cell, column=column.name)
