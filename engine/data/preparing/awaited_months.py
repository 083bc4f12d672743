"""Give rows to the months that have only their results so far, so that they are on the time line.

Where the diagnoses' file was opened first, the table's rows are the diagnoses, and an instrument's monthly files are
joined to them. A month whose diagnoses have not come would then have no row at all. So each of its samples gets a row
that holds only the id, and the join fills in the results as it does for any other.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.data.awaiting import awaits_outcome, name_other_months
from engine.data.preparing.joining import match_ids
from engine.data.preparing.pools import Pool
from engine.data.preparing.reruns import are_controls
from engine.data.preparing.series import ids_of
from engine.data.table import Table


def awaited_months(table: Table, pool: Pool, first_row: int, row_files: Sequence[Table]) -> list[Table]:
    """Return a table of ids for each of the pool's last files in which no new id has a partner.

    There are none unless their dates or their names show that those files are of later months. `row_files` brought the
    table's rows, which are joined from `first_row` on.
    """
    partners, matches = match_ids(table, pool, first_row)
    files = list(pool.files.values())
    file_of = np.repeat(np.arange(len(files)), list(map(len, files)))
    ids = ids_of(pool.table, matches.ids[1])
    is_first_run = (ids.notna() & ~ids.duplicated()).to_numpy(bool)
    has_partner = ids.isin(ids.iloc[partners[partners >= 0]]).to_numpy(bool)
    is_later = file_of > file_of[is_first_run & has_partner].max()
    rows = np.flatnonzero(is_later & is_first_run & ~are_controls(ids))
    if not len(rows):
        return []

    id_column = replace(pool.table.column(matches.ids[1]), name=matches.ids[0])
    only_ids = Table(pool.table.name, (id_column,), pool.table.lines)
    numbers = np.unique(file_of[rows]).tolist()
    months = [replace(only_ids.take(rows[file_of[rows] == number]), name=files[number].name) for number in numbers]
    is_dated_later = 2 * np.count_nonzero(awaits_outcome(pool.table, rows, ~is_later)) > len(rows)
    # Only appended files have a column that names them.
    is_named_later = len(row_files) > 1 and name_other_months([file.name for file in (*row_files, *months)])
    return months if is_dated_later or is_named_later else []
