"""The stages that read the files and prepare the table.

To prepare is to append or join the added files, keep the rows that meet the conditions, and unstack the models: where
one column says which model each row is from, every model gets columns of its own.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile

from engine.analysis.record import Analysis, Inputs
from engine.base.problems import Question
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.derived import with_derived
from engine.data.formats import read_following, read_table
from engine.data.preparing import Prepared, prepare, prepare_test_file
from engine.data.preparing.stacked_models import remap_unstacked_models
from engine.data.source import Source
from engine.data.table import Table
from engine.settings import ReadOptions, Settings


def first_file(inputs: Inputs, settings: Settings, previous: Analysis, checkpoint: Checkpoint) -> Table:
    """Return the first file's table, which is read again only if the file or its reading changed."""
    if previous.prepared and inputs.source is previous.inputs.source and settings.reading == previous.settings.reading:
        return previous.prepared.files[0]
    assert inputs.source
    return read_table(inputs.source, settings.reading, checkpoint)


def prepared_table(inputs: Inputs, settings: Settings) -> Table:
    """Read and prepare the table, and go no further."""
    start = Analysis(inputs, settings)
    table = with_tables(inputs, settings, first_file(inputs, settings, start, unwatched), start, unwatched).table
    assert table is not None
    return table


def with_tables(
    inputs: Inputs, settings: Settings, first: Table, previous: Analysis, checkpoint: Checkpoint
) -> Analysis:
    """Return an analysis that goes as far as the prepared tables, reusing what still holds of `previous`."""
    before = previous.prepared
    preparation = settings.preparation
    read = {}  # the added files' tables that were already read, by source and reading options
    if before:
        readings = (added.reading for added in before.preparation.added)
        read = dict(zip(zip(previous.inputs.added, readings, strict=True), before.files[1:], strict=True))
    files = _all_files(inputs, settings, first, read, checkpoint)
    prepared = prepare(files, preparation, settings.setup.derived, before, checkpoint, settings.setup.grades)
    # If nothing was prepared again, start from the previous table, which already has its derived columns. Later stages
    # reuse their results only when they get the very same table object.
    table = previous.table if prepared is before and previous.table else prepared.table
    # Unstacking changes the models' column names, so `followed` is the settings rewritten to use the new names.
    followed = remap_unstacked_models(settings, prepared.unstacking, before.unstacking if before else None)
    if prepared.orders and prepared.orders != followed.setup.grades:
        # `orders` records the orders of grades (such as low < high) by which the conditions chose the rows.
        # The rewrite may have copied an order to each unstacked column. No condition reads those columns, so the same
        # rows stand. Record the new orders, or the next `prepare` would see a change and choose the rows again.
        prepared = replace(prepared, orders=followed.setup.grades)
    setup = settings.setup
    guess = previous.settings.setup
    # The columns still count as guessed, and keep the guess's findings, until the true column or the models change.
    guessed = previous.guessed and (setup.truth, setup.models) == (guess.truth, guess.models)
    return Analysis(
        inputs,
        followed,
        with_derived(table, setup.derived),
        prepared,
        _test_rows(inputs, settings, first, previous, checkpoint),
        guessed=guessed,
        guess_findings=previous.guess_findings if guessed else (),
    )


def _all_files(
    inputs: Inputs,
    settings: Settings,
    first: Table,
    read: Mapping[tuple[Source, ReadOptions], Table],
    checkpoint: Checkpoint,
) -> tuple[Table, ...]:
    """Return the first table and those of the added files, reading the ones that were not `read` before.

    A run of unread files with default reading options, after a file that has the defaults too, is read in one call.
    Files with the same header can then share one detection of the layout, as monthly exports do.
    """
    sources = (inputs.source, *inputs.added)
    readings = (settings.reading, *(added.reading for added in settings.preparation.added))
    files = list(zip(inputs.added, readings[1:], strict=True))
    tables = [first]
    while remaining := files[len(tables) - 1 :]:
        preceding_source = sources[len(tables) - 1]
        unread_run = [
            source for source, _ in takewhile(lambda file: file not in read and file[1] == ReadOptions(), remaining)
        ]
        if preceding_source and unread_run and readings[len(tables) - 1] == ReadOptions():
            tables += read_following(unread_run, preceding_source, tables[-1], checkpoint)
        else:
            tables.append(read[remaining[0]] if remaining[0] in read else read_table(*remaining[0], checkpoint))
    return tuple(tables)


def _test_rows(
    inputs: Inputs, settings: Settings, first: Table, previous: Analysis, checkpoint: Checkpoint
) -> Prepared | None:
    """Return the prepared rows of a fitted model's test file, if there is one."""
    if inputs.test_source is None:
        return None
    is_same = inputs.test_source is previous.inputs.test_source and settings.reading == previous.settings.reading
    before = previous.test_rows if is_same else None
    table = before.files[0] if before else read_table(written_like(first, inputs.test_source), checkpoint=checkpoint)
    return prepare_test_file(table, settings.preparation, before, settings.setup.grades)


def written_like(first: Table, other: Source) -> Source:
    """Offer the first file's encoding and separator for one that has no reading options of its own."""
    return replace(
        other,
        likely_encodings=(*other.likely_encodings, first.reading.encoding or ""),
        likely_separators=other.likely_separators + (first.reading.separator or ""),
    )


def check_awaited(table: Table, settings: Settings) -> None:
    """Raise a Question while the set-up needs a column that a file yet to be joined should bring."""
    if lacking := [
        name for name in settings.preparation.awaited if name in settings.setup.columns and not table.find(name)
    ]:
        text = Text(
            "The set-up and the cut-off were kept, and need {names:q}, which this file lacks. "
            "Drop the file with those results on the window, to join it.",
            names=lacking,
        )
        raise Question(text, "columns")
