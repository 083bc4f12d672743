"""How two sets of rows differ in a metric."""

import math
from dataclasses import dataclass

from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.metrics.of_matrix import ACCURACY
from engine.evaluation.metrics.of_positive import SENSITIVITY, SPECIFICITY
from engine.evaluation.statistic import Estimate, Proportion
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.significance import normal_p

_FEWEST_FOR_AUC = 15  # of each class; with fewer, the normal curve that its test rests on is a poor fit
WeightedAuc = tuple[float, float, float]  # a weight for its size, the AUC and its variance


@dataclass(frozen=True)
class Difference:
    """A group's share or AUC against that of all the other groups together."""

    metric: str
    own: float
    others: float
    p: float


def tested_shares(one_vs_rest: OneVsRest) -> dict[str, Proportion]:
    """Accuracy moves with a group's mix of classes, so it serves only when nothing else can."""
    return (
        {"accuracy": ACCURACY}
        if one_vs_rest.positive is None
        else {"sensitivity": SENSITIVITY, "specificity": SPECIFICITY}
    )


def fewest(one_vs_rest: OneVsRest, uncertainty: Uncertainty) -> float:
    return min(uncertainty.independent_cases(share, one_vs_rest) for share in tested_shares(one_vs_rest).values())


def share_difference(
    key: str, share: Proportion, group: OneVsRest, everyone: OneVsRest, uncertainty: Uncertainty
) -> Difference | None:
    part, whole = share.counts(group)
    parts, wholes = share.counts(everyone)
    if not 0 < whole < wholes:
        return None
    return Difference(key, part / whole, (parts - part) / (wholes - whole), uncertainty.group_p(share, group, everyone))


def weighted_auc(one_vs_rest: OneVsRest, uncertainty: Uncertainty) -> WeightedAuc | None:
    """None where it cannot be tested."""
    ranking = (
        one_vs_rest.model.ranking if one_vs_rest.model and fewest(one_vs_rest, uncertainty) >= _FEWEST_FOR_AUC else None
    )
    variance = uncertainty.auc_variance(ranking) if ranking else None
    return (math.sqrt(ranking.pairs), ranking.auc, variance) if ranking and ranking.auc and variance else None


def auc_differences(usable: list[WeightedAuc | None]) -> list[Difference | None]:
    """Each AUC against the weighted mean of the others', on the logit scale."""
    terms = [(w, w * auc, w * w * variance) for w, auc, variance in filter(None, usable)]
    weights, aucs, variances = (math.fsum(term[at] for term in terms) for at in range(3))

    def difference(weight: float, auc: float, variance: float) -> Difference:
        rest = weights - weight
        spread = max(0.0, variances - weight**2 * variance)
        others = (aucs - weight * auc) / rest
        error = math.sqrt(variance / (auc * (1 - auc)) ** 2 + spread / (rest * others * (1 - others)) ** 2)
        return Difference("auc", auc, others, normal_p(math.log(auc / (1 - auc) * (1 - others) / others) / error))

    return [difference(*own) if own and len(terms) > 1 else None for own in usable]


def gap(first: Estimate, second: Estimate) -> Estimate:
    """The second less the first. Its interval is recovered from theirs: for proportions, Newcombe's method."""
    if first.value is None or second.value is None:
        return Estimate(None, None, (first if first.value is None else second).working)
    value = second.value - first.value
    if not (first.interval and second.interval):
        return Estimate(value)
    below = math.hypot(second.value - second.interval[0], first.interval[1] - first.value)
    above = math.hypot(second.interval[1] - second.value, first.value - first.interval[0])
    return Estimate(value, (value - below, value + above))
