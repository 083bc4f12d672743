import msgspec
import numpy as np
import pytest

from engine.data.table import Table
from engine.evaluation.costs import cost_file
from engine.evaluation.costs.cost_matrix import cost_matrix, share_matrix, with_costs
from engine.settings import Costs, LabelRules, Settings
from engine.workflow.editing import renaming

NAMES = ["a", "b", "c", "d"]
FILE = {
    "true": ["D", "a", "b", "c", "other"],
    "b": [1, 2, 3, 4, ""],
    "A": [5, 6, "7%", 8, 9],
    "c": [10, 11, 12, 13, 14],
    "d": [15, 16, 17, 18, 19],
}


@pytest.mark.parametrize("renames", [(), (("d", "a"),)])
def test_packed_costs_give_what_cells_give_through_a_merge_an_edit_a_new_name_and_a_save(monkeypatch, renames):
    def matrices(most_cells):
        monkeypatch.setattr(cost_file, "_MOST_CELLS", most_cells)
        costs = cost_file.read_costs(Table.of(FILE), NAMES, NAMES, NAMES, LabelRules())
        assert (costs.table is None) == (most_cells > 0)
        costs = renaming(Settings(costs=with_costs(costs, [("c", "b", 99.0, "99")])), ["b"], "e", "b").costs
        costs = msgspec.json.decode(msgspec.json.encode(costs), type=Costs)
        names = ["a", "e", "c"] if renames else ["a", "e", "c", "d"]
        return [make(costs, names, LabelRules(renames)) for make in (cost_matrix, share_matrix)]

    assert np.array_equal(matrices(0), matrices(100))
    assert matrices(0)[0][2, :3].tolist() == [8, 99, 13]
