"""The Groups tab shows where the model fails, and since when.

It breaks the results down by a column that the user picks. Numbers and dates are first cut into bands, whose edges may
be typed. Bands of dates are periods, whose scores are compared with those of a baseline period. With no column picked
it shows the weak spots: subgroups, found by a search, in which the model does worse than on the rest.
"""

from functools import partial

from PySide6.QtWidgets import QLayout

from engine.analysis import Analysis
from engine.base.text import Text, shorten
from engine.data.grouping.split import typed_bands
from engine.features.groups.breakdown import DescribedGroups
from engine.features.groups.choices import band_choices, edges_text
from engine.features.groups.feature import GroupsFeature
from engine.features.groups.wording import group_name
from engine.features.weak_spots.feature import WeakSpotsFeature
from engine.features.weak_spots.wording import DescribedSpots
from engine.settings import Bands
from gui.panel import NEEDS_COLUMNS, NEEDS_ROWS
from gui.style import scaled
from gui.tabs.groups.breakdown import BreakdownPage
from gui.tabs.groups.weak_spots import WeakSpotsPage
from gui.tabs.tab import Tab
from gui.widgets.basics import button, card, checkbox, clear_layout, column, framed, label, row
from gui.widgets.drop_down import DropDown
from gui.widgets.number_inputs import TypedLine
from gui.widgets.progress import AsyncPage
from gui.widgets.reflow import Reflow

_MOST_OFFERS = 4
_BACK = Text("Back to the weak spots")


class GroupsTab(Tab):
    """The tab shows the weak spots until the user picks a column to group by."""

    def build(self) -> QLayout:
        state = self.state
        self.column = DropDown(Text("Group by"))
        self.bands = DropDown(Text("Bands"))
        self.baseline = DropDown(
            Text("Reference period"), tip=Text("The scores of each period are set against this one's.")
        )
        for control, width in ((self.column, 190), (self.bands, 130), (self.baseline, 120)):
            control.setMinimumWidth(scaled(width))
        self.edges = TypedLine(Text("Edges of the bands"), self._set_edges, Text("type the edges"))
        self.keep = checkbox(
            Text("Keep in the report"), ticked=False, tip=Text("The report holds this grouping beside the one on show.")
        )
        self._offers = row(gap=2)
        self._back = button(Text("Weak spots"), partial(self._group_by, None), "link", _BACK)
        self._baseline_row = framed(row(label(Text("against")), self.baseline))
        how = Reflow(
            row(label(Text("Group by"), "heading"), self.column, self.bands, None),
            (row(self._offers, self.edges, self._baseline_row, None, self.keep, self._back), 1),
        )
        self._picker = card(how, self.edges.inline_error)
        self.breakdown = BreakdownPage(state, self.chart_view(), self.chart_view())
        self.spots = WeakSpotsPage(state, self.chart_view())
        self.page = AsyncPage(framed(column(self.breakdown, self.spots)))
        self.column.picked.connect(self._group_by)
        self.bands.picked.connect(self._set_bands)
        self.baseline.picked.connect(self._set_baseline)
        self.keep.clicked.connect(self._keep)
        return column(self._picker, (self.page, 1))

    def why_not(self, analysis: Analysis) -> Text | None:
        """Say why the tab cannot apply to an evaluated analysis, or return None if it can."""
        return None if analysis.evaluation and analysis.evaluation.cases is not None else NEEDS_ROWS

    def redraw(self, analysis: Analysis) -> None:
        evaluation = analysis.evaluation
        suggestions = self.state.suggestions
        settings = analysis.settings
        cases = evaluation.cases if evaluation else None
        self._picker.setVisible(cases is not None)
        if evaluation is None or cases is None or suggestions is None:
            self.page.say(NEEDS_ROWS if evaluation else NEEDS_COLUMNS)
            return
        name = settings.group_by and cases.table.column(settings.group_by).name
        self.column.fill_names(list(dict.fromkeys((*suggestions.groups, *cases.table.names))), name, Text("(none)"))
        self.keep.setChecked(settings.group_by in settings.kept_groups)
        for part in (self.keep, self._back, self.breakdown):
            part.setVisible(name is not None)
        self.spots.setVisible(name is None)
        clear_layout(self._offers)
        if (group_by := settings.group_by) is not None:
            self.page.compute(
                lambda checkpoint: GroupsFeature(analysis, checkpoint).describe(group_by), self._show_groups
            )
            return
        for control in (self.bands, self.edges, self._baseline_row):
            control.hide()
        self.page.compute(lambda checkpoint: WeakSpotsFeature(analysis, checkpoint).described, self._show_spots)

    def _show_spots(self, described: DescribedSpots) -> None:
        """Show the weak spots, with links to group by the columns kept for the report or suggested by the search."""
        clear_layout(self._offers)
        offers = list(dict.fromkeys((*self.state.settings.kept_groups, *described.to_group_by)))
        if offers:
            self._offers.addWidget(label(Text("Suggested:"), "faint"))
        for offer in offers[:_MOST_OFFERS]:
            self._offers.addWidget(button(shorten(offer, 20), partial(self._group_by, offer), "link"))
        self.spots.show_spots(described)

    def _show_groups(self, described: DescribedGroups) -> None:
        groups = described.groups
        split = described.groups.split
        self.bands.fill(choices := band_choices(split), split.bands)
        self.bands.setVisible(len(choices) > 1)
        self.edges.show_text(edges_text(split))
        self.edges.setVisible(split.bands.by == "edges")
        periods = [(group.name, group_name(group)) for group in groups.periods]
        self.baseline.fill(periods, groups.baseline and groups.baseline.name)
        self._baseline_row.setVisible(groups.baseline is not None)
        self.breakdown.show_groups(described)

    def _group_by(self, name: str | None) -> None:
        self.state.change(self.state.settings.grouped_by(name))

    def _set_bands(self, bands: Bands) -> None:
        settings = self.state.settings
        if settings.group_by is not None:
            self.state.change(settings.with_bands(settings.group_by, bands))

    def _set_edges(self, typed: str, reading: int | None) -> None:
        """Use the typed edges. `reading` picks one meaning of an ambiguous number such as 1,500, once the user has."""
        self._set_bands(typed_bands(typed, reading))

    def _set_baseline(self, name: str) -> None:
        settings = self.state.settings
        self._set_bands(settings.bands_of(str(settings.group_by)).but(baseline=name))

    def _keep(self, kept: bool) -> None:
        """Add the present grouping to those that the report always includes, or take it out."""
        settings = self.state.settings
        others = tuple(name for name in settings.kept_groups if name != settings.group_by)
        self.state.change(settings.but(kept_groups=(*others, settings.group_by) if kept else others))
