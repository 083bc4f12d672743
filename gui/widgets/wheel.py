"""The mouse wheel only scrolls. Qt would let it change any control that it passes over on the way."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QAbstractSpinBox, QSlider, QTabBar, QWidget


def keep_wheel_for_scrolling(within: QWidget) -> None:
    """Have every slider, number box and bar of tabs in a widget pass the wheel on to the page around it."""
    kinds: tuple[type[QWidget], ...] = (QAbstractSpinBox, QSlider, QTabBar)
    for kind in kinds:
        for control in within.findChildren(kind):
            if control.findChild(_WheelPasser) is None:
                control.installEventFilter(_WheelPasser(control))
            if control.focusPolicy() == Qt.FocusPolicy.WheelFocus:
                control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)


class _WheelPasser(QObject):
    """This keeps the wheel from a control, and leaves the event unaccepted so that its parent gets it."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_wheel = event.type() == QEvent.Type.Wheel
        if is_wheel:
            event.ignore()
        return is_wheel
