"""The window's commands that bring data in: open, drop or add files, paste a table, type a matrix, or reload.

An analysis is the input tables, the user's settings and the results. Only one is open at a time. New data either
replaces it, through `_open`, which first protects unsaved work, or is added to it, through `offer` and `offer_all`. A
new table with the same columns may inherit the open analysis's settings.

Files are read in the background, so most methods define their steps as local callbacks, and start at the bottom:
`take_what_is_typed` commits a field that is being edited, and is False if its text is refused; `when_computed` waits
until the results match the newest settings; `state.read(work, done, failed)` runs the job. `state.mark_stored` records
what is safe on disk, and None marks the analysis as unsaved.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.storage.saved_file import SavedFile
from engine.workflow.examples import Example
from gui import preferences
from gui.deciding import Deciding
from gui.dialogs.dialog import Dialog
from gui.reloading import reload_files
from gui.saving import ANALYSES, Saving
from gui.state import Action, State
from gui.widgets.file_dialogs import TABLES, ask_for_tables, ask_to_open

if TYPE_CHECKING:
    from engine.analysis import Analysis, Inputs
    from engine.data.source import Source
    from engine.settings import ReadOptions, Settings, TypedMatrices
    from engine.workflow.second_file import SecondFile
    from engine.workflow.several_files import Addition, Read

# A background job that returns the new analysis. Its second argument is the open analysis to inherit from, or None.
Work = Callable[[Checkpoint, "Analysis | None"], "Analysis"]
Opened = Callable[["Analysis"], None]


class Files(QObject):
    """This opens files, examples, pasted tables and typed matrices, and sees that no unsaved work is lost to them."""

    def __init__(self, state: State, saving: Saving, window: QWidget) -> None:
        super().__init__(window)
        self._state = state
        self._saving = saving
        self._window = window
        self.deciding = Deciding(state, saving, window, lambda path, then: self.open_path(path, then=then))
        self._untouched: Settings | None = None  # the open file's settings before the user changed any

    def ask_to_open(self) -> None:
        if self._saving.take_what_is_typed():
            both = (Text("Tables and analyses"), f"{TABLES[1]} {ANALYSES[1]}")
            ask_to_open(self._window, Text("Open"), [both], self.open_path)

    def open_path(self, path: Path, reading: ReadOptions | None = None, then: Callable[[], None] | None = None) -> None:
        """Open a table or a saved analysis, and call `then`. `reading` overrides how a table is parsed."""
        file = SavedFile(path, None)

        def work(checkpoint: Checkpoint, earlier: Analysis | None) -> Analysis:
            from engine.api.opening import open_file

            nonlocal file
            file = SavedFile.at(path)  # before it is read, so that no change goes unseen
            return open_file(path, checkpoint, earlier, reading)

        def opened(analysis: Analysis) -> None:
            preferences.add_recent_file(path)
            # A saved analysis holds typed counts, or a copy of its table that has no path.
            is_saved_analysis = analysis.inputs.source is None or analysis.inputs.source.path is None
            if is_saved_analysis:
                self._untouched = None
                self._state.mark_stored(analysis, file)
            if then:
                QTimer.singleShot(0, self, then)  # once the analysis is on show

        self._open(work, opened, partial(self._refused, path))

    def ask_to_add(self) -> None:
        if self._saving.take_what_is_typed():
            ask_for_tables(self._in_front(), Text("Add a file"), partial(self.offer_all, to_add=True))

    def offer_all(self, paths: Sequence[Path], *, to_add: bool = False) -> None:
        """Add several files to the open table, or open them together if none fits it. A single file goes to `offer`."""
        state = self._state

        def look() -> None:
            state.read(partial(_look_at_all, paths, state.analysis), looked)

        def looked(tables_and_addition: tuple[Read, Addition | None]) -> None:
            read, addition = tables_and_addition
            if addition:
                self._add(addition, (Text("Open only these"), partial(self._open_together, read)))
            else:
                self._open_together(read)

        if len(paths) == 1:
            self.offer(paths[0], to_add=to_add)
        elif self._saving.take_what_is_typed():
            state.when_computed(look)

    def _open_together(self, read: Read) -> None:
        from engine.workflow.several_files import open_together

        self._open(lambda checkpoint, earlier: open_together(read, earlier, checkpoint))

    def _add(self, addition: Addition, instead: Action) -> None:
        """Add files without asking, and show a message with a button that undoes this and does `instead`.

        If the results are then split into groups, such as one for each file, the Groups tab is brought forward.
        """
        state = self._state
        before = state.analysis
        title_instead, do_instead = instead

        def take_back() -> None:
            if state.analysis is not before and state.inputs is addition.inputs:
                state.undo()
            do_instead()

        def added() -> None:
            state.tell(addition.text, (title_instead, take_back))
            if state.evaluation and state.settings.group_by:
                state.asked_for.emit("groups")

        state.change(addition.settings, addition.inputs)
        state.when_computed(added)

    def offer(self, path: Path, *, to_add: bool = False) -> None:
        """Read one file, compare it with the open table, and take the first of these courses that applies.

        1. If no table is open, or the file is a saved analysis, open the file.

        2. If files were added before and this is one of them, or one more like them, add it without asking.

        3. If it looks like new cases that the model cannot predict (`misfit`), say why, unless it is meant `to_add`.

        4. If it is meant `to_add`, or it fits the open table and is no copy of it, ask what to do with it.

        5. Otherwise open it in place of the open table.
        """
        state = self._state

        def look() -> None:
            beside = state.analysis
            if beside and beside.prepared:
                state.read(partial(_look_at, path, beside), looked, failed)
            else:
                self.open_path(path)

        def looked(fit: SecondFile | None) -> None:
            from engine.workflow.several_files import addition_of, continues_a_routine

            beside = state.analysis
            if fit is None:
                self.open_path(path)
            elif beside and continues_a_routine(beside, fit.source, fit.table):
                state.read(lambda _: addition_of(beside, {fit.source: fit.table}), partial(add_it, fit), failed)
            elif fit.misfit and not to_add:
                state.refuse(fit.misfit, (Text("Open it instead"), partial(open_it, fit)))
            elif to_add or not (fit.best == "open" or _is_open(fit.source, state.inputs)):
                from gui.dialogs.second_file import SecondFileDialog

                SecondFileDialog(self._in_front(), state, fit, partial(open_it, fit), self.deciding.decide).open()
            else:
                open_it(fit)

        def add_it(fit: SecondFile, addition: Addition | None) -> None:
            decide = partial(state.when_computed, partial(self.deciding.decide, fit.source))
            if addition and fit.can_decide:
                self._add(addition, (Text("Decide its cases instead"), decide))
            elif addition:
                self._add(addition, (Text("Open it instead"), partial(open_it, fit)))
            else:
                open_it(fit)

        def open_it(fit: SecondFile) -> None:
            from engine.api.opening import open_looked_at

            work = partial(open_looked_at, fit)
            self._open(work, lambda _: preferences.add_recent_file(path), failed)

        failed = partial(self._refused, path)
        if self._saving.take_what_is_typed():
            state.when_computed(look)

    def open_example(self, example: Example) -> None:
        def opened(_: Analysis) -> None:
            self._state.tell(example.credit)
            if example.for_tree:
                self._state.asked_for.emit("tree")

        def work(checkpoint: Checkpoint, _: object) -> Analysis:
            from engine.api.opening import open_example

            return open_example(example, checkpoint)

        self._open(work, opened)

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()

        def work(checkpoint: Checkpoint, earlier: Analysis | None) -> Analysis:
            from engine.api.opening import open_pasted

            return open_pasted(text, checkpoint, earlier)

        self.open_unsaved(work)

    def open_typed(self, typed: TypedMatrices) -> None:
        def work(*_: object) -> Analysis:
            from engine.api.opening import open_typed

            return open_typed(typed)

        self.open_unsaved(work)

    def open_unsaved(
        self, work: Work, then: Opened | None = None, failed: Callable[[Problem], None] | None = None
    ) -> None:
        """Open an analysis that no file holds."""

        def opened(analysis: Analysis) -> None:
            self._untouched = None
            self._state.mark_stored(None)
            if then:
                then(analysis)

        self._open(work, opened, failed)

    def reload(self) -> None:
        if self._saving.take_what_is_typed():
            self._state.when_computed(self._reload)

    def _reload(self) -> None:
        reload_files(self._state, self._window, paths={})

    def _open(self, work: Work, then: Opened | None = None, failed: Callable[[Problem], None] | None = None) -> None:
        """Run `work` in the background, put the analysis that it returns in place of the open one, and call `then`.

        The open settings are offered for inheriting only if they are more than the untouched guesses. The user is asked
        to save once the new analysis is ready, so a refused file asks nothing, and is not asked if inheriting loses
        nothing. After inheriting, a message offers to start afresh.
        """
        state = self._state

        def start() -> None:
            earlier = state.analysis if state.settings != self._untouched else None
            state.open(lambda checkpoint: work(checkpoint, earlier), opened, failed, partial(permit, state.settings))

        def permit(handed_on: Settings, analysis: Analysis, replace: Callable[[], None]) -> None:
            if not self._saving.take_what_is_typed():  # typed while the file was read
                return
            if analysis.inherited and state.settings == handed_on and self._loses_nothing_to(analysis):
                replace()
            else:
                self._saving.before_leaving(Text("Save your analysis before opening another?"), replace)

        def opened(analysis: Analysis) -> None:
            self._untouched = None if analysis.inherited else analysis.settings
            if then:
                then(analysis)
            if analysis.inherited:
                state.mark_stored(None)  # its file alone would not bring these settings back
                text = Text("Your set-up was kept from the last file.")
                if analysis.evaluation and analysis.evaluation.shown.matrix.has_own_costs:
                    text = Text("Your set-up and costs were kept from the last file.")
                state.tell(text, (Text("Start afresh"), partial(self._start_afresh, analysis.inputs)))

        if self._saving.take_what_is_typed():
            state.when_computed(start)

    def _loses_nothing_to(self, heir: Analysis) -> bool:
        """Tell whether only settings are unsaved, and the new analysis, `heir`, inherited them all."""
        state = self._state
        on_disk = all(source.path for source in state.inputs.sources)
        took_all = _not_always_inherited(heir.settings) == _not_always_inherited(state.settings)
        return took_all and on_disk and not (state.inputs.added or state.saved_file or self._saving.runner.busy)

    def _in_front(self) -> QWidget:
        """Return the modal dialog that is on show, or else the window."""
        shown = (dialog for dialog in self._window.findChildren(Dialog) if dialog.isVisible() and dialog.isModal())
        return next(shown, self._window)

    def _start_afresh(self, inputs: Inputs) -> None:
        """Open the same tables again with newly guessed settings, in place of the inherited ones."""

        def work(checkpoint: Checkpoint, _: object) -> Analysis:
            from engine.api.opening import open_afresh
            from engine.workflow.several_files import open_together, read_in_order

            if inputs.source and inputs.added:
                return open_together(read_in_order((inputs.source, *inputs.added), checkpoint), None, checkpoint)
            return open_afresh(inputs, checkpoint)

        if all(source.path for source in inputs.sources):
            self._open(work)
        else:
            self.open_unsaved(work)

    def _refused(self, path: Path, problem: Problem) -> None:
        """Say why a file was refused. If the fault lay in parsing it, offer to choose how it is read."""
        other_way = (Text("Read it another way"), partial(self._state.asked_for.emit, path))
        self._state.refuse(problem, other_way if problem.place == "reading" else None)


def _look_at(path: Path, beside: Analysis, checkpoint: Checkpoint) -> SecondFile | None:
    from engine.api.opening import look_at

    return look_at(path, beside, checkpoint)


def _look_at_all(
    paths: Sequence[Path], beside: Analysis | None, checkpoint: Checkpoint
) -> tuple[Read, Addition | None]:
    """Read several tables. Return them, and the change that adds them to the analysis `beside`, or None."""
    from engine.data.loading import open_source
    from engine.storage.saved_analysis import is_saved_analysis
    from engine.workflow.several_files import addition_of, read_in_order

    if saved := next(filter(is_saved_analysis, paths), None):
        raise Problem(Text("{file} is a saved analysis. Open it by itself, and then drop the tables.", file=saved.name))
    read = read_in_order(list(map(open_source, paths)), checkpoint)
    return read, addition_of(beside, read) if beside and beside.prepared else None


def _not_always_inherited(settings: Settings) -> tuple[object, ...]:
    """Return the settings that a new file may fail to inherit: the row filter, groupings, bands, title and notes."""
    report = settings.report
    return settings.preparation.where, settings.groupings, settings.bands, report.title, report.notes


def _is_open(source: Source, inputs: Inputs) -> bool:
    """Tell whether a file, or a copy of it, is open already, and so has nothing to add."""
    first = inputs.source
    return first is not None and (source.path == first.path or source.content == first.content)
