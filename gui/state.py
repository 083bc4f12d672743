"""The only mutable state: the open analysis, the settings asked for, and their history.

The engine's heavy modules are imported on first use, so that the empty window opens at once.
"""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from engine.findings import Remedy
from engine.problems import Problem
from engine.progress import Checkpoint
from engine.settings import Settings
from engine.text import Text
from gui.runner import Runner

if TYPE_CHECKING:
    from engine.analysis import Analysis, Inputs
    from engine.evaluation.model_result import ModelResult
    from engine.evaluation.result import Evaluation
    from engine.suggestions import Suggestions
    from engine.tree.tree import Tree

    Step = tuple[Inputs, Settings]

Action = tuple[Text, Callable[[], object]]
_MOST_UNDO_STEPS = 200


@dataclass(frozen=True)
class Message:
    """Shown in a strip above the work, which stays as it was."""

    text: Text
    is_problem: bool = False
    action: Action | None = None


def load_libraries() -> None:
    """On a worker, so that the window's own thread finds them loaded when it first shows a result."""
    for name in ("engine.suggestions", "engine.present.sections.contents", "matplotlib.backends.backend_agg"):
        importlib.import_module(name)


class State(QObject):
    """Empty while `analysis` is None, working while `runner.busy`, and failed while a problem is told."""

    changed = Signal()  # redraw from `analysis`
    opened = Signal()  # another analysis took the place of the last; follows `changed`
    stored = Signal()  # `unsaved` may have changed, with nothing to redraw
    dragging_changed = Signal(bool)  # the mouse took hold of the cut-off, or let it go
    message_changed = Signal(object)  # a Message, or None to clear it
    asked_for = Signal(object)  # a Place, or a RowFilter, for the window to bring forward

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self.runner.cancelled.connect(self._fall_back)
        self.analysis: Analysis | None = None
        self.suggestions: Suggestions | None = None
        self.saved_path: Path | None = None
        self.opened_tree: tuple[Tree, str] | None = None  # a saved tree and its file's name; not in the analysis
        self._stored: Step | None = None  # what could be had again without the user's work
        self._wanted: Step | None = None
        self._opening = False
        self._undo: list[Step] = []
        self._redo: list[Step] = []
        self._gesture: object = None

    @property
    def settings(self) -> Settings:
        """The newest settings asked for; build each change on these."""
        return self._wanted[1] if self._wanted else Settings()

    @property
    def inputs(self) -> "Inputs":
        assert self._wanted
        return self._wanted[0]

    @property
    def evaluation(self) -> "Evaluation | None":
        return self.analysis.evaluation if self.analysis else None

    @property
    def shown(self) -> "ModelResult | None":
        return self.evaluation.shown if self.evaluation else None

    @property
    def unsaved(self) -> bool:
        return self._wanted != self._stored

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def open(
        self,
        work: "Callable[[Checkpoint], Analysis]",
        then: "Callable[[Analysis], None] | None" = None,
        failed: Callable[[Problem], None] | None = None,
    ) -> None:
        """Put another analysis in the place of the open one, if `work` succeeds."""

        def done(analysis: "Analysis") -> None:
            self._undo, self._redo, self._gesture, self.saved_path = [], [], None, None
            self._stored = self._wanted
            self.message_changed.emit(None)
            if then:
                then(analysis)
            self.changed.emit()
            self.opened.emit()

        self._fall_back()
        self._opening = True
        self._run(work, done, failed)

    def change(self, settings: Settings, inputs: "Inputs | None" = None, gesture: object = None) -> None:
        """Changes in a row that name the same `gesture`, as in one drag, are undone as one."""
        if self._wanted is None or self._opening:
            self.changed.emit()
            return
        step = (inputs or self.inputs, settings)
        if step == self._wanted:
            self.changed.emit()
            return
        if gesture is None or gesture != self._gesture:
            self._undo = [*self._undo[1 - _MOST_UNDO_STEPS :], self._wanted]
        self._redo, self._gesture = [], gesture
        self._go_to(step)

    def set_dragging(self, held: bool) -> None:
        self._gesture = None
        self.dragging_changed.emit(held)

    def undo(self) -> None:
        self._retrace(self._undo, self._redo)

    def redo(self) -> None:
        self._retrace(self._redo, self._undo)

    def follow(self, remedy: Remedy) -> None:
        if callable(remedy.does):
            self.change(remedy.does(self.settings))
        else:
            self.asked_for.emit(remedy.does)

    def mark_stored(self, analysis: "Analysis | None", path: Path | None = None) -> None:
        """Say what is safe on disk; None when nothing of the open analysis is."""
        self._stored, self.saved_path = _step_of(analysis), path
        self.stored.emit()

    def tell(self, text: Text, action: Action | None = None) -> None:
        self.message_changed.emit(Message(text, action=action))

    def refuse(self, problem: Problem, action: Action | None = None) -> None:
        self.message_changed.emit(Message(problem.text, True, action))

    def _retrace(self, source: "list[Step]", target: "list[Step]") -> None:
        if source and self._wanted and not self._opening:
            target.append(self._wanted)
            self._gesture = None
            self._go_to(source.pop())

    def _go_to(self, step: "Step") -> None:
        from engine.analysis import analyse, is_instant

        previous = self.analysis
        assert previous
        self._wanted = step
        self.message_changed.emit(None)
        if step[0] is previous.inputs and is_instant(previous, step[1]):
            self.runner.drop()
            self.analysis = analyse(*step, previous)
            self.changed.emit()
        else:
            self._run(lambda checkpoint: analyse(*step, previous, checkpoint), lambda _: self.changed.emit())

    def _run(
        self,
        work: "Callable[[Checkpoint], Analysis]",
        done: "Callable[[Analysis], None]",
        failed: Callable[[Problem], None] | None = None,
    ) -> None:
        earlier = self.suggestions

        def ready_to_show(checkpoint: Checkpoint) -> "tuple[Analysis, Suggestions]":
            from engine.suggestions import suggest

            analysis = work(checkpoint)
            load_libraries()
            if analysis.evaluation:
                analysis.evaluation.count_ahead(checkpoint)
            return analysis, suggest(analysis, earlier)

        def arrived(result: "tuple[Analysis, Suggestions]") -> None:
            self.analysis, self.suggestions = result
            self._opening = False
            self._wanted = _step_of(self.analysis)
            done(self.analysis)

        def refused(problem: Problem) -> None:
            self._fall_back()
            (failed or self.refuse)(problem)

        self.runner.run(ready_to_show, arrived, refused)

    def _fall_back(self) -> None:
        """After a refusal or a cancel, the settings are again those of the numbers on show."""
        self._opening = False
        shown = _step_of(self.analysis)
        if self._wanted == shown:
            return
        if shown in self._undo:
            del self._undo[len(self._undo) - 1 - self._undo[::-1].index(shown) :]
        self._wanted, self._redo, self._gesture = shown, [], None
        self.changed.emit()


def _step_of(analysis: "Analysis | None") -> "Step | None":
    return (analysis.inputs, analysis.settings) if analysis else None
