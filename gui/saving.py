"""The analysis and its tables are saved here, and nothing is left unsaved without a question.

A saved analysis is one .gabarito file, with the settings and a copy of the tables. Other files that the window writes
in the background, such as a table as CSV, wait in the same queue.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine.base.files import protect_inputs
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Joined, Text
from engine.storage.saved_file import SavedFile
from gui import preferences
from gui.dialogs.question import ask
from gui.runner import Runner
from gui.state import State
from gui.widgets.file_dialogs import ask_to_save
from gui.widgets.pending_edit import commit_pending_edit

ANALYSES = (Text("Gabarito analysis"), "*.gabarito")
_NOT_SAVED = Text("Nothing was saved, because what you typed was not accepted. Correct it, and save again.")
_NOT_TAKEN = Text("What you typed was not accepted. Correct it, or repeat the command to go on without it.")
Then = Callable[[], object]


class Saving(QObject):
    """This writes one file at a time.

    Each `then` runs once its file is written, and a failure or a cancel drops them all.
    """

    def __init__(self, state: State, window: QWidget) -> None:
        super().__init__(window)
        self._state = state
        self._window = window
        self._waiting: list[Then] = []  # what was asked for during a write, and is called once that succeeds
        self.runner = Runner(self)
        self.runner.cancelled.connect(self._waiting.clear)
        state.asked_to_write.connect(self._write_other)

    def save(self, then: Then | None = None) -> None:
        if self._state.saved_file:
            self.save_to(self._state.saved_file.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        if self.take_what_is_typed(_NOT_SAVED):
            source = self._state.inputs.source
            name = source.path.stem if source and source.path else str(Text("analysis"))
            chosen = partial(self.save_to, then=then)
            ask_to_save(self._window, Text("Save the analysis"), [ANALYSES], f"{name}.gabarito", chosen)

    def save_to(self, path: Path, then: Then | None = None) -> None:
        if self.take_what_is_typed(_NOT_SAVED):
            self._state.when_computed(partial(self._write, path, then))

    def before_leaving(self, question: Text, leave: Then) -> None:
        """Call `leave` once the open analysis is saved or knowingly discarded.

        If a write is under way, or the user answers `question` with Save, the check is repeated after that write.
        """
        again = partial(self.before_leaving, question, leave)
        if not self.take_what_is_typed():
            return
        if self.runner.busy:
            self._waiting.append(again)
        elif self._state.unsaved:
            asked = Joined(question, self._where_it_goes(), between="\n\n")
            ask(self._window, asked, (Text("Save"), partial(self.save, again)), (Text("Discard"), leave))
        else:
            leave()

    def take_what_is_typed(self, otherwise: Text = _NOT_TAKEN) -> bool:
        """Enter any text that is still being typed. If it is refused, say `otherwise` and return False."""
        if not (taken := commit_pending_edit(self._window)):
            self._state.refuse(Problem(otherwise))
        return taken

    def _where_it_goes(self) -> Text:
        """Say what a save would write, so that nobody takes it for overwriting the table."""
        state = self._state
        source = state.inputs.source
        if state.saved_file:
            return Text("Your latest changes are not in {name:q} yet.", name=state.name)
        own_file = Text("The data and your choices go into a new Gabarito file.")
        if source and source.path:
            return Joined(own_file, Text("{name:q} itself is not changed.", name=state.name))
        return own_file

    def _write(self, path: Path, then: Then | None, *, over_changes: bool = False) -> None:
        """Save in the background, after any write under way, and never over one of the user's tables.

        If something else changed the file since it was opened or saved here, ask first, unless `over_changes` is set.
        """
        state = self._state
        if self.runner.busy:
            self._waiting.append(partial(self.save_to, path, then))
            return
        if not over_changes and state.saved_file and state.saved_file.has_changed_at(path):
            question = Text(
                "{file} has changed on disk since it was opened or saved here. Replacing it loses those changes.",
                file=path.name,
            )
            replace = partial(self._write, path, then, over_changes=True)
            ask(self._window, question, (Text("Save as…"), partial(self.save_as, then)), (Text("Replace it"), replace))
            return
        analysis = state.analysis
        tables = state.tables_read
        assert analysis

        def work(checkpoint: Checkpoint) -> SavedFile:
            from engine.storage.saved_analysis import save_analysis

            protect_inputs(tables, path)
            save_analysis(analysis, path, checkpoint)
            return SavedFile.at(path)

        def saved(file: SavedFile) -> None:
            preferences.add_recent_file(path)
            state.mark_stored(analysis, file)
            state.tell(Text("Saved as {path}.", path=str(path)))
            self._go_on(then)

        self.runner.run(work, saved, self._failed)

    def _write_other(self, path: Path, write: Callable[[Path, Checkpoint], object]) -> None:
        """Write a file that is not the analysis, by calling `write` in the background after any write under way."""

        def written(_: object) -> None:
            self._state.tell(Text("Saved {path}", path=str(path)))
            self._go_on()

        if self.runner.busy:
            self._waiting.append(partial(self._write_other, path, write))
        else:
            self.runner.run(partial(write, path), written, self._failed)

    def _go_on(self, then: Then | None = None) -> None:
        """After a successful write, call everything that waited for it, and `then` last."""
        waiting = [*self._waiting, *filter(None, [then])]
        self._waiting.clear()
        for go_on in waiting:
            go_on()

    def _failed(self, problem: Problem) -> None:
        self._waiting.clear()
        self._state.refuse(problem)
