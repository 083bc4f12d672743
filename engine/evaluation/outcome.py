"""One model under one way of deciding: its matrix, and every metric of it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from engine.data.table import Floats, Ints
from engine.evaluation.costs import Stakes
from engine.evaluation.goals import best_step, cheapest_step, youden_step
from engine.evaluation.metrics import METRICS, PER_CLASS, Estimate
from engine.evaluation.model import Model, confusion, least_costly
from engine.evaluation.sample import Sample
from engine.evaluation.sweep import Sweep
from engine.evaluation.tally import Matrix, Tally
from engine.settings import Decision, Goal


@dataclass(frozen=True, eq=False)
class Rule:
    """The way of deciding that is in force, once defaults and goals are settled."""

    by: Literal["answers", "cutoff", "least_cost"]
    cutoff: float | None = None  # None flags no one
    goal: Goal | None = None  # what chose the cut-off on these rows, which makes its numbers optimistic
    unmet: Goal | None = None  # asked for, but out of reach


@dataclass(frozen=True, eq=False)
class Outcome:
    sample: Sample
    model: Model
    rule: Rule
    matrix: Matrix
    _estimates: dict[str, Estimate] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return self.model.name

    @cached_property
    def tally(self) -> Tally:
        return Tally(self.matrix, self.sample.classes.positive, self.model)

    @property
    def cuttable(self) -> Sweep | None:
        """The sweep, where a cut-off on it can decide."""
        return self.model.sweep if self.sample.classes.two_way else None

    @property
    def offers_least_cost(self) -> bool:
        return _offers_least_cost(self.sample, self.model)

    @property
    def stakes(self) -> Stakes:
        return Stakes.of(self.matrix.costs)

    @property
    def step(self) -> int | None:
        """Its place on the sweep, when a cut-off decides."""
        return self.cuttable.step_at(self.rule.cutoff) if self.cuttable and self.rule.by == "cutoff" else None

    @cached_property
    def cheapest_step(self) -> int | None:
        return cheapest_step(self.cuttable, self.stakes) if self.cuttable else None

    @cached_property
    def youden_step(self) -> int | None:
        sweep = self.model.sweep
        return youden_step(sweep) if sweep and sweep.has_both_classes else None

    def metric(self, key: str) -> Estimate:
        if key not in self._estimates:
            self._estimates[key] = METRICS[key].estimate(self.tally)
        return self._estimates[key]

    def applies(self, key: str) -> bool:
        return METRICS[key].lacks(self.tally) is None

    @cached_property
    def per_class(self) -> list[dict[str, Estimate]]:
        tallies = map(self.tally.against_rest, range(len(self.matrix.names)))
        return [{key: METRICS[key].estimate(tally) for key in PER_CLASS} for tally in tallies]

    def decided(self) -> Ints:
        """Each used row's answer. Unlike all the rest, this passes over the rows."""
        return _decided(self.sample, self.model, self.rule, self.matrix.costs)


def decide(sample: Sample, model: Model, decision: Decision, costs: Floats) -> Outcome:
    rule, names = _settle(sample, model, decision, costs), sample.classes.names
    if rule.by == "cutoff":
        assert model.sweep
        counts = np.zeros(costs.shape, np.int64)
        counts[:2, :2] = model.sweep.counts(model.sweep.step_at(rule.cutoff))
        return Outcome(sample, model, rule, Matrix(names, counts, costs))
    if rule.by == "least_cost":
        assert sample.cases
        counted = confusion(sample.cases.truth, _decided(sample, model, rule, costs), len(names))
        return Outcome(sample, model, rule, Matrix(names, counted, costs))
    assert model.counts is not None
    return Outcome(sample, model, rule, Matrix(names, model.counts, costs))


def _settle(sample: Sample, model: Model, decision: Decision, costs: Floats) -> Rule:
    """A decision that does not apply to this model gives way to the default."""
    if decision.by == "least_cost" and _offers_least_cost(sample, model):
        return Rule("least_cost")
    sweep = model.sweep
    if sweep is None or not sample.classes.two_way:
        return Rule("answers")
    if decision.by == "cutoff":
        return Rule("cutoff", None if decision.cutoff is None else float(decision.cutoff))
    goal = decision.goal if decision.by == "goal" else None
    if goal and (step := best_step(sweep, goal, Stakes.of(costs))) is not None:
        return Rule("cutoff", sweep.cutoff(step), goal)
    if model.counts is not None:
        return Rule("answers", unmet=goal)
    if model.gives_probabilities:
        return Rule("cutoff", 0.5, unmet=goal)
    if not sweep.has_both_classes:
        return Rule("cutoff", None, unmet=goal)  # Youden's index needs both classes
    return Rule("cutoff", sweep.cutoff(youden_step(sweep)), Goal("youden"), unmet=goal)


def _offers_least_cost(sample: Sample, model: Model) -> bool:
    return not sample.classes.two_way and bool(model.class_sweeps) and model.gives_probabilities


def _decided(sample: Sample, model: Model, rule: Rule, costs: Floats) -> Ints:
    assert sample.cases and model.predictions
    truth, score = sample.cases.truth, model.predictions.score
    if rule.by == "least_cost":
        return least_costly(model.predictions.class_scores, costs, truth)
    if rule.by == "answers":
        assert model.answers is not None
        return model.answers
    assert model.sweep and score is not None
    if rule.cutoff is None:
        return np.ones_like(truth)
    left_alone = score < rule.cutoff if model.sweep.sign > 0 else score > rule.cutoff
    return left_alone.astype(truth.dtype)
