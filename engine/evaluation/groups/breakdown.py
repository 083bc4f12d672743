"""One model's results within each group of rows, such as a site or a month."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.array_types import Ints
from engine.data.labels import code_labels
from engine.data.table import Column, Table, code_type
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.model_counts import ModelCounts, confusion
from engine.evaluation.counts.ranking import Ranking, rank
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.metrics import METRICS, Estimate
from engine.evaluation.model_result import ModelResult
from engine.evaluation.uncertainty.significance import fisher_p, holm, normal_p
from engine.problems import Problem
from engine.progress import Checkpoint, unwatched
from engine.settings import LabelRules
from engine.text import Text

MOST_GROUPS = 1_000
SMALL_GROUP = 30
FEW_OF_A_CLASS = 5
_FEWEST_FOR_AUC = 15  # of each class; with fewer, the normal curve that its test rests on is a poor fit
STANDS_OUT = 0.01  # stricter than usual: people try column after column, and each try is a chance of an alarm
_MANY_CLASSES = 50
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
    rows: int
    cells: tuple[int, int, int, int] | None  # TP, FN, FP, TN
    estimates: dict[str, Estimate]
    small: bool
    stands_out: tuple[Difference, ...] = ()


@dataclass(frozen=True)
class Groups:
    column: str
    metrics: tuple[str, ...]
    groups: tuple[Group, ...]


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
    labels = code_labels([column], LabelRules(exact=cases.setup.labels.exact))
    names: list[str | None] = [*labels.names, None]
    codes = (labels.codes()[cases.left_out.used()].astype(np.int16) % len(names)).astype(code_type(len(names)))
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes, minlength=len(names)))[:-1])

    wanted = ("accuracy", "sensitivity", "specificity", "precision", "auc", "total_cost", "mean_cost")
    metrics = tuple(key for key in wanted if model_result.applies(key))
    decided = model_result.decided()
    groups, tests, rankings = [], [], []
    for done, (name, rows) in enumerate(zip(names, members, strict=True)):
        checkpoint(_COUNTING, done / len(names))
        if len(rows):
            one_vs_rest = _tally(model_result, decided, rows)
            groups.append(_group(name, one_vs_rest, metrics))
            tests.append(_differences(one_vs_rest, model_result.one_vs_rest))
            rankings.append(one_vs_rest.model.ranking if one_vs_rest.model and _enough_for_auc(one_vs_rest) else None)
    for own, of_auc in zip(tests, _auc_differences(rankings), strict=True):
        own += filter(None, [of_auc])
    corrected = iter(holm([test.p for own in tests for test in own]))
    for place, own in enumerate(tests):
        adjusted = [replace(test, p=next(corrected) or 0.0) for test in own]
        groups[place] = replace(groups[place], stands_out=tuple(test for test in adjusted if test.p < STANDS_OUT))
    return Groups(column.name, metrics, tuple(groups))


def _tally(model_result: ModelResult, decided: Ints, rows: Ints) -> OneVsRest:
    cases, predictions = model_result.sample.cases, model_result.model.predictions
    assert cases and predictions
    truth, positive = cases.truth[rows], model_result.one_vs_rest.positive
    matrix, place = _matrix(model_result.matrix, truth, decided[rows], positive)
    if predictions.score is None or positive is None:
        return OneVsRest(matrix, place)
    sweep = Sweep.of(predictions.score[rows], truth == positive, predictions.columns.lower_is_positive)
    return OneVsRest(matrix, place, ModelCounts(model_result.name, None, ranking=rank(sweep)))


def _matrix(
    whole: ConfusionMatrix, truth: Ints, decided: Ints, positive: int | None
) -> tuple[ConfusionMatrix, int | None]:
    """A group's matrix, and the positive class's place in it. Of many classes, it holds those that it meets."""
    if len(whole.names) <= _MANY_CLASSES:
        return ConfusionMatrix(whole.names, confusion(truth, decided, len(whole.names)), whole.costs), positive
    met = np.unique(np.concatenate([truth, decided, [positive or 0]]))
    counts = confusion(np.searchsorted(met, truth), np.searchsorted(met, decided), len(met))
    names = tuple(whole.names[place] for place in met.tolist())
    matrix = ConfusionMatrix(names, counts, whole.costs[np.ix_(met, met)], whole.costs[np.unique(truth)])
    return matrix, None if positive is None else int(np.searchsorted(met, positive))


def _group(name: str | None, one_vs_rest: OneVsRest, metrics: tuple[str, ...]) -> Group:
    cells = None if one_vs_rest.positive is None else (one_vs_rest.tp, one_vs_rest.fn, one_vs_rest.fp, one_vs_rest.tn)
    fewest = min(whole for _, whole in _shares(one_vs_rest).values())
    small = one_vs_rest.matrix.cases < SMALL_GROUP or fewest < FEW_OF_A_CLASS
    return Group(
        name, one_vs_rest.matrix.cases, cells, {key: METRICS[key].estimate(one_vs_rest) for key in metrics}, small
    )


def _shares(one_vs_rest: OneVsRest) -> dict[str, tuple[int, int]]:
    """What is tested. Accuracy moves with a group's mix of classes, so it serves only when nothing else can."""
    if one_vs_rest.positive is None:
        return {"accuracy": (one_vs_rest.matrix.right, one_vs_rest.matrix.cases)}
    return {
        "sensitivity": (one_vs_rest.tp, one_vs_rest.tp + one_vs_rest.fn),
        "specificity": (one_vs_rest.tn, one_vs_rest.tn + one_vs_rest.fp),
    }


def _differences(group: OneVsRest, everyone: OneVsRest) -> list[Difference]:
    differences = []
    for (key, (part, whole)), (parts, wholes) in zip(_shares(group).items(), _shares(everyone).values(), strict=True):
        if 0 < whole < wholes:
            p = fisher_p(part, whole, parts, wholes)
            differences.append(Difference(key, part / whole, (parts - part) / (wholes - whole), p))
    return differences


def _enough_for_auc(one_vs_rest: OneVsRest) -> bool:
    return min(whole for _, whole in _shares(one_vs_rest).values()) >= _FEWEST_FOR_AUC


def _auc_differences(rankings: list[Ranking | None]) -> list[Difference | None]:
    """Each AUC against the mean of the others', weighted by size, on the logit scale with DeLong's variances."""
    usable = [(math.sqrt(r.pairs), r.auc, r.variance) if r and r.auc and r.variance else None for r in rankings]
    sums = np.sum([(w, w * auc, w * w * variance) for w, auc, variance in filter(None, usable)], axis=0)

    def difference(weight: float, auc: float, variance: float) -> Difference:
        rest, weighted, spread = (sums - (weight, weight * auc, weight**2 * variance)).tolist()
        others = weighted / rest
        error = math.sqrt(variance / (auc * (1 - auc)) ** 2 + spread / (rest * others * (1 - others)) ** 2)
        return Difference("auc", auc, others, normal_p(math.log(auc / (1 - auc) * (1 - others) / others) / error))

    comparable = sum(map(bool, usable)) > 1
    return [difference(*own) if own and comparable else None for own in usable]
