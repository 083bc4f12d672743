"""From a file's bytes to a table: text files and workbooks, as people and programs save them."""

from engine.data.numbers import decimal_mark
from engine.data.reading.assembly import read_table
from engine.data.reading.dialect import SEPARATORS
from engine.data.reading.encoding import ENCODINGS
from engine.data.reading.first_lines import Preview, preview

__all__ = ["ENCODINGS", "SEPARATORS", "Preview", "decimal_mark", "preview", "read_table"]
