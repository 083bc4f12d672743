"""The table's header shows each column's role and summary, and takes the clicks and keys that set a role.

A role is what the analysis uses a column for, such as the true class or a score. A chip is a small button in a
heading that shows or sets a role. "Section" is Qt's word for a column of a header.

The table starts with columns that the application (Gabarito) adds, such as the line number. They take no role, and
their titles are `Text` objects, while the file's columns have plain `str` titles. A profile is the summary of a
column's values, and the set-up says which column has which role. A heading is active while hovered or selected.
"""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QToolTip

from engine.base.text import Joined, Text
from engine.data.guessing.profiles import ColumnProfiles
from engine.data.table import name_key
from engine.features.rows.columns import (
    ROLE_TITLES,
    gap_words,
    kind_words,
    likely_roles,
    open_roles,
    role_title,
    value_words,
)
from engine.settings import Setup
from engine.workflow.column_roles import roles_in
from gui.tabs.data.heading_painter import Chip, Heading, HeadingPainter
from gui.widgets.basics import accessible, tooltip

_HOW_TO_SELECT = Text("To give several columns a role at once, select them with Shift or Ctrl.")
_MENU_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space, Qt.Key.Key_Down)
_GRIP = 4  # the pixels at a column's edge by which it is resized


@dataclass(frozen=True)
class Columns:
    """This is all that the header shows."""

    titles: tuple[object, ...] = ()  # a Text for each of Gabarito's own columns, and then the file's names
    profiles: ColumnProfiles | None = None  # None for a header of names alone
    setup: Setup = Setup()  # noqa: RUF009 (it is frozen)
    is_editable: bool = False
    asks_for_roles: bool = False  # the analysis waits for a column's role


