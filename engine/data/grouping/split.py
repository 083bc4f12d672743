"""Divides the rows into groups by one column, so that a model's results can be compared by site, age band or month.

`Bands` is the user's request. Its `by` is "values" for a group for each value, "edges" for bands between given numbers
or dates, a period such as "month", or "auto". The "used" rows are those that the evaluation did not leave out.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from engine.base.array_types import Flags, Ints
from engine.base.date_format import typed_date
from engine.base.findings import Finding
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.cases import Cases
from engine.data.grouping.edges import round_bands
from engine.data.grouping.order import natural_places
from engine.data.grouping.periods import period_name, period_numbers, suitable_period
from engine.data.labels import code_labels
from engine.data.numbers import TwoReadings, parse_typed
from engine.data.personal import names_people, names_subjects
from engine.data.preparing.column_values import ColumnValues, format_value, numbers_for_dates, parse_value
from engine.data.table import Column, code_type
from engine.settings import Bands, LabelRules
from engine.settings.groups import Period

MOST_GROUPS = 1_000
_FEW_NUMBERS = 12  # a column with at most this many distinct numbers is grouped by value, not in bands
_MOST_EDGES = 100


@dataclass(frozen=True)
class RowGroup:
    """One group of rows: those with one value, or in one band or period."""

    name: str | None  # the same in every language. None for the rows that have no value.
    ends: tuple[Any, Any] | None = None  # of a band: numbers or days, the lower included. None is no limit.
    moment: float | None = None  # where it stands on a time line
    number: int | None = None  # stands for its name in a report, where that is a person's or an id


@dataclass(frozen=True, eq=False)
class RowGrouping:
    """The groups into which one column divides the used rows, and the index of each row's group."""

    column: str
    parts: tuple[RowGroup, ...]  # the last is that of the rows with no value. Any may be empty.
    codes: Ints
    bands: Bands  # with "auto" settled
    findings: tuple[Finding, ...] = ()
    # How else the column could be grouped.
    has_few_values: bool = True
    holds_dates: bool = False
    round_edges: tuple[str, ...] = ()
    # The table's rows that lack a label, as those awaiting their outcome do, and the index of each one's group.
    unlabelled: tuple[Ints, Ints] | None = None

    def check_period(self, name: str) -> None:
        """Refuse a name that is not one of these groups' periods."""
        periods = [part.name for part in self.parts if part.moment is not None]
        if not periods:
            raise _not_banded(self.column, as_dates=True)
        if name not in periods:
            raise Problem(Text("{name:q} is not one of the periods: {periods:q}.", name=name, periods=periods))

    def members(self) -> list[Ints]:
        """Return the positions among the used rows of each group's rows."""
        sizes = np.bincount(self.codes, minlength=len(self.parts))
        return np.split(np.argsort(self.codes, kind="stable"), np.cumsum(sizes)[:-1])


