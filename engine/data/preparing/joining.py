"""Another file's columns beside the table's, matched by id. Every row of the table stays."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Flags, Ints
from engine.base.findings import Finding, Remedy, Severity
from engine.base.problems import Problem
from engine.base.text import LONGEST_LIST, Joined, Private, Text
from engine.data.labels import label_key
from engine.data.layout.table_layout import distinct_names
from engine.data.preparing.results import JoinMatches
from engine.data.preparing.series import Cells, distinct, ids_of, series, take_rows, with_cells
from engine.data.table import Absence, Column, Table

_EXAMPLES = 3
_MOST_SPELLINGS_COMPARED = 1000


@dataclass(frozen=True, eq=False)
class Join:
    """A join that was made. A row that it left without a partner may have its columns from another file."""

    matches: JoinMatches  # by the ids alone
    unmatched: Flags
    columns: tuple[str, ...]  # that it brought or filled

    def matches_in(self, table: Table) -> JoinMatches:
        """Return the matches, given the final `table`, where later files may have filled some rows' cells."""
        lacking = np.full(len(self.unmatched), not self.columns)
        for gap in {gap for name in self.columns for gap in table.column(name).absences}:
            lacking |= gap.rows[: len(lacking)]
        if not (served := int(np.count_nonzero(self.unmatched & ~lacking))):
            return self.matches
        ids = ids_of(table, self.matches.ids[0]).iloc[np.flatnonzero(self.unmatched & lacking)]
        return replace(self.matches, served=served, only_here=distinct(ids))


def join(table: Table, other: Table, ids: tuple[str, str], *, zeros_count: bool = False) -> tuple[Table, Join]:
    """Add the other table's columns to the table's rows, matched by the two columns that `ids` names.

    A column that both have stays one column, unless they disagree on some row.
    """
    partners, matches = match_ids(table, other, ids, zeros_count=zeros_count)
    unmatched = partners < 0
    absences = (_not_in(unmatched, other.name),) if unmatched.any() else ()
    columns = {column.name: column for column in table.columns}
    filled = []
    brought = []
    for column in other.columns:
        if column.name == matches.ids[1]:
            continue
        cells = take_rows(series(column), partners)
        ours = table.find(column.name)
        merged = _merged(ours, cells) if ours else None
        if ours and merged is not None:
            empty = (merged.fillna("") == "").to_numpy(bool)
            columns[ours.name] = with_cells(ours, merged, _still_absent(ours, unmatched & empty, other.name))
            filled.append(ours.name)
        else:
            brought.append(with_cells(column, cells, absences))
    every = [*columns.values(), *brought]
    names = distinct_names({index: column.name for index, column in enumerate(every)})
    named = (
        column if column.name == name else replace(column, name=name) for column, name in zip(every, names, strict=True)
    )
    to_match = unmatched.copy()
    to_match[list(table.totals_rows)] = False
    link = Join(matches, to_match, (*filled, *names[len(columns) :]))
    return replace(table, columns=tuple(named)), link


def _not_in(rows: Flags, *files: str) -> Absence:
    """Return the absence of these rows, whose ids are in none of the files."""
    if len(files) == 1:
        return Absence(rows, Text("the id is not in {file}", file=files[0]), files)
    return Absence(rows, Text("the id is in none of {files}", files=files), files)


def _still_absent(column: Column, unfilled: Flags, file: str) -> tuple[Absence, ...]:
    """Return a column's absences once this file has filled what it can.

    Where other files have put the column together, a cell that one of them holds empty is just empty.
    """
    if not column.absences:
        return (_not_in(unfilled, file),) if unfilled.any() else ()
    gaps = (_not_in(gap.rows & unfilled, *dict.fromkeys((*gap.searched, file))) for gap in column.absences)
    return tuple(gap for gap in gaps if gap.rows.any())


