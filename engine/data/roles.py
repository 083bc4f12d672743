"""Check that the columns chosen as true class, prediction, count, subject and amount can serve as such.

A wrong choice would give meaningless metrics, so it is stopped here. The `Setup` holds the choices. A *count* is the
number of cases that a row stands for, a *subject* groups dependent rows (one patient's), and an *amount* is the sum at
stake. A `Problem` refuses the analysis, a `Question` asks for a choice, and their second argument names what to edit.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from engine.base.array_types import Ints
from engine.base.findings import Finding, Remedy, Severity
from engine.base.problems import Problem, Question
from engine.base.text import Text
from engine.data.guessing import truths_to_name
from engine.data.label_pairing import pairing_question
from engine.data.labels import Labels, label_key
from engine.data.table import Column, Table
from engine.settings import Setup
from engine.settings.columns import follow_columns

MOST_CLASSES = 2_000
_MOST_SPELLINGS = 10 * MOST_CLASSES  # past this, no merging of spellings could bring a column under the limit
_FEWEST_ROWS_OF_AN_IDENTIFIER = 10
_IDENTIFIER_SHARE = 0.9  # a column with more different values per row than this holds no classes
_MOST_UNKNOWN_LABELS = 20  # predicted labels that are no true class; more of them suggest a column of scores


def resolve_columns(table: Table, setup: Setup) -> Setup:
    """Return the set-up with each column named as the file spells it. Raise a Question if it is incomplete."""

    def spelt(name: str | None) -> str | None:
        return None if name is None else table.column(name).name

    models = tuple(follow_columns(model, spelt) for model in setup.identified().models if model.columns)
    setup = setup.but(truth=spelt(setup.truth), models=models)
    setup = setup.but(count=spelt(setup.count), subject=spelt(setup.subject), amount=spelt(setup.amount))
    if setup.truth is None:
        text = Text("Which column holds the true class? Choose among {names:q}.", names=truths_to_name(table, setup))
        raise Question(text, "columns")
    if not setup.models:
        text = Text(
            "No predicted or score column is chosen. Choose one, or grow a tree that predicts {truth:q}.",
            truth=setup.truth,
        )
        raise Question(text, "tree")
    if any(setup.truth in model.columns for model in setup.models):
        text = Text(
            "{column:q} is chosen both as the true class and as the model's answer. Change one of the two.",
            column=setup.truth,
        )
        raise Question(text, "columns")
    _check_case_columns(setup)
    return setup


def _check_case_columns(setup: Setup) -> None:
    """Refuse a count, a subject or an amount that has another role too. Only the amount may also be a score."""
    columns_with_a_role = [
        setup.truth,
        *{model.predicted for model in setup.models},
        setup.count,
        setup.subject,
        setup.amount,
    ]
    scores = {name for model in setup.models for name in model.score_columns}
    for name in filter(None, (setup.count, setup.subject, setup.amount)):
        if columns_with_a_role.count(name) > 1 or (name in scores and name != setup.amount):
            text = Text(
                "{column:q} already has another part, so it cannot also be the count, the subject or the amount. "
                "Choose another column.",
                column=name,
            )
            raise Problem(text)


def check_label_columns(table: Table, columns: Sequence[Column]) -> None:
    """Refuse identifiers and measurements before their labels are coded, which could take minutes.

    `columns` are the true column and then the predicted ones.
    """
    for column in columns:
        if column.has_more_values_than(_MOST_SPELLINGS):
            raise _too_many_classes(column)
    truth = columns[0]
    rows = len(table)
    values = len(truth.spellings.values)
    if rows >= _FEWEST_ROWS_OF_AN_IDENTIFIER and values > _IDENTIFIER_SHARE * rows:
        if values > MOST_CLASSES:
            raise _too_many_classes(truth)
        # A test with one row a class has as many values as rows too, but its answers name the same classes.
        if any(len(set(truth.spellings.values) & set(other.spellings.values)) > values / 2 for other in columns[1:]):
            return
        text = Text(
            "{column:q} has {values} different values in {rows} rows, so it holds identifiers or "
            "measurements, not classes. Choose the column with the true class.",
            column=truth.name,
            values=values,
            rows=rows,
        )
        raise Problem(text, "columns")


def check_labels_meet(labels: Labels, counts: Sequence[Ints], *, lenient: bool) -> Iterator[Finding]:
    """Refuse predicted labels that do not match the true ones, and yield a warning for a few unknown ones.

    `counts` holds the cases of each label in the true column, and then in each predicted one. With `lenient`, only too
    many classes are refused. Otherwise so is a predicted column that has very many unknown labels, or shares no label
    with the true one, or numbers the classes differently (1 and 2 for 0 and 1).
    """

    def names(flags: np.ndarray) -> list[str]:
        return [labels.names[code] for code in np.flatnonzero(flags)]

    is_true = counts[0] > 0
    for place, column in enumerate(labels.columns):
        if np.count_nonzero(np.sum(counts[: place + 1], axis=0)) > MOST_CLASSES:
            raise _too_many_classes(column)
    for place, (column, predicted) in enumerate(zip(labels.columns[1:], counts[1:], strict=True), 1):
        unknown = names((predicted > 0) & ~is_true)
        if not lenient and len(unknown) > max(_MOST_UNKNOWN_LABELS, int(is_true.sum())):
            text = Text(
                "{column:q} has {values} values that are not true classes, such as {example:q}. "
                "If it holds scores, choose it as the score column.",
                column=column.name,
                values=len(unknown),
                example=unknown[0],
            )
            raise Problem(text, "columns")
        if not lenient and not predicted[is_true].any():
            text = Text(
                "The true classes are {true:q}, but {column:q} says {predicted:q}. Say which label means which.",
                true=names(is_true),
                column=column.name,
                predicted=unknown,
            )
            raise pairing_question(text, labels, place)
        if not lenient and unknown and _coded_otherwise(names(is_true), names(predicted > 0)):
            text = Text(
                "The true classes are {true:q}, but {column:q} says {predicted:q}, so the two number the classes "
                "differently. Say which label means which. If one number means a different class in each column, "
                "correct one of them in the file.",
                true=sorted(names(is_true), key=_number),
                column=column.name,
                predicted=sorted(names(predicted > 0), key=_number),
            )
            raise Question(text, "labels")
        if unknown:
            text = Text(
                "{column:q} answers {labels:q}, which no row has as its true class. These answers count as wrong.",
                column=column.name,
                labels=unknown,
            )
            yield Finding("unknown_predicted_label", Severity.WARNING, text, Remedy(Text("Edit labels"), "labels"))


def _coded_otherwise(true: list[str], predicted: list[str]) -> bool:
    """Return whether two columns number the classes differently: from 0, from 1, or as -1 and 1."""
    first, second = (sorted(map(_number, names)) for names in (true, predicted))
    if len(first) != len(second) or len(first) < 2 or np.isnan([*first, *second]).any():
        return False
    counted = [list(range(start, start + len(first))) for start in (0, 1)]
    codings = [*counted, [-1, 1]]
    return first in codings and second in codings


def _number(label: str) -> float:
    """Return a label's value if it is a whole number, and else NaN."""
    key = label_key(label)
    return float(key) if re.fullmatch(r"-?[0-9]+", key) else np.nan


def _too_many_classes(column: Column) -> Problem:
    text = Text(
        "{column:q} has more than {limit} classes, which is the limit. It may hold identifiers or "
        "measurements. Choose a column of classes.",
        column=column.name,
        limit=MOST_CLASSES,
    )
    return Problem(text, "columns")
