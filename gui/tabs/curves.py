"""More views of the score, each with its sentence."""

from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QSizePolicy

from engine.analysis import Analysis
from engine.evaluation.model_result import ModelResult
from engine.present.curves.curve import Curve
from engine.present.curves.score_curves import CURVES, curves
from engine.text import Text
from gui.panel import NEEDS_COLUMNS, Panel
from gui.state import State
from gui.style import GAP
from gui.widgets.basics import card, column, framed, label, paragraph
from gui.widgets.progress import Deferred

_LEAST_HEIGHT = 270


class CurvesTab(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.charts = [self.chart_view() for _ in CURVES]
        self.sentences = [paragraph() for _ in CURVES]
        self._titles = [label(role="heading") for _ in CURVES]
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(GAP)
        for place, (title, chart, sentence) in enumerate(zip(self._titles, self.charts, self.sentences, strict=True)):
            view = card(title, (chart, 100), (sentence, 1))
            view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            grid.addWidget(view, *divmod(place, 2))
            grid.setRowMinimumHeight(place // 2, _LEAST_HEIGHT)
        scrolled = QScrollArea(widgetResizable=True)
        scrolled.setFrameShape(QFrame.Shape.NoFrame)
        scrolled.setWidget(framed(grid))
        self.page = Deferred(scrolled)
        self.setLayout(column(self.page))

    def redraw(self, analysis: Analysis) -> None:
        if analysis.evaluation is None:
            self.page.say(NEEDS_COLUMNS)
            return
        shown = analysis.evaluation.shown
        if shown.model.sweep and shown.model.sweep.has_both_classes:
            self.page.compute(lambda _: curves(shown), self._show)
        else:
            self.page.say(_what_it_needs(shown))

    def _show(self, found: list[Curve]) -> None:
        for curve, title, chart, sentence in zip(found, self._titles, self.charts, self.sentences, strict=True):
            sentence.setText(str(curve.sentence))
            title.setText(str(curve.title))
            title.setVisible(curve.chart is None)
            chart.setVisible(curve.chart is not None)
            if curve.chart:
                chart.show_chart(curve.chart, curve.depends_on)


def _what_it_needs(shown: ModelResult) -> Text:
    if shown.sample.cases is None:
        return Text("A typed matrix has no scores to draw curves from.")
    if shown.model.class_sweeps and shown.one_vs_rest.positive is None:
        return Text("These curves are about one class. Choose it under “Looking for”, on the left.")
    return Text("These curves need a score column, and rows of both classes.")
