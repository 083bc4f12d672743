"""Gives each class in Weka's predictions one spelling, so that the true and the predicted columns match.

Weka writes a class as its number and name, and may quote it or cut it short: `2:Iris-ver` and `'2:Iris-versicolor'`
are one class. Any text file or sheet with Weka's column names is treated, since it may be such output saved again.
A column's `spellings` are its distinct cells (`values`) and each row's index among them (`codes`).
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import pyarrow as pa

from engine.data.arrays import from_numpy, from_texts
from engine.data.table import Column, Table

_INDEXED = re.compile(r"(\d+):(.+)")


def with_whole_classes(table: Table, declared: Sequence[str] = ()) -> Table:
    """Give each class of Weka's predictions one full spelling, and leave any other table as it is.

    `declared` names the classes in full and in order, where the file lists them.
    """
    actual = table.find("actual")
    predicted = table.find("predicted")
    if not (actual and predicted and table.find("inst#")):
        return table
    classes = _classes({*actual.spellings.values, *predicted.spellings.values}, declared)
    renamed = {actual: replace(_renamed(actual, classes), role="class"), predicted: _renamed(predicted, classes)}
    return replace(table, columns=tuple(renamed.get(column, column) for column in table.columns))


def _renamed(column: Column, classes: dict[str, str]) -> Column:
    names = from_texts([classes[spelling] for spelling in column.spellings.values])
    return replace(column, cells=pa.chunked_array([names.take(from_numpy(column.spellings.codes))]))


def _classes(spellings: Collection[str], declared: Sequence[str]) -> dict[str, str]:
    """Return the full name of each spelling's class.

    Weka quotes a true class but not a predicted one, and cuts both to the column's width. The full name is the
    longest one, declared or seen with the same class number, that starts with the spelling's own.
    """
    classes = {spelling: _unquoted(spelling) for spelling in spellings}
    matches = ((spelling, _INDEXED.fullmatch(text)) for spelling, text in classes.items())
    index_and_name = {spelling: (match[1], _unquoted(match[2])) for spelling, match in matches if match}
    names_by_index = defaultdict(set, {str(index): {name} for index, name in enumerate(declared, 1)})
    for index, name in index_and_name.values():
        names_by_index[index].add(name)
    for spelling, (index, name) in index_and_name.items():
        whole = max(sorted(other for other in names_by_index[index] if other.startswith(name)), key=len)
        classes[spelling] = "?" if name == "?" else f"{index}:{whole}"
    return classes


def _unquoted(text: str) -> str:
    """Return a class without its quotes, of which the closing one may have been cut off."""
    if text.startswith('"'):
        return text[1:].removesuffix('"').replace('""', '"')
    quoted = re.match(r"'((?:\\.|[^'\\])*)", text)
    return (re.sub(r"\\(.)", r"\1", quoted[1]) if quoted else text).strip()
