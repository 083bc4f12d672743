"""What a tree learns from: the rows that have a class, and the columns worth asking about."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from engine.array_types import Ints
from engine.data.labels import Labels, code_labels
from engine.data.left_out import LeftOut, without_label
from engine.data.roles import MOST_CLASSES
from engine.data.table import Column, Table
from engine.findings import Finding, Remedy, Severity
from engine.problems import Problem
from engine.progress import Checkpoint
from engine.settings import LabelRules, Settings, TreeSettings
from engine.text import Plural, Text
from engine.tree.attribute_rules import rule_findings, rules_for, spelling_findings
from engine.tree.attributes import EncodedColumn, EncodedTable, as_categories, as_numbers, is_identifier

Unfit = Literal["identifier", "meta"]
"""Why a column is no attribute unless the user asks for it."""


@dataclass(frozen=True)
class AttributeKind:
    is_number: bool
    unfit: Unfit | None
    values: int  # how many different ones


@dataclass(frozen=True, eq=False)
class TrainingData:
    table: Table
    target: Labels
    classes: tuple[str, ...]  # in the order first seen
    spellings: tuple[str, ...]  # each class as the file has it, before any renaming
    left_out: LeftOut
    rows: Ints  # the others
    truth: Ints  # the class of every row of the table; -1 where it is left out
    encoded: EncodedTable
    unfit: dict[str, Unfit]  # the columns left out without being asked

    @property
    def cases(self) -> int:
        """How many there are in the rows used. Rows are places in the table; cases are what is counted."""
        return len(self.rows)

    @property
    def target_name(self) -> str:
        return self.target.columns[0].name


def read_training_data(table: Table, settings: TreeSettings, rules: LabelRules, checkpoint: Checkpoint) -> TrainingData:
    ignored, included, categorical = (
        {table.column(name).name for name in names}
        for names in (settings.ignored, settings.included, settings.as_categories)
    )
    column = table.column(settings.target)
    target, left_out = _read_target(table, column, rules, column.name in categorical)
    rows = left_out.used_rows()
    used, truth = _number_classes(target, rows)
    columns, unfit = [], {}
    for place, other in enumerate(table.columns):
        checkpoint(Text("Reading the attributes"), place / len(table.columns))
        if other is column or other.name in ignored:
            continue
        own = rules_for(other, settings, target)
        coded = as_numbers(table, other, own) or as_categories(other, own)
        if other.name not in included and (why := _unfit(other, coded, rows)):
            unfit[other.name] = why
        else:
            columns.append(as_categories(other, own) if other.name in categorical else coded)
    _require_an_attribute(table, column, columns, unfit, rows)
    written = dict(zip(target.spelling_codes[0].tolist(), column.spellings.values, strict=True))
    classes, spellings = tuple(target.names[code] for code in used), tuple(written[code] for code in used)
    encoded = EncodedTable(columns, len(table))
    return TrainingData(table, target, classes, spellings, left_out, rows, truth, encoded, unfit)


def column_kinds(
    table: Table, settings: TreeSettings, rules: LabelRules, checkpoint: Checkpoint
) -> dict[str, AttributeKind]:
    """How a tree takes each column unless it is told otherwise."""
    target, left_out = read_labels(table, settings.target, rules)
    rows, kinds = left_out.used_rows(), {}
    for place, column in enumerate(table.columns):
        checkpoint(Text("Reading the attributes"), place / len(table.columns))
        own = rules if column is target.columns[0] else rules_for(column, settings, target)
        coded = as_numbers(table, column, own) or as_categories(column, own)
        is_number = coded.attribute.categories is None
        kinds[column.name] = AttributeKind(is_number, _unfit(column, coded, rows), coded.width - 1)
    return kinds


def read_labels(table: Table, target: str, rules: LabelRules) -> tuple[Labels, LeftOut]:
    labels = code_labels([table.column(target)], rules)
    return labels, LeftOut.of(table, without_label(labels))


def training_data_findings(data: TrainingData, test: EncodedTable | None) -> Iterator[Finding]:
    columns = (*data.encoded.columns, *(test.columns if test else ()))
    yield from spelling_findings(data.target, [column.labels for column in columns if column.labels is not None])
    yield from rule_findings(data.target, data.table, data.encoded.attributes)
    for column in columns:
        yield from column.findings
    yield from _unfit_findings(data.unfit)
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


def _unfit(column: Column, coded: EncodedColumn, rows: Ints) -> Unfit | None:
    return "meta" if column.role == "meta" else "identifier" if is_identifier(coded, rows) else None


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
                "{names:q} was left out of the tree: the file marks it as meta, a remark about each row.",
                "{names:q} were left out of the tree: the file marks them as meta, remarks about each row.",
                len(names),
                names=names,
            )
        yield Finding(f"{why}_ignored", Severity.NOTE, text, Remedy(Text("Use anyway"), partial(_including, names)))


def _including(names: tuple[str, ...], settings: Settings) -> Settings:
    tree = settings.tree
    return settings if tree is None else settings.but(tree=tree.but(included=(*tree.included, *names)))


def _read_target(table: Table, column: Column, rules: LabelRules, categorical: bool) -> tuple[Labels, LeftOut]:
    if not categorical and _is_continuous(table, column, rules):
        text = Text(
            "{target:q} holds continuous numbers, and a tree predicts classes. Choose a column of classes "
            "as the target, or group the numbers into ranges first.",
            target=column.name,
        )
        raise Problem(text, "tree")
    # Several spellings may be one class, so the quick look allows for more than the limit.
    if column.has_more_values_than(10 * MOST_CLASSES):
        raise _too_many_classes(column)
    return read_labels(table, column.name, rules)


def _number_classes(target: Labels, rows: Ints) -> tuple[list[int], Ints]:
    """The labels that the rows have, in the order first seen, and each row's place among them."""
    codes = target.codes()
    present, first = np.unique(codes[rows], return_index=True)
    used = present[np.argsort(first)].tolist()
    _require_classes(target.columns[0], [target.names[code] for code in used], len(rows))
    renumbered, truth = np.full(len(target.names), -1, np.int16), np.full(len(codes), -1, np.int16)
    renumbered[used] = np.arange(len(used))
    truth[rows] = renumbered[codes[rows]]
    return used, truth


