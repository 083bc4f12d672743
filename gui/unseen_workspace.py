"""A workspace is built here a part at a time, before it is shown.

To load and make all its tabs at once would stop the window for half a second. Widgets cannot be made on a worker, so
each turn of the event loop does one short step. A workspace that is wanted sooner gets at once what its first page
needs, and the other tabs in the turns that follow.
"""

from collections.abc import Iterator
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from gui.state import State
from gui.widgets.basics import scrolling

if TYPE_CHECKING:
    from gui.workspace import Workspace

# What `gui.workspace` imports, in portions. One that is missing from the list only makes the last step longer.
_PORTIONS = (
    "gui.panel",
    "gui.sidebar.costs",
    "gui.sidebar.setup",
    "gui.tabs.data.tab",
    "gui.tabs.overview.tab",
    "gui.tabs.cutoff.tab",
    "gui.tabs.compare",
    "gui.tabs.groups.tab",
    "gui.tabs.tree.controls",
    "gui.tabs.tree.tab",
)
_MS_BETWEEN_STEPS = 5


class UnseenWorkspace:
    """This starts to build a workspace, inside a hidden `page` that is a child of `parent`."""

    def __init__(self, state: State, parent: QWidget) -> None:
        self.page = scrolling(QWidget())
        self.page.setParent(parent)  # now, since a widget that changes its parent is styled all over again
        self.page.hide()
        self._first_steps = self._build(state)
        steps = chain(self._first_steps, self._build_the_rest())
        self._timer = QTimer(self.page, interval=_MS_BETWEEN_STEPS)
        self._timer.timeout.connect(lambda: next(steps, None))
        self._timer.start()

    def finish(self) -> "Workspace":
        """Do at once whatever is still needed to show the workspace, and return it."""
        for _ in self._first_steps:
            pass
        return self._workspace

    def _build(self, state: State) -> Iterator[None]:
        for name in _PORTIONS:
            import_module(name)
            yield
        from gui.workspace import Workspace

        self._workspace = Workspace(state)
        self.page.setWidget(self._workspace)
        yield
        yield from self._workspace.assemble()

    def _build_the_rest(self) -> Iterator[None]:
        yield from self._workspace.build_other_tabs()
        self._timer.stop()
