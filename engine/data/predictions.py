"""Gather one model's predicted classes and scores for the rows in use.

A confidence (the probability of whichever class was predicted) is converted here to the positive class's score.

The metrics are computed from the `Predictions` built here. `ModelColumns` names a model's columns: a predicted class,
one score, or a score for each class. Classes are indexes into `classes.names`. With `classes.two_way`, class 0 is the
positive one and class 1 the rest, which is several classes if `classes.collapsed`. `labels` are the cells' values
before they are arranged into classes. A `Finding` is a message shown with the results, whereas a `Question` or a
`Doubt` is raised to stop the analysis until the user answers.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.findings import Answer, Doubt, Finding, Remedy, Severity
from engine.base.problems import Question
from engine.base.text import Plural, Text
from engine.data.classes import Classes, class_named_by
from engine.data.guessing.answers import as_typed
from engine.data.guessing.confidence import as_shares, resembles_confidence
from engine.data.guessing.names import read_name_hints
from engine.data.labels import Labels
from engine.data.missing_codes import as_missing
from engine.data.scale import Scale
from engine.data.table import Table, name_key
from engine.settings import ModelColumns, Settings

_MOST_STRAYS = 3  # different out-of-range values that may still be codes for a missing confidence
_ROWS_TO_TELL = 200_000  # the most rows that are sampled to tell whether a score is a confidence


@dataclass(frozen=True, eq=False)
class Predictions:
    """One model's predicted classes and scores, with one value for each used row."""

    name: str
    columns: ModelColumns
    predicted: Ints | None
    score: Floats | None = None  # of the positive class
    score_name: str | None = None
    class_scores: Mapping[int, Floats] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    scale: Scale | None = None


def model_names(models: Sequence[ModelColumns], table: Table | None = None) -> list[str]:
    """Name each model by its display name, else by what it was stacked under, else by its first column.

    A name that is already taken is given a number.
    """
    names: list[str] = []
    for place, model in enumerate(models):
        columns = filter(None, map(table.find, model.columns)) if table else ()
        stacked = {column.model for column in columns if column.model}
        name = model.name or (stacked.pop() if len(stacked) == 1 else next(iter(model.columns), ""))
        while name in names:
            name = f"{name} ({place + 1})"
        names.append(name)
    return names


def gather_predictions(
    name: str,
    columns: ModelColumns,
    classes: Classes,
    labels: Labels,
    coded: Mapping[str, Ints],
    scores: Mapping[str, Floats],
) -> Predictions:
    """Put one model's answers together. `coded` and `scores` hold the used rows of each column, by its name."""
    predicted = None if columns.predicted is None else coded[columns.predicted]
    if columns.score is None:
        answers = Predictions(name, columns, predicted)
        return _with_class_scores(answers, classes, labels, coded[labels.columns[0].name], scores)
    score = scores[columns.score]
    if columns.is_confidence:
        return _from_confidence(name, columns, classes, predicted, score)
    findings: tuple[Finding, ...] = ()
    class_count = 2 if classes.two_way else len(classes.names)
    if predicted is not None and _seems_a_confidence(columns.score, score, predicted, class_count):
        text = Text(
            "{score:q} looks like the confidence in whichever class was predicted. "
            "Taken as a score, it gives a meaningless ROC curve and AUC.",
            score=columns.score,
        )
        remedy = Remedy(Text("Convert it"), partial(changing_model, columns, is_confidence=True))
        findings = (Finding("score_is_confidence", Severity.ALARM, text, remedy),)
    return Predictions(name, columns, predicted, score, columns.score, findings=findings)


def _with_class_scores(
    answers: Predictions, classes: Classes, labels: Labels, truth: Ints, scores: Mapping[str, Floats]
) -> Predictions:
    """Add the scores of a model that has a column for each class, if it has any.

    They are kept by class only if there are several and each column names a known class. The positive class's column
    also becomes the model's single score.
    """
    column_of = {class_named_by(labels, label): column for label, column in answers.columns.class_scores}
    if not column_of:
        return answers
    findings = _unscored_classes(column_of, classes, labels, truth)
    places = {label: place for place, label in enumerate(classes.names)}
    # The columns' order is kept, so that a tie between two classes' scores does not depend on their names.
    by_class = {places[label]: scores[column] for label, column in column_of.items() if label in places}
    is_complete = len(by_class) == len(column_of) > 1
    score_name = None if classes.positive is None else column_of.get(classes.names[classes.positive])
    return replace(
        answers,
        score=None if score_name is None else scores[score_name],
        score_name=score_name,
        class_scores=by_class if is_complete else {},
        findings=findings,
    )


def _seems_a_confidence(name: str, score: Floats, predicted: Ints, classes: int) -> bool:
    """Return whether a score looks like the confidence in the predicted class.

    A confidence in percent looks like any measurement between 50 and 100, so a score whose median is above 1 must also
    be named like a probability.
    """
    step = len(score) // _ROWS_TO_TELL + 1
    is_fraction = np.median(score[::step]) <= 1
    return (is_fraction or read_name_hints(name).names_a_probability) and resembles_confidence(
        score[::step], predicted[::step], classes
    )


