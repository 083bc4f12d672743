"""From a path to a file's bytes."""

import os
import stat
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data import limits
from engine.data.source import Source
from engine.data.threads import ThreadPool

_CHECKED_FIRST = 384 * 2**20  # reading a larger file up to a limit could take more than 1 GB of memory
_WORTH_READING_AHEAD = 8 * 2**20
_begun: dict[Path, Future[bytes]] = {}  # the reading that `reading_ahead` has started, until it is asked for


@contextmanager
def reading_ahead(path: Path | None) -> Iterator[None]:
    """Read a large file on another thread, so that its bytes are there when this block comes to `open_source`.

    The command line loads its libraries meanwhile. Any fault is raised only by `open_source`.
    """
    with ThreadPool(1) as beside:
        if path and os.path.isfile(path) and _WORTH_READING_AHEAD < path.stat().st_size <= _CHECKED_FIRST:  # noqa: PTH113
            _begun[path] = beside.submit(_content, path, path.name)
        try:
            yield
        finally:
            _begun.clear()


def open_source(path: Path) -> Source:
    """Read a file into memory, or raise a Problem that says why it cannot be read."""
    name = path.name or str(path)
    try:
        return Source(name, _begun.pop(path).result() if path in _begun else _content(path, name), path)
    except (FileNotFoundError, NotADirectoryError):
        text = Text("{file} was not found. It may have been moved, renamed or deleted.", file=str(path))
    except PermissionError:
        text = Text(
            "{file} is locked by another program, or you have no permission to read it. "
            "Close it there, or open a copy.",
            file=name,
        )
    except OSError as error:
        text = Text(
            "{file} could not be read: {reason}. Check that its disk is connected, and try again.",
            file=name,
            reason=error.strerror or str(error),
        )
    raise Problem(text)


def _content(path: Path, name: str) -> bytes:
    """Return the bytes of an ordinary file that is within the limits."""
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise Problem(Text("{file} is a folder. Choose a file inside it.", file=name))
    if not stat.S_ISREG(status.st_mode):  # a device or a pipe may never end
        raise Problem(Text("{file} is not an ordinary file. Save the table to a file first.", file=name))
    limits.check_size(name, status.st_size)
    with path.open("rb") as file:
        if status.st_size > _CHECKED_FIRST:
            from engine.data.formats import refuse_before_loading

            refuse_before_loading(name, file)
            file.seek(0)
        content = file.read()
    if len(content) != status.st_size:
        raise Problem(Text("{file} changed while it was read. Wait until it is saved, and open it again.", file=name))
    return content
