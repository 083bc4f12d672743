"""One model's results within each group of rows, such as a site or a month, to show where or when it does worse.

`split_into_groups` computes each group's metrics, and then runs three kinds of test:

- A group *stands out* if its sensitivity, specificity, accuracy or AUC differs clearly from the other groups'.
- Its *risks* (predicted probabilities) have a *fault* if they are miscalibrated in their level, slope or shape.
- Where the groups are periods of time, a *change* is a change point in a metric, and a period's *stability* is the
  population stability index of its scores against those of a baseline period.

A `OneVsRest` holds the counts of some rows, as seen from the positive class, and `everyone` is that of all the rows. A
*share* is a proportion, such as the sensitivity. *Awaiting* cases have no true class yet. An *obstacle* is a flaw of
the sample that forbids a conclusion whatever its p-value, such as a model that was trained on these same rows.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np

from engine.base.progress import Checkpoint, unwatched
from engine.base.remembered import remembered_up_to
from engine.base.text import Text
from engine.base.vocabulary import Vocabulary
from engine.data.cases import Cases
from engine.data.grouping.split import RowGroup, RowGrouping, group_rows
from engine.evaluation.calibration.faults import CLEAR, Fault
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import Conclusion, Kind, conclude
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.counts.subset import count_subset
from engine.evaluation.groups.awaiting import GroupCases, awaiting_by_group
from engine.evaluation.groups.differences import (
    Difference,
    WeightedAuc,
    auc_differences,
    fewest_independent_cases,
    gap,
    share_difference,
    spans_classes,
    tested_shares,
    weighted_auc,
)
from engine.evaluation.groups.drift import CHANGED, POSITIVES, Change, PopulationStability, clearest_breaks, stability
from engine.evaluation.groups.risks import (
    OBSERVED_EXPECTED,
    clearest_fault,
    corrected_faults,
    ratio_difference,
    risk_totals,
)
from engine.evaluation.metrics import METRICS, Metric, shown_in
from engine.evaluation.metrics.of_matrix import ACCURACY
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate, undefined
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.pairing import correlation
from engine.evaluation.uncertainty.significance import SIGNIFICANT, holm, p_from_interval
from engine.settings import Bands, Settings

# A group is marked as small if it has fewer independent cases than these: in all, or in a tested share's denominator.
SMALL_GROUP = 30
FEW_OF_A_CLASS = 5
STANDS_OUT = 0.01  # stricter than usual: people try column after column, and each try is a chance of an alarm
_MOST_SPLITS_KEPT = 16
_MOST_CALIBRATED = 60  # with more groups than this, calibration is not tested, since each takes a regression
_COUNTING = Text("Counting each group")
_NO_OUTCOME = undefined(Text("no case has its outcome yet"))


@dataclass(frozen=True)
class Group:
    """One model's metrics among the rows of one group, and the ways in which it stands out."""

    part: RowGroup  # the value, band or period of the column that defines it
    cases: int
    cells: tuple[int, int, int, int] | None  # TP, FN, FP, TN
    estimates: dict[str, Estimate]
    small: bool
    stands_out: tuple[Difference, ...] = ()
    stability: PopulationStability | None = None
    risks_off: Fault | None = None  # its clear miscalibration, after correcting for the number of groups
    risks_differ: bool = False  # its observed over expected is also clearly other than the other groups'
    risks: Ranking | None = field(default=None, compare=False)  # its probabilities, for its calibration curve
    awaiting: int = 0  # its further cases, which have no true class yet
    flagged: Estimate = _NO_OUTCOME  # the share predicted positive. Like `stability`, it counts the awaiting too.

    @property
    def name(self) -> str | None:
        return self.part.name


