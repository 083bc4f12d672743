"""Names of classes or models that are too long for their place lose the opening words that they share.

Such names often form a family, as “comp.sys.mac.hardware” and “comp.sys.ibm.pc.hardware” do. Cutting out their
middles would make both “comp…ware”. Without their shared opening they are “…mac.hardware” and “…ibm.pc.hardware”.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from engine.base.text import shorten

_LONGEST_MODEL_NAME = 40  # letters. Two such names fit the table of pairs, in three lines each.
_BETWEEN_WORDS = re.compile(r"[\s._/:-]+(?=[^\W\d_])")  # before a letter only, so that a number is never split


def short_names(names: Sequence[str], fits: Callable[[str], bool]) -> list[str]:
    """Return each name with as few shared words dropped as make it fit. It may still be too long.

    Names that would come out alike are left whole.
    """
    openings = Counter(opening for name in names for opening in _openings(name))
    shortened = []
    for name in names:
        shared = [opening for opening in _openings(name) if openings[opening] > 1]
        forms = [name, *(f"…{name.removeprefix(opening)}" for opening in shared)]
        shortened.append(next(filter(fits, forms), forms[-1]))
    uses = Counter(shortened)
    return [short if uses[short] == 1 else name for name, short in zip(names, shortened, strict=True)]


def short_model_names(names: Sequence[str]) -> dict[str, str]:
    """Return each model's name as the window's lists and tables have it. One that is still long loses its middle."""
    without_openings = short_names(names, lambda name: len(name) <= _LONGEST_MODEL_NAME)
    cut = [shorten(name, _LONGEST_MODEL_NAME) for name in without_openings]
    uses = Counter(cut)
    return {
        name: short if uses[short] == 1 else longer
        for name, longer, short in zip(names, without_openings, cut, strict=True)
    }


def _openings(name: str) -> list[str]:
    """Return a name's first word, its first two words, and so on, each with the separator that follows."""
    return [name[: separator.end()] for separator in _BETWEEN_WORDS.finditer(name)]
