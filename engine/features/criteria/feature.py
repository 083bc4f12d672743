"""This is the record of the user's criteria."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from engine.base.text import Joined, Text
from engine.evaluation.criteria import Judgement, judge
from engine.evaluation.model_result import ModelResult
from engine.features.feature import Feature, Json, PageOneLine, fields

if TYPE_CHECKING:
    from engine.features.blocks import Blocks, TerminalBlocks


class CriteriaFeature(Feature):
    """Each criterion is met or not, and the model passes if all are."""

    key = "criteria"
    has_reweighted_json = True
    title = Text("Pass or fail")

    @property
    def applies(self) -> bool:
        return bool(self.settings.criteria)

    @cached_property
    def judgements(self) -> list[Judgement]:
        """Judge the shown model by each criterion."""
        return judge(self.shown, self.settings.criteria)

    @cached_property
    def sentences(self) -> list[Text]:
        """Return the verdict, followed by one line for each criterion."""
        from engine.features.criteria.wording import criteria_verdict, criterion_line

        lines = [criterion_line(self.shown, judgement) for judgement in self.judgements]
        return [criteria_verdict(self.shown, self.judgements), *lines]

    def on_page_one(self) -> Iterator[PageOneLine]:
        passes = all(judgement.met for judgement in self.judgements)
        yield PageOneLine(self.title, Joined(*self.sentences, between="\n"), "good" if passes else "bad")

    def blocks(self) -> Blocks:
        from engine.features.criteria.wording import criteria_grid

        yield from self.sentences
        yield criteria_grid(self.evaluation)

    def in_terminal(self) -> TerminalBlocks:
        yield Joined(*self.sentences, between="\n")

    def model_json(self, model: ModelResult) -> Json:
        return {"criteria": [_judgement_json(judgement) for judgement in judge(model, self.settings.criteria)]}


def _judgement_json(judgement: Judgement) -> Json:
    criterion = fields(judgement.criterion, "metric", "bound", "relation", "target")
    return criterion | fields(judgement, "observed", "met", "more_needed")
