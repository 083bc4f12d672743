"""DeLong's variance and interval: of an AUC, of a mean of AUCs, and of differences between them."""

import math
from collections.abc import Sequence

import numpy as np

from engine.base.array_types import Floats
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.ranking import Ranking, cover_every_class
from engine.evaluation.counts.sweep import Steps, Sweep
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.intervals import Z
from engine.evaluation.uncertainty.remembered import remembered


def auc_interval(auc: float, variance: float | None) -> Interval | None:
    if variance is None:
        return None
    half = Z * math.sqrt(variance)
    return max(0.0, auc - half), min(1.0, auc + half)


@remembered
def auc_variance(ranking: Ranking) -> float | None:
    """None with fewer than two cases of a class."""
    sweep, auc = ranking.sweep, ranking.auc
    m, n = sweep.positives, sweep.negatives
    if auc is None or min(m, n) < 2:
        return None
    among_positives = sweep.total(lambda at: at.positives * (of_a_positive(sweep, at) - auc) ** 2)
    among_negatives = sweep.total(lambda at: at.negatives * (of_a_negative(sweep, at) - auc) ** 2)
    return among_positives / (m * (m - 1)) + among_negatives / (n * (n - 1))


@remembered
def mean_auc_variance(model: ModelCounts, checkpoint: Checkpoint = unwatched) -> float | None:
    """The classes' AUCs share their cases, so each row's influence on all of them is added up."""
    rankings = [ranking for ranking in model.class_rankings.values() if ranking.pairs]
    if not rankings or not cover_every_class(rankings) or any(ranking.sweep.positives < 2 for ranking in rankings):
        return None
    rows, influence = rankings[0].source, mean_auc_influence(model, checkpoint)[None]
    return sum(rows.covariance(influence, rows.truth == r.positive).item() * r.sweep.positives for r in rankings)


def mean_auc_influence(model: ModelCounts, checkpoint: Checkpoint) -> Floats:
    """What one case of each row adds to the mean AUC."""
    aucs = [(r, r.auc) for r in model.class_rankings.values() if r.auc is not None]
    truth = aucs[0][0].source.truth
    influence = np.zeros(len(truth))
    for done, (r, auc) in enumerate(aucs):
        checkpoint(Text("Counting"), done / len(aucs))
        influence += (placements(r) - auc) / np.where(truth == r.positive, r.sweep.positives, r.sweep.negatives)
    return influence / len(aucs)


def auc_covariances(rankings: Sequence[Ranking], checkpoint: Checkpoint) -> Floats:
    """Between several scores of one class on the same rows."""
    rows, sweep = rankings[0].source, rankings[0].sweep
    is_positive, shares = rows.truth == rankings[0].positive, np.empty((len(rankings), len(rows.truth)))
    for done, ranking in enumerate(rankings):
        checkpoint(Text("Comparing the models"), done / len(rankings))
        shares[done] = placements(ranking)
    among_positives, among_negatives = rows.covariance(shares, is_positive), rows.covariance(shares, ~is_positive)
    return among_positives / sweep.positives + among_negatives / sweep.negatives


def placements(ranking: Ranking) -> Floats:
    """Each row's share of the other class that it is rightly ranked against."""
    sweep, order = ranking.sweep, np.argsort(ranking.score * -ranking.sweep.sign)
    ordered, at = ranking.score[order], sweep.steps()
    step = np.concatenate([[0], np.cumsum(ordered[1:] != ordered[:-1])])
    is_positive, shares = ranking.source.truth[order] == ranking.positive, np.empty(len(order))
    shares[order] = np.where(is_positive, of_a_positive(sweep, at)[step], of_a_negative(sweep, at)[step])
    return shares


def of_a_positive(sweep: Sweep, at: Steps) -> Floats:
    return 1 - (at.fp + at.fp_before) / (2 * sweep.negatives)


def of_a_negative(sweep: Sweep, at: Steps) -> Floats:
    return (at.tp + at.tp_before) / (2 * sweep.positives)
