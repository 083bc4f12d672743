"""A second file beside the open one: what could be done with it, and the change that does it.

It can be joined (its columns are matched to the rows by an id), appended (its rows are added), decided (the model
answers its rows, which have no true class), or opened in place of the first.

`analysis.prepared.files` are the open files' tables, the first file's first, and `combined` is the one table made of
them. Each added file has an `AddedFile` in the settings, called `how` or a way: with `ids` (the table's id column, the
file's) it is joined, and without them appended. A `place` counts among the added files, from 0. `truth` names the
column of true classes, and `table.find(name)` gives a column or None. `keeping_positive` and `keeping_cutoffs` freeze
the guessed positive class and the tuned cut-offs, so that new rows do not change them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from engine.analysis import Analysis, Inputs
from engine.analysis.new_cases import OnAnotherScale, RunsBackwards, decisions_of, with_new_cases
from engine.base.problems import Problem
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.formats import read_table
from engine.data.guessing.guess import guess_setup
from engine.data.preparing.combining import combine
from engine.data.preparing.id_guess import likely_ids
from engine.data.preparing.results import JoinMatches
from engine.data.source import Source
from engine.data.table import Table, name_key
from engine.models.decisions import is_empty
from engine.settings import AddedFile, Preparation, ReadOptions, Settings
from engine.workflow.editing import keeping_cutoffs, keeping_positive
from engine.workflow.next_file import has_columns_in_use
from engine.workflow.periods import with_time_line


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
    best: Literal["join", "append", "decide", "open"]
    can_decide: bool = False  # it has no true class, and all that the model needs
    misfit: Problem | None = None  # why the model cannot decide what looks like its new cases


def fits(analysis: Analysis, source: Source, checkpoint: Checkpoint = unwatched) -> SecondFile:
    """Read a second file, and work out whether it is best joined, appended, decided or opened in place of the first.

    Appending is best if the columns are alike, or else joining if ids match, or else opening. A file with no true class
    is then tried as new cases to decide.
    """
    other = read_table(source, checkpoint=checkpoint)
    if analysis.prepared is None:
        return SecondFile(source, other, joins=(), can_append=False, keeps_setup=False, best="open")
    checkpoint(Text("Looking for ids in common"))
    joins = _join_offers(analysis.prepared.combined, other)
    keeps_setup = has_columns_in_use(other, analysis)
    can_append = keeps_setup or is_alike(analysis.prepared.files[0], other, analysis.settings.truth or "")
    # A file that is whole by itself may share its row numbers with the first, and none of its cases.
    best: Literal["join", "append", "open"] = "append" if can_append else "join" if joins else "open"
    if analysis.evaluation and lacks_only_truth(analysis.prepared.files[0], other, analysis.settings.truth or ""):
        can_append = True  # a month that awaits its outcome
        best = "append" if best == "open" else best
    fit = SecondFile(source, other, joins, can_append, keeps_setup, best)
    return _as_new_cases(fit, analysis, checkpoint) if _may_be_new_cases(other, analysis) else fit


def _may_be_new_cases(other: Table, analysis: Analysis) -> bool:
    """Tell whether a table has no true class, under the analysis's name for it or under one of its own."""
    if not (analysis.evaluation and analysis.prepared):
        return False
    if truth := other.find(analysis.settings.truth or ""):
        return is_empty(truth)
    guess = guess_setup(other)
    stands_alone = guess.setup.truth is not None and bool(guess.setup.models) and not guess.question
    # A guessed true column that the open table also has is known there to be something else.
    return not stands_alone or analysis.prepared.combined.find(str(guess.setup.truth)) is not None


