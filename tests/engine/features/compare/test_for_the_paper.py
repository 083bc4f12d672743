"""The table of markers, the rule-out table and the figure of several curves, as a paper gets them."""

import re

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint

from engine.analysis import analyse
from engine.base.number_format import Number
from engine.base.text import Text
from engine.base.vocabulary import worded
from engine.evaluation.cutoffs.grey_zone import grey_zone, held_out_zone
from engine.evaluation.tuning import held_out_estimate
from engine.features.blocks import Grid
from engine.features.compare.feature import CompareFeature
from engine.features.grey_zone.wording import three_way_grid
from engine.features.logistic.feature import LogisticFeature
from engine.features.methods.paragraph import common_methods
from engine.features.outputs.document import build_document
from engine.features.overview.roc import models_roc_chart
from engine.features.sidebar.display_names import model_names, with_model_named
from engine.report.clipboard import for_clipboard
from engine.report.contents import names_by_part
from engine.report.pictures import ONE_COLUMN, compose
from engine.settings import Decision, DerivedModel, FigureChoices, ModelColumns, TwoCutoffs
from engine.workflow.combining import combining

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
    assert "“m1”: cut-off set by the analyst." in str(grid.note)
    assert "cut-off chosen on these rows (highest Youden's index)." in str(grid.note)


def test_the_brief_table_lacks_only_the_apparent_rates(ranked):
    described = CompareFeature(ranked(3)[1]).described
    brief = described.models_in_brief
    assert [list(map(str, row)) for row in brief.rows] == [list(map(str, row[:-2])) for row in described.models.rows]
    assert "are cross-validated" in str(brief.note) and "Apparent" not in str(brief.note)


@pytest.mark.parametrize(("language", "mark"), [("en", "."), ("pt_BR", ",")])
def test_the_table_is_copied_as_it_is_printed(ranked, language, mark):
    with worded(language):
        plain, html = for_clipboard(CompareFeature(ranked(3)[1]).described.models, ".")
    figure = rf"0\{mark}\d{{3}}"
    assert re.fullmatch(rf"{figure} \({figure}–{figure}\)", plain.split("\n")[1].split("\t")[2])
    assert html.count("<th ") == 8 and 'width="100%"' in html
    assert re.findall(r'sdval="([^"]*)" sdnum="[^"%]*"', html) == ["120.0"] * 3


def test_a_printed_percentage_is_a_number_for_calc_and_excel():
    grid = Grid("rates", Text("Models"), ("rate",), [[Number(0.85, "percent")]], is_for_a_paper=True)
    assert re.search(
        r'x:num="0.85" sdval="0.85" sdnum="1033;1033;0.00%"><span[^>]*>85.0%<', for_clipboard(grid, ".")[1]
    )


@pytest.mark.parametrize(
    ("zoned", "tables"), [(["m1"], {"grey_zone": "m1"}), (["m2", "m0"], {"grey_zone": "m0", "grey_zone_2": "m2"})]
)
def test_the_report_has_the_zone_of_a_marker_that_is_not_on_show(ranked, zoned, tables):
    _, first = ranked(3)
    settings = first.settings.but(shown_model="m0")
    for name in zoned:
        settings = settings.with_two_cutoffs(name, TwoCutoffs.aiming(0.9, 0.9))
    document = build_document(analyse(first.inputs, settings, first), scope="brief")
    assert {grid.key: grid.header[1] for grid in document.blocks(Grid) if "grey" in grid.key} == tables
    files = [f"{key}.{kind}" for key in tables for kind in ("png", "csv")]
    assert names_by_part(document, localised=False)["grey_zone"] == files
    assert f"“{zoned[0]}”: the limits of the grey zone" in " ".join(map(str, document.blocks(Text)))


@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_the_rule_out_table_gives_each_cutoffs_rates(ranked, prevalence):
    columns, first = ranked(1, prevalence=prevalence)
    analysis = analyse(first.inputs, first.settings.with_two_cutoffs("m0", TwoCutoffs.aiming(0.9, 0.9)), first)
    zone = grey_zone(analysis.evaluation.shown)
    grid = three_way_grid(zone)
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


def with_combination(analysis):
    return analyse(analysis.inputs, combining(analysis, ["m0", "m1"], chosen_beforehand=True), analysis)


def named(analysis, identity, name):
    return analyse(analysis.inputs, with_model_named(analysis.settings, identity, name), analysis)


def test_the_table_and_the_methods_say_how_a_combination_and_its_markers_were_judged(ranked):
    analysis = with_combination(ranked(4)[1])
    grid = CompareFeature(analysis).described.models
    assert str(by_title(grid, "Combination")["Decided by"]) == "probability ≥ 0.5"
    assert "“Combination”: judged on cases left out of its fit" in str(grid.note)
    assert "All but “Combination”: cut-off chosen on these rows" in str(grid.note)
    assert "Each of those cut-offs maximised Youden's index." in map(str, common_methods(analysis))


@pytest.mark.parametrize("name", ["Panel", "m0", "y"])
def test_a_combination_made_in_portuguese_is_renamed_for_a_paper_in_english(ranked, name):
    with worded("pt_BR"):
        analysis = with_combination(ranked(2)[1])
    combination = model_names(analysis)[0]
    assert (combination.own, combination.given) == ("Combination", "Combinação")
    renamed = named(named(analysis, combination.identity, name), "m1", "Ferritin")
    shown = renamed.evaluation.shown
    assert shown.name.startswith(name) and shown.metric("auc").value == analysis.evaluation.shown.metric("auc").value
    assert len({result.name for result in renamed.evaluation.model_results}) == 3
    _, odds, *_ = LogisticFeature(renamed).blocks()
    assert [str(row[0]) for row in odds.rows] == ["Intercept", "m0", "Ferritin"]
    assert named(renamed, combination.identity, "").evaluation.shown.name == "Combination"


def test_two_tests_together_are_named_and_not_said_to_be_ranked(analysed):
    slips = np.arange(120) % 10
    columns = {"y": SICK, "p": SICK ^ (slips == 0), "q": SICK ^ (slips == 1)}
    either = DerivedModel("parallel", ("p", "q"), "ou")
    analysis = analysed({name: cells.astype(int) for name, cells in columns.items()}, derived_models=(either,))
    assert model_names(analysis)[-1].own == "p ou q"
    grid = CompareFeature(named(analysis, either.identity, "Either")).described.models
    assert by_title(grid, "Either")["Sensitivity"].value == 1
    assert str(grid.title) == "Models, with 95% intervals"


def test_a_model_that_is_removed_is_no_longer_picked(ranked):
    settings = ranked(3, curves=("m0", "m2"))[1].settings
    assert settings.with_models(settings.setup.models[1:]).curves == ("m2",)
