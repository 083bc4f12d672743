"""The folds of a cut-off's cross-validation, as places on the score's sweep, so that no fold is sorted again.

A *sweep* holds a score's running counts of positives and negatives, from the most positive score down. A case's *place*
is its rank within its class in that order, from 0. If a fold holds out the positives at places [1, 4, 7], then a
cut-off that flags (predicts positive) 5 positives flags 2 of the fold's, which one binary search finds. The training
counts are the whole's less those. An *amount* is a case's sum at stake, and a *subject* is a cluster of rows that must
stay in one fold.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.evaluation.counts.sweep import SortedRows, Sweep
from engine.evaluation.folds import MOST_ASSIGNED_SINGLY, assign_by_score, assign_folds
from engine.settings.learning import ValidationPlan

FOLDS = 10


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The cases of one class that a fold holds out: single cases, or runs of cases that share a score."""

    places: Ints  # where each ends among the class's cases, in order of score
    cases: Ints | None = None  # running sums, from 0; None for single cases
    amounts: Floats | None = None  # running sums, from 0

    def cases_among(self, flagged: Ints) -> Ints:
        """Return how many are held out among the class's first `flagged` cases."""
        passed = np.searchsorted(self.places, flagged)
        return passed if self.cases is None else self.cases[passed]

    def amounts_among(self, flagged: Ints) -> Floats:
        """Return the amount that is held out among the class's first `flagged` cases."""
        assert self.amounts is not None
        return self.amounts[np.searchsorted(self.places, flagged)]


def held_out_folds(sweep: Sweep, *, with_amounts: bool) -> list[tuple[HeldOut, HeldOut]]:
    """Return each fold's positives and negatives, or no folds if a class has fewer than two cases or subjects."""
    rows = sweep.rows
    folds = _fold_count(sweep)
    if folds < 2:
        return []
    if rows and _needs_rows(sweep, rows):
        return list(_folds_by_row(rows, folds, with_amounts=with_amounts))
    places = _places(sweep.positives, sweep.negatives, folds)
    if not (rows and with_amounts):
        return [(HeldOut(positives), HeldOut(negatives)) for positives, negatives in places]
    of_positives, of_negatives = _amounts_in_order(rows)
    return [
        (
            HeldOut(positives, amounts=_running_sums(of_positives[positives])),
            HeldOut(negatives, amounts=_running_sums(of_negatives[negatives])),
        )
        for positives, negatives in places
    ]


def _fold_count(sweep: Sweep) -> int:
    """Return FOLDS, or fewer where a class has too few cases or subjects to give each fold one."""
    rows = sweep.rows
    limits = [FOLDS, sweep.positives, sweep.negatives]
    if rows and rows.design.has_subjects:
        limits += [int(np.count_nonzero(np.bincount(rows.design.subjects[members]))) for members in _classes(rows)]
    return min(limits)


def _needs_rows(sweep: Sweep, rows: SortedRows) -> bool:
    """Tell whether cases cannot be assigned one by one: they belong to subjects, or are too many to list."""
    is_huge = rows.design.is_counted and sweep.positives + sweep.negatives > MOST_ASSIGNED_SINGLY
    return is_huge or rows.design.has_subjects


@lru_cache(maxsize=1)
def _places(positives: int, negatives: int, folds: int) -> list[list[Ints]]:
    """Return each fold's places in each class. This is most of the work, and serves every model and every cost."""
    by_class = assign_by_score(positives, negatives, folds)
    return [[np.flatnonzero(assigned == fold).astype(np.int32) for assigned in by_class] for fold in range(folds)]


def _amounts_in_order(rows: SortedRows) -> Iterator[Floats]:
    """Yield the amounts of each class's cases. Equal scores go by amount, so that the file's order plays no part."""
    design = rows.design
    order: Ints | slice = slice(None)
    if len(rows.ends) <= design.size:  # some rows share a score
        within_step = (design.amounts - design.amounts.min()) / (np.ptp(design.amounts) or 1)
        order = np.argsort(2 * rows.steps + within_step)  # by step, then by amount, as `within_step` is from 0 to 1
    design = design.take(order)
    positive = rows.positive[order]
    for members in (positive, ~positive):
        of_class = design.take(np.flatnonzero(members))
        yield of_class.repeated(of_class.amounts)


def _folds_by_row(rows: SortedRows, folds: int, *, with_amounts: bool) -> Iterator[tuple[HeldOut, HeldOut]]:
    """Yield each fold's positives and negatives, where the folds are assigned to rows and not to single cases.

    A *piece* is the part of a row's cases that falls in one fold. Its place is that of the row's last case.
    """
    (assignment,) = assign_folds(rows.positive.astype(np.int8), ValidationPlan(folds=folds), rows.design)
    positives_so_far, negatives_so_far = (np.cumsum(rows.design.weighted(members)) for members in _classes(rows))
    last_places = np.where(rows.positive, positives_so_far, negatives_so_far) - 1

    def held_out(pieces: Ints) -> HeldOut:
        source = assignment.rows[pieces]
        counts = None if assignment.counts is None else assignment.counts[pieces]
        cases = None if counts is None else np.concatenate([[0], np.cumsum(counts)])
        if not (with_amounts and rows.design.has_amounts):
            return HeldOut(last_places[source], cases)
        design = replace(rows.design.take(source), counts=counts)
        return HeldOut(last_places[source], cases, _running_sums(design.weighted(design.amounts)))

    for fold in range(folds):
        pieces = np.flatnonzero(assignment.fold == fold)
        is_positive = rows.positive[assignment.rows[pieces]]
        yield held_out(pieces[is_positive]), held_out(pieces[~is_positive])


def _classes(rows: SortedRows) -> tuple[Flags, Flags]:
    return rows.positive, ~rows.positive


def _running_sums(amounts: Floats) -> Floats:
    return np.concatenate([[0], np.cumsum(amounts)])
