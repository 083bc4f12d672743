"""Copying or saving one chart, as it would look in the report."""

from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from engine.files import write_bytes
from engine.present.blocks import Chart
from engine.present.sections.document import origin
from engine.present.sections.facts import stamp
from engine.report.fonts import missing_letters_warning
from engine.report.pictures import Kind, picture
from engine.text import Text
from gui.state import State
from gui.widgets.file_dialogs import ask_to_save

_KINDS = ((Text("PNG picture"), "*.png"), (Text("SVG drawing"), "*.svg"))


def copy_picture(state: State, chart: Chart) -> None:
    QGuiApplication.clipboard().setImage(QImage.fromData(_drawn(state, chart, "png", stamped=True)))


def ask_to_save_picture(parent: QWidget, state: State, chart: Chart, stamped: bool = True) -> None:
    """A stamp names the open file and its set-up, so it does not suit a tree that came from elsewhere."""

    def save(path: Path) -> None:
        write_bytes(path, _drawn(state, chart, "svg" if path.suffix.lower() == ".svg" else "png", stamped))

    ask_to_save(parent, Text("Save the chart"), _KINDS, chart.key, save, state.inputs.paths)


def _drawn(state: State, chart: Chart, kind: Kind, stamped: bool) -> bytes:
    footers = (stamp(state.analysis), origin(state.analysis)) if stamped and state.analysis else ()
    drawn = picture(chart, kind, *footers)
    if drawn.missing_letters:
        state.tell(missing_letters_warning(drawn.missing_letters))
    return drawn.content
