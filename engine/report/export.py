"""A report's folder is written here, in the chosen formats."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import get_args

from engine.analysis import Analysis
from engine.base.files import destination, is_among, protect_inputs
from engine.base.problems import Problem
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text, withholding
from engine.data.threads import ThreadPool
from engine.features.blocks import Chart, Grid, Listing
from engine.features.outputs.document import Document, build_document
from engine.report.csv_file import stream_csv
from engine.report.folder import leftovers_warning, local_names, writing_all_or_none
from engine.report.fonts import missing_letters_warning
from engine.report.pictures import picture
from engine.report.rendering import Picture
from engine.report.summary_page import summary_picture
from engine.settings.report import Format

DrawJob = Callable[[], Picture]
Drawer = Callable[[DrawJob, Callable[[], None]], Picture]
"""A drawer has a figure drawn. While it waits, it calls a function that raises if the export was cancelled."""
Writer = Callable[[Path, Checkpoint], None]
_ALONG = "along"  # in the scratch folder, where each of the report's own names has an ending


@dataclass(frozen=True)
class Exported:
    """This tells where a report went, and what the user should know about it."""

    folder: Path
    files: tuple[Path, ...]
    warnings: tuple[Text, ...]


def _draw_here(drawing: DrawJob, _: Callable[[], None]) -> Picture:
    return drawing()


def export_report(
    analysis: Analysis,
    folder: Path,
    *,
    overwrite: bool = False,
    checkpoint: Checkpoint = unwatched,
    draw: Drawer = _draw_here,
    localised: bool = False,
    also_read: Iterable[Path | None] = (),
    rows: bool = False,
    along: tuple[Path, Writer] | None = None,
) -> Exported:
    """Write what `analysis.settings.report` asks for. Raises `FilesExist` in place of overwriting unasked.

    Each figure goes through `draw`, which the window uses to keep matplotlib on its own thread.
    `localised` names the files in the language in use. No file that was read is replaced.
    Nothing private is written, unless `rows` asks for the tables that hold rows and ids. That is no setting, so that
    no later export inherits it. `along` is another file, which is written together with the report or not at all.
    """
    with withholding():
        files = _FileWriters(build_document(analysis, checkpoint, rows=rows), draw, rows=rows)
        writers = files.writers(localised=localised)
    if not writers:
        raise Problem(Text("The chosen sections have nothing in the chosen formats. Choose more of either."))
    read = (*analysis.inputs.paths, *filter(None, also_read))
    paths = {name: folder / name for name in writers}
    own = tuple(paths.values())
    if along:
        _check_apart(along[0], folder, own)
        paths[_ALONG] = along[0]
    protect_inputs(read, *paths.values())
    with writing_all_or_none(folder, paths, overwrite=overwrite) as scratch, files.encoder, withholding():
        for place, (name, write) in enumerate(writers.items()):
            doing = Text("Writing {name}", name=name)
            step = partial(_step, checkpoint, doing, place, len(writers))
            step(doing)
            write(scratch / name, step)
        files.finish()
        if along:
            with withholding(withheld=False):
                along[1](scratch / _ALONG, checkpoint)
        checkpoint(Text("Finishing"), 1.0)
    warnings = [
        *files.warnings,
        missing_letters_warning(files.missing_letters) if files.missing_letters else None,
        leftovers_warning(folder, list(writers), get_args(Format), read),
    ]
    return Exported(folder, own, tuple(filter(None, warnings)))


def _check_apart(other: Path, folder: Path, own: tuple[Path, ...]) -> None:
    """Refuse a path that the report needs.

    Letter case is put aside, since many disks take `Metrics.csv` for `metrics.csv`.
    """
    taken = {str(destination(path)).casefold() for path in (*own, folder, *destination(folder).parents)}
    if str(destination(other)).casefold() in taken or is_among(other, own):
        raise Problem(Text("The report itself needs {path}. Save under another name.", path=str(other)))


def _step(
    checkpoint: Checkpoint, writing: Text, place: int, files: int, doing: Text, done: float | None = None
) -> None:
    """Report one file's progress as a share of the whole report's."""
    checkpoint(writing, (place + (done or 0)) / files)


class _FileWriters:
    """This holds the writer of each file, and gathers what the writers have to tell the user."""

    def __init__(self, document: Document, draw: Drawer, *, rows: bool) -> None:
        self._document = document
        self._draw = draw
        self._rows = rows
        self.missing_letters: set[str] = set()
        self.warnings: list[Text] = []
        self.encoder = ThreadPool(1)  # compresses one picture while the next is drawn
        self._encoding: list[Future[int]] = []

    def writers(self, *, localised: bool) -> dict[str, Writer]:
        """Return each file's writer under the file's name, which is in the language in use if `localised`."""
        files = list(self._files())
        if localised:
            self._document = replace(self._document, file_names=local_names({name: title for name, title, _ in files}))
        return {self._document.file_name(name): write for name, _, write in files}

    def finish(self, but: int = 0) -> None:
        """Wait for the pictures that are being written, but for so many of the newest."""
        while len(self._encoding) > but:
            self._encoding.pop(0).result()

    def _files(self) -> Iterator[tuple[str, Text, Writer]]:
        """Yield the usual name, the title and the writer of each file that was asked for."""
        document = self._document
        formats = ("png", "pdf") if document.choices.short else document.choices.formats
        if "png" in formats and document.page_one:
            yield "summary.png", Text("Summary"), partial(self._picture, partial(summary_picture, document, "png"))
        for kind in ("png", "svg"):
            for chart in document.blocks(Chart) if kind in formats else ():
                choices = document.figure(chart).but(kind=kind)
                drawing = partial(picture, chart, choices, document.stamp, document.origin)
                yield f"{chart.key}.{kind}", chart.title, partial(self._picture, drawing)
        for table in document.tables() if "csv" in formats else ():
            yield f"{table.key}.csv", table.title, partial(self._csv, table)
        if "pdf" in formats:
            yield "report.pdf", Text("Report"), self._pdf
        if "xlsx" in formats:
            yield "report.xlsx", Text("Report"), self._workbook

    def _drawn(self, checkpoint: Checkpoint, drawing: DrawJob, done: float = 0.0) -> Picture:
        still_wanted = partial(checkpoint, Text("Drawing the charts"), done)
        still_wanted()
        drawn = self._draw(drawing, still_wanted)
        self.missing_letters |= drawn.missing_letters
        return drawn

    def _picture(self, drawing: DrawJob, path: Path, checkpoint: Checkpoint) -> None:
        drawn = self._drawn(checkpoint, drawing)
        self.finish(but=1)
        try:
            self._encoding.append(self.encoder.submit(lambda: path.write_bytes(drawn.content)))
        except RuntimeError as error:  # no room for the thread's stack
            raise MemoryError from error

    def _csv(self, table: Grid | Listing, path: Path, checkpoint: Checkpoint) -> None:
        with path.open("wb") as file, withholding(withheld=not self._rows):
            stream_csv(file, table, self._document.choices.csv_decimal, checkpoint)

    def _pdf(self, path: Path, checkpoint: Checkpoint) -> None:
        from engine.report.pdf.assembly import write_pdf

        self.missing_letters |= write_pdf(path, self._document, partial(self._drawn, checkpoint), checkpoint)

    def _workbook(self, path: Path, checkpoint: Checkpoint) -> None:
        from engine.report.workbook import write_workbook

        with withholding(withheld=not self._rows):
            self.warnings += write_workbook(path, self._document, checkpoint)
