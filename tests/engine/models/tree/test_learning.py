import numpy as np
import pytest

from engine.base.problems import Problem
from engine.base.progress import Cancelled
from engine.data.table import Table
from engine.models import validation
from engine.models.fitted import LearningTask
from engine.models.tree.learning import learn_tree
from engine.models.tree.rules import BranchCondition, rules
from engine.models.tree.split_explanation import explain_split
from engine.models.validation_result import FoldScore
from engine.settings import Costs, LabelRules, Settings, Setup, TreeSettings
from engine.settings.tree import Edit


def codes(fitted):
    return {finding.code for finding in fitted.findings}


def answers(fitted):
    return fitted.table.column(fitted.answer_columns[0].predicted).cells.to_pylist()


def test_the_loans_as_worked_by_hand(learn, example):
    fitted = learn(example("emprestimo"), "empréstimo")
    root, tree = explain_split(fitted, 0), fitted.tree
    assert root.group.entropy == pytest.approx(0.940286, abs=1e-6)
    gains = {candidate.attribute.name: round(candidate.gain, 3) for candidate in root.candidates}
    assert gains == {"montante": 0.247, "idade": 0.050, "salário": 0.152, "conta": 0.048}
    assert tree.split_attribute(tree.follow([("montante", "médio")])).name == "salário"
    assert tree.split_attribute(tree.follow([("montante", "alto")])).name == "conta"
    assert (tree.leaves, fitted.training) == (5, FoldScore(14, 14))
    assert explain_split(fitted, tree.follow([("montante", "médio")])).rows.tolist() == [0, 1, 7, 8, 10]


def test_the_loans_get_five_of_their_seven_test_rows(learn, example):
    fitted = learn(example("emprestimo"), "empréstimo", "test", test=example("emprestimo_teste"))
    assert fitted.validated.score == FoldScore(5, 7)
    assert answers(fitted) == fitted.table.column("predito").cells.to_pylist()


def test_a_number_may_be_asked_twice_or_taken_as_categories(learn):
    table = {"x": ["0,1", "0,2", "0,2", "0,7", ""], "y": "uvvuv"}
    tree = learn(table).tree
    assert [conditions["x"] for _, conditions in rules(tree)] == [
        BranchCondition("x", at_most=0.15),
        BranchCondition("x", above=0.15, at_most=0.45),
        BranchCondition("x", above=0.45),
        BranchCondition("x", missing=True),
    ]
    assert learn(table, as_categories=("x",)).tree.depth == 1


@pytest.mark.parametrize("pair", [("1", "1.0000000000000002"), ("5", "inf"), ("-inf", "5"), ("-inf", "inf")])
def test_any_two_different_numbers_can_be_told_apart(learn, pair):
    assert learn({"x": pair * 2, "y": "uvuv"}).validated.score == FoldScore(4, 4)


def test_stray_words_and_declared_markers_in_a_number_are_missing(learn):
    cells = [*(f"{n}.5" for n in range(30)), "oops", "-999"]
    fitted = learn({"x": cells, "y": "u" * 30 + "vv"}, attribute_rules=(("x", LabelRules(missing=("-999",))),))
    assert [c["x"] for _, c in rules(fitted.tree)][-1] == BranchCondition("x", missing=True)
    assert fitted.tree.nodes.sizes[fitted.tree.follow([("x", None)])] == 2
    assert "words_among_numbers" in codes(fitted)


def test_a_tree_deeper_than_the_recursion_limit(learn):
    fitted = learn({"x": np.arange(1100) + 0.5, "y": "uv" * 550})
    assert (fitted.tree.depth, fitted.validated.score) == (1099, FoldScore(1100, 1100))
    assert len(list(rules(fitted.tree))) == 1100


def test_many_values_and_many_classes(learn):
    fitted = learn({"a": [f"v{n // 2}" for n in range(3000)], "y": [f"k{n // 10}" for n in range(3000)]})
    assert (fitted.tree.leaves, fitted.training.accuracy) == (1500, 1)
    assert fitted.answer_columns[0].class_scores == ()


def test_an_unseen_value_gets_the_nodes_answer_and_is_counted(learn):
    test = {" Y": ["YES", "no", "maybe", ""], "COLOUR": ["green", " Blue", "", "red"]}
    fitted = learn({"colour": ["red", "red", "blue"], "y": ["yes", "yes", "no"]}, validation="test", test=test)
    assert answers(fitted) == ["yes", "no", "yes", ""]
    assert (fitted.truth, fitted.validated.score) == (" Y", FoldScore(2, 3))
    assert str(next(f.text for f in fitted.findings if f.code == "unseen_values")).startswith("2 rows")


def test_added_columns_never_take_a_users_name_and_survive_renaming(learn):
    swap = LabelRules(renames=(("u", "v"), ("v", "u")))
    fitted = learn({"id3": "ppqqq", "y": ["u", "u", "v", "v", "NA"]}, rules=swap)
    assert fitted.answer_columns[0].predicted == "ID3 (2)"
    assert answers(fitted) == ["u", "u", "v", "v", ""]
    assert (fitted.rows_used, fitted.rows_skipped) == (4, 1)
    assert "rows_skipped" in codes(fitted)


