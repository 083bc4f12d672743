"""What a model learns from: the rows that have a class, and the columns worth learning from (its attributes).

The tree and the logistic regression both read their table here. The target is the column of true classes. Every other
column is an attribute unless the user ignored it or it is *unfit*: it looks like an id, the file marks it as a remark
(meta), or it has the role of counting the cases or naming the subjects.

An attribute is held in codes: 0 (MISSING) for an empty cell, and from 1 the category or the number's rank. So the ages
40, 25, none, 40 have the codes 2, 1, 0, 2, and `numbers`, by code, is NaN, 25, 40. `width` is the count of codes.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Literal

import numpy as np

from engine.base.array_types import Ints
from engine.base.finding_codes import FindingCode
from engine.base.findings import Finding, Remedy, Severity
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Plural, Text
from engine.data.case_columns import read_case_columns
from engine.data.preparing.column_values import ColumnValues
from engine.data.table import Column, Table
from engine.models.attribute_rules import rule_findings, rules_for, spelling_findings
from engine.models.attributes import (
    MISSING,
    EncodedColumn,
    EncodedTable,
    as_categories,
    as_numbers,
    encode_like,
    is_identifier,
    require_columns,
)
from engine.models.labelled_rows import AttributeCodes, LabelledRows, has_a_role, read_labels, read_training_rows
from engine.settings import LabelRules, Settings, Setup
from engine.settings.learning import LearningSettings

# Rules of thumb for how many different numbers a target may have and still be taken as classes.
_FEW_VALUES = 5
_MOST_FRACTIONAL_CLASSES = 10
_MOST_WHOLE_CLASSES = 30

Unfit = Literal["identifier", "meta", "role", "dates"]
"""Why a column is no attribute unless the user asks for it. A count or a subject's id (`role`) never is."""


@dataclass(frozen=True)
class AttributeKind:
    """How a model takes a column unless it is told otherwise."""

    is_number: bool
    unfit: Unfit | None
    values: int  # how many different ones


@dataclass(frozen=True, eq=False)
class TrainingData(LabelledRows):
    """Labelled rows with their attributes in codes."""

    encoded: EncodedTable
    unfit: dict[str, Unfit]  # the columns left out without being asked

    def attribute_codes(self, other: Table | None = None) -> list[AttributeCodes]:
        if other is not None:
            require_columns(other, [attribute.name for attribute in self.encoded.attributes])
        return [
            AttributeCodes(
                column.attribute.name,
                column.codes if other is None else _in_codes_of(column, other),
                column.numbers if column.attribute.categories is None else None,
            )
            for column in self.encoded.columns
        ]


def read_training_data(table: Table, settings: LearningSettings, setup: Setup, checkpoint: Checkpoint) -> TrainingData:
    """Read the target and the attributes, or raise a Problem if there is nothing to learn or to learn from."""
    ignored, included, categorical = (
        {table.column(name).name for name in names}
        for names in (settings.ignored, settings.included, settings.as_categories)
    )
    target = table.column(settings.target)
    if target.name not in categorical and not has_a_role(target, setup):
        _refuse_continuous(table, target, setup)
    labelled = read_training_rows(table, target.name, setup)
    columns = []
    unfit = {}
    for place, column in enumerate(table.columns):
        checkpoint(Text("Reading the attributes"), place / len(table.columns))
        if column is target or column.name in ignored or has_a_role(column, setup):
            continue
        rules = rules_for(column, settings, labelled.target)
        coded, why_unfit = _encode_and_check(table, column, rules, labelled.rows, labelled.counts)
        if why_unfit and column.name not in included:
            unfit[column.name] = why_unfit
        else:
            columns.append(as_categories(column, rules) if column.name in categorical else coded)
    _require_an_attribute(table, target, columns, unfit, labelled.rows)
    shared = {field.name: getattr(labelled, field.name) for field in fields(labelled)}
    return TrainingData(**shared, encoded=EncodedTable(columns, len(table)), unfit=unfit)


def column_kinds(
    table: Table, settings: LearningSettings, setup: Setup, checkpoint: Checkpoint
) -> dict[str, AttributeKind]:
    """Return how a model takes each column unless it is told otherwise."""
    target, design, left_out = read_labels(table, settings.target, setup)
    rows = left_out.used_rows()
    kinds = {}
    counts = design.take(rows).counts
    for place, column in enumerate(table.columns):
        checkpoint(Text("Reading the attributes"), place / len(table.columns))
        rules = setup.labels if column is target.columns[0] else rules_for(column, settings, target)
        coded, why_unfit = _encode_and_check(table, column, rules, rows, counts)
        is_number = coded.attribute.categories is None
        if why_unfit == "identifier" and ColumnValues(table, column, month_first=False).kind == "date":
            why_unfit = "dates"
        unfit = "role" if has_a_role(column, setup) else why_unfit
        kinds[column.name] = AttributeKind(is_number, unfit, coded.width - 1)
    return kinds


