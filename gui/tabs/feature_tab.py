"""A plain tab shows a feature's blocks. Where the feature has parts, each part is a page of the tab.

A feature is one of the engine's analyses, such as calibration. Its blocks are the sentences, findings, charts and
tables that it produces.

Tabs such as Curves subclass this. A feature class is called with the analysis, and then either `applies` or says
`why_not`. A `Grid` is a table. Several parts may share one page, where a second row of tabs picks whose chart is drawn.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtWidgets import QLayout, QTabBar, QWidget

from engine.analysis import Analysis
from engine.base.findings import Finding
from engine.base.progress import Checkpoint
from engine.base.text import Joined, Text
from engine.features.blocks import Block, Chart, Grid
from engine.features.feature import Feature
from engine.features.registry import parts_of
from gui.panel import NEEDS_COLUMNS
from gui.state import Action, State
from gui.style import GAP, scaled
from gui.tabs.findings import FindingsList
from gui.tabs.tab import Tab
from gui.widgets.basics import accessible, caption, card, column, framed, paragraph, row
from gui.widgets.chart_view import ChartView
from gui.widgets.grid_view import GridView
from gui.widgets.progress import AsyncPage
from gui.widgets.reflow import Reflow
from gui.widgets.tab_bars import TabsOrList, dim_tab

_NARROWEST_CHART = 320
_LOWEST_CHART = 240
_MOST_ROWS_IN_VIEW = 12


class SharedPage(NamedTuple):
    """These features share a page, which has the tables of the first, the sentences of all, and one chart at a time."""

    title: Text
    charts: dict[type[Feature], Text]  # the short name of each one's chart


class FeatureTab(Tab):
    """The page on show is calculated in the background. One that does not apply says why."""

    def __init__(self, state: State, whole: type[Feature], pages_name: Text, shared: SharedPage | None = None) -> None:
        super().__init__(state)
        self._whole = whole
        self._pages_name = pages_name
        self._shared = shared

    def build(self) -> QLayout:
        whole = self._whole
        shared = self._shared
        parts = parts_of(whole) or [whole]
        # The chosen field of use, such as credit, may hide some of them.
        self._sharing = [part for part in shared.charts if part in parts] if shared else []
        self.features = [part for part in parts if part not in self._sharing[1:]]
        self.bar = QTabBar(expanding=False, drawBase=False)
        for feature in self.features:
            is_shared = len(self._features_on_page_of(feature)) > 1
            self.bar.addTab(caption(shared.title if shared and is_shared else feature.title))
        chooser = TabsOrList(self.bar, self._pages_name)
        self.blocks = BlocksView(self.state, whole.title, self.chart_view)
        self.charts = accessible(QTabBar(expanding=False, drawBase=False), Text("Chart"))
        for title in (shared.charts[feature] for feature in self._sharing) if shared else ():
            self.charts.addTab(caption(title))
        self.blocks.rows[0].above_chart.addWidget(self.charts)
        self._part_page = AsyncPage(self.blocks)
        self.page = AsyncPage(framed(column(chooser, (self._part_page, 1), gap=6)))
        chooser.setVisible(len(self.features) > 1)
        self.bar.currentChanged.connect(self.refresh)
        self.charts.currentChanged.connect(self.refresh)
        return column(self.page)

    @property
    def current(self) -> type[Feature]:
        """Return the feature whose page is on show."""
        return self.features[self.bar.currentIndex()]

    def turn_to(self, feature: type[Feature]) -> None:
        """Show the page of one of the tab's features."""
        self.bar.setCurrentIndex(self.features.index(self._features_on_page_of(feature)[0]))
        if feature in self._sharing:
            self.charts.setCurrentIndex(self._sharing.index(feature))

    def offers(self) -> list[Action]:
        """Return the buttons to show under a page that does not apply."""
        return []

    def why_not(self, analysis: Analysis) -> Text | None:
        """Say why the tab cannot apply to an evaluated analysis, or return None if it can."""
        return _why_not(self._whole(analysis))

    def redraw(self, analysis: Analysis) -> None:
        if analysis.evaluation is None:
            self.page.say(NEEDS_COLUMNS)
            return
        if reason := self.why_not(analysis):
            self.page.say(reason)
            return
        self.page.reveal()
        for place, feature in enumerate(self.features):
            dim_tab(self.bar, place, _why_not(feature(analysis)))
        part = self.current(analysis)
        if part.applies:
            features = self._features_on_page_of(self.current)
            drawn = features[self.charts.currentIndex()] if len(features) > 1 else self.current
            self._part_page.compute(partial(_blocks_of, features, drawn, analysis), self.show_blocks)
        else:
            self._part_page.say(part.why_not, *self.offers())

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        """Show what has been calculated for the current page."""
        self.blocks.show_blocks(blocks)
        self.charts.setVisible(len(self._features_on_page_of(self.current)) > 1)

    def _features_on_page_of(self, feature: type[Feature]) -> list[type[Feature]]:
        """Return all the features on this one's page. The first of them stands for the page in `features`."""
        return self._sharing if feature in self._sharing else [feature]


