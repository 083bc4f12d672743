import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk

from engine.base.problems import Problem
from engine.evaluation.calibration.bins import calibration_bins
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.distribution import histogram
from engine.evaluation.curves.gains import gains
from engine.evaluation.groups.breakdown import split_into_groups
from engine.settings import LabelRules


@pytest.mark.parametrize("lower", [False, True])
def test_calibration_against_counting_each_band(two_models, lower):
    columns = two_models(0)
    y, chance = columns["y"], columns["s"]
    chance[:2] = 0, 1
    bands = calibration_bins(Sweep.of(np.round(1 - chance, 2) if lower else chance, y == 1, lower_is_positive=lower))
    place = np.minimum(np.round(chance * 100) // 10, 9)
    wanted = [(n / 10, sum(place == n), y[place == n].mean(), chance[place == n].mean()) for n in np.unique(place)]
    assert np.array([(b.start, b.cases, b.observed, b.mean_predicted) for b in bands]) == approx(np.array(wanted))


def test_gains_share_a_tied_score_in_proportion(two_models):
    columns = two_models(1, rows=333, decimals=1)
    y, s = columns["y"], columns["s"]
    caught = np.cumsum([0, *(y[s == score].mean() for score in sorted(s, reverse=True))])
    for gain in gains(Sweep.of(s, y == 1)):
        wanted = np.interp(gain.share_of_cases * 333, np.arange(334), caught) / y.sum()
        assert (gain.share_caught, gain.lift) == approx((wanted, wanted / gain.share_of_cases))


@pytest.mark.parametrize("lower", [False, True])
def test_the_histogram_against_numpy_with_infinities_in_the_outer_bars(two_models, lower):
    columns = two_models(2, decimals=9)
    positive, s = columns["y"] == 1, columns["s"]
    s[:2] = np.inf, -np.inf
    found = histogram(Sweep.of(s, positive, lower_is_positive=lower))
    assert (found.edges[0], found.edges[-1]) == (s[2:].min(), s[2:].max())
    for bars, rows in ((found.positives, positive), (found.negatives, ~positive)):
        assert bars.tolist() == np.histogram(np.clip(s[rows], *found.edges[[0, -1]]), found.edges)[0].tolist()


def test_each_group_against_its_own_rows(judged, two_models):
    columns = two_models(3)
    site = np.array(["North", "north ", "South", "NA", ""] * 59 + ["Island"] * 5)
    y, p, s = columns["y"], columns["p"], columns["s"]
    scores = ["", *s[1:]]  # a row that is left out belongs to no group
    model_result = judged({"y": y, "p": p, "s": scores, "site": site}, costs=[("1", "0", 20.0)]).shown
    groups = {group.name: group for group in split_into_groups(model_result, "SITE").groups}
    assert [(name, group.small) for name, group in groups.items()] == [
        ("North", False),
        ("South", False),
        ("Island", True),
        (None, False),
    ]
    for name, spellings in (("North", ["North", "north "]), ("South", ["South"]), (None, ["NA", ""])):
        rows = np.isin(site, spellings) & (np.arange(300) > 0)
        _, fn, fp, _ = cells = tuple(sk.confusion_matrix(y[rows], p[rows], labels=[1, 0]).ravel())
        assert groups[name].cells == cells
        assert groups[name].estimates["total_cost"].value == 20 * fn + fp
        assert groups[name].estimates["auc"].value == approx(sk.roc_auc_score(y[rows], s[rows]))


def test_noise_raises_no_alarm_even_where_the_mix_of_classes_differs(judged):
    random, alarms = np.random.default_rng(0), 0
    for _ in range(40):
        site = random.integers(6, size=900)
        y = (random.random(900) < 0.1 + 0.12 * site).astype(int)
        p = (random.random(900) < np.where(y, 0.6, 0.05)).astype(int)
        groups = split_into_groups(judged({"y": y, "p": p, "site": site}).shown, "site").groups
        alarms += any(group.stands_out for group in groups)
    assert alarms <= 1


def test_a_group_s_auc_stands_out_only_when_it_really_differs(judged):
    random = np.random.default_rng(0)

    def standing_out(separation):
        site, y = random.integers(4, size=800), random.integers(2, size=800)
        columns = {"y": y, "s": random.normal(np.array(separation)[site] * y), "site": site}
        groups = split_into_groups(judged(columns).shown, "site").groups
        return [group.name for group in groups for found in group.stands_out if found.metric == "auc"]

    assert sum(bool(standing_out([1.5] * 4)) for _ in range(60)) <= 1
    assert "3" in standing_out([1.5, 1.5, 1.5, 0.5])


def test_a_real_difference_stands_out(judged):
    random, site = np.random.default_rng(0), np.repeat(list("abcdefgh"), 150)
    y = random.integers(2, size=1200)
    p = np.where(random.random(1200) < np.where((site == "c") & (y == 1), 0.5, 0.9), y, 1 - y)
    groups = split_into_groups(judged({"y": y, "p": p, "site": site}).shown, "site").groups
    assert [(group.name, found.metric) for group in groups for found in group.stands_out] == [("c", "sensitivity")]


def test_an_identifier_is_no_group(judged):
    with pytest.raises(Problem, match="more than 1,000 different values"):
        judged({"y": [0, 1] * 600, "p": [0, 1] * 600, "id": range(1200)}, group_by="id")


@pytest.mark.parametrize("positive", [None, "c7"])
def test_groups_among_many_classes_get_the_numbers_of_the_whole_matrix(judged, monkeypatch, positive):
    random = np.random.default_rng(0)
    y, guess = random.integers(60, size=(2, 400))
    p = np.where(random.random(400) < 0.6, y, guess)
    columns = {"y": np.char.add("c", y.astype(str)), "p": np.char.add("c", p.astype(str))}
    columns["site"] = random.integers(12, size=400)
    model_result = judged(columns, positive=positive, costs=[("c7", "c3", 50.0), ("c2", "c59", -4.0)]).shown
    narrowed = split_into_groups(model_result, "site")
    monkeypatch.setattr("engine.evaluation.counts.subset._MANY_CLASSES", 100)
    for group, wanted in zip(narrowed.groups, split_into_groups(model_result, "site").groups, strict=True):
        assert (group.name, group.cells, group.stands_out) == (wanted.name, wanted.cells, wanted.stands_out)
        for key, estimate in wanted.estimates.items():
            assert (group.estimates[key].value, group.estimates[key].interval) == (estimate.value, estimate.interval)


def test_rules_about_the_classes_leave_the_groups_alone(judged):
    columns = {"y": [0, 1] * 3, "p": [0, 1] * 3, "site": [0, 1, 2] * 2}
    evaluation = judged(columns, labels=LabelRules(renames=(("1", "sick"), ("0", "well")), missing=("2",)))
    assert [group.name for group in split_into_groups(evaluation.shown, "site").groups] == ["0", "1", "2"]
