"""What each column holds at a glance: its kind, its values and its gaps, and the parts that it could play.

The profiles describe the columns to a user who is choosing among them, and decide which are offered for the classes and
for the scores. They rest on a fixed random sample of rows. "Gaps" are missing cells, and "grades" are ordered words
such as low, medium and high.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from engine.base.array_types import Floats
from engine.data.guessing.case_roles import is_row_counter
from engine.data.guessing.row_sample import FEW_VALUES, SAMPLE_ROWS, RowSample, SampledColumn
from engine.data.missing import is_missing
from engine.data.table import Table
from engine.settings import LabelRules

Kind = Literal["labels", "grades", "numbers", "probabilities", "dates", "identifier", "text", "empty"]
_MOST_ROWS = 10_000
_MOST_CELLS = 100_000  # of a wide table, which is looked at in fewer rows
_EDGE = 30  # the columns at either end of a wide table that are sorted by the parts they could play
_MOST_EXAMPLES = 8
_BARS = 16
_LOWEST_BAR = 0.08  # as a share of the tallest
_DATE = re.compile(r"(\d{4}[-/]\d\d?([-/]\d\d?)?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d))([ T].*)?")


@dataclass(frozen=True)
class ColumnProfile:
    """A summary of one column, over the rows that were looked at."""

    kind: Kind
    distinct: int  # different values, without the missing ones
    examples: tuple[str, ...]  # the commonest first
    shares: tuple[float, ...]  # of the filled rows, for each example
    gaps: int
    rows: int
    could_hold_classes: bool
    could_score: bool
    extent: tuple[float, float] | None = None  # the lowest and the highest number
    histogram: tuple[float, ...] = ()  # each bar's height, with the tallest as 1


class ColumnProfiles:
    """The profiles of a table's columns. Each is made when first asked for, so a table of any width costs little."""

    def __init__(self, table: Table) -> None:
        self.table = table
        wanted = min(_MOST_ROWS, max(SAMPLE_ROWS, _MOST_CELLS // max(1, len(table.columns))))
        self._drawn = np.random.default_rng(0).choice(len(table), min(len(table), wanted), replace=False)
        self._profiles: dict[str, ColumnProfile] = {}
        ends = (*table.columns[:_EDGE], *table.columns[-_EDGE:])
        self._at_the_ends = {column.name: self.of(column.name) for column in ends}

    @property
    def rows_looked_at(self) -> int:
        return len(self._drawn)

    @property
    def is_sampled(self) -> bool:
        """Whether the profiles rest on only some of the rows."""
        return len(self._drawn) < len(self.table)

    def of(self, name: str) -> ColumnProfile:
        """Return the profile of the column of this name."""
        if name not in self._profiles:
            alone = replace(self.table, columns=(self.table.column(name),))
            self._profiles[name] = _profile(RowSample(alone, LabelRules(), self._drawn).columns[0])
        return self._profiles[name]

    def for_classes(self, names: Sequence[str]) -> list[str]:
        """Return the names that could hold classes. Those in the middle of a wide table are not looked into."""
        return [name for name in names if name not in self._at_the_ends or self.of(name).could_hold_classes]

    def for_scores(self, names: Sequence[str]) -> list[str]:
        """Return the names that could hold a score. Those in the middle of a wide table are not looked into."""
        return [name for name in names if name not in self._at_the_ends or self.of(name).could_score]


def _profile(column: SampledColumn) -> ColumnProfile:
    """Summarise a column from its `spellings`: its different cell texts, with the number of rows of each.

    It could hold classes if it has few values, or many that repeat. It could be a score if it holds measurements,
    grades, a numeric rating, or more than two codes with value labels, as SPSS files have (`full_column.codes`).
    """
    spellings = column.cells.spellings
    is_gap = np.array([is_missing(value) for value in spellings.values], bool)
    present = np.flatnonzero(~is_gap)
    commonest = present[np.argsort(-spellings.counts[present], kind="stable")[:_MOST_EXAMPLES]]
    filled_rows = int(spellings.counts[present].sum())
    examples = tuple(spellings.values[place].strip() for place in commonest)
    kind = _kind(column, examples, len(present), filled_rows)
    numbers = column.filled[np.isfinite(column.filled)]
    is_measured = kind in ("numbers", "probabilities") and len(numbers) > 0
    has_many_classes = kind in ("numbers", "text") and len(present) > FEW_VALUES and column.holds_labels
    has_few_values = len(present) <= FEW_VALUES and kind in ("text", "identifier")
    is_rating = kind == "labels" and column.numbers is not None and (len(present) > 2 or column.could_score)
    return ColumnProfile(
        kind,
        distinct=len(present),
        examples=examples,
        shares=tuple(int(spellings.counts[place]) / filled_rows for place in commonest),
        gaps=len(column.rows) - filled_rows,
        rows=len(column.rows),
        could_hold_classes=kind in ("labels", "grades") or has_many_classes or has_few_values,
        could_score=is_measured or kind == "grades" or is_rating or len(column.full_column.codes) > 2,
        extent=(float(numbers.min()), float(numbers.max())) if is_measured else None,
        histogram=_histogram(numbers) if is_measured else (),
    )


def _kind(column: SampledColumn, examples: Sequence[str], distinct: int, filled_rows: int) -> Kind:
    """Classify a column by its number of `distinct` values and its commonest ones (`examples`).

    Fractions are probabilities or numbers. Otherwise a few values that repeat are labels or grades. The rest are
    identifiers if they are named so, are words that never repeat or count the rows, and else text or numbers.
    """
    if not distinct:
        return "empty"
    if all(map(_DATE.fullmatch, examples)):
        return "dates"
    repeats = distinct < filled_rows or distinct <= 2
    is_named_id = column.name_hints.names_an_id and not column.name_hints.has_hint
    if column.numbers is None:
        if distinct <= FEW_VALUES and repeats:
            return "grades" if column.is_graded else "labels"
        return "identifier" if is_named_id or not repeats else "text"
    if column.has_fractions:
        return "probabilities" if column.is_probability else "numbers"
    if distinct <= FEW_VALUES and repeats:
        return "labels"
    return "identifier" if is_named_id or is_row_counter(column) else "numbers"


def _histogram(numbers: Floats) -> tuple[float, ...]:
    """Return the heights of equal bins. A bin that holds any row is tall enough to be seen."""
    low = numbers.min() / 2  # halved, so that the widest range of floats does not overflow
    span = numbers.max() / 2 - low
    places = (numbers / 2 - low) / span * _BARS if span else np.zeros(len(numbers))
    counts = np.bincount(np.minimum(places.astype(np.int64), _BARS - 1), minlength=_BARS)
    return tuple(np.where(counts > 0, np.maximum(counts / counts.max(), _LOWEST_BAR), 0).tolist())
