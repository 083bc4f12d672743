"""Warns the user when the rows of a table may not be one independent case each.

A column may say how many cases a row stands for (a count), hold sampling weights, or show that several rows come from
one subject, such as a patient. Ignoring it would bias the figures or narrow their intervals. Each `Finding` is a note
or a warning, and its `Remedy` is a button that changes the `Setup`, which records the role of each column.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.base.findings import Finding, Remedy, Severity
from engine.base.remembered import remembered
from engine.base.text import Joined, Text
from engine.data.case_columns import subject_codes
from engine.data.guessing.case_roles import (
    holds_counts,
    is_a_measurement,
    is_row_counter,
    named_for,
    names_a_person,
    role_by_name,
    unnamed_count,
)
from engine.data.guessing.row_sample import RowSample, SampledColumn
from engine.data.table import Table
from engine.settings import LabelRules, Settings, Setup

_ROWS_SEARCHED = 10_000  # for a repeated id: so many from the top, and as many at random
_FEWEST_IDS = 8  # with fewer values, a column called `patient` or `client` holds a kind of them
_MANY_REPEATS = 0.05  # the share of rows repeating an id above which repeats are common
_NARROW = 6  # columns. In a wider table, `frequency` or `total` is more likely one of the features.


@dataclass(frozen=True)
class RepeatedId:
    """A column that is named like a subject's id, and has some value on several rows."""

    column: str
    is_common: bool  # more than a few rows repeat an id
    is_sure: bool  # a bare `id` that starts anew in each appended file only numbers the rows


def case_findings(table: Table, setup: Setup, cases: int | None, raised: Sequence[Finding]) -> Iterator[Finding]:
    """Yield the findings on counts, unused weights and repeated ids.

    `cases` is how many were judged, where one number says it, and `raised` holds the findings made so far.
    """
    if setup.count is not None:
        each = Text("Each row stands for as many cases as {column:q} says.", column=table.column(setup.count).name)
        text = Joined(each, None if cases is None else Text("They add up to {cases}.", cases=cases))
        yield Finding("rows_are_counts", Severity.NOTE, text, Remedy(Text("Count each row once"), using(count=None)))
    # Unused columns that are named like a weight or, unless a count is already chosen, like a count.
    named = named_for(table, setup, "weight") if setup.count else named_for(table, setup, "weight", "count")
    if named:
        sample = RowSample(table, setup.labels)
        yield from filter(None, (_unused_weight_finding(table, sample.column(column.name), setup) for column in named))
    elif setup.count is None and setup.models and (spare := unnamed_count(table, setup)):
        yield from filter(None, [_unused_weight_finding(table, spare, setup)])
    # Where the rows of several models are pooled, that is why the ids repeat.
    is_pooled = any(finding.code == "rows_mixed" for finding in raised)
    if not is_pooled and (repeated := repeated_id(table, setup)):
        offer = Text(
            "Some rows share a value of {column:q}. If they come from one subject, the intervals "
            "and tests are too sure of themselves, since they take every row as independent.",
            column=repeated.column,
        )
        severity = Severity.WARNING if repeated.is_common and repeated.is_sure else Severity.NOTE
        remedy = Remedy(Text("Use it as the subject"), using(subject=repeated.column))
        yield Finding("subjects_repeat", severity, offer, remedy)


def repeated_id(table: Table, setup: Setup) -> RepeatedId | None:
    """Return the likeliest subject, unless one is chosen: a person's id comes before a sample's."""
    if setup.subject is not None or not (named := named_for(table, setup, "subject")):
        return None
    return _most_repeated(table, setup.labels, *(column.name for column in named))


@remembered
def _most_repeated(table: Table, rules: LabelRules, *names: str) -> RepeatedId | None:
    """Return the column, of those named like ids, whose repeats are the surest sign of subjects."""
    sample = _sample_for_repeats(table, rules)
    repeats = filter(None, (_repeats(sample, sample.column(name)) for name in names))
    return max(repeats, key=lambda one: (one.is_sure, one.is_common, names_a_person(one.column)), default=None)


def likeliest_amount(table: Table, setup: Setup) -> str | None:
    """Return the first unused column of numbers that is named like an amount, or None."""
    named = named_for(table, setup, "amount")
    sample = RowSample(table, setup.labels) if named else None
    return next((column.name for column in named if sample and len(sample.column(column.name).filled)), None)


def using(**columns: str | None) -> partial[Settings]:
    """Return a change of settings that gives these roles to these columns, as in `using(count="n")`."""
    return partial(_with_columns, columns)


def _with_columns(columns: dict[str, str | None], settings: Settings) -> Settings:
    return settings.but(setup=settings.setup.but(**columns))


def _unused_weight_finding(table: Table, column: SampledColumn, setup: Setup) -> Finding | None:
    """Return a finding if a column looks like a weight or a count, and is not used as one.

    It is a warning in a narrow table or for a name such as `sample_weight`, and otherwise a note. Only a column of
    whole numbers is offered as the count.
    """
    values = column.filled
    if not len(values) or (values == 1).all() or is_row_counter(column) or is_a_measurement(table, column):
        return None
    is_weight = role_by_name(column.name) == "weight"
    is_likely = len(table.columns) <= _NARROW or (is_weight and len(column.name_hints.words) > 1)
    severity = Severity.WARNING if is_likely else Severity.NOTE
    if column.has_fractions or setup.count or (is_weight and not holds_counts(column)):
        text = Text(
            "{column:q} looks like a weight, but it is not applied: Gabarito counts whole cases only.",
            column=column.name,
        )
        return Finding("weights_unused", severity, text)
    text = Text(
        "{column:q} may say how many cases each row stands for, but each row is counted once.", column=column.name
    )
    return Finding("weights_unused", severity, text, Remedy(Text("Use it as the count"), using(count=column.name)))


def _sample_for_repeats(table: Table, rules: LabelRules) -> RowSample:
    """Return the first rows and some random ones, in which to look for repeated ids.

    The first rows catch repeats that are adjacent, and the random ones catch those that are far apart. Hashing ten
    million ids would take longer than the whole evaluation.
    """
    drawn = np.random.default_rng(0).integers(len(table), size=_ROWS_SEARCHED)
    return RowSample(table, rules, np.concatenate([np.arange(min(len(table), _ROWS_SEARCHED)), drawn]))


def _repeats(sample: RowSample, column: SampledColumn) -> RepeatedId | None:
    """Return how a column's ids repeat in the sample, or None if they do not or are too few to be ids."""
    codes = subject_codes(column.cells)
    named = codes >= 0
    sizes = np.bincount(codes[named])  # the rows of each id
    fewest = 3 if len(column.name_hints.words) > 1 else _FEWEST_IDS  # `patient_id` needs less proof than `patient`
    if len(sizes) < fewest or sizes.max() == 1 or column.has_fractions:
        return None
    is_common = bool(len(sizes) < (1 - _MANY_REPEATS) * sizes.sum())
    # Where several files were appended, the origin column names each row's file.
    origin = next((other for other in sample.columns if other.full_column.is_origin), None)
    if origin is None or names_a_person(column.name):
        return RepeatedId(column.name, is_common, is_sure=True)
    # One code for each pair of file and id, to see whether an id repeats within a single file.
    in_its_file = (origin.codes * len(sizes) + codes)[named]
    return RepeatedId(column.name, is_common, is_sure=len(np.unique(in_its_file)) < len(in_its_file))
