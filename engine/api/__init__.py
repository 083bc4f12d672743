"""An analysis in one call, for scripts. Importing this loads nothing heavy."""

from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from pandas import DataFrame

Rows: TypeAlias = "str | PathLike[str] | DataFrame"


def evaluate(file: Rows, **options: Any) -> dict[str, Any]:
    """Judge the predictions in a file or a DataFrame, and return what `gabarito evaluate --json` prints.

    The options are those of `engine.api.options.Options`, which docs/command-line.md lists. Raises Problem.
    """
    return dict(_calls().result(file, options, learning=False))


def learn(file: Rows, **options: Any) -> dict[str, Any]:
    """Grow and validate a tree, and return what `gabarito learn --json` prints. Raises Problem."""
    return dict(_calls().result(file, options, learning=True))


def tables(file: Rows, *, rows: bool = True, **options: Any) -> "dict[str, DataFrame]":
    """The report's tables, under the names of their CSV files. With `target` they are a tree's. Raises Problem.

    They stay in the script that read the rows, so they include those. With `rows=False` they are fit to hand on.
    """
    return dict(_calls().tables(file, options, learning=options.get("target") is not None, rows=rows))


def _calls() -> Any:
    return import_module("engine.api.calls")
