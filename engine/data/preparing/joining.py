"""Another file's columns beside the table's, matched by id. Every row of the table stays."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.array_types import Ints
from engine.data.labels import label_key
from engine.data.layout.table_layout import distinct_names
from engine.data.preparing.results import Matches
from engine.data.preparing.series import Cells, distinct, ids_of, picked, series, with_cells
from engine.data.table import Absence, Column, Table
from engine.findings import Finding, Remedy, Severity
from engine.problems import Problem
from engine.text import LONGEST_LIST, Joined, Text

_EXAMPLES = 3
_MOST_SPELLINGS_COMPARED = 1000


def join(table: Table, other: Table, ids: tuple[str, str]) -> tuple[Table, Matches]:
    """A column that both have stays one column, unless they disagree on some row."""
    partners, matches = match_ids(table, other, ids)
    reason = Text("the id is not in {file}", file=other.name)
    absences = (Absence(partners < 0, reason),) if matches.matched < len(table) else ()
    columns, brought = {column.name: column for column in table.columns}, []
    for column in other.columns:
        if column.name == matches.ids[1]:
            continue
        cells = picked(series(column), partners)
        if (ours := table.find(column.name)) and (merged := _merged(ours, cells)) is not None:
            empty = (merged.fillna("") == "").to_numpy(bool)
            gaps = tuple(replace(gap, rows=gap.rows & empty) for gap in (*absences, *ours.absences))
            columns[ours.name] = with_cells(ours, merged, gaps)
        else:
            brought.append(with_cells(column, cells, absences))
    every = [*columns.values(), *brought]
    names = distinct_names({at: column.name for at, column in enumerate(every)})
    named = (
        column if column.name == name else replace(column, name=name) for column, name in zip(every, names, strict=True)
    )
    return replace(table, columns=tuple(named)), matches


def match_ids(table: Table, other: Table, ids: tuple[str, str]) -> tuple[Ints, Matches]:
    """Each row's partner in the other file, or -1. Ids are text: 007 is not 7."""
    ours, theirs = ids_of(table, ids[0]), ids_of(other, ids[1])
    names = table.column(ids[0]).name, other.column(ids[1]).name
    partners, repeated = _partners(ours, theirs)
    if len(repeated):
        raise _repeated(other, names[1], theirs, repeated)
    if len(lonely := np.flatnonzero((partners < 0) & ours.notna().to_numpy())):
        partners[lonely] = _partners(_loosely(ours.iloc[lonely]), _loosely(theirs))[0]
    is_spare = np.ones(len(other) + 1, np.bool_)
    is_spare[partners] = is_spare[list(other.totals_rows)] = False
    matches = Matches(
        other.name,
        names,
        len(table) - len(table.totals_rows),
        int(np.count_nonzero(partners >= 0)),
        distinct(ours[partners < 0]),
        distinct(theirs[is_spare[:-1]]),
        int(np.count_nonzero(is_spare[:-1])),
    )
    if not matches.matched:
        text = Text(
            "No id of {first} is in {file}: {ours:q} holds {some:q}, and {theirs:q} holds {others:q}. "
            "Choose the columns that name the same cases.",
            first=table.name,
            file=other.name,
            ours=names[0],
            theirs=names[1],
            some=matches.only_here[:_EXAMPLES].to_pylist() or [""],
            others=matches.only_there[:_EXAMPLES].to_pylist() or [""],
        )
        raise Problem(Joined(text, _lost_zeros(matches)))
    return partners, matches


def unmatched_finding(matches: Matches) -> Finding | None:
    if matches.matched == matches.rows and not matches.spare_rows:
        return None
    here, there = _listed(matches.only_here), _listed(matches.only_there)
    text = Joined(
        matches.summary,
        Text("Not in that file: {ids}.", ids=here) if len(matches.only_here) else None,
        Text("Only in that file: {ids}.", ids=there) if len(matches.only_there) else None,
        _lost_zeros(matches),
    )
    severity = Severity.WARNING if matches.matched < matches.rows else Severity.NOTE
    return Finding("rows_unmatched", severity, text, Remedy(Text("List them"), "rows"))


def _partners(ours: Cells, theirs: Cells) -> tuple[Ints, Ints]:
    """Also the other file's rows whose id is repeated there. Those are nobody's partner."""
    codes, uniques = pd.concat([theirs, ours]).factorize()
    their_codes = codes[: len(theirs)]
    row_of = np.full(len(uniques) + 1, -1)  # the last is for a missing id, whose code is -1
    row_of[their_codes] = np.arange(len(theirs))
    is_repeated = np.bincount(their_codes[their_codes >= 0], minlength=len(row_of)) > 1
    row_of[is_repeated] = row_of[-1] = -1
    return row_of[codes[len(theirs) :]], np.flatnonzero(is_repeated[their_codes])


def _loosely(ids: Cells) -> Cells:
    """Letter case aside, and 12.0 as 12, which is how pandas saves whole numbers that have gaps."""
    return ids.str.lower().str.removesuffix(".0")


def _merged(ours: Column, theirs: Cells) -> "Cells | None":
    cells = series(ours)
    differ = ((cells != theirs) & (cells != "") & (theirs != "")).fillna(False)
    pairs = pd.DataFrame({"ours": cells[differ], "theirs": theirs[differ]}).drop_duplicates()
    if len(pairs) > _MOST_SPELLINGS_COMPARED or any(label_key(a) != label_key(b) for a, b in pairs.to_numpy()):
        return None
    return cells.mask(cells == "", theirs)


def _repeated(other: Table, column: str, ids: Cells, rows: Ints) -> Problem:
    repeated = distinct(ids.iloc[rows])
    first = repeated[0].as_py()
    text = Text(
        "{file} has the id {id:q} more than once in {column:q}, on lines {lines:plain}, so there is no telling which "
        "row to join. Keep one row for each id, or open that file first and join the other to it.",
        file=other.name,
        id=first,
        column=column,
        lines=other.lines_of(rows[(ids.iloc[rows] == first).to_numpy(bool)]).tolist(),
    )
    more = Text("Also repeated: {ids}.", ids=_listed(repeated[1:])) if len(repeated) > 1 else None
    return Problem(Joined(text, more))


def _listed(ids: pa.Array) -> Text:
    if len(ids) <= LONGEST_LIST:
        return Text("{names:q}", names=ids.to_pylist())
    first = Joined(*(Text("{names:q}", names=one) for one in ids[:LONGEST_LIST].to_pylist()), between=", ")
    return Text("{first} and {last}", first=first, last=Text("{n} more", n=len(ids) - LONGEST_LIST))


def _lost_zeros(matches: Matches) -> Text | None:
    here, there = (pc.utf8_ltrim(ids, "0") for ids in (matches.only_here, matches.only_there))
    if not pc.any(pc.is_in(here, there)).as_py():
        return None
    return Text("Some ids differ only by leading zeros, which a spreadsheet removes unless the column is text.")
