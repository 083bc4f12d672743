"""This form asks where a report goes, what it is called, and what it holds.

It is the left side of the export dialog, which reads the answers from `choices` and `destination`. A report has one of
three lengths: page one alone (`short` in ReportChoices), the usual report, or everything (`details`).
"""

from pathlib import Path

import msgspec
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFileDialog, QFormLayout, QLineEdit, QPlainTextEdit, QRadioButton, QWidget

from engine.analysis import Analysis
from engine.base.language import current_language
from engine.base.number_format import decimal_mark
from engine.base.problems import Problem
from engine.base.text import Text
from engine.features.outputs.document import default_title
from engine.features.registry import Features
from engine.report.contents import WORKBOOK
from engine.report.folder import new_folder
from engine.settings import ReportChoices
from gui import preferences
from gui.dialogs.export_parts import ROWS, PartsList
from gui.widgets.basics import accessible, button, caption, checkbox, column, paragraph, row
from gui.widgets.drop_down import DropDown
from gui.widgets.file_dialogs import file_dialog

# The fields of ReportChoices that carry over from the last export. Each group carries over whole or not at all.
_REMEMBERED = (("left_out", "formats", "short", "details"), ("analyst", "sign"), ("csv_decimal",))
_CSV_STYLES = (
    (".", Text("Commas, and a decimal point: 0.25,0.75")),
    (",", Text("Semicolons, and a decimal comma: 0,25;0,75")),
)


def _starting_choices(choices: ReportChoices) -> ReportChoices:
    """Return an analysis's choices, with each group that is still at its defaults taken from the last export."""
    try:
        last = msgspec.json.decode(preferences.text("report"), type=ReportChoices)
    except msgspec.DecodeError:
        return choices
    for group in _REMEMBERED:
        is_at_defaults = all(getattr(choices, name) == getattr(ReportChoices(), name) for name in group)
        if is_at_defaults:
            choices = choices.but(**{name: getattr(last, name) for name in group})
    return choices


