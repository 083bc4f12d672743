"""Reading the markers (the predictor columns) of a logistic regression, and the rows that have them all.

`settings.markers` names them, or is None for every usable column. The user may have picked them from a ranking of
columns by AUC, which `settings.picked_from` lists. A substitute is a column of that ranking that was not picked. The
final regression never reads one, but each fold of a validation picks again, and may. It must need only one coefficient
(one term), so it is a number or has two categories.

A column is held in codes: 0 (MISSING) for an empty cell, and from 1 the category or the number's rank. A code of
`width` or more is a category that training never saw. The reference is the category that the others are set against.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from engine.base.array_types import Flags, Ints
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data.left_out import Exclusion, LeftOut
from engine.data.preparing.column_values import ColumnValues
from engine.data.table import Table, name_key
from engine.models.attributes import MISSING, EncodedColumn, EncodedTable, encode_like
from engine.models.labelled_rows import LabelledRows
from engine.models.training_data import TrainingData, read_training_data
from engine.settings import LogisticSettings, Setup

Labelled = TypeVar("Labelled", bound=LabelledRows)


@dataclass(frozen=True, eq=False)
class Markers:
    """The complete cases with their markers, and the columns that stand by or were of no use."""

    data: TrainingData  # its attributes are the markers, each category with its reference first
    substitutes: tuple[EncodedColumn, ...]
    constant: tuple[str, ...]  # the columns that were left out for having one value, or none


def read_markers(table: Table, settings: LogisticSettings, setup: Setup, checkpoint: Checkpoint) -> Markers:
    """Read the target and the markers, or raise a Problem unless there are two classes and a marker that varies.

    Markers with one value are dropped, and then the rows that lack any other marker, which leaves the complete cases.
    """
    data = read_training_data(table, _offering_the_ranking(table, settings), setup, checkpoint)
    _require_two_classes(data)
    if settings.markers is None:
        data = _without_dates(data, asked_for=_keys((*settings.included, *settings.as_categories)))
    picked = _keys(table.names if settings.markers is None else settings.markers)
    offered = [column for column in data.encoded.columns if name_key(column.attribute.name) in picked]
    varying = [column for column in offered if values_among(column, data.rows) > 1]
    if not varying:
        raise Problem(Text("There is no marker to combine. Choose columns whose values differ from row to row."))
    complete = without_gaps(data, varying)
    markers = [_with_reference_first(column, complete) for column in varying]
    substitutes = [column for column in data.encoded.columns if column not in offered and _is_one_term(column)]
    return Markers(
        replace(complete, encoded=EncodedTable(markers, len(table))),
        tuple(column for column in substitutes if values_among(column, complete.rows) > 1),
        tuple(column.attribute.name for column in offered if column not in varying),
    )


def without_gaps(data: Labelled, markers: Sequence[EncodedColumn]) -> Labelled:
    """Return the rows less those that lack a marker, each of which is put down to the first that it lacks."""
    gaps = [
        Exclusion("no_score", np.flatnonzero(~_is_usable(column)), partial(_why_left_out, column.attribute.name))
        for column in markers
    ]
    left_out = LeftOut.of(data.table, (*data.left_out.exclusions, *gaps))
    truth = data.truth.copy()
    truth[left_out.rows] = -1
    return replace(data, left_out=left_out, rows=data.rows[truth[data.rows] >= 0], truth=truth)


def values_among(column: EncodedColumn, rows: Ints) -> int:
    """Return how many different values a column has in some rows."""
    return int(np.count_nonzero(np.bincount(column.codes[rows[_is_usable(column)[rows]]])))


def _offering_the_ranking(table: Table, settings: LogisticSettings) -> LogisticSettings:
    """Return settings that read the markers and their substitutes, however much like ids they look, and no more."""
    if settings.markers is None:
        return settings
    wanted = _keys((*settings.markers, *settings.picked_from)) - _keys(settings.ignored)
    lacking = [name for name in settings.markers if not table.find(name)]  # for which reading then refuses the table
    return settings.but(
        ignored=tuple(name for name in table.names if name_key(name) not in wanted),
        included=(*lacking, *(name for name in table.names if name_key(name) in wanted)),
    )


def _without_dates(data: TrainingData, *, asked_for: set[str]) -> TrainingData:
    """Leave out the columns of dates. Each date would be a category, and no later case could be decided."""
    table = data.table
    categorical = (attribute.name for attribute in data.encoded.attributes if attribute.categories is not None)
    dated = [
        name
        for name in categorical
        if name_key(name) not in asked_for and ColumnValues(table, table.column(name), month_first=False).kind == "date"
    ]
    if not dated:
        return data
    kept = [column for column in data.encoded.columns if column.attribute.name not in dated]
    return replace(data, encoded=EncodedTable(kept, len(table)), unfit=data.unfit | dict.fromkeys(dated, "dates"))


def _require_two_classes(data: TrainingData) -> None:
    if len(data.classes) > 2:
        text = Text(
            "A logistic regression tells two classes apart, and {target:q} has {n}: {classes:q}. "
            "Merge them into two, or grow a tree.",
            target=data.target_name,
            n=len(data.classes),
            classes=data.classes,
        )
        raise Problem(text)


def _with_reference_first(column: EncodedColumn, data: TrainingData) -> EncodedColumn:
    """Return a column with only the categories that the rows have, the commonest first."""
    categories = column.attribute.categories
    if categories is None:
        return column
    sizes = np.bincount(column.codes[data.rows], data.counts, column.width)[1:]
    order = [place for place in np.argsort(-sizes, kind="stable").tolist() if sizes[place]]
    return encode_like(replace(column.attribute, categories=tuple(categories[place] for place in order)), data.table)


def _is_usable(column: EncodedColumn) -> Flags:
    """Flag the rows that have a finite number, or a category that the marker knows."""
    if column.attribute.categories is None:
        return np.asarray(np.isfinite(column.numbers)[column.codes])
    return np.asarray((column.codes != MISSING) & (column.codes < column.width))


def _is_one_term(column: EncodedColumn) -> bool:
    return column.attribute.categories is None or len(column.attribute.categories) == 2


def _why_left_out(marker: str, _row: int) -> Text:
    return Text("{column:q} has no usable value", column=marker)


def _keys(names: Sequence[str]) -> set[str]:
    """Return column names in the form in which they are compared."""
    return set(map(name_key, names))
