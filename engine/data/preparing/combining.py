"""Each added file in its turn: its rows go under the table's, or its columns beside them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.base.findings import Finding, Remedy, Severity
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Plural, Text
from engine.data.arrays import from_numpy, from_texts
from engine.data.layout.table_layout import distinct_names
from engine.data.preparing.conversions import (
    apply_conversions,
    conversion_notes,
    with_own_date_orders,
    with_points,
    write_numbers_alike,
)
from engine.data.preparing.joining import join, unmatched_finding
from engine.data.preparing.results import JoinMatches, taking_as_written
from engine.data.preparing.series import series, with_cells
from engine.data.table import Absence, Column, Table, name_key
from engine.settings import AddedFile, Settings

FILE_COLUMN = "file"


def combine(
    files: Sequence[Table], added: Sequence[AddedFile], checkpoint: Checkpoint
) -> tuple[Table, tuple[JoinMatches, ...]]:
    """Append or join each added file in turn. Return the table, and how the ids of each join matched."""
    files = with_own_date_orders(files, [name for how in added for name in how.ids or ()])
    table = files[0]
    links = []
    row_files = [table]
    for place, (other, how) in enumerate(zip(files[1:], added, strict=True)):
        checkpoint(Text("Adding {file}", file=other.name))
        alike = write_numbers_alike(table, other) and not how.factors
        ready = other if alike else with_points(other, keep=how.ids and how.ids[1])
        findings = [_of_added_file(finding, other.name, place) for finding in ready.findings]
        findings += conversion_notes(other.name, how, place)
        ready = apply_conversions(ready, how)
        if how.ids:
            before = table
            table, link = join(before, ready, how.ids, zeros_count=not how.may_match(how.ids[1]))
            links.append(link)
            findings += filter(None, [_disagreeing(before, other, table), _zeros_note(link.matches, place)])
        else:
            findings += _append_findings(table, other, row_files)
            table = _append(table if alike else with_points(table), ready)
            row_files.append(other)
        table = replace(table, findings=(*table.findings, *findings))
    joins = tuple(link.matches_in(table) for link in links)
    table = replace(table, findings=(*table.findings, *filter(None, map(unmatched_finding, joins))))
    return (_with_file_column(table, row_files) if len(row_files) > 1 else table), joins


def _zeros_note(matches: JoinMatches, place: int) -> Finding | None:
    """Return a note if some ids matched only without their leading zeros."""
    if not matches.without_zeros:
        return None
    text = Plural(
        "{n} row found its id in {file} apart from leading zeros, which a spreadsheet removes.",
        "{n} rows found their id in {file} apart from leading zeros, which a spreadsheet removes.",
        matches.without_zeros,
        file=matches.file,
    )
    undo = Remedy(Text("Match the zeros too"), partial(taking_as_written, place, matches.ids[1:]))
    return Finding("ids_without_zeros", Severity.NOTE, text, undo)


def _disagreeing(before: Table, other: Table, joined: Table) -> Finding | None:
    """Return a note if a join kept some columns apart because they disagree with the table's own."""
    if not (renamed := [name for name in joined.names if not (before.find(name) or other.find(name))]):
        return None
    text = Text(
        "{file} has other values under a name that was already there. Its own are kept apart, as {names:q}.",
        file=other.name,
        names=renamed,
    )
    return Finding("columns_disagree", Severity.NOTE, text)


def _append(table: Table, other: Table) -> Table:
    """Put the other table's rows below the table's. A column that only one of them has is empty in the other's rows."""
    if not any(map(table.find, other.names)):
        text = Text(
            "{file} has no column in common with {first}, so its rows cannot be added. "
            "It has {theirs:q}, and {first} has {ours:q}.",
            file=other.name,
            first=table.name,
            theirs=other.names,
            ours=table.names,
        )
        raise Problem(text)
    parts = (table, other)
    frames = [pd.DataFrame({name_key(column.name): series(column) for column in part.columns}) for part in parts]
    is_new = np.arange(len(table) + len(other)) >= len(table)
    columns = []
    for key, cells in pd.concat(frames, ignore_index=True).items():
        ours = table.find(str(key))
        theirs = other.find(str(key))
        column = ours or theirs
        assert column
        absences = [replace(gap, rows=np.pad(gap.rows, (0, len(other)))) for gap in column.absences]
        if not (ours and theirs):
            reason = Text("{file} has no column {column:q}", file=(other if ours else table).name, column=column.name)
            absences.append(Absence(is_new if ours else ~is_new, reason))
        elif column.categories and theirs.categories:
            column = replace(column, categories=tuple(dict.fromkeys((*column.categories, *theirs.categories))))
        columns.append(with_cells(column, cells, tuple(absences)))
    return replace(
        table,
        columns=tuple(columns),
        lines=np.concatenate([part.lines_of(np.arange(len(part))) for part in parts]),
        totals_rows=(*table.totals_rows, *(len(table) + row for row in other.totals_rows)),
    )


def _append_findings(table: Table, other: Table, earlier: Sequence[Table]) -> list[Finding]:
    """Tell of columns that only one side has, and of a file that repeats an earlier one."""
    findings = []
    if lone := [name for name in (*table.names, *other.names) if not (table.find(name) and other.find(name))]:
        text = Text(
            "{file} does not have the same columns as the rows before it. Where a file lacks {names:q}, "
            "the cells are empty.",
            file=other.name,
            names=lone,
        )
        findings.append(Finding("columns_unmatched", Severity.NOTE, text))
    if twin := next((one for one in earlier if _same_cells(one, other)), None):
        text = Text(
            "{file} holds the same rows as {twin}. Counted twice, they make every interval too narrow.",
            file=other.name,
            twin=twin.name,
        )
        findings.append(Finding("file_repeated", Severity.WARNING, text))
    return findings


def _same_cells(one: Table, other: Table) -> bool:
    if (len(one), one.names) != (len(other), other.names):
        return False
    return all(series(ours).equals(series(theirs)) for ours, theirs in zip(one.columns, other.columns, strict=True))


def _with_file_column(table: Table, files: Sequence[Table]) -> Table:
    """Add a column that names the file which each row came from."""
    names = distinct_names(dict(enumerate(file.name for file in files)))
    codes = np.repeat(np.arange(len(files), dtype=np.int32), [len(file) for file in files])
    cells = pa.chunked_array([pa.DictionaryArray.from_arrays(from_numpy(codes), from_texts(names))])
    name = distinct_names(dict(enumerate((*table.names, FILE_COLUMN))))[-1]
    return replace(
        table, columns=(*table.columns, Column(name, cells, role="meta", categories=tuple(names), is_origin=True))
    )


def _of_added_file(finding: Finding, file: str, place: int) -> Finding:
    """Make a finding name the added file, and make its remedy change how that file is read, not the first."""
    remedy = finding.remedy
    own = (
        Remedy(remedy.label, partial(_change_added_reading, remedy.does, place))
        if remedy and callable(remedy.does)
        else None
    )
    return replace(finding, text=Text("{file}: {finding}", file=file, finding=finding.text), remedy=own)


def _change_added_reading(change: Callable[[Settings], Settings], place: int, settings: Settings) -> Settings:
    """Apply a change of reading options to the added file at `place`."""
    how = settings.preparation.added[place]
    return settings.with_added(place, how.but(reading=change(Settings(how.reading)).reading))
