"""The user's acceptance criteria, such as "sensitivity of at least 90%", judged within each group of rows.

A model may pass overall and yet fail at one site or in one month. The groups come from the column `settings.group_by`.
"""

from dataclasses import dataclass, replace

from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.grouping.split import RowGroup
from engine.evaluation.counts.subset import count_subset
from engine.evaluation.criteria import Judgement, estimate_for, judge_estimate
from engine.evaluation.groups.breakdown import split_of
from engine.evaluation.model_result import ModelResult
from engine.evaluation.no_result import NO_RESULT
from engine.settings import Settings


@dataclass(frozen=True, eq=False)
class GroupJudgements:
    """One group's verdict on each criterion that can be judged within a group."""

    part: RowGroup
    judgements: list[Judgement]


def judge_groups(
    model_result: ModelResult, settings: Settings, checkpoint: Checkpoint = unwatched
) -> list[GroupJudgements]:
    """Recount the model on each group's rows, and judge each criterion on that group's estimate.

    A flaw that forbids a verdict on the whole sample, such as a cut-off tuned on it, forbids one in each group too.
    Rows where the model gave no result are in no group, so a criterion on their share is skipped.
    """
    cases = model_result.sample.cases
    criteria = [criterion for criterion in settings.criteria if criterion.metric != NO_RESULT.key]
    if cases is None or settings.group_by is None or not criteria:
        return []
    split = split_of(cases, settings.group_by, settings)
    filled = [(part, places) for part, places in zip(split.parts, split.members(), strict=True) if len(places)]
    decided = model_result.decided()
    groups = []
    for done, (part, places) in enumerate(filled):
        checkpoint(Text("Counting each group"), done / len(filled))
        counted = count_subset(model_result.one_vs_rest, cases.classes, decided, places, by_class=True)
        assert counted.model
        # A group's matrix may lack the classes that do not occur in it, so the positive class may have another index.
        sample = replace(model_result.sample, classes=replace(cases.classes, positive=counted.positive))
        group = replace(model_result, sample=sample, model=counted.model, matrix=counted.matrix)
        judgements = [
            judge_estimate(model_result, criterion, estimate_for(group, criterion.metric), among=len(filled))
            for criterion in criteria
        ]
        groups.append(GroupJudgements(part, judgements))
    return groups
