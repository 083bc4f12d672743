"""The tested rows with each tree's answers in new columns, for an ordinary evaluation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from engine.array_types import Floats, Ints
from engine.data.arrays import from_numpy, from_texts
from engine.data.table import Column, Table, name_key
from engine.models.tree.validation_result import ValidationResult
from engine.settings import ModelColumns, TreeSettings
from engine.settings.tree import FIRST_ID

MOST_SCORED_CLASSES = 50


def as_table(
    spellings: Sequence[str], trees: Sequence[tuple[TreeSettings, ValidationResult]]
) -> tuple[Table, tuple[ModelColumns, ...]]:
    """The trees share their folds. Rows that were left out stay in, so that they can be listed as such."""
    settings, first = trees[0]
    validation, fold = first.validation, first.fold
    table, taken = validation.table, set(map(name_key, validation.table.names))
    shown = np.flatnonzero((fold >= 0) | (validation.truth[first.rows] < 0))
    first_id = free_name(FIRST_ID, set(taken))
    # The kept trees are named first, so that their names stay as more are grown.
    names = [free_name(own.title, taken) for own, _ in (*trees[1:], trees[0])]
    added, models = [], []
    for name, (own, validated) in zip([names.pop(), *names], trees, strict=True):
        added.append(coded_column(name, spellings, validated.predicted[shown]))
        scores = []
        if settings.validated_by != "loo" and len(validation.classes) <= MOST_SCORED_CLASSES:
            for label, chances in zip(validation.classes, _probabilities(validated)[shown].T, strict=True):
                added.append(_numbers(free_name(f"{name} p({label})", taken), chances))
                scores.append((label, added[-1].name))
        models.append(ModelColumns(name, class_scores=tuple(scores), id=own.id or first_id))
    if (folds := first.tested.shape[1]) > 1:
        numbers = [str(number + 1) for number in range(folds)]
        added.append(coded_column(free_name(f"{added[0].name} fold", taken), numbers, fold[shown]))
    if not np.array_equal(first.rows[shown], np.arange(len(table))):
        table = _with_own_counts(table.take(first.rows[shown]), first, shown)
    return replace(table, columns=(*table.columns, *added)), tuple(models)


def free_name(wanted: str, taken: set[str]) -> str:
    """A column name that is not among the taken keys, to which it is added."""
    name, number = wanted, 1
    while name_key(name) in taken:
        name = f"{wanted} ({(number := number + 1)})"
    taken.add(name_key(name))
    return name


def coded_column(name: str, values: Sequence[str], codes: Ints) -> Column:
    """Code -1 is an empty cell. The dictionary is in the order first seen, as a read column's is."""
    texts = from_texts([*values, ""]).take(from_numpy(np.where(codes < 0, len(values), codes)))
    return Column(name, pa.chunked_array([texts.dictionary_encode()]))


def _numbers(name: str, values: Floats) -> Column:
    return Column(name, pa.chunked_array([from_numpy(np.ascontiguousarray(values))]), has_decimal_point=True)


def _with_own_counts(table: Table, validated: ValidationResult, shown: Ints) -> Table:
    """The count of a row that was dealt over several folds is that of each piece."""
    validation = validated.validation
    if validation.setup.count is None or validation.cases.counts is None:
        return table
    counts = validated.by_piece(tuple(batch.cases for batch in validation.first_repeat), 0)
    counts = np.where(counts, counts, validation.cases.counts[validated.rows])[shown]
    old = table.column(validation.setup.count)
    new = Column(old.name, pa.chunked_array([from_numpy(counts).cast(pa.string())]))
    return replace(table, columns=tuple(new if column is old else column for column in table.columns))


def _probabilities(validated: ValidationResult) -> Floats:
    """Piece × class. A class that only the test file has gets 0."""
    grown = [batch.grown for batch in validated.validation.first_repeat]
    unknown = len(validated.validation.classes) - grown[0].nodes.counts.shape[1]
    chances = (np.pad(trees.nodes.probabilities(trees.reached), ((0, 0), (0, unknown))) for trees in grown)
    return validated.by_piece(tuple(chances), np.nan)
