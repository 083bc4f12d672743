import numpy as np
import pandas as pd
import pytest

import engine
from engine.analysis import analyse, open_analysis
from engine.base.vocabulary import worded
from engine.data.guessing.row_sample import RowSample
from engine.data.source import Source
from engine.features.outputs.document import build_document
from engine.report.json_result import json_result
from engine.settings import LabelRules
from engine.storage.saved_analysis import load_analysis, save_analysis
from engine.workflow.second_file import adding_file
from engine.workflow.several_files import addition_of, open_together, read_in_order

LOANS = {"truth": "outcome", "score": "score", "positive": "bad", "threshold": 0.5}


def month(number, first_id=None, rows=120):
    random = np.random.default_rng(number)
    bad = random.random(rows) < 0.3
    ids = np.arange(rows) + (1000 * number if first_id is None else first_id)
    scores = (0.7 * random.random(rows) + 0.3 * bad).round(5)
    outcomes = np.where(bad, "bad", "good")
    return pd.DataFrame({"loan": ids, "month": f"2025-{number:02}", "score": scores, "outcome": outcomes})


def again(frame):
    return frame.assign(outcome=frame["outcome"].mask(frame.index < 12, "bad"))


@pytest.mark.parametrize("without", [[], ["loan"], ["month"], ["loan", "month"]])
def test_a_month_extracted_again_is_asked_about_and_counts_once(without):
    first, second = (month(number).drop(columns=without) for number in (1, 2))
    added = [second, again(second)]
    with pytest.raises(engine.Problem, match=r"120 rows of .* are already in"):
        engine.evaluate(first, append=added, **LOANS)
    for keep, kept in (("first", second), ("last", again(second))):
        result = engine.evaluate(first, append=added, keep=keep, **LOANS)
        assert result["models"] == engine.evaluate(pd.concat([first, kept]), **LOANS)["models"]
        assert [(reason["cause"], reason["rows"]) for reason in result["rows"]["reasons"]] == [("repeated", 120)]


@pytest.mark.parametrize("without", [[], ["month"]])
def test_ids_that_start_anew_each_month_are_other_cases(without):
    first, *later = (month(number, first_id=1).drop(columns=without) for number in (1, 2, 3))
    assert engine.evaluate(first, append=later, **LOANS)["rows"]["used"] == 360


def test_a_month_that_returns_with_its_outcomes_takes_its_own_place():
    result = engine.evaluate(month(1), append=[month(2).assign(outcome=""), month(2)], **LOANS)
    assert (result["rows"]["used"], result["rows"]["skipped"]) == (240, 0)
    assert "ids_repeated" in [finding["code"] for finding in result["findings"]]


def test_controls_are_passed_over_and_a_rerun_in_the_next_file_is_asked_about():
    whole = pd.concat([month(1), month(2)], ignore_index=True)
    controls = pd.DataFrame({"loan": ["QC", "QC"], "score": [0.1, 0.2]})
    results = [pd.concat([month(number)[["loan", "score"]], controls]) for number in (1, 2)]
    diagnoses = whole[["loan", "outcome"]]
    expected = engine.evaluate(whole, **LOANS)["models"]
    assert engine.evaluate(diagnoses, join=results, id="loan", **LOANS)["models"] == expected
    results[1] = pd.concat([results[1], pd.DataFrame({"loan": [1000], "score": [0.99]})])
    with pytest.raises(engine.Problem, match="The id “1000” is in"):
        engine.evaluate(diagnoses, join=results, id="loan", **LOANS)
    assert engine.evaluate(diagnoses, join=results, id="loan", keep="first", **LOANS)["models"] == expected
    whole.loc[0, "score"] = 0.99
    last = engine.evaluate(diagnoses, join=results, id="loan", keep="last", **LOANS)
    assert last["models"] == engine.evaluate(whole, **LOANS)["models"]


@pytest.mark.parametrize("judged", [1, 2])
def test_months_with_no_outcome_keep_their_stability_and_share_flagged(judged):
    whole = pd.concat([month(number) for number in (1, 2, 3)], ignore_index=True)
    whole.loc[240:, "score"] /= 2
    known = engine.evaluate(whole, group="month", **LOANS)["groups"]["each"]
    whole.loc[120 * judged - 20 :, "outcome"] = ""
    each = engine.evaluate(whole, group="month", **LOANS)["groups"]["each"]
    assert [group["awaiting"] for group in each] == [[20, 120, 120], [0, 20, 120]][judged - 1]
    shares = (whole["score"] >= 0.5).groupby(whole["month"]).mean().tolist()
    assert [group["flagged"]["value"] for group in each] == pytest.approx(shares)
    assert [group["stability"] for group in each] == [group["stability"] for group in known]
    assert each[2]["stability"]["shifted"] and each[2]["metrics"]["auc"]["value"] is None


