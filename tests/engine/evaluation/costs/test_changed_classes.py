"""Costs follow the classes when these are merged, parted or renamed, or else they are asked about."""

import numpy as np
import pytest

import engine
from engine.analysis import analyse, open_analysis
from engine.base.findings import Doubt
from engine.base.problems import Problem
from engine.data.source import Source
from engine.evaluation.costs.cost_matrix import with_costs
from engine.settings import Costs
from engine.workflow.editing import renaming, with_positive
from engine.workflow.next_file import open_next
from main import main

MISS = Costs((("sick", "healthy", 50.0),))


def month(*classes):
    lines = [f"{name},{0.8 - 0.2 * place + step / 100}" for place, name in enumerate(classes) for step in range(4)]
    return Source("month.csv", "\n".join(["truth,score", *lines]).encode())


def priced(source, costs):
    opened = open_analysis(source)
    return analyse(opened.inputs, opened.settings.but(costs=costs), opened)


def answered(analysis, place):
    assert isinstance(analysis.question, Doubt) and analysis.evaluation is None
    return analyse(analysis.inputs, analysis.question.answers[place].does(analysis.settings), analysis)


@pytest.fixture
def three_classes(saved_as_csv):
    draw = np.random.default_rng(3)
    truth = draw.choice(["sick", "healthy", "other"], 200)
    score = np.round(1 / (1 + np.exp(-draw.normal(np.where(truth == "sick", 1, -1)))), 3)
    predicted = np.where(score > 0.5, "sick", np.where(truth == "other", "other", "healthy"))
    path = saved_as_csv({"truth": truth, "score": score, "predicted": predicted})
    sick = truth == "sick"
    least = min(100 * np.sum(sick & (score < cutoff)) + np.sum(~sick & (score >= cutoff)) for cutoff in score)
    return path, least


def cost_file(saved_as_csv, taken_for_other):
    return saved_as_csv(f"t,sick,healthy,other|sick,0,100,{taken_for_other}|healthy,1,0,1|other,1,1,0", "costs.csv")


def total_cost(result):
    (model,) = result["models"].values()
    return model["metrics"]["total_cost"]["value"]


def saved_with(path, costs):
    saved = path.with_suffix(".gabarito")
    assert main(["evaluate", str(path), "--positive", "sick", "--costs", str(costs), "--save", str(saved)]) == 0
    return saved


def test_the_cheapest_cut_off_against_the_rest_uses_the_costs_of_its_classes(three_classes, saved_as_csv):
    path, least = three_classes
    costs = cost_file(saved_as_csv, 100)
    assert total_cost(engine.evaluate(saved_with(path, costs), goal="cheapest")) == least
    assert total_cost(engine.evaluate(path, positive="sick", costs=costs, goal="cheapest")) == least


def test_classes_with_unlike_costs_are_not_merged_until_costs_are_given_for_the_rest(three_classes, saved_as_csv):
    path, least = three_classes
    saved = saved_with(path, cost_file(saved_as_csv, 7))
    with pytest.raises(Problem, match=r"(?s)costs differ.*--costs"):
        engine.evaluate(saved, goal="cheapest")
    two_way = saved_as_csv("t,sick,≠ sick|sick,0,100|≠ sick,1,0", "two.csv")
    assert total_cost(engine.evaluate(saved, goal="cheapest", costs=two_way)) == least


def test_a_third_class_in_the_next_file_is_asked_about():
    next_month = open_next(month("sick", "healthy", "other"), priced(month("sick", "healthy"), MISS))
    assert next_month.inherited
    assert answered(next_month, 0).evaluation.costs.tolist() == [[0, 50], [1, 0]]
    assert answered(next_month, 1).evaluation.costs.tolist() == [[0, 1], [1, 0]]


def test_a_class_under_another_name_in_the_next_file_is_asked_about():
    next_month = open_next(month("sick", "well"), priced(month("sick", "healthy"), MISS))
    assert answered(next_month, 0).evaluation.costs.tolist() == [[0, 50], [1, 0]]
    unpriced = answered(next_month, 1)
    assert unpriced.evaluation.costs.tolist() == [[0, 1], [1, 0]]
    assert open_next(month("sick", "healthy"), unpriced).evaluation.costs[0, 1] == 50


def test_the_costs_of_the_rest_hold_for_each_of_its_classes_and_through_a_new_name():
    merged = priced(month("sick", "healthy", "other"), Costs((("sick", "≠ sick", 50.0), ("≠ sick", "≠ sick", -2.0))))
    assert open_next(month("sick", "healthy"), merged).evaluation.costs.tolist() == [[0, 50], [1, -2]]
    renamed = analyse(merged.inputs, renaming(merged.settings, ["sick"], "ill", "sick"), merged)
    assert renamed.evaluation.costs.tolist() == [[0, 50], [1, -2]]


def test_the_cost_typed_last_holds_whether_it_was_for_the_rest_or_for_one_of_its_classes():
    costs = with_costs(MISS, [("sick", "≠ sick", 70, "70")])
    assert priced(month("sick", "healthy"), costs).evaluation.costs[0, 1] == 70
    costs = with_costs(costs, [("sick", "healthy", 90, "90")])
    assert priced(month("sick", "healthy"), costs).evaluation.costs[0, 1] == 90
    merged = priced(month("sick", "healthy", "other"), costs)
    assert [answered(merged, place).evaluation.costs[0, 1] for place in (0, 1)] == [90, 70]


def test_each_class_looked_for_keeps_its_own_costs_against_the_rest():
    costs = Costs((("sick", "≠ sick", 50.0), ("other", "≠ other", 9.0)))
    sick = priced(month("sick", "healthy", "other"), costs)
    other = analyse(sick.inputs, with_positive(sick.settings, "other"), sick)
    assert sick.evaluation.costs.tolist() == [[0, 50], [1, 0]]
    assert other.evaluation.costs.tolist() == [[0, 9], [1, 0]]


def test_a_month_with_one_class_keeps_the_cost_of_a_miss():
    first = priced(month("cracked", "intact"), Costs((("cracked", "intact", 50.0),)))
    assert open_next(month("cracked"), first).evaluation.costs[0, 1] == 50
