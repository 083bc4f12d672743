"""The search: take the surest candidate, set its rows aside, and look again among the rest.

A candidate counts only if its p-value stays under 5% once multiplied by the number of tries (Bonferroni). Half of
that 5% goes to the single conditions and half to the far more numerous pairs.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.base.progress import Checkpoint
from engine.data.grouping.binned import FEWEST_CASES, Binned
from engine.evaluation.counts.rows import Rows
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.weak_spots.candidates import SEARCHING, Candidate, Tallies, pair_tallies, tries
from engine.evaluation.weak_spots.evidence import is_hopeful, log_p, odds_ratio, surplus

ALPHA = 0.05
MOST_SPOTS = 5
MOST_PAIRED = 30  # columns: those that say most by themselves
_LARGEST = 0.7  # of the cases. Beyond that, it is the other rows that are unusual.
_CLEARLY_WORSE = 1.5  # an odds ratio
_MOST_STRATA = 8  # when candidates are screened. They are confirmed class by class.
_MOST_CONFIRMED = 20  # in each round
_FOR_SIMPLICITY = 2.0  # on log p: a second condition must earn its place
_POWER_Z = 0.84  # four times in five


@dataclass(frozen=True, eq=False)
class Found:
    candidate: Candidate
    flags: Flags
    p: float


@dataclass(frozen=True, eq=False)
class _Tally:
    """By true class, of all the rows that are still searched."""

    wrong: Floats
    cases: Floats
    price: Floats  # of an average mistake


def _least_log_p(tallies: Tallies, whole: _Tally) -> float:
    wrong, cases = tallies.by_candidate()
    return float(log_p(wrong, cases, whole.wrong, whole.cases).min())


class Search:
    def __init__(self, columns: Sequence[Binned], rows: Rows, wrong: Flags, losses: Floats, two_way: bool) -> None:
        """`losses` is what a case of each row costs beyond the right answer."""
        self._columns = columns
        self._rows = rows
        self._wrong = wrong
        self._losses = losses
        self._classes = max(2, int(rows.truth.max()) + 1)
        # Misses and false alarms are also tested apart, since a rare class's mistakes would drown in the other's.
        self._views = [slice(None), *((slice(0, 1), slice(1, 2)) if two_way else ())]
        self._log_tries = [math.log(2 * len(self._views) * max(count, 1)) for count in tries(columns)]

    def spots(self, uncertainty: Uncertainty, checkpoint: Checkpoint) -> Iterator[Found]:
        rows = self._rows
        strata = self._strata()
        size = max(2, int(strata.max()) + 1)
        outcomes = (strata + size * self._wrong).astype(np.uint8)
        left = np.ones(len(outcomes), np.bool_)
        singles = [Tallies((column,), rows, outcomes, 2 * size) for column in self._columns]
        whole = self._tally(strata, size, left)
        strongest = sorted(singles, key=lambda own: _least_log_p(own, whole))
        paired = [own.columns[0] for own in singles if own in strongest[:MOST_PAIRED]]
        tallies = [*singles, *pair_tallies(paired, rows, outcomes, 2 * size, checkpoint)]
        for _ in range(MOST_SPOTS):
            checkpoint(SEARCHING)
            whole = self._tally(strata, size, left)
            screened = sorted(filter(None, (self._screen(own, whole) for own in tallies)), key=lambda best: best[0])
            hopeful = (best[2] for best in screened[:_MOST_CONFIRMED] if best[1] < math.log(ALPHA))
            found = next(filter(None, (self._confirm(candidate, left, uncertainty) for candidate in hopeful)), None)
            if found is None:
                return
            places = np.flatnonzero(found.flags & left)
            gone = rows.take(places)
            if (
                2 * gone.design.total > rows.design.weighted(1.0 * found.flags).sum()
            ):  # else it is mostly an earlier spot again
                yield found
            left[places] = False
            for own in tallies:
                own.remove(gone, places)

    def smallest_seen(self, design_effect: float) -> tuple[int, float] | None:
        """The fewest cases with which a pair of conditions would likely show, and at what rate of mistakes."""
        whole = self._tally(self._rows.truth, self._classes, np.ones(len(self._wrong), np.bool_))
        total = whole.cases.sum()
        rates = whole.wrong / np.maximum(whole.cases, 1)
        sizes = np.geomspace(FEWEST_CASES, max(FEWEST_CASES, total / 2), 200)[:, None]
        cases = sizes * whole.cases / total
        for times in (3, 6, 12):  # the odds of a mistake
            worse = times * rates / (1 + (times - 1) * rates)
            spread = math.sqrt(design_effect) * np.sqrt((cases * worse * (1 - worse)).sum(axis=1, keepdims=True))
            wrong = cases * worse - _POWER_Z * spread * whole.wrong / whole.wrong.sum()
            all_wrong = wrong + (whole.cases - cases) * rates
            seen = log_p(wrong, cases, all_wrong, whole.cases, design_effect) + max(self._log_tries) < math.log(ALPHA)
            if seen.any():
                return round(float(f"{sizes[seen][0, 0]:.2g}")), float((worse * whole.cases).sum() / total)
        return None

    def _strata(self) -> Ints:
        """The true classes or, of very many, runs of classes with like rates of mistakes."""
        truth = self._rows.truth
        if self._classes <= _MOST_STRATA:
            return truth
        whole = self._tally(truth, self._classes, np.ones(len(truth), np.bool_))
        order = np.argsort(whole.wrong / np.maximum(whole.cases, 1))
        before = np.cumsum(whole.cases[order]) - whole.cases[order]
        runs = np.minimum(_MOST_STRATA * before // whole.cases.sum(), _MOST_STRATA - 1).astype(np.int8)
        return np.asarray(runs[np.argsort(order)][truth])

    def _tally(self, strata: Ints, size: int, among: Flags) -> _Tally:
        cases = self._rows.design.weighted(1.0 * among)
        wrong, total, losses = (np.bincount(strata, cases * own, size) for own in (self._wrong, 1, self._losses))
        return _Tally(1.0 * wrong, 1.0 * total, losses / np.maximum(wrong, 1))

    def _log_p(self, wrong: Floats, cases: Floats, whole: _Tally, view: slice, effect: float = 1) -> Floats:
        """0 for a candidate that is not clearly worse."""
        own = wrong[..., view], cases[..., view], whole.wrong[view], whole.cases[view]
        size = cases.sum(axis=-1)
        total = whole.cases.sum()
        loss = (wrong * whole.price).sum(axis=-1)
        extra = surplus(wrong, cases, whole.wrong, whole.cases) * whole.price
        worse = (size >= FEWEST_CASES) & (size <= _LARGEST * total) & (odds_ratio(*own) >= _CLEARLY_WORSE)
        worse &= loss * total > size * (whole.wrong * whole.price).sum()
        # More misses that come with as many fewer false alarms are a lower score, and no weakness.
        worse &= extra.sum(axis=-1) > np.maximum(0, extra[..., view].sum(axis=-1) / 2)
        logs = np.zeros(len(size))
        logs[worse] = log_p(own[0][worse], own[1][worse], *own[2:], effect)
        return logs

    def _screen(self, tallies: Tallies, whole: _Tally) -> tuple[float, float, Candidate] | None:
        """The table's best candidate: its place in the queue, and its corrected log p were the cases independent."""
        wrong, cases = tallies.by_candidate()
        if not len(hopeful := np.flatnonzero(is_hopeful(wrong, cases, whole.wrong, whole.cases))):
            return None
        is_pair = hopeful >= (tallies.columns[0].simple if len(tallies.columns) == 1 else 0)
        logs = np.min([self._log_p(wrong[hopeful], cases[hopeful], whole, view) for view in self._views], axis=0)
        logs += np.where(is_pair, self._log_tries[1], self._log_tries[0])
        best = int(np.argmin(order := logs + _FOR_SIMPLICITY * is_pair))
        return float(order[best]), float(logs[best]), tallies.candidate(int(hopeful[best]))

    def _confirm(self, candidate: Candidate, left: Flags, uncertainty: Uncertainty) -> Found | None:
        flags = candidate.flags()
        truth = self._rows.truth
        whole, own = (self._tally(truth, self._classes, among) for among in (left, flags & left))
        sizes = np.maximum(whole.cases, 1)
        logs = [0.0]
        influences = left * (flags - (own.cases / sizes)[truth]) * (self._wrong - (whole.wrong / sizes)[truth])
        for view in self._views:
            counted = np.zeros(self._classes)
            counted[view] = 1
            if effect := self._design_effect(influences * counted[truth], uncertainty):
                logs += self._log_p(own.wrong[None], own.cases[None], whole, view, effect).tolist()
        corrected = min(logs) + self._log_tries[len(candidate.conditions) - 1]
        return Found(candidate, flags, math.exp(corrected)) if corrected < math.log(ALPHA) else None

    def _design_effect(self, influences: Floats, uncertainty: Uncertainty) -> float | None:
        variance = uncertainty.covariance_of_sums(self._rows, influences[None])
        independent = float(self._rows.design.weighted(influences**2).sum())
        return max(1.0, variance.item() / independent) if variance is not None and independent else None
