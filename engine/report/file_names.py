"""Names for a report's files in the reader's language. The command line always uses the keys."""

import re
import unicodedata
from collections.abc import Mapping

from engine.base.language import current_language
from engine.base.text import Text

_LOOSE_END = re.compile(r"(_(a|com|da|de|do|e|em|o|para|por))+$")


def local_stem(key: str, title: Text) -> str:
    """A title's opening words, short of any number or name from the user's file."""
    if current_language() == "en":
        return key
    opening = re.split(r"[,:;(“\d]", str(title))[0]
    plain = unicodedata.normalize("NFKD", opening).encode("ascii", "ignore").decode().lower()
    return _LOOSE_END.sub("", "_".join(re.findall("[a-z]+", plain)[:8])) or key


def local_names(titles: Mapping[str, Text]) -> dict[str, str]:
    """By each file's own name. Two that would share a name are numbered."""
    names: dict[str, str] = {}
    for name, title in titles.items():
        key, _, ending = name.rpartition(".")
        stem = local_stem(key, title)
        numbered = (f"{stem}_{number}.{ending}" if number > 1 else f"{stem}.{ending}" for number in range(1, 100))
        names[name] = next(local for local in numbered if local not in names.values())
    return names
