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
from engine.evaluation.weak_spots.candidates import SEARCHING, BinTallies, Candidate, candidate_counts, pair_tallies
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
class ConfirmedSpot:
    """A candidate that was confirmed, with its rows and its p-value corrected for the search."""

    candidate: Candidate
    flags: Flags
    p: float


@dataclass(frozen=True, eq=False)
class _ClassTotals:
    """The mistakes and the cases in each true class or stratum, among some rows."""

    wrong: Floats
    cases: Floats
    price: Floats  # of an average mistake


def _least_log_p(tallies: BinTallies, whole: _ClassTotals) -> float:
    wrong, cases = tallies.by_candidate()
    return float(log_p(wrong, cases, whole.wrong, whole.cases).min())


class Search:
    """The search of some columns for the weak spots of one set of answers."""

    def __init__(self, columns: Sequence[Binned], rows: Rows, wrong: Flags, losses: Floats, *, two_way: bool) -> None:
        """Prepare a search. `losses` is what a case of each row costs beyond the right answer."""
        self._columns = columns
        self._rows = rows
        self._wrong = wrong
        self._losses = losses
        self._classes = max(2, int(rows.truth.max()) + 1)
        # Misses and false alarms are also tested apart, since a rare class's mistakes would drown in the other's.
        self._views = [slice(None), *((slice(0, 1), slice(1, 2)) if two_way else ())]
        self._log_tries = [math.log(2 * len(self._views) * max(count, 1)) for count in candidate_counts(columns)]

    def spots(self, uncertainty: Uncertainty, checkpoint: Checkpoint) -> Iterator[ConfirmedSpot]:
        """Yield the weak spots, the surest first."""
        rows = self._rows
        strata = self._strata()
        size = max(2, int(strata.max()) + 1)
        tables = self._tables(strata, size, checkpoint)
        left = np.ones(len(strata), np.bool_)
        for _ in range(MOST_SPOTS):
            checkpoint(SEARCHING)
            whole = self._tally(strata, size, left)
            candidates = self._most_hopeful(tables, whole)
            found = next(filter(None, (self._confirm(candidate, left, uncertainty) for candidate in candidates)), None)
            if found is None:
                return
            places = np.flatnonzero(found.flags & left)
            new_rows = rows.take(places)
            is_mostly_new = 2 * new_rows.design.total > rows.design.weighted(1.0 * found.flags).sum()
            if is_mostly_new:
                yield found
            left[places] = False
            for table in tables:
                table.remove(new_rows, places)

    def smallest_seen(self, design_effect: float) -> tuple[int, float] | None:
        """Return the fewest cases with which a pair of conditions would likely show, and their rate of mistakes.

        It is None if even half of the cases, with twelve times the odds of a mistake, would not.
        """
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

    def _tables(self, strata: Ints, size: int, checkpoint: Checkpoint) -> list[BinTallies]:
        """Count the outcomes in each column's bins, and in those of each pair of the most telling columns."""
        outcomes = (strata + size * self._wrong).astype(np.uint8)
        singles = [BinTallies((column,), self._rows, outcomes, 2 * size) for column in self._columns]
        whole = self._tally(strata, size, np.ones(len(strata), np.bool_))
        strongest = sorted(singles, key=lambda table: _least_log_p(table, whole))[:MOST_PAIRED]
        paired = [table.columns[0] for table in singles if table in strongest]
        return [*singles, *pair_tallies(paired, self._rows, outcomes, 2 * size, checkpoint)]

    def _most_hopeful(self, tables: Sequence[BinTallies], whole: _ClassTotals) -> list[Candidate]:
        """Return the tables' best candidates that would be significant if the cases were independent, best first."""
        screened = [best for table in tables if (best := self._screen(table, whole))]
        screened.sort(key=lambda best: best[0])
        return [candidate for _, corrected, candidate in screened[:_MOST_CONFIRMED] if corrected < math.log(ALPHA)]

    def _strata(self) -> Ints:
        """Return each row's stratum: its true class or, of very many, a run of classes with like rates of mistakes."""
        truth = self._rows.truth
        if self._classes <= _MOST_STRATA:
            return truth
        whole = self._tally(truth, self._classes, np.ones(len(truth), np.bool_))
        order = np.argsort(whole.wrong / np.maximum(whole.cases, 1))
        before = np.cumsum(whole.cases[order]) - whole.cases[order]
        runs = np.minimum(_MOST_STRATA * before // whole.cases.sum(), _MOST_STRATA - 1).astype(np.int8)
        return np.asarray(runs[np.argsort(order)][truth])

    def _tally(self, strata: Ints, size: int, among: Flags) -> _ClassTotals:
        cases = self._rows.design.weighted(1.0 * among)
        wrong, total, losses = (np.bincount(strata, cases * own, size) for own in (self._wrong, 1, self._losses))
        return _ClassTotals(1.0 * wrong, 1.0 * total, losses / np.maximum(wrong, 1))

    def _log_p(self, wrong: Floats, cases: Floats, whole: _ClassTotals, view: slice, effect: float = 1) -> Floats:
        """Return each candidate's log p-value within a view of the classes, or 0 if it is not clearly worse."""
        wrong_in_view = wrong[..., view]
        cases_in_view = cases[..., view]
        everywhere = whole.wrong[view], whole.cases[view]
        size = cases.sum(axis=-1)
        total = whole.cases.sum()
        loss = (wrong * whole.price).sum(axis=-1)
        extra_loss = surplus(wrong, cases, whole.wrong, whole.cases) * whole.price

        has_fair_size = (size >= FEWEST_CASES) & (size <= _LARGEST * total)
        errs_more = odds_ratio(wrong_in_view, cases_in_view, *everywhere) >= _CLEARLY_WORSE
        costs_more = loss * total > size * (whole.wrong * whole.price).sum()
        # More misses that come with as many fewer false alarms are a lower score, and no weakness.
        is_not_offset = extra_loss.sum(axis=-1) > np.maximum(0, extra_loss[..., view].sum(axis=-1) / 2)
        worse = has_fair_size & errs_more & costs_more & is_not_offset

        logs = np.zeros(len(size))
        logs[worse] = log_p(wrong_in_view[worse], cases_in_view[worse], *everywhere, effect)
        return logs

    def _screen(self, tallies: BinTallies, whole: _ClassTotals) -> tuple[float, float, Candidate] | None:
        """Return a table's best candidate, after its place in the queue and its corrected log p-value.

        The cases are taken as independent. It is None if no candidate passes the sieve.
        """
        wrong, cases = tallies.by_candidate()
        if not len(hopeful := np.flatnonzero(is_hopeful(wrong, cases, whole.wrong, whole.cases))):
            return None
        is_pair = hopeful >= (tallies.columns[0].simple if len(tallies.columns) == 1 else 0)
        logs = np.min([self._log_p(wrong[hopeful], cases[hopeful], whole, view) for view in self._views], axis=0)
        logs += np.where(is_pair, self._log_tries[1], self._log_tries[0])
        best = int(np.argmin(order := logs + _FOR_SIMPLICITY * is_pair))
        return float(order[best]), float(logs[best]), tallies.candidate(int(hopeful[best]))

    def _confirm(self, candidate: Candidate, left: Flags, uncertainty: Uncertainty) -> ConfirmedSpot | None:
        """Test a candidate class by class, with its design effect, among the rows `left`. Return None if it fails."""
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
        return ConfirmedSpot(candidate, flags, math.exp(corrected)) if corrected < math.log(ALPHA) else None

    def _design_effect(self, influences: Floats, uncertainty: Uncertainty) -> float | None:
        variance = uncertainty.covariance_of_sums(self._rows, influences[None])
        independent = float(self._rows.design.weighted(influences**2).sum())
        return max(1.0, variance.item() / independent) if variance is not None and independent else None
