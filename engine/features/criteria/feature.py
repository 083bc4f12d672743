"""The `Feature` that checks the user's pass-or-fail criteria, such as a sensitivity of at least 90%.

A `Feature` supplies one topic to the window, the reports (`blocks`, `on_page_one`), the terminal and the JSON. `shown`
is the model that the user has selected. A `Judgement` is one criterion's verdict. It is "undecided" where the rows
cannot tell either way, and "not verified" where a flaw bars the claim, such as a cut-off tuned on these rows. The
"worst case" counts each case that got no result as wrong. Groups are the values of the user's `group_by` column.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from engine.base.text import Joined, Text
from engine.evaluation.conclusions.conclusion import Verdict
from engine.evaluation.criteria import Judgement, in_the_worst_case, judge, overall_verdict
from engine.evaluation.model_result import ModelResult
from engine.features.feature import Feature, Json, PageOneLine, fields

if TYPE_CHECKING:
    from engine.evaluation.groups.criteria import GroupJudgements
    from engine.features.blocks import Blocks, TerminalBlocks

_JSON_VERDICTS = {
    Verdict.SUPPORTED: "met",
    Verdict.CONTRADICTED: "not_met",
    Verdict.UNDECIDED: "undecided",
    Verdict.NOT_VERIFIABLE: "not_verified",
}


class CriteriaFeature(Feature):
    """Each criterion is met, not met, undecided or not verified, and the model passes if all are met."""

    key = "criteria"
    has_reweighted_json = True
    title = Text("Pass or fail")
    main_files = ("criteria.csv",)

    @property
    def is_asked(self) -> bool:
        return True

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

    @cached_property
    def groups(self) -> list[GroupJudgements]:
        """Judge the shown model within each group. Unlike the rest, this passes over the rows."""
        return self._groups_of(self.shown)

    def _groups_of(self, model: ModelResult) -> list[GroupJudgements]:
        if self.settings.group_by is None:
            return []
        from engine.evaluation.groups.criteria import judge_groups

        return judge_groups(model, self.settings, self.checkpoint)

    def groups_sentence(self) -> Text | None:
        """Give each group's verdict, or None without groups."""
        from engine.features.criteria.wording import groups_sentence

        return groups_sentence(str(self.settings.group_by), self.groups) if self.groups else None

    def on_page_one(self) -> Iterator[PageOneLine]:
        text = Joined(*self.sentences, self.groups_sentence(), between="\n")
        verdict = overall_verdict(self.judgements)
        if verdict is Verdict.SUPPORTED:
            yield PageOneLine(self.title, text, "good")
        else:
            yield PageOneLine(self.title, text, "bad" if verdict is Verdict.CONTRADICTED else "plain")

    def blocks(self) -> Blocks:
        from engine.features.criteria.wording import criteria_grid, groups_grid

        yield from self.sentences
        yield criteria_grid(self.evaluation)
        if self.groups:
            yield self.groups_sentence()
            yield groups_grid(str(self.settings.group_by), self.groups)

    def in_terminal(self) -> TerminalBlocks:
        yield Joined(*self.sentences, self.groups_sentence(), between="\n")

    def model_json(self, model: ModelResult) -> Json:
        groups = self._groups_of(model)
        return {"criteria": [_judgement_json(model, judged, groups) for judged in judge(model, self.settings.criteria)]}


def _judgement_json(model: ModelResult, judged: Judgement, groups: Sequence[GroupJudgements]) -> Json:
    criterion = judged.criterion
    reason = judged.conclusion.reason
    worst = in_the_worst_case(model, criterion)
    in_groups = [
        {"name": group.part.name, **_outcome_json(in_group)}
        for group in groups
        for in_group in group.judgements
        if in_group.criterion is criterion
    ]
    return {
        **fields(criterion, "metric", "bound", "relation", "target"),
        **_outcome_json(judged),
        "more_needed": judged.more_needed,
        "reason": reason and str(reason),
        "worst_case": worst and _outcome_json(worst),
        "groups": in_groups,
    }


def _outcome_json(judged: Judgement) -> Json:
    return fields(judged, "observed", "met") | {"verdict": _JSON_VERDICTS[judged.verdict]}
