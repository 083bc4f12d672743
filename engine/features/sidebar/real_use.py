"""The prevalence and the population of real use are read here as a person types them."""

import re

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.numbers import TwoReadings, parse_typed
from engine.settings.analysis import LARGEST_POPULATION

_FRACTION = re.compile(r"(.+?)(?:/|:|\s(?:in|per|em|por|para)\s)(.+)", re.IGNORECASE)  # "em", "por", "para": Portuguese


def typed_prevalences(typed: str) -> list[float]:
    """Return each prevalence that some text may mean, or raise a Problem if it can mean none.

    It may be written as 3.1% or as 1 in 500. A bare number from 1 on is a percentage. One under 1 has two readings:
    a share, and then a percentage.
    """
    if fraction := _FRACTION.fullmatch(typed.strip()):
        whole = _number(fraction[2], is_large=True)
        readings = [_number(fraction[1], is_large=False) / whole] if whole > 0 else []
    else:
        number = _number(typed.strip().removesuffix("%"), is_large=False)
        percentage = float(f"{number / 100:.15g}")
        readings = [percentage] if "%" in typed else [number, percentage]
    possible = [reading for reading in readings if 0 < reading < 1]
    if not possible:
        raise Problem(Text("A prevalence lies between 0% and 100%. Write it like 3% or 1 in 500."))
    return possible


def typed_population(typed: str) -> int:
    """Return a whole number of cases, or raise a Problem."""
    number = _number(typed, is_large=True)
    if not 1 <= number <= LARGEST_POPULATION or number != round(number):
        raise Problem(Text("The population is a whole number of cases, such as 50000."))
    return round(number)


def _number(typed: str, *, is_large: bool) -> float:
    """Read a number. In one such as 1.500, the mark sets off thousands if the number is meant to be large."""
    try:
        return parse_typed(typed.strip())
    except TwoReadings as doubt:
        # The readings are the one with a decimal mark, and then the one with a thousands mark.
        return doubt.readings[is_large]
