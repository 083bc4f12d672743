"""How a file is read is shown here, with its first lines beside the options that change it.

The options are the sheet, the encoding, the separator and so on, and None means "detect it". The engine's `Preview` has
the first `rows` as (line number, cells), the options that detection settled on (`reading`), and the ranges of lines
that a sheet hides. A format is `declared` if it names its own columns, so that most options do not apply.
`holds_square` says that the file could be a confusion matrix. A header line of 0 means no column names.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QHideEvent
from PySide6.QtWidgets import QAbstractItemView, QFormLayout, QTableWidget, QTableWidgetItem, QWidget

from engine.analysis import Analysis
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data.formats import ENCODINGS, SEPARATORS, Preview, decimal_mark, preview
from engine.data.loading import open_source
from engine.data.matrix_file import with_reading
from engine.data.source import Source
from engine.data.table import Table
from engine.settings import ReadOptions
from engine.workflow.second_file import rereading_file
from gui.panel import Panel
from gui.state import State
from gui.style import GAP, scaled, theme
from gui.widgets.basics import ElidedLabel, accessible, button, card, column, framed, label, paragraph, row
from gui.widgets.cell_model import bold
from gui.widgets.drop_down import DropDown
from gui.widgets.memo import Memo
from gui.widgets.progress import AsyncPage

_DECIMAL_MARKS = ((".", Text("Point (1.5)")), (",", Text("Comma (1,5)")))
_HIDDEN = ((False, Text("Read them")), (True, Text("Leave them out")))
_MATRIX_LAYOUTS = (
    (None, Text("Automatic")),
    ("rows", Text("Yes, with the true class in rows")),
    ("columns", Text("Yes, with the true class in columns")),
)
_FIELDS = {
    "sheet": Text("Sheet"),
    "encoding": Text("Encoding"),
    "separator": Text("Separator"),
    "decimal": Text("Decimal mark"),
    "header_line": Text("Column names"),
    "skip_hidden": Text("Hidden rows"),
    "true_in": Text("Read as a confusion matrix"),
}
_SYMPTOMS = {
    "encoding": Text("Change this if accents or other letters look wrong."),
    "separator": Text("Change this if the columns run together."),
}
_LEGEND = Text("The column names are in bold. Grey lines are passed over.")
_OPTIONS_WIDTH = 270
_WIDEST_COLUMN = 420


class ReadingForm(QWidget):
    """The form previews the file in the background after each choice, and changes nothing itself."""

    chosen = Signal(object)  # the ReadOptions to read the file with

    def __init__(self) -> None:
        super().__init__()
        self._source: Callable[[], Source] | None = None
        self._table: Table | None = None
        self._in_force: ReadOptions | None = None
        self._options = ReadOptions()
        self.choices = {field: DropDown(title, tip=_SYMPTOMS.get(field)) for field, title in _FIELDS.items()}
        self._form = QFormLayout(verticalSpacing=3)
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        for field, choice in self.choices.items():
            choice.picked.connect(partial(self._set, field))
            self._form.addRow(label(_FIELDS[field], "faint"), choice)
            self._form.setRowVisible(choice, False)
        self.use = button(Text("Read it this way"), lambda: self.chosen.emit(self._options), "primary")
        self.buttons = row(self.use, None)
        self._options_card = card(self._form, self.buttons, None, gap=12)
        self._options_card.setFixedWidth(scaled(_OPTIONS_WIDTH))
        self.lines = accessible(QTableWidget(), Text("The file's first lines"))
        self.lines.setTabKeyNavigation(False)
        self.lines.setWordWrap(False)
        self.lines.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.lines.horizontalHeader().hide()
        self.lines.horizontalHeader().setMaximumSectionSize(scaled(_WIDEST_COLUMN))
        self.lines.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self._about = paragraph(_LEGEND, "faint")
        self.page = AsyncPage(card(label(Text("The file's first lines"), "heading"), (self.lines, 1), self._about))
        self.setLayout(row(self._options_card, (self.page, 1)))

    def show_file(self, source: Callable[[], Source], in_force: ReadOptions | None, table: Table | None = None) -> None:
        """Preview a file as it is read now. For one that could not be read, no options are `in_force`."""
        self._source = source
        self._table = table
        self._in_force = in_force
        self._options = in_force or ReadOptions()
        self._start_preview()

    def forget(self) -> None:
        """Let go of the file."""
        self.page.reveal()
        self._source = None
        self._table = None

    def _set(self, field: str, value: object) -> None:
        # A header line belongs to its sheet.
        changes = {field: value}
        if field == "sheet":
            changes["header_line"] = None
        self._options = self._options.but(**changes)
        self._start_preview()

    def _start_preview(self) -> None:
        source = self._source
        options = self._options
        table = self._table
        assert source

        def look(_: Checkpoint) -> tuple[Preview, str | None]:
            return preview(source(), options), None if table is None else decimal_mark(table)

        self.use.setEnabled(options != self._in_force)
        self.page.compute(look, lambda result: self._show(*result))

    def _show(self, file_preview: Preview, detected_decimal: str | None) -> None:
        """Offer the options that apply to this format, each led by "Automatic" and what was detected, and the lines."""
        header = 0 if file_preview.declared else file_preview.reading.header_line or 0
        lines = [(line, Text("On line {n:plain}", n=line)) for line, _ in file_preview.rows]
        offered: dict[str, Sequence[tuple[Any, object]]] = {
            "sheet": [(name, name) for name in file_preview.sheets],
            "encoding": ENCODINGS if file_preview.reading.encoding else (),
            "separator": () if file_preview.sheets or file_preview.declared else SEPARATORS,
            "decimal": () if file_preview.declared else _DECIMAL_MARKS,
            "header_line": () if file_preview.declared else [(0, Text("None: the data starts at once")), *lines],
        }
        for field, options in offered.items():
            chosen = getattr(self._options, field)
            detected = getattr(file_preview.reading.but(decimal=detected_decimal), field)
            name = dict(options).get(detected, detected)
            automatic = (
                Text("Automatic") if chosen is not None or name is None else Text("Automatic: {name}", name=name)
            )
            self.choices[field].fill([(None, automatic), *options], chosen)
            self._form.setRowVisible(self.choices[field], bool(options))
        self.choices["skip_hidden"].fill(_HIDDEN, self._options.skip_hidden)
        self._form.setRowVisible(self.choices["skip_hidden"], bool(file_preview.hidden))
        self.choices["true_in"].fill(_MATRIX_LAYOUTS, self._options.true_in)
        self._form.setRowVisible(
            self.choices["true_in"], file_preview.holds_square or self._options.true_in is not None
        )
        self._show_lines(file_preview, header)
        declares = Text("This kind of file says itself what its columns and rows are.")
        self._about.setText(str(declares if file_preview.declared else _LEGEND))
        self._options_card.setVisible(any(offered.values()) or self._in_force is None)

    def _show_lines(self, file_preview: Preview, header_line: int) -> None:
        """Fill the table. The header line is bold, and lines above it or hidden and left out are grey."""
        self.lines.clear()
        self.lines.setRowCount(len(file_preview.rows))
        self.lines.setColumnCount(max((len(cells) for _, cells in file_preview.rows), default=0))
        self.lines.setVerticalHeaderLabels([str(line or "") for line, _ in file_preview.rows])
        for place, (line, cells) in enumerate(file_preview.rows):
            for at, cell in enumerate(cells):
                item = QTableWidgetItem(cell)
                if line == header_line:
                    item.setFont(bold())
                elif line < header_line or (
                    self._options.skip_hidden and any(line in hidden_range for hidden_range in file_preview.hidden)
                ):
                    item.setForeground(QColor(theme().faint))
                self.lines.setItem(place, at, item)
        self.lines.resizeColumnsToContents()


class ReadingPage(Panel):
    """The page shows the form for the open file, or for one that was joined or appended to it."""

    read = Signal()  # the analysis has taken the new options

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._source: Source | None = None
        self._shown_memo = Memo[None]()
        self.file = DropDown(Text("File"))
        self._files = framed(row(label(Text("File")), (self.file, 1), None))
        self.form = ReadingForm()
        self.setLayout(column(self._files, (self.form, 1)))
        self.file.picked.connect(self.turn_to)
        self.form.chosen.connect(self._use)

    def turn_to(self, source: Source) -> None:
        self._source = source
        self.refresh()

    def redraw(self, analysis: Analysis) -> None:
        first = analysis.inputs.source
        if first is None:
            return
        sources = (first, *analysis.inputs.added)
        readings = (analysis.settings.reading, *(added.reading for added in analysis.settings.preparation.added))
        source = self._source if self._source and self._source in sources else first
        self._source = source
        self.file.fill([(one, one.name) for one in sources], source)
        self._files.setVisible(len(sources) > 1)
        reading = readings[sources.index(source)]
        if self._shown_memo.changed(source, reading):  # choices that were refused stay, to be put right
            self.form.show_file(lambda: source, reading, analysis.table if source is first else None)

    def hideEvent(self, event: QHideEvent) -> None:
        """Drop the choices that were not used, and the file with them."""
        if not event.spontaneous():
            self._source = None
            self._shown_memo.clear()
            self.file.fill([], None)
            self.form.forget()
            self.refresh()

    def _use(self, reading: ReadOptions) -> None:
        state = self.state
        assert state.analysis
        added = state.analysis.inputs.added
        if self._source is state.inputs.source:
            state.change(with_reading(state.settings, reading))
        elif self._source in added:
            state.change(rereading_file(state.analysis, added.index(self._source), reading))
        state.when_computed(self.read.emit)


class RefusedFilePage(QWidget):
    """A file that could not be read has no Data tab, so its form takes the window until it is read or given up."""

    def __init__(self, path: Path, use: Callable[[ReadOptions], None], give_up: Callable[[], None]) -> None:
        super().__init__()
        self.form = ReadingForm()
        self.form.buttons.addWidget(button(Text("Cancel"), give_up, "link"))
        self.form.chosen.connect(use)
        self.setLayout(column(ElidedLabel(path.name, "heading"), (self.form, 1), margin=GAP))
        self.form.show_file(cache(partial(open_source, path)), None)
