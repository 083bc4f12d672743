"""How the table that is judged is made from the files: rows added, columns joined, models unstacked, rows kept.

The table starts as the first file. Each added file is appended (more rows, such as next month's) or joined (more
columns, matched by an id, such as diagnoses that come later). Unstacking turns one row for each case and model into one
row for each case, with columns for each model. Last, conditions filter the rows. To judge is to evaluate the models.
"""

from collections.abc import Iterable
from typing import Literal

from engine.settings.columns import ColumnName
from engine.settings.setup import ReadOptions
from engine.settings.value import Value

Operator = Literal["=", "!=", "<", "<=", ">", ">="]
Keep = Literal["first", "last"]


class Condition(Value, frozen=True):
    """A test that a row must pass to be judged."""

    column: ColumnName
    operator: Operator
    value: str  # a label, a number with a point, or a date as 2025-01-31


class AddedFile(Value, frozen=True):
    """What is done with one of the further files: without `ids`, its rows are appended.

    What it says of a column is about that file alone, and goes with the file.
    """

    ids: tuple[str, str] | None = None  # join its columns by these: the table's id column, and its own
    reading: ReadOptions = ReadOptions()
    factors: tuple[tuple[str, float], ...] = ()  # (column, what its numbers are multiplied by)
    renames: tuple[tuple[str, str, str], ...] = ()  # (column, a label in this file, the label that it stands for)
    # Where its numbers' scales, its labels or its ids' leading zeros differ from the earlier files', convert or ask.
    is_matched: bool = False
    as_written: tuple[str, ...] = ()  # the columns that the user has excepted from that
    keep: Keep | Literal["all"] | None = None  # which row counts of a case that comes twice. With None, it is asked.
    # Of an appended file: the columns by which a case that is already in the table is recognised. Of a joined one: the
    # table's id column, if several of the table's rows that match one row of the file are repeat runs of one sample.
    case_key: tuple[str, ...] = ()
    # Of a joined file: the table's rows that look like a laboratory's control samples count as cases all the same.
    keeps_controls: bool = False
    # Of a joined file of test results: a month of them whose diagnoses have not come yet is added as new rows.
    adds_awaiting: bool = False

    def converts(self, column: str) -> bool:
        """Return whether this file's cells in a column are rescaled or relabelled."""
        return _is_among(column, [*dict(self.factors), *(name for name, _, _ in self.renames)])

    def is_as_written(self, column: str) -> bool:
        """Return whether the user asked for a column to be taken as this file has it."""
        return _is_among(column, self.as_written)

    def may_match(self, column: str) -> bool:
        """Return whether a column may be converted to match the earlier files."""
        return self.is_matched and not self.is_as_written(column)

    def unconverted(self, columns: Iterable[str]) -> "AddedFile":
        """Return these settings with no factor and no new labels for some columns."""
        columns = list(columns)
        return self.but(
            factors=tuple(one for one in self.factors if not _is_among(one[0], columns)),
            renames=tuple(one for one in self.renames if not _is_among(one[0], columns)),
        )


class Stacking(Value, frozen=True):
    """The rows of several models stand one under another."""

    models_in: ColumnName  # names each row's model
    id: ColumnName  # tells which rows are the same case


class Preparation(Value, frozen=True):
    """The steps from the files as they were read to the table that is judged."""

    added: tuple[AddedFile, ...] = ()  # one for each of the inputs' added sources, in their order
    stacking: Stacking | None = None
    where: tuple[Condition, ...] = ()  # several "=" on one column are alternatives; all else must hold together
    month_first: bool = False  # how to read a column of dates in which no cell tells the day from the month
    missing_codes: tuple[tuple[ColumnName, str], ...] = ()  # each with a value that means "missing" in it
    awaited: tuple[str, ...] = ()  # columns that the previous analysis used, and a file yet to be joined should bring
    file_column: str = "file"  # names each row's file; the window gives it in the user's language

    def narrowed(self, conditions: tuple[Condition, ...]) -> "Preparation":
        """Return the preparation with further conditions.

        A new "=" takes the place of its column's others, beside which it would be one more alternative.
        """
        chosen = {new.column.casefold() for new in conditions if new.operator == "="}
        kept = (old for old in self.where if old.operator != "=" or old.column.strip().casefold() not in chosen)
        return self.but(where=tuple(dict.fromkeys((*kept, *conditions))))


def _is_among(column: str, names: Iterable[str]) -> bool:
    return any(name.strip().casefold() == column.strip().casefold() for name in names)
