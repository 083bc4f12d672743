from collections import Counter

import numpy as np
import pytest

from engine.data.classes import Classes
from engine.data.predictions import Predictions
from engine.data.sample_design import SampleDesign
from engine.evaluation.comparison.proportions import Flagged, swaps
from engine.evaluation.counts.model_counts import count_scores
from engine.evaluation.counts.rows import Rows
from engine.evaluation.uncertainty.delong import mean_auc_variance
from engine.settings import ModelColumns


@pytest.mark.parametrize("classes", [1, 2, 4, 5, 6, 12, 101, 102])
@pytest.mark.parametrize("rows", [1, 3001])
def test_each_pair_has_the_combinations_that_counting_the_rows_gives(classes, rows):
    truth, *answers = np.random.default_rng(rows).integers(classes, size=(5, rows), dtype=np.int8)
    for a, b in [(0, 1), (3, 1), (2, 2)]:
        found, joint = Counter(), Rows.plain(truth).joint_counts(answers[a], answers[b], classes)
        for count, *combination in zip(joint.cases, joint.truth, joint.first, joint.second, strict=True):
            found[tuple(combination)] += count
        assert found == Counter(zip(truth, answers[a], answers[b], strict=True))


def test_a_class_with_no_score_leaves_no_loss_and_no_variance_that_would_skip_its_cases():
    truth, chance = np.arange(30) % 3, np.linspace(0.1, 0.9, 30)
    predictions = Predictions("p", ModelColumns("p"), None, class_scores={0: chance, 1: 1 - chance})
    classes = Classes(("a", "b", "c"), None, False)
    partly, wholly = (count_scores(Rows.plain(known), classes, predictions) for known in (truth, truth % 2))
    assert (partly.losses, mean_auc_variance(partly)) == (None, None)
    assert wholly.losses.logarithmic == pytest.approx(-np.log(np.where(truth % 2, 1 - chance, chance)).sum())
    assert mean_auc_variance(wholly) > 0


@pytest.mark.parametrize("positive", [0, 2, 3])
def test_swaps_are_the_cases_that_only_one_model_flags(positive):
    random = np.random.default_rng(0)
    truth, first, second = random.integers(3, size=(3, 90), dtype=np.int8)  # no row has class 3
    counts = random.integers(1, 10**10, 90)
    joint = Rows(truth, SampleDesign(90, counts)).joint_counts(first, second, 4)
    only = [(one == positive) & (other != positive) for one, other in ((first, second), (second, first))]
    expected = tuple(Flagged(counts[rows].sum(), counts[rows & (truth == positive)].sum()) for rows in only)
    assert swaps(joint, positive) == expected
