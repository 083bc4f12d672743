"""Tests of whether a model does differently in one group of rows, such as a site or a month, than in the others.

`group` and `everyone` are the confusion counts (`OneVsRest`) of the group and of all the rows, the group's included. A
*share* is a proportion, such as the sensitivity, whose `counts` are its numerator (*part*) and denominator (*whole*).
Where a subject, such as a patient, has several cases, a *design effect* is the factor by which that raises a variance,
and a subject's *influence* is its first-order contribution to an estimate's error.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.metrics.of_matrix import ACCURACY
from engine.evaluation.metrics.of_positive import SENSITIVITY, SPECIFICITY
from engine.evaluation.statistic import Estimate, Proportion
from engine.evaluation.uncertainty import obuchowski
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.pairing import MOST_CORRELATED, paired_p
from engine.evaluation.uncertainty.significance import normal_p
from engine.evaluation.uncertainty.stratified import Stratified

_FEWEST_FOR_AUC = 15  # of each class; with fewer, the normal curve that its test rests on is a poor fit


class WeightedAuc(NamedTuple):
    """A group's AUC, with a weight for its size: the square root of its number of pairs."""

    weight: float
    auc: float
    variance: float
    subjects: Ints  # none, where the cases are independent
    influences: Floats  # of those subjects on the AUC


@dataclass(frozen=True)
class Difference:
    """A group's share or AUC against that of all the other groups together."""

    metric: str
    own: float
    others: float
    p: float


def tested_shares(one_vs_rest: OneVsRest) -> dict[str, Proportion]:
    """Return the proportions by which groups are compared.

    Accuracy serves only when no class is looked for.
    """
    return (
        {"accuracy": ACCURACY}
        if one_vs_rest.positive is None
        else {"sensitivity": SENSITIVITY, "specificity": SPECIFICITY}
    )


def fewest_independent_cases(one_vs_rest: OneVsRest, uncertainty: Uncertainty) -> float:
    """Return the independent cases in the smallest denominator of the tested proportions."""
    return min(uncertainty.independent_cases(share, one_vs_rest) for share in tested_shares(one_vs_rest).values())


def spans_classes(key: str, everyone: OneVsRest) -> bool:
    """Tell whether a proportion is taken over several true classes, so that a new mix of them alone would move it."""
    true_classes = sum(cases > 0 for cases in everyone.matrix.true_totals)
    return key == "accuracy" or (key == "specificity" and true_classes > 2)


def counts_by_class(key: str, group: OneVsRest, everyone: OneVsRest) -> tuple[Floats, Floats]:
    """Return the numerator and the denominator of a proportion that `spans_classes`, in each of everyone's classes."""
    counts = group.matrix.counts
    wholes = counts.sum(axis=1)
    if key == "accuracy":
        parts = counts.diagonal()
    else:  # specificity: of each negative class, the cases not predicted as the positive one, which is `group.place`
        parts = wholes - counts[:, group.place]
        parts[group.place] = wholes[group.place] = 0
    place_of = {name: place for place, name in enumerate(everyone.matrix.names)}
    by_class = np.zeros((2, len(place_of)))
    by_class[:, [place_of[name] for name in group.matrix.names]] = parts, wholes
    return by_class[0], by_class[1]


def share_difference(
    key: str, share: Proportion, group: OneVsRest, everyone: OneVsRest, uncertainty: Uncertainty
) -> Difference | None:
    """Test a group's proportion against that of all the other cases, or return None if either has no case.

    The test is stratified if the proportion spans several true classes, paired if both sides have much the same
    subjects, and otherwise Fisher's.
    """
    part, whole = share.counts(group)
    parts, wholes = share.counts(everyone)
    if not 0 < whole < wholes:
        return None
    if spans_classes(key, everyone):
        return _class_by_class(key, share, group, everyone, uncertainty)
    paired = paired_p(share, group, everyone)
    p = uncertainty.group_p(share, group, everyone) if paired is None else paired
    return Difference(key, part / whole, (parts - part) / (wholes - whole), p)


def _class_by_class(
    key: str, share: Proportion, group: OneVsRest, everyone: OneVsRest, uncertainty: Uncertainty
) -> Difference:
    """Set a group's proportion against the one that the other cases would have with the group's mix of classes.

    The test is Cochran, Mantel and Haenszel's, with twice the smaller tail and the greater of the two design effects.
    """
    parts, wholes = counts_by_class(key, group, everyone)
    all_parts, all_wholes = counts_by_class(key, everyone, everyone)
    right = Stratified(parts, wholes, all_parts, all_wholes)
    wrong = Stratified(wholes - parts, wholes, all_wholes - all_parts, all_wholes)
    own_effect = uncertainty.design_effect(share, group)
    whole_effect = uncertainty.design_effect(share, everyone)
    p = 1.0
    if own_effect and whole_effect:
        p = 2 * math.exp(min(float(side.excess_log_p(max(own_effect, whole_effect))) for side in (right, wrong)))
    return Difference(key, float(parts.sum() / wholes.sum()), float(right.expected.sum() / wholes.sum()), min(1.0, p))


