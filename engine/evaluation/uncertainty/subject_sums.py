"""Sums over the subjects of squares and products of their own counts, from which a robust variance is read.

For a cut-off they are kept for every step of the sweep, so that moving it never passes over the rows.
"""

from collections.abc import Sequence

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.rows import Rows
from engine.evaluation.counts.sorted_rows import SortedRows
from engine.evaluation.uncertainty.remembered import remembered

TALLIES = ("tp", "fn", "fp", "tn", "third_answers", "right")
_CELLS = 5  # the first tallies, of which each case is in one
_CELLS_FROM_SWEEP = np.array([[1, 0, 0, 0], [-1, 0, 1, 0], [0, 1, 0, 0], [0, -1, 0, 1]])  # of TP, FP and each class


def by_subject(rows: Rows | SortedRows, values: Floats | Flags, size: int = 0) -> Floats:
    """Each subject's sum of a value that each of a row's cases has."""
    assert rows.subjects is not None
    return np.asarray(np.bincount(rows.subjects, rows.weighted(np.asarray(values, np.float64)), size), np.float64)


def products(tallies: Floats) -> Floats:
    return np.asarray(np.einsum("as,bs->ab", tallies, tallies))


@remembered
def crowding(rows: Rows) -> float:
    """How many cases the subject of an average case has. Were they all copies, the variance would grow by this."""
    return float((by_subject(rows, np.ones(len(rows.truth))) ** 2).sum() / rows.cases)


