"""The `Feature` for two cut-offs, which rule the positive class out and in, and leave a grey zone between them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cached_property
from typing import TYPE_CHECKING

from engine.base.text import Joined, Text, shorten
from engine.evaluation.cutoffs.grey_zone import GreyZone, grey_zone, held_out_zone
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import describe_goal, score_title
from engine.features.curves.feature import band_json
from engine.features.feature import Feature, Json, PageOneLine, estimate_json, fields

if TYPE_CHECKING:
    from engine.features.blocks import Blocks, Grid, TerminalBlocks

_MOST_CHARTS = 4  # the command line gives a zone to every marker, and the further ones have only their tables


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
        return any(map(grey_zone, self.evaluation.model_results))

    @cached_property
    def zones(self) -> list[GreyZone]:
        """Find the zone of each model that was given two cut-offs, starting with the model on show."""
        models = sorted(self.evaluation.model_results, key=lambda model: model is not self.shown)
        return list(filter(None, map(grey_zone, models)))

    def on_page_one(self) -> Iterator[PageOneLine]:
        from engine.features.grey_zone.wording import grey_zone_sentence

        yield PageOneLine(Text("Two cut-offs"), grey_zone_sentence(self.zones[0]))

    def blocks(self) -> Blocks:
        from engine.features.curves.distribution import distribution_chart
        from engine.features.grey_zone.wording import grey_zone_sentence

        for place, zone in enumerate(self.zones):
            grid = self._grid(place)
            yield grey_zone_sentence(zone)
            if place < _MOST_CHARTS:
                chart = distribution_chart(zone.grey.model_result, with_cutoff=False)
                yield replace(chart, key=grid.key, title=grid.title)
            yield grid

    def in_terminal(self) -> TerminalBlocks:
        from engine.features.grey_zone.wording import grey_zone_sentence

        for place, zone in enumerate(self.zones):
            yield grey_zone_sentence(zone)
            yield self._grid(place)

    def _grid(self, place: int) -> Grid:
        """Return the table of one of the zones. Among several, each has its score's name and a file of its own."""
        from engine.features.grey_zone.wording import three_way_grid

        zone = self.zones[place]
        grid = three_way_grid(zone)
        if len(self.zones) == 1:
            return grid
        title = Joined(self.title, shorten(score_title(zone.grey.model_result)), between=": ")
        return replace(grid, key=f"{self.key}_{place + 1}" if place else self.key, title=title)

    def methods(self) -> Iterator[Text]:
        """Say how the limits were selected. Where that is not true of every model, name those that it is true of."""
        scores_of: dict[str, list[str]] = {}
        sentences: dict[str, Text] = {}
        for zone in self.zones:
            if sentence := _how_it_was_selected(zone):
                sentences[str(sentence)] = sentence
                scores_of.setdefault(str(sentence), []).append(score_title(zone.grey.model_result))
        for words, scores in scores_of.items():
            if len(scores) == len(self.evaluation.model_results):
                yield sentences[words]
            else:
                yield Text("{names:q}: {caveat:clause}", names=scores, caveat=sentences[words])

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


def _how_it_was_selected(zone: GreyZone) -> Text | None:
    if zone.goals:
        goals = list(map(describe_goal, zone.goals))
        return Text("The limits of the grey zone were selected on the same cases, for a {goals}.", goals=goals)
    return Text("The limits of the grey zone were selected on some or all of these cases.") if zone.is_tuned else None
