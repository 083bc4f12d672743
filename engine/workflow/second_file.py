"""A second file beside the open one: what could be done with it, and the change that does it."""

from dataclasses import dataclass, replace
from typing import Literal

from engine.analysis import Analysis, Inputs
from engine.base.problems import Problem
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.formats import read_table
from engine.data.preparing.combining import combine
from engine.data.preparing.id_guess import likely_ids
from engine.data.preparing.results import JoinMatches
from engine.data.source import Source
from engine.data.table import Table, name_key
from engine.settings import AddedFile, ReadOptions, Settings
from engine.workflow.editing import keeping_cutoffs, keeping_positive
from engine.workflow.next_file import has_columns_in_use


@dataclass(frozen=True, eq=False)
class JoinOffer:
    """A pair of id columns that the files could be joined by, and how many rows they match."""

    ids: tuple[str, str]
    matched: int = 0
    rows: int = 0
    problem: Problem | None = None  # the ids meet, but cannot be joined as they are


@dataclass(frozen=True, eq=False)
class SecondFile:
    """A file that was read beside the open one, with the ways in which it could be added."""

    source: Source
    table: Table
    joins: tuple[JoinOffer, ...]  # the likeliest first
    can_append: bool  # most of the columns are the same, or all of those in use
    keeps_setup: bool  # if it were opened in place of the first
    best: Literal["join", "append", "open"]


def fits(analysis: Analysis, source: Source, checkpoint: Checkpoint = unwatched) -> SecondFile:
    """Read a second file, and work out whether it is best joined, appended or opened in place of the first."""
    other = read_table(source, checkpoint=checkpoint)
    if analysis.prepared is None:
        return SecondFile(source, other, joins=(), can_append=False, keeps_setup=False, best="open")
    checkpoint(Text("Looking for ids in common"))
    joins = _join_offers(analysis.prepared.combined, other)
    keeps_setup = has_columns_in_use(other, analysis)
    can_append = keeps_setup or _is_alike(analysis.prepared.files[0], other, analysis.settings.truth or "")
    # A file that is whole by itself may share its row numbers with the first, and none of its cases.
    best: Literal["join", "append", "open"] = "append" if can_append else "join" if joins else "open"
    return SecondFile(source, other, joins, can_append, keeps_setup, best)


def _join_offers(table: Table, other: Table) -> tuple[JoinOffer, ...]:
    """Try each likely pair of id columns, and list first those that can be joined."""
    from engine.data.preparing.joining import match_ids  # which loads pandas
    from engine.data.preparing.pools import Pool

    brings_columns = not all(map(table.find, other.names))
    # Next month's results fill in a column that last month's brought.
    if not brings_columns and not any(column.absences for column in map(table.column, other.names)):
        return ()
    offers = []
    for ids in likely_ids(table, other):
        try:
            _, matches = match_ids(table, Pool({0: other}, AddedFile(ids, is_matched=True)))
            offers.append(JoinOffer(ids, matches.matched, matches.rows))
        except Problem as problem:
            offers.append(JoinOffer(ids, problem=problem))
    return tuple(sorted(offers, key=lambda offer: offer.problem is not None))


def _is_alike(first: Table, other: Table, truth: str) -> bool:
    """Tell whether two tables share over two thirds of their columns, and the true one if the first has it."""
    if first.find(truth) is not None and other.find(truth) is None:
        return False  # none of its rows could be judged
    shared = sum(first.find(name) is not None for name in other.names)
    return shared > 1 and 3 * shared > 2 * max(len(first.names), len(other.names))


def try_join(analysis: Analysis, other: Table, ids: tuple[str, str]) -> JoinMatches:
    """Return how the rows would match if the files were joined by these ids."""
    assert analysis.prepared
    added = (*analysis.settings.preparation.added, AddedFile(ids, is_matched=True))
    joins = combine((*analysis.prepared.files, other), added, unwatched).joins
    return next(matches for matches in joins if len(added) - 1 in matches.places)


def adding_file(analysis: Analysis, source: Source, ids: tuple[str, str] | None = None) -> tuple[Inputs, Settings]:
    """Join a file by `ids` or, without them, append its rows. After a join, guessed columns are guessed again."""
    settings = keeping_positive(analysis)
    if ids is None:
        settings = keeping_cutoffs(settings, analysis)
    elif analysis.guessed:
        settings = analysis.settings.but(setup=analysis.settings.setup.but(truth=None, models=(), derived=()))
    preparation = settings.preparation.but(added=(*settings.preparation.added, AddedFile(ids, is_matched=True)))
    return replace(analysis.inputs, added=(*analysis.inputs.added, source)), settings.but(preparation=preparation)


def rereading_file(analysis: Analysis, place: int, reading: ReadOptions) -> Settings:
    """Return the settings with the added file at `place` read another way."""
    settings = analysis.settings
    return settings.with_added(place, settings.preparation.added[place].but(reading=reading))


def removing_file(analysis: Analysis, place: int) -> tuple[Inputs, Settings]:
    """Remove the added file at `place`, and every setting that names one of its columns."""
    assert analysis.prepared
    prepared = analysis.prepared
    settings = analysis.settings
    added = list(settings.preparation.added)
    sources = list(analysis.inputs.added)
    files = list(prepared.files)
    del added[place], sources[place], files[place + 1]
    staying = [name for file in files for name in file.names]
    if not all(one.ids for one in added):
        staying.append(prepared.combined.names[-1])  # the column that names each row's file
    gone = set(map(name_key, prepared.combined.names)) - set(map(name_key, staying))
    spread = prepared.unstacking.columns if prepared.unstacking else {}
    gone |= {name_key(own) for name, columns in spread.items() if name_key(name) in gone for own in columns}
    settings = settings.but(preparation=settings.preparation.but(added=tuple(added)))
    return replace(analysis.inputs, added=tuple(sources)), settings.without_columns(lambda name: name_key(name) in gone)
