import re

import numpy as np
import pytest

import engine
from engine.analysis import analyse
from engine.evaluation.comparison.paired_tests import compare
from engine.evaluation.comparison.winner import judge_pairs
from engine.features.compare.side_by_side import side_by_side
from engine.settings import Decision, ModelColumns
from engine.workflow.suggestions import suggest

ANSWERS = {"y": np.repeat([1, 0], [200, 800]), "p": np.repeat([1, 0], [120, 880]), "q": np.repeat([1, 0], [400, 600])}


def compared(evaluation):
    return side_by_side(evaluation, judge_pairs(compare(evaluation)))


def said(evaluation):
    return str(compared(evaluation).paragraph)


def markers(**separations):
    random, y = np.random.default_rng(0), np.arange(200) % 2
    return {"y": y} | {
        name: np.round(20 + gap * y + random.standard_normal(200), 2) for name, gap in separations.items()
    }


def test_the_sentence_names_its_question(judged, two_models):
    columns = two_models(0, rows=3000)
    assert said(judged(columns)).startswith("“s” is better than “t”: it ranks the cases better (AUC: ")
    assert said(judged(columns | {"q": columns["p"], "t": columns["s"]})).startswith("These rows cannot tell “s” and")
    assert "flatters" in said(judged(columns, decisions=(("q", Decision.aiming("youden")),)))


def test_a_test_that_points_the_other_way_is_mentioned(judged):
    sentences = said(judged(ANSWERS, costs=[("1", "0", 20.0)]))
    assert sentences.startswith("“q” is better than “p”: it does better by your costs")
    assert "However, “p” has the higher specificity (specificity: 100.0% against 75.0%" in sentences
    assert "handful" not in sentences
    assert "cannot tell" in said(judged(ANSWERS | {"p": np.repeat([1, 0], [198, 802])}, costs=[("1", "0", 500.0)]))


def test_a_winner_that_is_no_better_than_no_model(judged):
    columns = ANSWERS | {"p": np.arange(1000) % 2, "q": 1 - ANSWERS["y"]}
    assert "Even “p” is no better than giving every case the same answer." in said(judged(columns))


def test_one_click_turns_every_marker_that_runs_downwards(analysed):
    columns = markers(a=0.8, b=-2, c=-0.7, d=0)
    analysis = analysed(columns, [ModelColumns(score=name) for name in "abcd"])
    before = compared(analysis.evaluation)
    assert str(before.headline) == "No verdict until the directions of “b” and “c” are settled."
    (finding,) = [found for found in analysis.evaluation.findings() if found.code == "score_reversed"]
    after = compared(analyse(analysis.inputs, finding.remedy.does(analysis.settings), analysis).evaluation)
    assert [row[0] for row in after.models.rows] == [row[0] for row in before.models.rows]
    directions = {"b": "reversed?", "a": "higher", "c": "reversed?", "d": "higher, unclear"}
    assert {row[0]: str(row[3]) for row in before.models.rows} == directions
    assert {row[0]: str(row[3])[0] for row in after.models.rows} == {"b": "≤", "a": "≥", "c": "≤", "d": "≥"}
    assert str(after.headline).startswith("By AUC, “b” (") and not after.findings
    raw, corrected = ([row[place].value for row in after.pairs.rows] for place in (4, 5))
    assert len(raw) == 6 and min(corrected) == 6 * min(raw)


def test_every_measurement_is_a_marker_and_no_record_is(analysed):
    columns = markers(**dict.fromkeys(("Prothrombin time (s)", "Body mass index", "Weight", "Blood loss", "time"), 1))
    numbers = np.random.default_rng(0).permutation(200)
    columns |= {"Platelets": 150 + 3 * numbers, "patient": numbers, "sample id": 7 * numbers, "risk": numbers / 200}
    offered = suggest(analysed(columns, [ModelColumns(score="risk")])).to_rank
    assert [m.score for m in offered] == [
        "Prothrombin time (s)",
        "Body mass index",
        "Weight",
        "Blood loss",
        "Platelets",
    ]


def test_markers_are_ranked_and_turned_by_options(saved_as_csv):
    file = saved_as_csv(markers(a=0.5, b=-2, c=0))
    assert engine.evaluate(file, truth="y", all_markers=True)["comparisons"]["a|b"]["better"] is None
    pairs = engine.evaluate(file, truth="y", all_markers=True, reverse="B")["comparisons"]
    assert len(pairs) == 3 and (pairs["a|b"]["better"], pairs["a|b"]["decided_by"]) == ("b", "auc")
    with pytest.raises(engine.Problem, match="“z” is not one of the scores"):
        engine.evaluate(file, truth="y", score="a", reverse="z")


def test_models_on_different_rows_show_their_numbers_of_cases(judged):
    columns = markers(a=1, b=1)
    columns["b"] = [""] * 150 + [str(value) for value in columns["b"][150:]]
    result = compared(judged(columns, [ModelColumns(score=name) for name in "ab"]))
    assert [(row[0], row[1].value) for row in result.models.rows] == [("a", 200), ("b", 50)]
    assert "That is on the 50 cases that both have." in str(result.paragraph)


def test_a_trade_is_stated_and_costs_are_offered(judged):
    result = compared(judged(ANSWERS))
    assert str(result.headline) == (
        "It is a trade: “q” is ahead on sensitivity, and “p” on specificity "
        "(sensitivity: 100.0% against 60.0%, p < 0.001; specificity: 75.0% against 100.0%, p < 0.001)."
    )
    assert "what each kind of mistake costs" in str(result.paragraph)
    assert [row[3].value for row in result.rates.rows] == [-0.4, 0.25]
    assert "Only “q” flags 280 cases (“y = 1”: 80)." in str(result.rates.note)


def test_the_best_of_many_useless_markers_is_not_given_its_flattering_figure(judged):
    columns = markers(**dict.fromkeys("abcdefghijkl", 0))
    sentence = str(compared(judged(columns, [ModelColumns(score=name) for name in "abcdefghijkl"])).headline)
    expected, seen = map(float, re.search(r"about ([\d.]+) on new cases; ([\d.]+) here", sentence).groups())
    assert expected < seen - 0.02
    assert "as the best of 12" in sentence and "not clearly better than a coin toss" in sentence
