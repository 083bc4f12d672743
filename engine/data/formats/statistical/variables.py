"""The variables of an SPSS, Stata or SAS file become the columns that a clean CSV file of them would have.

pyreadstat gives each variable as a list of values, and `metadata` with its type, display format and value labels
(names for codes, as in 1 = healthy). Every cell becomes text. For speed, only a variable's distinct values are
converted, and `places` gives each row's index among them.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Floats, Ints
from engine.base.findings import Finding, Severity
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data import limits
from engine.data.arrays import from_numpy, from_texts, text_scalar
from engine.data.formats.statistical import Kind
from engine.data.formats.statistical.dates import dates_as_text
from engine.data.formats.statistical.unpacking import PROGRAMS, unpack
from engine.data.formats.statistical.value_labels import LabelUse, use_of_labels
from engine.data.formats.text.encoding import settle_encoding
from engine.data.layout.table_layout import distinct_names
from engine.data.source import Source
from engine.data.table import Column, Table
from engine.settings import ReadOptions

Decoder = Callable[[str], str]

_FIRST_LINE = 2  # rows are numbered as in a spreadsheet, where the names take the first line
_BYTE_FOR_BYTE = "ISO-8859-1"  # gives each byte a letter of its own, so the true encoding can be settled afterwards
_UNICODE_STATA = (b"<stata_dta><header><release>118", b"<stata_dta><header><release>119")  # Stata 14 and later
_FIRST_WITH_EXPONENT = 1e16  # from here up, a float no longer holds every whole number
_PORTABLE_DIGITS = 14  # a .por file has its numbers in base 30, and the digits past these come back as noise


def read_variables(source: Source, kind: Kind, options: ReadOptions, checkpoint: Checkpoint) -> Table:
    """Return the file's table, with value labels in place of the codes of classes, and missing codes left empty."""
    file = source.name
    # Transport files and older Stata files do not say how their text is encoded.
    is_undeclared = kind == "xpt" or (kind == "dta" and not source.content.startswith(_UNICODE_STATA))
    variables, metadata = unpack(source, kind, _BYTE_FOR_BYTE if is_undeclared else None, checkpoint)
    encoding = None
    decode: Decoder = str
    if is_undeclared:
        all_text = "\n".join(_texts_of(variables, metadata)).encode(_BYTE_FOR_BYTE, "ignore")
        encoding = settle_encoding(replace(source, content=all_text), options.encoding)
        decode = partial(_decoded, file, encoding)

    names = distinct_names({place: decode(name or "").strip() for place, name in enumerate(metadata.column_names)})
    columns: list[Column] = []
    taken_as_missing = []
    size = 0
    for name, variable in zip(names, metadata.column_names, strict=True):
        checkpoint(Text("Reading {file}", file=file), len(columns) / len(names))
        values = variables.pop(variable)  # which frees each list as soon as it is a column
        labels = metadata.variable_value_labels.get(variable, {})
        if metadata.readstat_variable_types[variable] == "string":
            own_decode = str if _is_long_text(metadata, variable) else decode
            text_labels = {code: decode(label) for code, label in labels.items()}
            column = Column(name, _text_cells(file, values, text_labels, own_decode))
        else:
            # The labels of missing values such as Stata's .a have a letter for their code.
            by_number = {float(code): decode(label) for code, label in labels.items() if not isinstance(code, str)}
            column, use = _number_column(name, np.array(values, np.float64), by_number, kind, metadata, variable)
            taken_as_missing += [_labelled_code(name, code, by_number[code]) for code in use.missing]
        size += column.cells.nbytes
        limits.check_unpacked(file, size)
        columns.append(replace(column, description=decode(metadata.column_names_to_labels[variable] or "").strip()))

    lines = range(_FIRST_LINE, _FIRST_LINE + metadata.number_rows)
    reading = ReadOptions(encoding=encoding, decimal=options.decimal)
    note = Text("These codes were read as missing, because of their labels: {codes}.", codes=taken_as_missing)
    findings = (Finding("labelled_missing", Severity.NOTE, note),) if taken_as_missing else ()
    return Table(file, tuple(columns), lines, reading, findings=findings)


def _labelled_code(column: str, code: float, label: str) -> Text:
    return Text("{code} ({label:q}) in {column:q}", code=f"{code:.15g}", label=label, column=column)


def _is_long_text(metadata: Any, variable: str) -> bool:
    """Tell whether a variable is of Stata's type strL. It has no width, and ReadStat always takes it for UTF-8."""
    return not metadata.variable_storage_width[variable]


