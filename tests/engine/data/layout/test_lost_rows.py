import pytest

from engine.data.formats import read_table
from engine.data.label_findings import label_findings
from engine.data.labels import code_labels
from engine.data.source import Source
from engine.settings import LabelRules

ROWS = "yes,0.5,ok\nno,0.25,fine\n"


def read(text):
    return read_table(Source("f.csv", text if isinstance(text, bytes) else text.encode()))


def findings(table):
    return {finding.code: str(finding.text) for finding in table.findings}


@pytest.mark.parametrize(("above", "between"), [(0, 0), (2, 30), (3000, 5)])
def test_rows_between_stray_quotes_are_counted(above, between):
    table = read("y,s,note\n" + ROWS * above + 'no,0.1,"see chart\n' + ROWS * between + 'no,0.2,mass 2"\n' + ROWS)
    text = findings(table)["rows_inside_cell"]
    assert text.startswith(f"{2 * between + 1} line")
    assert f"opens on line {2 * above + 2} and closes only on line {2 * (above + between) + 3}" in text


@pytest.mark.parametrize(
    "text",
    [
        "y,s,note\n" + ROWS * 3 + 'no,0.1,"Dear all,\nwell, as agreed, no\nthanks, bye, Z"\n',
        "note,y,s\n" + "ok,yes,0.5\nfine,no,0.2\n" * 3 + '"well, so, then\nmore",no,0.1\n',
    ],
)
def test_prose_of_several_lines_is_no_row(text):
    assert findings(read(text)) == {}


@pytest.mark.parametrize(
    "above",
    ["a,p\n0,0\n1,0\n1,1\n", "a,p\nno,no\nyes,no\nno,no\nyes,yes\n\n", "id,a,p\nx1,no,no\nx2,no,no\nx3,no,no\n\n"],
)
def test_a_table_above_the_one_that_is_read_is_named(above):
    table = read(above + "y,s,note,n,m\n" + ROWS.replace("\n", ",1,2\n") * 10)
    assert "Lines 1 to" in findings(table)["rows_above_header"]


def test_the_details_of_an_export_are_no_table():
    details = "Instrument,XR\nRun,5\nPlate,12\nTemperature,37\nVersion,2\n\n"
    assert findings(read(details + "y,s,note\n" + ROWS * 10)) == {}


def test_a_header_with_a_name_too_many():
    assert "“note” has no values" in findings(read("id,y,s,note\n" + ROWS * 3))["header_too_long"]
    table = read(",y,s,note\n" + ROWS * 3)
    assert (table.column("y").text(0), list(findings(table))) == ("yes", ["header_too_long"])


def test_a_last_value_that_is_seldom_given_is_no_name_too_many():
    assert findings(read("y,s,note,more\n" + ROWS * 500 + "no,0.5,ok,late\n")) == {}


def test_a_label_in_two_encodings_looks_like_itself():
    part = "não;sim\nsim;não\n" * 10
    table = read(("y;p\n" + part).encode() + part.encode("cp1252"))
    (finding,) = label_findings(code_labels(table.columns, LabelRules()))
    assert (finding.code, "nÃ£o" in str(finding.text)) == ("labels_look_alike", True)
