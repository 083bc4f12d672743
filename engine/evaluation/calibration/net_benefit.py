"""The decision curve: what flagging by the probability gains, for each risk at which one would act.

To *flag* a case is to predict it positive. A `Sweep` holds the confusion counts at every cut-off, each called a *step*.
Its `weights` are set if the user gave the prevalence of real use, which then replaces the sample's.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.intervals import wilson_corrected

_CLEAR = 0.005  # one-sided, and this strict since the thresholds are searched


@dataclass(frozen=True)
class NetBenefit:
    """The net benefit at a threshold t: (TP − FP × t / (1 − t)) / n. Flagging no one gains 0.

    Source: Vickers and Elkin, Medical Decision Making 26 (2006).
    """

    threshold: float
    model: float
    flag_everyone: float
    low: float | None  # of the model's 95% interval, at this threshold alone
    high: float | None
    counts: tuple[float, float, float, float]  # TP, FN, FP and TN, as independent cases
    break_even: float  # the share of positives among some of the sample's cases at which flagging them gains 0

    @property
    def is_clearly_best(self) -> bool:
        """Whether the model beats both flagging no one and flagging everyone, by exact binomial tests.

        It beats the first if the flagged cases are positive more often than `break_even`, and the second if the other
        cases are so less often.
        """
        tp, fn, fp, tn = self.counts
        if not (tp and tn):
            return False
        return _clearly_above(tp, fp, self.break_even) and _clearly_above(tn, fn, 1 - self.break_even)


def _clearly_above(hits: float, misses: float, chance: float) -> bool:
    """Tell whether P(X ≥ hits) < `_CLEAR`, where X is Binomial(hits + misses, chance). The counts need not be whole.

    That tail is the incomplete beta function I(chance; hits, misses + 1), whose power series is summed here until the
    answer is sure. SciPy has the function, but its import would add a tenth to the time of a small report.
    """
    size = hits + misses + 1
    if not 0 < chance < hits / size:  # from there up, the tail is over a third
        return chance <= 0
    log_ways = math.lgamma(size) - math.lgamma(hits + 1) - math.lgamma(misses + 1)
    term = math.exp(log_ways + hits * math.log(chance) + (misses + 1) * math.log1p(-chance))
    tail = 0.0
    terms = 0
    while tail < _CLEAR:
        ratio = chance * (size + terms) / (hits + 1 + terms)  # of the next term to this one
        if tail + term / (1 - ratio) < _CLEAR:  # the ratios never rise, so a geometric series bounds the rest
            return True
        tail += term
        term *= ratio
        terms += 1
    return False


def net_benefits(sweep: Sweep, refit_effect: float | None = 1) -> list[NetBenefit]:
    """Return the net benefit at thresholds of 1%, 2% … 99%, at the prevalence of real use if it was given.

    Where lower means positive, the score is the probability of the other class. `refit_effect` multiplies each
    variance, to allow for a model that was fitted to these rows. With None it is unknown, and there are no intervals.
    """
    steps = {percent: sweep.step_at((percent if sweep.sign > 0 else 100 - percent) / 100) for percent in range(1, 100)}
    return [_net_benefit(sweep, step, percent / 100, refit_effect) for percent, step in steps.items()]


def _net_benefit(sweep: Sweep, step: int, threshold: float, refit_effect: float | None) -> NetBenefit:
    """Return the net benefit at one step. For its interval, a subject's cases are taken to be all alike.

    The counts are therefore divided by the mean cluster size, and by `refit_effect`, to give effective counts. At the
    sample's prevalence, TP and FP are correlated shares of all the cases. At a given one, they are independent shares
    of the positives and of the negatives.
    """
    cluster_size = sweep.rows.design.mean_cluster_size if sweep.rows else 1
    effect = cluster_size * (refit_effect or 1)
    tp, fn, fp, tn = (count / effect for line in sweep.counts(step) for count in line)
    odds = threshold / (1 - threshold)
    if sweep.weights is None or not sweep.has_both_classes:
        cases = tp + fn + fp + tn
        caught = _Term(1, tp, cases)
        alarms = _Term(odds, fp, cases)
        correlation = math.sqrt(tp * fp / ((fn + fp + tn) * (tp + fn + tn))) if tp and fp else 0.0
    else:
        caught = _Term(sweep.prevalence, tp, tp + fn)
        alarms = _Term(odds * (1 - sweep.prevalence), fp, fp + tn)
        correlation = 0.0
    low, high = _difference_interval(caught, alarms, correlation) if refit_effect else (None, None)
    return NetBenefit(
        threshold=threshold,
        model=caught.value - alarms.value,
        flag_everyone=caught.each * (tp + fn) - alarms.each * (fp + tn),
        low=low,
        high=high,
        counts=(tp, fn, fp, tn),
        break_even=alarms.each / (caught.each + alarms.each),
    )


@lru_cache(256)  # neighbouring thresholds often have the same counts
def _share_interval(part: float, whole: float) -> Interval:
    return wilson_corrected(part, whole)


@dataclass(frozen=True)
class _Term:
    """The gain or the loss in a net benefit: weight × part / whole."""

    weight: float
    part: float
    whole: float

    @property
    def each(self) -> float:
        """What one case adds to the term."""
        return self.weight / self.whole

    @property
    def value(self) -> float:
        return self.each * self.part

    @property
    def reaches(self) -> tuple[float, float]:
        """How far its interval reaches below the value, and how far above."""
        low, high = _share_interval(self.part, self.whole)
        return self.value - self.weight * low, self.weight * high - self.value


def _difference_interval(gain: _Term, loss: _Term, correlation: float) -> Interval:
    """Return the interval of gain − loss from their own, where `correlation` is that of the gain with −loss.

    This is the method of variance estimates recovery: Zou and Donner, Statistics in Medicine 27 (2008).
    """
    below, above = (
        math.sqrt(gain_margin * gain_margin + loss_margin * loss_margin + 2 * correlation * gain_margin * loss_margin)
        for gain_margin, loss_margin in zip(gain.reaches, loss.reaches[::-1], strict=True)
    )
    difference = gain.value - loss.value
    return difference - below, difference + above


def useful_range(benefits: list[NetBenefit]) -> tuple[float, float] | None:
    """Return the longest run of thresholds at which the model clearly beats flagging everyone and no one."""
    runs: list[list[float]] = [[]]
    for benefit in benefits:
        if benefit.is_clearly_best:
            runs[-1].append(benefit.threshold)
        else:
            runs.append([])
    longest = max(runs, key=len)
    return (longest[0], longest[-1]) if longest else None
