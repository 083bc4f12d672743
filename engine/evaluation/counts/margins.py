"""Metrics of a whole matrix. Each serves one matrix, or a stack of plausible ones for its interval.

They need only a confusion matrix's diagonal and its totals. For [[8, 2], [1, 9]], with a line for each true class,
`right` is [8, 9], `true` is [10, 10] and `predicted` is [9, 11]. A *stack* has a first axis of simulated matrices.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.base.array_types import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Margins:
    """A matrix's diagonal and totals, or those of a stack of matrices. The last axis is the class.

    Every metric here is NaN where its denominator is 0.
    """

    right: Floats
    true: Floats
    predicted: Floats
    occurs: Flags  # the classes that some case truly has; averages leave out the others
    two_way: bool = False  # only the first two classes can be true, so any other answer is wrong for both

    @classmethod
    def of(cls, counts: Ints | Floats) -> "Margins":
        cells = counts.astype(np.float64)
        return cls(cells.diagonal().copy(), cells.sum(axis=1), cells.sum(axis=0), cells.sum(axis=1) > 0)

    @cached_property
    def cases(self) -> Floats:
        return _total(self.true)

    def mean(self) -> "Margins":
        """Return the average matrix of a stack."""
        right, true, predicted = (stack.mean(axis=0) for stack in (self.right, self.true, self.predicted))
        return replace(self, right=right, true=true, predicted=predicted)

    def sensitivities(self) -> Floats:
        """Return TP / (TP + FN) for each class."""
        return _divide(self.right, self.true)

    def precisions(self) -> Floats:
        """Return TP / (TP + FP) for each class."""
        return _divide(self.right, self.predicted)

    def specificities(self) -> Floats:
        """Return, for each class, TN over the cases of all the other classes."""
        others = self.cases[..., None] - self.true
        true_negatives = others - (self.predicted - self.right)
        if self.two_way:
            true_negatives[..., :2] = self.right[..., 1::-1]  # each one's are the other's right answers
        return _divide(true_negatives, others)

    def f1s(self) -> Floats:
        """Return 2 TP / (2 TP + FP + FN) for each class."""
        return _divide(2 * self.right, self.true + self.predicted)

    def plain_mean(self, by_class: Floats) -> Floats:
        """Return the mean of a metric over the classes that occur (the macro average)."""
        return _total(by_class[..., self.occurs]) / np.count_nonzero(self.occurs)

    def weighted_mean(self, by_class: Floats) -> Floats:
        """Return the mean of a metric over the classes, each weighted by its true cases."""
        return _total((by_class * self.true)[..., self.occurs]) / self.cases

    def accuracy(self) -> Floats:
        return _total(self.right) / self.cases

    def chance_agreement(self) -> Floats:
        """Return the accuracy expected of answers unrelated to the truth: Σ true × predicted / n²."""
        return _total(self.true * self.predicted) / self.cases**2

    def kappa(self) -> Floats:
        """Return Cohen's kappa: (accuracy − chance) / (1 − chance).

        It is undefined where one class is all that occurs and all that is predicted. Source: Cohen, Educational and
        Psychological Measurement 20 (1960).
        """
        return _divide(self._beyond_chance(), self.cases**2 - _total(self.true * self.predicted))

    def mcc(self) -> Floats:
        """Return the Matthews correlation: (right × n − Σ true × predicted) / √((n² − Σ true²) (n² − Σ predicted²)).

        It is undefined where only one class occurs, or only one is predicted. This form for any number of classes is
        from Gorodkin, Computational Biology and Chemistry 28 (2004).
        """
        spreads = [np.maximum(self.cases**2 - _total(totals**2), 0) for totals in (self.true, self.predicted)]
        return np.clip(_divide(self._beyond_chance(), np.sqrt(spreads[0] * spreads[1])), -1, 1)

    def _beyond_chance(self) -> Floats:
        return _total(self.right) * self.cases - _total(self.true * self.predicted)


def _total(by_class: Floats) -> Floats:
    return np.asarray(np.einsum("...i->...", by_class))


def _divide(top: Floats, bottom: Floats) -> Floats:
    return np.asarray(np.divide(top, bottom, out=np.full(np.shape(top), np.nan), where=bottom != 0))
