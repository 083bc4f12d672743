"""Rows that are not pooled by default, and added files that write a column differently."""

import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import engine
from engine.analysis import analyse
from engine.api.opening import open_file, reopen
from engine.base.findings import Doubt, Severity
from engine.base.problems import Problem
from engine.data.source import Source
from engine.settings import Decision, Derived, ModelColumns, TreeSettings
from engine.storage.saved_analysis import load_analysis, save_analysis
from engine.workflow.next_file import open_next
from engine.workflow.second_file import adding_file
from main import main


def month(seed, rows=120):
    random = np.random.default_rng(seed)
    is_sick = random.random(rows) < 0.35
    score = np.round(1 / (1 + np.exp(1 - 1.8 * is_sick - random.standard_normal(rows))), 3)
    return pd.DataFrame({"truth": np.where(is_sick, "sick", "healthy"), "score": score})


def source(frame):
    return Source("month.csv", frame.to_csv(index=False).encode())


def opened(frame, earlier=None):
    return open_next(source(frame), earlier)


def appended(analysis, frame):
    return analyse(*adding_file(analysis, source(frame)), analysis)


def changed(analysis, change):
    return analyse(analysis.inputs, change(analysis.settings), analysis)


def finding(analysis, code):
    return next((one for one in analysis.evaluation.findings() if one.code == code), None)


def auc(analysis):
    return analysis.evaluation.shown.metric("auc").value


def auc_interval(analysis):
    estimate = analysis.evaluation.shown.metric("auc")
    return estimate.low, estimate.high


def true_auc(*frames):
    whole = pd.concat(frames)
    return pytest.approx(roc_auc_score(whole["truth"] == "sick", whole["score"]), abs=1e-12)


PATIENTS = month(1).assign(patient_id=np.arange(120) // 3)
SPLIT = month(2).assign(split=["train", "valid", "test"] * 40)
STACKED = pd.concat([month(3).assign(model="rf"), month(3).assign(model="knn", score=month(4)["score"])]).reset_index(
    names="id"
)


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (PATIENTS, {"subject": "patient_id"}),
        (SPLIT, {"where": "split=test"}),
        (STACKED, {"models_in": "model", "id": "id"}),
        (
            STACKED.assign(split=["train", "test"] * 120, patient=STACKED["id"] // 4),
            {"models_in": "model", "id": "id", "where": "split=test", "subject": "patient"},
        ),
    ],
)
def test_the_default_gives_what_the_options_give(frame, options):
    assumed = engine.evaluate(frame)["models"]
    assert assumed == engine.evaluate(frame, as_is=True, **options)["models"]
    assert assumed != engine.evaluate(frame, as_is=True)["models"]


@pytest.mark.parametrize(
    ("frame", "code"), [(PATIENTS, "subjects_repeat"), (SPLIT, "rows_mixed"), (STACKED, "rows_mixed")]
)
def test_one_click_undoes_it_for_good_and_another_redoes_it(frame, code, tmp_path):
    first = opened(frame)
    assert finding(first, code).severity == Severity.NOTE
    pooled = changed(first, finding(first, code).remedy.does)
    save_analysis(pooled, tmp_path / "pooled.gabarito")
    for analysis in (pooled, analyse(*load_analysis(tmp_path / "pooled.gabarito")), opened(frame, pooled)):
        assert (analysis.account.used, analysis.settings.setup.subject) == (len(frame), None)
        assert finding(analysis, code).severity == Severity.WARNING
    again = changed(pooled, finding(pooled, code).remedy.does)
    assert auc_interval(again) == auc_interval(first)


@pytest.mark.parametrize("frame", [PATIENTS, SPLIT])
def test_each_month_shows_its_own_need(frame):
    first = opened(frame)
    plain = opened(month(5), first)
    assert (plain.inherited, plain.account.used, finding(plain, "conditions_dropped")) == (True, 120, None)
    assert auc_interval(opened(frame, plain)) == auc_interval(first)


def test_an_appended_month_with_no_parts_is_judged_whole():
    assert auc(appended(opened(SPLIT), month(5))) == true_auc(SPLIT[SPLIT["split"] == "test"], month(5))


def test_rows_that_are_asked_for_by_name_or_by_group_stay():
    assert engine.evaluate(SPLIT, where=["split=train", "split=test"])["rows"]["used"] == 80
    assert len(engine.evaluate(SPLIT, group="split")["groups"]["each"]) == 3