@remembered
def class_sizes(rows: Rows) -> tuple[Floats, Floats]:
    """For each true class, its cases, and the number of equally large subjects that they are worth (Kish's)."""
    assert rows.subjects is not None
    width = int(rows.subjects.max()) + 1
    met, places = np.unique(rows.truth.astype(np.int64) * width + rows.subjects, return_inverse=True)
    sizes = rows.tally(places).astype(np.float64)
    cases, squares = np.bincount(met // width, sizes), np.bincount(met // width, sizes**2)
    return cases.astype(np.float64), cases**2 / np.maximum(squares, 1)


def subject_tallies(t: OneVsRest, size: int = 0) -> Floats:
    """TALLIES by subjects. This passes over the rows."""
    rows, decided = t.matrix.source, t.matrix.decided
    assert rows and rows.subjects is not None and decided
    answers, size = decided(), size or int(rows.subjects.max()) + 1
    cells = rows.tally(_CELLS * rows.subjects + _cell(t, rows.truth, answers), _CELLS * size).reshape(size, _CELLS).T
    return np.vstack([cells, by_subject(rows, rows.truth == answers, size)])


def tally_products(t: OneVsRest) -> Floats:
    """TALLIES by TALLIES."""
    known = _known_products(t.matrix)
    if t.positive not in known and t.matrix.cut:
        truth, answers = np.divmod(np.arange(4), 2)
        weights = np.vstack([np.eye(_CELLS)[_cell(t, truth, answers)].T, truth == answers])
        known[t.positive] = weights @ _cell_products(t.matrix) @ weights.T
    elif t.positive not in known:
        known[t.positive] = products(subject_tallies(t))
    return known[t.positive]


def squared_sums(matrix: ConfusionMatrix, values: Floats, shares: Floats | None = None) -> float:
    """The square of each subject's sum of a value that each cell gives its cases, with a share of their amounts."""
    rows = matrix.source
    assert rows and matrix.decided
    if matrix.cut is None:
        return float((by_subject(rows, rows.costs(matrix.decided(), values, shares)) ** 2).sum())
    assert shares is None
    own = values[:2, :2].ravel()
    return float(own @ _cell_products(matrix) @ own)


def squared_cost_sums(matrix: ConfusionMatrix) -> float:
    """The same for the costs, less their mean."""
    mean = matrix.total_cost / matrix.cases
    if matrix.cut is None or matrix.shares is None:
        return squared_sums(matrix, matrix.costs - mean, matrix.shares)
    (sweep, step), costs = matrix.cut, BinaryCosts.of(matrix.costs, matrix.shares)
    assert sweep.rows and matrix.source
    latest = _latest_costs(sweep.rows)
    if (running := latest.get(costs)) is None:
        running = _running_costs(sweep.rows, costs)
        latest.clear()
        latest[costs] = running
    squares, by_size = (float(sums[step]) for sums in running)
    return squares - 2 * mean * by_size + mean**2 * crowding(matrix.source) * matrix.cases


def _cell(t: OneVsRest, truth: Ints, answers: Ints) -> Ints:
    """As `OneVsRest` counts them."""
    place = t.positive or 0
    cells = 2 * (truth != place) + (answers != place)
    return np.asarray(cells + ((cells == 3) & (answers != truth)) if t.matrix.two_way and place < 2 else cells)


@remembered
def _known_products(matrix: ConfusionMatrix) -> dict[int | None, Floats]:
    return {}


@remembered
def _latest_costs(rows: SortedRows) -> dict[BinaryCosts, tuple[Floats, Floats]]:
    return {}


def _cell_products(matrix: ConfusionMatrix) -> Floats:
    assert matrix.cut and matrix.cut[0].rows
    running, step = _running_products(matrix.cut[0].rows), matrix.cut[1]
    tp_tp, tp_fp, fp_fp, tp_p, tp_n, fp_p, fp_n = (sums[step] for sums in running)
    p_p, p_n, n_n = (sums[-1] for sums in running[:3])
    own = [[tp_tp, tp_fp, tp_p, tp_n], [tp_fp, fp_fp, fp_p, fp_n], [tp_p, fp_p, p_p, p_n], [tp_n, fp_n, p_n, n_n]]
    return np.asarray(_CELLS_FROM_SWEEP @ np.array(own) @ _CELLS_FROM_SWEEP.T)


@remembered
def _running_products(rows: SortedRows) -> list[Floats]:
    """At each step: of a subject's TP and FP with each other, and with its cases of either class."""
    positives, negatives = rows.weighted(1.0 * rows.positive), rows.weighted(1.0 * ~rows.positive)
    tp, fp = _earlier_sums(rows, [positives, negatives])
    own, others = (np.bincount(_subjects(rows), cases)[_subjects(rows)] for cases in (positives, negatives))
    among_flagged = positives * (2 * tp + positives), positives * fp + negatives * tp, negatives * (2 * fp + negatives)
    with_classes = (flagged * cases for flagged in (positives, negatives) for cases in (own, others))
    return [rows.running(added) for part in (among_flagged, with_classes) for added in part]


def _running_costs(rows: SortedRows, fixed: BinaryCosts) -> tuple[Floats, Floats]:
    """At each step: of a subject's cost with itself, and with its number of cases."""
    shares, subjects = fixed.shares, _subjects(rows)
    assert shares and rows.amounts is not None
    alone = np.where(rows.positive, fixed.miss + shares.miss * rows.amounts, fixed.clear + shares.clear * rows.amounts)
    change = rows.weighted(-rows.savings(fixed))
    start, sizes = by_subject(rows, alone), by_subject(rows, np.ones(len(subjects)))
    before = start[subjects] + _earlier_sums(rows, [change])[0]
    squares, by_size = rows.running(change * (2 * before + change)), rows.running(change * sizes[subjects])
    return squares + (start**2).sum(), by_size + (start * sizes).sum()


def _earlier_sums(rows: SortedRows, columns: Sequence[Floats]) -> list[Floats]:
    """For each row, over the rows of its subject that are flagged before it."""
    subjects = _subjects(rows)
    order = np.argsort(subjects * len(subjects) + np.arange(len(subjects)))
    found = []
    for values in columns:
        totals, sums = np.bincount(subjects, values), np.empty(len(values))
        sums[order] = np.cumsum(values[order])
        found.append(sums - values - (np.cumsum(totals) - totals)[subjects])
    return found


def _subjects(rows: SortedRows) -> Ints:
    assert rows.subjects is not None
    return rows.subjects
