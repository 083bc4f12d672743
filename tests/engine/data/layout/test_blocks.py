"""Sheets of several blocks: matrices side by side, summaries beside or below the rows, and Weka's output."""

import csv
import io

import numpy as np
import openpyxl
import pytest

from engine import Problem, evaluate
from engine.analysis import analyse, open_analysis
from engine.api.opening import open_pasted
from engine.data.formats import read_table
from engine.data.source import Source

FIRST = {"no": {"no": 140, "yes": 10}, "yes": {"no": 5, "yes": 45}}
SECOND = {"no": {"no": 130, "yes": 20}, "yes": {"no": 8, "yes": 42}}
WEKA = "=== Confusion Matrix ===\n\n   a   b   <-- classified as\n{:4}{:4} |   a = no\n{:4}{:4} |   b = yes\n\n"
SUMMARIES = (
    [["", "sick", "well"], ["sick", "11", "3"], ["well", "2", "9"]],
    [["Metric", "Value"], ["Accuracy", "0.8"], ["Recall", "0.7"], ["AUC", "0.84"]],
    [["Accuracy", "0.8"], ["Recall", "0.7"]],
    [["threshold", "sensitivity", "specificity"], ["0.3", "0.9", "0.5"], ["0.5", "0.8", "0.7"], ["0.7", "0.5", "0.9"]],
)


def saved(tmp_path, text, suffix="csv"):
    path = tmp_path / f"m.{suffix}"
    if suffix == "xlsx":
        book = openpyxl.Workbook()
        for line in csv.reader(io.StringIO(text.replace("===", " ==="))):  # which would start a formula
            book.active.append([cell or None for cell in line])
        book.save(path)
    else:
        path.write_text(text)
    return path


def confusions(path, **options):
    return {name: model["confusion"] for name, model in evaluate(path, **options)["models"].items()}


def cases(count, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.permutation(np.arange(count) % 2)
    scores = (0.3 * truth + 0.7 * rng.random(count)).round(3)
    return [["truth", "score"], *([("well", "sick")[t], str(score)] for t, score in zip(truth, scores, strict=True))]


def sheet(*placed):
    """Return the CSV text of blocks, each given with its top row and left column."""
    height = max(top + len(block) for block, top, _ in placed)
    width = max(left + len(block[0]) for block, _, left in placed)
    cells = np.full((height, width), "", object)
    for block, top, left in placed:
        cells[top : top + len(block), left : left + len(block[0])] = block
    return "\n".join(map(",".join, cells)) + "\n"


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "text",
    [
        "Tree,,,,Bayes,,\n,no,yes,,,no,yes\nno,140,10,,no,130,20\nyes,5,45,,yes,8,42",
        "Tree,no,yes,Bayes,no,yes\nno,140,10,no,130,20\nyes,5,45,yes,8,42",
        ",Tree,,Bayes,\n,no,yes,no,yes\nno,140,10,130,20\nyes,5,45,8,42",
        "Tree,,\n,no,yes\nno,140,10\nyes,5,45\n,,\nBayes,,\n,yes,no\nyes,42,8\nno,20,130",
    ],
)
def test_blocks_of_counts_are_one_matrix_a_model(tmp_path, text, suffix):
    path = saved(tmp_path, text, suffix)
    with pytest.raises(Problem, match="--true-in"):
        evaluate(path)
    assert confusions(path, true_in="rows") == {"Tree": FIRST, "Bayes": SECOND}
    assert [matrix["no"]["yes"] for matrix in confusions(path, true_in="columns").values()] == [5, 8]


def test_each_block_goes_by_its_own_titles_and_shares_are_passed_over(tmp_path):
    text = (
        ",pred no,pred yes,,,true no,true yes,,,pred no,pred yes\n"
        "true no,140,10,,pred no,130,8,,true no,0.93,0.07\n"
        "true yes,5,45,,pred yes,20,42,,true yes,0.1,0.9"
    )
    assert confusions(saved(tmp_path, text)) == {"M1": FIRST, "M2": SECOND}


@pytest.mark.parametrize(
    "text",
    [
        ",no,yes,,,cat,dog\nno,140,10,,cat,130,20\nyes,5,45,,dog,8,42",
        "actual,predicted,,actual,predicted\n140,12,,131,20\n5,45,,8,42\n17,33,,9,64",
    ],
)
def test_other_blocks_of_counts_are_no_cases(tmp_path, text):
    with pytest.raises(Problem, match="several blocks of counts"):
        evaluate(saved(tmp_path, text))


