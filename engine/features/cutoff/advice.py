"""Sentences that say what the cut-off in use costs, which one to use, and how stable that choice is.

A "fixed answer" is the baseline with no model: giving every case the same class.

To "flag" a case is to predict it positive. A `Sweep` holds the counts at every cut-off, from step 0, which flags no
one, to `last_step`, which flags everyone. A goal, such as "cheapest", is a way to choose a cut-off. One that is chosen
on the rows being judged is "tuned" and looks too good, so `held_out` gives its cross-validated result. A saving has an
`obstacle`, with a `reason`, if a flaw in the data bars the claim. `has_own_costs` means that the user gave costs.
"""

import math
from collections.abc import Iterator

from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Joined, Text
from engine.base.vocabulary import current_vocabulary
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.cutoffs.cross_validation import cross_validated_cutoff
from engine.evaluation.cutoffs.stability import NEARLY, CutoffStability, cutoff_stability
from engine.evaluation.model_result import ModelResult
from engine.evaluation.saving import saving
from engine.evaluation.tuning import held_out
from engine.evaluation.wording import (
    cheapest_learnt,
    class_title,
    costs,
    describe_decision,
    describe_fixed_answer,
    describe_goal,
    describe_rule,
    money,
    prevalence_note,
    shown_cutoff,
    would_cost,
)
from engine.features.blocks import ValueWithInterval
from engine.features.campaign import reach
from engine.settings import Decision, Goal


def savings(model_result: ModelResult) -> Text:
    """Say what the decision in use costs beside the fixed answers or, with no costs, what it misses and flags."""
    matrix = model_result.matrix
    if not matrix.has_own_costs:
        return _without_costs(model_result)
    fixed = matrix.fixed_answer_costs
    best = min(fixed)
    if model_result.sample.classes.two_way:
        baselines = Text(
            "Flagging everyone {would}, and flagging no one {none}.",
            would=would_cost(fixed[0]),
            none=would_cost(fixed[1]),
        )
    else:
        label = class_title(model_result, fixed.index(best))
        baselines = Text("The cheapest fixed answer, {label:q}, {would}.", label=label, would=would_cost(best))
    rule = describe_rule(model_result)
    validated = held_out(model_result)
    if validated and math.isclose(validated.matrix.total_cost, matrix.total_cost):
        in_use = Text("Cross-validated, deciding by {rule} {costs}.", rule=rule, costs=costs(matrix.total_cost))
    elif validated:
        in_use = Text(
            "Cross-validated, deciding by {rule} {costs} ({fitted} on the rows that chose it).",
            rule=rule,
            costs=costs(validated.matrix.total_cost),
            fitted=money(matrix.total_cost),
        )
    else:
        in_use = Text("Deciding by {rule} {costs}.", rule=rule, costs=costs(matrix.total_cost))
    return Joined(in_use, baselines, _saving(model_result), prevalence_note(model_result))


def _saving(model_result: ModelResult) -> Text:
    """Say what the model saves over the best fixed answer, or why these rows do not show a saving."""
    conclusion = saving(model_result)
    saved = conclusion.evidence
    assert saved.value is not None
    if conclusion.reason:
        return Text("No saving can be claimed, since {reason}.", reason=conclusion.reason)
    if saved.value <= 0:
        if model_result.rule.is_default and not model_result.rule.is_tuned:
            return Text("This cut-off is only a default: choose one before judging the model.")
        return Text("So the model saves nothing as it is used now.")
    amount = ValueWithInterval(saved.value, saved.interval, "money")
    if not conclusion.is_supported:
        return Text("The difference, {amount}, could be chance.", amount=amount)
    if saved.value > min(model_result.matrix.fixed_answer_costs):
        return Text("So the model gains {amount} over the best fixed answer.", amount=amount)
    return Text("So the model saves {amount} over the cheapest fixed answer.", amount=amount)


def _without_costs(model_result: ModelResult) -> Text:
    """Say what the decision gets right or wrong: its misses and false alarms, cross-validated if it was tuned."""
    rule = describe_rule(model_result)
    counts = model_result.one_vs_rest
    if not model_result.sample.classes.two_way:
        return Text(
            "Deciding by {rule} gets {right} of {cases} cases right.", rule=rule, right=counts.right, cases=counts.cases
        )
    if current_vocabulary() == "campaign":
        validated = held_out(model_result)
        decision = Text("Deciding by {rule}.", rule=rule)
        if validated:
            return Joined(decision, Text("Cross-validated: {sentence:clause}", sentence=reach(validated)))
        return Joined(decision, reach(model_result))
    if validated := held_out(model_result):
        return Text(
            "Cross-validated, deciding by {rule} misses {fn} of {positives} {positive:q}, and flags {fp} of "
            "{negatives} {negative:q}. On the rows that chose it, those are {fitted_fn} and {fitted_fp}.",
            rule=rule,
            fn=validated.one_vs_rest.fn,
            positives=counts.tp + counts.fn,
            positive=class_title(model_result, 0),
            fp=validated.one_vs_rest.fp,
            negatives=counts.negatives,
            negative=class_title(model_result, 1),
            fitted_fn=counts.fn,
            fitted_fp=counts.fp,
        )
    return Text(
        "Deciding by {rule} misses {fn} of {positives} {positive:q}, and flags {fp} of {negatives} {negative:q}.",
        rule=rule,
        fn=counts.fn,
        positives=counts.tp + counts.fn,
        positive=class_title(model_result, 0),
        fp=counts.fp,
        negatives=counts.negatives,
        negative=class_title(model_result, 1),
    )


