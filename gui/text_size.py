"""Text can be made larger, as for a projector. Charts, signs and the room for them grow with it."""

from collections.abc import Callable
from functools import cache

from PySide6.QtGui import QAction, QFont, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from engine.base.text import Text
from gui import preferences

_SIZES = (100, 115, 130, 150, 175, 200)  # per cent


@cache
def _system_font() -> QFont:
    return QApplication.font()


def zoom() -> float:
    """Return the size of the text as a multiple of the system's."""
    return QApplication.font().pointSizeF() / _system_font().pointSizeF()


def _chosen() -> int:
    return next((size for size in _SIZES if str(size) == preferences.text("text_size")), _SIZES[0])


def use_chosen_text_size() -> None:
    font = QFont(_system_font())
    font.setPointSizeF(font.pointSizeF() * _chosen() / 100)
    if font != QApplication.font():
        QApplication.setFont(font)


def text_size_menu(parent: QWidget, changed: Callable[[], None]) -> QMenu:
    def choose(size: int) -> None:
        preferences.set_text("text_size", str(size))
        use_chosen_text_size()
        changed()

    menu = QMenu(str(Text("&View")), parent)
    now = _SIZES.index(_chosen())
    for title, keys, place in (
        (Text("Larger text"), ("Ctrl++", "Ctrl+="), min(now + 1, len(_SIZES) - 1)),
        (Text("Smaller text"), ("Ctrl+-",), max(now - 1, 0)),
        (Text("Normal text"), ("Ctrl+0",), 0),
    ):
        action = QAction(str(title), menu, enabled=place != now)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda _=False, size=_SIZES[place]: choose(size))
        menu.addAction(action)
    return menu
