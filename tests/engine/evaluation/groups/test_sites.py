"""Two groups' AUCs get a p-value, and the groups' calibration curves share a chart."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from pytest import approx
from scipy.special import expit
from scipy.stats import norm

import engine
from engine.api.options import Options
from engine.api.run import run
from engine.features.charts.theme import LIGHT
from engine.features.groups.feature import GroupsFeature


def two_sites():
    random = np.random.default_rng(5)
    sick = np.arange(400) % 3 == 0
    is_south = np.arange(400) >= 220
    marker = (10 + random.normal(size=400) + np.where(is_south, 0.8, 1.4) * sick).round(1)
    return pd.DataFrame({"truth": sick * 1, "marker": marker, "site": np.where(is_south, "south", "north")})


def auc_difference(table, **options):
    return engine.evaluate(table, truth="truth", score="marker", group="site", **options)["groups"]["differences"][
        "auc"
    ]


def slow_delong(rows):
    sick, well = (rows.marker[rows.truth == truth].to_numpy() for truth in (1, 0))
    wins = (sick[:, None] > well) + (sick[:, None] == well) / 2
    return wins.mean(), wins.mean(axis=1).var(ddof=1) / len(sick) + wins.mean(axis=0).var(ddof=1) / len(well)


def test_independent_groups_get_the_unpaired_test_of_delong():
    table = two_sites()
    (north, of_north), (south, of_south) = (slow_delong(rows) for _, rows in table.groupby("site"))
    error = np.sqrt(of_north + of_south)
    low, high = norm.interval(0.95, south - north, error)
    wanted = {"value": south - north, "low": low, "high": high, "p": 2 * norm.sf(abs(south - north) / error)}
    assert auc_difference(table) == approx(wanted)
    counted = table.groupby(["site", "truth", "marker"]).size().rename("n").reset_index()
    assert auc_difference(counted, count="n") == approx(wanted)


def test_subjects_in_both_groups_are_paired_and_copies_add_nothing():
    north = two_sites().query("site == 'north'").assign(patient=range(220))
    noise = np.random.default_rng(1).normal(0, 0.2, 220)
    both = pd.concat([north, north.assign(site="south", marker=north.marker + noise - 0.2 * north.truth)])
    assert auc_difference(both, subject="patient")["p"] < 0.001
    assert auc_difference(both.drop(columns="patient"))["p"] > 0.2
    once = two_sites().assign(patient=range(400))
    assert auc_difference(pd.concat([once] * 3), subject="patient")["p"] == approx(auc_difference(once)["p"], rel=0.2)


def described(tmp_path, sizes, score="risk"):
    random = np.random.default_rng(2)
    site = np.repeat(np.arange(len(sizes)), sizes)
    logit = random.normal(-1, 1, len(site))
    truth = random.random(len(site)) < expit(logit - 1.2 * (site == 1))
    values = expit(logit).round(4) if score == "risk" else (10 + logit).round(2)
    pd.DataFrame({"truth": truth * 1, score: values, "site": [f"s{n}" for n in site]}).to_csv(tmp_path / "t.csv")
    analysis = run(tmp_path / "t.csv", Options(truth="truth", score=score, group="site"), learning=False)
    return GroupsFeature(analysis).describe("site")


def test_each_site_has_its_curve_and_a_small_one_only_its_point(tmp_path):
    figure = Figure()
    described(tmp_path, (900, 900, 6)).calibration.draw(figure, LIGHT)
    (axes,) = figure.axes
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["s0", "s1", "s2 (no curve)", "ideal"]
    right, too_high = (line.get_xydata() for line in axes.lines if len(line.get_xdata()) > 2)
    assert np.interp(0.3, *right.T) == approx(0.3, abs=0.05)
    assert np.interp(0.3, *too_high.T) == approx(expit(np.log(3 / 7) - 1.2), abs=0.05)


def test_many_sites_are_thinned_and_a_marker_has_no_calibration(tmp_path):
    assert "7 of the 9" in str(described(tmp_path, [60] * 9).calibration.title)
    found = described(tmp_path, (200, 200), "marker")
    assert found.calibration is None
    assert [row[2].value for row in found.differences.rows if row[2]] == [found.groups.auc_p]
