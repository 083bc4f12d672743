"""What scripts rely on. A name may be added to these lists, and never taken away."""

import pytest

import engine

METRICS = """accuracy error_rate sensitivity specificity precision npv f1 false_positive_rate false_negative_rate
    balanced_accuracy mcc kappa lr_positive lr_negative macro_f1 weighted_f1 total_cost mean_cost auc auc_ovr_macro
    kappa_linear kappa_quadratic within_one_grade average_precision brier log_loss"""
MODEL = """decision confusion metrics per_class fixed_answer_costs cutoffs cross_validated_cutoff at_prevalence
    calibration gains recalibration"""
KEYS = {
    "": "version setup rows findings models comparisons groups applied",
    "setup": "truth positive classes",
    "rows": "used skipped",
    "findings.0": "code text severity",
    "models.p": MODEL,
    "models.p.decision": "by threshold tuned_for",
    "models.p.metrics": METRICS,
    "models.p.metrics.auc_ovr_macro": "value low high",
    "models.p.per_class.yes": "sensitivity specificity precision f1",
    "models.p.cutoffs.youden": "threshold sensitivity specificity total_cost",
    "models.p.cutoffs.min_cost": "threshold sensitivity specificity total_cost near cost_ratio",
    "models.p.cross_validated_cutoff": "goal folds apparent_cost cost sensitivity specificity",
    "models.p.at_prevalence": """prevalence population precision npv mean_cost min_cost metrics per_class
        fixed_answer_costs calibration net_benefit score_bands gains""",
    "models.p.calibration.0": "start end rows promised observed",
    "models.p.gains.0": "share_of_rows share_caught lift",
    "comparisons.p|t": "delong mcnemar cost_difference disagreements curves_cross tuned verdict",
    "comparisons.p|t.delong": "z p p_holm difference low high",
    "comparisons.p|t.mcnemar": "p p_holm only_first only_second",
    "groups": "column model each",
    "groups.each.0": "name rows small counts metrics stands_out awaiting flagged",
}


@pytest.fixture
def file(saved_as_csv):
    return saved_as_csv("y,p,s,t|yes,yes,.9,4|yes,no,.4,3|no,yes,.6,2|no,no,.1,1|no,no,.2,5")


def test_the_names_in_the_package():
    assert sorted(engine.__all__) == ["Problem", "__version__", "evaluate", "learn", "plan", "tables"]


def test_the_keys_of_an_evaluation(file):
    result = engine.evaluate(file, truth="y", predicted="p", score=["s", "t"], group="p", prevalence=0.1)
    for path, keys in KEYS.items():
        part = result
        for key in filter(None, path.split(".")):
            part = part[int(key) if key.isdigit() else key]
        assert set(part) >= set(keys.split()), path


def test_the_keys_of_a_tree(file):
    result = engine.learn(file, target="y", validation="loo")
    assert set(result) >= {"entropy", "gains", "tree", "rows", "findings", "validation"}
    assert set(result["tree"]) >= {"root", "leaves"}
    assert set(result["validation"]) >= set(MODEL.split())
