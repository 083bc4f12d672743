"""The one way to a conclusion, and a quick form of the leading simulated studies.

CI runs the quick form of them all: `python -m tests.benchmarks.conclusions --quick`.
"""

from typing import get_args

import pytest

from engine.base.text import Text
from engine.evaluation.conclusions.conclusion import STOPPED_BY, Flaw, Kind, Obstacle, Verdict, conclude
from tests.benchmarks.conclusions.study import all_studies

TUNED = Obstacle(Flaw.TUNED_HERE, Text("tuned"))
LEAK = Obstacle(Flaw.LEAK, Text("leak"))


def test_every_kind_says_what_stops_it():
    assert set(STOPPED_BY) == set(get_args(Kind))


def test_every_kind_is_simulated_both_where_it_is_false_and_where_it_is_true():
    simulated = {(study.kind, study.is_true) for study in all_studies()}
    assert simulated >= {(kind, is_true) for kind in get_args(Kind) for is_true in (False, True)}


def test_without_an_obstacle_the_evidence_decides():
    assert conclude("passes", 0.9, [], supports=True).is_supported
    assert conclude("passes", 0.9, [], supports=False).verdict is Verdict.UNDECIDED
    assert conclude("passes", 0.9, [], supports=False, contradicts=True).verdict is Verdict.CONTRADICTED


def test_the_gravest_obstacle_outranks_the_evidence_and_is_the_reason():
    conclusion = conclude("passes", 0.9, [TUNED, LEAK], supports=True)
    assert (conclusion.verdict, conclusion.reason, conclusion.evidence) == (Verdict.NOT_VERIFIABLE, LEAK.reason, 0.9)


def test_an_obstacle_stops_only_the_kinds_that_it_bears_on():
    assert conclude("changed", 0.9, [TUNED], supports=True).is_supported


def leading_studies():
    """For each kind of conclusion, the first study where it is false and the first where it is true."""
    firsts = {}
    for study in all_studies():
        firsts.setdefault((study.kind, study.is_true), study)
    return list(firsts.values())


@pytest.mark.parametrize("study", leading_studies(), ids=lambda study: study.name)
def test_a_simulated_study_keeps_its_limit(study):
    assert study.holds(study.count(study.quick_runs), study.quick_runs)
