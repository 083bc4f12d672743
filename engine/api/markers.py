"""The options that rank a table's markers."""

from collections.abc import Sequence

from engine.analysis import Analysis
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.table import name_key
from engine.settings import Settings
from engine.workflow.suggestions import suggest


def with_all_markers(analysis: Analysis) -> Settings:
    settings, suggestions = analysis.settings, suggest(analysis)
    models = (*settings.setup.models, *(suggestions.to_rank or suggestions.models))
    return settings.but(setup=settings.setup.but(models=models))


def reversing(settings: Settings, scores: Sequence[str]) -> Settings:
    models = list(settings.setup.models)
    for score in scores:
        places = [at for at, model in enumerate(models) if name_key(score) in map(name_key, model.score_columns)]
        if not places:
            raise Problem(Text("{score:q} is not one of the scores in use, so it cannot be reversed.", score=score))
        for place in places:
            models[place] = models[place].but(lower_is_positive=True)
    return settings.but(setup=settings.setup.but(models=tuple(models)))
