"""A plan's sizes against slow, obvious searches, and its promises against what an evaluation then says."""

import numpy as np
import pytest
from scipy.special import ndtri
from scipy.stats import binom
from statsmodels.stats.proportion import proportion_confint

import engine
from engine.evaluation.criteria import judge, parse_criterion
from engine.evaluation.planning.plan import COUNTED_ON, Aim, curve, plan_study
from engine.evaluation.tuning import held_out_estimate
from engine.features.plan.form import forms_from
from engine.settings import Decision, Settings

METHODS = {False: "wilson", True: "beta"}


def power(cases, expected, mark, exact):
    right = np.arange(cases + 1)
    passing = proportion_confint(right, cases, method=METHODS[exact])[0] >= mark
    return binom.pmf(right[passing], cases, expected).sum()


def one(shown, typed):
    return judge(shown, [parse_criterion(typed)])[0]


def answers(tp, fn, fp=2, tn=20):
    return {"y": [1] * (tp + fn) + [0] * (fp + tn), "p": [1] * tp + [0] * fn + [1] * fp + [0] * tn}


def scores(random, positives, negatives, auc):
    is_positive = np.arange(positives + negatives) < positives
    shift = np.sqrt(2) * ndtri(auc)
    return {
        "y": is_positive.astype(int),
        "s": (10 + random.normal(size=len(is_positive)) + shift * is_positive).round(4),
    }


@pytest.mark.parametrize("seed", range(8))
def test_a_proportion_s_size_lies_just_past_the_last_dip_in_power(seed):
    random = np.random.default_rng(seed)
    mark = round(random.uniform(0.05, 0.85), 2)
    expected = min(1, round(mark + random.uniform(0.15, 0.3), 2))
    wanted = random.choice([0.5, 0.8, 0.95])
    exact = bool(seed % 2)
    plan = plan_study(Aim("sensitivity", expected, mark, power=wanted, exact=exact))
    sizes = range(max(1, plan.cases - 1), plan.cases + 60)
    assert [size for size in sizes if power(size, expected, mark, exact) < wanted] == [plan.cases - 1]
    assert plan.power == pytest.approx(power(plan.cases, expected, mark, exact))


@pytest.mark.parametrize("exact", METHODS)
def test_the_most_errors_pass_and_one_more_does_not(judged, exact):
    plan = plan_study(Aim("sensitivity", 0.96, 0.9, exact=exact))
    for errors, passes in ((plan.most_errors, True), (plan.most_errors + 1, False)):
        shown = judged(
            answers(plan.cases - errors, errors), positive="1", interval="exact" if exact else "wilson"
        ).shown
        assert one(shown, "sensitivity.low>=0.9").met == passes


@pytest.mark.parametrize("exact", METHODS)
def test_the_size_for_a_width_against_statsmodels(exact):
    cases = plan_study(Aim("specificity", 0.96, half_width=0.05, exact=exact)).cases
    widths = [np.ptp(proportion_confint(0.96 * n, n, method=METHODS[exact])) for n in (cases, cases - 1)]
    assert widths[0] <= 0.1 < widths[1]


@pytest.mark.parametrize(
    ("key", "prevalence", "total"),
    [("sensitivity", 0.2, 830), ("specificity", 0.8, 830), ("specificity", 0.3, 238), ("accuracy", 0.2, 166)],
)
def test_the_total_follows_the_class_s_share(key, prevalence, total):
    assert plan_study(Aim(key, 0.96, 0.9, prevalence=prevalence)).total == total


def test_a_rate_of_errors_is_planned_as_its_complement():
    plan = plan_study(Aim("false_negative_rate", 0.04, 0.1))
    assert (plan.cases, plan.most_errors, plan.total) == (166, 9, None)


@pytest.mark.parametrize("key", ["sensitivity", "auc"])
def test_a_mark_next_to_the_expected_value_is_planned_and_drawn(key):
    plan = plan_study(Aim(key, 0.9001, 0.9))
    sizes, powers = curve(plan)
    assert plan.cases > 7e7 and 0.8 <= plan.power < 0.801
    assert powers[sizes.index(plan.cases)] == plan.power and powers[-1] > 0.97


def test_an_auc_s_width_against_hanley_and_mcneil_s_standard_error():
    plan = plan_study(Aim("auc", 0.85, half_width=0.05, prevalence=0.2))

    def half_width(m):
        q1 = 0.85 / (2 - 0.85) - 0.85**2
        q2 = 2 * 0.85**2 / 1.85 - 0.85**2
        return 1.959964 * np.sqrt((0.85 * 0.15 + (m - 1) * q1 + (4 * m - 1) * q2) / (4 * m * m))

    assert half_width(plan.positives) <= 0.05 < half_width(plan.positives - 1)
    assert (plan.negatives, plan.cases) == (4 * plan.positives, 5 * plan.positives)
    assert plan_study(Aim("gini", 0.7, half_width=0.1, prevalence=0.2)).cases == plan.cases


