"""Typing the prevalence and the population of real use."""

import pandas as pd

from tests.gui.user import BIOPSIES, metrics


def test_the_prevalence_and_the_population_reach_the_results(biopsies):
    user, panel = biopsies, biopsies.work.real_use
    assert not panel.population.isVisible()
    user.type(panel.prevalence, "1 in 100")
    assert panel.prevalence.text() == "1%"
    precision = f"{0.54 * 0.01 / (0.54 * 0.01 + 15 / 400 * 0.99):.1%}"
    assert precision in str(metrics(user))
    user.type(panel.population, "50.000")
    user.tab(user.work.cutoff)
    assert "in 50,000 cases it would catch 270 of 500" in user.work.cutoff.prevalence_effect.text()
    user.type(panel.prevalence, " ")
    assert user.state.shown.weights is None


def test_a_bare_number_under_1_is_asked_about(biopsies):
    user, panel = biopsies, biopsies.work.real_use
    user.type(panel.prevalence, "0,5")
    assert user.state.settings.prevalence is None
    user.click("0.5%", panel)
    assert user.state.settings.prevalence == 0.005


def test_the_goals_follow_the_prevalence(biopsies):
    user, tab = biopsies, biopsies.work.cutoff
    user.tab(tab)
    user.type_cell(user.work.costs.table, 0, 1, "20")
    user.aim_at("cheapest")
    user.type(user.work.real_use.prevalence, "2")
    rows = pd.read_csv(BIOPSIES).dropna()
    sick, healthy = (rows.score_a[rows.diagnosis == label] for label in ("sick", "healthy"))
    best = min(rows.score_a, key=lambda cut: (0.02 * 20 * (sick < cut).mean() + 0.98 * (healthy >= cut).mean(), -cut))
    assert user.state.shown.rule.cutoff == best
    user.pick(tab.goal.kind, "Share flagged of at most")
    user.type(tab.goal.share, "5")
    cutoff = user.state.shown.rule.cutoff
    assert 0.04 < 0.02 * (sick >= cutoff).mean() + 0.98 * (healthy >= cutoff).mean() <= 0.05
