"""Next month's score on another scale, where the cut-offs and the conversion kept from the last file mean nothing."""

from dataclasses import replace
from functools import partial

from engine.analysis.record import Analysis
from engine.base.findings import Answer, Doubt
from engine.base.text import Text
from engine.data.preparing.mismatches import other_scale
from engine.settings import Decision, ModelColumns, ModelSettings, Settings, TwoCutoffs


def asking_about_scale(analysis: Analysis, earlier: Analysis) -> Analysis:
    """Put a question in place of the figures if what was kept for a score was chosen on another scale."""
    if not analysis.evaluation or analysis.table is None or earlier.table is None:
        return analysis
    settings = analysis.settings
    factors: dict[ModelColumns, float | None] = {}
    for model in settings.setup.identified().models:
        if not (model.score and earlier.table.find(model.score)):
            continue
        if _converting({model: None}, settings) == settings:  # nothing was kept for it
            continue
        if scale := other_scale(0, model.score, earlier.table, analysis.table, settings.setup.labels):
            factors[model] = next(iter(scale.factors), None)
    if not factors:
        return analysis
    text = Text(
        "In {file}, {names:q} is on another scale than in the last file, so what was kept for it does not fit.",
        file=analysis.table.name,
        names=[_percent_source(model, settings) or model.score for model in factors],
    )
    answers = [Answer(Text("Choose the cut-off anew"), partial(_converting, dict.fromkeys(factors)), "--goal")]
    if all(factors.values()):
        answers.insert(0, Answer(Text("Convert to the new scale"), partial(_converting, factors), "--threshold"))
    return replace(analysis, evaluation=None, question=Doubt(text, answers))


def _converting(factors: dict[ModelColumns, float | None], settings: Settings) -> Settings:
    """Convert each model's settings, given the factor that brings its new scores to the old scale.

    Without a factor, the model's cut-offs are dropped.
    """
    for model, factor in factors.items():
        if source := _percent_source(model, settings):
            setup = settings.setup.identified()
            models = tuple(one.but(score=source) if one.id == model.id else one for one in setup.models)
            derived = tuple(one for one in setup.derived if model.score not in one.names)
            settings = settings.but(setup=setup.but(models=models, derived=derived))
            factor = factor and factor / 100
        settings = settings.with_model_settings(model.id, _rescaled(settings.of_model(model.id), factor))
    return settings


def _rescaled(chosen: ModelSettings, factor: float | None) -> ModelSettings:
    """Return a model's settings with every score in them divided by the factor. Without one, only a goal stays."""
    decision = _divided(chosen.decision, factor)
    if not factor:
        return ModelSettings(decision)
    zone = chosen.grey_zone
    if zone:
        zone = TwoCutoffs(_divided(zone.rule_out, factor), _divided(zone.rule_in, factor))
    edges = {_quotient(edge, factor) for edge in chosen.score_edges}
    return ModelSettings(decision, zone, tuple(sorted(edges)))


def _percent_source(model: ModelColumns, settings: Settings) -> str | None:
    """Return the column of percentages that the model's score is worked out from, if it is."""
    derived = (one for one in settings.setup.derived if one.kind == "percent" and model.score in one.names)
    return next((one.sources[0] for one in derived), None)


def _divided(decision: Decision, factor: float | None) -> Decision:
    if decision.cutoff is None:
        return decision
    return decision.but(cutoff=repr(_quotient(float(decision.cutoff), factor))) if factor else Decision()


def _quotient(number: float, factor: float) -> float:
    """Divide, and round away floating-point noise, so that a converted cut-off reads as a typed one would."""
    return float(f"{number / factor:.13g}")
