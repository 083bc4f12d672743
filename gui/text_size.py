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
    """Return the font that the application started with. It is cached by the first call, before any enlarging."""
    return QApplication.font()


def zoom() -> float:
    """Return the size of the text as a multiple of the system's."""
    return QApplication.font().pointSizeF() / _system_font().pointSizeF()


def _chosen() -> int:
    """Return the size in the user's preferences, in per cent, or 100 if they hold no valid one."""
    return next((size for size in _SIZES if str(size) == preferences.text("text_size")), _SIZES[0])


def use_chosen_text_size() -> None:
    font = QFont(_system_font())
    font.setPointSizeF(font.pointSizeF() * _chosen() / 100)
    if font != QApplication.font():
        QApplication.setFont(font)


def text_size_menu(parent: QWidget, changed: Callable[[], None]) -> QMenu:
    """Return the View menu, whose commands go one size up, one down, or back to normal.

    Each stores its size and calls `changed`, which must rebuild the menu, since the steps count from the size now.
    """

    def choose(size: int) -> None:
        preferences.set_text("text_size", str(size))
        use_chosen_text_size()
        changed()

    menu = QMenu(str(Text("&View")), parent)
    current_index = _SIZES.index(_chosen())
    for title, keys, new_index in (
        (Text("Larger text"), ("Ctrl++", "Ctrl+="), min(current_index + 1, len(_SIZES) - 1)),
        (Text("Smaller text"), ("Ctrl+-",), max(current_index - 1, 0)),
        (Text("Normal text"), ("Ctrl+0",), 0),
    ):
        action = QAction(str(title), menu, enabled=new_index != current_index)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda _=False, size=_SIZES[new_index]: choose(size))
        menu.addAction(action)
    return menu
