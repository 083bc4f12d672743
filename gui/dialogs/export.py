"""This dialog exports the report. It shows the choices beside page one, and then where the report went.

The report is a folder of files: a PDF, charts and tables. Its first page is a summary, which is previewed as the
choices change. Runners work in the background, on the preview, on loading libraries and on the export. Their jobs call
a `checkpoint`, which reports progress and raises if the job was cancelled.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from engine.analysis import Analysis
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Plural, Text, withholding
from engine.features.outputs.document import build_document
from engine.report.contents import names_by_part
from engine.report.export import DrawJob, Exported, export_report
from engine.report.folder import FilesExist
from engine.report.rendering import Picture
from engine.report.summary_page import SummaryPage
from gui import preferences
from gui.dialogs.dialog import Dialog
from gui.dialogs.export_form import ExportForm
from gui.dialogs.figure_preview import Preview
from gui.runner import DRAWING, Runner
from gui.state import State
from gui.widgets.basics import button, column, framed, paragraph, row
from gui.widgets.progress import ProgressStrip
from gui.widgets.reflow import PageStack, VerticalScrollArea
from gui.widgets.signs import SignedLine

_PAUSE_MS = 400  # after the last key, before the preview is drawn again
_PREVIEW_DPI = 150
_Previewed = tuple[bytes, dict[str, list[str]]]  # page one as a PNG, and the names of each part's files


def _draw_in_turn(drawing: DrawJob, still_wanted: Callable[[], None]) -> Picture:
    """Draw while holding matplotlib's lock. `still_wanted` raises if the job was cancelled during the wait."""
    with DRAWING:
        still_wanted()
        return drawing()


def _preview(analysis: Analysis, checkpoint: Checkpoint, *, localised: bool) -> _Previewed:
    """Return page one as a PNG, with private text such as ids withheld, and the file names of each report part.

    With `localised`, the files are named in the window's language.
    """
    with withholding():
        document = build_document(analysis, checkpoint, scope="brief")
        drawing = partial(SummaryPage(document).picture, "png", _PREVIEW_DPI)
        page = _draw_in_turn(drawing, partial(checkpoint, Text("Drawing the charts")))
        return page.content, names_by_part(document, localised=localised)


def _load_pdf_libraries(_: Checkpoint) -> None:
    """Load what writes the PDF, a quarter of an export's work, while the user is still reading the form."""
    import engine.report.pdf.assembly  # noqa: F401


