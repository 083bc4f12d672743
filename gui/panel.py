"""Every part of the window that shows the state is built on this class.

The State holds the open analysis: the user's table, settings and results. The tabs and the sidebar's sections are
panels, and each implements `redraw`. Hidden panels do no work, which keeps a change of settings quick.
"""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.analysis import Analysis
from engine.base.text import Text
from gui.dialogs.figure import ask_to_save_picture, copy_picture
from gui.state import State
from gui.widgets.chart_view import ChartView
from gui.widgets.wheel import keep_wheel_for_scrolling

NEEDS_COLUMNS = Text("Nothing to show yet. Choose the true class and a predicted or score column on the left.")
NEEDS_ROWS = Text("A typed matrix has counts, but no rows.")


class Panel(QWidget):
    """A panel redraws when the state changes or, if it is hidden then, when it is next shown."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._stale = True
        state.changed.connect(self.refresh)

    def redraw(self, analysis: Analysis) -> None:
        """Show the analysis. Each subclass says how."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Redraw now if the panel is visible, and else when it is next shown."""
        self._stale = not self.isVisible()
        if not self._stale and self.state.analysis:
            self.redraw(self.state.analysis)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.refresh()
        keep_wheel_for_scrolling(self)

    def chart_view(self) -> ChartView:
        """Return a new view for a chart, whose links open the figure dialog."""
        return ChartView(partial(copy_picture, self, self.state), partial(ask_to_save_picture, self, self.state))
