"""A file of new cases is chosen here, and decided by the model on show or by one that was opened from a file.

New cases are rows whose true class is not known. To decide them is to give each the model's answer.

There are two routes, and both end in a DecisionsDialog. `start` and `decide` use the model of the open analysis, which
was judged (evaluated) on rows whose class is known. The `by_...` methods use an "opened" model: a decision tree or a
"combination" (a logistic regression of several columns, its markers) loaded from its own file.

A Source is a file's bytes and name. `state.read(work, done, failed)` runs `work` in the background, and
`state.when_computed(then)` waits until the results match the newest settings.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from gui.saving import ANALYSES, Saving
from gui.state import State
from gui.widgets.file_dialogs import COMBINATIONS, TABLES, ask_to_open

if TYPE_CHECKING:
    from engine.analysis import Analysis
    from engine.data.source import Source
    from engine.data.table import Table
    from engine.models.decisions import Decisions
    from engine.models.logistic.regression import Regression
    from engine.models.tree.tree import Tree

    Opened = Tree | Regression  # a model from a file of its own

_ANOTHER = Text("Another file…")


class Deciding(QObject):
    """This carries out the commands that apply a model. `open_then(path, then)` opens a file and then calls `then`.

    A file that the analysis's model can decide is kept with the analysis. A refused file changes nothing.
    """

    def __init__(
        self, state: State, saving: Saving, window: QWidget, open_then: Callable[[Path, Callable[[], None]], None]
    ) -> None:
        super().__init__(window)
        self._state = state
        self._saving = saving
        self._window = window
        self._open_then = open_then

    def start(self) -> None:
        """Show the decisions for the new cases in hand, or ask for the file that is lacking."""
        if self._saving.take_what_is_typed():
            self._state.when_computed(self._start)

    def decide(self, source: "Source", *, as_written: bool = False) -> None:
        """Decide a file by the model on show, in the background, and show the decisions or the refusal.

        A file is refused if a column seems to be in other units, unless `as_written` says to trust its numbers. It is
        also refused if the cut-off would flag the wrong end of the score, which no other file would mend.
        """
        from engine.analysis.new_cases import OnAnotherScale, RunsBackwards, decisions_of, with_new_cases

        state = self._state
        if not (state.analysis and state.evaluation):  # an undo may have come between
            return
        analysis = with_new_cases(state.analysis, source, as_written=as_written)
        is_in_analysis_already = source is state.inputs.new_cases
        another = partial(self._ask_for_file, self._read)

        def decided(decisions: "Decisions") -> None:
            state.change(analysis.settings, None if is_in_analysis_already else analysis.inputs)
            self._show(another, decisions, self._forget)

        def refused(problem: Problem) -> None:
            anyway = partial(state.when_computed, partial(self.decide, source, as_written=True))
            if isinstance(problem, OnAnotherScale):
                state.refuse(problem, (Text("Take it as written"), anyway))
            elif isinstance(problem, RunsBackwards):
                state.refuse(problem)
            else:
                state.refuse(problem, (_ANOTHER, another))

        state.read(lambda checkpoint: decisions_of(analysis, checkpoint=checkpoint), decided, refused)

    def by_opened_tree(self) -> None:
        """Decide new cases by the tree that was opened in the Tree tab."""
        assert self._state.opened_tree
        self._by_opened(self._state.opened_tree[0])

    def by_saved_combination(self) -> None:
        """Ask for the file of a logistic regression, and decide new cases by it."""

        def read(path: Path) -> None:
            from engine.storage.logistic_file import open_regression

            self._state.read(lambda _: open_regression(path), self._by_combination)

        def chosen(path: Path) -> None:
            self._state.when_computed(partial(read, path))

        ask_to_open(self._window, Text("Choose the saved combination"), [COMBINATIONS], chosen)

    def _by_combination(self, model: "Regression") -> None:
        """Go on as for any opened model if the open table has all the regression's columns, and else ask for a file."""
        table = self._state.analysis.table if self._state.analysis else None
        if table is not None and all(table.find(marker.name) for marker in model.markers):
            self._by_opened(model)
        else:
            self._ask_for_file(partial(self._read_for, model))

    def _by_opened(self, model: "Opened") -> None:
        """Decide the open table if it lacks the column that the model predicts, and else ask for a file."""
        table = self._state.analysis.table if self._state.analysis else None
        if table is not None and not table.find(model.target):
            self._decide_by(model, lambda _: table)
        else:
            self._ask_for_file(partial(self._read_for, model))

    def _start(self) -> None:
        """Ask for whichever of the two files is lacking, or decide at once if both are in hand.

        An open table with no results is taken to be the new cases, so the file with the true classes is asked for.
        """
        analysis = self._state.analysis
        assert analysis
        if analysis.evaluation is None:
            both = (Text("Tables and analyses"), f"{TABLES[1]} {ANALYSES[1]}")
            title = Text("Choose the analysis, or the table, in which the model was judged")
            ask_to_open(self._window, title, [both], partial(self._open_judged, analysis))
        elif source := analysis.inputs.new_cases:
            self.decide(source, as_written=analysis.settings.new_cases.as_written)
        else:
            self._ask_for_file(self._read)

    def _ask_for_file(self, read: Callable[[Path], None]) -> None:
        def chosen(path: Path) -> None:
            self._state.when_computed(partial(read, path))

        ask_to_open(self._window, Text("Choose the file of new cases"), [TABLES], chosen)

    def _read(self, path: Path) -> None:
        from engine.data.loading import open_source

        self._state.read(lambda _: open_source(path), self.decide)

    def _read_for(self, model: "Opened", path: Path) -> None:
        from engine.data.formats import read_table
        from engine.data.loading import open_source

        self._state.applied_file = path
        self._decide_by(model, lambda checkpoint: read_table(open_source(path), checkpoint=checkpoint))

    def _decide_by(self, model: "Opened", read: "Callable[[Checkpoint], Table]") -> None:
        """In the background, get a table from `read`, predict its rows by an opened model, and show them."""
        from engine.models.decisions import Decisions

        another = partial(self._ask_for_file, partial(self._read_for, model))

        def work(checkpoint: Checkpoint) -> Decisions:
            table = read(checkpoint)
            return Decisions.of(table, model.predict(table), model.positive)

        refused = partial(self._state.refuse, action=(_ANOTHER, another))
        self._state.read(work, partial(self._show, another), refused)

    def _open_judged(self, unjudged: "Analysis", path: Path) -> None:
        """Open the file in which the model is judged, and decide the previously open table as new cases."""
        source = unjudged.inputs.source
        assert source

        def opened() -> None:
            state = self._state
            state.change(state.settings, replace(state.inputs, new_cases=source))
            state.when_computed(partial(self.decide, source))

        self._open_then(path, opened)

    def _show(
        self, another: Callable[[], None], decisions: "Decisions", forget: Callable[[], None] | None = None
    ) -> None:
        from gui.dialogs.decisions import DecisionsDialog

        DecisionsDialog(self._window, self._state, decisions, choose_another=another, forget=forget).open()

    def _forget(self) -> None:
        """Remove the file of new cases from the analysis."""
        self._state.change(self._state.settings, replace(self._state.inputs, new_cases=None))
