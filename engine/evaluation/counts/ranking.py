"""What a score says at every cut-off at once: AUC and average precision."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Flags, Floats
from engine.evaluation.counts.rows import Rows
from engine.evaluation.counts.sweep import Sweep


@dataclass(frozen=True, eq=False)
class Ranking:
    """One class against the rest, by one score."""

    source: Rows
    score: Floats
    positive: int
    sweep: Sweep
    pairs_won: float  # those in which the positive ranks first; a tie is half
    average_precision: float | None

    @property
    def pairs(self) -> int:
        """Of one positive and one negative case."""
        return self.sweep.positives * self.sweep.negatives

    @property
    def auc(self) -> float | None:
        return self.pairs_won / self.pairs if self.pairs else None

    def flagged(self, cutoff: float | None) -> Flags:
        """Each row's answer at a cut-off."""
        if cutoff is None:
            return np.zeros(len(self.score), np.bool_)
        return self.score >= cutoff if self.sweep.sign > 0 else self.score <= cutoff


def rank(rows: Rows, score: Floats, positive: int, lower_is_positive: bool) -> Ranking:
    sweep = rows.sweep(score, positive, lower_is_positive)
    won = sweep.total(lambda at: at.negatives * ((at.tp + at.tp_before) / 2))
    precisions = sweep.total(lambda at: at.positives * (at.tp / (at.tp + at.fp)))
    return Ranking(rows, score, positive, sweep, won, precisions / sweep.positives if sweep.positives else None)


def cover_every_class(rankings: Sequence[Ranking]) -> bool:
    """Whether each class that truly occurs has a ranking of its own."""
    return sum(ranking.sweep.positives for ranking in rankings[1:]) == rankings[0].sweep.negatives
