from pathlib import Path

from engine.api.opening import recover
from engine.base.version import FORMAT_VERSION
from engine.storage.recovery_note import find_left_work


def test_the_stored_note_of_each_version_brings_back_its_cost_and_cutoff():
    """The window's tests hold the note of version 1."""
    notes = find_left_work(Path(__file__).parent / "samples" / "recovery")
    assert {note.version for note in notes} == set(range(2, FORMAT_VERSION + 1))
    for note in notes:
        shown = recover(note).evaluation.shown
        assert (shown.rule.cutoff, shown.metric("total_cost").value) == (0.5, 7)
