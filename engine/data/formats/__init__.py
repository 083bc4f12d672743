"""From a file's bytes to a table, with one module for each format.

The first bytes decide the format, since a file's extension is often wrong. A `Source` is a file's name and bytes,
`ReadOptions` are the user's choices of encoding, separator, sheet and header line, and a `Checkpoint` is called to
report progress and to let the user cancel.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import takewhile
from typing import BinaryIO, Protocol

from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data import limits
from engine.data.formats import arff, parquet, statistical, text, weka, weka_summary, workbook
from engine.data.formats.detection import refuse_foreign
from engine.data.formats.preview import Preview, first_lines
from engine.data.formats.text.delimited import PIECE, TextFile
from engine.data.formats.text.dialect import SEPARATORS
from engine.data.formats.text.encoding import ENCODINGS
from engine.data.formats.text.following import FollowingReader
from engine.data.formats.workbook.sheet import Sheet
from engine.data.layout.raw_rows import RawRows
from engine.data.numbers import decimal_mark
from engine.data.source import Source
from engine.data.table import Table
from engine.data.threads import in_parallel
from engine.settings import ReadOptions

__all__ = [
    "ENCODINGS",
    "SEPARATORS",
    "Preview",
    "decimal_mark",
    "preview",
    "read_following",
    "read_table",
    "refuse_before_loading",
]


class Format(Protocol):
    """What the module of each format provides. Its files' endings also go in the Open dialog's `TABLES`."""

    def recognises(self, source: Source) -> bool:
        """Return whether a file is in this format, by its first bytes: of a large file, only the top is given."""

    def read(self, source: Source, options: ReadOptions, checkpoint: Checkpoint) -> Table: ...


FORMATS: tuple[Format, ...] = (
    workbook,
    parquet,
    statistical,
    arff,
    weka,
    weka_summary,
    text,  # last, since it takes anything
)
# These are previewed as they stand, titles and all, and any other format as its table.
_RAW_ROWS: dict[Format, Callable[[Source, ReadOptions], RawRows | Table]] = {text: TextFile, workbook: Sheet}


def _format_of(source: Source) -> Format:
    """Return the first format that recognises the file. Refuse one that is too large or holds no table."""
    limits.check_size(source.name, len(source.content))
    refuse_foreign(source)
    return next(candidate for candidate in FORMATS if candidate.recognises(source))


def read_table(source: Source, options: ReadOptions = ReadOptions(), checkpoint: Checkpoint = unwatched) -> Table:
    """Read a file of any known format as a table."""
    checkpoint(Text("Reading {file}", file=source.name))
    return _format_of(source).read(source, options, checkpoint)


def read_following(
    sources: Sequence[Source], earlier: Source, table: Table, checkpoint: Checkpoint = unwatched
) -> list[Table]:
    """Read a series of files, such as monthly exports, that come after the file `earlier`, which was read as `table`.

    A text file "follows" the one before it if both start with the very same header line. It is then read with that
    file's separator and layout, which is quicker than detecting them again. Any other file is read from scratch.
    """
    tables: list[Table] = []
    while rest := sources[len(tables) :]:
        if alike := list(takewhile(partial(_follows, earlier, table.reading), rest)):
            tables += _read_alike(alike, FollowingReader(table), checkpoint)
        else:
            tables.append(read_table(rest[0], checkpoint=checkpoint))
        earlier = sources[len(tables) - 1]
        table = tables[-1]
    return tables


def _follows(earlier: Source, reading: ReadOptions, source: Source) -> bool:
    """Tell whether a file is text that starts with the line of names of an earlier one, which had this `reading`."""
    names = earlier.content[: earlier.content.find(b"\n", 0, limits.LONGEST_LINE) + 1]
    has_header_on_top = bool(names and reading.header_line == 1 and reading.separator)
    return has_header_on_top and source.content.startswith(names) and _format_of(source) is text


def _read_alike(sources: Sequence[Source], reader: FollowingReader, checkpoint: Checkpoint) -> Iterator[Table]:
    """Yield the tables of text files. Short ones are read several at a time, and a long one has its own threads."""
    short = (source for source in sources if len(source.content) <= PIECE)
    with closing(in_parallel(reader.read, short)) as tables:
        for source in sources:
            checkpoint(Text("Reading {file}", file=source.name))
            yield next(tables) if len(source.content) <= PIECE else text.read(source, reader.options, checkpoint)


def preview(source: Source, options: ReadOptions = ReadOptions()) -> Preview:
    """Return the top of a file. Only a file that no option could make readable, such as a picture, is refused."""
    open_it = _RAW_ROWS.get(_format_of(source), read_table)
    return first_lines(lambda attempt: open_it(source, attempt), options)


def refuse_before_loading(file: str, whole: BinaryIO) -> None:
    """Refuse a large text file that is beyond the limits, without loading all of it into memory."""
    top = Source(file, whole.read(2 * limits.LONGEST_LINE))
    if _format_of(top) is text:
        TextFile(top, ReadOptions()).check_limits(whole)
