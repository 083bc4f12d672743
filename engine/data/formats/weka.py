"""The predictions that Weka prints, as plain text or CSV, alone or among the rest of its output.

Such a "listing" is read as a table, so that a Weka model can be evaluated from its printed output:

    inst#   actual  predicted  error  distribution  (age)
        1    1:yes      1:yes         *0.9,0.1      (54)
        2    1:yes       2:no      +  0.3,*0.7      (61)

A class is written as its number and name, `+` marks an error, and `*` the predicted class's probability. In place of
`distribution` there may be `prediction`, that one probability alone. The attributes in brackets are optional.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.base.findings import Finding, Severity
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data import limits
from engine.data.formats import text as delimited_text
from engine.data.formats.text.encoding import decode, settle_encoding, utf8_pieces
from engine.data.formats.weka_classes import with_whole_classes
from engine.data.layout.footer import notes_finding
from engine.data.layout.table_layout import distinct_names
from engine.data.source import Source
from engine.data.table import Column, Table
from engine.settings import ReadOptions

_SEARCHED = 2**22  # bytes searched for the header, since a printed model may come first
_PIECE = 2**18
_FIXED = ("inst#", "actual", "predicted", "error")
_HEADER = re.compile(
    r'\s*(?:inst#|"inst#")(?P<between>,? +|[,;\t])"?actual"?(?:[,;\t]| |, ) *"?predicted"?[,;\t ] *"?error"?[,;\t ] *'
    r'(?P<names>"?(?:prediction|distribution|probability distribution).*)'
)
_LABEL = r"(\d+:.+?|\?)"
_NUMBER = r"(?:\*?\d[\d.E-]*|\?|NaN)"
_ATTRIBUTES = r"\s*(?:\((.*)\))?\s*"
# The groups of a row: 1 to 4 are the `_FIXED` columns, 5 the probabilities, and 6 the attributes.
_PLAIN_ROW = re.compile(rf"\s*(\d+)\s+{_LABEL}\s+{_LABEL}\s+(?:(\+)\s+)?({_NUMBER}(?:,{_NUMBER})*){_ATTRIBUTES}")
# The Explorer of Weka 3.6 puts spaces between the probabilities.
_SPACED_ROW = re.compile(rf"\s*(\d+)\s+{_LABEL}\s+{_LABEL}\s\s+(?:(\+)\s+)?({_NUMBER}(?: +{_NUMBER})*){_ATTRIBUTES}")
_MATRIX_ROW = re.compile(r"[\d\s.]+\|\s+[a-z]+ = (.*)")  # a row of the confusion matrix, such as `57 90 | a = yes`


@dataclass(frozen=True)
class _Listing:
    """What a header says of the rows below it."""

    row: re.Pattern[str]
    separator: str | None  # None for plain text
    probability: str  # the one name over all the probabilities
    attributes: list[str]

    @classmethod
    def under(cls, line: str) -> "_Listing | None":
        """Return the listing that this line is the header of, or None if it is no such header."""
        if "inst#" not in line or not (header := _HEADER.match(line)):
            return None
        between = header["between"]
        names = header["names"].strip()
        is_csv = not between.endswith(" ")
        if is_csv:
            label = rf"""(["']?\d+:.+?|[^{between}]*)"""  # Weka does not quote a predicted class that holds a comma
            row = between.join((r'"?(\d+)"?', label, label, r'"?(\+?)"?', "(.*)"))
            probability, *attributes = _split(names, between)
            return cls(re.compile(row), between, probability, [name for name in attributes if name])
        probability, _, listed = names.partition("(")
        pattern = _SPACED_ROW if between.startswith(",") else _PLAIN_ROW
        return cls(pattern, None, probability.split()[-1], _split(listed.removesuffix(")"), ","))

    def cells(self, line: str) -> list[str] | None:
        """Return the cells of a line, or None if it is not a row of this listing."""
        if not (row := self.row.fullmatch(line)):
            return None
        fixed = list(row.groups("")[: len(_FIXED)])
        if self.separator:
            return fixed + _split(row[5], self.separator)
        return fixed + row[5].replace(",", " ").split() + _split(row[6] or "", ",")


def recognises(source: Source) -> bool:
    """Return whether a file has Weka's header above a row of classes.

    Predicted quantities are left to the text reader.
    """
    top = source.content[:_SEARCHED].replace(b"\0", b"")  # PowerShell redirects output as UTF-16
    has_header = b"#" in top and b"inst#" in top  # one byte is found far sooner than five
    found = re.search(rb'"?inst#[^\r\n]*[\r\n]+[^\r\n]*', top) if has_header else None
    header, *below = re.split(r"[\r\n]+", found[0].decode("latin-1")) if found else ("",)
    listing = _Listing.under(header)
    return listing is not None and listing.cells(below[0]) is not None


def read(source: Source, options: ReadOptions, checkpoint: Checkpoint) -> Table:
    """Read the first list of predictions. Where the options rule it out, read the file as delimited text."""
    encoding = settle_encoding(source, options.encoding)
    lines = _lines(source, encoding, checkpoint)
    headers = ((line, _Listing.under(text)) for line, text in lines if options.header_line in (None, line))
    header_line, listing = next((header for header in headers if header[1]), (0, None))
    if listing is None or options.separator not in (None, listing.separator):
        return delimited_text.read(source, options, checkpoint)
    rows, below = _rows(source.name, listing, lines)
    if not rows:
        return delimited_text.read(source, options, checkpoint)
    table = Table(
        source.name,
        _columns(source.name, listing, rows),
        np.fromiter(rows, np.int64),
        options.but(encoding=encoding, separator=listing.separator, header_line=header_line, sheet=None),
        findings=tuple(_findings(below)),
    )
    return with_whole_classes(table, _declared_classes(below))


def _lines(source: Source, encoding: str, checkpoint: Checkpoint) -> Iterator[tuple[int, str]]:
    """Yield each line that holds more than separators, with its number."""
    line = 1
    for piece, done in utf8_pieces(source.name, io.BytesIO(source.content), encoding, _PIECE):
        checkpoint(Text("Reading {file}", file=source.name), done)
        for text in io.StringIO(decode(piece, line, source.name, encoding), newline=None):
            if text.strip(' ,;\t\n"'):
                yield line, text.removesuffix("\n")
            line += 1


def _rows(
    file: str, listing: _Listing, lines: Iterator[tuple[int, str]]
) -> tuple[dict[int, list[str]], list[tuple[int, str]]]:
    """Return each row's cells by its line, and the lines that follow the rows.

    A line that is no row ends the listing. It is refused as a broken row if it starts with a digit, or if more rows
    follow it before any other header.
    """
    rows: dict[int, list[str]] = {}
    for line, text in lines:
        if cells := listing.cells(text):
            rows[line] = cells
            limits.check_rows(file, len(rows))
        elif _Listing.under(text) != listing:  # the same header again is where files were joined
            below = [(line, text), *lines]
            following = next((later for _, later in below if listing.cells(later) or "inst#" in later), "")
            if text.lstrip()[0].isdigit() or listing.cells(following):
                raise _not_a_prediction(file, line)
            return rows, below
    return rows, []


def _columns(file: str, listing: _Listing, rows: dict[int, list[str]]) -> tuple[Column, ...]:
    """Turn the rows into named columns. A distribution has a cell for each class, but only one name."""
    width = max(len(_FIXED) + 1 + len(listing.attributes), *map(len, rows.values()))
    limits.check_columns(file, width)
    unnamed = width - len(_FIXED) - 1 - len(listing.attributes)
    if listing.probability == "prediction":
        names = [*_FIXED, listing.probability, *listing.attributes, *[""] * unnamed]
    else:
        names = [*_FIXED, listing.probability, *[""] * unnamed, *listing.attributes]
    for line, cells in rows.items():
        has_prediction = cells[_FIXED.index("predicted")] != "?"
        # A short row is harmless only without a prediction, or in CSV where every column has a name.
        must_be_whole = has_prediction and (unnamed or not listing.separator)
        if len(cells) < width and must_be_whole:
            raise _not_a_prediction(file, line)
        cells += [""] * (width - len(cells))
    by_column = list(zip(*rows.values(), strict=True))
    kept = {index: name for index, name in enumerate(names) if name or any(by_column[index])}
    return tuple(Column.of(name, by_column[index]) for index, name in zip(kept, distinct_names(kept), strict=True))


def _split(text: str, separator: str) -> list[str]:
    """Split a line at the separator.

    Weka quotes with apostrophes, and a spreadsheet that saved the file again with double quotes.
    """
    quote = '"' if text.startswith('"') or f'{separator}"' in text else "'"
    try:
        return next(csv.reader([text], delimiter=separator, quotechar=quote, escapechar="\\"), [])
    except csv.Error:
        return text.split(separator)


def _declared_classes(below: Sequence[tuple[int, str]]) -> list[str]:
    """Return the classes from the summary's confusion matrix, which names each in full and in order."""
    return [row[1].strip() for _, text in below if (row := _MATRIX_ROW.fullmatch(text))]


def _findings(below: Sequence[tuple[int, str]]) -> Iterator[Finding]:
    """Yield a finding about the text below the predictions, which was not read."""
    if other := next((line for line, text in below if _Listing.under(text)), None):
        text = Text(
            "Only the first list of predictions was read. Another starts on line {line:plain}: "
            "to evaluate it, copy it to a file of its own.",
            line=other,
        )
        yield Finding("notes_below", Severity.WARNING, text)
    elif below:
        yield notes_finding(below[0][0])


def _not_a_prediction(file: str, line: int) -> Problem:
    return Problem(
        Text(
            "In {file}, line {line:plain} stands among Weka's predictions but is not a whole one. "
            "Remove that line, or copy the predictions again.",
            file=file,
            line=line,
        )
    )
