"""A report's folder: its name, and filling it with every file or with none."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path

from engine.analysis import Analysis
from engine.files import flush_to_disk, is_among, move, retrying, scratch_in, write_problem
from engine.problems import Problem
from engine.text import Plural, Text

_LONGEST_STEM = 40
_REPORT_STEM = re.compile(r"[a-z][a-z0-9_]*")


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
    source = None if analysis.is_typed_in else analysis.inputs.source
    stem = re.sub(r"\.\w{1,8}$", "", source.name) if source else ""
    stem = re.sub(r"\W+", "-", stem)[:_LONGEST_STEM].strip("-") or "gabarito"
    name = str(Text("{name}-report", name=stem))
    folders = (place / (name if number == 1 else f"{name}-{number}") for number in count(1))
    return next(folder for folder in folders if not os.path.lexists(folder))


@contextmanager
def filling(folder: Path, names: Sequence[str], overwrite: bool) -> Iterator[Path]:
    """Yield a scratch folder. The named files move from it to `folder` once all of them are written."""
    made = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    scratch = scratch_in(folder)
    try:
        _taken(folder, names, overwrite)
        scratch.mkdir(parents=True)
        yield scratch
        for name in names:
            flush_to_disk(scratch / name)
        _swap(scratch, folder, names, _taken(folder, names, overwrite))
    except OSError as error:
        raise write_problem(folder, error) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        for path in made:
            with suppress(OSError):
                path.rmdir()  # only if it is still empty


def leftovers_warning(
    folder: Path, names: Sequence[str], endings: Sequence[str], read: Sequence[Path | None]
) -> Text | None:
    """Files named as a report names its own could be taken for part of this one."""
    alike = (path for ending in endings for path in folder.glob(f"*.{ending}") if _REPORT_STEM.fullmatch(path.stem))
    if not (others := sorted(path.name for path in alike if path.name not in names and not is_among(path, read))):
        return None
    return Plural(
        "The folder also has {names}, which is not part of this report.",
        "The folder also has {names}, which are not part of this report.",
        len(others),
        names=others,
    )


def _taken(folder: Path, names: Sequence[str], overwrite: bool) -> list[str]:
    taken = [name for name in names if os.path.lexists(folder / name)]
    if taken and not overwrite:
        raise FilesExist(folder, taken)
    for name in taken:
        # Better to learn that a file is open in Excel before the whole report is drawn.
        try:
            retrying(partial((folder / name).open, "rb+")).close()
        except OSError as error:
            raise write_problem(folder / name, error) from error
    return taken


def _swap(scratch: Path, folder: Path, names: Sequence[str], taken: Sequence[str]) -> None:
    """Every earlier file steps aside before a new one comes in, so that not even a kill mixes the two."""
    aside = scratch_in(folder).with_suffix(".earlier")
    aside.mkdir()
    try:
        for name in taken:
            move(folder / name, aside / name)
        for name in names:
            move(scratch / name, folder / name)
    except BaseException as error:
        _put_back(aside, folder, [name for name in names if not os.path.lexists(scratch / name)])
        if isinstance(error, OSError):
            raise write_problem(folder / name, error) from error
        raise
    shutil.rmtree(aside, ignore_errors=True)


def _put_back(aside: Path, folder: Path, arrived: Sequence[str]) -> None:
    try:
        for name in arrived:
            retrying((folder / name).unlink)
        for path in list(aside.iterdir()):
            move(path, folder / path.name)
    except OSError as error:
        text = Text(
            "The export failed, and {folder} could not be put back as it was: do not use the report there. "
            "Any earlier files that it lacks are in {aside}.",
            folder=str(folder),
            aside=str(aside),
        )
        raise Problem(text) from error
    finally:
        with suppress(OSError):
            aside.rmdir()
