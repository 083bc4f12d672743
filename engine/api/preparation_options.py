"""The options that prepare the table: further files, conditions on the rows, and stacked models."""

import math
import re
from os import PathLike
from typing import cast

from engine.api.options import Options, several
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.source import Source
from engine.settings import AddedFile, Condition, Preparation, Stacking
from engine.settings.preparation import Operator

File = str | PathLike[str] | Source
_CONDITION = re.compile(r"""\s*("[^"]*"|'[^']*'|.+?)\s*(>=|<=|!=|<>|==|[=<>≥≤≠])(.*)""", re.DOTALL)
_RESCALE = re.compile(r"(\d{1,9}):(.+)=(\d*\.?\d+(?:e[-+]?\d+)?)", re.DOTALL)
_RELABEL = re.compile(r"""(\d{1,9}):("[^"]*"|'[^']*'|.+?):(.+?)=(.+)""", re.DOTALL)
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
    new = [how.but(is_matched=not o.as_is) for how in (*(AddedFile() for _ in appended), *joins)]
    codes = ((str(column), str(code)) for column, some in o.missing.items() for code in several(some))
    preparation = saved.but(
        missing_codes=(*saved.missing_codes, *codes),
        added=_with_conversions([*saved.added, *new], o),
        stacking=saved.stacking if o.models_in is None else Stacking(o.models_in, ids[0][0]),
        where=(*saved.where, *map(_condition, several(o.where))),
        month_first=saved.month_first or o.month_first,
    )
    return preparation, [*appended, *joined]


def _with_conversions(added: list[AddedFile], o: Options) -> tuple[AddedFile, ...]:
    for typed in several(o.rescale):
        found = _RESCALE.fullmatch(str(typed))
        if not (found and 0 < int(found[1]) <= len(added) and 0 < float(found[3]) < math.inf):
            raise _no_conversion(typed, "--rescale 1:score=0.01")
        place = int(found[1]) - 1
        how = added[place].unconverted([found[2]])
        added[place] = how.but(factors=(*how.factors, (found[2], float(found[3]))))
    for typed in several(o.relabel):
        found = _RELABEL.fullmatch(str(typed))
        if not (found and 0 < int(found[1]) <= len(added)):
            raise _no_conversion(typed, "--relabel 1:truth:0=healthy")
        place = int(found[1]) - 1
        added[place] = added[place].but(renames=(*added[place].renames, (_unquoted(found[2]), found[3], found[4])))
    return tuple(added)


def _no_conversion(typed: str, example: str) -> Problem:
    text = Text(
        "{typed:q} does not say how to convert an added file. Start with its number among them, as in {example}.",
        typed=typed,
        example=example,
    )
    return Problem(text)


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