def changing_model(columns: ModelColumns, settings: Settings, **changes: bool) -> Settings:
    """Return the settings with a change made to the model that has these columns."""

    def keys(model: ModelColumns) -> list[str]:
        return [name_key(name) for name in model.columns]

    models = tuple(model.but(**changes) if keys(model) == keys(columns) else model for model in settings.setup.models)
    return settings.but(setup=settings.setup.but(models=models))


def _unscored_classes(
    column_of_class: dict[str, str], classes: Classes, labels: Labels, truth: Ints
) -> tuple[Finding, ...]:
    """Warn of true classes that have no score column, or ask for one where nothing works without it."""
    needed = [0] if classes.two_way else np.flatnonzero(np.bincount(truth)).tolist()
    lacking = [classes.names[place] for place in needed if classes.names[place] not in column_of_class]
    if not lacking:
        return ()
    if classes.two_way or len(column_of_class) < 2:
        text = Text(
            "There are score columns for {scored:q}, but none for {lacking:q}. Choose one for each class.",
            scored=list(column_of_class),
            lacking=lacking,
        )
        raise Question(text, "columns")
    text = Plural(
        "{n} row has a true class with no score column: {lacking:q}. It is still counted, and the mean AUC is that "
        "of the classes with a score.",
        "{n} rows have a true class with no score column: {lacking:q}. They are still counted, and the mean AUC is "
        "that of the classes with a score.",
        int(np.isin(truth, [classes.names.index(name) for name in lacking]).sum()),
        lacking=lacking,
    )
    spellings = zip(labels.columns[0].spellings.values, labels.spelling_codes[0].tolist(), strict=True)
    unscored_spellings = tuple(spelling for spelling, code in spellings if code >= 0 and labels.names[code] in lacking)
    remedy = Remedy(Text("Leave those rows out"), partial(_with_labels_missing, unscored_spellings))
    return (Finding("class_without_score", Severity.WARNING, text, remedy),)


def _with_labels_missing(spellings: tuple[str, ...], settings: Settings) -> Settings:
    """Return the settings with these spellings of labels taken as missing."""
    rules = settings.setup.labels
    return settings.with_labels(rules.but(missing=(*rules.missing, *spellings)))


def _check_range(columns: ModelColumns, confidence: Floats) -> None:
    """Ask about a few values that no confidence can be, and refuse a column that is full of them."""
    shares = as_shares(confidence)
    outside = (shares < 0) | (shares > 1)
    if not outside.any():
        return
    strays = [f"{value:.15g}" for value in np.unique(confidence[outside])[: _MOST_STRAYS + 1]]
    if len(strays) > _MOST_STRAYS:
        text = Text(
            "{score:q} cannot be a confidence: its values are not between 0 and 1, nor 0 and 100.",
            score=columns.score,
        )
        raise Question(text, "columns")
    text = Text(
        "{score:q} is the confidence in the predicted class, but it also holds {strays}, which no confidence can be.",
        score=columns.score,
        strays=strays,
    )
    codes = tuple((str(columns.score), stray) for stray in strays)
    options = " ".join(f"--missing {as_typed('='.join(code))}" for code in codes)
    raise Doubt(text, [Answer(Text("Leave those rows out"), partial(as_missing, codes), options)], "columns")


def _from_confidence(
    name: str, columns: ModelColumns, classes: Classes, predicted: Ints | None, confidence: Floats
) -> Predictions:
    """Convert the confidence in the predicted class to the positive class's score, given two classes."""
    if predicted is None:
        text = Text(
            "{score:q} is a confidence in the predicted class, so it needs the predicted column too.",
            score=columns.score,
        )
        raise Question(text, "columns")
    _check_range(columns, confidence)
    if not classes.two_way or classes.collapsed:
        text = Text(
            "{score:q} is the confidence in whichever class was predicted. With more than two classes "
            "it does not give each class's probability, so there is no ROC curve.",
            score=columns.score,
        )
        return Predictions(name, columns, predicted, findings=(Finding("score_is_confidence", Severity.NOTE, text),))
    whole, digits = (1, 15) if confidence.max() <= 1 else (100, 13)
    # Rounded so that 1 - 0.56 is the 0.44 that the user would type, and not 0.43999999999999995.
    # Class 0 is the positive one.
    score = np.where(predicted == 0, confidence, np.round(whole - confidence, digits))
    text = Text(
        "{score:q} is the confidence in whichever class was predicted. "
        "It was converted to the probability of {positive:q}.",
        score=columns.score,
        positive=classes.names[0],
    )
    finding = Finding("score_is_confidence", Severity.NOTE, text)
    return Predictions(name, columns, predicted, score, columns.score, findings=(finding,))
