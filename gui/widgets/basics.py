"""Labels, buttons and layouts are made here. Qt reads <b> and & as markup, so all text goes in through these.

Text is translated when a widget is made, so a change of language or theme rebuilds the window's contents.

A `role` is a Qt property by which the style sheet picks a widget's look. Layouts are written as nested calls:
`row((title, 1), None, close)` holds a title with stretch 1, then empty stretch, and then a button.
"""

import html
from collections.abc import Callable
from typing import Literal, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from engine.base.text import Text, shorten
from gui.style import GAP

Box = TypeVar("Box", bound=QBoxLayout)
Control = TypeVar("Control", bound=QWidget)
LayoutPart = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A row or a column holds a widget or a layout, one with its stretch, or None for empty stretch."""
LabelRole = Literal["", "faint", "heading", "lead", "title", "warning"]
UNBOUNDED = (1 << 24) - 1  # the size that Qt takes for no limit
_LONGEST_TOOLTIP = 700


def label(text: object = "", role: LabelRole = "", *, wrap: bool = False) -> QLabel:
    widget = QLabel(str(text))
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


def paragraph(text: object = "", role: LabelRole = "") -> QLabel:
    """Return a label that wraps, and whose text can be selected for copying."""
    return as_paragraph(label(text, role))


def as_paragraph(widget: QLabel) -> QLabel:
    """Make an existing label wrap and its text selectable, and return it."""
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(True)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    widget.setAlignment(Qt.AlignmentFlag.AlignTop)
    widget.setMinimumWidth(80)
    return widget


def heading(text: object = "") -> QLabel:
    """Return a heading that wraps where the links beside it leave too little room."""
    widget = paragraph(text, "heading")
    widget.setAlignment(Qt.AlignmentFlag.AlignVCenter)
    return widget


def accessible(control: Control, name: Text) -> Control:
    """Give a control that has no text of its own a name for screen readers, and return it."""
    control.setAccessibleName(str(name))
    return control


def tooltip(text: object) -> str:
    """Return the text escaped, and marked as rich text so that Qt wraps it."""
    lines = [html.escape(shorten(line, _LONGEST_TOOLTIP)) for line in str(text or "").split("\n")]
    return f"<qt>{'<br>'.join(lines)}</qt>" if text else ""


def caption(text: object) -> str:
    """Return the text with each & escaped, for a button or a menu item."""
    return str(text).replace("&", "&&")


def button(
    text: object, clicked: Callable[[], object], role: Literal["", "link", "primary"] = "", tip: Text | None = None
) -> QPushButton:
    """Return a button that calls `clicked` with no arguments. A link takes the focus only from the Tab key."""
    widget = QPushButton(caption(text))
    widget.setProperty("role", role)
    widget.setAutoDefault(False)
    widget.setToolTip(tooltip(tip))
    if role == "link":
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: clicked())
    return widget


def checkbox(title: Text, *, ticked: bool, tip: Text | None = None) -> QCheckBox:
    box = QCheckBox(caption(title))
    box.setChecked(ticked)
    box.setToolTip(tooltip(tip))
    return box


def row(*parts: LayoutPart, margin: int = 0, gap: int = GAP) -> QHBoxLayout:
    return _add_parts(QHBoxLayout(), parts, margin, gap)


def column(*parts: LayoutPart, margin: int = 0, gap: int = GAP) -> QVBoxLayout:
    return _add_parts(QVBoxLayout(), parts, margin, gap)


def _add_parts(box: Box, parts: tuple[LayoutPart, ...], margin: int, gap: int) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(gap)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def framed(layout: QLayout, role: Literal["clear", "card", "notice", "problem", "drop", "ground"] = "clear") -> QFrame:
    """Return a frame around a layout, whose look the style sheet takes from its role."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def card(*parts: LayoutPart, gap: int = 4) -> QFrame:
    return framed(column(*parts, margin=GAP, gap=gap), "card")


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def clear_layout(layout: QLayout) -> None:
    """Delete all that a layout holds."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear_layout(inner)
            inner.deleteLater()


class ElidedLabel(QLabel):
    """This label is one line that gives way when there is no room. The whole text is in its tooltip."""

    def __init__(self, text: object = "", role: LabelRole = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.show_text(text)

    def show_text(self, text: object) -> None:
        self.setText(shorten(str(text), 200))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)
