"""One model's results within each group of rows, such as a site or a month."""

from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from engine.base.progress import Checkpoint, unwatched
from engine.base.remembered import remembered_up_to
from engine.base.text import Text
from engine.base.vocabulary import Vocabulary
from engine.data.cases import Cases
from engine.data.grouping.split import RowGroup, RowGrouping, group_rows
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.counts.subset import count_subset
from engine.evaluation.groups.calibration import RATIO, risks_off
from engine.evaluation.groups.differences import (
    Difference,
    auc_differences,
    fewest,
    gap,
    share_difference,
    tested_shares,
    weighted_auc,
)
from engine.evaluation.groups.drift import Change, Stability, find_changes, stability
from engine.evaluation.metrics import METRICS, Estimate, Metric, shown_in
from engine.evaluation.metrics.of_matrix import ACCURACY
from engine.evaluation.model_result import ModelResult
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.significance import holm
from engine.settings import Bands, Settings

SMALL_GROUP = 30
FEW_OF_A_CLASS = 5
STANDS_OUT = 0.01  # stricter than usual: people try column after column, and each try is a chance of an alarm
_MOST_SPLITS_KEPT = 16
_MOST_CALIBRATED = 60  # groups. Each takes a fit of its own.
_COUNTING = Text("Counting each group")


@dataclass(frozen=True)
class Group:
    part: RowGroup
    cases: int
    cells: tuple[int, int, int, int] | None  # TP, FN, FP, TN
    estimates: dict[str, Estimate]
    small: bool
    stands_out: tuple[Difference, ...] = ()
    stability: Stability | None = None
    risks_off: bool = False

    @property
    def name(self) -> str | None:
        return self.part.name


@dataclass(frozen=True)
class Groups:
    split: RowGrouping
    metrics: tuple[str, ...]
    tested: tuple[str, ...]  # the metrics in which a group can stand out
    groups: tuple[Group, ...]  # any periods come first
    changes: tuple[Change, ...] = ()
    baseline: Group | None = None  # of the scores' stability

    @property
    def column(self) -> str:
        return self.split.column

    @property
    def periods(self) -> tuple[Group, ...]:
        """None of them, unless there are enough for a time line."""
        periods = tuple(group for group in self.groups if group.part.moment is not None)
        return periods if len(periods) > 1 else ()

    @property
    def differ(self) -> bool:
        marks = (g.stands_out or g.risks_off or (g.stability and g.stability.shifted) for g in self.groups)
        return bool(self.changes) or any(marks)

    @property
    def gaps(self) -> dict[str, Estimate]:
        """Of just two groups, beside any rows with no value: the second less the first."""
        if sum(group.name is not None for group in self.groups) != 2:
            return {}
        first, second = (group.estimates for group in self.groups[:2])
        return {key: gap(first[key], second[key]) for key in first if key != "total_cost"}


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
    cases = model_result.sample.cases
    assert cases
    split = split_of(cases, column, settings)
    filled = [(part, places) for part, places in zip(split.parts, split.members(), strict=True) if len(places)]
    everyone = model_result.one_vs_rest
    uncertainty = model_result.uncertainty
    decided = model_result.decided()
    # Those of every field, so that the JSON has the same keys in each.
    of_any_field = dict.fromkeys(metric for field in get_args(Vocabulary) for metric in shown_in("groups", field))
    metrics = [metric for metric in of_any_field if model_result.applies(metric.key)]
    of_risks = [RATIO] if model_result.applies(RATIO) and len(filled) <= _MOST_CALIBRATED else []
    metrics += [METRICS[key] for key in of_risks]
    by_class = any(metric.needs in ("class_scores", "probabilities") for metric in metrics)
    shares = tested_shares(everyone)
    groups = []
    tests = []
    aucs = []
    periods = []
    for done, (part, places) in enumerate(filled):
        checkpoint(_COUNTING, done / len(filled))
        group = count_subset(everyone, cases.classes, decided, places, by_class=by_class)
        groups.append(_group(part, group, metrics, uncertainty))
        tests.append([share_difference(*share, group, everyone, uncertainty) for share in shares.items()])
        aucs.append(weighted_auc(group, uncertainty))
        periods += [] if part.moment is None else [group]
    made = [list(filter(None, (*own, of_auc))) for own, of_auc in zip(tests, auc_differences(aucs), strict=True)]
    corrected = iter(holm([test.p for own in made for test in own]))
    off = risks_off([None if group.small else group.estimates.get(RATIO) for group in groups], STANDS_OUT)
    for place, own in enumerate(made):
        adjusted = [replace(test, p=next(corrected) or 0.0) for test in own]
        stands_out = tuple(test for test in adjusted if test.p < STANDS_OUT)
        groups[place] = replace(groups[place], stands_out=stands_out, risks_off=off[place])
    shown = (*(metric.key for metric in model_result.shown("groups")), *of_risks)
    tested = (*shares, *(["auc"] if model_result.applies("auc") else []))
    if len(periods) < 2:
        return Groups(split, shown, tested, tuple(groups))

    def pooled(start: int, end: int) -> OneVsRest:
        checkpoint(_COUNTING)
        return count_subset(everyone, cases.classes, decided, np.concatenate([own for _, own in filled[start:end]]))

    wanted = settings.bands_of(column).baseline
    baseline = next((at for at in range(len(periods)) if groups[at].name == wanted), 0)
    for place, found in enumerate(stability(periods, baseline, uncertainty)):
        groups[place] = replace(groups[place], stability=found)
    changes = tuple(find_changes(periods, pooled, uncertainty))
    return Groups(split, shown, tested, tuple(groups), changes, groups[baseline] if "auc" in tested else None)


def _group(part: RowGroup, one_vs_rest: OneVsRest, metrics: list[Metric], uncertainty: Uncertainty) -> Group:
    cells = None if one_vs_rest.positive is None else (one_vs_rest.tp, one_vs_rest.fn, one_vs_rest.fp, one_vs_rest.tn)
    small = (
        uncertainty.independent_cases(ACCURACY, one_vs_rest) < SMALL_GROUP
        or fewest(one_vs_rest, uncertainty) < FEW_OF_A_CLASS
    )
    return Group(
        part,
        one_vs_rest.cases,
        cells,
        {metric.key: metric.estimate(one_vs_rest, uncertainty) for metric in metrics},
        small,
    )