@pytest.mark.parametrize(("expected", "mark"), [(0.85, 0.75), (0.95, 0.8)])  # by DeLong's interval, and by Newcombe's
def test_planned_studies_of_an_auc_pass_as_often_as_promised(judged, expected, mark):
    random = np.random.default_rng(1)
    plan = plan_study(Aim("auc", expected, mark))
    studies = (scores(random, plan.positives, plan.negatives, expected) for _ in range(100))
    passed = sum(one(judged(study, positive="1").shown, f"auc.low>={mark}").met for study in studies)
    assert 78 <= passed <= 97


@pytest.mark.parametrize("key", [key for key in COUNTED_ON if key not in ("auc", "gini", "no_result")])
@pytest.mark.parametrize("times", [1, 1000])
def test_more_needed_is_the_plan_less_the_cases_in_hand_also_with_counts(saved_as_csv, key, times):
    file = saved_as_csv(f"y,p,n|1,1,{45 * times}|1,0,{5 * times}|0,1,{12 * times}|0,0,{138 * times}")
    options = {"truth": "y", "predicted": "p", "positive": "1", "count": "n", "field": "credit"}
    metric = engine.evaluate(file, **options)["models"]["p"]["metrics"][key]
    is_higher_better = Aim(key, 0).metric.higher_is_better
    mark = (metric["value"] + metric["low" if is_higher_better else "high"]) / 2
    require = f"{key}.low>={mark}" if is_higher_better else f"{key}.high<={mark}"
    (criterion,) = engine.evaluate(file, require=require, **options)["models"]["p"]["criteria"]
    in_hand = {"positives": 50, "negatives": 150, "flagged": 57, "not_flagged": 143, "all": 200}[COUNTED_ON[key]]
    assert criterion["more_needed"] == plan_study(Aim(key, metric["value"], mark)).cases - in_hand * times


@pytest.mark.parametrize("prevalence", [None, 0.02])
def test_an_auc_s_more_needed_is_the_plan_at_the_sample_s_own_mix(judged, prevalence):
    criteria = (parse_criterion("sensitivity.low>=0.01"), parse_criterion("auc.low>=0.75"))
    study = scores(np.random.default_rng(2), 30, 60, 0.8)
    evaluation = judged(study, positive="1", prevalence=prevalence, criteria=criteria)
    shown = evaluation.shown
    planned = plan_study(Aim("auc", shown.metric("auc").value, 0.75, prevalence=1 / 3)).cases
    assert one(shown, "auc.low>=0.75").more_needed == one(shown, "gini.low>=0.5").more_needed == planned - 90 > 0
    filled = forms_from(shown, evaluation.settings)[0]
    assert plan_study(filled.aim()).cases == pytest.approx(planned, abs=1)


@pytest.mark.parametrize("require", ["sensitivity.low>=0.8", "auc.low>=0.75"])
def test_copies_of_each_subject_need_that_many_times_the_further_cases(saved_as_csv, require):
    study = scores(np.random.default_rng(2), 60, 60, 0.8) | {"p": [1] * 52 + [0] * 68, "who": np.arange(120)}
    options = {"truth": "y", "predicted": "p", "score": "s", "positive": "1", "require": require, "subject": "who"}

    def more_needed(copies):
        file = saved_as_csv({name: np.repeat(column, copies) for name, column in study.items()})
        return engine.evaluate(file, **options)["models"]["p"]["criteria"][0]["more_needed"]

    assert more_needed(3) == pytest.approx(3 * more_needed(1), rel=0.12)


def test_the_prevalence_that_a_rate_is_planned_at_is_rounded(judged):
    evaluation = judged(answers(204, 37, 14, 444), positive="1")
    assert forms_from(evaluation.shown, evaluation.settings)[0].prevalence == "34.5%"


@pytest.mark.parametrize("mark", [0.8, 0.82, 0.84, 0.846])
def test_a_filled_value_is_rounded_as_far_as_the_further_cases_stay_the_same(judged, mark):
    criterion = f"sensitivity.low>={mark}"
    evaluation = judged(answers(204, 37, 14, 444), positive="1", criteria=(parse_criterion(criterion),))
    filled, specificity, *_ = forms_from(evaluation.shown, evaluation.settings)
    planned = plan_study(filled.aim()).cases
    assert planned - 241 == pytest.approx(one(evaluation.shown, criterion).more_needed, rel=0.002)
    assert specificity.expected == "96.9%" and (mark > 0.8 or filled.expected == "84.65%")


def test_a_flattered_value_does_not_fill_a_plan_in(judged):
    study = scores(np.random.default_rng(3), 40, 40, 0.8)
    tuned = judged(study, positive="1").shown.deciding(Decision.aiming("youden"))
    expected = {form.key: form.expected for form in forms_from(tuned, Settings())}
    held_out = held_out_estimate(tuned, "accuracy").value
    assert float(expected["accuracy"].rstrip("%")) == pytest.approx(100 * held_out, abs=0.051)
    assert held_out < tuned.metric("accuracy").value
    backwards = judged(study | {"s": 20 - study["s"]}, positive="1").shown
    assert forms_from(backwards, Settings()) == []
