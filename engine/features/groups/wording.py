"""The names of groups, and the short paragraph that says how a model's results differ between groups or over time.

The tests arrive ready in `Groups`, and this only chooses what to say. A group "stands out" by a significant
`Difference`: its `own` value of a metric against that of the `others` together. `standouts` lists such pairs of a
difference and its group, by rising p-value. A `Change` is a significant break in time, where `own` is the value from
period `start` on and `others` the value before.

A "judged" group has cases with a true class, and an "awaited" one has none yet. Flagged means predicted positive.
"Risks off" means clearly miscalibrated, and "stability" is the population stability index of the scores.
"""

from collections.abc import Sequence

from engine.base.date_format import shown_date
from engine.base.number_format import Number
from engine.base.text import Joined, Plural, Private, Text, shorten
from engine.data.grouping.split import RowGroup
from engine.evaluation.calibration.verdict import FAULT_NAMES
from engine.evaluation.groups.breakdown import Group, Groups
from engine.evaluation.groups.differences import Difference
from engine.evaluation.groups.drift import POSITIVES, Change, PopulationStability
from engine.evaluation.groups.risks import OBSERVED_EXPECTED
from engine.evaluation.metrics import METRICS
from engine.features.compare.verdicts import p_value
from engine.features.curves.names import range_name
from engine.features.groups.measures import approved, is_for_a_lender

_MOST_NAMED = 2  # groups in a sentence; the table marks any more


def group_name(group: Group) -> str | Text:
    """Return a group's value, range or period as the reader sees it."""
    return part_title(group.part)


def distinct_names(groups: Sequence[Group], usual: int) -> list[str]:
    """Shorten the names to `usual`, 40 or 56 letters: the first of these that keeps the most names distinct."""
    tried = ([shorten(str(group_name(group)), longest) for group in groups] for longest in (usual, 40, 56))
    return max(tried, key=lambda names: len(set(names)))


def part_title(part: RowGroup) -> str | Text:
    """Return the value, range or period that some rows share. A report replaces a person's name or id by a number."""
    if part.ends:
        low, high = (
            Number(end, "exact") if isinstance(end, float) else end and shown_date(str(end)) for end in part.ends
        )
        return range_name(low, high)
    if part.number is not None:
        return Private(part.name, Text("no. {number:plain}", number=part.number))
    if part.name is None:
        return Text("(missing)")
    return part.name if part.moment is None else shown_date(part.name)


def groups_sentence(groups: Groups, positive: str) -> Text:
    """Say which groups stand out or, for periods, whether performance changed. `positive` names that class."""
    if len(groups.groups) == 1:
        return Text("Every row has the same {column:q}, so there is nothing to compare.", column=groups.column)
    # Of two groups that differ, both stand out from the other. The weaker is the one to look into.
    standouts = sorted(((d, group) for group in groups.groups for d in group.stands_out), key=lambda pair: pair[0].p)
    standouts = [pair for pair in standouts if pair[0].own < pair[0].others] or standouts
    if groups.reason:
        stopped = Text("These rows cannot show whether the groups differ, since {reason}.", reason=groups.reason)
        return Joined(stopped, _positives(groups, positive), _scores(groups), _awaited(groups))
    if groups.periods and not groups.periods[-1].cases:
        return _with_awaited_periods(groups, standouts, positive)
    if groups.periods:
        drift = _risks_drift(groups)
        risks = None if drift else _risks(groups)
        return Joined(drift, _over_time(groups, standouts), _positives(groups, positive), _scores(groups), risks)
    if len(groups.judged) == 1:
        return Joined(_one_judged(groups), _awaited(groups))
    if not standouts:
        nothing = Text(
            "No {column:q} stands out clearly: chance alone can give such differences.", column=groups.column
        )
        if any(group.risks_differ for group in groups.groups):
            return Joined(_risks(groups))
        return Joined(nothing, _tested(groups), _risks(groups))
    named = list(dict.fromkeys(group.name for _, group in standouts))
    sentences = [_stands_out(groups, standouts, name) for name in named[:_MOST_NAMED]]
    return Joined(*sentences, Text("The table marks the rest.") if len(named) > _MOST_NAMED else None, _risks(groups))