class RoleHeader(QHeaderView):
    """The header keeps its own selection, since Qt's would visit every row of a selected column."""

    role_picked = Signal(list, str)  # the columns' names, and their role
    menu_asked = Signal(list, QPoint)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.selected: set[int] = set()
        self._columns = Columns()
        self._roles = roles_in(Setup())
        self._hovered = -1
        self._pointer = QPoint(-1, -1)
        self._current = -1
        self._anchor = -1
        accessible(self, Text("The columns' roles"))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_columns(self, columns: Columns) -> None:
        """Show other columns or roles. The selection has served its purpose, but the keyboard keeps its column."""
        current = self._columns.titles[self._current] if self.hasFocus() and self._current >= 0 else None
        self._columns = columns
        self.select(columns.titles.index(current) if current in columns.titles else -1)
        self._roles = roles_in(columns.setup)
        self.setFixedHeight(HeadingPainter(self.font()).height(has_summary=columns.profiles is not None))
        self.viewport().update()

    def select(self, section: int) -> None:
        """Select one column alone, or with -1 none."""
        self.selected = {section} - {-1}
        self._current = section
        self._anchor = section
        self.viewport().update()

    def width_for(self, section: int) -> int:
        """Return the width that a column's heading needs, with every role that it may offer."""
        painter = HeadingPainter(self.font())
        return max(painter.width(self._heading(section, is_active=is_active)) for is_active in (False, True))

    def chips(self, section: int) -> list[tuple[Chip, QRect]]:
        """Return the chips that a column shows under the mouse, each with its place."""
        return HeadingPainter(self.font()).placed_chips(self._heading(section, is_active=True), self._rect(section))

    def sizeHint(self) -> QSize:
        return QSize(0, self.height())

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        if section < len(self._columns.titles):
            has_focus = self.hasFocus() and section == self._current
            heading = self._heading(section, is_active=section == self._hovered or section in self.selected)
            HeadingPainter(self.font()).paint(painter, rect, heading, self._pointer, has_focus=has_focus)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._pointer = event.position().toPoint()
        self._hovered = self.logicalIndexAt(self._pointer)
        is_on_chip = self._chip_at(self._pointer) is not None
        if is_on_chip:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.viewport().unsetCursor()
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Give a chip's role, open its menu, or select the column. Qt handles other buttons and the resizing edges."""
        at = event.position().toPoint()
        section = self.logicalIndexAt(at)
        is_on_grip = not self._rect(section).adjusted(_GRIP, 0, -_GRIP, 0).contains(at)
        if event.button() != Qt.MouseButton.LeftButton or is_on_grip or not self._takes_roles(section):
            super().mousePressEvent(event)
        elif (chip := self._chip_at(at)) is None:
            self._extend_to(section, event.modifiers())
        elif chip.role and not chip.opens_menu:
            self.role_picked.emit(self._names_with(section), chip.role)
        else:
            self._ask_for_menu(section)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        self._ask_for_menu(self.logicalIndexAt(event.pos()) if by_mouse else self._current)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and self._takes_roles(self._current + step):
            self._extend_to(self._current + step, event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.sectionEntered.emit(self._current)
        elif event.key() in _MENU_KEYS:
            self._ask_for_menu(self._current)
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn and self._current < 0:
            self.select(next(filter(self._takes_roles, range(self.count())), -1))
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hovered = -1
            self._pointer = QPoint(-1, -1)
            self.viewport().update()
        elif isinstance(event, QHelpEvent) and (section := self.logicalIndexAt(event.pos())) >= 0:
            QToolTip.showText(event.globalPos(), tooltip(self.description(section)), self)
            return True
        return super().viewportEvent(event)

    def description(self, section: int) -> Text:
        """Say all that a column's heading shows, with nothing cut short."""
        heading = self._heading(section, is_active=False)
        role = next((chip.title for chip in heading.chips if chip.role and chip.opens_menu), None)
        how = _HOW_TO_SELECT if self._takes_roles(section) else None
        profiles = self._columns.profiles
        column = profiles.table.find(heading.name) if profiles and not heading.is_own else None
        parts = (heading.name, column and column.description, role, heading.kind, heading.values, heading.gaps, how)
        return Joined(*filter(None, parts), between="\n")

    def _heading(self, section: int, *, is_active: bool) -> Heading:
        title = self._columns.titles[section]
        profiles = self._columns.profiles
        if not isinstance(title, str) or profiles is None:
            return Heading(str(title), is_own=not isinstance(title, str), has_summary=profiles is not None)
        profile = profiles.of(title)
        return Heading(
            title,
            chips=self._chips_of(title, is_active=is_active),
            kind=str(kind_words(profile)),
            values=str(value_words(profile)),
            gaps=str(gap_words(profile, is_sampled=profiles.is_sampled) or ""),
            histogram=profile.histogram,
            shares=profile.shares if profile.kind in ("labels", "grades") else (),
            is_selected=section in self.selected,
        )

    def _chips_of(self, name: str, *, is_active: bool) -> tuple[Chip, ...]:
        """Return a column's chips: its role if it has one, and else the roles that it is likely to take, or "Not used".

        The likely roles show while the heading is active. They also show unprompted if one of them belongs to no column
        yet, and either the analysis is waiting for roles or the only role offered is the score.
        """
        columns = self._columns
        assert columns.profiles
        if held := self._roles.get(name_key(name)):
            return (Chip(str(role_title(held)), held.role, opens_menu=True),)
        if not columns.is_editable:
            return ()
        offered = likely_roles(columns.profiles.of(name), columns.setup)
        offers_unfilled_role = not open_roles(columns.setup).isdisjoint(offered)
        if is_active or (offers_unfilled_role and (columns.asks_for_roles or offered == ("score",))):
            return (*(Chip(str(ROLE_TITLES[role]), role) for role in offered), Chip("", opens_menu=True))
        return (Chip(str(Text("Not used")), opens_menu=True),)

    def _rect(self, section: int) -> QRect:
        return QRect(self.sectionViewportPosition(section), 0, self.sectionSize(section), self.height())

    def _takes_roles(self, section: int) -> bool:
        """Tell whether roles can be edited and this is one of the file's columns."""
        titles = self._columns.titles
        return self._columns.is_editable and 0 <= section < len(titles) and isinstance(titles[section], str)

    def _chip_at(self, at: QPoint) -> Chip | None:
        section = self.logicalIndexAt(at)
        chips = self.chips(section) if self._takes_roles(section) else []
        return next((chip for chip, place in chips if place.contains(at)), None)

    def _extend_to(self, section: int, modifiers: Qt.KeyboardModifier) -> None:
        """Select as a list does: Shift takes the range from the anchor, Ctrl toggles, and a plain click takes one."""
        if modifiers & Qt.KeyboardModifier.ShiftModifier and self._anchor >= 0:
            self.selected = set(range(min(self._anchor, section), max(self._anchor, section) + 1))
        elif modifiers & Qt.KeyboardModifier.ControlModifier:
            self.selected ^= {section}
            self._anchor = section
        else:
            self.select(section)
        self._current = section
        self.viewport().update()

    def _names_with(self, section: int) -> list[str]:
        """Return a column's name, and then those of the others that are selected with it."""
        others = sorted(self.selected - {section}) if section in self.selected else []
        return [str(self._columns.titles[place]) for place in (section, *others)]

    def _ask_for_menu(self, section: int) -> None:
        if self._takes_roles(section):
            below_chips = self.chips(section)[0][1].bottomLeft()
            self.menu_asked.emit(self._names_with(section), self.viewport().mapToGlobal(below_chips))
