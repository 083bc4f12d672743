"""A small tree is set as an exercise: the student chooses each leaf's class and counts the confusion matrix.

The `Attempt` holds what the student has entered so far, and `is_checked` once they ask for it to be marked. A leaf's
`place` is its position from the left, while `leaf` is its node number. `nodes.counts[leaf]` has its rows by class.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from engine.base.array_types import Ints
from engine.base.number_format import Number
from engine.base.problems import Problem
from engine.base.text import Joined, Text
from engine.features.blocks import Cell, Grid
from engine.features.tree.geometry import is_sideways
from engine.features.tree.layout import Box
from engine.models.tree.fitted import FittedTree
from engine.models.tree.rules import rules
from engine.models.tree.tree import Tree
from engine.settings.tree import Attempt

_MOST_ROWS = 50
_MOST_CLASSES = 3
_MOST_DIGITS = 6
TASK = Text(
    "Follow each row down the tree. Give each leaf the commonest class among the rows that reach it, "
    "then count the tree's answers in the matrix."
)


@dataclass(frozen=True)
class Mark:
    """A mark says whether one of the student's answers is right, and what the right one is."""

    is_right: bool
    text: Text


def _mark(right: Text, given: str | int | None, between: str, *, is_right: bool) -> Mark:
    if is_right:
        return Mark(is_right, right)
    yours = Text("you: {given}", given="–" if given is None else given)
    return Mark(is_right, Joined(right, yours, between=between))


def suits_an_exercise(fitted: FittedTree) -> bool:
    """Tell whether a tree and its table are small enough to be worked by hand."""
    tree = fitted.tree
    is_small = fitted.rows_used <= _MOST_ROWS and len(tree.classes) <= _MOST_CLASSES and not is_sideways(tree)
    return is_small and tree.leaves > 1 and not tree.counted  # in a counted table, a row stands for several cases


def exercise_of(fitted: FittedTree | None) -> "Exercise | None":
    """Return the exercise that a tree is set as, if it is."""
    if fitted is None or fitted.settings.attempt is None or not suits_an_exercise(fitted):
        return None
    return Exercise(fitted, fitted.settings.attempt)


def parse_count(typed: str) -> int | None:
    """Read what was typed in a cell of the matrix. An empty cell gives None."""
    digits = typed.strip()
    if digits and not (digits.isdecimal() and len(digits) <= _MOST_DIGITS):
        raise Problem(Text("Type a number of rows, such as 3."))
    return int(digits) if digits else None


def leaf_name(place: int) -> Text:
    """Return the name of a leaf. They are numbered from the left."""
    return Text("Leaf {number}", number=place + 1)


