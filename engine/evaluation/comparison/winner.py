"""Which of two models is better. One question decides, and never one that rests on a default."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from engine.evaluation.baseline import accuracy_flatters
from engine.evaluation.comparison.paired_tests import Comparison
from engine.evaluation.direction import auc_of, runs_backwards
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.intervals import Z
from engine.evaluation.uncertainty.significance import holm, normal_p

SIGNIFICANT = 0.05
ComparisonCriterion = Literal["cost", "auc", "accuracy"]  # in the order in which they decide


@dataclass(frozen=True)
class Lead:
    """By how much one model of a pair is ahead on one criterion."""

    criterion: ComparisonCriterion
    ahead: ModelResult
    behind: ModelResult
    margin: float
    interval: Interval | None
    p: float | None
    p_holm: float | None

    @property
    def clear(self) -> bool:
        """Whether the lead is significant after Holm's correction."""
        return self.p_holm is not None and self.p_holm < SIGNIFICANT


@dataclass(frozen=True, eq=False)
class Verdict:
    """What a pair's comparison says about which model is better."""

    pair: Comparison
    leads: Mapping[ComparisonCriterion, Lead]  # on each criterion that rests on no default; the first decides

    @property
    def deciding(self) -> Lead | None:
        """The lead that decides, or None when a model with only answers meets one with only a default cut-off."""
        return next(iter(self.leads.values()), None)

    @property
    def backwards(self) -> list[ModelResult]:
        """The models whose score would decide, but clearly runs the other way."""
        by_auc = self.deciding is not None and self.deciding.criterion == "auc"
        models = (self.pair.first, self.pair.second)
        return [model for model in models if (by_auc or model.rule.by == "cutoff") and runs_backwards(model)]

    @property
    def better(self) -> ModelResult | None:
        """The model that is clearly better, or None if neither is or a score runs backwards."""
        return self.deciding.ahead if self.deciding and self.deciding.clear and not self.backwards else None


def judge_pairs(pairs: Sequence[Comparison]) -> list[Verdict]:
    """Return each pair's verdict, with the tests of cost corrected across the pairs."""
    costs = [_cost_lead(pair) for pair in pairs]
    corrected = holm([lead.p if lead else None for lead in costs])
    verdicts = []
    for pair, cost, p_holm in zip(pairs, costs, corrected, strict=True):
        leads = (cost and replace(cost, p_holm=p_holm), _auc_lead(pair), _accuracy_lead(pair))
        verdicts.append(Verdict(pair, {lead.criterion: lead for lead in leads if lead}))
    return verdicts


def beats_no_model(model: ModelResult, criterion: ComparisonCriterion) -> bool:
    """Tell whether a model does better on one criterion than giving every case the same answer."""
    matrix = model.matrix
    auc = auc_of(model)
    if criterion == "cost":
        return matrix.total_cost < min(matrix.fixed_answer_costs)
    if criterion == "auc":
        return (auc.low or auc.value or 0) > 0.5
    return not accuracy_flatters(model)


def _cost_lead(pair: Comparison) -> Lead | None:
    if not (pair.first.matrix.has_own_costs and pair.decisions_chosen):
        return None
    lead = _lead("cost", pair, -pair.cost_difference, _negated(pair.cost_interval), None, None)
    return replace(lead, p=_p_from_interval(lead.margin, lead.interval))


def _auc_lead(pair: Comparison) -> Lead | None:
    if delong := pair.delong:
        return _lead("auc", pair, delong.difference, delong.interval, delong.p, delong.p_holm)
    first = auc_of(pair.first).value
    second = auc_of(pair.second).value
    return None if first is None or second is None else _lead("auc", pair, first - second, None, None, None)


def _accuracy_lead(pair: Comparison) -> Lead | None:
    test = pair.mcnemar
    margin = (test.only_first - test.only_second) / pair.first.matrix.cases
    return _lead("accuracy", pair, margin, None, test.p, test.p_holm) if pair.decisions_chosen else None


def _lead(
    criterion: ComparisonCriterion,
    pair: Comparison,
    margin: float,
    interval: Interval | None,
    p: float | None,
    p_holm: float | None,
) -> Lead:
    """Return the lead of whichever model is ahead, given the first model's margin over the second."""
    if margin < 0:
        return Lead(criterion, pair.second, pair.first, -margin, _negated(interval), p, p_holm)
    return Lead(criterion, pair.first, pair.second, margin + 0.0, interval, p, p_holm)


def _negated(interval: Interval | None) -> Interval | None:
    return interval and (-interval[1], -interval[0])


def _p_from_interval(margin: float, interval: Interval | None) -> float | None:
    """Return 2 Φ(−z × margin / reach), where reach runs from the margin to the interval's lower end.

    So p is under 0.05 just when the interval leaves 0 out. It is None without an interval.
    """
    if interval is None:
        return None
    reach = margin - interval[0]
    return normal_p(Z * margin / reach) if reach > 0 else float(margin == 0)
