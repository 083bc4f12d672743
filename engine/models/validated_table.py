"""The tested rows with each fitted model's answers in new columns, so that an ordinary evaluation can judge them.

A model named Tree, cross-validated on two classes, adds these to the user's columns:

    Tree  Tree p(sick)  Tree p(well)  Tree fold
    sick  0.8           0.2           3

Where some rows are copies of others, "Tree original" numbers their groups, so that each counts as one subject.

The table has one row for each *piece*. A piece is a row of the file or, where a row counts several cases, those of them
that one fold tested. `shown` indexes the pieces to write: those tested, and those left out for what they lack. The
first model is the current one, and the rest are earlier ones that the user kept for comparison.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from engine.base.array_types import Floats, Ints
from engine.base.text import Text
from engine.data.arrays import from_numpy, from_texts
from engine.data.table import Absence, Column, Table, name_key
from engine.models.validation_result import ValidationResult
from engine.settings import ModelColumns
from engine.settings.learning import LearningSettings

MOST_SCORED_CLASSES = 50  # with more classes than this, no columns of probabilities are written


class ValidatedTable(NamedTuple):
    table: Table
    models: tuple[ModelColumns, ...]  # the columns of each model's answers
    subject: str | None  # the column of the independent units: the user's subjects, or else the groups of copies


def validated_table(models: Sequence[tuple[LearningSettings, ValidationResult[Any]]]) -> ValidatedTable:
    """Write out the first repeat of models that share their folds. Rows that were left out stay, to be listed."""
    first = models[0][1]
    data = first.validation.data
    shown = first.shown
    file_names = set(map(name_key, data.table.names))
    taken_names = set(file_names)
    # The kept models are named first, so that their names stay as more are fitted.
    kept_names = [free_name(settings.title, taken_names) for settings, _ in models[1:]]
    names = [free_name(models[0][0].title, taken_names), *kept_names]
    added_columns: list[Column] = []
    model_columns = []
    for name, (settings, validated) in zip(names, models, strict=True):
        scores = _score_columns(name, validated, shown, taken_names)
        answers = coded_column(name, data.spellings, validated.predicted[shown])
        added_columns += [replace(answers, absences=_gaps(validated, shown)), *scores.values()]
        class_scores = tuple((label, column.name) for label, column in scores.items())
        identity = settings.id or free_name(settings.default_id, set(file_names))
        model_columns.append(ModelColumns(name, class_scores=class_scores, id=identity))
    if (folds := first.tested.shape[1]) > 1:
        numbers = [str(number + 1) for number in range(folds)]
        wording = Text("{model} fold", model=names[0])
        fold = coded_column(free_name(str(wording), taken_names), numbers, first.fold[shown])
        added_columns.append(replace(fold, wording=wording))
    subject = data.setup.subject
    if copies := first.validation.separation.copies:
        subject = free_name(f"{names[0]} original", taken_names)
        groups = np.full(len(data.table), -1)
        groups[data.rows] = first.validation.separation.design.subjects
        numbers = [str(number + 1) for number in range(int(copies.groups.max()) + 1)]
        added_columns.append(coded_column(subject, numbers, groups[first.rows[shown]]))
    table = data.table
    if not np.array_equal(first.rows[shown], np.arange(len(table))):
        table = _with_counts_of_pieces(table.take(first.rows[shown]), first, shown)
    return ValidatedTable(replace(table, columns=(*table.columns, *added_columns)), tuple(model_columns), subject)


def free_name(wanted: str, taken: set[str]) -> str:
    """Return a column name that is not among the taken keys, and add it to them."""
    name = wanted
    number = 1
    while name_key(name) in taken:
        number += 1
        name = f"{wanted} ({number})"
    taken.add(name_key(name))
    return name


def coded_column(name: str, values: Sequence[str], codes: Ints) -> Column:
    """Return a column in which code -1 is an empty cell. Its dictionary is in the order first seen, as a file's is."""
    texts = from_texts([*values, ""]).take(from_numpy(np.where(codes < 0, len(values), codes)))
    return Column(name, pa.chunked_array([texts.dictionary_encode()]))


def _gaps(validated: ValidationResult[Any], shown: Ints) -> tuple[Absence, ...]:
    """Return why some rows have no answer, where that is because they lack something that the model needs."""
    return tuple(
        Absence(np.isin(validated.rows[shown], exclusion.rows), exclusion.reason(int(exclusion.rows[0])))
        for exclusion in validated.validation.data.left_out.exclusions
        if exclusion.cause == "no_score"
    )


def _score_columns(name: str, validated: ValidationResult[Any], shown: Ints, taken: set[str]) -> dict[str, Column]:
    """Return the column of each class's probability. Leave-one-out has none, since its scores are biased."""
    validation = validated.validation
    classes = validation.data.classes
    if validation.plan.method == "loo" or len(classes) > MOST_SCORED_CLASSES:
        return {}
    if (probabilities := validated.probabilities()) is None:
        return {}
    return {
        label: _number_column(free_name(f"{name} p({label})", taken), values)
        for label, values in zip(classes, probabilities[shown].T, strict=True)
    }


def _number_column(name: str, values: Floats) -> Column:
    return Column(name, pa.chunked_array([from_numpy(np.ascontiguousarray(values))]), has_decimal_point=True)


def _with_counts_of_pieces(table: Table, validated: ValidationResult[Any], shown: Ints) -> Table:
    """Give each piece of a row that several folds tested its own count, in place of the whole row's."""
    data = validated.validation.data
    if data.setup.count is None or data.design.counts is None:
        return table
    counts = validated.by_piece([batch.cases for batch in validated.validation.first_repeat], 0)
    # A piece that was not tested has a count of 0 so far, and keeps its row's.
    counts = np.where(counts, counts, data.design.counts[validated.rows])[shown]
    old = table.column(data.setup.count)
    new = Column(old.name, pa.chunked_array([from_numpy(counts).cast(pa.string())]))
    return replace(table, columns=tuple(new if column is old else column for column in table.columns))
