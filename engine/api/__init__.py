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
    from engine.api.options import ONLY_TO_EVALUATE, ONLY_TO_LEARN, Options
    from engine.api.run import run
    from engine.report.json_result import json_result

    if foreign := [name for name in (ONLY_TO_EVALUATE if learning else ONLY_TO_LEARN) if name in options]:
        raise TypeError(f"{'learn' if learning else 'evaluate'}() has no option {foreign[0]!r}")
    return json_result(run(Path(file), Options(**options), learning))
