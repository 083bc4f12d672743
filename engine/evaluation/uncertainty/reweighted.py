"""95% intervals for metrics that are reweighted from the sample's prevalence to the one that the user expects.

A study of 50 positives and 50 negatives overstates precision if only 10% are positive in real use. The classes are then
weighted (`ClassWeights`), and the usual binomial intervals no longer hold. Here the prevalence is taken as known, and
the positives and the negatives as two separate samples, or strata. Each stratum gets its own interval, and `mixture`
combines the two by the method of variance estimates recovery (MOVER).

A `Bounded` is (value, low, high). A `Proportion` is a metric whose `counts` turns tallies (TP, FN, FP, TN) into its
numerator and denominator. `OneVsRest` is a confusion matrix seen as one class against the rest. A stratum's design
effect is the factor by which clustering in subjects inflates its variance, so its counts are divided by it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.base.array_types import Floats
from engine.base.remembered import remembered
from engine.base.text import Text
from engine.data.class_weights import ClassWeights
from engine.evaluation import statistic as kinds
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest, Tallies
from engine.evaluation.counts.margins import Margins
from engine.evaluation.statistic import AsymptoticFit, Estimate, Interval, Proportion, Statistic
from engine.evaluation.uncertainty import dirichlet
from engine.evaluation.uncertainty.cost_intervals import mean_cost_interval
from engine.evaluation.uncertainty.mixtures import Bounded, mixture, share_of_positives

if TYPE_CHECKING:
    from engine.evaluation.uncertainty.independent import Uncertainty

METHOD = Text("positives and negatives as separate samples")
_NO_WIDTH = 1e-12  # an interval narrower than this is only rounding error

# Made-up tallies of one class's own cases, of the other classes' and of both, with every possible cell filled. Put
# through a proportion, they show what it always is in a stratum, such as a precision of 1 among the positives.
_OWN = Tallies(tp=2, fn=3, fp=0, tn=0, right=2, cases=5)
_OTHERS = Tallies(tp=0, fn=0, fp=7, tn=11, right=11, cases=18)
_BOTH = Tallies(tp=2, fn=3, fp=7, tn=11, right=13, cases=23)
# F1 = 2 J / (1 + J), so its interval is that of the proportion J, transformed.
_JACCARD_INDEX = Proportion(lambda t: (t.tp, t.tp + t.fn + t.fp), lambda _: Text("there are no rows"))
_RIGHT_BY_STRATUM = (  # the sensitivity and the specificity
    Proportion(lambda t: (t.tp, t.tp + t.fn), _JACCARD_INDEX.if_none),
    Proportion(lambda t: (t.tn, t.cases - t.tp - t.fn), _JACCARD_INDEX.if_none),
)


@dataclass(frozen=True)
class _Stratum:
    """The truly positive cases, or the truly negative ones, of a matrix or of many cut-offs."""

    tallies: Tallies | OneVsRest
    possible: Tallies  # the made-up tallies of its kind
    size: int  # in the whole sample, of which a group holds only some
    effect: float = 1  # its design effect


def depends_on_mix(statistic: Statistic, one_vs_rest: OneVsRest) -> bool:
    """Tell whether a matrix has class weights that change this statistic of its counts.

    They change a proportion only if both strata can be in its denominator: precision, but not sensitivity.
    """
    if one_vs_rest.matrix.weights is None:
        return False
    if isinstance(statistic, Proportion):
        return all(statistic.counts(possible)[1] for possible in _possible(one_vs_rest))
    return isinstance(statistic, kinds.OfMatrix | kinds.FScore | kinds.MeanCost | kinds.TotalCost)


def interval(uncertainty: Uncertainty, statistic: Statistic, one_vs_rest: OneVsRest, value: float) -> Interval | None:
    """Return the interval of a statistic that `depends_on_mix`.

    It is None where the subjects are too few to tell, or the value is just the prevalence that was given.

    A statistic of the whole matrix, such as kappa, uses posterior draws. A proportion is a mixture of its value in the
    two strata, F1 is transformed from the Jaccard index, and a cost is a mixture of the strata's mean costs.
    """
    matrix = one_vs_rest.matrix
    weights = matrix.weights
    assert weights
    effects = _design_effects(matrix, uncertainty=uncertainty)
    if effects is None:
        return None
    if isinstance(statistic, kinds.OfMatrix):
        draws = _draws(matrix, effects)
        return dirichlet.posterior_interval(statistic.measure, draws, value) if draws else None
    strata = list(map(_Stratum, one_vs_rest.strata, _possible(one_vs_rest), weights.sizes, effects))
    if isinstance(statistic, Proportion):
        _, low, high = _proportion(uncertainty, statistic, strata, weights.prevalence)
    elif isinstance(statistic, kinds.FScore):
        _, low, high = (
            2 * end / (1 + end) for end in _proportion(uncertainty, _JACCARD_INDEX, strata, weights.prevalence)
        )
    else:
        shares = (_share_of_stratum(uncertainty, stratum, stratum.tallies.cases, is_all=True) for stratum in strata)
        mean = mixture(share_of_positives(weights.prevalence, *shares), *_mean_costs(matrix, effects))
        cases = matrix.weighted_cases if isinstance(statistic, kinds.TotalCost) else 1
        _, low, high = (end * cases for end in mean)
    if isinstance(statistic, Proportion) and high - low < _NO_WIDTH:
        return None
    return min(float(low), value), max(float(high), value)


def mixed_estimate(prevalence: float, of_positives: Estimate, of_negatives: Estimate) -> Estimate:
    """Return a share of all the cases at a prevalence, from that share among the positives and among the negatives."""
    parts = (of_positives, of_negatives)
    bounded = (Bounded(part.value, *(part.interval or (0.0, 1.0))) for part in parts)
    value, low, high = map(float, mixture(Bounded.exactly(prevalence), *bounded))
    working = Text(
        "{p:percent} × {first:percent} + {q:percent} × {second:percent}",
        p=prevalence,
        first=of_positives.value,
        q=1 - prevalence,
        second=of_negatives.value,
    )
    return Estimate(value, (low, high) if all(part.interval for part in parts) else None, working, METHOD)


def proportion_at_cutoffs(
    uncertainty: Uncertainty, share: Proportion, counts: Tallies, weights: ClassWeights
) -> Bounded | None:
    """Return a proportion at many cut-offs, for independent cases, or None if the weights do not change it."""
    if not all(share.counts(possible)[1] for possible in (_OWN, _OTHERS)):
        return None
    none = np.zeros_like(counts.tp)
    positives = Tallies(counts.tp, counts.fn, none, none, counts.tp, counts.tp + counts.fn)
    negatives = Tallies(none, none, counts.fp, counts.tn, counts.tn, counts.fp + counts.tn)
    strata = [_Stratum(positives, _OWN, weights.positives), _Stratum(negatives, _OTHERS, weights.negatives)]
    return _proportion(uncertainty, share, strata, weights.prevalence)


@remembered
def fit_covariance(fit: AsymptoticFit, *, uncertainty: Uncertainty) -> Floats | None:
    """Return the sandwich covariance of a fit to weighted rows, or None where the sample cannot tell it.

    The number of cases in each stratum is fixed, so the weighted influences are centred within it. Among a part of
    the sample that number does vary, and they are centred only in so far as the part fills the stratum.

    The fit is an estimate, such as a calibration slope, whose `influence` gives each row's first-order effect on it. A
    stratum's mean is subtracted 1 − √(1 − f) times, where f is the share of the stratum that these rows hold.
    """
    rows = fit.rows
    weights = rows.design.weights
    assert weights
    if min(weights.sizes) < 2:
        return None
    influences = fit.influence() * weights.of(rows.truth)
    is_positive = rows.truth == weights.place
    for members, size in zip((is_positive, ~is_positive), weights.sizes, strict=True):
        design = rows.design.take(members)
        if design.total:
            of_stratum = influences[:, members]
            mean = design.weighted(of_stratum).sum(axis=1, keepdims=True) / design.total
            centring = 1 - np.sqrt(max(0.0, 1 - design.total / size))
            influences[:, members] = (of_stratum - centring * mean) * np.sqrt(size / (size - 1))
    return uncertainty.covariance_of_sums(rows, influences)


def _possible(one_vs_rest: OneVsRest) -> tuple[Tallies, Tallies]:
    """Return the made-up tallies of the two strata, as seen from the class that `one_vs_rest` calls positive.

    If that is not the class whose prevalence was given, its cases lie in the second stratum: alone where only two
    classes occur, and otherwise mixed with other classes' cases.
    """
    matrix = one_vs_rest.matrix
    assert matrix.weights
    if one_vs_rest.positive == matrix.weights.place:
        return _OWN, _OTHERS
    return _OTHERS, _OWN if np.count_nonzero(matrix.margins.occurs) <= 2 else _BOTH


@remembered
def _design_effects(matrix: ConfusionMatrix, *, uncertainty: Uncertainty) -> tuple[float, ...] | None:
    """Return each stratum's design effect, which is that of its share of right answers, or None if one has none.

    If the matrix counts only a part of the sample, such as one site, the effect is at least the mean size of a subject,
    since such a part tends to hold all of a subject's cases or none.
    """
    assert matrix.weights
    counted = OneVsRest(matrix.as_sampled, matrix.weights.place)
    is_part = matrix.cases < sum(matrix.weights.sizes)
    least_effect = matrix.rows.design.mean_cluster_size if matrix.rows and is_part else 1.0
    effects = []
    for share, stratum in zip(_RIGHT_BY_STRATUM, matrix.strata, strict=True):
        effect = uncertainty.design_effect(share, counted) if stratum.cases else 1.0
        if effect is None:
            return None
        effects.append(max(effect, least_effect))
    return tuple(effects)


def _proportion(uncertainty: Uncertainty, share: Proportion, strata: Sequence[_Stratum], prevalence: float) -> Bounded:
    """Return a proportion as a mixture of what it is among the positives and the negatives of its denominator.

    Bayes' rule gives the positives' share of the denominator at the prevalence, which is the mixture's weight. Within a
    stratum the proportion is either fixed by definition at 0 or 1, as the made-up tallies reveal, or is counted.
    """
    in_denominator = []
    within = []
    for stratum in strata:
        part, whole = share.counts(stratum.tallies)
        possible_part, possible_whole = share.counts(stratum.possible)
        is_all = possible_whole == stratum.possible.cases
        in_denominator.append(_share_of_stratum(uncertainty, stratum, whole, is_all=is_all))
        if possible_part in (0, possible_whole):
            within.append(Bounded.exactly(possible_part / possible_whole))
        else:
            within.append(_counted_share(uncertainty, part, whole, stratum.effect))
    mixed = mixture(share_of_positives(prevalence, *in_denominator), *within)
    return Bounded(*(np.clip(end, 0, 1) for end in mixed))


def _share_of_stratum(uncertainty: Uncertainty, stratum: _Stratum, cases: Any, *, is_all: bool) -> Bounded:
    """Return `cases` as a share of the whole sample's stratum, with its interval.

    `is_all` says that `cases` is by definition every case that the matrix has of the stratum. If the matrix also holds
    the whole stratum, the share is exactly 1.
    """
    if is_all and np.all(cases == stratum.size):
        return Bounded.exactly(1.0)
    return _counted_share(uncertainty, cases, stratum.size, stratum.effect)


def _counted_share(uncertainty: Uncertainty, part: Any, whole: Any, effect: float) -> Bounded:
    """Return part / whole with its usual interval. A share of no cases could be anything."""
    if not np.any(whole):
        return Bounded(0.5, 0.0, 1.0)
    return Bounded(part / whole, *uncertainty.proportion_interval(part / effect, whole / effect))


@remembered
def _mean_costs(matrix: ConfusionMatrix, effects: tuple[float, ...]) -> list[Bounded]:
    """Return the mean cost of a case of each stratum. That of an empty one could be any of the costs."""
    means = []
    for stratum, effect in zip(matrix.strata, effects, strict=True):
        if stratum.cases:
            means.append(Bounded(stratum.total_cost / stratum.cases, *mean_cost_interval(stratum, effect)))
        else:
            costs = matrix.typical_costs
            means.append(Bounded(costs.mean(), costs.min(), costs.max()))
    return means


@remembered
def _draws(matrix: ConfusionMatrix, effects: tuple[float, ...]) -> Margins | None:
    """Return plausible matrices at the prevalence: each stratum is drawn from its own posterior, and then weighted.

    A draw holds each class's right, true and predicted totals, from a Dirichlet posterior of the cells. The stratum's
    cases outside this matrix are drawn as one more gamma variate, and the two together are scaled to the stratum's
    weighted size. It is None if a stratum cannot be drawn.
    """
    weights = matrix.weights
    assert weights
    drawn: list[Floats] = []
    for stratum, effect, size, weight in zip(matrix.strata, effects, weights.sizes, weights.pair, strict=True):
        if not stratum.cases:
            continue
        draws = dirichlet.posterior_draws(stratum.counts / effect)
        if draws is None:
            return None
        outside = np.random.default_rng(len(drawn) + 2).standard_gamma((size - stratum.cases) / effect, len(draws.true))
        scale = (size * weight / (draws.cases + outside))[:, None]
        drawn.append(np.stack([draws.right * scale, draws.true * scale, draws.predicted * scale]))
    number = min(stack.shape[1] for stack in drawn)
    # Both strata were drawn from one seed, so the second is read backwards to pair unrelated draws.
    right, true, predicted = drawn[0][:, :number] + sum(stack[:, ::-1][:, :number] for stack in drawn[1:])
    return replace(matrix.margins, right=right, true=true, predicted=predicted)
