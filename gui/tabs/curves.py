"""The Curves tab shows the charts and tables of a model's score, such as calibration and gains, a page at a time.

Bands are ranges of the score, by default its tenths. KS is the Kolmogorov-Smirnov distance between the two classes'
scores. To recalibrate is to fit a correction that brings predicted probabilities closer to the observed rates.
`FeatureTab` supplies the pages, one for each engine analysis ("feature"), and `current` is the feature on show.
"""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QLayout

from engine.base.findings import Remedy
from engine.base.number_format import Number
from engine.base.text import Text
from engine.evaluation.calibration.verdict import offer_to_recalibrate
from engine.features.blocks import Block
from engine.features.calibration.feature import CalibrationFeature
from engine.features.curves.bands import typed_edges
from engine.features.curves.feature import BandsFeature, CurvesFeature, GainsFeature, KsFeature
from engine.features.derived.feature import RecalibrationFeature
from engine.workflow.editing import reading_as_percent
from gui.state import Action, State
from gui.tabs.feature_tab import FeatureTab, SharedPage
from gui.widgets.basics import button, framed, label, row
from gui.widgets.number_inputs import TypedLine

_TENTHS = Text("tenths; or type your own, with spaces between them")
_RANKING = SharedPage(
    Text("Bands, KS and gains"),
    {BandsFeature: Text("Rate"), KsFeature: Text("KS"), GainsFeature: Text("Gains and lift")},
)


class CurvesTab(FeatureTab):
    """This adds to a plain tab the line where the edges of the score bands are typed, and the link to recalibrate."""

    def __init__(self, state: State) -> None:
        super().__init__(state, CurvesFeature, Text("Views of the score"), _RANKING)

    def build(self) -> QLayout:
        layout = super().build()
        self.edges = TypedLine(Text("Edges of the bands"), self._set_edges, _TENTHS)
        self._edges_row = framed(row(label(Text("Edges of the bands")), (self.edges, 1), None))
        self.blocks.top.addWidget(self._edges_row)
        self.blocks.top.addWidget(self.edges.inline_error)
        self.recalibrate = button(Text("Recalibrate"), self._recalibrate, "link")
        self._recalibrate_row = framed(row(self.recalibrate, None))
        self.blocks.top.addWidget(self._recalibrate_row)
        if self.state.settings.field in ("credit", "campaign"):
            self.turn_to(BandsFeature)
        return layout

    def offers(self) -> list[Action]:
        """Return the button for a page that does not apply: read the score as a percentage, or else recalibrate."""
        as_percent = reading_as_percent(self.state.analysis) if self.state.analysis else None
        if as_percent:
            return [(Text("It is a percentage"), partial(self.state.change, as_percent))]
        remedy = self._recalibration() if self.current is RecalibrationFeature else None
        return [(remedy.label, partial(self.state.follow, remedy))] if remedy else []

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        edges = self.state.shown.edges if self.state.shown else ()
        self._edges_row.setVisible(self.current is BandsFeature)
        self.edges.show_text("; ".join(str(Number(edge, "exact")) for edge in edges))
        self._recalibrate_row.setVisible(self.current is CalibrationFeature and self._recalibration() is not None)
        super().show_blocks(blocks)

    def _recalibration(self) -> Remedy | None:
        return offer_to_recalibrate(self.state.shown) if self.state.shown else None

    def _recalibrate(self) -> None:
        if remedy := self._recalibration():
            self.state.follow(remedy)

    def _set_edges(self, typed: str, reading: int | None) -> None:
        """Use the typed edges. `reading` picks one meaning of an ambiguous number such as 1,500, once the user has."""
        shown = self.state.shown
        if shown and shown.model.sweep:
            edges = typed_edges(typed, shown.model.sweep, reading)
            self.state.change(self.state.settings.with_edges(shown.identity, edges))
