"""Metrics of a whole matrix. Each serves one matrix, or a stack of plausible ones for its interval."""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Margins:
    """The last axis is the class."""

    right: Floats
    true: Floats
    predicted: Floats
    occurs: Flags  # the classes that some case truly has; averages leave out the others
    two_way: bool = False  # as in `ConfusionMatrix`

    @classmethod
    def of(cls, counts: Ints) -> "Margins":
        cells = counts.astype(np.float64)
        return cls(cells.diagonal().copy(), cells.sum(axis=1), cells.sum(axis=0), cells.sum(axis=1) > 0)

    @property
    def cases(self) -> Floats:
        return _total(self.true)

    def mean(self) -> "Margins":
        """The average matrix of a stack."""
        right, true, predicted = (stack.mean(axis=0) for stack in (self.right, self.true, self.predicted))
        return replace(self, right=right, true=true, predicted=predicted)

    def sensitivities(self) -> Floats:
        return _divide(self.right, self.true)

    def precisions(self) -> Floats:
        return _divide(self.right, self.predicted)

    def specificities(self) -> Floats:
        others = self.cases[..., None] - self.true
        left_alone = others - (self.predicted - self.right)
        if self.two_way:
            left_alone[..., :2] = self.right[..., 1::-1]
        return _divide(left_alone, others)

    def f1s(self) -> Floats:
        return _divide(2 * self.right, self.true + self.predicted)

    def plain_mean(self, by_class: Floats) -> Floats:
        return _total(by_class[..., self.occurs]) / np.count_nonzero(self.occurs)

    def weighted_mean(self, by_class: Floats) -> Floats:
        return _total((by_class * self.true)[..., self.occurs]) / self.cases

    def accuracy(self) -> Floats:
        return _total(self.right) / self.cases

    def chance_agreement(self) -> Floats:
        return _total(self.true * self.predicted) / self.cases**2

    def kappa(self) -> Floats:
        return _divide(self._beyond_chance(), self.cases**2 - _total(self.true * self.predicted))

    def mcc(self) -> Floats:
        """Gorodkin's form, which is Matthews's for two classes."""
        spreads = [np.maximum(self.cases**2 - _total(totals**2), 0) for totals in (self.true, self.predicted)]
        return np.clip(_divide(self._beyond_chance(), np.sqrt(spreads[0] * spreads[1])), -1, 1)

    def _beyond_chance(self) -> Floats:
        return _total(self.right) * self.cases - _total(self.true * self.predicted)


def _total(by_class: Floats) -> Floats:
    return np.asarray(np.einsum("...i->...", by_class))


def _divide(top: Floats, bottom: Floats) -> Floats:
    return np.asarray(np.divide(top, bottom, out=np.full(np.shape(top), np.nan), where=bottom != 0))
