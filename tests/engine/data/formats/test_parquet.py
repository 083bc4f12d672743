import datetime
import decimal
import io

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from engine.base.problems import Problem
from engine.data import limits
from engine.data.formats import read_table
from engine.data.numbers import read_numbers
from engine.data.source import Source


def packed(columns, **options):
    out = io.BytesIO()
    parquet.write_table(pa.table(columns), out, **options)
    return Source("a.bin", out.getvalue())


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        (pa.array([True, False, None]), ["True", "False", ""]),
        (pa.array([2**62 + 1, -1, None]), ["4611686018427387905", "-1", ""]),
        (pa.array([0.1, 2, None], pa.float32()), ["0.1", "2.0", ""]),
        (pa.array([decimal.Decimal("1.250"), None]), ["1.250", ""]),
        (
            pa.array([10000376000.0, -3e15, 1e300, float("inf")]),
            ["10000376000.0", "-3000000000000000.0", "1e+300", "inf"],
        ),
        (pa.array([0, 1, -20, None], pa.decimal128(38, 10)), ["0", "1", "-20", ""]),
        (pa.array(["007", "não", None], pa.large_string()), ["007", "não", ""]),
        (pa.array([b"yes", None]), ["yes", ""]),
        (pa.array([None, None]), ["", ""]),
        (pa.array([datetime.date(2025, 1, 31), None]), ["2025-01-31", ""]),
        (pa.array([0, 10_000, None], pa.timestamp("ms")), ["1970-01-01", "1970-01-01 00:00:10", ""]),
        (pa.array([0], pa.timestamp("s", "-03:00")), ["1969-12-31 21:00:00"]),
    ],
)
def test_each_type_as_text(values, texts):
    (column,) = read_table(packed({"a": values})).columns
    assert (column.cells.to_pylist(), column.categories) == (texts, None)


def test_a_point_is_never_a_thousands_mark():
    table = read_table(packed({"a": [1.234, 2.345], "b": ["0,5", "0,25"]}))
    assert list(read_numbers(table, table.column("a")).values) == [1.234, 2.345]


def test_categories_over_several_row_groups():
    cells = ["2", "1", None, "3"] * 10
    column = read_table(packed({"a": pa.array(cells).dictionary_encode()}, row_group_size=3)).column("a")
    assert (column.categories, column.spellings.values) == (("2", "1", "3"), ["2", "1", "", "3"])


def test_what_pandas_writes():
    frame = pd.DataFrame({"code": pd.Categorical([1, 2, 1]), "n": [1, 2, 3]}, [7, 3, 4])
    table = read_table(Source("a.parquet", frame.to_parquet()))
    assert [(column.name, column.categories) for column in table.columns] == [("code", ()), ("n", None)]


@pytest.mark.parametrize(("frequency", "texts"), [("M", ["2025-01", "", "2025-12"]), ("Q", ["2025Q1", "", "2025Q4"])])
def test_periods_are_read_by_name(frequency, texts):
    periods = pd.PeriodIndex(["2025-01-05", None, "2025-12-05"], freq=frequency)
    content = pd.DataFrame({"a": periods}).to_parquet()
    assert read_table(Source("a.parquet", content)).column("a").cells.to_pylist() == texts


def test_nested_columns_are_named_and_the_rest_is_read():
    nested = {"probability": [[0.2, 0.8]], "point": [{"x": 1}], "image": [b"\xff\xd8"]}
    table = read_table(packed({"label": [1], **nested}))
    (finding,) = table.findings
    assert table.names == ("label",)
    assert all(name in str(finding.text) for name in nested)
    with pytest.raises(Problem, match="probability"):
        read_table(packed(nested))


def test_a_file_that_is_cut_off_or_damaged():
    content = packed({"a": list(range(100))}).content
    for broken in (content[:-20], content[:8] + b"\xff" * 60 + content[68:]):
        with pytest.raises(Problem, match="Parquet file that is damaged"):
            read_table(Source("a.parquet", broken))


@pytest.mark.parametrize(
    ("limit", "words"), [("MOST_ROWS", "rows"), ("MOST_COLUMNS", "columns"), ("MOST_BYTES", "Unpacked")]
)
def test_the_limits_hold_for_what_is_unpacked(monkeypatch, limit, words):
    source = packed({"a": [0] * 10_000, "b": [1] * 10_000})
    monkeypatch.setattr(limits, limit, len(source.content) if limit == "MOST_BYTES" else 1)
    with pytest.raises(Problem, match=words):
        read_table(source)
