"""The sidebar's row filter has conditions such as “age > 40”. Their values are shown and read back here.

A value is stored as text that is the same in every language, and shown with the user's decimal mark and date format.
`offer` describes the condition's column: its kind (number, date or other) and its lowest and highest values.
"""

from engine.base.date_format import shown_date, typed_date
from engine.base.number_format import Number
from engine.base.text import Plural, Text
from engine.data.numbers import TwoReadings, parse_typed
from engine.data.preparing.column_values import ConditionChoices


def shown_value(offer: ConditionChoices, value: str) -> str:
    """Write a stored value as the user reads it."""
    if not value:
        return str(Text("(missing)"))
    if offer.kind == "date":
        return str(shown_date(value))
    try:
        return str(Number(float(value), "exact")) if offer.kind == "number" else value
    except ValueError:  # a condition from the command line may name a word among the numbers
        return value


def typed_value(offer: ConditionChoices, typed: str, reading: int | None = None) -> str | None:
    """Return the value to store, or None for nothing typed.

    A number such as 1.500 may mean 1.5 or 1500. `reading` picks the first (0) or the second (1). Without it,
    TwoReadings is raised, so that the user can be asked.
    """
    if offer.kind == "date":
        return typed_date(typed.strip()) or None
    if offer.kind != "number" or not typed.strip():
        return typed.strip() or None
    try:
        number = parse_typed(typed)
    except TwoReadings as doubt:
        if reading is None:
            raise
        number = doubt.readings[reading]
    return repr(number).removesuffix(".0")


def value_hint(offer: ConditionChoices) -> Text:
    """Return the placeholder of the box, which gives the column's range where it has one."""
    if offer.lowest is None or offer.highest is None:
        return Text("Type a value")
    return Text("{low} to {high}", low=shown_value(offer, offer.lowest), high=shown_value(offer, offer.highest))


def kept_sentence(kept: int, rows: int) -> Text:
    """Say how many rows meet the conditions."""
    if not kept:
        return Text("No row meets these conditions, so they are not applied.")
    return Plural("{n} row of {total} is kept.", "{n} rows of {total} are kept.", kept, total=rows)
