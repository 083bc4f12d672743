"""Turn a confusion matrix found in a file into `TypedMatrices`, the form of one that the user types in.

Its "sides" are its rows and its columns. If the file does not say which holds the true class, the user is asked.

`table.matrix` is the matrix as found, with the file's further ones as its `others`. In `TypedMatrices` the rows are
always the true class. Its `origin` records which side of the file was taken as true (`truth_in`), whether titles or the
user settled that, and how many of the matrices came from the file; any after those were typed by the user.
`reading.true_in` is the side that the user named.
"""

from functools import partial
from pathlib import PurePath

from engine.base.findings import Answer, Doubt, Finding, Remedy, Severity
from engine.base.problems import Problem
from engine.base.text import Joined, Plural, Text
from engine.data.table import SavedMatrix, Table
from engine.settings import Preparation, ReadOptions, Settings, TypedMatrices
from engine.settings.setup import MatrixOrigin, MatrixSide


def is_read_as_matrix(table: Table, settings: Settings) -> bool:
    """Tell whether the user declared a matrix, or the table looks like one and no column of it was chosen."""
    if settings.reading.true_in:
        # One with answers that are no result was already read, as rows with counts.
        return not any(finding.code == "matrix_read" for finding in table.findings)
    wants_rows = settings.learning or settings.setup.columns or settings.preparation != Preparation()
    return table.matrix is not None and not wants_rows


def typed_from(table: Table) -> TypedMatrices:
    """Return the file's matrices, with their sides as its titles suggest."""
    matrix = table.matrix
    if matrix is None:
        text = Text(
            "{file} holds no square of counts, so it cannot be read as a confusion matrix. "
            "That needs one row and one column of whole numbers for each class.",
            file=table.name,
        )
        raise Problem(text, "reading")
    if matrix.fault:
        raise Problem(Joined(Text("{file} looks like a confusion matrix.", file=table.name), matrix.fault))
    matrices = (matrix, *matrix.others)
    origin = MatrixOrigin("columns" if matrix.is_transposed else "rows", matrix.is_titled, len(matrices))
    counts = [saved.counts for saved in matrices]
    return TypedMatrices(matrix.classes, tuple(zip(_matrix_names(matrices, table.name), counts, strict=True)), origin)


def with_matrix_reread(settings: Settings, table: Table) -> Settings:
    """Take the file's new counts. The side that the user chose stays, and so do the matrices typed beside them.

    This runs when the file has changed. The matrices' names and the typed ones are kept only if the classes and the
    number of matrices are the same as before.
    """
    earlier = settings.typed
    assert earlier and earlier.origin
    if table.matrix is None:
        raise Problem(Text("{file} no longer holds a confusion matrix. Open it as a new file.", file=table.name))
    typed = typed_from(table)
    if not table.matrix.is_titled:
        typed = _with_true_side(typed, earlier.origin.truth_in, is_settled=earlier.origin.is_settled)
    if _is_in_doubt(typed) and not _is_in_doubt(earlier):
        return settings.but(typed=None)  # it was symmetric, so its sides were never asked about
    if earlier.classes == typed.classes and earlier.origin.matrices == len(typed.matrices):
        renamed = ((name, counts) for (name, _), (_, counts) in zip(earlier.matrices, typed.matrices, strict=False))
        typed = typed.but(matrices=(*renamed, *earlier.matrices[len(typed.matrices) :]))
    return settings.but(typed=typed)


def with_sides_as_told(settings: Settings) -> Settings:
    """Turn the file's matrices so that the side which the user named is the true one."""
    if settings.typed is None or settings.reading.true_in is None:
        return settings
    return settings.but(typed=_with_true_side(settings.typed, settings.reading.true_in))


def with_reading(settings: Settings, reading: ReadOptions) -> Settings:
    """Change how the file is read. A matrix is then read afresh, unless only its true side changes."""
    only_turns = reading.true_in and reading == settings.reading.but(true_in=reading.true_in)
    if reading == settings.reading or only_turns:
        return settings.but(reading=reading)
    return settings.but(reading=reading, typed=None)


