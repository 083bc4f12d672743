"""Restricting two models to the rows that both have, as a paired test needs.

Elsewhere each model is judged on all its own rows. In the *worst case*, a model also has the rows for which it gave no
result, which are otherwise set aside, and gets each of them wrong.

For example, if model A has a prediction in rows 1, 2 and 4 of the table, and B in rows 2, 3 and 4, the pair is tested
on rows 2 and 4. Three classes build on each other: a `Side` is one model's answers (predicted classes) and scores, an
`InTable` adds which rows of the table those belong to, and a `SharedRows` intersects two of them. A row may stand for
several *cases*, where the table has a column of counts.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.base.array_types import Flags, Floats, Ints
from engine.data.no_result import SetAside
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.ranking import Ranking, rank
from engine.evaluation.counts.rows import JointCounts, Rows
from engine.evaluation.model_result import ModelResult


@dataclass(frozen=True, eq=False)
class Side:
    """One model's answers and rankings, on the rows of a comparison and without class weights."""

    result: ModelResult  # on all its own rows
    rows: Rows
    decided: Ints
    matrix: ConfusionMatrix
    model: ModelCounts

    @classmethod
    def of(cls, result: ModelResult) -> "Side":
        """Return a model on all its own rows."""
        counted = result.as_sampled
        assert counted.sample.rows
        model = counted.model
        if counted.is_recalibrated:  # it ranks the cases just as its parent does, which its pooled folds would blur
            model = replace(model, ranking=counted.parents[0].model.ranking)
        return cls(result, counted.sample.rows, counted.decided(), counted.matrix, model)

    @cached_property
    def auc(self) -> float | None:
        """The AUC of the class looked for or, with none, the mean over the classes."""
        if self.model.ranking:
            return self.model.ranking.auc
        aucs = [ranking.auc for ranking in self.model.class_rankings.values() if ranking.auc is not None]
        return sum(aucs) / len(aucs) if aucs else None


def family_of(pair: tuple[ModelResult, ModelResult]) -> str:
    """Return the family of pairs among which this one's p-values are corrected.

    The pairs of a fitted or a derived model are corrected apart, so that adding one changes no other pair's p.
    A derived model is made from others, its `parents`. Its tests of the AUC are left out of the correction altogether.
    """
    if any(result.parents for result in pair):
        return "derived"
    return "fitted" if any(result.model.is_fitted for result in pair) else "file"


@dataclass(frozen=True, eq=False)
class InTable:
    """A model's rows with their places in the table, by which they are matched with another model's.

    The arrays named `..._by_row` have one value for each row of the table. They are made once for all a model's pairs.
    """

    side: Side
    rows: Rows  # its own, followed by those of `aside`
    aside: SetAside | None = None  # only in the worst case

    @classmethod
    def of(cls, side: Side, *, worst_case: bool = False) -> "InTable":
        """Return a model's own rows or, in the worst case, those and the ones for which it gave no result."""
        cases = side.result.sample.cases
        assert cases
        aside = cases.set_aside
        if not (worst_case and aside):
            return cls(side, side.rows)
        return cls(side, Rows(np.concatenate([side.rows.truth, aside.truth]), aside.design_with_used), aside)

    @cached_property
    def place_by_row(self) -> Ints:
        """Each row's place among `rows`, or -1 if the model lacks it or its true class is unknown."""
        cases = self.side.result.sample.cases
        assert cases
        table_rows = cases.left_out.used_rows()
        if self.aside is not None:
            table_rows = np.concatenate([table_rows, self.aside.rows])
        places = np.full(len(cases.table), -1, np.int32)
        places[table_rows] = np.where(self.rows.truth >= 0, np.arange(len(table_rows)), -1)
        return places

    @cached_property
    def has_by_row(self) -> Flags:
        """Whether the model has each row."""
        return self.place_by_row >= 0

    @cached_property
    def cases_by_row(self) -> Flags | Ints:
        """The number of cases that each row gives this model, which is 0 for a row that it lacks."""
        counts = self.rows.design.counts
        return self.has_by_row if counts is None else self.has_by_row * self.by_row(counts)

    @cached_property
    def decided_by_row(self) -> Ints:
        """Each row's answer. No result counts as the costliest wrong one."""
        side = self.side
        if self.aside is None:
            return self.by_row(side.decided)
        costs = side.matrix.typical_costs.astype(np.float64)
        np.fill_diagonal(costs, -np.inf)
        wrong_answers = costs.argmax(axis=1)
        positive = side.result.sample.classes.positive
        if positive is not None and not side.matrix.has_own_costs:
            wrong_answers[np.arange(len(wrong_answers)) != positive] = (
                positive  # any other class would be no false alarm
            )
        return self.by_row(np.concatenate([side.decided, wrong_answers[self.aside.truth].astype(side.decided.dtype)]))

    def by_row(self, values: NDArray[Any]) -> NDArray[Any]:
        """Spread one value for each of `rows` over the table. A row that the model lacks gets a meaningless one."""
        return values.take(self.place_by_row)

    def scores(self, ranking: Ranking) -> Floats:
        """Return the score of each of `rows`. No result ranks a positive last, and a negative first."""
        score = ranking.score
        if self.aside is None:
            return score
        is_positive: Flags = self.aside.truth == ranking.positive
        belongs_low = is_positive if ranking.sweep.sign > 0 else ~is_positive
        below = np.nextafter(score.min(), -np.inf)
        above = np.nextafter(score.max(), np.inf)
        return np.concatenate([score, np.where(belongs_low, below, above)])


