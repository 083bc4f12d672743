"""One model's results within each group of rows, such as a site or a month."""

import math
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from engine.data.labels import code_labels
from engine.data.table import Column, Table, code_type
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.counts.subset import count_subset
from engine.evaluation.metrics import Estimate, Metric, shown_in
from engine.evaluation.metrics.of_matrix import ACCURACY
from engine.evaluation.metrics.of_positive import SENSITIVITY, SPECIFICITY
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Proportion
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.significance import holm, normal_p
from engine.problems import Problem
from engine.progress import Checkpoint, unwatched
from engine.settings import LabelRules
from engine.text import Text
from engine.vocabulary import Vocabulary

MOST_GROUPS = 1_000
SMALL_GROUP = 30
FEW_OF_A_CLASS = 5
_FEWEST_FOR_AUC = 15  # of each class; with fewer, the normal curve that its test rests on is a poor fit
STANDS_OUT = 0.01  # stricter than usual: people try column after column, and each try is a chance of an alarm
_COUNTING = Text("Counting each group")


@dataclass(frozen=True)
class Difference:
    """A group's share or AUC against that of all the other groups together."""

    metric: str
    own: float
    others: float
    p: float


@dataclass(frozen=True)
class Group:
    name: str | None  # None for the rows whose group is missing
    cases: int
    cells: tuple[int, int, int, int] | None  # TP, FN, FP, TN
    estimates: dict[str, Estimate]
    small: bool
    stands_out: tuple[Difference, ...] = ()

    @property
    def rows(self) -> int:
        return self.cases


@dataclass(frozen=True)
class Groups:
    column: str
    metrics: tuple[str, ...]
    tested: tuple[str, ...]  # the metrics in which a group can stand out
    groups: tuple[Group, ...]
    is_counted: bool = False  # a row may stand for many cases
    by_subject: bool = False  # and a group is small when it has few subjects


def group_column(table: Table, name: str) -> Column:
    column = table.column(name)
    if column.has_more_values_than(MOST_GROUPS):
        text = Text(
            "{column:q} has more than {limit} different values. Choose a column with fewer, such as a site or a month.",
            column=column.name,
            limit=MOST_GROUPS,
        )
        raise Problem(text)
    return column


def split_into_groups(model_result: ModelResult, column_name: str, checkpoint: Checkpoint = unwatched) -> Groups:
    cases = model_result.sample.cases
    assert cases
    column = group_column(cases.table, column_name)
    # Renames, merges and missing values are rules about the classes, which a group may merely spell alike.
    labels = code_labels([column], LabelRules(exact=cases.setup.labels.exact))
    names: list[str | None] = [*labels.names, None]
    codes = (labels.codes()[cases.left_out.used()].astype(np.int16) % len(names)).astype(code_type(len(names)))
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes, minlength=len(names)))[:-1])

    everyone, uncertainty, decided = model_result.one_vs_rest, model_result.uncertainty, model_result.decided()
    # Those of every field, so that the JSON has the same keys in each.
    of_any_field = dict.fromkeys(metric for field in get_args(Vocabulary) for metric in shown_in("groups", field))
    metrics = [metric for metric in of_any_field if model_result.applies(metric.key)]
    by_class = any(metric.needs in ("class_scores", "probabilities") for metric in metrics)
    groups, tests, aucs = [], [], []
    for done, (name, places) in enumerate(zip(names, members, strict=True)):
        checkpoint(_COUNTING, done / len(names))
        if len(places):
            group = count_subset(everyone, cases.classes, decided, places, by_class)
            groups.append(_group(name, group, metrics, uncertainty))
            tests.append(_differences(group, everyone, uncertainty))
            aucs.append(_weighted_auc(group, uncertainty))
    for own, of_auc in zip(tests, _auc_differences(aucs), strict=True):
        own += filter(None, [of_auc])
    corrected = iter(holm([test.p for own in tests for test in own]))
    for place, own in enumerate(tests):
        adjusted = [replace(test, p=next(corrected) or 0.0) for test in own]
        groups[place] = replace(groups[place], stands_out=tuple(test for test in adjusted if test.p < STANDS_OUT))
    tested = (*_shares(everyone), *(["auc"] if model_result.applies("auc") else []))
    return Groups(
        column.name,
        tuple(metric.key for metric in model_result.shown("groups")),
        tested,
        tuple(groups),
        cases.counts is not None,
        cases.subjects is not None,
    )


def _group(name: str | None, t: OneVsRest, metrics: list[Metric], uncertainty: Uncertainty) -> Group:
    cells = None if t.positive is None else (t.tp, t.fn, t.fp, t.tn)
    small = uncertainty.independent_cases(ACCURACY, t) < SMALL_GROUP or _fewest(t, uncertainty) < FEW_OF_A_CLASS
    return Group(name, t.cases, cells, {metric.key: metric.estimate(t, uncertainty) for metric in metrics}, small)


def _shares(t: OneVsRest) -> dict[str, Proportion]:
    """What is tested. Accuracy moves with a group's mix of classes, so it serves only when nothing else can."""
    return {"accuracy": ACCURACY} if t.positive is None else {"sensitivity": SENSITIVITY, "specificity": SPECIFICITY}


def _fewest(t: OneVsRest, uncertainty: Uncertainty) -> float:
    return min(uncertainty.independent_cases(share, t) for share in _shares(t).values())


def _differences(group: OneVsRest, everyone: OneVsRest, uncertainty: Uncertainty) -> list[Difference]:
    differences = []
    for key, share in _shares(group).items():
        (part, whole), (parts, wholes) = share.counts(group), share.counts(everyone)
        if 0 < whole < wholes:
            p = uncertainty.group_p(share, group, everyone)
            differences.append(Difference(key, part / whole, (parts - part) / (wholes - whole), p))
    return differences


def _weighted_auc(t: OneVsRest, uncertainty: Uncertainty) -> tuple[float, float, float] | None:
    """A weight for its size, the AUC and its variance; None where it cannot be tested."""
    ranking = t.model.ranking if t.model and _fewest(t, uncertainty) >= _FEWEST_FOR_AUC else None
    variance = uncertainty.auc_variance(ranking) if ranking else None
    return (math.sqrt(ranking.pairs), ranking.auc, variance) if ranking and ranking.auc and variance else None


def _auc_differences(usable: list[tuple[float, float, float] | None]) -> list[Difference | None]:
    """Each AUC against the weighted mean of the others', on the logit scale."""
    sums = np.sum([(w, w * auc, w * w * variance) for w, auc, variance in filter(None, usable)], axis=0)

    def difference(weight: float, auc: float, variance: float) -> Difference:
        rest, weighted, spread = (sums - (weight, weight * auc, weight**2 * variance)).tolist()
        others = weighted / rest
        error = math.sqrt(variance / (auc * (1 - auc)) ** 2 + spread / (rest * others * (1 - others)) ** 2)
        return Difference("auc", auc, others, normal_p(math.log(auc / (1 - auc) * (1 - others) / others) / error))

    comparable = sum(map(bool, usable)) > 1
    return [difference(*own) if own and comparable else None for own in usable]