def _as_new_cases(fit: SecondFile, analysis: Analysis, checkpoint: Checkpoint) -> SecondFile:
    """Try the model on the file's rows, and offer to decide them if that works.

    If it fails on a file that mostly has the first file's columns, the reason is kept as `misfit`, for the user to see.
    """
    assert analysis.prepared
    first = analysis.prepared.files[0]
    # Where the true classes come by a join, next month's first file lacks them too.
    had_truth = first.find(analysis.settings.truth or "") is not None
    is_like_it = 2 * sum(first.find(name) is not None for name in fit.table.names) > len(fit.table.names)
    try:
        decisions_of(with_new_cases(analysis, fit.source), checkpoint=checkpoint)
    except (OnAnotherScale, RunsBackwards):
        pass  # doubts about the scores' scale or direction are raised once the user chooses to decide
    except Problem as problem:
        looks_like_new_cases = had_truth and is_like_it and fit.best != "join"
        return replace(fit, misfit=problem.with_traceback(None)) if looks_like_new_cases else fit
    is_best = fit.best == "open" or (had_truth and fit.best == "append")
    # A month that awaits its outcome also lacks the columns that are filled in with it, such as the amount recovered.
    can_append = fit.can_append or (had_truth and is_like_it)
    return replace(fit, can_decide=True, can_append=can_append, best="decide" if is_best else fit.best)


def _join_offers(table: Table, other: Table) -> tuple[JoinOffer, ...]:
    """Try each likely pair of id columns, and list first those that can be joined."""
    from engine.data.preparing.joining import match_ids  # which loads pandas
    from engine.data.preparing.pools import Pool

    brings_columns = not all(map(table.find, other.names))
    # With no new column, a join is still of use if it can fill gaps (`absences`) that an earlier join left.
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


def is_alike(first: Table, other: Table, truth: str) -> bool:
    """Tell whether two tables share over two thirds of their columns, and the true one if the first has it."""
    if first.find(truth) is not None and other.find(truth) is None:
        return False  # none of its rows could be judged
    shared = sum(first.find(name) is not None for name in other.names)
    return shared > 1 and 3 * shared > 2 * max(len(first.names), len(other.names))


def has_same_columns(first: Table, other: Table) -> bool:
    """Tell whether two tables have the same columns, in any order."""
    return len(first.names) == len(other.names) and all(map(first.find, other.names))


def lacks_only_truth(first: Table, other: Table, truth: str) -> bool:
    """Tell whether a table has just the first one's columns but for the true class, and more than an id."""
    lacking = [name_key(name) for name in first.names if not other.find(name)]
    return lacking == [name_key(truth)] and len(other.names) == len(first.names) - 1 > 1


def try_join(analysis: Analysis, other: Table, ids: tuple[str, str]) -> JoinMatches:
    """Return how the rows would match if the files were joined by these ids."""
    assert analysis.prepared
    added = (*analysis.settings.preparation.added, AddedFile(ids, is_matched=True))
    joins = combine((*analysis.prepared.files, other), Preparation(added), unwatched).joins
    return next(matches for matches in joins if len(added) - 1 in matches.places)


def adding_file(analysis: Analysis, source: Source, ids: tuple[str, str] | None = None) -> tuple[Inputs, Settings]:
    """Join a file by `ids` or, without them, append its rows."""
    return adding_files(analysis, {source: AddedFile(ids, is_matched=True)})


def appending(analysis: Analysis, fit: SecondFile) -> tuple[Inputs, Settings]:
    """Append a file's rows, and follow the results over time if it holds a later period."""
    assert analysis.prepared
    inputs, settings = adding_file(analysis, fit.source)
    return inputs, with_time_line(settings, [*analysis.prepared.row_files, fit.table])


def adding_files(analysis: Analysis, ways: Mapping[Source, AddedFile]) -> tuple[Inputs, Settings]:
    """Return the inputs and settings with more files, each appended or joined as `ways` says.

    Appending, or joining by ids that are already in use, keeps the cut-offs at their values. A join by new ids may
    bring better columns, so a true column and models that were only guessed are cleared, to be guessed again.
    """
    settings = keeping_positive(analysis)
    known = {how.ids for how in settings.preparation.added}
    if all(how.ids is None or how.ids in known for how in ways.values()) and analysis.evaluation:
        settings = keeping_cutoffs(settings, analysis)
    elif analysis.guessed and any(how.ids for how in ways.values()):
        settings = analysis.settings.but(setup=analysis.settings.setup.but(truth=None, models=(), derived=()))
    preparation = with_added(settings.preparation, ways.values())
    return replace(analysis.inputs, added=(*analysis.inputs.added, *ways)), settings.but(preparation=preparation)


