"""Sums of squares and products of each subject's counts, from which cluster-robust variances are computed.

A subject is a cluster of cases, such as one patient's samples. The sweep holds the counts at every cut-off, one step
for each distinct score. The sums are kept for every step, so that moving the cut-off never passes over the rows.

A matrix's `cut` is the (sweep, step) that it was read from. Without one, the sums are counted from the rows. A step
flags, or predicts positive, the cases up to its score, and `rows.running` sums a value over the rows flagged at each
step. A row may stand for several cases, which `design.weighted` multiplies in. A case costs a fixed sum for its cell of
the matrix, plus any `shares` of its own amount of money. A "third answer" is a negative case, in a problem of two
classes, that was answered as neither of them.
"""

from collections.abc import Sequence

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.remembered import remembered, remembered_up_to
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.rows import Rows
from engine.evaluation.counts.sweep import SortedRows

TALLIES = ("tp", "fn", "fp", "tn", "third_answers", "right")
_CELLS = 5  # each case is in exactly one of the first five tallies; "right" overlaps them
# This turns (TP, FP, positives, negatives) into (TP, FN, FP, TN).
_CELLS_FROM_SWEEP = np.array([[1, 0, 0, 0], [-1, 0, 1, 0], [0, 1, 0, 0], [0, -1, 0, 1]])


def cross_products(by_subject: Floats) -> Floats:
    """Return the sum over the subjects of the product of each two lines, given one column a subject.

    That is X Xᵀ, for a matrix X with a line for each quantity.
    """
    return np.asarray(np.einsum("as,bs->ab", by_subject, by_subject))