def test_a_month_under_the_same_header_keeps_its_own_quotes_and_decimal_mark(prepared):
    later = 'id,truth,score|3,a,"0,75"|4,b,"0,25"'
    analysis = prepared("id,truth,score|1,a,0.9|2,b,0.1", append=later, truth="truth", score="score")
    assert analysis.evaluation.cases.models[0].score.tolist() == [0.9, 0.1, 0.75, 0.25]


def test_a_saved_routine_keeps_its_choice_and_its_page_leads_with_the_period(prepared, tmp_path):
    first, later = (
        pd.concat(map(month, numbers)).to_csv(index=False, lineterminator="|") for numbers in ((1, 2), (2, 3))
    )
    analysis = prepared(first, append=later, id="loan", keep="last", group="month", **LOANS)
    save_analysis(analysis, tmp_path / "a.gabarito")
    opened = analyse(*load_analysis(tmp_path / "a.gabarito"))
    assert opened.account.used == 360 and json_result(opened) == json_result(analysis)
    document = build_document(opened, scope="brief")
    assert str(document.title).endswith("from 2025-01 to 2025-03")
    assert document.page_one.time_line and str(document.page_one.answers[0].label) == "Over time"
    assert "SHA-256" not in str(document.origin)


def instrument_and_diagnoses(reruns=slice(3, 9)):
    whole = month(1)
    repeated = whole[reruns].assign(score=1 - whole["score"])
    controls = pd.DataFrame({"loan": ["QC"] * 2, "score": [0.1, 0.2]})
    return pd.concat([whole, controls, repeated])[["loan", "score"]], whole[["loan", "outcome"]]


def test_reruns_give_the_same_question_and_figures_whichever_file_is_opened_first(tmp_path):
    paths = [tmp_path / "instrument.csv", tmp_path / "diagnoses.csv"]
    for frame, path in zip(instrument_and_diagnoses(), paths, strict=True):
        frame.to_csv(path, index=False)
    figures = {}
    for first, other in (paths, paths[::-1]):
        asked = r"instrument.csv has the id “1003” .* lines 5 and 124, .* 6 ids have rows that differ. Which run counts"
        with pytest.raises(engine.Problem, match=asked):
            engine.evaluate(first, join=other, id="loan", **LOANS)
        for keep in ("first", "last"):
            result = engine.evaluate(first, join=other, id="loan", keep=keep, **LOANS)
            assert result["rows"]["used"] == 120
            model = next(iter(result["models"].values()))
            assert figures.setdefault(keep, model["metrics"]) == model["metrics"]
    assert figures["first"] == next(iter(engine.evaluate(month(1), **LOANS)["models"].values()))["metrics"]
    assert figures["first"] != figures["last"]


@pytest.mark.parametrize(("reruns", "options", "used"), [(slice(None), {}, 240), (slice(6), {"subject": "loan"}, 126)])
def test_the_rows_of_a_subject_are_no_reruns(reruns, options, used):
    instrument, diagnoses = instrument_and_diagnoses(reruns)
    assert engine.evaluate(instrument, join=diagnoses, id="loan", **options, **LOANS)["rows"]["used"] == used


def test_the_controls_in_the_first_file_are_no_cases_that_lack_a_diagnosis():
    whole = month(1).rename(columns={"loan": "tube"})
    controls = pd.DataFrame({"tube": ["QC-1", "QC-1", *[9999] * 30], "score": 0.99})
    undiagnosed = pd.DataFrame({"tube": [7, 7], "score": [0.4, 0.5]})
    instrument = pd.concat([whole[["tube", "score"]], controls, undiagnosed])
    result = engine.evaluate(instrument, join=whole[["tube", "outcome"]], id="tube", **LOANS)
    assert [reason["rows"] for reason in result["rows"]["reasons"]] == [32, 2]
    assert result["rows"]["reasons"][0]["text"] == "a control"
    assert "truth_missing_unevenly" not in [finding["code"] for finding in result["findings"]]


