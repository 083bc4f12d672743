"""Changes to the settings that have consequences: what else must go, or follow, when one thing changes.

Each edit returns new `Settings` (`but` copies a record with some fields changed). An `Analysis` is settings with their
results, its `evaluation`. The set-up says which columns are the true class and the models. A model is such columns, or
is fitted by Gabarito (`settings.learning`), or is derived from `parents`. Its identity is its stable key, and the shown
model is the one selected in the window.

A goal, such as 90% sensitivity, is a rule that finds a cut-off. A sweep lists a score's possible cut-offs, and its
`sign` is negative if low scores are positive. A grey zone lies between a rule-out and a rule-in cut-off. A spelling is
a cell's text, and a label the class that it stands for. Grades are the ordered values of an ordinal column.
"""

from collections.abc import Sequence
from itertools import filterfalse

from engine.analysis import Analysis
from engine.data.censored_risks import as_percentage
from engine.data.labels import label_key
from engine.data.missing import is_missing, says_no_result
from engine.data.table import name_key
from engine.evaluation.cutoffs.grey_zone import grey_zone
from engine.evaluation.cutoffs.rounding import short_cutoff
from engine.evaluation.direction import looking_for_the_other
from engine.settings import ModelColumns, ModelSettings, Settings


def shown_place(analysis: Analysis) -> int | None:
    """Return where the shown model stands in the set-up, or None if it has no columns of its own in the file."""
    settings = analysis.settings
    evaluation = analysis.evaluation
    if settings.typed or (settings.learning and (evaluation is None or evaluation.shown.model.is_fitted)):
        return None
    if evaluation and evaluation.shown.parents:
        return None
    ids = [model.id for model in settings.setup.identified().models]
    return ids.index(settings.shown_model) if settings.shown_model in ids else 0


def with_truth(settings: Settings, column: str | None) -> Settings:
    """Choose the true column. Picking a model's column swaps the two, since that is what a wrong guess needs."""
    setup = settings.setup.identified()
    models = tuple(
        model.but(predicted=setup.truth) if column and model.predicted == column else model for model in setup.models
    )
    settings = settings.with_models(model for model in models if model.columns)
    return settings.but(setup=settings.setup.but(truth=column, positive=None, against_rest=False))


def with_positive(settings: Settings, label: str | None) -> Settings:
    """Set the class to look for, or with None leave it to be guessed."""
    setup = settings.setup
    return settings.but(setup=setup.but(positive=label, against_rest=setup.against_rest and label is not None))


def choosing_positive(analysis: Analysis, settings: Settings, label: str | None) -> Settings:
    """Make `label` the positive class. If that swaps two classes, scores are reversed so that the AUC is kept."""
    evaluation = analysis.evaluation
    if evaluation and evaluation.classes.two_way and not evaluation.classes.collapsed:
        is_current = settings.setup == analysis.settings.setup
        if is_current and label == evaluation.classes.names[1]:
            return looking_for_the_other(evaluation.model_results, settings)
    return with_positive(settings, label)


def keeping_positive(analysis: Analysis) -> Settings:
    """Return the settings with the guessed positive class written down, since other rows might change the guess."""
    settings = analysis.settings
    evaluation = analysis.evaluation
    # With one class only, the other is made up, and its name might be read back as a renamed label.
    if evaluation and settings.setup.positive is None:
        classes_present = evaluation.shown.matrix.margins.occurs.sum()
        if classes_present > 1:
            return settings.but(setup=settings.setup.but(positive=evaluation.positive))
    return settings


def keeping_cutoffs(settings: Settings, analysis: Analysis) -> Settings:
    """Fix each cut-off that a goal found at the number shown, except a fitted model's, which is made anew.

    This is for when the rows change, so that new rows test the old cut-off. Each cut-off records a fingerprint of the
    rows that it was tuned on, so that results on those rows are never presented as an independent test.
    """
    for result in analysis.evaluation.model_results if analysis.evaluation else ():
        if result.model.is_fitted or result.parents:
            continue
        if result.rule.goal and result.cutoff_sweep:
            shown = short_cutoff(result.cutoff_sweep, result.rule.cutoff)
            settings = settings.deciding(result.identity, result.choosing(shown, result.rule.goal))
        if zone := grey_zone(result):
            settings = settings.with_two_cutoffs(result.identity, zone.as_numbers)
    return settings


def preparing(analysis: Analysis, pending: Settings | None = None, /, **changes: object) -> Settings:
    """Change fields of the preparation, such as `where` or `stacking`, and keep the positive class.

    The change is made on top of `pending`, the settings that are still being computed, if there are any.
    """
    current = pending or analysis.settings
    settings = keeping_positive(analysis) if current == analysis.settings else current
    changed = settings.prepared_by(settings.preparation.but(**changes))
    return current if changed == settings else changed


def with_model(settings: Settings, place: int, model: ModelColumns | None) -> Settings:
    """Replace, append or remove a model. A cut-off on the old score means nothing on a new one."""
    old = settings.setup.identified().models
    model = model if model and model.columns else None
    if model and place < len(old):  # a display name stays with the column that it stands for
        model = model.but(name=old[place].name if model.columns[0] in old[place].columns else "")
    setup = settings.setup.with_model(place, model)
    settings = settings.but(setup=setup)
    if place >= len(old):
        return settings
    return settings.resetting(old[place].id).but(shown_model=model and old[place].id).without_orphans()