@dataclass(frozen=True, eq=False)
class Exercise:
    """An exercise sets a student's attempt against the tree's training rows."""

    fitted: FittedTree
    attempt: Attempt

    @cached_property
    def tree(self) -> Tree:
        """The tree with each leaf answering its commonest class, whatever costs or cut-off are in force."""
        tree = self.fitted.tree
        answers = replace(tree.nodes, smoothing=0).answers(self.fitted.grown.first_seen, None)
        return replace(tree, answers=answers, cutoff=None)

    @cached_property
    def leaves(self) -> list[int]:
        """The leaves, from left to right."""
        return [leaf for leaf, _ in rules(self.tree)]

    @cached_property
    def classes(self) -> list[str]:
        """The classes in the order of the matrix, which has the positive one first."""
        tree = self.tree
        positive = None if tree.positive is None else tree.classes[tree.positive]
        return sorted(tree.classes, key=lambda name: (name != positive, name))

    @cached_property
    def chosen(self) -> list[str | None]:
        """The class that the student gave each leaf."""
        given = {place: name for place, name in self.attempt.leaves if name in self.classes}
        return [given.get(place) for place in range(len(self.leaves))]

    @cached_property
    def solution(self) -> list[str]:
        """Each leaf's right class. Where classes tie, the student's choice among them stands."""
        tree = self.tree
        right = []
        for leaf, chosen in zip(self.leaves, self.chosen, strict=True):
            counts = tree.nodes.counts[leaf]
            is_commonest = chosen is not None and counts[tree.classes.index(chosen)] == counts.max()
            right.append(chosen if chosen is not None and is_commonest else tree.answer(leaf))
        return right

    def leaf_mark(self, place: int) -> Mark:
        """Mark one leaf, and give the counts that decide it."""
        nodes = self.tree.nodes
        leaf = self.leaves[place]
        right = self.solution[place]
        chosen = self.chosen[place]
        share = Text("({part} of {whole})", part=int(nodes.counts[leaf].max()), whole=int(nodes.sizes[leaf]))
        return _mark(Joined(right, share), chosen, "; ", is_right=chosen == right)

    def cell_mark(self, true: str, predicted: str) -> Mark:
        """Mark one cell of the matrix. An empty cell is taken as 0."""
        right = self._matrix(self.solution)[true, predicted]
        given = self.attempt.count(true, predicted)
        return _mark(Joined(Number(right, "count")), given, "\n", is_right=(given or 0) == right)

    def result(self) -> Mark:
        """Say how the student did, and work the tree's accuracy from the right matrix."""
        matrix = self._matrix(self.solution)
        leaves = [self.leaf_mark(place).is_right for place in range(len(self.leaves))]
        cells = [self.cell_mark(*cell).is_right for cell in matrix]
        right = sum(matrix[name, name] for name in self.classes)
        rows = sum(matrix.values())
        accuracy = Text(
            "The tree's accuracy is {right} / {rows} = {share:percent}.", right=right, rows=rows, share=right / rows
        )
        if all(leaves) and all(cells):
            return Mark(True, Joined(Text("Every leaf and every cell is right."), accuracy))
        score = Text(
            "Right: {leaves} of {all_leaves} leaves, and {cells} of {all_cells} cells.",
            leaves=sum(leaves),
            all_leaves=len(leaves),
            cells=sum(cells),
            all_cells=len(cells),
        )
        # A student who chose a wrong class, but counted correctly from it, is told so.
        implied = self._matrix(self.chosen)
        follows = None not in self.chosen and all((self.attempt.count(*cell) or 0) == implied[cell] for cell in implied)
        credit = Text("Your matrix is counted correctly for the leaves that you chose.") if follows else None
        return Mark(False, Joined(score, credit, accuracy))

    def reword(self, box: Box) -> None:
        """Number a leaf's box, and keep the counts and the right class out of the drawing until the check."""
        if not self.attempt.is_checked:
            box.lines = []
        if box.node in self.leaves:
            place = self.leaves.index(box.node)
            name = self.solution[place] if self.attempt.is_checked else self.chosen[place]
            box.title = Joined(leaf_name(place), "?" if name is None else name, between=": ")
            box.answer = None if name is None else self.tree.classes.index(name)

    def rows_grid(self) -> Grid:
        """Return the rows with the columns that the tree asks about and, once checked, each one's leaf."""
        tree = self.tree
        data = self.fitted.data
        table = data.table.take(data.rows)
        asked = [tree.attributes[place].name for place in np.unique(tree.nodes.attribute[~tree.nodes.is_leaf])]
        header: list[Cell] = [*asked, tree.target]
        columns: list[Sequence[Cell]] = [table.column(name).cells.to_pylist() for name in asked]
        columns.append([tree.classes[code] for code in data.truth[data.rows]])
        if self.attempt.is_checked:
            header.append(Text("Leaf"))
            columns.append([Number(self.leaves.index(leaf) + 1, "plain") for leaf in self._reached.tolist()])
        return Grid("exercise_rows", Text("Training rows"), header, list(zip(*columns, strict=True)))

    @property
    def _reached(self) -> Ints:
        return self.tree.nodes.reach(self.fitted.data.encoded, self.fitted.data.rows)

    def _matrix(self, answers: Sequence[str | None]) -> dict[tuple[str, str], int]:
        """Count the training rows by their true class and by the answer of their leaf."""
        matrix = dict.fromkeys(product(self.classes, self.classes), 0)
        for leaf, answer in zip(self.leaves, answers, strict=True):
            for true, count in zip(self.tree.classes, self.tree.nodes.counts[leaf].tolist(), strict=True):
                if answer is not None:
                    matrix[true, answer] += count
        return matrix
