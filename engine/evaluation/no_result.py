"""How often a model gives no result, and its numbers in the worst case, where each of those is wrong."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Flags
from engine.data.no_result import SetAside
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.rows import Rows
from engine.evaluation.metrics import METRICS, Estimate
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import undefined
from engine.evaluation.uncertainty.remembered import remembered

RowFlags = Callable[[], tuple[Flags, Flags]]  # over the rows used: those in the whole, and those in the part


@dataclass(frozen=True)
class NoResult:
    cases: int
    among: int
    share: Estimate
    worst_case: dict[str, Estimate]  # by metric: sensitivity and specificity where a class is looked for, and accuracy


@remembered
def no_result(model_result: ModelResult) -> NoResult | None:
    """None where every answer of this model is a verdict."""
    cases, t = model_result.sample.cases, model_result.one_vs_rest
    aside = cases.set_aside if cases else None
    own = aside.without_result.get(model_result.identity) if aside else None
    if cases is None or aside is None or own is None or not own.any():
        return None
    truth, decided, nowhere = cases.truth, model_result.decided, np.zeros_like(own)

    def worst(key: str, part: int, whole: int, added: Flags, flags: RowFlags) -> Estimate:
        if not whole + added.any():
            return undefined(model_result.metric(key).working)
        return _proportion(model_result, aside, part, whole, (added, nowhere), flags)

    def left_alone() -> Flags:
        return np.asarray(decided() == truth if model_result.sample.classes.two_way else decided() != t.place)

    worst_case = {}
    if t.positive is not None:
        positive = aside.truth == t.place
        worst_case = {
            "sensitivity": worst(
                "sensitivity", t.tp, t.tp + t.fn, own & positive, lambda: (truth == t.place, decided() == truth)
            ),
            "specificity": worst(
                "specificity", t.tn, t.negatives, own & ~positive, lambda: (truth != t.place, left_alone())
            ),
        }
    worst_case["accuracy"] = worst("accuracy", t.right, t.cases, own, lambda: (truth >= 0, decided() == truth))
    share = _proportion(model_result, aside, 0, t.cases, (~nowhere, own), lambda: (truth >= 0, truth < 0))
    return NoResult(int(aside.counts[own].sum()), t.cases + int(aside.counts.sum()), share, worst_case)


def _proportion(
    model_result: ModelResult, aside: SetAside, part: int, whole: int, added: tuple[Flags, Flags], used: RowFlags
) -> Estimate:
    """As the sensitivity of a matrix whose positives are the whole, so that its interval respects the subjects."""
    cases = model_result.sample.cases
    assert cases
    whole, part = (count + int(aside.counts[flags].sum()) for count, flags in zip((whole, part), added, strict=True))
    others = model_result.matrix.cases + int(aside.counts.sum()) - whole
    matrix = ConfusionMatrix(("", ""), np.array([[part, whole - part], [0, others]]), 1 - np.eye(2))
    if aside.subjects is not None:
        in_whole, in_part = (np.concatenate(flags) for flags in zip(used(), added, strict=True))
        counts = None if cases.counts is None else np.concatenate([cases.counts, aside.counts])
        rows = Rows((~in_whole).astype(np.int8), counts, aside.subjects)
        matrix = replace(matrix, source=rows, decided=lambda: (~(in_whole & in_part)).astype(np.int8))
    return METRICS["sensitivity"].estimate(OneVsRest(matrix, 0), model_result.uncertainty)
