"""This page shows the results in each group. A few groups show their chart and table together, and more take turns.

A risk's calibration curves are one more view.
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
        self._together = True
        self.views.currentChanged.connect(self._arrange)

    def show_groups(self, found: DescribedGroups) -> None:
        """Show one column's groups."""
        view = self.views.currentIndex()
        self.sentence.setText(str(found.sentence))
        self.findings.show_findings(found.groups.split.findings)
        self.chart.show_chart(found.chart)
        self.chart.canvas.setMinimumHeight(scaled(_LOWEST_TIME_LINE if found.groups.periods else LOWEST_CHART))
        self.grid.show_grid(found.grid.on_paper())
        self.grid.hide_if_empty(_NOTES)
        self._differences_card.setVisible(found.differences is not None)
        if found.differences:
            self.differences.show_grid(found.differences, on_one_line=True)
        self._together = len(found.groups.groups) <= _FEW_GROUPS and not found.groups.periods
        self.grid.fit_height(_FEW_GROUPS if self._together else None)
        if found.calibration:
            self.calibration.show_chart(found.calibration)
        self.views.setTabVisible(_TABLE, not self._together)
        self.views.setTabVisible(_CALIBRATION, found.calibration is not None)
        # This comes last because it lays the tabs out anew, which Qt forgets after two changes of visibility.
        self.views.setTabText(_CHART, caption(Text("Chart and table") if self._together else Text("Chart")))
        if not self.views.isTabVisible(view):
            self.views.setCurrentIndex(_CHART)
        self._arrange()

    def _arrange(self) -> None:
        view = self.views.currentIndex()
        self.views.setVisible(not self._together or self.views.isTabVisible(_CALIBRATION))
        self._charts.setVisible(view == _CHART)
        self._grid_card.setVisible(view == (_CHART if self._together else _TABLE))
        self._calibration_card.setVisible(view == _CALIBRATION)
