"""Every metric against scikit-learn and statsmodels, and the laws that hold for all of them."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

from engine.evaluation.counts.margins import Margins
from engine.evaluation.metrics import METRICS
from engine.evaluation.uncertainty.dirichlet import f1_interval, mean_interval, posterior_draws
from engine.settings import ModelColumns

COSTS = (("1", "1", -1.0), ("1", "0", 20.5), ("0", "1", 2.0), ("0", "0", 0.25))


def values(model_result):
    return {key: model_result.metric(key).value for key in METRICS}


def of_any_matrix(y, p):
    true = sorted(set(y))
    return {
        "accuracy": sk.accuracy_score(y, p),
        "error_rate": sk.zero_one_loss(y, p),
        "balanced_accuracy": sk.recall_score(y, p, labels=true, average="macro"),
        "mcc": sk.matthews_corrcoef(y, p),
        "kappa": sk.cohen_kappa_score(y, p),
        "macro_f1": sk.f1_score(y, p, labels=true, average="macro"),
        "weighted_f1": sk.f1_score(y, p, labels=true, average="weighted"),
    }


@pytest.mark.parametrize(("seed", "rows", "decimals"), [(0, 40, 1), (1, 300, 2), (2, 70_000, 9)])
def test_two_classes_against_scikit_learn(judged, two_models, seed, rows, decimals):
    columns = two_models(seed, rows, decimals)
    y, p, s = columns["y"], columns["p"], columns["s"]
    cost = np.array([[0.25, 2], [20.5, -1]])[y, p]
    lr_positive, lr_negative = sk.class_likelihood_ratios(y, p)
    wanted = of_any_matrix(y, p) | {
        "sensitivity": sk.recall_score(y, p),
        "specificity": sk.recall_score(y, p, pos_label=0),
        "false_negative_rate": 1 - sk.recall_score(y, p),
        "false_positive_rate": 1 - sk.recall_score(y, p, pos_label=0),
        "precision": sk.precision_score(y, p),
        "npv": sk.precision_score(y, p, pos_label=0),
        "f1": sk.f1_score(y, p),
        "lr_positive": lr_positive,
        "lr_negative": lr_negative,
        "total_cost": cost.sum(),
        "mean_cost": cost.mean(),
        "auc": sk.roc_auc_score(y, s),
        "auc_ovr_macro": None,
        "average_precision": sk.average_precision_score(y, s),
        "brier": sk.brier_score_loss(y, s),
        "log_loss": sk.log_loss(y, s),
    }
    found = values(judged({"y": y, "p": p, "s": s}, costs=COSTS).shown)
    assert {key: found[key] for key in wanted} == approx(wanted, abs=1e-10)


def test_several_classes_against_scikit_learn(judged, several_classes):
    columns, model = several_classes(0)
    columns["p"][:5] = "zz"  # only ever predicted, so the averages leave it out
    y, p, chances = columns["y"], columns["p"], np.column_stack([columns[name] for name in model.score_columns])
    model_result = judged(columns, [model]).shown
    wanted = of_any_matrix(y, p) | {
        "auc_ovr_macro": sk.roc_auc_score(y, chances, multi_class="ovr"),
        "brier": sk.brier_score_loss(y, chances),
        "log_loss": sk.log_loss(y, chances),
    }
    assert {key: values(model_result)[key] for key in wanted} == approx(wanted, abs=1e-12)
    assert model_result.matrix.counts.tolist() == sk.confusion_matrix(y, p).tolist()
    for name, own in zip(model_result.matrix.names[:4], model_result.per_class, strict=False):
        truly, flagged = y == name, p == name
        assert {key: estimate.value for key, estimate in own.items()} == approx(
            {
                "sensitivity": sk.recall_score(truly, flagged),
                "specificity": sk.recall_score(~truly, ~flagged),
                "precision": sk.precision_score(truly, flagged),
                "f1": sk.f1_score(truly, flagged),
            }
        )
    only_predicted = model_result.per_class[4]
    assert only_predicted["sensitivity"].value is None
    assert (only_predicted["f1"].value, only_predicted["f1"].interval) == (0, None)


def test_intervals_against_statsmodels(judged, two_models):
    model_result = judged(two_models(3)).shown
    tp, fn, fp, tn = model_result.matrix.counts.ravel().tolist()
    shares = {
        "accuracy": (tp + tn, fp + fn),
        "error_rate": (fp + fn, tp + tn),
        "sensitivity": (tp, fn),
        "specificity": (tn, fp),
        "precision": (tp, fp),
        "npv": (tn, fn),
        "false_positive_rate": (fp, tn),
        "false_negative_rate": (fn, tp),
    }
    for key, (part, rest) in shares.items():
        assert model_result.metric(key).interval == approx(proportion_confint(part, part + rest, method="wilson"))
    assert model_result.metric("lr_positive").interval == approx(Table2x2([[tp, fn], [fp, tn]]).riskratio_confint())
    assert model_result.metric("lr_negative").interval == approx(Table2x2([[fn, tp], [tn, fp]]).riskratio_confint())


def test_drawn_intervals_against_the_beta_distribution():
    """For a share of the cells, a Dirichlet's quantiles are known exactly."""
    shares = stats.beta.ppf([0.025, 0.975], 40.5, 25.5)
    assert f1_interval(40, 25) == approx(2 * shares / (1 + shares), abs=0.01)
    counts = np.array([[40, 10], [15, 35]])
    right = stats.beta.ppf([0.025, 0.975], 75.5, 25.5)
    assert np.quantile(posterior_draws(counts).accuracy(), [0.025, 0.975]) == approx(right, abs=0.01)
    assert mean_interval(np.eye(2).ravel(), counts.ravel(), np.eye(2)) == approx(right, abs=0.01)


