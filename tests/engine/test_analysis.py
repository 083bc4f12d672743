"""Opening, changing and reopening an analysis."""

import pytest

from engine.analysis import analyse, is_instant
from engine.api.opening import open_file, open_pasted, reopen
from engine.base.problems import Problem
from engine.base.progress import Cancelled
from engine.settings import Costs, Decision, ModelColumns
from engine.workflow import editing

LINES = "actual,predicted,score|sick,sick,0.9|sick,well,0.4|well,sick,0.6|well,well,0.1|well,well,0.2"
COSTS = Costs((("sick", "well", 20.0),))


@pytest.fixture
def opened(saved_as_csv):
    return open_file(saved_as_csv(LINES))


def changed(analysis, settings):
    return analyse(analysis.inputs, settings, analysis)


def test_costs_and_cutoffs_reuse_the_counted_rows_and_give_what_a_fresh_start_would(opened):
    settings = opened.settings.but(costs=COSTS).deciding("predicted", Decision.aiming("cheapest"))
    after = changed(opened, settings)
    assert is_instant(opened, settings) and after.evaluation.sample is opened.evaluation.sample
    for analysis in (after, analyse(opened.inputs, settings)):
        assert (analysis.evaluation.shown.rule.cutoff, analysis.evaluation.shown.matrix.total_cost) == (0.4, 1)


def test_another_positive_class_is_counted_anew(opened):
    settings = editing.with_positive(opened.settings, "well")
    assert not is_instant(opened, settings)
    assert changed(opened, settings).evaluation.shown.matrix.counts.tolist() == [[2, 1], [1, 1]]


def test_next_month_s_file_keeps_the_settings_and_another_kind_does_not(opened, saved_as_csv):
    earlier = changed(opened, opened.settings.but(costs=COSTS))
    same = open_file(saved_as_csv(LINES + "|sick,well,0.3", "next.csv"), earlier=earlier)
    assert (same.inherited, same.evaluation.shown.matrix.total_cost) == (True, 41)
    other = open_file(saved_as_csv(LINES.replace("actual", "truth"), "other.csv"), earlier=earlier)
    assert (other.inherited, other.evaluation.shown.matrix.total_cost) == (False, 2)


def test_reloading_reads_the_file_again(opened, saved_as_csv):
    saved_as_csv(LINES + "|sick,well,0.3")
    assert reopen(opened.inputs, opened.settings.but(costs=COSTS)).evaluation.shown.matrix.total_cost == 41


def test_a_pasted_table():
    assert open_pasted(LINES.replace("|", "\n").replace(",", "\t")).evaluation.shown.matrix.right == 3
    with pytest.raises(Problem, match="holds no table"):
        open_pasted("a word")


def test_a_checkpoint_cancels(opened):
    def cancel(doing, done=None):
        raise Cancelled

    with pytest.raises(Cancelled):
        analyse(opened.inputs, opened.settings, checkpoint=cancel)


def test_picking_the_prediction_as_the_truth_swaps_the_two(opened):
    setup = editing.with_truth(opened.settings, "predicted").setup
    assert (setup.truth, setup.models[0].predicted) == ("predicted", "actual")


def test_a_cutoff_does_not_outlive_its_score(opened):
    settings = opened.settings.deciding("predicted", Decision.at(0.3))
    assert editing.with_model(settings, 0, ModelColumns("predicted", "other")).by_model == ()
    assert editing.with_model(settings, 1, ModelColumns(score="other")).by_model == settings.by_model


def test_a_renamed_class_keeps_its_costs_and_its_part(opened):
    settings = editing.with_positive(opened.settings.but(costs=COSTS), "sick")
    evaluation = changed(opened, editing.renaming(settings, ["sick"], "zeta", "sick")).evaluation
    assert (evaluation.positive, evaluation.shown.matrix.total_cost) == ("zeta", 21)


def test_a_marker_can_be_declared_a_class_and_missing_again(saved_as_csv):
    opened = open_file(saved_as_csv(LINES + "|NA,NA,0.5"))
    kept = editing.declaring(opened.settings, ["NA"], missing=False)
    dropped = editing.declaring(kept, ["NA"], missing=True)
    assert [changed(opened, settings).evaluation.shown.matrix.cases for settings in (kept, dropped)] == [6, 5]


def test_a_file_read_as_one_column_leads_to_the_separator(saved_as_csv):
    asked = open_file(saved_as_csv(LINES.replace(",", ":")))
    assert (asked.question.place, asked.evaluation) == ("reading", None)
    assert "read as one column" in str(asked.question)
    split = changed(asked, asked.settings.but(reading=asked.settings.reading.but(separator=":")))
    assert split.evaluation.shown.matrix.cases == 5
