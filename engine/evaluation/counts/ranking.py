"""What a score says at every cut-off at once: AUC with DeLong's variance, and average precision."""

from dataclasses import dataclass

import numpy as np

from engine.array_types import Flags, Floats
from engine.data.threads import in_parallel
from engine.evaluation.counts.sweep import Sweep


@dataclass(frozen=True)
class Ranking:
    pairs: int  # of one positive and one negative row
    pairs_won: float  # those in which the positive ranks first; a tie is half
    variance: float | None  # of the AUC; None with fewer than two rows of a class
    average_precision: float | None

    @property
    def auc(self) -> float | None:
        return self.pairs_won / self.pairs if self.pairs else None


def rank(sweep: Sweep) -> Ranking:
    positives, negatives = sweep.positives, sweep.negatives
    pairs = positives * negatives

    def wins(start: int) -> tuple[int, float]:
        tp, fp = sweep.block(start)
        return int((np.diff(fp) * (tp[1:] + tp[:-1])).sum()), float((np.diff(tp) * (tp[1:] / (tp[1:] + fp[1:]))).sum())

    twice_won, precision = map(sum, zip((0, 0.0), *in_parallel(wins, sweep.block_starts), strict=True))
    average_precision = precision / positives if positives else None
    if min(positives, negatives) < 2:
        return Ranking(pairs, twice_won / 2, None, average_precision)
    auc = twice_won / (2 * pairs)

    def spread(start: int) -> float:
        tp, fp = sweep.block(start)
        among_positives = (np.diff(tp) * (1 - (fp[1:] + fp[:-1]) / (2 * negatives) - auc) ** 2).sum()
        among_negatives = (np.diff(fp) * ((tp[1:] + tp[:-1]) / (2 * positives) - auc) ** 2).sum()
        return float(among_positives / (positives * (positives - 1)) + among_negatives / (negatives * (negatives - 1)))

    return Ranking(pairs, twice_won / 2, sum(in_parallel(spread, sweep.block_starts)), average_precision)


def placements(sweep: Sweep, score: Floats, is_positive: Flags) -> Floats:
    """Each row's share of the other class that it is rightly ranked against: DeLong's components."""
    order = np.argsort(score * -sweep.sign)
    rows_at_step = np.diff(sweep.tp) + np.diff(sweep.fp)
    of_positive = 1 - (sweep.fp[1:] + sweep.fp[:-1]) / (2 * sweep.negatives)
    of_negative = (sweep.tp[1:] + sweep.tp[:-1]) / (2 * sweep.positives)
    shares = np.empty(len(score))
    shares[order] = np.where(
        is_positive[order], np.repeat(of_positive, rows_at_step), np.repeat(of_negative, rows_at_step)
    )
    return shares