def _with_awaited_periods(groups: Groups, standouts: list[tuple[Difference, Group]], positive: str) -> Text:
    """Tell first of the latest periods, which have no outcome yet, and then of those that can be judged."""
    drift = _risks_drift(groups)
    judged = (drift, _over_time(groups, standouts), _positives(groups, positive), None if drift else _risks(groups))
    return Joined(_awaited(groups), _scores(groups), *judged)


def _one_judged(groups: Groups) -> Text:
    return Text("Only {group:q} has outcomes, so no results can be compared yet.", group=group_name(groups.judged[0]))


def _awaited(groups: Groups) -> Text | None:
    """Name the groups with no outcome, and set the last one's share flagged against that of the last with outcomes."""
    if not (awaited := [group for group in groups.groups if not group.cases]):
        return None
    names = list(map(group_name, awaited))
    opening = Plural("{groups:q} has no outcome yet.", "{groups:q} have no outcome yet.", len(names), groups=names)
    latest = awaited[-1]
    before = next((group for group in reversed(groups.periods) if group.cases), None)
    if before is None or latest.flagged.value is None:
        return opening
    periods = {"period": group_name(latest), "earlier": group_name(before)}
    if is_for_a_lender(groups):
        share = Text(
            "Approval rate: {now:percent} in {period:q}, against {then:percent} in {earlier:q}.",
            now=approved(latest).value,
            then=approved(before).value,
            **periods,
        )
    else:
        share = Text(
            "Share flagged: {now:percent} in {period:q}, against {then:percent} in {earlier:q}.",
            now=latest.flagged.value,
            then=before.flagged.value,
            **periods,
        )
    return Joined(opening, share)


def as_shown(key: str, groups: Groups) -> str:
    """Return the key of the metric to show for a tested one, since a lender reads the AUC as a Gini."""
    return "gini" if key == "auc" and "gini" in groups.metrics else key


def performance_changes(groups: Groups) -> list[Change]:
    """Return the breaks in the model's performance, apart from those in the share of positives or in calibration.

    One odd period can pass for a break. So none is returned if a single period, other than the first or the last,
    stands out with a smaller p-value than the first break has.
    """
    changes = [change for change in groups.changes if change.difference.metric not in (POSITIVES, OBSERVED_EXPECTED)]
    single_period_ps = (difference.p for group in _judged_periods(groups)[1:-1] for difference in group.stands_out)
    return changes if changes and changes[0].difference.p <= min(single_period_ps, default=1) else []


def _judged_periods(groups: Groups) -> list[Group]:
    return [group for group in groups.periods if group.cases]


def _change_in(key: str, groups: Groups) -> Change | None:
    return next((change for change in groups.changes if change.difference.metric == key), None)


def _tested_name(key: str, groups: Groups) -> Text:
    name = METRICS[as_shown(key, groups)].name
    return Text("{metric} at the same mix of classes", metric=name) if key in groups.at_same_mix else name


def _tested(groups: Groups) -> Text:
    return Text("Tested: {metrics}.", metrics=[_tested_name(key, groups) for key in groups.tested])


def _values(difference: Difference, groups: Groups) -> dict[str, object]:
    """Return a difference's values for a sentence. An AUC that is shown as a Gini becomes 2 × AUC − 1."""
    metric = METRICS[as_shown(difference.metric, groups)]
    values = (difference.own, difference.others)
    own, others = (Number(2 * value - 1 if metric.key == "gini" else value, metric.style) for value in values)
    return {"metric": _tested_name(difference.metric, groups), "own": own, "others": others, "p": p_value(difference.p)}


def _stands_out(groups: Groups, standouts: list[tuple[Difference, Group]], name: str | None) -> Text:
    """Say in which metrics the named group stands out, starting with the most significant."""
    (first, group), *others = (pair for pair in standouts if pair[1].name == name)
    opening = Text(
        "{group:q} stands out. {metric}: {own}, against {others} in the other groups ({p}).",
        group=group_name(group),
        **_values(first, groups),
    )
    return Joined(opening, *(Text("{metric}: {own}, against {others}.", **_values(d, groups)) for d, _ in others))


