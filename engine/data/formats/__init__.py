"""From a file's bytes to a table: text files and workbooks, as people and programs save them."""

from engine.data.formats.preview import Preview, preview
from engine.data.formats.text.dialect import SEPARATORS
from engine.data.formats.text.encoding import ENCODINGS
from engine.data.layout.assembly import read_table
from engine.data.numbers import decimal_mark

__all__ = ["ENCODINGS", "SEPARATORS", "Preview", "decimal_mark", "preview", "read_table"]
