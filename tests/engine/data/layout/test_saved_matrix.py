import numpy as np
import pandas as pd
import pytest

from engine import Problem, evaluate
from engine.analysis import Inputs, analyse, open_analysis
from engine.api.opening import open_afresh, open_file, reopen
from engine.data.formats import read_table
from engine.data.source import Source
from engine.settings import ReadOptions, Settings, TypedMatrices
from engine.settings.setup import MatrixOrigin
from engine.storage.saved_analysis import save_analysis

COUNTS = {"no": {"no": 140, "yes": 10}, "yes": {"no": 5, "yes": 45}}
TURNED = {"no": {"no": 140, "yes": 5}, "yes": {"no": 10, "yes": 45}}
PLAIN = ",no,yes\nno,140,10\nyes,5,45\n"


def counted(analysis):
    matrix = analysis.evaluation.shown.matrix
    rows = zip(matrix.names, matrix.counts.tolist(), strict=True)
    return {true.lower(): dict(zip(map(str.lower, matrix.names), row, strict=True)) for true, row in rows}


def opened(text):
    return open_analysis(Source("m.csv", text.encode()))


def answered(asked, side):
    (answer,) = (answer for answer in asked.question.answers if answer.option == f"--true-in {side}")
    return analyse(asked.inputs, answer.does(asked.settings), asked)


def finding(analysis):
    return next(finding for finding in analysis.evaluation.findings() if finding.code == "matrix_read")


@pytest.mark.parametrize(
    "text",
    [
        ",Predicted no,Predicted yes\nActual no,140,10\nActual yes,5,45",
        ",pred_yes,pred_no\ntrue_no,10,140\ntrue_yes,45,5",
        ",no (actual),yes (actual)\nno (predicted),140,5\nyes (predicted),10,45",
        ";Real: no;Real: yes\nPrevisto: no;140;5\nPrevisto: yes;10;45",
        "Real \\ Previsto;no;yes;Total\nno;140;10;150\nyes;5;45;50\nTotal;145;55;200",
        "Predicted/Actual,no,yes\nno,140,5\nyes,10,45",
        "On real data\n\nReal \\ Pred,no,yes,All\nno,140,10,150\nyes,5,45,50\nAll,145,55,200\n\nSource: lab",
        ",,Reference,\n,,no,yes\nTest,no,140,5\n,yes,10,45",
        "          Reference\nPrediction  no yes\n       no  140   5\n       yes  10  45\n",
        "Predicted   no  yes\nActual\nno         140   10\nyes          5   45\n",
        ",true no,true yes,class precision\npred. no,140,5,96.55%\npred. yes,10,45,81.82%\nclass recall,93.33%,90.00%,",
        ",Disease yes,Disease no\nTest +,45,10\nTest -,5,140",
        "Metric,Count\nTrue Negatives,140\nFalse Positives,10\nFalse Negatives,5\nTrue Positives,45",
        "VP;FP;FN;VN\n45;10;5;140",
        "Predicted no,Predicted yes\n140,10\n5,45",
        ",,Observations,\n,,no,yes\nPredictions,no,140,5\n,yes,10,45",
        ";;Observações;\n;;no;yes\nPrevisões;no;140;5\n;yes;10;45",
        ";;Valores reales;\n;;no;yes\nPredicciones;no;140;5\n;yes;10;45",
        ",,Target class,\n,,no,yes\nOutput class,no,140,5\n,yes,10,45",
        "Predicted → / Actual ↓,no,yes\nno,140,10\nyes,5,45",
        ",,,,,Predicted no,Predicted yes\n,,,,Actual no,140,10\n,,,,Actual yes,5,45",
    ],
)
def test_titles_say_which_side_is_true(text):
    analysis = opened(text)
    assert (counted(analysis), finding(analysis).severity.name) == (COUNTS, "NOTE")


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        '"no" "yes"\n"no" 140 10\n"yes" 5 45\n',
        '"","no","yes","class.error"\n"no",140,10,0.0667\n"yes",5,45,0.1\n',
        "\tNo\tYes\nno\t140.0\t10.0\nyes\t5.0\t45.0\n",
        "no,yes\n140,10\n5,45",
        "no,140,10\nyes,5,45",
        "Actual,no,yes\nno,140,10\nyes,5,45",
        "Predicted,no,yes\nno,140,10\nyes,5,45",
        "Real x Previsto,no,yes\nno,140,10\nyes,5,45",
        "Random forest\n,no,yes\nno,140,10\nyes,5,45",
        "Predictions\n,no,yes\nno,140,10\nyes,5,45",
        ",test no,test yes\nno,140,10\nyes,5,45",
        ",,Expected,\n,,no,yes\nObserved,no,140,10\n,yes,5,45",
    ],
)
def test_sides_that_are_not_surely_named_are_asked_about(text):
    asked = opened(text)
    assert asked.evaluation is None
    assert asked.table is not None
    by_rows = answered(asked, "rows")
    assert (counted(by_rows), finding(by_rows).severity.name) == (COUNTS, "NOTE")
    assert counted(answered(asked, "columns")) == TURNED
    assert counted(analyse(asked.inputs, finding(by_rows).remedy.does(by_rows.settings), by_rows)) == TURNED
    assert analyse(asked.inputs, asked.settings, by_rows).question.answers  # as after an undo


