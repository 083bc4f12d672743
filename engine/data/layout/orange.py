"""Read the column types and roles that files of the Orange data mining program declare.

They stand in two rows under the names (types, then flags), or in a prefix to each name, such as `mD#`.

    age         sex        diagnosis
    continuous  discrete   sick healthy       the types, or a list of the column's values
                meta       class              the flags

Those rows must not be read as data, and they tell which column is the true class and which are no features (`meta`). In
a prefix, c, m and i are the flags class, meta and ignore, and C, D, S and T are the types continuous, discrete, string
and time.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from engine.data.layout.column_profile import ColumnProfile, TableProfile
from engine.data.layout.raw_rows import Row
from engine.data.table import Column, name_key

_PREFIX = re.compile(r"([cmi]?)([CDST]?)([cmi]?)(?<=.)#(?=\S)")
_TYPE = re.compile(r"|[cdst]|continuous|discrete|string|text|time|numeric|categorical|\S+(?: \S+)+")
_FLAGS = re.compile(r"(?:(?:[cmiw]|class|meta|ignore|weight|(?:\\ |[^\s=])+=(?:\\ |\S)*)(?: +|$))*")
_DISCRETE = ("d", "discrete", "categorical")
_NO_ATTRIBUTE = {"m", "meta", "i", "ignore", "w", "weight"}


@dataclass(frozen=True)
class Declaration:
    """The type and the flags that an Orange file gives to one column."""

    type: str = ""
    flags: str = ""

    def applied_to(self, column: Column) -> Column:
        """Return the column with the declared role and categories."""
        flags = set(_words(self.flags))
        values = _words(self.type)
        if flags & {"c", "class"}:
            column = replace(column, role="class")
        elif flags & _NO_ATTRIBUTE or self.type in ("s", "string", "text"):
            column = replace(column, role="meta")
        if len(values) > 1:
            return replace(column, categories=tuple(values))
        return replace(column, categories=()) if self.type in _DISCRETE else column


def declared_in_rows(header: Row, below: Sequence[Row]) -> tuple[int, list[Declaration]]:
    """Return how many rows under the header hold types and flags, and what they declare.

    Either row may be empty, and is then not in `below`. Since ordinary data can look like these rows, no type may occur
    again in its column, and there must be firm evidence: a type or a flag spelt out, a `c` above numbers, or types that
    all describe their columns.
    """
    rows = {row.line - header.last_line: row for row in below[:2]}
    types, flags = ([cell.strip() for cell in rows[index].cells] if index in rows else [] for index in (1, 2))
    if not all(map(_TYPE.fullmatch, types)):
        return 0, []
    profile = TableProfile(below[2:])
    has_flags = all(map(_FLAGS.fullmatch, flags)) and not (flags and profile.fitting(rows[2]))
    # A label such as "class 0" also reads as a list of values, but is then found again further down.
    typed = [(cell, column) for cell, column in zip(types, profile.columns, strict=False) if cell]
    if any(column.has(cell) for cell, column in typed):
        return 0, []
    sure = any(
        cell in ("continuous", "discrete", "string") or (cell == "c" and column.is_numeric) for cell, column in typed
    )
    if has_flags:
        sure |= any(word in ("class", "meta", "ignore") for cell in flags for word in _words(cell))
        sure |= bool(typed) and all(_describes(cell, column) for cell, column in typed)
    if not sure:
        return 0, []
    flags = flags if has_flags else []
    return bool(types) + bool(flags), [Declaration(*cells) for cells in zip_longest(types, flags, fillvalue="")]


def declared_in_names(names: Sequence[str]) -> tuple[list[str], list[Declaration]]:
    """Return the names without prefixes such as `mD#`, and what those declare."""
    prefixes = [_PREFIX.match(name) for name in names]
    bare = [name[prefix.end() :] if prefix else name for name, prefix in zip(names, prefixes, strict=True)]
    return bare, [Declaration(match[2].lower(), match[1] or match[3]) if match else Declaration() for match in prefixes]


def _describes(type_cell: str, profiled: ColumnProfile) -> bool:
    """Return whether a type cell says "discrete", or lists every value that its column has."""
    return bool(profiled.values) and (type_cell == "d" or set(profiled.values) <= set(map(name_key, _words(type_cell))))


def _words(cell: str) -> list[str]:
    """Split a cell at its spaces. A backslash keeps a space inside a word."""
    return [word.replace("\\ ", " ") for word in re.findall(r"(?:\\ |\S)+", cell)]
