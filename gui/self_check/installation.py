"""These steps of the self-check look at what no result shows: how Qt was started, the icons and the catalogues.

The self-check tests an installed copy for missing files. A catalogue is a gettext file of translations. There is one
for each language and each field of work, such as credit, that has its own names for things.
"""

import builtins
from collections.abc import Iterator

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QApplication

from engine.base.language import FALLBACKS, LANGUAGES, catalogue
from engine.base.vocabulary import Vocabulary, Wording
from gui.self_check.driver import Step, expect
from resources import FOLDER

_STYLE_SHEET_ICONS = ("down", "up", "tick_light", "tick_dark")  # Qt draws nothing, and says nothing, if one is lacking
# A message for which each field has a word of its own, in every language.
_REWORDED: dict[Vocabulary, str] = {
    "laboratory": "Precision",
    "agreement": "Sensitivity",
    "credit": "Flag no one",
    "campaign": "Flag no one",
}


def installation_steps() -> Iterator[Step]:
    """Yield the steps, none of which needs the window."""
    yield "Qt as it was started", _start
    yield "the icons", _icons
    yield "each field's words, in each language", _catalogues


def _start() -> None:
    """Check what gui/launch.py and gui/application.py set up, since a bundle's start-up code imports Qt before them."""
    expect(QApplication.style().name(), "fusion", "the style:")
    expect(builtins.__import__.__name__ == "__feature_import__", False, "PySide's hook on import:")


def _icons() -> None:
    expect(QApplication.windowIcon().pixmap(32).isNull(), False, "the window's icon is lacking:")
    lacking = [name for name in _STYLE_SHEET_ICONS if QPixmap(FOLDER / "icons" / f"{name}.png").isNull()]
    expect(lacking, [], "lacking icons:")


def _catalogues() -> None:
    """Check that each field's catalogue loads, by a message that it words differently from the one it falls back on."""
    for language in LANGUAGES:
        for field, fallback in FALLBACKS.items():
            own = catalogue(Wording(language, field)).gettext(_REWORDED[field])
            usual = catalogue(Wording(language, fallback)).gettext(_REWORDED[field])
            expect(own != usual, True, f"a word of its own for “{usual}” in {language}, {field}:")
