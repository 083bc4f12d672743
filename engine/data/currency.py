"""The currency in which a file writes its amounts."""

import re

from engine.data.notation import CURRENCY
from engine.data.table import Column

_CELLS_READ = 1000


def currency_of(column: Column) -> str:
    """Return the sign that a column's first cells or its name carry, or "" if they have none or several."""
    cells = column.cells.slice(0, _CELLS_READ).to_pylist()
    signs = set(re.findall(CURRENCY, " ".join(map(str, (column.name, *cells)))))
    return signs.pop() if len(signs) == 1 else ""
