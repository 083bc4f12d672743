"""Confusion matrices while they are being typed."""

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
    classes: list[str]
    names: list[str]
    counts: list[list[list[int]]]
    before: TypedMatrices | None = None

    @classmethod
    def of(cls, typed: TypedMatrices | None) -> "MatrixDraft":
        if typed is None:
            return cls([str(Text("Yes")), str(Text("No"))], ["M1"], [[[0, 0], [0, 0]]])
        counts = [[list(row) for row in rows] for _, rows in typed.matrices]
        return cls(list(typed.classes), [name for name, _ in typed.matrices], counts, typed)

    def typed(self) -> TypedMatrices:
        matrices = zip(self.names, self.counts, strict=True)
        classes = tuple(name.strip() for name in self.classes)
        typed = TypedMatrices(classes, tuple((name.strip(), tuple(map(tuple, rows))) for name, rows in matrices))
        if self.before is None or self.before.origin is None or classes != self.before.classes:
            return typed
        read = self.before.origin.matrices
        now, before = ([counts for _, counts in some.matrices[:read]] for some in (typed, self.before))
        return typed.but(origin=self.before.origin) if now == before else typed

    def resize(self, size: int) -> None:
        added = range(len(self.classes), size)
        self.classes = [*self.classes[:size], *(str(Text("Class {n}", n=place + 1)) for place in added)]
        self.counts = [
            [*([*row[:size], *(0 for _ in added)] for row in rows[:size]), *([0] * size for _ in added)]
            for rows in self.counts
        ]

    def add(self) -> str:
        self.names.append(next(f"M{n}" for n in count(len(self.names) + 1) if f"M{n}" not in self.names))
        self.counts.append([[0] * len(self.classes) for _ in self.classes])
        return self.names[-1]

    def remove(self, place: int) -> None:
        del self.names[place], self.counts[place]

    def enter(self, place: int, entered: str, corner: tuple[int, int]) -> None:
        """One count or a pasted block of them: all, or none if any is refused."""
        cells = cells_by_place(pasted_block(entered), corner, len(self.classes))
        for (row, column), rows in [(cell, _count(text)) for cell, text in cells.items()]:
            self.counts[place][row][column] = rows


def _count(typed: str) -> int:
    try:
        rows = parse_typed(typed) if typed.strip() else 0.0
    except TwoReadings as doubt:
        rows = doubt.readings[1]  # a count is whole, so 9.990 has a thousands mark
    if not (0 <= rows <= _LARGEST_COUNT and float(rows).is_integer()):
        raise Problem(Text("{typed:q} is not a count. Type a whole number, 0 or more.", typed=typed))
    return int(rows)
