"""A logistic regression agrees with statsmodels and scikit-learn, and says why where there can be none."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import engine
from engine.analysis import Inputs, analyse, analyse_table
from engine.api.options import Options
from engine.api.run import run
from engine.base.problems import Problem
from engine.data.table import Table
from engine.evaluation.logistic_fit import maximise
from engine.features.logistic.formula import formula_lines, how_to_use, regression_in_force
from engine.models.interface import UNDECIDED
from engine.report.json_result import json_result
from engine.settings import Decision, LogisticSettings, ModelColumns, Settings, Setup
from engine.storage.logistic_file import open_regression, save_regression
from engine.workflow.combining import combining, ranked_markers, without_combination

SAMPLE = Path(__file__).parents[1] / "storage" / "samples" / "v1-logistic-model.json"


def patients(rows=240, seed=1):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"a": random.normal(40, 5, rows).round(2), "b": random.normal(0, 1, rows).round(3)})
    table["site"] = random.choice(["north", "south", "east"], rows, p=[0.2, 0.5, 0.3])
    risk = expit(-0.15 * (table.a - 40) + table.b + 0.6 * (table.site == "north") - 0.5)
    return table.assign(y=np.where(random.random(rows) < risk, "sick", "well"))


def terms(table):
    categories = {f"site = {value}": 1.0 * (table.site == value) for value in ("east", "north")}
    return table[["a", "b"]].assign(**categories).astype(float)


def reference(table, **options):
    return sm.Logit(1.0 * (table.y == "sick"), sm.add_constant(terms(table))).fit(disp=False, **options)


def learn(table, **options):
    return engine.learn(table, target="y", method="logistic", **options)


def codes(result):
    return {finding["code"] for finding in result["findings"]}


def assert_agrees(result, fit, sign=1):
    ours = {"const": result["logistic"]["intercept"], **result["logistic"]["coefficients"]}
    assert set(ours) == set(fit.params.index)
    for name, one in ours.items():
        low, high = sorted(sign * fit.conf_int().loc[name])
        expected = {"value": sign * fit.params[name], "low": low, "high": high, "p": fit.pvalues[name]}
        assert one == pytest.approx(expected, abs=1e-6)


def analysed(table, markers=(), logistic=None, **setup):
    cells = Table.of({name: table[name].tolist() for name in table})
    models = tuple(ModelColumns(score=name, lower_is_positive=name == "a") for name in markers)
    return analyse_table(Inputs(), cells, Settings(setup=Setup("y", models, **setup), logistic=logistic))


def changed(analysis, settings):
    return analyse(analysis.inputs, settings, analysis)


def noise(random, rows=80, markers=15):
    table = pd.DataFrame(random.standard_normal((rows, markers)).round(3)).add_prefix("m")
    return table.assign(y=["sick", "well"] * (rows // 2))


@pytest.mark.parametrize(("positive", "sign"), [("sick", 1), ("well", -1)])
def test_the_coefficients_are_those_of_statsmodels_for_the_positive_class(positive, sign):
    result = learn(patients(), positive=positive)
    assert_agrees(result, reference(patients()), sign)
    assert codes(result) == set()


def test_a_count_is_that_many_rows():
    table = patients().assign(n=np.arange(240) % 3 + 1)
    assert_agrees(learn(table, count="n"), reference(table.loc[table.index.repeat(table.n)]))


def test_subjects_give_cluster_robust_intervals_or_none():
    table = patients().assign(who=np.arange(240) // 4)
    assert_agrees(learn(table, subject="who"), reference(table, cov_type="cluster", cov_kwds={"groups": table.who}))
    few = learn(table.assign(who=table.who // 5), subject="who")
    assert few["logistic"]["coefficients"]["a"]["low"] is None


def test_rows_with_gaps_are_left_out_and_counted():
    table = patients().astype({"a": object})
    table.loc[:9, "a"] = ""
    table.loc[10:14, "site"] = ""
    result = learn(table.assign(empty="", same=1))
    assert_agrees(result, reference(table[15:]))
    assert (result["rows"]["used"], result["rows"]["skipped"]) == (225, 15)
    assert codes(result) == {"rows_skipped", "marker_constant"}


def test_rows_that_lack_both_a_marker_and_the_class_are_no_sign_of_bias():
    table = patients().astype({"a": object})
    table.loc[:79, ["a", "y"]] = ""
    assert codes(learn(table)) == {"rows_skipped"}


def test_each_fold_answers_as_scikit_learn_does():
    table = patients()
    fitted = analysed(table, logistic=LogisticSettings("y")).fitted
    ours = fitted.validated.probabilities()[:, fitted.data.classes.index("sick")]
    for fold in range(10):
        tested = fitted.validated.fold == fold
        peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
        peer.fit(terms(table[~tested]), table.y[~tested] == "sick")
        assert ours[tested] == pytest.approx(peer.predict_proba(terms(table[tested]))[:, 1], abs=1e-6)


def test_a_test_file_is_answered_by_the_final_model_but_for_new_categories():
    test = patients(100, seed=2)
    test.loc[:4, "site"] = "west"
    result = learn(patients(), test=test)["validation"]
    scores = reference(patients()).predict(sm.add_constant(terms(test[5:])))
    assert result["cases"] == 95
    assert result["metrics"]["auc"]["value"] == pytest.approx(roc_auc_score(test.y[5:] == "sick", scores))


def test_a_prevalence_moves_the_intercept_alone():
    table = patients()
    result = learn(table, prevalence=0.02)
    assert_agrees(result, reference(table))
    shift = result["logistic"]["intercept_at_prevalence"] - result["logistic"]["intercept"]["value"]
    assert shift == pytest.approx(logit(0.02) - logit((table.y == "sick").mean()))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda t: t.assign(c=(t.y == "sick") + t.b / 100), "“c” alone separates"),
        (lambda t: t.assign(c=np.where(t.y == "sick", t.b.clip(0), 0)), "“c” alone separates"),
        (lambda t: t.assign(site=t.site.mask((t.y == "sick") & (t.b > 1), "far")), "Every case with “far”"),
        (lambda t: t.assign(y=np.where(t.a / 5 + t.b > 8, "sick", "well")), "Together"),
        (lambda t: t.assign(c=(t.a / 18.016).round(3)), "“c” can be worked out from “a”:"),
        (lambda t: t.assign(c=t.a + t.b), "from “a” and “b”"),
        (lambda t: t.assign(y=t.y.mask(t.b > 1, "unsure")), "two classes"),
        (lambda t: t[:12], "too few cases"),
        (lambda t: t.assign(c=t.b.where(t.y == "sick") ** 2), "too few cases.*“c” has no usable value"),
        (lambda t: t.assign(b=t.b.mask(t.index < 3, 999)), "--missing b=999"),
    ],
)
def test_a_table_that_gives_no_regression_is_told_why(change, reason):
    with pytest.raises(Problem, match=reason):
        learn(change(patients()))


def test_the_solver_fails_exactly_where_linear_programming_finds_separation():
    random = np.random.default_rng(3)
    outcomes = set()
    for _ in range(100):
        x = np.vstack([np.ones(14), random.integers(3, size=(3, 14))])
        positive = random.random(14) < expit(x[1] - x[2])
        margins = (x * np.where(positive, 1, -1)).T
        is_separated = linprog(-margins.sum(axis=0), -margins, np.zeros(14), bounds=(-1, 1)).fun < -1e-7
        assert (maximise(x, 1.0 * positive, np.ones(14)) is None) == is_separated
        outcomes.add(is_separated)
    assert outcomes == {True, False}


@pytest.mark.parametrize("option", [{"max_depth": 2}, {"min_leaf": 2}, {"against": "id3"}])
def test_a_tree_s_options_are_refused(option):
    with pytest.raises(Problem, match="goes only with a tree"):
        learn(patients(), **option)


def test_shaky_fits_are_warned_of():
    table = patients()
    assert "few_cases_per_marker" in codes(learn(table[:70]))
    assert "markers_collinear" in codes(learn(table.assign(c=table.b + np.sin(table.index) / 10)))
    rare = table.groupby("y").head(1).index
    assert "folds_penalised" in codes(learn(table.assign(site=table.site.mask(table.index.isin(rare), "far"))))


def test_the_best_few_of_many_noises_combine_to_noise():
    random = np.random.default_rng(4)
    aucs = []
    for _ in range(8):
        table = noise(random)
        ranking = analysed(table, table.columns[:-1])
        best = list(ranked_markers(ranking))[:3]
        both = [changed(ranking, combining(ranking, best, chosen_beforehand=said)) for said in (False, True)]
        aucs.append([one.evaluation.shown.metric("auc").value for one in both])
    picked_again, taken_as_given = np.mean(aucs, axis=0)
    assert picked_again < 0.53 < 0.57 < taken_as_given
    assert "markers_picked" in {finding.code for finding in both[0].evaluation.findings()}
    assert both[0].fitted.model.coefficients == pytest.approx(both[1].fitted.model.coefficients)


@pytest.mark.parametrize("design", [{}, {"count": "n"}, {"subject": "who"}])
def test_combining_changes_no_other_model_s_numbers(design):
    table = patients().assign(n=np.arange(240) % 3 + 1, who=np.arange(240) // 3)
    table["c"] = (table.b + np.sin(table.index)).round(3).astype(object).mask(table.index < 20, "")
    ranking = analysed(table, "abc", **design)
    combined = changed(ranking, combining(ranking, "abc"))
    before, after = json_result(ranking), json_result(combined)
    for name in "abc":
        for key, metric in before["models"][name]["metrics"].items():
            assert after["models"][name]["metrics"][key] == pytest.approx(metric)
    for pair, tests in before["comparisons"].items():
        assert after["comparisons"][pair]["delong"] == pytest.approx(tests["delong"])
    assert "truth_missing_unevenly" not in codes(after)
    assert json_result(changed(combined, without_combination(combined.settings)))["models"] == before["models"]


def test_the_typed_formula_and_the_saved_file_answer_as_the_model_does(tmp_path):
    table = patients()
    analysis = analysed(table, logistic=LogisticSettings("y"))
    regression = regression_in_force(changed(analysis, analysis.settings.deciding("Logistic", Decision.at(0.3))))
    expected = reference(table).predict()
    typed = re.sub(r"\[(.+?)\]", r"x['\1']", str(formula_lines(regression)[0]).removeprefix("logit ="))
    assert expit(eval(typed, {"x": terms(table)})).tolist() == pytest.approx(expected, abs=1e-8)
    save_regression(regression, tmp_path / "model.json")
    answers = open_regression(tmp_path / "model.json").predict(analysis.table)
    assert answers.scores(0) == pytest.approx(expected)
    assert answers.totals["sick"] == (expected >= 0.3).sum()


def test_a_model_file_of_version_1_still_opens():
    new = Table.of({"albumin": [30, 45, "", 40], "smoker": ["Yes", "no", "no", "former"]})
    answers = open_regression(SAMPLE).predict(new)
    assert answers.scores(0)[:2] == pytest.approx(expit([5 - 0.15 * 30 + 0.6, 5 - 0.15 * 45]))
    assert answers.classes == ("sick", "healthy")
    assert answers.predicted.tolist() == [0, 1, UNDECIDED, UNDECIDED]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"version": 1', '"version": 2', "newer version"),
        ("gabarito-logistic", "gabarito-tree", "Tree tab"),
        ("0.6", "0.6, 1", "do not match"),
        ("5.0", "1e999", "damaged"),
        ('"healthy"', '"sick"', "one name"),
    ],
)
def test_a_model_file_that_cannot_be_used_says_why(tmp_path, old, new, reason):
    (tmp_path / "model.json").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(Problem, match=reason):
        open_regression(tmp_path / "model.json")


def test_a_saved_analysis_decides_new_cases(tmp_path, capsys):
    from main import main

    patients().to_csv(tmp_path / "old.csv", index=False)
    patients(50, seed=2).drop(columns="y").to_csv(tmp_path / "new.csv", index=False)
    saved = tmp_path / "a.gabarito"
    main(["learn", str(tmp_path / "old.csv"), "--target", "y", "--method", "logistic", "--save", str(saved)])
    assert "logit = " in capsys.readouterr().out
    flagged = reference(patients()).predict(sm.add_constant(terms(patients(50, seed=2)))) >= 0.5
    assert engine.evaluate(saved, apply=tmp_path / "new.csv")["applied"]["answers"]["sick"] == flagged.sum()


def test_dates_are_no_markers_unless_asked_for():
    table = patients()
    dated = table.assign(drawn=np.resize(["2025-01-06", "2025-02-03", "2025-03-03"], len(table)))
    banded = table.assign(age=np.resize(["1-5", "6-10", "11-12"], len(table)))
    result = learn(dated)
    assert result["logistic"] == learn(table)["logistic"]
    assert "holds dates" in result["findings"][0]["text"]
    assert "drawn = 2025-02-03" in learn(dated, as_category="drawn")["logistic"]["coefficients"]
    assert "age = 6-10" in learn(banded)["logistic"]["coefficients"]


def test_the_formula_says_that_a_marker_in_percent_is_a_fraction(saved_as_csv):
    table = patients()
    path = saved_as_csv(table.assign(a=table.a.astype(str) + "%").to_dict("list"))
    analysis = run(path, Options(target="y", method="logistic"), learning=True)
    regression = regression_in_force(analysis)
    assert regression.coefficients[0] == pytest.approx(100 * reference(table).params["a"])
    assert "Enter “a” as a fraction: 5% is 0.05." in str(how_to_use(analysis.logistic, regression))


@pytest.mark.parametrize("method", ["logistic", "pruned"])
@pytest.mark.parametrize("options", [{}, {"test_where": "month>=2025-03-01"}])
def test_a_month_that_awaits_its_outcomes_raises_no_warning(method, options):
    table = patients().assign(month=np.repeat([f"2025-0{month}-01" for month in range(1, 5)], 60))
    table.loc[180:, "y"] = None
    findings = engine.learn(table, target="y", method=method, **options)["findings"]
    (skipped,) = (finding for finding in findings if finding["code"] == "rows_skipped")
    assert skipped["severity"] == "note"
    assert "outcome" in skipped["text"]


@pytest.mark.parametrize("code", [999, -1])
def test_a_missing_code_among_new_cases_decides_nothing(code):
    table = patients()
    new = table.drop(columns="y").head(40)
    new.loc[:1, "a"] = code
    by_regression = learn(table, apply=new)
    by_cutoff = engine.evaluate(table, truth="y", score="a", lower_is_positive=True, threshold=38, apply=new)
    for applied in (by_regression["applied"], by_cutoff["applied"]):
        assert applied["undecided"] == 2
        assert [finding["code"] for finding in applied["findings"]] == ["missing_code"]
    assert learn(table, apply=new, as_is=True)["applied"]["undecided"] == 0
