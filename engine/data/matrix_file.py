"""A confusion matrix that was saved as a table is judged as a typed one."""

from pathlib import PurePath

from engine.data.table import Table
from engine.findings import Finding, Remedy, Severity
from engine.problems import Problem
from engine.settings import Settings, TypedMatrices
from engine.settings.setup import MatrixOrigin
from engine.text import Joined, Text


def typed_from(table: Table, earlier: TypedMatrices | None = None) -> TypedMatrices:
    """Read again, the file keeps the side that the user chose, and the matrices typed beside it."""
    matrix = table.matrix
    if matrix is None:
        raise Problem(Text("{file} no longer holds a confusion matrix. Open it as a new file.", file=table.name))
    if matrix.stray is not None:
        text = Text(
            "{file} looks like a confusion matrix, but {cell:q} is not a count. Correct that cell, and open it again.",
            file=table.name,
            cell=matrix.stray,
        )
        raise Problem(text)
    if not matrix.counts:
        text = Text(
            "{file} looks like a confusion matrix of shares or percentages, which do not say how many cases there "
            "were. Save the matrix again with its counts.",
            file=table.name,
        )
        raise Problem(text)
    origin = MatrixOrigin("columns" if matrix.is_transposed else "rows", matrix.is_titled)
    typed = TypedMatrices(matrix.classes, ((PurePath(table.name).stem.strip() or "M1", matrix.counts),), origin)
    if earlier is None or earlier.origin is None:
        return typed
    if earlier.origin.truth_in != origin.truth_in and not matrix.is_titled:
        typed = _swapped(typed)
    if earlier.classes != typed.classes:
        return typed
    return typed.but(matrices=((earlier.matrices[0][0], typed.matrices[0][1]), *earlier.matrices[1:]))


def matrix_finding(typed: TypedMatrices) -> tuple[Finding, ...]:
    if typed.origin is None:
        return ()
    read = (
        Text("The file is a confusion matrix. Its rows were read as the true class, and its columns as the predicted.")
        if typed.origin.truth_in == "rows"
        else Text(
            "The file is a confusion matrix. Its columns were read as the true class, and its rows as the predicted."
        )
    )
    counts = typed.matrices[0][1]
    in_doubt = not typed.origin.is_settled and counts != tuple(zip(*counts, strict=True))
    doubt = Text("Nothing in it says which is which, and some programs write it the other way round.")
    severity = Severity.WARNING if in_doubt else Severity.NOTE
    remedy = Remedy(Text("Swap them"), _swapping)
    return (Finding("matrix_read", severity, Joined(read, doubt if in_doubt else None), remedy),)


def _swapping(settings: Settings) -> Settings:
    return settings.but(typed=settings.typed and _swapped(settings.typed))


def _swapped(typed: TypedMatrices) -> TypedMatrices:
    (name, counts), *others = typed.matrices
    origin = MatrixOrigin("columns" if typed.origin and typed.origin.truth_in == "rows" else "rows", is_settled=True)
    return typed.but(matrices=((name, tuple(zip(*counts, strict=True))), *others), origin=origin)
