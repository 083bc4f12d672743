import numpy as np
import pytest

from engine.data.table import Column, Table


@pytest.mark.parametrize("encode", [False, True])
def test_spellings_are_those_of_the_rows_taken_in_the_order_first_seen(encode):
    cells = Column.of("y", ["a", "b", "c", "b", "c"]).cells
    table = Table("t", (Column("y", cells.dictionary_encode() if encode else cells),), range(2, 7))
    part = table.take(np.array([2, 3, 4]))
    spellings = part.column("Y").spellings
    assert (spellings.values, spellings.codes.tolist()) == (["c", "b"], [0, 1, 0])
    assert spellings.counts.tolist() == [2, 1]
    assert part.lines.tolist() == [4, 5, 6]
