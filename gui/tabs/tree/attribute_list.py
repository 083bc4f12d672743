"""Here the user ticks the columns that a tree may ask about, and the numbers to take as categories.

An attribute is a predictor column of the decision tree, and the target is the column that it predicts. Each row has a
name to tick and the column's kind. A kind's `unfit` is the reason, if any, to leave the column out by default: it looks
like an identifier or dates, is marked as a remark ("meta"), or holds counts or subjects ("role", never usable). The
settings list the user's exceptions as `ignored` and `included`. `name_key` normalises names for comparison.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from engine.base.text import Plural, Text, shorten
from engine.data.table import Table, name_key
from engine.models.training_data import AttributeKind, column_kinds
from engine.settings import Setup, TreeSettings
from gui.style import theme
from gui.widgets.basics import button, column, label, row, tooltip
from gui.widgets.memo import Memo
from gui.widgets.progress import AsyncPage

Change = Callable[[TreeSettings], TreeSettings]
_NAME = 0
_KIND = 1
_TICKED = Qt.CheckState.Checked
_UNTICKED = Qt.CheckState.Unchecked


class AttributeList(QWidget):
    """The list learns each column's kind in the background, and emits each tick as a change to the tree's settings."""

    changed = Signal(object)  # a Change

    def __init__(self) -> None:
        super().__init__()
        self._kinds: dict[str, AttributeKind] = {}
        self._kinds_memo = Memo[None]()
        self._settings: TreeSettings | None = None
        self.list = QTableWidget(0, 2)
        self.list.setAccessibleName(str(Text("Attributes")))
        # In a dark theme Qt draws an empty tick box with no outline.
        self.list.setStyleSheet(f"::indicator:unchecked {{ border: 1px solid {theme().faint}; }}")
        self.list.setShowGrid(False)
        self.list.setWordWrap(False)
        self.list.setTabKeyNavigation(False)
        self.list.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.list.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.list.horizontalHeader().setSectionResizeMode(_KIND, QHeaderView.ResizeMode.ResizeToContents)
        self.list.verticalHeader().setMinimumSectionSize(self.fontMetrics().height())
        self.list.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        self.list.horizontalHeader().hide()
        self.list.verticalHeader().hide()
        self.list.itemChanged.connect(self._ticked)
        self._async_page = AsyncPage(self.list)
        self._async_page.setFixedHeight(6 * self.list.verticalHeader().defaultSectionSize() + 2)
        every = button(Text("Tick all"), self._tick_all, "link")
        self.only = button(Text("Only the selected"), self._tick_selected, "link")
        links = row(every, self.only, None, gap=2)
        self.setLayout(column(label(Text("Attributes"), "heading"), self._async_page, links, gap=2))

    def show_columns(self, table: Table, settings: TreeSettings, setup: Setup) -> None:
        self._settings = settings
        if self._kinds_memo.changed(table, settings.target, settings.attribute_rules, setup):
            self._async_page.compute(partial(column_kinds, table, settings, setup), self._fill)
        else:
            self._show_ticks()

    def _fill(self, kinds: dict[str, AttributeKind]) -> None:
        assert self._settings
        self._kinds = kinds
        with QSignalBlocker(self.list):
            self.list.setRowCount(len(kinds))
            for place, (name, kind) in enumerate(kinds.items()):
                is_target = name_key(name) == name_key(self._settings.target)
                title = Text("{name} (the target)", name=name) if is_target else name
                self.list.setItem(place, _NAME, _item(title, title, tickable=not is_target and kind.unfit != "role"))
                self.list.setItem(place, _KIND, _kind_item(kind))
        self._show_ticks()

    def _show_ticks(self) -> None:
        """Tick each column that is not ignored, and is either usable by default or included by the user."""
        assert self._settings
        ignored, included, categorical = (
            set(map(name_key, names))
            for names in (self._settings.ignored, self._settings.included, self._settings.as_categories)
        )
        with QSignalBlocker(self.list):
            for place, (name, kind) in enumerate(self._kinds.items()):
                key = name_key(name)
                used = key not in ignored and (key in included or not kind.unfit)
                for part, ticked in ((_NAME, used), (_KIND, key in categorical)):
                    item = self.list.item(place, part)
                    if item and item.flags() & Qt.ItemFlag.ItemIsUserCheckable:
                        item.setCheckState(_TICKED if ticked else _UNTICKED)

    def _ticked(self, item: QTableWidgetItem) -> None:
        name = list(self._kinds)[item.row()]
        ticked = item.checkState() == _TICKED
        if item.column() == _NAME:
            self.changed.emit(lambda settings: settings.using(name, used=ticked))
        else:
            self.changed.emit(lambda settings: settings.taking(name, as_categories=ticked))

    def _tick_all(self) -> None:
        """Undo the user's unticking. Columns that are left out by default are not ticked by this."""
        self.changed.emit(lambda settings: settings.but(ignored=()))

    def _tick_selected(self) -> None:
        if selected := {index.row() for index in self.list.selectedIndexes()}:
            names = list(self._kinds)
            kept = tuple(name for place, name in enumerate(names) if place in selected)
            others = tuple(name for place, name in enumerate(names) if place not in selected)
            self.changed.emit(lambda settings: settings.but(ignored=others, included=kept))


def _kind_item(kind: AttributeKind) -> QTableWidgetItem:
    """Return the cell that says why a column is left out, offers numbers as categories, or counts its categories."""
    if kind.unfit == "role":
        tip = Text("It counts the cases or names the subjects, so it is never an attribute.")
        return _item(Text("count or subject"), tip, tickable=False)
    if kind.unfit == "meta":
        tip = Text("The file marks it as a remark about each row, so it is left out unless you tick it.")
        return _item(Text("marked as meta"), tip, tickable=False)
    if kind.unfit == "dates":
        tip = Text("New cases will have other dates, so it is left out unless you tick it.")
        return _item(Text("dates"), tip, tickable=False)
    if kind.unfit:
        tip = Text("Its values mostly differ, so it is left out unless you tick it.")
        return _item(Text("an identifier?"), tip, tickable=False)
    if kind.is_number:
        tip = Text("A number is split in two at a threshold. Tick this to give each value a branch instead.")
        return _item(Text("as categories"), tip, tickable=True)
    return _item(Plural("{n} category", "{n} categories", kind.values), None, tickable=False)


def _item(title: object, tip: object, *, tickable: bool) -> QTableWidgetItem:
    item = QTableWidgetItem(shorten(str(title)))
    item.setToolTip(tooltip(tip))
    flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
    item.setFlags(flags | Qt.ItemFlag.ItemIsUserCheckable if tickable else flags)
    return item