def _texts_of(variables: Mapping[str, list[Any]], metadata: Any) -> Iterator[str]:
    """Yield the names, the labels and the different cells of text, from which the encoding is told."""
    yield from filter(None, chain(metadata.column_names, metadata.column_labels))
    for labels in metadata.value_labels.values():
        yield from labels.values()
    for variable, values in variables.items():
        if metadata.readstat_variable_types[variable] == "string" and not _is_long_text(metadata, variable):
            yield from filter(None, dict.fromkeys(values))


def _decoded(file: str, encoding: str, text: str) -> str:
    """Return text that was read byte for byte in its true encoding."""
    try:
        return text.encode(_BYTE_FOR_BYTE).decode(encoding)
    except UnicodeError:
        problem = Text(
            "{file} has text that is not valid {encoding}. Choose another encoding.", file=file, encoding=encoding
        )
        raise Problem(problem, "reading") from None


def _text_cells(file: str, values: Sequence[str | None], labels: Mapping[Any, str], decode: Decoder) -> pa.ChunkedArray:
    """Return a variable of text, with each value that has a label replaced by it."""
    place_of = {value: place for place, value in enumerate(dict.fromkeys(values))}
    places = np.fromiter(map(place_of.__getitem__, values), np.int64, len(values))
    texts = [labels.get(value, "").strip() or decode(value or "") for value in place_of]
    too_long = np.fromiter(map(len, texts), np.int64, len(texts)) > limits.LONGEST_CELL
    if too_long.any():
        raise limits.long_cell(file, _FIRST_LINE + int(too_long[places].argmax()))
    return _cells(from_texts(texts), places)


def _number_column(
    name: str, values: Floats, labels: Mapping[float, str], kind: Kind, metadata: Any, variable: str
) -> tuple[Column, LabelUse]:
    """Return a variable of numbers or dates, in which NaN is missing, and the use that was made of its labels."""
    different, places = np.unique(values, return_inverse=True)
    is_missing = np.isnan(different)
    numbers = np.where(is_missing, 0, different)
    use = use_of_labels(values, different[~is_missing], labels)
    dates = dates_as_text(different, PROGRAMS[kind], metadata.original_variable_types[variable] or "")
    if dates is not None:
        texts = dates
    elif kind == "por":
        texts = _numbers_as_text(np.array([float(f"{number:.{_PORTABLE_DIGITS}g}") for number in numbers.tolist()]))
    else:
        texts = _numbers_as_text(numbers, is_single=metadata.readstat_variable_types[variable] == "float")
    texts = pc.if_else(_flags(is_missing), text_scalar(""), texts)
    # Some codes are shown as their labels, and those that stand for no value as empty cells.
    text_by_code = {**use.shown, **dict.fromkeys(use.missing, "")}
    if text_by_code:
        in_order = from_texts([text_by_code[code] for code in sorted(text_by_code)])
        texts = pc.replace_with_mask(texts, _flags(np.isin(different, list(text_by_code))), in_order)
    return Column(name, _cells(texts, places), has_decimal_point=dates is None, codes=use.codes), use


def _numbers_as_text(numbers: Floats, *, is_single: bool = False) -> pa.Array:
    """Write each number in its fewest digits, and a whole one in full, since Arrow would write an id as 1.00376e+10.

    Stata's usual type has single precision, whose 0.1 would be 0.10000000149 as a double.
    """
    is_whole = (numbers == np.trunc(numbers)) & (np.abs(numbers) < _FIRST_WITH_EXPONENT)
    whole = from_numpy(np.where(is_whole, numbers, 0).astype(np.int64)).cast(pa.string())
    fractions = from_numpy(numbers.astype(np.float32) if is_single else numbers).cast(pa.string())
    return pc.if_else(_flags(is_whole), whole, fractions)


def _flags(flags: Any) -> pa.Array:
    """Return a NumPy array of booleans as an Arrow one."""
    return from_numpy(flags.view(np.uint8)).cast(pa.bool_())


def _cells(texts: pa.Array, places: Ints) -> pa.ChunkedArray:
    """Return the text at each row's place, dictionary-encoded where some rows share one."""
    if len(texts) == len(places):
        return pa.chunked_array([texts.take(from_numpy(places))])
    # Encoded first, since two codes may have one label, and a dictionary must not hold it twice.
    return pa.chunked_array([texts.dictionary_encode().take(from_numpy(places))])
