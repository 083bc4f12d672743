"""Columns worked out from the file's own: a class from one-hot columns, probabilities from other numbers.

They let a model's raw export be evaluated as it is. Each `Derived` in the settings is one derivation, which adds the
columns `names` from the columns `sources`. Its `kind` is one of:

- "one_hot_truth", "one_hot_answers": 0/1 columns, one for each of `labels`, give a true or a predicted class.
- "softmax": one column of logits for each class gives one column of probabilities for each.
- "list", "logit_list": cells such as `[0.3, 0.7]` give one column an item, through softmax if they are logits.
- "percent": a column is divided by 100.

The role "meta" keeps a column from being used as an attribute (a feature) when a model is trained.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Floats
from engine.base.findings import Finding, Severity
from engine.base.text import Text
from engine.data.arrays import from_numpy, from_texts
from engine.data.labels import EMPTY_LABEL, answer_digit, label_key
from engine.data.notation import with_percent_signs
from engine.data.numbers import read_numbers
from engine.data.table import Column, Table
from engine.settings import Derived, ReadOptions


@dataclass(frozen=True, eq=False)
class DerivedTable(Table):
    """A table with the file's columns followed by the derived ones."""

    as_read: Table = field(kw_only=True)
    derived: tuple[Derived, ...] = field(kw_only=True)


def as_read(table: Table) -> Table:
    """Return the table without its derived columns."""
    return table.as_read if isinstance(table, DerivedTable) else table


def with_derived(table: Table, derived: tuple[Derived, ...]) -> Table:
    """Return the table with just these derived columns, or the same object if it already has them.

    A derivation that needs a column which the file lacks is passed over.
    """
    read = as_read(table)
    derived = tuple(one for one in derived if _can_derive(read, one))
    if not derived:
        return read
    if isinstance(table, DerivedTable) and table.derived == derived:
        return table
    # As attributes, the parts of a one-hot class would give a tree the answer.
    parts = {read.column(name) for one in derived for name in one.sources}
    columns = [replace(column, role="meta") if column in parts else column for column in read.columns]
    columns += [column for one in derived for column in _derived_columns(read, one)]
    kept = {part.name: getattr(read, part.name) for part in fields(Table)}
    kept |= {"columns": tuple(columns), "findings": (*read.findings, *map(_finding, derived))}
    return DerivedTable(**kept, as_read=read, derived=derived)


def as_indicator(column: Column) -> Floats:
    """Return 1 for each cell that says yes and 0 for each that says no, however written, and NaN for any other."""
    digits = [float(answer_digit(label_key(text)) or "nan") for text in column.spellings.values]
    return np.array(digits)[column.spellings.codes]


def list_items(column: Column, count: int) -> list[Column]:
    """Split cells such as `[0.3, 0.7]` into `count` columns. A list of another length gives empty cells."""
    items = r"[\s,]+".join(rf"(?P<n{place}>[^\s,\]]+)" for place in range(count))
    found = pc.extract_regex(column.cells.cast(pa.string()), rf"^\s*\[\s*{items}\s*\]\s*$")
    empty = from_texts([""])[0]
    return [Column(column.name, pc.coalesce(pc.struct_field(found, f"n{place}"), empty)) for place in range(count)]


def _can_derive(table: Table, derived: Derived) -> bool:
    """Return whether the table has all the sources of a derivation, and none of the names that it would add."""
    sources_by_kind = {"softmax": len(derived.names), "list": 1, "percent": 1, "logit_list": 1}
    sources_needed = sources_by_kind.get(derived.kind, len(derived.labels))  # one-hot kinds need one for each label
    is_well_formed = sources_needed > 0 and len(derived.sources) == sources_needed and bool(derived.names)
    return is_well_formed and all(map(table.find, derived.sources)) and not any(map(table.find, derived.names))


def _derived_columns(table: Table, derived: Derived) -> list[Column]:
    """Compute the columns of one derivation."""
    sources = [table.column(name) for name in derived.sources]
    if derived.kind == "softmax":
        values = _softmax(np.array([read_numbers(table, column).values for column in sources]))
    elif derived.kind == "percent":
        read = read_numbers(table, sources[0])
        written = sources[0].cells.cast(pa.string())
        if read.words or pc.any(pc.match_substring(written, "%")).as_py():
            # As text, `<1` stays a limit, "invalid" stays no result, and `12%` is not divided twice.
            return [replace(sources[0], name=derived.names[0], cells=with_percent_signs(written), role="meta")]
        values = np.array([(read.values / 100).round(14)])  # 12.3 / 100 is not 0.123
    elif derived.kind in ("list", "logit_list"):
        with_decimal_point = replace(table, reading=ReadOptions(decimal="."))  # in a list, commas separate the items
        items = list_items(sources[0], len(derived.names))
        values = np.array([read_numbers(with_decimal_point, item).values for item in items])
        values = values if derived.kind == "list" else _softmax(values)
    else:
        is_truth = derived.kind == "one_hot_truth"
        cells = _marked_labels(sources, derived.labels, is_truth=is_truth)
        return [Column(derived.names[0], cells, role="class" if is_truth else "meta")]
    return [
        Column(name, pa.chunked_array([from_numpy(row)]), has_decimal_point=True, role="meta")
        for name, row in zip(derived.names, values, strict=True)
    ]


def _softmax(logits: Floats) -> Floats:
    """Return the probabilities of a classes × cases matrix of logits. A case that lacks a logit gets NaN."""
    from scipy.special import softmax  # only a file of logits pays for this import

    with np.errstate(invalid="ignore"):
        return np.asarray(softmax(logits, axis=0))


def _marked_labels(sources: Sequence[Column], labels: Sequence[str], *, is_truth: bool) -> pa.ChunkedArray:
    """Return the label that each row of one-hot columns marks.

    An answer that marks no class, or several, is wrong. Leaving its row out would flatter the model.
    """
    marks = np.zeros(len(sources[0].cells))
    codes = np.zeros(len(sources[0].cells), np.int32)
    for place, column in enumerate(sources):
        marked = as_indicator(column)
        marks += marked
        codes[marked == 1] = place
    # The two codes after the labels stand for a row that marks none or several, and a row with an unreadable cell.
    codes[marks != 1] = len(labels)
    codes[np.isnan(marks)] = len(labels) + 1
    texts = from_texts([*labels, "" if is_truth else EMPTY_LABEL, ""])
    return pa.chunked_array([texts.take(from_numpy(codes))])


def _finding(derived: Derived) -> Finding:
    """Return the note that tells the user how the columns were derived."""
    made = {"name": derived.names[0], "names": derived.names, "sources": derived.sources, "none": EMPTY_LABEL}
    texts = {
        "one_hot_truth": Text(
            "{name:q} was made from {sources:q}: each row's class is the one marked 1. "
            "A row that marks none, or several, is left out.",
            **made,
        ),
        "one_hot_answers": Text(
            "{name:q} was made from {sources:q}: each row's answer is the one marked 1. "
            "A row that marks none, or several, answers {none:q} and counts as wrong.",
            **made,
        ),
        "softmax": Text(
            "{sources:q} were taken as logits, a model's raw outputs, and converted to the probabilities "
            "{names:q} (softmax).",
            **made,
        ),
        "list": Text("The lists of numbers in {sources:q} were split into {names:q}.", **made),
        "percent": Text("{sources:q} was read as a percentage, and converted to the probability {name:q}.", **made),
    }
    return Finding("column_derived", Severity.NOTE, texts["softmax" if derived.kind == "logit_list" else derived.kind])
