"""This form asks where a report goes, what it is called, and what it holds."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import msgspec
from PySide6.QtWidgets import QCheckBox, QFileDialog, QFormLayout, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from engine.analysis import Analysis
from engine.base.language import current_language
from engine.base.number_format import decimal_mark
from engine.base.problems import Problem
from engine.base.text import Text
from engine.features.outputs.document import default_title
from engine.features.registry import Features
from engine.report.folder import new_folder
from engine.settings import ReportChoices
from engine.settings.report import Format
from gui import preferences
from gui.widgets.basics import button, checkbox, row
from gui.widgets.drop_down import DropDown
from gui.widgets.file_dialogs import file_dialog

Key = TypeVar("Key")
_FORMATS: dict[Format, tuple[Text, Text]] = {
    "png": (Text("Pictures (PNG)"), Text("Each chart, and a one-page summary.")),
    "csv": (Text("Tables (CSV)"), Text("One file a table, for any spreadsheet or statistics program.")),
    "pdf": (Text("Document (PDF)"), Text("The whole report, to read or print.")),
    "xlsx": (Text("Workbook (XLSX)"), Text("Every table in one Excel file.")),
    "svg": (Text("Drawings (SVG)"), Text("Each chart, sharp at any size, for a paper or a poster.")),
}
_TABLES: tuple[Format, ...] = ("csv", "xlsx")
_ACROSS = 3
_ROWS = "rows"  # the one section that is asked for each time, and whose tick is never stored
_AT_FIRST = ReportChoices(formats=("png", "csv", "pdf"))
_REMEMBERED = (("left_out", "formats", "short"), ("analyst", "sign"), ("csv_decimal",))


def starting_choices(own: ReportChoices) -> ReportChoices:
    """Return the analysis's own choices. What it leaves open is as it was at the last export, of whichever file."""
    try:
        last = msgspec.json.decode(preferences.text("report"), type=ReportChoices)
    except msgspec.DecodeError:
        last = _AT_FIRST
    for names in _REMEMBERED:
        if all(getattr(own, name) == getattr(ReportChoices(), name) for name in names):
            own = own.but(**{name: getattr(last, name) for name in names})
    return own.but(left_out=tuple(key for key in own.left_out if key != _ROWS))


