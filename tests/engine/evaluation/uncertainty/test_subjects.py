"""Intervals and tests that take the subject as the independent unit."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats

import engine
from engine.analysis import Inputs, analyse_table
from engine.data.table import Table
from engine.evaluation.comparison.paired_tests import compare
from engine.evaluation.cutoffs.held_out import held_out_folds
from engine.evaluation.groups.breakdown import split_into_groups
from engine.evaluation.metrics import METRICS
from engine.settings import Costs, Decision, ModelColumns, ModelSettings, Settings, Setup
from tests.engine.outputs import methods

MODELS = (ModelColumns("p", "s"), ModelColumns("q", "t"))
FIXED = Costs((("1", "0", 4.0),))
SHARES = Costs((("1", "0", 0.0), ("0", "1", 30.0)), (("1", "0", 0.5),))
SANDWICHED = ("calibration_slope", "calibration_intercept", "observed_expected", "brier")


def analysis(columns, subject="who", models=MODELS, costs=FIXED, **settings):
    setup = Setup("y", models, subject=subject, amount="stake" if "stake" in columns else None)
    return analyse_table(Inputs(), Table.of(columns), Settings(setup=setup, costs=costs, **settings))


def intervals(model_result):
    found = {key: model_result.metric(key).interval for key in METRICS if key != "total_cost"}
    for place, estimates in enumerate(model_result.per_class):
        found |= {f"{key} {place}": estimate.interval for key, estimate in estimates.items()}
    return {key: interval for key, interval in found.items() if interval}


@pytest.fixture
def visits(two_models):
    """Subjects of 1 to 10 rows, some of both classes, whose scores are alike."""
    random, columns = np.random.default_rng(3), two_models(3, 500)
    order = np.argsort(columns["s"] + random.normal(0, 0.08, 500))
    columns = {name: values[order] for name, values in columns.items()}
    who = np.repeat(np.arange(500), random.integers(1, 11, 500))[:500]
    return columns | {"who": who, "stake": np.round(random.lognormal(4, 1, 500), 2)}


@pytest.mark.parametrize("third_answer", [False, True])
def test_one_row_a_subject_changes_nothing(two_models, third_answer):
    columns = two_models(0) | {"who": np.arange(300)}
    columns["p"][::9] = 7 if third_answer else 1
    plain, own = (analysis(columns, subject).evaluation for subject in (None, "who"))
    wanted, found = intervals(plain.shown), intervals(own.shown)
    assert found.keys() == wanted.keys()
    for key, interval in wanted.items():
        assert found[key] == approx(interval, rel=0.1 if key in SANDWICHED else 1e-6, abs=0.03 * (key in SANDWICHED)), (
            key
        )
    (first,), (second,) = compare(plain), compare(own)
    assert (second.delong.p, second.mcnemar.p) == approx((first.delong.p, first.mcnemar.p))
    assert second.cost_interval == approx(first.cost_interval)


@pytest.mark.parametrize("costs", [FIXED, SHARES])
@pytest.mark.parametrize("decision", [Decision(), Decision.at(0.3), Decision.at(0.01)])
def test_copies_add_no_certainty(two_models, decision, costs):
    columns = two_models(1) | {"who": np.arange(300), "stake": np.arange(300) % 37, "site": np.arange(300) % 3}
    once, often = (
        analysis(
            {k: np.tile(v, copies) for k, v in columns.items()},
            costs=costs,
            by_model=(("p", ModelSettings(decision=decision)),),
        ).evaluation
        for copies in (1, 5)
    )
    found = intervals(often.shown)
    for key, (low, high) in intervals(once.shown).items():
        assert found[key] == approx((low, high), abs=0.06 * (high - low) + 1e-9), key
    (first,), (second,) = compare(once), compare(often)
    assert second.mcnemar.p == approx(first.mcnemar.p)
    assert second.delong.z == approx(first.delong.z, rel=0.02)
    assert not any(group.stands_out for group in split_into_groups(often.shown, "site").groups)


def test_copies_add_no_certainty_among_several_classes(several_classes):
    columns, model = several_classes(0)
    columns["who"] = np.arange(300)
    once, often = (analysis({k: np.tile(v, n) for k, v in columns.items()}, models=(model,)) for n in (1, 4))
    found = intervals(often.evaluation.shown)
    for key, (low, high) in intervals(once.evaluation.shown).items():
        assert found[key] == approx((low, high), abs=0.06 * (high - low)), key


def test_the_auc_s_variance_against_obuchowski_s_formula(visits):
    y, s, who = visits["y"] == 1, visits["s"], visits["who"]
    wins = (s[y, None] > s[~y]) + 0.5 * (s[y, None] == s[~y])
    auc, (m, n), size = wins.mean(), wins.shape, who.max() + 1
    own, others = np.bincount(who[y], wins.mean(1) - auc, size), np.bincount(who[~y], wins.mean(0) - auc, size)
    i10, i01 = len(set(who[y])), len(set(who[~y]))
    s10, s01 = i10 / ((i10 - 1) * m) * own @ own, i01 / ((i01 - 1) * n) * others @ others
    variance = s10 / m + s01 / n + 2 * size / (size - 1) * own @ others / (m * n)
    widening = stats.t.ppf(0.975, m**2 / (np.bincount(who[y]) ** 2).sum() - 1) / stats.t.ppf(0.975, m - 1)
    assert analysis(visits).evaluation.shown.metric("auc").high == approx(auc + 1.959964 * widening * variance**0.5)


def test_a_proportion_and_a_slope_against_statsmodels_cluster_robust_errors(visits):
    shown, clustered = analysis(visits).evaluation.shown, {"cov_type": "cluster", "cov_kwds": {"groups": visits["who"]}}
    right, logits = 1.0 * (visits["y"] == visits["p"]), np.log(visits["s"] / (1 - visits["s"]))
    errors = {
        "approval_rate": sm.OLS(1.0 * visits["p"], np.ones(500)).fit(**clustered).bse[0],
        "accuracy": sm.OLS(right, np.ones(500)).fit(**clustered).bse[0],
        "calibration_slope": sm.Logit(visits["y"], sm.add_constant(logits)).fit(disp=0, **clustered).bse[1],
    }
    for key, error in errors.items():
        low, high = shown.metric(key).interval
        assert 0.98 < (high - low) / (2 * 1.96 * error) < 1.2, key


@pytest.mark.parametrize("costs", [FIXED, SHARES])
@pytest.mark.parametrize("cutoff", [0.2, 0.55])
def test_a_cutoff_reads_from_the_sweep_what_the_rows_would_give(visits, cutoff, costs, monkeypatch):
    visits["p"] = (visits["s"] >= cutoff).astype(int)
    shown = analysis(visits, costs=costs).evaluation.shown
    wanted = intervals(shown)
    intervals(shown.deciding(Decision.at(0.9)))
    monkeypatch.setattr("engine.data.sample_design.SampleDesign.subject_sums", None)  # it passes over no rows now
    found = intervals(shown.deciding(Decision.at(cutoff)))
    assert found == {key: approx(interval, rel=1e-6) for key, interval in wanted.items()}


def test_a_cutoff_s_folds_keep_a_subject_whole(visits):
    sweep = analysis(visits).evaluation.shown.model.sweep
    owners = [sweep.rows.design.subjects[own] for own in (sweep.rows.positive, ~sweep.rows.positive)]
    folds = [
        {*owners[0][positives.places], *owners[1][negatives.places]}
        for positives, negatives in held_out_folds(sweep, with_amounts=False)
    ]
    assert len(folds) == 10
    assert sum(map(len, folds)) == len(set(visits["who"]))


def test_what_rests_on_one_subject_is_withheld_with_the_reason(two_models):
    columns = two_models(2)
    found = analysis(columns | {"who": np.where(columns["y"], -1, np.arange(300))})
    shown = found.evaluation.shown
    assert [shown.metric(key).interval for key in ("sensitivity", "auc", "kappa", "brier")] == [None] * 4
    assert shown.metric("specificity").interval
    assert any("comes from one subject" in str(finding.text) for finding in found.evaluation.findings())
    assert compare(found.evaluation)[0].delong is None


def test_the_methods_name_the_subjects_and_the_variances(visits):
    paragraph = str(methods(analysis(visits)))
    for words in (f"{visits['who'].max() + 1} subjects", "“who”", "Obuchowski", "cluster-robust"):
        assert words in paragraph


def test_ids_are_text_in_any_case_and_a_missing_one_stands_alone(saved_as_csv):
    path = saved_as_csv("truth,predicted,who|a,a,P1|a,b, p1|b,b,007|b,a,7|a,a,|b,b,NA")
    result = engine.evaluate(path, subject="WHO")
    assert (result["rows"]["used"], result["rows"]["subjects"], result["setup"]["subject"]) == (6, 5, "who")
    assert "subjects_unnamed" in [finding["code"] for finding in result["findings"]]