def _is_continuous(table: Table, column: Column, rules: LabelRules) -> bool:
    if not column.has_more_values_than(5) or (coded := as_numbers(table, column, rules)) is None:
        return False
    values = coded.numbers[1:]
    if len(values) > max(5, np.count_nonzero(coded.codes) / 2):
        return True
    if (values != np.round(values)).any():
        return len(values) > 10
    numbered_classes = values[0] in (0, 1) and values[-1] - values[0] == len(values) - 1
    return len(values) > 30 and not numbered_classes


def _too_many_classes(column: Column) -> Problem:
    text = Text(
        "{target:q} has more than {most} different values, the most classes that Gabarito takes. "
        "Choose another column as the target.",
        target=column.name,
        most=MOST_CLASSES,
    )
    return Problem(text, "tree")


def _require_classes(column: Column, classes: list[str], rows: int) -> None:
    if len(classes) > MOST_CLASSES:
        raise _too_many_classes(column)
    if not classes:
        text = Text("{target:q} is empty on every row. Choose another column as the target.", target=column.name)
    elif len(classes) == 1:
        text = Text(
            "{target:q} has only one class, {label:q}, so there is nothing for a tree to tell apart. "
            "Choose a column with two classes or more.",
            target=column.name,
            label=classes[0],
        )
    elif len(classes) == rows > 5:
        text = Text(
            "{target:q} is different on every row, like an identifier, so it has no classes to learn. "
            "Choose another column as the target.",
            target=column.name,
        )
    else:
        return
    raise Problem(text, "tree")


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
