"""Finds the currency sign of a column of amounts, such as the `R$` of `R$ 1.500,00`, for reports to show."""

import re

from engine.data.notation import CURRENCY
from engine.data.table import Column

_CELLS_READ = 1000


def currency_of(column: Column) -> str:
    """Return the sign in a column's first cells, number format or name, or "" if they have none or several."""
    cells = column.cells.slice(0, _CELLS_READ).to_pylist()
    signs = set(re.findall(CURRENCY, " ".join(map(str, (column.name, column.currency, *cells)))))
    return signs.pop() if len(signs) == 1 else ""
