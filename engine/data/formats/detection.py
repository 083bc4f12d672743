"""Telling what a file is by its first bytes, since extensions lie."""

import re
from typing import BinaryIO

from engine.data import limits
from engine.data.layout.raw_rows import RawRows
from engine.data.source import Source
from engine.problems import Problem
from engine.settings import ReadOptions
from engine.text import Text

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PICTURE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP|\0...ftyp(?:hei|avif)"
_ARCHIVE = rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd|PK\x05\x06"
_DOCUMENT = (
    rb"(?i)(?:\xef\xbb\xbf)?\s*"
    rb"(?:<(?:\?xml|!doctype|html|table[\s>]|meta\s|svg\s)|\{\\rtf|(?:\[\s*)?\{\s*\"[^\"]*\"\s*:)"
)


def open_raw_rows(source: Source, options: ReadOptions) -> RawRows:
    limits.check_size(source.name, len(source.content))
    _refuse_other_kinds(source.name, source.content[:1024])
    if source.content.startswith(_WORKBOOK):
        from engine.data.formats.workbook.sheet import Sheet

        return Sheet(source, options)
    from engine.data.formats.text.delimited import TextFile

    return TextFile(source, options)


def refuse_before_loading(file: str, whole: BinaryIO) -> None:
    """What the reader would refuse in a large text file for its size, found in little memory."""
    from engine.data.formats.text.delimited import TextFile

    top = whole.read(2 * limits.LONGEST_LINE)
    _refuse_other_kinds(file, top[:1024])
    if not top.startswith(_WORKBOOK):
        TextFile(Source(file, top), ReadOptions()).check_limits(whole)


def _refuse_other_kinds(file: str, start: bytes) -> None:
    if start.startswith(b"%PDF-"):
        text = Text("{file} is a PDF, not a table. Open the CSV file or workbook it came from.", file=file)
    elif re.match(_PICTURE, start, re.DOTALL):
        text = Text("{file} is a picture, not a table. Open a CSV file or a workbook.", file=file)
    elif re.match(_ARCHIVE, start):
        text = Text("{file} is a compressed archive. Unpack it, and open the table inside.", file=file)
    elif re.match(_DOCUMENT, start):
        text = Text(
            "{file} is a web page or a document in XML, JSON or RTF, not a table. "
            "Open it in a spreadsheet program and save it as CSV or .xlsx.",
            file=file,
        )
    else:
        return
    raise Problem(text)