@pytest.mark.parametrize("summary", SUMMARIES)
@pytest.mark.parametrize("count", [12, 60, 500])
def test_a_summary_anywhere_beside_the_rows_changes_nothing(count, summary):
    rows = cases(count)
    alone = read_table(Source("t.csv", sheet((rows, 0, 0)).encode()))
    for top in (0, 1, 3, count - 1):
        for placed in (((rows, 0, 0), (summary, top, 3)), ((rows, 0, 4), (summary, top, 0))):
            table = read_table(Source("t.csv", sheet(*placed).encode()))
            assert (table.names, table.matrix) == (alone.names, None), (top, placed[0][2])
            assert [one.cells.to_pylist() for one in table.columns] == [one.cells.to_pylist() for one in alone.columns]


@pytest.mark.parametrize("summary", [SUMMARIES[0], SUMMARIES[2]])
def test_a_summary_below_the_rows_is_none_of_them(summary):
    table = read_table(Source("t.csv", sheet((cases(40), 0, 0), (summary, 42, 0)).encode()))
    assert (table.names, len(table), table.matrix) == (("truth", "score"), 40, None)


def test_one_click_reads_a_summary_as_columns():
    analysis = open_analysis(Source("t.csv", sheet((cases(60), 0, 0), (SUMMARIES[1], 0, 3)).encode()))
    (finding,) = (finding for finding in analysis.table.findings if finding.code == "summary_beside")
    undone = analyse(analysis.inputs, finding.remedy.does(analysis.settings), analysis)
    assert undone.table.names == ("truth", "score", "Metric", "Value")


@pytest.mark.parametrize("count", [20, 60])
def test_columns_set_apart_for_the_eye_are_kept(count):
    second = [["second", "its score"], *cases(count, seed=1)[1:]]
    table = read_table(Source("t.csv", sheet((cases(60), 0, 0), (second, 0, 3)).encode()))
    assert table.names == ("truth", "score", "second", "its score")


@pytest.mark.parametrize("suffix", ["txt", "xlsx"])
@pytest.mark.parametrize(
    "text",
    [
        WEKA.format(140, 10, 5, 45),
        "=== Classifier model (full training set) ===\n\nage <= 3: no (12.0/1.0)\n|   size = big: yes\n\n"
        + WEKA.format(140, 10, 5, 45),
        "=== Error on training data ===\n"
        + WEKA.format(150, 0, 1, 49)
        + "=== Stratified cross-validation ===\n"
        + WEKA.format(140, 10, 5, 45),
        " 140  10 |   a = no\n   5  45 |   b = yes",
    ],
)
def test_wekas_matrix_has_its_true_classes_in_rows(tmp_path, text, suffix):
    assert confusions(saved(tmp_path, text, suffix)) == {"m": FIRST}


def test_wekas_runs_are_compared_by_their_schemes(tmp_path):
    runs = {"trees.J48 -C 0.25": (140, 10, 5, 45), "bayes.NaiveBayes": (130, 20, 8, 42)}
    text = "".join(f"Scheme:   weka.classifiers.{name}\n{WEKA.format(*counts)}" for name, counts in runs.items())
    assert confusions(saved(tmp_path, text, "txt")) == {"J48": FIRST, "NaiveBayes": SECOND}


def test_a_matrix_of_the_training_data_says_so(tmp_path):
    path = saved(tmp_path, "=== Evaluation on training set ===\n" + WEKA.format(140, 10, 5, 45), "txt")
    assert confusions(path) == {"m (training data)": FIRST}


def test_wekas_class_names_are_kept_whole_when_pasted():
    text = WEKA.format(140, 10, 5, 45).replace("= no", "= não, a = b").replace("\n", "\r\n")
    assert open_pasted(text).settings.typed.classes == ("não, a = b", "yes")


def test_wekas_matrix_cut_short_is_refused(tmp_path):
    with pytest.raises(Problem, match="whole matrix"):
        evaluate(saved(tmp_path, WEKA.format(140, 10, 5, 45).rsplit("   5", 1)[0], "txt"))


def test_wekas_matrix_goes_on_past_the_alphabet():
    letters = [*"abcdefghijklmnopqrstuvwxyz", "aa", "ab"]
    counts = np.random.default_rng(0).integers(0, 50, (28, 28))
    rows = (f"{' '.join(map(str, row))} | {key:>3} = class {key}" for row, key in zip(counts, letters, strict=True))
    typed = open_pasted("\n".join([" ".join(letters) + " <-- classified as", *rows])).settings.typed
    assert np.array_equal([matrix for _, matrix in typed.matrices], [counts])


def test_a_report_of_each_class_below_a_matrix_is_passed_over():
    names = list("abcdefg")
    counts = 20 * np.eye(7, dtype=int) + np.tri(7, dtype=int)
    matrix = [["true / predicted", *names], *([name, *map(str, row)] for name, row in zip(names, counts, strict=True))]
    report = [["class", "precision"], *([name, "0.9"] for name in names)]
    typed = open_pasted(sheet((matrix, 0, 0), (report, 9, 0))).settings.typed
    assert np.array_equal([found for _, found in typed.matrices], [counts])
