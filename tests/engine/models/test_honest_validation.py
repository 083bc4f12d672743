"""Copies, training rows, leaks and tuned cut-offs never flatter a fitted model."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import connected_components

import engine
from engine.analysis import analyse
from engine.api.frames import rows_source
from engine.api.options import Options
from engine.api.run import run, with_models_named
from engine.base.vocabulary import worded
from engine.evaluation.conclusions import obstacles
from engine.features.methods.facts import setup_facts
from engine.features.tree.decision import decided
from engine.models.copies import _joined
from engine.models.tree.learner import TreeLearner, growth_rules
from engine.models.validation import validate
from engine.models.validation_result import ValidationResult
from engine.settings import Goal
from tests.engine.models.plain_learners import CutoffLearner


def table(rows, signal=1.2, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 4)).round(2)
    is_sick = signal * x[:, 0] + random.logistic(size=rows) > 0
    return pd.DataFrame(x).add_prefix("x").assign(y=np.where(is_sick, "sick", "well"))


def learnt(frame, test=None, **options):
    test = None if test is None else rows_source(test, "test")
    return run(rows_source(frame, "rows"), Options(target="y", positive="sick", test=test, **options), learning=True)


def findings(analysis):
    return {finding.code: finding for finding in analysis.evaluation.findings()}


def following(analysis, remedy):
    return analyse(analysis.inputs, remedy.does(analysis.settings), analysis)


def flaws(analysis, place=0):
    return [obstacle.flaw.name for obstacle in obstacles.of_decisions(analysis.evaluation.model_results[place])]


def accuracy(analysis):
    return replace(analysis.evaluation.shown.metric("accuracy"), working="", method=None)


@pytest.mark.parametrize("validation", ["cv", "holdout", "loo"])
def test_copies_of_noise_stay_noise(validation):
    noise = table(120, signal=0)
    analysis = learnt(pd.concat([noise] * 3), validation=validation, against="pruned")
    assert "240 rows are copies" in str(findings(analysis)["rows_duplicated"].text)
    assert accuracy(analysis).value < 0.66
    assert accuracy(analysis).high - accuracy(analysis).low > 0.2
    folds = analysis.fitted.validated.fold.reshape(3, -1)
    assert (folds == folds[0]).all()
    assert (analysis.fitted.kept[0].validated.fold == analysis.fitted.validated.fold).all()


def test_weights_on_noise_stay_noise():
    weighted = learnt(table(200, signal=0).assign(n=5), count="n")
    assert "rows_duplicated" in findings(weighted)
    assert accuracy(weighted).value < 0.66


def test_the_user_can_say_that_equal_rows_are_no_copies():
    analysis = learnt(pd.concat([table(120, signal=0)] * 3))
    apart = following(analysis, findings(analysis)["rows_duplicated"].remedy)
    assert accuracy(apart).value > 0.9
    assert accuracy(following(apart, findings(apart)["copies_dismissed"].remedy)) == accuracy(analysis)


def test_copies_under_new_ids_join_their_subjects():
    copied = pd.concat([table(120, signal=0)] * 2).assign(patient=[f"P{row // 2}" for row in range(240)])
    folds = learnt(copied, subject="patient").fitted.validated.fold.reshape(2, 60, 2)
    assert (folds == folds[0, :, :1]).all()


@pytest.mark.parametrize("rows", [1, 30, 60, 90, 300])
def test_groups_that_share_subjects_are_joined_as_scipy_joins_them(rows):
    for seed in range(10):
        groups, subjects = np.random.default_rng(seed).integers(0, 60, (2, rows))
        groups.sort()  # SciPy numbers the components by their first rows
        _, components = connected_components((groups == groups[:, None]) | (subjects == subjects[:, None]))
        assert _joined(groups, subjects).tolist() == components.tolist()


def test_a_subjects_own_equal_rows_are_no_copies():
    visits = pd.concat([table(120).assign(patient=[f"P{row}" for row in range(120)])] * 3)
    assert "rows_duplicated" not in findings(learnt(visits, subject="patient"))


@pytest.mark.parametrize(("columns", "values"), [(3, 2), (5, 4), (12, 2)])
def test_equal_rows_of_few_values_are_no_copies_even_where_columns_go_together(columns, values):
    random = np.random.default_rng(1)
    kind = random.integers(values, size=(900, 1))
    codes = np.where(random.random((900, columns + 1)) < 0.7, kind, random.integers(values, size=(900, columns + 1)))
    frame = pd.DataFrame(codes[:, 1:]).add_prefix("x").assign(y=np.where(codes[:, 0] == 0, "sick", "well"))
    assert "rows_duplicated" not in findings(learnt(frame))
    assert "tested_on_training_rows" not in findings(learnt(frame[:600], frame[600:]))


def test_training_rows_in_a_test_file_are_not_judged():
    rows = table(300)
    mixed = learnt(rows[:200], rows[120:])
    assert "80 rows" in str(findings(mixed)["tested_on_training_rows"].text)
    assert accuracy(mixed) == accuracy(learnt(rows[:200], rows[200:]))
    assert (mixed.account.used, flaws(mixed)) == (100, [])


def test_copies_made_before_the_split_are_not_judged():
    doubled = pd.concat([table(200, signal=0)] * 2).sample(frac=1, random_state=0)
    assert accuracy(learnt(doubled[:280], doubled[280:])).value < 0.7


@pytest.mark.parametrize("rows", [table(200), table(200)[["x0", "y"]].round()])
def test_the_training_file_as_the_test_passes_nothing_and_has_no_intervals(rows):
    analysis = learnt(rows, rows[::-1])
    assert (flaws(analysis), accuracy(analysis).interval) == (["TRAINED_HERE"], None)
    assert not flaws(following(analysis, findings(analysis)["tested_on_training_rows"].remedy))


LEAKS = {
    "filled in for the sick": lambda sick, noise: np.where(sick & (noise < 0.4), "treated", ""),
    "zero for the well": lambda sick, noise: (sick * (noise < 0.8) * (100 + 900 * noise)).round(1),
    "recovered from some of the sick": lambda sick, noise: (sick * (noise < 0.4) * (100 + 900 * noise)).round(1),
    "the class in other words": lambda sick, noise: np.where(sick, np.where(noise < 0.5, "a", "b"), "c"),
    "a number that defines it": lambda sick, noise: (90 * sick + 80 * noise).round(1),
}


@pytest.mark.parametrize("leak", LEAKS.values(), ids=LEAKS)
def test_a_leak_is_an_alarm_that_one_click_resolves(leak):
    honest = table(300)
    later = leak(honest.y == "sick", np.random.default_rng(2).random(300))
    analysis = learnt(honest.assign(later=later), method="pruned", against="id3")
    alarm = findings(analysis)["attribute_leaks"]
    assert (alarm.severity.name, flaws(analysis)) == ("ALARM", ["LEAK"])
    assert "“later”" in str(alarm.text)
    mended = following(analysis, alarm.remedy)
    assert accuracy(mended) == accuracy(learnt(honest, method="pruned"))
    assert flaws(mended) == flaws(mended, 1) == []
    trusted = following(analysis, alarm.dismissal)
    assert "leak_dismissed" in findings(trusted)
    assert flaws(trusted) == flaws(trusted, 1) == []


def test_a_strong_marker_with_gaps_is_no_leak():
    rows = table(600, signal=8).sort_values("y")
    rows["gappy"] = rows.x1.where(np.random.default_rng(3).random(600) < np.where(rows.y == "sick", 0.8, 0.2))
    assert "attribute_leaks" not in findings(learnt(rows))


@pytest.mark.parametrize("options", [{"method": "pruned"}, {"max_depth": 5}, {"min_leaf": 4, "count": "n"}])
@pytest.mark.parametrize("validation", ["cv", "holdout"])
@pytest.mark.parametrize(("typed", "goal"), [("sensitivity=0.8", Goal("sensitivity", 0.8)), ("youden", Goal("youden"))])
def test_a_goal_is_met_inside_each_fold(options, validation, typed, goal):
    rows = table(300).assign(**({"n": 1 + np.arange(300) % 3} if "count" in options else {}))
    analysis = learnt(rows, no_copies=True, goal=typed, validation=validation, repeats=2, folds=4, **options)
    fitted = analysis.fitted
    sick = fitted.data.classes.index("sick")
    trees = TreeLearner(fitted.data, growth_rules(fitted.settings, fitted.data))
    slow = CutoffLearner(fitted.data, trees.fit, sick, goal, None)
    expected = ValidationResult.of(validate(slow, fitted.settings.plan, fitted.validation.separation), None)
    assert analysis.evaluation.shown.matrix.right == expected.score.right
    assert decided(analysis).validated.right.tolist() == expected.right.tolist()
    final = slow.fit(fitted.data.whole_sample).predict(fitted.data.table).predicted
    assert decided(analysis).tree.predict(fitted.data.table).predicted.tolist() == final.tolist()
    assert flaws(analysis) == []


def test_a_goal_is_met_at_the_real_prevalence():
    analysis = learnt(table(600), method="pruned", goal="flag-share=0.3", prevalence=0.05)
    final = decided(analysis).tree.predict(analysis.table)
    flagged = final.predicted == final.classes.index("sick")
    sick = table(600).y == "sick"
    assert 0.05 * flagged[sick].mean() + 0.95 * flagged[~sick].mean() <= 0.3 < flagged.mean()
    for key in ("precision", "kappa", "f1", "total_cost"):
        estimate = analysis.evaluation.shown.metric(key)
        assert estimate.low < estimate.value < estimate.high


@pytest.mark.parametrize("seed", range(4))
def test_the_folds_flag_no_more_than_the_goal_allows(seed):
    options = {"method": "pruned", "goal": "flag-at-most=3000", "prevalence": 0.05, "population": 20_000}
    matrix = learnt(table(600, seed=seed), **options).evaluation.shown.matrix
    assert 0 < matrix.weighted_counts[:, 0].sum() <= 3000


def test_a_test_file_has_no_say_in_the_cutoff():
    first, second = (learnt(table(300), table(200, seed=seed), method="pruned", goal="youden") for seed in (1, 2))
    assert first.evaluation.shown.rule.cutoff == second.evaluation.shown.rule.cutoff


def test_a_final_tree_that_flags_everyone_is_said_to_and_lies_in_the_intervals():
    analysis = learnt(table(300), method="pruned", goal="sensitivity=0.99")
    assert "flags_everyone" in findings(analysis)
    assert analysis.evaluation.shown.metric("specificity").low == 0


def test_a_goal_that_only_the_training_rows_meet_is_missed():
    assert "target_missed" in findings(learnt(table(300), goal="sensitivity=0.95"))


def test_repeats_give_an_interval():
    repeats = engine.learn(table(200), target="y", repeats=3)["tree"]["accuracy_over_repeats"]
    assert repeats["low"] < repeats["lowest"] <= repeats["highest"] < repeats["high"]


def test_counted_rows_are_told_from_their_cases():
    facts = {str(name): str(value) for name, value in setup_facts(learnt(table(300).assign(n=2), count="n"))}
    assert (facts["Rows used"], facts["Cases"]) == ("300", "600")


def test_a_tree_is_named_in_the_language_of_its_report():
    analysis = learnt(table(100), against="pruned")
    assert with_models_named(analysis) is analysis
    with worded("pt_BR", "general"):
        assert [model.name for model in with_models_named(analysis).evaluation.model_results] == [
            "ID3",
            "Árvore podada",
        ]


def test_a_regression_and_a_recalibration_are_named_in_the_language(saved_as_csv, two_models):
    columns = two_models(3)
    file = saved_as_csv({"y": columns["y"], "risk": columns["s"]})
    fitted = run(file, Options(target="y", method="logistic"), learning=True)
    recalibrated = run(file, Options(truth="y", score="risk", recalibrate="risk"), learning=False)
    for analysis, name in ((fitted, "Logística"), (recalibrated, "risk (recalibrado)")):
        assert with_models_named(analysis) is analysis
        with worded("pt_BR"):
            assert name in [model.name for model in with_models_named(analysis).evaluation.model_results]
