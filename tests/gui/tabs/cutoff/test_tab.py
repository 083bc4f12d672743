import pandas as pd

from tests.gui.user import BIOPSIES


def test_dragging_on_the_chart_moves_the_roc_point(biopsies):
    work = biopsies.work
    biopsies.tab(work.cutoff)
    biopsies.drag(work.cutoff.chart, (0.5, 0.5), (0.2, 0.5))
    assert abs(float(work.decision.cutoff.text()) - 0.2) < 0.01
    biopsies.tab(work.overview)
    assert (
        work.overview.roc.canvas.live.artists[0].get_ydata()[0] == biopsies.state.evaluation.shown.one_vs_rest.tp / 100
    )


def test_another_prevalence(biopsies):
    tab = biopsies.work.cutoff
    biopsies.tab(tab)
    biopsies.type(tab.prevalence, "1")
    assert f"precision would be {0.54 * 0.01 / (0.54 * 0.01 + 15 / 400 * 0.99):.1%}" in tab.prevalence_effect.text()


def test_the_cheapest_cut_off_for_another_prevalence_is_one_click(biopsies):
    user, tab = biopsies, biopsies.work.cutoff
    user.tab(tab)
    user.type_cell(user.work.costs.table, 0, 1, "20")
    user.click(user.work.decision.cheapest)
    user.type(tab.prevalence, "2")
    user.click("Use it")
    rows = pd.read_csv(BIOPSIES).dropna()
    sick, healthy = (rows.score_a[rows.diagnosis == label] for label in ("sick", "healthy"))
    best = min(rows.score_a, key=lambda cut: (0.02 * 20 * (sick < cut).mean() + 0.98 * (healthy >= cut).mean(), -cut))
    assert (rows.score_a >= float(user.work.decision.cutoff.text())).equals(rows.score_a >= best)
    assert "cheapest where 2.0% are positive" in tab.savings.text()
