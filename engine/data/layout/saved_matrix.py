"""Read one confusion matrix from a block of cells, or find that the block is none, as a table of cases is not.

A user may open a matrix that another program saved. Three forms are recognised:

    labelled                  four counts      unlabelled
           cat  dog  Total    TP  40           40  10
    cat     40   10     50    FN  10            5  45
    dog      5   45     50    FP   5
                              TN  45

A `Side` is the labels of the rows or of the columns. Its title, such as "Actual", gives its `role`: truth or
prediction. The "corner" is the cell where the two sides meet, and "margins" are rows or columns of totals and rates. A
`SavedMatrix` with a `fault` has no counts, only the reason to show to the user.
"""

import re
from dataclasses import replace
from itertools import product, takewhile, zip_longest
from typing import NamedTuple

import numpy as np

from engine.base.array_types import Floats
from engine.base.findings import Finding, Severity
from engine.base.text import Text
from engine.data.guessing.names import read_name_hints
from engine.data.labels import are_answers, find_label, label_key
from engine.data.layout.matrix_sides import (
    Side,
    Title,
    agreed_title,
    are_surely_named,
    corner_titles,
    heading_title,
    read_title,
    side_readings,
    truth_is_in_columns,
)
from engine.data.layout.totals import names_a_summary
from engine.data.missing import says_no_result
from engine.data.notation import looks_like_number
from engine.data.positive import positive_by_words, words_of
from engine.data.table import SavedMatrix, Table
from engine.settings.setup import MOST_TYPED_CLASSES, LabelRules, MatrixSide

Lines = list[list[str]]

MOST_TITLES = 8  # lines of titles or margins that may stand above or below the counts
_LARGEST_COUNT = 10**12
_TOO_FEW_CASES = 5  # rows; a square no larger is of no use as a table of cases
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,\s']\d{3})+")
_MARGIN = re.compile(
    r"all|todos|support|suporte|n|.*(?:total|precis|recall|revoca|sensi[bt]|specific|accura|acur[aá]c|erro|rate|f1).*"
)
# The names of a 2 × 2 matrix's cells, each with its position in the order TP, FN, FP, TN.
_CELLS = {
    name.replace("s", ""): place  # so that a plural matches too
    for place, names in enumerate(
        (
            "tp vp truepositive verdadeiropositivo",
            "fn falsenegative falsonegativo",
            "fp falsepositive falsopositivo",
            "tn vn truenegative verdadeironegativo",
        )
    )
    for name in names.split()
}


class _Places(NamedTuple):
    """The classes, and the place among them of each of the file's rows and columns."""

    classes: list[str]
    rows: list[int]
    columns: list[int]


def matrix_in(lines: Lines, *, is_declared: bool = False) -> SavedMatrix | None:
    """Find the matrix in a block of trimmed cells. If one `is_declared` by the user, any square will do.

    Each position of the corner near the top left is tried for a labelled matrix, before the other forms.
    """
    tops = range(min(MOST_TITLES, len(lines) - 2))
    for top, left in product(tops, range(3)):
        if matrix := _labelled(lines, top, left, is_declared=is_declared):
            return (matrix.fault and _rearranged(lines, top)) or matrix
    moved = next(filter(None, (_rearranged(lines, top) for top in tops)), None)
    return moved or _four_counts(lines) or _unlabelled(lines, is_declared=is_declared)


def with_no_result(matrix: SavedMatrix, file: str, true_in: MatrixSide | None) -> Table | None:
    """Turn a matrix with a column such as `Invalid` into a row for each cell, so that those can be set aside.

    A true class is never "no result", so the side with counts for that word must be the predicted one. `true_in` is the
    true side if the user named it. Return None for any other matrix.
    """
    counts = np.array(matrix.counts, np.int64)
    is_no_result = list(map(says_no_result, matrix.classes))
    if matrix.others or not (counts.size and any(is_no_result)):
        return None
    if true_in:
        counts = counts if matrix.is_transposed == (true_in == "columns") else counts.T
    elif counts[is_no_result].any() and not matrix.is_titled:
        counts = counts.T
    if counts[is_no_result].any():
        return None
    names = np.array(matrix.classes, object)
    cells = np.nonzero(counts)
    columns = {"actual": names[cells[0]], "predicted": names[cells[1]], "count": counts[cells]}
    text = Text(
        "The file is a confusion matrix. The side that has {words:q} was read as the predicted class.",
        words=names[is_no_result].tolist(),
    )
    table = Table.of({name: values.tolist() for name, values in columns.items()}, file)
    return replace(table, findings=(Finding("matrix_read", Severity.NOTE, text),))


