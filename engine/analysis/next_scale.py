"""Next month's score on another scale, where the cut-offs and the conversion kept from the last file mean nothing.

A newly opened file inherits the last file's settings. If a score ran from 0 to 1 there and runs from 0 to 100 here, a
kept cut-off of 0.3 would flag nearly everyone. The user is then asked whether to convert it to 30, or choose anew.

A factor is what the new scores must be multiplied by to reach the old scale: 0.01 in that example. It is None where no
round factor fits. The kept conversion is a derived column that divides a column of percentages by 100.
"""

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
    """Convert each model's cut-offs to the new scale, or drop them where its factor is None.

    A model whose score was a column of percentages divided by 100 goes back to reading that column as it is. The column
    is 100 times the score for which the factor was found, so the factor is divided by 100.
    """
    for model, factor in factors.items():
        if source := _percent_source(model, settings):
            setup = settings.setup.identified()
            models = tuple(other.but(score=source) if other.id == model.id else other for other in setup.models)
            derived = tuple(other for other in setup.derived if model.score not in other.names)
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
    derived = (column for column in settings.setup.derived if column.kind == "percent" and model.score in column.names)
    return next((column.sources[0] for column in derived), None)


def _divided(decision: Decision, factor: float | None) -> Decision:
    """Return the decision with its cut-off, if any, divided by the factor. With no factor, reset it to the default."""
    if decision.cutoff is None:
        return decision
    return decision.but(cutoff=repr(_quotient(float(decision.cutoff), factor))) if factor else Decision()


def _quotient(number: float, factor: float) -> float:
    """Divide, and round away floating-point noise, so that a converted cut-off reads as a typed one would."""
    return float(f"{number / factor:.13g}")
