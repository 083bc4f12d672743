from dataclasses import replace

import numpy as np

from engine.data.labels import code_labels
from engine.data.left_out import LeftOut, without_label, without_score
from engine.data.table import Table
from engine.settings import LabelRules


def test_each_row_is_used_or_put_down_to_its_first_cause():
    table = replace(Table.of({"y": ["u", "", "v", "v", ""], "s": ["1", "", "x", "2", ""]}), totals_rows=(4,))
    unscored = without_score(table.column("s"), np.array([1, np.nan, np.nan, 2, np.nan]))
    left_out = LeftOut.of(table, (*without_label(code_labels([table.column("y")], LabelRules())), unscored))
    causes = [(exclusion.cause, exclusion.rows.tolist()) for exclusion in left_out.exclusions]
    assert causes == [("total", [4]), ("no_label", [1]), ("no_score", [2])]
    assert (left_out.used_rows().tolist(), len(left_out)) == ([0, 3], 3)
