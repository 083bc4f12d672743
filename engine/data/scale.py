"""Scores that are not plain numbers: grades, and values beyond a measuring limit.

A ROC curve needs only the scores' order, so both are turned into numbers that rank correctly:

    grades     neg, +, ++        rising numbers
    limits     <0.01, 0.5, >9    the float just under 0.01, then 0.5, then the float just over 9

A `Scale` remembers what those numbers stand for, so that a cut-off can be shown and typed in the file's own words.
*Value labels* are the names that a file such as SPSS's gives to numeric codes (`column.codes`). `Scores.words` counts
the cells that are neither missing nor readable.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Flags, Floats
from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.data.arrays import from_numpy
from engine.data.grades import known_grades
from engine.data.labels import label_key
from engine.data.missing import is_missing
from engine.data.notation import matches, with_percent_signs
from engine.data.numbers import Numbers, read_numbers
from engine.data.table import Column, Table

MOST_GRADES = 50
_BELOW = r"(?i)^\s*(?:<=?|≤|＜|less than|below|menor (?:do )?que|menor (?:de|a)|inferior a)\s*"
_ABOVE = r"(?i)^\s*(?:>=?|≥|＞|(?:greater|more) than|above|ma[iy]or (?:do )?que|mayor (?:de|a)|superior a)\s*"
_UNSTATED = r"(?i)^(?:[lu]?lo[dq]|l[dq]|[md]?dl|mdl|ldm)\s*$"  # `<LOD` names a limit without its value
_ROWS_INSPECTED = 1000  # rows enough to see how a column writes its numbers
_CODE = re.compile(r"-?\d+(?:\.\d+)?")  # a grade of a labelled scale, written as its number
_MOSTLY = 0.8  # the least share of the filled cells that must be grades
# A limit is too rare to bias the ranking unless its cells exceed this share of the other values beyond it.
_STRAY_SHARE = 0.02


@dataclass(frozen=True)
class MeasuringLimit:
    """A measuring limit that a cell gives in place of a value, as in `<0.01`."""

    bound: float
    side: int  # -1 for `<`, 1 for `>`

    @property
    def value(self) -> float:
        """The number that ranks such a cell: beyond the bound, and nearer to it than any other."""
        return math.nextafter(self.bound, self.side * math.inf)

    @property
    def sign(self) -> str:
        return "<" if self.side < 0 else ">"

    @property
    def words(self) -> Text:
        """The limit as it is shown, such as `<0.01`."""
        return Joined(self.sign, Number(self.bound, "exact"), between="")

    def leaves_open(self, cutoff: float) -> bool:
        """Return whether a value beyond the limit could be on either side of the cut-off. No amount is below zero."""
        is_cutoff_beyond = (cutoff - self.value) * self.side > 0
        would_need_a_negative_value = self.side < 0 and cutoff <= 0 < self.bound
        return is_cutoff_beyond and not would_need_a_negative_value


@dataclass(frozen=True)
class Scale:
    """What some of a score's numbers stand for. A score with a scale is never a probability."""

    grades: tuple[tuple[float, str], ...] = ()  # from the lowest
    limits: tuple[MeasuringLimit, ...] = ()
    common_limits: tuple[MeasuringLimit, ...] = ()  # those that other values beyond them were made to tie with
    is_coded: bool = False  # its grades are value labels, and their numbers are the file's own codes

    @property
    def in_order(self) -> Text:
        """The names of the grades from the lowest, joined by `<`."""
        return Joined(*(Text("{text:q}", text=name) for _, name in self.grades), between=" < ")

    @property
    def on_common_limits(self) -> Text | None:
        """The sentence on the values that were made to tie with a limit, or None if none was."""
        common = [limit.words for limit in self.common_limits]
        text = Text(
            "Other values beyond {limits:q} cannot be ranked against it, so they count as that too.", limits=common
        )
        return text if common else None

    def limit_at(self, value: float) -> MeasuringLimit | None:
        """Return the measuring limit that this number stands for, or None."""
        return next((limit for limit in self.limits if limit.value == value), None)

    def words(self, value: float, sign: int = 1) -> Text | str | None:
        """Return the limit or the grade that a value stands for, or None for a plain number.

        A cut-off between two grades is named after the first that it flags. `sign` is -1 where low values are flagged.
        """
        if limit := self.limit_at(value):
            return limit.words
        return next((name for number, name in self.grades[::sign] if (number - value) * sign >= 0), None)

    def grade(self, typed: str) -> float | None:
        """Return the number of a typed grade, or None. It may be written in another way, such as 2+ for ++."""
        numbers = {label_key(name): number for number, name in self.grades}
        if label_key(typed) in numbers:
            return numbers[label_key(typed)]
        if self.is_coded and _CODE.fullmatch(typed.strip()):
            return float(typed) if self.grades[0][0] <= float(typed) <= self.grades[-1][0] else None
        known = known_grades([*(name for _, name in self.grades), typed])
        return known.get(typed) if all(known.get(name) == number for number, name in self.grades) else None