class ExportForm(QWidget):
    """The form starts from the analysis's choices and the remembered ones, and changes no settings itself."""

    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        self._analysis = analysis
        self._place = preferences.folder("export")
        chosen = self.started_with = starting_choices(analysis.settings.report)
        self.folder = QLineEdit(str(new_folder(self._place, analysis)))
        self.folder.setAccessibleName(str(Text("Folder")))
        self.title = QLineEdit(chosen.title, placeholderText=str(default_title(analysis)))
        self.notes = QPlainTextEdit(chosen.notes, tabChangesFocus=True)
        self.notes.setPlaceholderText(str(Text("Anything that the reader should know")))
        self.notes.setFixedHeight(4 * self.fontMetrics().height())
        self.analyst = QLineEdit(chosen.analyst, maxLength=120)
        self.sign = checkbox(Text("Leave a line to sign"), ticked=chosen.sign)
        lengths = ((False, Text("The full report")), (True, Text("The short report: page one alone, as PDF and PNG")))
        self.length = DropDown(Text("Report"), lengths)
        self.length.select(chosen.short)
        titles = Features(analysis).section_titles()
        self._has_rows = titles.pop(_ROWS, None) is not None
        self.rows = checkbox(
            Text("Include every row, with its names and ids, in the tables (this time only)"),
            ticked=False,
            tip=Text("Without this, the report holds counts only, and names no person and no id."),
        )
        self.localised = checkbox(
            Text("Name the files in this language"), ticked=preferences.text("file_names") != "usual"
        )
        self.sections = {key: checkbox(title, ticked=key not in chosen.left_out) for key, title in titles.items()}
        self.formats = {
            key: checkbox(name, ticked=key in chosen.formats, tip=tip) for key, (name, tip) in _FORMATS.items()
        }
        styles = (
            (".", Text("Commas, and a decimal point: 0.25,0.75")),
            (",", Text("Semicolons, and a decimal comma: 0,25;0,75")),
        )
        self.csv_style = DropDown(Text("CSV style"), styles, Text("Choose the one that the reader's Excel uses."))
        self.csv_style.select(chosen.csv_decimal or decimal_mark())
        self._lay_out()
        for kind in _TABLES:
            self.formats[kind].toggled.connect(self._enable)
        self.length.picked.connect(self._enable)
        self._enable()

    def choices(self) -> ReportChoices:
        """Return the choices as they stand, or raise a Problem if they leave nothing to write."""
        before = self.started_with
        formats = _ticked(self.formats)
        sections = _ticked(self.sections)
        if not self.length.value and not (formats and (sections or self.wants_rows())):
            raise Problem(Text("Tick at least one section and one format."))
        left_out = {*before.left_out, *self.sections} - {*sections, _ROWS}
        unchanged = self.csv_style.value == (before.csv_decimal or decimal_mark())
        return ReportChoices(
            self.title.text().strip(),
            self.notes.toPlainText().strip(),
            tuple(sorted(left_out)),
            formats,
            before.csv_decimal if unchanged else self.csv_style.value,
            self.analyst.text().strip(),
            sign=self.sign.isChecked(),
            short=self.length.value,
        )

    def with_typed_text(self, report: ReportChoices) -> ReportChoices:
        """Return `report` with the title, the notes and the analyst's name that were typed here."""
        report = report.but(title=self.title.text().strip(), notes=self.notes.toPlainText().strip())
        if (analyst := self.analyst.text().strip()) != self.started_with.analyst:
            report = report.but(analyst=analyst, sign=self.sign.isChecked())
        return report

    def wants_rows(self) -> bool:
        return self.rows.isChecked() and self._takes_rows()

    def _takes_rows(self) -> bool:
        return not self.length.value and any(self.formats[kind].isChecked() for kind in _TABLES)

    def remember(self) -> None:
        """Store the choices for the next export, without the title and the notes."""
        preferences.set_text("report", msgspec.json.encode(self.choices().but(title="", notes="")).decode())
        preferences.set_text("file_names", "local" if self.localised.isChecked() else "usual")

    def _enable(self) -> None:
        for box in (*self.sections.values(), *self.formats.values()):
            box.setEnabled(not self.length.value)
        self.rows.setEnabled(self._takes_rows())
        self.csv_style.setEnabled(self.formats["csv"].isChecked() and not self.length.value)

    def destination(self) -> Path:
        """Return the report's folder.

        A bare name is in the last used place, and the quotes that Windows copies are dropped.
        """
        if not (typed := self.folder.text().strip().strip('"')):
            raise Problem(Text("Type or choose a folder for the report."))
        return Path.home() / typed[2:] if typed.startswith("~/") else self._place / typed

    def _lay_out(self) -> None:
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(8)
        form.addRow(str(Text("Folder")), row((self.folder, 1), button(Text("Choose…"), self._ask_for_place)))
        for name, field in ((Text("Title"), self.title), (Text("Notes"), self.notes)):
            field.setAccessibleName(str(name))
            form.addRow(str(name), field)
        self.analyst.setAccessibleName(str(Text("Analyst")))
        form.addRow(str(Text("Analyst")), row((self.analyst, 1), self.sign))
        form.addRow(str(Text("Report")), row(self.length, None))
        form.addRow(str(Text("Sections")), _in_columns(self.sections))
        form.addRow(str(Text("Formats")), _in_columns(self.formats))
        form.addRow(str(Text("Rows")), self.rows)
        form.setRowVisible(self.rows, self._has_rows)
        form.addRow(str(Text("CSV style")), row(self.csv_style, None))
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


def _ticked(boxes: Mapping[Key, QCheckBox]) -> tuple[Key, ...]:
    return tuple(key for key, box in boxes.items() if box.isChecked())


def _in_columns(boxes: Mapping[Key, QCheckBox]) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(4)
    for place, box in enumerate(boxes.values()):
        grid.addWidget(box, *divmod(place, _ACROSS))
        grid.setColumnStretch(place % _ACROSS, 1)
    return grid
