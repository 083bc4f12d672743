"""A derived model is made from other models of the analysis, its parents, and not from columns of its own."""

from typing import Literal

from engine.base.text import shorten
from engine.settings.value import Value

DerivedKind = Literal["recalibrated", "series", "parallel"]
_ENGLISH_WORDS: dict[DerivedKind, str] = {"recalibrated": "recalibrated", "series": "and", "parallel": "or"}
_LONGEST_PART = 27  # so that a sentence, which cuts the middle from a name of over 60 letters, keeps the "and" or "or"


class DerivedModel(Value, frozen=True):
    """A model that the user adds to the comparison by recalibrating one model or by combining two.

    "recalibrated" gives a predicted risk a new intercept and slope. "series" is positive where both parents are, and
    "parallel" where either is.
    """

    kind: DerivedKind
    parents: tuple[str, ...]  # their identities: keys that stay the same when a model is renamed
    word: str = ""  # for its kind, in the language in which it was added; empty for English
    name: str = ""  # as it was typed, where that is not the name which its parents give it

    def __post_init__(self) -> None:
        needed = 1 if self.kind == "recalibrated" else 2
        if not len(self.parents) == len(set(self.parents)) == needed:
            raise ValueError("a recalibration needs one model, and a combination two different ones")

    @property
    def identity(self) -> str:
        """The key under which its cut-off and other choices are stored, such as "series(A | B)"."""
        return f"{self.kind}({' | '.join(self.parents)})"

    def title(self, parent_names: list[str]) -> str:
        """Return its name, such as "risk (recalibrated)" or "A or B"."""
        word = self.word or _ENGLISH_WORDS[self.kind]
        if self.kind == "recalibrated":
            return self.name or f"{parent_names[0]} ({word})"
        return self.name or f" {word} ".join(shorten(name, _LONGEST_PART) for name in parent_names)
