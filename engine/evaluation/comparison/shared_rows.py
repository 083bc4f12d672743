"""Two models on the rows that both have, since each is judged on all its own."""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.data.no_result import SetAside
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.ranking import Ranking, rank
from engine.evaluation.counts.rows import Rows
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
        return cls(result, counted.sample.rows, counted.decided(), counted.matrix, counted.model)

    @property
    def auc(self) -> float | None:
        """The AUC of the class looked for or, with none, the mean over the classes."""
        if self.model.ranking:
            return self.model.ranking.auc
        aucs = [ranking.auc for ranking in self.model.class_rankings.values() if ranking.auc is not None]
        return sum(aucs) / len(aucs) if aucs else None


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
    return of_first.counted(in_first, rows), of_second.counted(in_second[in_first], rows)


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
        """Count and rank the answers at some places, which stand for `rows`."""
        side = self.side
        decided = self._decided()[places]
        counts = rows.confusion(decided, len(side.matrix.names))
        matrix = replace(side.matrix, counts=counts, rows=rows, decided=lambda: decided, cut=None, delivered=None)

        def ranked(own: Ranking) -> Ranking:
            return rank(rows, self._scores(own)[places], own.positive, lower_is_positive=own.sweep.sign < 0)

        if side.model.ranking:
            model = ModelCounts(side.model.name, counts, ranking=ranked(side.model.ranking))
        else:
            by_class = {place: ranked(own) for place, own in side.model.class_rankings.items()}
            model = ModelCounts(side.model.name, counts, class_rankings=by_class)
        return Side(side.result, rows, decided, matrix, model)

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
