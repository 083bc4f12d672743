"""The guess sees the same classes in a column as the evaluation does."""

import pytest

from engine.data.guessing.row_sample import RowSample
from engine.data.table import Table
from engine.settings import LabelRules


@pytest.mark.parametrize(
    ("cells", "keep", "classes"),
    [
        ("sick well pending", (), "sick well"),
        ("sick well pending", ("Pending",), "sick well pending"),
        ("valid invalid", (), "valid invalid"),
        ("sick pending indeterminate", (), "sick"),
    ],
)
def test_pending_is_no_class_to_the_guess(cells, keep, classes):
    column = RowSample(Table.of({"truth": cells.split() * 5}), LabelRules(keep=keep)).column("truth")
    assert column.classes == tuple(classes.split())
    assert column.labels == set(classes.split())
