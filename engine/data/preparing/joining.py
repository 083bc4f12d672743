"""Left-join another file's columns to the table by id, so that every row of the table stays.

This brings a model's results and the diagnoses together when they come in separate files.

    table: id, score      joined file: id, diagnosis      result: id, score, diagnosis
           A1, 0.9                     A1, sick                   A1, 0.9,   sick
           A2, 0.3                     A7, healthy                A2, 0.3,   (empty)

"Ours" is the table and "theirs" the joined file. A row's *partner* is the row of that file with the same id. A2 is
*unmatched*, and A7 is *spare*. A `Pool` is one or more files, such as monthly exports, that are joined as one, and its
`how` holds the user's choices for them. An `Absence` records why some of a column's cells are empty.

Rows that repeat an id are *runs* (measurements) of one sample, and only one run counts. A *control* is a laboratory's
quality-control material, which is run repeatedly and has no diagnosis. An *awaiting* row has no diagnosis yet, being
dated after all those that have one. Such rows are only listed here; the caller removes them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.base.array_types import Flags, Ints
from engine.base.problems import Problem
from engine.base.text import Joined, Text
from engine.data.labels import label_key
from engine.data.layout.table_layout import distinct_names
from engine.data.preparing.pools import Pool
from engine.data.preparing.reruns import (
    are_controls,
    awaiting_runs,
    differing_runs,
    files_holding,
    own_runs,
    rerun_example,
)
from engine.data.preparing.results import JoinMatches
from engine.data.preparing.series import Cells, distinct, ids_of, series, take_rows, with_cells
from engine.data.table import Absence, Column, Table

_EXAMPLES = 3
_MOST_SPELLINGS_COMPARED = 1000


class JoinOutcome(NamedTuple):
    """A join's final counts, and the unmatched rows to remove: controls, and the extra runs of awaiting samples."""

    matches: JoinMatches
    controls: Ints
    awaiting_runs: Ints


@dataclass(frozen=True, eq=False)
class Join:
    """A join that was made. A row that it left without a partner may have its columns from another file."""

    matches: JoinMatches  # by the ids alone
    unmatched: Flags
    columns: tuple[str, ...]  # that it brought or filled
    other_runs: Ints  # the table's rows to remove because another run of their sample counts
    has_runs: bool  # the table is an instrument's export, so it may hold repeated runs and controls
    keeps_controls: bool  # the user said that the rows which look like controls are real cases

    def outcome_in(self, table: Table) -> JoinOutcome:
        """Return the outcome in the final `table`, where later files may have filled some rows' cells.

        Controls and extra runs are looked for only among the unmatched rows that still lack a joined column.
        """
        lacking = np.full(len(self.unmatched), not self.columns)
        for absence in {absence for name in self.columns for absence in table.column(name).absences}:
            lacking |= absence.rows[: len(lacking)]
        rows = np.flatnonzero(self.unmatched & lacking)
        if not self.unmatched.any():
            return JoinOutcome(self.matches, rows, rows)
        column = table.column(self.matches.ids[0]).take(rows)
        ids = ids_of(Table(table.name, (column,), range(len(rows))), column.name)
        is_control = are_controls(ids)
        matched = np.pad(~self.unmatched, (0, len(table) - len(self.unmatched)))
        is_rerun = awaiting_runs(table, rows, ids.mask(is_control), matched, self.matches.keep)
        is_dropped_control = is_control & self.has_runs & (not self.keeps_controls)
        reruns = rows[is_rerun & self.has_runs]
        matches = replace(
            self.matches,
            rows=self.matches.rows - int(np.count_nonzero(is_dropped_control)) - len(reruns),
            other_runs=self.matches.other_runs + len(reruns),
            awaiting_runs=int(np.count_nonzero(is_rerun)),
            served=int(np.count_nonzero(self.unmatched & ~lacking)),
            only_here=distinct(ids[~is_dropped_control]),
            controls=int(np.count_nonzero(is_control)),
        )
        return JoinOutcome(matches, rows[is_dropped_control], reruns)


