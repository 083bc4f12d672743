"""An analysis in one call, for scripts. Importing this loads nothing heavy."""

from os import PathLike
from pathlib import Path
from typing import Any


def evaluate(file: str | PathLike[str], **options: Any) -> dict[str, Any]:
    """Judge the predictions in a file, and return what `gabarito evaluate --json` prints.

    The options are those of `engine.api.options.Options`, which docs/command-line.md lists. Raises Problem.
    """
    return _result(file, options, learning=False)


def learn(file: str | PathLike[str], **options: Any) -> dict[str, Any]:
    """Grow and validate a tree, and return what `gabarito learn --json` prints. Raises Problem."""
    return _result(file, options, learning=True)


def _result(file: str | PathLike[str], options: dict[str, Any], learning: bool) -> dict[str, Any]:
    from engine.api.options import Options
    from engine.api.run import run
    from engine.report.json_result import json_result

    return json_result(run(Path(file), Options(**options), learning))
