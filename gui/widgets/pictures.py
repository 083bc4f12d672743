"""Copying or saving one chart, as it would look in the report."""

from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from engine.files import write_bytes
from engine.present.blocks import Chart
from engine.report.pictures import picture_bytes
from engine.text import Text
from gui.widgets.file_dialogs import ask_to_save

_KINDS = ((Text("PNG picture"), "*.png"), (Text("SVG drawing"), "*.svg"))


def copy_picture(chart: Chart, footer: Text | None) -> None:
    QGuiApplication.clipboard().setImage(QImage.fromData(picture_bytes(chart, "png", footer)))


def ask_to_save_picture(parent: QWidget, chart: Chart, footer: Text | None) -> None:
    def save(path: Path) -> None:
        write_bytes(path, picture_bytes(chart, "svg" if path.suffix.lower() == ".svg" else "png", footer))

    ask_to_save(parent, Text("Save the chart"), _KINDS, chart.key, save)
