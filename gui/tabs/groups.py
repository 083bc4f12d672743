"""Does the model do equally well at each site, in each month, for each sex?"""

from functools import partial

from engine.analysis import Analysis
from engine.present.groups.breakdown import Grouped, grouped
from engine.text import Text, shorten
from gui.panel import NEEDS_COLUMNS, Panel
from gui.state import State
from gui.widgets.basics import card, column, framed, label, paragraph, row
from gui.widgets.drop_down import DropDown
from gui.widgets.grid_view import GridView
from gui.widgets.progress import Deferred

_MOST_OFFERS = 4
_MOST_ROWS_IN_VIEW = 6


class GroupsTab(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.column = DropDown(Text("Group by"))
        self.column.setMinimumWidth(240)
        self.sentence, self.chart = paragraph(role="lead"), self.chart_view()
        self.grid = GridView(Text("Groups"), sortable=True)
        self._picker = card(row(label(Text("Group by"), "heading"), self.column, None), self.sentence)
        self.page = Deferred(framed(column((card(self.chart), 1), card(self.grid))))
        self.setLayout(column(self._picker, (self.page, 1)))
        self.column.picked.connect(self._group_by)

    def redraw(self, analysis: Analysis) -> None:
        evaluation, suggestions = analysis.evaluation, self.state.suggestions
        cases = evaluation.cases if evaluation else None
        self._picker.setVisible(cases is not None)
        if evaluation is None or cases is None or suggestions is None:
            self.page.say(Text("A typed matrix has counts, but no rows.") if evaluation else NEEDS_COLUMNS)
            return
        name = analysis.settings.group_by
        self.column.fill_names(list(dict.fromkeys((*suggestions.groups, *cases.table.names))), name, Text("(none)"))
        if name is None:
            offers = [
                (shorten(offer, 20), partial(self._group_by, offer)) for offer in suggestions.groups[:_MOST_OFFERS]
            ]
            self.page.say(
                Text("Pick a column, such as a site, a batch or a month, to see the results in each group."), *offers
            )
        else:
            self.page.compute(partial(grouped, evaluation.shown, name), self._show)
        self.sentence.setVisible(name is not None)

    def _group_by(self, name: str | None) -> None:
        self.state.change(self.state.settings.but(group_by=name))

    def _show(self, groups: Grouped) -> None:
        self.sentence.setText(str(groups.sentence))
        self.chart.show_chart(groups.chart)
        self.grid.show_grid(groups.grid)
        self.grid.fit_height(_MOST_ROWS_IN_VIEW)
