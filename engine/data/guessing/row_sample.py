"""A random sample of a table's rows, from which the guessing code learns what each column holds.

Each fact about a column is computed on first use, so a long or wide file costs little.

`RowSample` lists the columns that could play each part (true class, predicted class or score), and `SampledColumn`
holds the facts about one of them. A column's `spellings` are its different cell texts, and its labels are those with
variants such as `Yes` and `yes` merged. Grades are ordered words, such as low, medium and high. `name_hints` rate how
strongly a name suggests each part, from `Hint.NONE` through FAINT and FAIR to CLEAR.
"""

import re
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import filterfalse

import numpy as np
import pyarrow as pa

from engine.base.array_types import Floats, Ints
from engine.data.arrays import from_numpy, from_texts
from engine.data.derived import DerivedTable
from engine.data.guessing.confidence import as_shares, stray_value
from engine.data.guessing.names import Hint, read_name_hints
from engine.data.labels import Labels, code_classes, code_labels, label_key
from engine.data.missing import says_no_result
from engine.data.numbers import read_numbers
from engine.data.positive import without_index
from engine.data.scale import Scores, read_grades, with_limits
from engine.data.table import Column, Table
from engine.settings import LabelRules, Setup

SAMPLE_ROWS = 2000
MOST_GUESSED_CLASSES = 2000
FEW_VALUES = 20  # a column with at most this many different values may be a category
_EDGE = 100  # exports put their own columns before or after the features, never among them
_MOST_NAMED = 200  # columns in the middle of a wide file that are considered for their names
_ROWS_INSPECTED = 50  # rows that are enough to dismiss columns that do not add up
_FEWEST_TO_ADD_UP = 4  # rows
_SUM_TOLERANCE = 0.025  # the share by which rounded probabilities may miss their total
_NEARLY_ALL_ROWS = 0.95
_NUMBERS_PER_WORD = 4  # a column of numbers has more than this many for each stray word
_MOST_LABELS_PER_ROW = 0.7  # with more, the values repeat too seldom to be classes
_NUMBERED_BY_READER = re.compile(r"column \d+( \(\d+\))?")
_REPEATED_NAME = re.compile(r"(.+) \(([2-9]|[1-9]\d+)\)")
_DIGITS = {"true": "1", "verdadeiro": "1", "verdadero": "1", "false": "0", "falso": "0"}


class RowSample:
    """A fixed random sample of a table's rows, or the rows that were `drawn`, without any totals."""

    def __init__(self, table: Table, rules: LabelRules, drawn: Ints | None = None) -> None:
        self.table = table
        self.rules = rules
        rows = _random_rows(len(table)) if drawn is None else _each_once(drawn)
        self.rows: Ints = rows[~np.isin(rows, table.totals_rows)] if table.totals_rows else rows
        self.columns = [SampledColumn(self, place) for place in range(len(table.columns))]

    def column(self, name: str) -> "SampledColumn":
        return self.columns[self.table.columns.index(self.table.column(name))]

    def without(self, columns: Collection["SampledColumn"]) -> "RowSample":
        """Return the same rows, with these columns out of the running."""
        fewer = copy(self)
        for cached in ("candidates", "label_columns", "number_columns", "summing_sets", "width"):
            vars(fewer).pop(cached, None)
        fewer.considered = [column for column in self.considered if column not in columns]
        return fewer

    @cached_property
    def considered(self) -> list["SampledColumn"]:
        """Every column that is not hidden or, in a very wide file, those at either end and those named for a part."""
        middle = self.columns[_EDGE:-_EDGE]
        hinted = [column for column in middle if column.name_hints.has_hint or column.full_column.role]
        named = sorted(hinted, key=_by_hint)[:_MOST_NAMED]
        near = {*self.columns[:_EDGE], *named, *self.columns[-_EDGE:]}
        return [column for column in self.columns if column in near and not column.full_column.is_hidden]

    @cached_property
    def candidates(self) -> list["SampledColumn"]:
        """The considered columns, less the sources of derived ones and those that check a model's answers."""
        derived = self.table.derived if isinstance(self.table, DerivedTable) else ()
        sources = {name for derivation in derived for name in derivation.sources}
        columns = [column for column in self.considered if column.name not in sources]
        return [column for column in columns if column.is_declared_class or not column.name_hints.checks_model]

    @cached_property
    def label_columns(self) -> list["SampledColumn"]:
        """The candidates that could hold classes."""
        return [column for column in self.candidates if column.holds_labels]

    @cached_property
    def number_columns(self) -> list["SampledColumn"]:
        """The candidates that could hold scores."""
        return [column for column in self.candidates if column.could_score]

    @cached_property
    def summing_sets(self) -> list[list["SampledColumn"]]:
        """Each run of neighbouring columns of numbers that adds up to 1, or to 100, whatever their names."""
        columns = [
            column for column in self.number_columns if len(column.filled) and 0 <= np.median(column.filled) <= 100
        ]
        first_rows = np.array([column.numbers[:_ROWS_INSPECTED] for column in columns if column.numbers is not None])
        runs = []
        start = 0
        while start < len(columns):
            run = _summing_run(columns[start:], first_rows[start:])
            runs += [run] if run else []
            start += len(run) or 1
        return runs

    def is_share(self, column: "SampledColumn") -> bool:
        """Return whether the column is one of a set that adds up to a whole."""
        return any(column in shares for shares in self.summing_sets)

    @cached_property
    def width(self) -> int:
        """The number of columns that could hold classes or scores."""
        return len({*self.label_columns, *self.number_columns})