def join(table: Table, pool: Pool, first_row: int, row_files: Sequence[Table]) -> tuple[Table, Join]:
    """Add the pooled files' columns to the table's rows from `first_row` on, matched by id.

    A column that both have stays one column, with its empty cells filled, unless they disagree on some row. Theirs is
    then added under a numbered name. `row_files` are the files that the table's rows came from.
    """
    other = pool.table
    partners, matches = match_ids(table, pool, first_row)
    other_runs: Ints = np.empty(0, np.int64)
    has_runs = bool(pool.how.case_key)  # the table's rows that share a partner are runs of one sample
    if has_runs and matches.shared_partners:
        other_runs, matches = own_runs(table, row_files, partners, matches)
    unmatched = partners < 0
    absences = (_not_in(unmatched, *pool.names),) if unmatched.any() else ()
    columns = {column.name: column for column in table.columns}
    columns[matches.ids[0]] = replace(columns[matches.ids[0]], is_join_key=True)
    filled_names = []
    new_columns = []
    for column in other.columns:
        if column.name == matches.ids[1]:
            continue
        cells = take_rows(series(column), partners)
        ours = table.find(column.name)
        merged = _merged(ours, cells) if ours else None
        if ours and merged is not None:
            empty = (merged.fillna("") == "").to_numpy(bool)
            columns[ours.name] = with_cells(ours, merged, _still_absent(ours, unmatched & empty, pool.names))
            filled_names.append(ours.name)
        else:
            new_columns.append(with_cells(column, cells, absences))
    all_columns = [*columns.values(), *new_columns]
    names = distinct_names({index: column.name for index, column in enumerate(all_columns)})
    named = (
        column if column.name == name else replace(column, name=name)
        for column, name in zip(all_columns, names, strict=True)
    )
    to_match = unmatched.copy()
    to_match[:first_row] = False
    to_match[list(table.totals_rows)] = False
    joined_names = (*filled_names, *names[len(columns) :])
    link = Join(matches, to_match, joined_names, other_runs, has_runs, pool.how.keeps_controls)
    return replace(table, columns=tuple(named)), link


def _not_in(rows: Flags, *files: str) -> Absence:
    """Return the absence of these rows, whose ids are in none of the files."""
    if len(files) == 1:
        return Absence(rows, Text("the id is not in {file}", file=files[0]), files)
    if len(files) > 2:
        return Absence(rows, Text("the id is in none of the {n} joined files", n=len(files)), files)
    return Absence(rows, Text("the id is in none of {files}", files=files), files)


def _still_absent(column: Column, unfilled: Flags, files: tuple[str, ...]) -> tuple[Absence, ...]:
    """Return a column's absences once these files have filled what they can.

    If the column already has absences, only those rows can stay absent. Its other empty cells were empty in a file.
    """
    if not column.absences:
        return (_not_in(unfilled, *files),) if unfilled.any() else ()
    gaps = (_not_in(gap.rows & unfilled, *dict.fromkeys((*gap.searched, *files))) for gap in column.absences)
    return tuple(gap for gap in gaps if gap.rows.any())


