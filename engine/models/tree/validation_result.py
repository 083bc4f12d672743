"""A validation's predictions, scored fold by fold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.array_types import Floats, Ints
from engine.models.tree.costs import TreeCosts
from engine.models.tree.nodes import Cutoff
from engine.models.tree.validation import Validation


@dataclass(frozen=True)
class FoldScore:
    """In cases."""

    right: int
    tested: int

    @property
    def accuracy(self) -> float:
        return self.right / self.tested


@dataclass(frozen=True)
class AccuracySummary:
    mean: float
    deviation: float  # the sample standard deviation
    lowest: float
    highest: float

    @classmethod
    def of(cls, values: Floats) -> "AccuracySummary | None":
        if len(values) < 2:
            return None
        return cls(float(values.mean()), float(values.std(ddof=1)), float(values.min()), float(values.max()))


@dataclass(frozen=True, eq=False)
class ValidationResult:
    """The first repeat is also kept by piece: a row or, where it has a count, one fold's part of it."""

    validation: Validation
    right: Ints  # repeat × fold
    tested: Ints  # repeat × fold
    trained: Ints  # repeat × fold
    cost: Floats  # by repeat, the mean of a tested case; 0 without costs
    answers: tuple[Ints, ...]  # by batch of the first repeat

    @classmethod
    def of(cls, validation: Validation, costs: TreeCosts | None, cutoff: Cutoff | None = None) -> "ValidationResult":
        last = validation.batches[-1]
        right, tested, trained = np.zeros((3, last.repeat + 1, int(last.fold[-1]) + 1), np.int64)
        cost, first = np.zeros(len(right)), []
        for batch in validation.batches:
            answers, cases = batch.answers(costs, cutoff)[batch.grown.reached], batch.cases
            np.add.at(tested[batch.repeat], batch.fold, cases)
            np.add.at(right[batch.repeat], batch.fold, cases * (answers == validation.truth[batch.rows]))
            trained[batch.repeat, batch.fold] = batch.grown.nodes.sizes[batch.fold - batch.fold[0]]
            if costs is not None:
                cost[batch.repeat] += (cases * validation.losses(batch, answers, costs)).sum()
            if batch.repeat == 0:
                first.append(answers)
        return cls(validation, right, tested, trained, cost / tested.sum(axis=1), tuple(first))

    @property
    def score(self) -> FoldScore:
        """Of the first repeat alone, so that no row counts twice."""
        return FoldScore(int(self.right[0].sum()), int(self.tested[0].sum()))

    @property
    def over_folds(self) -> AccuracySummary | None:
        return AccuracySummary.of(self.right[0] / self.tested[0])

    @property
    def over_repeats(self) -> AccuracySummary | None:
        return AccuracySummary.of(self.right.sum(axis=1) / self.tested.sum(axis=1))

    @cached_property
    def rows(self) -> Ints:
        """Each piece's row of the tested table. A row that was not tested is one piece."""
        return self._pieces[0]

    @property
    def extra_pieces(self) -> int:
        return len(self.rows) - len(self.validation.truth)

    @property
    def predicted(self) -> Ints:
        return self.by_piece(self.answers, -1)

    @cached_property
    def fold(self) -> Ints:
        return self.by_piece(tuple(batch.fold for batch in self.validation.first_repeat), -1)

    def by_piece(self, by_batch: tuple[np.ndarray, ...], untested: float) -> np.ndarray:
        values = np.concatenate(by_batch)
        rest = np.full((len(self.rows) - len(values), *values.shape[1:]), untested, values.dtype)
        return np.concatenate([values, rest]).take(self._pieces[1], axis=0)

    @cached_property
    def _pieces(self) -> tuple[Ints, Ints]:
        tested = np.concatenate([batch.rows for batch in self.validation.first_repeat])
        untested = np.flatnonzero(np.bincount(tested, minlength=len(self.validation.truth)) == 0)
        rows = np.concatenate([tested, untested])
        order = np.argsort(rows, kind="stable")
        return rows[order], order
