"""Each way of starting an analysis from the window.

The work is imported inside each function, on the job's thread: the empty window loads this module.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from engine.data.source import Source, open_source
from engine.examples import Example, example_path
from engine.problems import Problem
from engine.progress import Checkpoint, unwatched
from engine.settings import ReadOptions, Settings, TypedMatrices
from engine.text import Text

if TYPE_CHECKING:
    from engine.analysis import Analysis, Inputs


def open_file(
    path: Path,
    checkpoint: Checkpoint = unwatched,
    earlier: "Analysis | None" = None,
    reading: ReadOptions | None = None,
) -> "Analysis":
    """A table or a saved analysis."""
    from engine.analysis import Inputs, open_analysis
    from engine.storage.saved_analysis import is_saved_analysis, load_analysis

    if is_saved_analysis(path):
        return resume(*load_analysis(path, checkpoint), checkpoint)
    checkpoint(Text("Reading the file"))
    if reading:
        return open_afresh(Inputs(open_source(path)), checkpoint, reading)
    return open_analysis(open_source(path), checkpoint, earlier)


def open_afresh(
    inputs: "Inputs", checkpoint: Checkpoint = unwatched, reading: ReadOptions = ReadOptions()
) -> "Analysis":
    from engine.analysis import analyse_table
    from engine.data.formats import read_table

    assert inputs.source
    return analyse_table(inputs, read_table(inputs.source, reading, checkpoint), Settings(reading), checkpoint)


def open_example(example: Example, checkpoint: Checkpoint = unwatched) -> "Analysis":
    from engine.analysis import Inputs

    if example.file is None:
        return resume(Inputs(), example.settings, checkpoint)
    test_source = open_source(example_path(example.test_file)) if example.test_file else None
    return open_afresh(Inputs(open_source(example_path(example.file)), test_source), checkpoint)


def open_pasted(text: str, checkpoint: Checkpoint = unwatched, earlier: "Analysis | None" = None) -> "Analysis":
    from engine.analysis import open_analysis

    if len(text.strip().splitlines()) < 2:
        raise Problem(Text("The clipboard holds no table. Copy the rows, with their column names, and paste again."))
    return open_analysis(Source(str(Text("Pasted table")), text.encode(errors="replace")), checkpoint, earlier)


def open_typed(typed: TypedMatrices) -> "Analysis":
    from engine.analysis import Inputs

    return resume(Inputs(), Settings(typed=typed))


def reopen(inputs: "Inputs", settings: Settings, checkpoint: Checkpoint = unwatched) -> "Analysis":
    """Read the files again from where they came."""
    from engine.analysis import Inputs

    def again(source: Source | None) -> Source | None:
        return open_source(source.path) if source and source.path else source

    return resume(Inputs(again(inputs.source), again(inputs.test_source)), settings, checkpoint)


def resume(inputs: "Inputs", settings: Settings, checkpoint: Checkpoint = unwatched) -> "Analysis":
    from engine.analysis import analyse

    return analyse(inputs, settings, checkpoint=checkpoint)