def group_rows(cases: Cases, name: str, bands: Bands, *, month_first: bool) -> RowGrouping:
    """Group the used rows by a column as `bands` asks, and note the other ways in which it could be grouped.

    "auto" gives periods for dates, round bands for many distinct numbers, and otherwise a group for each value.
    Rows that were left out only for lacking a label are grouped too, and then set apart as `unlabelled`.
    `month_first` says how to read a date such as 01/02/2025.
    """
    column = cases.table.column(name)
    judged = cases.left_out.used()
    lacking = [exclusion.rows for exclusion in cases.left_out.exclusions if exclusion.cause == "no_label"]
    used = judged
    if lacking:
        used = np.array(judged)
        used[np.concatenate(lacking)] = True
    values = ColumnValues(cases.table, column, month_first=month_first)
    has_few_values = not column.has_more_values_than(MOST_GROUPS)
    holds_dates = not column.is_origin and values.holds_dates
    by_value = _by_value(cases, column, used, month_first=month_first) if has_few_values else None
    is_time = holds_dates or bool(by_value and by_value.parts[0].moment is not None)  # 202501 is a month
    is_quantity = values.kind == "number" and not is_time
    round_edges = round_bands(values.numbers[judged], cases.design.counts) if is_quantity else []

    if bands.by == "edges":
        edges = _edge_values(bands.edges)
        _check_edges_suit(column, values, edges[0], holds_dates=holds_dates)
        grouping = _by_edges(column, values.comparable_with(edges[0])[used], edges)
    elif bands.by != "values" and bands.by != "auto":
        if not holds_dates:
            raise _no_dates(column, values)
        grouping = _by_period(column, values.days[used], bands.by, cases.design.total)
    elif bands.by == "auto" and holds_dates:
        grouping = _by_period(column, values.days[used], None, cases.design.total)
    elif bands.by == "auto" and round_edges and column.has_more_values_than(_FEW_NUMBERS):
        grouping = _by_edges(column, values.numbers[used], round_edges)
    elif by_value:
        grouping = by_value
    else:
        raise _too_many_values(column, can_be_banded=holds_dates or bool(round_edges))
    if lacking:
        rows = np.arange(len(cases.table))[used]
        is_judged = np.asarray(judged)[rows]
        unlabelled = (rows[~is_judged], grouping.codes[~is_judged])
        grouping = replace(grouping, codes=grouping.codes[is_judged], unlabelled=unlabelled)
    return replace(
        grouping,
        findings=grouping.findings or tuple(values.findings),
        has_few_values=has_few_values,
        holds_dates=holds_dates,
        round_edges=tuple(map(format_value, round_edges)),
    )


def _check_edges_suit(column: Column, values: ColumnValues, edge: object, *, holds_dates: bool) -> None:
    """Refuse to cut a column at dates unless it holds dates, or at numbers unless it holds numbers."""
    if isinstance(edge, np.datetime64):
        if not holds_dates:
            raise _no_dates(column, values)
    elif values.kind != "number":
        raise _not_banded(column.name, as_dates=False)


def _too_many_values(column: Column, *, can_be_banded: bool) -> Problem:
    """Return the refusal of a column with too many values, which suggests bands where they would do."""
    if can_be_banded:
        text = Text(
            "{column:q} has more than {limit} different values. Group it in bands, with --bands auto.",
            column=column.name,
            limit=MOST_GROUPS,
        )
    else:
        text = Text(
            "{column:q} has more than {limit} different values. Choose a column with fewer, such as a site or a month.",
            column=column.name,
            limit=MOST_GROUPS,
        )
    return Problem(text)


def given_bands(words: Sequence[object]) -> Bands:
    """Return the bands that a command asks for by the name of a period, by "auto", or by their edges."""
    texts = [str(word).strip().lower() for word in words]
    if len(texts) == 1 and texts[0] in ("auto", *get_args(Period)):
        return Bands(texts[0])  # type: ignore[arg-type]
    return Bands("edges", tuple(map(format_value, _edge_values(texts))))


def typed_bands(typed: str, reading: int | None = None) -> Bands:
    """Read edges that are set apart by spaces or semicolons. Nothing typed means "auto".

    A number such as `1,500` may mean 1.5 or 1500. That raises `TwoReadings`, unless `reading` is the index of one.
    """
    parts = [typed_date(part) for part in re.split(r",?[;\s]+", f"{typed} ") if part]
    edges = [part if isinstance(parse_value(part), np.datetime64) else _typed_edge(part, reading) for part in parts]
    return given_bands(edges) if edges else Bands("auto")


def _typed_edge(typed: str, reading: int | None) -> float:
    try:
        return parse_typed(typed)
    except TwoReadings as doubt:
        if reading is None:
            raise
        return doubt.readings[reading]


