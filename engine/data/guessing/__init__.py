"""Guessing which columns play which part, from their names and from what they hold."""

from dataclasses import dataclass

from engine.data.guessing.confidence import looks_like_confidence
from engine.data.table import Table
from engine.findings import Finding
from engine.settings import ModelColumns, Setup
from engine.text import Text

__all__ = ["Guess", "group_columns", "guess_setup", "guess_target", "looks_like_confidence", "other_models"]


@dataclass(frozen=True)
class Guess:
    setup: Setup
    question: Text | None = None
    findings: tuple[Finding, ...] = ()


def _named(table: Table, *parts: str) -> list[str]:
    return [name for name in table.names if any(part in name.casefold() for part in parts)]


def guess_setup(table: Table, known: Setup = Setup()) -> Guess:  # noqa: B008
    truth = known.truth or next(iter(_named(table, "tru", "real", "actual", "diagnos")), None)
    predicted = next(iter(_named(table, "pred", "previs")), None)
    score = next(iter(_named(table, "score", "prob")), None)
    models = known.models or ((ModelColumns(predicted, score),) if predicted or score else ())
    question = None if truth else Text("Which column holds the true class?")
    return Guess(known.but(truth=truth, models=models), question)


def other_models(table: Table, setup: Setup) -> tuple[ModelColumns, ...]:
    return tuple(ModelColumns(score=n) for n in _named(table, "score", "prob") if n not in setup.columns)


def guess_target(table: Table) -> str | None:
    return next(reversed(group_columns(table, Setup())), None)


def group_columns(table: Table, setup: Setup) -> tuple[str, ...]:
    unused = (column for column in table.columns if column.name not in setup.columns)
    return tuple(column.name for column in unused if not column.has_more_values_than(20))
