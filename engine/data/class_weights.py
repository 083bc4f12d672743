"""The weights that give a sample the share of positives that the user expects in real use.

A case-control sample of 50 positives and 50 negatives overstates precision if the real prevalence is 10%. Weighting
each positive 0.2 and each negative 1.8 makes its counts those of 100 cases at that prevalence.
"""

from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Floats, Ints


@dataclass(frozen=True)
class ClassWeights:
    """How many cases in real use each positive, and each other case, of a sample stands for.

    The negative classes keep their shares among themselves. A part of the sample, such as a group or a fold, keeps the
    weights of the whole, and so has a prevalence of its own.
    """

    place: int  # the index of the positive class
    prevalence: float  # the share of positives in real use
    positives: int  # the cases in the whole sample; neither number is 0
    negatives: int
    population: int | None = None  # the number of cases to scale the counts to, if the user gave one

    @property
    def total(self) -> int:
        """The number of cases that the whole sample stands for: the population, or else as many as it has."""
        return self.population or self.positives + self.negatives

    @property
    def sizes(self) -> tuple[int, int]:
        """The positives and the negatives of the whole sample."""
        return self.positives, self.negatives

    @property
    def pair(self) -> tuple[float, float]:
        """The weight of a positive case, and that of a negative one."""
        return self.total * self.prevalence / self.positives, self.total * (1 - self.prevalence) / self.negatives

    def of(self, classes: Ints) -> Floats:
        """Return the weight of a case for each class index in `classes`."""
        return np.where(classes == self.place, *self.pair)
