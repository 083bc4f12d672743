"""How the table that is judged is made from the files: rows added, columns joined, models unstacked, rows kept."""

from typing import Literal

from engine.settings.setup import ReadOptions
from engine.settings.value import Value

Operator = Literal["=", "!=", "<", "<=", ">", ">="]


class Condition(Value, frozen=True):
    column: str
    operator: Operator
    value: str  # a label, a number with a point, or a date as 2025-01-31


class AddedFile(Value, frozen=True):
    """What is done with one of the further files: without `ids`, its rows are appended."""

    ids: tuple[str, str] | None = None  # join its columns by these: the table's id column, and its own
    reading: ReadOptions = ReadOptions()


class Stacking(Value, frozen=True):
    """The rows of several models stand one under another."""

    models_in: str
    id: str  # which rows are the same case


class Preparation(Value, frozen=True):
    added: tuple[AddedFile, ...] = ()  # one for each of the inputs' added sources, in their order
    stacking: Stacking | None = None
    where: tuple[Condition, ...] = ()  # several "=" on one column are alternatives; all else must hold together
    month_first: bool = False  # how to read a column of dates in which no cell tells the day from the month
    missing_codes: tuple[tuple[str, str], ...] = ()  # (column, a value that means "missing" in it)
    awaited: tuple[str, ...] = ()  # columns of an inherited set-up that a file yet to be joined should bring

    def narrowed(self, conditions: tuple[Condition, ...]) -> "Preparation":
        """A new "=" takes the place of its column's others, beside which it would be one more alternative."""
        chosen = {new.column.casefold() for new in conditions if new.operator == "="}
        kept = (old for old in self.where if old.operator != "=" or old.column.strip().casefold() not in chosen)
        return self.but(where=tuple(dict.fromkeys((*kept, *conditions))))
