"""A condition's value is written for the user here, and read back as it was typed."""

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
    """Return the value to store, or None for nothing typed. Of two readings of 1.500, `reading` picks one."""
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
