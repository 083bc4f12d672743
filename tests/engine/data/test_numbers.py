import math

import numpy as np
import pyarrow as pa
import pytest

from engine.base.findings import Severity
from engine.base.problems import Problem
from engine.data.numbers import TwoReadings, decimal_mark, parse_typed, read_numbers
from engine.data.table import Column, Table
from engine.settings import ReadOptions


def numbers(cells, beside=None, encode=False, **reading):
    column = Column.of("score", cells)
    if encode:
        column = Column("score", column.cells.dictionary_encode())
    others = (Column.of("other", beside),) if beside else ()
    table = Table("t", (column, *others), range(2, 2 + len(cells)), ReadOptions(**reading))
    return read_numbers(table, column)


@pytest.mark.parametrize("encode", [False, True])
@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0.91", ".5", "+2", "1e-15", "1E+3", "5."], [0.91, 0.5, 2, 1e-15, 1000, 5]),
        (["0,91", ",5", "1,5e-3", "7"], [0.91, 0.5, 0.0015, 7]),
        (["1.500", "3.640,5", "1.234.567"], [1500, 3640.5, 1234567]),
        (["1,500", "3,640.5", "1,234,567"], [1500, 3640.5, 1234567]),
        (["1 234,5", "1\u00a0234", "12\u202f345,25"], [1234.5, 1234, 12345.25]),
        (["1'234.5", "1’000"], [1234.5, 1000]),
        (["91%", "57 %", "8.1%", "-7%"], [0.91, 0.57, 0.081, -0.07]),
        (["−0,5", "–2", "1e−3"], [-0.5, -2, 0.001]),
        (["Inf", "-inf", "Infinity", "−∞"], [math.inf, -math.inf, math.inf, -math.inf]),
        (["R$ 20,50", "-R$ 1.000,00", "5 €"], [20.5, -1000, 5]),
        ([" 0.5 ", "０．９１", "*0.8"], [0.5, 0.91, 0.8]),
        (["1.500", "0.250"], [1.5, 0.25]),
        (["1.500"] * 3000 + ["2,5"], [1500] * 3000 + [2.5]),
    ],
)
def test_usual_notations(cells, expected, encode):
    read = numbers(cells, encode=encode)
    assert (read.values.tolist(), read.words, read.findings) == (expected, 0, ())


@pytest.mark.parametrize("mark", [".", ","])
def test_floats_come_back_exactly(mark):
    rng = np.random.default_rng(0)
    floats = (rng.standard_normal(3000) * 10.0 ** rng.integers(-300, 300, 3000)).tolist()
    assert numbers([repr(value).replace(".", mark) for value in floats]).values.tolist() == floats


@pytest.mark.parametrize("encode", [False, True])
def test_words_are_counted_and_missing_cells_are_not(encode):
    words = ["about 0.7", "2024-03-01", "1.2.3", "10²", "1_000", "0x10", "-", "R$ 5 a R$ 9", "1 2", "-"]
    read = numbers(["0.5", "", "NA", "nan", " n/a ", "#DIV/0!", "#NÚM!", *words], encode=encode)
    assert read.values[0] == 0.5
    assert np.isnan(read.values[1:]).all()
    assert read.words == len(words)


def test_two_readings_are_a_warning_that_names_column_and_value():
    read = numbers(["950", "1.500"], separator="\t")
    (finding,) = read.findings
    assert read.values.tolist() == [950, 1.5]
    assert (finding.code, finding.severity) == ("number_ambiguous", Severity.WARNING)
    assert "“score”" in str(finding.text) and "“1.500”" in str(finding.text)
    assert finding.remedy.does == "reading"


@pytest.mark.parametrize(
    ("cell", "context", "value", "warned"),
    [
        ("1.500", {"beside": ["0,25"]}, 1500, False),
        ("1.500", {"beside": ["0.25"], "separator": ";"}, 1.5, False),
        ("1.500", {"decimal": ","}, 1500, False),
        ("1.500", {"separator": ","}, 1.5, False),
        ("1,500", {"separator": ";"}, 1.5, False),
        ("1.500", {"separator": ";"}, 1500, True),
        ("1,500", {"separator": ","}, 1500, True),
    ],
)
def test_the_rest_of_the_file_settles_the_mark(cell, context, value, warned):
    read = numbers([cell], **context)
    assert (read.values.tolist(), bool(read.findings)) == ([value], warned)


@pytest.mark.parametrize("cells", [["0.5", "0,7"], ["0.5"] * 3000 + ["0,7"]])
def test_mixed_marks_are_read_right_and_reported(cells):
    read = numbers(cells)
    assert read.values[[0, -1]].tolist() == [0.5, 0.7]
    assert [finding.code for finding in read.findings] == ["number_marks_mixed"]


def test_a_computed_column_is_taken_as_it_is():
    column = Column("p", pa.chunked_array([[1.234], [math.inf]]))
    assert read_numbers(Table("t", (column,), range(2)), column).values.tolist() == [1.234, math.inf]


def test_the_mark_of_a_whole_table():
    assert decimal_mark(Table.of({"y": ["a", "b"], "s": ["0,5", "2"]})) == ","
    assert decimal_mark(Table.of({"s": ["0,5"], "t": ["0.5"]})) is None
    assert decimal_mark(Table.of({"s": ["1", "2"]})) is None


@pytest.mark.parametrize(
    ("typed", "value"),
    [("1,5", 1.5), (" 1.5 ", 1.5), ("1.234,5", 1234.5), ("0.500", 0.5), ("−2", -2), ("inf", math.inf)],
)
def test_typed_numbers(typed, value):
    assert parse_typed(typed) == value


@pytest.mark.parametrize("typed", ["1.500", "1,500"])
def test_a_typed_number_with_two_readings(typed):
    with pytest.raises(TwoReadings) as raised:
        parse_typed(typed)
    assert raised.value.readings == (1.5, 1500)


@pytest.mark.parametrize("typed", ["", "NaN", "abc", "1,2,3", "--1", "1e"])
def test_typed_text_that_is_no_number(typed):
    with pytest.raises(Problem, match="not a number"):
        parse_typed(typed)