@dataclass(frozen=True)
class Groups:
    """One model's results in every group of a column."""

    split: RowGrouping
    metrics: tuple[str, ...]
    tested: tuple[str, ...]  # the metrics in which a group can stand out
    groups: tuple[Group, ...]  # any periods come first
    changes: tuple[Change, ...] = ()
    baseline: Group | None = None  # of the scores' stability
    gaps: Mapping[str, Estimate] = field(default_factory=dict)  # of just two groups: the second less the first
    aucs_differ: Conclusion[float] | None = None  # of just two groups, with its p-value as the evidence
    at_same_mix: tuple[str, ...] = ()  # the tested metrics that are compared class by class
    reason: Text | None = None  # why these rows cannot show that the groups differ

    @property
    def column(self) -> str:
        return self.split.column

    @property
    def periods(self) -> tuple[Group, ...]:
        """The groups that are periods of time, or none unless there are enough for a time line."""
        periods = tuple(group for group in self.groups if group.part.moment is not None)
        return periods if len(periods) > 1 else ()

    @property
    def judged(self) -> tuple[Group, ...]:
        """The groups in which some case has its outcome."""
        return tuple(group for group in self.groups if group.cases)

    @property
    def auc_p(self) -> float | None:
        """The p-value of the difference between two groups' AUCs, or None where these rows cannot test it."""
        return self.aucs_differ.evidence if self.aucs_differ and not self.aucs_differ.reason else None

    @property
    def differ(self) -> bool:
        """Whether any group stands out, or anything changed over time."""
        marks = (g.stands_out or g.risks_differ or (g.stability and g.stability.shifted) for g in self.groups)
        return bool(self.changes) or any(marks)


@remembered_up_to(_MOST_SPLITS_KEPT)
def _split_rows(cases: Cases, column: str, bands: Bands, month_first: bool) -> RowGrouping:
    """Group the rows. `month_first` is positional, since results are remembered by those arguments alone."""
    return group_rows(cases, column, bands, month_first=month_first)


def split_of(cases: Cases, column: str, settings: Settings) -> RowGrouping:
    """Return the groups of a column, or raise a Problem if it has none. Only the first call passes over the rows."""
    bands = settings.bands_of(column).but(baseline=None)
    return _split_rows(cases, column, bands, settings.preparation.month_first)


def split_into_groups(
    model_result: ModelResult, column: str, settings: Settings = Settings(), checkpoint: Checkpoint = unwatched
) -> Groups:
    """Judge a model in each group of a column, test each group against the rest, and follow any periods over time."""
    cases = model_result.sample.cases
    assert cases
    split = split_of(cases, column, settings)
    rows_by_group = {index: places for index, places in enumerate(split.members()) if len(places)}
    awaiting = awaiting_by_group(model_result, split)
    everyone = model_result.one_vs_rest
    uncertainty = model_result.uncertainty
    decided = model_result.decided()
    has_few_groups = len(rows_by_group) <= _MOST_CALIBRATED
    calibration_keys = [OBSERVED_EXPECTED] if model_result.applies(OBSERVED_EXPECTED) and has_few_groups else []
    metrics = [*_metrics_of_any_field(model_result), *(METRICS[key] for key in calibration_keys)]
    by_class = any(metric.needs in ("class_scores", "probabilities") for metric in metrics)
    shares = tested_shares(everyone)

    # Count each group that has a case with a true class, and test its proportions against the other rows'.
    groups = []
    counted = []
    share_tests = []
    aucs = []
    cases_by_group = {}
    for done, (index, places) in enumerate(rows_by_group.items()):
        part = split.parts[index]
        checkpoint(_COUNTING, done / len(rows_by_group))
        counts = count_subset(everyone, cases.classes, decided, places, by_class=by_class)
        group_cases = GroupCases(model_result, counts, awaiting.get(index))
        groups.append(_with_all_cases(_group(part, counts, metrics, uncertainty), group_cases))
        share_tests.append([share_difference(*share, counts, everyone, uncertainty) for share in shares.items()])
        aucs.append(weighted_auc(counts, uncertainty))
        is_period = part.moment is not None
        if is_period or has_few_groups:  # no later step needs the counts of any other
            counted.append(counts)
            cases_by_group[index] = group_cases

    groups = _marked(groups, share_tests, aucs, model_result)
    if calibration_keys:
        groups = _with_risks(groups, counted, model_result, checkpoint)

    # Add the groups in which every case still awaits its true class.
    by_index = dict(zip(rows_by_group, groups, strict=True))
    for index in sorted(awaiting.keys() - rows_by_group.keys()):
        if split.parts[index].name is not None:
            cases_by_group[index] = GroupCases(model_result, None, awaiting[index])
            estimates = {metric.key: _NO_OUTCOME for metric in metrics}
            cells = None if everyone.positive is None else (0, 0, 0, 0)
            unjudged = Group(split.parts[index], 0, cells, estimates, small=False)
            by_index[index] = _with_all_cases(unjudged, cases_by_group[index])

    order = sorted(by_index)
    gaps = _gaps(groups, counted, everyone)
    breakdown = Groups(
        split,
        metrics=(*(metric.key for metric in model_result.shown("groups")), *calibration_keys),
        tested=(*shares, "auc") if model_result.applies("auc") else tuple(shares),
        groups=tuple(by_index[index] for index in order),
        gaps=gaps,
        aucs_differ=_aucs_differ(gaps.get("auc"), model_result),
        at_same_mix=tuple(key for key in shares if spans_classes(key, everyone)),
        reason=conclude("differs", None, obstacles.of_decisions(model_result), supports=False).reason,
    )
    periods = [cases_by_group[index] for index in order[: len(breakdown.periods)]]
    if not periods:
        return breakdown
    members = list(rows_by_group.values())

    def pooled(start: int, end: int) -> OneVsRest:
        """Count the periods from `start` up to, but not including, `end` as one set of rows."""
        checkpoint(_COUNTING)
        places = np.concatenate(members[start:end])
        return count_subset(everyone, cases.classes, decided, places)

    return _over_time(breakdown, periods, pooled, settings.bands_of(column).baseline, model_result)


