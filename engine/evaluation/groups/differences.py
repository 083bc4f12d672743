"""How two sets of rows differ in a metric, and whether a group's risks are further off than the others'."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.metrics.of_matrix import ACCURACY
from engine.evaluation.metrics.of_positive import SENSITIVITY, SPECIFICITY
from engine.evaluation.statistic import Estimate, Proportion
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.intervals import Z
from engine.evaluation.uncertainty.significance import holm, normal_p

_FEWEST_FOR_AUC = 15  # of each class; with fewer, the normal curve that its test rests on is a poor fit
OBSERVED_EXPECTED = "observed_expected"
_RATIO_MATTERS = math.log(1.15)


class WeightedAuc(NamedTuple):
    """A group's AUC, with a weight for its size: the square root of its number of pairs."""

    weight: float
    auc: float
    variance: float


@dataclass(frozen=True)
class Difference:
    """A group's share or AUC against that of all the other groups together."""

    metric: str
    own: float
    others: float
    p: float


def tested_shares(one_vs_rest: OneVsRest) -> dict[str, Proportion]:
    """Return the proportions by which groups are compared.

    Accuracy moves with a group's mix of classes, so it serves only when no class is looked for.
    """
    return (
        {"accuracy": ACCURACY}
        if one_vs_rest.positive is None
        else {"sensitivity": SENSITIVITY, "specificity": SPECIFICITY}
    )


def fewest_independent_cases(one_vs_rest: OneVsRest, uncertainty: Uncertainty) -> float:
    """Return the independent cases in the smallest denominator of the tested proportions."""
    return min(uncertainty.independent_cases(share, one_vs_rest) for share in tested_shares(one_vs_rest).values())


def share_difference(
    key: str, share: Proportion, group: OneVsRest, everyone: OneVsRest, uncertainty: Uncertainty
) -> Difference | None:
    """Test a group's proportion against that of all the other cases, or return None if either has no case."""
    part, whole = share.counts(group)
    parts, wholes = share.counts(everyone)
    if not 0 < whole < wholes:
        return None
    return Difference(key, part / whole, (parts - part) / (wholes - whole), uncertainty.group_p(share, group, everyone))


def weighted_auc(one_vs_rest: OneVsRest, uncertainty: Uncertainty) -> WeightedAuc | None:
    """Return a group's AUC for testing, or None if it has too few cases of a class, or no variance."""
    model = one_vs_rest.model
    if model is None or model.ranking is None or fewest_independent_cases(one_vs_rest, uncertainty) < _FEWEST_FOR_AUC:
        return None
    ranking = model.ranking
    variance = uncertainty.auc_variance(ranking)
    if not ranking.auc or not variance:
        return None
    return WeightedAuc(math.sqrt(ranking.pairs), ranking.auc, variance)


def auc_differences(groups: list[WeightedAuc | None]) -> list[Difference | None]:
    """Test each AUC against the weighted mean of the others'. With fewer than two, none can be tested.

    It is a z-test on the logit scale, where by the delta method an AUC's variance is V / (AUC (1 − AUC))².
    """
    usable = [group for group in groups if group]
    weights = math.fsum(group.weight for group in usable)
    aucs = math.fsum(group.weight * group.auc for group in usable)
    variances = math.fsum(group.weight * group.weight * group.variance for group in usable)

    def difference(weight: float, auc: float, variance: float) -> Difference:
        others_weight = weights - weight
        others = (aucs - weight * auc) / others_weight
        own_variance = variance / (auc * (1 - auc)) ** 2
        others_variance = max(0.0, variances - weight**2 * variance) / (others_weight * others * (1 - others)) ** 2
        log_odds_ratio = math.log(auc / (1 - auc) * (1 - others) / others)
        return Difference("auc", auc, others, normal_p(log_odds_ratio / math.sqrt(own_variance + others_variance)))

    return [difference(*group) if group and len(usable) > 1 else None for group in groups]


def gap(first: Estimate, second: Estimate) -> Estimate:
    """Return the second estimate less the first. It lacks a value or an interval where either of them does.

    Each arm of its interval is the root of the sum of the squares of the two arms that bear on it. For proportions that
    is the method of Newcombe, Statistics in Medicine 17 (1998).
    """
    if first.value is None or second.value is None:
        return Estimate(None, None, (first if first.value is None else second).working)
    value = second.value - first.value
    if not (first.interval and second.interval):
        return Estimate(value)
    below = math.hypot(second.value - second.interval[0], first.interval[1] - first.value)
    above = math.hypot(second.interval[1] - second.value, first.value - first.interval[0])
    return Estimate(value, (value - below, value + above))


def risks_off(ratios: Sequence[Estimate | None], level: float) -> list[bool]:
    """Tell, for each group, whether its ratio of observed to expected differs both from 1 and from the others' mean.

    Both are z-tests on the log scale, with weights of 1 / variance read from the intervals. The larger p-value must
    be under `level` after Holm's correction. A group with no interval is not tested, nor is one that stands alone.
    """
    logs = {}
    weights = {}
    for place, ratio in enumerate(ratios):
        if ratio and ratio.value and ratio.interval:
            low, high = ratio.interval
            logs[place] = math.log(ratio.value)
            weights[place] = (2 * Z / math.log(high / low)) ** 2
    total_weight = sum(weights.values())
    weighted_sum = sum(logs[place] * weights[place] for place in logs)

    def p_value(place: int) -> float | None:
        if place not in logs or len(logs) < 2:
            return None
        log = logs[place]
        weight = weights[place]
        if abs(log) < _RATIO_MATTERS:
            return 1.0
        others_weight = total_weight - weight
        others = (weighted_sum - log * weight) / others_weight
        against_others = normal_p((log - others) / math.sqrt(1 / weight + 1 / others_weight))
        against_one = normal_p(log * math.sqrt(weight))
        return max(against_others, against_one)

    corrected = holm([p_value(place) for place in range(len(ratios))])
    return [p is not None and p < level for p in corrected]
