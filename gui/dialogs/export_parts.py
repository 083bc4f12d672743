"""The export form's list of the report's parts: a tick box for each, beside the names of its files.

In order, the parts are the PDF (REPORT), page one as a picture (SUMMARY), each section such as the ROC curve, the Excel
workbook, and the individual rows.
"""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QWidget

from engine.base.text import Text
from engine.features.feature import Feature
from engine.report.contents import REPORT, SUMMARY, WORKBOOK
from engine.settings import ReportChoices
from gui.widgets.basics import checkbox, label

ROWS = "rows"  # the one part that is asked for each time, and whose tick is never stored
_ALWAYS_IN_THE_PDF = ("summary", "methods")
_FIRST = ("roc", "matrix", "metrics")  # the sections that are listed ahead of the others


class PartsList(QWidget):
    """The list offers the sections in `asked`, with the ticks of `chosen`. Each part is known by a string key."""

    changed = Signal()

    def __init__(self, asked: Sequence[Feature], chosen: ReportChoices) -> None:
        super().__init__()
        self.boxes: dict[str, QCheckBox] = {}
        self.files: dict[str, QLabel] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(4)
        self._grid.setHorizontalSpacing(16)
        self._grid.setColumnStretch(1, 1)
        titles = {feature.key: feature.title for feature in asked if feature.key not in _ALWAYS_IN_THE_PDF}
        has_rows = titles.pop(ROWS, None) is not None
        first = {key: titles[key] for key in _FIRST if key in titles}
        for key, title in ({REPORT: Text("Report"), SUMMARY: Text("Summary")} | first | titles).items():
            self._add(key, checkbox(title, ticked=key not in chosen.left_out))
        self._optional = [WORKBOOK, ROWS] if has_rows else [WORKBOOK]
        self._add(WORKBOOK, checkbox(Text("Excel workbook"), ticked="xlsx" in chosen.formats))
        if has_rows:
            tip = Text("Without this, the report holds counts only, and names no person and no id.")
            self.boxes[ROWS] = checkbox(Text("Every row, with names and ids (this time only)"), ticked=False, tip=tip)
            self._grid.addWidget(self.boxes[ROWS], len(self.files), 0, 1, 2)

    @property
    def left_out(self) -> tuple[str, ...]:
        """The keys of the unticked parts, other than the workbook and the rows, which are only written on request."""
        unticked = (key for key, box in self.boxes.items() if not box.isChecked())
        return tuple(sorted(key for key in unticked if key not in self._optional))

    def is_written(self, key: str) -> bool:
        """Tell whether a part is on show and ticked."""
        box = self.boxes.get(key)
        return box is not None and box.isChecked() and not box.isHidden()

    def show_page_one_alone(self, *, alone: bool) -> None:
        """Show only the two files that hold page one, or every part."""
        for key, box in self.boxes.items():
            for widget in filter(None, (box, self.files.get(key))):
                widget.setHidden(alone and key not in (REPORT, SUMMARY))

    def show_files(self, names: Mapping[str, Sequence[str]]) -> None:
        """Write beside each of these parts the names of its files."""
        for key, file_names in names.items():
            if key in self.files:
                self.files[key].setText(", ".join(file_names) or str(Text("in the report")))

    def _add(self, key: str, box: QCheckBox) -> None:
        line = len(self.boxes)
        self.boxes[key] = box
        self.files[key] = label(role="faint", wrap=True)
        self._grid.addWidget(box, line, 0)
        self._grid.addWidget(self.files[key], line, 1)
        box.toggled.connect(self.changed)
