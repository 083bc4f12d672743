"""Telling a confusion matrix, saved as a table, from a table of cases."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product, takewhile, zip_longest
from typing import Literal

import numpy as np

from engine.array_types import Floats
from engine.data.guessing.names import Hint, read_name
from engine.data.labels import are_answers, find_label, label_key
from engine.data.layout.raw_rows import Row
from engine.data.layout.totals import names_a_summary
from engine.data.missing import says_no_result
from engine.data.notation import looks_like_number
from engine.data.positive import positive_by_words, words_of
from engine.data.table import SavedMatrix, Table
from engine.findings import Finding, Severity
from engine.settings.setup import MOST_TYPED_CLASSES, LabelRules
from engine.text import Text

_MOST_TITLES = 8
_LARGEST_COUNT = 10**12
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,\s']\d{3})+")
_BETWEEN_WORDS = re.compile(r"[\s_.:=(]+|(?<=\w)-(?=[^\W\d])|(?<=[^\W\d_])(?=[-+−\d])|(?<=[a-z])(?=[A-Z])")
_TWO_TITLES = re.compile(r"[\\/|]|\s(?:x|×|vs?\.?)\s|\s{2,}", re.IGNORECASE)
_MARGIN = re.compile(
    r"all|todos|support|suporte|n|.*(?:total|precis|recall|revoca|sensi[bt]|specific|accura|acur[aá]c|erro|rate|f1).*"
)
_CONDITION = {("condition",), ("condicao",), ("obs",), ("ref",), ("expected",), ("esperado",)}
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

Role = Literal["truth", "prediction"]


@dataclass(frozen=True)
class _Axis:
    labels: Sequence[str]
    role: Role | None = None


def find_matrix(rows: Sequence[Row]) -> SavedMatrix | None:
    """`rows` are the file's first that are not empty."""
    if not 2 <= len(rows) <= MOST_TYPED_CLASSES + 2 * _MOST_TITLES:
        return None
    if any(len(row.cells) > MOST_TYPED_CLASSES + _MOST_TITLES for row in rows):
        return None
    lines = [[cell.strip() for cell in row.cells] for row in rows]
    for top, left in product(range(min(_MOST_TITLES, len(lines) - 2)), range(3)):
        if matrix := _labelled(lines[:top], lines[top], lines[top + 1 :], left):
            return (matrix.stray and _rearranged(lines, top)) or matrix
    moved = (_rearranged(lines, top) for top in range(min(_MOST_TITLES, len(lines) - 2)))
    return next(filter(None, moved), None) or _four_counts(lines) or _unlabelled(lines)


def with_no_result(matrix: SavedMatrix, file: str) -> Table | None:
    """A matrix with a column such as `Invalid` becomes a row for each cell, so that those can be set aside."""
    counts, aside = np.array(matrix.counts, np.int64), list(map(says_no_result, matrix.classes))
    if not (counts.size and any(aside)):
        return None
    counts = counts.T if counts[aside].any() and not matrix.is_titled else counts
    if counts[aside].any():
        return None
    names, cells = np.array(matrix.classes, object), np.nonzero(counts)
    columns = {"actual": names[cells[0]], "predicted": names[cells[1]], "count": counts[cells]}
    text = Text(
        "The file is a confusion matrix. The side that has {words:q} was read as the predicted class.",
        words=names[aside].tolist(),
    )
    table = Table.of({name: values.tolist() for name, values in columns.items()}, file)
    return replace(table, findings=(Finding("matrix_read", Severity.NOTE, text),))


def _rearranged(lines: list[list[str]], top: int) -> SavedMatrix | None:
    """With the column that repeats the header's classes moved to the front, and without columns of remarks."""
    columns = list(zip_longest(*lines[top:], fillvalue=""))
    titles = {label_key(column[0]) for column in columns} - {""}
    labels = [column for column in columns if titles >= {label_key(cell) for cell in column[1:3]}]
    if len(labels) != 1:
        return None
    counts = [column for column in columns if column is not labels[0] and any(map(looks_like_number, column[1:]))]
    header, *below = map(list, zip(labels[0], *counts, strict=True))
    return _labelled(lines[:top], header, below, 0)


