import numpy as np
import pytest

from engine.data.sample_design import SampleDesign

DESIGN = SampleDesign(4, np.array([2, 1, 3, 1]), np.array([5, 2, 5, 0]), np.array([10.0, 20.0, 30.0, 40.0]))


@pytest.mark.parametrize("places", [np.array([0, 2]), np.array([True, False, True, False]), slice(0, None, 2)])
def test_taking_rows_keeps_all_that_is_known_of_them(places):
    part = DESIGN.take(places)
    assert (part.size, part.total, part.subjects.tolist(), part.amounts.tolist()) == (2, 5, [5, 5], [10, 30])
    plain = SampleDesign(4).take(places)
    assert (plain.total, plain.is_plain, plain.subject_total, plain.mean_cluster_size) == (2, True, None, 1)


def test_subjects_are_renumbered_in_the_order_of_their_first_rows():
    assert DESIGN.renumbered().subjects.tolist() == [0, 1, 0, 2]
    assert DESIGN.renumbered().subject_total == 3


def test_sums_are_those_of_the_cases_written_out():
    values = np.array([[1.0, 4.0, 2.0, 8.0], [3.0, 0.0, 5.0, 1.0]])
    members = np.array([True, True, True, False])
    assert DESIGN.repeated(values[0]).tolist() == [1, 1, 4, 2, 2, 2, 8]
    assert DESIGN.tally(np.array([0, 1, 0, 1]), 3).tolist() == [5, 2, 0]
    assert DESIGN.subject_sums(values[0]).tolist() == [8, 0, 4, 0, 0, 8]
    assert DESIGN.mean_cluster_size == pytest.approx((25 + 1 + 1) / 7)
    assert DESIGN.covariance(values, members) == pytest.approx(np.cov(values[:, :3], fweights=[2, 1, 3]))
