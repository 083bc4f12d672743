"""Name a report's folder and files, and replace an earlier report so that the folder gets every new file or none.

The files are first written to a scratch folder. Then each earlier file is renamed aside, the new ones are renamed into
place, and the earlier ones are deleted. If a rename fails, the earlier files are put back.
"""

import os
import re
import shutil
import unicodedata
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
from engine.base.language import current_language
from engine.base.problems import Problem
from engine.base.text import Plural, Text
from engine.features.groups.feature import GroupsFeature

DETAILS = "details"  # the folder within a report's own
_LONGEST_STEM = 40
# On Windows a closed folder would hand its own permissions to the files, which keep them when they move out.
_SCRATCH_MODE = 0o700 if os.name == "posix" else 0o777
_REPORT_STEM = re.compile(r"[a-z][a-z0-9_]*")
_LOOSE_END = re.compile(r"(_(a|com|da|de|do|e|em|o|para|por))+$")  # Portuguese words left dangling by a cut title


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
    """Return a new folder in `place`, named for the input file: "loans-report", or "loans-report-2" if that exists.

    Results over several files and periods are named for the last period. The suffix avoids Windows devices like CON.
    """
    source = None if analysis.is_typed_in else analysis.inputs.source
    stem = re.sub(r"\.\w{1,8}$", "", source.name) if source else ""
    if analysis.evaluation and analysis.inputs.added and (periods := GroupsFeature(analysis).periods):
        stem = re.sub(r"\.\w{1,8}$", "", periods[-1].name or stem)  # the first file is named for the first month
    stem = re.sub(r"\W+", "-", stem)[:_LONGEST_STEM].strip("-") or "gabarito"
    name = str(Text("{name}-report", name=stem))
    folders = (place / (name if number == 1 else f"{name}-{number}") for number in count(1))
    return next(folder for folder in folders if not os.path.lexists(folder))


@dataclass(frozen=True)
class _PendingFile:
    """This is a finished file that waits to be renamed into place. All its paths are on one disk."""

    asked: Path  # the path that the caller gave
    target: Path  # differs from `asked` where that is a link
    new: Path  # where the new content waits
    aside: Path  # where an earlier file waits until all have arrived


@contextmanager
def writing_all_or_none(folder: Path, paths: Mapping[str, Path], *, overwrite: bool) -> Iterator[Path]:
    """Yield a scratch folder. Once every name in `paths` is written there, each moves to its path, or none does.

    A name may have a folder in front, which is made both there and in `folder`.
    """
    subfolders = {Path(name).parent for name in paths} - {Path()}
    folders = (*(folder / part for part in subfolders), folder, *folder.parents)
    folders_to_create = [path for path in folders if not os.path.lexists(path)]
    scratch = scratch_in(folder)
    files = [_pending_file(path, scratch / name) for name, path in paths.items()]
    try:
        _check_free(folder, files, overwrite=overwrite)
        scratch.mkdir(_SCRATCH_MODE, parents=True)
        for part in subfolders:
            (scratch / part).mkdir()
        yield scratch
        _check_free(folder, files, overwrite=overwrite)
        for part in subfolders:
            (folder / part).mkdir(exist_ok=True)
        for name, file in zip(paths, files, strict=True):
            _make_ready(scratch / name, file)
        _swap(folder, files)
    except OSError as error:
        raise write_problem(folder, error) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        for file in files:
            with suppress(OSError):
                file.new.unlink()
        for path in folders_to_create:
            with suppress(OSError):
                path.rmdir()  # only if it is still empty


def leftovers_warning(
    folder: Path, names: Sequence[str], endings: Sequence[str], read: Sequence[Path | None]
) -> Text | None:
    """Warn of other files that are named as a report names its own, and could be taken for part of this one.

    `names` are this report's files, `endings` the extensions that a report uses, and `read` the input files.
    """
    patterns = [f"{inner}*.{ending}" for inner in {"", f"{DETAILS}/", f"{details_folder()}/"} for ending in endings]
    candidates = (path for pattern in patterns for path in folder.glob(pattern))
    alike = (path for path in candidates if _REPORT_STEM.fullmatch(path.stem) and not is_among(path, read))
    if not (others := sorted({path.relative_to(folder).as_posix() for path in alike} - set(names))):
        return None
    return Plural(
        "The folder also has {names}, which is not part of this report.",
        "The folder also has {names}, which are not part of this report.",
        len(others),
        names=others,
    )


