"""The rows' true classes with their design, and the counts that are made by passing over them.

Classes are coded 0, 1, 2 and so on, and `decided` holds each row's answer (predicted class) in the same codes. The
*design* says what else is known of a row: how many cases it stands for, its subject, and its amount (the sum at stake).
A *plain* design has none of these. `design.tally(codes)` counts the cases with each code. A `Sweep` holds a score's
running counts of true and false positives at every cut-off.
"""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.data.class_weights import ClassWeights
from engine.data.sample_design import SampleDesign
from engine.data.table import code_type, count_codes
from engine.evaluation.counts.sweep import SortedRows, Sweep

_MOST_CELLS = 1 << 20  # of a table with room for every combination, which grows with the cube of the classes


@dataclass(frozen=True, eq=False)
class JointCounts:
    """The cases with each combination of a true class and two models' answers that occurs."""

    cases: Ints
    truth: Ints
    first: Ints
    second: Ints
    rows: "Rows"  # those that were counted
    decided: tuple[Ints, Ints]

    def cost_differences(self, costs: Floats) -> Floats:
        """Return, for one case of each combination, the first model's cost less the second's."""
        return costs[self.truth, self.first] - costs[self.truth, self.second]

    def row_differences(self, costs: Floats, shares: Floats | None) -> Floats:
        """Return, for one case of each row, the first model's cost less the second's."""
        first, second = (self.rows.costs(decided, costs, shares) for decided in self.decided)
        return first - second


@dataclass(frozen=True, eq=False)
class Rows:
    """What is known of each row, whichever model answers it."""

    truth: Ints
    design: SampleDesign

    @classmethod
    def plain(cls, truth: Ints) -> "Rows":
        """Return rows that are one independent case each."""
        return cls(truth, SampleDesign(len(truth)))

    def take(self, places: Ints) -> "Rows":
        return Rows(self.truth[places], self.design.take(places))

    def with_weights(self, weights: ClassWeights | None) -> "Rows":
        return replace(self, design=replace(self.design, weights=weights))

    def confusion(self, decided: Ints, classes: int) -> Ints:
        """Return the confusion matrix of one answer a row."""
        return self._cases_in(self._cells(classes, decided), classes**2).reshape(classes, classes)

    def cell_sums(self, decided: Ints, classes: int, values: Floats) -> Floats:
        """Return the sum, in each cell of the confusion matrix, of a value that each of a row's cases has."""
        sums = np.bincount(self._cells(classes, decided), self.design.weighted(values), classes**2)
        return sums.astype(np.float64, copy=False).reshape(classes, classes)

    def costs(self, decided: Ints, costs: Floats, shares: Floats | None) -> Floats:
        """Return the cost of one case of each row: its cell's fixed cost, plus its cell's share of its amount."""
        cells = self._cells(len(costs), decided)
        fixed = costs.ravel()[cells]
        if shares is None or not self.design.has_amounts:
            return fixed
        return fixed + shares.ravel()[cells] * self.design.amounts

    def joint_counts(self, first: Ints, second: Ints, classes: int) -> JointCounts:
        """Count the combinations of the true class and two models' answers."""
        cells = self._cells(classes, first, second)
        if classes**3 > _MOST_CELLS:
            occurring, places = np.unique(cells, return_inverse=True)
            cases = self.design.tally(places)
        else:
            counts = self._cases_in(cells, classes**3)
            occurring = np.flatnonzero(counts)
            cases = counts[occurring]
        truth, answers = np.divmod(occurring, classes**2)
        of_first, of_second = np.divmod(answers, classes)
        return JointCounts(cases, truth, of_first, of_second, self, (first, second))

    def sweep(self, score: Floats, positive: int, *, lower_is_positive: bool) -> Sweep:
        """Return a score's sweep for one class, with the rows' class weights if that class is the positive one."""
        sweep = self._counted_sweep(score, positive, lower_is_positive=lower_is_positive)
        weights = self.design.weights
        return replace(sweep, weights=weights) if weights and weights.place == positive else sweep

    def _counted_sweep(self, score: Floats, positive: int, *, lower_is_positive: bool) -> Sweep:
        """Return a score's cumulative counts. Only a design that is not plain needs the rows kept with them."""
        if self.design.is_plain:
            return Sweep.of(score, self.truth == positive, lower_is_positive=lower_is_positive)
        sign = -1 if lower_is_positive else 1
        order = np.argsort(score * -sign)
        rows = self.take(order)
        scores = score[order]
        ends = np.flatnonzero(np.concatenate([[True], scores[1:] != scores[:-1], [True]]))
        return Sweep.of_sorted(scores, SortedRows(rows.truth == positive, ends, rows.design), sign)

    def _cases_in(self, cells: Ints, size: int) -> Ints:
        """Return the number of cases in each of so many cells, given each row's cell."""
        return self.design.tally(cells, size) if self.design.is_counted else count_codes(cells, size)

    def _cells(self, classes: int, *answers: Ints) -> Ints:
        """Return one code a row for its true class and answers together, in the smallest type that holds it.

        They are the digits of a number in base `classes`: with 3 classes, truth 2 and answer 1 give 2 × 3 + 1 = 7.
        """
        combinations = classes ** (len(answers) + 1)
        cells: Ints = self.truth.astype(np.int64 if combinations > _MOST_CELLS else code_type(combinations))
        for decided in answers:
            cells = cells * classes + decided
        return cells
