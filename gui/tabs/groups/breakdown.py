"""This page of the Groups tab shows the model's results in each group of rows, such as each site or each month.

Up to four groups show their chart and table together. With more, or with periods of time, each has a tab of its own. A
model that predicts probabilities gets one more tab, of its calibration curve in each group. The engine supplies all the
content as `DescribedGroups`. `on_paper` gives a table's abridged form.
"""

from functools import partial

from PySide6.QtWidgets import QTabBar, QWidget

from engine.base.text import Text
from engine.features.groups.breakdown import DescribedGroups
from gui.state import State
from gui.style import scaled
from gui.tabs.findings import FindingsList
from gui.widgets.basics import accessible, caption, card, column, paragraph
from gui.widgets.canvas import LOWEST_CHART
from gui.widgets.chart_view import ChartView
from gui.widgets.grid_view import GridView
from gui.widgets.reflow import Reflow

_FEW_GROUPS = 4
_NOTES = 1  # the index of the table's column of notes
_CHART, _TABLE, _CALIBRATION = range(3)  # the views
_LOWEST_TIME_LINE = 320  # it has three rows of plots
_SIDE_BY_SIDE = 900  # the width that the chart and the differences need


class BreakdownPage(QWidget):
    """The page shows the sentence, the chart and the tables that the Groups tab has calculated."""

    def __init__(self, state: State, chart: ChartView, calibration: ChartView) -> None:
        super().__init__()
        self.sentence = paragraph(role="lead")
        self.findings = FindingsList(state)
        self.chart = chart
        self.calibration = calibration
        self.grid = GridView(Text("Groups"), sortable=True)
        self.differences = GridView(Text("Difference"))
        self.views = accessible(QTabBar(expanding=False, drawBase=False), Text("Views of the groups"))
        for title in (Text("Chart"), Text("Table"), Text("Calibration")):
            self.views.addTab(caption(title))
        self._differences_card = card((self.differences, 1))
        self._grid_card = card((self.grid, 1))
        self._charts = Reflow((card(chart), 5), (self._differences_card, 3), needs=partial(scaled, _SIDE_BY_SIDE))
        top = card(self.sentence, self.findings)
        self._calibration_card = card(calibration)
        views = ((self._charts, 1000), (self._grid_card, 1), (self._calibration_card, 1000))
        self.setLayout(column(top, self.views, *views, gap=6))
        self._has_table_under_chart = True
        self.views.currentChanged.connect(self._arrange)

    def show_groups(self, described: DescribedGroups) -> None:
        """Show one column's groups."""
        view = self.views.currentIndex()
        self.sentence.setText(str(described.sentence))
        self.findings.show_findings(described.groups.split.findings)
        self.chart.show_chart(described.chart)
        self.chart.canvas.setMinimumHeight(scaled(_LOWEST_TIME_LINE if described.groups.periods else LOWEST_CHART))
        self.grid.show_grid(described.grid.on_paper())
        self.grid.hide_if_empty(_NOTES)
        self._differences_card.setVisible(described.differences is not None)
        if described.differences:
            self.differences.show_grid(described.differences, on_one_line=True)
        self._has_table_under_chart = len(described.groups.groups) <= _FEW_GROUPS and not described.groups.periods
        self.grid.fit_height(_FEW_GROUPS if self._has_table_under_chart else None)
        if described.calibration:
            self.calibration.show_chart(described.calibration)
        self.views.setTabVisible(_TABLE, not self._has_table_under_chart)
        self.views.setTabVisible(_CALIBRATION, described.calibration is not None)
        # This comes last because it lays the tabs out anew, which Qt forgets after two changes of visibility.
        self.views.setTabText(
            _CHART, caption(Text("Chart and table") if self._has_table_under_chart else Text("Chart"))
        )
        if not self.views.isTabVisible(view):
            self.views.setCurrentIndex(_CHART)
        self._arrange()

    def _arrange(self) -> None:
        """Show the cards of the chosen view, and hide the tabs if there is only one view."""
        view = self.views.currentIndex()
        self.views.setVisible(not self._has_table_under_chart or self.views.isTabVisible(_CALIBRATION))
        self._charts.setVisible(view == _CHART)
        self._grid_card.setVisible(view == (_CHART if self._has_table_under_chart else _TABLE))
        self._calibration_card.setVisible(view == _CALIBRATION)
