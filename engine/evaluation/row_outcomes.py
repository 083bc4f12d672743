"""Each table row's true and predicted class, and the filters by which the user lists rows, such as the mistakes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.base.array_types import Flags, Ints
from engine.data.cases import Cases
from engine.data.preparing.conditions import rows_meeting
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.settings import Condition

LEFT_OUT = -1


@dataclass(frozen=True)
class RowFilter:
    """Which rows of the table to list.

    "left_out" rows are those that the evaluation could not use, and "filtered" ones those that the user's own filter
    removed. "cell" is one cell of the confusion matrix, "disagree" is where two models' answers differ, and "spot" is a
    weak spot: a subgroup in which the model does badly, given by conditions on columns.
    """

    kind: Literal["all", "wrong", "right", "left_out", "filtered", "cell", "disagree", "spot"] = "all"
    names: tuple[str, str] = ("", "")  # a cell's true and predicted class, or two models
    where: tuple[Condition, ...] = ()  # a weak spot's


@dataclass(frozen=True, eq=False)
class RowOutcomes:
    """Class codes for every row of the table, LEFT_OUT where the row is not used."""

    truth: Ints
    decided: Ints
    picked: range | Ints  # the indices of the rows that the filter lists
    rival: Ints | None = None  # where two models are set side by side, `decided` is the first and this the second
    counts: Ints | None = None  # 0 where the row is not used

    @property
    def cases(self) -> int | None:
        """The number of cases that the picked rows stand for, or None if each row is one."""
        if self.counts is None:
            return None
        return int((self.counts if isinstance(self.picked, range) else self.counts[self.picked]).sum())


def row_outcomes(evaluation: Evaluation, wanted: RowFilter = RowFilter()) -> RowOutcomes:
    """Return the shown model's outcome on every row of the table, and the rows that a filter picks."""
    cases = evaluation.cases
    assert cases
    truth = _by_table_row(cases, cases.truth)
    decided = _by_table_row(cases, evaluation.shown.decided())
    counts = _counts(cases)
    classes = {name: place for place, name in enumerate(evaluation.classes.names)}
    models = {model_result.name: model_result for model_result in evaluation.model_results}
    first, second = wanted.names
    flags: Flags
    match wanted.kind:
        case "wrong":
            flags = truth != decided
        case "right":
            flags = (truth == decided) & (truth != LEFT_OUT)
        case "left_out":
            flags = truth == LEFT_OUT
        case "cell" if first in classes and second in classes:
            flags = (truth == classes[first]) & (decided == classes[second])
        case "disagree" if first in models and second in models:
            return _disagreements(models[first], models[second])
        case "spot" if all(cases.table.find(condition.column) for condition in wanted.where):
            only = evaluation.settings.preparation.but(where=wanted.where)
            flags = rows_meeting(cases.table, only) & (truth != LEFT_OUT)
        case "cell" | "disagree" | "spot" | "filtered":  # the table no longer has the rows that were filtered out
            flags = np.zeros(0, np.bool_)
        case "all":
            return RowOutcomes(truth, decided, range(len(truth)), counts=counts)
    return RowOutcomes(truth, decided, np.flatnonzero(flags), counts=counts)


def _disagreements(first: ModelResult, second: ModelResult) -> RowOutcomes:
    """Pick the rows that both models have, and answer differently."""
    cases = first.sample.cases
    assert cases and second.sample.cases
    decided = _by_table_row(cases, first.decided())
    rival = _by_table_row(second.sample.cases, second.decided())
    picked = np.flatnonzero((decided != rival) & (decided != LEFT_OUT) & (rival != LEFT_OUT))
    return RowOutcomes(_by_table_row(cases, cases.truth), decided, picked, rival, _counts(cases))


def _counts(cases: Cases) -> Ints | None:
    return None if cases.design.counts is None else _by_table_row(cases, cases.design.counts).clip(0)


def _by_table_row(cases: Cases, codes: Ints) -> Ints:
    """Spread one code for each used row over all the rows of the table."""
    used = cases.left_out.used()
    if isinstance(used, slice):
        return codes
    whole = np.full(len(used), LEFT_OUT, codes.dtype)
    whole[used] = codes
    return whole
