"""The window's state is the open analysis, the settings that were asked for, and their history.

A step is a pair of inputs and settings, and undo and redo move between steps. While a step is being computed,
`settings` is already the new one and `analysis` is still the old one. If it is refused or cancelled, the settings
and the history go back to those of `analysis`.

Every panel reads this one object and asks it for changes. The inputs are the files, the settings are the user's
choices, and the analysis is the result of both. A step is "refused" when the engine raises a Problem, which is an error
worded for the user. Slow work runs in the background on `runner`, and calls its Checkpoint to report progress and to be
cancelled. Suggestions are the unused columns that could be offered as further models or as groups.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal

from engine.base.findings import Remedy
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.storage.saved_file import SavedFile
from gui import preferences
from gui.preload import load_libraries
from gui.runner import Runner

if TYPE_CHECKING:
    from engine.analysis import Analysis, Inputs
    from engine.evaluation.model_result import ModelResult
    from engine.evaluation.result import Evaluation
    from engine.models.tree.tree import Tree
    from engine.settings import Settings
    from engine.workflow.suggestions import Suggestions

    Step = tuple[Inputs, Settings]
    History = tuple[Step, ...]
    Result = tuple[Analysis, Suggestions]

T = TypeVar("T")
Action = tuple[Text, Callable[[], object]]
_MOST_UNDO_STEPS = 200


@dataclass(frozen=True)
class Message:
    """A message is shown in a strip above the work, which stays as it was."""

    text: Text
    _: KW_ONLY
    is_problem: bool = False
    action: Action | None = None
    other_action: Action | None = None


class State(QObject):
    """This holds the open analysis, computes each change to it, and signals the panels to redraw."""

    changed = Signal()  # redraw from `analysis`
    opened = Signal()  # another analysis took the place of the last; follows `changed`
    stored = Signal()  # `unsaved` may have changed, with nothing to redraw
    dragging_changed = Signal(bool)  # the mouse took hold of the cut-off, or let it go
    message_changed = Signal(object)  # a Message, or None to clear it
    asked_for = Signal(object)  # a Place, a RowFilter, a Doubt or a refused file's Path, to bring forward
    asked_to_write = Signal(object, object)  # a path, and what writes it on a worker

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self.runner.cancelled.connect(self._fall_back)
        self.analysis: Analysis | None = None
        self.suggestions: Suggestions | None = None
        self.saved_file: SavedFile | None = None
        self.applied_file: Path | None = None  # the table that a tree is applied to
        self.opening = False  # another analysis is being read, and the open one takes no changes
        self.opened_tree: tuple[Tree, str] | None = None  # a saved tree and its file's name; not in the analysis
        self._stored: Step | None = None  # the step last opened or saved
        self._wanted: Step | None = None  # the newest step asked for, which may still be computing
        self._undo: History = ()
        self._redo: History = ()
        self._shown_history: tuple[History, History] = ((), ())  # as it was when the numbers on show arrived
        self._waiting: list[Callable[[], object]] = []
        self._reads_started = 0  # counts the reads, so that an outdated one can be ignored
        self._gesture: object = None  # identifies the drag or edit whose changes share one undo step

    @property
    def settings(self) -> Settings:
        """Return the newest settings that were asked for. Build each change on these."""
        if self._wanted:
            return self._wanted[1]
        from engine.settings import Settings  # which the empty window does not load

        return Settings()

    @property
    def inputs(self) -> Inputs:
        assert self._wanted
        return self._wanted[0]

    @property
    def evaluation(self) -> Evaluation | None:
        return self.analysis.evaluation if self.analysis else None

    @property
    def shown(self) -> ModelResult | None:
        """Return the result of the model that the tabs show, of the several that may be judged."""
        return self.evaluation.shown if self.evaluation else None

    @property
    def is_exercise_unsolved(self) -> bool:
        """Whether the tree is set as a student's exercise that is not yet checked, so results would give it away."""
        fitted = self.analysis.tree if self.analysis and self.evaluation else None
        attempt = fitted.settings.attempt if fitted else None
        if fitted is None or attempt is None or attempt.is_checked:
            return False
        from engine.features.tree.exercise import suits_an_exercise  # the window opens without the trees' code

        return suits_an_exercise(fitted)

    @property
    def name(self) -> str | Text:
        source = self.analysis and self.analysis.inputs.source
        return self.saved_file.path.name if self.saved_file else source.name if source else Text("Typed matrices")

    @property
    def tables_read(self) -> list[Path | None]:
        """Return the files that no save or export may replace."""
        return [*(self.inputs.paths if self._wanted else ()), self.applied_file]

    @property
    def unsaved(self) -> bool:
        return self._wanted != self._stored

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def undo_step(self) -> Step | None:
        """Return what an undo would bring back. Its identity marks this place in the history."""
        return self._undo[-1] if self._undo else None

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def open(
        self,
        work: Callable[[Checkpoint], Analysis],
        then: Callable[[Analysis], None] | None = None,
        failed: Callable[[Problem], None] | None = None,
        permit: Callable[[Analysis, Callable[[], None]], None] = lambda _, go_on: go_on(),
    ) -> None:
        """Run `work` in the background, and make its analysis the open one, with an empty history.

        `permit` is given the new analysis and a callback, and calls that to allow the replacement, perhaps after asking
        the user. `then` runs just before the redraw. `failed` replaces the usual message for a Problem.
        """

        def take_its_place(result: Result) -> None:
            if read_number != self._reads_started:
                return
            self.runner.drop()
            self._undo = ()
            self._redo = ()
            self._gesture = None
            self._waiting = []
            analysis = self._adopt_result((_in_remembered_field(result[0]), result[1]))
            self._stored = self._wanted
            self.saved_file = None
            self.applied_file = None
            self.message_changed.emit(None)
            if then:
                then(analysis)
            self.changed.emit()
            self.opened.emit()

        def ready(result: Result) -> None:
            permit(result[0], lambda: take_its_place(result))

        self.read(self._ready_to_show(work), ready, failed)
        read_number = self._reads_started

    def revise(self, work: Callable[[Checkpoint], Analysis], then: Callable[[Analysis], None]) -> None:
        """Make what `work` returns the next step of the open analysis, which an undo takes back."""

        def ready(result: Result) -> None:
            if _step_of(result[0]) != self._wanted:
                self._add_step(gesture=None)
            self._computed(result)
            then(result[0])

        self.read(self._ready_to_show(work), ready)

    def read(
        self,
        work: Callable[[Checkpoint], T],
        done: Callable[[T], None],
        failed: Callable[[Problem], None] | None = None,
    ) -> None:
        """Read another file, while the open analysis takes no changes. It outdates any that was read before."""

        def ready(result: T) -> None:
            self.opening = False
            done(result)

        self._reads_started += 1
        self._fall_back()
        self.opening = True
        self._run(work, ready, failed)

    def when_computed(self, then: Callable[[], object]) -> None:
        """Call `then` once `analysis` has the newest settings, or never, if they are refused or cancelled."""
        if self._wanted == _step_of(self.analysis):
            then()
        elif then not in self._waiting:
            self._waiting.append(then)

    def change(self, settings: Settings, inputs: Inputs | None = None, gesture: object = None) -> None:
        """Ask for new settings. Changes in a row that name the same `gesture`, as in one drag, are undone as one."""
        if self._wanted is None or self.opening:
            self.changed.emit()
            return
        step = (inputs or self.inputs, settings)
        if step == self._wanted:
            self.changed.emit()
            return
        self._add_step(gesture)
        self._go_to(step)

    def set_dragging(self, held: bool) -> None:
        self._gesture = None
        self.dragging_changed.emit(held)

    def undo(self) -> None:
        if self._undo and self._wanted and not self.opening:
            self._move_in_history(self._undo[:-1], self._undo[-1], (*self._redo, self._wanted))

    def redo(self) -> None:
        if self._redo and self._wanted and not self.opening:
            self._move_in_history((*self._undo, self._wanted), self._redo[-1], self._redo[:-1])

    def follow(self, remedy: Remedy) -> None:
        """Act on a remedy, the fix offered beside a warning. It changes the settings or names a place to go to.

        A change that turns on stacking (one row for each model and case) yields several models, so Compare is opened.
        """
        if callable(remedy.does):
            before = self.settings
            settings = remedy.does(self.settings)
            self.change(settings)
            if settings.preparation.stacking and not before.preparation.stacking:
                self.asked_for.emit("compare")
            elif remedy.then:
                self.asked_for.emit(remedy.then)
        else:
            self.asked_for.emit(remedy.does)

    def is_stored(self, analysis: Analysis) -> bool:
        return _step_of(analysis) == self._stored

    def mark_stored(self, analysis: Analysis | None, file: SavedFile | None = None) -> None:
        """Say what is safe on disk, or None if nothing of the open analysis is."""
        self._stored = _step_of(analysis)
        self.saved_file = file
        self.stored.emit()

    def tell(self, text: Text, action: Action | None = None) -> None:
        self.message_changed.emit(Message(text, action=action))

    def refuse(self, problem: Problem, action: Action | None = None) -> None:
        self.message_changed.emit(Message(problem.text, is_problem=True, action=action))

    def _add_step(self, gesture: object) -> None:
        """Push the current step on the undo history, unless the same gesture continues. Clear the redo history."""
        assert self._wanted
        if gesture is None or gesture != self._gesture:
            self._undo = (*self._undo[1 - _MOST_UNDO_STEPS :], self._wanted)
        self._redo = ()
        self._gesture = gesture

    def _move_in_history(self, undo: History, step: Step, redo: History) -> None:
        self._undo = undo
        self._redo = redo
        self._gesture = None
        self._go_to(step)

    def _go_to(self, step: Step) -> None:
        """Compute a step, at once if that takes no time, and else in the background."""
        from engine.analysis import analyse, is_instant

        previous = self.analysis
        assert previous and self.suggestions is not None
        self._wanted = step
        self.message_changed.emit(None)
        if step[0] is previous.inputs and is_instant(previous, step[1]):
            self.runner.drop()
            self._computed((analyse(*step, previous), self.suggestions))
        else:
            work = self._ready_to_show(lambda checkpoint: analyse(*step, previous, checkpoint))
            self._run(work, self._computed)

    def _ready_to_show(self, work: Callable[[Checkpoint], Analysis]) -> Callable[[Checkpoint], Result]:
        """Extend a job with the slow work that showing its analysis would need."""
        earlier = self.suggestions

        def ready_to_show(checkpoint: Checkpoint) -> Result:
            from engine.workflow.suggestions import suggest

            load_libraries()
            analysis = work(checkpoint)
            if analysis.evaluation:
                analysis.evaluation.count_ahead(checkpoint)
            return analysis, suggest(analysis, earlier)

        return ready_to_show

    def _run(
        self,
        work: Callable[[Checkpoint], T],
        done: Callable[[T], None],
        failed: Callable[[Problem], None] | None = None,
    ) -> None:
        def refused(problem: Problem) -> None:
            self._fall_back()
            (failed or self.refuse)(problem)

        self.runner.run(work, done, refused)

    def _adopt_result(self, result: Result) -> Analysis:
        self.analysis, self.suggestions = result
        self._wanted = _step_of(self.analysis)
        self._shown_history = (self._undo, self._redo)
        return self.analysis

    def _computed(self, result: Result) -> None:
        """Show a finished result, and run the callbacks that `when_computed` put off."""
        self._adopt_result(result)
        self.changed.emit()
        waiting = self._waiting
        self._waiting = []
        for then in waiting:
            self.when_computed(then)

    def _fall_back(self) -> None:
        """Go back to the settings and the history of the numbers on show, after a refusal or a cancel."""
        self.opening = False
        self._waiting = []
        shown = (_step_of(self.analysis), *self._shown_history)
        if (self._wanted, self._undo, self._redo) != shown:
            self._wanted, self._undo, self._redo = shown
            self._gesture = None
            self.changed.emit()


def _in_remembered_field(analysis: Analysis) -> Analysis:
    """Give the last chosen field of use, such as credit, to an analysis and an evaluation that name none."""
    evaluation = analysis.evaluation
    if evaluation and evaluation.settings.field is None:
        evaluation = replace(evaluation, settings=preferences.with_field(evaluation.settings))
    return replace(analysis, settings=preferences.with_field(analysis.settings), evaluation=evaluation)


def _step_of(analysis: Analysis | None) -> Step | None:
    return (analysis.inputs, analysis.settings) if analysis else None
