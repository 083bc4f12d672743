"""One model under one way of deciding: its confusion matrix and its metrics, which the pages and reports all read.

A `Decision` is what the user asked for: the model's own predicted classes (*answers*), a cut-off on its score, the
class of least expected cost, or a *goal*, such as "cheapest", that chooses the cut-off. The `DecisionRule` is what that
comes to on these rows, and `decide` turns it into a matrix, with true classes as rows and answers as columns.

To *flag* a case is to predict it positive. A `Sweep` holds the true and false positives at every cut-off, and a *step*
is an index into it. A *fitted* model was trained by this program. If it was cross-validated, the answers that are
judged come from the folds' models, while the *delivered* model is the final one, fitted to all the rows.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from engine.base.array_types import Ints
from engine.base.remembered import remembered, remembered_up_to
from engine.data.class_weights import ClassWeights
from engine.evaluation.costs.cost_matrix import BinaryCosts, Prices
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.counting import Counts
from engine.evaluation.counts.model_counts import ModelCounts, least_cost_decisions
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import cheapest_step
from engine.evaluation.cutoffs.goals import youden_step
from engine.evaluation.decision_rule import DecisionRule, can_decide_by_least_cost, rows_that_chose, settle_rule
from engine.evaluation.fingerprint import fingerprint
from engine.evaluation.metrics import METRICS, PER_CLASS, Metric, shown_in
from engine.evaluation.metrics.definition import View
from engine.evaluation.statistic import Estimate
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.settings import Decision, Goal, TwoCutoffs

# Recalibrating keeps the order of the cases, and so these metrics. Pooling the folds' risks would only blur them.
_KEPT_BY_RECALIBRATION = ("auc", "gini")


@dataclass(frozen=True, eq=False)
class ModelResult:
    """One model's answers under one decision rule, from which each of its metrics is read."""

    sample: Counts
    model: ModelCounts
    rule: DecisionRule
    matrix: ConfusionMatrix
    uncertainty: Uncertainty
    two_cutoffs: TwoCutoffs | None = None  # the ends of a grey zone, if the user set one
    edges: tuple[float, ...] = ()  # of its score bands. With none, they are tenths.
    parents: tuple["ModelResult", ...] = ()  # the models that a derived one is made from

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def identity(self) -> str:
        """What the settings know the model by. Its name is only for show."""
        return self.model.identity

    @property
    def is_recalibrated(self) -> bool:
        """Whether it is its parent's risk with a new intercept and slope."""
        return len(self.parents) == 1

    @property
    def ranked_like(self) -> "ModelResult":
        """The model whose order of the cases it has: its parent if it is recalibrated, and else itself."""
        return self.parents[0] if self.is_recalibrated else self

    @property
    def is_combined(self) -> bool:
        """Whether it is its two parents in series or in parallel."""
        return len(self.parents) == 2

    @property
    def prices(self) -> Prices:
        return Prices(self.matrix.costs, self.matrix.shares, self.matrix.has_typed_costs)

    @property
    def weights(self) -> ClassWeights | None:
        """The class weights, if the user gave a prevalence. Every metric, cost and goal is then at that prevalence."""
        return self.model.weights

    @property
    def as_sampled(self) -> "ModelResult":
        """The same answers, with every figure at the sample's own share of positives."""
        return self._unweighted if self.weights else self

    @cached_property
    def _unweighted(self) -> "ModelResult":
        sample = self.sample.as_sampled
        model = self.model.unweighted
        assert model
        cut = (model.sweep, self.matrix.cut[1]) if model.sweep and self.matrix.cut else None
        matrix = replace(self.matrix, rows=sample.rows, cut=cut, weights=None)
        parents = tuple(parent.as_sampled for parent in self.parents)
        return replace(self, sample=sample, model=model, matrix=matrix, parents=parents)

    @cached_property
    def one_vs_rest(self) -> OneVsRest:
        return OneVsRest(self.matrix, self.sample.classes.positive, self.model)

    @property
    def cutoff_sweep(self) -> Sweep | None:
        """The score's sweep, or None unless there is a score and the decision is between two classes."""
        return self.model.sweep if self.sample.classes.two_way else None

    @property
    def is_counted(self) -> bool:
        """Whether a row may stand for many cases."""
        return self.sample.design.is_counted

    @property
    def offers_least_cost(self) -> bool:
        return can_decide_by_least_cost(self.sample, self.model)

    @property
    def offers_other_goals(self) -> bool:
        """Whether other goals' cut-offs are quick enough to compute without the user asking for them.

        A fitted model may have to refit every fold for its first goal, after which the others are quick.
        """
        fitting = self.model.fitting
        return fitting is None or fitting.learns_cutoffs_quickly or self.rule.learnt is not None

    @property
    def binary_costs(self) -> BinaryCosts:
        return BinaryCosts.of(self.matrix.costs, self.matrix.shares)

    @property
    def step(self) -> int | None:
        """The rule's step on the sweep, or None unless a cut-off decides."""
        return self.cutoff_sweep.step_at(self.rule.cutoff) if self.cutoff_sweep and self.rule.by == "cutoff" else None

    @cached_property
    def cheapest_step(self) -> int | None:
        return cheapest_step(self.cutoff_sweep, self.binary_costs) if self.cutoff_sweep else None

    @cached_property
    def youden_step(self) -> int | None:
        sweep = self.model.sweep
        return youden_step(sweep) if sweep and sweep.has_both_classes else None

    @remembered
    def metric(self, key: str, /) -> Estimate:
        """Return one metric with its interval, or with the reason why it has no value."""
        if self.is_recalibrated and key in _KEPT_BY_RECALIBRATION:
            return self.parents[0].metric(key)
        return METRICS[key].estimate(self.one_vs_rest, self.uncertainty)

    def applies(self, key: str) -> bool:
        """Tell whether the model has the columns that a metric needs."""
        return METRICS[key].lacks(self.one_vs_rest) is None

    def shown(self, view: View) -> list[Metric]:
        """Return those of a view's metrics that apply. A cost is shown once costs are typed.

        Where the field of work has no measure of performance for this model, as a laboratory has none for three
        classes, the general ones stand in. Metrics of ordered classes are hidden if numeric labels may be mere codes.
        """
        metrics = [metric for metric in shown_in(view) if self.applies(metric.key)]
        if all(metric.is_cost or metric.needs == "grades" for metric in metrics):
            metrics = [metric for metric in shown_in(view, "general") if self.applies(metric.key)]
        metrics = [metric for metric in metrics if self.matrix.is_of_grades or metric.needs != "grades"]
        return [metric for metric in metrics if self.matrix.has_own_costs or not metric.is_cost]

    @cached_property
    def per_class(self) -> list[dict[str, Estimate]]:
        """The metrics of each class against the rest, in the order of the classes."""
        views = map(self.one_vs_rest.against_rest, range(len(self.matrix.names)))
        return [{metric.key: metric.estimate(t, self.uncertainty) for metric in PER_CLASS} for t in views]

    def decided(self) -> Ints:
        """Return each used row's answer. Unlike all the rest, this passes over the rows."""
        assert self.matrix.decided
        return self.matrix.decided()

    def choosing(self, cutoff: float | None, goal: Goal | None = None) -> Decision:
        """Return a decision at a fixed cut-off, with a fingerprint that records that these rows chose it."""
        assert self.model.ranking and self.sample.cases
        return Decision.at(cutoff).but(goal=goal, chosen_on=fingerprint(self.model.ranking, cases=self.sample.cases))

    def chose(self, decision: Decision) -> bool:
        """Tell whether any of these rows had a say in a decision's cut-off."""
        return decision.by == "goal" or rows_that_chose(self.sample, self.model, decision) == "these_rows"

    def deciding(self, decision: Decision) -> "ModelResult":
        """Return the same model under another decision."""
        return replace(decide(self.sample, self.model, decision, self.prices, self.uncertainty), parents=self.parents)


