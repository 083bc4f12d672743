"""The cost matrix is typed or pasted here, above the total that it adds up to.

A row is a true class, a column is a predicted class, and a cell is the cost of that outcome for one case. A cost is a
number, or a "share" such as 60% of the case's amount, which is a column of the table such as a loan's size.
"""

from dataclasses import replace
from functools import partial
from itertools import pairwise, product
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from engine.analysis import Analysis
from engine.base.text import Text
from engine.data.guessing.case_roles import amounts_to_offer
from engine.data.loading import open_source
from engine.evaluation.costs.cost_input import costs_from_source, entered_costs
from engine.evaluation.costs.cost_matrix import AmountNeeded
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import price
from engine.features.blocks import Grid
from engine.features.charts.theme import blend
from engine.features.overview.matrix import MatrixCells, cost_grid, cost_summary
from engine.settings import Costs
from gui.dialogs.dialog import Dialog, UndoButton
from gui.file_writing import ask_to_write_table
from gui.panel import Panel
from gui.runner import Runner
from gui.state import State
from gui.style import scaled, theme
from gui.widgets.basics import button, card, column, framed, label, paragraph, row, tooltip
from gui.widgets.cell_model import Look
from gui.widgets.class_table import ClassTable, ClassTableModel
from gui.widgets.editable_table import EditableTable
from gui.widgets.file_dialogs import TABLES, ask_to_open
from gui.widgets.inline_error import ProblemWithChoices
from gui.widgets.pending_edit import commit_pending_edit
from gui.widgets.signs import sign_link
from gui.widgets.table_view import CENTRE, Index, Role

_ROWS_AT_THE_SIDE = 7  # more classes would scroll both ways there, so their costs are typed in a dialog
_FEW_CLASSES = 3  # with more, a link offers the dialog
_CLASSES_MEASURED = 40  # for the longest cost; thousands of classes have millions of cells
# pixels
_NARROWEST_CELL = 26
_AROUND_A_COST = 10


class _CostsModel(ClassTableModel):
    """This shows the cost of each answer, with the mistakes tinted."""

    cells: MatrixCells | None = None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def look(self, row: int, column: int) -> Look:
        assert self.cells
        cost = str(price(self.cells.model_result.matrix, row, column))
        tint = QColor(blend(theme().paper, theme().wrong, 0.07)) if row != column else None
        return {Role.DisplayRole: cost, Role.EditRole: cost, Role.TextAlignmentRole: CENTRE, Role.BackgroundRole: tint}

    def describe(self, row: int, column: int, role: int) -> str | None:
        assert self.cells
        return tooltip(self.cells.explanation(row, column)) if role == Role.ToolTipRole else None