def _why_not(feature: Feature) -> Text | None:
    return None if feature.applies else feature.why_not


def _blocks_of(
    features: Sequence[type[Feature]], drawn: type[Feature], analysis: Analysis, checkpoint: Checkpoint
) -> list[Block]:
    """Return the sentences of all a page's features, the tables of the first, and the chart of the one `drawn`."""
    return [
        block
        for feature in features
        for block in feature(analysis, checkpoint).on_screen()
        if block is not None
        and (feature is drawn or not isinstance(block, Chart))
        and (feature is features[0] or not isinstance(block, Grid))
    ]


class BlocksView(QWidget):
    """The sentences and findings stand on top, and beneath them each chart stands beside a table.

    A listing is left out, since it is only for files.
    """

    def __init__(self, state: State, name: Text, new_chart: Callable[[], ChartView]) -> None:
        super().__init__()
        self._new_row = lambda: ChartAndTable(new_chart(), GridView(name))
        self.sentence = paragraph(role="lead")
        self.details = paragraph()
        self.findings = FindingsList(state)
        self.top = column(self.sentence, self.details, self.findings, gap=4)
        self.rows = [self._new_row()]
        self._cards = column(card(self.top), (self.rows[0], 1))
        self.setLayout(self._cards)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        """Show these blocks in place of the earlier ones, in the same widgets."""
        sentences = [block for block in blocks if isinstance(block, Text)]
        self.sentence.setText(str(Joined(*sentences[:1])))
        self.details.setText(str(Joined(*sentences[1:], between="\n")))
        self.details.setVisible(len(sentences) > 1)
        self.findings.show_findings([block for block in blocks if isinstance(block, Finding)])
        charts = [block for block in blocks if isinstance(block, Chart)]
        grids = [block for block in blocks if isinstance(block, Grid)]
        while len(self.rows) < max(len(charts), len(grids)):
            self.rows.append(self._new_row())
            self._cards.addWidget(self.rows[-1], 1)
        for pair, chart, grid in zip_longest(self.rows, charts, grids):
            pair.show_pair(chart, grid)
            pair.setVisible(pair is self.rows[0] or bool(chart or grid))  # the first keeps the sentences at the top


class ChartAndTable(Reflow):
    """A chart and a table stand side by side if both have room, and else one above the other."""

    def __init__(self, chart: ChartView, grid: GridView) -> None:
        self.above_chart = row()
        chart_card = card(self.above_chart, (chart, 1))
        grid_card = card(grid)
        super().__init__(
            (chart_card, 1), grid_card, needs=lambda: scaled(_NARROWEST_CHART) + grid.roomy_width + 3 * GAP
        )
        self.chart = chart
        self.grid = grid
        self._chart_card = chart_card
        self._grid_card = grid_card
        grid.table.setAlternatingRowColors(True)
        chart.canvas.setMinimumHeight(scaled(_LOWEST_CHART))

    def show_pair(self, chart: Chart | None, grid: Grid | None) -> None:
        """Show whichever of the two there is."""
        self._chart_card.setVisible(chart is not None)
        if chart:
            self.chart.show_chart(chart, None if chart.depends_on is None else (chart.key, chart.depends_on))
        self._grid_card.setVisible(grid is not None)
        if grid:
            self.grid.show_grid(grid)
            self.grid.fit_height(_MOST_ROWS_IN_VIEW)
        self.reflow()
