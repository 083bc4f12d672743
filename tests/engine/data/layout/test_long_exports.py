"""What instruments and Weka print around their results."""

import pytest

from engine.analysis import open_analysis
from engine.data.formats import read_table
from engine.data.layout.header import find_header
from engine.data.layout.raw_rows import Row
from engine.data.source import Source

NAMES = [first + second for first in "abcdefghijklmnopqrst" for second in "abcdefghij"]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("lines", [40, 150])
@pytest.mark.parametrize("detail", ["Setting {name}|{n}", "Setting {n}: on", "# step {n}|done"])
def test_details_may_outnumber_the_rows(detail, lines, separator):
    details = [detail.format(name=NAMES[n], n=n) for n in range(lines)]
    rows = [f"S{n}|{'sick' if n % 3 else 'well'}|0.{n + 10}|A" for n in range(lines * 2 // 5)]
    text = "\n".join([*details, "sample|truth|score|site", *rows]).replace("|", separator)
    table = read_table(Source("export.csv", text.encode()))
    assert (table.names, len(table)) == (("sample", "truth", "score", "site"), len(rows))


def test_a_wider_summary_below_the_rows_is_not_their_header():
    rows = [f"{'sick' if n % 3 else 'well'},0.{n + 10}" for n in range(60)]
    summary = [f"{n},0.{n},0.{9 - n}" for n in range(1, 8)]
    text = "\n".join(["truth,score", *rows, "cutoff,sensitivity,specificity", *summary])
    lines = [Row(line, cells.split(","), line) for line, cells in enumerate(text.splitlines(), 1)]
    assert find_header(lines) == (0, True)


def test_a_weka_class_may_be_named_by_separators():
    text = "  a  b   <-- classified as\n 30  5 |  a = north;1\n  2 13 |  b = ;;\n"
    evaluation = open_analysis(Source("J48.txt", text.encode())).evaluation
    assert set(evaluation.classes.names) == {"north;1", ";;"}
    assert evaluation.shown.metric("accuracy").value == 43 / 50