def _rearranged(lines: Lines, top: int) -> SavedMatrix | None:
    """Look for the matrix again, with the column of classes moved to the front and without columns of remarks."""
    columns = list(zip_longest(*lines[top:], fillvalue=""))
    titles = {label_key(column[0]) for column in columns} - {""}
    labels = [column for column in columns if titles >= {label_key(cell) for cell in column[1:3]}]
    if len(labels) != 1:
        return None
    counts = [column for column in columns if column is not labels[0] and any(map(looks_like_number, column[1:]))]
    moved = list(map(list, zip(labels[0], *counts, strict=True)))
    if read_title(moved[0][0]) and (len(moved[0]) < len(columns) or labels[0] is not columns[0]):
        moved[0][0] += " ↓"  # among other columns' names, a word heads its own column
    return _labelled(lines[:top] + moved, top, 0)


def _labelled(lines: Lines, top: int, left: int, *, is_declared: bool = False) -> SavedMatrix | None:
    """Return the matrix whose classes run across the line `top` and down the column `left`, or None.

    The body is the run of lines below the header that have a label and a number. Margins are dropped, and the two
    sides' labels are matched by name, with or without a shared word such as `Predicted`. In a declared matrix they may
    also be matched by position.
    """
    header = lines[top]
    below = lines[top + 1 :]
    heading = lines[top - 1] if top else []
    if len(header) + 1 == len(below[0]) == len(below[1]):  # R writes no corner
        header = ["", *header]
    if len(header) < left + 3 or looks_like_number(corner := header[left]):
        return None
    row_title, column_title = corner_titles(corner)
    if not any(below[0][left + 1 :]):  # pandas prints the rows' title on a line of its own
        row_title = agreed_title(*map(read_title, below[0]))
        column_title = read_title(corner)
        below = below[1:]
    below = [[*line, *[""] * (len(header) - len(line))] for line in below]
    body = list(takewhile(lambda line: line[left] and any(map(looks_like_number, line[left + 1 :])), below))
    across = list(takewhile(bool, header[left + 1 :]))
    down = [line[left] for line in body]
    if len(below) - len(body) > MOST_TITLES or any(line[left] in down for line in below[len(body) :]):
        return None
    with_margins = across
    across = _without_margins(with_margins, down)
    down = _without_margins(down, with_margins)
    if min(len(across), len(down)) < 2:
        return None
    row_title = agreed_title(row_title, *(read_title(cell) for line in body for cell in line[:left]))
    column_title = agreed_title(column_title, heading_title(heading, left))
    readings = list(product(side_readings(down, row_title), side_readings(across, column_title)))
    cells = [line[left + 1 : left + 1 + len(across)] for line in body[: len(down)]]
    for rows, columns in readings:
        if places := _by_name(rows, columns, is_titled=is_declared or not corner or bool(rows.role or columns.role)):
            return _matrix(places, cells, rows, columns, is_declared=is_declared)
    if is_declared and (places := _by_position(*readings[-1])):
        return _matrix(places, cells, *readings[-1], is_declared=True)
    return None


def _without_margins(labels: list[str], other: list[str]) -> list[str]:
    """Drop the labels of totals and rates from one side.

    Such a word on both sides is a class, unless it is the total.
    """

    def is_margin(label: str) -> bool:
        key = label_key(label)
        is_total = names_a_summary(label) or key in ("all", "todos")
        return is_total or bool(_MARGIN.fullmatch(key) and not any(key in label_key(name) for name in other))

    return labels[:2] + list(takewhile(lambda label: not is_margin(label) or _has_siblings(label, labels), labels[2:]))


