"""Answers that are no verdict, such as *invalid*. Their rows are set aside, and counted."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.base.array_types import Flags, Ints
from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Joined, Plural, Text
from engine.data.labels import Labels, label_key
from engine.data.left_out import Exclusion, LeftOut
from engine.data.missing import says_no_result
from engine.data.numbers import Numbers
from engine.data.sample_design import SampleDesign
from engine.data.table import Column, Table
from engine.settings import Setup

_MOST_WORDS = 200  # among a score's cells


@dataclass(frozen=True, eq=False)
class SetAside:
    """The rows that lack nothing but a result, from one model or more."""

    truth: Ints  # -1 for a class that no row used has
    design: SampleDesign
    without_result: Mapping[str, Flags]  # by the model's identity
    design_with_used: SampleDesign | None  # of the rows used and then these, where subjects tie them together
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


def set_aside(
    found: list[Exclusion], left_out: LeftOut, setup: Setup, truth_of: Ints, labels: Labels, design: SampleDesign
) -> SetAside | None:
    """Gather the rows that lack nothing but a result, or return None if there are none.

    `found` is what `without_result` gave, and `truth_of` holds each label's class.
    """
    own = [exclusion for exclusion in left_out.exclusions if exclusion.cause == "no_result"]
    if not own:
        return None
    rows = np.sort(np.concatenate([exclusion.rows for exclusion in own]))
    lacking = {one.column.name: np.isin(rows, one.rows) for one in found if one.column}
    none = np.zeros(len(rows), np.bool_)
    by_model = {model.id: np.any([lacking.get(name, none) for name in model.columns], axis=0) for model in setup.models}
    own_design = design.take(rows)
    with_used = design.take(np.concatenate([left_out.used_rows(), rows])).renumbered() if design.has_subjects else None
    cells = (cell for one in own if one.column for cell in one.column.take(one.rows).spellings.values)
    words = {label_key(cell): cell.strip() for cell in cells}
    finding = _finding(list(words.values()), own_design.total, costs_others=not np.all(list(by_model.values())))
    return SetAside(truth_of[labels.codes()[rows]], own_design, by_model, with_used, finding)


def _exclusion(column: Column, rows: Ints) -> Exclusion:
    return Exclusion("no_result", rows, partial(_reason, column), column)


def _reason(column: Column, row: int) -> Text:
    return Text("{cell:q} in {column:q} is no result", cell=column.text(row).strip(), column=column.name)


def _finding(words: list[str], cases: int, *, costs_others: bool) -> Finding:
    """Return the note on these answers. With `costs_others`, some model did answer a row that is set aside."""
    text = Plural(
        "{n} answer was taken as no result, neither right nor wrong: {words:q}.",
        "{n} answers were taken as no result, neither right nor wrong: {words:q}.",
        cases,
        words=words,
    )
    shared = Text("Models are compared on the same cases, so these are set aside for all of them.")
    remedy = Remedy(Text("Edit labels"), "labels")
    return Finding("no_result", Severity.NOTE, Joined(text, shared if costs_others else None), remedy)
