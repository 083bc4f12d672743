"""Columns as a model that learns sees them: whole-number codes, for categories and for numbers alike.

An attribute is a predictor column. Code 0 is a missing value, and the others count from 1:

    categories   sunny, rain, (empty), sunny  ->  1, 2, 0, 1
    numbers      7.5, 2, (empty), 9           ->  2, 1, 0, 3   with `numbers` = [NaN, 2, 7.5, 9]

The module also guesses whether a column holds numbers or categories, and whether it only identifies rows, which would
let a model memorise them. The thresholds of those guesses are heuristics. `LabelRules` are the user's renamings and
missing values.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Floats, Ints
from engine.base.findings import Finding, Severity
from engine.base.problems import Problem
from engine.base.text import Plural, Text
from engine.data.labels import Labels, code_labels
from engine.data.notation import matches
from engine.data.numbers import Numbers, read_numbers
from engine.data.personal import names_people
from engine.data.scale import Scores, with_limits
from engine.data.table import Column, Table, code_type, name_key
from engine.settings import LabelRules

MISSING = 0  # the code of a missing value
_SERIAL = 0.9  # a column is a serial number if it rises by 1 on this share of the steps from row to row
_FEW_VALUES = 12  # up to this many distinct values are typical of a true category
_FEWEST_ALL_DIFFERENT = 3  # fewer values than this may all differ by chance
# Among a few rows a true category may well differ on half of them, so there it takes this many values, and this share.
_FEWEST_MOSTLY_DIFFERENT = 7
_MOSTLY_DIFFERENT = 0.8
_GLANCE = 1000  # the first rows, which are searched for numbers such as 125K
_STRAY_WORDS = 0.1  # a column of numbers may hold this share of words and still be one
_NAMED_AS_IDENTIFIER = re.compile(r"(.*[\W_])?(id|key|matr[ií]cula|cpf|cnpj|ticket)|id[\W_].*")
# These may also name a measurement, as "body mass index" does.
_NAMED_AS_ROW_NUMBER = re.compile(r"(.*[\W_])?(index|[ií]ndice|row|linha|case|caso)|#|n[oº°]\.?")


@dataclass(frozen=True)
class Attribute:
    name: str
    categories: tuple[str, ...] | None  # coded from 1, in this order; None for a number
    label_rules: LabelRules  # how its cells were read; another table is read alike
    private: bool = field(default=False, compare=False)  # its values are names or ids, which no report repeats


@dataclass(frozen=True, eq=False)
class EncodedColumn:
    """One column's codes. A number's code is its rank among the column's different values."""

    attribute: Attribute
    codes: Ints
    numbers: Floats = field(default_factory=lambda: np.full(1, np.nan))  # by code
    labels: Labels | None = None
    findings: tuple[Finding, ...] = ()

    @property
    def width(self) -> int:
        """How many codes there can be, the missing one included."""
        categories = self.attribute.categories
        return len(self.numbers) if categories is None else len(categories) + 1


class EncodedTable:
    """The coded columns of one table, side by side."""

    def __init__(self, columns: Sequence[EncodedColumn], rows: int) -> None:
        self.columns = tuple(columns)
        self.attributes = tuple(column.attribute for column in columns)
        widest = max((column.width for column in columns), default=0)
        self.codes = np.array([c.codes for c in columns], code_type(widest + 1)).reshape(len(columns), rows)

    @cached_property
    def numbers(self) -> tuple[Floats, Ints]:
        """Every column's numbers by code, end to end, and the place where each column's start."""
        numbers = [column.numbers for column in self.columns]
        return np.concatenate(numbers), np.cumsum([0, *map(len, numbers)])


def as_categories(column: Column, rules: LabelRules) -> EncodedColumn:
    labels = code_labels([column], rules)
    attribute = Attribute(column.name, labels.names, rules, private=names_people(column))
    return EncodedColumn(attribute, labels.codes() + 1, labels=labels)


def as_numbers(table: Table, column: Column, rules: LabelRules) -> EncodedColumn | None:
    """Code a column as numbers. Return None for words, for codes such as 007, or if the file declares it nominal."""
    if column.categories is not None:
        return None
    read = _read(table, column, rules)
    filled = np.count_nonzero(~np.isnan(read.values))
    if not filled or read.words > _STRAY_WORDS * filled or _has_leading_zeros(column):
        return None
    coded = _ranked(Attribute(column.name, None, rules, private=names_people(column)), read)
    # A few values such as 1, 2 and >2 are bands, and no measurement.
    return None if (read.words or read.scale) and coded.width <= _FEW_VALUES else coded


def encode_like(attribute: Attribute, table: Table) -> EncodedColumn:
    """Return another table's column in a known attribute's codes. A new category gets a code past them all."""
    column = table.column(attribute.name)
    rules = attribute.label_rules
    if attribute.categories is None:
        read = _read(table, column, rules)
        if read.words and np.isnan(read.values).all():
            text = Text(
                "The model takes {name:q} as a number, but in {file} that column holds only words. "
                "Check that it is the right column.",
                name=attribute.name,
                file=table.name,
            )
            raise Problem(text, "tree")
        return _ranked(attribute, read)
    labels = code_labels([column], rules)
    # This maps each of the new table's labels to the attribute's code. A missing label is -1, and so takes the last.
    code_of_label = np.full(len(labels.names) + 1, len(attribute.categories) + 1)
    code_of_label[-1] = MISSING
    # Going backwards lets the first category win, if several match one label.
    for code, category in reversed(list(enumerate(attribute.categories, 1))):
        if (label := labels.find(category)) is not None:
            code_of_label[label] = code
    return EncodedColumn(attribute, code_of_label[labels.codes()], labels=labels)


