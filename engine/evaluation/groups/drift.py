"""Whether and when a model's results changed over time, and how far its scores moved.

The rows come grouped into periods, such as months, each with its confusion counts (`OneVsRest`). A *break* is a single
change point in one metric: it divides the periods into earlier and later ones. A *share* is a proportion, with a
numerator (*part*) and a denominator (*whole*). *Risks* are predicted probabilities. A `Sweep` holds a score's
cumulative counts at every cut-off (*step*), and its *tenths* are its deciles.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from engine.base.array_types import Floats
from engine.evaluation.calibration.pooling import pooled_risks
from engine.evaluation.conclusions.conclusion import conclude
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.bands import tenths
from engine.evaluation.groups.differences import (
    Difference,
    auc_differences,
    counts_by_class,
    share_difference,
    spans_classes,
    tested_shares,
    weighted_auc,
)
from engine.evaluation.groups.risks import ratio_difference, risk_totals
from engine.evaluation.metrics import METRICS
from engine.evaluation.statistic import Proportion
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.significance import holm

POSITIVES = "bad_rate"  # the metric that is the share of positives
CHANGED = 0.05  # after Bonferroni's correction for every break and metric that was tried
SHIFTED = 0.1  # the usual limit of a stable population
_LARGE_SHIFT = 0.25  # the population stability index that is conventionally read as a large shift
_BEYOND_CHANCE = 0.01  # the significance level of a shift
_LEAST_OFFSET = 0.5  # of a change in sensitivity or specificity, that the other must move back to count as a trade-off
_COUNTERPARTS = {"sensitivity": "specificity", "specificity": "sensitivity"}


@dataclass(frozen=True)
class Change:
    """A break in one metric. Its `difference` sets the periods from `start` on against those before it."""

    start: int
    difference: Difference
    offset: Difference | None = None  # the other class's share, if it went the other way by at least half as much


@dataclass(frozen=True, eq=False)
class ScoreSample:
    """The scores of some cases, with or without a true class."""

    sweep: Sweep
    independent_share: float = 1  # of the cases, were each subject's scores all the same


@dataclass(frozen=True)
class PopulationStability:
    """How far one period's scores lie from the baseline's, by the population stability index."""

    index: float
    p: float  # that chance alone moves the scores so far, corrected for the number of periods
    by_chance: float  # the index that chance alone seldom exceeds in any of the periods

    @property
    def shifted(self) -> bool:
        return conclude("shifted", self, (), supports=self.index >= SHIFTED and self.beyond_chance).is_supported

    @property
    def beyond_chance(self) -> bool:
        return self.p < _BEYOND_CHANCE

    @property
    def has_power(self) -> bool:
        """Whether the rows are enough to tell a large shift from chance."""
        return self.by_chance <= _LARGE_SHIFT


def clearest_breaks(
    periods: Sequence[OneVsRest], pooled: Callable[[int, int], OneVsRest], uncertainty: Uncertainty, *, has_risks: bool
) -> list[Change]:
    """Return each metric's clearest break, with the clearest first.

    For each metric, the break is placed by `_clearest_break`, and the later periods are tested against the earlier.
    `pooled(start, end)` counts a run of periods as one. A p-value is multiplied by the breaks and metrics tried
    (Bonferroni). The share of positives is no measure of performance, and is corrected for its own breaks alone.
    """
    pooled = cache(pooled)
    end = len(periods)
    shares = tested_shares(periods[0])
    has_scores = METRICS["auc"].lacks(periods[0]) is None
    performance_metrics = len(shares) + has_scores + has_risks
    positives = METRICS[POSITIVES].statistic
    if periods[0].positive is not None and isinstance(positives, Proportion):
        shares[POSITIVES] = positives

    def later_against_earlier(key: str, start: int) -> Difference | None:
        return share_difference(key, shares[key], pooled(start, end), pooled(0, end), uncertainty)

    def offset(start: int, moved: Difference) -> Difference | None:
        """Return the opposite move in specificity that came with one in sensitivity, or the reverse, if it is large."""
        key = _COUNTERPARTS.get(moved.metric)
        if key is None or moved.own == moved.others:
            return None
        counterpart = later_against_earlier(key, start)
        if counterpart is None:
            return None
        share_offset = (counterpart.others - counterpart.own) / (moved.own - moved.others)
        return counterpart if share_offset >= _LEAST_OFFSET else None

    breaks = []
    for key, share in shares.items():
        if spans_classes(key, pooled(0, end)):
            counts = [counts_by_class(key, period, pooled(0, end)) for period in periods]
            parts, wholes = np.array(counts).swapaxes(0, 1)
            start = _clearest_break_by_class(parts, wholes)
        else:
            parts, wholes = np.array([share.counts(period) for period in periods], np.float64).T
            start = _clearest_break(parts, wholes)
        breaks.append((start, later_against_earlier(key, start)))
    if has_scores:
        start = _clearest_auc_break(periods)
        sides = [weighted_auc(pooled(start, end), uncertainty), weighted_auc(pooled(0, start), uncertainty)]
        breaks.append((start, auc_differences(sides)[0]))
    if has_risks:
        start = _clearest_break(*np.array([_observed_and_expected(period) for period in periods]).T)
        later = risk_totals(pooled(start, end), uncertainty)
        breaks.append((start, ratio_difference(later, risk_totals(pooled(0, start), uncertainty))))

    changes = []
    for start, difference in breaks:
        if difference is None:
            continue
        tries = (end - 1) * (1 if difference.metric == POSITIVES else performance_metrics)
        corrected = replace(difference, p=difference.p * tries)
        changes.append(Change(start, corrected, offset(start, corrected)))
    return sorted(changes, key=lambda change: change.difference.p)


def _observed_and_expected(period: OneVsRest) -> tuple[float, float]:
    assert period.model and period.model.sweep
    risks = pooled_risks(period.model.sweep)
    return float(risks.positives.sum()), float((risks.cases * risks.chances).sum())


def _clearest_break_by_class(parts: Floats, wholes: Floats) -> int:
    """Return the clearest break in a proportion, leaving out what a changing mix of true classes explains.

    The arrays are period × class. Each period's part is taken less the one expected at each class's overall rate.
    """
    rates = parts.sum(axis=0) / np.maximum(wholes.sum(axis=0), 1)
    return _clearest_break((parts - rates * wholes).sum(axis=1), wholes.sum(axis=1))


def _clearest_auc_break(periods: Sequence[OneVsRest]) -> int:
    """Return the clearest break in the AUC, weighting each period by positives × negatives / cases."""
    weights = np.zeros(len(periods))
    aucs = np.zeros(len(periods))
    for place, period in enumerate(periods):
        if period.model and (ranking := period.model.ranking):
            weights[place] = ranking.pairs / period.cases
            aucs[place] = ranking.auc or 0
    return _clearest_break(weights * aucs, weights)


def _clearest_break(parts: Floats, wholes: Floats) -> int:
    """Return the first period after the break that best parts a proportion into an earlier and a later level.

    It maximises (Σ part − rate × whole, over the earlier periods)² / (earlier wholes × later wholes).
    """
    before = np.cumsum(wholes)[:-1]
    rate = parts.sum() / (wholes.sum() or 1)
    spread = before * (wholes.sum() - before)
    return 1 + int(np.argmax(np.cumsum(parts - rate * wholes)[:-1] ** 2 / np.where(spread > 0, spread, np.inf)))


def stability(periods: Sequence[ScoreSample | None], baseline: int) -> list[PopulationStability | None]:
    """Return the population stability index of each period's scores, over the tenths of the baseline's.

    The index is Σ (a − b) ln(a / b), where a and b are the period's and the baseline's shares of a tenth. Its p-value
    is from Pearson's chi-squared test, with Holm's correction. It is None for the baseline itself, and for every period
    if there is no score or the baseline has only one value of it.
    """
    sweeps = [period.sweep for period in periods if period]
    if len(sweeps) < len(periods):
        return [None] * len(periods)
    cutoffs = [sweeps[baseline].cutoff(step) for step in tenths(sweeps[baseline])[1:-1]]
    if not cutoffs:
        return [None] * len(periods)
    steps = ([0, *map(sweep.step_at, cutoffs), sweep.last_step] for sweep in sweeps)
    counts = np.diff([1.0 * sweep.tp[at] + sweep.fp[at] for sweep, at in zip(sweeps, steps, strict=True)])
    return stability_of_counts(counts, [period.independent_share for period in periods if period], baseline)


def stability_of_counts(
    counts: Floats, independent: Sequence[float], baseline: int
) -> list[PopulationStability | None]:
    """Return each period's population stability index against the baseline period, with its chi-squared test.

    `counts` is period × decile. For the test, a period's counts are multiplied by its `independent` share, which is
    under 1 where a subject has several cases. With no real shift, the index is about χ² × (1 / n + 1 / n of the
    baseline), which gives `by_chance`.
    """
    from scipy.special import chdtrc, chdtri

    freedom = counts.shape[1] - 1
    shares = np.maximum(counts, 0.5) / counts.sum(axis=1, keepdims=True)  # an empty tenth would make it infinite
    indices = ((shares - shares[baseline]) * np.log(shares / shares[baseline])).sum(axis=1)
    counts = counts * np.array(independent)[:, None]

    def chi_squared_p(period: Floats) -> float:
        both = np.array([period, counts[baseline]])
        expected = np.outer(both.sum(axis=1), both.sum(axis=0)) / both.sum()
        return float(chdtrc(freedom, ((both - expected) ** 2 / expected).sum()))

    p_values = holm([None if place == baseline else chi_squared_p(period) for place, period in enumerate(counts)])
    sizes = counts.sum(axis=1)
    by_chance = chdtri(freedom, _BEYOND_CHANCE / (len(counts) - 1)) * (1 / sizes + 1 / sizes[baseline])
    by_period = zip(indices.tolist(), p_values, by_chance.tolist(), strict=True)
    return [None if p is None else PopulationStability(index, p, limit) for index, p, limit in by_period]
