"""The options about each model. They apply once the file is read, since its models may have been guessed.

These are options of the command line and the Python calls, such as --reverse, --name, --threshold and --goal. Each
helper changes the settings and analyses again, so that the next option sees the result.

A `Decision` is how a model turns its score into a class: at a given cut-off, at the one that meets a goal, or by least
expected cost. A sweep is a score's confusion counts at every cut-off, so a model that has one has a score. A marker is
a column of measurements that could serve as a score. Today's policy is the file's model that stands for current
practice, usually the first with a column of predicted classes. A grey zone lies between a rule-out and a rule-in cut-
off.
"""

import math
from collections.abc import Mapping, Sequence

from engine.analysis import Analysis, analyse
from engine.api.declaration import several
from engine.api.derived_options import with_combined, with_recalibrated, with_shown
from engine.api.options import Options
from engine.api.questions import require_evaluation
from engine.api.syntax import parse_goal
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.censored_risks import as_percentage
from engine.data.table import name_key
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.bands import checked_edges
from engine.evaluation.policy import as_many_as_today, todays_policy
from engine.features.cutoff.slider import typed_cutoff
from engine.settings import Decision, ModelColumns, Settings, TwoCutoffs
from engine.workflow.editing import keeping_positive
from engine.workflow.suggestions import suggest

_NEEDS_A_SCORE = Text("A cut-off needs a score column and a positive class. Use --score and --positive.")


def check_model_options(options: Options) -> None:
    """Refuse a cut-off or a goal that no file could satisfy, before any is read."""
    _decision(options)
    _two_cutoffs(options)


def apply_model_options(analysis: Analysis, options: Options) -> Analysis:
    """Return the analysis with the models ranked, reversed, named, derived, cut and banded as the options ask."""
    if options.all_markers:
        analysis = _with_all_markers(analysis)
    if options.reverse:
        analysis = _with_reversed(analysis, several(options.reverse))
    if options.lower_is_positive:
        models = analysis.settings.setup.models
        analysis = _with_models(analysis, [model.but(lower_is_positive=bool(model.score_columns)) for model in models])
    for score, kind in options.score_is.items():
        analysis = _with_kind_of_score(analysis, score, kind)
    if options.name:
        analysis = _with_names(analysis, options.name)
    uses_own_scale = options.threshold is not None or bool(options.score_bands)  # 20 would not mean 20% any more
    may_rescale = not (uses_own_scale or options.as_is)
    analysis = with_recalibrated(analysis, several(options.recalibrate), may_rescale=may_rescale)
    analysis = with_combined(analysis, several(options.combine))
    if options.show is not None:
        analysis = with_shown(analysis, str(options.show))
    if decision := _decision(options):
        analysis = _with_decision(analysis, decision, options.threshold)
    elif _is_as_today(options):
        analysis = _with_as_many_as_today(analysis)
    cutoffs = _two_cutoffs(options)
    if cutoffs or options.score_bands:
        analysis = _with_bands(analysis, cutoffs, several(options.score_bands))
    return analysis


def _decision(options: Options) -> Decision | None:
    """Return the decision that --threshold or --goal asks for. The goal "as-today" is handled apart, and gives None."""
    threshold = options.threshold
    if threshold is None:
        return None if options.goal is None or _is_as_today(options) else parse_goal(options.goal)
    if options.goal is not None:
        raise Problem(Text("Give either a threshold or a goal, not both."))
    if isinstance(threshold, str):
        return Decision.at(None)  # until each model's score says what it stands for
    if math.isnan(threshold):
        raise Problem(Text("{typed:q} is not a number.", typed=threshold))
    return Decision.at(threshold)


def _is_as_today(options: Options) -> bool:
    """Tell whether the goal is to flag as many cases as the policy now in use does."""
    return options.goal in ("as-today", "as_today")


def _with_as_many_as_today(analysis: Analysis) -> Analysis:
    """Let each score flag as many as today's policy. The policy's own score does so only if it is the one score."""
    evaluation = require_evaluation(analysis)
    today = todays_policy(evaluation.model_results)
    scored = [result for result in evaluation.model_results if result.cutoff_sweep]
    if not scored:
        raise Problem(_NEEDS_A_SCORE)
    settings = analysis.settings
    for result in [result for result in scored if result is not today] or scored:
        settings = settings.deciding(result.identity, as_many_as_today(evaluation.model_results, result))
    return _reanalysed(analysis, settings)


def _two_cutoffs(options: Options) -> TwoCutoffs | None:
    sensitivity = options.rule_out
    specificity = options.rule_in
    if sensitivity is None and specificity is None:
        return None
    if sensitivity is None or specificity is None or not (0 < sensitivity <= 1 and 0 < specificity <= 1):
        text = Text(
            "Give --rule-out a sensitivity and --rule-in a specificity, both above 0 and at most 1, "
            "as in --rule-out 0.95 --rule-in 0.9."
        )
        raise Problem(text)
    return TwoCutoffs.aiming(sensitivity, specificity)


def _with_all_markers(analysis: Analysis) -> Analysis:
    """Add the table's markers as models, to rank them by. If there are none, add the other suggested models."""
    suggestions = suggest(analysis)
    markers = suggestions.all_to_rank() or suggestions.models
    return _with_models(analysis, [*analysis.settings.setup.models, *markers])


