"""Writing a file whole or not at all."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.problems import Problem
from engine.text import Text


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place only once it is fully written."""
    scratch = path.with_name(f".gabarito-{secrets.token_hex(6)}.part")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        raise write_problem(path, error) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_problem(path: Path, error: OSError) -> Problem:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        cause = Text("the disk is full. Free some space or choose another disk.")
    elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        cause = Text(
            "the folder is read-only, or the file is open in another program. Close the file or choose another folder."
        )
    elif error.errno in (errno.ENOENT, errno.ENOTDIR, errno.EEXIST):
        cause = Text("its folder does not exist, or a file has the folder's name. Choose another folder.")
    else:
        cause = Text("{reason}. Choose another name or folder.", reason=error.strerror or str(error))
    return Problem(Text("Could not write {path}: {cause}", path=str(path), cause=cause))
