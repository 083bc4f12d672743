"""The rows that the conditions leave out, each with its reason."""

from dataclasses import replace

import pyarrow as pa

from engine.data.arrays import from_numpy, from_texts
from engine.data.preparing import Prepared
from engine.data.preparing.conditions import rows_failing
from engine.data.table import Column
from engine.features.rows.rows_view import RowsView
from engine.text import Text


def filtered_rows(prepared: Prepared) -> RowsView:
    rows, places, reasons = rows_failing(prepared.combined, prepared.preparation, prepared.orders)
    table = prepared.combined.take(rows)
    cells = pa.DictionaryArray.from_arrays(from_numpy(places), from_texts([str(reason) for reason in reasons]))
    why = Column(str(Text("Left out because")), pa.chunked_array([cells]))
    return RowsView(replace(table, columns=(why, *table.columns)))
