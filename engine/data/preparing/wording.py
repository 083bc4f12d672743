"""Describe the conditions that filter rows in words, such as "age is at least 65"."""

import re
from collections.abc import Sequence

from engine.base.date_format import shown_date
from engine.base.number_format import Number
from engine.base.text import Joined, Private, Text
from engine.data.personal import names_people
from engine.data.table import Column, Table, name_key
from engine.settings import Condition
from engine.settings.preparation import Operator

_OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_OF_ANY = {"=": Text("is"), "!=": Text("is not")}
_OF_NUMBERS = {"<": Text("is below"), "<=": Text("is at most"), ">": Text("is above"), ">=": Text("is at least")}
_OF_DATES = {"<": Text("is before"), "<=": Text("is on or before"), ">": Text("is after"), ">=": Text("is on or after")}


def operator_words(kind: str, operator: Operator) -> Text:
    """Return an operator in words, such as "is below" for numbers and "is before" for dates."""
    return (_OF_ANY | (_OF_DATES if kind == "date" else _OF_NUMBERS))[operator]


def group_alternatives(where: Sequence[Condition]) -> list[tuple[Condition, ...]]:
    """Group the conditions so that a row must meet one of each group. Only the "=" on one column share a group."""
    groups: dict[object, tuple[Condition, ...]] = {}
    for condition in dict.fromkeys(where):
        key = name_key(condition.column) if condition.operator == "=" else condition
        groups[key] = (*groups.get(key, ()), condition)
    return list(groups.values())


def describe(where: Sequence[Condition], table: Table | None) -> Text:
    """Return the conditions in words. The table tells which values are private."""
    groups = (_one_of(group, table.find(group[0].column) if table else None) for group in group_alternatives(where))
    return Joined(*groups, between="; ")


def describe_briefly(conditions: Sequence[Condition]) -> Text:
    """Return the conditions with signs for words, as in “device” = “old” and “age” ≥ 65."""
    signs = {">=": "≥", "<=": "≤", "!=": "≠"}
    *others, last = [
        Joined(
            Text("{names:q}", names=condition.column),
            signs.get(condition.operator, condition.operator),
            _value(condition),
        )
        if condition.value.strip()
        else _one_of([condition], None)
        for condition in conditions
    ]
    return Text("{first} and {last}", first=Joined(*others, between=", "), last=last) if others else last


def describe_failing(group: Sequence[Condition], column: Column) -> Text:
    """Return in words what is true of a row that has a value, and meets none of these alternatives."""
    return _one_of([condition.but(operator=_OPPOSITE[condition.operator]) for condition in group], column)


def _one_of(conditions: Sequence[Condition], column: Column | None) -> Text:
    """Describe conditions that share a column and an operator, with their values joined by "or"."""
    *others, last = map(_value, conditions)
    values = Text("{first} or {last}", first=Joined(*others, between=", "), last=last) if others else last
    if column and any(condition.value.strip() for condition in conditions) and names_people(column):
        values = Private(values)
    first = conditions[0]
    words = operator_words("date" if _is_date(first.value) else "number", first.operator)
    return Joined(Text("{names:q}", names=first.column), words, values)


def _value(condition: Condition) -> object:
    """Return a condition's value as it is shown: a number, a date, a quoted word or "missing"."""
    value = condition.value.strip()
    if not value:
        return Text("missing")
    if re.fullmatch(r"-?(0|[1-9]\d{0,14})[.,]\d+", value):
        return Number(float(value.replace(",", ".")), "exact")
    if _is_date(value):
        return shown_date(value)
    return value if re.fullmatch(r"-?\d+", value) else Text("{names:q}", names=value)


def _is_date(value: str) -> bool:
    return bool(re.fullmatch(r"\d{4}-\d\d(-\d\d)?", value.strip()))
