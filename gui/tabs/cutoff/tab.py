"""The Cut-off & cost tab sets the cut-off by a goal or by dragging, and says what it saves and how stable it is.

A cut-off is the score at which a case starts to be predicted positive, and a goal is a rule that picks it, such as
"cheapest". The pages are one cut-off, a table of all of them, two with a grey zone between, and, for a lender, a
comparison with its existing decisions (its "policy"). Deciding by least expected cost uses no cut-off: each case gets
the class that is cheapest given its predicted probabilities. `shown` is the result of the model on show.
"""

from functools import partial

from PySide6.QtWidgets import QLayout

from engine.analysis import Analysis
from engine.base.text import Joined, Text
from engine.evaluation.model_result import ModelResult
from engine.features.blocks import Grid
from engine.features.cutoff.advice import advice, savings
from engine.features.cutoff.chart import cutoff_chart
from engine.features.cutoff.choices import choices_grid, with_choice_in_use
from engine.features.cutoff.feature import CutoffFeature
from engine.features.overview.findings import findings_to_show
from engine.features.policy.feature import PolicyFeature
from engine.features.prevalence import in_real_use
from engine.settings import Decision
from gui.actions import decide
from gui.dragging import connect_dragging
from gui.panel import NEEDS_COLUMNS
from gui.style import scaled
from gui.tabs.cutoff.every_cutoff import EveryCutoffPage
from gui.tabs.cutoff.goal import GoalChooser
from gui.tabs.cutoff.grey_zone import GreyZonePage
from gui.tabs.findings import FindingsList
from gui.tabs.overview.matrix import MatrixPanel
from gui.tabs.policy import PolicyCard, has_policy
from gui.tabs.tab import Tab
from gui.widgets.basics import button, card, column, framed, paragraph, row
from gui.widgets.grid_view import GridView
from gui.widgets.memo import Memo
from gui.widgets.progress import AsyncPage
from gui.widgets.reflow import Reflow, VerticalScrollArea
from gui.widgets.tab_bars import FittedTabs

_PAGES = (Text("One cut-off"), Text("Every cut-off"), Text("Rule out and rule in"))
_HINT = Text("Drag on the chart to try a cut-off, or choose one by its goal. Type costs to find the cheapest.")
_SIDE_BY_SIDE = 900  # the width that the chart and the matrix need
_LOWEST_CHART = 210  # it has two plots, each with a legend
_FINDINGS_SHOWN = ("score_reversed", "right_costs_more")  # they bear on the choice


