"""Numbers as the reader's language writes them."""

import math
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import cache, lru_cache
from typing import Literal

from engine.base.language import current_language
from engine.base.vocabulary import current_currency

Style = Literal[
    "count", "plain", "percent", "percent_figure", "ratio", "factor", "amount", "money", "share", "rough", "exact", "p"
]
DASH = "—"
_LEAST_IN_DECIMALS = 1e-9  # nobody could count the zeros of a smaller factor, so it takes an exponent


@dataclass(frozen=True, slots=True)
class Number:
    """A value that stays a number in spreadsheets and is formatted only when shown.

    count           1,234
    plain           1234, for line numbers
    percent         55.0%
    percent_figure  55.0
    ratio           0.859
    factor          5.40, to three digits
    amount          1,234.5
    money           1,234.50, or 1,234 when whole, after any currency's sign
    share           12.5%, with every digit
    rough           an amount to about three digits, for the ends of an interval
    exact           every digit, so that typing it back gives the same float
    p               a p-value
    """

    value: float | None
    style: Style = "amount"

    def __str__(self) -> str:
        if self.value is None or math.isnan(self.value):
            return DASH
        if math.isinf(self.value):
            return "∞" if self.value > 0 else "-∞"
        # Adding 0 turns a negative zero into a plain one.
        digits = _in_english(self.value + 0, self.style).translate(_marks(current_language()))
        return _with_currency(digits) if self.style == "money" else digits


def _with_currency(digits: str) -> str:
    """Put the currency's sign between any minus and the digits, with a space that no line breaks at."""
    currency = current_currency()
    if not currency:
        return digits
    minus = "-" if digits.startswith("-") else ""
    return f"{minus}{currency}\u00a0{digits.removeprefix('-')}"


def decimal_mark() -> str:
    """Return the decimal mark of the current language."""
    return ".".translate(_marks(current_language()))


@cache
def _marks(language: str) -> dict[int, str]:
    """Return the table that turns English decimal and thousands marks into a language's own."""
    if language == "en":
        return {}
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return {ord("."): get_decimal_symbol(language), ord(","): get_group_symbol(language)}


@lru_cache(1024)  # most numbers on show outlast a step of a drag
def _in_english(value: float, style: Style) -> str:
    """Write a finite number in a style, with English marks."""
    match style:
        case "count":
            return f"{round(value):,}"
        case "plain":
            return str(round(value))
        case "percent":
            return _rounded_off_the_limits(100 * value, 1, 100) + "%"
        case "percent_figure":
            return _rounded_off_the_limits(100 * value, 1, 100)
        case "ratio":
            return _rounded_off_the_limits(value, 3, 1)
        case "factor":
            size = abs(float(f"{value:.3g}"))
            if not _LEAST_IN_DECIMALS <= size < 100:
                return _in_english(value, "rough")
            return _rounded(value, 2 - math.floor(math.log10(size)))
        case "exact":
            return repr(float(value)).removesuffix(".0")
        case "p":
            # Just under 0.05, "0.050" would contradict the verdict beside it.
            return "< 0.001" if value < 0.001 else f"{min(value, 0.049) if value < 0.05 else value:.3f}"
        case "share":
            return f"{Decimal(repr(float(value))).scaleb(2).normalize():f}%"
        case "money":
            text = _in_english(value, "amount")
            return f"{text}0" if text[-2:-1] == "." else text
        case "rough":
            return _in_english(round(value) if abs(value) >= 100 else float(f"{value:.3g}"), "amount")
        case "amount":
            if abs(value) >= 1e15 or 0 < abs(value) < 1:
                return f"{value * (1 + 1e-15):.3g}"  # 0.1175 reads 0.118, as 11.75% reads 11.8%
            return _rounded(value + 0.0, 2).rstrip("0").removesuffix(".")


def _rounded_off_the_limits(value: float, decimals: int, whole: float) -> str:
    """Round, adding decimals (up to 7) so that a value near 0 or `whole` does not read as exactly that.

    So 99.97% is not shown as 100.0%, which would claim that there were no errors.
    """
    value = round(value, 9) + 0.0
    while value not in (0, whole) and round(value, decimals) in (0, whole) and decimals < 7:
        decimals += 1
    return _rounded(value, decimals)


def _rounded(value: float, decimals: int) -> str:
    """Round halves up, as a calculator does: 94.25 reads 94.3, and not 94.2."""
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{Decimal(f'{value:.15g}'):,.{decimals}f}"