def rows_differ(results: Sequence[ModelResult]) -> bool:
    """Tell whether some of these models are judged on other rows than the rest."""
    return len({result.sample.cases for result in results}) > 1


def decide(
    sample: Counts, model: ModelCounts, decision: Decision, prices: Prices, uncertainty: Uncertainty
) -> ModelResult:
    """Return a model's result under a decision and some costs."""
    rule = settle_rule(sample, model, decision, BinaryCosts.of(prices.costs, prices.shares))
    size = len(sample.classes.names)
    rows = sample.rows
    matrix_of = partial(_matrix, sample, model, prices)
    if rule.learnt:  # each row is decided by the cut-off that its fold chose; class 0 is positive and 1 negative
        assert rows and model.ranking
        in_folds = (model.ranking.score < rule.learnt.by_row).astype(rows.truth.dtype)
        matrix = matrix_of(rows.confusion(in_folds, size), lambda: in_folds, delivered=_delivered(model, rule))
    elif rule.by == "cutoff":
        assert model.ranking
        sweep = model.ranking.sweep
        counts = np.zeros((size, size), np.int64)
        step = sweep.step_at(rule.cutoff)
        decided = partial(_answers_at_cutoff, model.ranking, rule.cutoff)
        counts[:2, :2] = sweep.counts(step)
        matrix = matrix_of(counts, decided, cut=(sweep, step), delivered=_delivered(model, rule))
    elif rule.by == "least_cost":
        assert rows and model.predictions
        answers = least_cost_decisions(model.predictions.class_scores, rows, prices.costs, prices.shares)
        matrix = matrix_of(rows.confusion(answers, size), lambda: answers)
    else:
        matrix = _own_matrix(model, prices, sample=sample)
    return ModelResult(sample, model, rule, matrix, uncertainty)


