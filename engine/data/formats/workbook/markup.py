"""The facts about a sheet that calamine, the library that reads its values, does not pass on.

The .xlsx and .ods scanners take them from the file's XML. The reader then uses them to warn of hidden rows and of
formulas with no stored result, to fill merged cells, and to keep currency signs. A "line" is a row's number.
"""

from dataclasses import dataclass, field

Corner = tuple[int, int]  # row and column, both from 0


@dataclass(frozen=True)
class Markup:
    """A sheet's hidden rows and columns, its merged cells, its formulas with no result, and its currencies."""

    hidden: list[range] = field(default_factory=list)  # of lines, from 1 and in order
    uncalculated: dict[int, list[int]] = field(default_factory=dict)  # by line, the columns of formulas with no result
    merged: list[tuple[Corner, Corner]] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)  # counted from 0
    currencies: set[tuple[int, str]] = field(default_factory=set)  # (column from 0, sign) of cells formatted as money


def local_name(tag: str) -> str:
    """Return an XML name without its namespace prefix."""
    return tag.rpartition(":")[2]
