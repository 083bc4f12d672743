"""The Compare tab says which model is better, ranks the models, and tests each pair.

The engine does the statistics in the background and returns a `SideBySide`, which this file lays out. A `Verdict` is
the outcome of testing one pair of models on the same cases. Typed matrices are confusion matrices entered as counts:
they have no rows to pair, so they are drawn side by side in place of the tests. An offer is a link, given as a title
and a callback, that adds an unused column as another model. The ranking offer adds all the markers (numeric
measurements) at once. "Policy" is a lender's existing approve-or-decline decisions.
"""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QLayout

from engine.analysis import Analysis
from engine.base.text import Joined, Plural, Text, shorten
from engine.evaluation.comparison.winner import Verdict
from engine.evaluation.result import Evaluation
from engine.evaluation.row_outcomes import RowFilter
from engine.features.compare.feature import CompareFeature
from engine.features.compare.side_by_side import SideBySide
from engine.features.compare.verdicts import in_full, swapped
from engine.features.derived.feature import CombinedTestsFeature
from engine.features.overview.matrix_chart import matrix_chart
from engine.features.overview.roc import models_roc_chart, with_curves
from engine.features.short_names import short_model_names
from engine.settings import Decision, Goal
from gui.actions import add_and_compare, ranking_offer
from gui.dialogs.curves import CurvesDialog
from gui.panel import NEEDS_COLUMNS
from gui.state import Action
from gui.style import scaled
from gui.tabs.combination import CombinationCard, CombineLinks
from gui.tabs.findings import FindingsList
from gui.tabs.policy import PolicyCard, has_policy
from gui.tabs.tab import Tab
from gui.widgets.basics import button, card, clear_layout, column, framed, label, paragraph, row
from gui.widgets.grid_view import GridView
from gui.widgets.progress import AsyncPage
from gui.widgets.reflow import Reflow

_MOST_OFFERS = 3
_MOST_MODELS_IN_VIEW = 8
_MOST_ABOVE_A_COMBINATION = 5  # models, so that its verdict and the curves fit a screen 768 pixels high
_MOST_ON_TWO_LINES = 3  # with more models, each row of their table takes one line, if its intervals fit there
_MOST_MATRICES = 3
_MATRIX_WIDTH = 270
_MOST_PAIRS_IN_VIEW = 10
_LOWEST_CURVES = 250  # the ROC chart's least height, in pixels
_LEGEND_PIXELS = 80  # of height on screen for each inch of the printed chart's legend
_PLOT_ABOVE_LEGEND = 190  # pixels
_SIDE_BY_SIDE = 900  # the width that the pairs and the curves need
# The table of pairs takes these percentages of the width beside the curves, with several pairs or with one.
_TABLE_SHARE = 60
_LONE_PAIR_SHARE = 46
_ALL_THE_ROOM = 1000  # a stretch factor that leaves its neighbour nothing to spare


