"""Whether a score gains money in the place of today's policy."""

import numpy as np

from engine.analysis import Inputs, analyse_table
from engine.data.table import Table
from engine.features.policy.feature import PolicyFeature
from engine.settings import Costs, Decision, ModelColumns, ModelSettings, Settings, Setup
from tests.benchmarks.conclusions.study import false_at_most, found_at_least, labels

_LOAN = Costs((("yes", "no", 5.0), ("no", "yes", 0.0), ("no", "no", -1.0)))
_CUTOFF = 0.5
_GIVEN = Decision.at(_CUTOFF)


def _swap_gains(random, separation_today, separation, decision=_GIVEN):
    """Return whether a gain is claimed for a score, over a policy that cuts a score of its own at `_CUTOFF`."""
    is_bad = random.random(800) < 0.2
    today, score = random.standard_normal((2, 800)) + np.outer([separation_today, separation], is_bad)
    table = Table.of({"truth": labels(is_bad), "policy": labels(today >= _CUTOFF), "score": score.round(4)})
    setup = Setup("truth", (ModelColumns("policy"), ModelColumns(score="score")), positive="yes")
    by_model = (("score", ModelSettings(decision)),)
    settings = Settings(setup=setup, costs=_LOAN, field="credit", by_model=by_model)
    return PolicyFeature(analyse_table(Inputs(), table, settings)).swaps.gain.is_supported


@false_at_most(0.05, "saves")
def a_swap_for_a_score_as_good_as_the_policy(random):
    return _swap_gains(random, 1.0, 1.0)


@found_at_least(0.9, "saves")
def a_swap_for_a_much_better_score(random):
    return _swap_gains(random, 0.5, 2.0)


@false_at_most(0.05, "saves")
def as_many_as_today_by_a_score_as_good_as_the_policy(random):
    return _swap_gains(random, 1.0, 1.0, Decision.aiming("as_today"))


@false_at_most(0.05, "saves")
def the_cheapest_cutoff_of_a_score_as_good_as_the_policy(random):
    """At this separation and these costs, the policy's cut-off is within 0.03 of the cheapest."""
    return _swap_gains(random, 1.3, 1.3, Decision.aiming("cheapest"))


@found_at_least(0.9, "saves")
def as_many_as_today_by_a_much_better_score(random):
    return _swap_gains(random, 0.5, 2.0, Decision.aiming("as_today"))
