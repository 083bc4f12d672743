import random

import pytest

from engine.base.problems import Problem
from engine.data import limits
from engine.data.formats import preview, read_table
from engine.data.source import Source

HEADER = "@relation r\n@attribute size numeric\n@attribute colour {red, 'dark blue'}\n@data\n"


def read(text, encoding="utf-8"):
    return read_table(Source("a.txt", text.encode(encoding)))


def cells(table):
    return {column.name: column.cells.to_pylist() for column in table.columns}


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r"), ("cp1252", "\n")]
)
def test_comments_quotes_and_types(encoding, end):
    text = r"""% Avaliação de crédito, it's invented
@RELATION 'two words'

@ATTRIBUTE	"the region"{3,1,2} % codes
@attribute note STRING
@attribute day date "yyyy-MM-dd HH:mm"
@attribute size REAL [0, 9]
@Data
% a, b, c, d
1,'não, it\'s 5% {so}',"2025-01-31 10:00",1.234 % a remark

2	"a\tb\\"  ?, ?"""
    table = read(text.replace("\n", end), encoding)
    assert cells(table) == {
        "the region": ["1", "2"],
        "note": ["não, it's 5% {so}", "a\tb\\"],
        "day": ["2025-01-31 10:00", "?"],
        "size": ["1.234", "?"],
    }
    assert [column.categories for column in table.columns] == [("3", "1", "2"), (), None, None]
    assert table.column("size").has_decimal_point
    assert (list(table.lines), table.findings) == ([10, 12], ())


@pytest.mark.parametrize(
    ("date_format", "cell", "meant"),
    [
        ("MM/dd/yyyy", "03/04/2025", "2025-03-04"),
        ("dd/MM/yyyy", "3/4/2025", "2025-04-03"),
        ("yy-MM-dd", "25-03-04", "2025-03-04"),
        ("ddMMyyyy", "03042025", "2025-04-03"),
        ("yyyy-dd-MM'T'HH:mm:ss.SSSZ", "2025-03-04T09:05:01.250-0300", "2025-04-03 09:05:01"),
        ("EEE, MMM d yyyy h:mm a", "Tue, Mar 4 2025 12:30 AM", "2025-03-04 00:30"),
        ("yyyyMM", "202503", "2025-03"),
        ("HH:mm", "10:30", "10:30"),
    ],
)
def test_a_date_is_read_as_its_attribute_declares(date_format, cell, meant):
    table = read(f'@relation r\n@attribute day date "{date_format}"\n@data\n"{cell}"\n?\n')
    assert cells(table) == {"day": [meant, "?"]}


def test_any_quoted_text_comes_back():
    dice = random.Random(0)
    texts = ["".join(dice.choices("ab ,%{}'\"\\\n\té?", k=dice.randrange(6))) for _ in range(300)]
    rows = ["'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'" for text in texts]
    assert cells(read("@relation r\n@attribute t string\n@data\n" + "\n".join(rows))) == {"t": texts}


def test_a_sparse_row_leaves_out_zeros_and_first_values():
    table = read(HEADER + "{}\n{0 2.5}\n{1 'dark blue'}\n{0 ?, 1 ?}\n")
    assert cells(table) == {"size": ["0", "2.5", "0", "?"], "colour": ["red", "red", "dark blue", "?"]}


def test_weights_are_shown_and_said_to_be_unused():
    table = read(HEADER + "1,red,{5}\n{0 2}, {0.5}\n3,red\n")
    assert (cells(table)["weight"], table.column("weight").role) == (["5", "0.5", "1"], "meta")
    assert [finding.code for finding in table.findings] == ["weights_unused"]
    assert read(HEADER + "1,red,{1}\n").names == ("size", "colour")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEADER + "1,red\n2,dark blue\n", "line 6 .* values is 3"),
        (HEADER + "1,red\n,red\n", "line 6 .* values is 1"),
        (HEADER + "1,'red\n", "line 5 .* never closed"),
        (HEADER + "1,red\n2,green\n", "line 6 .*green.*colour"),
        (HEADER + "{2 1}\n", "line 5 .* sparse"),
        (HEADER + "{0 1, 0 2}\n", "sparse"),
        (HEADER + "{0 1, 1\n", "sparse"),
        (HEADER + "{\n", "sparse"),
        (HEADER, "no rows"),
        ("@relation r\n@attribute a real\n1\n", "line 3 .* declare"),
        ("@relation r\n@attribute a b real\n@data\n1\n", "line 2 .* type of"),
        ("@relation r\n@attribute bag relational\n@attribute a real\n@end bag\n@data\n", "bag.* is relational"),
    ],
)
def test_refusals_name_their_cause(text, words):
    with pytest.raises(Problem, match=words):
        read(text)


def test_a_sparse_file_is_held_to_the_size_limit(monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 500)
    with pytest.raises(Problem, match="4 GB"):
        read(HEADER + "{}\n" * 100)


def test_the_preview_shows_the_table():
    found = preview(Source("a.arff", (HEADER + "1,red\n").encode()))
    assert (found.declared, found.rows) == (True, ((0, ("size", "colour")), (5, ("1", "red"))))
