"""An analysis in one call, for scripts. Importing this loads nothing heavy."""

from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias

from engine.api.signatures import with_options_of

if TYPE_CHECKING:
    from pandas import DataFrame

Rows: TypeAlias = "str | PathLike[str] | DataFrame"


@with_options_of("evaluate")
def evaluate(file: Rows, **options: Any) -> dict[str, Any]:
    """Judge the predictions in a file or a DataFrame, and return what `gabarito evaluate --json` prints."""
    from engine.api import calls

    return calls.result("evaluate", file, options)


@with_options_of("learn")
def learn(file: Rows, **options: Any) -> dict[str, Any]:
    """Grow and validate a tree, and return what `gabarito learn --json` prints."""
    from engine.api import calls

    return calls.result("learn", file, options)


@with_options_of("plan")
def plan(**options: Any) -> dict[str, Any]:
    """Work out how many cases a study needs, and return what `gabarito plan --json` prints."""
    from engine.api import calls

    return calls.plan(options)


@with_options_of("evaluate", "learn")
def tables(file: Rows, *, rows: bool = True, **options: Any) -> "dict[str, DataFrame]":
    """Return the report's tables, under the names of their CSV files.

    With `target` they are a tree's, and the options are those of `learn`. Without it they are those of `evaluate`.
    The tables stay in the script that read the rows, so they include those. With `rows=False` they are fit to hand on.
    """
    from engine.api import calls

    return calls.tables(file, options, rows=rows)
