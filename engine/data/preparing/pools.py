"""Group joined files that continue each other, such as monthly exports, into pools that are joined as one table.

January's and February's diagnoses should fill one column, whereas two readers' diagnoses of the same cases need a
column each. An `AddedFile` (`how`) holds the user's choices for a file: `ids` names the table's id column and the
file's, `is_matched` allows matching it to earlier files, and a `keep` of "all" keeps every row of a repeated id.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.data.preparing.appending import stacked
from engine.data.preparing.series import ids_of
from engine.data.table import Table, name_key
from engine.settings import AddedFile


@dataclass(frozen=True, eq=False)
class Pool:
    """Some joined files, by their places among the added ones, and how they are joined."""

    files: Mapping[int, Table]
    how: AddedFile

    @cached_property
    def table(self) -> Table:
        return stacked(list(self.files.values()))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(file.name for file in self.files.values())

    def is_continued_by(self, file: Table, how: AddedFile) -> bool:
        """Tell whether a file has the same columns, is joined in the same way, and has mostly other ids.

        The ids that it shares with the pool must number under half the rows of the larger of the two.
        """
        first = next(iter(self.files.values()))
        assert how.ids
        if not (how.is_matched and self.how.is_matched) or how.ids != self.how.ids:
            return False
        if (how.keep == "all") != (self.how.keep == "all") or not _has_columns_of(first, file):
            return False
        rows = sum(map(len, self.files.values()))
        # The file is too small to repeat half of the pool's rows, so the ids need no comparing.
        if rows > 2 * len(file):
            return True
        shared = ids_of(file, how.ids[1]).dropna().drop_duplicates().isin(ids_of(self.table, how.ids[1])).sum()
        return bool(2 * shared < max(rows, len(file)))


def pools(files: Mapping[int, Table], added: Sequence[AddedFile]) -> list[Pool]:
    """Put each joined file in the first pool that it continues, or else in one of its own."""
    grouped: list[Pool] = []
    for place, file in files.items():
        how = added[place]
        number = next((number for number, pool in enumerate(grouped) if pool.is_continued_by(file, how)), None)
        if number is None:
            grouped.append(Pool({place: file}, how))
        else:
            pool = grouped[number]
            grouped[number] = Pool({**pool.files, place: file}, pool.how.but(keep=how.keep or pool.how.keep))
    return grouped


def _has_columns_of(first: Table, file: Table) -> bool:
    """Tell whether one of two files has all the other's columns."""
    ours = set(map(name_key, first.names))
    theirs = set(map(name_key, file.names))
    return ours <= theirs or theirs <= ours