def test_the_likeliest_side_comes_first_and_each_shows_a_total():
    answers = opened("Predicted,no,yes\nno,140,10\nyes,5,45").question.answers
    assert [str(answer.label) for answer in answers] == [
        "The columns: 145 cases are truly “no”",
        "The rows: 150 cases are truly “no”",
    ]


def test_sides_are_not_asked_about_until_they_make_a_difference(tmp_path):
    (path := tmp_path / "m.csv").write_text(PLAIN.replace("10", "5"))
    symmetric = open_file(path)
    assert counted(symmetric)["no"]["yes"] == 5
    path.write_text(PLAIN)
    assert counted(answered(reopen(symmetric.inputs, symmetric.settings), "columns")) == TURNED


def test_a_script_is_told_the_option_and_may_overrule_the_titles(tmp_path):
    (path := tmp_path / "m.csv").write_text(PLAIN)
    with pytest.raises(Problem, match="--true-in rows"):
        evaluate(path)
    assert evaluate(path, true_in="columns")["models"]["m"]["confusion"] == TURNED
    path.write_text(",Predicted no,Predicted yes\nActual no,140,10\nActual yes,5,45")
    assert evaluate(path, true_in="columns")["models"]["m"]["confusion"] == TURNED
    with pytest.raises(Problem, match="--true-in"):
        evaluate(path, true_in="rows", truth="column 1")


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("oak,pine,yew\n52,3,1\n4,61,2\n9,11,5", [[52, 3, 1], [4, 61, 2], [9, 11, 5]]),
        ("0,7\n9,0", [[0, 7], [9, 0]]),
        ("1,0\n1,1", [[1, 0], [1, 1]]),
        (",a,b\na,0,7\nb,9,0", [[0, 7], [9, 0]]),
        (",0,1,2\noak,5,3,1\npine,4,6,2\nyew,9,1,5", [[5, 3, 1], [4, 6, 2], [9, 1, 5]]),
        ("My results\n\n3,7\n9,2", [[3, 7], [9, 2]]),
    ],
)
def test_any_square_of_counts_can_be_declared_a_matrix(text, counts):
    analysis = open_afresh(Inputs(Source("m.csv", text.encode())), reading=ReadOptions(true_in="rows"))
    classes = analysis.settings.typed.classes
    assert [[counted(analysis)[true][predicted] for predicted in classes] for true in classes] == counts


def test_a_declared_matrix_still_sets_aside_answers_that_are_no_result(tmp_path):
    (path := tmp_path / "m.csv").write_text(",no,yes\nno,140,5\nyes,10,45\ninvalid,7,3")
    (model,) = evaluate(path, true_in="columns")["models"].values()
    assert model["confusion"] == COUNTS


def test_cases_cannot_be_declared_a_matrix():
    with pytest.raises(Problem, match="no square of counts"):
        open_afresh(Inputs(Source("m.csv", b"a,b\n" + b"1,0\n0,1\n" * 9)), reading=ReadOptions(true_in="rows"))


