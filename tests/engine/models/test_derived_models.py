"""Models made from other models: a recalibrated risk, and two tests in series or in parallel."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from scipy.stats import binomtest

from engine.analysis import analyse
from engine.analysis.new_cases import decisions_of
from engine.api.options import Options
from engine.api.run import run
from engine.base.problems import Problem
from engine.data.sample_design import SampleDesign
from engine.evaluation.calibration.out_of_fold import judge_recalibration
from engine.evaluation.folds import assign_folds
from engine.evaluation.tuning import held_out
from engine.features.derived.recalibration import formula
from engine.features.registry import Features
from engine.features.sidebar.display_names import with_model_named
from engine.report.json_result import json_result
from engine.settings import Condition, Decision
from engine.settings.learning import ValidationPlan
from engine.storage.saved_analysis import load_analysis, save_analysis
from engine.workflow.editing import without_model
from tests.engine.outputs import methods

NEW = "risk (recalibrated)"


@pytest.fixture
def analysis_of(saved_as_csv):
    def analysed(columns, **options):
        options = {"truth": "y", "positive": "1"} | options
        return run(saved_as_csv(columns), Options(**options), learning=False, keep_bytes=True)

    return analysed


@pytest.fixture
def recalibrated(analysis_of):
    return lambda columns, **options: analysis_of(columns, score="risk", recalibrate="risk", **options)


def risks(rows=400, decimals=4):
    """Return risks that are too low and too extreme."""
    random = np.random.default_rng(1)
    risk = expit(random.normal(-1.5, 1.3, rows)).round(decimals).clip(0.01, 0.99)
    return {"y": (random.random(rows) < expit(0.8 + 0.8 * logit(risk))).astype(int), "risk": risk}


def two_tests(rows=400):
    random = np.random.default_rng(2)
    y = (random.random(rows) < 0.4).astype(int)
    a, b = ((random.random(rows) < np.where(y, 0.75, 0.15)).astype(int) for _ in range(2))
    return {"y": y, "A": a, "B": b, "marker": (10 + 2 * y + random.normal(size=rows)).round(2)}


def logistic_fit(y, risk, weights=None):
    return sm.GLM(y, sm.add_constant(logit(risk)), sm.families.Binomial(), var_weights=weights).fit(tol=1e-12).params


def slow_out_of_fold(y, risk, design, weights=None):
    folds = assign_folds(1 - y, ValidationPlan(), design)[0].fold
    found = np.empty(len(y))
    for fold in range(10):
        others = folds != fold
        intercept, slope = logistic_fit(y[others], risk[others], None if weights is None else weights[others])
        found[~others] = expit(intercept + slope * logit(risk[~others]))
    return found


def last(analysis):
    return analysis.evaluation.model_results[-1]


def line_of(analysis):
    return list(json_result(analysis)["models"][NEW]["recalibration"].values())


def codes(analysis):
    return {finding.code for finding in analysis.evaluation.findings()}


def changed(analysis, settings):
    return analyse(analysis.inputs, settings, analysis)


def with_gaps(values, is_gap, word=""):
    return np.where(is_gap, word, values.astype(str))


def test_the_line_the_folds_and_the_net_benefit_match_statsmodels(recalibrated):
    y, risk = risks().values()
    analysis = recalibrated(risks())
    expected = slow_out_of_fold(y, risk, SampleDesign(len(y)))
    assert line_of(analysis) == pytest.approx(logistic_fit(y, risk))
    assert last(analysis).model.ranking.score == pytest.approx(expected)
    flagged = expected >= 0.2
    benefit = json_result(analysis)["models"][NEW]["net_benefit"][19]["model"]
    assert benefit == pytest.approx(((flagged * y).sum() - (flagged * (1 - y)).sum() / 4) / len(y))
    gains = (risk - y) ** 2 - (expected - y) ** 2
    conclusion = judge_recalibration(last(analysis))
    half = 1.959964 * gains.std() / len(y) ** 0.5
    assert conclusion.evidence.gain.interval == pytest.approx((gains.mean() - half, gains.mean() + half))
    assert conclusion.is_supported


def test_the_formula_gives_the_risks_that_new_cases_get(recalibrated, saved_as_csv):
    new = saved_as_csv({"id": list("abcdef"), "risk": [0.1, 0.6, 0, 1, "", 1.2]}, "new.csv")
    analysis = recalibrated(risks(), show=NEW, threshold=0.3, apply=new)
    decisions = decisions_of(analysis)
    typed = str(formula(last(analysis))).partition("” = ")[2].partition(", where")[0]
    by_formula = [eval(typed, {"EXP": np.exp, "LN": np.log, "p": p}) for p in (0.1, 0.6)]
    assert decisions.probability[:4] == pytest.approx([*by_formula, 0, 1], abs=1e-4)
    assert decisions.outcome.tolist() == [1, 0, 1, 0, -1, -1]


def test_recalibrating_changes_neither_the_parent_nor_the_auc(analysis_of, recalibrated):
    result = json_result(recalibrated(risks(decimals=1)))
    assert result["models"]["risk"] == json_result(analysis_of(risks(decimals=1), score="risk"))["models"]["risk"]
    assert result["models"][NEW]["metrics"]["auc"] == result["models"]["risk"]["metrics"]["auc"]
    pair = result["comparisons"][f"risk|{NEW}"]
    assert (pair["better"], pair["delong"]["difference"]) == (None, 0)
    assert "AUC cannot choose" in pair["verdict"]


def test_a_level_that_is_right_by_construction_meets_no_criterion(recalibrated):
    result = json_result(recalibrated(risks(), require=["observed_expected>=0.9", "auc>=0.6"]))
    assert [criterion["verdict"] for criterion in result["models"][NEW]["criteria"]] == ["not_verified", "met"]


def test_a_subject_stays_in_one_fold(recalibrated):
    y, risk = (values.repeat(3) for values in risks(150).values())
    patient = np.arange(150).repeat(3)
    analysis = recalibrated({"y": y, "risk": risk, "patient": patient}, subject="patient")
    expected = slow_out_of_fold(y, risk, SampleDesign(len(y), given_subjects=patient))
    assert last(analysis).model.ranking.score == pytest.approx(expected)


def test_counts_give_the_line_and_the_level_of_the_table_written_out(recalibrated):
    pairs, counts = np.unique(np.column_stack(list(risks(decimals=1).values())), axis=0, return_counts=True)
    tabulated = {"y": pairs[:, 0].astype(int), "risk": pairs[:, 1]}
    counted = recalibrated(tabulated | {"n": counts}, count="n")
    written_out = recalibrated({name: values.repeat(counts) for name, values in tabulated.items()})
    assert line_of(counted) == pytest.approx(line_of(written_out))
    for key in ("observed_expected", "auc"):
        assert last(counted).metric(key).value == pytest.approx(last(written_out).metric(key).value)


def test_the_real_prevalence_weighs_the_fit(recalibrated):
    y, risk = risks().values()
    weights = np.where(y, 0.05 / y.mean(), 0.95 / (1 - y.mean()))
    analysis = recalibrated(risks(), prevalence=0.05)
    assert line_of(analysis) == pytest.approx(logistic_fit(y, risk, weights))
    assert last(analysis).model.ranking.score == pytest.approx(slow_out_of_fold(y, risk, SampleDesign(len(y)), weights))


def test_the_other_classs_probability_gives_the_same_line(recalibrated):
    turned = risks() | {"risk": (1 - risks()["risk"]).round(4)}
    analysis = recalibrated(turned, lower_is_positive=True)
    assert line_of(analysis) == pytest.approx(line_of(recalibrated(risks())))
    assert "p is 1 − “risk”" in str(formula(last(analysis)))


def test_a_risk_in_percent_gives_the_same_line(recalibrated):
    in_percent = risks() | {"risk": (100 * risks()["risk"]).round(2)}
    assert line_of(recalibrated(in_percent, score_is={"risk": "percent"})) == pytest.approx(
        line_of(recalibrated(risks()))
    )


def test_risks_of_0_and_1_stay_and_take_no_part_in_the_fit(recalibrated):
    y, risk = risks().values()
    risk[:4] = (0, 0, 1, 1)
    analysis = recalibrated({"y": y, "risk": risk})
    assert line_of(analysis) == pytest.approx(logistic_fit(y[4:], risk[4:]))
    assert last(analysis).model.ranking.score[:4].tolist() == [0, 0, 1, 1]
    assert "4 cases have a risk of exactly 0 or 1" in str(methods(analysis))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda y, risk: (y, 5 + 300 * risk), "not read as a probability"),
        (lambda y, risk: (y * (y.cumsum() < 10), risk), "one class has 9"),
        (lambda y, risk: (1 - y, risk), "its slope is [-−]"),
        (lambda y, risk: ((risk > 0.3).astype(int), risk), "no finite slope"),
        (lambda y, risk: (y, 0 * risk + 0.3), "the same probability"),
    ],
)
def test_what_cannot_be_recalibrated_is_refused_with_its_reason(recalibrated, change, reason):
    with pytest.raises(Problem) as refusal:
        recalibrated(dict(zip(("y", "risk"), change(*risks().values()), strict=True)), as_is=True)
    assert refusal.match(reason)


def test_the_finding_recalibrates_and_the_model_follows_its_parent(analysis_of, tmp_path):
    analysis = analysis_of(risks() | {"age": np.arange(400)}, score="risk")
    (finding,) = (one for one in analysis.evaluation.findings() if one.code == "miscalibrated")
    analysis = changed(analysis, finding.remedy.does(analysis.settings))
    assert analysis.evaluation.shown.name == NEW
    assert not [one for one in analysis.evaluation.findings(last(analysis)) if one.code == "miscalibrated"]
    assert "by construction" in " ".join(map(str, Features(analysis).in_terminal()))

    settings = analysis.settings.deciding(last(analysis).identity, Decision.at(0.2))
    assert last(changed(analysis, settings)).model is last(analysis).model
    renamed = changed(analysis, with_model_named(settings, "risk", "QRISK"))
    assert (last(renamed).name, last(renamed).rule.cutoff) == ("QRISK (recalibrated)", 0.2)
    save_analysis(renamed, tmp_path / "saved.gabarito")
    assert json_result(analyse(*load_analysis(tmp_path / "saved.gabarito"))) == json_result(renamed)

    few = changed(analysis, settings.prepared_by(settings.preparation.but(where=(Condition("age", "<", "15"),))))
    assert (last(few).name, "model_not_made" in codes(few)) == ("risk", True)
    removed = without_model(settings, "risk")
    assert (removed.derived_models, removed.by_model) == ((), ())


def test_two_tests_are_combined_and_paired_with_their_parts(analysis_of):
    y, a, b, _ = two_tests().values()
    analysis = analysis_of(two_tests(), predicted=["A", "B"], combine=["A or B", "A and B"])
    result = json_result(analysis)
    for name, flagged in {"A or B": a | b, "A and B": a & b}.items():
        metrics = result["models"][name]["metrics"]
        assert metrics["sensitivity"]["value"] == pytest.approx(flagged[y == 1].mean())
        assert metrics["specificity"]["value"] == pytest.approx(1 - flagged[y == 0].mean())
    pair = result["comparisons"]["A|A or B"]
    assert pair["sensitivity"]["p"] == pytest.approx(binomtest(0, int((b & (1 - a) & y).sum())).pvalue)
    assert (pair["better"], "trade" in pair["verdict"]) == (None, True)
    assert result["models"]["A"] == json_result(analysis_of(two_tests(), predicted=["A", "B"]))["models"]["A"]
    assert "either the column “A” or the column “B”" in str(methods(analysis))
    assert without_model(analysis.settings, "B").derived_models == ()


def test_names_may_hold_a_joining_word_in_any_case(analysis_of):
    y, a, b, _ = two_tests().values()
    columns = {"y": y, "Hb and iron": a, "PCR or culture": b}
    for typed in ("Hb and iron and PCR or culture", "hb AND iron E pcr or culture"):
        combined = last(analysis_of(columns, predicted="Hb and iron", combine=typed))
        assert (combined.name, combined.one_vs_rest.tp) == (typed, (a & b & y).sum())
    columns = {"y": y, "A": a, "A or B": a, "B or C": b, "C": b}
    with pytest.raises(Problem, match="more than one way"):
        analysis_of(columns, predicted="A", combine="A or B or C")
    assert last(analysis_of(columns, predicted="A", combine='"A or B" or C')).one_vs_rest.tp == ((a | b) & y).sum()


@pytest.mark.parametrize(
    ("typed", "reason"), [("A and a", "twice"), ("A or Z", "does not name"), ("A", "does not name")]
)
def test_a_combination_needs_two_models(analysis_of, typed, reason):
    with pytest.raises(Problem, match=reason):
        analysis_of(two_tests(), predicted=["A", "B"], combine=typed)


def test_three_classes_are_refused(analysis_of):
    columns = {name: np.arange(60) // step % 3 for name, step in (("y", 1), ("A", 2), ("B", 3))}
    with pytest.raises(Problem, match="two classes"):
        analysis_of(columns, predicted=["A", "B"], combine="A or B", positive=None)


def test_a_combination_follows_a_markers_cutoff_and_its_tuning(analysis_of, saved_as_csv):
    y, a, _, marker = two_tests().values()
    new = saved_as_csv({"A": [1, 1, 0, 1, "", ""], "marker": [12, 10, "", "", 9, 13]}, "new.csv")
    analysis = analysis_of(
        two_tests(), predicted="A", combine="A and marker", threshold=11, show="A and marker", apply=new
    )
    assert (last(analysis).one_vs_rest.tp, last(analysis).rule.is_tuned) == ((a & y & (marker >= 11)).sum(), False)
    assert decisions_of(analysis).outcome.tolist() == [0, 1, 1, -1, 1, -1]
    tuned = changed(analysis, analysis.settings.deciding("marker", Decision.aiming("youden")))
    cutoff = last(tuned).parents[1].rule.cutoff
    assert (last(tuned).one_vs_rest.tp, last(tuned).rule.is_tuned) == ((a & y & (marker >= cutoff)).sum(), True)
    unset = json_result(changed(analysis, analysis.settings.resetting("marker")))
    assert "follows a cut-off that you have not set" in unset["comparisons"]["A|A and marker"]["verdict"]


def test_a_tuned_combination_is_cross_validated_with_and_without_counts(analysis_of):
    y, a, _, marker = two_tests().values()
    counts = 1 + np.arange(400) % 3
    options = {"predicted": "A", "combine": "A or marker", "goal": "sensitivity=0.7"}
    counted = analysis_of(two_tests() | {"n": counts}, count="n", **options)
    y, a, marker = (values.repeat(counts) for values in (y, a, marker))
    written_out = analysis_of({"y": y, "A": a, "marker": marker}, as_is=True, **options)
    folds = assign_folds(1 - y, ValidationPlan(), SampleDesign(len(y)))[0].fold
    flagged = a == 1
    for fold in range(10):
        of_positives = marker[(folds != fold) & (y == 1)]
        of_negatives = marker[(folds != fold) & (y == 0)]
        reaching = [value for value in np.unique(of_positives) if (of_positives >= value).mean() >= 0.7]
        false_alarms = [(of_negatives >= value).sum() for value in reaching]
        cutoff = reaching[np.argmin(false_alarms)]  # of equals, the lowest catches the most
        flagged |= (folds == fold) & (marker >= cutoff)
    for analysis in (counted, written_out):
        validated = held_out(last(analysis)).one_vs_rest
        assert (validated.tp, validated.fp) == (flagged[y == 1].sum(), flagged[y == 0].sum())


def test_a_second_test_that_only_confirms_loses_no_case(analysis_of):
    y, a, b, _ = two_tests().values()
    analysis = analysis_of({"y": y, "A": a, "B": with_gaps(b, a == 0)}, predicted=["A", "B"], combine="A and B")
    assert (last(analysis).matrix.cases, last(analysis).one_vs_rest.tp) == (400, (a & b & y).sum())
    assert "settled_by_one_test" in codes(analysis)
    assert "result_missing_unevenly" not in codes(analysis)


def test_with_gaps_at_random_only_the_cases_with_both_answers_count(analysis_of):
    y, a, b, _ = two_tests().values()
    is_gap = np.arange(400) % 3 == 0
    columns = {"y": y, "A": a, "B": with_gaps(b, is_gap, "invalid")}
    analysis = analysis_of(columns, predicted=["A", "B"], combine="A or B")
    combined = last(analysis)
    assert combined.metric("sensitivity").value == pytest.approx((a | b)[~is_gap & (y == 1)].mean())
    assert combined.sample.cases.set_aside.design.total == (is_gap & (a == 0)).sum()
    assert json_result(analysis)["comparisons"]["A|A or B"]["cases"] == (~is_gap).sum()


def test_gaps_that_no_choice_evens_out_stop_a_conclusion(analysis_of):
    y, a, b, _ = two_tests().values()
    columns = {"y": y, "A": a, "B": with_gaps(b, (a == 0) & (np.arange(400) % 2 == 0))}
    analysis = analysis_of(columns, predicted=["A", "B"], combine="A or B", require="sensitivity>=0.5")
    assert "result_missing_unevenly" in codes(analysis)
    assert json_result(analysis)["models"]["A or B"]["criteria"][0]["verdict"] == "not_verified"


def test_cases_with_no_true_class_are_answered_too(analysis_of):
    y, a, b, _ = two_tests().values()
    is_unverified = ((a | b) == 0) & (np.arange(400) % 4 > 0)
    columns = {"y": with_gaps(y, is_unverified), "A": a, "B": b}
    corrected = json_result(analysis_of(columns, predicted=["A", "B"], combine="A or B"))["models"]["A or B"]
    missed = y[((a | b) == 0) & ~is_unverified].mean() * ((a | b) == 0).sum()
    caught = ((a | b) & y).sum()
    assert corrected["corrected_for_verification"]["sensitivity"]["value"] == pytest.approx(caught / (caught + missed))


def test_derived_models_change_no_test_between_the_files_own(analysis_of):
    columns = risks() | {"other": np.random.default_rng(5).random(400).round(3)}
    options = {"score": ["risk", "other"], "threshold": 0.3}
    alone = json_result(analysis_of(columns, **options))["comparisons"]["risk|other"]
    pairs = json_result(analysis_of(columns, recalibrate="risk", combine="risk or other", **options))["comparisons"]
    for test in ("delong", "mcnemar", "sensitivity", "specificity"):
        assert pairs["risk|other"][test] == alone[test]
    assert pairs[f"other|{NEW}"]["delong"]["p_holm"] == alone["delong"]["p_holm"]


def test_a_recalibration_never_crosses_its_parents_curve(recalibrated):
    random = np.random.default_rng(0)  # with which the pooled folds' curve strays to both sides
    risk = random.uniform(0.1, 0.4, 120).round(3)
    columns = {"y": (random.random(120) < 2 * risk).astype(int), "risk": risk}
    assert not json_result(recalibrated(columns))["comparisons"][f"risk|{NEW}"]["curves_cross"]


def test_a_risk_in_percent_is_recalibrated_unless_a_threshold_is_on_its_scale(recalibrated):
    columns = risks()
    in_percent = columns | {"risk": (100 * columns["risk"]).round(2)}
    line = json_result(recalibrated(in_percent))["models"][NEW]["recalibration"]
    assert list(line.values()) == pytest.approx(logistic_fit(columns["y"], columns["risk"]))
    for options in ({"threshold": 20}, {"as_is": True}):
        with pytest.raises(Problem, match="COL=percent"):
            recalibrated(in_percent, **options)


def test_a_recalibration_is_called_after_the_column_that_was_named(analysis_of):
    columns = risks()
    by_class = {"y": columns["y"], "p_0": (1 - columns["risk"]).round(4), "p_1": columns["risk"]}
    assert (
        last(analysis_of(by_class, class_score={"0": "p_0", "1": "p_1"}, recalibrate="P_1")).name
        == "p_1 (recalibrated)"
    )


def test_no_correction_where_one_of_two_tests_decides_who_is_verified(analysis_of):
    columns = two_tests(1000)
    is_spared = np.random.default_rng(3).random(1000) < 0.8

    def corrected(is_negative):
        partly = columns | {"y": np.where(is_negative & is_spared, "", columns["y"].astype(str))}
        analysis = analysis_of(partly, predicted=["A", "B"], combine="A and B")
        return json_result(analysis)["models"]["A and B"]["corrected_for_verification"]

    both = columns["A"] & columns["B"]
    assert corrected(columns["A"] == 0) is None
    assert corrected(both == 0)["sensitivity"]["value"] == pytest.approx(both[columns["y"] == 1].mean(), abs=0.07)