def _pending_file(asked: Path, written: Path) -> _PendingFile:
    """Plan a file's move. One bound for another folder, perhaps on another disk, is first copied beside its target."""
    target = destination(asked)
    beside = scratch_in(target.parent)
    is_in_the_folder = target.parent == destination(written.parent.parent)
    aside = target.with_name(f"{beside.stem}.earlier.{target.name[-_LONGEST_STEM:]}")
    return _PendingFile(asked, target, written if is_in_the_folder else beside, aside)


def _check_free(folder: Path, files: Sequence[_PendingFile], *, overwrite: bool) -> None:
    """Refuse files that exist and may not be replaced, or that cannot be."""
    taken = [file.asked for file in files if os.path.lexists(file.asked)]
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


def _make_ready(written: Path, file: _PendingFile) -> None:
    """Bring a written file to its target's disk, flushed and with the permissions of the file that it replaces."""
    try:
        if file.new != written:
            start_scratch(file.new, private=os.path.lexists(file.target))
            shutil.copyfile(written, file.new)
        flush_to_disk(file.new)
        keep_permissions(file.target, file.new)
    except OSError as error:
        raise write_problem(file.asked, error) from error


def _swap(folder: Path, files: Sequence[_PendingFile]) -> None:
    """Every earlier file steps aside before a new one comes in, so that not even a kill mixes the two."""
    try:
        for file in files:
            if os.path.lexists(file.target):
                move(file.target, file.aside)
        for file in files:
            move(file.new, file.target)
    except BaseException as error:
        _put_back(folder, files)
        if isinstance(error, OSError):
            raise write_problem(file.asked, error) from error
        raise
    for file in files:
        with suppress(OSError):
            file.aside.unlink()


def _put_back(folder: Path, files: Sequence[_PendingFile]) -> None:
    """Undo a swap that failed halfway."""
    try:
        for file in files:
            if not os.path.lexists(file.new):
                retrying(file.target.unlink)
        for file in files:
            if os.path.lexists(file.aside):
                move(file.aside, file.target)
    except OSError as error:
        text = Text(
            "The export failed, and {folder} could not be put back as it was: do not use the report there. "
            "Any earlier file that it lacks now has a name like {aside}.",
            folder=str(folder),
            aside="gabarito-….earlier.metrics.csv",
        )
        raise Problem(text) from error


def details_folder() -> str:
    """Return the name of the folder of details in the reader's language."""
    return local_stem(DETAILS, Text("Details"))


def local_stem(key: str, title: Text) -> str:
    """Return a file's name without its extension, in the reader's language. In English it is `key`.

    Otherwise it is the title's first eight words at most, without accents and joined by "_". The title is cut before a
    digit, a quotation or other punctuation, so that nothing from the user's data gets into the name.
    """
    if current_language() == "en":
        return key
    opening = re.split(r"[,:;(“\d]", str(title))[0]
    plain = unicodedata.normalize("NFKD", opening).encode("ascii", "ignore").decode().lower()
    return _LOOSE_END.sub("", "_".join(re.findall("[a-z]+", plain)[:8])) or key


def local_names(titles: Mapping[str, Text]) -> dict[str, str]:
    """Return each file's name in the reader's language, under its usual name.

    Two that would share a name are numbered.
    """
    names: dict[str, str] = {}
    for name, title in titles.items():
        key, _, ending = name.rpartition(".")
        stem = local_stem(key, title)
        numbered = (f"{stem}_{number}.{ending}" if number > 1 else f"{stem}.{ending}" for number in range(1, 100))
        names[name] = next(local for local in numbered if local not in names.values())
    return names
