"""Where rows become cases. Every count or average over rows is made here, and all else reads the counts."""

from dataclasses import dataclass

import numpy as np

from engine.array_types import Flags, Floats, Ints
from engine.data.cases import Cases
from engine.data.table import code_type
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


@dataclass(frozen=True, eq=False)
class Rows:
    """What is known of each row, whichever model answers it."""

    truth: Ints

    @classmethod
    def of(cls, cases: Cases) -> "Rows":
        return cls(cases.truth)

    def take(self, places: Ints) -> "Rows":
        return Rows(self.truth[places])

    def confusion(self, decided: Ints, classes: int) -> Ints:
        return np.bincount(self._cells(classes, decided), minlength=classes**2).reshape(classes, classes)

    def joint_counts(self, first: Ints, second: Ints, classes: int) -> JointCounts:
        cells = self._cells(classes, first, second)
        if classes**3 > _MOST_CELLS:
            met, cases = np.unique(cells, return_counts=True)
        else:
            counts = np.bincount(cells)
            met, cases = np.flatnonzero(counts), counts[counts > 0]
        return JointCounts(cases, met // classes**2, met // classes % classes, met % classes, self, (first, second))

    def sweep(self, score: Floats, positive: int, lower_is_positive: bool) -> Sweep:
        return Sweep.of(score, self.truth == positive, lower_is_positive)

    def covariance(self, variables: Floats, members: Flags) -> Floats:
        """Among some cases, of variables that have one value a row. np.cov would wake threads that outlast it."""
        centred = variables.compress(members, axis=1)
        centred -= centred.mean(axis=1, keepdims=True)
        return np.asarray(np.einsum("ar,br->ab", centred, centred) / (centred.shape[1] - 1))

    def _cells(self, classes: int, *answers: Ints) -> Ints:
        combinations = classes ** (len(answers) + 1)
        cells: Ints = self.truth.astype(np.int64 if combinations > _MOST_CELLS else code_type(combinations))
        for decided in answers:
            cells = cells * classes + decided
        return cells
