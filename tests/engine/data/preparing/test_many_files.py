"""Many added files are read together and searched at once, with the results of taking them one by one."""

import random

import pytest

from engine.base.problems import Problem
from engine.data.formats import read_following, read_table
from engine.data.formats.text.delimited import PIECE
from engine.data.preparing.repeats import case_codes
from engine.data.source import Source
from engine.data.table import Table


def month(number, rows=5, separator=","):
    lines = [("id", "truth", "score"), *((f"S{number}-{row}", "sick", f"0.{row}") for row in range(rows))]
    return Source(f"{number}.csv", "".join(separator.join(cells) + "\n" for cells in lines).encode())


def contents(table):
    return table.name, table.reading, table.lines, {column.name: column.cells.to_pylist() for column in table.columns}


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
