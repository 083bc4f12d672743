"""This dialog shows how a file is read, with a preview of its first lines and the options that change it."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QAbstractItemView, QFormLayout, QTableWidget, QTableWidgetItem, QWidget

from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data.formats import ENCODINGS, SEPARATORS, Preview, decimal_mark, preview
from engine.data.loading import open_source
from engine.data.matrix_file import with_reading
from engine.data.source import Source
from engine.data.table import Table
from engine.settings import ReadOptions
from engine.workflow.second_file import rereading_file
from gui.dialogs.dialog import Dialog
from gui.state import State
from gui.style import theme
from gui.widgets.basics import accessible, button, card, column, label, row
from gui.widgets.drop_down import DropDown
from gui.widgets.progress import AsyncPage
from gui.widgets.signs import SignedLine

_MARKS = ((".", Text("Point (1.5)")), (",", Text("Comma (1,5)")))
_HIDDEN = ((False, Text("Read them")), (True, Text("Leave them out")))
_SIDES = (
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


def change_reading(parent: QWidget, state: State) -> None:
    """Open the dialog for the open file."""
    source = state.inputs.source
    if source and state.analysis:

        def use(reading: ReadOptions) -> None:
            state.change(with_reading(state.settings, reading))

        ReadingDialog(parent, lambda: source, state.settings.reading, use, state.analysis.table).open()


def change_added_reading(parent: QWidget, state: State, source: Source) -> None:
    """Open the dialog for a file that was joined or appended."""

    def use(reading: ReadOptions) -> None:
        if state.analysis and source in state.analysis.inputs.added:
            state.change(rereading_file(state.analysis, state.analysis.inputs.added.index(source), reading))

    if source in state.inputs.added:
        reading = state.settings.preparation.added[state.inputs.added.index(source)].reading
        ReadingDialog(parent, lambda: source, reading, use).open()


def read_another_way(parent: QWidget, path: Path, refusal: Problem, use: Callable[[ReadOptions], None]) -> None:
    """Open the dialog for a file that was refused."""
    dialog = ReadingDialog(parent, cache(partial(open_source, path)), ReadOptions(), use)
    dialog.about.say(refusal, "warning")
    dialog.open()


class ReadingDialog(Dialog):
    """The dialog previews the file in the background after each choice, and hands the options to `use`."""

    def __init__(
        self,
        parent: QWidget,
        source: Callable[[], Source],
        options: ReadOptions,
        use: Callable[[ReadOptions], None],
        table: Table | None = None,
    ) -> None:
        super().__init__(parent, Text("How the file is read"), 900, 520)
        self._source = source
        self._options = options
        self._use = use
        self._table = table
        self.choices = {field: DropDown(title) for field, title in _FIELDS.items()}
        self._form = QFormLayout()
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        for field, choice in self.choices.items():
            choice.setMinimumWidth(280)
            choice.picked.connect(partial(self._set, field))
            self._form.addRow(label(_FIELDS[field]), choice)
        self.lines = accessible(QTableWidget(), Text("The file's first lines"))
        self.lines.setTabKeyNavigation(False)
        self.lines.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.lines.horizontalHeader().hide()
        self.lines.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.page = AsyncPage(card(label(Text("The file's first lines"), "heading"), self.lines))
        self.use = button(Text("Read it this way"), self._accept, "primary")
        self.use.setDefault(True)
        self.about = SignedLine(Text("The column names are in bold. Grey lines are passed over."), role="faint")
        buttons = row((self.about, 1), button(Text("Cancel"), self.reject), self.use)
        self.setLayout(column((row(column(self._form, None), (self.page, 1), gap=12), 1), buttons, margin=12))
        self._look()

    def _set(self, field: str, value: object) -> None:
        # A header line belongs to its sheet.
        self._options = self._options.but(**{field: value} | ({"header_line": None} if field == "sheet" else {}))
        self._look()

    def _look(self) -> None:
        source = self._source
        options = self._options
        table = self._table

        def look(_: Checkpoint) -> tuple[Preview, str | None]:
            return preview(source(), options), None if table is None else decimal_mark(table)

        self.page.compute(look, lambda found: self._show(*found))

    def _show(self, found: Preview, mark: str | None) -> None:
        header = 0 if found.declared else found.reading.header_line or 0
        lines = [(line, Text("On line {n:plain}", n=line)) for line, _ in found.rows]
        offered: dict[str, Sequence[tuple[Any, object]]] = {
            "sheet": [(name, name) for name in found.sheets],
            "encoding": ENCODINGS if found.reading.encoding else (),
            "separator": () if found.sheets or found.declared else SEPARATORS,
            "decimal": () if found.declared else _MARKS,
            "header_line": () if found.declared else [(0, Text("None: the data starts at once")), *lines],
        }
        for field, options in offered.items():
            chosen = getattr(self._options, field)
            settled = getattr(found.reading.but(decimal=mark), field)
            name = dict(options).get(settled, settled)
            automatic = (
                Text("Automatic") if chosen is not None or name is None else Text("Automatic: {name}", name=name)
            )
            self.choices[field].fill([(None, automatic), *options], chosen)
            self._form.setRowVisible(self.choices[field], bool(options))
        self.choices["skip_hidden"].fill(_HIDDEN, self._options.skip_hidden)
        self._form.setRowVisible(self.choices["skip_hidden"], bool(found.hidden))
        self.choices["true_in"].fill(_SIDES, self._options.true_in)
        self._form.setRowVisible(self.choices["true_in"], found.holds_square or self._options.true_in is not None)
        self._show_lines(found, header)
        if found.declared:
            self.about.say(Text("This kind of file says itself what its columns and rows are."))
            self.use.setVisible(any(offered.values()))

    def _show_lines(self, found: Preview, header: int) -> None:
        bold = QFont()
        bold.setBold(True)
        self.lines.clear()
        self.lines.setRowCount(len(found.rows))
        self.lines.setColumnCount(max((len(cells) for _, cells in found.rows), default=0))
        self.lines.setVerticalHeaderLabels([str(line or "") for line, _ in found.rows])
        for place, (line, cells) in enumerate(found.rows):
            for at, cell in enumerate(cells):
                item = QTableWidgetItem(cell)
                if line == header:
                    item.setFont(bold)
                elif line < header or (self._options.skip_hidden and any(line in some for some in found.hidden)):
                    item.setForeground(QColor(theme().faint))
                self.lines.setItem(place, at, item)

    def _accept(self) -> None:
        self._use(self._options)
        self.accept()
