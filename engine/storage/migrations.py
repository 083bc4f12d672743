"""Bring the settings that an earlier format version stored up to date.

Each migration rewrites the raw JSON of one version into that of the next, and only the last result is decoded.
A migration therefore names no class of the settings, and stays right whatever is renamed later.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import msgspec

from engine.base.version import FORMAT_VERSION
from engine.data.table import name_key
from engine.settings import LabelRules, Settings

if TYPE_CHECKING:
    from engine.analysis import Inputs

Json = dict[str, Any]


def decode_settings(stored: bytes | msgspec.Raw, version: int, inputs: "Inputs") -> Settings:
    """Return today's settings for the JSON that format `version` stored beside these inputs.

    Raises msgspec.ValidationError where the JSON is not what that version wrote.
    """
    if version == FORMAT_VERSION:
        return msgspec.json.decode(stored, type=Settings)
    raw = msgspec.json.decode(stored, type=Json)
    try:
        for step in range(version, FORMAT_VERSION):
            _MIGRATIONS[step](raw)
        first_trees = raw.pop(_FIRST_TREES, [])
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise msgspec.ValidationError(str(error)) from error
    settings = msgspec.convert(raw, Settings)
    if not first_trees:
        return settings
    from engine.storage.first_trees import grown_as_at_first

    return grown_as_at_first(settings, inputs, msgspec.convert(first_trees, list[tuple[int, LabelRules, bool]]))


def _from_version_1(settings: Json) -> None:
    """Give each model an id, and store its cut-off under that id in place of its name.

    The id is the model's first column's name, numbered if it is taken. A tree is marked, since version 1 read its
    predictor columns differently and applied the classes' label rules to them.
    """
    if settings.get("typed"):  # confusion matrices that were typed in, which have no columns
        return
    setup = settings.setdefault("setup", {})
    tree = settings.get("tree")
    ids: dict[str, str] = {}
    # A tree came first, which counted in the number given to the second of two models of one name.
    for number, model in enumerate(setup.get("models", ()), 2 if tree else 1):
        columns = (model.get("predicted"), model.get("score"), *(pair[1] for pair in model.get("class_scores", ())))
        name = next((column for column in columns if column is not None), "")
        while name in ids.values():
            name = f"{name} ({number})"
        model["id"] = ids[name_key(name)] = name  # the names were spelt as in the file, and the columns as typed

    def identity(name: str) -> str:
        return ids.get(name_key(name), name)

    settings["decisions"] = [[identity(name), decision] for name, decision in settings.get("decisions", ())]
    if settings.get("shown_model"):
        settings["shown_model"] = identity(settings["shown_model"])
    if tree:
        tree["inherited_rules"] = setup.get("labels", {})
        tree["first_reading"] = True


def _from_version_2(settings: Json) -> None:
    """Rename what version 3 renamed, and switch off what it began to do unasked, so that the results stay the same.

    - A model's three lists of settings become one record, and a tree's "method" becomes its "validation".
    - `as_is` stops Gabarito from assuming a subject column or a filter of the rows.
    - `with_summaries` keeps reading a summary beside or below the rows as part of the table.
    - A pruned tree keeps its least leaf size of two cases, whatever the size of the table.
    - The marks on version 1's trees move to `_FIRST_TREES`, to be settled once the table can be read.
    """
    _gather_by_model(settings)
    settings.setdefault("setup", {})["as_is"] = True
    for file in (settings, *settings.get("preparation", {}).get("added", ())):
        file.setdefault("reading", {})["with_summaries"] = True
    tree = settings.get("tree")
    for place, one in enumerate((tree, *tree.get("kept", ())) if tree else ()):
        one["validation"] = one.pop("method", "cv")
        if one.get("learner") == "pruned":
            one["min_leaf"] = max(one.get("min_leaf", 1), 2)
        rules = one.pop("inherited_rules", {})
        first_reading = one.pop("first_reading", False)
        if first_reading or any(rules.get(kind) for kind in ("renames", "keep", "missing")):
            settings.setdefault(_FIRST_TREES, []).append([place, rules, first_reading])


def _from_version_3(settings: Json) -> None:
    """Nothing changes: version 4 only adds settings, which take their defaults."""


def _gather_by_model(settings: Json) -> None:
    """Merge three lists of (model's id, value) into one list of (model's id, record of its three values)."""
    records: dict[str, Json] = {}
    for old, new in (("decisions", "decision"), ("grey_zones", "grey_zone"), ("score_edges", "score_edges")):
        for identity, chosen in settings.pop(old, ()):
            records.setdefault(identity, {})[new] = chosen
    settings["by_model"] = list(records.items())


_FIRST_TREES = "first_trees"  # what only the table can settle, which is left for after the decoding
_MIGRATIONS: dict[int, Callable[[Json], None]] = {1: _from_version_1, 2: _from_version_2, 3: _from_version_3}
