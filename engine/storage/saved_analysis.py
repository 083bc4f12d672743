"""Save an analysis as a .gabarito file, and open it again. No results are stored: they are computed anew.

The file is a zip. Its first member, the manifest gabarito.json, has the settings and each input file's name, size and
checksum. The other members are the input files' bytes: "table", "test-table", "added-1", "added-2", … and "new-cases".
A workbook is cut down to the sheet in use. A `Source` is a file's name and bytes, and `Inputs` are an analysis's
sources. A `Checkpoint` reports progress, and raises if the user has cancelled.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

import msgspec

from engine.analysis import Analysis, Inputs
from engine.base.files import protect_inputs, replacing
from engine.base.problems import Problem
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.base.version import FORMAT_VERSION, VERSION
from engine.data import limits
from engine.data.formats.workbook.lone_sheet import with_one_sheet
from engine.data.loading import open_source
from engine.data.source import Source
from engine.evaluation.costs.cost_matrix import has_too_large_a_cost
from engine.settings import ReadOptions, Settings
from engine.settings.value import Value
from engine.storage.migrations import decode_settings
from engine.workflow.editing import keeping_positive

SUFFIX = ".gabarito"
_MANIFEST = "gabarito.json"
_NEW_CASES = "new-cases"
_LARGEST_MANIFEST = 2**29  # room for a cost of each pair of the most classes
_NAME_STARTS = 30  # where a zip file has its first member's name
_STEP = 2**21  # bytes between two checkpoints
# What formats 1 and 2 had guessed in a test file, whose reading they did not store.
_EARLIER_ENCODINGS = ("cp1252", "cp1254", "cp1251", "cp932", "gb18030", "cp949")
# All that zipfile and msgspec raise on bytes that are not what they claim to be.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OverflowError, RuntimeError, ValueError)


class _Stored(Value, frozen=True):
    """What the manifest records of one table's file."""

    name: str
    size: int
    sha256: str
    # These are the fields of `Source`.
    copied_from: str | None = None
    likely_encodings: tuple[str, ...] = ()
    likely_separators: str = ""


class _Heading(msgspec.Struct, frozen=True):
    """What the manifest of every version begins with."""

    version: int
    written_by: str


class _Manifest(_Heading, frozen=True, forbid_unknown_fields=True):
    """The zip file's first member, which describes the others and holds the settings."""

    table: _Stored | None
    test_table: _Stored | None
    settings: msgspec.Raw  # in the format of `version`
    added: tuple[_Stored, ...] = ()
    new_cases: _Stored | None = None


