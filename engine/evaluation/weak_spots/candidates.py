"""Lists and counts the subgroups that might be weak spots, which are the rows on which a model does clearly worse.

Each column has been cut into bins (`Binned`), and `codes` has each row's bin. A "choice" is a set of bins, such as `age
< 40`, and `picks` is the matrix of choices × bins that says which bins each has. A column's first `simple` choices are
single conditions. The rest are ranges, such as `40 <= age < 60`, which count as two conditions.

A candidate is one choice, or two single conditions on different columns. So that no candidate needs its own pass over
the rows, the cases are tallied once by bin and outcome, for each column and each pair of columns. An outcome is a code
below `kinds` for what happened to a row, such as "a positive with a low score, answered wrongly".
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data.grouping.binned import Binned
from engine.evaluation.counts.rows import Rows
from engine.settings import Condition

SEARCHING = Text("Searching for weak spots")


@dataclass(frozen=True)
class Candidate:
    """A set of rows that may be a weak spot: one choice of bins in each of one or two columns."""

    choices: tuple[tuple[Binned, int], ...]  # each column, with the index of its choice

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return tuple(condition for column, choice in self.choices for condition in column.conditions[choice])

    def flags(self) -> Flags:
        """Return whether each row meets all the conditions."""
        return np.asarray(np.logical_and.reduce([column.flags(choice) for column, choice in self.choices]))


def candidate_counts(columns: Sequence[Binned]) -> tuple[int, int]:
    """Return how many candidates there are with one condition, and how many with two."""
    simple = [column.simple for column in columns]
    ranges = sum(len(column.conditions) - column.simple for column in columns)
    pairs_across_columns = (sum(simple) ** 2 - sum(count**2 for count in simple)) // 2
    return sum(simple), ranges + pairs_across_columns


class BinTallies:
    """The cases in each bin of one column, or of two, by their outcome: a code for each row."""

    def __init__(self, columns: tuple[Binned, ...], rows: Rows, outcomes: Ints, kinds: int) -> None:
        self.columns = columns
        self._outcomes = outcomes
        self._shape = (*(column.bins for column in columns), kinds)
        self._cases = self._count(rows, slice(None))

    def remove(self, rows: Rows, places: Ints) -> None:
        """Subtract the rows of a weak spot that has been found. `places` has their indexes among all the rows."""
        self._cases -= self._count(rows, places)

    def by_candidate(self) -> Floats:
        """Return the cases, with a line for each candidate and a column for each kind of outcome."""
        # Each choice adds up the bins that it picks. Axes: a and b are bins, c and d choices, and k kinds of outcome.
        if len(self.columns) == 1:
            cases = np.einsum("ca,ak->kc", 1.0 * self.columns[0].picks, self._cases)
        else:
            first, second = (1.0 * column.picks[: column.simple] for column in self.columns)
            cases = np.einsum("db,kcb->kcd", second, np.einsum("ca,abk->kcb", first, self._cases, order="C"), order="C")
        return np.asarray(cases.reshape(self._shape[-1], -1).T)

    def candidate(self, place: int) -> Candidate:
        """Return the candidate on one line of `by_candidate`."""
        choices = (place,) if len(self.columns) == 1 else divmod(place, self.columns[1].simple)
        return Candidate(tuple(zip(self.columns, choices, strict=True)))

    def _count(self, rows: Rows, places: Ints | slice) -> Floats:
        """Count the cases by bin (or two bins) and outcome, through each row's flat index into that table."""
        cells = self.columns[0].codes[places].astype(np.min_scalar_type(math.prod(self._shape)))
        for codes, size in zip((*(c.codes for c in self.columns[1:]), self._outcomes), self._shape[1:], strict=True):
            cells *= size
            cells += codes[places]
        return 1.0 * rows.design.tally(cells, math.prod(self._shape)).reshape(self._shape)


def pair_tallies(
    columns: Sequence[Binned], rows: Rows, outcomes: Ints, kinds: int, checkpoint: Checkpoint
) -> Iterator[BinTallies]:
    """Yield the tallies of each pair of columns, and report the progress to `checkpoint`."""
    pairs = list(combinations(columns, 2))
    for done, pair in enumerate(pairs):
        checkpoint(SEARCHING, done / len(pairs))
        yield BinTallies(pair, rows, outcomes, kinds)
