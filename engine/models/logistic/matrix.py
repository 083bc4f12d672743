"""The design matrix of a logistic regression: the value of every term in every row.

Each term is standardised, to a mean of 0 and a standard deviation of 1, so that Newton's method and the test for
collinearity work alike in any units. That changes no probability, and the coefficients are converted back.

A marker is a predictor column, and a term is what one coefficient multiplies: a marker's number, or 1 where it has a
certain category and else 0. The matrix is stored transposed, so a *line* is one term over all the rows of the table.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.models.attributes import EncodedColumn
from engine.models.logistic.regression import term_values, terms_of


@dataclass(frozen=True, eq=False)
class DesignMatrix:
    """The lines of `x` are the intercept's, which is all ones, and then those of the terms."""

    x: Floats  # line × row of the table. It is 0, the mean, at a gap and in a row that is not used.
    means: Floats  # by term, in the marker's own units
    deviations: Floats

    @classmethod
    def of(cls, columns: Sequence[EncodedColumn], rows: Ints) -> "DesignMatrix":
        """Standardise the terms of some columns over the used rows, in which each must vary."""
        count = len(terms_of([column.attribute for column in columns]))
        x = np.zeros((1 + count, len(columns[0].codes)))
        x[0] = 1
        means = np.empty(count)
        deviations = np.empty(count)
        for term, values in enumerate(line[rows] for column in columns for line in term_values(column)):
            largest = np.nanmax(np.abs(values))  # dividing by it keeps the squares of any numbers in range
            means[term] = largest * np.nanmean(values / largest)
            deviations[term] = largest * np.nanstd(values / largest)
            x[1 + term, rows] = np.nan_to_num((values - means[term]) / deviations[term])
        return cls(x, means, deviations)

    def to_own_units(self, lines: int) -> Floats:
        """Return the matrix that converts the coefficients of the first lines to the markers' own units.

        Since b × (value − mean) / deviation = (b / deviation) × value − b × mean / deviation, each slope is divided by
        its deviation, and the intercept takes the rest.
        """
        deviations = self.deviations[: lines - 1]
        conversion = np.diag(np.concatenate([[1], 1 / deviations]))
        conversion[0, 1:] = -self.means[: lines - 1] / deviations
        return conversion
