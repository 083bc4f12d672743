"""How a text file separates and quotes its cells, and splitting its lines accordingly."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data import limits
from engine.data.layout.raw_rows import Row

SEPARATORS: tuple[tuple[str, Text], ...] = (
    (",", Text("Comma")),
    (";", Text("Semicolon")),
    ("\t", Text("Tab")),
    ("|", Text("Vertical bar")),
    (" ", Text("Space")),
)
# Excel's way to declare the separator, on a first line such as `sep=;`.
SEPARATOR_LINE = re.compile(r'"?sep=([^\w\r\n"])"?[,;\t ]*[\r\n]*', re.IGNORECASE)
_SAMPLE_LETTERS = 20_000
_COMMA_OUTSIDE_A_NUMBER = re.compile(r"(?<!\d),|,(?!\d)")
_QUOTED = r'"(?:[^"]++|"")*+"'
# As much of a text as does not end inside a quoted cell. A quote in the middle of a cell opens nothing.
_WHOLE_CELLS = re.compile(rf'(?:[^"]++|(?<=[^,;\t|\n ])"|{_QUOTED})*+')


class OpenQuote(Exception):
    """The lines ended inside a quoted cell, which the lines after them may yet close."""

    def __init__(self, line: int) -> None:
        self.line = line


@dataclass(frozen=True)
class Dialect:
    """The signs with which a file separates, quotes and escapes its cells."""

    separator: str
    quote: str = '"'
    escape: str | None = None

    def rows(self, lines: Sequence[str], first_line: int, file: str) -> Iterator[Row]:
        """Yield the rows of these lines, the first of which is `first_line`. Raise OpenQuote if they end in a cell.

        A line that the strict parser rejects, such as `"5" disk,12`, is split leniently and marked as having a stray
        quote. If the faulty cell runs over several lines, the file is refused.
        """
        csv.field_size_limit(limits.LONGEST_CELL)
        reader = self._reader(lines, strict=True)
        padded = f"{self.separator} "
        while (index := reader.line_num) < len(lines):
            line = first_line + index
            stray_quote = False
            try:
                cells = next(reader)
            except csv.Error as error:
                one_line = reader.line_num == index + 1
                if "end of data" in str(error):
                    raise OpenQuote(line) from None
                if one_line and "field limit" in str(error):
                    raise limits.long_cell(file, line) from None
                cells = self.split(lines[index])
                stray_quote = True
                if not one_line or cells[-1].endswith(("\r", "\n")):
                    raise unclosed_quote(file, line) from None
            if self.separator == " " and cells and not cells[-1] and lines[index].rstrip("\r\n").endswith(" "):
                cells.pop()  # a space at the end of the line starts no cell
            quoted = lines[index][0] == self.quote
            spaced = padded in lines[index]
            yield Row(line, cells, first_line + reader.line_num - 1, quoted, stray_quote, spaced)

    def split(self, line: str) -> list[str]:
        """Return the cells of one line on its own, however badly it is quoted."""
        try:
            return next(self._reader([line], strict=False), [])
        except csv.Error:
            return line.split(self.separator)

    def split_ignoring_quotes(self, line: str) -> list[str]:
        """Return the cells that a line would have if it had no quotes."""
        return line.rstrip("\r\n").replace(self.quote, "").split(self.separator)

    def _reader(self, lines: Sequence[str], *, strict: bool) -> Any:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )


def unclosed_quote(file: str, line: int) -> Problem:
    """Return the refusal of a quote that is never closed."""
    return Problem(
        Text(
            "In {file}, a quote opened on line {line:plain} is not closed, or its cell is longer than "
            "the limit of 1 MB. Close the quote, or remove it.",
            file=file,
            line=line,
        ),
        "reading",
    )


def settle_dialect(lines: Sequence[str], chosen: str | None, likely: str = "") -> Dialect:
    """Return the dialect of a file's first lines. `likely` holds separators to offer beside the usual ones.

    The separator is the user's `chosen` one, or else that of a `sep=` line. CleverCSV detects whatever is still open.
    """
    if chosen is not None and (len(chosen) != 1 or not chosen.isascii() or chosen in '"\r\n\0'):
        raise Problem(
            Text("{separator:q} cannot separate cells. Choose one sign, such as a comma.", separator=chosen),
            "reading",
        )
    declared = SEPARATOR_LINE.fullmatch(lines[0]) if lines and lines[0].isascii() else None
    given = chosen or (declared and declared[1])
    sample = _sample(lines)
    offered = [given] if given else list(dict.fromkeys([*_candidates(sample), *likely]))
    if len(offered) == 1 and "'" not in sample and "\\" not in sample:
        return Dialect(offered[0])  # there is no other separator, quote or escape to choose
    from clevercsv.detect import Detector  # which takes as long to load as a million rows to parse
    from clevercsv.dialect import SimpleDialect

    found = Detector().detect(sample, delimiters=offered) or SimpleDialect("", "", "")
    # Weka quotes with apostrophes, and R escapes a quote with a backslash.
    quote = "'" if found.quotechar == "'" else '"'
    escape = "\\" if found.quotechar and found.escapechar == "\\" else None
    return Dialect(found.delimiter or offered[0], quote, escape)


def _candidates(sample: str) -> list[str]:
    """Return the separators that occur outside quotes, the most frequent first.

    The space is one only where there is no other, since titles and remarks are full of spaces. A comma that only marks
    decimals is left out.
    """
    unquoted = re.sub(_QUOTED, "", sample)
    signs = sorted((sign for sign in ",;\t|" if sign in unquoted), key=unquoted.count, reverse=True)
    if "," in signs and _commas_are_decimal(unquoted, signs):
        signs.remove(",")
    return signs or [" " if " " in unquoted else ","]


def _commas_are_decimal(text: str, signs: Sequence[str]) -> bool:
    """Return whether the commas are all inside numbers, below the first line, and another sign is on every line."""
    lines = text.split("\n")
    if "," in lines[0] or _COMMA_OUTSIDE_A_NUMBER.search(text):
        return False
    return any(all(sign in line for line in lines) for sign in signs)


def _sample(lines: Sequence[str]) -> str:
    """Return the start of the text, cut at the end of a row unless the first row alone is longer."""
    start = _whole_cells("".join(lines)[:_SAMPLE_LETTERS].replace("\r\n", "\n").replace("\r", "\n"))
    return _whole_cells(start.rpartition("\n")[0] or start)


def _whole_cells(text: str) -> str:
    """Return as much of the text as does not end inside a quoted cell."""
    return str(_WHOLE_CELLS.findall(text)[0])
