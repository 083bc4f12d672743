"""A cut-off finer than the instrument can measure."""

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Plural, Text
from engine.evaluation.model_result import ModelResult


def cutoff_beyond_limit(model_result: ModelResult) -> Finding | None:
    sweep, cutoff = model_result.cutoff_sweep, model_result.rule.cutoff
    if sweep is None or sweep.scale is None or cutoff is None:
        return None
    limits = [limit for limit in sweep.scale.limits if limit.leaves_open(cutoff)]
    steps = [step for limit in limits if sweep.cutoff(step := sweep.step_at(limit.value)) == limit.value]
    if not steps:
        return None
    text = Plural(
        "The cut-off lies beyond a measuring limit: {n} case reported as {limits:q} could be on either side of it.",
        "The cut-off lies beyond a measuring limit: {n} cases reported as {limits:q} could be on either side of it.",
        sum(int(counts[step] - counts[step - 1]) for step in steps for counts in (sweep.tp, sweep.fp)),
        limits=[limit.words for limit in limits],
    )
    return Finding("cutoff_beyond_limit", Severity.WARNING, text, Remedy(Text("Choose another cut-off"), "cutoff"))
