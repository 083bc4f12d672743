"""Writing a file whole or not at all, and never over a table that is being read."""

import errno
import os
import shutil
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from engine.base.problems import Problem
from engine.base.text import Text

T = TypeVar("T")
_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.7)  # in seconds
_OWN_FILE = 0o600
_OWN_FOLDER = 0o700
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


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
    """Tell whether a path leads to one of these files, by whatever name."""
    return any(_same_file(file, path) for file in files if file)


def _same_file(one: Path, other: Path) -> bool:
    """Compare two paths by file identity or, where the disk gives none, by their resolved names."""
    # Resolved first, since `new/..` leads nowhere until the folder `new` is made.
    first, second = map(destination, (one, other))
    try:
        # Some network drives give every file the number 0.
        return first.samefile(second) if first.stat().st_ino else first == second
    except OSError:
        return False


def destination(path: Path) -> Path:
    """Return where writing to a path lands. A link stays, and the file that it leads to is replaced."""
    return Path(os.path.realpath(path))


def check_replaceable(path: Path) -> None:
    """Refuse a folder, a device and a read-only file, none of which a rename would respect."""
    if path.name in ("", "..") or os.path.isdir(path):  # noqa: PTH112  Path.is_dir raises where access is denied
        raise Problem(Text("{path} is a folder. Give the name of a file to write.", path=str(path)))
    try:
        mode = path.stat().st_mode
    except OSError:
        return  # nothing is there, or writing will name the cause
    if not stat.S_ISREG(mode):
        raise Problem(Text("{path} is not an ordinary file. Choose another name.", path=str(path)))
    if not (mode & _WRITABLE and os.access(path, os.W_OK)):
        raise Problem(
            Text("{path} is read-only, so Gabarito will not replace it. Choose another name.", path=str(path))
        )


def scratch_in(folder: Path) -> Path:
    """Return a new path in the folder for a file that is still being written.

    Its name has no dot in front, since a Samba share would hide the file, and keep it hidden once renamed.
    """
    return folder / f"gabarito-{os.urandom(6).hex()}.part"


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a scratch path, which takes the place and the permissions of `path` only once it is fully written.

    A `private` file is readable by its user alone.
    """
    check_replaceable(path)
    target = destination(path)
    scratch = scratch_in(target.parent)
    try:
        start_scratch(scratch, private=private or os.path.lexists(target))
        yield scratch
        flush_to_disk(scratch)
        if not private:
            keep_permissions(target, scratch)
        move(scratch, target)
    except OSError as error:
        raise write_problem(path, error) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def start_scratch(scratch: Path, *, private: bool) -> None:
    """Create a scratch file empty, so that what replaces a private file is at no moment readable by others."""
    scratch.touch(_OWN_FILE if private else 0o666, exist_ok=False)


def keep_permissions(earlier: Path, new: Path) -> None:
    """Give a new file the owner, group and permissions of any that it replaces, as far as the disk has them."""
    with suppress(OSError):
        before = earlier.stat()
        if hasattr(os, "chown"):
            with suppress(OSError):
                os.chown(new, -1, before.st_gid)
                os.chown(new, before.st_uid, -1)
        shutil.copystat(earlier, new)
        os.utime(new)
        if new.stat().st_gid != before.st_gid:  # the old group's rights are not another group's
            new.chmod(stat.S_IMODE(before.st_mode) & ~stat.S_IRWXG)


def make_private_folder(folder: Path) -> None:
    """Create a folder that only its user can enter, or close one that is already there."""
    folder.mkdir(_OWN_FOLDER, parents=True, exist_ok=True)
    make_private(folder)


def make_private(path: Path) -> None:
    """Close a file or folder to other users, if the disk has permissions: a memory stick has none."""
    with suppress(OSError):
        path.chmod(_OWN_FOLDER if path.is_dir() else _OWN_FILE)


def flush_to_disk(path: Path) -> None:
    """Wait until a file's content is on the disk, so that a power cut after its rename loses nothing."""
    with retrying(lambda: path.open("rb+")) as written:
        os.fsync(written.fileno())


def move(path: Path, to: Path) -> None:
    """Rename a file, replacing any that has the new name."""
    retrying(lambda: path.replace(to))


def retrying(attempt: Callable[[], T]) -> T:
    """Try again for a moment while access is denied, since a virus scanner on Windows holds a new file."""
    for pause in _PAUSES:
        try:
            return attempt()
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EBUSY):
                raise
        time.sleep(pause)
    return attempt()


def write_bytes(path: Path, content: bytes, *, private: bool = False) -> None:
    """Write a file whole or not at all."""
    with replacing(path, private=private) as scratch:
        scratch.write_bytes(content)


def write_problem(path: Path, error: OSError) -> Problem:
    """Return the Problem that names the file and why it could not be written."""
    return Problem(Text("Could not write {path}: {cause}", path=str(path), cause=write_cause(error)))


def write_cause(error: OSError) -> Text:
    """Say why writing failed and what to do, as the end of a sentence."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return Text("the disk is full. Free some space or choose another disk.")
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return Text(
            "the folder is read-only, or the file is open in another program. Close the file or choose another folder."
        )
    if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.EEXIST):
        return Text("its folder does not exist, or a file has the folder's name. Choose another folder.")
    return Text("{reason}. Choose another name or folder.", reason=error.strerror or str(error))
