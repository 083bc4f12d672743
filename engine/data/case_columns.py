"""The columns that say what a row stands for: how many cases, whose they are, and the amount at stake.

By default a row is one independent case. The user may name a count column (a row with 12 stands for 12 like cases), a
subject column (rows of one patient are not independent), and an amount column (such as a loan's size, of which a cost
may be a share). The three arrays make up the `SampleDesign`, on which intervals and costs depend.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Flags, Floats, Ints
from engine.base.findings import Finding, Severity
from engine.base.problems import Problem
from engine.base.text import Plural, Text
from engine.data.arrays import from_texts, to_numpy
from engine.data.left_out import Exclusion, without_amount, without_count
from engine.data.missing import MISSING, is_missing
from engine.data.numbers import Numbers, read_numbers
from engine.data.sample_design import SampleDesign
from engine.data.table import Column, Table
from engine.settings import Setup

MOST_CASES = 10**12
LARGEST_AMOUNT = 1e15


@dataclass(frozen=True, eq=False)
class CaseColumns:
    """The design of every row of a table, with what was noticed in reading it."""

    design: SampleDesign
    exclusions: tuple[Exclusion, ...]  # the rows that stand for no case, or lack a count or an amount
    findings: tuple[Finding, ...]


def read_case_columns(table: Table, setup: Setup) -> CaseColumns:
    """Read the count, subject and amount of every row, or raise a Problem for a cell that cannot be one."""
    counts = subjects = amounts = None
    exclusions: list[Exclusion] = []
    findings: list[Finding] = []
    if setup.count is not None:
        column = table.column(setup.count)
        counts, numbers = _read_counts(table, column)
        exclusions += without_count(column, numbers.values)
        # A count is whole, so 1.200 must mean 1200, which settles what the mark means. 1.000 could still mean 1.
        is_settled = bool((counts[counts > 1000] % 1000).any())
        findings += [finding for finding in numbers.findings if not (is_settled and finding.code == "number_ambiguous")]
    if setup.amount is not None:
        column = table.column(setup.amount)
        amounts, numbers = _read_amounts(table, column)
        exclusions.append(without_amount(column, amounts))
        findings += numbers.findings
    if setup.subject is not None:
        column = table.column(setup.subject)
        subjects = subject_codes(column)
        unnamed = np.flatnonzero(subjects < 0)
        # Each row with no id gets a new code, as a subject of its own.
        subjects[unnamed] = subjects.max(initial=-1) + 1 + np.arange(len(unnamed))
        if rows := len(np.setdiff1d(unnamed, table.totals_rows)):
            findings.append(_unnamed_subjects(column, rows))
    return CaseColumns(SampleDesign(len(table), counts, subjects, amounts), tuple(exclusions), tuple(findings))


def subject_codes(column: Column) -> Ints:
    """Return a code for each row's id, or -1 where it is missing.

    Ids are text, whatever their letter case and surrounding spaces: 007 is not 7.
    """
    if not len(column.cells):
        return np.empty(0, np.int64)
    # Only the distinct spellings are trimmed and lower-cased. Their codes are then mapped back to the rows.
    spellings = pc.dictionary_encode(column.cells.cast(pa.string())).unify_dictionaries()
    ids = pc.dictionary_encode(pc.utf8_lower(pc.utf8_trim_whitespace(spellings.chunk(0).dictionary)))
    missing = to_numpy(pc.is_in(ids.dictionary, value_set=from_texts(sorted(MISSING))))
    # The ids that are not missing are numbered from 0, and each spelling takes its id's number.
    codes = np.where(missing, -1, np.cumsum(~missing) - 1)[to_numpy(ids.indices)]
    return np.asarray(codes[np.concatenate([to_numpy(chunk.indices) for chunk in spellings.chunks if len(chunk)])])


def _read_counts(table: Table, column: Column) -> tuple[Ints, Numbers]:
    """Return each row's count, which is 0 where the cell is missing, and the numbers as they were read."""
    numbers = read_numbers(table, column)
    values = numbers.values
    is_invalid = (values < 0) | (values > np.floor(values))
    if (row := _first_fault(table, column, numbers, is_invalid)) is not None:
        text = Text(
            "On line {line:plain}, the count in {column:q} is {cell:q}. A count is a whole number of cases, 0 or "
            "more. Correct it, or choose another column.",
            line=int(table.lines[row]),
            column=column.name,
            cell=column.text(row).strip(),
        )
        raise Problem(text)
    values = np.where(np.isnan(values), 0, values)
    values[list(table.totals_rows)] = 0
    if values.sum() > MOST_CASES:
        text = Text(
            "The counts in {column:q} add up to more than {limit} cases, which is the limit. Choose another column.",
            column=column.name,
            limit=MOST_CASES,
        )
        raise Problem(text)
    if not values.any():
        raise Problem(Text("{column:q} has no count above 0. Choose another column.", column=column.name))
    return values.astype(np.int64), numbers


def _read_amounts(table: Table, column: Column) -> tuple[Floats, Numbers]:
    numbers = read_numbers(table, column)
    if (row := _first_fault(table, column, numbers, np.abs(numbers.values) > LARGEST_AMOUNT)) is not None:
        text = Text(
            "On line {line:plain}, the amount in {column:q} is {cell:q}, which is not a number that can be used. "
            "Correct it, or choose another column.",
            line=int(table.lines[row]),
            column=column.name,
            cell=column.text(row).strip(),
        )
        raise Problem(text)
    if np.isnan(numbers.values).all():
        raise Problem(Text("{column:q} holds no amounts. Choose another column.", column=column.name))
    return numbers.values, numbers


def _first_fault(table: Table, column: Column, numbers: Numbers, is_invalid: Flags) -> int | None:
    """Return the first row whose number is invalid or whose cell is a word. Missing cells and totals are excused."""
    suspects = np.flatnonzero(is_invalid | np.isnan(numbers.values) if numbers.words else is_invalid)
    rows = map(int, suspects)
    return next((row for row in rows if row not in table.totals_rows and not is_missing(column.text(row))), None)


def _unnamed_subjects(column: Column, rows: int) -> Finding:
    text = Plural(
        "{n} row has no id in {column:q}, so it is taken as a subject of its own.",
        "{n} rows have no id in {column:q}, so each is taken as a subject of its own.",
        rows,
        column=column.name,
    )
    return Finding("subjects_unnamed", Severity.NOTE, text)
