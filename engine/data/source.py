"""A table's bytes, held in memory so that the analysis outlives the file."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: bytes = field(repr=False)
    path: Path | None = None  # None for a pasted table, and for one inside a saved analysis
    # What the reader may guess beside its usual candidates, since another file of the analysis is written so.
    likely_encodings: tuple[str, ...] = ()
    likely_separators: str = ""

    @cached_property
    def checksum(self) -> str:
        """SHA-256, in hexadecimal."""
        return hashlib.sha256(self.content).hexdigest()
