"""The work behind the Python calls, loaded by the first of them."""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from engine.analysis import Analysis
from engine.api.options import ONLY_TO_EVALUATE, ONLY_TO_LEARN, Options, several
from engine.api.run import run
from engine.report.json_result import json_result


def result(file: object, options: dict[str, Any], learning: bool) -> dict[str, Any]:
    return json_result(_analysis(file, options, learning))


def tables(file: object, options: dict[str, Any], learning: bool) -> dict[str, Any]:
    return dict(_frames().report_tables(_analysis(file, options, learning, keep_bytes=True)))


def _analysis(file: object, options: dict[str, Any], learning: bool, keep_bytes: bool = False) -> Analysis:
    if foreign := [name for name in (ONLY_TO_EVALUATE if learning else ONLY_TO_LEARN) if name in options]:
        raise TypeError(f"{'learn' if learning else 'evaluate'}() has no option {foreign[0]!r}")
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


def _frames() -> Any:
    """A plain file is judged without importing pandas."""
    return import_module("engine.api.frames")
