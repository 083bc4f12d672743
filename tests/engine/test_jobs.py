"""The laboratory's and the lender's tables, with their own names and habits."""

import numpy as np
import pytest

from engine.analysis import analyse, open_analysis
from engine.api.opening import open_example
from engine.base.language import LANGUAGES
from engine.base.vocabulary import worded
from engine.data.source import Source
from engine.features.overview.summary import summary
from engine.settings import ModelColumns, TreeSettings
from engine.workflow.editing import reading_as_percent
from engine.workflow.examples import EXAMPLES, example_path
from engine.workflow.suggestions import suggest
from tests.invented_examples import invented_files

DRAW = np.random.default_rng(0)
RISKS = DRAW.integers(10, 900, 200) / 10
HAPPENED = np.where(DRAW.random(200) < RISKS / 100, "S", "N")
SEXES = DRAW.choice(["F", "M"], 200)


def opened(columns):
    lines = [list(columns), *zip(*columns.values(), strict=True)]
    return open_analysis(Source("table.csv", "\n".join(";".join(map(str, line)) for line in lines).encode()))


def example(key):
    return open_example(next(example for example in EXAMPLES if example.key == key))


def test_the_invented_files_are_those_that_their_seeds_give():
    for name, text in invented_files().items():
        assert example_path(name).read_text(encoding="utf-8") == text


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_invented_examples_open_in_their_field_with_the_guides_numbers(language):
    with worded(language):
        sepsis, credit = example("sepsis"), example("credit")
        assert (sepsis.settings.field, credit.settings.field) == ("laboratory", "credit")
        assert "subjects_repeat" in [finding.code for finding in sepsis.evaluation.findings()]
        assert round(sepsis.evaluation.shown.metric("auc").value, 3) == 0.824
        assert [round(credit.evaluation.shown.metric(key).value, 3) for key in ("ks", "gini")] == [0.449, 0.552]


@pytest.mark.parametrize("name", ["Dx final", "final_diagnosis", "Diag.", "Over 90", "ever60_m6", "BAD"])
def test_a_fields_name_for_the_true_class_is_known(name):
    assert opened({name: HAPPENED, "sex": SEXES, "level": RISKS}).settings.setup.truth == name


@pytest.mark.parametrize("name", ["Prontuário", "patient"])
def test_a_record_number_is_no_marker(name):
    numbers = DRAW.integers(1000, 1500, 200)
    analysis = opened({"Dx": HAPPENED, name: numbers, "ALT": RISKS, "AST": RISKS[::-1]})
    assert {model.score for model in suggest(analysis).to_rank} == {"ALT", "AST"}


def test_a_risk_from_0_to_100_gives_what_its_probability_gives():
    percent = opened({"truth": HAPPENED, "risk": RISKS})
    read = analyse(percent.inputs, reading_as_percent(percent), percent)
    plain = opened({"truth": HAPPENED, "risk": (RISKS / 100).round(3)})
    for key in ("brier", "calibration_slope", "sensitivity"):
        assert read.evaluation.shown.metric(key).value == plain.evaluation.shown.metric(key).value is not None
    assert reading_as_percent(read) is reading_as_percent(opened({"truth": HAPPENED, "risk": RISKS * 9})) is None


def test_a_score_that_runs_backwards_is_told_that_alone():
    analysis = opened({"truth": HAPPENED, "score": 1000 - 10 * RISKS})
    assert analysis.settings.setup.models[0].but(id="") == ModelColumns(score="score")
    assert str(summary(analysis.evaluation.shown)).startswith("As it is read now, “score” points away from “S”.")
    assert [finding.code for finding in analysis.evaluation.findings()] == ["score_reversed"]


def test_a_tree_passes_over_serial_numbers_that_jump_between_files():
    table = opened({"proposal": [*range(800, 950), *range(7000, 7050)], "risk": RISKS, "truth": HAPPENED})
    grown = analyse(table.inputs, table.settings.but(tree=TreeSettings("truth", validation="training")), table)
    assert grown.tree.data.unfit == {"proposal": "identifier"}
