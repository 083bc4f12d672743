"""Settings that an earlier format version stored, brought up to date."""

from engine.data.table import name_key
from engine.settings import ModelColumns, Settings


def migrated(settings: Settings, version: int) -> Settings:
    return _from_version_1(settings) if version == 1 else settings


def _from_version_1(settings: Settings) -> Settings:
    """It kept cut-offs under the models' names, and applied the classes' label rules to a tree's attributes too."""
    if settings.typed:
        return settings
    setup, tree = settings.setup, settings.tree
    # A tree came first, which counted in the number given to the second of two models of one name.
    ahead = (ModelColumns(id="\0"),) if tree else ()
    models = setup.but(models=(*ahead, *setup.models)).identified().models[len(ahead) :]
    ids = {name_key(model.id): model.id for model in models}  # the names were spelt as in the file

    def identity(name: str) -> str:
        return ids.get(name_key(name), name)

    return settings.but(
        setup=setup.but(models=models),
        tree=tree and tree.but(inherited_rules=setup.labels, first_reading=True),
        decisions=tuple((identity(name), decision) for name, decision in settings.decisions),
        shown_model=settings.shown_model and identity(settings.shown_model),
    )
