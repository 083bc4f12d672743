"""The table that sets the cut-off in use beside the usual choices, with the same figures for each.

The usual choices are the cheapest cut-off, Youden's, the one with the best F1, and flagging everyone or no one.

To "flag" a case is to predict it positive. Each line is the same model under another `Decision`, which `deciding`
evaluates. The sweep numbers the cut-offs as steps, from 0 (no one is flagged) to `last_step` (everyone is). A model
does not offer other goals (`offers_other_goals`) if trying them would mean a slow refit.
"""

from dataclasses import replace
from functools import partial

from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.evaluation.cutoffs.goals import best_step
from engine.evaluation.metrics import METRICS, Metric, shown_in
from engine.evaluation.metrics.emphasis import is_put_away
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import (
    prevalence_note,
    shown_cutoff,
)
from engine.features.blocks import Cell, Grid
from engine.features.overview.matrix import TAG_MEANINGS
from engine.features.overview.metrics import hint
from engine.features.profit import shown_estimate, shown_metric, shows_profit
from engine.settings import Decision, Goal


def _compared_by(model_result: ModelResult) -> list[Metric]:
    """Return the table's metrics: the total cost if the user gave costs, and the usual rates of the user's field."""
    cost = [METRICS["total_cost"]] if model_result.matrix.has_own_costs else []
    return [*cost, *shown_in("cutoffs")]


def _choice_line(model_result: ModelResult, metrics: list[Metric], title: Text, choice: ModelResult) -> list[Cell]:
    """Return one choice's line: its title, cut-off, metrics without intervals, misses and false alarms."""
    cutoff: Cell = shown_cutoff(model_result, choice.rule.cutoff) if choice.rule.by == "cutoff" else ""
    counts = choice.one_vs_rest
    rates = [
        Number(shown_estimate(metric, metric.statistic.point(counts), choice).value, metric.style) for metric in metrics
    ]
    return [title, cutoff, *rates, Number(counts.fn, "count"), Number(counts.fp, "count")]


def with_choice_in_use(choices: Grid, model_result: ModelResult) -> Grid:
    """Update the table's first line for another decision on the same model and costs."""
    line = _choice_line(model_result, _compared_by(model_result), Text("In use"), model_result)
    return replace(choices, rows=[line, *choices.rows[1:]])


def choices_grid(model_result: ModelResult) -> Grid | None:
    """Set the cut-off in use beside the usual choices, or return None if there is no cut-off to choose."""
    sweep = model_result.cutoff_sweep
    if sweep is None or not sweep.has_both_classes:
        return None
    has_costs = model_result.matrix.has_own_costs
    metrics = _compared_by(model_result)
    line = partial(_choice_line, model_result, metrics)

    def at_step(step: int | None) -> ModelResult:
        return model_result.deciding(Decision.at(sweep.cutoff(step or 0)))

    def aiming(goal: Goal) -> ModelResult:
        """Return the result at a goal's best cut-off, which a fitted model must choose on its training rows."""
        if model_result.model.is_fitted:
            return model_result.deciding(Decision("goal", goal=goal))
        return at_step(best_step(sweep, goal, model_result.binary_costs))

    goals = [
        *([(Text("Cheapest"), Goal("cheapest"))] if has_costs else []),
        (Text("Youden's best"), Goal("youden")),
        *([] if is_put_away("f1") else [(Text("Best F1"), Goal("f1"))]),
    ]
    rows = [
        line(Text("In use"), model_result),
        *(line(title, aiming(goal)) for title, goal in goals if model_result.offers_other_goals),
        line(Text("Flag everyone"), at_step(sweep.last_step)),
        line(Text("Flag no one"), at_step(0)),
    ]
    money_title = Text("Profit") if shows_profit(model_result) else Text("Cost")
    names = (money_title if metric.is_cost else metric.short_name or metric.name for metric in metrics)
    header = (Text("Choice"), Text("Cut-off"), *names, Text("FN"), Text("FP"))
    hints = (
        None,
        None,
        *(hint(shown_metric(metric, model_result)) for metric in metrics),
        TAG_MEANINGS[0][1],  # explains FN
        TAG_MEANINGS[1][0],  # explains FP
    )
    note = Text("Youden's best has the greatest sensitivity plus specificity. Tuned cut-offs are optimistic.")
    if model_result.model.is_fitted:
        note = Text(
            "Youden's best has the greatest sensitivity plus specificity. The training rows chose each cut-off."
        )
    if not model_result.offers_other_goals:
        note = Text("Choose a goal to see its cut-off. Every fold's tree must then be grown again.")
    if model_result.weights:
        note = Joined(note, prevalence_note(model_result), Text("The counts are the sample's."))
    return Grid("cutoffs", Text("Cut-offs side by side"), header, rows, note, hints)
