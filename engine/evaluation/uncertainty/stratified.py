"""How surely some rows hold more mistakes, or are ranked worse, than the other rows of their strata.

A candidate is a set of rows under test, such as a group or a possible weak spot. An event is what is counted, and a
stratum holds the rows that should have it at one rate: those of one true class, or of one band of the score.

- The test of excess asks whether a candidate has more events, such as mistakes, than its strata account for.
- In the test of flatness the event is a positive case, and the strata are bands of the score from the lowest up. It
  asks whether the share of positives rises less across the bands in the candidate than in the other rows.

Were the events unrelated to the rows chosen, their number in each stratum would be hypergeometric (Cochran, Mantel
and Haenszel's test). Far out, where a search looks, a normal curve understates that tail, so it is read from a
Poisson curve with the same variance and skewness.

The search for weak spots and the comparison of groups use these tests. A design effect is the factor by which
clustering in subjects inflates a variance, and is 1 for independent cases.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.base.array_types import Floats

_LEAST_SKEW = 0.2  # the Poisson curve needs some, and more of it only makes a p-value larger
_FAR_OUT = 30.0  # the z from which six terms of the normal tail's series are as exact as a float
_NEXT_TO_NOTHING = 1e-12  # keeps divisors above 0
_MOST_ODDS = 1000.0  # the common odds ratio is clipped to this and its inverse, so that no fitted cell is empty
_LEAST_SPREAD = 1e-4  # strata whose log odds have a smaller standard deviation show no trend to test


@dataclass(frozen=True, eq=False)
class Stratified:
    """Some event's counts in each stratum, which is the last axis: among each candidate's rows, and among all.

    With `events` [4, 9], `cases` [20, 30], `all_events` [10, 20] and `all_cases` [200, 100], the candidate has 4 events
    in its 20 cases of the first stratum, where all the rows, its own included, have 10 in 200. The first two arrays may
    have a line for each of many candidates.
    """

    events: Floats
    cases: Floats
    all_events: Floats
    all_cases: Floats

    @cached_property
    def rates(self) -> Floats:
        """Each stratum's rate of the event, among all the rows."""
        return self.all_events / np.maximum(self.all_cases, 1)

    @cached_property
    def expected(self) -> Floats:
        """The events that would occur at each stratum's rate in the other rows. With no others, those that did."""
        others = self.all_cases - self.cases
        return np.where(others > 0, self.cases * (self.all_events - self.events) / np.maximum(others, 1), self.events)

    @property
    def surplus(self) -> Floats:
        """The events beyond those expected, in each stratum."""
        return self.events - self.expected

    @cached_property
    def odds_ratio(self) -> Floats:
        """The odds of the event here over those elsewhere: Σ (a d / n) / Σ (b c / n), over the strata.

        a and b are the events and non-events here, and c and d those elsewhere. With no b c it is huge, not infinite.
        Source: Mantel and Haenszel, Journal of the National Cancer Institute 22 (1959).
        """
        non_events = self.cases - self.events
        size = np.maximum(self.all_cases, 1)
        ad = (self.events * (self.all_cases - self.all_events - non_events) / size).sum(axis=-1)
        bc = (non_events * (self.all_events - self.events) / size).sum(axis=-1)
        return np.asarray(ad / np.maximum(bc, _NEXT_TO_NOTHING))

    def excess_z(self) -> Floats:
        """Return the Cochran-Mantel-Haenszel z statistic, which is quick enough to discard most candidates by."""
        return np.asarray(self._excesses.sum(axis=-1) / np.sqrt(self._variances.sum(axis=-1) + _NEXT_TO_NOTHING))

    def excess_log_p(self, design_effect: float = 1) -> Floats:
        """Return the log of the one-sided p-value of the excess of events."""
        third_moment = (self._variances * np.maximum(1 - 2 * self.rates, 0)).sum(axis=-1)
        return _log_tail(self._excesses.sum(axis=-1), self._variances.sum(axis=-1), third_moment, design_effect)

    def flatness_z(self) -> Floats:
        """Return a quick z statistic that is high where the candidate's excess events lie in the low-risk strata."""
        weights = self._lowness(self._variances)
        spread = np.sqrt(self._variances.sum(axis=-1) + _NEXT_TO_NOTHING)
        return np.asarray((weights * self._excesses).sum(axis=-1) / spread)

    def flatness_log_p(self, design_effect: float = 1) -> Floats:
        """Return the log of the one-sided p-value that the events follow the strata less here than elsewhere.

        It tests for a trend in the strata's odds ratios, around their common one, so more or fewer events throughout
        count for nothing. Source: Breslow and Day, Statistical Methods in Cancer Research, volume 1 (1980).
        """
        fitted, variances = self._at_common_odds
        weights = self.flatness_weights
        third_moment = (weights**3 * variances * (1 - 2 * fitted / np.maximum(self.cases, 1))).sum(axis=-1)
        excess = (weights * (self.events - fitted)).sum(axis=-1)
        return _log_tail(excess, variances.sum(axis=-1), third_moment, design_effect)

    @cached_property
    def flatness_weights(self) -> Floats:
        """What an event in each stratum adds to the test of flatness."""
        return self._lowness(self._at_common_odds[1])

    def auc(self, events: Floats) -> Floats:
        """Return the AUC that a candidate would have with these events in each stratum, scoring a case by its stratum.

        An event wins against each non-event of a lower stratum, and wins half against each one of its own.
        """
        non_events = self.cases - events
        pairs_won = (events * (np.cumsum(non_events, axis=-1) - non_events / 2)).sum(axis=-1)
        return np.asarray(pairs_won / np.maximum(events.sum(axis=-1) * non_events.sum(axis=-1), _NEXT_TO_NOTHING))

    @cached_property
    def _excesses(self) -> Floats:
        """The events in each stratum, less their hypergeometric mean."""
        return self.events - self.cases * self.rates

    @cached_property
    def _variances(self) -> Floats:
        """The hypergeometric variance of the events in each stratum."""
        of_one_pair = self.rates * (1 - self.rates) / np.maximum(self.all_cases - 1, 1)
        return self.cases * (self.all_cases - self.cases) * of_one_pair

    @cached_property
    def _at_common_odds(self) -> tuple[Floats, Floats]:
        """The candidate's events in each stratum if every stratum had the common odds ratio, and their variance.

        The fitted count a is the root of a d = odds × b c, a quadratic once the margins of the 2 × 2 table are fixed.
        Its variance is 1 / (1/a + 1/b + 1/c + 1/d), times n / (n − 1).
        """
        odds = self.odds_ratio.clip(1 / _MOST_ODDS, _MOST_ODDS)[..., None]
        linear = self.all_cases - (1 - odds) * (self.cases + self.all_events)
        constant = odds * self.cases * self.all_events
        root = np.sqrt(np.maximum(linear**2 + 4 * (1 - odds) * constant, 0))
        fitted = 2 * constant / np.maximum(linear + root, _NEXT_TO_NOTHING)
        non_events = self.cases - fitted
        cells = np.array([fitted, non_events, self.all_events - fitted, self.all_cases - self.all_events - non_events])
        variances = 1 / (1 / np.maximum(cells, _NEXT_TO_NOTHING)).sum(axis=0)
        return fitted, variances * np.maximum(self.all_cases, 1) / np.maximum(self.all_cases - 1, 1)

    def _lowness(self, variances: Floats) -> Floats:
        """Return the trend test's weights: minus the log odds of each stratum, standardised by variance weights."""
        log_odds = np.log((self.all_events + 0.5) / (self.all_cases - self.all_events + 0.5))
        shares = variances / np.maximum(variances.sum(axis=-1, keepdims=True), _NEXT_TO_NOTHING)
        centred = (shares * log_odds).sum(axis=-1, keepdims=True) - log_odds
        spread = np.sqrt((shares * centred**2).sum(axis=-1, keepdims=True))
        return np.where(spread > _LEAST_SPREAD, centred / np.maximum(spread, _LEAST_SPREAD), 0.0)


