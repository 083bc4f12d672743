"""Many added files are read together and searched at once, with the results of taking them one by one."""

import random

import pytest

from engine.base.problems import Problem
from engine.data.formats import read_following, read_table, text
from engine.data.formats.text.delimited import PIECE
from engine.data.layout.raw_rows import HEAD_ROWS
from engine.data.preparing.appending import stacked
from engine.data.preparing.repeats import case_codes
from engine.data.source import Source
from engine.data.table import Table
from engine.settings import ReadOptions


def month(number, rows=5, separator=","):
    lines = [("id", "truth", "score"), *((f"S{number}-{row}", "sick", f"0.{row}") for row in range(rows))]
    return Source(f"{number}.csv", "".join(separator.join(cells) + "\n" for cells in lines).encode())


def contents(table):
    cells = {column.name: column.cells.to_pylist() for column in table.columns}
    findings = [str(finding.text) for finding in table.findings]
    return table.name, table.reading, list(table.lines), cells, table.totals_rows, findings


def month_with(line, place, encoding="utf-8"):
    """A month that is long enough for the short way of reading, with one more line at some place below the names."""
    lines = month(1, HEAD_ROWS + 50).content.decode().splitlines()
    lines.insert(place if place > 0 else len(lines) + 1 + place, line)
    return Source("1.csv", "\n".join(lines).encode(encoding))


def outcome(read):
    try:
        return contents(read())
    except Problem as problem:
        return str(problem.text)


@pytest.fixture(scope="module")
def first_month():
    source = month(0, HEAD_ROWS)
    return source, read_table(source)


@pytest.mark.parametrize("place", [1, 200, -5, 0])
@pytest.mark.parametrize(
    "line",
    [
        *("S9,well,0.5", "S9,,0.5", "", ",,", " , , ", "id,truth,score", "truth,id,score", "-,-,(mg/L)"),
        *("string,discrete,continuous", "Total,,12.5", "Média,,0.5", "Promedio,,0.5", "Source: the laboratory,,"),
        *("Checked by the night shift", "Note: two were run again,sick,", "S9,sick", "S9,sick,0.5,extra", "S9,são,0.5"),
        *('"S9\nS10",sick,0.5', '"S9,sick,0.5', "'S,9',sick,0.5", "S9, sick, 0.5", "S8,sick,0.1\rTotal,,3"),
    ],
)
def test_a_later_file_with_any_odd_line_is_read_as_it_is_alone(first_month, line, place):
    later = month_with(line, place, "cp1252" if place == 200 else "utf-8")
    alone = outcome(lambda: read_table(later, ReadOptions(separator=",", header_line=1)))
    assert outcome(lambda: read_following([later], *first_month)[0]) == alone


def test_plain_months_are_spared_the_full_reading(monkeypatch):
    first, *later = (month(number, HEAD_ROWS) for number in range(3))
    table, *alone = map(read_table, (first, *later))
    monkeypatch.delattr(text, "read")
    assert list(map(contents, read_following(later, first, table))) == list(map(contents, alone))


def test_a_year_of_months_holds_more_days_than_one_months_codes_can_count():
    days = [[f"2025-{number:02}-{row % 20 + 1:02}" for row in range(100)] for number in range(1, 13)]
    files = ("id,day\n" + "".join(f"{row},{day}\n" for row, day in enumerate(own)) for own in days)
    year = stacked([read_table(Source("month.csv", file.encode())) for file in files])
    assert year.column("day").cells.to_pylist() == [day for own in days for day in own]


def test_following_files_are_read_in_order_and_as_each_is_alone():
    first = month(0)
    later = [month(number, separator=";" if number in (7, 8) else ",") for number in range(1, 15)]
    later[3] = month(4, rows=PIECE // 18)
    assert len(later[3].content) > PIECE
    tables = read_following(later, first, read_table(first))
    assert list(map(contents, tables)) == [contents(read_table(source)) for source in later]


def test_the_first_bad_file_among_many_is_the_one_refused():
    first, *later = (month(number, rows=0 if number in (4, 6) else 5) for number in range(12))
    with pytest.raises(Problem, match=r"4\.csv has a header but no rows"):
        read_following(later, first, read_table(first))


@pytest.mark.parametrize("seed", range(40))
def test_cases_share_a_code_exactly_where_their_ids_are_the_same(seed):
    draw = random.Random(seed)
    ids = [draw.choice("aé") + "7" * draw.choice((0, 1, 5, 6, 7, 8, 12)) for _ in range(draw.randint(2, 5))]
    codes = case_codes([Table.of({"id": ids[:1]}), Table.of({"id": ids[1:]})], ["id"]).tolist()
    assert list(map(codes.index, codes)) == list(map(ids.index, ids))
