"""One model under one way of deciding: its matrix, and every metric of it."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal

import numpy as np

from engine.array_types import Floats, Ints
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.counting import Counts
from engine.evaluation.counts.model_counts import ModelCounts, least_cost_decisions
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import cheapest_step
from engine.evaluation.cutoffs.goals import best_step, youden_step
from engine.evaluation.metrics import METRICS, PER_CLASS, Estimate, Metric, shown_in
from engine.evaluation.metrics.definition import View
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.settings import Decision, Goal


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """The way of deciding that is in force, once defaults and goals are settled."""

    by: Literal["answers", "cutoff", "least_cost"]
    cutoff: float | None = None  # None flags no one
    goal: Goal | None = None  # what chose the cut-off on these rows, which makes its numbers optimistic
    unmet: Goal | None = None  # asked for, but out of reach
    kept_from: Goal | None = None  # what chose the cut-off on other rows
    is_default: bool = False  # a cut-off that neither the file nor the user chose


@dataclass(frozen=True, eq=False)
class ModelResult:
    sample: Counts
    model: ModelCounts
    rule: DecisionRule
    matrix: ConfusionMatrix
    uncertainty: Uncertainty
    _estimates: dict[str, Estimate] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def identity(self) -> str:
        """What the settings know it by. Its name is only for show."""
        return self.model.identity

    @cached_property
    def one_vs_rest(self) -> OneVsRest:
        return OneVsRest(self.matrix, self.sample.classes.positive, self.model)

    @property
    def cutoff_sweep(self) -> Sweep | None:
        """The sweep, where a cut-off on it can decide."""
        return self.model.sweep if self.sample.classes.two_way else None

    @property
    def offers_least_cost(self) -> bool:
        return _offers_least_cost(self.sample, self.model)

    @property
    def binary_costs(self) -> BinaryCosts:
        return BinaryCosts.of(self.matrix.costs)

    @property
    def step(self) -> int | None:
        """Its place on the sweep, when a cut-off decides."""
        return self.cutoff_sweep.step_at(self.rule.cutoff) if self.cutoff_sweep and self.rule.by == "cutoff" else None

    @cached_property
    def cheapest_step(self) -> int | None:
        return cheapest_step(self.cutoff_sweep, self.binary_costs) if self.cutoff_sweep else None

    @cached_property
    def youden_step(self) -> int | None:
        sweep = self.model.sweep
        return youden_step(sweep) if sweep and sweep.has_both_classes else None

    def metric(self, key: str) -> Estimate:
        if key not in self._estimates:
            self._estimates[key] = METRICS[key].estimate(self.one_vs_rest, self.uncertainty)
        return self._estimates[key]

    def applies(self, key: str) -> bool:
        return METRICS[key].lacks(self.one_vs_rest) is None

    def shown(self, view: View) -> list[Metric]:
        """Those of the view's metrics that apply. A cost is shown once costs are typed."""
        return [m for m in shown_in(view) if self.applies(m.key) and (self.matrix.has_own_costs or not m.is_cost)]

    @cached_property
    def per_class(self) -> list[dict[str, Estimate]]:
        views = map(self.one_vs_rest.against_rest, range(len(self.matrix.names)))
        return [{metric.key: metric.estimate(t, self.uncertainty) for metric in PER_CLASS} for t in views]

    def decided(self) -> Ints:
        """Each used row's answer. Unlike all the rest, this passes over the rows."""
        assert self.matrix.decided
        return self.matrix.decided()

    def deciding(self, decision: Decision) -> "ModelResult":
        return decide(self.sample, self.model, decision, self.matrix.costs, self.uncertainty)


def decide(
    sample: Counts, model: ModelCounts, decision: Decision, costs: Floats, uncertainty: Uncertainty
) -> ModelResult:
    rule, names, counts = _settle(sample, model, decision, costs), sample.classes.names, model.counts
    decided = partial(_decided, sample, model, rule, costs) if sample.rows else None
    if rule.by == "cutoff":
        assert model.sweep
        counts = np.zeros(costs.shape, np.int64)
        counts[:2, :2] = model.sweep.counts(model.sweep.step_at(rule.cutoff))
    elif rule.by == "least_cost":
        assert sample.rows and decided
        counts = sample.rows.confusion(decided(), len(names))
    assert counts is not None
    return ModelResult(sample, model, rule, ConfusionMatrix(names, counts, costs, sample.rows, decided), uncertainty)


def _settle(sample: Counts, model: ModelCounts, decision: Decision, costs: Floats) -> DecisionRule:
    """A decision that does not apply to this model gives way to the default."""
    if decision.by == "least_cost" and _offers_least_cost(sample, model):
        return DecisionRule("least_cost")
    sweep = model.sweep
    if sweep is None or not sample.classes.two_way:
        return DecisionRule("answers")
    if decision.by == "cutoff":
        return DecisionRule(
            "cutoff", None if decision.cutoff is None else float(decision.cutoff), kept_from=decision.goal
        )
    goal = decision.goal if decision.by == "goal" else None
    if goal and (step := best_step(sweep, goal, BinaryCosts.of(costs))) is not None:
        return DecisionRule("cutoff", sweep.cutoff(step), goal)
    if model.counts is not None:
        return DecisionRule("answers", unmet=goal)
    if model.gives_probabilities:
        return DecisionRule("cutoff", 0.5, unmet=goal, is_default=True)
    if not sweep.has_both_classes:
        return DecisionRule("cutoff", None, unmet=goal, is_default=True)  # Youden's index needs both classes
    return DecisionRule("cutoff", sweep.cutoff(youden_step(sweep)), Goal("youden"), unmet=goal, is_default=True)


def _offers_least_cost(sample: Counts, model: ModelCounts) -> bool:
    return not sample.classes.two_way and bool(model.class_rankings) and model.gives_probabilities


def _decided(sample: Counts, model: ModelCounts, rule: DecisionRule, costs: Floats) -> Ints:
    assert sample.cases and model.predictions
    truth = sample.cases.truth
    if rule.by == "least_cost":
        return least_cost_decisions(model.predictions.class_scores, costs, truth)
    if rule.by == "answers":
        assert model.answers is not None
        return model.answers
    assert model.ranking
    return (~model.ranking.flagged(rule.cutoff)).astype(truth.dtype)
