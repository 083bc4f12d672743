"""A note of unsaved work, kept while the window is open so that it can be offered back after a crash.

It names the files and does not copy them, so that it is quick to rewrite after every change.
"""

from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from engine.data.source import Source, open_source
from engine.files import write_bytes
from engine.settings import Settings

if TYPE_CHECKING:
    from engine.analysis import Inputs


_NOTE = "unsaved.json"


class _Origin(msgspec.Struct):
    name: str
    path: str | None
    copy: str = ""  # where bytes with no file of their own are kept, beside the note


class RecoveryNote(msgspec.Struct):
    settings: Settings
    origins: tuple[_Origin | None, _Origin | None]  # of the table and of the test file

    @property
    def name(self) -> str | None:
        return self.origins[0].name if self.origins[0] else None


def write_recovery_note(folder: Path, inputs: "Inputs", settings: Settings) -> None:
    def origin(source: Source | None) -> _Origin | None:
        if source is None:
            return None
        if source.path:
            return _Origin(source.name, str(source.path.absolute()))
        copy = folder / source.checksum
        if not copy.exists():
            write_bytes(copy, source.content)
        return _Origin(source.name, None, source.checksum)

    note = RecoveryNote(settings, (origin(inputs.source), origin(inputs.test_source)))
    write_bytes(folder / _NOTE, msgspec.json.encode(note))


def find_recovery_note(folder: Path) -> RecoveryNote | None:
    try:
        return msgspec.json.decode((folder / _NOTE).read_bytes(), type=RecoveryNote)
    except (OSError, msgspec.DecodeError):
        return None


def inputs_of(unsaved: RecoveryNote, folder: Path) -> "Inputs":
    from engine.analysis import Inputs

    def source(origin: _Origin | None) -> Source | None:
        if origin is None:
            return None
        if origin.path:
            return open_source(Path(origin.path))
        return Source(origin.name, open_source(folder / Path(origin.copy).name).content)

    return Inputs(*map(source, unsaved.origins))
