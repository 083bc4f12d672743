"""Writing a report's folder, in the chosen formats."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import get_args

from engine.analysis import Analysis
from engine.files import protect_inputs
from engine.present.blocks import Chart, Grid, Listing
from engine.present.sections.document import Document, build_document
from engine.problems import Problem
from engine.progress import Checkpoint, unwatched
from engine.report.csv_file import stream_csv
from engine.report.folder import filling, leftovers_warning
from engine.report.fonts import missing_letters_warning
from engine.report.pictures import Picture, bare_picture, picture
from engine.report.summary_page import summary_picture
from engine.settings.analysis import Format
from engine.text import Text

Drawing = Callable[[], Picture]
Drawer = Callable[[Drawing, Callable[[], None]], Picture]
"""Has a figure drawn. While it waits, it calls the function given, which raises if the export was cancelled."""
Writer = Callable[[Path, Checkpoint], None]


@dataclass(frozen=True)
class Exported:
    folder: Path
    files: tuple[Path, ...]
    warnings: tuple[Text, ...]


def _here(drawing: Drawing, _: Callable[[], None]) -> Picture:
    return drawing()


def export_report(
    analysis: Analysis,
    folder: Path,
    overwrite: bool = False,
    checkpoint: Checkpoint = unwatched,
    draw: Drawer = _here,
) -> Exported:
    """Write what `analysis.settings.report` asks for. Raises `FilesExist` in place of overwriting unasked.

    Each figure goes through `draw`, which the window uses to keep matplotlib on its own thread.
    """
    files = _Files(build_document(analysis, checkpoint), draw)
    writers = files.writers(analysis.settings.report.formats)
    if not writers:
        raise Problem(Text("The chosen sections have nothing in the chosen formats. Choose more of either."))
    read = analysis.inputs.paths
    protect_inputs(read, *(folder / name for name in writers))
    with filling(folder, list(writers), overwrite) as scratch:
        for place, (name, write) in enumerate(writers.items()):
            doing = Text("Writing {name}", name=name)
            step = partial(_step, checkpoint, doing, place, len(writers))
            step(doing)
            write(scratch / name, step)
        checkpoint(Text("Finishing"), 1.0)
    warnings = [
        *files.warnings,
        missing_letters_warning(files.missing_letters) if files.missing_letters else None,
        leftovers_warning(folder, list(writers), get_args(Format), read),
    ]
    return Exported(folder, tuple(folder / name for name in writers), tuple(filter(None, warnings)))


def _step(
    checkpoint: Checkpoint, writing: Text, place: int, files: int, doing: Text, done: float | None = None
) -> None:
    """One file's progress, as a share of the whole report's."""
    checkpoint(writing, (place + (done or 0)) / files)


class _Files:
    """Each file's writer, and what the writers have to tell the user."""

    def __init__(self, document: Document, draw: Drawer) -> None:
        self._document, self._draw = document, draw
        self.missing_letters: set[str] = set()
        self.warnings: list[Text] = []

    def writers(self, formats: tuple[Format, ...]) -> dict[str, Writer]:
        document = self._document
        writers: dict[str, Writer] = {}
        if "png" in formats and document.summary:
            writers["summary.png"] = partial(self._picture, partial(summary_picture, document))
        for kind in ("png", "svg"):
            for chart in document.blocks(Chart) if kind in formats else ():
                drawing = partial(picture, chart, kind, document.stamp, document.origin)
                writers[f"{chart.key}.{kind}"] = partial(self._picture, drawing)
        if "csv" in formats:
            writers |= {f"{table.key}.csv": partial(self._csv, table) for table in document.tables()}
        if "pdf" in formats:
            writers["report.pdf"] = self._pdf
        if "xlsx" in formats:
            writers["report.xlsx"] = self._workbook
        return writers

    def _drawn(self, drawing: Drawing, checkpoint: Checkpoint, done: float) -> bytes:
        still_wanted = partial(checkpoint, Text("Drawing the charts"), done)
        still_wanted()
        drawn = self._draw(drawing, still_wanted)
        self.missing_letters |= drawn.missing_letters
        return drawn.content

    def _picture(self, drawing: Drawing, path: Path, checkpoint: Checkpoint) -> None:
        path.write_bytes(self._drawn(drawing, checkpoint, 0.0))

    def _csv(self, table: Grid | Listing, path: Path, checkpoint: Checkpoint) -> None:
        with path.open("wb") as file:
            stream_csv(file, table, self._document.csv_decimal, checkpoint)

    def _pdf(self, path: Path, checkpoint: Checkpoint) -> None:
        from engine.report.pdf.pages import write_pdf

        pictures, charts = {}, self._document.blocks(Chart)
        for place, chart in enumerate(charts):
            pictures[chart.key] = self._drawn(partial(bare_picture, chart), checkpoint, place / (len(charts) + 1))
        last_step = partial(_step, checkpoint, Text("Finishing"), len(charts), len(charts) + 1)
        self.missing_letters |= write_pdf(path, self._document, pictures, last_step)

    def _workbook(self, path: Path, checkpoint: Checkpoint) -> None:
        from engine.report.workbook import write_workbook

        self.warnings += write_workbook(path, self._document, checkpoint)
