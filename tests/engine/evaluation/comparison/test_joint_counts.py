from collections import Counter

import numpy as np
import pytest

from engine.evaluation.comparison.joint_counts import pairing


@pytest.mark.parametrize("classes", [1, 2, 4, 5, 12])
@pytest.mark.parametrize("rows", [1, 63, 64, 65, 3001])
def test_each_pair_has_the_combinations_that_counting_the_rows_gives(classes, rows):
    truth, *answers = np.random.default_rng(rows).integers(classes, size=(5, rows), dtype=np.int8)
    pair = pairing(truth, answers, classes)
    for a, b in [(0, 1), (3, 1), (2, 2)]:
        found = Counter()
        for count, *combination in zip(*pair(a, b), strict=True):
            found[tuple(combination)] += count
        assert found == Counter(zip(truth, answers[a], answers[b], strict=True))
