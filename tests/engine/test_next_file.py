import pytest

from engine.analysis import analyse, open_analysis
from engine.data.source import Source
from engine.settings import Condition, Costs, Decision, TreeSettings
from engine.workflow.editing import preparing
from engine.workflow.next_file import open_next
from engine.workflow.second_file import adding_file, fits, removing_file, try_join

NOVEMBER = "id,truth,score,site|1,sick,103,x|2,sick,120,x|3,well,90,y|4,well,105,x|5,well,80,y"
DECEMBER = "site,score,truth,id,note|x,101,sick,6,|x,130,sick,7,|x,95,well,8,late|x,85,well,9,"


def source(lines, name="next.csv", columns=None):
    rows = [line.split(",") for line in lines.split("|")]
    kept = [at for at, column in enumerate(rows[0]) if columns is None or column in columns]
    return Source(name, "\n".join(",".join(row[at] for at in kept) for row in rows).encode())


def changed(analysis, inputs, settings):
    return analyse(inputs, settings, analysis)


def tuned(analysis):
    settings = analysis.settings.deciding("score", Decision.aiming("sensitivity", 0.9))
    return changed(analysis, analysis.inputs, settings.but(costs=Costs((("sick", "well", 5.0),))))


def found(analysis):
    return {finding.code: finding for finding in analysis.evaluation.findings()}


@pytest.fixture
def november():
    return tuned(open_analysis(source(NOVEMBER, "november.csv")))


def test_next_month_keeps_the_cut_off_says_what_it_misses_and_can_tune_again(november):
    december = open_next(source(DECEMBER), november)
    assert december.inherited
    assert (december.evaluation.shown.rule.cutoff, december.settings.costs) == (103, november.settings.costs)
    missed = found(december)["target_missed"]
    assert "103" in str(missed.text)
    assert "it gives 50" in str(missed.text)
    assert "cutoff_tuned" not in found(december)
    assert changed(december, december.inputs, missed.remedy.does(december.settings)).evaluation.shown.rule.cutoff == 101
    assert "cutoff_kept" in found(open_next(source(NOVEMBER), december))


def test_a_file_without_a_column_in_use_is_guessed_afresh(november):
    assert not open_next(source(DECEMBER.replace("score", "risk")), november).inherited


def test_conditions_that_no_longer_fit_are_dropped_aloud(november):
    for site, kept in (("x", True), ("y", False)):
        earlier = changed(november, november.inputs, preparing(november, where=(Condition("site", "=", site),)))
        december = open_next(source(DECEMBER), earlier)
        assert december.inherited
        assert (bool(december.settings.preparation.where), "conditions_dropped" not in found(december)) == (kept, kept)


def test_a_tree_does_not_take_up_the_new_column(november):
    grown = changed(november, november.inputs, november.settings.but(tree=TreeSettings("truth", validation="training")))
    assert open_next(source(DECEMBER), grown).settings.tree.ignored == ("note",)


def test_a_kept_tree_takes_up_no_new_column_and_misses_no_ignored_one(november):
    tree = TreeSettings("truth", validation="training", ignored=("site",), name="first").keeping_other(
        TreeSettings("truth", validation="training", ignored=("site",), name="second")
    )
    grown = changed(november, november.inputs, november.settings.but(tree=tree))
    december = open_next(source(DECEMBER.replace("site", "ward")), grown)
    assert december.inherited
    (kept,) = december.fitted.kept
    assert kept.attributes == december.fitted.attributes
    assert not {"ward", "note"} & set(kept.attributes)


def test_adding_next_month_keeps_the_cut_off_and_can_be_taken_back(november):
    assert fits(november, source(DECEMBER)).best == "append"
    both = changed(november, *adding_file(november, source(DECEMBER)))
    both = changed(both, both.inputs, both.settings.but(group_by="file"))
    assert (both.account.used, both.evaluation.shown.rule.cutoff) == (9, 103)
    alone = changed(both, *removing_file(both, 0))
    assert (alone.account.used, alone.settings.group_by) == (5, None)


def test_a_joined_file_brings_the_model_and_next_month_waits_for_its_own():
    diagnoses = open_analysis(source(NOVEMBER, columns=("id", "truth")))
    results = source(NOVEMBER.replace("id", "barcode"), columns=("barcode", "score"))
    fit = fits(diagnoses, results)
    assert (fit.best, fit.joins[0].ids, fit.joins[0].matched) == ("join", ("id", "barcode"), 5)
    joined = tuned(changed(diagnoses, *adding_file(diagnoses, results, fit.joins[0].ids)))
    assert joined.evaluation.shown.rule.cutoff == 103
    assert changed(joined, *removing_file(joined, 0)).settings.setup.models == ()

    waiting = open_next(source(DECEMBER, columns=("id", "truth")), joined)
    assert "need “score”" in str(waiting.question)
    december = changed(waiting, *adding_file(waiting, source(DECEMBER, columns=("id", "score")), ("id", "id")))
    assert (december.evaluation.shown.rule.cutoff, december.account.used) == (103, 4)


def test_an_id_twice_can_still_be_joined_and_a_stranger_fits_nothing(november):
    twice = fits(november, source("id,age|1,30|2,41|3,52|4,63|4,64"))
    assert twice.joins[0].matched == 4
    assert fits(november, source("outlook,play|sunny,no|rainy,yes")).best == "open"


def test_diagnoses_alone_keep_a_chosen_cut_off_until_the_results_are_joined(november):
    diagnoses = source(DECEMBER, columns=("id", "truth"))
    waiting = open_next(diagnoses, november)
    assert waiting.inherited and "which this file lacks" in str(waiting.question.text)
    joined = changed(waiting, *adding_file(waiting, source(DECEMBER, "lab.csv", ("id", "score")), ("id", "id")))
    assert (joined.evaluation.shown.rule.cutoff, joined.evaluation.shown.matrix.cases) == (103, 4)
    assert not open_next(diagnoses, open_analysis(source(NOVEMBER))).inherited


@pytest.mark.parametrize("order", ["NdD", "dND"])
def test_two_months_that_each_came_as_two_files_give_every_row_its_true_reason(order):
    files = {
        "N": source("id,score|1,103|2,|3,90|4,105", "N"),
        "d": source("id,truth|6,sick|7,sick|8,well|9,well|10,well", "d"),
        "D": source("id,score|6,101|7,|8,95", "D"),
    }
    analysis = open_analysis(source(NOVEMBER, columns=("id", "truth")))
    for name in order:
        fit = fits(analysis, files[name])
        ids = fit.joins[0].ids if fit.best == "join" else None
        foretold = ids and try_join(analysis, fit.table, ids)
        analysis = changed(analysis, *adding_file(analysis, files[name], ids))
    assert analysis.account.used == 5
    reasons = {"the id is in none of N and D": 3}
    assert {str(one.reason): one.rows for one in analysis.account.removals} == {**reasons, "“score” is empty": 2}
    (both,) = analysis.prepared.joins
    assert both.only_here.to_pylist() == foretold.only_here.to_pylist() == ["5", "9", "10"]
    assert str(both.summary) == "7 rows of 10 found their id in N and D."


def test_two_months_with_every_result_raise_no_warning():
    analysis = open_analysis(source(NOVEMBER, columns=("id", "truth")))
    analysis = changed(analysis, *adding_file(analysis, source(DECEMBER, columns=("id", "truth"))))
    for month in (NOVEMBER, DECEMBER):
        analysis = changed(analysis, *adding_file(analysis, source(month, columns=("id", "score")), ("id", "id")))
    assert analysis.account.used == 9
    assert "rows_unmatched" not in found(analysis)