def _metrics_of_any_field(model_result: ModelResult) -> list[Metric]:
    """Return the metrics that any field of work, such as credit, shows by group, so the JSON's keys never vary."""
    metrics = dict.fromkeys(metric for field in get_args(Vocabulary) for metric in shown_in("groups", field))
    applying = (metric for metric in metrics if model_result.applies(metric.key))
    return [metric for metric in applying if model_result.matrix.is_of_grades or metric.needs != "grades"]


def _is_supported(kind: Kind, difference: Difference, model_result: ModelResult, level: float) -> bool:
    """Conclude whether a difference holds, given its corrected p-value and what is wrong with the sample."""
    is_of_score = difference.metric in ("auc", OBSERVED_EXPECTED)
    in_the_way = obstacles.of_scores(model_result) if is_of_score else obstacles.of_decisions(model_result)
    return conclude(kind, difference, in_the_way, supports=difference.p < level).is_supported


def _marked(
    groups: Sequence[Group],
    share_tests: Sequence[Sequence[Difference | None]],
    aucs: list[WeightedAuc | None],
    model_result: ModelResult,
) -> list[Group]:
    """Return the groups with what stands out in each, after Holm's correction over every group and metric."""
    tests_by_group = [
        [test for test in (*of_shares, of_auc) if test]
        for of_shares, of_auc in zip(share_tests, auc_differences(aucs), strict=True)
    ]
    corrected = iter(holm([test.p for tests in tests_by_group for test in tests]))
    marked = []
    for group, tests in zip(groups, tests_by_group, strict=True):
        adjusted = [replace(test, p=next(corrected) or 0.0) for test in tests]
        clear = [test for test in adjusted if test.p < STANDS_OUT]  # sieved first, as finding obstacles takes time
        stands_out = tuple(test for test in clear if _is_supported("differs", test, model_result, STANDS_OUT))
        marked.append(replace(group, stands_out=stands_out))
    return marked


def _with_risks(
    groups: Sequence[Group], counted: Sequence[OneVsRest], model_result: ModelResult, checkpoint: Checkpoint
) -> list[Group]:
    """Return the groups, each marked with its clear miscalibration if it has one. A small group is not tested.

    A miscalibrated group's ratio of observed to expected positives is then tested against that of all the other rows,
    with Bonferroni's correction, to tell a fault of this group from one that the model has everywhere.
    """
    uncertainty = model_result.uncertainty
    faults = []
    for group, counts in zip(groups, counted, strict=True):
        checkpoint(_COUNTING)
        faults.append(None if group.small else clearest_fault(counts, uncertainty))
    in_the_way = list(obstacles.of_scores(model_result))
    everyone = risk_totals(model_result.one_vs_rest, uncertainty)
    rankings = (counts.model.ranking if counts.model else None for counts in counted)
    marked = [replace(group, risks=ranking) for group, ranking in zip(groups, rankings, strict=True)]
    for place, fault in enumerate(corrected_faults(faults)):
        if conclude("miscalibrated", fault, in_the_way, supports=fault is not None and fault.p < CLEAR).is_supported:
            totals = risk_totals(counted[place], uncertainty)
            apart = ratio_difference(totals, everyone.less(totals)) if totals and everyone and len(groups) > 1 else None
            differ = apart is not None and _is_supported("differs", apart, model_result, STANDS_OUT / len(groups))
            marked[place] = replace(marked[place], risks_off=fault, risks_differ=differ)
    return marked


