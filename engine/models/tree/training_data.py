"""What a tree learns from: the rows that have a class, and the columns worth asking about."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np

from engine.array_types import Ints
from engine.data.case_columns import CaseColumns
from engine.data.labels import Labels
from engine.data.left_out import LeftOut
from engine.data.table import Column, Table, name_key
from engine.findings import Finding, Remedy, Severity
from engine.models.tree.attribute_rules import rule_findings, rules_for, spelling_findings
from engine.models.tree.attributes import EncodedColumn, EncodedTable, as_categories, as_numbers, is_identifier
from engine.models.tree.target import number_classes, read_labels, read_target
from engine.problems import Problem
from engine.progress import Checkpoint
from engine.settings import LabelRules, Settings, Setup, TreeSettings
from engine.text import Plural, Text

Unfit = Literal["identifier", "meta", "role"]
"""Why a column is no attribute unless the user asks for it. A count or a subject's id (`role`) never is."""


@dataclass(frozen=True)
class AttributeKind:
    is_number: bool
    unfit: Unfit | None
    values: int  # how many different ones


@dataclass(frozen=True, eq=False)
class TrainingData:
    table: Table
    setup: Setup  # see `tree_setup`
    columns: CaseColumns  # by row of the table
    target: Labels
    classes: tuple[str, ...]  # in the order first seen
    spellings: tuple[str, ...]  # each class as the file has it, before any renaming
    left_out: LeftOut
    rows: Ints  # the others
    truth: Ints  # the class of every row of the table; -1 where it is left out
    encoded: EncodedTable
    unfit: dict[str, Unfit]  # the columns left out without being asked

    @cached_property
    def counts(self) -> Ints | None:
        """Of the rows used."""
        return None if self.columns.counts is None else self.columns.counts[self.rows]

    @cached_property
    def cases(self) -> int:
        """How many there are in the rows used. Rows are places in the table; cases are what is counted."""
        return len(self.rows) if self.counts is None else int(self.counts.sum())

    @property
    def target_name(self) -> str:
        return self.target.columns[0].name


def tree_setup(setup: Setup) -> Setup:
    """All that a tree reads of a set-up."""
    return Setup(labels=setup.labels, count=setup.count, subject=setup.subject, amount=setup.amount)


def read_training_data(table: Table, settings: TreeSettings, setup: Setup, checkpoint: Checkpoint) -> TrainingData:
    ignored, included, categorical = (
        {table.column(name).name for name in names}
        for names in (settings.ignored, settings.included, settings.as_categories)
    )
    column = table.column(settings.target)
    target, cases, left_out = read_target(table, column, setup, column.name in categorical)
    rows = left_out.used_rows()
    counts = cases.among(rows).counts
    used, truth = number_classes(target, rows, len(rows) if counts is None else counts.sum())
    columns = []
    unfit = {}
    for place, other in enumerate(table.columns):
        checkpoint(Text("Reading the attributes"), place / len(table.columns))
        if other is column or other.name in ignored or _has_a_role(other, setup):
            continue
        own = rules_for(other, settings, target)
        coded, why = _taken(table, other, own, rows, counts)
        if why and other.name not in included:
            unfit[other.name] = why
        else:
            columns.append(as_categories(other, own) if other.name in categorical else coded)
    _require_an_attribute(table, column, columns, unfit, rows)
    written = dict(zip(target.spelling_codes[0].tolist(), column.spellings.values, strict=True))
    classes, spellings = tuple(target.names[code] for code in used), tuple(written[code] for code in used)
    encoded = EncodedTable(columns, len(table))
    return TrainingData(table, setup, cases, target, classes, spellings, left_out, rows, truth, encoded, unfit)


def column_kinds(
    table: Table, settings: TreeSettings, setup: Setup, checkpoint: Checkpoint
) -> dict[str, AttributeKind]:
    """How a tree takes each column unless it is told otherwise."""
    target, cases, left_out = read_labels(table, settings.target, setup)
    rows, kinds = left_out.used_rows(), {}
    counts = cases.among(rows).counts
    for place, column in enumerate(table.columns):
        checkpoint(Text("Reading the attributes"), place / len(table.columns))
        own = setup.labels if column is target.columns[0] else rules_for(column, settings, target)
        coded, why = _taken(table, column, own, rows, counts)
        is_number = coded.attribute.categories is None
        unfit = "role" if _has_a_role(column, setup) else why
        kinds[column.name] = AttributeKind(is_number, unfit, coded.width - 1)
    return kinds


def training_data_findings(data: TrainingData, test: EncodedTable | None) -> Iterator[Finding]:
    columns = (*data.encoded.columns, *(test.columns if test else ()))
    yield from spelling_findings(data.target, [column.labels for column in columns if column.labels is not None])
    yield from rule_findings(data.target, data.table, data.encoded.attributes)
    for column in columns:
        yield from column.findings
    yield from _unfit_findings({name: why for name, why in data.unfit.items() if not data.table.column(name).is_origin})
    if len(data.left_out):
        text = Plural(
            "The tree did not learn from {n} row of {file}: {reasons}.",
            "The tree did not learn from {n} rows of {file}: {reasons}.",
            len(data.left_out),
            file=data.table.name,
            reasons=data.left_out.reasons(),
        )
        # With a test file, the rows on show are that file's.
        yield Finding("rows_skipped", Severity.WARNING, text, None if test else Remedy(Text("List them"), "left_out"))


def _has_a_role(column: Column, setup: Setup) -> bool:
    return any(name is not None and name_key(name) == name_key(column.name) for name in (setup.count, setup.subject))


def _taken(
    table: Table, column: Column, rules: LabelRules, rows: Ints, counts: Ints | None
) -> tuple[EncodedColumn, Unfit | None]:
    coded = as_numbers(table, column, rules) or as_categories(column, rules)
    if column.role == "meta":
        return coded, "meta"
    return coded, "identifier" if is_identifier(coded, rows, counts) else None


def _unfit_findings(unfit: dict[str, Unfit]) -> Iterator[Finding]:
    for why in dict.fromkeys(unfit.values()):
        names = tuple(name for name in unfit if unfit[name] == why)
        if why == "identifier":
            text = Plural(
                "{names:q} was left out of the tree: its values mostly differ, like names or codes, "
                "so a split on it would fit these rows and few new ones.",
                "{names:q} were left out of the tree: their values mostly differ, like names or codes, "
                "so a split on them would fit these rows and few new ones.",
                len(names),
                names=names,
            )
        else:
            text = Plural(
                "{names:q} was left out of the tree: it is a remark about each row (meta), and no attribute.",
                "{names:q} were left out of the tree: they are remarks about each row (meta), and no attributes.",
                len(names),
                names=names,
            )
        yield Finding(f"{why}_ignored", Severity.NOTE, text, Remedy(Text("Use anyway"), partial(_including, names)))


def _including(names: tuple[str, ...], settings: Settings) -> Settings:
    tree = settings.tree
    return settings if tree is None else settings.but(tree=tree.but(included=(*tree.included, *names)))


def _require_an_attribute(
    table: Table, target: Column, columns: list[EncodedColumn], unfit: dict[str, Unfit], rows: Ints
) -> None:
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
