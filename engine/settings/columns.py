"""How a setting refers to a column, and how all such references follow a column that is renamed or gone.

A field that holds a column's name is typed `ColumnName`, at any depth. Nothing else has to list it.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin, get_type_hints

from engine.settings.value import Value

ColumnName = Annotated[str, "the name of a column of the table"]
NewName = Callable[[str], str | None]  # gives a column's name from now on, or None if the column is gone

V = TypeVar("V", bound=Value)


class _ColumnGoneError(Exception):
    """A value cannot stand, because a column that it needs is gone."""


def follow_columns(value: V, new_name: NewName) -> V:
    """Return a setting in which every column has its new name.

    The fields are walked by their type hints. A column that is gone raises `_ColumnGoneError`, which the nearest
    optional field or list around it catches: the field becomes None, or the list loses the entry. A record whose class
    sets `needs_every_column` raises it again if it lost any column, and so is dropped whole. Nothing catches it for
    `value` itself, which must therefore not depend on a column that is gone.
    """
    lost = []

    def noting_losses(name: str) -> str | None:
        renamed = new_name(name)
        if renamed is None:
            lost.append(name)
        return renamed

    hints = _field_hints(type(value))
    fields = {name: _follow(getattr(value, name), hint, noting_losses) for name, hint in hints.items()}
    if lost and value.needs_every_column:
        raise _ColumnGoneError
    return value.but(**fields)


def _follow(value: Any, hint: Any, new_name: NewName) -> Any:
    """Return a value of the type `hint` with its columns renamed, or raise _ColumnGoneError."""
    if value is None or value == "":
        return value
    if hint == ColumnName:
        if (renamed := new_name(value)) is None:
            raise _ColumnGoneError
        return renamed
    origin = get_origin(hint)
    arguments = get_args(hint)
    if origin is Annotated:
        return _follow(value, arguments[0], new_name)
    if origin in (Union, UnionType) and NoneType in arguments:  # X | None
        return next(iter(_survivors([value], arguments[0], new_name)), None)
    if origin is tuple and arguments[-1] is Ellipsis:  # tuple[X, ...], a list of any length
        return _survivors(value, arguments[0], new_name)
    if origin is tuple:  # tuple[X, Y], which needs all its parts
        return tuple(_follow(part, kind, new_name) for part, kind in zip(value, arguments, strict=True))
    return follow_columns(value, new_name) if isinstance(value, Value) else value


def _survivors(entries: Iterable[Any], hint: Any, new_name: NewName) -> tuple[Any, ...]:
    """Return the entries with their columns renamed, less those that need a column that is gone."""
    kept = []
    for entry in entries:
        with suppress(_ColumnGoneError):
            kept.append(_follow(entry, hint, new_name))
    return tuple(kept)


@cache
def _field_hints(kind: type[Value]) -> dict[str, Any]:
    """Return the types of the fields that may name a column, so that no matrix or list of costs is walked."""
    hints = get_type_hints(kind, include_extras=True)
    return {name: hints[name] for name in kind.__struct_fields__ if _may_name_a_column(hints[name])}


def _may_name_a_column(hint: Any) -> bool:
    if hint == ColumnName or (isinstance(hint, type) and issubclass(hint, Value)):
        return True
    return any(map(_may_name_a_column, get_args(hint)))
