"""The empty window shows a place to drop a file, the recent files and the examples."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from engine.base.text import Text, shorten
from engine.workflow.examples import EXAMPLES, Example
from gui import preferences
from gui.files import Files
from gui.state import Action
from gui.style import scaled
from gui.widgets.basics import ElidedLabel, button, column, framed, label, row
from gui.widgets.signs import icon


class Welcome(QWidget):
    """This page stands in the window until an analysis is open, and whenever it is asked for."""

    def __init__(
        self, files: Files, type_matrices: Callable[[], None], plan: Callable[[], None], back: Action | None = None
    ) -> None:
        """Lay out the drop area above the lists.

        `type_matrices` and `plan` open the dialogs for typing a confusion matrix and for planning a study. `back` is
        the title and the slot of a button that leads to the analysis behind the page, if one is open.
        """
        super().__init__()
        self.setProperty("role", "clear")
        examples = [_example_entry(example, files) for example in EXAMPLES if not example.is_exercise]
        exercises = [_example_entry(example, files) for example in EXAMPLES if example.is_exercise]
        recent = [
            _entry(shorten(path.name, 36), path.parent, partial(files.open_path, path))
            for path in preferences.recent_files()[:4]
        ]
        lists = [_titled_card(Text("Examples"), examples), _titled_card(Text("For a class"), exercises)]
        if recent:
            lists.insert(0, _titled_card(Text("Recent files"), recent))
        page = framed(
            column((_drop_area(files, type_matrices, plan), 1), row(*((part, 1) for part in lists), gap=12), gap=12)
        )
        page.setMaximumSize(scaled(1080), scaled(600))
        way_back = [row(None, button(*back), None)] if back else []
        self.setLayout(column(None, *way_back, (row(None, (page, 100), None), 100), None, margin=16))


def _drop_area(files: Files, type_matrices: Callable[[], None], plan: Callable[[], None]) -> QFrame:
    title = label(Text("Drop a table here"), "title")
    about = label(
        Text(
            "A CSV file or a workbook with the true class and a prediction or a score in each row.\n"
            "Gabarito shows how good the classifier is, and what its mistakes cost."
        ),
        "faint",
    )
    sign = label()
    sign.setPixmap(icon("table").pixmap(scaled(40)))
    for centred in (sign, title, about):
        centred.setAlignment(Qt.AlignmentFlag.AlignCenter)
    open_file = button(Text("Open a file…"), files.ask_to_open, "primary")
    others = (
        button(Text("Paste a table"), files.paste, "link"),
        button(Text("Type a confusion matrix…"), type_matrices, "link"),
        button(Text("Plan a study…"), plan, "link"),
    )
    return framed(
        column(None, sign, title, about, row(None, open_file, None), row(None, *others, None), None, margin=12, gap=10),
        "drop",
    )


def _example_entry(example: Example, files: Files) -> QLayout:
    return _entry(example.title, example.about, partial(files.open_example, example))


def _entry(title: object, about: object, open_it: Callable[[], None]) -> QLayout:
    """Return a link with one faint line about it underneath."""
    note = ElidedLabel(about, "faint")
    return column(button(title, open_it, "link"), _indented(note), gap=0)


def _indented(note: QWidget) -> QLayout:
    line = row(note)
    line.setContentsMargins(5, 0, 0, 0)
    return line


def _titled_card(title: Text, entries: list[QLayout]) -> QFrame:
    return framed(column(_indented(label(title, "heading")), *entries, None, margin=12), "card")
