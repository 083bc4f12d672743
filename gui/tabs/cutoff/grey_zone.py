"""This page sets two cut-offs, each by a goal or typed, with the grey zone between them.

The two "ends" of the zone are the rule-out cut-off, which aims at a sensitivity, and the rule-in cut-off, which aims
at a specificity. Cases that score between them are left undecided.

The keys of `_ENDS` are also the names of fields. In the setting `TwoCutoffs` each holds a `Decision`, which is a goal
or a fixed cut-off. In the result `GreyZone` each holds the cut-off that was found, and `chosen` is the setting.
"""

from functools import partial

from PySide6.QtWidgets import QGridLayout

from engine.analysis import Analysis
from engine.base.text import Text
from engine.evaluation.cutoffs.grey_zone import GreyZone, grey_zone
from engine.features.blocks import Grid
from engine.features.curves.distribution import distribution_chart
from engine.features.cutoff.slider import typed_cutoff
from engine.features.grey_zone.feature import GreyZoneFeature
from engine.features.grey_zone.wording import grey_zone_sentence, shown_cutoffs, three_way_grid
from engine.settings import Decision, TwoCutoffs
from gui.panel import Panel
from gui.state import State
from gui.style import GAP, scaled
from gui.widgets.basics import button, card, column, framed, label, paragraph, row
from gui.widgets.grid_view import GridView
from gui.widgets.number_inputs import PercentBox, TypedLine
from gui.widgets.progress import AsyncPage
from gui.widgets.reflow import Reflow

_ENDS = {
    "rule_out": (Text("Rule out"), Text("Sensitivity of at least"), Text("Rule-out cut-off")),
    "rule_in": (Text("Rule in"), Text("Specificity of at least"), Text("Rule-in cut-off")),
}
_USUAL_GOAL = 0.95
_SHARE_COLUMN = 4  # “Share of the cases”, which the counts and the sentence tell too
_ONE_LINE = 900  # the width at which the buttons fit beside the goals
_INVITATION = Text(
    "One cut-off rarely settles every case. With two, one rules the class out and the other rules it in, and "
    "the cases between them are a grey zone, which needs another look."
)


class GreyZonePage(Panel):
    """The page has a goal and a typed cut-off for each end, above the chart and the table of the three zones."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.goals: dict[str, PercentBox] = {}
        self.cutoffs: dict[str, TypedLine] = {}
        form = QGridLayout()
        for line, (end, (title, goal, name)) in enumerate(_ENDS.items()):
            box = self.goals[end] = PercentBox(goal, 0.0001, 1, _USUAL_GOAL)
            typed = self.cutoffs[end] = TypedLine(name, partial(self._use_typed, end))
            typed.setFixedWidth(scaled(90))
            box.entered.connect(partial(self._use_goal, end))
            prompts = label(goal, wrap=True), label(Text("or at the cut-off"), wrap=True)
            for prompt in prompts:
                prompt.setMaximumWidth(prompt.fontMetrics().horizontalAdvance(prompt.text()) + GAP)
            for place, part in enumerate((label(title, "heading"), prompts[0], box, prompts[1], typed)):
                form.addWidget(part, line, place)
        for place, stretch in ((1, 300), (3, 200), (5, 1)):
            form.setColumnStretch(place, stretch)
        self.find_both = button(Text("Find both cut-offs"), lambda: self._set_both(self._by_goals()))
        self.remove = button(Text("Remove them"), partial(self._set_both, None), "link")
        self.sentence = paragraph(role="lead")
        self.chart = self.chart_view()
        self.table = GridView(GreyZoneFeature.title)
        self.table.dispensable = [_SHARE_COLUMN]
        self._table_card = card(self.table)
        errors = (typed.inline_error for typed in self.cutoffs.values())
        top = card(
            Reflow((form, 1), row(None, self.find_both, self.remove), needs=partial(scaled, _ONE_LINE)),
            *errors,
            self.sentence,
            gap=8,
        )
        self._result = AsyncPage(framed(column((card(self.chart), 1), self._table_card)))
        self.setLayout(column(top, (self._result, 1)))

    def redraw(self, analysis: Analysis) -> None:
        shown = self.state.shown
        if shown is None or shown.cutoff_sweep is None or not shown.cutoff_sweep.has_both_classes:
            return
        zone = grey_zone(shown)
        self.find_both.setVisible(zone is None or len(zone.goals) < len(_ENDS))
        self.remove.setVisible(zone is not None)
        self._table_card.setVisible(zone is not None)
        self.chart.show_chart(distribution_chart(shown, with_cutoff=False), (shown.model, shown.two_cutoffs))
        self._show_ends(zone)
        if zone is None:
            self._result.reveal()
            self.sentence.setText(str(_INVITATION))
        else:
            self._result.compute(lambda _: (grey_zone_sentence(zone), three_way_grid(zone)), self._show_result)

    def _show_ends(self, zone: GreyZone | None) -> None:
        """Fill in each end's cut-off, if one was found, and the target of its goal, if it has one."""
        for end, cutoff in zip(_ENDS, shown_cutoffs(zone) if zone else ("", ""), strict=True):
            self.cutoffs[end].show_text("" if zone is None or getattr(zone, end) is None else str(cutoff))
            if zone and (goal := getattr(zone.chosen, end).goal):
                self.goals[end].show_share(goal.target)

    def _show_result(self, result: tuple[Text, Grid]) -> None:
        sentence, grid = result
        self.sentence.setText(str(sentence))
        self.table.show_grid(grid)
        self.table.fit_height(len(grid.rows))

    def _by_goals(self) -> TwoCutoffs:
        """Return the setting in which both ends follow the sensitivity and specificity in the boxes."""
        return TwoCutoffs.aiming(*(box.share for box in self.goals.values()))

    def _use_goal(self, end: str) -> None:
        self._set_end(end, getattr(self._by_goals(), end))

    def _use_typed(self, end: str, typed: str, reading: int | None) -> None:
        """Use a typed cut-off for one end. With nothing typed, its goal decides again.

        `reading` picks one meaning of an ambiguous number such as 1,500, once the user has been asked.
        """
        if self.state.shown and (sweep := self.state.shown.cutoff_sweep):
            cutoff = typed_cutoff(typed, sweep, reading)
            self._set_end(end, getattr(self._by_goals(), end) if cutoff is None else Decision.at(cutoff))

    def _set_end(self, end: str, decision: Decision) -> None:
        """Change one end and keep the other. If there is no zone yet, the other end follows its goal."""
        if shown := self.state.shown:
            self._set_both((self.state.settings.two_cutoffs(shown.identity) or self._by_goals()).but(**{end: decision}))

    def _set_both(self, cutoffs: TwoCutoffs | None) -> None:
        if shown := self.state.shown:
            self.state.change(self.state.settings.with_two_cutoffs(shown.identity, cutoffs))
