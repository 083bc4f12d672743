import numpy as np
import pytest

from engine.data.table import Table


@pytest.fixture
def noisy():
    """The class follows `a` alone, but for a fifth of the rows."""
    random = np.random.default_rng(3)
    columns = {name: random.choice(list("pqrs"), 600) for name in "abcde"}
    truth = np.isin(columns["a"], ["p", "q"]) ^ (random.random(600) < 0.2)
    return Table.of(columns | {"x": random.random(600).round(3), "y": np.where(truth, "yes", "no")})
