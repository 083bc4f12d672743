"""More views of the score, one at a time, each with its sentence."""

from functools import partial

from PySide6.QtWidgets import QTabBar

from engine.analysis import Analysis
from engine.editing import reading_as_percent
from engine.evaluation.model_result import ModelResult
from engine.features.curves.bands import typed_edges
from engine.features.curves.curve import Curve
from engine.features.curves.score_curves import VIEWS, curve
from engine.number_format import Number
from engine.text import Text
from gui.panel import NEEDS_COLUMNS, Panel
from gui.state import State
from gui.style import GAP, scaled
from gui.widgets.basics import caption, card, column, framed, label, paragraph, row
from gui.widgets.grid_view import GridView
from gui.widgets.progress import Deferred
from gui.widgets.reflow import Reflow
from gui.widgets.tabs_or_list import TabsOrList
from gui.widgets.typed_line import TypedLine

_NARROWEST_CHART, _MOST_ROWS_IN_VIEW = 340, 12
_TENTHS = Text("tenths; or type your own, with spaces between them")


class CurvesTab(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.views = QTabBar(expanding=False, drawBase=False)
        for title, _ in VIEWS.values():
            self.views.addTab(caption(title))
        self.sentence, self.chart, self.grid = paragraph(role="lead"), self.chart_view(), GridView(Text("Curves"))
        self.grid.table.setAlternatingRowColors(True)
        self.edges = TypedLine(Text("Edges of the bands"), self._set_edges, _TENTHS)
        self._edges_row = framed(row(label(Text("Edges of the bands")), (self.edges, 1), None))
        self._chart_card, self._grid_card = card(self.chart), card(self.grid)
        top = card(self.sentence, self._edges_row, self.edges.inline_error)
        self._halves = Reflow((self._chart_card, 1), self._grid_card, needs=self._width_for_both)
        self._view = Deferred(framed(column(top, (self._halves, 1))))
        self.page = Deferred(framed(column(TabsOrList(self.views, Text("Views of the score")), (self._view, 1), gap=6)))
        self.setLayout(column(self.page))
        self.show_view("bands" if state.settings.field == "credit" else "distribution")
        self.views.currentChanged.connect(self.refresh)

    def show_view(self, view: str) -> None:
        self.views.setCurrentIndex(list(VIEWS).index(view))

    def redraw(self, analysis: Analysis) -> None:
        evaluation, view = analysis.evaluation, list(VIEWS)[self.views.currentIndex()]
        if evaluation is None:
            self.page.say(NEEDS_COLUMNS)
        elif (sweep := evaluation.shown.model.sweep) and sweep.has_both_classes:
            self.page.reveal()
            self._view.compute(lambda _: curve(evaluation, view), partial(self._show, evaluation.shown, view))
        else:
            self.page.say(_what_it_needs(evaluation.shown))

    def _show(self, shown: ModelResult, view: str, found: Curve) -> None:
        if found.chart is None:
            as_percent = reading_as_percent(self.state.analysis) if self.state.analysis else None
            offers = [(Text("It is a percentage"), partial(self.state.change, as_percent))] if as_percent else []
            self._view.say(found.sentence, *offers)
            return
        self.sentence.setText(str(found.sentence))
        self._edges_row.setVisible(view == "bands")
        self.edges.show_text("; ".join(str(Number(edge, "exact")) for edge in shown.edges))
        self.chart.show_chart(found.chart, (view, found.depends_on))
        self._grid_card.setVisible(bool(found.grids))
        if found.grids:
            self.grid.show_grid(found.grids[0])
            self.grid.fit_height(_MOST_ROWS_IN_VIEW)
        self._halves.reflow()

    def _width_for_both(self) -> int:
        return scaled(_NARROWEST_CHART) + self.grid.roomy_width + 3 * GAP

    def _set_edges(self, typed: str, reading: int | None) -> None:
        shown = self.state.shown
        if shown and shown.model.sweep:
            edges = typed_edges(typed, shown.model.sweep, reading)
            self.state.change(self.state.settings.with_edges(shown.identity, edges))


def _what_it_needs(shown: ModelResult) -> Text:
    if shown.sample.cases is None:
        return Text("A typed matrix has no scores to draw curves from.")
    if shown.model.class_sweeps and shown.one_vs_rest.positive is None:
        return Text("These curves are about one class. Choose it under “Looking for”, on the left.")
    return Text("These curves need a score column, and rows of both classes.")
