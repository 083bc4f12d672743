"""The last stage: the models that are made from other models, their parents, join the evaluation.

It comes after the parents are decided, since two combined tests follow their cut-offs, and it leaves the parents'
results untouched. A model that these rows cannot make is left out with a warning, so that it never blocks a change.

A derived model is either a recalibration of one model's risk, or two tests combined in series (positive if both are) or
in parallel (positive if either is). A model's `identity` is its stable id, and its `rule` says how it decides.
"""

from dataclasses import replace
from functools import partial

from engine.base.findings import Finding, Remedy, Severity
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.evaluation.counts.counting import Counts
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.reweighting import at_prevalence
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation, judge_alone, settle_among
from engine.evaluation.wording import score_title
from engine.models.derived.combined import combine
from engine.models.derived.recalibrated import recalibrate
from engine.settings import DerivedModel, ModelColumns, Settings


def with_derived_models(evaluation: Evaluation, previous: Evaluation | None, checkpoint: Checkpoint) -> Evaluation:
    """Return the evaluation with its derived models. One whose parents are as before is not counted again.

    Each is counted, judged by its own decision (`judge_alone`), and then given whatever depends on the other models,
    such as a goal of flagging as many cases as one of them (`settle_among`). It may be the parent of a later one.
    """
    settings = evaluation.settings
    results = {result.identity: result for result in evaluation.model_results}
    earlier = {result.identity: result for result in previous.model_results} if previous else {}
    unmade = []
    for derived in settings.derived_models:
        if not set(derived.parents) <= set(results):
            continue
        parents = tuple(results[identity] for identity in derived.parents)
        name = _free_name(derived, parents, [result.name for result in results.values()])
        before = earlier.get(derived.identity)
        try:
            if before and before.name == name and _are_parents_unchanged(derived, before.parents, parents):
                sample = before.sample
                counts = before.model
            else:
                sample, counts = _counted(derived, name, parents, evaluation, checkpoint)
        except Problem as problem:
            unmade.append(_not_made(derived, name, problem.text))
            continue
        result = replace(judge_alone(sample, counts, settings, parents[0].prices, checkpoint), parents=parents)
        results[derived.identity] = settle_among([*results.values(), result], result, settings)
    return replace(evaluation, model_results=tuple(results.values()), unmade=tuple(unmade))


def _free_name(derived: DerivedModel, parents: tuple[ModelResult, ...], taken: list[str]) -> str:
    """Return the model's name, numbered if another has it. Whatever comes from a score carries the score's name."""
    is_of_scores = derived.kind == "recalibrated"
    name = derived.title([score_title(parent) if is_of_scores else parent.name for parent in parents])
    while name in taken:
        name = f"{name} ({len(taken) + 1})"
    return name


def _are_parents_unchanged(
    derived: DerivedModel, before: tuple[ModelResult, ...], now: tuple[ModelResult, ...]
) -> bool:
    """Tell whether the parents have the same counts and, where their answers matter, decide as they did."""

    def basis(parent: ModelResult) -> object:
        rule = parent.rule
        decision = (rule.by, rule.cutoff, rule.aim, rule.is_tuned, rule.is_default)
        return parent.model, None if derived.kind == "recalibrated" else decision

    return list(map(basis, before)) == list(map(basis, now))


def _counted(
    derived: DerivedModel, name: str, parents: tuple[ModelResult, ...], evaluation: Evaluation, checkpoint: Checkpoint
) -> tuple[Counts, ModelCounts]:
    """Return a derived model's sample and counts, at the prevalence of real use."""
    columns = ModelColumns(id=derived.identity, name=name)
    if derived.kind == "recalibrated":
        derived_counts = recalibrate(columns, parents[0], checkpoint)
    else:
        derived_counts = combine(columns, parents, checkpoint, in_series=derived.kind == "series")
    unweighted = Counts(evaluation.classes, (derived_counts.counts,), derived_counts.cases, (), derived_counts.rows)
    sample = at_prevalence(unweighted, evaluation.settings.real_prevalence, evaluation.settings.population)
    # A test that allows for the number of scores counts the file's, as it does for the parents.
    return replace(sample, models=evaluation.sample.models), sample.models[0]


def _not_made(derived: DerivedModel, name: str, reason: Text) -> Finding:
    text = Text("{name:q} cannot be made: {reason}.", name=name, reason=reason)
    remove = partial(Settings.without_derived_model, identity=derived.identity)
    return Finding("model_not_made", Severity.WARNING, text, Remedy(Text("Remove this model"), remove))