def match_ids(table: Table, pool: Pool, first_row: int = 0) -> tuple[Ints, JoinMatches]:
    """Return each row's partner in the pooled files, or -1, and the counts of the match.

    Ids are compared as written, then in any letter case, and then without leading zeros. Of the rows that repeat an id,
    the last is the partner unless the user chose the first. A join that matches nothing is refused.
    """
    other = pool.table
    ids = pool.how.ids
    assert ids
    ours = ids_of(table, ids[0])
    if first_row:
        ours = ours.mask(np.arange(len(ours)) < first_row)
    every_id = ids_of(other, ids[1])
    theirs = every_id
    names = table.column(ids[0]).name, other.column(ids[1]).name
    partners, repeated = _partners(ours, theirs)
    counted = np.arange(len(other))  # for each row, the one of its id that counts
    if len(repeated):
        runs = pd.Series(repeated).groupby(theirs.iloc[repeated].to_numpy())
        counted[repeated] = runs.transform("first" if pool.how.keep == "first" else "last").to_numpy()
        theirs = theirs.mask(counted != np.arange(len(other)))
        partners = _partners(ours, theirs)[0]

    unmatched = _ids_without_partner(ours, partners)
    if len(unmatched):
        partners[unmatched] = _partners(_loosely(ours.iloc[unmatched]), _loosely(theirs))[0]
    before_zeros = np.count_nonzero(partners >= 0)
    may_ignore_zeros = pool.how.may_match(ids[1])
    if may_ignore_zeros and len(unmatched := _ids_without_partner(ours, partners)):
        partners[unmatched] = _partners_without_zeros(ours, theirs)[unmatched]

    # One of their rows is spare if the row that counts for its id is nobody's partner.
    is_spare = np.ones(len(other) + 1, np.bool_)
    is_spare[partners] = False  # -1 falls on the extra item at the end
    is_spare[list(other.totals_rows)] = False
    is_spare = is_spare[counted]
    is_overruled = counted[repeated] != repeated
    other_runs = repeated[~is_spare[repeated] & is_overruled]
    differing = differing_runs(other, other_runs, counted[other_runs], names[1])
    rows_by_partner = np.bincount(partners[partners >= 0])
    *earlier_files, last_file = pool.files.values()
    spare_in_last = np.count_nonzero(is_spare[len(other) - len(last_file) :])
    matches = JoinMatches(
        files=pool.names,
        places=tuple(pool.files),
        ids=names,
        rows=len(table) - first_row - sum(row >= first_row for row in table.totals_rows),
        matched=int(np.count_nonzero(partners >= 0)),
        only_here=distinct(ours[partners < 0]),
        only_there=distinct(every_id[is_spare]),
        spare_rows=int(np.count_nonzero(is_spare)),
        without_zeros=int(np.count_nonzero(partners >= 0) - before_zeros),
        other_runs=len(other_runs),
        reruns=len(np.unique(counted[differing])),
        partners=int(np.count_nonzero(rows_by_partner)),
        shared_partners=int(np.count_nonzero(rows_by_partner > 1)),
        ends_unmatched=bool(earlier_files and 2 * spare_in_last > len(last_file)),
        keep=pool.how.keep if pool.how.keep in ("first", "last") else None,
    )
    if len(differing):
        rows = np.flatnonzero(counted == counted[differing[0]])
        files = files_holding(rows, list(pool.files.values()))
        example = rerun_example(other, names[1], rows, files)
        matches = replace(matches, rerun_example=example, reruns_span_files=len(files) > 1)
    if not matches.matched:
        text = Text(
            "No id of {first} is in {file}: {ours:q} holds {some:q}, and {theirs:q} holds {others:q}. "
            "Choose the columns that name the same cases.",
            first=table.name,
            file=matches.file,
            ours=names[0],
            theirs=names[1],
            some=matches.only_here[:_EXAMPLES].to_pylist() or [""],
            others=matches.only_there[:_EXAMPLES].to_pylist() or [""],
        )
        raise Problem(Joined(text, matches.lost_zeros))
    return partners, matches


def _ids_without_partner(ours: Cells, partners: Ints) -> Ints:
    """Return our rows that have an id but no partner so far."""
    return np.flatnonzero((partners < 0) & ours.notna().to_numpy())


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
    """Match as if no id had leading zeros. If that would merge two ids of one side (07 and 7), match none."""
    whole = (_loosely(ours), _loosely(theirs))
    bare = [ids.str.lstrip("0") for ids in whole]
    if any(stripped.nunique() != ids.nunique() for stripped, ids in zip(bare, whole, strict=True)):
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
    if len(pairs) > _MOST_SPELLINGS_COMPARED or any(
        label_key(our_cell) != label_key(their_cell) for our_cell, their_cell in pairs.to_numpy()
    ):
        return None
    return cells.mask(cells == "", theirs)
