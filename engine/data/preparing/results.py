"""What joining and unstacking report besides their table, and the changes of settings that their findings offer.

A join adds another file's columns by id, and a row's *partner* is the row there with the same id. Rows that repeat an
id are *runs* of one sample. *Unstacking* turns one row for each case and model into one row for each case. A file's
*place* is its index among the added files. A finding is a message to the user, and its `Remedy` is a button that
applies one of the functions at the end of this file to the settings.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import LONGEST_LIST, Joined, Plural, Private, Text
from engine.settings import Derived, Settings

_MOST_FILES_NAMED = 2


@dataclass(frozen=True, eq=False)
class JoinMatches:
    """A join's counts of matches. "Here" is the table, and "there" the joined file, or several that were pooled."""

    files: tuple[str, ...]
    places: tuple[int, ...]  # of those among the added files
    ids: tuple[str, str]  # the names of the id columns, here and there
    rows: int  # the table's rows that the join tried to match
    matched: int  # of those rows
    only_here: pa.Array  # the ids with no partner, each once
    only_there: pa.Array
    spare_rows: int  # of the joined file, which were not used
    served: int = 0  # rows with no partner that have its columns from another file. `only_here` leaves them out.
    without_zeros: int = 0  # matched rows whose ids differ in their leading zeros
    other_runs: int = 0  # rows of the joined file that gave way to another with their id, which has a partner
    reruns: int = 0  # the ids among those whose rows differ, so that it matters which counts
    rerun_example: Text | None = None
    reruns_span_files: bool = False
    partners: int = 0  # the joined rows that were used
    shared_partners: int = 0  # those of them that several of the table's rows have
    controls: int = 0  # the table's rows with no partner that look like an instrument's controls
    awaiting_runs: int = 0  # the table's rows that await their outcome, and repeat the id of another that does
    ends_unmatched: bool = False  # several files were pooled, and most rows of the last have no partner
    has_own_runs: bool = False  # the example is of the table's own rows, which then count in `other_runs` and `reruns`
    keep: str | None = None  # "first" or "last", once the user has chosen

    @property
    def file(self) -> Text:
        """The joined file's name, or the names of several."""
        return files_named(self.files)

    @property
    def unmatched_rows(self) -> int:
        """The number of the table's rows that no file gave the joined columns to."""
        return self.rows - self.matched - self.served

    @property
    def summary(self) -> Text:
        """A few sentences on how many rows of each side were matched."""
        found = Plural(
            "{n} row of {total} found its id in {file}.",
            "{n} rows of {total} found their id in {file}.",
            self.matched,
            total=self.rows,
            file=self.file,
        )
        served = Plural(
            "{n} other has its values from another file.",
            "{n} others have their values from another file.",
            self.served,
        )
        spare = Plural(
            "{n} row of that file has no partner, and was not used.",
            "{n} rows of that file have no partner, and were not used.",
            self.spare_rows,
        )
        if len(self.files) > 1:
            spare = Plural(
                "{n} row of those files has no partner, and was not used.",
                "{n} rows of those files have no partner, and were not used.",
                self.spare_rows,
            )
        return Joined(found, served if self.served else None, spare if self.spare_rows else None)

    @property
    def reruns_summary(self) -> Text:
        """A sentence on the rows that repeat an id which has a partner."""
        rows = Plural("{n} other row", "{n} other rows", self.other_runs)
        if self.reruns and self.keep is None:
            return Plural("{n} id has rows that differ.", "{n} ids have rows that differ.", self.reruns)
        if self.keep == "first":
            return Text("Where an id repeats, its first row counts, which sets aside {rows}.", rows=rows)
        return Text("Where an id repeats, its last row counts, which sets aside {rows}.", rows=rows)

    @property
    def lost_zeros(self) -> Text | None:
        """A hint, if some unmatched ids differ only by leading zeros."""
        here, there = (pc.utf8_ltrim(ids, "0") for ids in (self.only_here, self.only_there))
        if not pc.any(pc.is_in(here, there)).as_py():
            return None
        return Text("Some ids differ only by leading zeros, which a spreadsheet removes unless the column is text.")

    @property
    def finding(self) -> Finding | None:
        """A finding that lists the ids with no partner, if there are any."""
        if not (self.unmatched_rows or self.spare_rows):
            return None
        here = Text("Not in that file: {ids}.", ids=_listed(self.only_here))
        there = Text("Only in that file: {ids}.", ids=_listed(self.only_there))
        if len(self.files) > 1:
            here = Text("Not in those files: {ids}.", ids=_listed(self.only_here))
            there = Text("Only in those files: {ids}.", ids=_listed(self.only_there))
        text = Joined(
            self.summary,
            Private(here, None) if len(self.only_here) else None,
            Private(there, None) if len(self.only_there) else None,
            self.lost_zeros,
        )
        severity = Severity.WARNING if self.unmatched_rows else Severity.NOTE
        return Finding("rows_unmatched", severity, text, Remedy(Text("List them"), "rows"))


def files_named(names: Sequence[str]) -> Text:
    """Name a few files one by one, and more by their number and their ends."""
    if len(names) <= _MOST_FILES_NAMED:
        return Text("{names}", names=list(names))
    return Text("{n} files (from {first} to {last})", n=len(names), first=names[0], last=names[-1])


def _listed(ids: pa.Array) -> Text:
    """List the first ids, and say how many more there are."""
    if len(ids) <= LONGEST_LIST:
        return Text("{names:q}", names=ids.to_pylist())
    first = Joined(*(Text("{names:q}", names=one) for one in ids[:LONGEST_LIST].to_pylist()), between=", ")
    return Text("{first} and {last}", first=first, last=Text("{n} more", n=len(ids) - LONGEST_LIST))


@dataclass(frozen=True)
class Unstacking:
    """The columns that differ between stacked models, each of which became one column a model."""

    models: tuple[str, ...]
    columns: dict[str, tuple[str, ...]]  # by the stacked column's name, in the order of `models`
    differs_at: dict[str, str]  # for each of them, an id whose rows differ there
    derived: tuple[Derived, ...] = ()  # worked out before unstacking


def taking_as_written(place: int, columns: Sequence[str], settings: Settings) -> Settings:
    """Convert these columns of an added file no longer, and ask no more about them."""
    how = settings.preparation.added[place]
    return settings.with_added(place, how.unconverted(columns).but(as_written=(*how.as_written, *columns)))


def keeping_rows(places: Sequence[int], keep: str, settings: Settings) -> Settings:
    """Say which row counts where one of these added files holds a case twice, or holds one that is already there."""
    for place in places:
        settings = settings.with_added(place, settings.preparation.added[place].but(keep=keep))
    return settings


def keeping_controls(places: Sequence[int], settings: Settings) -> Settings:
    """Pass over no row as a control for having no partner in these joined files."""
    for place in places:
        settings = settings.with_added(place, settings.preparation.added[place].but(keeps_controls=True))
    return settings


def keeping_the_other(places: Sequence[int], keep: str) -> Remedy:
    """Return the click that counts a case's first row in place of its last, or the other way round."""
    if keep == "last":
        return Remedy(Text("Use the first row"), partial(keeping_rows, places, "first"))
    return Remedy(Text("Use the last row"), partial(keeping_rows, places, "last"))
