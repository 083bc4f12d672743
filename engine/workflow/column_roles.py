"""Giving a column its role. A column has one role at a time, so taking a new one gives up the old.

These functions return the new settings when the user says what a column is: the true class, a model's predicted class
or score, the count of cases that a row stands for, the subject that it comes from, or the amount of money at stake.
Only a score may also be the amount. Predicted classes and scores go to the shown model, the one selected in the window.

A `Placing` pairs each class with its score column, as in (("cat", "p_cat"), ("dog", "p_dog")). `placings` lists the
plausible ones, and none for a plain score. A `Doubt` is a question to the user, whose answers each change the settings.
`name_key` and `label_key` normalise column names and class labels for comparison.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from engine.base.findings import Answer, Doubt
from engine.base.text import Text
from engine.data.guessing.answers import options_for
from engine.data.guessing.chosen_scores import Placing, placings
from engine.data.labels import label_key
from engine.data.table import Table, name_key
from engine.settings import ModelColumns, Settings, Setup
from engine.workflow.editing import with_model, with_truth

Role = Literal["truth", "predicted", "score", "count", "subject", "amount"]
CASE_ROLES: tuple[Role, ...] = ("count", "subject", "amount")


@dataclass(frozen=True)
class ColumnRole:
    """The role that a column has now."""

    role: Role
    model: ModelColumns | None = None
    label: str | None = None  # the class whose score it is


def roles_in(setup: Setup) -> dict[str, ColumnRole]:
    """Return the role of each column that has one, under its `name_key`."""
    roles = {name_key(name): ColumnRole(role) for role in CASE_ROLES if (name := getattr(setup, role))}
    for model in setup.identified().models:
        roles |= {name_key(name): ColumnRole("score", model, label) for label, name in model.class_scores}
        if model.score is not None:
            roles[name_key(model.score)] = ColumnRole("score", model)
        if model.predicted is not None:
            roles[name_key(model.predicted)] = ColumnRole("predicted", model)
    if setup.truth is not None:
        roles[name_key(setup.truth)] = ColumnRole("truth")
    return roles


def with_role(table: Table, settings: Settings, names: Sequence[str], role: Role | None) -> Settings:
    """Give a role to the first of these columns. A score, or None for no role, goes to all of them.

    Raise a Doubt if nothing tells which class each score is for, and a Problem if they cannot be scores.
    """
    name = names[0]
    if role is None:
        return _released(settings, names)
    if role == "truth":
        return _with_true_column(table, settings, name)
    if role == "predicted":
        return _with_predicted(settings, name)
    if role == "score":
        return _with_scores(table, settings, names)
    current = roles_in(settings.setup).get(name_key(name))
    may_keep_both = role == "amount" and current is not None and current.role == "score"
    settings = settings if may_keep_both else _released(settings, [name])
    return settings.but(setup=settings.setup.but(**{role: name}))


def with_class_score(settings: Settings, name: str, label: str) -> Settings:
    """Make a column the score of one class. If it was another class's, the two columns change places."""
    current = roles_in(settings.setup).get(name_key(name))
    model = current.model if current and current.model and current.label else _shown_model(settings)
    displaced = next((column for other, column in model.class_scores if label_key(other) == label_key(label)), None)
    scores = {other: column for other, column in model.class_scores if column not in (name, displaced)}
    scores[label] = name
    if current and current.label and displaced:
        scores[current.label] = displaced
    return _with_placing(tuple(scores.items()), settings.but(shown_model=model.id or None))


def with_score_read(settings: Settings, model: ModelColumns, **changes: bool) -> Settings:
    """Change whether a model's score is reversed, or is a confidence."""
    return _replacing(settings, model, model.but(**changes))


def _with_true_column(table: Table, settings: Settings, name: str) -> Settings:
    """Choose the true column. A score that was picked before the classes were known is looked at again."""
    before = settings.setup.truth
    current = roles_in(settings.setup).get(name_key(name))
    if current and current.role == "truth":
        return settings
    settings = with_truth(settings if current and current.role == "predicted" else _released(settings, [name]), name)
    model = _shown_model(settings)
    if before is None and model.score is not None and not model.is_confidence:
        candidates = placings(table, settings.setup, model.predicted, [model.score])
        return _with_placing(candidates[0], settings) if len(candidates) == 1 else settings
    return settings


