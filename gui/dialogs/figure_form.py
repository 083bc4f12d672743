"""The figure dialog's form, in which a chart is fitted for a paper: its wording, width, file type and resolution."""

from collections.abc import Sequence

from PySide6.QtCore import QLocale, Signal
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from engine.base.language import current_language
from engine.base.text import Text
from engine.features.blocks import Chart
from engine.features.charts.wording import Label, Role
from engine.report.pictures import CM, ONE_COLUMN, TWO_COLUMNS
from engine.settings import FigureChoices
from engine.settings.report import FEWEST_DPI, MOST_DPI, NARROWEST_CM, WIDEST_CM, PictureKind
from gui.widgets.basics import accessible, checkbox, row
from gui.widgets.drop_down import DropDown

KINDS: dict[PictureKind, Text] = {
    "png": Text("PNG image"),
    "tiff": Text("TIFF image"),
    "svg": Text("SVG (vector)"),
    "pdf": Text("PDF (vector)"),
}
_ROLES: dict[Role, Text] = {
    "title": Text("Title"),
    "across": Text("X-axis title"),
    "up": Text("Y-axis title"),
    "curve": Text("Legend"),
}


class _Centimetres(QDoubleSpinBox):
    """This box takes a point or a comma, in any language."""

    def validate(self, text: str, place: int) -> tuple[QValidator.State, str, int]:
        mark = self.locale().decimalPoint()
        return super().validate(text.replace(".", mark).replace(",", mark), place)


class FigureForm(QWidget):
    """The form has a field for each of the chart's labels, and emits `changed` after every edit.

    `labels` are the chart's texts that may be reworded: its title, axis titles and legend entries. `chosen` holds the
    starting values, with the rewordings as (original text, user's text) pairs.
    """

    changed = Signal()

    def __init__(self, chart: Chart, chosen: FigureChoices, labels: Sequence[Label], *, has_footer: bool) -> None:
        super().__init__()
        self._chosen = chosen
        self._own_width = min(max(round(chart.inches[0] * CM, 1), NARROWEST_CM), WIDEST_CM)
        wording = dict(chosen.wording)
        form = QFormLayout(self)
        self.words: dict[str, QLineEdit] = {}  # each label's field, by the label's original text
        previous_role = None  # consecutive fields of one role, such as the legend's, share one caption
        for label in labels:
            if label.words not in self.words:
                field = accessible(QLineEdit(wording.get(label.words, label.words), maxLength=200), _ROLES[label.role])
                field.setPlaceholderText(label.words if label.role == "curve" else str(Text("(none)")))
                field.setCursorPosition(0)
                field.textChanged.connect(self._tell)
                form.addRow("" if label.role == previous_role else str(_ROLES[label.role]), field)
                self.words[label.words] = field
                previous_role = label.role

        widths = {ONE_COLUMN: Text("One column"), TWO_COLUMNS: Text("Two columns"), self._own_width: Text("Default")}
        self.preset = DropDown(Text("Width"), list(widths.items()), Text("The usual widths of a journal's figures."))
        self.preset.setPlaceholderText(str(Text("Other")))
        self.centimetres = accessible(_Centimetres(decimals=1, singleStep=0.5, suffix=" cm"), Text("Width"))
        self.centimetres.setLocale(QLocale(current_language()))
        self.centimetres.setRange(NARROWEST_CM, WIDEST_CM)
        self.centimetres.setValue(chosen.width or self._own_width)
        self.kind = DropDown(Text("File type"), list(KINDS.items()), Text("A vector file is sharp at any size."))
        self.kind.select(chosen.kind)
        self.dpi = accessible(QSpinBox(suffix=" dpi", singleStep=100), Text("Resolution"))
        self.dpi.setRange(FEWEST_DPI, MOST_DPI)
        self.dpi.setValue(chosen.dpi)
        self.grey = checkbox(Text("Greyscale"), ticked=chosen.grey)
        about = Text("The file's name and checksum stay in the picture's properties either way.")
        self.footer = checkbox(Text("Footer with the file and its checksum"), ticked=chosen.footer, tip=about)
        about = Text("Where the sensitivity most likely lies, at each specificity.")
        self.band = checkbox(Text("Confidence band"), ticked=chosen.band, tip=about)
        form.addRow(str(Text("Width")), row((self.preset, 1), self.centimetres))
        form.addRow(str(Text("File type")), self.kind)
        form.addRow(str(Text("Resolution")), row(self.dpi, None))
        for box, applies in ((self.grey, True), (self.footer, has_footer), (self.band, chart.banded is not None)):
            form.addRow(box)
            form.setRowVisible(box, applies)
        self.preset.picked.connect(self.centimetres.setValue)
        for signal in (self.centimetres.valueChanged, self.dpi.valueChanged, self.kind.picked):
            signal.connect(self._tell)
        for box in self.findChildren(QCheckBox):
            box.toggled.connect(self._tell)
        self._tell()

    def choices(self) -> FigureChoices:
        """Return the choices as they stand.

        Only labels that differ from the original are stored, including earlier rewordings of labels that the chart no
        longer has. The chart's default width is stored as None.
        """
        typed = {original: field.text().strip() for original, field in self.words.items()}
        wording = dict(self._chosen.wording) | typed
        width = round(self.centimetres.value(), 1)
        return FigureChoices(
            tuple((original, words) for original, words in wording.items() if words != original.strip()),
            None if width == self._own_width else width,
            self.dpi.value(),
            grey=self.grey.isChecked(),
            footer=self.footer.isChecked(),
            band=self.band.isChecked(),
            kind=self.kind.value,
        )

    def _tell(self) -> None:
        """After an edit, match the width's preset to the number, allow a dpi only for pixel formats, and signal."""
        self.preset.select(round(self.centimetres.value(), 1))
        self.dpi.setEnabled(self.kind.value in ("png", "tiff"))
        self.changed.emit()
