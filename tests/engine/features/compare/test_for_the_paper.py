"""The table of markers, the rule-out table and the figure of several curves, as a paper gets them."""

import re

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint

from engine.analysis import analyse
from engine.base.vocabulary import worded
from engine.evaluation.cutoffs.grey_zone import grey_zone, held_out_zone
from engine.evaluation.tuning import held_out_estimate
from engine.features.compare.feature import CompareFeature
from engine.features.grey_zone.feature import GreyZoneFeature
from engine.features.overview.roc import models_roc_chart
from engine.report.clipboard import for_clipboard
from engine.report.pictures import ONE_COLUMN, compose
from engine.settings import Decision, FigureChoices, ModelColumns, TwoCutoffs

SICK = np.arange(120) % 3 == 0


@pytest.fixture
def ranked(analysed):
    def rank(markers, **settings):
        """Return the columns m0, m1 and so on, each a better marker than the one before, and their analysis."""
        random = np.random.default_rng(0)
        names = [f"m{at}" for at in range(markers)]
        columns = {
            name: np.round(20 + (1 + at / 4) * SICK + random.normal(size=120), 2) for at, name in enumerate(names)
        }
        models = [ModelColumns(score=name) for name in names]
        return columns, analysed(columns | {"y": SICK.astype(int)}, models, **settings)

    return rank


def by_title(grid, name):
    (row,) = [row for row in grid.rows if str(row[0]) == name]
    return dict(zip(map(str, grid.header), row, strict=True))


def test_a_tuned_cutoff_has_its_cross_validated_rates_first_and_a_given_one_its_own(ranked):
    columns, analysis = ranked(3, decisions=(("m1", Decision.at(20.5)),))
    grid = CompareFeature(analysis).described.models
    tuned = by_title(grid, "m0")
    given = by_title(grid, "m1")
    model = analysis.evaluation.model_results[0]
    assert list(tuned)[:6] == ["Marker", "n", "AUC", "Cut-off", "Sensitivity", "Specificity"] and len(tuned) == 8
    assert (tuned["n"].value, tuned["AUC"].value) == (120, approx(roc_auc_score(SICK, columns["m0"])))
    cutoff = float(str(tuned["Cut-off"]).removeprefix("≥ "))
    assert tuned["Sensitivity, apparent"].value == approx((columns["m0"][SICK] >= cutoff).mean())
    assert tuned["Sensitivity"].value == held_out_estimate(model, "sensitivity").value
    assert tuned["Sensitivity"].interval is None and given["Sensitivity, apparent"] == ""
    caught = (columns["m1"][SICK] >= 20.5).sum()
    assert given["Sensitivity"].interval == approx(proportion_confint(caught, 40, method="wilson"))
    assert "“m1”: Cut-off set by the analyst." in str(grid.note)
    assert "Cut-off chosen on these rows (highest Youden's index)." in str(grid.note)


@pytest.mark.parametrize(("language", "mark", "percent"), [("en", ".", "1033;0.0%"), ("pt_BR", ",", "1046;0,0%")])
def test_the_table_is_copied_as_it_is_printed(ranked, language, mark, percent):
    with worded(language):
        plain, html = for_clipboard(CompareFeature(ranked(3)[1]).described.models, ".")
    figure = rf"0\{mark}\d{{3}}"
    assert re.fullmatch(rf"{figure} \({figure}–{figure}\)", plain.split("\n")[1].split("\t")[2])
    assert html.count("<th ") == 8 and 'width="100%"' in html
    assert html.count(f'sdnum="1033;{percent}"') == 6


@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_the_rule_out_table_gives_each_cutoffs_rates(ranked, prevalence):
    columns, first = ranked(1, prevalence=prevalence)
    analysis = analyse(first.inputs, first.settings.with_two_cutoffs("m0", TwoCutoffs.aiming(0.9, 0.9)), first)
    grid = GreyZoneFeature(analysis).grid()
    zone = grey_zone(analysis.evaluation.shown)
    validated = held_out_zone(zone)
    is_out = columns["m0"] < zone.rule_out
    is_in = columns["m0"] >= zone.rule_in
    share = prevalence or 1 / 3
    for name, missed, cleared in (
        ("Ruled out", is_out[SICK].sum(), is_out[~SICK].sum()),
        ("Ruled out, cross-validated", validated.missed, validated.ruled_out - validated.missed),
    ):
        npv = 1 / (1 + share * missed / 40 / ((1 - share) * cleared / 80))
        rates = [by_title(grid, name)[title].value for title in ("Sensitivity", "Specificity", "NPV")]
        assert rates == approx([1 - missed / 40, cleared / 80, npv])
    ruled_in = by_title(grid, "Ruled in")
    assert ruled_in["Sensitivity"].value == approx(is_in[SICK].mean())
    assert ruled_in["Specificity"].interval == approx(proportion_confint((~is_in[~SICK]).sum(), 80, method="wilson"))
    assert str(grid.rows[0][0]) == "Ruled out, cross-validated"


def test_every_picked_curve_is_named_and_has_its_own_symbol(ranked):
    _, analysis = ranked(14)
    picked = tuple(f"m{at}" for at in range(12))
    chart = models_roc_chart(analysis.evaluation.model_results, picked)
    figure = compose(chart, FigureChoices(width=ONE_COLUMN, grey=True), None, None).figure
    (legend,) = figure.findobj(lambda artist: hasattr(artist, "legend_handles"))
    assert {text.get_text().split(":")[0] for text in legend.texts} == {*picked, "chance"}
    assert len({line.get_marker() for line in legend.legend_handles}) == 13


def test_a_model_that_is_removed_is_no_longer_picked(ranked):
    settings = ranked(3, curves=("m0", "m2"))[1].settings
    assert settings.with_models(settings.setup.models[1:]).curves == ("m2",)
