"""The paired test of two mean AUCs, for models that score each of several classes."""

from collections.abc import Sequence

import numpy as np

from engine.array_types import Floats
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.uncertainty.delong import placements


def mean_auc_influences(models: Sequence[ModelCounts]) -> Floats:
    """What one case of each row adds to each model's mean AUC (models by rows)."""
    return np.array([_influence(model) for model in models])


def _influence(model: ModelCounts) -> Floats:
    rankings = [ranking for ranking in model.class_rankings.values() if ranking.auc is not None]
    truth = rankings[0].source.truth
    influence = np.zeros(len(truth))
    for r in rankings:
        class_size = np.where(truth == r.positive, r.sweep.positives, r.sweep.negatives)
        influence += (placements(r) - (r.auc or 0.0)) / class_size
    return influence / len(rankings)