def _gaps(groups: Sequence[Group], counted: Sequence[OneVsRest], everyone: OneVsRest) -> dict[str, Estimate]:
    """Return the second group's metrics less the first's, where just two groups have a value in the column."""
    if sum(group.name is not None for group in groups) != 2:
        return {}
    assert everyone.matrix.rows
    subjects = everyone.matrix.rows.design.subject_total
    first, second = (group.estimates for group in groups[:2])

    def paired(key: str) -> float:
        return correlation(METRICS[key].statistic, counted[0], counted[1], subjects) if subjects else 0.0

    return {key: gap(first[key], second[key], paired(key)) for key in first if key != "total_cost"}


def _aucs_differ(difference: Estimate | None, model_result: ModelResult) -> Conclusion[float] | None:
    """Test the difference between two groups' AUCs, or return None if it has no interval.

    The p-value is read from that interval, so the two always agree, and subjects in both groups are paired in both.
    For independent groups with DeLong's intervals it is DeLong's unpaired test: z = difference / √(V₁ + V₂).
    """
    if difference is None or difference.value is None or difference.interval is None:
        return None
    p = p_from_interval(difference.value, difference.interval)
    return conclude("differs", p, obstacles.of_scores(model_result), supports=p < SIGNIFICANT)


def _over_time(
    breakdown: Groups,
    periods: Sequence[GroupCases],
    pooled: Callable[[int, int], OneVsRest],
    baseline_name: str | None,
    model_result: ModelResult,
) -> Groups:
    """Return the groups with each period's stability against the baseline, and with the changes over time."""
    uncertainty = model_result.uncertainty
    groups = list(breakdown.groups)
    baseline = _baseline(groups[: len(periods)], baseline_name)
    for place, of_period in enumerate(stability([period.scores() for period in periods], baseline)):
        groups[place] = replace(groups[place], stability=of_period)
    changes = []
    judged = {place: period.judged for place, period in enumerate(periods) if period.judged}
    has_risks = model_result.applies(OBSERVED_EXPECTED)
    breaks = clearest_breaks(list(judged.values()), pooled, uncertainty, has_risks=has_risks) if len(judged) > 1 else []
    for change in breaks:
        kind: Kind = "shifted" if change.difference.metric == POSITIVES else "changed"
        if _is_supported(kind, change.difference, model_result, CHANGED):
            changes.append(replace(change, start=list(judged)[change.start]))
    return replace(
        breakdown,
        groups=tuple(groups),
        changes=tuple(changes),
        baseline=groups[baseline] if "auc" in breakdown.tested else None,
    )


def _baseline(periods: Sequence[Group], name: str | None) -> int:
    """Return the place of the period with this name, or else of the first that has cases enough to show a shift."""
    named = (place for place, period in enumerate(periods) if period.name == name)
    large = (place for place, period in enumerate(periods) if period.cases + period.awaiting >= SMALL_GROUP)
    return next(named, next(large, 0))


def _with_all_cases(group: Group, cases: GroupCases) -> Group:
    return replace(group, awaiting=cases.awaiting.design.total if cases.awaiting else 0, flagged=cases.flagged())


def _group(part: RowGroup, one_vs_rest: OneVsRest, metrics: list[Metric], uncertainty: Uncertainty) -> Group:
    cells = None if one_vs_rest.positive is None else (one_vs_rest.tp, one_vs_rest.fn, one_vs_rest.fp, one_vs_rest.tn)
    small = (
        uncertainty.independent_cases(ACCURACY, one_vs_rest) < SMALL_GROUP
        or fewest_independent_cases(one_vs_rest, uncertainty) < FEW_OF_A_CLASS
    )
    return Group(
        part,
        one_vs_rest.cases,
        cells,
        {metric.key: metric.estimate(one_vs_rest, uncertainty) for metric in metrics},
        small,
    )
