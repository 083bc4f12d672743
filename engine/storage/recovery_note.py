"""A note of unsaved work, kept while the window is open so that it can be offered back after a crash.

It names the files and does not copy them, so that it is quick to rewrite after every change.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from engine.base.files import write_bytes
from engine.base.text import Text
from engine.base.version import FORMAT_VERSION
from engine.settings import Settings
from engine.storage.saved_file import SavedFile

if TYPE_CHECKING:
    from engine.data.source import Source

_NOTE = "unsaved.json"


class _Origin(msgspec.Struct):
    """Where one of the analysis's tables can be read again."""

    name: str
    path: str | None
    copy: str = ""  # where bytes with no file of their own are kept, beside the note
    sha256: str | None = None  # of the file at `path`; older notes lack it


class _Saved(msgspec.Struct):
    """The saved analysis that the work was a change to, as it was last seen."""

    path: str
    stamp: tuple[int, int] | None  # the file's size and time of change


class _Note(msgspec.Struct):
    """The note as it is stored in JSON."""

    settings: msgspec.Raw  # in the format of `version`
    origins: tuple[_Origin | None, ...]  # the table, the test table, the added files, then any new cases
    version: int = 1
    saved: _Saved | None = None


@dataclass(frozen=True)
class LeftWork:
    """Unsaved work that an earlier window left behind, as its note describes it."""

    folder: Path
    written: float  # in seconds since the epoch
    stored_settings: msgspec.Raw
    origins: tuple[_Origin | None, ...]
    version: int  # of the settings' format
    saved_file: SavedFile | None

    @property
    def name(self) -> str | Text:
        if self.saved_file:
            return self.saved_file.path.name
        return next((origin.name for origin in self.origins if origin), Text("Typed matrices"))

    def missing_table(self) -> Path | None:
        """Return the first table's path at which there is no longer a file."""
        paths = (origin.path for origin in self.origins if origin and origin.path)
        return next((Path(path) for path in paths if not os.path.exists(path)), None)  # noqa: PTH110 (never raises)

    def with_table_moved(self, old: Path, new: Path) -> "LeftWork":
        """Return the same work, with the table that was at `old` to be read from `new`."""

        def moved(origin: _Origin | None) -> _Origin | None:
            if origin and origin.path and Path(origin.path) == old:
                return msgspec.structs.replace(origin, path=str(new))
            return origin

        return replace(self, origins=tuple(map(moved, self.origins)))

    def read_sources(self) -> "list[Source | None]":
        """Read the table, the test table and the added files, with None for one that the work lacks."""
        return [self._read(origin) if origin else None for origin in self.origins]

    def changed_among(self, sources: "Sequence[Source]") -> tuple[str, ...]:
        """Return the names of the files that are not as they were when the note was written."""
        pairs = zip(filter(None, self.origins), sources, strict=True)
        return tuple(source.name for origin, source in pairs if self._differs(origin, source))

    def _read(self, origin: _Origin) -> "Source":
        from engine.data.loading import open_source  # the empty window has no need of it
        from engine.data.source import Source

        if origin.path:
            return open_source(Path(origin.path))
        return Source(origin.name, open_source(self.folder / Path(origin.copy).name).content)

    def _differs(self, origin: _Origin, source: "Source") -> bool:
        """Compare by checksum or, for an older note that has none, by the time of the last change."""
        if origin.sha256:
            return origin.sha256 != source.checksum
        with suppress(OSError):
            return source.path is not None and source.path.stat().st_mtime > self.written
        return False


def write_recovery_note(
    folder: Path, sources: "Sequence[Source | None]", settings: Settings, saved_file: SavedFile | None = None
) -> None:
    """Write the note in `folder`, with a copy of each table that has no file of its own."""

    def origin(source: "Source") -> _Origin:
        if source.path:
            return _Origin(source.name, str(source.path.absolute()), sha256=source.checksum)
        copy = folder / source.checksum
        if not os.path.exists(copy):  # noqa: PTH110 (Path.exists raises in a denied folder)
            write_bytes(copy, source.content, private=True)
        return _Origin(source.name, None, source.checksum)

    origins = tuple(origin(source) if source else None for source in sources)
    saved = _Saved(str(saved_file.path.absolute()), saved_file.stamp) if saved_file else None
    stored = msgspec.Raw(msgspec.json.encode(settings))
    write_bytes(folder / _NOTE, msgspec.json.encode(_Note(stored, origins, FORMAT_VERSION, saved)), private=True)


def find_left_work(parent: Path) -> list[LeftWork]:
    """Return the work noted in the folders of `parent`, the newest first. A note that cannot be read is skipped."""
    left_works = []
    with suppress(OSError):
        for folder in parent.iterdir():
            with suppress(OSError, msgspec.DecodeError):
                path = folder / _NOTE
                note = msgspec.json.decode(path.read_bytes(), type=_Note)
                if note.version <= FORMAT_VERSION:
                    saved_file = SavedFile(Path(note.saved.path), note.saved.stamp) if note.saved else None
                    written = path.stat().st_mtime
                    left_works.append(LeftWork(folder, written, note.settings, note.origins, note.version, saved_file))
    return sorted(left_works, key=lambda left: left.written, reverse=True)
