"""The work behind the Python calls, loaded by the first of them. Only a DataFrame loads `frames`, and so pandas."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.analysis import Analysis
from engine.api.declaration import Command, Kind, Option, several
from engine.api.options import Options, keywords_of
from engine.api.run import run, with_models_named
from engine.base.problems import in_field
from engine.data.source import Source
from engine.report.json_result import json_result

if TYPE_CHECKING:
    from pandas import DataFrame


def result(command: Command, file: object, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Return what the command prints with --json."""
    analysis = _analysis(command, file, keywords, keep_bytes=False)
    with in_field(analysis.settings.vocabulary, analysis.currency):
        return json_result(analysis)


def plan(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Return what `plan` prints with --json."""
    from engine.api.planning import planned
    from engine.report.plan_output import plan_json

    with planned(_options("plan", keywords)) as study:
        return plan_json(study)


def tables(file: object, keywords: Mapping[str, Any], *, rows: bool) -> "dict[str, DataFrame]":
    """Return the report's tables: a tree's if the keywords name a target, and else those of the file's models."""
    from engine.api.frames import report_tables

    command: Command = "evaluate" if keywords.get("target") is None else "learn"
    analysis = _analysis(command, file, keywords, keep_bytes=True)
    with in_field(analysis.settings.vocabulary, analysis.currency):
        return report_tables(with_models_named(analysis), rows=rows)


def _analysis(command: Command, file: object, keywords: Mapping[str, Any], *, keep_bytes: bool) -> Analysis:
    options = _options(command, keywords)
    return run(_file(file, "DataFrame"), options, learning=command == "learn", keep_bytes=keep_bytes)


def _options(command: Command, keywords: Mapping[str, Any]) -> Options:
    known = {option.name: option for option in keywords_of(command)}
    values = {}
    for name, value in keywords.items():
        if value is None:
            continue
        if name not in known:
            raise TypeError(f"{command}() has no option {name!r}")
        values[name] = _option_value(known[name], value)
    return Options(**values)


def _option_value(option: Option, value: Any) -> Any:
    """Return a keyword's value as the command line would give it, with a source in place of each DataFrame."""
    if option.choices and isinstance(value, str):
        return option.parse(value)
    if option.name == "costs" and not isinstance(value, str | PathLike):
        from engine.api.frames import costs_source

        return costs_source(value)
    if option.takes_files and option.kind is Kind.REPEATED:
        return [_file(one, f"DataFrame {number}") for number, one in enumerate(several(value), start=2)]
    if option.takes_files:
        return _file(value, f"{option.name} DataFrame")
    if option.takes_pairs and hasattr(value, "items"):
        return _plain(dict(value.items()))  # a Series with labels for its index serves as a dict
    return _plain(value)


def _file(given: object, frame_name: str) -> Path | Source:
    if isinstance(given, str | PathLike):
        return Path(given)
    from engine.api.frames import rows_source

    return rows_source(given, frame_name)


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