def test_the_column_that_joins_the_files_is_offered_as_no_marker(prepared):
    runs = [*range(30), 3, 4]
    instrument = "|".join(["tube,level", *(f"{tube},{(7 * row) % 23}.5" for row, tube in enumerate(runs))])
    diagnoses = "|".join(["tube,outcome", *(f"{tube},{'bad' if tube % 3 else 'good'}" for tube in range(30))])
    analysis = prepared(instrument, join=diagnoses, id="tube", subject="tube", truth="outcome", score="level")
    assert RowSample(analysis.table, LabelRules()).number_columns[0].name == "level"


def test_every_run_is_in_view_while_asked_and_all_may_count_as_one_subjects():
    frames = zip(("instrument.csv", "diagnoses.csv"), instrument_and_diagnoses(), strict=True)
    instrument, diagnoses = (Source(name, frame.to_csv(index=False).encode()) for name, frame in frames)
    opened = open_analysis(instrument)
    asked = analyse(*adding_file(opened, diagnoses, ("loan", "loan")), opened)
    assert len(asked.table) == 126
    answered = analyse(asked.inputs, asked.question.answers[-1].does(asked.settings), asked)
    assert (answered.account.used, answered.account.subjects) == (126, 120)


def told_of_left_out(result):
    return [(one["severity"], one["text"]) for one in result["findings"] if one["code"] == "rows_skipped"]


AWAITING = [("note", "120 rows await their outcome, and are not judged yet.")]


@pytest.mark.parametrize("outcome", ["", "pending"])
def test_a_month_that_awaits_its_outcomes_is_told_calmly(outcome):
    result = engine.evaluate(pd.concat([month(1), month(2).assign(outcome=outcome)]), **LOANS)
    assert told_of_left_out(result) == AWAITING
    assert [(reason["text"], reason["rows"]) for reason in result["rows"]["reasons"]] == [("no outcome yet", 120)]
    earlier = engine.evaluate(pd.concat([month(1).assign(outcome=outcome), month(2)]), **LOANS)
    assert [severity for severity, _ in told_of_left_out(earlier)] == ["warning"]


def test_a_month_whose_diagnoses_have_not_come_raises_no_warning():
    first, second = (month(number).drop(columns="outcome") for number in (1, 2))
    result = engine.evaluate(first, append=second, join=month(1)[["loan", "outcome"]], id="loan", **LOANS)
    assert told_of_left_out(result) == AWAITING
    assert {one["severity"] for one in result["findings"] if one["code"] == "rows_unmatched"} == {"note"}


@pytest.mark.parametrize(("name", "awaits"), [("april.csv", True), ("refused march.csv", False), ("b.csv", False)])
def test_a_file_with_no_dates_awaits_if_it_is_named_for_another_month(tmp_path, name, awaits):
    month(1).drop(columns="month").to_csv(tmp_path / "march.csv", index=False)
    month(2).drop(columns=["month", "outcome"]).to_csv(tmp_path / name, index=False)
    result = engine.evaluate(tmp_path / "march.csv", append=tmp_path / name, **LOANS)
    assert (told_of_left_out(result) == AWAITING) == awaits


def test_the_window_names_the_column_of_files_in_its_language_and_the_name_stays(tmp_path):
    sources = [
        Source(f"2025-0{number}.csv", month(number).drop(columns="month").to_csv(index=False).encode())
        for number in (1, 2, 3)
    ]
    with worded("pt_BR", "laboratory"):
        opened = open_together(read_in_order(sources[:2]))
        assert engine.evaluate(month(1), append=month(2), group="file", **LOANS)["groups"]["column"] == "file"
    save_analysis(opened, tmp_path / "months.gabarito")
    loaded = analyse(*load_analysis(tmp_path / "months.gabarito"))
    addition = addition_of(loaded, read_in_order(sources[2:]))
    later = analyse(addition.inputs, addition.settings, loaded)
    assert later.table.names[-1] == later.settings.group_by == "arquivo"


def test_a_late_diagnosis_counts_in_the_month_of_its_sample():
    whole = pd.concat([month(1), month(2)]).rename(columns={"loan": "id"})
    parts = {
        "instrument 2025-01.csv": whole[["id", "month", "score"]][:120],
        "instrument 2025-02.csv": whole[["id", "month", "score"]][120:],
        "diagnoses 2025-01.csv": whole[["id", "outcome"]][:100],
        "diagnoses 2025-02.csv": whole[["id", "outcome"]][100:],
    }
    sources = [Source(name, part.to_csv(index=False).encode()) for name, part in parts.items()]
    at_once = open_together(read_in_order(sources))
    january = open_together(read_in_order(sources[::2]))
    addition = addition_of(january, read_in_order(sources[1::2]))
    for analysis in (at_once, analyse(addition.inputs, addition.settings, january)):
        groups = json_result(analysis)["groups"]
        assert (groups["column"], [group["rows"] for group in groups["each"]]) == ("month", [120, 120])


