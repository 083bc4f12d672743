"""How a column's values are gathered into groups, so that results can be broken down by region, age band or month."""

from typing import Literal

from engine.settings.value import Value

Period = Literal["day", "week", "month", "quarter", "year"]


class Bands(Value, frozen=True):
    """The groups of one column: its values, bands between edges, or periods of time."""

    # "auto" is a few round bands of a number, the period that suits a date, and each value of anything else.
    by: Literal["values", "auto", "edges", Period] = "values"
    edges: tuple[str, ...] = ()  # such as "40.5" or "2025-01-31". Each belongs to the band above it.
    baseline: str | None = None  # the period that stability is measured against. None: the first that is not small
