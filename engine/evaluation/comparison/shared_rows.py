"""Restricting two models to the rows that both have, as a paired test needs.

Elsewhere each model is judged on all its own rows. A *placement* is DeLong's value for one case: the share of the other
class's cases against which the score ranks it rightly. The mean placement of either class is the AUC.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.data.no_result import SetAside
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.ranking import Ranking, rank
from engine.evaluation.counts.rows import Rows
from engine.evaluation.model_result import ModelResult
from engine.evaluation.uncertainty.delong import placements_in_cells, ranked_cells


@dataclass(frozen=True, eq=False)
class Side:
    """One model's answers and rankings, on the rows of a comparison and without class weights."""

    result: ModelResult  # on all its own rows
    rows: Rows
    decided: Ints
    matrix: ConfusionMatrix
    model: ModelCounts
    placements: Floats | None = None  # of a score that was not ranked again; they stand in for its ranking

    @classmethod
    def of(cls, result: ModelResult) -> "Side":
        """Return a model on all its own rows."""
        counted = result.as_sampled
        assert counted.sample.rows
        return cls(result, counted.sample.rows, counted.decided(), counted.matrix, counted.model)

    @property
    def auc(self) -> float | None:
        """The AUC of the class looked for or, with none, the mean over the classes."""
        if self.placements is not None:
            is_positive = self.rows.truth == self.result.sample.classes.positive
            return float(np.average(self.placements, weights=self.rows.design.weighted(is_positive)))
        if self.model.ranking:
            return self.model.ranking.auc
        aucs = [ranking.auc for ranking in self.model.class_rankings.values() if ranking.auc is not None]
        return sum(aucs) / len(aucs) if aucs else None

    @cached_property
    def cells(self) -> Ints:
        """The rows' order by the score, which is sorted once for all the model's pairs."""
        assert self.model.ranking
        return ranked_cells(self.model.ranking)


def on_shared_rows(first: Side, second: Side, *, worst_case: bool = False) -> tuple[Side, Side] | None:
    """Return two models on the rows that both have, or None if there are none.

    In the `worst_case`, a model also has the rows for which it gave no result, and gets each of them wrong.
    """
    of_first = _Answers.of(first, worst_case=worst_case)
    of_second = _Answers.of(second, worst_case=worst_case)
    in_second = of_second.place_of_table_rows()[of_first.table_rows]
    in_first = np.flatnonzero((in_second >= 0) & (of_first.rows.truth >= 0))
    if not len(in_first):
        return None
    rows = of_first.rows.take(in_first)
    in_second = in_second[in_first]
    sides = of_first.counted(in_first, rows), of_second.counted(in_second, rows)
    if _needs_no_sorting(first, second, sides[0].matrix):
        return of_first.placed(sides[0], in_first), of_second.placed(sides[1], in_second)
    return of_first.ranked(sides[0], in_first), of_second.ranked(sides[1], in_second)


def _needs_no_sorting(first: Side, second: Side, shared: ConfusionMatrix) -> bool:
    """Tell whether DeLong's test applies to two scores, for which their placements are enough."""
    if not (first.model.ranking and second.model.ranking) or first.rows.design.has_subjects:
        return False
    positives = shared.true_totals[first.model.ranking.positive]
    return min(positives, shared.cases - positives) >= 2


@dataclass(frozen=True, eq=False)
class _Answers:
    """A model's answers with their places in the table, followed by wrong ones for any rows set aside."""

    side: Side
    table_size: int
    table_rows: Ints
    rows: Rows
    aside: SetAside | None = None

    @classmethod
    def of(cls, side: Side, *, worst_case: bool) -> "_Answers":
        cases = side.result.sample.cases
        assert cases
        used = cases.left_out.used_rows()
        aside = cases.set_aside
        if not (worst_case and aside):
            return cls(side, len(cases.table), used, side.rows)
        rows = Rows(np.concatenate([side.rows.truth, aside.truth]), aside.design_with_used)
        return cls(side, len(cases.table), np.concatenate([used, aside.rows]), rows, aside)

    def place_of_table_rows(self) -> Ints:
        """Return, for each row of the table, its place among these answers, or -1."""
        places = np.full(self.table_size, -1)
        places[self.table_rows] = np.arange(len(self.table_rows))
        return places

    def counted(self, places: Ints, rows: Rows) -> Side:
        """Count the answers at some places, which stand for `rows`."""
        side = self.side
        decided = self._decided()[places]
        counts = rows.confusion(decided, len(side.matrix.names))
        matrix = replace(side.matrix, counts=counts, rows=rows, decided=lambda: decided, cut=None, delivered=None)
        return Side(side.result, rows, decided, matrix, ModelCounts(side.model.name, counts))

    def ranked(self, counted: Side, places: Ints) -> Side:
        """Add the rankings of the scores to what was counted at some places."""
        model = self.side.model

        def again(own: Ranking) -> Ranking:
            return rank(counted.rows, self._scores(own)[places], own.positive, lower_is_positive=own.sweep.sign < 0)

        if model.ranking:
            return replace(counted, model=replace(counted.model, ranking=again(model.ranking)))
        by_class = {place: again(own) for place, own in model.class_rankings.items()}
        return replace(counted, model=replace(counted.model, class_rankings=by_class))

    def placed(self, counted: Side, places: Ints) -> Side:
        """Add the score's placements to what was counted at some places."""
        ranking = self.side.model.ranking
        assert ranking
        cells = self.side.cells
        if self.aside is not None:
            # As in `_scores`, a positive with no result ranks after every step, and a negative before the first.
            positive_after_all = 2 * (ranking.sweep.last_step + 1) + 1
            cells = np.concatenate([cells, np.where(self.aside.truth == ranking.positive, positive_after_all, 0)])
        return replace(counted, placements=placements_in_cells(cells[places], counted.rows.design))

    def _decided(self) -> Ints:
        """Return each row's answer. No result counts as the costliest wrong one."""
        decided = self.side.decided
        if self.aside is None:
            return decided
        costs = self.side.matrix.typical_costs.astype(np.float64)
        np.fill_diagonal(costs, -np.inf)
        wrong = costs.argmax(axis=1)
        positive = self.side.result.sample.classes.positive
        if positive is not None and not self.side.matrix.has_own_costs:
            wrong[np.arange(len(wrong)) != positive] = positive  # any other class would be no false alarm
        return np.concatenate([decided, wrong[self.aside.truth].astype(decided.dtype)])

    def _scores(self, ranking: Ranking) -> Floats:
        """Return each row's score. No result ranks a positive last, and a negative first."""
        score = ranking.score
        if self.aside is None:
            return score
        is_positive: Flags = self.aside.truth == ranking.positive
        belongs_low = is_positive if ranking.sweep.sign > 0 else ~is_positive
        below = np.nextafter(score.min(), -np.inf)
        above = np.nextafter(score.max(), np.inf)
        return np.concatenate([score, np.where(belongs_low, below, above)])
