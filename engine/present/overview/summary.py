"""What the result means, in two or three plain sentences."""

from functools import partial

import numpy as np

from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.evaluation.wording import describe_cutoff
from engine.findings import Finding, Remedy, Severity
from engine.present.overview.prevalence import cheaper_there
from engine.settings import Decision, Settings
from engine.text import Joined, Text


def summary(model_result: ModelResult) -> Text:
    two_way = model_result.sample.classes.two_way
    opening = (_catches(model_result), _when_it_flags(model_result)) if two_way else _over_classes(model_result)
    return Joined(*opening, _against_a_fixed_answer(model_result))


def findings_to_show(evaluation: Evaluation, *model_results: ModelResult) -> list[Finding]:
    """The findings, the worst first, with the offer of a cheaper cut-off for where the model will be used."""
    shown, prevalence = evaluation.shown, evaluation.settings.prevalence
    offer = cheaper_cutoff(shown) if prevalence is None else cheaper_there(shown, prevalence)
    return sorted(filter(None, (offer, *evaluation.findings(*model_results))), key=lambda finding: finding.severity)


def cheaper_cutoff(model_result: ModelResult) -> Finding | None:
    """Offered once the user has costs of their own, and a cut-off would lower them."""
    sweep, step = model_result.cutoff_sweep, model_result.cheapest_step
    if sweep is None or step is None or not model_result.matrix.has_own_costs:
        return None
    cost = float(cost_at(sweep, model_result.binary_costs, step))
    if cost >= model_result.matrix.total_cost - 1e-9 * abs(cost):
        return None
    rule = describe_cutoff(model_result, sweep.cutoff(step))
    text = Text("On these rows, {rule} would cost {cost}.", rule=rule, cost=cost)
    use = partial(Settings.deciding, model=model_result.name, decision=Decision.aiming("cheapest"))
    return Finding("cheaper_cutoff", Severity.NOTE, text, Remedy(Text("Use it"), use))


def _catches(model_result: ModelResult) -> Text:
    t, names = model_result.one_vs_rest, model_result.matrix.names
    values = {"positive": names[0], "negative": names[1], "positives": t.tp + t.fn, "negatives": t.fp + t.tn}
    if t.fn and not t.tp:
        return Text(
            "Misses every {positive:q} (0 of {positives} caught), and wrongly flags {fp} of {negatives} {negative:q}.",
            fp=t.fp,
            **values,
        )
    return Text(
        "Catches {tp} of {positives} {positive:q}, and wrongly flags {fp} of {negatives} {negative:q}.",
        tp=t.tp,
        fp=t.fp,
        **values,
    )


def _when_it_flags(model_result: ModelResult) -> Text:
    precision, label = model_result.metric("precision").value, model_result.one_vs_rest.label
    if precision is None:
        return Text("It never answers {positive:q}.", positive=label)
    return Text(
        "When it answers {positive:q}, it is right {share:percent} of the time.",
        positive=label,
        share=precision,
    )


def _over_classes(model_result: ModelResult) -> tuple[Text, Text | None]:
    matrix = model_result.matrix
    overall = Text(
        "Gets {right} of {rows} rows right, over {classes} classes.",
        right=matrix.right,
        rows=matrix.cases,
        classes=int(matrix.margins.occurs.sum()),
    )
    if matrix.right == matrix.cases:
        return overall, None
    weakest = int(np.nanargmin(matrix.margins.sensitivities()))
    mistakes = matrix.counts[weakest] * (np.arange(len(matrix.names)) != weakest)
    return overall, Text(
        "It is weakest on {label:q}: it catches {caught} of {rows}, and takes {taken} for {other:q}.",
        label=matrix.names[weakest],
        caught=int(matrix.counts[weakest, weakest]),
        rows=matrix.true_totals[weakest],
        taken=int(mistakes.max()),
        other=matrix.names[int(mistakes.argmax())],
    )


def _against_a_fixed_answer(model_result: ModelResult) -> Text | None:
    """Where the fixed answer is as good, a finding says so instead."""
    matrix = model_result.matrix
    best = int(np.argmin(matrix.fixed_answer_costs))
    if matrix.total_cost >= matrix.fixed_answer_costs[best]:
        return None
    if matrix.has_own_costs:
        return Text(
            "That costs {cost}, against {fixed} for always answering {label:q}.",
            cost=matrix.total_cost,
            fixed=matrix.fixed_answer_costs[best],
            label=matrix.names[best],
        )
    return Text(
        "Its accuracy is {accuracy:percent}, against {share:percent} for always answering {label:q}.",
        accuracy=matrix.right / matrix.cases,
        share=matrix.true_totals[best] / matrix.cases,
        label=matrix.names[best],
    )
