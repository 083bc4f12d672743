"""The choices of a report: where it goes, what it is called, and what it holds."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QCheckBox, QFileDialog, QFormLayout, QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from engine.analysis import Analysis
from engine.number_format import decimal_mark
from engine.present.sections.contents import section_titles
from engine.present.sections.document import default_title
from engine.problems import Problem
from engine.report.folder import new_folder
from engine.settings import ReportChoices
from engine.settings.analysis import Format
from engine.text import Text
from gui import preferences
from gui.widgets.basics import button, caption, row, tooltip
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
_ACROSS = 3


class ExportForm(QWidget):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        self._analysis, self._place = analysis, preferences.folder("export")
        chosen = analysis.settings.report
        self.folder = QLineEdit(str(new_folder(self._place, analysis)))
        self.folder.setAccessibleName(str(Text("Folder")))
        self.title = QLineEdit(chosen.title, placeholderText=str(default_title(analysis)))
        self.notes = QPlainTextEdit(chosen.notes, tabChangesFocus=True)
        self.notes.setPlaceholderText(str(Text("Anything that the reader should know")))
        self.notes.setFixedHeight(5 * self.fontMetrics().height())
        self.sections = {
            key: _tick(title, key not in chosen.left_out) for key, title in section_titles(analysis).items()
        }
        self.formats = {key: _tick(name, key in chosen.formats, tip) for key, (name, tip) in _FORMATS.items()}
        styles = (
            (".", Text("Commas, and a decimal point: 0.25,0.75")),
            (",", Text("Semicolons, and a decimal comma: 0,25;0,75")),
        )
        self.csv_style = DropDown(Text("CSV style"), styles, Text("Choose the one that the reader's Excel uses."))
        self.csv_style.select(chosen.csv_decimal or decimal_mark())
        self.csv_style.setEnabled(self.formats["csv"].isChecked())
        self.formats["csv"].toggled.connect(self.csv_style.setEnabled)
        self._lay_out()

    def choices(self) -> ReportChoices:
        before = self._analysis.settings.report
        formats = _ticked(self.formats)
        if not formats or not _ticked(self.sections):
            raise Problem(Text("Tick at least one section and one format."))
        left_out = {*before.left_out, *self.sections} - set(_ticked(self.sections))
        unchanged = self.csv_style.value == (before.csv_decimal or decimal_mark())
        return ReportChoices(
            self.title.text().strip(),
            self.notes.toPlainText().strip(),
            tuple(sorted(left_out)),
            formats,
            before.csv_decimal if unchanged else self.csv_style.value,
        )

    def destination(self) -> Path:
        """A bare name is a folder in the last used place. Windows copies a path with quotes around it."""
        if not (typed := self.folder.text().strip().strip('"')):
            raise Problem(Text("Type or choose a folder for the report."))
        return Path.home() / typed[2:] if typed.startswith("~/") else self._place / typed

    def _lay_out(self) -> None:
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(12)
        form.addRow(str(Text("Folder")), row((self.folder, 1), button(Text("Choose…"), self._ask_for_place)))
        for name, field in ((Text("Title"), self.title), (Text("Notes"), self.notes)):
            field.setAccessibleName(str(name))
            form.addRow(str(name), field)
        form.addRow(str(Text("Sections")), _in_columns(self.sections))
        form.addRow(str(Text("Formats")), _in_columns(self.formats))
        form.addRow(str(Text("CSV style")), row(self.csv_style, None))

    def _ask_for_place(self) -> None:
        dialog = file_dialog(self, Text("Where to put the report's folder"), self._place)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.fileSelected.connect(self._place_chosen)
        dialog.open()

    def _place_chosen(self, place: str) -> None:
        self._place = Path(place)
        self.folder.setText(str(new_folder(self._place, self._analysis)))


def _tick(title: Text, ticked: bool, tip: Text | None = None) -> QCheckBox:
    box = QCheckBox(caption(title))
    box.setChecked(ticked)
    box.setToolTip(tooltip(tip))
    return box


def _ticked(boxes: Mapping[Key, QCheckBox]) -> tuple[Key, ...]:
    return tuple(key for key, box in boxes.items() if box.isChecked())


def _in_columns(boxes: Mapping[Key, QCheckBox]) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(4)
    for place, box in enumerate(boxes.values()):
        grid.addWidget(box, *divmod(place, _ACROSS))
        grid.setColumnStretch(place % _ACROSS, 1)
    return grid
