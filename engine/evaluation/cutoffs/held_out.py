"""Which of a sweep's cases each fold of a cut-off's cross-validation holds out."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.array_types import Flags, Floats, Ints
from engine.evaluation.counts.sorted_rows import SortedRows
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.folds import MOST_DEALT_SINGLY, deal_by_score, deal_cases
from engine.settings import TreeSettings

FOLDS = 10


@dataclass(frozen=True, eq=False)
class HeldOut:
    """One class's part of a fold: single cases, or runs of cases that share a score."""

    places: Ints  # where each ends among the class's cases, in order of score
    cases: Ints | None = None  # running sums, from 0. None for single cases
    amounts: Floats | None = None

    def cases_among(self, flagged: Ints) -> Ints:
        passed = np.searchsorted(self.places, flagged)
        return passed if self.cases is None else self.cases[passed]

    def amounts_among(self, flagged: Ints) -> Floats:
        assert self.amounts is not None
        return self.amounts[np.searchsorted(self.places, flagged)]


def held_out_folds(sweep: Sweep, with_amounts: bool) -> list[tuple[HeldOut, HeldOut]]:
    """Each fold's positives and negatives. There are none with fewer than two cases, or subjects, of a class."""
    rows, folds = sweep.rows, min(FOLDS, sweep.positives, sweep.negatives)
    if rows and rows.subjects is not None:
        folds = min(folds, *(int(np.count_nonzero(np.bincount(rows.subjects[own]))) for own in _classes(rows)))
    if folds < 2:
        return []
    is_huge = rows and rows.counts is not None and sweep.positives + sweep.negatives > MOST_DEALT_SINGLY
    if rows and (is_huge or rows.subjects is not None):
        return list(_dealt_by_row(rows, folds, with_amounts))
    places = _places(sweep.positives, sweep.negatives, folds)
    if not (rows and with_amounts):
        return [(HeldOut(positives), HeldOut(negatives)) for positives, negatives in places]
    own, others = _amounts_in_order(rows)
    return [(HeldOut(a, None, _running(own[a])), HeldOut(b, None, _running(others[b]))) for a, b in places]


@lru_cache(maxsize=1)
def _places(positives: int, negatives: int, folds: int) -> list[list[Ints]]:
    """This is most of the work, and is the same for every model and every cost."""
    dealt = deal_by_score(positives, negatives, folds)
    return [[np.flatnonzero(of_class == fold).astype(np.int32) for of_class in dealt] for fold in range(folds)]


def _amounts_in_order(rows: SortedRows) -> Iterator[Floats]:
    """Of each class's cases. Equal scores go by their amounts, so that the file's order plays no part."""
    assert rows.amounts is not None
    amounts, positive, counts = rows.amounts, rows.positive, rows.counts
    if len(rows.ends) <= len(amounts):
        order = np.argsort(2 * rows.steps + (amounts - amounts.min()) / (np.ptp(amounts) or 1))
        amounts, positive, counts = amounts[order], positive[order], None if counts is None else counts[order]
    for own in (positive, ~positive):
        yield amounts.compress(own) if counts is None else np.repeat(amounts[own], counts[own])


def _dealt_by_row(rows: SortedRows, folds: int, with_amounts: bool) -> Iterator[tuple[HeldOut, HeldOut]]:
    (dealt,) = deal_cases(rows.positive.astype(np.int8), TreeSettings("", folds=folds), rows.counts, rows.subjects)
    own, others = (np.cumsum(rows.weighted(members)) for members in _classes(rows))
    last_places = np.where(rows.positive, own, others) - 1

    def held(pieces: Ints) -> HeldOut:
        source, counts = dealt.rows[pieces], None if dealt.counts is None else dealt.counts[pieces]
        amounts = rows.amounts[source] if with_amounts and rows.amounts is not None else None
        if counts is None:
            return HeldOut(last_places[source], None, None if amounts is None else _running(amounts))
        cases = np.concatenate([[0], np.cumsum(counts)])
        return HeldOut(last_places[source], cases, None if amounts is None else _running(amounts * counts))

    for fold in range(folds):
        pieces = np.flatnonzero(dealt.fold == fold)
        positive = rows.positive[dealt.rows[pieces]]
        yield held(pieces[positive]), held(pieces[~positive])


def _classes(rows: SortedRows) -> tuple[Flags, Flags]:
    return rows.positive, ~rows.positive


def _running(amounts: Floats) -> Floats:
    return np.concatenate([[0], np.cumsum(amounts)])
