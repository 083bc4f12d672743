"""How long work reports its progress and gets cancelled."""

from typing import Protocol

from engine.base.text import Text


class Cancelled(Exception):
    """Raised by a checkpoint when the result is no longer wanted."""


class Checkpoint(Protocol):
    """Long work calls this often, with what it is doing and the share done (0 to 1) if known."""

    def __call__(self, doing: Text, done: float | None = None) -> None: ...


def unwatched(doing: Text, done: float | None = None) -> None:
    """Do nothing: this is the checkpoint of work that nobody watches or cancels."""
