"""Which of two models is better.

One *question* decides: the first of cost, AUC, sensitivity with specificity, and accuracy that applies to both models.
A measure that depends on the cut-off does not apply while either model's cut-off is only a default.

Each measure gives a `Lead`: who is ahead, by how much, and whether that is *clear* (significant). A model is better if
it is clearly ahead on a measure of the question and behind on none. That must still hold in the *worst case*, where
rows for which a model gave no result count as wrong. Nor may there be an *obstacle*, a flaw such as a model that was
trained on these rows. The comparison page words these verdicts.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, Literal

from engine.evaluation.comparison.paired_aucs import DeLong
from engine.evaluation.comparison.paired_tests import Comparison
from engine.evaluation.comparison.proportions import McNemar
from engine.evaluation.comparison.shared_rows import family_of
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import Conclusion, Obstacle, conclude
from engine.evaluation.direction import runs_backwards
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.significance import SIGNIFICANT, holm_in_families, p_from_interval

Measure = Literal["cost", "auc", "sensitivity", "specificity", "accuracy"]
DecidingQuestion = Literal["cost", "auc", "sensitivity_and_specificity", "accuracy"]
RATES: Final = "sensitivity_and_specificity"
MEASURES: Mapping[DecidingQuestion, tuple[Measure, ...]] = {  # the first question that applies decides
    "cost": ("cost",),
    "auc": ("auc",),
    RATES: ("sensitivity", "specificity"),
    "accuracy": ("accuracy",),
}


@dataclass(frozen=True)
class Lead:
    """By how much one model of a pair is ahead on one measure, on the cases that both have."""

    measure: Measure
    ahead: ModelResult
    behind: ModelResult
    values: tuple[float, float]  # of the one ahead, and of the one behind
    margin: float
    interval: Interval | None = None
    p: float | None = None
    p_holm: float | None = None

    @property
    def clear(self) -> bool:
        """Whether the lead is significant after Holm's correction."""
        return self.p_holm is not None and self.p_holm < SIGNIFICANT


Leads = Mapping[Measure, Lead]


@dataclass(frozen=True, eq=False)
class Verdict:
    """What a pair's comparison says about which model is better."""

    pair: Comparison
    leads: Leads  # on each measure that rests on no default
    worst_case_leads: Leads  # the same, with each answer that is no result counted as wrong

    @cached_property
    def question(self) -> DecidingQuestion | None:
        """The question that decides, or None if the models have nothing in common to be compared by."""
        for question, measures in MEASURES.items():
            if all(measure in self.leads for measure in measures):
                return question
        return None

    @cached_property
    def deciding(self) -> list[Lead]:
        """The leads on the measures of that question, a clear one first."""
        leads = [self.leads[measure] for measure in MEASURES[self.question]] if self.question else []
        return sorted(leads, key=lambda lead: not lead.clear)

    @cached_property
    def conclusion(self) -> Conclusion[Lead] | None:
        """Whether the model that is ahead is better, by the question that decides."""
        return self.claim(self.deciding) if self.question else None

    @cached_property
    def better(self) -> ModelResult | None:
        """The model that is better, or None if these rows do not show that either is."""
        conclusion = self.conclusion
        return conclusion.evidence.ahead if conclusion and conclusion.is_supported else None

    @property
    def is_trade(self) -> bool:
        """Whether a model is clearly ahead on one of sensitivity and specificity, but behind on the other."""
        return self._is_clear_but_unsupported and _winner(self.deciding) is None

    @property
    def falls_in_worst_case(self) -> bool:
        """Whether a model wins only while the answers that are no result are left out."""
        return self._is_clear_but_unsupported and _winner(self.deciding) is not None

    @cached_property
    def backwards(self) -> list[ModelResult]:
        """The models whose score would decide, but clearly runs the other way."""
        by_auc = self.question == "auc"
        return [model for model in self.pair.models if (by_auc or model.rule.by != "answers") and runs_backwards(model)]

    def claim(self, leads: Sequence[Lead]) -> Conclusion[Lead]:
        """Conclude whether the model that has the first of some leads is better, by their measures together."""
        lead = leads[0]
        in_worst_case = [self.worst_case_leads[one.measure] for one in leads]
        holds = _winner(leads) is _winner(in_worst_case) is lead.ahead
        return conclude("better", lead, _obstacles(lead), supports=holds)

    @property
    def _is_clear_but_unsupported(self) -> bool:
        conclusion = self.conclusion
        return conclusion is not None and conclusion.evidence.clear and not (conclusion.obstacle or self.better)


