from collections import Counter

import numpy as np
import pytest

from engine.evaluation.counts.rows import Rows


@pytest.mark.parametrize("classes", [1, 2, 4, 5, 6, 12, 101, 102])
@pytest.mark.parametrize("rows", [1, 3001])
def test_each_pair_has_the_combinations_that_counting_the_rows_gives(classes, rows):
    truth, *answers = np.random.default_rng(rows).integers(classes, size=(5, rows), dtype=np.int8)
    for a, b in [(0, 1), (3, 1), (2, 2)]:
        found, joint = Counter(), Rows(truth).joint_counts(answers[a], answers[b], classes)
        for count, *combination in zip(joint.cases, joint.truth, joint.first, joint.second, strict=True):
            found[tuple(combination)] += count
        assert found == Counter(zip(truth, answers[a], answers[b], strict=True))
