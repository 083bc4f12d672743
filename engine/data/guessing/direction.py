"""Which class a score rises with, judged by its name and the predictions. The true classes never decide it.

A file may hold P(healthy) while the positive class (the one "looked for") is "sick". Read as it is, that score would
turn the ROC curve upside down. Choosing the direction that fits the true classes best would flatter the model, so only
the score's name and the model's predicted classes (its "answers") count as evidence.

A "lone" score is a model's single score column, as opposed to one column for each class. A confidence is the
probability of whichever class was predicted, and so has no direction. A `place` is an index into `truth.classes`.
"""

import numpy as np

from engine.base.findings import Finding, Severity
from engine.base.text import Text
from engine.data.guessing.agreement import auc_by_label, complete_rows, cutoff_fit
from engine.data.guessing.models import is_named_score
from engine.data.guessing.names import is_plain_score_name
from engine.data.guessing.row_sample import RowSample, SampledColumn, comparison_key
from engine.data.labels import LabelFinder, code_labels
from engine.data.positive import guess_positive, positive_by_words, without_index, words_of
from engine.data.table import Table
from engine.settings import ModelColumns, Setup

_FEWEST_OF_A_CLASS = 3  # with fewer, they may lie at either end by luck
_FEWEST_ROWS = 8
_LEAST_CUTOFF_FIT = 0.9  # 1 if a cut-off reproduces every answer; a few may have been changed by hand
_LEAST_AUC = 0.98  # of the score for telling the rows where one class is predicted from all the others


def class_rising_with_score(sample: RowSample, truth: SampledColumn, model: ModelColumns) -> tuple[int, Text] | None:
    """Return the index of the one of two classes that a lone score rises with and how that is known, or None."""
    if model.score is None or model.is_confidence or len(truth.classes) != 2:
        return None
    score = sample.column(model.score)
    if model.predicted is not None:
        place = _predicted_when_high(sample, truth, sample.column(model.predicted), score)
        if place is not None:
            return place, Text("it gives the answers in {column:q}", column=model.predicted)
    place = _named_class(sample, truth, score)
    return None if place is None else (place, Text("its name"))


def with_direction(sample: RowSample, truth: SampledColumn, setup: Setup) -> tuple[Setup, tuple[Finding, ...]]:
    """Return the set-up with its score facing the class looked for, and a note of any change.

    Nothing changes if the score rises with the positive class, or if its direction is unknown. If it rises with the
    other class, it is reversed. But where neither the user nor the labels' wording chose the positive class, the
    score's class becomes the positive one instead.
    """
    model = setup.models[0]
    if len(truth.classes) > 2:
        return _with_scored_class_as_positive(sample, truth, setup)
    if (scored := class_rising_with_score(sample, truth, model)) is None or scored[0] == positive_place(truth, setup):
        return setup, ()
    place, reason = scored
    message_fields = {
        "score": model.score,
        "own": truth.classes[place],
        "other": truth.classes[1 - place],
        "reason": reason,
    }
    if setup.positive is None and positive_by_words(truth.classes) is None:
        text = Text("{score:q} rises with {own:q} ({reason}), so that is the positive class.", **message_fields)
        setup = setup.but(positive=truth.classes[place])
    else:
        text = Text(
            "{score:q} rises with {own:q} ({reason}), so a lower score was taken to mean {other:q}.", **message_fields
        )
        setup = setup.with_model(0, model.but(lower_is_positive=True))
    return setup, (Finding("score_of_other_class", Severity.NOTE, text),)


def is_of_other_class(table: Table, setup: Setup, model: ModelColumns, earlier_positive: str | None) -> bool:
    """Return whether the model's score, as it is read, points to the one of two classes that is not looked for.

    The score's class is taken from the predictions or its name if they tell it. Otherwise it is `earlier_positive`, the
    class that was looked for before. If that is None too, a column named as a score belongs to the default positive
    class, and a plain measurement, which may run either way, belongs to no class.
    """
    if model.score is None or model.is_confidence:
        return False
    sample = RowSample(table, setup.labels)
    truth = sample.column(str(setup.truth))
    if scored := class_rising_with_score(sample, truth, model):
        scored_place = 1 - scored[0] if model.lower_is_positive else scored[0]
        return scored_place != positive_place(truth, setup)
    if earlier_positive is None and not is_named_score(sample.column(model.score)):
        return False
    return positive_place(truth, setup.but(positive=earlier_positive)) != positive_place(truth, setup)