def judge_pairs(pairs: Sequence[Comparison]) -> list[Verdict]:
    """Return each pair's verdict."""
    leads = _leads_of_each(pairs)
    if not any(pair.worst_case for pair in pairs):
        return list(map(Verdict, pairs, leads, leads))
    return list(map(Verdict, pairs, leads, _leads_of_each([pair.worst_case or pair for pair in pairs])))


def _winner(leads: Sequence[Lead]) -> ModelResult | None:
    """Return the model that is clearly ahead on one of some measures, and behind on none."""
    ahead = {lead.ahead for lead in leads if lead.margin}
    return ahead.pop() if len(ahead) == 1 and any(lead.clear for lead in leads) else None


def _obstacles(lead: Lead) -> list[Obstacle]:
    """Return the flaws that may keep a lead from counting as a win."""
    if lead.measure == "auc":
        return list(obstacles.of_scores(lead.ahead, lead.behind))
    # Tuning flatters a model, so it takes nothing from a win over that model.
    return [*obstacles.of_decisions(lead.ahead), *obstacles.of_held_out_decisions(lead.behind)]


def _leads_of_each(pairs: Sequence[Comparison]) -> list[Leads]:
    """Return each pair's leads, with the tests of cost corrected across the pairs."""
    costs = [_cost_lead(pair) for pair in pairs]
    families = [family_of(pair.models) for pair in pairs]
    corrected = holm_in_families([lead.p if lead else None for lead in costs], families)
    leads_by_pair: list[Leads] = []
    for pair, cost, p_holm in zip(pairs, costs, corrected, strict=True):
        leads = (cost and replace(cost, p_holm=p_holm), *_tested_leads(pair))
        leads_by_pair.append({lead.measure: lead for lead in leads if lead})
    return leads_by_pair


def _cost_lead(pair: Comparison) -> Lead | None:
    """Return the cheaper model's lead, or None unless the user gave costs and neither cut-off is a default."""
    if not (pair.first.matrix.has_own_costs and pair.decisions_chosen and pair.cost_interval):
        return None
    p = p_from_interval(pair.cost_difference, pair.cost_interval)
    return _lead("cost", pair, pair.costs, -pair.cost_difference, _negated(pair.cost_interval), p)


def _tested_leads(pair: Comparison) -> Iterator[Lead]:
    """Yield the leads in AUC and in the shares of right answers. Accuracy counts only with no class looked for."""

    def lead(measure: Measure, values: tuple[float, float], test: DeLong | McNemar) -> Lead:
        return _lead(measure, pair, values, test.difference, test.interval, test.p, test.p_holm)

    if pair.aucs and pair.delong:
        yield lead("auc", pair.aucs, pair.delong)
    elif pair.aucs:
        yield _lead("auc", pair, pair.aucs, pair.aucs[0] - pair.aucs[1])
    if not pair.decisions_chosen:
        return
    if pair.sensitivity:
        yield lead("sensitivity", pair.sensitivity.values, pair.sensitivity)
    if pair.specificity:
        yield lead("specificity", pair.specificity.values, pair.specificity)
    if pair.mcnemar and pair.first.sample.classes.positive is None:
        yield lead("accuracy", pair.mcnemar.values, pair.mcnemar)


def _lead(
    measure: Measure,
    pair: Comparison,
    values: tuple[float, float],
    margin: float,
    interval: Interval | None = None,
    *p_values: float | None,
) -> Lead:
    """Return the lead of whichever model is ahead, given the first model's margin over the second."""
    if margin >= 0:
        return Lead(measure, pair.first, pair.second, values, abs(margin), interval, *p_values)  # never −0.0
    return Lead(measure, pair.second, pair.first, (values[1], values[0]), -margin, _negated(interval), *p_values)


def _negated(interval: Interval | None) -> Interval | None:
    return interval and (-interval[1], -interval[0])
