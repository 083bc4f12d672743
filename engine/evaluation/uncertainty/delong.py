"""DeLong's variance and interval: of an AUC, of a mean of AUCs, and of differences between them.

A case's *placement* is the share of the other class that it is rightly ranked against, a tie counting as half. The AUC
is the mean placement of either class. Source: DeLong, DeLong and Clarke-Pearson, Biometrics 44 (1988).

A `Ranking` is one score for each row, for one class against the rest. Its `Sweep` has a *step* for each distinct score,
from the most positive down, with the true and false positives so far. A row may stand for several cases (`design`).
"""

import math
from collections.abc import Sequence

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.progress import Checkpoint, unwatched
from engine.base.remembered import remembered
from engine.base.text import Text
from engine.data.sample_design import SampleDesign
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.ranking import Ranking, cover_every_class
from engine.evaluation.counts.sweep import Steps, Sweep
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.intervals import Z


def auc_interval(auc: float, variance: float) -> Interval:
    """Return AUC ± z √variance, kept within 0 and 1."""
    half = Z * math.sqrt(variance)
    return max(0.0, auc - half), min(1.0, auc + half)


@remembered
def auc_variance(ranking: Ranking) -> float | None:
    """Return S₁ / m + S₀ / n, or None with fewer than two cases of a class.

    S₁ is the sample variance of the placements of the m positives, and S₀ that of the n negatives.
    """
    sweep = ranking.sweep
    auc = ranking.auc
    m = sweep.positives
    n = sweep.negatives
    if auc is None or min(m, n) < 2:
        return None
    among_positives = sweep.total(lambda at: at.positives * (positive_placements(sweep, at) - auc) ** 2)
    among_negatives = sweep.total(lambda at: at.negatives * (negative_placements(sweep, at) - auc) ** 2)
    return among_positives / (m * (m - 1)) + among_negatives / (n * (n - 1))


@remembered
def mean_auc_variance(model: ModelCounts, *, checkpoint: Checkpoint = unwatched) -> float | None:
    """Return the variance of the mean AUC: Σ n × the variance of the influences, over the true classes of n cases.

    It is None unless every class that occurs has a score and at least two cases.
    """
    rankings = [ranking for ranking in model.class_rankings.values() if ranking.pairs]
    if not rankings or not cover_every_class(rankings) or any(ranking.sweep.positives < 2 for ranking in rankings):
        return None
    rows = rankings[0].rows
    influence = mean_auc_influence(model, checkpoint)[None]
    return sum(
        rows.design.covariance(influence, rows.truth == ranking.positive).item() * ranking.sweep.positives
        for ranking in rankings
    )


def mean_auc_influence(model: ModelCounts, checkpoint: Checkpoint) -> Floats:
    """Return what one case of each row adds to the mean AUC.

    The classes' AUCs share their cases, so it is the mean over them of (placement − AUC) / the size of the case's side.
    """
    aucs = [(ranking, ranking.auc) for ranking in model.class_rankings.values() if ranking.auc is not None]
    truth = aucs[0][0].rows.truth
    influence = np.zeros(len(truth))
    for done, (ranking, auc) in enumerate(aucs):
        checkpoint(Text("Counting"), done / len(aucs))
        side_sizes = np.where(truth == ranking.positive, ranking.sweep.positives, ranking.sweep.negatives)
        influence += (placements(ranking) - auc) / side_sizes
    return influence / len(aucs)


def auc_covariances(rankings: Sequence[Ranking], checkpoint: Checkpoint) -> Floats:
    """Return the covariance matrix of the AUCs of several scores of one class on the same rows."""
    rows = rankings[0].rows
    shares = np.empty((len(rankings), len(rows.truth)))
    for done, ranking in enumerate(rankings):
        checkpoint(Text("Comparing the models"), done / len(rankings))
        shares[done] = placements(ranking)
    design = rows.design
    is_positive = rows.truth == rankings[0].positive
    positives = int(design.weighted(is_positive).sum())
    among_positives = design.covariance(shares, is_positive)
    among_negatives = design.covariance(shares, ~is_positive)
    return among_positives / positives + among_negatives / (design.total - positives)


def placements(ranking: Ranking) -> Floats:
    """Return each row's placement."""
    return placements_in_cells(ranked_cells(ranking), ranking.rows.design)


def ranked_cells(ranking: Ranking) -> Ints:
    """Return a code for each row's rank and class: 2 × the step of its score, counted from 1, plus 1 for a positive.

    Scores 0.9, 0.4, 0.4 of a positive, a positive and a negative give 3, 5, 4. The codes of any subset of the rows are
    still in order, so its placements need no new sort.
    """
    order = np.argsort(ranking.score * -ranking.sweep.sign)
    ordered = ranking.score[order]
    steps = np.empty(len(order), np.int32)
    steps[order] = np.concatenate([[1], 1 + np.cumsum(ordered[1:] != ordered[:-1])])
    return np.asarray(2 * steps + (ranking.rows.truth == ranking.positive))


def placements_in_cells(cells: Ints, design: SampleDesign) -> Floats:
    """Return the placements of some rows of both classes from their `ranked_cells`, with no sorting."""
    negatives, positives = design.tally(cells, int(cells.max()) // 2 * 2 + 2).reshape(-1, 2).T
    tp = np.cumsum(positives)
    fp = np.cumsum(negatives)
    by_cell = np.empty((len(tp), 2))
    by_cell[:, 0] = (tp - positives / 2) / tp[-1]
    by_cell[:, 1] = 1 - (fp - negatives / 2) / fp[-1]
    return by_cell.ravel().take(cells)


def positive_placements(sweep: Sweep, at: Steps) -> Floats:
    """Return the placement of a positive case at each step: the share of the negatives that it outranks."""
    return 1 - (at.fp + at.fp_before) / (2 * sweep.negatives)


def negative_placements(sweep: Sweep, at: Steps) -> Floats:
    """Return the placement of a negative case at each step: the share of the positives that outrank it."""
    return (at.tp + at.tp_before) / (2 * sweep.positives)