class ExportDialog(Dialog):
    """With the defaults, Enter writes the report to a new folder."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent, Text("Export report"), 990, 600)
        assert state.analysis
        self._state = state
        self._analysis = state.analysis
        self.exported: Exported | None = None
        self.runner = Runner(self)
        self.previewer = Runner(self)
        self._loader = Runner(self)
        self.form = ExportForm(self._analysis)
        self.preview = Preview(Text("Preview of page one"), Text("Drawing page one…"))
        self.inline_error = SignedLine()
        self.outcome = paragraph(role="lead")
        self._written = paragraph(role="faint")
        self.warnings = SignedLine(role="warning")
        self.overwrite = button(Text("Overwrite"), partial(self._export, overwrite=True))
        self._notice = framed(row((self.inline_error, 1), self.overwrite, margin=8), "problem")
        self.progress = ProgressStrip(self.runner)
        self.export = button(Text("Export"), self._export, "primary")
        self.open_folder = button(Text("Open folder"), self._open_folder, "primary")
        self.dismiss = button(Text("Cancel"), self.reject)
        self._ending = VerticalScrollArea(framed(column(self.outcome, self.warnings, self._written, None, margin=8)))
        self._side = PageStack(VerticalScrollArea(framed(column(self.form, None))), self._ending)
        self._side.setMinimumWidth(self.form.minimumSizeHint().width() + 20)
        buttons = row(self.progress, None, self.export, self.open_folder, self.dismiss)
        self.setLayout(column((row((self._side, 4), (self.preview, 3), gap=12), 1), self._notice, buttons, margin=12))
        for later in (self._notice, self.open_folder):
            later.hide()
        self.export.setDefault(True)
        self.form.title.setFocus()
        self.form.folder.textChanged.connect(self._notice.hide)  # overwriting was offered for one folder only
        self.runner.busy_changed.connect(self._busy_changed)
        self.pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self.pause.timeout.connect(self._draw_preview)
        self.form.changed.connect(self.pause.start)
        self._draw_preview()

    def done(self, result: int) -> None:
        """Stop the background work and close. The typed title, notes and analyst are kept, even on Cancel."""
        self.pause.stop()
        self.previewer.drop()
        self.runner.drop()
        settings = self._state.settings
        report = self.form.with_typed_text(settings.report)
        if report != settings.report:
            self._state.change(settings.but(report=report))
        super().done(result)

    def _as_chosen(self) -> Analysis:
        """Return a copy of the analysis whose report settings are those now in the form."""
        return replace(self._analysis, settings=self._analysis.settings.but(report=self.form.choices()))

    def _draw_preview(self) -> None:
        work = partial(_preview, self._as_chosen(), localised=self.form.localised.isChecked())
        self.previewer.run(work, self._show_preview, lambda problem: self.preview.say(problem.text))

    def _show_preview(self, previewed: _Previewed) -> None:
        page, names = previewed
        self.preview.show_picture(page)
        self.form.parts.show_files(names)
        self._loader.run(_load_pdf_libraries, lambda _: None, lambda _: None)  # the export would report any failure

    def _export(self, *, overwrite: bool = False) -> None:
        """Store the form's choices in the analysis if they were changed, and write the report in the background."""
        try:
            folder = self.form.destination()
        except Problem as problem:
            self._refused(problem)
            return
        analysis = self._as_chosen()
        was_stored = self._state.settings.report != self._analysis.settings.report  # by an attempt that failed
        if was_stored or analysis.settings.report != self.form.started_with:
            self._state.change(self._state.settings.but(report=analysis.settings.report))
        localised = self.form.localised.isChecked()
        protected_files = self._state.tables_read  # the user's tables, which no export may replace
        rows = self.form.wants_rows()

        def work(checkpoint: Checkpoint) -> Exported | FilesExist:
            try:
                return export_report(
                    analysis,
                    folder,
                    overwrite=overwrite,
                    checkpoint=checkpoint,
                    draw=_draw_in_turn,
                    brief=True,
                    localised=localised,
                    also_read=protected_files,
                    rows=rows,
                )
            except FilesExist as taken:
                return taken.with_traceback(None)

        self._notice.hide()
        self.runner.run(work, self._arrived, self._refused)

    def _arrived(self, result: Exported | FilesExist) -> None:
        """Show the finished export or, if files of the same names were in the way, offer to overwrite them."""
        if isinstance(result, Exported):
            self._succeeded(result)
            return
        question = Plural(
            "This folder already has {names}. Overwrite it, or choose another folder.",
            "This folder already has {names}. Overwrite them, or choose another folder.",
            len(result.names),
            names=result.names,
        )
        self._show_obstacle(question, may_overwrite=True)

    def _succeeded(self, exported: Exported) -> None:
        """Remember the choices for next time, and replace the form with a list of what was written."""
        self.exported = exported
        self.form.remember()
        preferences.set_folder("export", exported.folder.parent)
        where = Plural(
            "The report is ready: {n} file in\n{folder}",
            "The report is ready: {n} files in\n{folder}",
            len(exported.files),
            folder=str(exported.folder),
        )
        self.outcome.setText(str(where))
        top_level_names = dict.fromkeys(path.relative_to(exported.folder).parts[0] for path in exported.files)
        self._written.setText("\n".join(top_level_names))
        self.warnings.say("\n".join(map(str, exported.warnings)), "warning")
        self.warnings.setVisible(bool(exported.warnings))
        self._side.turn_to(self._ending)
        self.export.hide()
        self.dismiss.setText(str(Text("Close")))
        self.open_folder.show()
        self.open_folder.setDefault(True)
        self.open_folder.setFocus()

    def _refused(self, problem: Problem) -> None:
        self._show_obstacle(problem.text, may_overwrite=False)

    def _show_obstacle(self, text: Text, *, may_overwrite: bool) -> None:
        """Say why nothing was written, and offer to overwrite if that would help."""
        self.inline_error.say(text, "warning")
        self.overwrite.setVisible(may_overwrite)
        self._notice.show()
        self.form.folder.setFocus()

    def _busy_changed(self, busy: bool) -> None:
        for widget in (self.form, self.export):
            widget.setEnabled(not busy)
        self.dismiss.setVisible(not busy)
        if not busy:
            self.export.setFocus()

    def _open_folder(self) -> None:
        assert self.exported
        if QDesktopServices.openUrl(QUrl.fromLocalFile(str(self.exported.folder))):
            self.accept()
        else:
            self._show_obstacle(
                Text("No program here can show a folder. Copy its name from above."), may_overwrite=False
            )
