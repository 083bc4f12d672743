"""Which cut-off, and how firm the choice is: sentences and the arithmetic beneath them."""

import math
from collections.abc import Iterator

from engine.evaluation.firmness import NEARLY, Firmness, firmness
from engine.evaluation.goals import best_step, cost_at
from engine.evaluation.metrics import METRICS
from engine.evaluation.outcome import Outcome, decide
from engine.evaluation.retuning import retune
from engine.evaluation.sweep import Sweep
from engine.evaluation.wording import describe_cutoff, describe_goal, describe_rule
from engine.formats import Number
from engine.present.blocks import Cell, Grid
from engine.present.matrix import TAG_MEANINGS
from engine.present.metrics import hint
from engine.progress import Checkpoint, unwatched
from engine.settings import Decision, Goal
from engine.text import Joined, Text

_RATES = ("sensitivity", "specificity", "precision")


def savings(outcome: Outcome) -> Text:
    matrix = outcome.matrix
    fixed, cost = matrix.fixed_answer_costs, matrix.total_cost
    best = min(fixed)
    if outcome.sample.classes.two_way:
        beside = Text("Flagging everyone would cost {all}, and flagging no one {none}.", all=fixed[0], none=fixed[1])
    else:
        label = matrix.names[fixed.index(best)]
        beside = Text("The cheapest fixed answer, {label:q}, would cost {cost}.", label=label, cost=best)
    if cost < best:
        gain = Text("So the model saves {amount} over the cheapest fixed answer.", amount=best - cost)
    else:
        gain = Text("So the model saves nothing as it is used now.")
    return Joined(Text("Deciding by {rule} costs {cost}.", rule=describe_rule(outcome), cost=cost), beside, gain)


def advice(outcome: Outcome, checkpoint: Checkpoint = unwatched) -> list[Text]:
    """Depends on the costs and the goal, but not on where the cut-off stands. Passes over the sweep."""
    sweep = outcome.cuttable
    if sweep is None:
        return [_least_cost(outcome)] if outcome.offers_least_cost else []
    firm = firmness(sweep, outcome.stakes)
    sentences: list[Text] = [Joined(*_firmness(outcome, sweep, firm))] if firm else []
    retuned = retune(sweep, outcome.rule.goal or Goal("cheapest"), outcome.stakes, checkpoint)
    if retuned:
        sentences.append(
            Text(
                "A cut-off tuned on these rows flatters itself. The goal “{goal}” costs {apparent} here. Chosen "
                "without the rows that it is counted on ({folds}-fold cross-validation), it costs {cost}, with a "
                "sensitivity of {sensitivity:percent} and a specificity of {specificity:percent}.",
                goal=describe_goal(retuned.goal),
                apparent=retuned.apparent_cost,
                folds=retuned.folds,
                cost=retuned.cost,
                sensitivity=retuned.sensitivity,
                specificity=retuned.specificity,
            )
        )
    return sentences


def _firmness(outcome: Outcome, sweep: Sweep, firm: Firmness) -> Iterator[Text]:
    step = outcome.cheapest_step or 0
    rule, cost = describe_cutoff(outcome, sweep.cutoff(step)), float(cost_at(sweep, outcome.stakes, step))
    yield Text("The cheapest choice is {rule}, at {cost}.", rule=rule, cost=cost)
    strictest, loosest = firm.near_steps
    if strictest == loosest:
        yield Text("No other cut-off comes within {near}% of it.", near=100 * NEARLY)
    else:
        low, high = sorted(sweep.cutoff(max(1, end)) or 0.0 for end in firm.near_steps)
        yield Text(
            "Cut-offs that cost within {near}% of it lie from {low:exact} to {high:exact}.",
            near=100 * NEARLY,
            low=low,
            high=high,
        )
    low, high = firm.ratios
    if math.isinf(high):
        yield Text(
            "It stays cheapest while a miss costs at least {low} times as much as a false alarm (now {now}).",
            low=low,
            now=firm.ratio,
        )
    else:
        yield Text(
            "It stays cheapest while a miss costs {low} to {high} times as much as a false alarm (now {now}).",
            low=low,
            high=high,
            now=firm.ratio,
        )


def _least_cost(outcome: Outcome) -> Text:
    own, least = _over_classes(outcome)
    return Text(
        "Giving each row the answer of least expected cost (each class's probability times what the answer "
        "would then cost) comes to {least}, against {own} for the model's own answers.",
        least=least.matrix.total_cost,
        own=own.matrix.total_cost,
    )


def _over_classes(outcome: Outcome) -> tuple[Outcome, Outcome]:
    sample, model, costs = outcome.sample, outcome.model, outcome.matrix.costs
    return decide(sample, model, Decision(), costs), decide(sample, model, Decision("least_cost"), costs)


def choices_grid(outcome: Outcome) -> Grid | None:
    sweep = outcome.cuttable
    if sweep is None or not sweep.has_both_classes:
        return None

    def line(title: Text, choice: Outcome) -> list[Cell]:
        cutoff: Cell = Number(choice.rule.cutoff, "exact") if choice.rule.by == "cutoff" else ""
        t = choice.tally
        rates = [Number(choice.metric(key).value, "percent") for key in _RATES]
        return [title, cutoff, Number(choice.matrix.total_cost), *rates, Number(t.fn, "count"), Number(t.fp, "count")]

    def at(step: int | None) -> Outcome:
        return decide(outcome.sample, outcome.model, Decision.at(sweep.cutoff(step or 0)), outcome.matrix.costs)

    rows = [
        line(Text("In use"), outcome),
        line(Text("Cheapest"), at(outcome.cheapest_step)),
        line(Text("Youden's best"), at(outcome.youden_step)),
        line(Text("Best F1"), at(best_step(sweep, Goal("f1"), outcome.stakes))),
        line(Text("Flag everyone"), at(sweep.last_step)),
        line(Text("Flag no one"), at(0)),
    ]
    rates = (Text("Sensitivity"), Text("Specificity"), Text("Precision"))
    header = (Text("Choice"), Text("Cut-off"), Text("Cost"), *rates, Text("FN"), Text("FP"))
    hints = (
        None,
        None,
        *(hint(METRICS[key]) for key in ("total_cost", *_RATES)),
        TAG_MEANINGS[0][1],
        TAG_MEANINGS[1][0],
    )
    note = Text("Youden's best has the greatest sensitivity plus specificity. Tuned cut-offs are optimistic.")
    return Grid("cutoffs", Text("Cut-offs side by side"), header, rows, note, hints)
