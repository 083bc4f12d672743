from itertools import count

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from statsmodels.stats.proportion import proportion_confint

import engine
from engine.base.problems import Problem
from engine.evaluation.conclusions.conclusion import Verdict
from engine.evaluation.criteria import judge, parse_criterion
from engine.features.criteria.feature import CriteriaFeature
from engine.features.criteria.wording import criteria_verdict, criterion_line, typed_criterion
from engine.settings import Criterion

METHODS = {"wilson": "wilson", "exact": "beta"}


@pytest.fixture
def tested(judged):
    def test(tp, fn, fp=2, tn=198, **settings):
        columns = {"y": [1] * (tp + fn) + [0] * (fp + tn), "p": [1] * tp + [0] * fn + [1] * fp + [0] * tn}
        return judged(columns, positive="1", **settings).shown

    return test


def one(shown, typed):
    return judge(shown, [parse_criterion(typed)])[0]


@pytest.mark.parametrize("typed", ["sensitivity.low>=0.9", " Sensitivity.LOW ≥ 90 % ", "recall.low>=,9"])
def test_a_criterion_as_people_type_it(typed):
    assert parse_criterion(typed) == Criterion("sensitivity", "low", ">=", 0.9)


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("sensitivity", "not a criterion"),
        ("auc=1", "not a criterion"),
        ("luck>0", "not a metric"),
        ("sensitivity>=90", "can never be 90"),
        ("total_cost<1e999", "can never be"),
    ],
)
def test_a_bad_criterion_is_refused(typed, why):
    with pytest.raises(Problem, match=why):
        parse_criterion(typed)


def test_in_the_window_a_share_is_a_percentage():
    assert typed_criterion("npv", "low", ">=", "99,5").target == typed_criterion("auc", "low", ">=", "99.5%").target
    with pytest.raises(Problem, match=r"90% or 0\.9%"):
        typed_criterion("npv", "low", ">=", "0.9")


@pytest.mark.parametrize(("tp", "fn"), [(48, 2), (0, 9), (20, 0)])
def test_exact_intervals_against_statsmodels(tested, tp, fn):
    expected = proportion_confint(tp, tp + fn, method="beta")
    assert tested(tp, fn, interval="exact").metric("sensitivity").interval == pytest.approx(expected)


def power(cases, rate, method):
    right = np.arange(cases + 1)
    passing = proportion_confint(right, cases, method=method)[0] >= 0.9
    return binom.pmf(right[passing], cases, rate).sum()


@pytest.mark.parametrize("interval", METHODS)
@pytest.mark.parametrize(("tp", "fn"), [(48, 2), (20, 0), (57, 3)])
def test_more_needed_against_the_power_of_each_number_of_cases(tested, interval, tp, fn):
    shown = tested(tp, fn, interval=interval)
    enough = 1 + next(n for n in range(330, 0, -1) if power(n, tp / (tp + fn), METHODS[interval]) < 0.8)
    assert one(shown, "sensitivity.low>=0.9").more_needed == enough - tp - fn > 0
    assert one(shown, "false_negative_rate.high<=0.1").more_needed == enough - tp - fn


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("sensitivity.low>=0.96", Verdict.UNDECIDED),
        ("sensitivity>0.96", Verdict.UNDECIDED),
        ("sensitivity.high>=0.999", Verdict.CONTRADICTED),
        ("false_negative_rate<0.001", Verdict.CONTRADICTED),
        ("auc>0.5", Verdict.NOT_VERIFIABLE),
    ],
)
def test_a_criterion_fails_only_when_its_whole_interval_does(tested, typed, verdict):
    judged = one(tested(48, 2), typed)
    assert (judged.verdict, judged.more_needed) == (verdict, None)


def test_the_share_with_no_result_can_have_a_mark_and_a_pass_says_if_it_would_hold(judged, tested):
    columns = {"y": [1] * 104 + [0] * 96, "p": [1] * 98 + [0] * 2 + ["invalid"] * 4 + [0] * 96}
    shown = judged(columns, positive="1").shown
    assert one(shown, "no_result.high<=0.06").observed == pytest.approx(proportion_confint(4, 200, method="wilson")[1])
    assert one(tested(48, 2), "no_result.high<=0.02").met
    assert "it still is: 94.2%" in str(criterion_line(shown, one(shown, "sensitivity>=0.9")))
    assert "it is not: 5.8%" in str(criterion_line(shown, one(shown, "false_negative_rate<=0.05")))


def test_each_group_has_its_own_verdict(analysed):
    caught = {"North": (99, 1), "South": (9, 1), "East": (60, 40)}
    rows = [(1, said, site) for site, (tp, fn) in caught.items() for said in [1] * tp + [0] * fn] + [(0, 0, "North")]
    columns = dict(zip(("y", "p", "site"), zip(*rows, strict=True), strict=True))
    criteria = (parse_criterion("sensitivity.low>=0.9"),)
    feature = CriteriaFeature(analysed(columns, positive="1", criteria=criteria, group_by="site"))
    expected = "By “site”: does not pass in “East”; passes in “North”; undecided in “South”."
    assert str(feature.groups_sentence()) == expected
    groups = feature.model_json(feature.shown)["criteria"][0]["groups"]
    assert [group["verdict"] for group in groups] == ["met", "undecided", "not_met"]


def test_a_value_on_the_mark_meets_it(tested):
    assert (one(tested(45, 5), "sensitivity>=90%").met, one(tested(45, 5), "sensitivity>=90%").more_needed) == (True, 0)


def test_other_intervals_narrow_with_the_square_root_of_the_cases(tested):
    more = one(tested(40, 10, 20, 180), "lr_positive.low>=6.5").more_needed
    times = next(
        times for times in count(1) if one(tested(*(times * n for n in (40, 10, 20, 180))), "lr_positive.low>=6.5").met
    )
    assert (250 + more) / 250 == pytest.approx(2.04 * times, abs=2.04)  # 80% power takes twice what an even chance does


def test_a_near_miss_is_not_rounded_up_to_the_mark(tested):
    shown = tested(2249, 251)
    assert "at least 90%: undecided, at 89.96%" in str(criterion_line(shown, one(shown, "sensitivity>=0.9")))


def test_what_cannot_be_judged_neither_passes_nor_fails(tested):
    shown = tested(48, 2)
    judgements = [one(shown, "auc>=0.8"), one(shown, "sensitivity>=0.9")]
    assert str(criteria_verdict(shown, judgements)) == "Not verified on these rows."
    assert "needs a score column" in str(criterion_line(shown, judgements[0]))


def test_the_further_cases_at_a_real_rate_pass_about_four_times_in_five():
    def judged(tp, fn, fp, tn):
        counted = pd.DataFrame({"y": [1, 1, 0, 0], "p": [1, 0, 1, 0], "n": [tp, fn, fp, tn]})
        options = {"truth": "y", "predicted": "p", "count": "n", "prevalence": 0.05, "require": "precision.low>=0.6"}
        return engine.evaluate(counted, **options)["models"]["p"]["criteria"][0]

    cases = 150 + judged(45, 5, 1, 99)["more_needed"]
    positives = cases // 3
    negatives = cases - positives
    tp = round(0.9 * positives)  # its chance variation is slight beside that of the few false positives
    most_fp = next(fp for fp in count() if not judged(tp, positives - tp, fp + 1, negatives - fp - 1)["met"])
    assert 0.78 < binom.cdf(most_fp, negatives, 0.01) < 0.92
