"""Rows that are copies of others: within a table to learn from, or between it and a test file.

A model that is tested on a copy of a training row looks better than it is. Validation therefore keeps copies in one
fold, and looks for training rows in a test file. Each attribute (predictor column) comes as whole-number codes.

Rows of a few categories are often equal by chance, so equal rows count as copies only beyond what chance explains.

A case's twins are the other cases with the same attributes and class. The thresholds below are heuristics.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.base.array_types import Flags, Floats, Ints
from engine.base.remembered import remembered
from engine.evaluation.uncertainty.significance import fisher_p
from engine.models.labelled_rows import LabelledRows

Keys = NDArray[np.uint64]

_MARGIN = 2  # equal rows must be this many times as common as chance makes them
_SHARE_OF_TABLE = 0.025  # copies are reported if this share of the distinct rows has an unexplained one
_SHARE_OF_CLASS = 0.15  # or this share of the distinct rows of any one class
_FEWEST_COPIED = 5  # different rows
_FEWEST_DIFFERENT = 20  # rows; a table with fewer is a list of combinations, each met many times
_SIGNIFICANT = 0.001  # the level of Fisher's test that a test file repeats training rows


@dataclass(frozen=True, eq=False)
class Copies:
    """The used rows of a table in groups, none of which a fold may divide."""

    groups: Ints  # by used row, from 0. A group holds rows with equal attributes, and all their subjects' rows.
    count: int  # the cases that repeat an earlier one


@remembered
def find_copies(data: LabelledRows) -> Copies | None:
    """Return the groups of equal rows, or None if the columns' few values explain them.

    A row with a count is as many equal rows.
    """
    attributes = [attribute.codes[data.rows] for attribute in data.attribute_codes()]
    if not attributes:
        return None
    columns = [*attributes, data.truth[data.rows]]
    design = data.design.take(data.rows)
    cases = design.weighted(np.ones(design.size))
    if design.has_subjects:
        # A subject's own rows share a fold already, however alike they are.
        _, firsts = np.unique(_keys([*columns, design.subjects]), return_index=True)
        columns = [codes[firsts] for codes in columns]
        cases = np.ones(len(firsts))
    if not (count := _unexplained_copies(columns, cases)):
        return None
    _, groups = np.unique(_keys(attributes), return_inverse=True)
    return Copies(_joined(groups, design.subjects) if design.has_subjects else groups, count)


def find_training_rows(test: LabelledRows, training: LabelledRows) -> Flags:
    """Flag the used rows of a test file that are training rows. None is flagged if chance explains the equal ones.

    By chance, a new row equals a training row as often as one training row equals another. So the equal rows
    are flagged if their share of the test is over `_MARGIN` times that rate, and Fisher's test confirms the difference.
    They are flagged with no test if both files hold the same rows, or if the training rows have copies themselves.
    """
    none = np.zeros(len(test.rows), np.bool_)
    if not training.attribute_codes():
        return none
    keys = np.concatenate([_row_keys(rows, training) for rows in (training, test)])
    different, pattern = np.unique(keys, return_inverse=True)
    of_training, of_test = np.split(pattern, [len(training.rows)])
    trained = training.design.take(training.rows).tally(of_training, len(different))
    tested = test.design.take(test.rows).tally(of_test, len(different))
    matches: Flags = trained[of_test] > 0
    if np.array_equal(trained, tested) or find_copies(training):
        return matches
    matched = int(tested[trained > 0].sum())
    by_chance = int(trained[trained > 1].sum())
    if matched / test.cases <= _MARGIN * by_chance / training.cases:
        return none
    p = fisher_p(matched, test.cases, matched + by_chance, test.cases + training.cases)
    return matches if p < _SIGNIFICANT else none


def _unexplained_copies(columns: Sequence[Ints], cases: Floats) -> int:
    """Return how many cases repeat an earlier one, or 0 if chance explains them. The last column is the class.

    `cases` is how many cases each row stands for. For each different row, the number of twins that chance would give is
    estimated in two ways, and the repeats count only if they stand out against both:

    1. If the columns are independent: the number of other cases × the product of the shares of the row's values.
    2. If they are correlated: for each column, the cases that differ from the row in that column only (its neighbours)
       × the odds, p / (1 − p), of the row's value there. These are summed over the columns.
    """
    keys, firsts, places = np.unique(_keys(columns), return_index=True, return_inverse=True)
    sizes = np.bincount(places, cases).astype(np.float64)  # the cases of each different row
    others = sizes.sum() - 1
    repeats = int(sizes.sum()) - len(keys)
    if len(keys) < _FEWEST_DIFFERENT or repeats < _FEWEST_COPIED:
        return 0
    truth = columns[-1][firsts]

    def share(codes: Ints) -> Floats:
        """Return, for each different row, the share of the other cases that have its value in one column."""
        return np.asarray((np.bincount(codes, sizes)[codes] - 1) / others)

    if_independent = np.full(len(keys), others)
    for column in columns:
        if_independent *= share(column[firsts])
    unexplained = _stand_out(sizes, if_independent, truth)
    if not unexplained.any():
        return 0
    by_surroundings = np.zeros(len(keys))
    for column, multiplier in zip(columns, _multipliers(len(columns)), strict=True):
        codes = column[firsts]
        # Taking this column's term out of the hash groups the rows that are equal in all the other columns.
        _, alike = np.unique(keys - codes.astype(np.uint64) * multiplier, return_inverse=True)
        neighbours = np.bincount(alike, sizes)[alike] - sizes
        value_share = share(codes)
        by_surroundings += neighbours * value_share / np.maximum(1 - value_share, 1 / others)
    return repeats if (unexplained & _stand_out(sizes, by_surroundings, truth)).any() else 0


def _stand_out(sizes: Floats, expected_twins: Floats, truth: Ints) -> Flags:
    """Tell, for each class and then for the whole table, whether its different rows occur far more than expected.

    Each different row scores log2(its cases / the cases allowed), where it is allowed itself and `_MARGIN` times its
    expected twins. So a row with one unexplained copy scores 1, and one that is rarer than allowed scores below 0. The
    cap of 1 keeps a few very common combinations from deciding. The scores' sum must reach a share of the rows.
    """
    row_scores = np.minimum(np.log2(sizes / (1 + _MARGIN * expected_twins)), 1)
    excess = np.bincount(truth, row_scores)  # by class
    needed = np.append(_SHARE_OF_CLASS * np.bincount(truth), _SHARE_OF_TABLE * len(truth))
    return np.asarray(np.append(excess, excess.sum()) >= np.maximum(needed, _FEWEST_COPIED))


def _row_keys(rows: LabelledRows, training: LabelledRows) -> Keys:
    """Return a key for the attributes and class of each used row, in the codes of the training rows."""
    attributes = training.attribute_codes(None if rows is training else rows.table)
    return _keys([*(attribute.codes[rows.rows] for attribute in attributes), rows.truth[rows.rows]])


def _keys(columns: Sequence[Ints]) -> Keys:
    """Return a 64-bit hash of each row. It is a sum over the columns, so that any one can be taken out again."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for codes, multiplier in zip(columns, _multipliers(len(columns)), strict=True):
        keys += codes.astype(np.uint64) * multiplier
    return keys


