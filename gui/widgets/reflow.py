"""These containers fit a narrow window: a row that turns into a column, and pages that take little room."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QScrollArea, QSizePolicy, QWidget

from gui.style import GAP, scaled
from gui.widgets.basics import LayoutPart, column, row

_NARROWEST_PAGE = 280


class Reflow(QWidget):
    """This is a row while its width allows, and else a column.

    `needs` returns the width that the row needs. By default that is the sum of its parts' least widths.
    """

    turned = Signal(bool)  # True when it has become a row, and False when a column

    def __init__(self, *parts: LayoutPart, needs: Callable[[], int] | None = None, gap: int = GAP) -> None:
        super().__init__()
        self.box = row(*parts, gap=gap)
        self._needs = needs or self._least_width
        self.setLayout(self.box)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    @property
    def is_row(self) -> bool:
        return self.box.direction() == QBoxLayout.Direction.LeftToRight

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self.reflow()
        return super().event(event)

    def reflow(self) -> None:
        """Switch between a row and a column if the width calls for the other."""
        if (self._needs() <= self.width()) != self.is_row:
            ways = QBoxLayout.Direction
            self.box.setDirection(ways.TopToBottom if self.is_row else ways.LeftToRight)
            self.turned.emit(self.is_row)

    def _least_width(self) -> int:
        """Return the sum of the visible parts' least widths and of the gaps between them."""
        items = filter(None, map(self.box.itemAt, range(self.box.count())))
        gap = self.box.spacing()
        return sum(item.minimumSize().width() + gap for item in items if not item.isEmpty()) - gap


class VerticalScrollArea(QScrollArea):
    """This area gives its content the width that there is, and the height that it then needs."""

    _scrolls = True

    def __init__(self, content: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self._content = content
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        content.setMinimumWidth(scaled(_NARROWEST_PAGE))
        self.setWidget(content)
        content.setAutoFillBackground(False)

    def set_scrolling(self, scrolls: bool) -> None:
        """Scroll, or take the whole height of the content, as is right within a page that scrolls anyway."""
        self._scrolls = scrolls
        self.updateGeometry()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and not self._scrolls:
            self.updateGeometry()
        return super().event(event)

    def hasHeightForWidth(self) -> bool:
        return not self._scrolls

    def heightForWidth(self, width: int) -> int:
        return self._content.heightForWidth(width)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()


class PageStack(QWidget):
    """The stack shows one of its pages and, unlike a QStackedWidget, needs only that one's room."""

    def __init__(self, *pages: QWidget) -> None:
        super().__init__()
        self._pages = column()
        self.setLayout(self._pages)
        self.current: QWidget | None = None
        for page in pages:
            self.add(page)

    def add(self, page: QWidget) -> None:
        self._pages.addWidget(page, 1)
        if self.current:
            page.hide()
        else:
            self.current = page

    def turn_to(self, page: QWidget) -> None:
        if self.current and page is not self.current:
            self.current.hide()
            self.current = page
            page.show()