def is_very_wide(table: Table) -> bool:
    """Tell whether a table has so many columns that a sample may not consider those in its middle."""
    return len(table.columns) > 2 * _EDGE


@lru_cache(maxsize=8)
def _random_rows(rows: int) -> Ints:
    """Draw at random, since a fixed step would meet only one class of a file whose classes alternate."""
    return _each_once(np.random.default_rng(0).choice(rows, min(rows, SAMPLE_ROWS), replace=False))


def _each_once(drawn: Ints) -> Ints:
    """Return the drawn rows in order, without repeats."""
    rows = np.sort(drawn).astype(np.int64)
    return rows[np.diff(rows, prepend=-1) > 0]


def sum_to_one(columns: Sequence["SampledColumn"]) -> bool:
    """Return whether nearly every row adds up to 1, or to 100, within rounding."""
    with np.errstate(invalid="ignore", over="ignore"):
        sums = np.sum([column.numbers for column in columns if column.numbers is not None], axis=0)
    sums = sums[~np.isnan(sums)]
    return len(sums) > 0 and any(
        np.mean(abs(sums - whole) <= _SUM_TOLERANCE * whole) > _NEARLY_ALL_ROWS for whole in (1, 100)
    )


def _summing_run(columns: Sequence["SampledColumn"], first_rows: Floats) -> list["SampledColumn"]:
    """Return the first columns, if some number of them are the parts of one whole.

    `first_rows` has a line for each column. The whole sample is only tested where at least half of those rows add up.
    """
    if len(columns[0].filled) < _FEWEST_TO_ADD_UP:
        return []
    with np.errstate(invalid="ignore", over="ignore"):
        sums = first_rows.cumsum(axis=0)  # of the first column, of the first two, and so on
        misses = np.minimum(abs(sums - 1), abs(sums - 100) / 100)
    mostly_add_up = 2 * (misses > _SUM_TOLERANCE).sum(axis=1) <= (~np.isnan(misses)).sum(axis=1)
    for last in np.flatnonzero(mostly_add_up).tolist():
        run = list(columns[: last + 1])
        if len(run) > 1 and sum_to_one(run) and _are_parts(run):
            return run
    return []


def _are_parts(run: Sequence["SampledColumn"]) -> bool:
    """Return whether the columns offset each other, as two that merely stay near 99 and 1 do not.

    The two widest columns must range over ten times as far as the sum varies, and within a factor of 50 of each other.
    """
    values = np.array([column.numbers for column in run])
    values = values[:, np.isfinite(values).all(axis=0)]
    sums = values.sum(axis=0)
    second_widest, widest = np.sort(np.ptp(values, axis=1))[-2:]
    variation_of_sum = np.quantile(abs(sums - np.median(sums)), 0.9)
    return bool(10 * variation_of_sum < second_widest and widest < 50 * second_widest)


def _by_hint(column: "SampledColumn") -> int:
    """Return a sort key that puts the columns with the clearest names first."""
    return -max(column.name_hints.truth, column.name_hints.prediction, column.name_hints.score)


