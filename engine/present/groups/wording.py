"""The groups' names, and the sentence that says what they show."""

from engine.evaluation.groups.breakdown import Group, Groups
from engine.evaluation.groups.differences import Difference
from engine.evaluation.groups.drift import POSITIVES, Change
from engine.evaluation.metrics import METRICS
from engine.number_format import Number
from engine.present.compare.verdicts import p_value
from engine.present.curves.bands import range_name
from engine.text import Joined, Text

_MOST_SENTENCES = 3


def group_name(group: Group) -> str | Text:
    if group.part.ends:
        return range_name(*(Number(end, "exact") if isinstance(end, float) else end for end in group.part.ends))
    return Text("(missing)") if group.name is None else group.name


def groups_sentence(groups: Groups, positive: str) -> Text:
    if len(groups.groups) == 1:
        return Text("Every row has the same {column:q}, so there is nothing to compare.", column=groups.column)
    # Of two groups that differ, both stand out from the other. The weaker is the one to look into.
    found = [(difference, group) for group in groups.groups for difference in group.stands_out]
    found.sort(key=lambda pair: (pair[0].own > pair[0].others, pair[0].p))
    if groups.periods:
        return Joined(_over_time(groups, found), _positives(groups, positive), _scores(groups))
    if not found:
        return Text(
            "No {column:q} stands out clearly: chance alone can give such differences in {metrics}.",
            metrics=[METRICS[key].name for key in groups.tested],
            column=groups.column,
        )
    found = list({d.metric: (d, group) for d, group in found[::-1]}.values())[::-1] if groups.gaps else found
    sentences = [_stands_out(*pair) for pair in found[:_MOST_SENTENCES]]
    return Joined(*sentences, Text("The table marks the rest.") if len(found) > _MOST_SENTENCES else None)


def performance_changes(groups: Groups) -> list[Change]:
    """None where one period that stands out explains more than a lasting change does."""
    changes = [change for change in groups.changes if change.difference.metric != POSITIVES]
    passing = (d.p for group in groups.periods[1:-1] for d in group.stands_out)
    return changes if changes and changes[0].difference.p <= min(passing, default=1) else []


def _values(difference: Difference) -> dict[str, object]:
    metric = METRICS[difference.metric]
    own, others = (Number(value, metric.style) for value in (difference.own, difference.others))
    return {"metric": metric.name, "own": own, "others": others, "p": p_value(difference.p)}


def _stands_out(difference: Difference, group: Group) -> Text:
    return Text(
        "{group:q} stands out. {metric}: {own}, against {others} in the other groups ({p}).",
        group=group_name(group),
        **_values(difference),
    )


def _over_time(groups: Groups, found: list[tuple[Difference, Group]]) -> Text:
    changes = performance_changes(groups)
    if not changes:
        if found:
            return _stands_out(*found[0])
        return Text(
            "No clear change from {first:q} to {last:q}: chance alone can give such differences in {metrics}.",
            first=group_name(groups.periods[0]),
            last=group_name(groups.periods[-1]),
            metrics=[METRICS[key].name for key in groups.tested],
        )
    rises = {change.difference.own > change.difference.others for change in changes}
    if len(rises) > 1:
        verdict = Text("The balance of mistakes changed over time.")
    else:
        verdict = Text("Performance improved over time.") if True in rises else Text("Performance fell over time.")
    details = (
        Text(
            "{metric}: {others} before {start:q}, and {own} from then on ({p}).",
            start=group_name(groups.periods[change.start]),
            **_values(change.difference),
        )
        for change in changes
    )
    return Joined(verdict, *details)


def _positives(groups: Groups, positive: str) -> Text | None:
    change = next((change for change in groups.changes if change.difference.metric == POSITIVES), None)
    return change and Text(
        "The share of {label:q} moved: {others} before {start:q}, and {own} from then on.",
        label=positive,
        start=group_name(groups.periods[change.start]),
        **_values(change.difference),
    )


def _scores(groups: Groups) -> Text | None:
    measured = [(group.stability, group) for group in groups.periods if group.stability]
    if not (measured and groups.baseline):
        return None
    if not (shifted := [pair for pair in measured if pair[0].shifted]):
        return Text("The scores show no clear shift from those of {baseline:q}.", baseline=group_name(groups.baseline))
    stability, group = max(shifted, key=lambda pair: pair[0].index)
    return Text(
        "The scores shifted from those of {baseline:q}, most of all in {period:q} (stability index {index:ratio}).",
        baseline=group_name(groups.baseline),
        period=group_name(group),
        index=stability.index,
    )
