"""Where an analysis is saved, and whether something else has written there since."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class SavedFile:
    """A saved analysis's file, as it was when last written or read."""

    path: Path
    stamp: tuple[int, int] | None  # its size and time of change; None if there is no file to be seen

    @classmethod
    def at(cls, path: Path) -> "SavedFile":
        """Return the file at this path as it is now."""
        try:
            status = path.stat()
        except OSError:
            return cls(path, None)
        return cls(path, (status.st_size, status.st_mtime_ns))

    def has_changed_at(self, path: Path) -> bool:
        """Tell whether saving to `path` would replace this file, in a version that was never seen."""
        stamp = self.at(path).stamp
        return stamp not in (None, self.stamp) and _real(path) == _real(self.path)


def _real(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path))
