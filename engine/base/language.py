"""The language in use, and its catalogue of translations."""

import gettext
import io
import locale
import os
import sys
from functools import cache

import resources

LANGUAGES = {"en": "English", "pt_BR": "Português (Brasil)"}

_current = "en"


def current_language() -> str:
    return _current


def set_language(code: str) -> None:
    global _current
    _current = code


def closest_language(name: str) -> str:
    """Our language for a locale name such as `pt_PT.UTF-8`, `pt-BR` or `Portuguese_Brazil`."""
    return "pt_BR" if name.lower().startswith(("pt", "portuguese")) else "en"


def system_language() -> str:
    names = [os.environ.get(variable) for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    if sys.platform == "win32":
        names.append(locale.getlocale()[0])
    return closest_language(next(filter(None, names), "en"))


@cache
def catalogue(code: str) -> gettext.NullTranslations:
    """Compiled in memory from the .po file, so that no built catalogue can fall behind its source."""
    if code == "en":
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with (resources.FOLDER / "locale" / f"{code}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
