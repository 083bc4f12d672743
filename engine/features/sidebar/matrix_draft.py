"""The sidebar's editor keeps confusion matrices here while a user who has no table of cases types their counts."""

from dataclasses import dataclass
from itertools import count

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.numbers import TwoReadings, parse_typed
from engine.data.pasted import cells_by_place, pasted_block
from engine.settings import TypedMatrices

_LARGEST_COUNT = 10**12


@dataclass
class MatrixDraft:
    """An editable copy of the typed matrices. Counts are indexed by matrix, true class and predicted class."""

    classes: list[str]
    names: list[str]  # of the matrices, one for each model
    counts: list[list[list[int]]]
    before: TypedMatrices | None = None  # what was copied; its `origin` says how many of the first came from a file

    @classmethod
    def of(cls, typed: TypedMatrices | None) -> "MatrixDraft":
        """Return a draft of these matrices, or of one empty 2 × 2 matrix."""
        if typed is None:
            return cls([str(Text("Yes")), str(Text("No"))], ["M1"], [[[0, 0], [0, 0]]])
        counts = [[list(row) for row in rows] for _, rows in typed.matrices]
        return cls(list(typed.classes), [name for name, _ in typed.matrices], counts, typed)

    def typed(self) -> TypedMatrices:
        """Return the draft as settings. Matrices from a file keep their origin until one of them is edited."""
        matrices = zip(self.names, self.counts, strict=True)
        classes = tuple(name.strip() for name in self.classes)
        typed = TypedMatrices(classes, tuple((name.strip(), tuple(map(tuple, rows))) for name, rows in matrices))
        if self.before is None or self.before.origin is None or classes != self.before.classes:
            return typed
        from_file = self.before.origin.matrices
        now = [counts for _, counts in typed.matrices[:from_file]]
        before = [counts for _, counts in self.before.matrices[:from_file]]
        return typed.but(origin=self.before.origin) if now == before else typed

    def resize(self, size: int) -> None:
        """Change the number of classes, by dropping the last ones or by adding some with no cases."""
        added = range(len(self.classes), size)
        self.classes = [*self.classes[:size], *(str(Text("Class {n}", n=place + 1)) for place in added)]
        resized = []
        for matrix in self.counts:
            kept_rows = [row[:size] + [0] * len(added) for row in matrix[:size]]
            new_rows = [[0] * size for _ in added]
            resized.append(kept_rows + new_rows)
        self.counts = resized

    def add(self) -> str:
        """Add an empty matrix, and return the name that it was given."""
        self.names.append(next(f"M{n}" for n in count(len(self.names) + 1) if f"M{n}" not in self.names))
        self.counts.append([[0] * len(self.classes) for _ in self.classes])
        return self.names[-1]

    def remove(self, place: int) -> None:
        del self.names[place], self.counts[place]

    def enter(self, place: int, entered: str, corner: tuple[int, int]) -> None:
        """Enter one count or a pasted block of them. If any is refused, none is entered.

        `place` is the matrix's index, and `corner` is the row and column of the block's top left cell.
        """
        cells = cells_by_place(pasted_block(entered), corner, len(self.classes))
        counts = {cell: _parse_count(text) for cell, text in cells.items()}
        for (row, column), cases in counts.items():
            self.counts[place][row][column] = cases


def _parse_count(typed: str) -> int:
    """Read a typed count, where an empty cell is 0."""
    try:
        cases = parse_typed(typed) if typed.strip() else 0.0
    except TwoReadings as doubt:
        cases = doubt.readings[1]  # a count is whole, so 9.990 has a thousands mark
    if not (0 <= cases <= _LARGEST_COUNT and float(cases).is_integer()):
        raise Problem(Text("{typed:q} is not a count. Type a whole number, 0 or more.", typed=typed))
    return int(cases)