class Counted(NamedTuple):
    """Two models on the rows that both have, with the joint counts of their answers."""

    first: Side
    second: Side
    joint: JointCounts


@dataclass(frozen=True, eq=False)
class SharedRows:
    """Two models, and the rows that both have."""

    first: InTable
    second: InTable

    @property
    def are_all(self) -> bool:
        """Whether both stand on the very same rows, so that none need matching."""
        return self.first.rows is self.second.rows

    @property
    def models(self) -> tuple[ModelResult, ModelResult]:
        return self.first.side.result, self.second.side.result

    def cases_and_disagreements(self) -> tuple[int, int]:
        """Count the cases that both models have, and those among them that the two answer differently."""
        if self.are_all:
            design = self.first.rows.design
            return design.total, _total(design.weighted(self.first.side.decided != self.second.side.decided))
        cases = self.first.cases_by_row * self.second.has_by_row
        return _total(cases), _total(cases * (self.first.decided_by_row != self.second.decided_by_row))

    def counted(self, *, ranked: bool = False) -> Counted | None:
        """Count both models on the shared rows, or return None if there are none. If `ranked`, sort the scores too."""
        first = self.first
        second = self.second
        classes = len(first.side.matrix.names)
        if self.are_all:
            joint = first.rows.joint_counts(first.side.decided, second.side.decided, classes)
            return Counted(first.side, second.side, joint)
        shared = np.flatnonzero(first.has_by_row & second.has_by_row)
        if not len(shared):
            return None
        rows = first.rows.take(first.place_by_row.take(shared))
        joint = rows.joint_counts(first.decided_by_row.take(shared), second.decided_by_row.take(shared), classes)
        return Counted(
            _restricted(first, shared, joint, 0, ranked=ranked),
            _restricted(second, shared, joint, 1, ranked=ranked),
            joint,
        )


def on_shared_rows(first: Side, second: Side) -> tuple[Side, Side] | None:
    """Return two models' answers on the rows that both have, or None if there are none."""
    counted = SharedRows(InTable.of(first), InTable.of(second)).counted()
    return (counted.first, counted.second) if counted else None


def _total(cases: Flags | Ints) -> int:
    """Add up each row's cases. Counting flags is many times quicker than summing them."""
    return int(np.count_nonzero(cases) if cases.dtype == np.bool_ else cases.sum())


def _restricted(model: InTable, shared: Ints, joint: JointCounts, place: int, *, ranked: bool) -> Side:
    """Return a model on the `shared` rows of the table, from the joint counts in which it has `place` 0 or 1.

    Its confusion matrix is the joint counts summed over the other model's answers. With `ranked`, its scores on those
    rows are sorted again too.
    """
    side = model.side
    rows = joint.rows
    decided = joint.decided[place]
    counts = np.zeros_like(side.matrix.counts)
    np.add.at(counts, (joint.truth, (joint.first, joint.second)[place]), joint.cases)
    matrix = replace(side.matrix, counts=counts, rows=rows, decided=lambda: decided, cut=None, delivered=None)
    counted = ModelCounts(side.model.name, counts)

    def again(ranking: Ranking) -> Ranking:
        scores = model.scores(ranking)[model.place_by_row[shared]]
        return rank(rows, scores, ranking.positive, lower_is_positive=ranking.sweep.sign < 0)

    if ranked and side.model.ranking:
        counted = replace(counted, ranking=again(side.model.ranking))
    elif ranked:
        by_class = {place: again(ranking) for place, ranking in side.model.class_rankings.items()}
        counted = replace(counted, class_rankings=by_class)
    return Side(side.result, rows, decided, matrix, counted)
