"""Models and classes can be shown under names of the user's own."""

from collections.abc import Sequence

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.labels import label_key
from engine.features.sidebar.spellings import Spelling, SpellingList
from engine.settings import Settings
from engine.workflow.editing import renaming


def with_model_named(settings: Settings, identity: str, name: str) -> Settings:
    """Give a model a name to show or, with an empty one, that of its first column again."""
    models = settings.setup.identified().models
    named = tuple(model.but(name=name) if model.id == identity else model for model in models)
    return settings if named == models else settings.but(setup=settings.setup.but(models=named))


def with_label_renamed(settings: Settings, listed: SpellingList, selected: Sequence[Spelling], name: str) -> Settings:
    """Give a name to the whole of each selected class, with all its spellings. Two true classes are never merged."""
    exact = settings.setup.labels.exact
    own = {spelling.label for spelling in selected}
    namesakes = {label for label in listed.labels if label_key(label, exact=exact) == label_key(name, exact=exact)}
    others = namesakes - own
    if not (others.isdisjoint(listed.true_labels) or own.isdisjoint(listed.true_labels)):
        raise Problem(Text("Another class is called {name:q}. To merge the two, use “Merge it into”.", name=name))
    for spelling in selected:
        texts = listed.spellings_of(spelling.label) if spelling.label else [spelling.text]
        settings = renaming(settings, texts, name, None if others or name in own else spelling.label)
    return settings
