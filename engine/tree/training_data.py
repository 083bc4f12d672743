"""What a tree learns from: the rows that have a class, and the columns worth asking about."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.array_types import Ints
from engine.data.label_findings import label_findings
from engine.data.labels import Labels, code_labels
from engine.data.roles import MOST_CLASSES
from engine.data.table import Column, Table
from engine.findings import Finding, Remedy, Severity
from engine.problems import Problem
from engine.progress import Checkpoint
from engine.settings import LabelRules, Settings, TreeSettings
from engine.text import Plural, Text
from engine.tree.attributes import EncodedColumn, EncodedTable, as_categories, as_numbers, is_identifier


@dataclass(frozen=True)
class AttributeKind:
    is_number: bool
    is_identifier: bool
    values: int  # how many different ones


@dataclass(frozen=True, eq=False)
class TrainingData:
    table: Table
    target: Labels
    classes: tuple[str, ...]  # in the order first seen
    spellings: tuple[str, ...]  # each class as the file has it, before any renaming
    truth: Ints  # the class of every row of the table; -1 where it has none
    rows: Ints  # those that have one
    encoded: EncodedTable
    identifiers: tuple[str, ...]  # left out without being asked

    @property
    def target_name(self) -> str:
        return self.target.columns[0].name


def read_training_data(table: Table, settings: TreeSettings, rules: LabelRules, checkpoint: Checkpoint) -> TrainingData:
    ignored, included, categorical = (
        {table.column(name).name for name in names}
        for names in (settings.ignored, settings.included, settings.as_categories)
    )
    column = table.column(settings.target)
    target, used, truth = _read_target(table, column, rules, column.name in categorical)
    rows = np.flatnonzero(truth >= 0)
    columns, identifiers = [], []
    for place, other in enumerate(table.columns):
        checkpoint(Text("Reading the attributes"), place / len(table.columns))
        if other is column or other.name in ignored:
            continue
        coded = as_numbers(table, other, rules) or as_categories(other, rules)
        if other.name not in included and is_identifier(coded, rows):
            identifiers.append(other.name)
        else:
            columns.append(as_categories(other, rules) if other.name in categorical else coded)
    _require_an_attribute(table, column, columns, identifiers, rows)
    written = dict(zip(target.spelling_codes[0].tolist(), column.spellings.values, strict=True))
    return TrainingData(
        table,
        target,
        tuple(target.names[code] for code in used),
        tuple(written[code] for code in used),
        truth,
        rows,
        EncodedTable(columns, len(table)),
        tuple(identifiers),
    )


def column_kinds(table: Table, target: str, rules: LabelRules, checkpoint: Checkpoint) -> dict[str, AttributeKind]:
    """How a tree takes each column unless it is told otherwise."""
    rows = np.flatnonzero(labelled_codes(table, code_labels([table.column(target)], rules)) >= 0)
    kinds = {}
    for place, column in enumerate(table.columns):
        checkpoint(Text("Reading the attributes"), place / len(table.columns))
        coded = as_numbers(table, column, rules) or as_categories(column, rules)
        kinds[column.name] = AttributeKind(
            coded.attribute.categories is None, is_identifier(coded, rows), coded.width - 1
        )
    return kinds


def labelled_codes(table: Table, labels: Labels) -> Ints:
    """Each row's label, or -1 for a row that has none or that sums up the others."""
    codes = labels.codes().astype(np.int64)
    codes[list(table.totals_rows)] = -1
    return codes


def training_data_findings(data: TrainingData, *others: EncodedTable) -> Iterator[Finding]:
    columns = [column for encoded in (data.encoded, *others) for column in encoded.columns]
    yield from label_findings(data.target, *(c.labels for c in columns if c.labels is not None))
    for column in columns:
        yield from column.findings
    if names := data.identifiers:
        text = Plural(
            "{names:q} was left out of the tree: it differs on every row, like a row number or a name, "
            "so it says nothing about new rows.",
            "{names:q} were left out of the tree: they differ on every row, like a row number or a name, "
            "so they say nothing about new rows.",
            len(names),
            names=names,
        )
        remedy = Remedy(Text("Use anyway"), partial(_including, names))
        yield Finding("identifier_ignored", Severity.NOTE, text, remedy)
    if skipped := len(data.table) - len(data.rows):
        text = Plural(
            "The tree did not learn from {n} row of {file}, which has no class in {target:q} or is a total.",
            "The tree did not learn from {n} rows of {file}, which have no class in {target:q} or are totals.",
            skipped,
            file=data.table.name,
            target=data.target_name,
        )
        # With a test file, the rows on show are that file's.
        yield Finding("rows_skipped", Severity.WARNING, text, None if others else Remedy(Text("List them"), "left_out"))


def _including(names: tuple[str, ...], settings: Settings) -> Settings:
    tree = settings.tree
    return settings if tree is None else settings.but(tree=tree.but(included=(*tree.included, *names)))


def _read_target(table: Table, column: Column, rules: LabelRules, categorical: bool) -> tuple[Labels, list[int], Ints]:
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
    labels = code_labels([column], rules)
    codes = labelled_codes(table, labels)
    present, first = np.unique(codes, return_index=True)
    used = [code for code in present[np.argsort(first)].tolist() if code >= 0]
    _require_classes(column, [labels.names[code] for code in used], int((codes >= 0).sum()))
    renumbered = np.full(len(labels.names) + 1, -1, np.int16)
    renumbered[used] = np.arange(len(used))
    return labels, used, renumbered[codes]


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
    table: Table, target: Column, columns: list[EncodedColumn], identifiers: list[str], rows: Ints
) -> None:
    if any(np.ptp(column.codes[rows]) for column in columns):
        return
    if identifiers:
        text = Text(
            "There is no usable attribute to learn {target:q} from. Columns that differ on every row, like a "
            "row number or a name, are left out: {names:q}. Add or tick a column that describes the rows.",
            target=target.name,
            names=identifiers,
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
