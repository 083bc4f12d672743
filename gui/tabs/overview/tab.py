"""The Overview shows what the result means, the matrix, the metrics and the ROC curve."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy

from engine.analysis import Analysis
from engine.base.text import Joined, Text
from engine.evaluation.result import Evaluation
from engine.features.criteria.feature import CriteriaFeature
from engine.features.overview.matrix import TAG_MEANINGS, TAGS
from engine.features.overview.roc import roc_chart
from engine.features.overview.summary import findings_on_overview, summary
from gui.dragging import connect_dragging
from gui.panel import Panel
from gui.state import State
from gui.style import scaled
from gui.tabs.findings import FindingsList
from gui.tabs.overview.criteria import CriteriaStrip
from gui.tabs.overview.matrix import FEW_CLASSES, MatrixPanel
from gui.tabs.overview.metrics import MetricsPanel
from gui.widgets.basics import card, column, framed, paragraph, row
from gui.widgets.memo import Memo
from gui.widgets.progress import AsyncPage

_TWO_COLUMNS = 720  # the width at which the metrics still fit beside the curve
_ROOMY = 900
_SHORT = 480  # the height under which notes would push the curve out of view
_LEGEND = [(TAGS[row][column], TAG_MEANINGS[row][column]) for row in (0, 1) for column in (0, 1)]


class OverviewTab(Panel):
    """Until there is a result, the tab leads to the Data tab, where the analysis's question is asked."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.summary = paragraph(role="lead")
        self.findings = FindingsList(state)
        self.matrix = MatrixPanel(state)
        self.metrics = MetricsPanel(state)
        self.roc = self.chart_view()
        self._hint = paragraph(Text("Drag the point to move the cut-off. Nearer the top left is better."), "faint")
        self._roc_card = card((self.roc, 1), self._hint)
        self._left = column(self.matrix, self.metrics)
        self._right = column((self._roc_card, 1))
        self._no_roc = paragraph(Text("A ROC curve and an AUC need a score column."), "faint")
        self._legend = framed(column(*(paragraph(Joined(*pair, between=" – ")) for pair in _LEGEND), gap=4))
        self._filler = card(self._legend, self._no_roc, None, gap=12)
        self._left.addWidget(self._filler, 1)
        self._left.addStretch()
        self._sides = [framed(self._left), framed(self._right)]
        for side in self._sides:
            side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._body = row(*self._sides)
        self._beneath = column()
        self._layout_memo = Memo[None]()
        self._is_arranged = False
        self.criteria = CriteriaStrip(state)
        self._top = card(self.criteria, self.summary, self.findings)
        self.page = AsyncPage(framed(column(self._top, (self._body, 1), self._beneath)))
        self.setLayout(column(self.page))
        self.metrics.view.picked.connect(self.refresh)
        connect_dragging(state, self.roc)

    def redraw(self, analysis: Analysis) -> None:
        evaluation = analysis.evaluation
        if evaluation is None:
            assert analysis.question
            self.page.say(analysis.question.text, (Text("Go to the data"), partial(self.state.asked_for.emit, "data")))
            return
        self.page.reveal()
        shown = evaluation.shown
        self.summary.setText(str(summary(shown)))
        self.criteria.show_criteria(CriteriaFeature(analysis))
        self.findings.follow(partial(findings_on_overview, evaluation))
        chart = roc_chart(shown)
        if chart:
            self.roc.show_chart(chart, (shown.model, shown.two_cutoffs), shown)
            self.roc.allow_dragging(shown.cutoff_sweep is not None)
        self._arrange(evaluation, has_roc=chart is not None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.findings.fold_every_note(self.height() < scaled(_SHORT))
        if (evaluation := self.state.evaluation) and self._is_arranged:
            self._arrange(evaluation, has_roc=not self._roc_card.isHidden())

    def _arrange(self, evaluation: Evaluation, *, has_roc: bool) -> None:
        """Put the metrics under a small matrix, or on the right if it is large or there is no curve.

        In a narrow tab, the matrix and the curve share the first row, and the metrics have the next to themselves.
        """
        many = len(evaluation.classes.names) > FEW_CLASSES
        self._no_roc.setVisible(evaluation.shown.model.sweep is None and evaluation.cases is not None)
        self._legend.setVisible(len(evaluation.classes.names) == 2)
        wide = self.metrics.view.value == "classes"
        narrow = self.width() < scaled(_ROOMY if many or wide or not has_roc else _TWO_COLUMNS)
        stacked = many and self.width() < scaled(_TWO_COLUMNS)
        self._hint.setVisible(evaluation.shown.cutoff_sweep is not None and not narrow)
        if self._layout_memo.changed(many, has_roc, wide, narrow, stacked):
            self._move_cards(many=many, has_roc=has_roc, wide=wide, narrow=narrow, stacked=stacked)

    def _move_cards(self, *, many: bool, has_roc: bool, wide: bool, narrow: bool, stacked: bool) -> None:
        """Place the cards for `many` classes, a `wide` table of metrics, a `narrow` tab, or halves `stacked`."""
        self._is_arranged = True
        under_matrix = has_roc and not many
        if narrow or (wide and many):
            self._beneath.addWidget(self.metrics)
        else:
            (self._left if under_matrix else self._right).insertWidget(int(under_matrix), self.metrics, 1)
        self.metrics.show()
        self.metrics.show_every_line(narrow)
        self._left.setStretchFactor(self.matrix, int(many))
        self._filler.setVisible(not has_roc and not many and not narrow)
        self._roc_card.setVisible(has_roc)
        self._sides[1].setVisible(has_roc or self._right.indexOf(self.metrics) >= 0)
        self._body.setDirection(QBoxLayout.Direction.BottomToTop if stacked else QBoxLayout.Direction.LeftToRight)
        shares = (50, 50) if narrow and not many else (55, 45) if has_roc or many else (45, 55)
        if wide and not narrow and not many:
            shares = (68, 32) if under_matrix else (36, 64)
        for place, share in enumerate(shares):
            self._body.setStretch(place, share)