def test_an_analysis_saved_with_unsettled_sides_keeps_its_figures(tmp_path):
    typed = TypedMatrices(("no", "yes"), (("m", ((140, 10), (5, 45))),), MatrixOrigin("rows", is_settled=False))
    save_analysis(analyse(Inputs(Source("m.csv", PLAIN.encode())), Settings(typed=typed)), tmp_path / "a.gabarito")
    again = open_file(tmp_path / "a.gabarito")
    assert (counted(again), finding(again).severity.name) == (COUNTS, "WARNING")
    assert evaluate(tmp_path / "a.gabarito")["models"]["m"]["confusion"] == COUNTS
    assert evaluate(tmp_path / "a.gabarito", true_in="columns")["models"]["m"]["confusion"] == TURNED


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n9990,10\n5,45",
        "9.99e+03 1.0e+01\n5.0e+00 4.5e+01",
        ";0;1\n0;9.990;10\n1;5;45",
        ",X0,X1\n0,9990,10\n1,5,45",
    ],
)
def test_classes_in_digits(text):
    assert counted(answered(opened(text), "rows")) == {"0": {"0": 9990, "1": 10}, "1": {"0": 5, "1": 45}}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_crosstab_gives_what_its_rows_give(tmp_path, order, suffix):
    rng = np.random.default_rng(1)
    rows = pd.DataFrame({"actual": rng.integers(0, 4, 200), "predicted": rng.integers(0, 3, 200)})
    table = pd.crosstab(*[rows[name] for name in rows.columns[::order]], margins=True)
    (table.to_csv if suffix == "csv" else table.to_excel)(tmp_path / f"m.{suffix}")
    got = evaluate(tmp_path / f"m.{suffix}", true_in="rows" if order == 1 else "columns")["models"]["m"]
    wanted = evaluate(rows)["models"]["predicted"]
    assert (got["confusion"], got["metrics"]["kappa"]) == (wanted["confusion"], wanted["metrics"]["kappa"])


@pytest.mark.parametrize(
    "text",
    [
        "truth,predicted\n1,0\n0,1",
        "truth,score\n10,3\n4,80",
        "age,dose\n\n40,3\n\n51,60\n\n38,7\n\n62,45\n\n44,9\n\n70,81",
        "0,0,1\n0,1,1\n1,0,1",
        "truth,cat,dog\ncat,1,0\ndog,0,1",
        "truth,cat,dog\ncat,0.9,0.1\ndog,0.2,0.8",
        "truth,cat,dog\ncat,90,10\ndog,20,80\ncat,70,30",
        ",no,yes\nno,0,1\nyes,5,0",
        ",age,size\nage,1,0.4\nsize,0.4,1",
        "id,Q1,Q2\nP1,40,3\nP2,5,60",
        "truth,predicted,count\nno,no,140\nno,yes,10\nyes,no,5\nyes,yes,45",
    ],
)
def test_other_tables_are_no_matrix(text):
    assert read_table(Source("t.csv", text.encode())).matrix is None


@pytest.mark.parametrize("text", [",no,yes\nno,0.93,0.07\nyes,0.1,0.9", ",no,yes\nno,93%,7%\nyes,10%,90%"])
def test_shares_are_refused_by_name(text):
    with pytest.raises(Problem, match="with its counts"):
        opened(text)


def test_a_cell_that_is_no_count_is_named():
    with pytest.raises(Problem, match="“1O” is not a count"):
        opened(PLAIN.replace("10", "1O"))


def test_it_is_read_again_saved_and_never_written_over(tmp_path):
    (path := tmp_path / "m.csv").write_text(PLAIN)
    first = answered(open_file(path), "rows")
    path.write_text(PLAIN.replace("10", "11"))
    again = reopen(first.inputs, finding(first).remedy.does(first.settings))
    assert counted(again)["yes"]["no"] == 11
    with pytest.raises(Problem):
        save_analysis(again, path)
    save_analysis(again, tmp_path / "a.gabarito")
    assert counted(open_file(tmp_path / "a.gabarito")) == counted(again)
    assert evaluate(tmp_path / "a.gabarito")["models"]["m"]["confusion"] == counted(again)