def _multipliers(columns: int) -> Keys:
    """Return a fixed, random, odd number for each column, by which `_keys` multiplies its codes."""
    # numpy promises that this generator gives the same numbers in every version, and the folds follow from them.
    return np.random.RandomState(0).randint(0, 2**64, columns, np.uint64) | np.uint64(1)


def _joined(groups: Ints, subjects: Ints) -> Ints:
    """Return the groups, with those that share a subject made one.

    These are a graph's connected components, found by union-find on all the rows at once. SciPy has that too, but in
    `scipy.sparse`, which the bundles leave out with the linear algebra that it loads.
    """
    group_of_subject = np.zeros(int(subjects.max()) + 1, groups.dtype)
    group_of_subject[subjects] = groups  # any one of its groups serves
    linked = group_of_subject[subjects]
    root = np.arange(int(groups.max()) + 1)  # by group: the lowest one that it is known to be joined to
    while not np.array_equal(root[groups], root[linked]):
        ends = np.stack([root[groups], root[linked]])
        np.minimum.at(root, ends.max(axis=0), ends.min(axis=0))  # hang each link's higher root under its lower one
        while not np.array_equal(root, root[root]):  # until every group points straight at its root
            root = root[root]
    return np.asarray(np.unique(root[groups], return_inverse=True)[1])
