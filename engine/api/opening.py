"""Each way of starting an analysis from the window.

A new table inherits the settings of the `earlier` analysis if they still serve, and else has them guessed afresh.
`shown` is the analysis on screen. When its files are read again and one has changed, the cut-offs that a goal found
stay at their shown values. If the kept costs miss a class, or a score's scale has changed, a question takes the place
of the figures.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import msgspec

from engine.analysis import Analysis, Inputs, analyse, analyse_table
from engine.analysis.next_scale import asking_about_scale
from engine.base.problems import Problem
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.formats import read_table
from engine.data.loading import open_source
from engine.data.matrix_file import with_matrix_reread
from engine.data.source import Source
from engine.features.tree.wording import named
from engine.settings import ReadOptions, Settings, TypedMatrices
from engine.storage.migrations import decode_settings
from engine.storage.recovery_note import LeftWork
from engine.storage.saved_analysis import is_saved_analysis, load_analysis
from engine.workflow.editing import keeping_cutoffs
from engine.workflow.example_settings import EXAMPLE_SETTINGS
from engine.workflow.examples import Example, example_path
from engine.workflow.next_file import asking_about_costs, open_next
from engine.workflow.second_file import SecondFile, fits


def open_file(
    path: Path,
    checkpoint: Checkpoint = unwatched,
    earlier: Analysis | None = None,
    reading: ReadOptions | None = None,
) -> Analysis:
    """Open a table or a saved analysis. A table with explicit `reading` options inherits no settings."""
    if is_saved_analysis(path):
        return analyse(*load_analysis(path, checkpoint), checkpoint=checkpoint)
    checkpoint(Text("Reading the file"))
    if reading:
        return open_afresh(Inputs(open_source(path)), checkpoint, reading)
    return open_next(open_source(path), earlier, checkpoint)


def look_at(path: Path, beside: Analysis, checkpoint: Checkpoint = unwatched) -> SecondFile | None:
    """Read a second file, and return how it could serve the open analysis, such as by being appended or joined.

    Return None for a saved analysis, which can only be opened.
    """
    if is_saved_analysis(path):
        return None
    checkpoint(Text("Reading the file"))
    return fits(beside, open_source(path), checkpoint)


def open_looked_at(fit: SecondFile, checkpoint: Checkpoint = unwatched, earlier: Analysis | None = None) -> Analysis:
    """Open a file that `look_at` has already read, as an analysis of its own."""
    return open_next(fit.source, earlier, checkpoint, fit.table)


def open_afresh(inputs: Inputs, checkpoint: Checkpoint = unwatched, reading: ReadOptions = ReadOptions()) -> Analysis:
    """Analyse the first file with these reading options, dropping the added files and all other settings."""
    assert inputs.source
    table = read_table(inputs.source, reading, checkpoint)
    return analyse_table(replace(inputs, added=()), table, Settings(reading), checkpoint)


def open_example(example: Example, checkpoint: Checkpoint = unwatched) -> Analysis:
    """Open one of the examples that come with the program, with its own settings."""
    settings = EXAMPLE_SETTINGS.get(example.key, Settings())
    if example.file is None:
        return analyse(Inputs(), settings, checkpoint=checkpoint)
    source = open_source(example_path(example.file))
    inputs = Inputs(source, open_source(example_path(example.test_file)) if example.test_file else None)
    if settings.tree is None:
        return analyse_table(inputs, read_table(source, checkpoint=checkpoint), settings, checkpoint)
    return analyse(inputs, Settings(tree=named(settings.tree)), checkpoint=checkpoint)


def open_pasted(text: str, checkpoint: Checkpoint = unwatched, earlier: Analysis | None = None) -> Analysis:
    if len(text.strip().splitlines()) < 2:
        raise Problem(Text("The clipboard holds no table. Copy the rows, with their column names, and paste again."))
    return open_next(Source(str(Text("Pasted table")), text.encode(errors="replace")), earlier, checkpoint)


def open_typed(typed: TypedMatrices) -> Analysis:
    """Analyse confusion matrices that the user typed in."""
    return analyse(Inputs(), Settings(typed=typed))


def reopen(
    inputs: Inputs,
    settings: Settings,
    checkpoint: Checkpoint = unwatched,
    shown: Analysis | None = None,
    paths: Mapping[Source, Path | None] | None = None,
) -> Analysis:
    """Read each file again, from its place in `paths` or else from where it came. One with no path stays as it is.

    If any has changed, the cut-offs `shown` are kept as numbers.
    """

    def read_again(source: Source) -> Source:
        path = (paths or {}).get(source, source.path)
        read = open_source(path) if path else source
        return source if (read.path, read.content) == (source.path, source.content) else read

    checkpoint(Text("Reading the file"))
    inputs = replace(
        inputs,
        source=inputs.source and read_again(inputs.source),
        test_source=inputs.test_source and read_again(inputs.test_source),
        added=tuple(map(read_again, inputs.added)),
        new_cases=inputs.new_cases and read_again(inputs.new_cases),
    )
    if shown and (inputs.sources, settings) == (shown.inputs.sources, shown.settings):
        return shown
    if inputs.source and settings.typed and settings.typed.origin:
        table = read_table(inputs.source, settings.reading, checkpoint)
        settings = with_matrix_reread(settings, table)
    if shown and [one.checksum for one in inputs.sources] != [one.checksum for one in shown.inputs.sources]:
        settings = keeping_cutoffs(settings, shown)
    analysis = analyse(inputs, settings, checkpoint=checkpoint)
    return asking_about_scale(asking_about_costs(analysis, shown), shown) if shown else analysis


def recover(left: LeftWork, checkpoint: Checkpoint = unwatched) -> Analysis:
    """Rebuild an analysis from the recovery note of its unsaved changes."""
    checkpoint(Text("Reading the file"))
    source, test_source, *added = left.read_sources()
    inputs = Inputs(source, test_source, tuple(filter(None, added)))
    try:
        settings = decode_settings(left.stored_settings, left.version, inputs)
    except msgspec.ValidationError:
        raise Problem(Text("The note of the unsaved changes is damaged. Open the table again.")) from None
    # The note lists any file of new cases after the added files.
    count = len(settings.preparation.added)
    inputs = replace(inputs, added=inputs.added[:count], new_cases=next(iter(inputs.added[count:]), None))
    return analyse(inputs, settings, checkpoint=checkpoint)
