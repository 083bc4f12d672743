"""Delimited text files."""

from collections.abc import Callable
from dataclasses import replace

from engine.base.progress import Checkpoint
from engine.data.formats.text.delimited import TextFile
from engine.data.formats.weka_classes import with_whole_classes
from engine.data.layout.assembly import assemble_table
from engine.data.layout.raw_rows import RawRows
from engine.data.layout.single_column import as_text_file, is_single_column
from engine.data.source import Source
from engine.data.table import Table
from engine.settings import ReadOptions


def recognises(source: Source) -> bool:
    """Text has no signature: it is whatever no other format claims."""
    return True


def read(source: Source, options: ReadOptions, checkpoint: Checkpoint) -> Table:
    if options.separator:
        return _table_in(source, TextFile(source, options), checkpoint)
    return read_splitting_cells(TextFile, source, options, checkpoint)


def read_splitting_cells(
    open_rows: Callable[[Source, ReadOptions], RawRows], source: Source, options: ReadOptions, checkpoint: Checkpoint
) -> Table:
    """The table in those rows. Where each of its rows stands in one cell, those cells are read as lines of text."""
    table = _table_in(source, open_rows(source, options), checkpoint)
    if not is_single_column(table):
        return table
    lines = as_text_file(_table_in(source, open_rows(source, options.but(header_line=0)), checkpoint))
    split = _table_in(source, TextFile(lines, options.but(encoding="utf-8")), checkpoint)
    # No one separator reads such a file, so none is settled on.
    reading = table.reading.but(header_line=split.reading.header_line, separator=options.separator)
    about_the_file = [finding for finding in table.findings if finding.code == "sheet_chosen"]
    return replace(split, reading=reading, sheets=table.sheets, findings=(*split.findings, *about_the_file))


def _table_in(source: Source, rows: RawRows, checkpoint: Checkpoint) -> Table:
    return with_whole_classes(assemble_table(source.name, rows, checkpoint))
