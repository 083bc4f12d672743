from itertools import count

import pytest
from statsmodels.stats.proportion import proportion_confint

from engine.base.problems import Problem
from engine.evaluation.criteria import judge, parse_criterion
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


@pytest.mark.parametrize("interval", METHODS)
@pytest.mark.parametrize(("tp", "fn"), [(48, 2), (20, 0), (57, 3)])
def test_more_needed_against_adding_one_case_at_a_time(tested, interval, tp, fn):
    shown, rate = tested(tp, fn, interval=interval), tp / (tp + fn)
    enough = next(n for n in count(tp + fn) if proportion_confint(rate * n, n, method=METHODS[interval])[0] >= 0.9)
    assert one(shown, "sensitivity.low>=0.9").more_needed == enough - tp - fn > 0
    assert one(shown, "false_negative_rate.high<=0.1").more_needed == enough - tp - fn


@pytest.mark.parametrize("typed", ["sensitivity.low>=0.96", "sensitivity>0.96", "sensitivity.high>=0.999", "auc>0.5"])
def test_no_number_will_do(tested, typed):
    judged = one(tested(48, 2), typed)
    assert (judged.met, judged.more_needed) == (False, None)


def test_a_value_on_the_mark_meets_it(tested):
    assert (one(tested(45, 5), "sensitivity>=90%").met, one(tested(45, 5), "sensitivity>=90%").more_needed) == (True, 0)


def test_other_intervals_narrow_with_the_square_root_of_the_cases(tested):
    more = one(tested(40, 10, 20, 180), "lr_positive.low>=6.5").more_needed
    times = -(-(250 + more) // 250)
    assert one(tested(*(times * n for n in (40, 10, 20, 180))), "lr_positive.low>=6.5").met
    assert not one(tested(*((times - 1) * n for n in (40, 10, 20, 180))), "lr_positive.low>=6.5").met


def test_a_near_miss_is_not_rounded_up_to_the_mark(tested):
    shown = tested(2249, 251)
    assert "at least 90%: not met, at 89.96%" in str(criterion_line(shown, one(shown, "sensitivity>=0.9")))


def test_what_cannot_be_judged_neither_passes_nor_fails(tested):
    shown = tested(48, 2)
    judgements = [one(shown, "auc>=0.8"), one(shown, "sensitivity>=0.9")]
    assert str(criteria_verdict(shown, judgements)) == "No verdict: 1 criterion cannot be judged."
    assert "needs a score column" in str(criterion_line(shown, judgements[0]))
