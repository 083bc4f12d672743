"""The Overview shows the headline above three cards: the matrix, the metrics and the ROC curve.

A risk model is one whose predicted probabilities are judged with no cut-off, and its calibration chart then "leads": it
takes the confusion matrix's place. A model with no score has bars for each class in place of the ROC curve.
"""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QSizePolicy

from engine.analysis import Analysis
from engine.base.text import Text
from engine.evaluation.model_result import ModelResult
from engine.features.calibration.feature import CalibrationFeature
from engine.features.feature import PageOneLead
from engine.features.overview.class_chart import class_chart
from engine.features.overview.roc import roc_chart
from gui.dragging import connect_dragging
from gui.style import scaled
from gui.tabs.overview.headline import Headline
from gui.tabs.overview.matrix import MatrixPanel
from gui.tabs.overview.metrics import MetricsPanel
from gui.tabs.tab import Tab
from gui.widgets.basics import card, column, framed, paragraph, row, tooltip
from gui.widgets.memo import Memo
from gui.widgets.progress import AsyncPage
from gui.widgets.reflow import PageStack

_FEW_CLASSES = 4  # as many as leave room for the metrics beneath the matrix
# pixels
_TWO_COLUMNS = 700  # the width at which the metrics still fit beside the curve
_SHORT = 520  # the height under which notes would push the metrics out of view
_TALL = 800
_LOWEST_CURVE = 160
_AROUND_FEW_ROWS = 340  # what the headline, the titles and the fewest metrics take of the height
_AROUND_MANY_ROWS = 255
_DRAG = Text("Drag the point to move the cut-off. Nearer the top left is better.")
_NO_SCORE = Text("A ROC curve and an AUC need a score column.")
_ONLY_CONFIDENCE = Text("A ROC curve needs each class's probability. A confidence gives only the predicted class's.")


class OverviewTab(Tab):
    """The matrix is always at the top left and the curve at the top right. A risk's calibration replaces the matrix.

    Until there is a result, the tab leads to the Data tab, where the analysis's question is asked.
    """

    def build(self) -> QLayout:
        state = self.state
        self.headline = Headline(state)
        self.matrix = MatrixPanel(state)
        self.calibration = self.chart_view()
        self._calibration_page = AsyncPage(self.calibration)
        self._calibration_card = framed(column(card(self._calibration_page)))
        self._matrix_or_calibration = PageStack(self.matrix, self._calibration_card)
        self.metrics = MetricsPanel(state)
        self.roc = self.chart_view()
        self.by_class = self.chart_view()
        self._why_no_roc = paragraph(role="faint")
        self._without_score = framed(column((self.by_class, 1), self._why_no_roc, gap=2))
        self._chart = PageStack(self.roc, self._without_score)
        self.roc.canvas.setMinimumHeight(scaled(_LOWEST_CURVE))
        self.by_class.canvas.setMinimumHeight(scaled(_LOWEST_CURVE))
        self._left = column(self._matrix_or_calibration)
        self._right = column((card(self._chart), 1))
        sides = [framed(self._left), framed(self._right)]
        for side in sides:
            side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._body = row(*sides)
        self._beneath = column(self.metrics)
        self._layout_memo = Memo[None]()
        self._calibration_memo = Memo[None]()
        self.page = AsyncPage(framed(column(self.headline, (self._body, 1), self._beneath)))
        self.metrics.figures_changed.connect(self.headline.figures.show_lines)
        for tile in self.headline.figures.tiles:
            tile.clicked.connect(self.metrics.explain)
        self._is_dragging = False
        state.dragging_changed.connect(self._set_dragging)
        connect_dragging(state, self.roc)
        return column(self.page)

    def redraw(self, analysis: Analysis) -> None:
        if analysis.evaluation is None:
            assert analysis.question
            self.page.say(analysis.question.text, (Text("Go to the data"), partial(self.state.asked_for.emit, "data")))
            return
        self.page.reveal()
        shown = analysis.evaluation.shown
        risks = CalibrationFeature(analysis)
        self.headline.show_analysis(analysis, of_risks=risks.leads)
        self._matrix_or_calibration.turn_to(self._calibration_card if risks.leads else self.matrix)
        if risks.leads and self._calibration_memo.changed(shown.sample, shown.model, analysis.settings.interval):
            self._calibration_page.compute(lambda _: risks.lead, self._show_calibration)
        self._show_curve(shown)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _set_dragging(self, is_held: bool) -> None:
        self._is_dragging = is_held
        self._arrange()

    def _show_calibration(self, lead: PageOneLead | None) -> None:
        assert lead
        self.calibration.show_chart(lead.chart)

    def _show_curve(self, shown: ModelResult) -> None:
        """Show the ROC curve, whose point can be dragged only once a cut-off decides, or else the classes' bars."""
        chart = roc_chart(shown)
        self._chart.turn_to(self.roc if chart else self._without_score)
        if chart is None:
            predictions = shown.model.predictions
            is_confidence = predictions and predictions.columns.is_confidence and not shown.sample.classes.two_way
            self._why_no_roc.setText(str(_ONLY_CONFIDENCE if is_confidence else _NO_SCORE))
            bars = class_chart(shown)
            self.by_class.show_chart(bars, bars.depends_on)
            return
        title = Text("ROC curve")  # the AUC is among the metrics
        self.roc.show_chart(chart, (shown.model, shown.two_cutoffs), shown, title)
        self.roc.allow_dragging(shown.rule.by == "cutoff")
        self.roc.canvas.setToolTip(tooltip(_DRAG if shown.rule.by == "cutoff" else None))

    def _arrange(self) -> None:
        """Lay the cards out for the tab's size and the number of classes, but never during a drag of the cut-off.

        The metrics go beneath both cards in a narrow tab, beneath the curve if a large matrix or the calibration needs
        the whole left side, and else beneath the matrix. A taller tab gets larger figures, and taller rows in both
        tables.
        """
        evaluation = self.state.evaluation
        classes = len(evaluation.classes.names) if evaluation else 2
        of_risks = self._matrix_or_calibration.current is not self.matrix
        if self._is_dragging or not self._layout_memo.changed(classes, of_risks, self.size()):
            return
        height = self.height()
        has_many_classes = classes > _FEW_CLASSES
        is_short = height < scaled(_SHORT)
        is_narrow = self.width() < scaled(_TWO_COLUMNS)
        self.headline.set_room(has_room=not is_short)
        is_tall = height >= scaled(_TALL)
        self.headline.figures.magnify(1.6 if is_short else 2.7 if is_tall else 2)
        self.metrics.space_rows(4 if is_short or has_many_classes else 18 if is_tall else 7)
        if has_many_classes:
            self.matrix.share_height(height - scaled(_AROUND_MANY_ROWS))
        else:
            self.matrix.share_height((height - scaled(_AROUND_FEW_ROWS)) * 2 // 5)
        left_needs_full_height = has_many_classes or of_risks
        metrics_layout = self._beneath if is_narrow else self._right if left_needs_full_height else self._left
        if metrics_layout.indexOf(self.metrics) < 0:
            metrics_layout.addWidget(self.metrics)
            self.metrics.show()
        self._left.setStretchFactor(self._matrix_or_calibration, int(left_needs_full_height or is_narrow))
        metrics_layout.setStretchFactor(self.metrics, int(not left_needs_full_height))
        left_percent = 65 if has_many_classes else 56
        self._body.setStretch(0, left_percent)
        self._body.setStretch(1, 100 - left_percent)
        directions = QBoxLayout.Direction
        self._body.setDirection(directions.TopToBottom if has_many_classes and is_narrow else directions.LeftToRight)
