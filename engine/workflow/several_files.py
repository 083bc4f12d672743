"""Open or add several files at once. Each is appended, joined by an id or read again, as its columns allow.

For example, results_jan.csv and results_feb.csv have the same columns and are appended, while diagnoses.csv shares
only a sample id with them and is joined. A `Source` is a file's name and bytes. A file's way is its `AddedFile`: with
`ids` it is joined, and without them appended. The row files are the first file and the appended ones.
`read_name_hints` rates how much a column's name sounds like a true class, a score or a prediction.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.analysis import Analysis, Inputs, analyse, analyse_table
from engine.base.problems import Problem
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Joined, Text
from engine.data.formats import read_following, read_table
from engine.data.guessing.names import read_name_hints
from engine.data.preparing.appending import stacked
from engine.data.preparing.id_guess import likely_ids
from engine.data.preparing.results import files_named
from engine.data.source import Source
from engine.data.table import Table
from engine.settings import AddedFile, Preparation, Settings
from engine.workflow.next_file import open_next
from engine.workflow.periods import name_order, with_time_line
from engine.workflow.second_file import (
    adding_files,
    has_same_columns,
    is_alike,
    lacks_only_truth,
    replacing_files,
    with_added,
)

Read = dict[Source, Table]


@dataclass(frozen=True, eq=False)
class Addition:
    """The change that adds some files to an analysis, and the sentences that say what it does."""

    inputs: Inputs
    settings: Settings
    text: Text


def read_in_order(sources: Sequence[Source], checkpoint: Checkpoint = unwatched) -> Read:
    """Read the files, in the order of the months or the numbers in their names."""
    ordered = sorted(sources, key=lambda source: name_order(str(source.path or source.name)))
    first = read_table(ordered[0], checkpoint=checkpoint)
    later = read_following(ordered[1:], ordered[0], first, checkpoint)
    return dict(zip(ordered, (first, *later), strict=True))


def open_together(read: Read, earlier: Analysis | None = None, checkpoint: Checkpoint = unwatched) -> Analysis:
    """Analyse several files as one table. The one likeliest to hold the true class becomes the first file.

    The `earlier` analysis's settings are inherited if they suit that file.
    """
    leader = max(read, key=lambda source: _leads(read[source]))
    first = read[leader]
    others = {source: table for source, table in read.items() if source.content != leader.content}
    truth = max(first.names, key=lambda name: read_name_hints(name).truth)
    ways = _ways([first], [], truth if read_name_hints(truth).truth else "", others)
    _refuse_strangers(others, ways, first)
    row_files = [first, *(others[source] for source, how in ways.items() if not how.ids)]
    joined = [others[source] for source, how in ways.items() if how.ids]
    if earlier and (opened := open_next(leader, earlier, checkpoint, first)).inherited:
        inputs, settings = adding_files(opened, ways)
        settings = with_time_line(settings, row_files, joined)
        return replace(analyse(inputs, settings, opened, checkpoint), inherited=True)
    settings = with_time_line(Settings(preparation=with_added(Preparation(), ways.values())), row_files, joined)
    return analyse_table(Inputs(leader, added=tuple(ways)), first, settings, checkpoint)


def addition_of(analysis: Analysis, read: Read) -> Addition | None:
    """Return the change that adds the files, or None if none of them fits. If only some do, the others are refused.

    A file that is open already is read again in its place, and a copy of one is passed over.
    """
    prepared = analysis.prepared
    assert prepared and analysis.inputs.source
    open_files = (analysis.inputs.source, *analysis.inputs.added)
    places = {source.path: place for place, source in enumerate(open_files) if source.path}
    copies = [source for source in read if any(source.content == file.content for file in open_files)]
    changed = {places[source.path]: source for source in read if source.path in places and source not in copies}
    new = {source: table for source, table in read.items() if source not in (*copies, *changed.values())}
    added_before = zip(prepared.files[1:], prepared.preparation.added, strict=True)
    joined = [(table, how) for table, how in added_before if how.ids]
    ways = _ways(prepared.row_files, joined, analysis.settings.truth or "", new)
    if not (ways or changed or copies):
        return None
    _refuse_strangers(new, ways, prepared.files[0])

    inputs = analysis.inputs
    settings = analysis.settings
    if changed:
        inputs, settings = replacing_files(analysis, changed)
    if ways:
        inputs, settings = adding_files(replace(analysis, inputs=inputs, settings=settings), ways)
    appended = [source for source, how in ways.items() if not how.ids]
    linked = [source for source in ways if source not in appended]
    if ways:
        row_files = [*prepared.row_files, *map(new.__getitem__, appended)]
        joined_files = [*(table for table, _ in joined), *map(new.__getitem__, linked)]
        settings = with_time_line(settings, row_files, joined_files)

    def named(sources: Sequence[Source]) -> Text:
        return files_named([source.name for source in sources])

    text = Joined(
        Text("Rows added: {files}.", files=named(appended)) if appended else None,
        Text("Joined by id: {files}.", files=named(linked)) if linked else None,
        Text("Read again: {files}.", files=named(list(changed.values()))) if changed else None,
        Text("Already there: {files}.", files=named(copies)) if copies else None,
    )
    return Addition(inputs, settings, text)


def continues_a_routine(analysis: Analysis, source: Source, table: Table) -> bool:
    """Tell whether a file can be added unasked: several are open, and it is one of them or has one's columns."""
    prepared = analysis.prepared
    if prepared is None or not analysis.inputs.added:
        return False
    judged = filter(None, (analysis.inputs.source, *analysis.inputs.added))  # a file of new cases is decided again
    if any(source.path == one.path or source.content == one.content for one in judged):
        return True
    return len(prepared.row_files) > 1 and any(has_same_columns(file, table) for file in prepared.files)


