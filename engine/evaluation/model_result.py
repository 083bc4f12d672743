"""One model under one way of deciding: its matrix, and every metric of it."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.counting import Counts
from engine.evaluation.counts.model_counts import ModelCounts, least_cost_decisions
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import cheapest_step
from engine.evaluation.cutoffs.goals import best_step, youden_step
from engine.evaluation.metrics import METRICS, PER_CLASS, Estimate, Metric, shown_in
from engine.evaluation.metrics.definition import View
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.remembered import remembered
from engine.settings import Decision, Goal, TwoCutoffs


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
    two_cutoffs: TwoCutoffs | None = None
    edges: tuple[float, ...] = ()  # of its score bands. With none, they are tenths.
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
    def is_counted(self) -> bool:
        """Whether a row may stand for many cases."""
        return self.sample.rows is not None and self.sample.rows.counts is not None

    @property
    def offers_least_cost(self) -> bool:
        return _offers_least_cost(self.sample, self.model)

    @property
    def binary_costs(self) -> BinaryCosts:
        return BinaryCosts.of(self.matrix.costs, self.matrix.shares)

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
        """Those of the view's metrics that apply. A cost is shown once costs are typed.

        Where the field has no measure of performance for this model, as a laboratory has none for three classes,
        the general ones stand in.
        """
        metrics = [metric for metric in shown_in(view) if self.applies(metric.key)]
        if all(metric.is_cost for metric in metrics):
            metrics = [metric for metric in shown_in(view, "general") if self.applies(metric.key)]
        return [metric for metric in metrics if self.matrix.has_own_costs or not metric.is_cost]

    @cached_property
    def per_class(self) -> list[dict[str, Estimate]]:
        views = map(self.one_vs_rest.against_rest, range(len(self.matrix.names)))
        return [{metric.key: metric.estimate(t, self.uncertainty) for metric in PER_CLASS} for t in views]

    def decided(self) -> Ints:
        """Each used row's answer. Unlike all the rest, this passes over the rows."""
        assert self.matrix.decided
        return self.matrix.decided()

    def deciding(self, decision: Decision) -> "ModelResult":
        return decide(self.sample, self.model, decision, self.matrix.costs, self.uncertainty, self.matrix.shares)


def decide(
    sample: Counts,
    model: ModelCounts,
    decision: Decision,
    costs: Floats,
    uncertainty: Uncertainty,
    shares: Floats | None = None,
) -> ModelResult:
    rule = _settle(sample, model, decision, BinaryCosts.of(costs, shares))
    names, rows = sample.classes.names, sample.rows
    if rule.by == "cutoff":
        assert model.ranking
        sweep, counts = model.ranking.sweep, np.zeros(costs.shape, np.int64)
        step, decided = sweep.step_at(rule.cutoff), partial(_left_alone, model.ranking, rule.cutoff)
        counts[:2, :2] = sweep.counts(step)
        matrix = ConfusionMatrix(names, counts, costs, rows, decided, shares=shares, cut=(sweep, step))
    elif rule.by == "least_cost":
        assert rows and model.predictions
        answers = least_cost_decisions(model.predictions.class_scores, rows, costs, shares)
        met = rows.confusion(answers, len(names))
        matrix = ConfusionMatrix(names, met, costs, rows, lambda: answers, shares=shares)
    else:
        matrix = _own_matrix(sample, model, costs, shares)
    return ModelResult(sample, model, rule, matrix, uncertainty)


def _own_matrix(sample: Counts, model: ModelCounts, costs: Floats, shares: Floats | None) -> ConfusionMatrix:
    """The same one while the costs stay, so that moving another model's cut-off repeats none of its intervals."""
    assert model.counts is not None
    latest, answers = _latest_matrix(model), model.answers
    decided = None if answers is None else lambda: answers
    names, two_way = sample.classes.names, sample.classes.two_way
    matrix = ConfusionMatrix(names, model.counts, costs, sample.rows, decided, shares=shares, two_way=two_way)
    matrix = next((earlier for earlier in latest[:] if earlier.priced_like(matrix)), matrix)
    latest[:] = [matrix]
    return matrix


@remembered
def _latest_matrix(model: ModelCounts) -> list[ConfusionMatrix]:
    return []


def _settle(sample: Counts, model: ModelCounts, decision: Decision, costs: BinaryCosts) -> DecisionRule:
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
    if goal and (step := best_step(sweep, goal, costs)) is not None:
        return DecisionRule("cutoff", sweep.cutoff(step), goal)
    if model.counts is not None:
        return DecisionRule("answers", unmet=goal)
    if model.even_odds is not None:
        return DecisionRule("cutoff", model.even_odds, unmet=goal, is_default=True)
    if not sweep.has_both_classes:
        return DecisionRule("cutoff", None, unmet=goal, is_default=True)  # Youden's index needs both classes
    return DecisionRule("cutoff", sweep.cutoff(youden_step(sweep)), Goal("youden"), unmet=goal, is_default=True)


def _offers_least_cost(sample: Counts, model: ModelCounts) -> bool:
    return not sample.classes.two_way and bool(model.class_rankings) and model.gives_probabilities


def _left_alone(ranking: Ranking, cutoff: float | None) -> Ints:
    return (~ranking.flagged(cutoff)).astype(ranking.source.truth.dtype)