def laboratory_files(*, dated=True):
    """Three months of an instrument's files, with controls and a rerun in March, and two months of diagnoses."""
    files = {}
    for number in (1, 2, 3):
        whole = month(number).rename(columns={"loan": "id"})
        controls = whole[:2].assign(id="QC")
        reruns = whole[: 10 if number == 3 else 0].assign(score=0.999)
        columns = ["id", "month", "score"] if dated else ["id", "score"]
        files[f"instrument 2025-0{number}.csv"] = pd.concat([whole, controls, reruns])[columns]
        files[f"diagnoses 2025-0{number}.csv"] = whole[["id", "outcome"]]
    return files


def written(files, folder, kind):
    paths = [folder / name for name in files if name.startswith(kind)]
    for path in paths:
        files[path.name].to_csv(path, index=False)
    return paths


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("keep", ["first", "last"])
def test_a_month_without_diagnoses_counts_each_sample_once_whichever_file_is_opened_first(tmp_path, keep, dated):
    files = laboratory_files(dated=dated)
    instrument = written(files, tmp_path, "instrument")
    diagnoses = written(files, tmp_path, "diagnoses")[:2]
    march = files["instrument 2025-03.csv"].query("id != 'QC'").drop_duplicates("id", keep=keep)
    for (first, *later), joined in ((instrument, diagnoses), (diagnoses, instrument)):
        group = "month" if dated else "file"
        result = engine.evaluate(first, append=later, join=joined, id="id", keep=keep, group=group, **LOANS)
        each = result["groups"]["each"]
        assert [(group["rows"], group["awaiting"]) for group in each] == [(120, 0), (120, 0), (0, 120)]
        assert each[2]["flagged"]["value"] == pytest.approx((march["score"] >= 0.5).mean())
        assert told_of_left_out(result) == AWAITING


def opened(files, names):
    return read_in_order([Source(name, files[name].to_csv(index=False).encode()) for name in names])


def test_results_that_come_first_start_the_time_line_and_give_way_to_their_diagnoses():
    files = laboratory_files()
    analysis = open_together(opened(files, ["diagnoses 2025-01.csv", "instrument 2025-01.csv"]))
    for name, expected in (("instrument 2025-02.csv", (0, 120)), ("diagnoses 2025-02.csv", (120, 0))):
        addition = addition_of(analysis, opened(files, [name]))
        analysis = analyse(addition.inputs, addition.settings, analysis)
        each = json_result(analysis)["groups"]["each"]
        assert [(group["rows"], group["awaiting"]) for group in each] == [(120, 0), expected]
        assert analysis.account.rows == 240 == analysis.account.used + analysis.account.awaiting


def test_unmatched_results_of_no_later_month_add_no_rows():
    results = [frame[["loan", "month", "score"]] for frame in (month(1), month(1, first_id=5000))]
    result = engine.evaluate(month(1)[["loan", "outcome"]], join=results, id="loan", **LOANS)
    assert (result["rows"]["used"], result["rows"]["skipped"]) == (120, 0)


def test_one_click_keeps_the_controls_and_another_takes_the_first_of_the_awaiting_runs():
    files = laboratory_files()
    analysis = open_analysis(*opened(files, ["instrument 2025-01.csv"]))
    addition = addition_of(analysis, opened(files, ["instrument 2025-03.csv", "diagnoses 2025-01.csv"]))
    analysis = analyse(addition.inputs, addition.settings, analysis)
    assert (analysis.account.filtered, analysis.account.awaiting) == (14, 120)
    remedies = {str(one.remedy.label): one.remedy for one in analysis.table.findings if one.code == "ids_repeated"}
    kept = analyse(analysis.inputs, remedies["Keep them as cases"].does(analysis.settings), analysis)
    assert (kept.account.filtered, kept.account.used) == (10, 120)
    first = analyse(analysis.inputs, remedies["Use the first row"].does(analysis.settings), analysis)
    assert "0.999" in analysis.table.column("score").cells.to_pylist()
    assert "0.999" not in first.table.column("score").cells.to_pylist()
