"""The last stage: the models that are made from other models, their parents, join the evaluation.

It comes after the parents are decided, since two combined tests follow their cut-offs, and it leaves the parents'
results untouched. A model that these rows cannot make is left out with a warning, so that it never blocks a change.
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
    """Return the evaluation with its derived models. One whose parents are as before is not counted again."""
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
            if before and before.name == name and _follows_the_same(derived, before.parents, parents):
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


def _follows_the_same(derived: DerivedModel, before: tuple[ModelResult, ...], now: tuple[ModelResult, ...]) -> bool:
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
        made = recalibrate(columns, parents[0], checkpoint)
    else:
        made = combine(columns, parents, checkpoint, in_series=derived.kind == "series")
    alone = Counts(evaluation.classes, (made.counts,), made.cases, (), made.rows)
    sample = at_prevalence(alone, evaluation.settings.real_prevalence, evaluation.settings.population)
    # A test that allows for the number of scores counts the file's, as it does for the parents.
    return replace(sample, models=evaluation.sample.models), sample.models[0]


def _not_made(derived: DerivedModel, name: str, reason: Text) -> Finding:
    text = Text("{name:q} cannot be made: {reason}.", name=name, reason=reason)
    remove = partial(Settings.without_derived_model, identity=derived.identity)
    return Finding("model_not_made", Severity.WARNING, text, Remedy(Text("Remove this model"), remove))