def _log_tail(excess: Floats, variance: Floats, third_moment: Floats, design_effect: float) -> Floats:
    """Return ln Φ(−√D), where D = 2 (V / s²) ((1 + x) ln(1 + x) − x) / design effect is a Poisson deviance.

    V is the variance of the excess, s its third moment over V, and x = s × excess / V after a continuity correction.
    """
    variance = np.maximum(variance, _NEXT_TO_NOTHING)
    skew = np.maximum(third_moment / variance, _LEAST_SKEW)
    x = skew * np.maximum(excess - 0.5 * design_effect, 0) / variance
    deviance = 2 * variance / skew**2 * ((1 + x) * np.log1p(x) - x) / design_effect
    return _log_normal_tail(np.sqrt(np.maximum(deviance, 0)))


def _log_normal_tail(z: Floats) -> Floats:
    """Return ln Φ(−z), for z ≥ 0. SciPy has this, but takes longer to import than a small report takes to compute.

    Far out, where Φ(−z) would round to 0, it is φ(z) / z × (1 − 1/z² + 1·3/z⁴ − 1·3·5/z⁶ + …), an asymptotic series.
    """
    erfc = np.vectorize(math.erfc, otypes=[float])
    near = np.log(erfc(np.minimum(z, _FAR_OUT) / math.sqrt(2)) / 2)
    far = np.maximum(z, _FAR_OUT)
    series = np.polyval((-945, 105, -15, 3, -1, 1), far**-2)
    return np.asarray(np.where(z < _FAR_OUT, near, np.log(series / far) - (far**2 + math.log(math.tau)) / 2))
