import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import engine
from engine import Problem
from engine.features.groups.feature import GroupsFeature


def by(values, **options):
    frame = pd.DataFrame({"y": np.arange(len(values)) % 2, "p": 1, "g": values})
    return engine.evaluate(frame, truth="y", predicted="p", group="g", **options)["groups"]


def sizes(groups):
    return [(group["name"], group["rows"]) for group in groups["each"]]


@pytest.mark.parametrize(
    "ordered",
    [
        ["-1", "2.5", "10"],
        ["fev", "Março", "dez"],
        ["out/24", "dez/24", "jan/25"],
        ["28/12/2024", "02/01/2025", "01/02/2025"],
        ["low", "medium", "high", "not graded"],
        ["<18", "18-39", "100+"],
        ["Mon", "Tue", "Sun"],
    ],
)
def test_values_stand_in_their_natural_order(ordered):
    assert [name for name, _ in sizes(by(ordered[::-1] * 2))] == ordered


def test_an_edge_belongs_to_the_band_above_it():
    wanted = [("< 40", 1), ("40 to < 60", 2), (">= 60", 1), (None, 1)]
    assert sizes(by(["60", "39.9", "", "40", "59"], bands=[60, 40])) == wanted
    assert [n for _, n in sizes(by(["2025-01-31", "2025-02-01", "2025-03-01"], bands="2025-02-01"))] == [1, 2]


def test_bands_are_round_and_only_given_when_asked_for():
    assert by(range(18, 90), bands="auto")["bands"]["edges"] == ["20", "40", "60", "80"]
    assert len(by(range(18, 90))["each"]) == 72
    skewed = by(np.random.default_rng(0).lognormal(8, 2, 900).round(2), bands="auto")
    assert all(len(edge.rstrip("0")) <= 2 for edge in skewed["bands"]["edges"])
    assert all(60 < rows < 330 for _, rows in sizes(skewed))


@pytest.mark.parametrize(("period", "rule"), [("week", "W"), ("month", "M"), ("quarter", "Q"), ("year", "Y")])
def test_periods_are_those_of_the_calendar(period, rule):
    days = pd.Series(pd.date_range("2024-11-20", "2025-04-10"))
    wanted = days.dt.to_period(rule).value_counts().sort_index().tolist()
    assert [rows for _, rows in sizes(by(days.dt.strftime("%d/%m/%Y")[::-1].tolist(), bands=period))] == wanted


@pytest.mark.parametrize(("days", "period"), [(10, "day"), (70, "week"), (336, "month"), (1500, "quarter")])
def test_the_period_suits_the_span(days, period):
    dates = pd.Timestamp("2021-01-04") + pd.to_timedelta(np.arange(1500) % days, "D")
    assert by(dates.strftime("%Y%m%d"), bands="auto")["bands"]["by"] == period


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bands": "month"}, "holds no dates"),
        ({"bands": [1]}, "holds no numbers"),
        ({"bands": ["month", 3]}, "cannot be bands"),
        ({"bands": ["inf"]}, "cannot be bands"),
        ({"baseline": "a"}, "holds no dates"),
    ],
)
def test_bands_that_do_not_fit_are_refused(options, cause):
    with pytest.raises(Problem, match=cause):
        by(["a", "b"] * 2, **options)


def said(analysis):
    return str(GroupsFeature(analysis).described[0].sentence)


def monthly(separations):
    random = np.random.default_rng(0)
    month, y = random.integers(len(separations), size=3000), random.integers(2, size=3000)
    s = np.array(separations)[month] * (y - 0.5) + random.normal(size=3000)
    return pd.DataFrame({"y": y, "p": (s > 0) * 1, "s": s, "when": [f"2025-{at + 1:02}" for at in month]})


@pytest.mark.parametrize(
    ("separations", "words"),
    [
        ([2] * 6, "No clear change from “2025-01” to “2025-06”"),
        ([2, 2, 2, 2, 1, 1], "Performance fell over time. AUC: 0.9"),
        ([1, 1, 2, 2, 2, 2], "Performance improved"),
        ([2, 2, 2, 0.5, 2, 2], "“2025-04” stands out"),
    ],
)
def test_the_sentence_says_whether_performance_changed(analysed, separations, words):
    assert said(analysed(monthly(separations).to_dict("list"), group_by="when")).startswith(words)


