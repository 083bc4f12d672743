"""Read the confusion matrices in the text that the Weka program prints, so that its output can be opened as it is.

    Scheme: weka.classifiers.trees.J48
    === Stratified cross-validation ===
       a   b   <-- classified as
     120  19 |   a = healthy
      57  90 |   b = relapse

The scheme names the model, and the section's title tells whether the training data was counted. Each row ends in its
letter and its true class, so the letter `a` starts a new matrix.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.base.text import Text
from engine.data.layout.saved_matrix import not_a_count
from engine.data.table import SavedMatrix

# A spreadsheet may have taken the bar for a separator, or added quotes and separators of its own.
_ROW = re.compile(r'[\s"]*(\d[\d.,\s]*)[|\s]\s*([a-z]{1,2})\s+=\s+(.*)')
_HEADER = re.compile(r"<--\s+classified\s+as")
_SECTION = re.compile(r"=== .*(training|cross-validation|test).* ===", re.IGNORECASE)
_SCHEME = re.compile(r"Scheme:\s*(?:\w+\.)*(\w+)")


@dataclass
class _Printed:
    """One matrix as Weka printed it, with its cells still as text."""

    scheme: str
    is_training: bool
    classes: list[str] = field(default_factory=list)
    cells: list[list[str]] = field(default_factory=list)


def weka_matrices(lines: Iterable[str]) -> list[SavedMatrix]:
    """Return each run's matrix. Those of the training data count only where there is no other."""
    printed: list[_Printed] = []
    scheme = ""
    is_training = False
    has_header = False
    for line in lines:
        if "=" in line and (row := _row_in(line)) and (has_header or "|" in line):
            if row[2] == "a" or not printed:
                printed.append(_Printed(scheme, is_training))
            printed[-1].classes.append(row[3].strip())
            printed[-1].cells.append(row[1].split())
        elif _HEADER.search(line):
            has_header = True
        elif "Classifier model" not in line and (section := _SECTION.search(line)):
            is_training = section[1].lower() == "training"
        elif named := _SCHEME.search(line):
            scheme = named[1]
    held_out = [matrix for matrix in printed if not matrix.is_training]
    return list(map(_matrix, held_out or printed))


def _row_in(line: str) -> re.Match[str] | None:
    """Match a row of a matrix, with its counts, its letter and its class as the three groups.

    Separators at the end are a spreadsheet's padding, unless the class's name consists of them.
    """
    return _ROW.fullmatch(line.rstrip(' ,;\t"')) or _ROW.fullmatch(line.rstrip())


def _matrix(printed: _Printed) -> SavedMatrix:
    """Return a printed matrix with its counts, or with the reason that they cannot be read."""
    classes = tuple(printed.classes)
    if any(len(row) != len(classes) for row in printed.cells):
        text = Text("Some of its lines are missing or broken. Copy Weka's whole matrix again.")
        return SavedMatrix(classes, (), fault=text)
    if stray := next((cell for row in printed.cells for cell in row if not cell.isdecimal()), None):
        return SavedMatrix(classes, (), fault=not_a_count(stray))
    counts = tuple(tuple(map(int, row)) for row in printed.cells)
    return SavedMatrix(classes, counts, is_titled=True, name=printed.scheme, is_training=printed.is_training)
