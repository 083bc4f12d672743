"""Checking a zipped workbook before it is unpacked."""

import io
import re
import zipfile
import zlib
from typing import IO

from engine.data import limits
from engine.data.source import Source
from engine.problems import Problem
from engine.text import Text

# calamine sets memory aside for the whole rectangle that a sheet's cells span, 32 bytes a cell, and
# ends the process when there is not enough.
_MOST_EMPTY_CELLS = 20_000_000
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]*\d*:?([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def check_workbook_limits(source: Source) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
            _check_members(source.name, archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OSError, RuntimeError) as error:
        raise damaged(source.name) from error


def _check_members(file: str, archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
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
    for member in members:
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
            with archive.open(member) as sheet:
                _check_span(file, sheet, most=_MOST_EMPTY_CELLS + member.file_size // 10)


def _check_span(file: str, sheet: IO[bytes], most: int) -> None:
    part = sheet.read(2**20)
    stated = _DIMENSION.search(part)
    if stated and _column_number(stated[1]) * int(stated[2]) <= most:
        return
    # The stated size also counts cells that only have a colour, so look at the filled ones.
    columns = rows = 0
    while part:
        for letters, row in dict(_FILLED_CELL.findall(part)).items():
            columns, rows = max(columns, _column_number(letters)), max(rows, int(row))
        if columns * rows > most:
            raise Problem(
                Text(
                    "A sheet of {file} has stray cells as far as row {row:plain} and column {column:plain}. "
                    "Delete them, or copy the table into a new workbook.",
                    file=file,
                    row=rows,
                    column=columns,
                )
            )
        more = sheet.read(2**20)
        part = more and part[-200:] + more


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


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
