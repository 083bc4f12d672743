import numpy as np
import pytest
from scipy.stats import ks_2samp
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint

from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves import ks
from engine.evaluation.curves.bands import score_bands
from engine.evaluation.curves.distribution import score_scale
from engine.settings import ModelColumns, ModelSettings


def scored(judged, y, s, lower=False, edges=()):
    model = ModelColumns(None, "s", lower_is_positive=lower)
    identity = judged({"y": y, "s": s}, [model], "1").shown.identity
    return judged({"y": y, "s": s}, [model], "1", by_model=((identity, ModelSettings(score_edges=edges)),)).shown


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("block", [7, 1 << 14])
def test_ks_and_gini_against_scipy_and_scikit_learn(judged, two_models, monkeypatch, lower, block):
    monkeypatch.setattr(ks, "_BLOCK", block)
    for seed in range(5):
        y, s = (two_models(seed, decimals=2 + seed)[name] for name in "yt")
        shown = scored(judged, y, s, lower)
        assert shown.metric("ks").value == pytest.approx(ks_2samp(s[y == 1], s[y == 0]).statistic)
        assert shown.metric("gini").value == pytest.approx(2 * roc_auc_score(y, -s if lower else s) - 1)
        assert shown.metric("gini").low == pytest.approx(2 * shown.metric("auc").low - 1)


@pytest.mark.parametrize("lower", [False, True])
def test_an_edge_falls_on_the_side_of_an_equal_cutoff(judged, two_models, lower):
    y, s = (two_models(1)[name] for name in "ys")
    edges = (0.2, 0.4, 0.6)
    bands, place = score_bands(scored(judged, y, s, lower, edges)), np.digitize(s, edges, right=lower)
    assert set(edges) <= set(s)
    seen = np.zeros(len(y), bool)
    for band, at in zip(bands, range(4) if lower else range(3, -1, -1), strict=True):
        inside = place == at
        seen |= inside
        assert (band.cases, band.positives) == (inside.sum(), y[inside].sum())
        assert band.scores == [s[inside].min(), s[inside].max()]
        assert band.rate.interval == pytest.approx(proportion_confint(band.positives, band.cases, method="wilson"))
        assert band.lift == pytest.approx(y[inside].mean() / y.mean())
        assert band.likelihood_ratio.value == pytest.approx(inside[y == 1].mean() / inside[y == 0].mean())
        assert band.cumulative == pytest.approx((seen.mean(), seen[y == 1].mean(), seen[y == 0].mean()))


def test_an_empty_band_has_no_rate(judged, two_models):
    first = score_bands(scored(judged, *(two_models(1)[name] for name in "ys"), edges=(5.0,)))[0]
    assert (first.cases, first.rate.value, first.lift, first.scores) == (0, None, None, [None, None])


def test_tenths_are_equal_and_never_part_a_tie(judged):
    y = np.arange(200) % 3 == 0
    assert [band.cases for band in score_bands(scored(judged, 1 * y, np.arange(200)))] == [20] * 10
    tied = score_bands(scored(judged, 1 * y, np.maximum(np.arange(200), 99)))
    assert [band.cases for band in tied] == [20] * 5 + [100]
    assert [band.cases for band in score_bands(scored(judged, 1 * y, np.arange(200) // 66))] == [2, 66, 66, 66]


@pytest.mark.parametrize("lower", [False, True])
def test_only_a_skewed_score_gets_a_log_axis(lower):
    random = np.random.default_rng(0)
    normal, y = random.normal(size=5000), random.random(5000) < 0.3
    troponin = np.exp(2 * normal).round(1)
    assert score_scale(Sweep.of(troponin, y, lower_is_positive=lower)).log_from == 0.1
    assert np.all(np.diff(score_scale(Sweep.of(troponin, y, lower_is_positive=lower)).edges(30)) > 0)
    for plain in (normal + 10, np.exp(2 * normal) - 1, random.random(5000), np.exp(2 * normal) + 10_000):
        assert score_scale(Sweep.of(plain, y, lower_is_positive=lower)).log_from is None
