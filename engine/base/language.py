"""The languages, and the catalogues that give each message in a language and a field's words."""

import gettext
import io
import locale
import os
import sys
from functools import cache
from pathlib import Path

import resources
from engine.base.vocabulary import Vocabulary, Wording, current_wording

LANGUAGES = {"en": "English", "pt_BR": "Português (Brasil)"}
# A field's catalogue holds only what it says differently from the vocabulary that it falls back on.
FALLBACKS: dict[Vocabulary, Vocabulary] = {
    "laboratory": "general",
    "agreement": "laboratory",
    "credit": "general",
    "campaign": "general",
}
SOURCE_WORDING = Wording("en", "general")  # that of the messages in the code, which needs no catalogue


def current_language() -> str:
    """Return the code of the language of the innermost `worded` block."""
    return current_wording().language


def closest_language(name: str) -> str:
    """Return our language for a locale name such as `pt_PT.UTF-8`, `pt-BR` or `Portuguese_Brazil`."""
    return "pt_BR" if name.lower().startswith(("pt", "portuguese")) else "en"


def system_language() -> str:
    """Return our language for the locale that the environment names."""
    names = [os.environ.get(variable) for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    if sys.platform == "win32":
        names.append(locale.getlocale()[0])
    return closest_language(next(filter(None, names), "en"))


def catalogue_path(wording: Wording) -> Path:
    """Return the path of a wording's catalogue, such as `pt_BR.po` or `en-credit.po`."""
    name = wording.language if wording.vocabulary == "general" else f"{wording.language}-{wording.vocabulary}"
    return resources.FOLDER / "locale" / f"{name}.po"


@cache
def catalogue(wording: Wording) -> gettext.NullTranslations:
    """Compile a wording's catalogue in memory, so that no built file can fall behind its source."""
    if wording == SOURCE_WORDING:
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with catalogue_path(wording).open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    translations = gettext.GNUTranslations(compiled)
    if fallback := FALLBACKS.get(wording.vocabulary):
        translations.add_fallback(catalogue(Wording(wording.language, fallback)))
    return translations