def _has_siblings(label: str, labels: list[str]) -> bool:
    """Return whether a label starts as the first one does, so that `Actual error` after `Actual ok` is a class."""
    return words_of(label)[:1] == words_of(labels[0])[:1] and not names_a_summary(words_of(label)[-1])


def _by_name(rows: Side, columns: Side, *, is_titled: bool) -> _Places | None:
    """Match the row labels with the column labels, or return None if too few are shared.

    One side may lack some classes, since a cross-table omits those that never occur. So the sides match if they have
    the same labels, if the block `is_titled` and they share most, or if both say yes and no. Two titled sides of two
    labels may also be paired by which label is the positive one.
    """
    if not (_is_distinct(rows) and _is_distinct(columns)):
        return None
    keys = [set(map(label_key, side.labels)) for side in (rows, columns)]
    truth, other = (columns, rows) if truth_is_in_columns(rows, columns) else (rows, columns)
    classes = list(truth.labels)
    common = len(keys[0] & keys[1])
    most = max(map(len, keys))
    if common == most or (is_titled and common > 1 and 2 * common > most) or all(map(are_answers, keys)):
        classes += [label for label in other.labels if find_label(label, truth.labels, LabelRules()) is None]
        places = [find_label(label, classes, LabelRules()) or 0 for label in other.labels]
    elif most == 2 and rows.role and columns.role and (paired := _paired_by_words(truth, other)):
        places = paired
    else:
        return None
    in_order = list(range(len(truth.labels)))
    return _Places(classes, in_order, places) if truth is rows else _Places(classes, places, in_order)


def _paired_by_words(first: Side, second: Side) -> list[int] | None:
    """Pair disease present and absent with test + and -."""
    first_positive = positive_by_words(first.labels)
    second_positive = positive_by_words(second.labels)
    if first_positive is None or second_positive is None:
        return None
    return [0, 1] if first_positive.index == second_positive.index else [1, 0]


def _by_position(rows: Side, columns: Side) -> _Places | None:
    """Take a square whose sides spell the classes differently to list them in the same order."""
    if len(rows.labels) != len(columns.labels) or not (_is_distinct(rows) and _is_distinct(columns)):
        return None
    in_order = list(range(len(rows.labels)))
    if any(
        find_label(label, rows.labels, LabelRules()) not in (None, index) for index, label in enumerate(columns.labels)
    ):
        return None
    named = columns if all(map(looks_like_number, rows.labels)) else rows
    paired = _paired_by_words(rows, columns) if len(in_order) == 2 and named is rows else None
    return _Places(list(named.labels), in_order, paired or in_order)


def _is_distinct(side: Side) -> bool:
    """Return whether no label of a side is empty or repeated."""
    return len(set(map(label_key, side.labels)) - {""}) == len(side.labels)


def _four_counts(lines: Lines) -> SavedMatrix | None:
    """Return the matrix of a block that names TP, FN, FP and TN, each beside its count or above it."""
    pairs = zip(*lines, strict=False) if len(lines) == 2 else [line[-2:] for line in lines if len(line) > 1]
    named = [(_CELLS.get("".join(words_of(name)).replace("s", "")), count) for name, count in pairs]
    counts = sorted((place, count) for place, count in named if place is not None)
    if [place for place, _ in counts] != [0, 1, 2, 3]:
        return None
    cells = [count for _, count in counts]
    classes = [str(Text("Yes")), str(Text("No"))]
    rows = Side(classes, Title("truth", is_sure=True))
    columns = Side(classes, Title("prediction", is_sure=True))
    return _matrix(_Places(classes, [0, 1], [0, 1]), [cells[:2], cells[2:]], rows, columns)


