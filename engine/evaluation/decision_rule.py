"""From the decision that the user asked for to the rule that is in force, with its cut-off.

The user asks for a fixed cut-off, for a *goal* that chooses one (such as "the cheapest"), for each case's class of
least expected cost, or for nothing. The rule also records which rows chose the cut-off, since those cannot verify it. A
model's *answers* are its own predicted classes, and to *flag* a case is to predict it positive. Its *sweep* holds its
score's running counts at each *step*, or possible cut-off.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.counting import Counts
from engine.evaluation.counts.fitting import LearntCutoff
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.goals import VOLUME_GOALS, best_step, goal_for_part, most_flagged, youden_step
from engine.evaluation.fingerprint import holds_rows_of
from engine.settings import Decision, Goal

_HALVINGS = 10  # of the search for the folds' limit, which is then known to a thousandth


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """The way of deciding that is in force, once defaults and goals are settled."""

    by: Literal["answers", "cutoff", "least_cost"]
    cutoff: float | None = None  # None flags no one
    goal: Goal | None = None  # what chose the cut-off on these rows, which makes its numbers optimistic
    unmet: Goal | None = None  # asked for, but out of reach
    kept_from: Goal | None = None  # what chose the cut-off earlier
    is_default: bool = False  # a cut-off that neither the file nor the user chose
    chosen_on: Literal["these_rows", "other_rows"] | None = None  # of a fixed cut-off; None if it was given
    learnt_for: Goal | None = None  # what chose a fitted model's cut-off, on training rows alone
    learnt: LearntCutoff | None = None  # the cut-offs that it chose
    follows_tuned: bool = False  # the answers are made from those of a model whose cut-off these rows chose

    @property
    def is_tuned(self) -> bool:
        """Whether any of these rows had a say in the cut-off, so that they cannot verify it."""
        return self.goal is not None or self.chosen_on == "these_rows" or self.follows_tuned

    @property
    def aim(self) -> Goal | None:
        """The goal that the cut-off in force follows, whichever rows chose it."""
        return self.goal or self.learnt_for


def settle_rule(sample: Counts, model: ModelCounts, decision: Decision, costs: BinaryCosts) -> DecisionRule:
    """Return the rule that a decision comes to. One that does not apply to this model gives way to the default.

    The first of these that applies is taken:

        1. Least expected cost, if it was asked for and there is a probability for each of many classes.
        2. The model's own answers, if it has no score or there are more than two classes.
        3. The fixed cut-off that was asked for.
        4. The goal's cut-off. A model fitted here chooses it on its training rows, or failing that keeps its answers.
        5. The default: its own answers, else even odds (0.5) for a probability, else Youden's cut-off.
    """
    if decision.by == "least_cost" and can_decide_by_least_cost(sample, model):
        return DecisionRule("least_cost")
    sweep = model.sweep
    if sweep is None and (derivation := model.derivation):
        return DecisionRule("answers", is_default=derivation.follows_default, follows_tuned=derivation.follows_tuned)
    if sweep is None or not sample.classes.two_way:
        return DecisionRule("answers")
    if decision.by == "cutoff":
        cutoff = None if decision.cutoff is None else float(decision.cutoff)
        return DecisionRule(
            "cutoff", cutoff, kept_from=decision.goal, chosen_on=rows_that_chose(sample, model, decision)
        )
    goal = decision.goal if decision.by == "goal" else None
    if goal and model.fitting:
        learnt = model.fitting.learn_cutoff(partial(step_for_part, goal, costs, sweep))
        if learnt is None:
            return DecisionRule("answers", unmet=goal)
        if goal.kind in VOLUME_GOALS and model.fitting.is_refitted:
            learnt = _within_limit(learnt, goal, costs, model)
        return DecisionRule("cutoff", learnt.final, learnt_for=goal, learnt=learnt)
    if goal and (step := best_step(sweep, goal, costs)) is not None:
        return DecisionRule("cutoff", sweep.cutoff(step), goal)
    if model.counts is not None:
        return DecisionRule("answers", unmet=goal)
    if model.even_odds is not None:
        return DecisionRule("cutoff", model.even_odds, unmet=goal, is_default=True)
    if not sweep.has_both_classes:
        return DecisionRule("cutoff", None, unmet=goal, is_default=True)  # Youden's index needs both classes
    return DecisionRule("cutoff", sweep.cutoff(youden_step(sweep)), Goal("youden"), unmet=goal, is_default=True)


def rows_that_chose(
    sample: Counts, model: ModelCounts, decision: Decision
) -> Literal["these_rows", "other_rows"] | None:
    """Return which rows chose a fixed cut-off, by the fingerprint saved with it, or None if that does not apply.

    A fitted or derived model's scores change with each fit, so its rows cannot be recognised, and are taken to be
    these.
    """
    if decision.chosen_on is None or model.ranking is None or sample.cases is None:
        return None
    is_fitted_here = model.is_fitted or model.derivation is not None
    are_here = is_fitted_here or holds_rows_of(model.ranking, decision.chosen_on, cases=sample.cases)
    return "these_rows" if are_here else "other_rows"


def _within_limit(learnt: LearntCutoff, goal: Goal, costs: BinaryCosts, model: ModelCounts) -> LearntCutoff:
    """Tighten the folds' cut-offs until together they flag no more of the tested rows than the goal allows.

    Each fold meets the limit on its training rows, so by chance they may pass it on the tested ones, and be credited
    with what the extra cases catch. All are then given one lower limit, the highest that fits, which is found by
    bisection. The delivered model keeps its cut-off.
    """
    ranking = model.ranking
    fitting = model.fitting
    assert ranking and fitting
    sweep = ranking.sweep
    rows = ranking.rows
    cases = rows.design.weighted(np.where(rows.truth == ranking.positive, *sweep.class_weights))

    def fits(cutoffs: LearntCutoff) -> bool:
        return bool(cases[ranking.score >= cutoffs.by_row].sum() <= most_flagged(sweep, goal))

    if fits(learnt):
        return learnt
    low = 0.0
    high = goal.target
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        tried = fitting.learn_cutoff(partial(step_for_part, goal.but(target=middle), costs, sweep))
        if tried and fits(tried):
            low = middle
            learnt = learnt._replace(by_fold=tried.by_fold, by_row=tried.by_row)
        else:
            high = middle
    return learnt


def step_for_part(goal: Goal, costs: BinaryCosts, judged: Sweep, training: Sweep) -> int | None:
    """Return the step of a model's training rows that meets a goal which was set for the judged rows."""
    if weights := judged.weights:
        training_weights = replace(
            weights, positives=training.positives, negatives=training.negatives, population=weights.total
        )
        return (
            best_step(replace(training, weights=training_weights), goal, costs) if training.has_both_classes else None
        )
    goal = goal_for_part(goal, training.positives + training.negatives, judged.positives + judged.negatives)
    return best_step(training, goal, costs)


def can_decide_by_least_cost(sample: Counts, model: ModelCounts) -> bool:
    """Tell whether a model gives the probability of each of several classes, from which expected costs follow."""
    return not sample.classes.two_way and bool(model.class_rankings) and model.gives_probabilities
