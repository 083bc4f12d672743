import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import engine
import main
from engine.workflow.examples import example_path

LINES = "y,p,s,t|1,1,.9,4|1,0,.4,3|0,1,.6,2|0,0,.1,1|0,0,.2,5"
COLUMNS = "--truth y --predicted p --score s"


@pytest.fixture
def command(saved_as_csv, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(options, lines=LINES):
        status = main.main(["evaluate", str(saved_as_csv(lines)), *options.split()])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def result(command):
    def parsed(options, lines=LINES):
        status, printed, complaint = command(f"{options} --json", lines)
        assert (status, complaint) == (0, "")
        return json.loads(printed)

    return parsed


def test_the_summary_names_the_positive_class_and_the_numbers(command):
    status, printed, _ = command(f"{COLUMNS} --score t --group p --prevalence 0,1")
    assert status == 0
    assert all(part in printed for part in ("Catches 1 of 2 “y = 1”", "0.833", "cannot tell", "Where 10% are"))


def test_columns_pair_up_in_order_and_models_take_the_file_s_spelling(result):
    found = result("--truth Y --score S --score T --predicted P")
    aucs = {name: model["metrics"]["auc"]["value"] for name, model in found["models"].items()}
    assert (aucs, list(found["comparisons"])) == ({"p": 5 / 6, "t": 4 / 6}, ["p|t"])


@pytest.mark.parametrize(
    ("options", "caught", "false_alarms"),
    [
        ("", 1, 1),
        ("--threshold 0.4", 2, 1),
        ("--threshold 0,41", 1, 1),
        ("--threshold -1e-3", 2, 3),
        ("--threshold inf", 0, 0),
        ("--threshold 0.4 --lower-is-positive", 1, 2),
        ("--goal specificity=1", 1, 0),
        ("--goal flag-at-most=3", 2, 1),
    ],
)
def test_ways_of_deciding(result, options, caught, false_alarms):
    confusion = result(f"{COLUMNS} {options}")["models"]["p"]["confusion"]
    assert (confusion["1"]["1"], confusion["0"]["1"]) == (caught, false_alarms)


def test_a_goal_uses_the_cost_file_and_flagging_no_one_is_null(result, saved_as_csv):
    saved_as_csv("y,0,1|0,0,1|1,20,0", "costs.csv")
    model = result(f"{COLUMNS} --costs costs.csv --goal cheapest")["models"]["p"]
    assert (model["decision"]["threshold"], model["metrics"]["total_cost"]["value"]) == (0.4, 1)
    nobody = result("--truth y --score p")["models"]["p"]["cutoffs"]["min_cost"]
    assert (nobody["threshold"], nobody["sensitivity"], nobody["total_cost"]) == (None, 0, 2)


@pytest.mark.parametrize(
    ("options", "lines", "classes"),
    [
        ("--map -1=no --map 1=yes", "y,p|yes,1|no,-1", ["yes", "no"]),
        ("--map >=50K=rich", "y,p|rich,>=50K|poor,poor|poor,poor", ["rich", "poor"]),
        ("--keep-label NA", "y,p|NA,NA|EU,EU|EU,EU", ["NA", "EU"]),
        ("--missing-label x", "y,p|1,1|0,0|x,0", ["1", "0"]),
        ("--exact-labels", "y,p|a,a|A,A|A,A", ["a", "A"]),
        ("--positive -1", "y,p|1,1|-1,-1", ["-1", "1"]),
    ],
)
def test_label_options(result, options, lines, classes):
    found = result(f"--truth y --predicted p {options}", lines)
    assert (found["setup"]["classes"], found["models"]["p"]["metrics"]["accuracy"]["value"]) == (classes, 1)


def test_a_confidence_and_class_scores(result):
    lines = "y,p,c,of_a,of_b|a,a,.9,.9,.1|a,b,.6,.4,.6|b,a,.7,.7,.3|b,b,.8,.2,.8"
    for options in ("--confidence c", "--class-score a=of_a --class-score b=of_b"):
        metrics = result(f"--truth y --predicted p --positive b {options}", lines)["models"]["p"]["metrics"]
        assert (metrics["auc"]["value"], metrics["brier"]["value"]) == pytest.approx((0.75, 0.225))


def test_another_score_does_not_inherit_a_saved_cutoff(result, capsys):
    result(f"{COLUMNS} --threshold 0.4 --save kept.gabarito")
    assert main.main(["evaluate", "kept.gabarito", "--predicted", "p", "--score", "t", "--json"]) == 0
    reopened = json.loads(capsys.readouterr().out)
    assert reopened["models"] == result("--truth y --predicted p --score t")["models"]


def test_a_saved_analysis_stands_for_the_file_and_its_options(result, capsys):
    first = result(f"{COLUMNS} --threshold 0.4 --save kept.gabarito")
    assert main.main(["evaluate", "kept.gabarito", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == first


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--truth diagnosis --predicted p", "no column “diagnosis”"),
        (f"{COLUMNS} --positive maybe", "“maybe” is not among the classes"),
        ("--truth y --predicted y", "chosen both"),
        ("--truth y --confidence s", "needs the predicted column"),
        ("--truth y --predicted p --threshold 1", "needs a score column"),
        (f"{COLUMNS} --threshold nan", "not a number"),
        (f"{COLUMNS} --threshold 1 --goal f1", "not both"),
        (f"{COLUMNS} --goal sensitivity=90", "not a goal"),
        (f"{COLUMNS} --goal least-cost", "more than two classes"),
        (f"{COLUMNS} --prevalence 2", "prevalence"),
        (f"{COLUMNS} --map 1", "two parts"),
        (f"{COLUMNS} --map 1=a --map 1=b", "given twice"),
        ("--truth y --class-score 1=s --class-score 1=t", "given twice"),
        (f"{COLUMNS} --costs nowhere.csv", "nowhere.csv"),
        (f"{COLUMNS} --save results.csv --overwrite", "a table that this analysis reads"),
        (f"{COLUMNS} --save .", "is a folder"),
        pytest.param(f"{COLUMNS} --save {'x' * 300}", "Could not write", id="long name"),
        (f"{COLUMNS} --out report --formats doc", "not a report format"),
        ("--trut y", "--trut"),
    ],
)
def test_a_refusal_is_one_message_and_status_2(command, options, cause):
    status, printed, complaint = command(options)
    assert (status, printed, complaint.count("\n")) == (2, "", 1)
    assert cause in complaint


def test_a_real_process_prints_json_for_any_code_page_and_loads_no_qt(saved_as_csv):
    file = saved_as_csv("real,previsto|sim,sim|não,não")
    arguments = [sys.executable, "-X", "importtime", Path(main.__file__), "evaluate", file, "--json"]
    run = subprocess.run(arguments, capture_output=True, check=True)
    assert json.loads(run.stdout.decode("cp850"))["setup"]["classes"] == ["sim", "não"]
    assert b"numpy" in run.stderr and b"PySide6" not in run.stderr


@pytest.mark.parametrize(
    "options", ["--costs costs.csv --out .", "--costs costs.csv --out new/..", "--costs costs.csv --save costs.csv"]
)
def test_the_cost_file_is_never_replaced(command, saved_as_csv, options):
    before = saved_as_csv("y,0,1|0,0,1|1,20,0", "costs.csv").read_bytes()
    status, _, complaint = command(f"{COLUMNS} {options} --formats csv --overwrite")
    assert (status, Path("costs.csv").read_bytes()) == (2, before) and "will not replace it" in complaint


def test_a_report_does_not_replace_its_own_table(saved_as_csv, tmp_path):
    file = saved_as_csv(LINES, "metrics.csv")
    before = file.read_bytes()
    assert main.main(["evaluate", str(file), *COLUMNS.split(), "--out", str(tmp_path), "--overwrite"]) == 2
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (before, [file])


def test_saving_over_a_file_needs_overwrite(command, saved_as_csv):
    saved_as_csv("earlier", "kept.gabarito")
    assert "already exists" in command(f"{COLUMNS} --save kept.gabarito")[2]


@pytest.mark.skipif(os.name == "nt" or sys.platform == "darwin", reason="needs /dev/full")
def test_a_full_standard_output_is_one_message():
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([sys.executable, main.__file__, "--version"], stdout=full, stderr=subprocess.PIPE)
    assert (run.returncode, run.stderr.count(b"\n")) == (2, 1) and b"the disk is full" in run.stderr


def test_models_with_bars_in_their_names_keep_every_comparison(saved_as_csv):
    names = ["a|b", "c", "a", "b|c"]
    file = saved_as_csv({"y": [1, 0, 1], **{name: [1, 0, place % 2] for place, name in enumerate(names)}})
    found = engine.evaluate(file, truth="y", predicted=names)
    assert len({(pair["first"], pair["second"]) for pair in found["comparisons"].values()}) == 6
    assert found["rows"]["cases"] == 3


def test_the_python_call_returns_what_the_command_prints(result, saved_as_csv):
    printed = result(f"{COLUMNS} --positive 0 --map 1=yes --threshold 0.4")
    options = {"truth": "y", "predicted": "p", "score": ["s"], "positive": 0, "map": {1: "yes"}, "threshold": 0.4}
    assert engine.evaluate(saved_as_csv(LINES), **options) == printed


def test_the_python_call_learns():
    found = engine.learn(example_path("emprestimo.csv"), target="empréstimo", validation="training")
    assert (found["tree"]["root"], found["validation"]["metrics"]["accuracy"]["value"]) == ("montante", 1)


def test_the_python_calls_refuse(saved_as_csv):
    file = saved_as_csv(LINES)
    for options in ({"truth": "nothing"}, {"threshold": float("nan")}):
        with pytest.raises(engine.Problem):
            engine.evaluate(file, **options)
    for options in ({"target": "y"}, {"thresold": 1}):
        with pytest.raises(TypeError):
            engine.evaluate(file, **options)
    with pytest.raises(TypeError, match="no option 'name'"):
        engine.learn(file, target="y", name={"y": "mine"})
