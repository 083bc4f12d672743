"""Weka's confusion matrix as text, alone or in an output that lists no predictions."""

import io
import re
from dataclasses import replace

from engine.base.progress import Checkpoint
from engine.data.formats import text as delimited_text
from engine.data.formats.text.encoding import decode, pieces, settle_encoding
from engine.data.layout.assembly import table_of_matrix
from engine.data.layout.blocks import as_one
from engine.data.layout.weka_matrix import weka_matrices
from engine.data.source import Source
from engine.data.table import Table
from engine.settings import ReadOptions

_LONGEST_OUTPUT = 2**22  # a printed model may come first


def recognises(source: Source) -> bool:
    if len(source.content) > _LONGEST_OUTPUT:
        return False
    content = source.content.replace(b"\0", b"")  # PowerShell redirects output as UTF-16
    return b" a = " in content and re.search(rb"(?m)^[\d. \t]+\|\s+a = ", content) is not None


def read(source: Source, options: ReadOptions, checkpoint: Checkpoint) -> Table:
    encoding = settle_encoding(source, options.encoding)
    content = b"".join(piece for piece, _ in pieces(source.name, io.BytesIO(source.content), encoding, _LONGEST_OUTPUT))
    matrices = weka_matrices(decode(content, 1, source.name, encoding).splitlines())
    if not matrices:
        return delimited_text.read(source, options, checkpoint)
    return replace(table_of_matrix(source.name, as_one(matrices)), reading=options.but(encoding=encoding))
