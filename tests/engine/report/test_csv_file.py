import codecs
import csv
import io
import random

import pyarrow as pa
import pytest

from engine.base.number_format import Number
from engine.base.progress import Cancelled
from engine.base.text import Text
from engine.data.formats import read_table
from engine.data.formula_guard import guarded, unguarded
from engine.data.loading import open_source
from engine.data.table import Table
from engine.evaluation.costs.cost_file import read_costs
from engine.features.blocks import Grid, Listing, ValueWithInterval
from engine.features.rows.rows_view import RowsView
from engine.report.csv_file import as_clipboard_text, write_csv
from engine.settings import LabelRules, ReadOptions

TITLE = Text("Metrics")


def written(tmp_path, block, decimal):
    write_csv(tmp_path / "out.csv", block, decimal)
    content = (tmp_path / "out.csv").read_bytes()
    assert content.startswith(codecs.BOM_UTF8)
    lines = io.StringIO(content.decode("utf-8-sig"), newline="")
    return list(csv.reader(lines, delimiter=";" if decimal == "," else ","))


def listing(**columns):
    table = pa.table(columns)
    return Listing("rows", TITLE, list(columns), len(table), lambda: iter([table.slice(0, 1), table.slice(1)]))


@pytest.mark.parametrize("mark", ".,")
def test_numbers_keep_every_digit_and_their_sign(tmp_path, mark):
    row = ["ação", ValueWithInterval(1 / 3, (-0.25, 1234.5), "percent"), Number(None), Number(12_000, "count")]
    header, cells = written(tmp_path, Grid("g", TITLE, ["a", "b", "c", "d"], [row]), mark)
    assert header == ["a", "b", "b, 95% low", "b, 95% high", "c", "d"]
    assert cells == [cell.replace(".", mark) for cell in ("ação", repr(1 / 3), "-0.25", "1234.5", "", "12000")]


@pytest.mark.parametrize("text", ["=1+1", "+x", "@x", "-2+3", " =cmd()", "\t=1", "-1+cmd|' /C calc'!A0", "＝1"])
def test_a_formula_stays_text_in_grids_and_listings(tmp_path, text):
    assert written(tmp_path, Grid("g", TITLE, [text], [[text]]), ".") == [["'" + text]] * 2
    assert written(tmp_path, listing(a=[text, "-2.5"]), ".")[1:] == [["'" + text], ["-2.5"]]


@pytest.mark.parametrize("seed", range(6))
def test_grids_and_listings_guard_alike_and_lose_nothing(seed):
    rng = random.Random(seed)
    for _ in range(10):
        lengths = rng.choices(range(6), k=rng.randint(1, 6))
        check_guarding(["".join(rng.choices("=+-@'\",;\t\n 1.eé", k=length)) for length in lengths])


def check_guarding(texts):
    expected = [["a", "b"], *([guarded(text), "x"] for text in texts)]
    for block in (Grid("g", TITLE, "ab", [(t, "x") for t in texts]), listing(a=texts, b=["x"] * len(texts))):
        assert list(csv.reader(io.StringIO(as_clipboard_text(block, ".")), delimiter="\t")) == expected
    assert [unguarded(guarded(text)) for text in texts] == texts


def test_a_listings_floats_take_the_chosen_mark(tmp_path):
    block = listing(x=[-0.1, None, float("nan"), float("-inf")], n=[1, -2, 3, 4])
    assert written(tmp_path, block, ",")[1:] == [["-0,1", "1"], ["", "-2"], ["", "3"], ["'-inf", "4"]]


@pytest.mark.parametrize(
    ("cells", "decimal", "with_point", "with_comma"),
    [
        (["-2.5", "0.125", "NA", "007"], None, ["-2.5", "0.125", "NA", "007"], ["-2,5", "0,125", "NA", "007"]),
        (["1.234,5", "1.500", "a,b"], None, ["1234.5", "1500", "a,b"], ["1234,5", "1500", "a,b"]),
        (["1.500", "2.250"], ",", ["1500", "2250"], ["1500", "2250"]),
        (["St. John", "a.b", "1.5"], None, ["St. John", "a.b", "1.5"], ["St. John", "a.b", "1.5"]),
    ],
)
def test_the_files_own_numbers_take_the_chosen_mark(tmp_path, cells, decimal, with_point, with_comma):
    table = Table.of({"x": cells})
    block = RowsView(Table(table.name, table.columns, table.lines, ReadOptions(decimal=decimal))).listing()
    for mark, expected in ((".", with_point), (",", with_comma)):
        assert [row[1] for row in written(tmp_path, block, mark)[1:]] == expected


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    "names",
    [
        ("=1+1", "-1"),
        ("1", "-1"),
        ("0.5", "1.5"),
        ("0,5", "1,5", "2,5"),
        ("+", "-"),
        ("a;b", "c,d", 'say "x"'),
        ("'=x", "=x", "@y"),
        ("Parcial", "Nada", "Total"),
        ("猫", "não"),
        ("≠ a", "a"),
    ],
)
def test_a_cost_grid_reads_back(tmp_path, names, mark):
    for costs in ([1.125, 2.375, 100.001], [0.0, -1.5, 1e-7, 1234567.0]):
        cells = {(t, p): costs[(i + 2 * j) % len(costs)] for i, t in enumerate(names) for j, p in enumerate(names)}
        rows = [(true, *(Number(cells[true, said], "exact") for said in names)) for true in names]
        write_csv(tmp_path / "costs.csv", Grid("costs", TITLE, ("True \\ Predicted", *names), rows), mark)
        read = read_costs(read_table(open_source(tmp_path / "costs.csv")), names, names, names, LabelRules())
        assert {(true, said): cost for true, said, cost in read.cells} == cells


def test_a_cancelled_write_keeps_the_earlier_file(tmp_path):
    def cancel(doing, done=None):
        if done:
            raise Cancelled

    (tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(Cancelled):
        write_csv(tmp_path / "out.csv", listing(a=[1, 2]), ".", cancel)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_many_batches_are_written_in_their_order(tmp_path):
    table = pa.table({"n": range(500)})
    batches = Listing("rows", TITLE, ["n"], 500, lambda: (table.slice(start, 7) for start in range(0, 500, 7)))
    assert written(tmp_path, batches, ".") == [["n"], *([str(number)] for number in range(500))]