def _with_reversed(analysis: Analysis, scores: Sequence[str]) -> Analysis:
    models = list(analysis.settings.setup.models)
    for score in scores:
        places = [index for index, model in enumerate(models) if _is_among(score, model.score_columns)]
        if not places:
            raise Problem(Text("{score:q} is not one of the scores in use, so it cannot be reversed.", score=score))
        for place in places:
            models[place] = models[place].but(lower_is_positive=True)
    return _with_models(analysis, models)


def _with_kind_of_score(analysis: Analysis, score: str, kind: str) -> Analysis:
    """Apply --score-is, and refuse a kind that the score's values contradict."""
    if kind not in ("probability", "percent", "measurement"):
        raise Problem(Text("A score is a “probability”, a “percent” or a “measurement”, not {kind:q}.", kind=kind))
    require_evaluation(analysis)
    models = analysis.settings.setup.identified().models
    named = [model for model in models if model.score is not None and _is_among(score, [model.score])]
    if not named:
        raise Problem(Text("{score:q} is not one of the scores in use.", score=score))
    if kind == "percent":
        return _with_percentage(analysis, str(named[0].score), {model.id for model in named})
    is_probability = kind == "probability"
    models = tuple(model.but(is_probability=is_probability) if model in named else model for model in models)
    analysis = _with_models(analysis, models)
    counted = (result.model for result in require_evaluation(analysis).model_results)
    if is_probability and any(
        model.sweep and _is_among(score, [model.score_name or ""]) and not model.gives_probabilities
        for model in counted
    ):
        text = Text("{score:q} cannot be a probability: its values are not all plain numbers from 0 to 1.", score=score)
        raise Problem(text)
    return analysis


def _with_percentage(analysis: Analysis, score: str, identities: set[str]) -> Analysis:
    """Return the analysis with a score, which these models use, read as a risk from 0 to 100."""
    analysis = _reanalysed(analysis, as_percentage(score, keeping_positive(analysis)))
    results = (result for result in require_evaluation(analysis).model_results if result.identity in identities)
    if not all(result.model.gives_probabilities for result in results):
        raise Problem(Text("{score:q} cannot be a risk in percent: its values are not all from 0 to 100.", score=score))
    return analysis


def _with_names(analysis: Analysis, names: Mapping[str, str]) -> Analysis:
    require_evaluation(analysis)
    models = list(analysis.settings.setup.identified().models)
    for column, name in names.items():
        place = next((index for index, model in enumerate(models) if _is_among(column, model.columns)), None)
        if place is None:
            raise Problem(Text("No model has the column {column:q}, so it cannot be named.", column=column))
        models[place] = models[place].but(name=name.strip())
    return _with_models(analysis, models)


def _with_decision(analysis: Analysis, decision: Decision, threshold: float | str | None) -> Analysis:
    """Let every model that can decide this way do so.

    A cut-off needs two classes, so with more the positive class is first set against all the rest.
    """
    evaluation = require_evaluation(analysis)
    if decision.by == "least_cost":
        able = [result for result in evaluation.model_results if result.offers_least_cost]
        refusal = Text("The least expected cost needs more than two classes, and one probability for each.")
    else:
        if not evaluation.classes.two_way and evaluation.positive is not None:
            setup = analysis.settings.setup.but(against_rest=True)
            analysis = _reanalysed(analysis, analysis.settings.but(setup=setup))
        able = [result for result in require_evaluation(analysis).model_results if result.cutoff_sweep]
        refusal = _NEEDS_A_SCORE
    if not able:
        raise Problem(refusal)
    settings = analysis.settings
    for result in able:
        if threshold is not None and result.cutoff_sweep:
            decision = Decision.at(_cutoff(threshold, result.cutoff_sweep))
        settings = settings.deciding(result.identity, decision)
    return _reanalysed(analysis, settings)


def _cutoff(threshold: float | str, sweep: Sweep) -> float | None:
    """Return the score that a threshold stands for. Even a number may be the name of a grade."""
    if isinstance(threshold, str):
        return typed_cutoff(threshold, sweep)
    grade = sweep.scale.grade(f"{threshold:g}") if sweep.scale and sweep.scale.grades else None
    return threshold if grade is None else grade


def _with_bands(analysis: Analysis, cutoffs: TwoCutoffs | None, edges: Sequence[float]) -> Analysis:
    """Give every model that has a score the grey zone and the edges of score bands, whichever are given."""
    scored = [result.identity for result in require_evaluation(analysis).model_results if result.model.sweep]
    if not scored:
        raise Problem(_NEEDS_A_SCORE)
    settings = analysis.settings
    for identity in scored:
        settings = settings.with_two_cutoffs(identity, cutoffs or settings.two_cutoffs(identity))
        settings = settings.with_edges(identity, checked_edges(edges) or settings.edges(identity))
    return _reanalysed(analysis, settings)


def _is_among(column: str, columns: Sequence[str]) -> bool:
    return name_key(column) in map(name_key, columns)


def _with_models(analysis: Analysis, models: Sequence[ModelColumns]) -> Analysis:
    setup = analysis.settings.setup.but(models=tuple(models))
    return _reanalysed(analysis, analysis.settings.but(setup=setup))


def _reanalysed(analysis: Analysis, settings: Settings) -> Analysis:
    return analyse(analysis.inputs, settings, analysis)
