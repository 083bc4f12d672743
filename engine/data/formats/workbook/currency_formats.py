"""The currency signs that a sheet shows only through its cells' number formats.

A cell that shows `R$ 1.500,00` stores the number 1500 and a format such as `"R$" #,##0.00`. calamine passes on the
number alone, so the sign is read here, and kept beside the column.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from engine.data.notation import CURRENCY

# An .ods cell names its currency by the ISO 4217 code. These are the ones whose signs are read in text too.
SIGNS_BY_CODE = {"BRL": "R$", "USD": "$", "EUR": "€", "GBP": "£"}
# What an Excel format holds and does not show: `_€` is a space as wide as €, `[$` opens a bracket such as `[$R$-416]`
# or the mere language `[$-416]`, and quotes and backslashes mark literal text.
_NOT_SHOWN = re.compile(r'_.|\[\$|["\\]')


def sign_in_format(code: str) -> str:
    """Return the currency sign that an Excel number format shows, or "" if it shows none."""
    found = re.search(CURRENCY, _NOT_SHOWN.sub("", code))
    return found[0] if found else ""


def signs_by_column(cells: Iterable[tuple[int, str]]) -> dict[int, str]:
    """Return the sign of each column whose cells, given as (column, sign), show one currency and no other."""
    signs = defaultdict(set)
    for column, sign in cells:
        signs[column].add(sign)
    return {column: found.pop() for column, found in signs.items() if len(found) == 1}
