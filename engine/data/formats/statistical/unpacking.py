"""Reads an SPSS, Stata or SAS file with pyreadstat, checking its size beforehand and that it was whole afterwards.

ReadStat, the C library inside pyreadstat, reports most damage itself. But it reports nothing when a file whose header
gives no row count is cut off in mid-row, or when a Stata file is cut off in its value labels. Those are checked here.
"""

import io
import re
from collections.abc import Callable
from typing import Any

import pyreadstat

from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data import limits
from engine.data.formats.statistical import Kind
from engine.data.source import Source

PROGRAMS: dict[Kind, str] = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xpt": "SAS"}
_READERS: dict[Kind, Callable[..., Any]] = {
    "sav": pyreadstat.read_sav,
    "por": pyreadstat.read_por,
    "dta": pyreadstat.read_dta,
    "sas7bdat": pyreadstat.read_sas7bdat,
    "xpt": pyreadstat.read_xport,
}
_BYTES_A_STEP = 2**18  # read between two reports of progress
_LEAST_CELL = 4  # bytes that a cell takes once it is read, as in `limits.check_cells`
_XPT_RECORD = 80  # bytes. A transport file is made of such records, and spaces fill the last.
_XPT_TABLE = b"HEADER RECORD*******MEMB"  # starts each table in it
_XPT_ROWS = rb"HEADER RECORD\*{7}OBSV8   HEADER RECORD!{7} *(\d{1,15}) "  # only version 8 counts its rows
_SAV_COMPRESSION = slice(72, 76)  # the field of the header that is 0 where the rows are not compressed
_DTA_LENGTH_FIELD = 4  # bytes, at most, which start each table of value labels in a file older than Stata 13


def unpack(
    source: Source, kind: Kind, encoding: str | None, checkpoint: Checkpoint
) -> tuple[dict[str, list[Any]], Any]:
    """Return each variable's values, with None for every kind of missing one, and pyreadstat's metadata.

    An `encoding` overrules the one that the file declares. Dates are left as the program's own numbers.
    """
    file = source.name
    if kind == "xpt" and source.content.count(_XPT_TABLE) > 1:  # ReadStat would take the later ones for rows
        raise Problem(Text("{file} holds several tables. Export the one that you need by itself.", file=file))
    options: dict[str, object] = {} if encoding is None else {"encoding": encoding}
    _, header = _parse(_Stream(source, checkpoint), kind, metadataonly=True, **options)
    limits.check_columns(file, header.number_columns)
    row_bytes = sum(max(_LEAST_CELL, width) for width in header.variable_storage_width.values())
    _check_rows(file, header.number_rows or 0, row_bytes)
    if header.number_rows is None:  # the file does not count its rows, so they are read only to one past the limits
        options["row_limit"] = min(limits.MOST_ROWS, limits.MOST_BYTES // max(1, row_bytes)) + 1
    stream = _Stream(source, checkpoint)
    variables, metadata = _parse(stream, kind, **options)
    rows = metadata.number_rows
    _check_rows(file, rows, row_bytes)
    if any(len(values) != rows for values in variables.values()) or not _ends_well(stream, kind, rows):
        raise _damaged(file, kind)
    if not (rows and variables):
        raise Problem(Text("{file} has a header but no rows below it. Export it again with its rows.", file=file))
    return variables, metadata


def _check_rows(file: str, rows: int, row_bytes: int) -> None:
    limits.check_rows(file, rows)
    limits.check_unpacked(file, rows * row_bytes)


class _Stream(io.BytesIO):
    """A file's bytes, which report the progress of whoever reads them and remember how that reader met their end."""

    def __init__(self, source: Source, checkpoint: Checkpoint) -> None:
        super().__init__(source.content)
        self.source = source
        self.interruption: BaseException | None = None
        # Of the first read that ran past the end: the number of bytes asked for, and those that were left.
        self.asked_at_end = 0
        self.left_at_end = b""
        self._checkpoint = checkpoint
        self._unreported = 0

    def read(self, size: int | None = -1, /) -> bytes:
        part = super().read(size)
        if size and len(part) < size and not self.asked_at_end:
            self.asked_at_end = size
            self.left_at_end = part
        self._unreported += len(part)
        if self._unreported >= _BYTES_A_STEP:
            self._unreported = 0
            self._report()
        return part

    def _report(self) -> None:
        try:
            self._checkpoint(Text("Reading {file}", file=self.source.name), self.tell() / len(self.source.content))
        except BaseException as interruption:  # pyreadstat turns it into a failed read, so it is kept for `_parse`
            self.interruption = interruption
            raise


def _parse(stream: _Stream, kind: Kind, **options: object) -> Any:
    """Call pyreadstat, and turn its errors into the Problem that the file is damaged."""
    try:
        return _READERS[kind](stream, output_format="dict", disable_datetime_conversion=True, **options)
    except UnicodeDecodeError as error:
        text = Text(
            "{file} has a variable of raw bytes, or of text in another encoding than it declares. "
            "In {program}, drop that variable or convert the file to Unicode.",
            file=stream.source.name,
            program=PROGRAMS[kind],
        )
        raise Problem(text) from error
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, IndexError, OSError) as error:
        raise _damaged(stream.source.name, kind) from error
    finally:
        if stream.interruption:
            raise stream.interruption


def _ends_well(stream: _Stream, kind: Kind, rows: int) -> bool:
    """Tell whether a file that ReadStat has read without complaint was not cut off.

    A SAS transport file must be whole records, end in nothing but padding, and have all the rows that it declares.
    A newer Stata file must have its closing tag. An older one, or an uncompressed SPSS file, must leave no bytes over.
    """
    content = stream.source.content
    if kind == "xpt":
        counted = re.search(_XPT_ROWS, content)
        lacks_rows = counted is not None and rows < int(counted[1])
        return not (len(content) % _XPT_RECORD or stream.left_at_end.strip(b" \0") or lacks_rows)
    if kind == "dta" and content.startswith(b"<stata_dta>"):
        return content.rstrip(b"\0\r\n ").endswith(b"</stata_dta>")
    if kind == "dta":  # it can only end where another table of labels would start
        return stream.asked_at_end <= _DTA_LENGTH_FIELD and not stream.left_at_end
    if kind == "sav" and content[_SAV_COMPRESSION] == bytes(4):  # it is read a row at a time, and may not count them
        return not stream.left_at_end
    return True


def _damaged(file: str, kind: Kind) -> Problem:
    return Problem(
        Text(
            "{file} cannot be read as a data file of {program}: it is damaged, cut off or encrypted. "
            "Copy it again, or save it again in {program}.",
            file=file,
            program=PROGRAMS[kind],
        )
    )