def _risks(groups: Groups) -> Text | None:
    """Name the groups whose risks are off, fault by fault."""
    sentences = []
    for name, fault in FAULT_NAMES.items():
        off = [group for group in groups.groups if group.risks_off and group.risks_off.name == name]
        names = list(map(group_name, off))
        if len(off) > _MOST_NAMED:
            sentences.append(
                Text("The risks are {fault} in {n} groups, which the table marks.", fault=fault, n=len(off))
            )
        elif off and name in ("too_low", "too_high"):
            text = Text(
                "The risks are {fault} in {groups:q} (observed over expected: {ratios:ratio}).",
                fault=fault,
                groups=names,
                ratios=[group.estimates[OBSERVED_EXPECTED].value for group in off],
            )
            sentences.append(text)
        elif off:
            sentences.append(Text("The risks are {fault} in {groups:q}.", fault=fault, groups=names))
    return Joined(*sentences) if sentences else None


def _risks_drift(groups: Groups) -> Text | None:
    """Say when the ratio of observed to expected positives changed, if it did."""
    change = _change_in(OBSERVED_EXPECTED, groups)
    if change is None:
        return None
    return Text(
        "The level of the risks changed over time. Observed over expected: {others} before {start:q}, and {own} "
        "from then on ({p}).",
        start=group_name(groups.periods[change.start]),
        **_values(change.difference, groups),
    )


def _over_time(groups: Groups, standouts: list[tuple[Difference, Group]]) -> Text:
    """Say whether performance changed. Without a break, name the period that stands out most, if any does.

    If all the breaks go one way, performance improved or fell. If they go both ways, or a lone break in one class's
    rate is `offset` by the other class's, only the balance of mistakes changed.
    """
    judged = _judged_periods(groups)
    if len(judged) < 2:
        return _one_judged(groups)
    changes = performance_changes(groups)
    if standouts and not changes:
        return _stands_out(groups, standouts, standouts[0][1].name)
    if not changes and _change_in(OBSERVED_EXPECTED, groups):
        names = [_tested_name(key, groups) for key in groups.tested]
        return Text("These show no clear change: {metrics}.", metrics=names)
    if not changes:
        nothing = Text(
            "No clear change from {first:q} to {last:q}: chance alone can give such differences.",
            first=group_name(judged[0]),
            last=group_name(judged[-1]),
        )
        return Joined(nothing, _tested(groups))
    rises = {change.difference.own > change.difference.others for change in changes}
    offset = changes[0].offset if len(changes) == 1 else None
    if len(rises) > 1 or offset:
        verdict = Text("The balance of mistakes changed over time.")
    else:
        verdict = Text("Performance improved over time.") if True in rises else Text("Performance fell over time.")
    details = (
        Text(
            "{metric}: {others} before {start:q}, and {own} from then on ({p}).",
            start=group_name(groups.periods[change.start]),
            **_values(change.difference, groups),
        )
        for change in changes
    )
    if offset:
        other_way = Text("{metric} went from {others} to {own}, which may be chance.", **_values(offset, groups))
        return Joined(verdict, *details, other_way)
    return Joined(verdict, *details)


def _positives(groups: Groups, positive: str) -> Text | None:
    """Say when the prevalence of the positive class changed, if it did."""
    change = _change_in(POSITIVES, groups)
    if change is None:
        return None
    return Text(
        "The share of {label:q} moved: {others} before {start:q}, and {own} from then on.",
        label=positive,
        start=group_name(groups.periods[change.start]),
        **_values(change.difference, groups),
    )


def _scores(groups: Groups) -> Text | None:
    """Name the period whose scores shifted most from the baseline period's, or say that none shifted."""
    measured = [(group.stability, group) for group in groups.periods if group.stability]
    if not (measured and groups.baseline):
        return None
    if not (shifted := [pair for pair in measured if pair[0].shifted]):
        return _no_shift([stability for stability, _ in measured], group_name(groups.baseline))
    stability, group = max(shifted, key=lambda pair: pair[0].index)
    return Text(
        "The scores shifted from those of {baseline:q}, most of all in {period:q} (stability index {index:ratio}).",
        baseline=group_name(groups.baseline),
        period=group_name(group),
        index=stability.index,
    )


def _no_shift(measured: list[PopulationStability], baseline: str | Text) -> Text:
    """Tell apart a significant but slight shift, too few rows to detect one, and no shift."""
    if slight := [stability.index for stability in measured if stability.beyond_chance]:
        return Text(
            "The scores moved a little from those of {baseline:q} (stability index {index:ratio}).",
            baseline=baseline,
            index=max(slight),
        )
    if not any(stability.has_power for stability in measured):
        return Text("The rows are too few to tell if the scores shifted from those of {baseline:q}.", baseline=baseline)
    return Text("The scores show no clear shift from those of {baseline:q}.", baseline=baseline)