def match_ids(
    table: Table, other: Table, ids: tuple[str, str], *, zeros_count: bool = False
) -> tuple[Ints, JoinMatches]:
    """Return each row's partner in the other file, or -1, and the counts of the match.

    Ids are compared as written, then in any letter case, and then without leading zeros unless `zeros_count`. An id
    that the other file repeats is refused, and so is a join that matches nothing.
    """
    ours = ids_of(table, ids[0])
    theirs = ids_of(other, ids[1])
    names = table.column(ids[0]).name, other.column(ids[1]).name
    partners, repeated = _partners(ours, theirs)
    if len(repeated):
        raise _repeated(other, names[1], theirs, repeated)
    if len(unmatched := np.flatnonzero((partners < 0) & ours.notna().to_numpy())):
        partners[unmatched] = _partners(_loosely(ours.iloc[unmatched]), _loosely(theirs))[0]
    before_zeros = np.count_nonzero(partners >= 0)
    if not zeros_count and len(unmatched := np.flatnonzero((partners < 0) & ours.notna().to_numpy())):
        partners[unmatched] = _partners_without_zeros(ours, theirs)[unmatched]
    is_spare = np.ones(len(other) + 1, np.bool_)
    is_spare[partners] = False  # -1 falls on the extra item at the end
    is_spare[list(other.totals_rows)] = False
    matches = JoinMatches(
        other.name,
        names,
        len(table) - len(table.totals_rows),
        int(np.count_nonzero(partners >= 0)),
        distinct(ours[partners < 0]),
        distinct(theirs[is_spare[:-1]]),
        int(np.count_nonzero(is_spare[:-1])),
        without_zeros=int(np.count_nonzero(partners >= 0) - before_zeros),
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


def unmatched_finding(matches: JoinMatches) -> Finding | None:
    """Return a finding that lists the ids with no partner, if there are any."""
    if not (matches.unmatched_rows or matches.spare_rows):
        return None
    here = _listed(matches.only_here)
    there = _listed(matches.only_there)
    text = Joined(
        matches.summary,
        Private(Text("Not in that file: {ids}.", ids=here), None) if len(matches.only_here) else None,
        Private(Text("Only in that file: {ids}.", ids=there), None) if len(matches.only_there) else None,
        _lost_zeros(matches),
    )
    severity = Severity.WARNING if matches.unmatched_rows else Severity.NOTE
    return Finding("rows_unmatched", severity, text, Remedy(Text("List them"), "rows"))


def _partners(ours: Cells, theirs: Cells) -> tuple[Ints, Ints]:
    """Return the row of `theirs` with each of our ids, or -1, and their rows whose id repeats, which match nothing."""
    codes, uniques = pd.concat([theirs, ours]).factorize()
    their_codes = codes[: len(theirs)]
    row_of = np.full(len(uniques) + 1, -1)  # the last is for a missing id, whose code is -1
    row_of[their_codes] = np.arange(len(theirs))
    is_repeated = np.bincount(their_codes[their_codes >= 0], minlength=len(row_of)) > 1
    row_of[is_repeated] = row_of[-1] = -1
    return row_of[codes[len(theirs) :]], np.flatnonzero(is_repeated[their_codes])


def _partners_without_zeros(ours: Cells, theirs: Cells) -> Ints:
    """Match as if no id had leading zeros. Where they tell two of a file's ids apart, nothing matches so."""
    whole = (_loosely(ours), _loosely(theirs))
    bare = [ids.str.lstrip("0") for ids in whole]
    if any(some.nunique() != ids.nunique() for some, ids in zip(bare, whole, strict=True)):
        return np.full(len(ours), -1)
    return _partners(*bare)[0]


def _loosely(ids: Cells) -> Cells:
    """Return the ids in lower case, and 12.0 as 12, which is how pandas saves whole numbers that have gaps."""
    return ids.str.lower().str.removesuffix(".0")


def _merged(ours: Column, theirs: Cells) -> "Cells | None":
    """Return our cells with the empty ones filled from theirs, or None if the two disagree on some row."""
    cells = series(ours)
    differ = ((cells != theirs) & (cells != "") & (theirs != "")).fillna(value=False)
    pairs = pd.DataFrame({"ours": cells[differ], "theirs": theirs[differ]}).drop_duplicates()
    if len(pairs) > _MOST_SPELLINGS_COMPARED or any(label_key(a) != label_key(b) for a, b in pairs.to_numpy()):
        return None
    return cells.mask(cells == "", theirs)


def _repeated(other: Table, column: str, ids: Cells, rows: Ints) -> Problem:
    """Return the refusal of a file that has an id on several rows."""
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
    """List the first ids, and say how many more there are."""
    if len(ids) <= LONGEST_LIST:
        return Text("{names:q}", names=ids.to_pylist())
    first = Joined(*(Text("{names:q}", names=one) for one in ids[:LONGEST_LIST].to_pylist()), between=", ")
    return Text("{first} and {last}", first=first, last=Text("{n} more", n=len(ids) - LONGEST_LIST))


def _lost_zeros(matches: JoinMatches) -> Text | None:
    """Return a hint if some unmatched ids differ only by leading zeros."""
    here, there = (pc.utf8_ltrim(ids, "0") for ids in (matches.only_here, matches.only_there))
    if not pc.any(pc.is_in(here, there)).as_py():
        return None
    return Text("Some ids differ only by leading zeros, which a spreadsheet removes unless the column is text.")
