import pytest

from engine.base.problems import Problem
from engine.data.formats import read_table, weka
from engine.data.source import Source
from engine.settings import ReadOptions

PLAIN = """
=== Predictions under cross-validation ===

 inst#     actual  predicted error prediction
     1 1:'not ill  1:not ill       0.9
     2      2:ill  1:not ill   +   0.6
     1        1:?      2:ill       1
"""
CSV = "inst#,actual,predicted,error,prediction\n1,1:'not ill',1:not ill,,0.9\n2,2:ill,1:not ill,+,0.6\n1,1:?,2:ill,,1\n"
CLEAN = {
    "inst#": ["1", "2", "1"],
    "actual": ["1:not ill", "2:ill", "?"],
    "predicted": ["1:not ill", "1:not ill", "2:ill"],
    "error": ["", "+", ""],
    "prediction": ["0.9", "0.6", "1"],
}


def read(text, encoding="utf-8", **options):
    source = Source("f.txt", text.encode(encoding))
    assert weka.recognises(source)
    return read_table(source, ReadOptions(**options))


def cells(table):
    return {column.name: column.cells.to_pylist() for column in table.columns}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace("\n", " \r\n"),
        CSV,
        CSV.replace(",", "\t"),
        CSV.replace(",", ";").replace("\n", ";\n"),
        CSV.replace("1:'not ill'", "'1:not ill'"),
        "".join('"' + line.replace(",", '","') + '"\n' for line in CSV.splitlines()),
    ],
)
def test_every_form_gives_the_same_table(text, encoding):
    table = read(text, encoding)
    assert (cells(table), table.findings, table.column("actual").role) == (CLEAN, (), "class")
    assert cells(read_table(Source("f.txt", text.encode(encoding)), table.reading)) == CLEAN


def test_predictions_among_the_rest_of_the_output():
    above = "=== Run information ===\n\n" + "outlook = sunny: no (3.0)\n" * 9000
    table = read(above + PLAIN + "\n=== Summary ===\n\nCorrectly Classified Instances 1 50 %\n")
    assert (cells(table), list(table.lines)) == (CLEAN, [9007, 9008, 9009])
    assert [finding.code for finding in table.findings] == ["notes_below"]


def test_cut_labels_stay_apart_and_are_made_whole_from_the_confusion_matrix():
    text = (
        " inst#     actual  predicted error prediction ()\n"
        "     1 1:'very lo 2:very lon   +   0.6 \n     2 2:'very lo 1:very lon   +   0.7 \n"
    )
    assert cells(read(text))["actual"] == ["1:very lon", "2:very lon"]
    matrix = "\n=== Confusion Matrix ===\n\n a b   <-- classified as\n 0 1 | a = very long\n 1 0 | b = very lonely\n"
    assert cells(read(text + matrix))["actual"] == ["1:very long", "2:very lonely"]


@pytest.mark.parametrize(
    "text",
    [
        " inst#     actual  predicted error distribution (id,my note)\n"
        "     1 1:'it\\'s,  5:class 5   +   0.1,0,0,0,*0.9 (7,'a, b')\n"
        "     2  5:'class  1:it's, ok   +   *1,0,0,0,0 (8,c)\n",
        "inst#,    actual, predicted, error, probability distribution (id,my note)\n"
        "     1 1:it's, ok  5:class 5      +   0.1    0      0      0     *0.9   (7,'a, b')\n"
        "     2  5:class 5 1:it's, ok      +  *1      0      0      0      0     (8,c)\n",
        *(
            f"inst#,actual,predicted,error,distribution{commas},id,my note\n"
            "1,1:'it\\'s, ok',5:class 5,+,0.1,0,0,0,*0.9,7,'a, b'\n2,5:'class 5',1:it's, ok,+,*1,0,0,0,0,8,c\n"
            for commas in ("", ",", ",,,,")
        ),
    ],
)
def test_distributions_with_attributes(text):
    table = read(text)
    assert table.names[4:] == ("distribution", "column 6", "column 7", "column 8", "column 9", "id", "my note")
    first = [column.text(0) for column in table.columns]
    assert first == ["1", "1:it's, ok", "5:class 5", "+", "0.1", "0", "0", "0", "*0.9", "7", "a, b"]


def test_an_unclassified_row_has_no_prediction():
    assert cells(read(PLAIN + "     2      2:ill          ?       ?\n"))["predicted"][-1] == "?"


def test_joined_files_are_one_list_but_a_second_section_is_not():
    assert len(read(CSV + CSV)) == 6
    table = read(PLAIN + PLAIN)
    assert (len(table), "line 11" in str(table.findings[0].text)) == (3, True)
    assert list(read(PLAIN + PLAIN, header_line=11).lines) == [12, 13, 14]


@pytest.mark.parametrize("broken", ["     2      2:il\n", "oops\n     2      2:ill      2:ill       1\n"])
def test_a_broken_row_is_refused_with_its_line(broken):
    with pytest.raises(Problem, match="line 8"):
        read(PLAIN + broken)


def test_a_chosen_separator_is_obeyed():
    assert len(read(CSV, separator=";").columns) == 1


def test_predictions_that_a_spreadsheet_rearranged_keep_their_classes():
    in_one_cell = "".join(f'"{line}"\n' for line in CSV.splitlines())
    with_ids = "".join(f"x{at},{line}\n" for at, line in enumerate(CSV.splitlines()))
    for text in (in_one_cell, with_ids):
        assert cells(read_table(Source("f.csv", text.encode()))).items() >= CLEAN.items()


def test_classes_without_their_numbers():
    table = read("inst#,actual,predicted,error,distribution\n1,no,no,,*0.9,0.1\n2,,yes,,0.2,*0.8\n")
    assert (cells(table)["actual"], cells(table)["column 6"]) == (["no", ""], ["0.1", "*0.8"])


def test_predicted_quantities_are_ordinary_text():
    assert not weka.recognises(Source("f.csv", b"inst#,actual,predicted,error\n1,2.5,2.4,-0.1\n"))
