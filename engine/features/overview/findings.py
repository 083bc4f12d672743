"""Which findings a reader is shown, and the one that is made here: the offer of a cheaper cut-off.

A finding is a note, a warning or an alarm about the file or a model, often with a remedy that takes one click. A fixed
answer is the baseline that gives every case the same class.
"""

from dataclasses import replace
from functools import partial

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Joined, Text
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import first_obstacle
from engine.evaluation.direction import may_run_backwards
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.evaluation.tuning import held_out, validated_goal
from engine.evaluation.wording import (
    cheapest_learnt,
    costs,
    describe_decision,
    prevalence_note,
    would_cost,
)
from engine.settings import Decision, Goal, Settings


def findings_to_show(evaluation: Evaluation, *model_results: ModelResult) -> list[Finding]:
    """Return the findings with any offer of a cheaper cut-off, the worst first."""
    findings = filter(None, (cheaper_decision(evaluation), *evaluation.findings(*model_results)))
    return sorted(filter(is_told, findings), key=lambda finding: finding.severity)


def findings_on_overview(evaluation: Evaluation, *, of_risks: bool = False) -> list[Finding]:
    """Return the findings for the window's overview, less the one that its headline already states.

    That is the note on a tuned cut-off or, where the overview judges probabilities (`of_risks`), the one on
    miscalibration. If the latter offers to recalibrate, it stays, with a shorter text.
    """
    in_headline = "miscalibrated" if of_risks else "cutoff_tuned"
    findings = []
    for finding in findings_to_show(evaluation, evaluation.shown):
        if finding.code != in_headline:
            findings.append(finding)
        elif of_risks and finding.remedy and finding.remedy.then == "recalibration":
            findings.append(replace(finding, text=Text("A new intercept and slope may correct these risks.")))
    return findings


def is_told(finding: Finding) -> bool:
    """Tell whether a reader is shown a finding. Calibration is a mere note for a score that is no risk."""
    return finding.code != "miscalibrated" or finding.severity != Severity.NOTE


def cheaper_decision(evaluation: Evaluation) -> Finding | None:
    """Offer a cut-off that would cost less: at the real prevalence if the user gave one, and else on these rows."""
    return cheaper_cutoff(evaluation.shown)


def cheaper_cutoff(model_result: ModelResult) -> Finding | None:
    """Offer the cheapest cut-off if, cross-validated, it costs less than the decision in use and any fixed answer.

    Nothing is offered without the user's own costs, or if that cut-off flags no one, flags everyone or is already in
    use. Nor is it if the score may be reversed, or if these rows cannot support a claim of a saving (an "obstacle").
    """
    sweep = model_result.cutoff_sweep
    step = model_result.cheapest_step
    matrix = model_result.matrix
    if sweep is None or step is None or step in (0, sweep.last_step, model_result.step) or not matrix.has_own_costs:
        return None
    if may_run_backwards(model_result) or first_obstacle("saves", obstacles.of_held_out_decisions(model_result)):
        return None
    validated = validated_goal(model_result, Goal("cheapest"))
    to_beat = min((held_out(model_result) or model_result).matrix.total_cost, *matrix.fixed_answer_costs)
    if validated is None or validated.cost >= to_beat - 1e-9 * abs(to_beat):
        return None
    text = Text(
        "Cross-validated, deciding by {rule} {would}. On these rows it is the cheapest cut-off, and {costs}.",
        would=would_cost(validated.cost),
        rule=describe_decision(model_result, sweep.cutoff(step)),
        costs=costs(validated.apparent_cost),
    )
    if model_result.model.is_fitted:
        text = cheapest_learnt(model_result)
    use = partial(Settings.deciding, model=model_result.identity, decision=Decision.aiming("cheapest"))
    return Finding(
        "cheaper_cutoff", Severity.NOTE, Joined(text, prevalence_note(model_result)), Remedy(Text("Use it"), use)
    )
