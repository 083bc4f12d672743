"""Weka's confusion matrix as text, alone or in an output that lists no predictions.

      a   b   <-- classified as
     57  90 |   a = yes
     12 141 |   b = no

This is one of the file readers. It turns the matrix into a table of counts, so that it can be evaluated like any other.
"""

import io
import re
from dataclasses import replace

from engine.base.progress import Checkpoint
from engine.data.formats import text as delimited_text
from engine.data.formats.text.encoding import decode, settle_encoding, utf8_pieces
from engine.data.layout.assembly import table_of_matrix
from engine.data.layout.blocks import merge_matrices
from engine.data.layout.weka_matrix import weka_matrices
from engine.data.source import Source
from engine.data.table import Table
from engine.settings import ReadOptions

_LONGEST_OUTPUT = 2**22  # bytes; generous, since a printed model may come first


def recognises(source: Source) -> bool:
    """Return whether a short file has a line such as `57 90 | a = yes`."""
    if len(source.content) > _LONGEST_OUTPUT or b"|" not in source.content:
        return False
    content = source.content.replace(b"\0", b"")  # PowerShell redirects output as UTF-16
    return b" a = " in content and re.search(rb"(?m)^[\d. \t]+\|\s+a = ", content) is not None


def read(source: Source, options: ReadOptions, checkpoint: Checkpoint) -> Table:
    """Read Weka's matrices as a table or, where there turn out to be none, read the file as delimited text."""
    encoding = settle_encoding(source, options.encoding)
    content = b"".join(
        piece for piece, _ in utf8_pieces(source.name, io.BytesIO(source.content), encoding, _LONGEST_OUTPUT)
    )
    matrices = weka_matrices(decode(content, 1, source.name, encoding).splitlines())
    if not matrices:
        return delimited_text.read(source, options, checkpoint)
    return replace(table_of_matrix(source.name, merge_matrices(matrices)), reading=options.but(encoding=encoding))
