"""What each step of the preparation tells of itself, besides its table."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from engine.base.text import Joined, Plural, Text
from engine.settings import Derived, Settings


@dataclass(frozen=True, eq=False)
class JoinMatches:
    """How a join's ids met. "Here" is the table, and "there" the joined file."""

    file: str
    ids: tuple[str, str]
    rows: int
    matched: int  # of those rows
    only_here: pa.Array  # the ids with no partner, each once
    only_there: pa.Array
    spare_rows: int  # of the joined file, which were not used
    served: int = 0  # rows with no partner that have its columns from another file. `only_here` leaves them out.
    without_zeros: int = 0  # matched rows whose ids differ in their leading zeros

    @property
    def unmatched_rows(self) -> int:
        """The number of the table's rows that no file gave the joined columns to."""
        return self.rows - self.matched - self.served

    @property
    def summary(self) -> Text:
        """A few sentences on how many rows of each side were matched."""
        found = Plural(
            "{n} row of {total} found its id in {file}.",
            "{n} rows of {total} found their id in {file}.",
            self.matched,
            total=self.rows,
            file=self.file,
        )
        served = Plural(
            "{n} other has its values from another file.",
            "{n} others have their values from another file.",
            self.served,
        )
        spare = Plural(
            "{n} row of that file has no partner, and was not used.",
            "{n} rows of that file have no partner, and were not used.",
            self.spare_rows,
        )
        return Joined(found, served if self.served else None, spare if self.spare_rows else None)


@dataclass(frozen=True)
class Unstacking:
    """The columns that differ between stacked models, each of which became one column a model."""

    models: tuple[str, ...]
    columns: dict[str, tuple[str, ...]]  # by the stacked column's name, in the order of `models`
    differs_at: dict[str, str]  # for each of them, an id whose rows differ there
    derived: tuple[Derived, ...] = ()  # worked out before unstacking


def taking_as_written(place: int, columns: Sequence[str], settings: Settings) -> Settings:
    """Convert these columns of an added file no longer, and ask no more about them."""
    how = settings.preparation.added[place]
    return settings.with_added(place, how.unconverted(columns).but(as_written=(*how.as_written, *columns)))
