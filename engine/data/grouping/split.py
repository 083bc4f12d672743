"""Which group each used row is in, with the groups in their natural order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from engine.base.array_types import Ints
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
from engine.data.preparing.column_values import ColumnValues, numbers_for_dates, parsed, written
from engine.data.table import Column, code_type
from engine.settings import Bands, LabelRules
from engine.settings.groups import Period

MOST_GROUPS = 1_000
_FEW_NUMBERS = 12  # different ones, which need no bands
_MOST_EDGES = 100


@dataclass(frozen=True)
class Part:
    name: str | None  # the same in every language. None for the rows that have no value.
    ends: tuple[Any, Any] | None = None  # of a band: numbers or days, the lower included. None is no limit.
    moment: float | None = None  # where it stands on a time line
    number: int | None = None  # stands for its name in a report, where that is a person's or an id


@dataclass(frozen=True, eq=False)
class Split:
    column: str
    parts: tuple[Part, ...]  # the last is that of the rows with no value. Any may be empty.
    codes: Ints
    bands: Bands  # with "auto" settled
    findings: tuple[Finding, ...] = ()
    # How else the column could be grouped.
    has_few_values: bool = True
    holds_dates: bool = False
    round_edges: tuple[str, ...] = ()

    def check_period(self, name: str) -> None:
        periods = [part.name for part in self.parts if part.moment is not None]
        if not periods:
            raise _not_banded(self.column, True)
        if name not in periods:
            raise Problem(Text("{name:q} is not one of the periods: {periods:q}.", name=name, periods=periods))

    def members(self) -> list[Ints]:
        sizes = np.bincount(self.codes, minlength=len(self.parts))
        return np.split(np.argsort(self.codes, kind="stable"), np.cumsum(sizes)[:-1])


def split_rows(cases: Cases, name: str, bands: Bands, month_first: bool) -> Split:
    column, used = cases.table.column(name), cases.left_out.used()
    values = ColumnValues(cases.table, column, month_first)
    few, dated = not column.has_more_values_than(MOST_GROUPS), not column.is_origin and values.holds_dates
    by_value = _by_value(cases, column, month_first) if few else None
    is_time = dated or bool(by_value and by_value.parts[0].moment is not None)  # 202501 is a month
    round_edges = (
        round_bands(values.numbers[used], cases.design.counts) if values.kind == "number" and not is_time else []
    )
    if bands.by == "edges":
        edges = _edge_values(bands.edges)
        of_dates = isinstance(edges[0], np.datetime64)
        if not (dated if of_dates else values.kind == "number"):
            raise _no_dates(column, values) if of_dates else _not_banded(column.name, of_dates)
        split = _by_edges(column, values.like(edges[0])[used], edges)
    elif bands.by == "values" and by_value:
        split = by_value
    elif bands.by != "values" and bands.by != "auto":
        if not dated:
            raise _no_dates(column, values)
        split = _by_period(column, values.days[used], bands.by, cases.design.total)
    elif bands.by == "values" and (dated or round_edges):
        text = Text(
            "{column:q} has more than {limit} different values. Group it in bands, with --bands auto.",
            column=column.name,
            limit=MOST_GROUPS,
        )
        raise Problem(text)
    elif dated:
        split = _by_period(column, values.days[used], None, cases.design.total)
    elif round_edges and column.has_more_values_than(_FEW_NUMBERS):
        split = _by_edges(column, values.numbers[used], round_edges)
    elif by_value:
        split = by_value
    else:
        text = Text(
            "{column:q} has more than {limit} different values. Choose a column with fewer, such as a site or a month.",
            column=column.name,
            limit=MOST_GROUPS,
        )
        raise Problem(text)
    findings = split.findings or tuple(values.findings)
    return Split(
        column.name, split.parts, split.codes, split.bands, findings, few, dated, tuple(map(written, round_edges))
    )


def given_bands(words: Sequence[object]) -> Bands:
    """From the name of a period, "auto", or edges."""
    texts = [str(word).strip().lower() for word in words]
    if len(texts) == 1 and texts[0] in ("auto", *get_args(Period)):
        return Bands(texts[0])  # type: ignore[arg-type]
    return Bands("edges", tuple(map(written, _edge_values(texts))))


def typed_bands(typed: str, reading: int | None = None) -> Bands:
    """Edges set apart by spaces or semicolons. `reading` says which of a number's two readings is meant."""
    parts = [part for part in re.split(r",?[;\s]+", f"{typed} ") if part]
    edges = [part if isinstance(parsed(part), np.datetime64) else _typed_edge(part, reading) for part in parts]
    return given_bands(edges) if edges else Bands("auto")


