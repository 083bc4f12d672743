"""Writing a file whole or not at all, and never over a table that is being read."""

import errno
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from engine.problems import Problem
from engine.text import Text

T = TypeVar("T")
_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.7)  # in seconds


def protect_inputs(read: Iterable[Path | None], *written: Path) -> None:
    """Refuse if a path to be written is, by whatever name, one of the tables that are read."""
    tables = list(read)
    if path := next((path for path in written if is_among(path, tables)), None):
        text = Text(
            "{path} is a table that this analysis reads, so Gabarito will not replace it. "
            "Choose another name or folder.",
            path=str(path),
        )
        raise Problem(text)


def is_among(path: Path, files: Iterable[Path | None]) -> bool:
    return any(_same_file(file, path) for file in files if file)


def _same_file(one: Path, other: Path) -> bool:
    # Resolved first, since `new/..` leads nowhere until the folder `new` is made.
    first, second = (Path(os.path.realpath(path)) for path in (one, other))
    try:
        # Some network drives give every file the number 0.
        return first.samefile(second) if first.stat().st_ino else first == second
    except OSError:
        return False


def check_file_name(path: Path) -> None:
    if path.name in ("", "..") or os.path.isdir(path):  # noqa: PTH112  Path.is_dir raises where access is denied
        raise Problem(Text("{path} is a folder. Give the name of a file to write.", path=str(path)))


def scratch_in(folder: Path) -> Path:
    return folder / f".gabarito-{os.urandom(6).hex()}.part"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place only once it is fully written."""
    check_file_name(path)
    scratch = scratch_in(path.parent)
    try:
        yield scratch
        flush_to_disk(scratch)
        move(scratch, path)
    except OSError as error:
        raise write_problem(path, error) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def flush_to_disk(path: Path) -> None:
    with retrying(lambda: path.open("rb+")) as written:
        os.fsync(written.fileno())


def move(path: Path, to: Path) -> None:
    retrying(lambda: path.replace(to))


def retrying(attempt: Callable[[], T]) -> T:
    """On Windows a virus scanner or an indexer holds a new file for a moment."""
    for pause in _PAUSES:
        try:
            return attempt()
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EBUSY):
                raise
        time.sleep(pause)
    return attempt()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_problem(path: Path, error: OSError) -> Problem:
    return Problem(Text("Could not write {path}: {cause}", path=str(path), cause=write_cause(error)))


def write_cause(error: OSError) -> Text:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return Text("the disk is full. Free some space or choose another disk.")
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return Text(
            "the folder is read-only, or the file is open in another program. Close the file or choose another folder."
        )
    if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.EEXIST):
        return Text("its folder does not exist, or a file has the folder's name. Choose another folder.")
    return Text("{reason}. Choose another name or folder.", reason=error.strerror or str(error))
