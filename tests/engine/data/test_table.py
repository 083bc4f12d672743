import numpy as np
import pytest

from engine.data.table import Column, Table, count_codes


@pytest.mark.parametrize("encode", [False, True])
def test_spellings_are_those_of_the_rows_taken_in_the_order_first_seen(encode):
    cells = Column.of("y", ["a", "b", "c", "b", "c"]).cells
    table = Table("t", (Column("y", cells.dictionary_encode() if encode else cells),), range(2, 7))
    part = table.take(np.array([2, 3, 4]))
    spellings = part.column("Y").spellings
    assert (spellings.values, spellings.codes.tolist()) == (["c", "b"], [0, 1, 0])
    assert spellings.counts.tolist() == [2, 1]
    assert part.lines.tolist() == [4, 5, 6]


@pytest.mark.parametrize("values", [1, 8, 9])
@pytest.mark.parametrize("rows", [0, 2**16, 2**17 + 1])
def test_codes_are_counted_alike_in_short_and_long_columns(values, rows):
    codes = np.random.default_rng(rows).integers(max(values - 1, 1), size=rows, dtype=np.int8)  # the last is absent
    assert count_codes(codes, values).tolist() == list(map(codes.tolist().count, range(values)))