def _leads(table: Table) -> tuple[int, int]:
    """Return a sort key that favours column names like a true class's, and then none like a model's output."""
    hints = list(map(read_name_hints, table.names))
    return max(hint.truth for hint in hints), -max(max(hint.score, hint.prediction) for hint in hints)


def _ways(
    row_files: Sequence[Table], joined: Sequence[tuple[Table, AddedFile]], truth: str, read: Read
) -> dict[Source, AddedFile]:
    """Return how each file that fits is added, with those that bring rows first.

    A file is appended if it has the first file's columns, or has most of them and is not like a file that is `joined`
    already. Any other is joined: by the ids of a joined file with the same columns, or else by the likeliest pair of id
    columns. A file with no such pair is left out.
    """
    first = row_files[0]
    joined = list(joined)
    ways = {
        source: AddedFile(is_matched=True)
        for source, table in read.items()
        if has_same_columns(first, table)
        or (
            (is_alike(first, table, truth) or lacks_only_truth(first, table, truth))
            and not any(has_same_columns(file, table) for file, _ in joined)
        )
    }
    if len(ways) == len(read):
        return ways
    rows = stacked([*row_files, *map(read.__getitem__, ways)])
    for source in [source for source in read if source not in ways]:
        table = read[source]
        known = (how.ids for file, how in joined if has_same_columns(file, table))
        if ids := next(known, None) or next(iter(likely_ids(rows, table)), None):
            ways[source] = AddedFile(ids, is_matched=True)
            joined.append((table, ways[source]))
    return ways


def _refuse_strangers(read: Read, ways: dict[Source, AddedFile], first: Table) -> None:
    """Raise a Problem that names the files which can be neither appended nor joined, if there are any."""
    if strangers := [source.name for source in read if source not in ways]:
        text = Text(
            "Nothing was added. These share no id with {first}, and too few columns: {files}. Drop the others again.",
            first=first.name,
            files=strangers,
        )
        raise Problem(text)