@pytest.mark.parametrize(
    ("caught", "words"),
    [
        (18, ["Performance improved over time.", "(p < 0.001)."]),
        (15, ["The balance of mistakes changed", "went from 90.0% to 75.0%, which may be chance."]),
    ],
)
def test_fewer_false_alarms_are_no_improvement_when_the_misses_rise(analysed, caught, words):
    cells = [(1, 1), (1, 0), (0, 1), (0, 0)]
    counts = {"2025-01": (18, 2, 1500, 1500), "2025-02": (caught, 20 - caught, 1200, 1800)}
    rows = [(*cell, when) for when, own in counts.items() for cell, n in zip(cells, own, strict=True) for _ in range(n)]
    frame = pd.DataFrame(rows, columns=["y", "p", "when"])
    sentence = said(analysed(frame.to_dict("list"), group_by="when"))
    assert sentence.startswith(words[0]) and sentence.endswith(words[1])


@pytest.mark.parametrize(
    ("first_rows", "shift", "words"),
    [
        (3000, 0, "show no clear shift"),
        (3000, 0.22, "moved a little"),
        (3000, 1, "The scores shifted"),
        (6, 0.3, "too few to tell"),
    ],
)
def test_the_sentence_on_the_scores_says_what_the_rows_can_show(analysed, first_rows, shift, words):
    when = np.repeat(["2025-01", "2025-02"], [first_rows, 3000])
    y = np.arange(len(when)) % 2
    s = np.random.default_rng(0).normal(size=len(when)) + 0.5 * y + shift * (when == "2025-02")
    assert words in said(analysed({"y": y, "s": s, "when": when}, group_by="when"))