def _unlabelled(lines: Lines, *, is_declared: bool) -> SavedMatrix | None:
    """Return the matrix of a square of numbers that has its classes on one side at most, or None."""
    size = len(lines[-1])
    lines = [line for line in lines if sum(map(bool, line)) > 1]
    if size < 2 or any(len(line) != size for line in lines):
        return None
    rows = columns = Side([str(place) for place in range(len(lines))])
    if len(lines) == size + 1:
        *_, columns = side_readings(lines[0], None)
        rows = Side(columns.labels)
        lines = lines[1:]
    elif len(lines) == size - 1 > 1 and not any(looks_like_number(line[0]) for line in lines):
        *_, rows = side_readings([line[0] for line in lines], None)
        columns = Side(rows.labels)
        lines = [line[1:] for line in lines]
    elif len(lines) != size:
        return None
    if not _is_distinct(rows) or not (is_declared or _looks_counted(_numbers(lines), rows)):
        return None
    in_order = list(range(len(lines)))
    matrix = _matrix(_Places(list(rows.labels), in_order, in_order), lines, rows, columns, is_declared=is_declared)
    return matrix if matrix and (matrix.counts or is_declared) else None


def _looks_counted(counts: Floats, side: Side) -> bool:
    """Tell whether a bare square is likelier a matrix than a few cases, by its names and its diagonal.

    No label may be named like a column of classes or scores, and some count on the diagonal must exceed the number of
    rows. In a larger square, at least half of the rows must also have their highest count on the diagonal.
    """
    size = len(counts)
    if any(read_name_hints(label).has_hint for label in side.labels) or not counts.diagonal().max() > size:
        return False
    return size <= _TOO_FEW_CASES or 2 * int((counts.argmax(axis=1) == np.arange(size)).sum()) >= size


def _matrix(
    places: _Places, cells: Lines, rows: Side, columns: Side, *, is_declared: bool = False
) -> SavedMatrix | None:
    """Return the matrix of these cells, one with a fault if they cannot be counts, or None if they are no matrix."""
    classes = tuple(places.classes)
    counts = np.zeros((len(classes), len(classes)))
    numbers = _numbers(cells)
    counts[np.ix_(places.rows, places.columns)] = numbers
    if len(strays := np.argwhere(~np.isfinite(numbers))) == 1:
        return SavedMatrix(classes, (), fault=not_a_count(cells[strays[0, 0]][strays[0, 1]]))
    if len(classes) > MOST_TYPED_CLASSES or not ((counts >= 0) & (counts <= _LARGEST_COUNT)).all():
        return None
    if (counts != counts.round()).any():
        sums = (counts.sum(axis=0), counts.sum(axis=1), counts.sum())
        holds_shares = any(np.allclose(totals, whole, rtol=0.03) for totals in sums for whole in (1, 100))
        # Rows of a class and its probabilities look the same, but have the class's column named.
        is_matrix = is_declared or bool(rows.role) == bool(columns.role)
        text = Text(
            "It holds shares or percentages, which do not say how many cases there were. "
            "Save the matrix again with its counts."
        )
        return SavedMatrix(classes, (), fault=text, holds_shares=True) if holds_shares and is_matrix else None
    if not is_declared and (not counts.trace() or counts.sum(axis=1).max() < 2):
        return None  # costs or distances; or a few cases, one-hot
    is_transposed = truth_is_in_columns(rows, columns)
    by_truth = (counts.T if is_transposed else counts).astype(np.int64).tolist()
    return SavedMatrix(classes, tuple(map(tuple, by_truth)), is_transposed, are_surely_named(rows, columns))


def not_a_count(cell: str) -> Text:
    """Return the fault of a matrix with a cell that is no count."""
    return Text("{cell:q} is not a count. Correct that cell, and open the file again.", cell=cell)


def _numbers(lines: Lines) -> Floats:
    """Read a block's cells as numbers, with NaN for a word.

    A pivot table leaves a zero empty. A count is whole, so 9.990 has a thousands mark.
    """

    def number(cell: str) -> float:
        plain = re.sub(r"\D", "", cell) if _GROUPED.fullmatch(cell) else cell.replace(",", ".").replace("%", "e-2")
        try:
            return float(plain) if plain.strip("-–") else 0
        except ValueError:
            return np.nan

    return np.array([[number(cell) for cell in line] for line in lines])