def test_drawn_intervals_against_a_bootstrap(judged, several_classes):
    columns, _ = several_classes(1, rows=2000)
    model_result = judged(columns).shown
    counts = model_result.matrix.counts
    again = np.random.default_rng(0).multinomial(2000, counts.ravel() / 2000, 2000).reshape(-1, 4, 4)
    for key, measure in (("kappa", Margins.kappa), ("mcc", Margins.mcc)):
        resampled = [measure(Margins.of(cells)) for cells in again]
        assert model_result.metric(key).interval == approx(np.quantile(resampled, [0.025, 0.975]), abs=0.004)


def test_a_class_with_no_mistake_among_many_keeps_a_wide_interval(judged):
    y = np.repeat(np.arange(50), 20)
    assert judged({"y": y, "p": y}).shown.per_class[0]["f1"].low < 0.95


def test_shuffling_rows_changes_nothing(judged, two_models, several_classes):
    columns, model = several_classes(2)
    for table, models in ((two_models(4), None), (columns, [model])):
        order = np.random.default_rng(0).permutation(300)
        before, after = (judged(t, models).shown for t in (table, {n: cells[order] for n, cells in table.items()}))
        for key in METRICS:
            assert after.metric(key).value == approx(before.metric(key).value), key
            assert after.metric(key).interval == approx(before.metric(key).interval), key


def test_renaming_two_labels_changes_nothing(judged, two_models):
    columns = two_models(5)
    before = judged(columns, costs=COSTS).shown
    for names in (["a", "z"], ["z", "a"]):
        renamed = columns | {key: np.array(names)[columns[key]] for key in "ypq"}
        costs = [(names[int(true)], names[int(answer)], cost) for true, answer, cost in COSTS]
        after = judged(renamed, positive=names[1], costs=costs).shown
        assert values(after) == values(before)
        assert [after.metric(key).interval for key in METRICS] == [before.metric(key).interval for key in METRICS]


def test_renaming_several_labels_changes_nothing_even_where_scores_tie(judged, several_classes):
    columns, model = several_classes(3, rows=1000)
    new = {"c0": "z", "c1": "y", "c2": "x", "c3": "w"}
    renamed = columns | {"y": [new[label] for label in columns["y"]]}
    scores = tuple((new[label], column) for label, column in model.class_scores)
    before = judged(columns, [model.but(predicted=None)]).shown
    of_an_order = dict.fromkeys(["kappa_linear", "kappa_quadratic", "within_one_grade"])  # which c0, c1... may have
    assert values(judged(renamed, [ModelColumns(class_scores=scores)]).shown) == approx(values(before) | of_an_order)


def test_a_rising_transform_keeps_the_ranking_and_a_falling_one_reverses_it(judged, two_models):
    columns = two_models(6)
    before = judged(columns).shown
    rising = judged(columns | {"s": np.exp(40 * columns["s"]) * 1e-30}).shown
    falling = judged(columns | {"s": -columns["s"]}, [ModelColumns("p", "s", lower_is_positive=True)]).shown
    for key in ("auc", "average_precision"):
        for after in (rising, falling):
            assert (after.metric(key).value, after.metric(key).interval) == (
                before.metric(key).value,
                before.metric(key).interval,
            )
    unflipped = judged(columns | {"s": -columns["s"]})
    assert unflipped.shown.metric("auc").value == approx(1 - before.metric("auc").value)
    assert "score_reversed" in [finding.code for finding in unflipped.findings()]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(40))
def test_a_value_lies_within_its_interval_and_its_limits_or_says_why_there_is_none(judged, seed):
    random = np.random.default_rng(seed)
    rows, classes = random.integers(1, 9), random.integers(1, 4)
    y, p = random.integers(classes, size=rows), random.integers(classes + 1, size=rows)
    p[0], p[p == classes] = y[0], 9
    s = random.choice([0, 0.3, 0.5, 1] if seed % 2 else [-np.inf, -1, 1e-300, np.inf], rows)
    model_result = judged({"y": y, "p": p, "s": s}, positive=str(y[0]), costs=COSTS).shown
    estimates = [(key, model_result.metric(key)) for key in METRICS]
    for key, estimate in estimates + [pair for own in model_result.per_class for pair in own.items()]:
        lowest, highest = METRICS[key].limits
        assert str(estimate.working), key
        if estimate.value is None:
            assert estimate.interval is None, key
        else:
            low, high = estimate.interval or (estimate.value, estimate.value)
            assert lowest <= low <= estimate.value <= high <= highest, key


def test_undefined_values(judged):
    metric = judged({"y": [1, 1, 0, 0], "p": [1, 1, 0, 0], "s": [0, 1, 0, 0.5]}).shown.metric
    assert (metric("lr_positive").value, metric("log_loss").value, metric("brier").value) == (None, None, 0.3125)
    assert (metric("lr_negative").value, metric("lr_negative").interval) == (0, None)
    one_positive = judged({"y": [1, 0, 0], "s": [0.6, 0.7, 0.1]}).shown.metric("auc")
    assert (one_positive.value, one_positive.interval) == (0.5, None)
