"""How the values of options are written. The table of options loads this module, so it imports nothing heavy."""

import math
import re
from decimal import Decimal
from typing import cast, get_args

from engine.base.problems import Problem
from engine.base.text import Text
from engine.settings import Condition, Decision
from engine.settings.decisions import GoalKind
from engine.settings.preparation import Operator
from engine.settings.report import Format

GOALS = (
    "cheapest, cheapest-at=0.02, youden, f1, sensitivity=0.9, specificity=0.9, precision=0.9, npv=0.99, "
    "flag-at-most=50, flag-share=0.25, approval-rate=0.75, bad-rate=0.05, as-today, least-cost"
)
# The goals that are written with a number, and the highest that each takes.
_HIGHEST_TARGET = {
    "cheapest_at": 1,
    "sensitivity": 1,
    "specificity": 1,
    "precision": 1,
    "npv": 1,
    "flag_at_most": 10**12,
    "flag_share": 1,
}
# A lender's goals are other goals' complements: approval rate = 1 - share flagged, and bad rate = 1 - NPV.
_COMPLEMENTS: dict[str, GoalKind] = {"approval_rate": "flag_share", "bad_rate": "npv"}
_CONDITION = re.compile(r"""\s*("[^"]*"|'[^']*'|.+?)\s*(>=|<=|!=|<>|==|[=<>≥≤≠])(.*)""", re.DOTALL)
_OPERATOR_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≥": ">=", "≤": "<="}


class Confidence(str):
    """A score column that holds the confidence in the predicted class. It keeps its place among the scores."""


def parse_number(typed: str) -> float:
    """Read a number. Scripts write no thousands marks, so a point or a comma is the decimal mark."""
    number = _number_or_nan(typed)
    if math.isnan(number):
        raise Problem(Text("{typed:q} is not a number.", typed=typed))
    return number


def parse_share(typed: str) -> float:
    """Read a number, or a percentage with its sign."""
    digits = typed.strip().removesuffix("%")
    if digits == typed.strip():
        return parse_number(typed)
    percentage = parse_number(digits)
    if not 0 <= percentage <= 100:
        raise Problem(Text("{typed:q} is not a percentage from 0 to 100.", typed=typed))
    return as_share(percentage)


def as_share(percentage: float) -> float:
    """Divide by 100 in decimal, so that 99.9% is the same float as 0.999."""
    return float(Decimal(repr(percentage)) / 100)


def parse_cutoff(typed: str) -> float | str:
    """Read a number, and keep anything else as text: only the file can tell a grade or a measuring limit."""
    number = _number_or_nan(typed)
    return typed if math.isnan(number) else number


def _number_or_nan(typed: str) -> float:
    try:
        return float(typed.replace(",", "."))
    except ValueError:
        return math.nan


def parse_pair(typed: str) -> tuple[str, str]:
    """Divide KEY=VALUE. A label such as >=50K holds an equals sign of its own, which does not divide the pair."""
    places = [index for index, sign in enumerate(typed) if sign == "="]
    if not places:
        raise Problem(Text("{typed:q} needs two parts with = between them.", typed=typed))
    outside_operators = (index for index in places if index and typed[index - 1] not in "<>!=")
    place = next(outside_operators, places[0])
    return typed[:place], typed[place + 1 :]


def pair_as_text(pair: tuple[object, object]) -> tuple[str, str]:
    """Return both parts as text, since a script may well give the label 1 as a number."""
    return str(pair[0]), str(pair[1])


def parse_separator(typed: str) -> str:
    """Read a separator. A tab is hard to type, so it may be spelled out."""
    return "\t" if typed.lower() in ("tab", "\\t") else typed


def parse_formats(typed: str) -> tuple[str, ...]:
    """Read a list of report formats, with commas between them."""
    known = get_args(Format)
    formats = tuple(dict.fromkeys(name.strip().lower() for name in typed.split(",")))
    for name in formats:
        if name not in known:
            raise Problem(Text("{name:q} is not a report format. Choose from {known}.", name=name, known=known))
    return formats


def parse_goal(typed: str) -> Decision:
    """Read one of `GOALS`."""
    kind, _, target = typed.lower().replace("-", "_").partition("=")
    if kind in _HIGHEST_TARGET:
        number = _number_or_nan(target)
        if 0 <= number <= _HIGHEST_TARGET[kind]:
            return Decision.aiming(cast("GoalKind", kind), number)
    elif kind in _COMPLEMENTS:
        number = _number_or_nan(target)
        if 0 <= number <= 1:
            return Decision.aiming(_COMPLEMENTS[kind], round(1 - number, 12))
    elif kind in get_args(GoalKind) and not target:
        return Decision.aiming(cast("GoalKind", kind))
    elif kind == "least_cost" and not target:
        return Decision("least_cost")
    raise Problem(Text("{goal:q} is not a goal. The goals are written like this: {goals}.", goal=typed, goals=GOALS))


def parse_condition(typed: str) -> Condition:
    """Read COL OP VALUE.

    The first operator divides it, so the value may hold one, as in income=>50K. So may a column's name in quotes.
    """
    match = _CONDITION.fullmatch(typed)
    if not match:
        text = Text(
            "{typed:q} is not a condition. Write a column, an operator and a value, as in “age>=18”.", typed=typed
        )
        raise Problem(text)
    column, spelling, value = match.groups()
    operator = cast("Operator", _OPERATOR_SPELLINGS.get(spelling, spelling))
    return Condition(unquoted(column), operator, unquoted(value.strip()))


def unquoted(text: str) -> str:
    """Return the text without the pair of quotes around it, if it has one."""
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return text[1:-1] if is_quoted else text
