"""The `Feature` for two cut-offs, which rule the positive class out and in, and leave a grey zone between them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cached_property
from typing import TYPE_CHECKING

from engine.base.text import Text
from engine.evaluation.cutoffs.grey_zone import GreyZone, grey_zone, held_out_zone
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import describe_goal
from engine.features.curves.feature import band_json
from engine.features.feature import Feature, Json, PageOneLine, estimate_json, fields

if TYPE_CHECKING:
    from engine.features.blocks import Blocks, Grid, TerminalBlocks


class GreyZoneFeature(Feature):
    """One cut-off rules the class out and another rules it in. The cases between them are the grey zone."""

    key = "grey_zone"
    title = Text("Rule out and rule in")
    main_files = ("grey_zone.png", "grey_zone.csv")

    @property
    def is_asked(self) -> bool:
        return True

    @property
    def applies(self) -> bool:
        return self.zone is not None

    @cached_property
    def zone(self) -> GreyZone | None:
        """Find the shown model's two cut-offs, if the user asked for them."""
        return grey_zone(self.shown)

    def sentence(self) -> Text:
        """Say how many cases each cut-off settles, and how many of them wrongly."""
        from engine.features.grey_zone.wording import grey_zone_sentence

        assert self.zone
        return grey_zone_sentence(self.zone)

    def grid(self) -> Grid:
        """Return the table of the cases that are ruled out, grey and ruled in."""
        from engine.features.grey_zone.wording import three_way_grid

        assert self.zone
        return three_way_grid(self.zone)

    def on_page_one(self) -> Iterator[PageOneLine]:
        yield PageOneLine(Text("Two cut-offs"), self.sentence())

    def blocks(self) -> Blocks:
        from engine.features.curves.distribution import distribution_chart

        yield self.sentence()
        yield replace(distribution_chart(self.shown, with_cutoff=False), key=self.key, title=self.title)
        yield self.grid()

    def in_terminal(self) -> TerminalBlocks:
        yield self.sentence()
        yield self.grid()

    def methods(self) -> Iterator[Text]:
        if self.zone and self.zone.goals:
            goals = list(map(describe_goal, self.zone.goals))
            yield Text("The limits of the grey zone were selected on the same cases, for a {goals}.", goals=goals)
        elif self.zone and self.zone.is_tuned:
            yield Text("The limits of the grey zone were selected on some or all of these cases.")

    def model_json(self, model: ModelResult) -> Json:
        zone = grey_zone(model)
        if zone is None:
            return {"grey_zone": None}
        validated = held_out_zone(zone)
        return {
            "grey_zone": {
                **fields(zone, "rule_out", "rule_in"),
                "share": estimate_json(zone.grey.share),
                "ruled_out": band_json(zone.ruled_out),
                "grey": band_json(zone.grey),
                "ruled_in": band_json(zone.ruled_in),
                "cross_validated": validated and asdict(validated),
            }
        }