def reading_as_percent(analysis: Analysis) -> Settings | None:
    """Return the settings with the shown score divided by 100, or None if it cannot be a risk from 0 to 100."""
    place = shown_place(analysis)
    settings = keeping_positive(analysis)
    sweep = analysis.evaluation.shown.model.sweep if analysis.evaluation else None
    if place is None or sweep is None or (sweep.scale and sweep.scale.grades) or sweep.sign < 0:
        return None
    model = settings.setup.models[place]
    extreme_scores = (sweep.cutoff(1) or 0, sweep.cutoff(sweep.last_step) or 0)
    looks_like_percent = min(extreme_scores) >= 0 and 1 < max(extreme_scores) <= 100
    if model.score is None or model.is_confidence or not looks_like_percent:
        return None
    return as_percentage(model.score, settings)


def without_model(settings: Settings, identity: str) -> Settings:
    """Remove the model of this identity from the set-up, if it is there."""
    ids = [model.id for model in settings.setup.identified().models]
    return with_model(settings, ids.index(identity), None) if identity in ids else settings


def adding_model(settings: Settings, model: ModelColumns, truth: str | None, rival: str | None) -> Settings:
    """Add a model to compare. It takes its rival's goal, since a tuned cut-off against an untuned one is unfair.

    `rival` is the identity of the model that it is compared with. `truth` is the true column in force. If that is a
    fitted model's target and not the set-up's, the set-up takes it and drops its earlier models.
    """
    if settings.learning and settings.setup.truth != truth:
        settings = settings.but(setup=settings.setup.but(truth=truth)).with_models(())
    settings = with_model(settings, len(settings.setup.models), model)
    return settings.with_model_settings(settings.setup.models[-1].id, goal_of(settings, rival or ""))


def goal_of(settings: Settings, model: str) -> ModelSettings:
    """Return what holds of a model's settings on another scale: its goal, if it decides by one."""
    decision = settings.decision(model)
    return ModelSettings(decision) if decision.by == "goal" else ModelSettings()


def renaming(settings: Settings, spellings: Sequence[str], label: str, old_label: str | None = None) -> Settings:
    """Count some spellings as `label`.

    `old_label` is given when a whole class is renamed. Its costs, its score column, its place among the grades and its
    being the positive class then pass to the new name.
    """
    settings = _without_rules_for(settings, spellings)
    rules = settings.setup.labels
    renames = tuple((old, label) for old in spellings if old != label or is_missing(old))
    settings = settings.with_labels(rules.but(renames=(*rules.renames, *renames)))
    if old_label is None:
        return settings

    def new_name(name: str) -> str:
        return label if label_key(name, exact=rules.exact) == label_key(old_label, exact=rules.exact) else name

    setup = settings.setup
    models = tuple(
        model.but(class_scores=tuple((new_name(name), column) for name, column in model.class_scores))
        for model in setup.models
    )
    scores = {name_key(model.score or "") for model in models if model.score}  # no label rule applies to their grades
    grades = tuple(
        (column, order if name_key(column) in scores else tuple(map(new_name, order))) for column, order in setup.grades
    )
    return settings.but(
        setup=setup.but(positive=setup.positive and new_name(setup.positive), models=models, grades=grades),
        costs=settings.costs.renamed(new_name),
    )


def declaring(settings: Settings, spellings: Sequence[str], *, missing: bool) -> Settings:
    """Take some spellings as missing values, or each as a class of its own."""
    settings = _without_rules_for(settings, spellings)
    rules = settings.setup.labels
    if missing:
        return settings.with_labels(rules.but(missing=(*rules.missing, *filterfalse(is_missing, spellings))))
    # Only a spelling that would otherwise be read as missing or as no result, such as NA, needs a rule to be a class.
    unusual = (spelling for spelling in spellings if is_missing(spelling) or says_no_result(spelling))
    return settings.with_labels(rules.but(keep=(*rules.keep, *unusual)))


def declaring_no_result(settings: Settings, spellings: Sequence[str]) -> Settings:
    """Take some spellings as answers that gave no result. Even an empty one is then kept from being missing."""
    setup = declaring(settings, spellings, missing=False).setup
    return settings.but(setup=setup.but(no_result=(*setup.no_result, *spellings)))


def with_grades(settings: Settings, column: str, order: Sequence[str]) -> Settings:
    """Set the order of a column's grades, and drop its cut-offs, which would now stand at other grades."""
    setup = settings.setup.identified()
    for model in setup.models:
        if name_key(model.score or "") == name_key(column):
            settings = settings.with_model_settings(model.id, goal_of(settings, model.id))
    others = (pair for pair in setup.grades if name_key(pair[0]) != name_key(column))
    return settings.but(setup=setup.but(grades=(*others, (column, tuple(order)))))


def _without_rules_for(settings: Settings, spellings: Sequence[str]) -> Settings:
    """Drop every rule that renames these spellings, keeps them, or takes them as missing or as no result."""
    setup = settings.setup
    rules = setup.labels
    keys = {label_key(spelling, exact=rules.exact) for spelling in spellings}

    def other(spelling: str) -> bool:
        return label_key(spelling, exact=rules.exact) not in keys

    rules = rules.but(
        renames=tuple(pair for pair in rules.renames if other(pair[0])),
        keep=tuple(filter(other, rules.keep)),
        missing=tuple(filter(other, rules.missing)),
    )
    return settings.but(setup=setup.but(labels=rules, no_result=tuple(filter(other, setup.no_result))))


def without_shown_fitted(settings: Settings) -> Settings:
    """Return the settings without the fitted model on show. One that was kept beside it takes its place."""
    learning = settings.learning and settings.learning.without_model(settings.shown_model)
    return settings.with_learning(learning).but(shown_model=None)