class SampledColumn:
    """One column of a sample, with what its name and its cells suggest. Each fact is computed on first use."""

    def __init__(self, sample: RowSample, place: int) -> None:
        self.place = place
        self.full_column = sample.table.columns[place]
        self.name = self.full_column.name
        self.name_hints = read_name_hints(self.name)
        self._table = sample.table
        self.rows = sample.rows
        self._rules = sample.rules

    @property
    def is_declared_class(self) -> bool:
        """Whether the file declares it the class, and neither its name nor its cells deny that."""
        return self.full_column.role == "class" and self.name_hints.prediction < Hint.CLEAR and not self.has_fractions

    @cached_property
    def cells(self) -> Column:
        """The cells of the sampled rows, as a column of text."""
        # Chunk by chunk: taking from the whole column would first copy all of it.
        parts = []
        start = 0
        for chunk in self.full_column.cells.chunks:
            first, last = np.searchsorted(self.rows, (start, start + len(chunk)))
            if last > first:
                parts.append(chunk.take(from_numpy(self.rows[first:last] - start)).cast(pa.string()))
            start += len(chunk)
        return Column(self.name, pa.chunked_array([pa.concat_arrays(parts or [from_texts([])])]))

    @cached_property
    def _read(self) -> Scores:
        """The sampled cells as numbers (`values`), with a count of the `words` and, for cells like `>2`, a `scale`."""
        table = replace(self._table, columns=(self.cells,), lines=self._table.lines_of(self.rows), totals_rows=())
        return with_limits(table, self.cells, read_numbers(table, self.cells))

    @cached_property
    def numbers(self) -> Floats | None:
        """Each sampled row's number, or None for a column of words. A few stray words are NaN."""
        read = self._read
        return read.values if np.count_nonzero(~np.isnan(read.values)) > _NUMBERS_PER_WORD * read.words else None

    @cached_property
    def is_graded(self) -> bool:
        """Whether it holds three or more grades. With only two, it is an answer.

        Value labels are as often sites or regions as steps, so they count as grades only under a score's name.
        """
        if len(self.full_column.codes) > 2 and self.name_hints.score >= Hint.FAIR:
            return True
        graded = read_grades(self.cells) if self._read.words and not self.name_hints.keeps_records else None
        return bool(graded and graded.scale and len(graded.scale.grades) > 2)

    @cached_property
    def filled(self) -> Floats:
        """The sampled numbers that are not missing."""
        return np.empty(0) if self.numbers is None else self.numbers[~np.isnan(self.numbers)]

    @cached_property
    def has_fractions(self) -> bool:
        values = np.round(self.filled, 9) if self._read.scale else self.filled  # `>2` is no fraction
        return bool((values != np.round(values)).any())

    @cached_property
    def is_probability(self) -> bool:
        """Whether it holds fractions between 0 and 1, or percentages under a probability's name.

        One stray value on a few rows, such as inf or -999, must not hand the column's part to another.
        """
        values = as_shares(self.filled) if self.name_hints.names_a_probability else self.filled
        within = bool(((values >= 0) & (values <= 1)).all())
        has_fractions = self.has_fractions or values is not self.filled
        return has_fractions and not self._read.scale and (within or stray_value(values) is not None)

    @property
    def is_unnamed(self) -> bool:
        """Whether the file gave it no name, so that the reader called it by its number."""
        return _NUMBERED_BY_READER.fullmatch(self.name) is not None

    @cached_property
    def given_name(self) -> str:
        """Its name in the file, without the number that the reader adds to a repeated one."""
        repeated = _REPEATED_NAME.fullmatch(self.name)
        return repeated[1] if repeated and self._table.find(repeated[1]) else self.name

    @cached_property
    def is_identifier(self) -> bool:
        """Whether it is an id: by a join, by its name or, where those do not tell, because no value repeats."""
        if self.full_column.is_join_key and 2 * len(self.cells.spellings.values) > len(self.rows):
            return True  # although controls and reruns repeat in it
        if self.name_hints.has_hint and not self.name_hints.names_an_id:
            return False
        if self.name_hints.names_an_id and not self.name_hints.has_hint:
            return True
        values = len(self.cells.spellings.values)
        if self.has_fractions or values < len(self.rows) or values < 4:
            return False
        return self.numbers is None or values > FEW_VALUES or bool((np.diff(self.filled) > 0).all())

    @cached_property
    def holds_labels(self) -> bool:
        """Whether it could hold classes: its values repeat, and are neither fractions nor ids."""
        if self.is_declared_class:
            return bool(self.labels)
        if self.has_fractions or self.is_identifier:
            return False
        values = len(self.cells.spellings.values)
        return values <= max(FEW_VALUES, _MOST_LABELS_PER_ROW * len(self.rows)) and bool(self.labels)

    @cached_property
    def could_score(self) -> bool:
        """Whether it holds enough different numbers to be a score, and is no id."""
        if self.is_identifier or self.name_hints.names_an_id:
            return False
        only_a_score = self.name_hints.score >= Hint.FAIR and not self.name_hints.prediction
        return len(np.unique(self.filled)) > (1 if self.has_fractions or only_a_score else 2)

    @cached_property
    def coded(self) -> Labels:
        """The labels of the sampled cells."""
        return code_labels([self.cells], self._rules)

    @cached_property
    def codes(self) -> Ints:
        """Each sampled row's label, with -1 for a missing one."""
        return self.coded.codes().astype(np.int64)

    @cached_property
    def labels(self) -> frozenset[str]:
        """The sampled labels as comparison keys, without words that mean no result, such as "invalid"."""
        names = (
            self._classes_in(self.cells) if self.name_hints.truth else [*filterfalse(says_no_result, self.coded.names)]
        )
        # A class as rare as fraud can be absent from the sample.
        return frozenset(map(comparison_key, self.classes if len(names) < 2 else names))

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The labels of the whole column, as they are shown; none for an identifier."""
        if self.full_column.has_more_values_than(MOST_GUESSED_CLASSES):
            return ()
        if totals := self._table.totals_rows:
            return self._classes_in(self.full_column.take(np.delete(np.arange(len(self._table)), totals)))
        return self._classes_in(self.full_column)

    def _classes_in(self, column: Column) -> tuple[str, ...]:
        """Return the classes that these cells would have as the true column, where "pending" is none."""
        labels = code_classes([column], Setup(labels=self._rules))
        return tuple(labels.names[code] for code in sorted(set(labels.spelling_codes[0].tolist()) - {-1}))


def comparison_key(label: str) -> str:
    """Return the form in which two columns' labels are compared, so that `2:TRUE` and `1` are equal."""
    key = label_key(without_index(label))
    return _DIGITS.get(key, key)
