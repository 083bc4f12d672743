"""Set aside and count the rows where a model or a test gave no result, such as "invalid", in place of a class.

Such a row is neither right nor wrong, so it stays out of the confusion matrix. But a test that often fails is worse
than its matrix shows, so the rows are kept in a `SetAside`, from which the report says how often that happened.

A "verdict" is an answer that names a class. `Labels` covers the true column and then the predicted ones, and a label's
code is its index in `names`. A `SampleDesign` says how many cases each row stands for, and of which subject.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.base.array_types import Ints
from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Plural, Text
from engine.data.labels import Labels, label_key
from engine.data.left_out import Exclusion, LeftOut
from engine.data.missing import says_no_result
from engine.data.numbers import Numbers
from engine.data.sample_design import SampleDesign
from engine.data.table import Column, Table
from engine.settings import Setup

_MOST_WORDS = 200  # different words in a column of scores; with more, none is looked up


@dataclass(frozen=True, eq=False)
class SetAside:
    """The rows that lack nothing but a model's result."""

    rows: Ints  # their places in the table
    truth: Ints  # -1 for a class that no row used has
    design: SampleDesign
    design_with_used: SampleDesign  # of the rows used and then these, which subjects may tie together
    finding: Finding


def is_no_result(text: str, setup: Setup) -> bool:
    """Return whether an answer is no verdict, by the usual words or by the user's own."""
    key = label_key(text)
    is_usual = says_no_result(key) and key not in map(label_key, setup.labels.keep)
    return is_usual or key in map(label_key, setup.no_result)


def no_result_labels(labels: Labels, setup: Setup) -> list[int]:
    """Return the codes of the labels that are no verdict.

    Unless the user says so, a word that is also a true class is a verdict.
    """
    chosen = set(map(labels.find, setup.no_result))
    true = set(labels.spelling_codes[0].tolist())
    names = enumerate(labels.names)
    return [code for code, name in names if code in chosen or (code not in true and is_no_result(name, setup))]


def without_result(table: Table, setup: Setup, labels: Labels, numbers: Mapping[str, Numbers]) -> Iterator[Exclusion]:
    """Yield, for each predicted or score column that has any, the rows whose answer is no verdict."""
    codes = no_result_labels(labels, setup)
    for place, column in enumerate(labels.columns[1:], 1):
        if np.isin(labels.spelling_codes[place], codes).any():
            yield _exclusion(column, np.flatnonzero(np.isin(labels.codes(place), codes)))
    for name, read in numbers.items():
        if not read.words:
            continue
        rows = np.flatnonzero(np.isnan(read.values))
        words = table.column(name).take(rows)
        if not len(rows) or words.has_more_values_than(_MOST_WORDS):
            continue
        flags = np.array([is_no_result(text, setup) for text in words.spellings.values])
        if flags.any():
            yield _exclusion(table.column(name), rows[flags[words.spellings.codes]])


def set_aside(left_out: LeftOut, truth_of: Ints, labels: Labels, design: SampleDesign) -> SetAside | None:
    """Gather the rows that lack nothing but a result, or return None if there are none.

    `truth_of` holds each label's class.
    """
    exclusions = [exclusion for exclusion in left_out.exclusions if exclusion.cause == "no_result"]
    if not exclusions:
        return None
    rows = np.sort(np.concatenate([exclusion.rows for exclusion in exclusions]))
    aside_design = design.take(rows)
    with_used = design.take(np.concatenate([left_out.used_rows(), rows])).renumbered()
    cells = (
        cell for source in exclusions if source.column for cell in source.column.take(source.rows).spellings.values
    )
    words = {label_key(cell): cell.strip() for cell in cells}
    finding = _finding(list(words.values()), aside_design.total)
    return SetAside(rows, truth_of[labels.codes()[rows]], aside_design, with_used, finding)


def _exclusion(column: Column, rows: Ints) -> Exclusion:
    return Exclusion("no_result", rows, partial(_reason, column), column)


def _reason(column: Column, row: int) -> Text:
    return Text("{cell:q} in {column:q} is no result", cell=column.text(row).strip(), column=column.name)


def _finding(words: list[str], cases: int) -> Finding:
    text = Plural(
        "{n} answer was taken as no result, neither right nor wrong: {words:q}.",
        "{n} answers were taken as no result, neither right nor wrong: {words:q}.",
        cases,
        words=words,
    )
    return Finding("no_result", Severity.NOTE, text, Remedy(Text("Edit labels"), "labels"))
