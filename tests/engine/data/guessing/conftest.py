from types import SimpleNamespace

import numpy as np
import pytest


@pytest.fixture
def study():
    """Two fair models on 300 rows, with the columns that lie around them in real files."""
    rng = np.random.default_rng(7)
    truth = (rng.random(300) < 0.35).astype(int)
    score, second = (np.round(1 / (1 + np.exp(1 - 2 * truth - rng.normal(size=300))), 4) for _ in range(2))
    return SimpleNamespace(
        truth=truth,
        score=score,
        rest=np.round(1 - score, 4),
        confidence=np.round(np.maximum(score, 1 - score), 4),
        predicted=(score >= 0.5).astype(int),
        second=second,
        second_predicted=(second >= 0.5).astype(int),
        row=np.arange(1, 301),
        fold=np.arange(300) % 10 + 1,
        age=rng.integers(18, 90, 300),
        ratio=np.round(rng.random(300), 3),
        flag=rng.integers(0, 2, 300),
        site=rng.choice(["north", "south", "east"], 300),
        words=lambda codes, *labels: np.array(labels or ("no", "yes"))[codes],
    )
