"""A plain tab shows a feature's blocks. Where the feature has parts, each part is a page of the tab."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest

from PySide6.QtWidgets import QTabBar, QWidget

from engine.analysis import Analysis
from engine.base.findings import Finding
from engine.base.progress import Checkpoint
from engine.base.text import Joined, Text
from engine.features.blocks import Block, Chart, Grid
from engine.features.feature import Feature
from engine.features.registry import parts_of
from gui.panel import NEEDS_COLUMNS, Panel
from gui.state import Action, State
from gui.style import GAP, scaled
from gui.tabs.findings import FindingsList
from gui.widgets.basics import caption, card, column, framed, paragraph
from gui.widgets.chart_view import ChartView
from gui.widgets.grid_view import GridView
from gui.widgets.progress import AsyncPage
from gui.widgets.reflow import Reflow
from gui.widgets.tab_bars import TabsOrList

_NARROWEST_CHART = 340
_MOST_ROWS_IN_VIEW = 12


class FeatureTab(Panel):
    """The page on show is calculated in the background. One that does not apply says why."""

    def __init__(self, state: State, whole: type[Feature], pages_name: Text) -> None:
        super().__init__(state)
        self._whole = whole
        self.features = parts_of(whole) or [whole]
        self.bar = QTabBar(expanding=False, drawBase=False)
        for feature in self.features:
            self.bar.addTab(caption(feature.title))
        chooser = TabsOrList(self.bar, pages_name)
        self.blocks = BlocksView(state, whole.title, self.chart_view)
        self._part = AsyncPage(self.blocks)
        self.page = AsyncPage(framed(column(chooser, (self._part, 1), gap=6)))
        self.setLayout(column(self.page))
        chooser.setVisible(len(self.features) > 1)
        self.bar.currentChanged.connect(self.refresh)

    @property
    def current(self) -> type[Feature]:
        """Return the feature whose page is on show."""
        return self.features[self.bar.currentIndex()]

    def turn_to(self, feature: type[Feature]) -> None:
        """Show the page of one of the tab's features."""
        self.bar.setCurrentIndex(self.features.index(feature))

    def offers(self) -> list[Action]:
        """Return the buttons to show under a page that does not apply."""
        return []

    def redraw(self, analysis: Analysis) -> None:
        if analysis.evaluation is None:
            self.page.say(NEEDS_COLUMNS)
            return
        whole = self._whole(analysis)
        if not whole.applies:
            self.page.say(whole.why_not)
            return
        self.page.reveal()
        part = self.current(analysis)
        if part.applies:
            self._part.compute(partial(_blocks_of, self.current, analysis), self.show_blocks)
        else:
            self._part.say(part.why_not, *self.offers())

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        """Show what has been calculated for the current page."""
        self.blocks.show_blocks(blocks)


def _blocks_of(feature: type[Feature], analysis: Analysis, checkpoint: Checkpoint) -> list[Block]:
    return [block for block in feature(analysis, checkpoint).on_screen() if block is not None]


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
        for row, chart, grid in zip_longest(self.rows, charts, grids):
            row.show_pair(chart, grid)
            row.setVisible(row is self.rows[0] or bool(chart or grid))  # the first keeps the sentences at the top


class ChartAndTable(Reflow):
    """A chart and a table stand side by side if both have room, and else one above the other."""

    def __init__(self, chart: ChartView, grid: GridView) -> None:
        chart_card = card(chart)
        grid_card = card(grid)
        super().__init__(
            (chart_card, 1), grid_card, needs=lambda: scaled(_NARROWEST_CHART) + grid.roomy_width + 3 * GAP
        )
        self.chart = chart
        self.grid = grid
        self._chart_card = chart_card
        self._grid_card = grid_card
        grid.table.setAlternatingRowColors(True)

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
