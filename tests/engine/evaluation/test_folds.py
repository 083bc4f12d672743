from collections import Counter

import numpy as np
import pytest

from engine.base.problems import Problem
from engine.data.sample_design import SampleDesign
from engine.evaluation.folds import NEVER_TESTED, assign_folds, assign_rows
from engine.settings.learning import ValidationPlan

TRUTH, COUNTS = np.array([0, 1, 0, 1, 2]), np.array([30, 1, 7, 22, 4])


@pytest.mark.parametrize("options", [{"repeats": 2}, {"method": "holdout"}, {"folds": 3, "stratified": False}])
def test_counts_are_assigned_as_the_written_out_rows(options):
    settings, owners = ValidationPlan(**options), np.repeat(np.arange(5), COUNTS)
    for pieces, folds in zip(
        assign_folds(TRUTH, settings, SampleDesign(5, COUNTS)), assign_rows(TRUTH[owners], settings), strict=True
    ):
        found = dict(zip(zip(pieces.rows, pieces.fold, strict=True), pieces.counts, strict=True))
        assert found == Counter(zip(owners, folds, strict=True))


def test_billions_are_divided_without_being_written_out():
    (pieces,) = assign_folds(TRUTH, ValidationPlan(), SampleDesign(5, COUNTS * 10**9))
    assert (np.bincount(pieces.rows, pieces.counts) == COUNTS * 10**9).all()
    assert np.bincount(pieces.fold, pieces.counts) == pytest.approx([6.4e9] * 10, rel=1e-3)
    (held,) = assign_folds(TRUTH, ValidationPlan(method="holdout", holdout=0.25), SampleDesign(5, COUNTS * 10**9))
    assert held.counts[held.fold != NEVER_TESTED].sum() == pytest.approx(16e9, rel=1e-3)


@pytest.mark.parametrize("method", ["cv", "holdout", "loo"])
def test_a_subject_is_in_one_fold(method):
    random = np.random.default_rng(1)
    subjects, truth = random.integers(40, size=300), random.integers(2, size=300)
    folds = assign_folds(truth, ValidationPlan(method=method), SampleDesign(300, given_subjects=subjects))[0].fold
    assert len(set(zip(subjects, folds, strict=True))) == 40
    assert len(set(folds)) == {"cv": 10, "holdout": 2, "loo": 40}[method]


def test_more_folds_than_subjects_is_refused():
    with pytest.raises(Problem, match="3 subjects are too few"):
        assign_folds(np.arange(30) % 2, ValidationPlan(), SampleDesign(30, given_subjects=np.arange(30) % 3))
