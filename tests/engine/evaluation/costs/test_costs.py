"""Costs and counts as people save, type and paste them."""

import pytest

from engine.api.opening import open_typed
from engine.base.problems import Problem
from engine.data.numbers import TwoReadings
from engine.data.source import Source
from engine.evaluation.costs.cost_input import costs_from_source, entered_costs
from engine.evaluation.costs.cost_matrix import cost_matrix
from engine.features.sidebar.matrix_draft import MatrixDraft
from engine.settings import Costs, LabelRules, TypedMatrices

WORDS = {"y": ["sim", "sim", "não", "não"], "p": ["sim", "não", "sim", "não"]}
DIGITS = {"y": [1, 1, 0, 0], "p": [1, 0, 1, 0]}


def as_matrix(costs, evaluation):
    return cost_matrix(costs, evaluation.classes.names, evaluation.settings.setup.labels).tolist()


def from_file(lines, evaluation):
    source = Source("costs.csv", lines.replace("|", "\n").encode())
    return as_matrix(costs_from_source(source, evaluation), evaluation)


@pytest.mark.parametrize(
    ("columns", "lines"),
    [
        (WORDS, "real,sim,não|sim,-1,20.5|não,2,0"),
        (WORDS, ";Não; SIM |NÃO;0;2|Sim;20,5;-1"),
        (WORDS, "real,talvez,sim,não|talvez,0,7,7|sim,7,-1,20.5|não,7,2,0"),
        (DIGITS, ",0,1|0,0,2|1,20.5,-1"),
        (DIGITS, "y,1.0,0.0|FALSE,2,0|TRUE,-1,20.5"),
    ],
)
def test_costs_belong_to_labels_in_any_order_and_spelling(judged, columns, lines):
    assert from_file(lines, judged(columns)) == [[-1, 20.5], [2, 0]]


def test_a_cost_file_may_use_the_labels_from_before_a_renaming(judged):
    evaluation = judged(DIGITS, labels=LabelRules((("1", "sick"), ("0", "well"))))
    assert from_file("y,0,1|0,0,2|1,20,0", evaluation) == [[0, 20], [2, 0]]


def test_a_file_with_one_class_needs_no_costs_for_a_class_that_it_lacks(judged):
    assert from_file("y,a,b|a,3,1|b,1,0", judged({"y": "aa", "p": "aa"}))[0][0] == 3


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("real,sim,talvez|sim,0,5|talvez,1,0", "no costs for “não”"),
        ("real,sim,não|sim,0,5|SIM,0,6|não,1,0", "“sim” twice"),
        ("real,sim,não|sim,0,muito|não,1,0", "line 2.*“muito”"),
        ("real,sim,não|sim,,5|não,1,0", "line 2.*is empty"),
        ("real,sim,não|sim,0,inf|não,1,0", "too large"),
        ("real;sim;não|sim;0;1.500|não;1;0", "two ways"),
    ],
)
def test_a_bad_cost_file_is_refused_by_name(judged, lines, cause):
    with pytest.raises(Problem, match=cause):
        from_file(lines, judged(WORDS))


@pytest.mark.parametrize(
    ("entered", "wanted"),
    [
        ("1,5", [[0, 1.5], [1, 0]]),
        ("-1.5", [[0, -1.5], [1, 0]]),
        ("7\n8\n", [[0, 7], [1, 8]]),
        ("0\t1\r\n5\t0\r\n", [[0, 1], [5, 0]]),
        ("\t0\t1\n0\t0\t2\n1\t20\t0", [[0, 20], [2, 0]]),
    ],
)
def test_typed_and_pasted_costs(judged, entered, wanted):
    evaluation = judged(DIGITS)
    assert as_matrix(entered_costs(Costs(), evaluation, entered, (0, 1)), evaluation) == wanted


def test_a_doubtful_or_bad_entry_changes_nothing_until_it_is_settled(judged):
    evaluation = judged(DIGITS)
    with pytest.raises(TwoReadings):
        entered_costs(Costs(), evaluation, "1.500", (0, 1))
    assert [entered_costs(Costs(), evaluation, "1.500", (0, 1), way).cells[0][2] for way in (0, 1)] == [1.5, 1500]
    for entered in ("much", "", "1\t2\t3"):
        with pytest.raises(Problem):
            entered_costs(Costs(), evaluation, entered, (0, 1))


def test_merged_classes_do_not_inherit_the_cost_of_confusing_them():
    costs = Costs((("a", "b", 9.0), ("b", "c", 4.0)))
    assert cost_matrix(costs, ["a", "c"], LabelRules((("b", "a"),))).tolist() == [[0, 4], [1, 0]]


@pytest.mark.parametrize(("miss", "alarm"), [(1, False), (20, True)])
def test_with_own_costs_the_model_must_beat_every_fixed_answer(judged, miss, alarm):
    columns = {"y": [1] * 10 + [0] * 30, "p": [1] * 8 + [0] * 32}
    codes = [finding.code for finding in judged(columns, costs=[("1", "0", miss)]).findings()]
    assert ("no_better_than_majority" in codes) == alarm


def test_a_typed_matrix_gives_what_its_rows_would(judged):
    draft = MatrixDraft.of(None)
    draft.enter(0, "9.990\t15\n10\t35", (0, 0))
    with pytest.raises(Problem, match="not a count"):
        draft.enter(0, "1\t2\n3\t-4", (0, 0))
    typed = open_typed(draft.typed()).evaluation.shown
    y, p = ["Yes"] * 10_005 + ["No"] * 45, ["Yes"] * 9990 + ["No"] * 15 + ["Yes"] * 10 + ["No"] * 35
    assert typed.metric("mcc").interval == judged({"y": y, "p": p}).shown.metric("mcc").interval


@pytest.mark.parametrize(
    ("classes", "counts", "cause"),
    [(("a", "A "), ((1, 2), (3, 4)), "name of its own"), (("a", "b"), ((0, 0), (0, 0)), "no counts")],
)
def test_a_bad_typed_matrix_is_refused(classes, counts, cause):
    with pytest.raises(Problem, match=cause):
        open_typed(TypedMatrices(classes, (("M", counts),)))
