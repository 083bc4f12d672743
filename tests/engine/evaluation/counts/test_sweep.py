"""A sweep's counts and what is read from them quickly, against going through every row or every step."""

import numpy as np
import pytest

from engine.data.sample_design import SampleDesign
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts import sweep as sweep_module
from engine.evaluation.counts.rows import Rows
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.stability import cutoff_stability


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("values", [[0.5], [0.0, -0.0, 1.0, np.inf, -np.inf], np.linspace(0, 1, 99)])
@pytest.mark.parametrize("share", [0, 0.4, 1])
def test_runs_of_equal_scores_may_cross_blocks_and_threads(monkeypatch, sign, values, share):
    monkeypatch.setattr(sweep_module, "_BLOCK", 4)
    monkeypatch.setattr(sweep_module, "_WORTH_THREADS", 8)
    random = np.random.default_rng(0)
    for size in (1, 4, 5, 8, 41):
        score = random.choice(values, size)
        positive = random.random(size) < share
        counts = random.integers(1, 10**10, size)
        flagged = [np.zeros(size, bool), *(score * sign >= cutoff for cutoff in np.unique(score * sign)[::-1])]
        for design in (SampleDesign(size), SampleDesign(size, counts), SampleDesign(size, None, np.arange(size))):
            cases = counts if design.is_counted else np.ones(size, int)
            sweep = Rows(positive.astype(np.int8), design).sweep(score, 1, lower_is_positive=sign < 0)
            assert sweep.thresholds.tolist() == sorted(set(score * sign))
            assert sweep.tp.tolist() == [cases[rows & positive].sum() for rows in flagged]
            assert sweep.fp.tolist() == [cases[rows & ~positive].sum() for rows in flagged]


@pytest.mark.parametrize("separation", [-1, 0, 0.3, 2])
@pytest.mark.parametrize("miss", [1, 3, 40])
def test_the_nearly_cheapest_run_is_that_of_pricing_every_step(separation, miss):
    random = np.random.default_rng(miss)
    positive = random.random(3000) < 0.3
    sweep = Sweep.of((random.normal(size=3000) + separation * positive).round(2), positive)
    costs = (sweep.positives - sweep.tp) * miss + sweep.fp
    cheapest = costs.argmin()
    too_dear = np.flatnonzero(100 * costs > 105 * costs.min())
    first = max(too_dear[too_dear < cheapest], default=-1) + 1
    last = min(too_dear[too_dear > cheapest], default=len(costs)) - 1
    assert cutoff_stability(sweep, BinaryCosts(0, miss, 1, 0)).near_steps == (first, last)