def advice(model_result: ModelResult, checkpoint: Checkpoint = unwatched) -> list[Text]:
    """Say which cut-off is cheapest, how firm that is, and what it does when cross-validated.

    This passes over the whole sweep. It depends on the costs and the goal, but not on where the cut-off stands.
    """
    sweep = model_result.cutoff_sweep
    if not model_result.matrix.has_own_costs:
        return list(_cross_validated_rates(model_result, checkpoint))
    if sweep is None:
        return [_least_cost(model_result)] if model_result.offers_least_cost else []
    if model_result.model.is_fitted:
        return [cheapest_learnt(model_result)] if model_result.offers_other_goals else []
    stability = cutoff_stability(sweep, model_result.binary_costs)
    goal = Goal("cheapest")  # the choice that is advised. The summary has the figures of any other goal in use.
    sentences: list[Text] = []
    if cross_validated := cross_validated_cutoff(sweep, goal, model_result.binary_costs, checkpoint):
        sentences.append(
            Text(
                "Chosen without the rows that it is counted on ({folds}-fold cross-validation), the goal “{goal}” "
                "{cost}, with a sensitivity of {sensitivity:percent} and a specificity of {specificity:percent}. "
                "A cut-off flatters itself on the rows that chose it, where this one {apparent}.",
                goal=describe_goal(goal),
                apparent=costs(cross_validated.apparent_cost),
                folds=cross_validated.folds,
                cost=costs(cross_validated.cost),
                sensitivity=cross_validated.sensitivity,
                specificity=cross_validated.specificity,
            )
        )
    is_a_cutoff = model_result.cheapest_step not in (0, sweep.last_step)
    if cross_validated and is_a_cutoff:
        sentences += filter(None, [_doubt_of_cheapest(model_result)])
        if cross_validated.cost >= min(model_result.matrix.fixed_answer_costs):
            return sentences
    if stability:
        sentences.append(Joined(*_stability(model_result, sweep, stability)))
    return sentences


def _doubt_of_cheapest(model_result: ModelResult) -> Text | None:
    """Warn that even the cheapest cut-off shows no clear saving. It is None if it does, or an obstacle applies."""
    saves = saving(model_result.deciding(Decision.aiming("cheapest")))
    if saves.is_supported or saves.obstacle:
        return None
    fixed = model_result.matrix.fixed_answer_costs
    return Text(
        "These rows do not show that any cut-off does better than {answer}, which {costs}.",
        answer=describe_fixed_answer(model_result, fixed.index(min(fixed))),
        costs=costs(min(fixed)),
    )


def _cross_validated_rates(model_result: ModelResult, checkpoint: Checkpoint) -> Iterator[Text]:
    """Yield the cross-validated sensitivity and specificity, if a goal chose the cut-off."""
    sweep = model_result.cutoff_sweep
    goal = model_result.rule.goal
    if sweep and goal and (validated := cross_validated_cutoff(sweep, goal, model_result.binary_costs, checkpoint)):
        yield Text(
            "A cut-off tuned on these rows flatters itself. Chosen without the rows that it is counted on "
            "({folds}-fold cross-validation), the goal “{goal}” gives a sensitivity of {sensitivity:percent} "
            "and a specificity of {specificity:percent}.",
            goal=describe_goal(goal),
            folds=validated.folds,
            sensitivity=validated.sensitivity,
            specificity=validated.specificity,
        )


def _stability(model_result: ModelResult, sweep: Sweep, stability: CutoffStability) -> Iterator[Text]:
    """Name the cheapest cut-off, the range that costs nearly as little, and the cost ratios that keep it cheapest."""
    step = model_result.cheapest_step or 0
    if step in (0, sweep.last_step):
        fixed_class = 1 if step == 0 else 0  # flagging no one answers the negative class, which is 1
        answer = describe_fixed_answer(model_result, fixed_class)
        yield Text("By your costs, no cut-off does better than {answer}.", answer=answer)
        return
    rule = describe_decision(model_result, sweep.cutoff(step))
    cost = float(cost_at(sweep, model_result.binary_costs, step))
    yield Text("The cheapest choice is {rule}, at {cost}.", rule=rule, cost=money(cost))
    strictest, loosest = stability.near_steps
    if strictest == loosest:
        yield Text("No range of cut-offs around it is nearly as cheap.")
    else:
        ends = sorted(sweep.cutoff(max(1, end)) or 0.0 for end in stability.near_steps)
        yield Text(
            "Every cut-off from {low} to {high} comes within {near}% of that.",
            near=100 * NEARLY,
            low=shown_cutoff(model_result, ends[0]),
            high=shown_cutoff(model_result, ends[1]),
        )
    if stability.ratios is None:
        return
    low, high = stability.ratios
    if math.isinf(high):
        yield Text(
            "It stays cheapest while a miss costs at least {low} times as much as a false alarm (now {now}).",
            low=low,
            now=stability.ratio,
        )
    else:
        yield Text(
            "It stays cheapest while a miss costs {low} to {high} times as much as a false alarm (now {now}).",
            low=low,
            high=high,
            now=stability.ratio,
        )


def _least_cost(model_result: ModelResult) -> Text:
    """Compare the cost of the model's own answers with that of giving each case its answer of least expected cost."""
    own = model_result.deciding(Decision())
    least = model_result.deciding(Decision("least_cost"))
    return Text(
        "Giving each case the answer of least expected cost (each class's probability times what the answer "
        "would then cost) comes to {least}, against {own} for the model's own answers.",
        least=money(least.matrix.total_cost, own.matrix.total_cost),
        own=money(own.matrix.total_cost, least.matrix.total_cost),
    )
