"""What is claimed for a cut-off that the same rows chose, and whether those rows are known again."""

import numpy as np
from scipy.special import ndtr

from engine.analysis import Inputs, analyse_table
from engine.data.table import Table
from engine.evaluation.saving import saving
from engine.settings import Costs, Decision, ModelColumns, Settings, Setup
from tests.benchmarks.conclusions.study import evaluate, false_at_most, first_model, found_at_least, labels

_SETTINGS = Settings(setup=Setup("truth", (ModelColumns(score="marker"),), "yes"))
_DEAR_MISS = Costs((("yes", "no", 4.0),))


def _markers(random, size, separation, share=0.2):
    is_positive = random.random(size) < share
    return labels(is_positive), 10 + random.normal(size=size) + separation * is_positive


def _shown(truth, marker, decision, costs=_SETTINGS.costs):
    settings = _SETTINGS.but(costs=costs).deciding("marker", decision)
    return analyse_table(Inputs(), Table.of({"truth": truth, "marker": marker}), settings).evaluation.shown


@false_at_most(0.01, "passes")
def a_cutoff_tuned_to_the_mark_passes_it(random):
    truth, marker = _markers(random, 60, 1.5, share=0.5)
    result = evaluate(truth, {"marker": marker}, score="marker", goal="sensitivity=0.95", require="sensitivity>=0.95")
    return first_model(result)["criteria"][0]["met"]


@false_at_most(0.05, "saves")
def noise_at_its_cheapest_cutoff(random):
    return saving(_shown(*_markers(random, 200, 0), Decision.aiming("cheapest"), _DEAR_MISS)).is_supported


@false_at_most(0.025, "saves")
def noise_at_a_given_cutoff(random):
    return saving(_shown(*_markers(random, 200, 0), Decision.at(10), _DEAR_MISS)).is_supported


@found_at_least(0.85, "saves")
def a_fair_marker_at_its_cheapest_cutoff(random):
    return saving(_shown(*_markers(random, 400, 1.2), Decision.aiming("cheapest"), _DEAR_MISS)).is_supported


@false_at_most(0.025, "saves")
def a_weak_marker_is_said_to_save_at_a_cutoff_that_loses(random):
    shown = _shown(*_markers(random, 300, 0.3, share=0.3), Decision.aiming("cheapest"), _DEAR_MISS)
    caught, false_alarms = ndtr(np.array([10.3, 10]) - (shown.rule.cutoff or np.inf))
    cost = 0.3 * 4 * (1 - caught) + 0.7 * false_alarms
    return saving(shown).is_supported and cost >= 0.7  # what flagging everyone costs


def _coarse_or_fine(random):
    """Draw a sample of any size, whose scores are grades, whole numbers or have decimals."""
    size = int(random.choice([40, 200, 2000]))
    steps = int(random.choice([1, 10, 1000]))

    def draw():
        truth, marker = _markers(random, size, 1.5, share=0.4)
        return truth, np.round(marker * steps)

    return draw


def _is_taken_for_other_rows(first, second):
    chosen = _shown(*first, Decision()).choosing(10)
    return not _shown(*second, chosen).rule.is_tuned


@false_at_most(0.01, "passes")
def edited_and_extended_rows_may_verify_their_own_cutoff(random):
    draw = _coarse_or_fine(random)
    first = draw()
    truth, marker = (np.concatenate([later, own[1:]]) for own, later in zip(first, draw(), strict=True))
    marker[-5] += 1
    return _is_taken_for_other_rows(first, (truth, marker))


@found_at_least(0.95, "passes")
def new_rows_may_verify_a_kept_cutoff(random):
    draw = _coarse_or_fine(random)
    return _is_taken_for_other_rows(draw(), draw())
