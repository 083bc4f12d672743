import numpy as np
import pandas as pd

from engine.features.calibration.feature import CalibrationFeature
from tests.gui.user import BIOPSIES, cells


def turn_to(user, view):
    bar = user.work.curves.bar
    user.click(bar, at=bar.tabRect([feature.key for feature in user.work.curves.features].index(view)).center())


def test_each_view_is_explained_and_the_bands_ks_and_gains_share_a_page(biopsies):
    tab, said = biopsies.work.curves, {}
    biopsies.tab(tab)
    for view in (feature.key for feature in tab.features if feature(biopsies.state.analysis).applies):
        turn_to(biopsies, view)
        said[view] = tab.blocks.sentence.text()
    assert "average precision is 0.713" in said["precision_recall"]
    assert len(set(said.values())) == len(said) == 5

    tab = biopsies.work.curves
    biopsies.tab(tab)
    turn_to(biopsies, "bands")
    (shown,) = tab.blocks.rows
    for place, key in enumerate(["score_bands", "ks", "gains_and_lift"]):
        biopsies.click(tab.charts, at=tab.charts.tabRect(place).center())
        assert (shown.chart.chart.key, shown.grid.title.text()) == (key, "Score bands")
    assert "KS is 0.605" in biopsies.words() and "a lift of 4.20" in biopsies.words()


def test_a_field_puts_away_pages_and_goals(biopsies):
    def offered():
        biopsies.tab(biopsies.work.cutoff)
        biopsies.settle()
        bar, goals = biopsies.work.curves.bar, biopsies.work.cutoff.goal.kind
        return {*map(bar.tabText, range(bar.count())), *map(goals.itemText, range(goals.count()))}

    fields = biopsies.window.commands.field.fields
    general = offered()
    fields["laboratory"].trigger()
    assert {"Bands, KS and gains", "Best F1"} <= general - offered()
    assert "Score bands" in offered()
    biopsies.window.commands.field.fields["credit"].trigger()
    assert "Decision curve" in general - offered()


def test_typed_edges_make_the_bands_and_bad_ones_are_refused(biopsies):
    tab, rows = biopsies.work.curves, pd.read_csv(BIOPSIES).dropna()
    biopsies.tab(tab)
    turn_to(biopsies, "bands")
    assert len(cells(tab.blocks.rows[0].grid.table)) == 10
    biopsies.type(tab.edges, "0,5; 0.2")
    counts = np.bincount(np.digitize(rows.score_a, [0.2, 0.5]))[::-1].astype(str)
    expected = [list(pair) for pair in zip(["≥ 0.5", "0.2 to < 0.5", "< 0.2"], counts, strict=True)]
    assert [line[:2] for line in cells(tab.blocks.rows[0].grid.table)] == expected
    biopsies.type(tab.edges, "0.5 high")
    assert "“high” is not a number" in biopsies.words() and len(cells(tab.blocks.rows[0].grid.table)) == 3


def test_the_overview_and_the_calibration_page_agree_on_risks_that_are_off(user, table_file):
    random = np.random.default_rng(0)
    risk = random.uniform(0.02, 0.4, 500).round(3)
    user.drop(
        table_file(pd.DataFrame({"truth": 1 * (random.random(500) < 2 * risk), "risk": risk}).to_csv(index=False))
    )
    assert "The risks are too low" in user.words(user.work.overview)
    user.tab(user.work.curves)
    user.work.curves.turn_to(CalibrationFeature)
    user.settle()
    assert user.work.curves.blocks.sentence.text().startswith("The risks are too low")


def test_a_risk_from_0_to_100_is_calibrated_after_one_click(user, table_file):
    user.drop(table_file("truth,risk\n" + "".join(f"{int(n % 10 < n / 10)},{n}.5\n" for n in range(100))))
    user.tab(user.work.curves)
    user.work.curves.turn_to(CalibrationFeature)
    user.settle()
    user.click("It is a percentage")
    assert "The risks predict 50 " in user.words()


def test_a_measurement_under_1_is_read_as_a_probability_after_one_click(user, table_file):
    user.drop(table_file("truth,ratio\n" + "".join(f"{int(n % 10 < n / 10)},{n / 100}\n" for n in range(100))))
    assert not user.window.state.analysis.evaluation.shown.model.gives_probabilities
    user.click("Read as probabilities")
    assert user.window.state.analysis.evaluation.shown.model.gives_probabilities
