"""A logistic regression saved as JSON, and checked when it is opened again. docs/stored-formats.md has the format.

Saving lets a fitted model be applied to other files later. A marker is a predictor column, and the messages call the
regression a combination of markers.
"""

import math
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from engine.base.files import write_bytes
from engine.base.problems import Problem
from engine.base.text import Text
from engine.models.attributes import Attribute
from engine.models.logistic.regression import Regression, terms_of
from engine.settings import LabelRules
from engine.settings.value import Value

FORMAT = "gabarito-logistic"
VERSION = 1


class _Heading(msgspec.Struct):
    """What the file of every version begins with."""

    format: str = ""
    version: int = 0


class _Marker(Value, frozen=True, omit_defaults=True):
    """A marker of numbers has one coefficient. One of categories has one for each but the first, its reference."""

    name: str
    coefficients: tuple[float, ...]
    categories: Annotated[tuple[str, ...], Meta(min_length=2)] | None = None
    labels: LabelRules = LabelRules()  # how its cells are read

    def __post_init__(self) -> None:
        # msgspec reports a ValueError as a fault of the file, with the place where it lies.
        if len(self.coefficients) != (1 if self.categories is None else len(self.categories) - 1):
            raise ValueError(str(Text("the coefficients do not match the categories")))


class _Saved(Value, frozen=True):
    """The whole file. The formula gives the logit of the positive class."""

    format: str
    version: int
    target: str
    positive: str
    negative: str
    intercept: float
    markers: Annotated[tuple[_Marker, ...], Meta(min_length=1)]
    cutoff: float | None  # the probability from which a case is predicted positive; with None, no case is

    def __post_init__(self) -> None:
        if self.positive == self.negative:
            raise ValueError(str(Text("its two classes have one name")))


def save_regression(regression: Regression, path: Path) -> None:
    """Write a regression as JSON, with every digit of its coefficients."""
    # The coefficients are one flat array. Each marker takes the next ones, as many as it has terms in the formula.
    coefficients = iter(regression.coefficients.tolist())
    markers = tuple(
        _Marker(one.name, tuple(next(coefficients) for _ in terms_of([one])), one.categories, one.label_rules)
        for one in regression.markers
    )
    saved = _Saved(
        format=FORMAT,
        version=VERSION,
        target=regression.target,
        positive=regression.classes[regression.positive],
        negative=regression.classes[1 - regression.positive],
        intercept=regression.intercept,
        markers=markers,
        cutoff=None if regression.cutoff == math.inf else max(regression.cutoff, 0),  # JSON has no infinity
    )
    write_bytes(path, msgspec.json.format(msgspec.json.encode(saved), indent=1))


def open_regression(path: Path) -> Regression:
    """Read a saved regression, or raise a Problem that says why it cannot be used."""
    try:
        content = path.read_text(encoding="utf-8-sig")
        _check_heading(msgspec.json.decode(content, type=_Heading), path.name)
        saved = msgspec.json.decode(content, type=_Saved)
    except OSError as error:
        text = Text(
            "Could not read {file}: {reason}. Check that it is still there.", file=path.name, reason=error.strerror
        )
        raise Problem(text) from error
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        text = Text(
            "{file} is damaged, or is not a combination saved by Gabarito ({detail}). Open another copy, or save "
            "the combination again.",
            file=path.name,
            detail=str(error)[:200],
        )
        raise Problem(text) from error
    return Regression(
        target=saved.target,
        classes=(saved.positive, saved.negative),
        positive=0,
        markers=tuple(Attribute(one.name, one.categories, one.labels) for one in saved.markers),
        intercept=saved.intercept,
        coefficients=np.concatenate([one.coefficients for one in saved.markers]),
        cutoff=math.inf if saved.cutoff is None else saved.cutoff,
    )


def _check_heading(heading: _Heading, file: str) -> None:
    if heading.format != FORMAT or heading.version < 1:
        text = Text(
            "{file} is not a combination saved by Gabarito. Choose a file made with “Save the model” in the Compare "
            "tab. A saved tree opens in the Tree tab.",
            file=file,
        )
        raise Problem(text)
    if heading.version > VERSION:
        raise Problem(Text("{file} was saved by a newer version of Gabarito. Update Gabarito to open it.", file=file))
