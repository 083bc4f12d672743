"""Files that are not read, each named for what it is."""

import bz2
import lzma
import re
import zlib
from contextlib import suppress

from engine.data.source import Source
from engine.problems import Problem
from engine.text import Text

_START = 1024
_PACKED_START = 2**20  # bzip2 gives nothing until it has a whole block
_BINARY = rb"[\0-\x08]"  # a column may be named GIF89a, but no text goes on with these
_PICTURE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP|\0...ftyp(?:hei|avif)"
_ARCHIVE = rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY&SY|\x28\xb5\x2f\xfd|PK\x05\x06"
_DOCUMENT = (
    rb"(?i)(?:\xef\xbb\xbf)?\s*"
    rb"(?:<(?:\?xml|!doctype|html|table[\s>]|meta\s|svg\s)|\{\\rtf|(?:\[\s*)?\{\s*\"[^\"]*\"\s*:)"
)
_DATA_OF = {
    "SPSS": rb"\$FL[23]@\(#\)|\$FL[23].{60}(?:[\2\3]\0\0\0|\0\0\0[\2\3])|.{40}ASCII SPSS PORT FILE",
    "Stata": rb"<stata_dta>|[\x66-\x73][\0-\2]\x01\0",
    "SAS": rb"\0{12}\xc2\xea\x81[\x60\x63]|HEADER RECORD\*{7}LIB",
    "R": rb"RD[ABX][23]\r?\n[ABX]\r?\n|X\n\0\0\0[\2\3]\0|A\r?\n[23]\r?\n\d{6}\r?\n(?:131840|197888)\r?\n",
}


def refuse_foreign(source: Source) -> None:
    file, start = source.name, source.content[:_START]
    unpacked = _unpacked_start(source.content)
    if program := next((name for name, mark in _DATA_OF.items() if re.match(mark, unpacked, re.DOTALL)), None):
        text = Text(
            "{file} is a data file of {program}, which Gabarito does not read. "
            "In {program}, export the table as CSV, and open that.",
            file=file,
            program=program,
        )
    elif re.match(rb"%PDF-\d", start):
        text = Text("{file} is a PDF, not a table. Open the CSV file or workbook it came from.", file=file)
    elif re.match(_PICTURE, start, re.DOTALL) and re.search(_BINARY, start):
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


def _unpacked_start(content: bytes) -> bytes:
    """R compresses its files in any of these ways."""
    with suppress(zlib.error, lzma.LZMAError, OSError):
        if content.startswith(b"\x1f\x8b"):
            return zlib.decompressobj(wbits=31).decompress(content[:_PACKED_START], _START)
        if content.startswith(b"\xfd7zXZ"):
            return lzma.LZMADecompressor().decompress(content[:_PACKED_START], _START)
        if content.startswith(b"BZh"):
            return bz2.BZ2Decompressor().decompress(content[:_PACKED_START], _START)
    return content[:_START]
