"""Cuts a column into bins for the search for weak spots, which are the subgroups on which a model errs most.

A "choice" is a subgroup that the search may try: a flag for each bin, and the conditions that describe it. With `age`
cut at 40 and 60, the choices are `age < 40`, `age < 60`, `age >= 40`, `age >= 60`, and the range from 40 to 60.
The "used" rows are those that the evaluation did not leave out. One row may stand for several cases, and
`cases.design.tally` counts the cases in each bin.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.base.array_types import Flags, Ints
from engine.data.cases import Cases
from engine.data.grouping.edges import round_quantiles
from engine.data.grouping.periods import first_day, period_numbers, suitable_period
from engine.data.labels import code_labels
from engine.data.missing import is_missing
from engine.data.preparing.column_values import ColumnValues, format_value, parse_value
from engine.data.table import Column
from engine.settings import Condition, LabelRules

FEWEST_CASES = 10  # that a choice must pick
_BINS = 16  # quantile bins for a column of many numbers
_MOST_VALUES = 60  # labels, of which the commonest are tried, or edges between dates
_MOST_LISTED = 1000  # a text column with more distinct values holds ids or notes, and is not tried
Choice = tuple[Flags, tuple[Condition, ...]]


@dataclass(frozen=True, eq=False)
class Binned:
    """A column's bins, and its choices: the sets of bins that one or two conditions can pick."""

    name: str
    codes: Ints  # each used row's bin. The last holds the rows that no condition picks.
    picks: Flags  # a choices × bins matrix: whether each choice includes each bin
    conditions: tuple[tuple[Condition, ...], ...]  # of each choice
    simple: int  # how many choices have one condition. They come first, and the rest are ranges.
    is_time: bool  # the column holds dates, or names the appended file that each row came from

    @property
    def bins(self) -> int:
        return int(self.picks.shape[1])

    def flags(self, choice: int) -> Flags:
        """Return which of the used rows a choice picks."""
        return np.asarray(self.picks[choice][self.codes])


def bin_column(cases: Cases, name: str, *, month_first: bool) -> Binned | None:
    """Divide a column into bins, or return None if no condition on it sets enough cases apart from the others."""
    column = cases.table.column(name)
    used = cases.left_out.used()
    values = ColumnValues(cases.table, column, month_first=month_first)
    if values.kind == "text" or not column.has_more_values_than(2):
        if column.has_more_values_than(_MOST_LISTED):
            return None
        codes, choices = _bin_labels(cases, column)
    else:
        ordered = (values.days if values.kind == "date" else values.numbers)[used]
        codes, choices = _bin_ordered(cases, column, ordered)
    if not choices:
        return None
    sizes = cases.design.tally(codes, len(choices[0][0]))
    choices = [choice for choice in choices if FEWEST_CASES <= sizes[choice[0]].sum() < cases.design.total]
    if not choices:
        return None
    picks, conditions = zip(*choices, strict=True)
    simple = sum(len(of_choice) == 1 for of_choice in conditions)
    is_time = column.is_origin or values.kind == "date"
    return Binned(column.name, codes.astype(np.uint8), np.array(picks), conditions, simple, is_time)


def _bin_labels(cases: Cases, column: Column) -> tuple[Ints, list[Choice]]:
    """Return each row's bin, and a choice for each of the commonest labels."""
    labels = code_labels([column], LabelRules())
    names = (*labels.names, "")
    # The modulo turns the code -1 of a missing label into the index of the last name, which is the empty one.
    codes = labels.codes()[cases.left_out.used()].astype(np.int16) % len(names)
    tried = np.argsort(-cases.design.tally(codes, len(names)), kind="stable")[:_MOST_VALUES]
    bins = np.full(len(names), len(tried), np.uint8)
    bins[tried] = np.arange(len(tried))
    alone = np.eye(len(tried) + 1, dtype=np.bool_)
    return bins[codes], [
        (alone[index], (Condition(column.name, "=", names[code]),)) for index, code in enumerate(tried)
    ]


def _bin_ordered(cases: Cases, column: Column, values: NDArray[Any]) -> tuple[Ints, list[Choice]]:
    """Return each row's bin of numbers or dates, and a choice for each run of bins and for the missing cells.

    A column of `few` distinct values gets a bin for each. Otherwise dates (NumPy's kind "M") are cut where calendar
    periods start, and numbers at round values near their quantiles.
    """
    unknown = np.isnan(values)
    few = None if column.has_more_values_than(_BINS) else np.unique(values[~unknown])
    if few is not None and any(parse_value(format_value(value)) != value for value in few):
        few = None  # the number that stands for a cell such as `<0.01` cannot be written in a condition
    edges: list[Any]
    if few is not None:
        edges = list(few[1:])
    elif values.dtype.kind == "M":
        period = suitable_period(values[~unknown], np.inf)
        edges = [first_day(index, period) for index in np.unique(period_numbers(values[~unknown], period))[1:].tolist()]
        edges = edges[:: len(edges) // _MOST_VALUES + 1]
    else:
        edges = round_quantiles(values, cases.design.counts, _BINS)
    codes = np.zeros(len(values), np.uint8)
    for edge in edges:  # faster than a search among so few
        codes += values >= edge
    codes[unknown] = len(edges) + 1
    named = [] if few is None else list(few)
    if values.dtype.kind == "M" and (values == values.astype("datetime64[M]"))[~unknown].all():  # a column of months
        edges = list(np.array(edges, "datetime64[M]"))
        named = list(np.array(named, "datetime64[M]"))
    choices = list(_runs_of_bins(column.name, list(map(format_value, edges)), list(map(format_value, named))))
    if unknown.any() and _only_missing(column, np.arange(len(column.cells))[cases.left_out.used()][unknown]):
        only_last_bin = np.arange(len(edges) + 2) > len(edges)
        choices.append((only_last_bin, (Condition(column.name, "=", ""),)))
    return codes, sorted(choices, key=lambda choice: len(choice[1]))


def _runs_of_bins(name: str, edges: list[str], values: list[str]) -> Iterator[Choice]:
    """Yield a choice for every run of adjacent bins. `values` is empty unless each bin holds a single value."""
    bins = np.arange(len(edges) + 2)
    end = len(edges) + 1
    for start, stop in combinations(range(end + 1), 2):
        lower = (Condition(name, ">=", edges[start - 1]),) if start else ()
        upper = (Condition(name, "<", edges[stop - 1]),) if stop < end else ()
        conditions = (Condition(name, "=", values[start]),) if values and stop == start + 1 else (*lower, *upper)
        if conditions:
            yield (bins >= start) & (bins < stop), conditions


def _only_missing(column: Column, rows: Ints) -> bool:
    """Return whether all these rows' cells are missing.

    A stray word is no number, but neither does it meet the condition "is missing".
    """
    return all(map(is_missing, column.take(rows).spellings.values))
