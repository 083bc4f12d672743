import numpy as np
import pytest

from engine.data.reading import read_table
from engine.data.source import open_source
from engine.data.table import Table
from engine.settings import Costs, LabelRules, TreeSettings
from engine.tree.learning import learn_tree
from resources import FOLDER


@pytest.fixture
def example():
    return lambda name: read_table(open_source(FOLDER / "examples" / f"{name}.csv"))


@pytest.fixture
def learn():
    def learn(table, target="y", method="training", *, test=None, costs=(), rules=None, **settings):
        table, test = (Table.of(t) if isinstance(t, dict) else t for t in (table, test))
        chosen = TreeSettings(target, method=method, **settings)
        return learn_tree(table, chosen, rules or LabelRules(), Costs(costs), test)

    return learn


@pytest.fixture
def noisy():
    """The class follows `a` alone, but for a fifth of the rows."""
    random = np.random.default_rng(3)
    columns = {name: random.choice(list("pqrs"), 600) for name in "abcde"}
    truth = np.isin(columns["a"], ["p", "q"]) ^ (random.random(600) < 0.2)
    return Table.of(columns | {"x": random.random(600).round(3), "y": np.where(truth, "yes", "no")})
