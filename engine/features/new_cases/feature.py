"""The `Feature` that applies the model to a file of new cases, whose true classes are not known."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from engine.base.problems import Problem
from engine.base.text import Text
from engine.features.feature import Feature, Json, PageOneLine, fields

if TYPE_CHECKING:
    from engine.features.blocks import Blocks, TerminalBlocks
    from engine.models.decisions import Decisions


class NewCasesFeature(Feature):
    """Count the answers for the new cases, and compare their scores with those of the "judged" cases.

    The judged cases are those on which the model was evaluated. `stability` is the population stability index between
    the two sets of scores. An undecided row is one that the model could not answer.
    """

    key = "new_cases"
    title = Text("New cases")
    main_files = ("new_cases.csv", "decisions.csv")

    @property
    def applies(self) -> bool:
        return self.analysis.inputs.new_cases is not None

    @property
    def is_asked(self) -> bool:
        return True

    @cached_property
    def decisions(self) -> Decisions | Text:
        """Return the decisions or, where the model has changed since the file was chosen, why it no longer fits."""
        from engine.analysis.new_cases import decisions_of

        try:
            return decisions_of(self.analysis, checkpoint=self.checkpoint)
        except Problem as problem:
            return problem.text

    def on_page_one(self) -> Iterator[PageOneLine]:
        from engine.features.new_cases.wording import summary

        yield PageOneLine(self.title, self.decisions if isinstance(self.decisions, Text) else summary(self.decisions))

    def blocks(self) -> Blocks:
        from engine.features.new_cases.listing import decisions_listing
        from engine.features.new_cases.wording import answers_grid, bands_grid, summary

        decisions = self.decisions
        if isinstance(decisions, Text):
            return [decisions]
        listing = decisions_listing(decisions, ranked=self.settings.new_cases.ranked)
        return [summary(decisions), *decisions.findings, answers_grid(decisions), bands_grid(decisions), listing]

    def in_terminal(self) -> TerminalBlocks:
        from engine.features.new_cases.wording import answers_grid, summary

        decisions = self.decisions
        if isinstance(decisions, Text):
            return [decisions]
        return [summary(decisions), *(finding.text for finding in decisions.findings), answers_grid(decisions)]

    def json(self) -> Json:
        if not self.applies or isinstance(self.decisions, Text):
            return {"applied": None}
        return {"applied": _applied_json(self.decisions)}


def _applied_json(decisions: Decisions) -> Json:
    """Return the counts of the answers. With two cut-offs, the grey zone's rows have neither class."""
    from engine.features.new_cases.wording import zone_classes

    assert decisions.judged
    classes = decisions.answers.classes
    totals = decisions.totals
    grey = None
    if decisions.zone:
        ruled_in, grey, ruled_out = totals
        classes = zone_classes(decisions)
        totals = [ruled_in, ruled_out]
    return {
        "model": decisions.judged.name,
        "threshold": decisions.cutoff,
        "rows": len(decisions),
        "undecided": len(decisions.undecided),
        "answers": dict(zip(classes, totals, strict=True)),
        "grey": grey,
        "stability": decisions.stability and fields(decisions.stability, "index", "p", "shifted"),
        "findings": [
            {"code": finding.code, "text": str(finding.text), "severity": finding.severity.name.lower()}
            for finding in decisions.findings
        ],
    }
