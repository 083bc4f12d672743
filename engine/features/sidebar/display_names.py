"""Models and classes can be shown under names of the user's own. The sidebar's renaming controls use this.

A model is read from the file's columns, fitted as a logistic combination of columns, or derived from other models (as
two tests in series are). Its identity is a key that renaming leaves alone. A spelling is one way in which the file
writes a class, as "Y" and "yes" may be. Settings are immutable, and `but` returns a changed copy.
"""

from collections.abc import Sequence
from typing import NamedTuple

from engine.analysis import Analysis
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.labels import label_key
from engine.features.sidebar.spellings import Spelling, SpellingList
from engine.settings import Settings
from engine.workflow.editing import renaming


class ModelName(NamedTuple):
    """What a model is called by itself, and the name that the user gave it, which may be empty."""

    identity: str
    own: str  # the default name, such as its column's
    given: str


def model_names(analysis: Analysis) -> list[ModelName]:
    """Return the judged models that can be named: a combination of markers, the file's, and those made from them."""
    settings = analysis.settings
    results = analysis.evaluation.model_results if analysis.evaluation else ()
    judged = {result.identity: result for result in results}
    names = [ModelName(model.id, model.columns[0], model.name) for model in settings.setup.identified().models]
    if logistic := settings.logistic:
        own = str(Text("Combination"))
        names.insert(0, ModelName(logistic.identities[0], own, "" if logistic.title == own else logistic.title))
    for derived in settings.derived_models:
        if result := judged.get(derived.identity):
            own = derived.but(name="").title([parent.name for parent in result.parents])
            names.append(ModelName(derived.identity, own, derived.name))
    return [name for name in names if name.identity in judged]


def with_model_named(settings: Settings, identity: str, name: str) -> Settings:
    """Give a model a name to show or, with an empty one, its own again."""
    if settings.logistic and identity in settings.logistic.identities:
        return settings.but(logistic=settings.logistic.but(name=name or str(Text("Combination"))))
    derived = tuple(one.but(name=name) if one.identity == identity else one for one in settings.derived_models)
    if derived != settings.derived_models:
        return settings.but(derived_models=derived)
    models = settings.setup.identified().models
    named = tuple(model.but(name=name) if model.id == identity else model for model in models)
    return settings if named == models else settings.but(setup=settings.setup.but(models=named))


def with_label_renamed(settings: Settings, listed: SpellingList, selected: Sequence[Spelling], name: str) -> Settings:
    """Give a name to the whole of each selected class, with all its spellings. Two true classes are never merged."""
    exact = settings.setup.labels.exact
    selected_labels = {spelling.label for spelling in selected}
    namesakes = {label for label in listed.labels if label_key(label, exact=exact) == label_key(name, exact=exact)}
    other_namesakes = namesakes - selected_labels
    if not other_namesakes.isdisjoint(listed.true_labels) and not selected_labels.isdisjoint(listed.true_labels):
        raise Problem(Text("Another class is called {name:q}. To merge the two, use “Merge it into”.", name=name))
    # A class takes its costs and other settings along to a new name, but not to one that is in use.
    is_name_in_use = bool(other_namesakes) or name in selected_labels
    for spelling in selected:
        texts = listed.spellings_of(spelling.label) if spelling.label else [spelling.text]
        settings = renaming(settings, texts, name, None if is_name_in_use else spelling.label)
    return settings
