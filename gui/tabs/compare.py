"""Which model is better? The verdict, the models side by side, and the paired tests."""

from functools import partial

from engine.analysis import Analysis
from engine.evaluation.comparison.paired_tests import Comparison
from engine.evaluation.result import Evaluation
from engine.evaluation.row_outcomes import RowFilter
from engine.present.compare.side_by_side import Compared, compared
from engine.present.compare.verdicts import closest_call, details, overall, verdict
from engine.present.overview.roc import models_roc_chart
from engine.settings import Decision, Goal
from engine.text import Joined, Plural, Text, shorten
from gui.panel import NEEDS_COLUMNS, Panel
from gui.sidebar.setup import add_and_compare
from gui.state import State
from gui.widgets.basics import button, card, column, empty, framed, label, paragraph, row
from gui.widgets.grid_view import GridView
from gui.widgets.progress import Deferred

_MOST_OFFERS = 4
_MOST_MODELS_IN_VIEW = 4


class CompareTab(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._pairs: list[Comparison] = []
        self._selected_pair = 0
        self.headline, self.notes, self.details = paragraph(role="lead"), paragraph(), paragraph()
        self.cheapest = button(Text("Give each its cheapest cut-off"), self._cheapest_for_all, "link")
        self.disagreements = button("", self._show_disagreements, "link")
        self._offers = row(gap=2)
        self.models, self.tests = GridView(Text("Models"), sortable=True), GridView(Text("Paired tests"))
        self.roc = self.chart_view()
        self._roc_card, self._tests_card = (
            card(self.roc),
            card((self.tests, 1), self.details, row(self.disagreements, None)),
        )
        self._filler = framed(column(None))
        top = card(self.headline, self.notes, row(self.cheapest, None, self._offers))
        self._bottom = framed(row((self._tests_card, 65), (self._roc_card, 35)))
        self.page = Deferred(framed(column(top, card(self.models), (self._bottom, 1), (self._filler, 1))))
        self.setLayout(column(self.page))
        self.tests.table.selectionModel().currentRowChanged.connect(self._select_pair)

    def redraw(self, analysis: Analysis) -> None:
        evaluation = analysis.evaluation
        if evaluation is None:
            self.page.say(NEEDS_COLUMNS)
        elif len(evaluation.model_results) > 1:
            self.page.compute(partial(compared, evaluation), partial(self._show, evaluation))
        elif evaluation.cases is None:
            self.page.say(Text("Add a second matrix to compare."), self._edit_typed())
        elif offers := self._suggested_models():
            self.page.say(Text("Add a second model. These columns look like one:"), *offers)
        else:
            self.page.say(
                Text("Add a second model: another predicted or score column, with “+ Add a model” on the left.")
            )

    def _edit_typed(self) -> tuple[Text, partial[None]]:
        return Text("Edit the counts…"), partial(self.state.asked_for.emit, "typed")

    def _suggested_models(self) -> list[tuple[object, partial[None]]]:
        models = self.state.suggestions.models if self.state.suggestions else ()
        offers: list[tuple[object, partial[None]]] = [
            (f"+ {shorten(model.columns[0], 20)}", partial(add_and_compare, self.state, model))
            for model in models[:_MOST_OFFERS]
        ]
        if len(models) > 1:
            offers.append((Text("Add them all"), partial(add_and_compare, self.state, *models)))
        return offers

    def _show(self, evaluation: Evaluation, result: Compared) -> None:
        self._pairs = result.pairs
        self.models.show_grid(result.models)
        self.models.fit_height(_MOST_MODELS_IN_VIEW)
        chart = models_roc_chart(evaluation.model_results)
        self._roc_card.setVisible(chart is not None)
        if chart:
            self.roc.show_chart(chart, evaluation.sample)
        self._bottom.setVisible(result.tests is not None)
        self._filler.setVisible(result.tests is None)
        tunable = [model_result for model_result in evaluation.model_results if model_result.cutoff_sweep]
        self.cheapest.setVisible(any(model_result.rule.goal != Goal("cheapest") for model_result in tunable))
        self.details.setVisible(len(result.pairs) > 1)
        empty(self._offers)
        offers = self._suggested_models() if evaluation.cases else [self._edit_typed()]
        if offers and evaluation.cases:
            self._offers.addWidget(label(Text("Also in the file:"), "faint"))
        for title, action in offers:
            self._offers.addWidget(button(title, action, "link"))
        if tests := result.narrow_tests:
            self.headline.setText(str(overall(result.pairs)))
            several = Text("Each line under “Paired tests” has its own verdict: click it.")
            self.notes.setText(str(several if len(result.pairs) > 1 else Joined(*details(result.pairs[0]))))
            self.tests.show_grid(tests)
            self.tests.table.selectRow(closest_call(result.pairs))
        else:
            self.headline.setText(str(result.notes[0]))
            self.notes.setText(str(Joined(*result.notes[1:])))

    def _select_pair(self) -> None:
        place = self.tests.table.currentIndex().row()
        if 0 <= place < len(self._pairs):
            self._selected_pair, pair = place, self._pairs[place]
            self.details.setText(str(verdict(pair)))
            title = Plural(
                "List the {n} row where they disagree", "List the {n} rows where they disagree", pair.disagreements
            )
            self.disagreements.setText(str(title))

    def _cheapest_for_all(self) -> None:
        settings = self.state.settings
        for model_result in self.state.evaluation.model_results if self.state.evaluation else ():
            settings = settings.deciding(model_result.identity, Decision.aiming("cheapest"))
        self.state.change(settings)

    def _show_disagreements(self) -> None:
        pair = self._pairs[self._selected_pair]
        self.state.asked_for.emit(RowFilter("disagree", (pair.first.name, pair.second.name)))
