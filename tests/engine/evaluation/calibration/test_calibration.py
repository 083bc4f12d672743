"""Calibration, the Brier score's interval and net benefit, against statsmodels and the obvious sums."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from scipy.stats import chi2

import engine
from engine.data.sample_design import SampleDesign
from engine.evaluation.calibration import pooling
from engine.evaluation.calibration.faults import find_faults
from engine.evaluation.calibration.net_benefit import net_benefits, useful_range
from engine.evaluation.calibration.recalibration import recalibration
from engine.evaluation.calibration.smoothing import fit_bend, smooth_calibration
from engine.evaluation.calibration.verdict import calibration_sentence, miscalibrated
from engine.evaluation.counts.ranking import rank
from engine.evaluation.counts.rows import Rows
from engine.settings import ModelColumns

Z = 1.959963984540054
KEYS = ("observed_expected", "calibration_intercept", "calibration_slope", "brier")


def risks(seed, rows=600, shift=0.0, stretch=1.0, mean=-1.0):
    random = np.random.default_rng(seed)
    true = random.normal(mean, 1.3, rows)
    return (random.random(rows) < expit(true)).astype(int), expit(mean + stretch * (true - mean) + shift).round(6)


def logistic(y, terms, **options):
    return sm.GLM(y, terms, sm.families.Binomial(), offset=options.pop("offset", None)).fit(tol=1e-13, **options)


def ends(estimate):
    return [estimate.value, estimate.low, estimate.high]


@pytest.mark.parametrize("lower", [False, True])
def test_intercept_and_slope_against_statsmodels(judged, lower):
    y, p = risks(1, shift=0.5, stretch=1.6)
    model = ModelColumns(None, "s", lower_is_positive=lower)
    shown = judged({"y": y, "s": 1 - p if lower else p}, [model], "1").shown
    fits = {
        "calibration_slope": logistic(y, sm.add_constant(logit(p))),
        "calibration_intercept": logistic(y, np.ones(len(y)), offset=logit(p)),
    }
    for key, fit in fits.items():
        assert ends(shown.metric(key)) == pytest.approx([fit.params[-1], *fit.conf_int()[-1]], abs=1e-6)
    assert shown.metric("observed_expected").value == pytest.approx(y.sum() / p.sum())


def test_the_intervals_of_the_ratio_and_of_the_brier_score_are_normal_on_the_log_scale(judged):
    y, p = risks(2)
    shown, ratio, squares = judged({"y": y, "s": p}, positive="1").shown, y.sum() / p.sum(), (y - p) ** 2
    spread = np.exp(Z * np.sqrt(((y - ratio * p) ** 2).sum()) / y.sum())
    assert ends(shown.metric("observed_expected")) == pytest.approx([ratio, ratio / spread, ratio * spread])
    brier, spread = squares.mean(), np.exp(Z * squares.std(ddof=1) / np.sqrt(len(y)) / squares.mean())
    assert ends(shown.metric("brier")) == pytest.approx([brier, brier / spread, brier * spread])


def test_the_brier_score_of_several_classes_has_an_interval(judged, several_classes):
    columns, model = several_classes(0)
    squares = sum((columns[f"of_c{at}"] - (columns["y"] == f"c{at}")) ** 2 for at in range(4))
    spread = np.exp(Z * squares.std(ddof=1) / np.sqrt(len(squares)) / squares.mean())
    assert judged(columns, [model]).shown.metric("brier").high == pytest.approx(squares.mean() * spread)


def test_counts_equal_repeated_rows(judged):
    y, p = risks(3, 200)
    counts = np.random.default_rng(3).integers(1, 5, 200)
    long = judged({"y": y.repeat(counts), "s": p.repeat(counts)}, positive="1").shown
    short = recalibration(rank(Rows(1 - y, SampleDesign(200, counts)), p, 0))
    for key, fit in zip(KEYS, (short.ratio, short.intercept, short.slope), strict=False):
        assert fit.values[-1] == pytest.approx(long.metric(key).value)
    assert Z * short.slope.covariance[1, 1] ** 0.5 == pytest.approx(np.ptp(long.metric(KEYS[2]).interval) / 2)


def test_the_influences_give_statsmodels_sandwich():
    y, p = risks(4, stretch=1.4)
    influence = recalibration(rank(Rows.plain(1 - y), p, 0)).slope.influence()
    robust = logistic(y, sm.add_constant(logit(p)), cov_type="HC0").cov_params()
    assert influence @ influence.T == pytest.approx(robust, rel=1e-5)


@pytest.mark.parametrize("lower", [False, True])
def test_pooling_moves_no_estimate_by_more_than_half_a_pool(monkeypatch, lower):
    y, p = risks(5, 40_000, shift=0.3, stretch=1.2)
    p[:2] = 0, 1
    score = 1 - p if lower else p
    exact = recalibration(rank(Rows.plain(1 - y), score, 0, lower_is_positive=lower))
    monkeypatch.setattr(pooling, "MOST_UNPOOLED", 1000)
    ranking = rank(Rows.plain(1 - y), score, 0, lower_is_positive=lower)
    pooled, pools = recalibration(ranking), pooling.pooled_risks(ranking.sweep)
    assert len(pools.cases) < 0.8 * ranking.sweep.last_step
    assert (pools.cases.sum(), pools.positives.sum(), pools.certain) == (len(y), y.sum(), 2)
    for name in ("ratio", "intercept", "slope"):
        assert getattr(pooled, name).values == pytest.approx(getattr(exact, name).values, abs=pooling.POOL_WIDTH / 50)


@pytest.mark.parametrize(
    ("y", "p", "reason"),
    [
        ([0, 1, 0, 1, 1, 0], [0, 0.3, 0.4, 0.6, 1, 0.5], "2 cases have a probability of exactly 0 or 1"),
        ([1, 1, 0, 0], [0, 0, 1, 1], "exactly 0 or 1"),
        ([0, 0, 1, 1], [0.1, 0.2, 0.7, 0.9], "separates the classes perfectly"),
        ([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.9], "separates the classes perfectly"),
        ([1, 1, 0, 0], [0.1, 0.2, 0.7, 0.9], "separates the classes perfectly"),
        ([0, 1, 0, 1], [0.3] * 4, "the same probability"),
        ([0, 1, 0, 1], [0] * 4, "exactly 0 or 1"),
    ],
)
def test_a_slope_that_cannot_be_fitted_gives_the_reason(judged, y, p, reason):
    shown = judged({"y": y, "s": p}, positive="1").shown
    slope = shown.metric("calibration_slope")
    assert slope.value is None and reason in str(slope.working)
    assert all(np.isfinite(end) for key in KEYS for end in ends(shown.metric(key)) if end is not None)
    assert smooth_calibration(shown.model.ranking, shown.uncertainty) is None
    assert str(calibration_sentence(shown)).startswith("The risks")


def test_minute_probabilities_do_not_derail_the_fit(judged):
    y, p = risks(6, 300)
    p[np.flatnonzero(y)[0]], p[np.flatnonzero(1 - y)[0]] = 1e-300, 1 - 1e-15
    shown = judged({"y": y, "s": p}, positive="1").shown
    slope = shown.metric("calibration_slope").value
    fitted = logistic(y, np.ones(300), offset=slope * logit(p)).fittedvalues
    assert ((y - fitted) * logit(p)).sum() == pytest.approx(0, abs=1e-4)


def test_the_smooth_curve_against_a_spline_regression(judged):
    y, p = risks(7, 250, shift=0.4)
    shown = judged({"y": y, "s": p}, positive="1").shown
    curve = smooth_calibration(shown.model.ranking, shown.uncertainty)
    a, b, c = np.quantile(logit(p), [0.1, 0.5, 0.9], method="inverted_cdf")

    def terms(x):
        first, second, third = (np.maximum(x - knot, 0) ** 3 for knot in (a, b, c))
        return sm.add_constant(np.column_stack([x, first - second * (c - a) / (c - b) + third * (b - a) / (c - b)]))

    expected = logistic(y, terms(logit(p))).get_prediction(terms(logit(curve.chances)))
    assert curve.observed == pytest.approx(expected.predicted_mean, abs=1e-6)
    assert np.transpose(curve.band) == pytest.approx(expected.conf_int(), abs=1e-5)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"shift": -0.7}, "too low"),
        ({"shift": 0.7}, "too high"),
        ({"stretch": 2}, "too extreme"),
        ({"stretch": 0.5}, "too cautious"),
    ],
)
def test_a_fault_is_named(judged, fault, words):
    y, p = risks(8, 1500, **fault)
    finding = miscalibrated(judged({"y": y, "risk": p}, [ModelColumns(None, "risk")], "1").shown)
    assert f"The risks are {words}" in str(finding.text) and finding.severity.name == "WARNING"
    assert miscalibrated(judged({"y": y, "s": p}, positive="1").shown).severity.name == "NOTE"


@pytest.mark.parametrize(("rows", "mean"), [(40, -1), (400, -1), (300, -5)])
def test_right_risks_raise_almost_no_alarms(judged, rows, mean):
    samples = (risks(seed, rows, mean=mean) for seed in range(100))
    alarms = [miscalibrated(judged({"y": y, "s": p}, positive="1").shown) for y, p in samples if y.any()]
    assert sum(map(bool, alarms)) <= 2


def test_a_fault_too_small_to_matter_is_no_finding(judged):
    y, p = risks(9, 60_000, shift=0.08)
    shown = judged({"y": y, "s": p}, positive="1").shown
    assert shown.metric("calibration_intercept").high < 0 and miscalibrated(shown) is None
    assert "close to right" in str(calibration_sentence(shown))


def test_few_right_risks_are_not_cleared(judged):
    y, p = risks(9, 300)
    assert "neither show nor rule out" in str(calibration_sentence(judged({"y": y, "s": p}, positive="1").shown))


def test_a_bent_curve_is_not_close_to_right(judged):
    random = np.random.default_rng(0)
    x = random.normal(0, 1.3, 40_000)
    y = 1 * (random.random(len(x)) < expit(1.05 * x + 0.2 * (x**2 - 1)))
    shown = judged({"y": y, "risk": expit(x)}, [ModelColumns(None, "risk")], "1").shown
    assert [fault.name for fault in find_faults(shown.model.ranking, shown.uncertainty) if fault.matters] == ["bent"]
    assert str(miscalibrated(shown).text) == str(calibration_sentence(shown))
    assert "bent curve" in str(calibration_sentence(shown))


@pytest.mark.parametrize(("rows", "degrees"), [(150, 1), (600, 2), (3000, 3)])
def test_a_bend_is_tested_by_wald_s_chi_square(judged, rows, degrees):
    y, p = risks(3, rows)
    shown = judged({"y": y, "s": p}, positive="1").shown
    fit = fit_bend(shown.model.ranking).fit
    wald = fit.values[2:] @ np.linalg.solve(fit.covariance[2:, 2:], fit.values[2:])
    *_, bend = find_faults(shown.model.ranking, shown.uncertainty)
    assert bend.p == pytest.approx(min(1, 3 * chi2.sf(wald, degrees)))
    assert "close to right" not in str(calibration_sentence(shown))


@pytest.mark.parametrize("lower", [False, True])
def test_net_benefit_against_the_rows(two_models, lower):
    y, p = (two_models(0)[name] for name in "ys")
    benefits = net_benefits(rank(Rows.plain(1 - y), (1 - p).round(2) if lower else p, 0, lower_is_positive=lower).sweep)
    assert [b.threshold for b in benefits] == [percent / 100 for percent in range(1, 100)]
    for b in benefits:
        gains = np.where(y, 1, -b.threshold / (1 - b.threshold))
        assert (b.model, b.flag_everyone) == pytest.approx(((gains * (p >= b.threshold)).mean(), gains.mean()))
    low, high = useful_range(benefits)
    assert all(b.model > max(0, b.flag_everyone) for b in benefits if low <= b.threshold <= high)


def test_repeating_each_subjects_row_does_not_narrow_the_intervals(saved_as_csv):
    y, p = risks(10, 400)
    once = {"y": y, "s": p, "id": np.arange(400)}
    repeated = saved_as_csv({name: values.repeat(5) for name, values in once.items()}, "repeated.csv")
    options = {"truth": "y", "score": "s", "positive": 1}
    alone = engine.evaluate(saved_as_csv(once), **options)["models"]["s"]
    by_subject = engine.evaluate(repeated, subject="id", **options)["models"]["s"]
    pairs = [(alone["metrics"][key], by_subject["metrics"][key]) for key in (*KEYS, "gini")]
    for first, second in [*pairs, (alone["score_bands"][0]["rate"], by_subject["score_bands"][0]["rate"])]:
        assert second["value"] == pytest.approx(first["value"])
        assert second["high"] - second["low"] == pytest.approx(first["high"] - first["low"], rel=0.12)
