"""What a score says at every cut-off at once: AUC and average precision.

Both are sums over a `Sweep`, which has one *step* for each different score, from the most positive. At a step, `tp` and
`fp` count the cases predicted positive ("flagged") so far, and `positives` and `negatives` those with just that score.
"In real use" means reweighted to the prevalence that the user gave, if any.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Flags, Floats
from engine.evaluation.counts.rows import Rows
from engine.evaluation.counts.sweep import Sweep


@dataclass(frozen=True, eq=False)
class Ranking:
    """How one score ranks the cases of one class against the rest."""

    rows: Rows
    score: Floats
    positive: int
    sweep: Sweep
    pairs_won: float  # those in which the positive ranks first; a tie is half
    average_precision: float | None

    @property
    def pairs(self) -> int:
        """The number of pairs of one positive and one negative case."""
        return self.sweep.positives * self.sweep.negatives

    @property
    def auc(self) -> float | None:
        """The area under the ROC curve: pairs won / all pairs, or None without both classes.

        Source: Hanley and McNeil, Radiology 143 (1982).
        """
        return self.pairs_won / self.pairs if self.pairs else None

    def flagged(self, cutoff: float | None) -> Flags:
        """Return whether a cut-off flags each row. A cut-off of None flags no one."""
        if cutoff is None:
            return np.zeros(len(self.score), np.bool_)
        return self.score >= cutoff if self.sweep.sign > 0 else self.score <= cutoff


def rank(rows: Rows, score: Floats, positive: int, *, lower_is_positive: bool = False) -> Ranking:
    """Sort a score, and work out its AUC and its average precision.

    Each negative loses to the positives of all earlier steps, and ties with those of its own. So the pairs won are Σ
    negatives × (TP before the step + TP at it) / 2.
    """
    sweep = rows.sweep(score, positive, lower_is_positive=lower_is_positive)
    pairs_won = sweep.total(lambda at: at.negatives * ((at.tp + at.tp_before) / 2))
    return Ranking(rows, score, positive, sweep, pairs_won, average_precision(sweep))


def average_precision(sweep: Sweep) -> float | None:
    """Return the mean, over the positive cases, of TP / (TP + FP) in real use at the step that catches each.

    It is not interpolated, and is None with no positive case.
    """
    positive, negative = sweep.class_weights
    precisions = sweep.total(lambda at: at.positives * (at.tp / (at.tp + at.fp * (negative / positive))))
    return precisions / sweep.positives if sweep.positives else None


def cover_every_class(rankings: Sequence[Ranking]) -> bool:
    """Tell whether each class that truly occurs has a ranking of its own."""
    return sum(ranking.sweep.positives for ranking in rankings[1:]) == rankings[0].sweep.negatives
