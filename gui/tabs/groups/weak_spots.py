"""This page shows the weak spots, each with the way to its rows, and the commonest confusions.

A weak spot is a subgroup of the rows, described by conditions on columns, in which the model does worse than on the
rest. A confusion is a pair of a true class and the class that it is mistaken for.
"""

from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QFrame, QWidget

from engine.base.text import Text
from engine.evaluation.row_outcomes import RowFilter
from engine.evaluation.weak_spots.spots import Confusion
from engine.features.weak_spots.wording import DescribedSpots, SpotLine
from engine.settings import Condition
from gui.state import State
from gui.style import scaled
from gui.widgets.basics import button, card, clear_layout, column, framed, paragraph, row
from gui.widgets.chart_view import ChartView
from gui.widgets.grid_view import GridView
from gui.widgets.reflow import Reflow

_CHART_MARGINS = 110
_CHART_ROW = 44
_SIDE_BY_SIDE = 900  # the width that the chart and the confusions need


class WeakSpotsPage(QWidget):
    """The page shows the result of the search that the Groups tab has run."""

    def __init__(self, state: State, chart: ChartView) -> None:
        super().__init__()
        self._state = state
        self.chart = chart
        self.headline = paragraph(role="lead")
        self.note = paragraph(role="faint")
        self.confusions = GridView(Text("Commonest confusions"))
        self.confusions.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._confusions: list[Confusion] = []
        self._lines = column(gap=6)
        self._chart_card = card(chart, None)
        self._confusions_card = card(self.confusions, None)
        below = Reflow((self._chart_card, 1), (self._confusions_card, 1), needs=partial(scaled, _SIDE_BY_SIDE))
        self.setLayout(column(card(self.headline, self._lines, self.note, gap=8), below, None))
        self.confusions.table.clicked.connect(self._show_confusion)
        self.confusions.table.activated.connect(self._show_confusion)

    def show_spots(self, described: DescribedSpots) -> None:
        """Show the result of a search."""
        self.headline.setText(str(described.headline))
        self.note.setText(str(described.note or ""))
        self.note.setVisible(described.note is not None)
        clear_layout(self._lines)
        for line in described.lines:
            self._lines.addWidget(self._line(line))
        self._chart_card.setVisible(described.chart is not None)
        if described.chart:
            self.chart.canvas.setMinimumHeight(scaled(_CHART_MARGINS + _CHART_ROW * len(described.lines)))
            self.chart.show_chart(described.chart)
        self._confusions = described.confusions
        self._confusions_card.setVisible(described.confusions_grid is not None)
        if described.confusions_grid:
            self.confusions.show_grid(described.confusions_grid)
            self.confusions.fit_height(len(described.confusions))

    def _line(self, line: SpotLine) -> QFrame:
        conditions = line.spot.conditions
        rows = button(Text("Show its rows"), partial(self._state.asked_for.emit, RowFilter("spot", where=conditions)))
        tip = Text("Every tab then speaks only of these rows. Undo brings the others back.")
        alone = button(Text("Judge them alone"), partial(self._judge_alone, conditions), tip=tip)
        words = column(paragraph(line.sentence, "heading"), paragraph(line.detail), gap=2)
        return framed(row((words, 1), rows, alone, margin=6), "ground")

    def _judge_alone(self, conditions: tuple[Condition, ...]) -> None:
        """Add a spot's conditions to the filter on the rows, and open the Overview of what remains."""
        settings = self._state.settings
        self._state.change(settings.but(preparation=settings.preparation.narrowed(conditions)))
        self._state.asked_for.emit("overview")

    def _show_confusion(self, index: QModelIndex) -> None:
        confusion = self._confusions[index.row()]
        self._state.asked_for.emit(RowFilter("cell", (confusion.true, confusion.predicted)))
