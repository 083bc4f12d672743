"""The prevalence of real use, as a fitted model is told it.

A sample often has far more positives than the population in which the model will be used. Weighting the classes
corrects the model's probabilities and costs for that.
"""

from typing import NamedTuple

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.data.class_weights import ClassWeights


class Prevalence(NamedTuple):
    """The share of the cases in real use that one class has."""

    place: int  # of that class, among the model's classes
    share: float

    def weights(self, sizes: Ints | Floats) -> Floats | None:
        """Return the weight of each class that gives cases in these numbers the prevalence, and keeps their total.

        Return None unless there are cases both of the class and of another.

        `sizes` has the cases of each class. That class weighs share × total / its cases, and all the others weigh (1 -
        share) × total / their cases. So sizes of 50 and 50, at a share of 0.1, weigh 0.2 and 1.8.
        """
        positives = int(sizes[self.place]) if self.place < len(sizes) else 0
        negatives = int(sizes.sum()) - positives
        if not (positives and negatives):
            return None
        return ClassWeights(self.place, self.share, positives, negatives).of(np.arange(len(sizes)))