def _edge_values(edges: Sequence[str]) -> list[Any]:
    """Return the edges as ascending numbers or dates, or refuse them."""
    values: list[Any] = list(map(parse_value, edges))
    are_one_kind = len(set(map(type, values))) == 1
    if len(values) > _MOST_EDGES or not are_one_kind or None in values or not np.isfinite(values).all():
        text = Text(
            "{given:q} cannot be bands. Give up to {n} edges, all numbers or all dates written as 2025-01-31; "
            "or just one of {periods}.",
            given=list(edges),
            n=_MOST_EDGES,
            periods=", ".join(("auto", *get_args(Period))),
        )
        raise Problem(text)
    return sorted(set(values))


def _by_value(cases: Cases, column: Column, used: Flags | slice, *, month_first: bool) -> RowGrouping:
    """Make a group of each label, in the labels' natural order."""
    # The user's rules for renaming, merging and dropping labels are meant for the classes, so they do not apply here.
    labels = code_labels([column], LabelRules(exact=cases.setup.labels.exact))
    places, is_time, findings = natural_places(cases.table, column, labels.names, month_first=month_first)
    order = np.argsort(places, kind="stable")
    parts = [
        RowGroup(labels.names[index], moment=float(places[index]) if is_time and not np.isnan(places[index]) else None)
        for index in order
    ]
    if names_people(column) or names_subjects(column, cases.setup):
        parts = [replace(part, number=number) for number, part in enumerate(parts, 1)]
    # `argsort(order)` gives each label's rank. The appended item sends a missing label's code, -1, to the last group.
    codes = np.append(np.argsort(order), len(order))[labels.codes()[used]]
    return replace(_grouping(column, parts, codes, Bands()), findings=tuple(findings))


def _by_edges(column: Column, values: NDArray[Any], edges: list[Any]) -> RowGrouping:
    """Make a group of each band between the edges, and of the values beyond them at either end."""
    is_time = values.dtype.kind == "M"
    parts = [
        RowGroup(_band_name(*ends), ends, index if is_time else None)
        for index, ends in enumerate(pairwise([None, *edges, None]))
    ]
    codes = np.where(np.isnan(values), len(parts), np.searchsorted(np.array(edges, values.dtype), values, "right"))
    return _grouping(column, parts, codes, Bands("edges", tuple(map(format_value, edges))))


def _by_period(column: Column, days: NDArray[np.datetime64], period: Period | None, cases: int) -> RowGrouping:
    """Make a group of each period that has a row. With no `period`, a suitable length is chosen."""
    known = ~np.isnat(days)
    period = period or suitable_period(days[known], cases)
    numbers, places = np.unique(period_numbers(days[known], period), return_inverse=True)
    if len(numbers) > MOST_GROUPS:
        text = Text(
            "{column:q} spans more than {limit} such periods. Choose longer ones.",
            column=column.name,
            limit=MOST_GROUPS,
        )
        raise Problem(text)
    codes = np.full(len(days), len(numbers))
    codes[known] = places
    return _grouping(
        column, [RowGroup(period_name(index, period), moment=index) for index in numbers.tolist()], codes, Bands(period)
    )


def _grouping(column: Column, parts: list[RowGroup], codes: Ints, bands: Bands) -> RowGrouping:
    """Return the grouping, with a last group added for the rows that have no value."""
    return RowGrouping(column.name, (*parts, RowGroup(None)), codes.astype(code_type(len(parts) + 1)), bands)


def _band_name(low: Any, high: Any) -> str:
    """Name a band in the same way in every language. An end that is None is no limit."""
    if low is None and high is None:
        return "all"
    if low is None:
        return f"< {format_value(high)}"
    if high is None:
        return f">= {format_value(low)}"
    return f"{format_value(low)} to < {format_value(high)}"


def _no_dates(column: Column, values: ColumnValues) -> Problem:
    return numbers_for_dates(column.name) if values.kind == "number" else _not_banded(column.name, as_dates=True)


def _not_banded(column: str, *, as_dates: bool) -> Problem:
    if as_dates:
        return Problem(Text("{column:q} holds no dates, so it cannot be cut into periods.", column=column))
    return Problem(Text("{column:q} holds no numbers, so it cannot be cut at these edges.", column=column))