def test_only_what_changed_is_done_again(noisy):
    settings, setup = TreeSettings("y"), Setup()
    first = learn_tree(LearningTask(noisy, setup), settings)
    assert learn_tree(LearningTask(noisy, setup, Costs((("yes", "no", 1.0),))), settings, first) is first
    costs = Costs((("yes", "no", 50.0),))
    for changed in (settings, settings.but(chosen_depth=1), settings.but(seed=2), settings.but(min_leaf=9)):
        again = learn_tree(LearningTask(noisy, setup, costs), changed, first)
        assert answers(again) == answers(learn_tree(LearningTask(noisy, setup, costs), changed))
        assert (again.grown is first.grown) == (changed.min_leaf == 1)
        assert (again.validation is first.validation) == (changed.but(chosen_depth=None) == settings)
        assert learn_tree(LearningTask(noisy, setup, costs), changed, again) is again


def test_a_run_reports_progress_and_can_be_cancelled(noisy):
    def checkpoint(doing, done=None):
        if "Validating" in str(doing) and done > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        learn_tree(LearningTask(noisy), TreeSettings("y", validation="loo"), None, checkpoint)


def test_an_edited_tree_is_not_cross_validated_and_says_why(learn, example):
    edits = (Edit((), "idade"), Edit((("idade", "jovem"),), None), Edit((("gone", "x"),), None))
    fitted = learn(example("emprestimo"), "empréstimo", "cv", edits=edits)
    assert (fitted.method, fitted.tree.split_attribute(0).name) == ("training", "idade")
    assert fitted.tree.split_attribute(fitted.tree.follow([("idade", "jovem")])) is None
    assert {"edited_by_hand", "edits_do_not_fit"} <= codes(fitted)
    remedy = next(f.remedy for f in fitted.findings if f.code == "edited_by_hand")
    assert remedy.does(Settings(tree=fitted.settings)).tree.edits == ()


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ({"y": "uvuv"}, {}, "no attribute"),
        ({"a": "pppp", "y": "uvuv"}, {}, "same value in “a”"),
        ({"a": "pqrs", "y": "uvuv"}, {}, "mostly differ"),
        ({"a": "pqpq", "y": "uuuu"}, {}, "only one class"),
        ({"a": "pqpq", "y": [""] * 4}, {}, "empty"),
        ({"a": "pq" * 4, "y": np.arange(8) * 1.7}, {}, "continuous"),
        ({"a": "pq" * 4, "y": "abcdefgh"}, {}, "different on every row"),
        ({"a": "pq" * 2001, "y": [f"k{n // 2}" for n in range(4002)]}, {}, "more than 2,000"),
        ({"a": "pqpq", "y": "uvuv"}, {"ignored": ("b",)}, "no column “b”"),
        ({"a": "pqpq", "y": "uvuv"}, {"validation": "cv"}, r"more folds \(10\) than rows \(4\)"),
        ({"a": "pqpq", "y": "uvuv"}, {"validation": "cv", "folds": 1}, "at least 2 folds"),
        ({"a": "pqpq", "y": "uvuv"}, {"validation": "cv", "folds": 2, "repeats": 0}, "repeats"),
        ({"a": "pqpq", "y": "uvuv"}, {"validation": "holdout", "seed": -1}, "seed"),
        ({"a": "pqpq", "y": "uvuv"}, {"validation": "test"}, "Choose the test file"),
        ({"a": "pqpq", "y": "uvuv"}, {"validation": "test", "test": {"y": "u"}}, "lacks the column “a”"),
        ({"a": "pqpq", "y": "uvuv"}, {"validation": "test", "test": {"a": "p"}}, "lacks the column “y”"),
        ({"a": "1212", "y": "uvuv"}, {"validation": "test", "test": {"a": "p", "y": "u"}}, "only words"),
    ],
)
def test_bad_input_names_its_cause(learn, table, options, cause):
    with pytest.raises(Problem, match=cause):
        learn(Table.of(table), **options)


@pytest.mark.parametrize(
    ("cells", "threshold"), [(["70K", "90 k", "125K", "1.2M"], 107_500), (["800", "900", "1.1K", "2K"], 1000)]
)
def test_thousands_written_with_a_letter_are_numbers(learn, cells, threshold):
    assert learn({"income": cells, "y": "uuvv"}).tree.nodes.threshold[0] == threshold


@pytest.mark.parametrize("cells", [("1K", "2B"), ("<=50K", ">50K"), ("<30", ">=30"), ("2", ">2")])
def test_codes_and_bands_stay_categories(learn, cells):
    assert learn({"a": cells * 3, "y": "uv" * 3}).tree.attributes[0].categories == cells


def test_a_typed_threshold_is_used_and_its_gain_shown(learn):
    fitted = learn({"x": [1, 2, 3, 5], "y": "uuvv"}, edits=(Edit((), "x", 1.25),))
    assert (fitted.tree.nodes.threshold[0], fitted.tree.nodes.sizes[1:3].tolist()) == (1.25, [1, 3])
    assert explain_split(fitted, 0).candidates[0].gain == pytest.approx(0.311278)


def test_a_long_validation_says_its_time_before_the_first_fold(noisy, monkeypatch):
    monkeypatch.setattr(validation, "SECONDS_WORTH_SAYING", 1e-9)
    monkeypatch.setattr(validation, "_ROWS_AT_ONCE", 1)
    said = []
    learn_tree(LearningTask(noisy), TreeSettings("y", folds=2), None, lambda doing, _=None: said.append(doing))
    assert next(str(text) for text in said if "Validating" in str(text)).startswith("Validating: fold 1 of 2, about")
