"""A report's folder: its name, and filling it with every file or with none."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from engine.analysis import Analysis
from engine.files import write_problem
from engine.problems import Problem
from engine.text import Plural, Text

_LONGEST_STEM = 40


class FilesExist(Problem):
    """Writing would replace files, and nobody has agreed to that."""

    def __init__(self, folder: Path, names: Sequence[str]) -> None:
        super().__init__(
            Text(
                "{folder} already has {names}. Choose another folder, or ask to overwrite.",
                folder=str(folder),
                names=list(names),
            )
        )
        self.names = tuple(names)


def new_folder(place: Path, analysis: Analysis) -> Path:
    """A folder that does not exist yet. Its ending keeps a file named CON from naming a device."""
    source = None if analysis.settings.typed else analysis.inputs.source
    stem = re.sub(r"\.\w{1,8}$", "", source.name) if source else ""
    stem = re.sub(r"\W+", "-", stem)[:_LONGEST_STEM].strip("-") or "gabarito"
    name = str(Text("{name}-report", name=stem))
    folders = (place / (name if number == 1 else f"{name}-{number}") for number in count(1))
    return next(folder for folder in folders if not os.path.lexists(folder))


@contextmanager
def filling(folder: Path, names: Sequence[str], overwrite: bool) -> Iterator[Path]:
    """Yield a scratch folder. The named files move from it to `folder` once all of them are written."""
    made = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    scratch = folder / f".gabarito-{secrets.token_hex(6)}.part"
    try:
        _check(folder, names, overwrite)
        scratch.mkdir(parents=True)
        yield scratch
        for name in names:
            with (scratch / name).open("rb+") as written:
                os.fsync(written.fileno())
        _check(folder, names, overwrite)
        for name in names:
            (scratch / name).replace(folder / name)
    except OSError as error:
        raise write_problem(folder, error) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        for path in made:
            with suppress(OSError):
                path.rmdir()  # only if it is still empty


def leftovers_warning(folder: Path, names: Sequence[str], endings: Sequence[str]) -> Text | None:
    """After overwriting, files of the earlier report could be taken for part of this one."""
    others = sorted(path.name for ending in endings for path in folder.glob(f"*.{ending}"))
    if not (others := [name for name in others if name not in names]):
        return None
    return Plural(
        "The folder also has {names}, which is not part of this report.",
        "The folder also has {names}, which are not part of this report.",
        len(others),
        names=others,
    )


def _check(folder: Path, names: Sequence[str], overwrite: bool) -> None:
    taken = [name for name in names if os.path.lexists(folder / name)]
    if taken and not overwrite:
        raise FilesExist(folder, taken)
    for name in taken:
        # A file that is open in Excel would stop the moves halfway, between two reports.
        try:
            (folder / name).open("rb+").close()
        except OSError as error:
            raise write_problem(folder / name, error) from error