def _labelled(above: list[list[str]], header: list[str], below: list[list[str]], left: int) -> SavedMatrix | None:
    """The classes run across `header`, and down the column `left`."""
    if len(header) + 1 == len(below[0]) == len(below[1]):  # R writes no corner
        header = ["", *header]
    if len(header) < left + 3 or looks_like_number(corner := header[left]):
        return None
    row_titles, column_titles = _TWO_TITLES.split(corner, 1)[:1], _TWO_TITLES.split(corner, 1)[1:]
    if not any(below[0][left + 1 :]):  # pandas prints the rows' title on a line of its own
        row_titles, column_titles, below = below[0], [corner], below[1:]
    below = [[*line, *[""] * (len(header) - len(line))] for line in below]
    body = list(takewhile(lambda line: line[left] and any(map(looks_like_number, line[left + 1 :])), below))
    across, down = list(takewhile(bool, header[left + 1 :])), [line[left] for line in body]
    if len(below) - len(body) > _MOST_TITLES or any(line[left] in down for line in below[len(body) :]):
        return None
    across, down = _without_margins(across, down), _without_margins(down, across)
    if min(len(across), len(down)) < 2:
        return None
    row_titles += [cell for line in body for cell in line[:left]]
    column_titles += above[-1] if above else []
    for rows, columns in product(_readings(down, row_titles), _readings(across, column_titles)):
        if placed := _placed(rows, columns, is_titled=not corner or bool(rows.role or columns.role)):
            cells = [line[left + 1 : left + 1 + len(across)] for line in body[: len(down)]]
            counts = _numbers(cells)
            if len(strays := np.argwhere(~np.isfinite(counts))) == 1:
                return SavedMatrix(tuple(placed[0]), (), stray=cells[strays[0, 0]][strays[0, 1]])
            return _matrix(*placed, counts, rows.role, columns.role)
    return None


def _without_margins(labels: list[str], other: list[str]) -> list[str]:
    """Totals and rates. One of those words on both axes is a class, unless it is the total."""

    def is_margin(label: str) -> bool:
        key = label_key(label)
        is_total = names_a_summary(label) or key in ("all", "todos")
        return is_total or bool(_MARGIN.fullmatch(key) and not any(key in label_key(name) for name in other))

    return labels[:2] + list(takewhile(lambda label: not is_margin(label) or _has_siblings(label, labels), labels[2:]))


def _has_siblings(label: str, labels: list[str]) -> bool:
    """`Actual error` after `Actual ok` is a class."""
    return words_of(label)[:1] == words_of(labels[0])[:1] and not names_a_summary(words_of(label)[-1])


def _readings(labels: list[str], titles: list[str]) -> Iterator[_Axis]:
    """The labels as they stand, and without an opening or an ending that they share, such as `Predicted`."""
    roles = set(filter(None, map(_role, titles)))
    role = roles.pop() if len(roles) == 1 else None
    yield _Axis(labels, role)
    if all(re.fullmatch(r"X\d+", label) for label in labels):  # R's names cannot start with a digit
        yield _Axis([label[1:] for label in labels], role)
    for gap in _BETWEEN_WORDS.finditer(labels[0][:100]):
        start, end = labels[0][: gap.end()], labels[0][gap.start() :]
        if all(label.startswith(start) for label in labels) and (own := _role(start)):
            closing = ")" if start.endswith("(") else ""
            yield _Axis([label.removeprefix(start).removesuffix(closing) for label in labels], own)
        if all(label.endswith(end) for label in labels) and (own := _role(end)):
            yield _Axis([label.removesuffix(end) for label in labels], own)


def _role(title: str) -> Role | None:
    says = read_name(title)
    if says.prediction >= Hint.FAIR and len(says.words) <= 3 and not _TWO_TITLES.search(title):
        return "prediction"
    return "truth" if says.truth == Hint.CLEAR or says.names_an_event or says.words in _CONDITION else None