@remembered
def effective_class_sizes(rows: Rows) -> tuple[Floats, Floats]:
    """Return each true class's cases, and the number of equally large subjects that they are worth.

    That number is (Σ m)² / Σ m², over subjects with m cases of the class: Kish, Survey Sampling (1965).
    """
    subjects = rows.design.subjects
    width = int(subjects.max()) + 1
    pairs, pair_of_row = np.unique(rows.truth.astype(np.int64) * width + subjects, return_inverse=True)
    sizes = rows.design.tally(pair_of_row).astype(np.float64)
    cases = np.bincount(pairs // width, sizes)
    squares = np.bincount(pairs // width, sizes**2)
    return cases.astype(np.float64), cases**2 / np.maximum(squares, 1)


def subject_tallies(one_vs_rest: OneVsRest, size: int = 0) -> Floats:
    """Return the TALLIES with one column a subject, for `size` subjects if it is given. This passes over the rows."""
    rows = one_vs_rest.matrix.rows
    assert rows and one_vs_rest.matrix.decided
    design = rows.design
    answers = one_vs_rest.matrix.decided()
    size = size or int(design.subjects.max()) + 1
    codes = _CELLS * design.subjects + _cells(one_vs_rest, rows.truth, answers)
    cells = design.tally(codes, _CELLS * size).reshape(size, _CELLS).T
    return np.vstack([cells, design.subject_sums(rows.truth == answers, size)])


@remembered
def tally_products(matrix: ConfusionMatrix, positive: int | None) -> Floats:
    """Return the sum over the subjects of the product of each two of the TALLIES, as seen from one class."""
    one_vs_rest = OneVsRest(matrix, positive)
    if matrix.cut is None:
        return cross_products(subject_tallies(one_vs_rest))
    # `weights` has a line for each tally, with a 1 for each cell of the 2 × 2 matrix that counts towards it.
    truth, answers = np.divmod(np.arange(4), 2)
    weights = np.vstack([np.eye(_CELLS)[_cells(one_vs_rest, truth, answers)].T, truth == answers])
    return np.asarray(weights @ _cell_products(matrix) @ weights.T)


def squared_sums(matrix: ConfusionMatrix, values: Floats, shares: Floats | None = None) -> float:
    """Return Σ (a subject's sum)², of a value that each cell gives its cases, plus its share of their amounts."""
    rows = matrix.rows
    assert rows and matrix.decided
    if matrix.cut is None:
        by_row = rows.costs(matrix.decided(), values, shares)
        return float((rows.design.subject_sums(by_row) ** 2).sum())
    assert shares is None
    by_cell = values[:2, :2].ravel()
    return float(by_cell @ _cell_products(matrix) @ by_cell)


def squared_cost_sums(matrix: ConfusionMatrix) -> float:
    """Return Σ (a subject's cost − its number of cases × the mean cost)².

    Where costs depend on the amounts and there is a `cut`, the square is expanded into running sums. Its last term uses
    Σ size² = `mean_cluster_size` × cases, since that mean is taken over the cases.
    """
    mean = matrix.total_cost / matrix.cases
    if matrix.cut is None or matrix.shares is None:
        return squared_sums(matrix, matrix.costs - mean, matrix.shares)
    sweep, step = matrix.cut
    assert sweep.rows and matrix.rows
    running = _running_costs(sweep.rows, BinaryCosts.of(matrix.costs, matrix.shares))
    squares, by_size = (float(sums[step]) for sums in running)
    return squares - 2 * mean * by_size + mean**2 * matrix.rows.design.mean_cluster_size * matrix.cases


def _cells(one_vs_rest: OneVsRest, truth: Ints, answers: Ints) -> Ints:
    """Return the place among the TALLIES of each row's cell, as `OneVsRest` counts them."""
    place = one_vs_rest.positive or 0
    cells = 2 * (truth != place) + (answers != place)  # 0 is TP, 1 is FN, 2 is FP and 3 is TN
    if one_vs_rest.matrix.two_way and place < 2:
        is_third_answer = (cells == 3) & (answers != truth)
        cells += is_third_answer  # moves those rows from TN to 4
    return np.asarray(cells)


def _cell_products(matrix: ConfusionMatrix) -> Floats:
    """Return the sum over the subjects of the product of each two of TP, FN, FP and TN, at a matrix's cut-off."""
    assert matrix.cut
    sweep, step = matrix.cut
    assert sweep.rows
    running = _running_products(sweep.rows)
    tp_tp, tp_fp, fp_fp, tp_p, tp_n, fp_p, fp_n = (sums[step] for sums in running)
    p_p, p_n, n_n = (sums[-1] for sums in running[:3])  # the last step flags every case
    products = [
        [tp_tp, tp_fp, tp_p, tp_n],
        [tp_fp, fp_fp, fp_p, fp_n],
        [tp_p, fp_p, p_p, p_n],
        [tp_n, fp_n, p_n, n_n],
    ]
    return np.asarray(_CELLS_FROM_SWEEP @ np.array(products) @ _CELLS_FROM_SWEEP.T)


@remembered
def _running_products(rows: SortedRows) -> list[Floats]:
    """Return, at each step, the sums over the subjects of TP², TP FP, FP², TP P, TP N, FP P and FP N.

    P and N are all of a subject's positive and negative cases. Each sum is built from what flagging a row adds to it.

    Flagging w more positives of a subject with TP already flagged adds (TP + w)² − TP² = w (2 TP + w), and so on.
    """
    subjects = rows.design.subjects
    positives = rows.design.weighted(1.0 * rows.positive)
    negatives = rows.design.weighted(1.0 * ~rows.positive)
    tp, fp = _earlier_sums(subjects, [positives, negatives])
    class_sizes = [np.bincount(subjects, cases)[subjects] for cases in (positives, negatives)]
    among_flagged = [
        rows.running(positives * (2 * tp + positives)),
        rows.running(positives * fp + negatives * tp),
        rows.running(negatives * (2 * fp + negatives)),
    ]
    with_classes = [rows.running(flagged * size) for flagged in (positives, negatives) for size in class_sizes]
    return among_flagged + with_classes


@remembered_up_to(1)
def _running_costs(rows: SortedRows, costs: BinaryCosts) -> tuple[Floats, Floats]:
    """Return, at each step, the sums over the subjects of their cost², and of their cost × their number of cases.

    With no one flagged, each positive costs a miss and each negative a correct rejection (`clear`). Flagging a row
    moves its subject's cost from `before` by `change`, which adds change × (2 before + change) to the squares.
    """
    assert costs.shares
    design = rows.design
    subjects = design.subjects
    unflagged = np.where(
        rows.positive,
        costs.miss + costs.shares.miss * design.amounts,
        costs.clear + costs.shares.clear * design.amounts,
    )
    at_start = design.subject_sums(unflagged)
    sizes = design.subject_sums(np.ones(design.size))
    change = design.weighted(-rows.savings(costs))
    before = at_start[subjects] + _earlier_sums(subjects, [change])[0]
    squares = rows.running(change * (2 * before + change))
    by_size = rows.running(change * sizes[subjects])
    return squares + (at_start**2).sum(), by_size + (at_start * sizes).sum()


def _earlier_sums(subjects: Ints, columns: Sequence[Floats]) -> list[Floats]:
    """Return, for each row of each column, the sum over the earlier rows of the same subject.

    Subjects [0, 1, 0, 0] with values [5, 7, 2, 1] give [0, 0, 5, 7]. One cumulative sum is taken with the rows sorted
    by subject. Each row's own value and the totals of the subjects before its own are then subtracted.
    """
    order = np.argsort(subjects * len(subjects) + np.arange(len(subjects)))
    sums = []
    for values in columns:
        running = np.empty(len(values))
        running[order] = np.cumsum(values[order])
        totals = np.bincount(subjects, values)
        of_earlier_subjects = np.cumsum(totals) - totals
        sums.append(running - values - of_earlier_subjects[subjects])
    return sums
