"""A report's folder: its name, and filling it with every file or with none."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from engine.analysis import Analysis
from engine.base.files import (
    check_replaceable,
    destination,
    flush_to_disk,
    is_among,
    keep_permissions,
    move,
    retrying,
    scratch_in,
    start_scratch,
    write_problem,
)
from engine.base.problems import Problem
from engine.base.text import Plural, Text

_LONGEST_STEM = 40
# On Windows a closed folder would hand its own permissions to the files, which keep them when they move out.
_SCRATCH_MODE = 0o700 if os.name == "posix" else 0o777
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


@dataclass(frozen=True)
class _Arrival:
    """A finished file, ready to be renamed. All its paths are on one disk."""

    asked: Path
    target: Path  # differs from `asked` where that is a link
    new: Path
    aside: Path  # where an earlier file waits until all have arrived


@contextmanager
def filling(folder: Path, paths: Mapping[str, Path], overwrite: bool) -> Iterator[Path]:
    """Yield a scratch folder. Once every name in `paths` is written there, each moves to its path, or none does."""
    made = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    scratch = scratch_in(folder)
    arrivals = [_arrival(path, scratch / name) for name, path in paths.items()]
    try:
        _check_free(folder, arrivals, overwrite)
        scratch.mkdir(_SCRATCH_MODE, parents=True)
        yield scratch
        _check_free(folder, arrivals, overwrite)
        for name, arrival in zip(paths, arrivals, strict=True):
            _make_ready(scratch / name, arrival)
        _swap(folder, arrivals)
    except OSError as error:
        raise write_problem(folder, error) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        for arrival in arrivals:
            with suppress(OSError):
                arrival.new.unlink()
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


def _arrival(asked: Path, written: Path) -> _Arrival:
    target = destination(asked)
    beside = scratch_in(target.parent)
    is_in_the_folder = target.parent == destination(written.parent.parent)
    aside = target.with_name(f"{beside.stem}.earlier.{target.name[-_LONGEST_STEM:]}")
    return _Arrival(asked, target, written if is_in_the_folder else beside, aside)


def _check_free(folder: Path, arrivals: Sequence[_Arrival], overwrite: bool) -> None:
    taken = [arrival.asked for arrival in arrivals if os.path.lexists(arrival.asked)]
    if taken and not overwrite:
        raise FilesExist(folder, [path.name for path in taken])
    for path in taken:
        check_replaceable(path)
        # Better to learn that a file is open in Excel before the whole report is drawn.
        try:
            with suppress(FileNotFoundError):  # a link to a file that is not there yet
                retrying(partial(path.open, "rb+")).close()
        except OSError as error:
            raise write_problem(path, error) from error


def _make_ready(written: Path, arrival: _Arrival) -> None:
    try:
        if arrival.new != written:
            start_scratch(arrival.new, private=os.path.lexists(arrival.target))
            shutil.copyfile(written, arrival.new)
        flush_to_disk(arrival.new)
        keep_permissions(arrival.target, arrival.new)
    except OSError as error:
        raise write_problem(arrival.asked, error) from error


def _swap(folder: Path, arrivals: Sequence[_Arrival]) -> None:
    """Every earlier file steps aside before a new one comes in, so that not even a kill mixes the two."""
    try:
        for arrival in arrivals:
            if os.path.lexists(arrival.target):
                move(arrival.target, arrival.aside)
        for arrival in arrivals:
            move(arrival.new, arrival.target)
    except BaseException as error:
        _put_back(folder, arrivals)
        if isinstance(error, OSError):
            raise write_problem(arrival.asked, error) from error
        raise
    for arrival in arrivals:
        with suppress(OSError):
            arrival.aside.unlink()


def _put_back(folder: Path, arrivals: Sequence[_Arrival]) -> None:
    try:
        for arrival in arrivals:
            if not os.path.lexists(arrival.new):
                retrying(arrival.target.unlink)
        for arrival in arrivals:
            if os.path.lexists(arrival.aside):
                move(arrival.aside, arrival.target)
    except OSError as error:
        text = Text(
            "The export failed, and {folder} could not be put back as it was: do not use the report there. "
            "Any earlier file that it lacks now has a name like {aside}.",
            folder=str(folder),
            aside="gabarito-….earlier.metrics.csv",
        )
        raise Problem(text) from error
