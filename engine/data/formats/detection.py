"""Refuses a file that holds no readable table, such as a PDF or a picture, with a message that says what it is.

This runs before any reader, since the text reader would accept anything. The patterns are the formats' magic numbers.
"""

import re

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.source import Source

_START = 1024  # bytes looked at
_BINARY = rb"[\0-\x08]"  # a column may be named GIF89a, but no text goes on with these
_PICTURE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP|\0...ftyp(?:hei|avif)"
_ARCHIVE = rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY&SY|\x28\xb5\x2f\xfd|PK\x05\x06"
_DOCUMENT = (
    rb"(?i)(?:\xef\xbb\xbf)?\s*"
    rb"(?:<(?:\?xml|!doctype|html|table[\s>]|meta\s|svg\s)|\{\\rtf|(?:\[\s*)?\{\s*\"[^\"]*\"\s*:)"
)
_SAS_CATALOGUE = rb"\0{12}\xc2\xea\x81\x63"
_SAS_CPORT = b"**COMPRESSED** **COMPRESSED**"  # often named .xpt, but only SAS can read it
_R_ENDINGS = (".rds", ".rda", ".rdata")  # R compresses its files, so their first bytes are those of any archive


def refuse_foreign(source: Source) -> None:
    """Raise a problem that says what the file is, if it is of a known kind that holds no readable table."""
    file = source.name
    start = source.content[:_START]
    if program := _program_of(file, start):
        text = Text(
            "{file} is a data file of {program}, which Gabarito does not read. "
            "In {program}, export the table as CSV, and open that.",
            file=file,
            program=program,
        )
    elif re.match(_SAS_CATALOGUE, start):
        text = Text("{file} is a catalogue of SAS formats, and holds no rows. Open the .sas7bdat file.", file=file)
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


def _program_of(file: str, start: bytes) -> str | None:
    """Return the name of the statistics program whose data file this is, if that is one that cannot be read."""
    if file.lower().endswith(_R_ENDINGS):
        return "R"
    return "SAS (PROC CPORT)" if start.startswith(_SAS_CPORT) else None
