"""Opening, reloading and saving: the ways in which an analysis comes and goes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from engine import opening
from engine.examples import Example
from engine.problems import Problem
from engine.progress import Checkpoint
from engine.settings import ReadOptions, Settings, TypedMatrices
from engine.text import Text
from gui import preferences
from gui.runner import Runner
from gui.state import State
from gui.widgets.file_dialogs import TABLES, ask_to_open, ask_to_save

if TYPE_CHECKING:
    from engine.analysis import Analysis, Inputs

_SAVED = (Text("Gabarito analysis"), "*.gabarito")
Work = Callable[[Checkpoint], "Analysis"]


class Files(QObject):
    def __init__(self, state: State, window: QWidget) -> None:
        super().__init__(window)
        self._state, self._window = state, window
        self._untouched: Settings | None = None  # the settings that the open file got unasked
        self.put_aside: tuple[Inputs, Settings] | None = None  # the last unsaved analysis that another replaced
        self.saver = Runner(self)

    def ask_to_open(self) -> None:
        both = (Text("Tables and analyses"), f"{TABLES[1]} {_SAVED[1]}")
        ask_to_open(self._window, Text("Open"), [both], self.open_path)

    def open_path(self, path: Path, reading: ReadOptions | None = None) -> None:
        earlier = self._earlier()

        def opened(analysis: "Analysis") -> None:
            preferences.add_recent_file(path)
            if analysis.inputs.source is None or analysis.inputs.source.path is None:
                self._untouched = None
                self._state.mark_stored(analysis, path)

        self._open(lambda c: opening.open_file(path, c, earlier, reading), opened, partial(self._refused, path))

    def open_example(self, example: Example) -> None:
        def opened(_: "Analysis") -> None:
            self._state.tell(example.credit)
            if example.for_tree:
                self._state.asked_for.emit("tree")

        self._open(lambda checkpoint: opening.open_example(example, checkpoint), opened)

    def paste(self) -> None:
        text, earlier = QGuiApplication.clipboard().text(), self._earlier()
        self._open(lambda checkpoint: opening.open_pasted(text, checkpoint, earlier), self._nowhere_stored)

    def open_typed(self, typed: TypedMatrices) -> None:
        self._open(lambda _: opening.open_typed(typed), self._nowhere_stored)

    def restore(self, work: Work) -> None:
        """Bring back work that was never saved."""
        self._open(work, self._nowhere_stored)

    def reload(self) -> None:
        inputs, settings, saved_path = self._state.inputs, self._state.settings, self._state.saved_path
        was_unsaved = self._state.unsaved

        def reloaded(analysis: "Analysis") -> None:
            self._state.mark_stored(None if was_unsaved or saved_path else analysis, saved_path)
            self._state.tell(Text("The file was read again, with the same set-up."))

        self._state.open(lambda checkpoint: opening.reopen(inputs, settings, checkpoint), reloaded)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._state.saved_path:
            self.save_to(self._state.saved_path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        source = self._state.inputs.source
        name = source.path.stem if source and source.path else str(Text("analysis"))
        ask_to_save(
            self._window, Text("Save the analysis"), [_SAVED], f"{name}.gabarito", partial(self.save_to, then=then)
        )

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        from engine.storage.saved_analysis import save_analysis

        analysis = self._state.analysis
        assert analysis

        def saved(_: None) -> None:
            preferences.add_recent_file(path)
            if self._state.inputs.source is analysis.inputs.source:
                self._state.mark_stored(analysis, path)
            self._state.tell(Text("Saved as {path}.", path=str(path)))
            if then:
                then()

        self.saver.run(partial(save_analysis, analysis, path), saved, self._state.refuse)

    def _earlier(self) -> "Analysis | None":
        """The open analysis, if it has settings worth handing on to a file with the same columns."""
        analysis = self._state.analysis
        return analysis if analysis and analysis.settings != self._untouched else None

    def _open(
        self, work: Work, then: Callable[["Analysis"], None], failed: Callable[[Problem], None] | None = None
    ) -> None:
        state = self._state
        unsaved = (state.inputs, state.settings) if state.unsaved else self.put_aside

        def opened(analysis: "Analysis") -> None:
            self._untouched = None if analysis.inherited else analysis.settings
            then(analysis)
            if not analysis.inherited:
                self.put_aside = None if unsaved == (analysis.inputs, analysis.settings) else unsaved
            if analysis.inherited:
                text = Text("This file has the same columns as the last, so its set-up and costs were kept.")
                state.tell(text, (Text("Start afresh"), partial(self._start_afresh, analysis.inputs)))
            elif self.put_aside:
                source = self.put_aside[0].source
                text = Text(
                    "The analysis of {name:q} has unsaved changes.",
                    name=source.name if source else Text("Typed matrices"),
                )
                state.tell(text, (Text("Go back to it"), self.go_back))

        state.open(work, opened, failed)

    def _start_afresh(self, inputs: "Inputs") -> None:
        self._open(lambda checkpoint: opening.open_afresh(inputs, checkpoint), lambda _: None)

    def go_back(self) -> None:
        assert self.put_aside
        inputs, settings = self.put_aside
        self.restore(lambda checkpoint: opening.resume(inputs, settings, checkpoint))

    def _nowhere_stored(self, _: "Analysis") -> None:
        self._untouched = None
        self._state.mark_stored(None)

    def _refused(self, path: Path, problem: Problem) -> None:
        from gui.dialogs.reading import read_another_way

        other_way = partial(read_another_way, self._window, path, problem, partial(self.open_path, path))
        self._state.refuse(problem, (Text("Read it another way"), other_way) if problem.place == "reading" else None)
