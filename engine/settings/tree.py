"""The user's choices for a decision tree: its learner and limits, splits chosen by hand, and answers to an exercise.

"This tree" is the one on show. Kept trees are earlier versions, held beside it to be compared on the same folds. An
attribute is a predictor column. A tree's identity is the stable key under which its cut-off is stored. The target and
the validation are inherited from `LearningSettings`. Settings are immutable, and `but` returns a changed copy.
"""

from itertools import count
from typing import Annotated, Literal

from msgspec import Meta

from engine.settings.columns import ColumnName
from engine.settings.learning import LearningSettings, ValidationMethod
from engine.settings.value import Value

Learner = Literal["id3", "pruned"]
MOST_KEPT = 4  # how many earlier trees can be kept for comparison
_FIRST_ID = "ID3"  # the first tree's identity, whichever its learner: saved analyses keep its cut-off under it
_SHARED_WITH_KEPT = (
    "target",
    "folds",
    "repeats",
    "seed",
    "holdout",
    "stratified",
    "no_copies",
    "no_leak",
    "test_where",
)
Depth = Annotated[int, Meta(ge=0, le=10**9)]

Step = tuple[ColumnName, str | None]
"""An attribute and one of its branches: a category, "<=" or ">" for a number, or None for missing."""


class Edit(Value, frozen=True):
    """A choice made by hand at the node that `path` leads to."""

    needs_every_column = True  # the edit is dropped if any column that it names leaves the table

    path: tuple[Step, ...]
    attribute: ColumnName | None  # None makes the node a leaf
    threshold: float | None = None  # for a number. None takes the best.


class Attempt(Value, frozen=True):
    """A student's answers to a tree that is set as an exercise."""

    leaves: tuple[tuple[int, str], ...] = ()  # a leaf's place from the left, and the class chosen for it
    cells: tuple[tuple[str, str, int], ...] = ()  # the true class, the predicted class and the count typed
    is_checked: bool = False

    def count(self, true: str, predicted: str) -> int | None:
        """Return what was typed in a cell of the matrix, or None if it is empty."""
        return next((cell[2] for cell in self.cells if cell[:2] == (true, predicted)), None)

    def choosing(self, place: int, name: str) -> "Attempt":
        """Return this attempt with a class for one leaf."""
        return self.but(leaves=tuple(sorted((dict(self.leaves) | {place: name}).items())))

    def counting(self, true: str, predicted: str, count: int | None) -> "Attempt":
        """Return this attempt with a count in one cell of the matrix, or with that cell emptied."""
        others = tuple(cell for cell in self.cells if cell[:2] != (true, predicted))
        return self.but(cells=others if count is None else tuple(sorted((*others, (true, predicted, count)))))


class TreeSettings(LearningSettings, frozen=True):
    """A tree's learner, limits and edits, with the earlier trees that it is compared with."""

    max_depth: Depth | None = None
    min_leaf: Annotated[int, Meta(ge=1, le=10**9)] = 1  # 1 leaves it to the learner
    chosen_depth: Depth | None = None  # picked from the validated errors, which makes them optimistic
    edits: tuple[Edit, ...] = ()
    learner: Learner = "id3"
    kept: Annotated[tuple["TreeSettings", ...], Meta(max_length=MOST_KEPT)] = ()  # earlier trees, to compare with
    attempt: Attempt | None = None  # while the tree is set as an exercise

    @property
    def title(self) -> str:
        return self.name or ("ID3" if self.learner == "id3" else "Pruned")

    @property
    def default_id(self) -> str:
        return _FIRST_ID

    @property
    def identities(self) -> tuple[str, ...]:
        return tuple(tree.id or tree.default_id for tree in (self, *self.kept))

    @property
    def depth_limit(self) -> int | None:
        """The lesser of the depth that was typed and the one chosen from the validated errors, if there is either."""
        return min((depth for depth in (self.max_depth, self.chosen_depth) if depth is not None), default=None)

    @property
    def by_hand(self) -> bool:
        """Whether the user edited this tree or a kept one."""
        return any(tree.edits for tree in (self, *self.kept))

    @property
    def validated_by(self) -> ValidationMethod:
        """The validation in force. An edited tree is tested on its training rows, unless it has a separate test set.

        Whoever edits a tree has seen all its rows, so none of them can be held out.
        """
        return "training" if self.by_hand and self.validation != "test" else self.validation

    @property
    def kept_trees(self) -> tuple["TreeSettings", ...]:
        """The kept trees with this tree's target and validation, so that all are tested on the same folds."""
        shared = {name: getattr(self, name) for name in _SHARED_WITH_KEPT}
        return tuple(tree.but(**shared, validation=self.validated_by, kept=()) for tree in self.kept)

    def keeping(self) -> "TreeSettings":
        """Set this tree aside as it is, with its cut-off, and go on with a copy."""
        return self.keeping_other(self).showing(len(self.kept))

    def keeping_other(self, other: "TreeSettings") -> "TreeSettings":
        """Return these settings with another tree kept beside this one, under a new identity."""
        taken = {tree.id for tree in (self, *self.kept)}
        fresh = next(f"tree {number}" for number in count(2) if f"tree {number}" not in taken)
        return self.but(kept=(*self.kept, other.but(kept=(), id=fresh, attempt=None)))

    def showing(self, place: int) -> "TreeSettings":
        """Return the settings with a kept tree and this one in each other's place."""
        kept = (*self.kept[:place], self.but(kept=()), *self.kept[place + 1 :])
        return self.kept_trees[place].but(validation=self.validation, kept=kept)

    def forgetting(self, place: int) -> "TreeSettings":
        """Return these settings less one of the kept trees."""
        return self.but(kept=self.kept[:place] + self.kept[place + 1 :])

    def without_model(self, identity: str | None) -> "TreeSettings | None":
        """Forget the kept tree of that identity or else this one, whose place the first kept tree takes."""
        if not self.kept:
            return None
        ids = self.identities[1:]
        return self.forgetting(ids.index(identity)) if identity in ids else self.showing(0).forgetting(0)

    def ignoring(self, columns: tuple[str, ...]) -> "TreeSettings":
        return super().ignoring(columns).but(kept=tuple(tree.ignoring(columns) for tree in self.kept))

    def without_handwork(self) -> "TreeSettings":
        """Return these settings less this tree's edits, and less every kept tree that has any."""
        return self.but(edits=(), kept=tuple(tree for tree in self.kept if not tree.edits))

    def editing(self, edit: Edit) -> "TreeSettings":
        """Return these settings with an edit, which replaces those at its node and below it."""
        return self.but(edits=(*self.unedited(edit.path).edits, edit))

    def unedited(self, path: tuple[Step, ...] = ()) -> "TreeSettings":
        """Return these settings less the edits at a node and below it."""
        return self.but(edits=tuple(edit for edit in self.edits if edit.path[: len(path)] != path))
