"""The open analysis's files are read again here, as one step that can be undone.

This is the F5 command, for a table that was edited in another program. A Source is one table as it was read. It has no
`path` if it was pasted, or is a copy kept inside a saved analysis.
"""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from engine.base.progress import Checkpoint
from engine.base.text import Joined, Plural, Text
from gui.dialogs.question import ask
from gui.state import State
from gui.widgets.file_dialogs import ask_where

if TYPE_CHECKING:
    from engine.analysis import Analysis, Inputs
    from engine.data.source import Source

    Paths = Mapping[Source, Path | None]
    """These say where each table is now. None keeps the rows in hand."""


def has_files(inputs: "Inputs") -> bool:
    """Tell whether any table came from a file, even by way of a saved analysis."""
    return not all(map(_is_pasted, inputs.sources))


def reload_files(state: State, window: QWidget, paths: "Paths") -> None:
    """Ask where each table is that has no file at hand, and then read them all.

    `paths` holds the answers so far, and starts empty. Each answer calls this function again, until no table is lost.
    """
    lost = [source for source in state.inputs.sources if source not in paths and _is_lost(source)]
    if not lost:
        _read(state, paths)
        return
    source = lost[0]

    def answered(path: Path | None) -> None:
        state.when_computed(partial(reload_files, state, window, {**paths, source: path}))

    if source.path:
        question = Text("{file} was not found. It may have been moved, renamed or deleted.", file=str(source.path))
    else:
        question = Text(
            "The rows of {file} are a copy, kept in the saved analysis. To read the file again, show where it is.",
            file=source.name,
        )
    find = partial(ask_where, window, source.name, answered)
    ask(window, question, (Text("Find it…"), find), (Text("Keep these rows"), partial(answered, None)))


def _is_pasted(source: "Source") -> bool:
    return source.path is None and source.name == str(Text("Pasted table"))


def _is_lost(source: "Source") -> bool:
    """Tell whether the user must say where a table is: its file is gone, or it is a copy in a saved analysis."""
    if source.path is None:
        return not _is_pasted(source)
    return not os.path.exists(source.path)  # noqa: PTH110 (Path.exists raises in a denied folder)


def _read(state: State, paths: "Paths") -> None:
    """Read the tables again in the background, and say which changed, which did not, and which were not read.

    An analysis that had nothing unsaved stays so, unless its settings changed or its saved file now has outdated rows.
    """
    before = state.analysis
    assert before

    def reloaded(after: "Analysis") -> None:
        kept = []
        changed = []
        same = []
        for old, new in zip(before.inputs.sources, after.inputs.sources, strict=True):
            if paths.get(old, old.path) is None:
                kept.append(new.name)
            elif old is not new and old.checksum != new.checksum:
                changed.append(new.name)
            else:
                same.append(new.name)
        saved_rows_changed = bool(state.saved_file and changed)
        if state.is_stored(before) and after.settings == before.settings and not saved_rows_changed:
            state.mark_stored(after, state.saved_file)
        state.tell(_what_was_read(changed, same, kept), (Text("Undo"), state.undo) if changed else None)

    def work(checkpoint: Checkpoint) -> "Analysis":
        from engine.api.opening import reopen

        return reopen(before.inputs, before.settings, checkpoint, before, paths)

    state.revise(work, reloaded)


def _what_was_read(changed: list[str], same: list[str], kept: list[str]) -> Text:
    of_changed = Plural(
        "{names} had changed, and was read again.",
        "{names} had changed, and were read again.",
        len(changed),
        names=changed,
    )
    of_same = Plural("{names} has not changed.", "{names} have not changed.", len(same), names=same)
    of_kept = Plural(
        "{names} was not read again, so its rows are as before.",
        "{names} were not read again, so their rows are as before.",
        len(kept),
        names=kept,
    )
    return Joined(of_changed if changed else None, of_same if same else None, of_kept if kept else None)
