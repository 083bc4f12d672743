"""A cut-off that these rows chose: what is said of it, and how its rows are remembered."""

import numpy as np
import pytest

from engine.analysis import Inputs, analyse, open_analysis
from engine.api.opening import open_file, reopen
from engine.data.source import Source
from engine.evaluation.criteria import judge, parse_criterion
from engine.evaluation.cutoffs.cross_validation import cross_validated_cutoff
from engine.evaluation.cutoffs.grey_zone import grey_zone, held_out_zone
from engine.evaluation.saving import saving
from engine.evaluation.tuning import held_out
from engine.features.cutoff.advice import savings
from engine.features.cutoff.slider import typed_decision
from engine.features.grey_zone.wording import grey_zone_sentence
from engine.features.methods.paragraph import common_methods
from engine.features.overview.metrics import metric_lines
from engine.features.overview.summary import summary
from engine.settings import Condition, Costs, Decision, Goal, TwoCutoffs
from engine.storage.saved_analysis import save_analysis
from engine.workflow.editing import preparing
from engine.workflow.next_file import open_next
from engine.workflow.second_file import adding_file

GOAL = Decision.aiming("sensitivity", 0.9)
MARK = [parse_criterion("sensitivity>=0.6")]
FINE, COARSE = 100, 1  # steps of the score in one standard deviation


def lines(seed, steps=FINE):
    random = np.random.default_rng(seed)
    sick = random.random(120) < 0.4
    scores = np.round(steps * (10 + random.normal(size=120) + 1.5 * sick))
    return [
        f"B{seed}-{row},{'sick' if sick[row] else 'well'},{scores[row]:.0f},{'xy'[row % 2]}{seed}" for row in range(120)
    ]


def content(rows):
    return "\n".join(["barcode,truth,score,site", *rows]).encode()


def changed(analysis, settings):
    return analyse(analysis.inputs, settings, analysis)


def deciding(analysis, decision):
    return changed(analysis, analysis.settings.deciding("score", decision))


def tuned(rows):
    return deciding(open_analysis(Source("first.csv", content(rows))), GOAL)


def passes(analysis):
    return judge(analysis.evaluation.shown, MARK)[0].met


def methods(analysis):
    return " ".join(map(str, common_methods(analysis)))


@pytest.mark.parametrize("steps", [FINE, COARSE])
@pytest.mark.parametrize(
    "edit",
    [
        lambda rows: ["B0" + rows[0][2:], *rows[1:]],
        lambda rows: [rows[0].replace("well", "sick"), *rows[2:]],
        lambda rows: sorted(rows, key=lambda row: row.split(",")[1]),
    ],
    ids=["a barcode corrected", "a class corrected and a row deleted", "sorted"],
)
def test_reloading_a_corrected_file_does_not_verify_its_own_cutoff(tmp_path, steps, edit):
    path = tmp_path / "study.csv"
    path.write_bytes(content(lines(1, steps)))
    first = deciding(open_file(path), GOAL)
    path.write_bytes(content(edit(lines(1, steps))))
    again = reopen(first.inputs, first.settings, shown=first)
    assert again.evaluation.shown.rule.kept_from == GOAL.goal
    assert not passes(again)
    assert "beforehand" not in methods(again) and "optimistic" in methods(again)


@pytest.mark.parametrize("steps", [FINE, COARSE])
def test_only_other_rows_verify_a_kept_cutoff(steps):
    first = tuned(lines(1, steps))
    second = open_next(Source("second.csv", content(lines(2, steps))), first)
    assert passes(second) and "selected beforehand" in methods(second)
    assert not passes(open_next(Source("first again.csv", content(lines(1, steps))), second))

    both = analyse(*adding_file(first, Source("second.csv", content(lines(2, steps)))), first)
    assert not passes(both)
    assert passes(changed(both, preparing(both, where=(Condition("file", "=", "second.csv"),))))
    assert not passes(changed(both, preparing(both, where=(Condition("site", "=", "x1"),))))


def test_a_saved_analysis_remembers_the_rows_that_chose_by_hand(tmp_path):
    first = tuned(lines(1))
    dragged = deciding(first, first.evaluation.shown.choosing(1000))
    save_analysis(dragged, tmp_path / "study.gabarito")
    assert not passes(open_file(tmp_path / "study.gabarito"))
    assert passes(deciding(first, Decision.at(1000)))


def test_typing_the_same_cutoff_again_does_not_make_it_a_given_one():
    first = tuned(lines(1))
    shown = first.evaluation.shown
    assert not passes(deciding(first, typed_decision(f"{shown.rule.cutoff:.0f}", shown)))
    assert passes(deciding(first, typed_decision("1000", shown)))


def test_the_summary_and_the_metrics_lead_with_the_cross_validated_figures():
    shown = open_analysis(Source("first.csv", content(lines(1)))).evaluation.shown
    validated = cross_validated_cutoff(shown.cutoff_sweep, Goal("youden"), shown.binary_costs)
    caught = round(validated.sensitivity * shown.cutoff_sweep.positives)
    assert caught != shown.one_vs_rest.tp
    words = str(summary(shown))
    assert words.startswith(f"The counts are cross-validated, since these rows chose the cut-off. Catches {caught} of")
    assert "default" not in words
    first = metric_lines(shown)[0]
    assert (str(first.name).endswith("cross-validated"), first.estimate.value) == (True, validated.sensitivity)


def test_a_saving_is_the_cross_validated_one_and_a_dragged_cutoff_claims_none():
    first = tuned(lines(1))
    costed = changed(first, first.settings.but(costs=Costs((("sick", "well", 2.0),))))
    shown = deciding(costed, Decision.aiming("cheapest")).evaluation.shown
    cost = held_out(shown).matrix.total_cost
    assert cost > shown.matrix.total_cost
    assert saving(shown).evidence.value == min(shown.matrix.fixed_answer_costs) - cost
    assert "So the model saves" in str(savings(shown))
    dragged = shown.deciding(shown.choosing(shown.rule.cutoff))
    assert "No saving can be claimed, since these rows chose the cut-off." in str(savings(dragged))


def test_the_grey_zone_leads_with_its_cross_validated_counts():
    first = tuned(lines(1))
    zone = grey_zone(changed(first, first.settings.with_two_cutoffs("score", TwoCutoffs.aiming(1, 1))).evaluation.shown)
    validated = held_out_zone(zone)
    assert (zone.ruled_out.positives, zone.ruled_in.negatives) == (0, 0)
    assert validated.missed >= 1  # the lowest positive is missed in the fold that holds it out
    assert str(grey_zone_sentence(zone)).startswith("Cross-validated")


def test_a_damaged_fingerprint_verifies_nothing():
    first = tuned(lines(1))
    assert not passes(
        analyse(
            Inputs(first.inputs.source), first.settings.deciding("score", Decision("cutoff", "1000", chosen_on=b"?"))
        )
    )
