"""The search for weak spots: take the most significant candidate, set its rows aside, and search the rest again.

Each round has three stages. A quick z statistic (the sieve) drops most candidates. The others are screened by a test in
a few coarse strata. The best of those are confirmed in fine strata, allowing for cases that are not independent.

A candidate counts only if its p-value stays under 5% once multiplied by the number of tries (Bonferroni). Half of that
5% goes to the single conditions and half to the far more numerous pairs.

A weak spot is a subgroup on which a model does clearly worse, and a candidate is a subgroup picked by one or two
conditions, such as `age < 40` and `site = B`. Cases are counted by "kind": true class, band of the score, and right or
wrong. `here` has a candidate's cases of each kind, and `whole` those of all the rows still searched. Rows are compared
only within strata of equally hard kinds. A "way" to be weak (more mistakes, misses or false alarms, or a worse ranking)
is a list of tests that must all be significant. So a way's p is the largest of its tests', and a candidate's is the
smallest of its ways'.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from engine.base.array_types import Flags, Floats
from engine.base.progress import Checkpoint
from engine.data.grouping.binned import FEWEST_CASES, Binned
from engine.evaluation.counts.rows import Rows
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.stratified import Stratified
from engine.evaluation.weak_spots.candidates import SEARCHING, BinTallies, Candidate, candidate_counts, pair_tallies
from engine.evaluation.weak_spots.outcomes import Outcomes
from engine.evaluation.weak_spots.weaknesses import Weakness, WorseRanking, weaknesses

ALPHA = 0.05
MOST_SPOTS = 5
MOST_PAIRED = 30  # only this many columns, those with the highest z on their own, are tried in pairs
_LARGEST = 0.7  # of the cases. Beyond that, it is the other rows that are unusual.
_MOST_CONFIRMED = 20  # in each round
_FOR_SIMPLICITY = 2.0  # added to a pair's log p when candidates are ordered, to favour single conditions
_SIEVE_SLACK = 0.5  # standard deviations by which the quick statistic may fall short of the test's
_POWER_Z = 0.84  # the normal quantile for a power of 80%


@dataclass(frozen=True, eq=False)
class ConfirmedSpot:
    """A candidate that was confirmed, with its rows and its p-value corrected for the search."""

    candidate: Candidate
    flags: Flags
    p: float
    errs_more: bool
    ranks_worse: bool


class Search:
    """The search of some columns for the weak spots of one model's outcomes."""

    def __init__(
        self, columns: Sequence[Binned], rows: Rows, screened: Outcomes, confirmed: Outcomes, uncertainty: Uncertainty
    ) -> None:
        """Prepare a search, which screens every candidate in a few kinds of case and confirms the best in many."""
        self._columns = columns
        self._rows = rows
        self._screened = screened
        self._confirmed = confirmed
        self._uncertainty = uncertainty
        self._screening = weaknesses(screened)
        self._confirming = weaknesses(confirmed)
        # The logs of the Bonferroni factors for one condition and for two. The 2 gives each half of ALPHA.
        self._log_tries = [math.log(2 * len(self._confirming) * max(count, 1)) for count in candidate_counts(columns)]
        self._least_z = -NormalDist().inv_cdf(ALPHA * math.exp(-min(self._log_tries))) - _SIEVE_SLACK

    def spots(self, checkpoint: Checkpoint) -> Iterator[ConfirmedSpot]:
        """Yield the weak spots, the surest first."""
        rows = self._rows
        remaining = np.ones(len(rows.truth), np.bool_)
        tables = self._tables(self._screened.tally(rows, remaining), checkpoint)
        for _ in range(MOST_SPOTS):
            checkpoint(SEARCHING)
            candidates = self._most_hopeful(tables, self._screened.tally(rows, remaining))
            whole = self._confirmed.tally(rows, remaining)
            spot = next(filter(None, (self._confirm(candidate, remaining, whole) for candidate in candidates)), None)
            if spot is None:
                return
            places = np.flatnonzero(spot.flags & remaining)
            new_rows = rows.take(places)
            is_mostly_new = 2 * new_rows.design.total > rows.design.weighted(1.0 * spot.flags).sum()
            if is_mostly_new:  # otherwise it mainly repeats the rows of earlier spots
                yield spot
            remaining[places] = False
            for table in tables:
                table.remove(new_rows, places)

    def smallest_seen(self, design_effect: float) -> tuple[int, float] | None:
        """Return the size of the smallest weak spot that the search would likely detect, and its error rate.

        This power calculation tells the user what an empty result rules out. It imagines subgroups of growing size,
        with the sample's mix of strata and 3 times the odds of a mistake. It returns the first that would be
        significant, as a pair of conditions, with a power of 80%. Failing that it tries 6 and 12 times the odds, and
        then gives None.
        """
        by_kind = self._confirmed.tally(self._rows, np.ones(len(self._rows.truth), np.bool_))
        whole = self._confirming[0][0].table(by_kind, by_kind)
        total = whole.cases.sum()
        sizes = np.geomspace(FEWEST_CASES, max(FEWEST_CASES, total / 2), 200)[:, None]
        cases = sizes * whole.cases / total
        for odds_ratio in (3, 6, 12):  # the odds of a mistake
            raised_rates = odds_ratio * whole.rates / (1 + (odds_ratio - 1) * whole.rates)
            spread = math.sqrt(design_effect) * np.sqrt(
                (cases * raised_rates * (1 - raised_rates)).sum(axis=1, keepdims=True)
            )
            wrong = cases * raised_rates - _POWER_Z * spread * whole.events / whole.events.sum()
            all_wrong = wrong + (whole.cases - cases) * whole.rates
            log_p = Stratified(wrong, cases, all_wrong, whole.cases).excess_log_p(design_effect)
            is_detected = log_p + max(self._log_tries) < math.log(ALPHA)
            if is_detected.any():
                return round(float(f"{sizes[is_detected][0, 0]:.2g}")), float(
                    (raised_rates * whole.cases).sum() / total
                )
        return None

    def _tables(self, whole: Floats, checkpoint: Checkpoint) -> list[BinTallies]:
        """Count the outcomes in each column's bins, and in those of each pair of the most telling columns."""
        codes = self._screened.codes.astype(np.uint8)
        singles = [BinTallies((column,), self._rows, codes, len(whole)) for column in self._columns]
        strongest = sorted(singles, key=lambda table: -self._z(table.by_candidate(), whole).max())[:MOST_PAIRED]
        paired = [table.columns[0] for table in singles if table in strongest]
        return [*singles, *pair_tallies(paired, self._rows, codes, len(whole), checkpoint)]

    def _z(self, here: Floats, whole: Floats) -> Floats:
        """Return each candidate's highest quick statistic, over the ways to be weak."""
        return np.asarray(np.max([tests[0].z(here, whole) for tests in self._screening], axis=0))

    def _most_hopeful(self, tables: Sequence[BinTallies], whole: Floats) -> list[Candidate]:
        """Return the tables' best candidates that would be significant if the cases were independent, best first."""
        screened = [best for table in tables if (best := self._screen(table, whole))]
        screened.sort(key=lambda best: best[0])
        return [candidate for _, corrected, candidate in screened[:_MOST_CONFIRMED] if corrected < math.log(ALPHA)]

    def _screen(self, tallies: BinTallies, whole: Floats) -> tuple[float, float, Candidate] | None:
        """Return a table's best candidate as (sort key, corrected log p-value, candidate).

        The cases are taken as independent. It is None if no candidate passes the sieve.
        """
        here = tallies.by_candidate()
        sizes = here.sum(axis=-1)
        has_fair_size = (sizes >= FEWEST_CASES) & (sizes <= _LARGEST * whole.sum())
        hopeful = np.flatnonzero(has_fair_size & (self._z(here, whole) > self._least_z))
        if not len(hopeful):
            return None
        # A table of one column lists its single conditions first, and then its ranges, which count as pairs.
        single_conditions = tallies.columns[0].simple if len(tallies.columns) == 1 else 0
        is_pair = hopeful >= single_conditions
        by_way = [np.max([test.log_p(here[hopeful], whole) for test in tests], axis=0) for tests in self._screening]
        corrected_log_ps = np.min(by_way, axis=0) + np.where(is_pair, self._log_tries[1], self._log_tries[0])
        sort_keys = corrected_log_ps + _FOR_SIMPLICITY * is_pair
        best = int(np.argmin(sort_keys))
        return float(sort_keys[best]), float(corrected_log_ps[best]), tallies.candidate(int(hopeful[best]))

    def _confirm(self, candidate: Candidate, left: Flags, whole: Floats) -> ConfirmedSpot | None:
        """Test a candidate in the many strata, with its design effect, among the rows `left`. None if it fails."""
        flags = candidate.flags()
        here = self._confirmed.tally(self._rows, flags & left)
        log_tries = self._log_tries[len(candidate.conditions) - 1]
        limit = math.log(ALPHA) - log_tries

        def log_p(test: Weakness) -> float:
            """Return the test's log p with its design effect, or 0 (p = 1) if it fails even without one."""
            if test.log_p(here, whole) >= limit:
                return 0.0
            table = test.table(here, whole)
            shares = (table.cases / np.maximum(table.all_cases, 1))[test.strata.of_kinds]
            codes = self._confirmed.codes
            # A row's influence is its residual × (1 if in the candidate, less the candidate's share of its stratum).
            effect = self._design_effect(left * (flags - shares[codes]) * test.residuals(here, whole)[codes])
            return float(test.log_p(here, whole, effect)) if effect else 0.0

        logs = {tests[0]: max(map(log_p, tests)) for tests in self._confirming}
        significant = [test for test, log in logs.items() if log < limit]
        if not significant:
            return None
        of_ranking = [isinstance(test, WorseRanking) for test in significant]
        p = math.exp(min(logs.values()) + log_tries)
        return ConfirmedSpot(candidate, flags, p, errs_more=not all(of_ranking), ranks_worse=any(of_ranking))

    def _design_effect(self, influences: Floats) -> float | None:
        """Return the variance of the influences' sum over that for independent cases (at least 1), or None."""
        variance = self._uncertainty.covariance_of_sums(self._rows, influences[None])
        independent = float(self._rows.design.weighted(influences**2).sum())
        return max(1.0, variance.item() / independent) if variance is not None and independent else None
