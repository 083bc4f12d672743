"""How often a model gives no result, and its numbers in the worst case, where each of those is wrong.

"No result" is an invalid or indeterminate answer. Such rows are *set aside*, and the main figures leave them out.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Flags
from engine.base.remembered import remembered
from engine.base.text import Text
from engine.data.no_result import SetAside
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.rows import Rows
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate, quotient, undefined
from engine.evaluation.uncertainty.reweighted import mixed_estimate

NO_RESULT = replace(
    METRICS["error_rate"],
    key="no_result",
    name=Text("No result"),
    meaning=Text("The share of cases with an invalid or indeterminate answer. The main numbers leave them out."),
    formula=Text("cases with no result / all cases"),
)


@dataclass(frozen=True)
class NoResult:
    """The cases that one model left without a result, among all that it was given."""

    cases: int
    among: int
    share: Estimate
    worst_case: dict[str, Estimate]  # by metric: sensitivity and specificity where a class is looked for, and accuracy


@dataclass(frozen=True)
class _UsedShare:
    """A proportion's numerator (`part`) and denominator (`whole`) among the rows that did get a result."""

    part: int
    whole: int
    flags: Callable[[], tuple[Flags, Flags]]  # the rows in the whole, and those in the part; only subjects need them


@remembered
def no_result(model_result: ModelResult) -> NoResult | None:
    """Return a model's share of cases with no result and its worst case, or None if it always gives a result."""
    cases = model_result.sample.cases
    if cases is None or cases.set_aside is None:
        return None
    aside = cases.set_aside
    answered = model_result.matrix.cases
    # Every answered row is in the denominator and none in the numerator, since a class's index is never negative.
    none_used = _UsedShare(0, answered, lambda: (cases.truth >= 0, cases.truth < 0))
    all_aside = np.ones(len(aside.rows), np.bool_)
    share = _with_set_aside(model_result, aside, none_used, all_aside, all_aside)
    worst_case = _worst_case(model_result, aside)
    return NoResult(aside.design.total, answered + aside.design.total, share, worst_case)


def share_with_no_result(model_result: ModelResult) -> Estimate:
    """Return the share of cases with no result. Where there are none, it still has an interval."""
    if found := no_result(model_result):
        return found.share
    cases = model_result.matrix.cases
    independent = cases / model_result.sample.design.mean_cluster_size
    return replace(quotient(0, cases), interval=model_result.uncertainty.proportion_interval(0.0, independent))


def _worst_case(model_result: ModelResult, aside: SetAside) -> dict[str, Estimate]:
    """Return the main proportions with each unanswered case added to the denominator alone."""
    assert model_result.sample.rows
    truth = model_result.sample.rows.truth
    counts = model_result.one_vs_rest
    decided = model_result.decided

    def worst(key: str, used: _UsedShare, added: Flags) -> Estimate:
        if not used.whole and not added.any():
            return undefined(model_result.metric(key).working)
        return _with_set_aside(model_result, aside, used, added, np.zeros_like(added))

    def predicted_negative() -> Flags:
        return np.asarray(decided() == truth if model_result.sample.classes.two_way else decided() != counts.place)

    by_metric = {}
    if counts.positive is not None:
        is_positive = aside.truth == counts.place
        caught = _UsedShare(counts.tp, counts.tp + counts.fn, lambda: (truth == counts.place, decided() == truth))
        cleared = _UsedShare(counts.tn, counts.negatives, lambda: (truth != counts.place, predicted_negative()))
        by_metric["sensitivity"] = worst("sensitivity", caught, is_positive)
        by_metric["specificity"] = worst("specificity", cleared, ~is_positive)
    right = _UsedShare(counts.right, counts.cases, lambda: (truth >= 0, decided() == truth))
    by_metric["accuracy"] = worst("accuracy", right, np.ones(len(aside.rows), np.bool_))
    if weights := model_result.weights:  # at the user's prevalence, accuracy mixes the positives' and the negatives'
        others = _UsedShare(
            counts.right - counts.tp, counts.negatives, lambda: (truth != counts.place, decided() == truth)
        )
        of_negatives = worst("accuracy", others, aside.truth != counts.place)
        by_metric["accuracy"] = mixed_estimate(weights.prevalence, by_metric["sensitivity"], of_negatives)
    return by_metric


def _with_set_aside(
    model_result: ModelResult, aside: SetAside, used: _UsedShare, added_to_whole: Flags, added_to_part: Flags
) -> Estimate:
    """Return a proportion with some of the rows set aside added to it.

    The two masks pick the rows set aside that join its denominator and its numerator. The proportion is then recast as
    the sensitivity of an artificial 2 × 2 matrix, with TP = part and FN = whole − part. That reuses the sensitivity's
    interval, which allows for subjects, such as patients, that have several cases.
    """
    whole = used.whole + aside.design.take(added_to_whole).total
    part = used.part + aside.design.take(added_to_part).total
    others = model_result.matrix.cases + aside.design.total - whole
    matrix = ConfusionMatrix(("", ""), np.array([[part, whole - part], [0, others]]), 1 - np.eye(2))
    if aside.design.has_subjects:
        used_in_whole, used_in_part = used.flags()
        in_whole = np.concatenate([used_in_whole, added_to_whole])
        in_part = np.concatenate([used_in_part, added_to_part])
        rows = Rows((~in_whole).astype(np.int8), aside.design_with_used)
        matrix = replace(matrix, rows=rows, decided=lambda: (~(in_whole & in_part)).astype(np.int8), delivered=None)
    return METRICS["sensitivity"].estimate(OneVsRest(matrix, 0), model_result.uncertainty)