def _placed(rows: _Axis, columns: _Axis, is_titled: bool) -> tuple[list[str], list[int], list[int]] | None:
    """The classes, and the place among them of each row and each column. A cross-table omits what never occurs."""
    keys = [{label_key(label) for label in axis.labels} - {""} for axis in (rows, columns)]
    if (len(keys[0]), len(keys[1])) != (len(rows.labels), len(columns.labels)):
        return None
    truth, other = (columns, rows) if _is_transposed(rows.role, columns.role) else (rows, columns)
    classes = list(truth.labels)
    common, most = len(keys[0] & keys[1]), max(map(len, keys))
    if common == most or (is_titled and common > 1 and 2 * common > most) or all(map(are_answers, keys)):
        classes += [label for label in other.labels if find_label(label, truth.labels, LabelRules()) is None]
        places = [find_label(label, classes, LabelRules()) or 0 for label in other.labels]
    elif most == 2 and rows.role and columns.role:  # Disease present and absent, against Test + and -
        own, theirs = positive_by_words(truth.labels), positive_by_words(other.labels)
        if own is None or theirs is None:
            return None
        places = [0, 1] if own.index == theirs.index else [1, 0]
    else:
        return None
    in_order = list(range(len(truth.labels)))
    return (classes, in_order, places) if truth is rows else (classes, places, in_order)


def _is_transposed(rows: Role | None, columns: Role | None) -> bool:
    return rows != columns and (rows == "prediction" or columns == "truth")


def _four_counts(lines: list[list[str]]) -> SavedMatrix | None:
    """TP, FN, FP and TN, each beside its count or above it."""
    pairs = zip(*lines, strict=False) if len(lines) == 2 else [line[-2:] for line in lines if len(line) > 1]
    named = [(_CELLS.get("".join(words_of(name)).replace("s", "")), count) for name, count in pairs]
    counts = sorted((place, count) for place, count in named if place is not None)
    if [place for place, _ in counts] != [0, 1, 2, 3]:
        return None
    cells = _numbers([[count for _, count in counts]]).reshape(2, 2)
    return _matrix([str(Text("Yes")), str(Text("No"))], [0, 1], [0, 1], cells, "truth", "prediction")


def _unlabelled(lines: list[list[str]]) -> SavedMatrix | None:
    """A bare square, with at most a header. Only its heavy diagonal shows what it is."""
    size = len(lines[0])
    if size < 2 or len(lines) not in (size, size + 1) or any(len(line) != size for line in lines):
        return None
    counts = _numbers(lines[-size:])
    if not (counts.diagonal() > size).all() or (counts.argmax(axis=1) != np.arange(size)).any():
        return None
    *_, axis = _readings(lines[0] if len(lines) > size else [str(place) for place in range(size)], [])
    if len(set(map(label_key, axis.labels)) - {""}) < size or any(read_name(name).has_hint for name in axis.labels):
        return None
    matrix = _matrix(list(axis.labels), list(range(size)), list(range(size)), counts, None, axis.role)
    return matrix if matrix and matrix.counts else None


def _matrix(
    classes: list[str], rows: list[int], columns: list[int], cells: Floats, down: Role | None, across: Role | None
) -> SavedMatrix | None:
    counts = np.zeros((len(classes), len(classes)))
    counts[np.ix_(rows, columns)] = cells
    is_titled = down != across
    if len(classes) > MOST_TYPED_CLASSES or not ((counts >= 0) & (counts <= _LARGEST_COUNT)).all():
        return None
    if (counts != counts.round()).any():
        sums = (counts.sum(axis=0), counts.sum(axis=1), counts.sum())
        is_shared_out = any(np.allclose(some, whole, rtol=0.03) for some in sums for whole in (1, 100))
        # Rows of a class and its probabilities look the same, but have the class's column named.
        return SavedMatrix(tuple(classes), ()) if is_shared_out and bool(down) == bool(across) else None
    if not counts.trace() or counts.sum(axis=1).max() < 2:  # costs or distances; or a few cases, one-hot
        return None
    is_transposed = _is_transposed(down, across)
    by_truth = (counts.T if is_transposed else counts).astype(np.int64).tolist()
    return SavedMatrix(tuple(classes), tuple(map(tuple, by_truth)), is_transposed, is_titled)


def _numbers(lines: list[list[str]]) -> Floats:
    """A pivot table leaves a zero empty. A count is whole, so 9.990 has a thousands mark."""

    def number(cell: str) -> float:
        plain = re.sub(r"\D", "", cell) if _GROUPED.fullmatch(cell) else cell.replace(",", ".").replace("%", "e-2")
        try:
            return float(plain) if plain.strip("-–") else 0
        except ValueError:
            return np.nan

    return np.array([[number(cell) for cell in line] for line in lines])