class ExportForm(QWidget):
    """The form starts from the analysis's choices and the remembered ones, and changes no settings itself."""

    changed = Signal()  # what the report holds, and not where it goes

    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        self._analysis = analysis
        self._place = preferences.folder("export")
        chosen = self._stored = _starting_choices(analysis.settings.report)
        self.folder = accessible(QLineEdit(str(new_folder(self._place, analysis))), Text("Folder"))
        self.title = accessible(QLineEdit(chosen.title, placeholderText=str(default_title(analysis))), Text("Title"))
        self.notes = accessible(QPlainTextEdit(chosen.notes, tabChangesFocus=True), Text("Notes"))
        self.notes.setPlaceholderText(str(Text("Anything that the reader should know")))
        self.notes.setFixedHeight(3 * self.fontMetrics().height())
        self.analyst = accessible(QLineEdit(chosen.analyst, maxLength=120), Text("Analyst"))
        self.sign = checkbox(Text("Leave a line to sign"), ticked=chosen.sign)
        self.page_one = QRadioButton(caption(Text("Page one")))
        self.report = QRadioButton(caption(Text("Report")))
        self.everything = QRadioButton(caption(Text("Everything")))
        self._lengths = QButtonGroup(self)
        for length in (self.page_one, self.report, self.everything):
            self._lengths.addButton(length)
        (self.page_one if chosen.short else self.everything if chosen.details else self.report).setChecked(True)
        self._about_length = paragraph(role="faint")
        self.parts = PartsList(Features(analysis).asked(), chosen)
        self.csv_style = DropDown(Text("CSV style"), _CSV_STYLES, Text("Choose the one that the reader's Excel uses."))
        self.csv_style.select(chosen.csv_decimal or decimal_mark())
        self.localised = checkbox(
            Text("Name the files in this language"), ticked=preferences.text("file_names") != "usual"
        )
        self._form = QFormLayout(self)
        self._lay_out()
        self._show_length()
        self.started_with = self.choices()
        self._lengths.buttonToggled.connect(self._show_length)
        typed = (self.title.textChanged, self.notes.textChanged, self.analyst.textChanged)
        for signal in (*typed, self.sign.toggled, self.localised.toggled, self.parts.changed):
            signal.connect(self.changed)

    def choices(self) -> ReportChoices:
        """Return the choices as they stand.

        Of the file formats, the form sets only "xlsx". The others, which the command line can set, are kept. An
        unchanged CSV style keeps its stored value, which may be None for "follow the language".
        """
        stored = self._stored
        formats = [kind for kind in stored.formats if kind != "xlsx"] or ReportChoices().formats
        is_csv_style_unchanged = self.csv_style.value == (stored.csv_decimal or decimal_mark())
        return ReportChoices(
            self.title.text().strip(),
            self.notes.toPlainText().strip(),
            self.parts.left_out,
            (*formats, "xlsx") if self.parts.boxes[WORKBOOK].isChecked() else tuple(formats),
            stored.csv_decimal if is_csv_style_unchanged else self.csv_style.value,
            self.analyst.text().strip(),
            sign=self.sign.isChecked(),
            short=self.page_one.isChecked(),
            details=self.everything.isChecked(),
        )

    def with_typed_text(self, report: ReportChoices) -> ReportChoices:
        """Return `report` with the title, the notes and the analyst's name that were typed here."""
        report = report.but(title=self.title.text().strip(), notes=self.notes.toPlainText().strip())
        if (analyst := self.analyst.text().strip()) != self.started_with.analyst:
            report = report.but(analyst=analyst, sign=self.sign.isChecked())
        return report

    def wants_rows(self) -> bool:
        """Tell whether the user asked for the individual rows, with their names and ids, in the report."""
        return self.parts.is_written(ROWS)

    def remember(self) -> None:
        """Store the choices for the next export, without the title and the notes."""
        preferences.set_text("report", msgspec.json.encode(self.choices().but(title="", notes="")).decode())
        preferences.set_text("file_names", "local" if self.localised.isChecked() else "usual")

    def destination(self) -> Path:
        """Return the report's folder.

        A bare name is in the last used place, and the quotes that Windows copies are dropped.
        """
        if not (typed := self.folder.text().strip().strip('"')):
            raise Problem(Text("Type or choose a folder for the report."))
        return Path.home() / typed[2:] if typed.startswith("~/") else self._place / typed

    def _show_length(self) -> None:
        """Describe the chosen length, and hide the options that do not apply to page one alone."""
        alone = self.page_one.isChecked()
        if alone:
            about = Text("Page one alone, as a PDF and a picture.")
        elif self.report.isChecked():
            about = Text("A short PDF, with the main charts and tables as files.")
        else:
            about = Text("These files, and a folder of details: the full PDF, and every other chart and table.")
        self._about_length.setText(str(about))
        self.parts.show_page_one_alone(alone=alone)
        self._form.setRowVisible(self.csv_style, not alone)
        self.changed.emit()

    def _lay_out(self) -> None:
        form = self._form
        form.setContentsMargins(0, 0, 4, 0)
        form.setVerticalSpacing(8)
        form.addRow(str(Text("Folder")), row((self.folder, 1), button(Text("Choose…"), self._ask_for_place)))
        form.addRow(str(Text("Title")), self.title)
        form.addRow(str(Text("Notes")), self.notes)
        form.addRow(str(Text("Analyst")), row((self.analyst, 1), self.sign))
        lengths = row(self.page_one, self.report, self.everything, None, gap=16)
        form.addRow(str(Text("Contents")), column(lengths, self._about_length, gap=3))
        form.addRow(str(Text("Files")), self.parts)
        form.addRow(str(Text("CSV style")), self.csv_style)
        form.addRow("", self.localised)
        form.setRowVisible(self.localised, current_language() != "en")

    def _ask_for_place(self) -> None:
        dialog = file_dialog(self, Text("Where to put the report's folder"), self._place)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.fileSelected.connect(self._place_chosen)
        dialog.open()

    def _place_chosen(self, place: str) -> None:
        self._place = Path(place)
        self.folder.setText(str(new_folder(self._place, self._analysis)))