@dataclass(frozen=True)
class Scores(Numbers):
    """A column read as numbers, with what they stand for if some were grades or measuring limits."""

    scale: Scale | None = None


def split_limit(typed: str) -> tuple[int, str] | None:
    """Return the side and the number of text such as `<0.01`, or None.

    A typed ≥ or ≤ is no limit, since it only repeats how every cut-off works.
    """
    match = re.fullmatch(r"\s*([<>])([^<>=]+)", typed)
    return (-1 if match[1] == "<" else 1, match[2]) if match else None


def read_scores(table: Table, column: Column, order: Sequence[str] | None = None) -> Scores:
    """Read a column as numbers with their measuring limits, or as grades in the given or the usual order."""
    if order is not None:
        places = {label_key(name): place + 1.0 for place, name in enumerate(order)}
        spellings = (text for text in column.spellings.values if label_key(text) in places)
        return _graded(column, {text: places[label_key(text)] for text in spellings})
    read = read_numbers(table, column)
    if read.words and (graded := read_grades(column)):
        return graded
    return with_limits(table, column, read)


def at_common_limits(scores: Scores) -> Scores:
    """Return the scores with every value beyond the innermost limit of each side tied with that limit.

    A cell of `<0.1` cannot be ranked against 0.03 or `<0.01`. Any order would tell only which instrument measured
    each, and would pass for a signal where the classes went to different instruments. A limit that only one cell or
    very few give (`_STRAY_SHARE`) is passed over for the next one out.
    """
    if scores.scale is None or not scores.scale.limits:
        return scores
    values = scores.values
    common = []
    for side in (-1, 1):
        limits = [limit for limit in scores.scale.limits if limit.side == side]
        for limit in sorted(limits, key=lambda limit: side * limit.bound):
            beyond = values < limit.value if side < 0 else values > limit.value
            others = np.count_nonzero(beyond)
            if others and np.count_nonzero(values == limit.value) > max(1, _STRAY_SHARE * others):
                values = np.where(beyond, limit.value, values)
                common.append(limit)
                break
    return replace(scores, values=values, scale=replace(scores.scale, common_limits=tuple(common)))


def read_grades(column: Column) -> Scores | None:
    """Read a column as grades, or return None unless most cells are grades and some are not bare numbers."""
    if column.has_more_values_than(MOST_GRADES):
        return None
    if len(column.codes) > 1:
        return _graded_by_codes(column)
    numbers = known_grades(column.spellings.values)
    if len(set(numbers.values())) < 2 or sum(not text.strip().isdigit() for text in numbers) == 0:
        return None
    graded = _graded(column, numbers)
    grade_cells = np.count_nonzero(~np.isnan(graded.values))
    are_mostly_grades = grade_cells * (1 - _MOSTLY) >= graded.words * _MOSTLY
    return graded if are_mostly_grades else None


