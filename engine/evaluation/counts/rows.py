"""Where rows become cases. Every count or average over rows is made here, and all else reads the counts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.data.cases import Cases
from engine.data.table import code_type
from engine.evaluation.counts.sorted_rows import SortedRows
from engine.evaluation.counts.sweep import Sweep

_MOST_CELLS = 1 << 20  # of a table with room for every combination, which grows with the cube of the classes


@dataclass(frozen=True, eq=False)
class JointCounts:
    """Each combination of a truth and two models' answers that occurs, and the rows that they were counted on."""

    cases: Ints
    truth: Ints
    first: Ints
    second: Ints
    source: "Rows"
    decided: tuple[Ints, Ints]

    @property
    def only_one_right(self) -> tuple[int, int]:
        first, second = self.first == self.truth, self.second == self.truth
        return int(self.cases[first & ~second].sum()), int(self.cases[second & ~first].sum())

    def cost_differences(self, costs: Floats) -> Floats:
        return costs[self.truth, self.first] - costs[self.truth, self.second]

    def row_differences(self, costs: Floats, shares: Floats | None) -> Floats:
        """For one case of each row."""
        first, second = (self.source.costs(decided, costs, shares) for decided in self.decided)
        return first - second


@dataclass(frozen=True, eq=False)
class Rows:
    """What is known of each row, whichever model answers it."""

    truth: Ints
    counts: Ints | None = None  # how many cases each stands for. None: one
    subjects: Ints | None = None  # codes from 0, which some of the rows need not all have
    amounts: Floats | None = None  # of each of a row's cases

    @classmethod
    def of(cls, cases: Cases) -> "Rows":
        return cls(cases.truth, cases.counts, cases.subjects, cases.amounts)

    def take(self, places: Ints) -> "Rows":
        counts, subjects = (None if values is None else values[places] for values in (self.counts, self.subjects))
        return Rows(self.truth[places], counts, subjects, None if self.amounts is None else self.amounts[places])

    @cached_property
    def cases(self) -> int:
        return len(self.truth) if self.counts is None else int(self.counts.sum())

    def weighted(self, values: Floats) -> Floats:
        """From a value for each of a row's cases, their sum."""
        return values if self.counts is None else values * self.counts

    def tally(self, codes: Ints, size: int = 0) -> Ints:
        """The cases that have each code, given one code a row."""
        return np.bincount(codes, self.counts, size).astype(np.int64, copy=False)

    def confusion(self, decided: Ints, classes: int) -> Ints:
        return self.tally(self._cells(classes, decided), classes**2).reshape(classes, classes)

    def cell_sums(self, decided: Ints, classes: int, values: Floats) -> Floats:
        """Of a value that each of a row's cases has."""
        sums = np.bincount(self._cells(classes, decided), self.weighted(values), classes**2)
        return sums.astype(np.float64, copy=False).reshape(classes, classes)

    def costs(self, decided: Ints, costs: Floats, shares: Floats | None) -> Floats:
        """Of one case of each row."""
        cells = self._cells(len(costs), decided)
        fixed = costs.ravel()[cells]
        return fixed if shares is None or self.amounts is None else fixed + shares.ravel()[cells] * self.amounts

    def joint_counts(self, first: Ints, second: Ints, classes: int) -> JointCounts:
        cells = self._cells(classes, first, second)
        if classes**3 > _MOST_CELLS:
            met, places = np.unique(cells, return_inverse=True)
            cases = self.tally(places)
        else:
            counts = self.tally(cells)
            met, cases = np.flatnonzero(counts), counts[counts > 0]
        return JointCounts(cases, met // classes**2, met // classes % classes, met % classes, self, (first, second))

    def sweep(self, score: Floats, positive: int, lower_is_positive: bool) -> Sweep:
        if self.counts is None and self.subjects is None and self.amounts is None:
            return Sweep.of(score, self.truth == positive, lower_is_positive)
        sign = -1 if lower_is_positive else 1
        order = np.argsort(score * -sign)
        rows, scores = self.take(order), score[order]
        ends = np.flatnonzero(np.concatenate([[True], scores[1:] != scores[:-1], [True]]))
        return Sweep.of_sorted(
            scores, SortedRows(rows.truth == positive, ends, rows.counts, rows.subjects, rows.amounts), sign
        )

    def covariance(self, variables: Floats, members: Flags) -> Floats:
        """Among some cases, of variables that have one value a row. np.cov would wake threads that outlast it."""
        centred = variables.compress(members, axis=1)
        counts = None if self.counts is None else self.counts[members]
        centred -= np.average(centred, axis=1, weights=counts, keepdims=True)
        weighted, cases = (centred, centred.shape[1]) if counts is None else (centred * counts, counts.sum())
        return np.asarray(np.einsum("ar,br->ab", weighted, centred) / (cases - 1))

    def _cells(self, classes: int, *answers: Ints) -> Ints:
        combinations = classes ** (len(answers) + 1)
        cells: Ints = self.truth.astype(np.int64 if combinations > _MOST_CELLS else code_type(combinations))
        for decided in answers:
            cells = cells * classes + decided
        return cells
