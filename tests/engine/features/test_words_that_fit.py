"""Words and numbers fit the reader's field, language and page."""

import numpy as np
import pytest

import engine
from engine.analysis import analyse
from engine.api.arguments import parse_command, split_language
from engine.api.syntax import parse_goal
from engine.base.number_format import Number
from engine.base.problems import Question
from engine.base.vocabulary import worded
from engine.data.roles import resolve_columns
from engine.data.table import Table
from engine.evaluation.wording import describe_rule
from engine.features.derived.feature import CombinedTestsFeature
from engine.features.methods.paragraph import common_methods
from engine.features.outputs.document import build_document
from engine.features.prevalence import PrevalenceFeature
from engine.features.short_names import short_model_names
from engine.settings import Decision, DerivedModel, Setup, TreeSettings

SICK = (np.arange(60) % 2).astype(int)
MARKERS = {"y": SICK, "s": np.arange(60) + 30 * SICK, "t": np.arange(60)[::-1] + 30 * SICK}


@pytest.mark.parametrize("field", ["general", "laboratory", "credit"])
def test_the_methods_name_no_metric_that_the_field_puts_away(analysed, field):
    analysis = analysed(MARKERS, prevalence=0.1)
    with worded("en", field):
        methods = " ".join(map(str, (*common_methods(analysis), *PrevalenceFeature(analysis).methods())))
    assert ("F1" in methods, "Matthews" in methods) == (field != "laboratory", field != "credit")


def two_tests(analysed, kind, decision):
    both = DerivedModel(kind, ("s", "t"), "with")
    return analysed(MARKERS, decisions=[(name, decision) for name in "st"], derived_models=(both,))


def test_two_tests_that_flag_no_one_are_each_named(analysed):
    *_, either = two_tests(analysed, "parallel", Decision.at(None)).evaluation.model_results
    assert str(describe_rule(either)) == "either “s” (which flags no one) or “t” (which flags no one)"


@pytest.mark.parametrize("goal", [("flag_at_most", 6), ("flag_share", 0.1)])
def test_two_tests_in_parallel_say_that_they_exceed_a_limit(analysed, goal):
    analysis = two_tests(analysed, "parallel", Decision.aiming(*goal))
    (warning,) = CombinedTestsFeature(analysis).cautions
    assert warning.code == "flag_limit_exceeded" and "“s with t” flags 12 cases" in str(warning.text)
    assert str(warning.text) in [str(block.text) for block in build_document(analysis).blocks(type(warning))]
    assert not CombinedTestsFeature(two_tests(analysed, "series", Decision.aiming(*goal))).cautions


def test_a_choice_is_taken_in_any_letter_case():
    _, options = parse_command("learn", ["a.csv", "--method", "Logistic", "--field", "LABORATORY"])
    assert (options.method, options.field) == ("logistic", "laboratory")
    assert split_language(["--language", "PT_br"]) == ("pt_BR", [])
    assert parse_goal("Flag-At-Most=5") == parse_goal("flag-at-most=5")
    aim = {"metric": "sensitivity", "expected": 0.95, "mark": 0.9}
    assert engine.plan(**aim, interval="Exact") == engine.plan(**aim, interval="exact")


def test_a_tiny_coefficient_is_written_in_decimals():
    with worded("pt_BR"):
        assert [str(Number(value, "factor")) for value in (4.52e-5, -9.996e-4)] == ["0,0000452", "-0,00100"]


def test_the_question_about_the_true_class_lists_no_id():
    table = Table.of({"patient_id": np.arange(60), "day": [f"D{at}" for at in range(60)], "y": SICK})
    with pytest.raises(Question, match="Choose among “y”"):
        resolve_columns(table, Setup())


def test_the_column_of_folds_has_the_reader_s_language_and_is_found_in_any(analysed):
    first = analysed(MARKERS)
    with worded("pt_BR"):
        grown = analyse(first.inputs, first.settings.with_learning(TreeSettings("y", name="ID3")), first)
    assert grown.evaluation.cases.table.column("ID3 fold").name == "Partição (ID3)"


def test_long_names_of_models_stay_apart_when_shortened():
    names = [f"Serum concentration after twelve hours of {what} by a sensitive assay" for what in ("iron", "zinc")]
    assert list(short_model_names([*names, "Age"]).values()) == [
        "…hours of iron by a sensitive assay",
        "…hours of zinc by a sensitive assay",
        "Age",
    ]
