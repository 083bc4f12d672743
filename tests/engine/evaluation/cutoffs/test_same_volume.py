"""The cross-validated figures of a goal that limits how many cases are flagged."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import norm

from engine.data.class_weights import ClassWeights
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cross_validation import cross_validated_cutoff
from engine.evaluation.cutoffs.goals import best_step
from engine.settings import Goal

COSTS = BinaryCosts(0, 1, 1, 0)
CALLS = Goal("flag_at_most", 500)


def balanced(seed, decimals=9):
    """Return 1,000 cases of each class, one deviation apart, that stand for 20,000 of which 5% are positive."""
    positive = np.arange(2000) < 1000
    score = (np.random.default_rng(seed).normal(size=2000) + positive).round(decimals)
    return replace(Sweep.of(score, positive), weights=ClassWeights(0, 0.05, 1000, 1000, 20_000))


@pytest.mark.parametrize("goal", [CALLS, Goal("flag_share", 0.3), Goal("as_today", 0.123)])
@pytest.mark.parametrize("decimals", [0, 9])
def test_the_folds_flag_as_many_as_the_cutoff_and_catch_no_more(goal, decimals):
    for seed in range(8):
        weighted = balanced(seed, decimals)
        for sweep in (weighted, replace(weighted, weights=None)):
            step = best_step(sweep, goal, COSTS)
            pooled = cross_validated_cutoff(sweep, goal, COSTS).pooled
            assert 0 <= round(sweep.flagged(step) - pooled.flagged(1), 6) < sweep.class_weights[1]
            assert pooled.tp[1] <= sweep.tp[step]


def test_a_campaign_is_promised_what_its_calls_would_catch():
    cutoff = brentq(lambda at: 1000 * norm.sf(at - 1) + 19_000 * norm.sf(at) - 500, 0, 5)
    promised = [cross_validated_cutoff(balanced(seed), CALLS, COSTS).pooled.weighted(1)[0] for seed in range(100)]
    assert np.mean(promised) == pytest.approx(1000 * norm.sf(cutoff - 1), rel=0.04)
