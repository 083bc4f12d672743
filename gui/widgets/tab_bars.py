"""These helpers make Qt's tab bars fit a narrow window, and dim the tabs that do not apply.

The style sheet gives less padding to a bar whose "narrow" property is set.
"""

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QTabBar, QTabWidget, QWidget

from engine.base.text import Text
from gui.style import dimmed, scaled
from gui.widgets.basics import row, tooltip
from gui.widgets.drop_down import DropDown

_ROOMY_TABS = 700


def set_compact(bar: QTabBar, *, narrow: bool) -> None:
    """Close up the titles of a narrow bar, or space them out again."""
    if narrow != bool(bar.property("narrow")):
        bar.setProperty("narrow", narrow)
        bar.setStyleSheet(" " if narrow else "")  # makes Qt measure the titles again


def dim_tab(bar: QTabBar, place: int, reason: Text | None) -> None:
    """Dim a tab that cannot apply, and say why in its tooltip. It can still be opened, and its page says why too."""
    tip = tooltip(reason)
    if tip != bar.tabToolTip(place):
        bar.setTabToolTip(place, tip)
        bar.setTabTextColor(place, QColor(dimmed()) if reason else QColor())


class FittedTabs(QTabWidget):
    """These tabs are as tall as the page on show needs. Qt would make room for the tallest, and scroll for nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.currentChanged.connect(self.updateGeometry)

    def resizeEvent(self, event: QResizeEvent) -> None:
        set_compact(self.tabBar(), narrow=self.width() < scaled(_ROOMY_TABS))
        super().resizeEvent(event)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        page = self.currentWidget()
        bar = self.tabBar()
        needed = max(page.heightForWidth(width), page.minimumSizeHint().height()) if page else 0
        return needed + (0 if bar.isHidden() else bar.sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def sizeHint(self) -> QSize:
        return QSize(0, 0)


class TabsOrList(QWidget):
    """This bar of tabs becomes a drop-down list where its titles have no room."""

    def __init__(self, bar: QTabBar, name: Text) -> None:
        super().__init__()
        self._bar = bar
        bar.setAccessibleName(str(name))
        self.list = DropDown(name, [(at, bar.tabText(at).replace("&&", "&")) for at in range(bar.count())])
        self.list.hide()
        self.list.picked.connect(bar.setCurrentIndex)
        bar.currentChanged.connect(self.list.select)
        self.setLayout(row(bar, self.list, None, gap=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        fits = self._bar.sizeHint().width() <= self.width()
        self._bar.setVisible(fits)
        self.list.setVisible(not fits)
