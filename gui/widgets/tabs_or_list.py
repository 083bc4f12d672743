"""A bar of tabs that becomes a drop-down list where its titles have no room."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QTabBar, QWidget

from engine.base.text import Text
from gui.widgets.basics import row
from gui.widgets.drop_down import DropDown


class TabsOrList(QWidget):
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