def test_a_column_that_may_not_be_a_split_is_asked_about():
    asked = opened(month(1).assign(server=["dev", "test", "prod"] * 40))
    assert [changed(asked, answer.does).account.used for answer in asked.question.answers] == [80, 120]


def test_row_numbers_that_start_anew_each_month_are_no_subject():
    months = [month(seed).reset_index(names="id") for seed in (1, 2)]
    assert engine.evaluate(months[0], append=months[1])["setup"]["subject"] is None


@pytest.mark.parametrize("patients", [5, 40])
def test_a_tree_cannot_recognise_a_patient_in_another_fold(patients):
    random = np.random.default_rng(0)
    each = pd.DataFrame({"height": random.random(patients), "y": ["a", "b"] * (patients // 2) + ["a"] * (patients % 2)})
    visits = pd.concat([each.reset_index(names="patient_id")] * 6)
    assumed, pooled = (engine.learn(visits, target="y", as_is=flag, no_copies=True) for flag in (False, True))
    assert assumed["validation"]["metrics"]["accuracy"]["value"] < 0.81
    assert pooled["validation"]["metrics"]["accuracy"]["value"] > 0.9


@pytest.mark.parametrize(
    "written",
    [
        lambda frame: frame.assign(score=(100 * frame["score"]).round(1)),
        lambda frame: frame.assign(score=(1000 * frame["score"]).round()),
        lambda frame: frame.replace({"sick": "1", "healthy": "0"}),
        lambda frame: frame.replace({"sick": "doente", "healthy": "saudável"}),
        lambda frame: frame.replace({"healthy": "well"}),
    ],
)
def test_a_month_written_differently_is_asked_about_and_the_first_answer_is_right(written, tmp_path, capsys):
    asked = appended(opened(month(1)), written(month(2)))
    assert isinstance(asked.question, Doubt) and asked.evaluation is None
    answered = changed(asked, asked.question.answers[0].does)
    assert auc(answered) == true_auc(month(1), month(2))
    undone = changed(answered, finding(answered, "file_converted").remedy.does)
    assert undone.settings.preparation == asked.question.answers[-1].does(asked.settings).preparation

    month(1).to_csv(tmp_path / "a.csv", index=False)
    written(month(2)).to_csv(tmp_path / "b.csv", index=False)
    command = ["evaluate", str(tmp_path / "a.csv"), "--append", str(tmp_path / "b.csv")]
    option = asked.question.answers[0].option
    assert main(command) == 2 and option in capsys.readouterr().err
    assert main([*command, *shlex.split(option)]) == 0


def test_digits_that_shift_are_asked_about():
    first = month(1).replace({"sick": "1", "healthy": "0"})
    asked = appended(opened(first), month(2).replace({"sick": "2", "healthy": "1"}))
    assert auc(changed(asked, asked.question.answers[0].does)) == true_auc(month(1), month(2))


def test_another_way_to_say_yes_is_matched():
    first = month(1).replace({"sick": "yes", "healthy": "no"})
    both = appended(opened(first), month(2).replace({"sick": "1", "healthy": "0"}))
    assert auc(both) == true_auc(month(1), month(2)) and finding(both, "file_converted")


@pytest.mark.parametrize("seed", range(8))
def test_months_that_are_alike_are_not_asked_about(seed):
    first, second = month(seed), month(seed + 50, rows=4 + 9 * seed)
    marker = [frame.assign(score=np.exp(6 * frame["score"]).round(2)) for frame in (first, month(seed + 9))]
    sick = marker[0]["truth"] == "sick"
    for files in (
        (first, second),
        marker,
        (marker[0][sick], marker[0][~sick]),
        (first, second.assign(truth="pending")),
    ):
        assert "auc" in engine.evaluate(files[0], append=files[1])["models"]["score"]["metrics"]


def test_a_rescaled_file_keeps_its_limits_and_codes():
    percent = month(2).assign(score=["<0,5", "999", "", *(str(n % 90 + 0.1).replace(".", ",") for n in range(117))])
    asked = appended(opened(month(1)), percent)
    cells = changed(asked, asked.question.answers[0].does).table.column("score").cells.to_pylist()
    assert cells[120:125] == ["<0.005", "999", "", "0.001", "0.011"]


def test_a_tree_asks_about_an_attribute_in_percent():
    percent = month(2).assign(score=100 * month(2)["score"])
    with pytest.raises(Problem, match=r"1:score=0\.01"):
        engine.learn(month(1), append=percent, target="truth")


@pytest.mark.parametrize("typed", ["score=0.01", "2:score=0.01", "1:score=0", "1:score=x", "1:nothing=2"])
def test_a_conversion_that_cannot_work_is_refused(typed):
    with pytest.raises(Problem, match=r"does not say how|no column"):
        engine.evaluate(month(1), append=month(2), rescale=typed)


def test_each_file_settles_its_own_order_of_day_and_month():
    january = month(1).assign(day=[f"{n % 28 + 1:02}/01/2025 08:30" for n in range(120)])
    february = month(2).assign(day=[f"2/{n % 28 + 1}/25" for n in range(120)])
    result = engine.evaluate(january, append=february, group="day", bands="month")
    assert [group["rows"] for group in result["groups"]["each"]] == [120, 120]
    assert "date_ambiguous" not in {one["code"] for one in result["findings"]}


def test_ids_that_lost_their_zeros_match_only_one_to_one():
    whole = month(1).assign(code=[f"{n:03}" for n in range(120)])
    results = whole[["code", "score"]].assign(code=range(120)).iloc[::-1]
    assert engine.evaluate(whole[["code", "truth"]], join=results, id="code")["rows"]["used"] == 120
    assert engine.evaluate(whole[["code", "truth"]], join=results, id="code", as_is=True)["rows"]["used"] == 20
    twins = whole[["code", "truth"]].replace({"008": "07"})
    assert engine.evaluate(twins, join=results, id="code")["rows"]["used"] == 20


def test_a_cut_off_is_not_kept_for_a_score_on_another_scale():
    first = changed(opened(month(1)), lambda settings: settings.deciding("score", Decision.at(0.3)))
    asked = opened(month(2).assign(score=(100 * month(2)["score"]).round(1)), first)
    converted, dropped = (changed(asked, answer.does) for answer in asked.question.answers)
    assert converted.evaluation.shown.matrix.right == opened(month(2), first).evaluation.shown.matrix.right
    assert (converted.evaluation.shown.rule.cutoff, dropped.settings.by_model) == (30, ())


def test_fractions_are_not_divided_again_because_last_month_was_in_percent():
    first = opened(month(1).assign(score=(100 * month(1)["score"]).round(1)))
    percent = {"derived": (Derived("percent", ("risk",), ("score",)),), "models": (ModelColumns(score="risk"),)}
    first = changed(first, lambda settings: settings.but(setup=settings.setup.but(**percent)))
    asked = opened(month(2), first)
    brier = changed(asked, asked.question.answers[0].does).evaluation.shown.metric("brier").value
    assert brier == opened(month(2)).evaluation.shown.metric("brier").value


def test_a_cut_off_is_not_kept_for_a_file_reloaded_on_another_scale(tmp_path):
    path = tmp_path / "month.csv"
    month(1).to_csv(path, index=False)
    first = changed(open_file(path), lambda settings: settings.deciding("score", Decision.at(0.3)))
    month(1).assign(score=(100 * month(1)["score"]).round(1)).to_csv(path, index=False)
    asked = reopen(first.inputs, first.settings, shown=first)
    assert asked.evaluation is None
    converted = changed(asked, asked.question.answers[0].does).evaluation.shown
    assert (converted.rule.cutoff, converted.matrix.right) == (30, first.evaluation.shown.matrix.right)


def test_a_tree_does_not_learn_from_the_test_rows_alone_unasked():
    grown = changed(opened(SPLIT), lambda settings: settings.with_learning(TreeSettings("truth")))
    assert (grown.fitted.rows_used, len(grown.evaluation.cases), len(grown.evaluation.model_results)) == (80, 40, 2)
    assert len(changed(grown, lambda settings: settings.with_learning(None)).evaluation.cases) == 40
    tree = TreeSettings("truth").validating_by("cv")
    asked = changed(opened(SPLIT), lambda settings: settings.with_learning(tree))
    assert asked.evaluation is None
    every_row, test_rows = (changed(asked, answer.does).evaluation for answer in asked.question.answers)
    assert (len(every_row.cases), len(every_row.model_results)) == (120, 1)
    assert (len(test_rows.cases), len(test_rows.model_results)) == (40, 2)