def _typed_edge(typed: str, reading: int | None) -> float:
    try:
        return parse_typed(typed)
    except TwoReadings as doubt:
        if reading is None:
            raise
        return doubt.readings[reading]


def _edge_values(edges: Sequence[str]) -> list[Any]:
    values: list[Any] = list(map(parsed, edges))
    if len(values) > _MOST_EDGES or len(set(map(type, values))) != 1 or None in values or not np.isfinite(values).all():
        text = Text(
            "{given:q} cannot be bands. Give up to {n} edges, all numbers or all dates written as 2025-01-31; "
            "or just one of {periods}.",
            given=list(edges),
            n=_MOST_EDGES,
            periods=", ".join(("auto", *get_args(Period))),
        )
        raise Problem(text)
    return sorted(set(values))


def _by_value(cases: Cases, column: Column, month_first: bool) -> Split:
    # Renames, merges and missing values are rules about the classes, which a group may merely spell alike.
    labels = code_labels([column], LabelRules(exact=cases.setup.labels.exact))
    places, is_time, findings = natural_places(cases.table, column, labels.names, month_first)
    order = np.argsort(places, kind="stable")
    parts = [
        Part(labels.names[at], moment=float(places[at]) if is_time and not np.isnan(places[at]) else None)
        for at in order
    ]
    if names_people(column) or names_subjects(column, cases.setup):
        parts = [replace(part, number=number) for number, part in enumerate(parts, 1)]
    codes = np.append(np.argsort(order), len(order))[labels.codes()[cases.left_out.used()]]
    return replace(_split(column, parts, codes, Bands()), findings=tuple(findings))


def _by_edges(column: Column, values: NDArray[Any], edges: list[Any]) -> Split:
    is_time = values.dtype.kind == "M"
    parts = [
        Part(_band_name(*ends), ends, at if is_time else None) for at, ends in enumerate(pairwise([None, *edges, None]))
    ]
    codes = np.where(np.isnan(values), len(parts), np.searchsorted(np.array(edges, values.dtype), values, "right"))
    return _split(column, parts, codes, Bands("edges", tuple(map(written, edges))))


def _by_period(column: Column, days: NDArray[np.datetime64], period: Period | None, cases: int) -> Split:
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
    return _split(column, [Part(period_name(at, period), moment=at) for at in numbers.tolist()], codes, Bands(period))


def _split(column: Column, parts: list[Part], codes: Ints, bands: Bands) -> Split:
    return Split(column.name, (*parts, Part(None)), codes.astype(code_type(len(parts) + 1)), bands)


def _band_name(low: Any, high: Any) -> str:
    if low is None or high is None:
        return "all" if low is high else f"< {written(high)}" if low is None else f">= {written(low)}"
    return f"{written(low)} to < {written(high)}"


def _no_dates(column: Column, values: ColumnValues) -> Problem:
    return numbers_for_dates(column.name) if values.kind == "number" else _not_banded(column.name, as_dates=True)


def _not_banded(column: str, as_dates: bool) -> Problem:
    if as_dates:
        return Problem(Text("{column:q} holds no dates, so it cannot be cut into periods.", column=column))
    return Problem(Text("{column:q} holds no numbers, so it cannot be cut at these edges.", column=column))