def _with_predicted(settings: Settings, name: str) -> Settings:
    """Choose the shown model's predicted column. Picking the true column swaps the two."""
    model = _shown_model(settings)
    if name == model.predicted:
        return settings
    if name == settings.setup.truth and model.predicted is not None:
        return with_truth(settings, model.predicted)
    return _replacing(_released(settings, [name], model), model, _without(model, [name]).but(predicted=name))


def _with_scores(table: Table, settings: Settings, names: Sequence[str]) -> Settings:
    """Choose the shown model's score, or one for each class. Of plain scores, each further one is a new model."""
    model = _shown_model(settings)
    freed = _released(settings, names, model)
    predicted = _without(model, names).predicted
    candidates = placings(table, freed.setup, predicted, names)
    if len(candidates) > 1:
        raise _which_order(candidates)
    if candidates:
        return _with_placing(candidates[0], freed)
    if list(names) == [model.score]:
        return settings
    settings = _replacing(freed, model, ModelColumns(predicted, names[0]))
    for name in names[1:]:
        settings = with_model(settings, len(settings.setup.models), ModelColumns(score=name))
    return settings


def _which_order(candidates: Sequence[Placing]) -> Doubt:
    text = Text(
        "{scores:q} hold one score a class, but nothing says which belongs to which of {classes:q}. "
        "Choose the score of each class.",
        scores=[name for _, name in candidates[0]],
        classes=[label for label, _ in candidates[-1]],
    )
    answers = [
        Answer(
            Text("In the order {classes:q}", classes=[label for label, _ in placing]),
            partial(_with_placing, placing),
            options_for(Setup(models=(ModelColumns(class_scores=placing),))),
        )
        for placing in candidates
    ]
    return Doubt(text, answers, "columns")


def _with_placing(placing: Placing, settings: Settings) -> Settings:
    """Give the shown model one score for each class."""
    model = _shown_model(settings)
    names = [name for _, name in placing]
    changed = ModelColumns(_without(model, names).predicted, class_scores=placing)
    return _replacing(_released(settings, names, model), model, changed)


def _shown_model(settings: Settings) -> ModelColumns:
    """Return the model on show, or one with no columns if there is none yet."""
    models = settings.setup.identified().models
    return next((model for model in models if model.id == settings.shown_model), next(iter(models), ModelColumns()))


def _replacing(settings: Settings, old: ModelColumns, new: ModelColumns) -> Settings:
    """Put `new` in the place of the model `old`, or at the end if that is not there. With no columns it is removed."""
    ids = [model.id for model in settings.setup.identified().models]
    return with_model(settings, ids.index(old.id) if old.id in ids else len(ids), new)


def _released(settings: Settings, names: Collection[str], spared: ModelColumns | None = None) -> Settings:
    """Take every role from these columns, except those that they have in the `spared` model."""
    keys = set(map(name_key, names))
    shown = settings.shown_model
    for model in settings.setup.identified().models:
        rest = _without(model, names)
        if rest != model and not (spared and model.id == spared.id):
            settings = _replacing(settings, model, rest)
    is_still_there = any(model.id == shown for model in settings.setup.identified().models)
    settings = settings.but(shown_model=shown if is_still_there else None)
    setup = settings.setup
    freed = {role: None for role in CASE_ROLES if name_key(getattr(setup, role) or "") in keys}
    settings = settings.but(setup=setup.but(**freed))
    return with_truth(settings, None) if name_key(setup.truth or "") in keys else settings


def _without(model: ModelColumns, names: Collection[str]) -> ModelColumns:
    """Return a model without these columns. If it loses one class's score, it loses them all."""
    keys = set(map(name_key, names))
    if not keys.isdisjoint(map(name_key, model.score_columns)):
        model = model.but(score=None, class_scores=(), is_confidence=False, lower_is_positive=False)
    if model.predicted is not None and name_key(model.predicted) in keys:
        model = model.but(predicted=None, is_confidence=False)
    return model
