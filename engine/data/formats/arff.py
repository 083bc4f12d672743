"""Weka's ARFF data sets: declared attributes, then one instance a line, dense or sparse.

    @relation weather
    @attribute temperature numeric
    @attribute play {yes, no}
    @data
    85, no            % dense: every value in order
    {0 72}, {2.5}     % sparse: pairs of an attribute's index and its value. Any instance may end in its {weight}.

Each attribute becomes a column of text in the table that the rest of the program evaluates.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa

from engine.base.findings import Finding, Severity
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text, shorten
from engine.data import limits
from engine.data.arrays import from_texts
from engine.data.formats.arff_dates import as_iso_dates
from engine.data.formats.text.encoding import decode, settle_encoding, utf8_pieces
from engine.data.layout.table_layout import distinct_names
from engine.data.source import Source
from engine.data.table import Column, Table
from engine.settings import ReadOptions

_PIECE = 2**20  # bytes decoded at a time
_CELLS_A_BATCH = 200_000
_START = re.compile(rb"(?i)(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?:\s|%[^\r\n]*+)*+@(?:relation|attribute)\s")
# A token is a quoted text, a comment, a bare word, a brace, or a lone quote, which is one that is never closed.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[^\0- ,{}%'"]+|[{}'"]""")
# A line with none of these can simply be split at its commas, which is quicker.
_NOT_PLAIN = re.compile(r"""[\0- {}%'"]|,,|^,|,$""")
# Escapes are Java's. One that starts \ud is not read as a code, since it may be half of a character.
_ESCAPE = re.compile(r"\\(?:([0-3]?[0-7]{1,2})|u([0-9a-cA-Ce-fE-F][0-9a-fA-F]{3})|(.))")
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_NUMERIC = ("numeric", "real", "integer")
_MISSING = "?"


@dataclass(frozen=True)
class _Attribute:
    """One declared attribute. `values` are those of a nominal one."""

    name: str
    kind: str
    values: tuple[str, ...] = ()
    date_format: str = ""

    @property
    def categories(self) -> tuple[str, ...] | None:
        return self.values if self.kind in ("nominal", "string") else None

    @cached_property
    def omitted(self) -> str:
        """The value that a sparse instance means by leaving this attribute out."""
        return "0" if self.kind in _NUMERIC else next(iter(self.values), _MISSING)


Lines = Iterator[tuple[int, list[str]]]


def recognises(source: Source) -> bool:
    """Return whether a file starts, after any comments, with `@relation` or `@attribute`."""
    return bool(_START.match(source.content[:_PIECE].replace(b"\0", b"")))  # zeros are half of UTF-16


def read(source: Source, options: ReadOptions, checkpoint: Checkpoint) -> Table:
    """Read a data set, with a column for each attribute and one for the weights unless all of them are 1."""
    file = source.name
    encoding = settle_encoding(source, options.encoding)
    lines = _tokenised(source, encoding, checkpoint)
    attributes = _header(file, lines)
    chunks, line_numbers = _read_instances(file, lines, attributes, checkpoint)
    *names, weight_name = distinct_names(dict(enumerate([*(attribute.name for attribute in attributes), "weight"])))
    columns = [
        Column(name, _joined(cells), has_decimal_point=attribute.kind in _NUMERIC, categories=attribute.categories)
        for name, attribute, cells in zip(names, attributes, chunks, strict=False)
    ]
    findings: tuple[Finding, ...] = ()
    weights = Column(weight_name, _joined(chunks[-1]), has_decimal_point=True, role="meta")
    if not all(re.fullmatch(r"1(\.0*)?", weight) for weight in weights.spellings.values):
        columns.append(weights)
        text = Text(
            "The file gives its rows weights, shown in column {name:q}. They are not used: each row counts once.",
            name=weight_name,
        )
        findings += (Finding("weights_unused", Severity.WARNING, text),)
    return Table(file, tuple(columns), np.array(line_numbers), ReadOptions(encoding=encoding), findings=findings)


