"""This feature searches for weak spots: subgroups of rows where the model does clearly worse."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from engine.base.text import Joined, Plural, Text
from engine.data.guessing.attributes import attribute_columns
from engine.features.feature import Feature, Json, PageOneLine, estimate_json, fields

if TYPE_CHECKING:
    from engine.evaluation.weak_spots.spots import Confusion, WeakSpot, WeakSpots
    from engine.features.blocks import Blocks, TerminalBlocks
    from engine.features.weak_spots.wording import DescribedSpots


class WeakSpotsFeature(Feature):
    """The other columns are searched for rows where the shown model does worse.

    A report searches unless its section is left out. The terminal and the JSON search only when asked.
    """

    key = "weak_spots"
    title = Text("Weak spots")
    main_files = ("weak_spots.png", "weak_spots.csv")
    is_a_search = True

    @property
    def is_asked(self) -> bool:
        return self.settings.weak_spots

    @property
    def applies(self) -> bool:
        cases = self.evaluation.cases
        has_other_columns = cases is not None and len(cases.table.columns) > len(cases.setup.columns)
        return has_other_columns or self.settings.weak_spots

    @cached_property
    def search(self) -> WeakSpots:
        """Search the columns, alone and in pairs."""
        from engine.evaluation.weak_spots.spots import weak_spots

        return weak_spots(self.shown, self.settings, self.checkpoint)

    @cached_property
    def confusions(self) -> list[Confusion]:
        """Find the commonest mistakes among three or more classes."""
        from engine.evaluation.weak_spots.spots import commonest_confusions

        return commonest_confusions(self.shown.matrix)

    @cached_property
    def described(self) -> DescribedSpots:
        """Put the spots and the confusions into sentences, tables and a chart."""
        from engine.features.weak_spots.wording import describe_spots

        return describe_spots(self.search, self.confusions, self.shown)

    def on_page_one(self) -> Iterator[PageOneLine]:
        if not self._is_reported:
            return
        if self.described.lines:
            worst, *others = self.described.lines
            more = Plural("There is {n} more.", "There are {n} more.", len(others)) if others else None
            yield PageOneLine(Text("Weak spot"), Joined(worst.sentence, more), "bad")
        elif self.settings.weak_spots:
            yield PageOneLine(self.title, self.described.headline)

    def blocks(self) -> Blocks:
        if self.search.searched or self.settings.weak_spots:
            yield from self.described.paragraphs
            yield self.described.chart
            yield self.described.grid
            yield self.described.confusions_grid

    def in_terminal(self) -> TerminalBlocks:
        if self.settings.weak_spots:
            yield from self.described.paragraphs
            yield self.described.grid
            yield self.described.confusions_grid

    def methods(self) -> Iterator[Text]:
        cases = self.evaluation.cases
        if cases and self._is_reported and attribute_columns(cases.table, cases.setup):
            yield Text(
                "Weak spots were sought among conditions on the other columns, alone and in pairs, by tests "
                "stratified by the score or, without one, by the true class, with Bonferroni's adjustment for the "
                "whole search, at the 5% level."
            )

    def json(self) -> Json:
        if not self.settings.weak_spots:
            return dict.fromkeys(("weak_spots", "weak_spot_search", "confusions"))
        search = self.search
        smallest = search.smallest_seen and dict(zip(("rows", "error_rate"), search.smallest_seen, strict=True))
        return {
            "weak_spots": list(map(self._spot_json, search.spots)),
            "weak_spot_search": {
                "model": self.shown.name,
                "columns": list(search.searched),
                "smallest_seen": smallest,
                "verdict": search.verdict.value,
                "reason": search.reason and str(search.reason),
            },
            "confusions": [
                fields(confusion, "true", "predicted", "cases", "of_class", "of_mistakes")
                for confusion in self.confusions
            ],
        }

    @property
    def _is_reported(self) -> bool:
        return self.key not in self.settings.report.left_out

    def _spot_json(self, spot: WeakSpot) -> Json:
        misses = spot.mistakes_among(self.shown.one_vs_rest.place) if self.evaluation.classes.two_way else None
        return {
            "columns": spot.columns,
            "where": [fields(condition, "column", "operator", "value") for condition in spot.conditions],
            "rows": spot.cases,
            "error_rate": estimate_json(spot.error_rate),
            "expected_error_rate": spot.expected,
            "ranking": spot.ranking and {"auc": estimate_json(spot.ranking.auc), "expected": spot.ranking.expected},
            "misses": misses,
            "false_alarms": None if misses is None else spot.mistakes - misses,
            **fields(spot, "elsewhere", "mistakes", "extra_mistakes", "extra_cost", "p"),
        }
