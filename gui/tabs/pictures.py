"""These lead from a chart in the window to the figure dialog."""

from PySide6.QtWidgets import QWidget

from engine.features.blocks import Chart
from gui.dialogs.figure import FigureDialog
from gui.state import State


def copy_picture(parent: QWidget, state: State, chart: Chart) -> None:
    """Open the figure dialog to copy a chart."""
    FigureDialog(parent, state, chart, copying=True).open()


def ask_to_save_picture(parent: QWidget, state: State, chart: Chart, *, stamped: bool = True) -> None:
    """Open the figure dialog to save a chart. A stamp names the open file, so a tree from elsewhere has none."""
    FigureDialog(parent, state, chart, copying=False, stamped=stamped).open()
