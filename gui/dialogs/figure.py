"""This dialog saves or copies one chart. Its words, size and kind are chosen beside a preview."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from engine.base.files import write_bytes
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Joined, Text
from engine.features.blocks import Chart
from engine.features.methods.facts import stamp
from engine.features.outputs.document import origin
from engine.report.folder import local_stem
from engine.report.fonts import missing_letters_warning
from engine.report.pictures import CM, READABLE_POINTS, compose, picture
from engine.report.rendering import dots_an_inch, render
from engine.settings import FigureChoices
from gui.dialogs.dialog import Dialog
from gui.dialogs.figure_form import KINDS, FigureForm
from gui.dialogs.figure_preview import Preview
from gui.runner import DRAWING, Runner
from gui.state import State
from gui.style import GAP, scaled
from gui.widgets.basics import button, column, row
from gui.widgets.file_dialogs import ask_to_save, show_problem
from gui.widgets.progress import ProgressStrip
from gui.widgets.reflow import VerticalScrollArea
from gui.widgets.signs import SignedLine

_PAUSE_MS = 250  # after the last key, before the preview is drawn again
_FORM_WIDTH = 390
_PREVIEW_PIXELS = 1100  # along the longer side


class FigureDialog(Dialog):
    """The dialog redraws its preview as the form changes. Enter copies if `copying` is set, and otherwise saves.

    A `stamped` chart may have two footers: the stamp, which states the settings behind it, and the origin, which names
    the data files. A chart that does not come from the open analysis has neither.
    """

    def __init__(self, parent: QWidget, state: State, chart: Chart, *, copying: bool, stamped: bool = True) -> None:
        super().__init__(parent.window(), Text("Figure"), 1000, 640)
        self._state = state
        self._chart = chart
        analysis = state.analysis
        self._stamp = stamp(analysis) if stamped and analysis else None
        # Only workers call this, since hashing a large file would stop the window.
        self._origin: Callable[[], Text | None] = partial(origin, analysis) if stamped and analysis else lambda: None
        # A chart that has no choices of its own starts with the look of the last one that was made.
        figures = dict(state.settings.figures)
        last = next(reversed(figures.values()), FigureChoices())
        chosen = figures.get(chart.key, last.but(wording=(), band=False))
        with DRAWING:
            labels = compose(chart, chosen, stamp=None, origin=None).labels
        self.form = FigureForm(chart, chosen, labels, has_footer=stamped)
        self.preview = Preview(Text("Preview"))
        self.size_note = SignedLine(role="faint")
        self.copy = button(Text("Copy"), self._copy, "primary" if copying else "")
        self.save = button(Text("Save…"), self._ask_to_save, "" if copying else "primary")
        side = VerticalScrollArea(self.form)
        side.setFixedWidth(max(scaled(_FORM_WIDTH), self.form.minimumSizeHint().width() + 3 * GAP))
        self._previewer = Runner(self, DRAWING)
        self._writer = Runner(self, DRAWING)
        self._writer.busy_changed.connect(self._busy_changed)
        buttons = row(
            (self.size_note, 1), ProgressStrip(self._writer), self.copy, self.save, button(Text("Cancel"), self.reject)
        )
        self.setLayout(column((row(side, (self.preview, 1)), 1), buttons, margin=12))
        (self.copy if copying else self.save).setDefault(True)
        self.pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self.pause.timeout.connect(self._draw_preview)
        self.form.changed.connect(self.pause.start)
        self._draw_preview()

    def done(self, result: int) -> None:
        self._previewer.drop()
        self._writer.drop()
        super().done(result)

    def _draw_preview(self) -> None:
        work = partial(_preview, self._chart, self.form.choices(), self._stamp)
        name_files = self._origin
        self._previewer.run(lambda _: work(name_files()), self._show, partial(show_problem, self))

    def _show(self, preview: tuple[bytes, Text, bool]) -> None:
        png, size_note, is_text_too_small = preview
        self.preview.show_picture(png)
        self.size_note.say(size_note, "warning" if is_text_too_small else None)

    def _busy_changed(self, busy: bool) -> None:
        for widget in (self.form, self.copy, self.save):
            widget.setEnabled(not busy)

    def _draw(self, choices: FigureChoices, use: Callable[[bytes], object]) -> None:
        """Draw the figure in the background, and hand its bytes to `use`."""
        draw = partial(picture, self._chart, choices, self._stamp)
        name_files = self._origin

        def work(_: Checkpoint) -> tuple[bytes, frozenset[str]]:
            drawn = draw(name_files())
            return drawn.content, drawn.missing_letters

        def done(drawn: tuple[bytes, frozenset[str]]) -> None:
            content, missing_letters = drawn
            try:
                use(content)
            except Problem as problem:
                show_problem(self, problem)
            else:
                self._finish(missing_letters)

        self._writer.run(work, done, partial(show_problem, self))

    def _copy(self) -> None:
        clipboard = QGuiApplication.clipboard()
        self._draw(self.form.choices().but(kind="png"), lambda png: clipboard.setImage(QImage.fromData(png)))

    def _ask_to_save(self) -> None:
        """Ask for a path, and save there. A known extension that the user types overrides the form's file type."""
        choices = self.form.choices()
        chart = self._chart

        def save(path: Path) -> None:
            suffix = path.suffix.lower().removeprefix(".")
            typed = "tiff" if suffix == "tif" else suffix
            self._draw(choices.but(kind=typed) if typed in KINDS else choices, partial(write_bytes, path))

        kinds = [(KINDS[choices.kind], f"*.{choices.kind}")]
        name = local_stem(chart.key, chart.plain_title or chart.title)
        ask_to_save(self, Text("Save the chart"), kinds, name, save, self._state.tables_read)

    def _finish(self, missing_letters: frozenset[str]) -> None:
        """Store any changed choices as the analysis's latest, warn of letters that the font lacks, and close."""
        settings = self._state.settings
        key = self._chart.key
        choices = self.form.choices()
        if choices != dict(settings.figures).get(key, FigureChoices()):
            others = (pair for pair in settings.figures if pair[0] != key)
            self._state.change(settings.but(figures=(*others, (key, choices))))
        if missing_letters:
            self._state.tell(missing_letters_warning(missing_letters))
        self.accept()