class CostsPanel(Panel):
    """The panel stands in the sidebar or, if it is `enlarged`, in a dialog of its own."""

    def __init__(self, state: State, *, enlarged: bool = False) -> None:
        super().__init__(state)
        self._enlarged = enlarged
        self._loader = Runner(self)
        self._model = _CostsModel()
        self.table = EditableTable(Text("Cost matrix"), self._model, self._grid, self._enter)
        self.inline_error = self.table.inline_error
        self.total = paragraph()
        self.reset = button(Text("Reset"), self._reset, "link", Text("Back to 0 when right and 1 when wrong"))
        self.load = sign_link("open", Text("Load…"), self._ask_to_load, Text("Read the costs from a table"))
        self.save = sign_link("download", Text("Save…"), self._ask_to_save, Text("Write the costs as a CSV file"))
        self.enlarge = button("", self.open_enlarged, "link")
        title = label(Text("Costs"), "heading")
        title.setToolTip(
            tooltip(
                Text(
                    "What each answer costs, in any unit. Click a cell and type. A gain is negative, and 60% is that "
                    "share of each row's amount."
                )
            )
        )
        heading = row(title, None, self.reset, self.load, self.save, gap=0)
        self._class_table = ClassTable(self.table)
        self._contents = framed(
            column(
                heading,
                (self._class_table, 1),
                self.inline_error,
                row((self.total, 1), self.enlarge),
                gap=3,
            )
        )
        self.setLayout(column(self._contents))
        for before, after in pairwise((self.table, self.reset, self.load, self.save)):
            self.setTabOrder(before, after)

    def redraw(self, analysis: Analysis) -> None:
        """Show the costs and their total. With too many classes for the sidebar, a link replaces the matrix."""
        evaluation = analysis.evaluation
        self._contents.setVisible(evaluation is not None)
        self.inline_error.hide()
        if evaluation is None:
            self._model.set_titles(())
            return
        shown = evaluation.shown
        names = evaluation.classes.names
        self._model.cells = MatrixCells(shown)
        self._model.set_titles(names)
        self._class_table.show_rows(min(len(names), _ROWS_AT_THE_SIDE), may_grow=self._enlarged)
        has_room = self._enlarged or len(names) <= _ROWS_AT_THE_SIDE
        if has_room:
            self._widen_cells(shown)
        self._class_table.setVisible(has_room)
        self.enlarge.setText(str(Text("Enlarge…") if has_room else Text("Edit…")))
        self.enlarge.setVisible(len(names) > _FEW_CLASSES and not self._enlarged)
        self.reset.setVisible(shown.matrix.has_own_costs)
        self.total.setText(str(cost_summary(shown)))

    def _widen_cells(self, shown: ModelResult) -> None:
        """Keep the cells wide enough for the longest cost, at the expense of the classes' names."""
        places = range(min(len(shown.matrix.names), _CLASSES_MEASURED))
        longest = max((str(price(shown.matrix, *cell)) for cell in product(places, places)), key=len)
        narrowest = max(scaled(_NARROWEST_CELL), self.fontMetrics().horizontalAdvance(longest) + _AROUND_A_COST)
        if narrowest != self._class_table.narrowest:
            self._class_table.narrowest = narrowest
            self._class_table.size_columns()

    def load_from(self, path: Path) -> None:
        def loaded(costs: Costs) -> None:
            self.inline_error.attempt(lambda _: self._set_costs(costs, path))

        if evaluation := self.state.evaluation:
            self._loader.run(
                lambda _: costs_from_source(open_source(path), evaluation), loaded, self.inline_error.refuse
            )

    def _enter(self, entered: str, corner: tuple[int, int], reading: int | None) -> None:
        """Apply a typed cost, or a pasted block of costs, from the (row, column) `corner`.

        `reading` is the user's choice for a number that can be read in two ways, such as 1,500, or None before it.
        """
        if evaluation := self.state.evaluation:
            self._set_costs(entered_costs(self.state.settings.costs, evaluation, entered, corner, reading))

    def _set_costs(self, costs: Costs, file: Path | None = None, amount: str | None = None) -> None:
        """Put costs in force, with the `file` that they came from and the `amount` column, if given.

        If they bring a new share and no amount column is set, raise a Problem whose buttons each offer a column and
        call this method again.
        """
        settings = self.state.settings
        inputs = self.state.inputs
        evaluation = self.state.evaluation
        setup = settings.setup.but(amount=amount or settings.setup.amount)
        if setup.amount is None and set(costs.shares) - set(settings.costs.shares):  # a new percentage, but of what?
            cases = evaluation.cases if evaluation else None
            columns = amounts_to_offer(cases.table, cases.setup) if cases else ()
            use = partial(self._set_costs, costs, file)
            raise ProblemWithChoices(
                AmountNeeded().text, [(Text("Use {column:q}", column=name), partial(use, name)) for name in columns]
            )
        self.state.change(settings.but(costs=costs, setup=setup), replace(inputs, cost_file=file) if file else None)

    def _reset(self) -> None:
        self._set_costs(Costs())

    def _grid(self) -> Grid | None:
        return cost_grid(self.state.shown) if self.state.shown else None

    def _ask_to_load(self) -> None:
        ask_to_open(self, Text("Load costs"), [TABLES], self.load_from)

    def _ask_to_save(self) -> None:
        def ask() -> None:
            if shown := self.state.shown:
                ask_to_write_table(self, self.state, Text("Save the costs"), "costs.csv", partial(cost_grid, shown))

        if commit_pending_edit(self):
            self.state.when_computed(ask)

    def start_typing(self) -> None:
        """Go to the cost of the first mistake, so that the next digit typed replaces it."""
        if self._class_table.isHidden():
            self.open_enlarged()
        else:
            self.table.setFocus()
            self.table.setCurrentIndex(self._model.index(0, 1))

    def open_enlarged(self) -> None:
        _CostsDialog(self.window(), self.state).open()


class _CostsDialog(Dialog):
    """The dialog has room for the costs of many classes."""

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, Text("Cost matrix"), 1000, 640)
        costs = CostsPanel(state, enlarged=True)
        self.setLayout(column((card(costs), 1), self.ending(aside=UndoButton(state)), margin=12))
        costs.table.setFocus()

    def reject(self) -> None:
        """Close, unless what was being typed is refused."""
        if commit_pending_edit(self):
            super().reject()