def weighted_auc(one_vs_rest: OneVsRest, uncertainty: Uncertainty) -> WeightedAuc | None:
    """Return a group's AUC for testing, or None if it has too few cases of a class, or no variance."""
    model = one_vs_rest.model
    if model is None or model.ranking is None or fewest_independent_cases(one_vs_rest, uncertainty) < _FEWEST_FOR_AUC:
        return None
    ranking = model.ranking
    variance = uncertainty.auc_variance(ranking)
    if not ranking.auc or not variance:
        return None
    has_subjects = ranking.rows.design.has_subjects
    influences = np.add(*obuchowski.subject_influences(ranking)) if has_subjects else np.zeros(0)
    subjects = np.flatnonzero(influences)
    return WeightedAuc(math.sqrt(ranking.pairs), ranking.auc, variance, subjects, influences[subjects])


def auc_differences(groups: list[WeightedAuc | None]) -> list[Difference | None]:
    """Test each AUC against the weighted mean of the others'. With fewer than two, none can be tested.

    It is a z-test on the logit scale, where by the delta method an AUC's variance is V / (AUC (1 − AUC))². Two groups'
    AUCs have the covariance Σ a b, over the influences a and b of the subjects that are in both.
    """
    usable = [group for group in groups if group]
    if len(usable) < 2:
        return [None] * len(groups)
    # These are totals over all the groups. Those of "the others" follow by taking one group's term away.
    total_weight = math.fsum(group.weight for group in usable)
    weighted_aucs = math.fsum(group.weight * group.auc for group in usable)
    weighted_variances = math.fsum(group.weight * group.weight * group.variance for group in usable)
    by_subject = np.bincount(
        np.concatenate([group.subjects for group in usable]),
        np.concatenate([group.weight * group.influences for group in usable]),
    )

    def with_others(group: WeightedAuc) -> float:
        """Return the covariance of a group's AUC with the weighted sum of the others'."""
        return float((group.influences * (by_subject[group.subjects] - group.weight * group.influences)).sum())

    between_groups = math.fsum(group.weight * with_others(group) for group in usable)

    def difference(group: WeightedAuc) -> Difference:
        others_weight = total_weight - group.weight
        others = (weighted_aucs - group.weight * group.auc) / others_weight
        covariance = with_others(group)
        own_terms = group.weight * (group.weight * group.variance + 2 * covariance)
        others_sum_variance = max(0.0, weighted_variances + between_groups - own_terms)
        correlation = 0.0
        if others_sum_variance:
            correlation = min(MOST_CORRELATED, covariance / math.sqrt(group.variance * others_sum_variance))
        own_error = math.sqrt(group.variance) / (group.auc * (1 - group.auc))
        others_error = math.sqrt(others_sum_variance) / (others_weight * others * (1 - others))
        log_odds_ratio = math.log(group.auc / (1 - group.auc) * (1 - others) / others)
        error = _of_difference(own_error, others_error, correlation)
        return Difference("auc", group.auc, others, normal_p(log_odds_ratio / error))

    return [difference(group) if group else None for group in groups]


def gap(first: Estimate, second: Estimate, correlation: float) -> Estimate:
    """Return the second estimate less the first. It lacks a value or an interval where either of them does.

    The distance to the lower end combines the second's distance to its lower end with the first's to its upper end, as
    if they were standard errors, and the reverse for the upper end (the MOVER method). For proportions those are the
    methods of Newcombe, Statistics in Medicine 17 (1998), for independent and for paired cases.
    """
    if first.value is None or second.value is None:
        return Estimate(None, None, (first if first.value is None else second).working)
    value = second.value - first.value
    if not (first.interval and second.interval):
        return Estimate(value)
    below = _of_difference(second.value - second.interval[0], first.interval[1] - first.value, correlation)
    above = _of_difference(second.interval[1] - second.value, first.value - first.interval[0], correlation)
    return Estimate(value, (value - below, value + above))


def _of_difference(first: float, second: float, correlation: float) -> float:
    """Return the error of a difference, from the errors of its two terms: √(a² + b² − 2 r a b)."""
    return math.sqrt(max(0.0, first**2 + second**2 - 2 * correlation * first * second))
