"""A table's bytes, held in memory so that the analysis outlives the file."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True, eq=False)
class Source:
    """The name and the bytes of a file or of a pasted table."""

    name: str
    content: bytes = field(repr=False)
    path: Path | None = None  # None for a pasted table, and for one inside a saved analysis
    # Hints for parsing: the text encodings and cell separators that the analysis's other files use.
    likely_encodings: tuple[str, ...] = ()
    likely_separators: str = ""
    copied_from: str | None = None  # the checksum of the workbook, where `content` is a copy of one of its sheets

    @property
    def checksum(self) -> str:
        """Return the SHA-256 of the user's own file, which reports give."""
        return self.copied_from or self.content_checksum

    @cached_property
    def content_checksum(self) -> str:
        """Return the SHA-256 of `content`, in hexadecimal."""
        return hashlib.sha256(self.content).hexdigest()
