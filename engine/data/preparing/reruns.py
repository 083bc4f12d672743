"""Reruns: the rows of one sample that was measured more than once, of which only one counts in a join.

They may be in the joined file or, where the instrument's file was opened first, in the table itself. That file also
holds controls: materials of known value, which are run again and again and have no diagnosis.

Counting either would inflate the sample, so the join asks here which rows to set aside. A row's *partner* is the joined
file's row with the same id. `keep` is the user's choice of the "first" or the "last" run, or None if not yet made.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.base.array_types import Flags, Ints
from engine.base.text import Text
from engine.data.awaiting import awaits_outcome
from engine.data.preparing.results import JoinMatches
from engine.data.preparing.series import Cells, series
from engine.data.table import Table

_FEWEST_CONTROL_RUNS = 3  # a patient's sample that still lacks its diagnosis may well be run twice
_NAMES_A_CONTROL = r"^(?:[iec]?qc|cq[ie]?|ctrl|control[eo]?s?|calib[a-z]*|blank|branco|blanco)(?:[^a-z]|$)"


def are_controls(ids: Cells) -> Flags:
    """Flag the controls among the ids that have no partner: those that come often, or repeat under a control's name."""
    codes, _ = ids.factorize()
    runs = np.where(codes < 0, 0, np.bincount(codes + 1)[codes + 1])  # a missing id has the code -1
    is_named = ids.str.lower().str.contains(_NAMES_A_CONTROL).fillna(value=False).to_numpy(bool)
    return np.asarray((runs >= _FEWEST_CONTROL_RUNS) | (is_named & (runs > 1)))


def own_runs(table: Table, files: Sequence[Table], partners: Ints, matches: JoinMatches) -> tuple[Ints, JoinMatches]:
    """Return the table's extra runs to remove, and the join's counts (`matches`) with those added.

    Of the rows that share a partner, all but the kept one are extra. `files` are those that the table's rows came from,
    and `partners` has each row's partner, or -1.
    """
    matched = np.flatnonzero(partners >= 0)
    # The last assignment to an index wins, so assigning in reverse leaves each partner's first row.
    in_order = matched[::-1] if matches.keep == "first" else matched
    row_of_partner = np.empty(int(partners.max()) + 1, np.int64)
    row_of_partner[partners[in_order]] = in_order
    others = matched[row_of_partner[partners[matched]] != matched]
    differing = differing_runs(table, others, row_of_partner[partners[others]], matches.ids[0])
    reruns = len(np.unique(partners[differing]))
    matches = replace(matches, other_runs=matches.other_runs + len(others), reruns=matches.reruns + reruns)
    if not reruns:
        return others, matches
    rows = np.flatnonzero(partners == partners[differing[0]])
    example = rerun_example(table, matches.ids[0], rows, files_holding(rows, files))
    # These runs differ, so none is removed until the user has chosen which one counts.
    return others if matches.keep else others[:0], replace(matches, rerun_example=example, has_own_runs=True)


def awaiting_runs(table: Table, rows: Ints, ids: Cells, matched: Flags, keep: str | None) -> Flags:
    """Flag the extra runs among `rows`, which have no partner, of samples whose diagnosis is still to come.

    A row is flagged if another with its id is the one kept, and it is dated after every row that has a partner.
    `ids` are those rows' own, and `matched` flags the table's rows that have a partner.
    """
    gives_way = (ids.notna() & ids.duplicated("first" if keep == "first" else "last")).to_numpy(bool)
    if not gives_way.any():  # which spares reading the dates
        return gives_way
    return np.asarray(gives_way & awaits_outcome(table, rows, matched))


def differing_runs(table: Table, rows: Ints, counted: Ints, id_column: str) -> Ints:
    """Return those of some rows that differ, in any cell but the id, from the row that is `counted` for each."""
    differs = np.zeros(len(rows), np.bool_)
    for column in table.columns if len(rows) else ():
        if column.name != id_column:
            differs |= (series(column.take(rows)) != series(column.take(counted))).to_numpy(bool)
    return rows[differs]


def files_holding(rows: Ints, files: Sequence[Table]) -> list[str]:
    """Return the name of each file that holds any of these rows, which are numbered on from one file to the next."""
    ends = np.cumsum([len(file) for file in files])
    return [files[number].name for number in np.unique(np.searchsorted(ends, rows, "right"))]


def rerun_example(table: Table, id_column: str, rows: Ints, files: Sequence[str]) -> Text:
    """Say where the rows of one id are, given those rows and the files that hold them."""
    sample_id = table.column(id_column).text(int(rows[0])).strip()
    if len(files) > 1:
        return Text("The id {id:q} is in {files}, with other values.", id=sample_id, files=files)
    return Text(
        "{file} has the id {id:q} more than once in {column:q}, on lines {lines:plain}, with other values.",
        file=files[0],
        id=sample_id,
        column=id_column,
        lines=table.lines_of(rows).tolist(),
    )
