"""Models and classes can be shown under names of the user's own."""

from collections.abc import Mapping

from engine.analysis import Analysis
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.labels import label_key
from engine.features.sidebar.spellings import SpellingList, label_columns, spelling_list
from engine.settings import Settings
from engine.workflow.editing import keeping_positive, renaming

_MOST_CLASSES = 60


def nameable_classes(analysis: Analysis) -> list[str]:
    """List the classes that the user may rename."""
    assert analysis.evaluation
    labels = _spellings(analysis).labels
    return [name for name in analysis.evaluation.classes.names if name in labels][:_MOST_CLASSES]


def with_display_names(analysis: Analysis, models: Mapping[str, str], classes: Mapping[str, str]) -> Settings:
    """Rename `models` by identity, and `classes` by their present name. A class is never merged into another."""
    settings = keeping_positive(analysis)
    spellings = _spellings(analysis)
    taken = {label_key(label, exact=False): label for label in spellings.labels}
    for old, new in classes.items():
        if new and new != old:
            if taken.setdefault(label_key(new, exact=False), old) != old:
                raise Problem(Text("Another class is called {name:q}. To merge the two, use “Labels”.", name=new))
            settings = renaming(settings, spellings.spellings_of(old), new, old)
    named = tuple(model.but(name=models.get(model.id, model.name)) for model in settings.setup.identified().models)
    return settings.but(setup=settings.setup.but(models=named))


def _spellings(analysis: Analysis) -> SpellingList:
    return spelling_list(analysis, label_columns(analysis)[0])