def _read_instances(
    file: str, lines: Lines, attributes: list[_Attribute], checkpoint: Checkpoint
) -> tuple[list[list[pa.Array]], list[int]]:
    """Return the chunks of each attribute's cells and then of the weights, and the line of each instance."""
    chunks: list[list[pa.Array]] = [[] for _ in range(len(attributes) + 1)]
    line_numbers: list[int] = []
    batch_size = max(1000, _CELLS_A_BATCH // len(attributes))
    while batch := list(islice(lines, batch_size)):
        checkpoint(Text("Reading {file}", file=file))
        line_numbers += (line for line, _ in batch)
        limits.check_rows(file, len(line_numbers))
        limits.check_cells(file, len(line_numbers) * len(attributes))
        rows = (_instance(file, line, tokens, attributes) for line, tokens in batch)
        for index, cells in enumerate(zip(*rows, strict=True)):
            if index < len(attributes) and attributes[index].kind == "nominal":
                _check_declared(file, attributes[index], cells, line_numbers[-len(batch) :])
            date_format = attributes[index].date_format if index < len(attributes) else ""
            texts = as_iso_dates(cells, date_format) if date_format else cells
            chunks[index].append(from_texts(texts).dictionary_encode())
    if not line_numbers:
        raise Problem(Text("{file} has a header but no rows below it. Export it again with its rows.", file=file))
    return chunks, line_numbers


def _joined(chunks: list[pa.Array]) -> pa.ChunkedArray:
    """Join a column's chunks. They stay dictionary-encoded only if at most a quarter of the cells are distinct."""
    cells = pa.chunked_array(chunks)
    few_valued = 4 * sum(len(chunk.dictionary) for chunk in chunks) <= len(cells)
    return cells.unify_dictionaries() if few_valued else cells.cast(pa.string())


def _tokenised(source: Source, encoding: str, checkpoint: Checkpoint) -> Lines:
    """Yield the number and tokens of each line that is more than a comment. Quotes stay, so that '{' is no brace."""
    line = 0
    for piece, done in utf8_pieces(source.name, io.BytesIO(source.content), encoding, _PIECE):
        checkpoint(Text("Reading {file}", file=source.name), done)
        for ended in io.StringIO(decode(piece, line + 1, source.name, encoding), newline=None):
            line += 1
            text = ended[:-1]
            tokens = _TOKEN.findall(text) if not text or _NOT_PLAIN.search(text) else text.split(",")
            if tokens and tokens[-1].startswith("%"):
                tokens.pop()
            if "'" in tokens or '"' in tokens:
                raise _refusal(source.name, line, Text("A quote is never closed."))
            if len(text) > limits.LONGEST_CELL and any(len(token) > limits.LONGEST_CELL for token in tokens):
                raise limits.long_cell(source.name, line)
            if tokens:
                yield line, tokens


def _unquoted(token: str) -> str:
    """Return a token without its quotes, and with its escapes resolved."""

    def meant(escape: re.Match[str]) -> str:
        octal, hexadecimal, letter = escape.groups()
        return _ESCAPED.get(letter, letter) if letter else chr(int(octal, 8) if octal else int(hexadecimal, 16))

    return _ESCAPE.sub(meant, token[1:-1]) if token[0] in "'\"" else token


def _header(file: str, lines: Lines) -> list[_Attribute]:
    """Read the declared attributes, consuming the lines down to `@data`."""
    attributes: list[_Attribute] = []
    for line, (first, *rest) in lines:
        keyword = first.lower()
        if keyword == "@data" and attributes and not rest:
            limits.check_columns(file, len(attributes))
            return attributes
        if keyword == "@attribute" and len(rest) > 1:
            attributes.append(_attribute(file, line, _unquoted(rest[0]), rest[1:]))
        elif keyword != "@relation":
            raise _refusal(file, line, Text("It should declare an attribute, with a name and a type."))
    raise Problem(Text("{file} has a header but no rows below it. Export it again with its rows.", file=file))


def _attribute(file: str, line: int, name: str, declared: list[str]) -> _Attribute:
    """Return the attribute that these tokens after its name declare."""
    kind = declared[0].lower().partition("[")[0]  # older files give a range after the type
    if kind == "{" and "}" in declared:
        return _Attribute(name, "nominal", tuple(dict.fromkeys(map(_unquoted, declared[1 : declared.index("}")]))))
    if kind == "date":
        return _Attribute(name, kind, date_format=" ".join(map(_unquoted, declared[1:])))
    if kind in (*_NUMERIC, "string"):
        return _Attribute(name, kind)
    if kind == "relational":
        raise Problem(
            Text(
                "In {file}, attribute {name:q} is relational: each of its cells holds a table of its own. "
                "Flatten it in Weka, and save the file again.",
                file=file,
                name=name,
            )
        )
    fault = Text("The type of {name:q} should be numeric, string, date, or a list of values in braces.", name=name)
    raise _refusal(file, line, fault)


def _instance(file: str, line: int, tokens: list[str], attributes: list[_Attribute]) -> list[str]:
    """Return the values of one dense or sparse instance, followed by its weight."""
    weight = "1"
    if len(tokens) > 3 and tokens[-1] == "}" and tokens[-3] == "{":
        weight = tokens[-2]
        tokens = tokens[:-3]
    if tokens[0] == "{":
        return [*_sparse(file, line, tokens, attributes), weight]
    if len(tokens) != len(attributes):
        fault = Text(
            "The number of its values is {values}, and that of the attributes is {attributes}. "
            "A value with a space or a comma needs quotes, and a missing one is written as a question mark.",
            values=len(tokens),
            attributes=len(attributes),
        )
        raise _refusal(file, line, fault)
    return [*(_unquoted(token) if token[0] in "'\"" else token for token in tokens), weight]


def _sparse(file: str, line: int, tokens: list[str], attributes: list[_Attribute]) -> list[str]:
    """Return all the values of an instance that lists only some, in braces."""
    out_of_range = len(attributes)
    places = [int(token) if token.isdecimal() and len(token) < 10 else out_of_range for token in tokens[1:-1:2]]
    is_closed_pairs = tokens[-1] == "}" and len(tokens) % 2 == 0
    valid_places = {index for index in places if index < out_of_range}
    if not is_closed_pairs or len(valid_places) < len(places):  # the latter if an index is invalid or repeated
        fault = Text("A sparse row lists, in braces, pairs of an attribute's number (from 0) and its value.")
        raise _refusal(file, line, fault)
    cells = [attribute.omitted for attribute in attributes]
    for index, token in zip(places, tokens[2:-1:2], strict=True):
        cells[index] = _unquoted(token)
    return cells


def _check_declared(file: str, attribute: _Attribute, cells: tuple[str, ...], lines: list[int]) -> None:
    """Refuse a value that a nominal attribute does not declare."""
    if strange := set(cells).difference(attribute.values, (_MISSING,)):
        row = next(row for row, cell in enumerate(cells) if cell in strange)
        fault = Text(
            "{value:q} is not among the values declared for {name:q}.",
            value=shorten(cells[row], 60),
            name=attribute.name,
        )
        raise _refusal(file, lines[row], fault)


def _refusal(file: str, line: int, fault: Text) -> Problem:
    return Problem(Text("In {file}, line {line:plain} is not valid ARFF. {fault}", file=file, line=line, fault=fault))
