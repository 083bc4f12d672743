"""No sentence judges by a default, speaks of costs that were never typed, or repeats itself for each model."""

import re

import numpy as np
import pytest

from engine.evaluation.cutoffs.rounding import short_cutoff
from engine.evaluation.wording import describe_rule
from engine.features.overview.findings import findings_to_show
from engine.features.overview.summary import summary
from engine.report.terminal import readable_summary
from engine.settings import Decision, ModelColumns, TreeSettings


@pytest.fixture
def rare():
    random, y = np.random.default_rng(0), (np.arange(2000) % 20 == 0).astype(int)
    return {"y": y, "s": 1 / (1 + np.exp(3.5 - 1.2 * y - random.standard_normal(2000)))}


def codes(evaluation):
    return [finding.code for finding in findings_to_show(evaluation)]


def test_nothing_speaks_of_cost_until_it_is_typed(analysed, two_models):
    columns = two_models(0) | {"site": np.arange(300) % 3}
    options = {"group_by": "site", "prevalence": 0.1, "decisions": (("p", Decision.aiming("youden")),)}
    assert not re.findall(r"(?i).{30}(?:cost|cheap|sav(?:e|ing)).{30}", readable_summary(analysed(columns, **options)))
    assert "Total cost" in readable_summary(analysed(columns, costs=[("1", "0", 5.0)], **options))


def test_neither_a_screening_cutoff_nor_a_default_one_is_scolded(judged, rare):
    for decision in (Decision.aiming("sensitivity", 0.95), Decision.at(0.02), Decision()):
        assert "no_better_than_majority" not in codes(judged(rare, decisions=(("s", decision),)))
    assert "cutoff_is_default" in codes(judged(rare))
    assert "default cut-off" in str(summary(judged(rare).shown))
    assert "no_better_than_majority" not in codes(judged({"y": rare["y"], "p": (rare["s"] > 0.025).astype(int)}))
    assert "no_better_than_majority" in codes(judged({"y": rare["y"], "p": np.arange(2000) % 3 // 2}))


def test_a_useless_score_is_not_called_reversed(judged, rare):
    noise = judged({"y": rare["y"], "s": np.random.default_rng(1).random(2000) * 50})
    flipped = judged({"y": rare["y"], "s": -np.random.default_rng(1).random(2000) * 50})
    for evaluation in (noise, flipped):
        assert "score_reversed" not in codes(evaluation) and "no_better_than_chance" in codes(evaluation)


def test_flagging_everyone_is_never_offered(judged):
    evaluation = judged({"y": [1, 0, 1, 0, 1], "s": [0.9, 0.6, 0.7, 0.2, 0.1]}, costs=[("1", "0", 50.0)])
    assert evaluation.shown.cheapest_step == 5
    assert "cheaper_cutoff" not in codes(evaluation)
    assert "no cut-off does better than always answering “y = 1”" in str(evaluation.findings()[0].text)


def test_a_thing_is_said_once_for_all_the_models(judged, rare):
    columns = {"y": rare["y"]} | {name: 10 * rare["s"] + place for place, name in enumerate("abc")}
    found = judged(columns, [ModelColumns(score=name) for name in "abc"]).findings()
    assert [str(finding.text) for finding in found] == [
        "The cut-off was chosen on these same rows, so its numbers are optimistic."
    ]


@pytest.mark.parametrize("lower", [False, True])
def test_a_cutoff_has_the_fewest_digits_that_give_the_same_matrix(judged, lower):
    random = np.random.default_rng(0)
    columns = {"y": np.arange(60) % 2, "s": random.standard_normal(60) * 10.0 ** random.integers(-6, 4, 60)}
    sweep = judged(columns, [ModelColumns(score="s", lower_is_positive=lower)]).shown.cutoff_sweep

    def flagged(cutoff):
        return list(columns["s"] <= cutoff if lower else columns["s"] >= cutoff)

    for score in columns["s"]:
        short = short_cutoff(sweep, score)
        assert flagged(short) == flagged(score)
        decimals = len(np.format_float_positional(short, trim="-").partition(".")[2])
        coarser = [way(score * 10 ** (decimals - 1)) / 10 ** (decimals - 1) for way in (np.floor, np.ceil)]
        assert not decimals or all(flagged(value) != flagged(score) for value in coarser if value)


def test_a_found_cutoff_is_shortened_and_a_typed_one_is_not(judged):
    columns = {"y": [0, 0, 1, 1], "s": [0.1, 0.125, 7 / 48, 0.5]}
    rules = [judged(columns, decisions=(("s", d),)).shown for d in (Decision.aiming("youden"), Decision.at(0.1375))]
    assert [str(describe_rule(shown)) for shown in rules] == ["“s” ≥ 0.14 (Youden's best)", "“s” ≥ 0.1375"]


def test_repeated_validation_is_headed_by_its_mean(analysed, two_models):
    analysis = analysed(two_models(0, rows=80), [], tree=TreeSettings("y", repeats=3, max_depth=2))
    mean = analysis.tree.validated.over_repeats.mean
    assert readable_summary(analysis).startswith(f"The mean accuracy over 3 repeats is {mean:.1%}")
