"""The options that prepare the table: further files, conditions on the rows, and stacked models."""

import re
from os import PathLike
from typing import cast

from engine.api.options import Options, several
from engine.data.source import Source
from engine.problems import Problem
from engine.settings import AddedFile, Condition, Preparation, Stacking
from engine.settings.preparation import Operator
from engine.text import Text

File = str | PathLike[str] | Source
_CONDITION = re.compile(r"""\s*("[^"]*"|'[^']*'|.+?)\s*(>=|<=|!=|<>|==|[=<>≥≤≠])(.*)""", re.DOTALL)
_OPERATORS = {"==": "=", "<>": "!=", "≠": "!=", "≥": ">=", "≤": "<="}


def wanted_preparation(saved: Preparation, o: Options) -> tuple[Preparation, list[File]]:
    """With the files to add. Rows are appended first, so that a join serves them all."""
    appended, joined, ids = several(o.append), several(o.join), list(map(_id_pair, several(o.id)))
    if (joined or o.models_in is not None) and not ids:
        raise Problem(Text("--join and --models-in need --id, to say which column tells the cases apart."))
    if ids and not joined and o.models_in is None:
        raise Problem(Text("--id goes with --join or --models-in. For a patient's or customer's id, use --subject."))
    if len(ids) > 1 and len(ids) != len(joined):
        raise Problem(Text("Give --id once, or once for each --join."))
    joins = (AddedFile(ids[place % len(ids)]) for place in range(len(joined)))
    codes = ((str(column), str(code)) for column, some in o.missing.items() for code in several(some))
    preparation = saved.but(
        missing_codes=(*saved.missing_codes, *codes),
        added=(*saved.added, *(AddedFile() for _ in appended), *joins),
        stacking=saved.stacking if o.models_in is None else Stacking(o.models_in, ids[0][0]),
        where=(*saved.where, *map(_condition, several(o.where))),
        month_first=saved.month_first or o.month_first,
    )
    return preparation, [*appended, *joined]


def _id_pair(typed: str) -> tuple[str, str]:
    ours, _, theirs = typed.partition("=")
    return ours, theirs or ours


def _condition(typed: str) -> Condition:
    """The first operator divides it, so the value may hold one, as in income=>50K. A column's name may in quotes."""
    if not (found := _CONDITION.fullmatch(typed)):
        text = Text(
            "{typed:q} is not a condition. Write a column, an operator and a value, as in “age>=18”.", typed=typed
        )
        raise Problem(text)
    column, operator, value = found.groups()
    return Condition(_unquoted(column), cast("Operator", _OPERATORS.get(operator, operator)), _unquoted(value.strip()))


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
