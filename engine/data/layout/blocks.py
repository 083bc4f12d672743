"""Find the confusion matrices of a small sheet, which may stand side by side or one below another.

The sheet is cut across into bands of rows, and each band into blocks of columns. Each block may hold one matrix.

This lets a user open a report of matrices instead of a table of cases (one row for each case). One band of two blocks:

    Tree  cat  dog        SVM  cat  dog
    cat    40   10        cat   45    5
    dog     5   45        dog    8   42

`Lines` is a list of rows of cell texts. `matrix_in` reads one block. A `SavedMatrix` with a `fault` has no counts, only
the reason to show to the user.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, zip_longest

from engine.base.text import Text
from engine.data.labels import label_key
from engine.data.layout.column_profile import has_letter
from engine.data.layout.matrix_sides import read_title
from engine.data.layout.raw_rows import HEAD_ROWS, Row
from engine.data.layout.saved_matrix import MOST_TITLES, Lines, matrix_in
from engine.data.layout.weka_matrix import weka_matrices
from engine.data.notation import looks_like_number
from engine.data.table import SavedMatrix
from engine.settings.setup import MOST_TYPED_CLASSES

_MOST_LINES = MOST_TYPED_CLASSES + 2 * MOST_TITLES
_MOST_CELLS = MOST_TYPED_CLASSES + MOST_TITLES
_FEWEST_CASES = 6  # filled cells that a column needs before its repeats suggest a table of cases


def find_matrix(rows: Sequence[Row], *, is_declared: bool = False) -> SavedMatrix | None:
    """Return the first matrix, with the others of the same classes. `rows` are the file's first that are not empty.

    Unless a matrix `is_declared` by the user, a sheet that also holds cases has none.
    """
    if not 2 <= len(rows) < HEAD_ROWS or any(len(row.cells) > _MOST_CELLS for row in rows):
        return None
    if printed := weka_matrices(" ".join(row.cells) for row in rows):
        return merge_matrices(printed)
    if len(rows) > _MOST_LINES:
        return None
    return _in_blocks(rows, is_declared=False) or (_in_blocks(rows, is_declared=True) if is_declared else None)


def _in_blocks(rows: Sequence[Row], *, is_declared: bool) -> SavedMatrix | None:
    """Divide a sheet into blocks of cells, and return the matrix or the matrices that they hold."""
    whole = [[cell.strip() for cell in row.cells] for row in rows]
    bands = [list(_side_by_side(band)) for band in _bands(rows)]
    blocks = [block for band in bands for block in band]
    readings = [(block, matrix_in(block, is_declared=is_declared)) for block in blocks if len(block) > 1]
    matrices = [replace(matrix, name=_title(block, matrix)) for block, matrix in readings if matrix]
    other_blocks = [
        block
        for block, matrix in readings
        if not matrix and not any(_lists_classes(block, candidate) for candidate in matrices)
    ]
    if len(blocks) > 1 and not is_declared and any(map(_holds_cases, other_blocks)):
        return None
    if len(matrices) > 1:
        return merge_matrices(matrices)
    if not matrices and any(sum(map(_holds_counts, band)) > 1 for band in bands):
        return SavedMatrix((), (), fault=_several_blocks())
    # A title may be set apart from its matrix, so the sheet as a whole goes first.
    return matrix_in(whole, is_declared=is_declared) or next(iter(matrices), None)


def merge_matrices(matrices: Sequence[SavedMatrix]) -> SavedMatrix:
    """Join several models' matrices. Those of shares are passed over, as they only repeat the counts.

    The result is the first matrix, with the rest as its `others`, reordered to the same classes. Unless all say which
    side is true (`is_titled`), all are read the same way round as the first, so that the user is asked only once.
    """
    counted = [matrix for matrix in matrices if not matrix.holds_shares] or matrices
    if faulty := next((matrix for matrix in counted if matrix.fault), None):
        return faulty
    first = counted[0]
    keys = list(map(label_key, first.classes))
    if any(sorted(map(label_key, matrix.classes)) != sorted(keys) for matrix in counted):
        return SavedMatrix((), (), fault=_several_blocks())
    is_titled = all(matrix.is_titled for matrix in counted)
    others = []
    for matrix in counted[1:]:
        order = [list(map(label_key, matrix.classes)).index(key) for key in keys]
        counts = tuple(tuple(matrix.counts[row][column] for column in order) for row in order)
        if not is_titled and matrix.is_transposed != first.is_transposed:
            counts = tuple(zip(*counts, strict=True))  # transposed
        others.append(replace(matrix, classes=first.classes, counts=counts))
    return replace(first, is_titled=is_titled, others=tuple(others))


def _several_blocks() -> Text:
    return Text(
        "It holds several blocks of counts, which are neither cases nor matrices of the same classes. "
        "Copy one matrix with its class names, and paste it or save it alone."
    )


def _bands(rows: Sequence[Row]) -> Iterator[Lines]:
    """Split the sheet below each run of numbers that an empty line or a line of words ends."""
    band: Lines = []
    spacing = min(row.line - above.last_line for above, row in pairwise(rows))  # some files are double-spaced
    for above, row in pairwise([rows[0], *rows]):
        cells = [cell.strip() for cell in row.cells]
        is_header = not _has_numbers(cells) or (not cells[0] and cells in band[:3])
        if (is_header or row.line - above.last_line > spacing) and sum(map(_has_numbers, band)) > 1:
            yield band
            band = []
        band.append(cells)
    yield band


def _side_by_side(band: Lines) -> Iterator[Lines]:
    """Split a band at its empty columns, and wherever the labels of the rows or of the columns start again."""
    columns = zip_longest(*band, fillvalue="")
    for is_filled, run in groupby(columns, any):
        if is_filled:
            for part in _split_at_repeats(list(run)):
                yield [list(line) for line in zip(*part, strict=True) if any(line)]


def _split_at_repeats(columns: list[tuple[str, ...]]) -> list[list[tuple[str, ...]]]:
    """Split some columns wherever the labels of the rows, or the names across the top, start again.

    The first column holds the rows' labels, and a later column that ends in the same two cells starts a new matrix. Or
    the matrices share that column under a header such as `cat dog cat dog`, and then each part gets a copy of it.
    """
    labels = columns[0]
    if not any(map(has_letter, labels[-2:])):
        return [columns]
    starts = [index for index, column in enumerate(columns) if column[-2:] == labels[-2:]]
    if len(starts) > 1:
        return [columns[start:stop] for start, stop in pairwise([*starts, len(columns)])]
    for line in range(min(MOST_TITLES, len(labels) - 2)):
        names = [column[line] for column in columns[1:]]
        size = len(set(names))
        if all(names) and 1 < size < len(names) and names == names[:size] * (len(names) // size) and names[0] in labels:
            return [[labels, *columns[start : start + size]] for start in range(1, len(columns), size)]
    return [columns]


def _title(block: Lines, matrix: SavedMatrix) -> str:
    """Return the first words above the counts that name neither a class nor a side."""
    classes = list(map(label_key, matrix.classes))
    for line in block[: max(len(block) - len(classes), 0)]:
        for cell in filter(has_letter, line):
            title = read_title(cell)
            is_label = any(key in label_key(cell).split() or key == label_key(cell) for key in classes)
            if not (is_label or (title and title.is_sure)) and (cell == line[0] or sum(map(bool, line)) == 1):
                return cell
    return ""


def _has_numbers(cells: Sequence[str]) -> bool:
    return any(map(looks_like_number, cells))


def _lists_classes(block: Lines, matrix: SavedMatrix) -> bool:
    """Tell whether a block has one line for each of the matrix's classes, as a report of their metrics does."""
    labels = [label_key(line[0]) for line in block]
    return all(labels.count(label_key(name)) == 1 for name in matrix.classes)


def _holds_cases(block: Lines) -> bool:
    """Tell a table of cases by a column whose few values come again and again."""
    columns = ([cell for cell in column if cell] for column in zip(*block[1:], strict=True))
    return any(len(cells) >= _FEWEST_CASES and 2 * len(set(cells)) <= len(cells) for cells in columns)


def _holds_counts(block: Lines) -> bool:
    """Tell a block of counts by two or more columns of whole numbers that seldom repeat, and no repeated word."""
    columns = [[cell for cell in column if cell] for column in zip(*block, strict=True)]
    numbers = [list(filter(looks_like_number, column)) for column in columns]
    words = [list(filter(has_letter, column)) for column in columns]
    counts = [cell for column in numbers for cell in column]
    if sum(len(column) > 1 for column in numbers) < 2 or any(len(set(column)) < len(column) for column in words):
        return False
    return all(map(str.isdecimal, counts)) and 2 * len(set(counts)) > len(counts)
