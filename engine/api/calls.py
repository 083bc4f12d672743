"""The work behind the Python calls, loaded by the first of them."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from engine.analysis import Analysis
from engine.api.options import ONLY_TO_EVALUATE, ONLY_TO_LEARN, Options, several
from engine.api.run import run
from engine.base.problems import in_field
from engine.report.json_result import json_result

_FILES = ("test", "costs", "append", "join")
_PAIRS = ("map", "name", "grades", "class_score", "missing")


def result(file: object, options: dict[str, Any], learning: bool) -> dict[str, Any]:
    analysis = _analysis(file, options, learning)
    with in_field(analysis.settings.vocabulary):
        return json_result(analysis)


def tables(file: object, options: dict[str, Any], learning: bool, *, rows: bool) -> dict[str, Any]:
    analysis = _analysis(file, options, learning, keep_bytes=True)
    with in_field(analysis.settings.vocabulary):
        return dict(_frames().report_tables(analysis, rows=rows))


def _analysis(file: object, options: dict[str, Any], learning: bool, keep_bytes: bool = False) -> Analysis:
    if foreign := [name for name in (ONLY_TO_EVALUATE if learning else ONLY_TO_LEARN) if name in options]:
        raise TypeError(f"{'learn' if learning else 'evaluate'}() has no option {foreign[0]!r}")
    options = {name: _keyword(name, value) for name, value in options.items()}
    if not isinstance(test := options.get("test"), str | PathLike | None):
        options["test"] = _frames().rows_source(test, "test DataFrame")
    if not isinstance(costs := options.get("costs"), str | PathLike | None):
        options["costs"] = _frames().costs_source(costs)
    for role in {"append", "join"} & set(options):
        options[role] = [
            one if isinstance(one, str | PathLike) else _frames().rows_source(one, f"DataFrame {number}")
            for number, one in enumerate(several(options[role]), 2)
        ]
    rows = Path(file) if isinstance(file, str | PathLike) else _frames().rows_source(file, "DataFrame")
    return run(rows, Options(**options), learning, keep_bytes)


def _keyword(name: str, value: Any) -> Any:
    if name in _FILES:
        return value
    # A Series with labels for its index serves as a dict.
    return _plain(dict(value.items()) if name in _PAIRS and hasattr(value, "items") else value)


def _plain(value: Any) -> Any:
    """Turn what NumPy and pandas hand a script, such as a column's median, into Python's own values."""
    if isinstance(value, np.floating | Decimal):
        return float(str(value))  # by its digits, so that a float32's 0.3 is 0.3
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, "auto"))
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray) and not value.ndim:
        return _plain(value[()])
    if isinstance(value, Mapping):
        return {_plain(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_plain(inner) for inner in value]
    return value


def _frames() -> Any:
    """A plain file is judged without importing pandas."""
    return import_module("engine.api.frames")