def require_columns(table: Table, names: Sequence[str]) -> None:
    if lacking := [name for name in names if table.find(name) is None]:
        text = Plural(
            "{file} lacks the column {names:q}, which the model needs. Add it under that name, or fit the model "
            "without it.",
            "{file} lacks the columns {names:q}, which the model needs. Add them under those names, or fit the "
            "model without them.",
            len(lacking),
            file=table.name,
            names=lacking,
        )
        raise Problem(text, "tree")


def _are_serial_codes(categories: Sequence[str]) -> bool:
    """Return whether they differ only by a number, as `row1` and `row2` do."""
    return len({category.rstrip("0123456789") for category in categories}) == 1


def is_identifier(coded: EncodedColumn, rows: Ints, counts: Ints | None) -> bool:
    """Tell whether a column is a row number or holds codes that mostly differ, and so fits no other rows.

    Categories are identifiers if they all or mostly differ. Numbers must also be whole, and either be named like an id
    or all differ and look like row numbers, by their name or their run.

    `rows` are the rows in use, and `counts` the cases that each stands for. A category on one row of 50 cases is no
    identifier. The counts are ignored for numbers and for codes such as `row1`, which number rows and not cases.
    """
    categories = coded.attribute.categories
    if categories is None or (len(rows) > _FEW_VALUES and _are_serial_codes(categories)):
        counts = None
    codes = coded.codes[rows]
    cases = np.bincount(codes, counts)
    codes = codes[codes != MISSING]
    filled = cases[1:].sum()
    distinct = np.count_nonzero(cases[1:])
    all_differ = distinct == filled and filled >= max(_FEWEST_ALL_DIFFERENT, cases.sum() / 2)
    over_half_differ = distinct > max(_FEW_VALUES, filled / 2)
    nearly_all_differ = distinct >= max(_FEWEST_MOSTLY_DIFFERENT, _MOSTLY_DIFFERENT * filled)
    if not (all_differ or over_half_differ or nearly_all_differ):
        return False
    if categories is not None:
        return True
    values = coded.numbers[codes]
    name = name_key(coded.attribute.name)
    if not np.isfinite(values).all() or (values != np.round(values)).any():
        return False
    if _NAMED_AS_IDENTIFIER.fullmatch(name) or (all_differ and _NAMED_AS_ROW_NUMBER.fullmatch(name)):
        return True
    return bool(all_differ) and _numbers_the_rows(values, rows[coded.codes[rows] != MISSING])


def _numbers_the_rows(values: Floats, rows: Ints) -> bool:
    """Tell whether some different whole numbers run as the numbers of their rows would."""
    steps = np.diff(values)
    follows_the_rows = (steps == np.diff(rows)).all()
    is_serial = len(values) > _FEW_VALUES and np.mean(steps == 1) >= _SERIAL  # added files leave jumps
    is_gapless = np.ptp(values) == len(values) - 1
    is_complete_count = is_gapless and (values.min() in (0, 1) or (steps > 0).all())  # 1 to n shuffled, or any run
    return bool(follows_the_rows or is_serial or is_complete_count)


def _read(table: Table, column: Column, rules: LabelRules) -> Scores:
    """Read a column as numbers, with the values that the rules take as missing made NaN.

    Values such as 125K, and measuring limits such as <5, are read too. `words` counts the cells that are no number.
    """
    bare = read_numbers(table, column)
    numbers = with_limits(table, column, (_in_thousands(table, column) if bare.words else None) or bare)
    values = numbers.values
    words = numbers.words
    findings = numbers.findings
    if rules.missing and not np.isnan(values).all():
        missing = code_labels([column], rules).codes() < 0
        values = np.where(missing, np.nan, values)
        words = min(words, int(np.count_nonzero(np.isnan(values) & ~missing)))
    if words:
        text = Plural(
            "In {file}, {n} cell of {name:q} is not a number. The model takes it as missing.",
            "In {file}, {n} cells of {name:q} are not numbers. The model takes them as missing.",
            words,
            file=table.name,
            name=column.name,
        )
        findings = (*findings, Finding("words_among_numbers", Severity.WARNING, text))
    return Scores(values, words, findings, numbers.scale)


def _in_thousands(table: Table, column: Column) -> Numbers | None:
    """Read a column such as 125K, 1.2M, 900, or return None unless every filled cell is written so."""
    cells = column.cells.cast(pa.string())
    if not pc.any(pc.match_substring_regex(cells.slice(0, _GLANCE), r"\d\s*[kK]\s*$")).as_py():
        return None
    bare = read_numbers(table, replace(column, cells=pc.replace_substring_regex(cells, r"(\d)\s*[kKM]\s*$", r"\1")))
    thousands, millions = (matches(cells.combine_chunks(), rf"\d\s*{suffix}\s*$") for suffix in ("[kK]", "M"))
    scaled = np.round(bare.values * np.where(millions, 1e6, 1e3), 6)
    return None if bare.words else replace(bare, values=np.where(thousands | millions, scaled, bare.values))


def _ranked(attribute: Attribute, read: Numbers) -> EncodedColumn:
    """Code each number by its rank among the column's different values, from 1."""
    values = read.values
    filled = ~np.isnan(values)
    different, ranks = np.unique(values[filled], return_inverse=True)
    codes = np.zeros(len(values), code_type(len(different) + 1))
    codes[filled] = ranks + 1
    return EncodedColumn(attribute, codes, np.concatenate([[np.nan], different]), findings=read.findings)


def _has_leading_zeros(column: Column) -> bool:
    return bool(pc.any(pc.match_substring_regex(column.cells.cast(pa.string()), r"^\s*0\d+\s*$")).as_py())
