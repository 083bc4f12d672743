"""The way from a chart in the window to the figure dialog."""

from PySide6.QtWidgets import QWidget

from engine.features.blocks import Chart
from gui.dialogs.figure import FigureDialog
from gui.state import State


def copy_picture(parent: QWidget, state: State, chart: Chart) -> None:
    FigureDialog(parent, state, chart, copying=True).open()


def ask_to_save_picture(parent: QWidget, state: State, chart: Chart, stamped: bool = True) -> None:
    """A stamp names the open file and its set-up, so it does not suit a tree that came from elsewhere."""
    FigureDialog(parent, state, chart, copying=False, stamped=stamped).open()
