"""This dialog exports the report. It shows the choices, then the progress, and then where the report went."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Plural, Text
from engine.report.export import DrawJob, Exported, export_report
from engine.report.folder import FilesExist
from engine.report.rendering import Picture
from gui import preferences
from gui.dialogs.dialog import Dialog
from gui.dialogs.export_form import ExportForm, starting_choices
from gui.runner import DRAWING, Runner
from gui.state import State
from gui.widgets.basics import button, column, framed, paragraph, row
from gui.widgets.progress import ProgressStrip
from gui.widgets.signs import SignedLine

_WIDTH = 680


def _draw_in_turn(drawing: DrawJob, still_wanted: Callable[[], None]) -> Picture:
    with DRAWING:
        still_wanted()
        return drawing()


class ExportDialog(Dialog):
    """With the defaults, Enter writes the report to a new folder."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent, Text("Export report"))
        assert state.analysis
        self._state = state
        self._analysis = state.analysis
        self.exported: Exported | None = None
        self.runner = Runner(self)
        self.form = ExportForm(self._analysis)
        self.inline_error = SignedLine()
        self.model_result = paragraph(role="lead")
        self.warnings = SignedLine(role="warning")
        self.overwrite = button(Text("Overwrite"), partial(self._export, overwrite=True))
        self._notice = framed(row((self.inline_error, 1), self.overwrite, margin=8), "problem")
        self.progress = ProgressStrip(self.runner)
        self.export = button(Text("Export"), self._export, "primary")
        self.open_folder = button(Text("Open folder"), self._open_folder, "primary")
        self.dismiss = button(Text("Close"), self.reject)
        buttons = row(self.progress, None, self.export, self.open_folder, self.dismiss)
        self.setLayout(
            column(self.form, self.model_result, self.warnings, self._notice, None, buttons, margin=10, gap=6)
        )
        for later in (self.model_result, self.warnings, self._notice, self.open_folder):
            later.hide()
        self.export.setDefault(True)
        self.form.title.setFocus()
        self.form.folder.textChanged.connect(self._withdraw_notice)
        self.runner.busy_changed.connect(self._busy_changed)
        self._fit()

    def done(self, result: int) -> None:
        """Close, and keep what was typed for the reader with the analysis, however the dialog is left."""
        self.runner.drop()
        settings = self._state.settings
        report = self.form.with_typed_text(settings.report)
        if report != settings.report:
            self._state.change(settings.but(report=report))
        super().done(result)

    def _export(self, *, overwrite: bool = False) -> None:
        try:
            choices = self.form.choices()
            folder = self.form.destination()
        except Problem as problem:
            self._refused(problem)
            return
        if choices != starting_choices(self._state.settings.report):
            self._state.change(self._state.settings.but(report=choices))
        analysis = replace(self._analysis, settings=self._analysis.settings.but(report=choices))
        localised = self.form.localised.isChecked()
        read = self._state.tables_read
        rows = self.form.wants_rows()

        def work(checkpoint: Checkpoint) -> Exported | FilesExist:
            try:
                return export_report(
                    analysis,
                    folder,
                    overwrite=overwrite,
                    checkpoint=checkpoint,
                    draw=_draw_in_turn,
                    localised=localised,
                    also_read=read,
                    rows=rows,
                )
            except FilesExist as taken:
                return taken.with_traceback(None)

        self._withdraw_notice()
        self.runner.run(work, self._arrived, self._refused)

    def _arrived(self, result: Exported | FilesExist) -> None:
        if isinstance(result, Exported):
            self._succeeded(result)
            return
        question = Plural(
            "This folder already has {names}. Overwrite it, or choose another folder.",
            "This folder already has {names}. Overwrite them, or choose another folder.",
            len(result.names),
            names=result.names,
        )
        self._object(question, may_overwrite=True)

    def _succeeded(self, exported: Exported) -> None:
        self.exported = exported
        self.form.remember()
        preferences.set_folder("export", exported.folder.parent)
        where = Plural(
            "The report is ready: {n} file in\n{folder}",
            "The report is ready: {n} files in\n{folder}",
            len(exported.files),
            folder=str(exported.folder),
        )
        self.model_result.setText(str(where))
        self.warnings.say("\n".join(map(str, exported.warnings)), "warning")
        self.warnings.setVisible(bool(exported.warnings))
        self.form.hide()
        self.export.hide()
        self.model_result.show()
        self.open_folder.show()
        self.open_folder.setDefault(True)
        self.open_folder.setFocus()
        self._fit()

    def _refused(self, problem: Problem) -> None:
        self._object(problem.text, may_overwrite=False)

    def _object(self, text: Text, *, may_overwrite: bool) -> None:
        """Say why nothing was written, and offer to overwrite if that would help."""
        self.inline_error.say(text, "warning")
        self.overwrite.setVisible(may_overwrite)
        self._notice.show()
        self.form.folder.setFocus()
        self._fit()

    def _withdraw_notice(self) -> None:
        """Hide the notice, since overwriting was offered for one folder and not for the next that is typed."""
        self._notice.hide()
        self._fit()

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
            self._object(Text("No program here can show a folder. Copy its name from above."), may_overwrite=False)

    def _fit(self) -> None:
        layout = self.layout()
        assert layout
        layout.activate()
        width = max(_WIDTH, self.width(), layout.minimumSize().width())
        self.resize(width, max(layout.totalHeightForWidth(width), layout.minimumSize().height()))