def with_added(preparation: Preparation, ways: Iterable[AddedFile]) -> Preparation:
    """Return the preparation with further files. The column of files is named in the user's language when it appears.

    From then on it keeps its name, as any column does, since other settings may refer to it.
    """
    has_file_column = not all(how.ids for how in preparation.added)
    name = preparation.file_column if has_file_column else str(Text("file"))
    return preparation.but(added=(*preparation.added, *ways), file_column=name)


def replacing_files(analysis: Analysis, sources: Mapping[int, Source]) -> tuple[Inputs, Settings]:
    """Put other files in the place of some, which are numbered from 0 for the first. The cut-offs stay."""
    settings = keeping_cutoffs(keeping_positive(analysis), analysis)
    added = list(analysis.inputs.added)
    for number, source in sources.items():
        if number:
            added[number - 1] = source
            how = settings.preparation.added[number - 1]
            # The old file's conversions may not suit the new one, which is matched afresh.
            settings = settings.with_added(number - 1, how.but(factors=(), renames=(), as_written=(), is_matched=True))
    return replace(analysis.inputs, source=sources.get(0, analysis.inputs.source), added=tuple(added)), settings


def rereading_file(analysis: Analysis, place: int, reading: ReadOptions) -> Settings:
    """Return the settings with the added file at `place` read another way."""
    settings = analysis.settings
    return settings.with_added(place, settings.preparation.added[place].but(reading=reading))


def removing_file(analysis: Analysis, place: int) -> tuple[Inputs, Settings]:
    """Remove the added file at `place`, and every setting that names one of its columns."""
    assert analysis.prepared
    added = list(analysis.settings.preparation.added)
    sources = list(analysis.inputs.added)
    files = list(analysis.prepared.files)
    del added[place], sources[place], files[place + 1]
    return replace(analysis.inputs, added=tuple(sources)), _for_files(analysis, files, added)


def removing_first_file(analysis: Analysis) -> tuple[Inputs, Settings]:
    """Remove the first file. The next one that brings rows takes its place or, with none, the first joined one."""
    assert analysis.prepared
    added = analysis.settings.preparation.added
    files = analysis.prepared.files[1:]
    heir = next((place for place, how in enumerate(added) if not how.ids), 0)
    if added[heir].factors or added[heir].renames:
        text = Text(
            "{file} is converted to match {first}, so it cannot take its place. Open it by itself instead.",
            file=files[heir].name,
            first=analysis.prepared.files[0].name,
        )
        raise Problem(text)
    # The files before the heir are all joined ones. If the heir reuses their ids for other cases, they hold nothing
    # about its rows, and are removed with the first file.
    heir_reuses_ids = added[heir].keep == "all"
    places = [place for place in range(len(added)) if place > heir or (place < heir and not heir_reuses_ids)]
    ways = [added[place] for place in places]
    if heir_ids := added[heir].ids:
        # The heir was itself joined. Files with its columns are now appended to it, and the rest join by its id column.
        ways = [
            how.but(ids=None, keep=None, case_key=())
            if has_same_columns(files[heir], files[place]) or not how.ids
            else how.but(ids=(heir_ids[1], how.ids[1]), case_key=())
            for place, how in zip(places, ways, strict=True)
        ]
    sources = analysis.inputs.added
    inputs = replace(analysis.inputs, source=sources[heir], added=tuple(sources[place] for place in places))
    settings = _for_files(analysis, [files[place] for place in (heir, *places)], ways)
    return inputs, settings.but(reading=added[heir].reading)


def _for_files(analysis: Analysis, files: Sequence[Table], added: Sequence[AddedFile]) -> Settings:
    """Return the settings for the files that stay, less every setting that names a column which is gone."""
    prepared = analysis.prepared
    assert prepared
    settings = analysis.settings
    staying = [name for file in files for name in file.names]
    if not all(one.ids for one in added):
        staying.append(prepared.combined.names[-1])  # the column that names each row's file
    gone = set(map(name_key, prepared.combined.names)) - set(map(name_key, staying))
    # A column that was split into one for each model takes those with it.
    spread = prepared.unstacking.columns if prepared.unstacking else {}
    gone |= {name_key(split) for name, columns in spread.items() if name_key(name) in gone for split in columns}
    settings = settings.but(preparation=settings.preparation.but(added=tuple(added)))
    return settings.without_columns(lambda name: name_key(name) in gone)
