"""Export an analysis as a folder of pictures, CSV files, a PDF and a workbook, for the window and the command line.

`export_report` lists the files, writes each into a scratch folder, and moves them all into place at the end. A listed
`ReportFile` holds one block (a chart or a table) or, without one, the whole `Document`. Page one is the report's
one-page summary. A `Checkpoint` reports progress, and raises if the user has cancelled. Inside `withholding()`,
sentences leave out the names and ids of people.
"""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast, get_args

from engine.analysis import Analysis
from engine.base.files import destination, is_among, protect_inputs
from engine.base.problems import Problem
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text, withholding
from engine.data.threads import ThreadPool
from engine.features.blocks import Chart, Grid, Listing
from engine.features.outputs.document import Document
from engine.report.contents import ReportFile, chosen_files, every_file, in_own_language
from engine.report.csv_file import stream_csv
from engine.report.folder import leftovers_warning, writing_all_or_none
from engine.report.fonts import missing_letters_warning
from engine.report.pictures import picture
from engine.report.rendering import Picture
from engine.report.summary_page import SummaryPage
from engine.settings.report import Format, PictureKind

DrawJob = Callable[[], Picture]
Drawer = Callable[[DrawJob, Callable[[], None]], Picture]
"""A drawer has a figure drawn. While it waits, it calls a function that raises if the export was cancelled."""
Writer = Callable[[Path, Checkpoint], None]
_ALONG = "along"  # the scratch name of the `along` file; no report file clashes, as all have an extension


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
    brief: bool = False,
    localised: bool = False,
    also_read: Iterable[Path | None] = (),
    rows: bool = False,
    along: tuple[Path, Writer] | None = None,
    more: Mapping[str, Writer] | None = None,
) -> Exported:
    """Write what `analysis.settings.report` asks for. Raises `FilesExist` in place of overwriting unasked.

    Each figure goes through `draw`, which the window uses to keep matplotlib on its own thread.
    `brief` writes the files chosen in the export dialog. Without it, every chart and table goes into the one folder.
    `localised` names the files in the language in use. No input file is replaced, nor any in `also_read`.
    Nothing private is written, unless `rows` asks for the tables that hold rows and ids. That is no setting, so that
    no later export inherits it. `along` is another file, which is written together with the report or not at all.
    `more` are further files of the folder, by name.
    """
    with withholding():
        listed = (chosen_files if brief else every_file)(analysis, checkpoint, rows=rows)
        if localised:
            listed = in_own_language(listed)
    files = _FileWriters(draw, rows=rows)
    writers: dict[str, Writer] = {file.name: partial(files.write, file) for file in listed}
    writers.update(more or {})
    if not writers:
        nothing = Text("The chosen sections have nothing in the chosen formats. Choose more of either.")
        raise Problem(Text("Tick at least one file.") if brief else nothing)
    input_paths = (*analysis.inputs.paths, *filter(None, also_read))
    paths = {name: folder / name for name in writers}
    report_paths = tuple(paths.values())
    if along:
        _check_apart(along[0], folder, report_paths)
        paths[_ALONG] = along[0]
    protect_inputs(input_paths, *paths.values())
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
        leftovers_warning(folder, list(writers), get_args(Format), input_paths),
    ]
    return Exported(folder, report_paths, tuple(filter(None, warnings)))


def _check_apart(other: Path, folder: Path, report_paths: tuple[Path, ...]) -> None:
    """Refuse `other` if it is one of the report's files, or a folder above one.

    Letter case is ignored, since many disks take `Metrics.csv` for `metrics.csv`.
    """
    taken = {
        str(destination(path)).casefold()
        for path in (*report_paths, *(path.parent for path in report_paths), *destination(folder).parents)
    }
    if str(destination(other)).casefold() in taken or is_among(other, report_paths):
        raise Problem(Text("The report itself needs {path}. Save under another name.", path=str(other)))


def _step(
    checkpoint: Checkpoint, writing: Text, place: int, files: int, doing: Text, done: float | None = None
) -> None:
    """Report one file's progress as a share of the whole report's."""
    checkpoint(writing, (place + (done or 0)) / files)


class _FileWriters:
    """This writes each kind of file, and gathers what the writers have to tell the user."""

    def __init__(self, draw: Drawer, *, rows: bool) -> None:
        self._draw = draw
        self._rows = rows
        self.missing_letters: set[str] = set()
        self.warnings: list[Text] = []
        self.encoder = ThreadPool(1)  # compresses one picture while the next is drawn
        self._encoding: list[Future[int]] = []
        self._page_one: SummaryPage | None = None

    def write(self, file: ReportFile, path: Path, checkpoint: Checkpoint) -> None:
        """Write one file. A picture may still be on its way until `finish` returns."""
        document = file.document
        if isinstance(file.block, Chart):
            choices = document.figure(file.block).but(kind=cast("PictureKind", file.kind))
            self._picture(partial(picture, file.block, choices, document.stamp, document.origin), path, checkpoint)
        elif file.block is not None:
            self._csv(document, file.block, path, checkpoint)
        elif file.kind == "png":
            self._picture(partial(self._page_one_of(document).picture, "png"), path, checkpoint)
        elif file.kind == "pdf":
            self._pdf(document, path, checkpoint)
        else:
            self._workbook(document, path, checkpoint)

    def finish(self, most_pending: int = 0) -> None:
        """Wait, oldest first, until at most `most_pending` pictures are still being compressed and written."""
        while len(self._encoding) > most_pending:
            self._encoding.pop(0).result()

    def _page_one_of(self, document: Document) -> SummaryPage:
        """Return page one, which is laid out once for the picture and the PDF."""
        if self._page_one is None or self._page_one.document.page_one is not document.page_one:
            self._page_one = SummaryPage(document)
        return self._page_one

    def _drawn(self, checkpoint: Checkpoint, drawing: DrawJob, done: float = 0.0) -> Picture:
        still_wanted = partial(checkpoint, Text("Drawing the charts"), done)
        still_wanted()
        drawn = self._draw(drawing, still_wanted)
        self.missing_letters |= drawn.missing_letters
        return drawn

    def _picture(self, drawing: DrawJob, path: Path, checkpoint: Checkpoint) -> None:
        drawn = self._drawn(checkpoint, drawing)
        self.finish(most_pending=2)
        self._encoding.append(self.encoder.submit(lambda: path.write_bytes(drawn.content)))

    def _csv(self, document: Document, table: Grid | Listing, path: Path, checkpoint: Checkpoint) -> None:
        with path.open("wb") as file, withholding(withheld=not self._rows):
            stream_csv(file, table, document.choices.csv_decimal, checkpoint)

    def _pdf(self, document: Document, path: Path, checkpoint: Checkpoint) -> None:
        from engine.report.pdf.assembly import write_pdf

        draw = partial(self._drawn, checkpoint)
        self.missing_letters |= write_pdf(path, document, self._page_one_of(document), draw, checkpoint)

    def _workbook(self, document: Document, path: Path, checkpoint: Checkpoint) -> None:
        from engine.report.workbook import write_workbook

        with withholding(withheld=not self._rows):
            self.warnings += write_workbook(path, document, checkpoint)