def training_data_findings(data: TrainingData, test: EncodedTable | None) -> Iterator[Finding]:
    """Yield what was changed or left out while reading the training rows, and a test file's attributes."""
    columns = (*data.encoded.columns, *(test.columns if test else ()))
    yield from spelling_findings(data.target, [column.labels for column in columns if column.labels is not None])
    yield from rule_findings(data.target, data.table, data.encoded.attributes)
    for column in columns:
        yield from column.findings
    yield from _unfit_findings({name: why for name, why in data.unfit.items() if not data.table.column(name).is_origin})
    if len(data.left_out):
        text = Plural(
            "The model did not learn from {n} row of {file}: {reasons}.",
            "The model did not learn from {n} rows of {file}: {reasons}.",
            len(data.left_out),
            file=data.table.name,
            reasons=data.left_out.reasons(),
        )
        # With a test file, the rows on show are that file's.
        remedy = None if test else Remedy(Text("List them"), "left_out")
        yield replace(data.left_out.finding(counts=data.design.counts), text=text, remedy=remedy)


def _in_codes_of(known: EncodedColumn, table: Table) -> Ints:
    """Return another table's column in the codes of a known one, where even a number keeps its code.

    A number that the known column lacks gets the code `width`, past them all.
    """
    column = encode_like(known.attribute, table)
    if known.attribute.categories is not None:
        return column.codes
    places = np.searchsorted(known.numbers[1:], column.numbers) + 1
    codes = np.where(known.numbers.take(places, mode="clip") == column.numbers, places, known.width)
    codes[MISSING] = MISSING
    return np.asarray(codes[column.codes])


def _refuse_continuous(table: Table, target: Column, setup: Setup) -> None:
    if _is_continuous(table, target, setup):
        text = Text(
            "{target:q} holds continuous numbers, and the model predicts classes. Choose a column of classes "
            "as the target, or group the numbers into ranges first.",
            target=target.name,
        )
        raise Problem(text, "tree")


def _is_continuous(table: Table, column: Column, setup: Setup) -> bool:
    """Tell whether a column's numbers are too many and too varied to be the codes of classes.

    A few values never are. More are if they are over half as many as the cases. Short of that, the limit is lower for
    fractions than for whole numbers, and there is none for an unbroken count from 0 or 1.
    """
    if not column.has_more_values_than(_FEW_VALUES) or (coded := as_numbers(table, column, setup.labels)) is None:
        return False
    values = coded.numbers[1:]
    cases = read_case_columns(table, setup).design.tally(coded.codes)[1:].sum()
    if len(values) > max(_FEW_VALUES, cases / 2):
        return True
    if (values != np.round(values)).any():
        return len(values) > _MOST_FRACTIONAL_CLASSES
    numbered_classes = values[0] in (0, 1) and values[-1] - values[0] == len(values) - 1
    return len(values) > _MOST_WHOLE_CLASSES and not numbered_classes


def _encode_and_check(
    table: Table, column: Column, rules: LabelRules, rows: Ints, counts: Ints | None
) -> tuple[EncodedColumn, Unfit | None]:
    """Return a column in codes, and why it is no attribute if it is none."""
    coded = as_numbers(table, column, rules) or as_categories(column, rules)
    if column.role == "meta":
        return coded, "meta"
    return coded, "identifier" if is_identifier(coded, rows, counts) else None


def _unfit_findings(unfit: dict[str, Unfit]) -> Iterator[Finding]:
    """Yield one note for each reason to leave columns out, with a button that takes them in anyway."""
    for why in dict.fromkeys(unfit.values()):
        names = tuple(name for name in unfit if unfit[name] == why)
        if why == "identifier":
            text = Plural(
                "{names:q} was left out of the model: its values mostly differ, like names or codes, "
                "so it would fit these rows and few new ones.",
                "{names:q} were left out of the model: their values mostly differ, like names or codes, "
                "so they would fit these rows and few new ones.",
                len(names),
                names=names,
            )
        elif why == "dates":
            text = Plural(
                "{names:q} was left out of the model: it holds dates, and new cases will have other ones.",
                "{names:q} were left out of the model: they hold dates, and new cases will have other ones.",
                len(names),
                names=names,
            )
        else:
            text = Plural(
                "{names:q} was left out of the model: it is a remark about each row (meta), and no attribute.",
                "{names:q} were left out of the model: they are remarks about each row (meta), and no attributes.",
                len(names),
                names=names,
            )
        code: FindingCode = "meta_ignored" if why == "meta" else "identifier_ignored"
        yield Finding(code, Severity.NOTE, text, Remedy(Text("Use anyway"), partial(_including, names)))


def _including(names: tuple[str, ...], settings: Settings) -> Settings:
    learning = settings.learning
    return settings.with_learning(learning and learning.but(included=(*learning.included, *names)))


def _require_an_attribute(
    table: Table, target: Column, columns: list[EncodedColumn], unfit: dict[str, Unfit], rows: Ints
) -> None:
    """Raise a Problem that says why, unless some attribute varies over the used rows."""
    if any(np.ptp(column.codes[rows]) for column in columns):
        return
    if unfit:
        text = Text(
            "There is no usable attribute to learn {target:q} from. Columns of names or codes that mostly differ, "
            "and those marked as meta, are left out: {names:q}. Add or tick a column that describes the rows.",
            target=target.name,
            names=list(unfit),
        )
    elif columns:
        text = Text(
            "There is no usable attribute to learn {target:q} from: every row has the same value in "
            "{names:q}. Add or tick a column that tells the rows apart.",
            target=target.name,
            names=[column.attribute.name for column in columns],
        )
    else:
        text = Text(
            "There is no attribute to learn {target:q} from: {file} has no other column, or all are left "
            "out. Add or tick at least one.",
            target=target.name,
            file=table.name,
        )
    raise Problem(text, "tree")
