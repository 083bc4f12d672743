"""How a tree is grown and validated."""

from itertools import count
from typing import Annotated, Literal

from msgspec import Meta

from engine.settings.setup import LabelRules
from engine.settings.value import Value

ValidationMethod = Literal["training", "test", "holdout", "cv", "loo"]
Learner = Literal["id3", "pruned"]
DEALING = ("folds", "repeats", "seed", "holdout", "stratified")
MOST_KEPT = 4
FIRST_ID = "ID3"  # the first tree's identity, whichever its learner: saved analyses keep its cut-off under it
MOST_REPEATS = 100
LARGEST_SEED = 2**32 - 1
Depth = Annotated[int, Meta(ge=0, le=10**9)]

Step = tuple[str, str | None]
"""An attribute and one of its branches: a category, "<=" or ">" for a number, or None for missing."""


class Edit(Value, frozen=True):
    """A choice made by hand at the node that `path` leads to."""

    path: tuple[Step, ...]
    attribute: str | None  # None makes the node a leaf
    threshold: float | None = None  # for a number. None takes the best.


class TreeSettings(Value, frozen=True):
    target: str
    ignored: tuple[str, ...] = ()
    method: ValidationMethod = "cv"
    folds: Annotated[int, Meta(ge=2, le=10**9)] = 10
    repeats: Annotated[int, Meta(ge=1, le=MOST_REPEATS)] = 1
    seed: Annotated[int, Meta(ge=0, le=LARGEST_SEED)] = 1
    holdout: Annotated[float, Meta(gt=0, lt=1)] = 1 / 3  # the share of the rows that is tested
    stratified: bool = True
    included: tuple[str, ...] = ()  # used although they look like identifiers, or the file marks them as remarks
    as_categories: tuple[str, ...] = ()  # columns of numbers that get one branch a value
    max_depth: Depth | None = None
    min_leaf: Annotated[int, Meta(ge=1, le=10**9)] = 1
    chosen_depth: Depth | None = None  # picked from the validated errors, which makes them optimistic
    edits: tuple[Edit, ...] = ()
    attribute_rules: tuple[tuple[str, LabelRules], ...] = ()  # by column; the classes' rules never touch these
    learner: Learner = "id3"
    name: str = ""  # of its model. By default the learner's, in English.
    id: str = ""  # what its cut-off is kept under; empty for the first tree
    kept: Annotated[tuple["TreeSettings", ...], Meta(max_length=MOST_KEPT)] = ()  # earlier trees, to compare with

    @property
    def title(self) -> str:
        return self.name or ("ID3" if self.learner == "id3" else "Pruned")

    @property
    def by_hand(self) -> bool:
        return any(tree.edits for tree in (self, *self.kept))

    @property
    def validated_by(self) -> ValidationMethod:
        """Whoever edits a tree has seen all its rows, so none of them can be held out."""
        return "training" if self.by_hand and self.method != "test" else self.method

    @property
    def kept_trees(self) -> tuple["TreeSettings", ...]:
        """With this tree's target and validation, so that all are tested on the same folds."""
        shared = {name: getattr(self, name) for name in ("target", *DEALING)}
        return tuple(tree.but(**shared, method=self.validated_by, kept=()) for tree in self.kept)

    def keeping(self) -> "TreeSettings":
        """Set this tree aside as it is, with its cut-off, and go on with a copy."""
        return self.keeping_other(self).showing(len(self.kept))

    def keeping_other(self, other: "TreeSettings") -> "TreeSettings":
        taken = {tree.id for tree in (self, *self.kept)}
        fresh = next(f"tree {number}" for number in count(2) if f"tree {number}" not in taken)
        return self.but(kept=(*self.kept, other.but(kept=(), id=fresh)))

    def showing(self, place: int) -> "TreeSettings":
        """With a kept tree and this one in each other's place."""
        kept = (*self.kept[:place], self.but(kept=()), *self.kept[place + 1 :])
        return self.kept_trees[place].but(method=self.method, kept=kept)

    def forgetting(self, place: int) -> "TreeSettings":
        return self.but(kept=self.kept[:place] + self.kept[place + 1 :])

    def without_handwork(self) -> "TreeSettings":
        return self.but(edits=(), kept=tuple(tree for tree in self.kept if not tree.edits))

    def editing(self, edit: Edit) -> "TreeSettings":
        return self.but(edits=(*self.unedited(edit.path).edits, edit))

    def unedited(self, path: tuple[Step, ...] = ()) -> "TreeSettings":
        """Without the edits at a node and below it."""
        return self.but(edits=tuple(edit for edit in self.edits if edit.path[: len(path)] != path))

    def using(self, column: str, used: bool) -> "TreeSettings":
        ignored = tuple(name for name in self.ignored if name != column)
        included = tuple(name for name in self.included if name != column)
        if used:
            return self.but(ignored=ignored, included=(*included, column))
        return self.but(ignored=(*ignored, column), included=included)

    def taking(self, column: str, as_categories: bool) -> "TreeSettings":
        others = tuple(name for name in self.as_categories if name != column)
        return self.but(as_categories=(*others, column) if as_categories else others)