class CompareTab(Tab):
    """With only one model, the tab offers the file's other columns as a second."""

    def build(self) -> QLayout:
        state = self.state
        self._verdicts: list[Verdict] = []
        self._selected_pair = 0
        self._compared: Analysis | None = None  # the one that the tables show
        self.headline = paragraph(role="lead")
        self.notes = paragraph()
        self.details = paragraph()
        self.findings = FindingsList(state)
        self.cheapest = button(Text("Give each its cheapest cut-off"), self._cheapest_for_all, "link")
        self.type_costs = button(Text("Type the costs"), partial(state.asked_for.emit, "costs"), "link")
        self.disagreements = button("", self._show_disagreements, "link")
        self._offers = Reflow(gap=2)
        self.models = GridView(Text("Models"), sortable=True)
        self.tests = GridView(Text("Each pair"))
        self.roc = self.chart_view()
        self.pick_curves = button(Text("Choose the curves…"), lambda: CurvesDialog(state, self).open(), "link")
        self.roc.heading.insertWidget(1, self.pick_curves)
        self._roc_card = card(self.roc)
        self._pairs_card = card(self.tests, self.details, row(self.disagreements, None), None, gap=6)
        self.matrices = [self.chart_view() for _ in range(_MOST_MATRICES)]
        self._matrix_cards = [card(view) for view in self.matrices]
        self._typed_matrices = Reflow(*((one, 1) for one in self._matrix_cards), needs=self._width_of_matrices)
        self.combine = CombineLinks(state)
        self.combination = CombinationCard(state)
        links = Reflow(self.combine, (row(self.cheapest, self.type_costs, None), 1), gap=0)
        top = card(self.headline, self.notes, self.findings, links, self._offers, gap=2)
        self._curves_side = column((self._roc_card, 1), None)
        self._tables_side = column(self.combination, (self._pairs_card, 1))
        self._pairs_and_curves = Reflow(self._tables_side, self._curves_side, needs=partial(scaled, _SIDE_BY_SIDE))
        self.policy = PolicyCard(state)
        self._cards = column(
            top, self.policy, (self._typed_matrices, 1), card(self.models), (self._pairs_and_curves, 1)
        )
        self.page = AsyncPage(framed(self._cards))
        self._lone_combination = CombinationCard(state)  # of a regression that has no other model beside it
        self.page.add(self._lone_combination)
        self.tests.table.selectionModel().currentRowChanged.connect(self._select_pair)
        self.models.table.doubleClicked.connect(self._open_in_overview)
        return column(self.page)

    def why_not(self, analysis: Analysis) -> Text | None:
        """Say why the tab cannot apply to an evaluated analysis, or return None if it has or can offer two models."""
        comparison = CompareFeature(analysis)
        return None if comparison.applies or analysis.logistic or self._suggested_models() else comparison.why_not

    def redraw(self, analysis: Analysis) -> None:
        """Show the comparison or, with one model, its regression if it is one, and else ways to add a second."""
        evaluation = analysis.evaluation
        if evaluation is None:
            self.page.say(NEEDS_COLUMNS, *filter(None, [ranking_offer(self.state)]))
            return
        comparison = CompareFeature(analysis)
        self.policy.setVisible(has_policy(analysis))
        if comparison.applies and self._differs_only_in_curves(analysis):
            self.page.reveal()
            self._show_curves(analysis)
        elif comparison.applies:
            show = partial(self._show, analysis)
            self.page.compute(lambda checkpoint: CompareFeature(analysis, checkpoint).described, show)
        elif analysis.logistic:
            self.page.reveal()  # which stops any comparison that is under way
            self.page.turn_to(self._lone_combination)
            self._lone_combination.show_analysis(analysis, [])
        elif evaluation.cases is None:
            self.page.say(comparison.why_not, self._edit_typed())
        elif offers := self._suggested_models():
            self.page.say(Text("Comparing needs a second model, and the file has columns that may serve:"), *offers)
        else:
            self.page.say(comparison.why_not)

    def _edit_typed(self) -> Action:
        return Text("Edit the counts…"), partial(self.state.asked_for.emit, "typed")

    def _suggested_models(self) -> list[Action]:
        """Return links that add the first few unused columns singly, all of them together, and the ranking offer.

        "Add them all" is left out where all are markers, since the ranking offer then covers them.
        """
        suggestions = self.state.suggestions
        assert suggestions
        models = suggestions.models
        ranking = ranking_offer(self.state)
        offers: list[Action] = [
            (Joined("+", shorten(model.columns[0])), partial(add_and_compare, self.state, model))
            for model in models[:_MOST_OFFERS]
        ]
        if len(models) > 1 and not (ranking and suggestions.only_markers):
            offers.append((Text("Add them all"), partial(add_and_compare, self.state, *models)))
        return [*offers, *filter(None, [ranking])]

    def _show(self, analysis: Analysis, result: SideBySide) -> None:
        evaluation = analysis.evaluation
        assert evaluation
        self.combine.offer_for(analysis)
        self.combination.show_analysis(analysis, result.verdicts)
        self._verdicts = result.verdict_of_each_line
        models = result.order
        self.headline.setText(str(result.headline))
        self.notes.setText(str(Joined(*result.notes)))
        self.notes.setVisible(bool(result.notes))
        self.findings.show_findings([*result.findings, *CombinedTestsFeature(analysis).cautions])
        needs_short_rows = len(models) > _MOST_ON_TWO_LINES or self.width() < scaled(_SIDE_BY_SIDE)
        names = short_model_names([model.name for model in models])
        self.models.model.short_names = names
        self.tests.model.short_names = names
        if analysis.logistic:
            self.models.show_grid(result.models_in_brief, on_one_line=needs_short_rows, whole=result.models)
        else:
            self.models.show_grid(result.models, on_one_line=needs_short_rows)
        self.models.fit_height(_MOST_ABOVE_A_COMBINATION if analysis.logistic else _MOST_MODELS_IN_VIEW)
        # Beside a combination's long card, the chart keeps its least height, or its foot would be out of view.
        self._curves_side.setStretch(1, _ALL_THE_ROOM if analysis.logistic else 0)
        # A combination's card takes the place beside the curves, and the pairs then have the whole width below.
        place_of_pairs = self._cards if analysis.logistic else self._tables_side
        if place_of_pairs.indexOf(self._pairs_card) < 0:
            place_of_pairs.addWidget(self._pairs_card, 1)
        self._show_curves(analysis)
        self._pairs_and_curves.setVisible(result.pairs is not None)
        self._typed_matrices.setVisible(result.pairs is None)
        if result.pairs is None:
            self._show_matrices(evaluation, result)
        could_be_cheaper = any(model.cutoff_sweep and model.rule.aim != Goal("cheapest") for model in models)
        self.cheapest.setVisible(could_be_cheaper and evaluation.shown.matrix.has_own_costs)
        self.type_costs.setVisible(any(verdict.is_trade for verdict in result.verdicts))
        self._show_offers(evaluation)
        if result.pairs:
            share = _TABLE_SHARE if len(result.verdicts) > 1 else _LONE_PAIR_SHARE
            self._pairs_and_curves.box.setStretch(0, share)
            self._pairs_and_curves.box.setStretch(1, 100 - share)
            # With several pairs the raw p is the last column but one. It gives way to Holm's, which decides.
            self.tests.dispensable = [len(result.pairs.header) - 2] if len(result.verdicts) > 1 else []
            self.tests.show_grid(result.pairs, on_one_line=True)
            self.tests.fit_height(_MOST_PAIRS_IN_VIEW)
            self.tests.table.selectRow(0)

    def _differs_only_in_curves(self, analysis: Analysis) -> bool:
        """Tell whether other curves were picked and nothing else changed, so that no pair need be tested again."""
        shown = self._compared
        if shown is None or shown.inputs is not analysis.inputs or shown.settings.curves == analysis.settings.curves:
            return False
        return shown.settings.but(curves=analysis.settings.curves) == analysis.settings

    def _show_curves(self, analysis: Analysis) -> None:
        evaluation = analysis.evaluation
        assert evaluation
        self._compared = analysis
        models = evaluation.model_results
        picked = analysis.settings.curves
        chart = models_roc_chart(models, picked)
        self._roc_card.setVisible(chart is not None)
        self.pick_curves.setVisible(len(with_curves(models)) > 2 or bool(picked))
        if chart:
            width, height = chart.inches  # the plot is square, so the rest is its legend
            with_legend = _PLOT_ABOVE_LEGEND + round(_LEGEND_PIXELS * (height - width))
            self.roc.canvas.setMinimumHeight(scaled(max(_LOWEST_CURVES, with_legend)))
            self.roc.show_chart(chart, (evaluation.sample, [model.identity for model in models], picked))

    def _show_matrices(self, evaluation: Evaluation, result: SideBySide) -> None:
        """Stand the best few typed matrices side by side, in the order in which they were typed."""
        best = {model.identity for model in result.order[:_MOST_MATRICES]}
        models = [model for model in evaluation.model_results if model.identity in best]
        for place, frame in enumerate(self._matrix_cards):
            frame.setVisible(place < len(models))
        for view, model in zip(self.matrices, models, strict=False):
            view.show_chart(replace(matrix_chart(model), title=Joined(model.name)))

    def _width_of_matrices(self) -> int:
        return scaled(_MATRIX_WIDTH) * sum(not frame.isHidden() for frame in self._matrix_cards)

    def _open_in_overview(self, index: QModelIndex) -> None:
        grid = self.models.model.grid
        evaluation = self.state.evaluation
        assert grid and evaluation
        for model in evaluation.model_results:
            if model.name == grid.rows[index.row()][0]:
                self.state.change(self.state.settings.but(shown_model=model.identity))
                self.state.asked_for.emit("overview")

    def _show_offers(self, evaluation: Evaluation) -> None:
        clear_layout(self._offers.box)
        offers = self._suggested_models() if evaluation.cases else []
        if offers:
            self._offers.box.addWidget(label(Text("Also in the file:"), "faint"))
        for link_title, action in offers:
            self._offers.box.addWidget(button(link_title, action, "link"))
        self._offers.box.addStretch()
        self._offers.setVisible(bool(offers))

    def _select_pair(self) -> None:
        """Explain the selected pair beneath the table. If it is the only pair, the headline already has its verdict."""
        place = self.tests.table.currentIndex().row()
        if 0 <= place < len(self._verdicts):
            self._selected_pair = place
            verdict = self._verdicts[place]
            is_told_in_headline = len(set(self._verdicts)) == 1
            details = str(Joined(None if is_told_in_headline else in_full(verdict), swapped(verdict.pair)))
            self.details.setText(details)
            self.details.setVisible(bool(details))
            count = verdict.pair.disagreements
            title = Plural("List the {n} case where they disagree", "List the {n} cases where they disagree", count)
            self.disagreements.setText(str(title))

    def _cheapest_for_all(self) -> None:
        """Give each model the cut-off at which its total cost is least."""
        settings = self.state.settings
        for model_result in self.state.evaluation.model_results if self.state.evaluation else ():
            settings = settings.deciding(model_result.identity, Decision.aiming("cheapest"))
        self.state.change(settings)

    def _show_disagreements(self) -> None:
        pair = self._verdicts[self._selected_pair].pair
        self.state.asked_for.emit(RowFilter("disagree", (pair.first.name, pair.second.name)))