def class_among_many(sample: RowSample, truth: SampledColumn, model: ModelColumns) -> str | None:
    """Return the one of three or more classes that is predicted just where a lone score is high."""
    if model.score is None or model.predicted is None or model.is_confidence:
        return None
    aucs = auc_by_label(sample.column(model.score), sample.column(model.predicted))
    high = [label for label, auc in aucs.items() if auc >= _LEAST_AUC]
    place = LabelFinder(truth.classes, sample.rules)(high[0]) if high else None
    return None if place is None else truth.classes[place]


def class_of_probability(table: Table, setup: Setup, score: str) -> str | None:
    """Return the true class whose rows are highest in the score, if the score is a probability. It is only offered."""
    sample = RowSample(table, setup.labels)
    column = sample.column(score)
    if not (column.is_probability or sample.is_share(column)):
        return None
    aucs = auc_by_label(column, sample.column(str(setup.truth)))
    return max(aucs, key=aucs.__getitem__, default=None)


def _with_scored_class_as_positive(
    sample: RowSample, truth: SampledColumn, setup: Setup
) -> tuple[Setup, tuple[Finding, ...]]:
    """Among three or more classes, look for the one that a lone score rises with, unless the user chose."""
    scored_class = class_among_many(sample, truth, setup.models[0])
    if (
        scored_class is None
        or setup.positive is not None
        or scored_class == truth.classes[positive_place(truth, setup) or 0]
    ):
        return setup, ()
    reason = Text("it gives the answers in {column:q}", column=setup.models[0].predicted)
    text = Text(
        "{score:q} rises with {own:q} ({reason}), so that is the positive class.",
        score=setup.models[0].score,
        own=scored_class,
        reason=reason,
    )
    return setup.but(positive=scored_class), (Finding("score_of_other_class", Severity.NOTE, text),)


def positive_place(truth: SampledColumn, setup: Setup) -> int | None:
    """Return the index among the true classes of the chosen or the guessed positive one."""
    if setup.positive is not None:
        return LabelFinder(truth.classes, setup.labels)(setup.positive)
    labels = code_labels([truth.full_column], setup.labels)
    spellings = truth.full_column.spellings.counts
    counts = [int(spellings[labels.spelling_codes[0] == labels.names.index(name)].sum()) for name in truth.classes]
    return guess_positive(
        truth.classes, counts, [model.score for model in setup.models if model.score is not None]
    ).index


def _predicted_when_high(
    sample: RowSample, truth: SampledColumn, prediction: SampledColumn, score: SampledColumn
) -> int | None:
    """Return the index of the class that is predicted where the score is high, if a cut-off gives the answers."""
    values, predicted = complete_rows(score, prediction)
    if len(values) < _FEWEST_ROWS or cutoff_fit(prediction, score) < _LEAST_CUTOFF_FIT:
        return None
    if np.bincount(predicted).min() < _FEWEST_OF_A_CLASS:
        return None
    places = [LabelFinder(truth.classes, sample.rules)(name) for name in prediction.coded.names]
    high_code = int(np.median(values[predicted == 1]) > np.median(values[predicted == 0]))
    return places[high_code] if set(places) == {0, 1} else None


def _named_class(sample: RowSample, truth: SampledColumn, score: SampledColumn) -> int | None:
    """Return the index of the class that a score's name gives, or None.

    The name must hold the words of exactly one class, and otherwise only words for a score or from the true column's
    name. So `prob_no` names the class "no", and `prob_no_show` does not. A label of one character counts only for a
    probability with no similarly named column, since `prob_0` beside `prob_1` may be a model's number.
    """
    words = score.name_hints.words
    named = []
    for place, name in enumerate(truth.classes):
        for label in {words_of(without_index(name)), (comparison_key(name),)}:
            rest = _words_without(label, words)
            if not label or rest is None or not set(label).isdisjoint(truth.name_hints.words):
                continue
            is_short = len("".join(label)) == 1
            if is_short and (not score.is_probability or _has_siblings(sample, score)):
                continue
            if is_plain_score_name([word for word in rest if word not in truth.name_hints.words]):
                named.append(place)
    return named[0] if len(set(named)) == 1 else None


def _words_without(label: tuple[str, ...], words: tuple[str, ...]) -> tuple[str, ...] | None:
    """Return the words without the first occurrence of the label's, or None if they do not hold it."""
    for start in range(len(words)):
        stop = start + len(label)
        if words[start:stop] == label:
            return words[:start] + words[stop:]
    return None


def _has_siblings(sample: RowSample, score: SampledColumn) -> bool:
    """Return whether another column of numbers has the same name but for its last word."""
    return any(
        column is not score and column.name_hints.words[:-1] == score.name_hints.words[:-1]
        for column in sample.number_columns
    )
