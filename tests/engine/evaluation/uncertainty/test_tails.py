"""The tails that are computed without SciPy, to spare its import, against SciPy's."""

import numpy as np
import pytest
from scipy.special import betainc, betaincinv, log_ndtr

from engine.evaluation.calibration.net_benefit import _CLEAR, _clearly_above
from engine.evaluation.uncertainty.stratified import _log_normal_tail


def test_the_normal_tail_is_exact_however_far_out():
    z = np.concatenate([np.linspace(0, 60, 601), [1e3, 1e6]])
    assert _log_normal_tail(z) == pytest.approx(log_ndtr(-z), rel=1e-14)


def test_a_share_is_clearly_above_a_chance_just_when_the_binomial_tail_is_small():
    random = np.random.default_rng(1)
    for hits, misses in 10 ** random.uniform(-1, 6, (200, 2)):
        misses = random.choice([misses, 0], p=[0.9, 0.1]) if hits < 1000 else misses
        edge = betaincinv(hits, misses + 1, [0.99 * _CLEAR, 1.01 * _CLEAR])
        for chance in (0, 1, random.random(), *edge):
            assert _clearly_above(hits, misses, chance) == (betainc(hits, misses + 1, chance) < _CLEAR)