class CutoffTab(Tab):
    """The first page follows a drag at once, while its advice is calculated in the background."""

    def build(self) -> QLayout:
        state = self.state
        self._advice_memo = Memo[None]()
        self._choices_memo = Memo[Grid | None]()
        self.goal = GoalChooser(state)
        self.matrix = MatrixPanel(state)
        self.chart = self.chart_view()
        self.chart.allow_dragging(True)
        self.chart.canvas.setMinimumHeight(scaled(_LOWEST_CHART))
        self.choices = GridView(Text("Cut-offs side by side"))
        self.savings, self.advice, self.prevalence_effect = (paragraph(role=role) for role in ("lead", "", ""))
        self._advice_page = AsyncPage(self.advice)
        self.least_cost = button(Text("Decide by least expected cost"), partial(decide, state, Decision("least_cost")))
        self._hint = paragraph(_HINT, "faint")
        words = column(
            self._advice_page,
            row(self.least_cost, None),
            self.prevalence_effect,
            self._hint,
            None,
        )
        self._advice_area = VerticalScrollArea(framed(words))
        self._side = framed(column(self.matrix, (card(self._advice_area), 1)))
        self.findings = FindingsList(state)
        self._why_no_cutoff = paragraph(role="faint")
        self._cutoff_area = framed(column((card(self.chart), 1), card(self.choices)))
        self._top = card(self.goal, self.savings, self.findings, self._why_no_cutoff)
        halves = Reflow((self._cutoff_area, 62), (self._side, 38), needs=partial(scaled, _SIDE_BY_SIDE))
        halves.turned.connect(self._advice_area.set_scrolling)
        self.one_cutoff = framed(column(self._top, (halves, 1)))
        self.every_cutoff = EveryCutoffPage(state)
        self.grey_zone = GreyZonePage(state)
        self.pages = FittedTabs()
        for page, title in zip((self.one_cutoff, self.every_cutoff, self.grey_zone), _PAGES, strict=True):
            page.setContentsMargins(0, 6, 0, 0)
            self.pages.addTab(page, str(title))
        self.policy = PolicyCard(state)
        self.policy_page = framed(column(self.policy, None))
        self.policy_page.setContentsMargins(0, 6, 0, 0)
        self.pages.addTab(self.policy_page, str(PolicyFeature.title))
        self.pages.tabBar().setAccessibleName(str(Text("Ways to choose")))
        self.page = AsyncPage(framed(column(self.pages)))
        connect_dragging(state, self.chart)
        return column(self.page)

    def why_not(self, analysis: Analysis) -> Text | None:
        """Say why the tab cannot apply to an evaluated analysis, or return None if it has a cut-off or a cost."""
        feature = CutoffFeature(analysis)
        has_cost = feature.shown.offers_least_cost or feature.shown.matrix.has_own_costs
        return None if feature.applies or has_cost else feature.why_not

    def redraw(self, analysis: Analysis) -> None:
        """Fill in the first page. A model with no score to cut has no chart, so its goal and other pages are hidden."""
        evaluation = analysis.evaluation
        if evaluation is None:
            self.page.say(NEEDS_COLUMNS)
            return
        if reason := self.why_not(analysis):
            self.page.say(reason)
            return
        self.page.reveal()
        shown = evaluation.shown
        costs = analysis.settings.costs
        self.savings.setText(str(savings(shown)))
        self.findings.follow(
            lambda: [finding for finding in findings_to_show(evaluation, shown) if finding.code in _FINDINGS_SHOWN]
        )
        chart = cutoff_chart(shown)
        grid = self._choices_memo.get((shown.model, costs), partial(choices_grid, shown))
        self._cutoff_area.setVisible(chart is not None)
        self.goal.setVisible(chart is not None)
        self._hint.setVisible(chart is not None and not shown.matrix.has_own_costs)
        self._offer_policy(offered=has_policy(analysis))
        self.pages.tabBar().setVisible(chart is not None)
        if chart is None:
            self.pages.setCurrentWidget(self.one_cutoff)
        self._why_no_cutoff.setVisible(chart is None and not shown.offers_least_cost)
        self._why_no_cutoff.setText(str(CutoffFeature(analysis).why_not))
        if chart and grid:
            self.chart.show_chart(chart, (shown.model, costs, shown.two_cutoffs), shown)
            grid = with_choice_in_use(grid, shown)
            self.choices.show_grid(grid)
            self.choices.fit_height(len(grid.rows))
        self.least_cost.setVisible(shown.offers_least_cost and shown.rule.by != "least_cost")
        self._show_real_use(shown)
        if self._advice_memo.changed(shown.model, costs, shown.rule.goal):
            self._advice_page.show()
            self._advice_page.compute(partial(advice, shown), self._show_advice)

    def _offer_policy(self, *, offered: bool) -> None:
        """Show or hide the policy's page. Qt repaints every page when told, even of no change, which slows a drag."""
        place = self.pages.indexOf(self.policy_page)
        if self.pages.isTabVisible(place) != offered:
            self.pages.setTabVisible(place, offered)

    def _show_advice(self, sentences: list[Text]) -> None:
        self._advice_page.setVisible(bool(sentences))
        self.advice.setText(str(Joined(*sentences, between="\n\n")))

    def _show_real_use(self, shown: ModelResult) -> None:
        """Say what the results would be at the prevalence that the user expects in real use, if one is stated."""
        sentence = in_real_use(shown)
        self.prevalence_effect.setVisible(sentence is not None)
        self.prevalence_effect.setText(str(sentence or ""))
