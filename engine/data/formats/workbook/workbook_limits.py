"""Checks a zipped workbook (.xlsx, .xlsb or .ods) before calamine, the library that reads it, unpacks it.

A damaged, encrypted or huge file thus gives a `Problem`, a message for the user, and does not crash the program.
"""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.parsers.expat import ExpatError

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data import limits
from engine.data.source import Source

# calamine sets memory aside for the whole rectangle that a sheet's cells span, 32 bytes a cell, and
# ends the process when there is not enough.
_MOST_EMPTY_CELLS = 20_000_000


@contextmanager
def checked_archive(source: Source) -> Iterator[zipfile.ZipFile]:
    """Open a zipped workbook, and turn any error in reading it into the Problem that it is damaged."""
    try:
        with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
            _check_members(source.name, archive)
            yield archive
    except (zipfile.BadZipFile, zlib.error, ExpatError, EOFError, KeyError, ValueError, OSError, RuntimeError) as error:
        raise damaged(source.name) from error


def _check_members(file: str, archive: zipfile.ZipFile) -> None:
    """Refuse an archive that is encrypted, too large when unpacked, or no workbook."""
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):  # the zip format's flag for encryption
        raise protected(file)
    if sum(member.file_size for member in members) > limits.MOST_BYTES:
        raise Problem(
            Text(
                "Unpacked, {file} is larger than the limit of 4 GB. Save the sheet that you need as CSV.",
                file=file,
            )
        )
    if not any(member.filename.startswith(("xl/", "xl\\", "content.xml")) for member in members):
        raise Problem(
            Text(
                "{file} is a compressed archive or a document, not a workbook. "
                "Unpack it, or copy its table into a spreadsheet.",
                file=file,
            )
        )


def most_cells(member: zipfile.ZipInfo) -> int:
    """Return the largest rectangle, in cells, that this part of a workbook may span.

    That is a fixed allowance of empty cells, plus one cell for every 10 bytes of XML, which the filled ones take.
    """
    return _MOST_EMPTY_CELLS + member.file_size // 10


def stray_cells(file: str, rows: int, columns: int) -> Problem:
    return Problem(
        Text(
            "A sheet of {file} has stray cells as far as row {row:plain} and column {column:plain}. "
            "Delete them, or copy the table into a new workbook.",
            file=file,
            row=rows,
            column=columns,
        )
    )


def damaged(file: str) -> Problem:
    return Problem(
        Text(
            "{file} is damaged or cut off, or is not a workbook. Copy or download it again, "
            "or save it again from the spreadsheet program.",
            file=file,
        )
    )


def protected(file: str) -> Problem:
    return Problem(Text("{file} is protected by a password. Save a copy without one.", file=file))