def _preview(chart: Chart, choices: FigureChoices, stamp: Text | None, origin: Text | None) -> tuple[bytes, Text, bool]:
    """Return a PNG for the screen, a note on the figure's size, and whether its text is too small to read."""
    composed = compose(chart, choices, stamp, origin)
    width, height = composed.centimetres
    dpi = dots_an_inch(composed.figure, choices.dpi, composed.scale)
    size = Text("{width} × {height} cm", width=round(width, 1), height=round(height, 1))
    dots = Text("{dpi:plain} dpi", dpi=dpi) if choices.kind in ("png", "tiff") else None
    text = Text("{size} pt text", size=round(composed.points, 1))
    small = Text("too small to read: make it wider") if round(composed.points, 1) < READABLE_POINTS else None
    screen_dpi = int(_PREVIEW_PIXELS * CM / max(width, height))  # CM is the centimetres in an inch
    png = render(composed.figure, "png", "", None, screen_dpi, composed.scale).content
    return png, Joined(size, dots, text, small, between=" · "), small is not None


def copy_picture(parent: QWidget, state: State, chart: Chart) -> None:
    """Open the figure dialog to copy a chart."""
    FigureDialog(parent, state, chart, copying=True).open()


def ask_to_save_picture(parent: QWidget, state: State, chart: Chart, *, stamped: bool = True) -> None:
    """Open the figure dialog to save a chart. A stamp names the open file, so a tree from elsewhere has none."""
    FigureDialog(parent, state, chart, copying=False, stamped=stamped).open()
