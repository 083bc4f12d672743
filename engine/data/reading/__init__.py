"""From a file's bytes to a table."""

import csv
import io

from engine.data.source import Source
from engine.data.table import Column, Table
from engine.problems import Problem
from engine.progress import Checkpoint, unwatched
from engine.settings import ReadOptions
from engine.text import Text

_GUESS_ALL = ReadOptions()


def read_table(
    source: Source, options: ReadOptions = _GUESS_ALL, checkpoint: Checkpoint = unwatched
) -> Table:
    import chardet
    import clevercsv
    import numpy as np

    names = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"]
    found = chardet.detect(source.content, max_bytes=len(source.content) + 1, include_encodings=names)
    encoding = options.encoding or found["encoding"] or "utf-8"
    text = source.content.decode(encoding)
    dialect = clevercsv.Detector().detect(text[:4000], delimiters=",;\t|") if text else None
    separator = options.separator or (dialect and dialect.delimiter) or ","
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    rows = [(reader.line_num, row) for row in reader if "".join(row).strip()]
    if not rows:
        raise Problem(Text("{file} is empty.", file=source.name))
    while len(rows) > 1 and len(rows[0][1]) == 1 < len(rows[-1][1]):
        del rows[0]
    (line, header), *body = rows
    if not body:
        raise Problem(Text("{file} has no rows.", file=source.name))
    columns = tuple(
        Column.of(name.strip() or f"column {at + 1}", [row[at] if at < len(row) else "" for _, row in body])
        for at, name in enumerate(header)
    )
    reading = options.but(encoding=encoding, separator=separator, header_line=line)
    return Table(source.name, columns, np.array([line for line, _ in body]), reading)
