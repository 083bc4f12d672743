"""This card sets a model against today's policy, on the Compare tab and beside the cut-off.

Today's policy is a lender's existing decisions to approve or decline. The swap set is the applicants whom the model
would decide differently: those swapped in are newly approved, and those swapped out are newly declined.
"""

from engine.analysis import Analysis
from engine.base.text import Text
from engine.evaluation.model_result import ModelResult
from engine.evaluation.policy import todays_policy
from engine.features.blocks import Grid
from engine.features.policy.feature import PolicyFeature
from gui.actions import match_today
from gui.panel import Panel
from gui.state import State
from gui.widgets.basics import button, card, column, framed, label, paragraph, row
from gui.widgets.grid_view import GridView
from gui.widgets.progress import AsyncPage


def has_policy(analysis: Analysis) -> bool:
    """Tell whether a lender has today's decisions, and something to set against them."""
    evaluation = analysis.evaluation
    if evaluation is None or analysis.settings.field != "credit" or todays_policy(evaluation.model_results) is None:
        return False
    return len(evaluation.model_results) > 1 or evaluation.shown.cutoff_sweep is not None


class PolicyCard(Panel):
    """The card has the sentence and the table of the swap set, and the goal of approving as many as today."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.sentence = paragraph()
        self.table = GridView(Text("Who is swapped in and out"))
        self.as_today = button(Text("Approve as many as today"), self._match_today)
        self._result = AsyncPage(framed(column(self.sentence, self.table, gap=6)))
        heading = row(label(PolicyFeature.title, "heading"), None, self.as_today)
        self.setLayout(column(card(heading, self._result, gap=6)))

    def redraw(self, analysis: Analysis) -> None:
        if analysis.evaluation is None:
            return
        feature = PolicyFeature(analysis)
        self.as_today.setVisible(self._scored() is not None)
        if feature.applies:
            self._result.compute(lambda _: (feature.sentence(), feature.grid()), self._show)
        else:
            self._result.compute(lambda _: (feature.why_not, None), self._show)

    def _show(self, result: tuple[Text, Grid | None]) -> None:
        sentence, grid = result
        self.sentence.setText(str(sentence))
        self.table.setVisible(grid is not None)
        if grid:
            self.table.show_grid(grid, on_one_line=True)
            self.table.fit_height(len(grid.rows))

    def _scored(self) -> ModelResult | None:
        """Return the model whose cut-off the button sets, or None if no model has a score to cut.

        The shown model comes first, then the others in order. Today's policy itself is taken only as a last resort.
        """
        evaluation = self.state.evaluation
        if evaluation is None:
            return None
        today = todays_policy(evaluation.model_results)
        scored = [result for result in (evaluation.shown, *evaluation.model_results) if result.cutoff_sweep]
        return min(scored, key=lambda result: result is today, default=None)

    def _match_today(self) -> None:
        if scored := self._scored():
            match_today(self.state, scored)