def _matrix(
    sample: Counts, model: ModelCounts, prices: Prices, counts: Ints, decided: Callable[[], Ints] | None, **others: Any
) -> ConfusionMatrix:
    """Return the priced matrix of some answers of a model. `others` are further fields of it."""
    return ConfusionMatrix(
        sample.classes.names,
        counts,
        prices.costs,
        sample.rows,
        decided,
        shares=prices.shares,
        weights=model.weights,
        has_typed_costs=prices.are_typed,
        grading=sample.classes.grading,
        **others,
    )


@remembered_up_to(1)
def _own_matrix(model: ModelCounts, prices: Prices, *, sample: Counts) -> ConfusionMatrix:
    """Return the matrix of a model's own answers.

    It is the same object while the costs stay, so that moving another model's cut-off repeats none of its intervals.
    """
    assert model.counts is not None
    answers = model.answers
    decided = None if answers is None else lambda: answers
    delivered = _delivered(model, DecisionRule("answers"))
    return _matrix(sample, model, prices, model.counts, decided, two_way=sample.classes.two_way, delivered=delivered)


def _delivered(model: ModelCounts, rule: DecisionRule) -> Callable[[], Ints] | None:
    """Return what gives each row's answer by the delivered model, if other models answered in its place."""
    fitting = model.fitting
    if fitting is None or not fitting.is_refitted:
        return None
    if rule.by == "answers":
        return fitting.delivered_answers
    return lambda: (~fitting.delivered_flags(rule.cutoff)).astype(np.int8)


def _answers_at_cutoff(ranking: Ranking, cutoff: float | None) -> Ints:
    """Return each row's answer at a cut-off as a class: 0 where it is flagged, and 1 where it is predicted negative."""
    return (~ranking.flagged(cutoff)).astype(ranking.rows.truth.dtype)