def test_the_change_and_the_stability_index_against_their_formulas():
    frame = monthly([3, 3, 3, 3, 1, 1])
    groups = engine.evaluate(frame, truth="y", predicted="p", score="s", group="when", baseline="2025-02")["groups"]
    change = next(change for change in groups["over_time"]["changes"] if change["metric"] == "sensitivity")
    assert change["start"] == "2025-05"
    assert change["after"] == approx(frame.query("y == 1 and when >= '2025-05'").p.mean())
    falling = np.sort(frame.s[frame.when == "2025-02"])[::-1]
    edges = falling[(len(falling) * np.arange(1, 10) + 5) // 10 - 1]
    shares = pd.crosstab(frame.when, np.digitize(frame.s, edges), normalize="index")
    wanted = ((shares - shares.iloc[1]) * np.log(shares / shares.iloc[1])).sum(axis=1).drop("2025-02")
    found = [group["stability"] for group in groups["each"] if group["stability"]]
    assert [own["index"] for own in found] == approx(wanted.tolist())
    assert [own["shifted"] for own in found] == [False, False, False, True, True]


def test_two_groups_get_newcombes_interval():
    frame = monthly([2, 1.8])
    found = engine.evaluate(frame, truth="y", predicted="p", group="when")["groups"]["differences"]["sensitivity"]
    first, second = frame[frame.y == 1].groupby("when").p.agg(["sum", "size"]).to_numpy()
    assert (found["low"], found["high"]) == approx(confint_proportions_2indep(*second, *first, method="newcomb"))


def test_risks_that_are_off_at_one_site(analysed):
    random, site = np.random.default_rng(0), np.repeat(["North", "South"], 800)
    s = random.uniform(0.05, 0.7, 1600).round(3)
    y = (random.random(1600) < s * np.where(site == "South", 0.6, 1)) * 1
    sentence = said(analysed({"y": y, "risk": s, "site": site}, group_by="site"))
    assert f"too high in “South” (observed over expected: {y[800:].sum() / s[800:].sum():.3f})" in sentence


def test_each_group_s_risks_are_judged_as_the_calibration_page_would():
    risk = np.linspace(0.4, 0.9, 11).round(2)
    shifts = {"North": 0.4, "South": -0.55, "West": 0}
    rows = [
        (site, int(place < round(60 * expit(np.log(p / (1 - p)) + shift))), p)
        for site, shift in shifts.items()
        for p in risk
        for place in range(60)
    ]
    frame = pd.DataFrame(rows, columns=["site", "y", "risk"])
    groups = engine.evaluate(frame, truth="y", score="risk", group="site")["groups"]["each"]
    assert [group["risks_off"] for group in groups] == ["too_low", "too_high", None]
    for group in groups:
        alone = engine.evaluate(frame[frame.site == group["name"]], truth="y", score="risk")
        assert ("miscalibrated" in [finding["code"] for finding in alone["findings"]]) == bool(group["risks_off"])


def test_observed_over_expected_is_followed_over_time(analysed):
    random = np.random.default_rng(0)
    month = np.repeat(np.arange(1, 7), 800)
    s = expit(random.normal(-3, 1.1, len(month))).round(4)
    y = 1 * (random.random(len(s)) < s * np.where(month > 4, 2, 1))
    analysis = analysed({"y": y, "risk": s, "when": [f"2025-{number:02}" for number in month]}, group_by="when")
    changes = GroupsFeature(analysis).json()["groups"]["over_time"]["changes"]
    (change,) = (change for change in changes if change["metric"] == "observed_expected")
    assert change["start"] == "2025-05"
    assert (change["before"], change["after"]) == approx(
        (y[:3200].sum() / s[:3200].sum(), y[3200:].sum() / s[3200:].sum())
    )
    assert said(analysis).startswith("The level of the risks changed over time.")
    assert "no clear change: Sensitivity (recall), Specificity and AUC." in said(analysis)


@pytest.mark.parametrize(("foxes_right", "changes"), [(60, []), (40, [(0.9 * 0.25 + 0.6 * 0.75, 0.525)])])
def test_a_new_mix_of_classes_is_no_change_in_performance(foxes_right, changes):
    rows = [("2025-01", "cat", "cat", 900), ("2025-01", "cat", "dog", 100), ("2025-01", "dog", "dog", 900)]
    rows += [("2025-01", "dog", "fox", 100), ("2025-01", "fox", "fox", 120), ("2025-01", "fox", "cat", 80)]
    rows += [("2025-02", "cat", "cat", 180), ("2025-02", "cat", "dog", 20), ("2025-02", "fox", "fox", 6 * foxes_right)]
    rows += [("2025-02", "fox", "cat", 600 - 6 * foxes_right)]
    frame = pd.DataFrame(rows, columns=["when", "y", "p", "n"])
    groups = engine.evaluate(frame, truth="y", predicted="p", count="n", group="when")["groups"]
    assert [(change["before"], change["after"]) for change in groups["over_time"]["changes"]] == list(
        map(approx, changes)
    )
    assert any(group["stands_out"] for group in groups["each"]) == bool(changes)


def test_subjects_in_both_groups_get_newcombe_s_paired_interval_and_mcnemar_s_test():
    cells = {(1, 1): 60, (0, 1): 14, (1, 0): 1, (0, 0): 25}
    pairs = [(1, *pair) for pair, count in cells.items() for _ in range(count)] + [(0, 0, 0)] * 50
    rows = [(who, lot, y, p) for who, (y, *pair) in enumerate(pairs) for lot, p in zip("ab", pair, strict=True)]
    frame = pd.DataFrame(rows, columns=["who", "lot", "y", "p"])
    groups = engine.evaluate(frame, truth="y", predicted="p", subject="who", group="lot")["groups"]
    phi = (60 * 25 - 14 * 1 - 100 / 2) / np.sqrt(61 * 39 * 74 * 26)
    first = proportion_confint(61, 100, method="wilson")[1] - 0.61
    second = 0.74 - proportion_confint(74, 100, method="wilson")[0]
    low = 0.13 - np.sqrt(first**2 + second**2 - 2 * phi * first * second)
    assert groups["differences"]["sensitivity"]["low"] == approx(low) and low > 0
    (found,) = groups["each"][0]["stands_out"]
    assert found["p"] == approx(4 * mcnemar([[60, 1], [14, 25]], exact=False).pvalue)


def test_the_auc_of_subjects_in_both_groups_is_paired():
    random = np.random.default_rng(0)
    y = np.arange(300) % 2
    level = random.normal(size=300)
    s = np.concatenate([level + 1.2 * y, level + 0.95 * y]) + random.normal(0, 0.2, 600)
    frame = pd.DataFrame({"y": np.tile(y, 2), "s": s, "lot": np.repeat(["a", "b"], 300), "who": np.tile(range(300), 2)})
    paired = engine.evaluate(frame, truth="y", score="s", subject="who", group="lot")["groups"]
    apart = engine.evaluate(frame.drop(columns="who"), truth="y", score="s", group="lot")["groups"]
    assert paired["differences"]["auc"]["high"] < 0 < apart["differences"]["auc"]["high"]
    assert "auc" in [found["metric"] for found in paired["each"][1]["stands_out"]]
    assert not apart["each"][1]["stands_out"]


@pytest.mark.parametrize("decimal", [None, ","])
def test_a_tree_s_own_probabilities_can_be_grouped(tmp_path, decimal):
    rows = [f"{x};{'sick' if n < sick else 'well'}" for x, sick in (("a", 5), ("b", 35)) for n in range(40)]
    (file := tmp_path / "table.csv").write_text("\n".join(["x;y", *rows]))
    options = {"target": "y", "positive": "sick", "validation": "training", "decimal": decimal}
    groups = engine.learn(file, **options, group="ID3 p(sick)", bands=[0.5])["groups"]["each"]
    assert [group["rows"] for group in groups] == [40, 40]