def is_saved_analysis(path: Path) -> bool:
    """Recognise a saved analysis by its name or, if it was renamed, by its first bytes."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(_NAME_STARTS + len(_MANIFEST))
    except OSError:
        return False
    return start.startswith(b"PK\x03\x04") and start[_NAME_STARTS:] == _MANIFEST.encode()


def save_analysis(analysis: Analysis, path: Path, checkpoint: Checkpoint = unwatched) -> None:
    """Write the analysis's settings and tables to `path`, whole or not at all."""
    protect_inputs(analysis.inputs.paths, path)
    doing = Text("Saving {file}", file=path.name)
    checkpoint(doing)
    settled = _settled(analysis)
    inputs = Inputs() if analysis.is_typed_in else _without_other_sheets(analysis.inputs, settled, checkpoint)
    manifest = _Manifest(
        version=FORMAT_VERSION,
        written_by=VERSION,
        table=_stored(inputs.source) if inputs.source else None,
        test_table=_stored(inputs.test_source) if inputs.test_source else None,
        settings=msgspec.Raw(msgspec.json.encode(settled)),
        added=tuple(map(_stored, inputs.added)),
        new_cases=_stored(inputs.new_cases) if inputs.new_cases else None,
    )
    with (
        replacing(path) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
        for member, source in zip(_members(), (inputs.source, inputs.test_source, *inputs.added), strict=False):
            if source:
                _pack(archive, member, memoryview(source.content), doing, checkpoint)
        if inputs.new_cases:
            _pack(archive, _NEW_CASES, memoryview(inputs.new_cases.content), doing, checkpoint)


def _pack(archive: zipfile.ZipFile, member: str, content: memoryview, doing: Text, checkpoint: Checkpoint) -> None:
    """Write one member in steps, so that saving shows its progress and can be cancelled."""
    with archive.open(member, "w", force_zip64=len(content) > 2**30) as packed:
        for start in range(0, len(content), _STEP):
            checkpoint(doing, start / len(content))
            packed.write(content[start : start + _STEP])


def load_analysis(path: Path, checkpoint: Checkpoint = unwatched) -> tuple[Inputs, Settings]:
    """Read a saved analysis of any format version, or raise a Problem if it is damaged or too new."""
    checkpoint(Text("Reading {file}", file=path.name))
    content = open_source(path).content
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            manifest = _manifest(_unpacked(archive, _MANIFEST, _LARGEST_MANIFEST, path, checkpoint), path)
            tables = (manifest.table, manifest.test_table, *manifest.added)
            source, test_source, *added = (
                _source(archive, member, stored, path, checkpoint) if stored else None
                for member, stored in zip(_members(), tables, strict=False)
            )
            new_cases = (
                _source(archive, _NEW_CASES, manifest.new_cases, path, checkpoint) if manifest.new_cases else None
            )
        if test_source and manifest.version < 3:
            test_source = replace(test_source, likely_encodings=_EARLIER_ENCODINGS, likely_separators=" ")
        inputs = Inputs(source, test_source, tuple(filter(None, added)), new_cases=new_cases)
        return inputs, _settings(manifest, inputs, path)
    except (*_DAMAGE, msgspec.DecodeError) as error:
        raise _damaged(path) from error


def _without_other_sheets(inputs: Inputs, settings: Settings, checkpoint: Checkpoint) -> Inputs:
    """Cut each workbook down to its sheet in use, since the others may hold what was never meant to be shared."""
    added = zip(inputs.added, settings.preparation.added, strict=True)
    return replace(
        inputs,
        source=inputs.source and with_one_sheet(inputs.source, settings.reading, checkpoint),
        test_source=inputs.test_source and with_one_sheet(inputs.test_source, ReadOptions(), checkpoint),
        added=tuple(with_one_sheet(source, how.reading, checkpoint) for source, how in added),
        new_cases=inputs.new_cases and with_one_sheet(inputs.new_cases, ReadOptions(), checkpoint),
    )


def _members() -> Iterator[str]:
    """Return the members' names: the table's, the test table's, then one for each added file."""
    return chain(("table", "test-table"), (f"added-{number}" for number in count(1)))


def _stored(source: Source) -> _Stored:
    # A file's name may hold bytes that are not text, which JSON cannot.
    return _Stored(
        name=source.name.encode(errors="replace").decode(),
        size=len(source.content),
        sha256=source.content_checksum,
        copied_from=source.copied_from,
        likely_encodings=source.likely_encodings,
        likely_separators=source.likely_separators,
    )


def _settled(analysis: Analysis) -> Settings:
    """Return the settings with today's guesses written down, since a later release may guess otherwise.

    The guesses are the positive class, and how each file is read, such as its encoding and separator.
    """
    settings = keeping_positive(analysis)
    if analysis.prepared is None:
        return settings
    first, *others = analysis.prepared.files
    added = tuple(how.but(reading=table.reading) for how, table in zip(settings.preparation.added, others, strict=True))
    return settings.but(reading=first.reading, preparation=settings.preparation.but(added=added))


def _manifest(content: bytes, path: Path) -> _Manifest:
    heading = msgspec.json.decode(content, type=_Heading)
    if heading.version > FORMAT_VERSION:
        raise _newer(path, heading)
    with _refusing_later_additions(heading, path):
        return msgspec.json.decode(content, type=_Manifest)


def _settings(manifest: _Manifest, inputs: Inputs, path: Path) -> Settings:
    """Decode the manifest's settings, and refuse those that do not fit its tables."""
    with _refusing_later_additions(manifest, path):
        settings = decode_settings(manifest.settings, manifest.version, inputs)
    has_data = manifest.table is not None or settings.typed is not None
    has_every_added_file = len(manifest.added) == len(settings.preparation.added)
    if not has_data or not has_every_added_file or has_too_large_a_cost(settings.costs):
        raise _damaged(path)
    return settings


@contextmanager
def _refusing_later_additions(heading: _Heading, path: Path) -> Iterator[None]:
    """Call a file newer, and not damaged, if a later release added a key without a new format version."""
    try:
        yield
    except msgspec.ValidationError:
        if _release(heading.written_by) > _release(VERSION):
            raise _newer(path, heading) from None
        raise


def _release(version: str) -> list[int]:
    """Return a version's numbers, by which releases can be compared."""
    return [int(part) for part in re.findall(r"[0-9]+", version)[:3]]


def _source(archive: zipfile.ZipFile, member: str, stored: _Stored, path: Path, checkpoint: Checkpoint) -> Source:
    """Unpack one table, and check it against its recorded size and checksum."""
    limits.check_size(stored.name, stored.size)
    source = Source(
        stored.name,
        _unpacked(archive, member, stored.size, path, checkpoint),
        likely_encodings=stored.likely_encodings,
        likely_separators=stored.likely_separators,
        copied_from=stored.copied_from,
    )
    if source.content_checksum != stored.sha256:
        raise _damaged(path)
    return source


def _unpacked(archive: zipfile.ZipFile, member: str, most: int, path: Path, checkpoint: Checkpoint) -> bytes:
    """Read one member in steps, refusing it if it would unpack to more than `most` bytes."""
    entry = archive.getinfo(member)
    # zipfile stops at the declared size, but only with these two methods does it unpack bit by bit.
    if entry.file_size > most or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _damaged(path)
    content = io.BytesIO()
    with archive.open(entry) as packed:
        while part := packed.read(_STEP):
            checkpoint(Text("Reading {file}", file=path.name), content.tell() / entry.file_size)
            content.write(part)
    return content.getvalue()


def _damaged(path: Path) -> Problem:
    return Problem(
        Text(
            "{file} is damaged, or is not an analysis saved by Gabarito. "
            "Copy it again from where it came, or open the original table.",
            file=path.name,
        )
    )


def _newer(path: Path, heading: _Heading) -> Problem:
    return Problem(
        Text(
            "{file} was saved by a newer version of Gabarito, {theirs:q}, and this is version {ours}. "
            "Open it with the newer version.",
            file=path.name,
            theirs=heading.written_by,
            ours=VERSION,
        )
    )
