"""Another way of getting intervals and tests is one class, which every view then follows."""

import numpy as np
import pytest

from engine.base.text import Joined
from engine.evaluation.comparison.paired_tests import compare
from engine.evaluation.groups.breakdown import split_into_groups
from engine.evaluation.statistic import Proportion
from engine.evaluation.uncertainty.independent import Method, Uncertainty
from engine.settings import Decision, ModelColumns


class Widest(Uncertainty):
    methods = Uncertainty().methods | {Proportion: Method(Joined("widest"), lambda *_: (0, 1))}

    def discordance_effect(self, rows, differences):
        return 1e9

    def group_p(self, share, group, everyone):
        return 0.0


@pytest.fixture
def evaluation(judged, two_models, monkeypatch):
    monkeypatch.setattr("engine.evaluation.result.choose_uncertainty", lambda *_: Widest())
    return judged(two_models(0) | {"site": np.arange(300) % 2}, [ModelColumns("p", "s"), ModelColumns("q", "t")])


def test_every_proportion_follows_the_choice_and_keeps_its_value(evaluation):
    shown = evaluation.shown
    group = split_into_groups(shown, "site").groups[0]
    moved = shown.deciding(Decision.at(0.3))
    for estimate in (
        shown.metric("npv"),
        shown.per_class[1]["precision"],
        group.estimates["accuracy"],
        moved.metric("npv"),
    ):
        assert (estimate.interval, str(estimate.method)) == ((0, 1), "widest")
    assert shown.metric("accuracy").value == shown.matrix.right / 300
    assert str(shown.metric("auc").method) == "DeLong's method"


def test_paired_and_group_tests_follow_the_choice(evaluation):
    assert compare(evaluation)[0].mcnemar.p > 0.5
    assert all(group.stands_out for group in split_into_groups(evaluation.shown, "site").groups)
