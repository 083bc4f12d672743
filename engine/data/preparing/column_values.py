"""A column as numbers, dates, grades or text: what it offers for a condition, and which of its cells meet one.

A *condition* is a row filter that the user sets, such as age >= 65. Its value is typed text and so are the cells, so
both must be read as the same kind before they are compared. *Grades* are ordered words, such as low < medium < high.
`findings` collects warnings for the user, and `month_first` settles dates such as 03/02/2025.
"""

import math
import re
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from engine.base.array_types import Flags
from engine.base.findings import Finding, Severity
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.arrays import from_numpy, from_texts
from engine.data.classes import natural_order
from engine.data.grades import grade_order
from engine.data.labels import find_label, label_key
from engine.data.missing import is_missing
from engine.data.numbers import read_numbers
from engine.data.personal import value_of
from engine.data.preparing.date_serials import SERIAL, are_serials, is_named_as_dates
from engine.data.preparing.dates import read_dates
from engine.data.scale import Scale, Scores, read_grades, read_scores, with_limits
from engine.data.score_columns import chosen_order
from engine.data.table import Column, Table
from engine.settings import Condition, LabelRules, Setup
from engine.settings.preparation import Operator

Kind = Literal["text", "number", "date"]
Orders = tuple[tuple[str, tuple[str, ...]], ...]  # the grades that the user arranged, by column
_COMPARE = {"=": np.equal, "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_ORDERING: tuple[Operator, ...] = (">=", "<=", ">", "<")
_MOST_LISTED = {"text": 2000, "number": 20, "date": 0}
_ROWS_INSPECTED = 200  # cells enough to tell a column's kind
_DIGITS_OF_A_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d")
_MONTH = re.compile(r"[0-9]{4}-(0[1-9]|1[0-2])")
_CODE = re.compile(r"0\d+|\d{16,}")  # as numbers, 007 and long identifiers would lose digits


@dataclass(frozen=True)
class ConditionChoices:
    """What a condition on one column can be. Values are written as a condition takes them, and "" is a missing one."""

    kind: Kind
    operators: tuple[Operator, ...]
    values: tuple[str, ...] = ()  # none where there are too many to pick from
    lowest: str | None = None
    highest: str | None = None


class ColumnValues:
    """A column, read as each kind of value only when that is asked for."""

    def __init__(self, table: Table, column: Column, *, month_first: bool, orders: Orders = ()) -> None:
        self._table = table
        self._column = column
        self._month_first = month_first
        self._order = chosen_order(Setup(grades=orders), column.name)
        self.findings: list[Finding] = []

    @cached_property
    def kind(self) -> Kind:
        """Whether most of the column is numbers, dates or text, judged by cells from all along it."""
        cells = self._column.cells
        drawn = np.unique(np.linspace(0, len(cells) - 1, 10 * _ROWS_INSPECTED).astype(np.int64))
        filled = [cell.strip() for cell in cells.take(from_numpy(drawn)).cast(pa.string()).to_pylist()]
        filled = [cell for cell in dict.fromkeys(filled) if not is_missing(cell)][:_ROWS_INSPECTED]
        if not any(map(re.compile(r"\d").search, filled)) or any(map(_CODE.fullmatch, filled)):
            return "text"
        sampled = replace(self._column, cells=pa.chunked_array([from_texts(filled)]))
        # A measuring limit such as `<0.01` counts as a number.
        non_numbers = with_limits(self._table, sampled, read_numbers(self._table, sampled)).words
        if 2 * non_numbers < len(filled):
            return "number"
        # Parsing the rows that were filtered out is slow, and only a spreadsheet's 45688 needs them to prove it a date.
        if not any(map(SERIAL.match, filled)):
            sampled = replace(sampled, taken_from=None)
        days = read_dates(sampled, month_first=False).days
        return "date" if 2 * np.isnat(days).sum() < len(filled) else "text"

    @cached_property
    def holds_dates(self) -> bool:
        """Whether it holds dates, even as 20250131 or a spreadsheet's 45688, whose `kind` is a number."""
        if self.kind != "number":
            return self.kind == "date"
        first = self._column.cells.slice(0, _ROWS_INSPECTED).cast(pa.string()).to_pylist()
        filled = [cell.strip() for cell in first if not is_missing(cell)]
        if are_serials(filled):
            return is_named_as_dates(self._column.name)
        return bool(filled) and all(map(_DIGITS_OF_A_DATE.fullmatch, filled))

    @cached_property
    def graded(self) -> Scores | None:
        """The column as grades, or None if it holds none."""
        if self._order:
            return read_scores(self._table, self._column, self._order)
        return read_grades(self._column) if self.kind == "text" else None

    @cached_property
    def numbers(self) -> NDArray[Any]:
        """Each row's number, or NaN. Reading them adds any doubt to `findings`."""
        read = with_limits(self._table, self._column, read_numbers(self._table, self._column))
        self.findings += read.findings
        return read.values

    @cached_property
    def days(self) -> NDArray[Any]:
        """Each row's date, or NaT. Reading them adds any doubt to `findings`."""
        read = read_dates(self._column, month_first=self._month_first)
        self.findings += read.findings
        return np.asarray(read.days)

    def comparable_with(self, value: float | np.datetime64) -> NDArray[Any]:
        """Return the column as grades, numbers or dates, whichever can be compared with this value."""
        if self.graded:
            return self.graded.values
        return self.numbers if isinstance(value, float) else self.days.astype(value.dtype, copy=False)

    def condition_value(self, condition: Condition) -> float | np.datetime64:
        """Return a condition's value as a number or a date, or refuse one that does not suit the column."""
        if self.graded and (scale := self.graded.scale):
            scale = Scale(tuple(enumerate(self._order, 1))) if self._order else scale
            if (grade := scale.grade(condition.value)) is not None:
                return float(grade)
            text = Text(
                "{value:q} is not among the grades of {column:q}: {grades}.",
                value=condition.value,
                column=self._column.name,
                grades=scale.in_order,
            )
            raise Problem(text)
        value = _parse_condition(condition.value)
        if value is None or (self.kind == "date" and isinstance(value, float)):
            text = Text(
                "The condition on {column:q} cannot compare it with {value:q}. "
                "Use a number for numbers, or a date written as 2025-01-31 for dates.",
                column=self._column.name,
                value=condition.value,
            )
            raise Problem(text)
        if self.kind == "number" and not isinstance(value, float) and np.isnat(self.days).all():
            raise numbers_for_dates(self._column.name)
        return value

    def rows_meeting(self, condition: Condition) -> Flags:
        """Return which rows meet the condition. An equality that no row has adds a warning to `findings`."""
        if condition.operator not in ("=", "!="):
            value = self.condition_value(condition)
            return np.asarray(_COMPARE[condition.operator](self.comparable_with(value), value))
        equal = self._equal(condition.value)
        if not equal.any():
            text = Text(
                "A condition names {value:q}, which no row has in {column:q}. Check its spelling.",
                value=value_of(self._column, condition.value),
                column=self._column.name,
            )
            self.findings.append(Finding("condition_unmatched", Severity.WARNING, text))
        return equal if condition.operator == "=" else ~equal

    def _equal(self, typed: str) -> Flags:
        """Return which rows equal the typed value, compared as a number, a date or a label."""
        value = _parse_condition(typed)
        is_comparable = self.kind == "number" if isinstance(value, float) else value is not None and self.holds_dates
        if value is not None and not self._order and is_comparable:
            return np.asarray(self.comparable_with(value) == value)
        spellings = self._column.spellings
        if not typed.strip():
            return np.array(list(map(is_missing, spellings.values)))[spellings.codes]
        keys = list(map(label_key, spellings.values))
        labels = [key for key in dict.fromkeys(keys) if key == label_key(typed) or not is_missing(key)]
        place = find_label(typed, labels, LabelRules())
        return np.array([place is not None and key == labels[place] for key in keys])[spellings.codes]

    def choices(self) -> ConditionChoices:
        """Return the operators and the values from which a condition on this column can be made."""
        kind = "text" if self._order else self.kind
        is_listed = not self._column.has_more_values_than(_MOST_LISTED[kind])
        if kind == "text":
            return self._text_choices(self._column.spellings.values if is_listed else [])
        values = self.numbers if kind == "number" else self.days
        values = np.delete(values, list(self._table.totals_rows))
        values = values[~np.isnan(values)]
        listed = tuple(dict.fromkeys(map(format_value, np.unique(values)))) if is_listed else ()
        ends = (format_value(values.min()), format_value(values.max())) if len(values) else ()
        return ConditionChoices(kind, (*_ORDERING, "=", "!="), listed, *ends)

    def _text_choices(self, cells: list[str]) -> ConditionChoices:
        """List these cells in their natural order. Three or more grades can also be compared by size."""
        labels = {label_key(cell): cell.strip() for cell in reversed(cells) if not is_missing(cell)}
        ordered = grade_order(labels.values()) or sorted(labels.values(), key=natural_order)
        scale = self.graded.scale if self.graded else None
        grades = [label_key(name) for _, name in scale.grades] if scale else []
        if self._order:
            ordered = [labels[key] for key in dict.fromkeys((*grades, *map(label_key, ordered)))]
        missing = ("",) if any(map(is_missing, cells)) else ()
        ordering = _ORDERING if len(grades) > 2 else ()
        return ConditionChoices("text", ("=", "!=", *ordering), (*ordered, *missing))


def numbers_for_dates(column: str) -> Problem:
    """Return the refusal to take a column of plain numbers for dates."""
    return Problem(
        Text(
            "{column:q} holds no dates, only numbers. If they are a program's serial numbers of days, "
            "give the column a date format there, and save the file again.",
            column=column,
        )
    )


def parse_value(typed: str) -> float | np.datetime64 | None:
    """Return a condition's value as a number or a date, or None if it is neither."""
    typed = typed.strip()
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", typed):
            return np.datetime64(date.fromisoformat(typed))
        number = float(typed.replace(",", ".").replace("%", "e-2"))
    except ValueError:
        return None
    return None if math.isnan(number) else number


def _parse_condition(typed: str) -> float | np.datetime64 | None:
    """Return a condition's value as a number, a date or a whole month (2025-03), or None if it is none of them."""
    return np.datetime64(typed.strip(), "M") if _MONTH.fullmatch(typed.strip()) else parse_value(typed)


def format_value(value: object) -> str:
    """Return a value as a condition takes it.

    A measuring limit, which ranks a hair beyond its bound, is written as the bound.
    """
    return f"{value:.15g}" if isinstance(value, float) else str(value)