def sides_doubt(typed: TypedMatrices) -> Doubt | None:
    """Ask which side is true, unless that is settled or makes no difference."""
    if typed.origin is None or not _is_in_doubt(typed):
        return None
    # Each answer shows the total of a class for which the two readings differ, which the user may well know.
    counts = typed.matrices[0][1]
    differences = [abs(sum(row) - sum(other[index] for other in counts)) for index, row in enumerate(counts)]
    most_different = differences.index(max(differences))
    answers = []
    for side in (typed.origin.truth_in, _other_side(typed.origin.truth_in)):
        total = sum(_with_true_side(typed, side).matrices[0][1][most_different])
        label = Text("The rows") if side == "rows" else Text("The columns")
        cases = Plural(
            "{n} case is truly {name:q}", "{n} cases are truly {name:q}", total, name=typed.classes[most_different]
        )
        answers.append(Answer(Joined(label, cases, between=": "), partial(_true_in, side), f"--true-in {side}"))
    text = Text(
        "This is a confusion matrix, but it does not say for certain which side holds the true class. "
        "Programs differ, and sensitivity and precision depend on it. Which side is it?"
    )
    return Doubt(text, answers)


def matrix_finding(typed: TypedMatrices) -> tuple[Finding, ...]:
    """Say how the file was read. Only an analysis saved by release 1 can still be in doubt here."""
    if typed.origin is None:
        return ()
    read = (
        Text("The file is a confusion matrix. Its rows were read as the true class, and its columns as the predicted.")
        if typed.origin.truth_in == "rows"
        else Text(
            "The file is a confusion matrix. Its columns were read as the true class, and its rows as the predicted."
        )
    )
    remedy = Remedy(Text("Swap them"), partial(_true_in, _other_side(typed.origin.truth_in)))
    if not _is_in_doubt(typed):
        return (Finding("matrix_read", Severity.NOTE, read, remedy),)
    doubt = Text("Nothing in it says which is which, and some programs write it the other way round.")
    return (Finding("matrix_read", Severity.WARNING, Joined(read, doubt), remedy),)


def _matrix_names(matrices: tuple[SavedMatrix, ...], file: str) -> list[str]:
    """Name a lone matrix after its file, and several by their titles where those tell them apart."""
    if len(matrices) == 1:
        stem = PurePath(file).stem.strip() or "M1"
        return [str(Text("{name} (training data)", name=stem)) if matrices[0].is_training else stem]
    titles = [matrix.name for matrix in matrices]
    if len(set(titles) - {""}) == len(titles):
        return titles
    return [f"M{number}" for number in range(1, len(titles) + 1)]


def _is_in_doubt(typed: TypedMatrices) -> bool:
    """Return whether the true side is unsettled and matters, which it does unless every matrix is symmetric."""
    if typed.origin is None or typed.origin.is_settled:
        return False
    return any(counts != tuple(zip(*counts, strict=True)) for _, counts in typed.matrices[: typed.origin.matrices])


def _true_in(side: MatrixSide, settings: Settings) -> Settings:
    """Return the settings with this side of the file's matrices as the true one."""
    return with_sides_as_told(settings.but(reading=settings.reading.but(true_in=side)))


def _other_side(side: MatrixSide) -> MatrixSide:
    return "columns" if side == "rows" else "rows"


def _with_true_side(typed: TypedMatrices, side: MatrixSide, *, is_settled: bool = True) -> TypedMatrices:
    """Return the matrices with those from the file transposed, if need be, so that `side` is the true one."""
    origin = typed.origin
    if origin is None:
        return typed
    to_transpose = origin.matrices if side != origin.truth_in else 0
    matrices = tuple((name, tuple(zip(*counts, strict=True))) for name, counts in typed.matrices[:to_transpose])
    return typed.but(
        matrices=matrices + typed.matrices[to_transpose:], origin=origin.but(truth_in=side, is_settled=is_settled)
    )
