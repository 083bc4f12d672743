"""Each row of the table with its outcome, and the filters that pick some of them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.base.array_types import Flags, Ints
from engine.data.preparing.conditions import rows_meeting
from engine.evaluation.result import Evaluation
from engine.settings import Condition

LEFT_OUT = -1


@dataclass(frozen=True)
class RowFilter:
    """Which rows of the table to list."""

    kind: Literal["all", "wrong", "right", "left_out", "filtered", "cell", "disagree", "spot"] = "all"
    names: tuple[str, str] = ("", "")  # a cell's true and predicted class, or two models
    where: tuple[Condition, ...] = ()  # a weak spot's


@dataclass(frozen=True, eq=False)
class RowOutcomes:
    """Class codes for every row of the table, LEFT_OUT where the row is not used."""

    truth: Ints
    decided: Ints
    picked: range | Ints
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
    used = cases.left_out.used()

    def by_table_row(codes: Ints) -> Ints:
        if isinstance(used, slice):
            return codes
        whole = np.full(len(used), LEFT_OUT, codes.dtype)
        whole[used] = codes
        return whole

    truth = by_table_row(cases.truth)
    decided = by_table_row(evaluation.shown.decided())
    counts = None if cases.design.counts is None else by_table_row(cases.design.counts).clip(0)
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
            decided = by_table_row(models[first].decided())
            rival = by_table_row(models[second].decided())
            return RowOutcomes(truth, decided, np.flatnonzero(decided != rival), rival, counts)
        case "spot" if all(cases.table.find(condition.column) for condition in wanted.where):
            only = evaluation.settings.preparation.but(where=wanted.where)
            flags = rows_meeting(cases.table, only) & (truth != LEFT_OUT)
        case "cell" | "disagree" | "spot" | "filtered":  # the table no longer has the rows that were filtered out
            flags = np.zeros(0, np.bool_)
        case "all":
            return RowOutcomes(truth, decided, range(len(truth)), counts=counts)
    return RowOutcomes(truth, decided, np.flatnonzero(flags), counts=counts)