def _graded_by_codes(column: Column) -> Scores:
    """Read a column of value labels by their codes, unless the labels are known grades in another order.

    Programs often give out codes alphabetically, so that high is 1, low is 2 and medium is 3.
    """
    codes = dict(column.codes)
    known = known_grades(codes)
    if len(known) == len(codes) and list(known.values()) != sorted(known.values()):
        return _graded(column, known)
    unlabelled = {text: float(text) for text in column.spellings.values if _CODE.fullmatch(text)}
    graded = _graded(column, unlabelled | codes)
    return replace(graded, scale=graded.scale and replace(graded.scale, is_coded=True))


def _graded(column: Column, numbers: dict[str, float]) -> Scores:
    """Return the column's scores, given the number of each spelling that is a grade."""
    spellings = column.spellings
    cells = sorted(zip(spellings.counts.tolist(), spellings.values, strict=True))
    names = {numbers[text]: text.strip() for _, text in cells if text in numbers}  # each by its commonest spelling
    values = np.array([numbers.get(text, np.nan) for text in spellings.values])[spellings.codes]
    words = sum(count for count, text in cells if text not in numbers and not is_missing(text))
    return Scores(values, words, scale=Scale(grades=tuple(sorted(names.items()))))


def with_limits(table: Table, column: Column, read: Numbers) -> Scores:
    """Add the cells such as `<0.01` to `read`, which is the column as plain numbers.

    In a column with no plain number at all, `<=30` and `>30` are categories, and nothing is added. A limit with no
    stated value, such as `<LOD`, is placed just beyond the column's lowest or highest number.
    """
    as_read = Scores(read.values, read.words, read.findings)
    if not read.words or np.isnan(read.values).all():
        return as_read
    rows = np.flatnonzero(np.isnan(read.values))
    cells = column.cells.take(from_numpy(rows)).cast(pa.string()).combine_chunks()
    sides = matches(cells, _ABOVE).astype(np.int8) - matches(cells, _BELOW)  # 1 for `>`, -1 for `<`, else 0
    if not sides.any():
        return as_read
    without_signs = pc.replace_substring_regex(column.cells.cast(pa.string()), f"{_BELOW}|{_ABOVE}", "")
    without_signs = _in_the_unit_of_the_rest(without_signs, read.values)
    read = read_numbers(table, replace(column, cells=without_signs))
    values = read.values.copy()
    unstated: Flags = matches(without_signs.take(from_numpy(rows)).combine_chunks(), _UNSTATED) & (sides != 0)
    limits: list[MeasuringLimit] = []
    for side, outermost in ((-1, np.nanmin), (1, np.nanmax)):
        if (unstated & (sides == side)).any():
            values[rows[unstated & (sides == side)]] = outermost(values)
        beyond = rows[(sides == side) & np.isfinite(values[rows])]
        limits += [MeasuringLimit(bound, side) for bound in np.unique(values[beyond]).tolist()]
        values[beyond] = np.nextafter(values[beyond], side * np.inf)
    words = read.words - int(np.count_nonzero(unstated & ~np.isnan(values[rows])))
    return Scores(values, words, read.findings, Scale(limits=tuple(limits)) if limits else None)


def _in_the_unit_of_the_rest(cells: pa.ChunkedArray, plain: Floats) -> pa.ChunkedArray:
    """Give the limits a percent sign if the plain numbers have one, and take it away if they are percentages without.

    `plain` is NaN for every other cell. Otherwise `<1` beside `12%` would be 100%, and `>99%` beside `12` under 1.
    """
    rows = np.flatnonzero(~np.isnan(plain))[:_ROWS_INSPECTED]
    has_sign = matches(cells.take(from_numpy(rows)).combine_chunks(), "%")
    if has_sign.all():
        return with_percent_signs(cells)
    return cells if has_sign.any() or np.nanmax(plain) <= 1 else pc.replace_substring(cells, "%", "")
