"""Works out which class each score column belongs to, when the user picks such columns by hand.

A "family" is one model's set of score columns, one for each class, such as `p_cat`, `p_dog` and `p_bird`, or `p0`, `p1`
and `p2`. A "placing" pairs each class with its column.
"""

from collections.abc import Sequence
from dataclasses import replace

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.guessing.class_scores import (
    ClassScores,
    by_highest_mean,
    in_sorted_order,
    named_class_scores,
    numbered_families,
)
from engine.data.guessing.row_sample import RowSample, SampledColumn
from engine.data.table import Table
from engine.settings import Setup

Placing = tuple[tuple[str, str], ...]
"""Each class's label, with the name of its score column."""


def placings(table: Table, setup: Setup, predicted: str | None, names: Sequence[str]) -> list[Placing]:
    """Return the ways to give these columns to the classes, the likeliest first, or none if they are plain scores.

    Among three or more classes, picking one column of a family brings in the others.

    Names that contain the classes settle the matter. Otherwise each column goes to the class in whose rows it is
    highest on average, going by the `predicted` column. Failing that, two placings are offered: the same rule on the
    true classes, and the classes in sorted order.
    """
    if setup.truth is None:
        if len(names) > 1:
            raise Problem(Text("Choose the true class first, so that each score can be given its class."))
        return []
    classes = RowSample(replace(table, columns=(table.column(setup.truth),)), setup.labels).columns[0].classes
    if len(names) == 1 and len(classes) <= 2:
        return []
    near = names if len(names) > 1 else _neighbours(table, names[0], len(classes))
    wanted = set(map(table.column, filter(None, (*near, setup.truth, predicted))))
    narrowed = replace(table, columns=tuple(column for column in table.columns if column in wanted))
    sample = RowSample(narrowed, setup.labels)
    truth = sample.column(setup.truth)
    chosen = [sample.column(name) for name in names]
    if named := _holding(named_class_scores(sample, classes), chosen):
        return [_placing(named)]
    family = _holding(numbered_families(sample, len(classes)), chosen) if len(classes) > 1 else None
    if family is None and len(names) > 1 and len(classes) > 2:
        family = _as_family(chosen, truth)
    if family is None:
        return []
    if predicted and (by_answers := by_highest_mean(family, sample.column(predicted), classes)):
        return [_placing(by_answers)]
    orders = (by_highest_mean(family, truth, classes), in_sorted_order(family, truth))
    return list(dict.fromkeys(_placing(order) for order in orders if order))


def _neighbours(table: Table, name: str, classes: int) -> Sequence[str]:
    """Return the columns near enough to be of one set with this one, even if another column stands between each two."""
    names = table.names
    place = names.index(table.column(name).name)
    return names[max(0, place - 2 * classes) : place + 2 * classes]


def _holding(families: Sequence[ClassScores], chosen: Sequence[SampledColumn]) -> ClassScores | None:
    """Return the first family that includes all the chosen columns, or None."""
    return next((family for family in families if set(chosen) <= set(family.columns.values())), None)


def _as_family(chosen: Sequence[SampledColumn], truth: SampledColumn) -> ClassScores:
    """Take the columns as one score a class, or refuse them if they cannot be."""
    if words := [column.name for column in chosen if column.numbers is None]:
        text = Text("{column:q} holds no numbers, so it cannot be a score. Choose another column.", column=words[0])
        raise Problem(text)
    if len(chosen) != len(truth.classes):
        text = Text(
            "{columns} columns are selected, but {truth:q} has {classes} classes. Select one score for each class.",
            columns=len(chosen),
            truth=truth.name,
            classes=len(truth.classes),
        )
        raise Problem(text)
    return ClassScores(chosen[0].name_hints, {str(place): column for place, column in enumerate(chosen)})


def _placing(family: ClassScores) -> Placing:
    return tuple((label, column.name) for label, column in family.columns.items())
