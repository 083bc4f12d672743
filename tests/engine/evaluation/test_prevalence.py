"""Figures at the prevalence of real use, against weighted rows and against a file that has that prevalence."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import logit
from sklearn import metrics as sk

import engine
from engine.base.problems import Problem
from engine.evaluation.curves.bands import tenths
from engine.evaluation.cutoffs.table import metrics_at
from engine.evaluation.metrics import METRICS
from engine.evaluation.no_result import no_result
from engine.features.sidebar.real_use import typed_population, typed_prevalences
from engine.settings import Decision, Goal

COSTS = [("1", "0", 20), ("1", "1", -1)]
COPIES = 7


def row_weights(is_positive, prevalence):
    return np.where(is_positive, prevalence / is_positive.sum(), (1 - prevalence) / (~is_positive).sum())


def test_metrics_agree_with_weighted_rows(judged, two_models):
    columns = two_models(1)
    y, p, s = (columns[name] for name in "yps")
    shown = judged(columns, positive="1", costs=COSTS, prevalence=0.02, population=5000).shown
    weights = row_weights(y == 1, 0.02)
    mean_cost = np.average(np.array([[0, 1], [20, -1]])[y, p], weights=weights)
    fit = sm.GLM(y, sm.add_constant(logit(s)), sm.families.Binomial(), var_weights=weights).fit()
    wanted = {
        "accuracy": sk.accuracy_score(y, p, sample_weight=weights),
        "precision": sk.precision_score(y, p, sample_weight=weights),
        "npv": sk.precision_score(y, p, pos_label=0, sample_weight=weights),
        "f1": sk.f1_score(y, p, sample_weight=weights),
        "mcc": sk.matthews_corrcoef(y, p, sample_weight=weights),
        "kappa": sk.cohen_kappa_score(y, p, sample_weight=weights),
        "brier": sk.brier_score_loss(y, s, sample_weight=weights),
        "observed_expected": 0.02 / np.average(s, weights=weights),
        "calibration_slope": fit.params[1],
        "mean_cost": mean_cost,
        "total_cost": 5000 * mean_cost,
    }
    for key, value in wanted.items():
        estimate = shown.metric(key)
        assert estimate.value == approx(value, rel=1e-5), key
        assert estimate.low < value < estimate.high, key
    assert shown.metric("log_loss").value == approx(sk.log_loss(y, s, sample_weight=weights))
    assert shown.metric("average_precision").value == approx(sk.average_precision_score(y, s, sample_weight=weights))
    for key in ("sensitivity", "specificity", "lr_positive", "auc"):
        assert shown.metric(key).interval == shown.as_sampled.metric(key).interval
    assert shown.matrix.counts.tolist() == sk.confusion_matrix(y, p, labels=[1, 0]).tolist()


def test_the_other_classes_keep_their_shares(judged, several_classes):
    columns, model = several_classes(0)
    y, p = columns["y"], columns["p"]
    shown = judged(columns, [model], positive="c2", prevalence=0.05).shown
    weights = row_weights(y == "c2", 0.05)
    chances = np.column_stack([columns[f"of_c{place}"] for place in range(4)])
    assert shown.metric("macro_f1").value == approx(sk.f1_score(y, p, average="macro", sample_weight=weights))
    assert shown.metric("log_loss").value == approx(sk.log_loss(y, chances, sample_weight=weights))
    precisions = sk.precision_score(y, p, labels=shown.matrix.names, average=None, sample_weight=weights)
    assert [estimates["precision"].value for estimates in shown.per_class] == approx(precisions)
    assert all(one.low < one.value < one.high for estimates in shown.per_class for one in estimates.values())


def values_of(found, path=""):
    """Yield every number of some JSON but the ends of intervals and the counts of cases."""
    if isinstance(found, dict | list):
        for key, inner in found.items() if isinstance(found, dict) else enumerate(found):
            if key not in ("low", "high", "cases", "rows", "positives"):
                yield from values_of(inner, f"{path}.{key}")
    elif isinstance(found, float):
        yield path, found


@pytest.mark.parametrize("goal", ["cheapest", "f1", "precision=0.3", "npv=0.96", "flag-at-most=200", "flag-share=0.1"])
def test_a_prevalence_gives_what_a_file_with_that_prevalence_gives(two_models, goal):
    table = pd.DataFrame(two_models(2)).assign(site=np.tile(["a", "b", "c"], 100), stake=np.arange(300) % 11 + 5)
    real = pd.concat([table[table.y == 1], *[table[table.y == 0]] * COPIES])
    costs = pd.DataFrame({"true": [1, 0], "1": [1, 2], "0": ["150%", 0]})
    options = {"truth": "y", "score": "s", "positive": "1", "goal": goal, "group": "site"}
    options |= {"costs": costs, "amount": "stake"}
    weighted = engine.evaluate(table, prevalence=real.y.mean(), population=len(real), **options)
    copied = engine.evaluate(real, **options)
    model, wanted = weighted["models"]["s"], copied["models"]["s"]
    assert model["decision"] == wanted["decision"]
    for key in ("metrics", "fixed_answer_costs", "calibration", "score_bands", "gains"):
        assert dict(values_of(model["at_prevalence"][key])) == approx(dict(values_of(wanted[key])), rel=1e-6), key
    benefits = [[benefit["model"] for benefit in one["net_benefit"]] for one in (model["at_prevalence"], wanted)]
    assert benefits[0] == approx(benefits[1])
    for group, copied_group in zip(weighted["groups"]["each"], copied["groups"]["each"], strict=True):
        assert dict(values_of(group["metrics"])) == approx(dict(values_of(copied_group["metrics"])), rel=1e-6)
    flagged = table.s >= model["decision"]["threshold"]
    assert model["metrics"]["precision"]["value"] == approx(table.y[flagged].mean())


def test_the_interval_of_precision_is_close_to_the_logit_one(judged, two_models):
    shown = judged(two_models(3, rows=4000), positive="1", prevalence=0.03).shown
    (tp, fn), (fp, tn) = shown.matrix.counts
    half = 1.96 * np.sqrt(1 / tp - 1 / (tp + fn) + 1 / fp - 1 / (fp + tn))
    precision = shown.metric("precision")
    assert logit(precision.interval) == approx(logit(precision.value) + np.array([-half, half]), abs=0.005)


def test_no_false_alarm_in_the_sample_does_not_make_the_precision_certain(judged):
    truth = np.repeat([1, 0], 100)
    precision = judged({"y": truth, "p": truth}, positive="1", prevalence=0.01).shown.metric("precision")
    assert (precision.value, precision.high) == (1, 1)
    assert precision.low == approx(0.01 / (0.01 + 0.99 * 0.037), abs=0.005)  # Wilson's limit of 0 in 100


def test_the_population_does_not_narrow_an_interval(judged, two_models):
    few, many = (judged(two_models(1), costs=COSTS, prevalence=0.1, population=n).shown for n in (10, 10**9))
    for key in ("precision", "accuracy", "f1", "kappa", "mean_cost", "brier", "calibration_slope"):
        assert few.metric(key).interval == approx(many.metric(key).interval, rel=1e-5), key


def test_copies_of_a_subject_do_not_narrow_an_interval(two_models):
    table = pd.DataFrame(two_models(1)).assign(patient=np.arange(300))
    options = {"truth": "y", "predicted": "p", "score": "s", "prevalence": 0.05}
    once = engine.evaluate(table, **options)["models"]["p"]["at_prevalence"]["metrics"]
    copied = engine.evaluate(pd.concat([table] * 5), subject="patient", **options)["models"]["p"]["at_prevalence"]
    for key in ("precision", "accuracy", "kappa", "mean_cost", "observed_expected"):
        widths = [one[key]["high"] - one[key]["low"] for one in (once, copied["metrics"])]
        assert widths[1] == approx(widths[0], rel=0.12), key


def test_every_cutoff_has_the_figures_of_that_cutoff_in_use(judged, two_models):
    shown = judged(two_models(1, decimals=1), positive="1", prevalence=0.04).shown
    sweep = shown.cutoff_sweep
    metrics = [METRICS[key] for key in ("sensitivity", "precision", "npv", "accuracy", "approval_rate")]
    steps = np.arange(1, sweep.last_step)
    table = metrics_at(shown, metrics, steps)
    for place, step in enumerate(steps):
        estimates = [shown.deciding(Decision.at(sweep.cutoff(step))).metric(metric.key) for metric in metrics]
        assert table[:, :, place] == approx(np.array([(one.value, *one.interval) for one in estimates]))


def test_the_worst_case_of_accuracy_is_at_the_prevalence(judged):
    answers = ["sick"] * 80 + ["well"] * 10 + ["invalid"] * 10 + ["well"] * 97 + ["invalid"] * 3
    shown = judged({"y": np.repeat(["sick", "well"], 100), "p": answers}, positive="sick", prevalence=0.1).shown
    worst = no_result(shown).worst_case["accuracy"]
    assert worst.value == approx(0.1 * 0.8 + 0.9 * 0.97)
    assert worst.low < worst.value < worst.high


def test_a_kept_limit_on_the_cases_flagged_is_checked_in_the_population(judged, two_models):
    kept = [("p", Decision.at(0.5).but(goal=Goal("flag_at_most", 500)))]
    for population, code in ((1000, "cutoff_kept"), (50_000, "target_missed")):
        evaluation = judged(two_models(1), decisions=kept, prevalence=0.05, population=population)
        assert code in [finding.code for finding in evaluation.findings()]


def test_the_tenths_hold_every_case_whatever_the_rounding_of_the_weights(judged, two_models):
    sweep = judged(two_models(1), prevalence=0.5).shown.cutoff_sweep
    for prevalence in np.linspace(0.001, 0.3, 300):
        steps = tenths(replace(sweep, weights=replace(sweep.weights, prevalence=prevalence, population=479)))
        assert (steps[0], steps[-1]) == (0, sweep.last_step)


def test_a_typed_matrix_takes_a_prevalence(saved_as_csv):
    file = saved_as_csv("true,sick,well\nsick,90,10\nwell,20,180\n")
    (model,) = engine.evaluate(file, true_in="rows", positive="sick", prevalence=0.01)["models"].values()
    assert model["at_prevalence"]["precision"] == approx(0.009 / (0.009 + 0.099))


def test_agreement_gives_no_predictive_value_at_another_prevalence(two_models):
    table = pd.DataFrame(two_models(1))
    result = engine.evaluate(table, truth="y", predicted="p", prevalence=0.02, no_gold_standard=True)
    assert result["models"]["p"]["at_prevalence"] is None


def test_a_population_needs_a_prevalence(two_models):
    with pytest.raises(Problem, match="only with --prevalence"):
        engine.evaluate(pd.DataFrame(two_models(1)), truth="y", predicted="p", population=100)


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("3.1%", [0.031]),
        ("3,125", [0.03125]),
        ("0,002 %", [0.00002]),
        ("1 in 5,000", [0.0002]),
        ("1 em 5.000", [0.0002]),
        ("2/100", [0.02]),
        ("0.5", [0.5, 0.005]),
    ],
)
def test_a_prevalence_as_people_type_it(typed, readings):
    assert typed_prevalences(typed) == readings


@pytest.mark.parametrize("typed", ["0", "100%", "-3", "1/0", "5 in 2", "rare"])
def test_what_is_no_prevalence_is_refused(typed):
    with pytest.raises(Problem):
        typed_prevalences(typed)


def test_a_population_is_a_whole_number():
    assert [typed_population(typed) for typed in ("50000", "50.000", "50,000", "1.200.000")] == [50000] * 3 + [1200000]
    for typed in ("0", "2.5", "1e30"):
        with pytest.raises(Problem):
            typed_population(typed)
