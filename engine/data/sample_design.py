"""The design of a sample: how many cases each row stands for, which subject it belongs to, and its amount.

A subject is a cluster of cases that are not independent, such as one patient's samples. An amount is what is at stake
in a case, such as the value of a loan.

Two rows with `counts` [3, 1] and subjects [0, 0] are four cases of one patient. Metrics and their intervals sum over
cases through this class, so that they all allow for counts and clusters.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.base.array_types import Flags, Floats, Ints
from engine.data.class_weights import ClassWeights


@dataclass(frozen=True, eq=False)
class SampleDesign:
    """What each of some rows stands for. It travels with the rows, and every sum over their cases goes through it.

    An array is None where no column gives it, so that a plain file needs no memory and no pass over its rows. Callers
    use the methods, which work with or without the arrays.
    """

    size: int  # the number of rows
    counts: Ints | None = None  # how many cases each row stands for
    given_subjects: Ints | None = None  # codes from 0; a part of the rows need not have every code
    given_amounts: Floats | None = None  # the amount at stake in each of a row's cases
    weights: ClassWeights | None = None  # reweight the classes to a prevalence that the user gave; not applied here

    @property
    def is_counted(self) -> bool:
        """Whether a row may stand for many cases."""
        return self.counts is not None

    @property
    def has_subjects(self) -> bool:
        """Whether the cases come in subjects, and so are not independent."""
        return self.given_subjects is not None

    @property
    def has_amounts(self) -> bool:
        return self.given_amounts is not None

    @property
    def is_plain(self) -> bool:
        """Whether each row is one independent case with no amount, so that rows of one class are interchangeable."""
        return not (self.is_counted or self.has_subjects or self.has_amounts)

    @property
    def subjects(self) -> Ints:
        """Each row's subject, in a design that has subjects."""
        assert self.given_subjects is not None
        return self.given_subjects

    @property
    def amounts(self) -> Floats:
        """The amount of each of a row's cases, in a design that has amounts."""
        assert self.given_amounts is not None
        return self.given_amounts

    @cached_property
    def total(self) -> int:
        """The number of cases that the rows stand for."""
        return self.size if self.counts is None else int(self.counts.sum())

    @property
    def subject_total(self) -> int | None:
        """The number of subjects of a `renumbered` design, or None if it has no subjects."""
        return int(self.subjects.max()) + 1 if self.has_subjects else None

    @cached_property
    def mean_cluster_size(self) -> float:
        """The size of the average case's subject: Σ m² / Σ m, over subjects of m cases, or 1 without subjects.

        It is the design effect that a mean would have if each subject's cases were all alike.
        """
        if not self.has_subjects:
            return 1.0
        sizes = self.subject_sums(np.ones(self.size))
        return float((sizes**2).sum() / self.total)

    def take(self, places: Flags | Ints | slice) -> "SampleDesign":
        """Return the design of some of the rows, in the order given. The subjects keep their codes."""
        if isinstance(places, slice):
            size = len(range(self.size)[places])
        elif places.dtype == np.bool_:
            size = int(np.count_nonzero(places))
        else:
            size = len(places)

        def taken(values: NDArray[Any] | None) -> NDArray[Any] | None:
            return None if values is None else values[places]

        return replace(
            self,
            size=size,
            counts=taken(self.counts),
            given_subjects=taken(self.given_subjects),
            given_amounts=taken(self.given_amounts),
        )

    def renumbered(self) -> "SampleDesign":
        """Return the design with its subjects numbered from 0, in the order of their first rows."""
        if not self.has_subjects:
            return self
        first_rows = np.full(self.subjects.max(initial=0) + 1, self.size)
        np.minimum.at(first_rows, self.subjects, np.arange(self.size))
        # Sorting twice gives each subject's rank.
        new_codes = np.argsort(np.argsort(first_rows))
        return replace(self, given_subjects=new_codes[self.subjects])

    def weighted(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return each row's sum of a value that each of its cases has."""
        return values if self.counts is None else values * self.counts

    def repeated(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return each row's value once for each of its cases."""
        return values if self.counts is None else np.repeat(values, self.counts)

    def tally(self, codes: Ints, size: int = 0) -> Ints:
        """Return the number of cases that have each code, given one code a row, for at least `size` codes."""
        return np.bincount(codes, self.counts, size).astype(np.int64, copy=False)

    def subject_sums(self, values: Floats | Flags, size: int = 0) -> Floats:
        """Return each subject's sum of a value that each of a row's cases has, for at least `size` subjects."""
        row_sums = self.weighted(np.asarray(values, np.float64))
        return np.asarray(np.bincount(self.subjects, row_sums, size), np.float64)

    def covariance(self, variables: Floats, members: Flags) -> Floats:
        """Return the sample covariance matrix, over the cases of the `members`, of variables with one value a row.

        The divisor is the number of those cases less 1, so there must be at least two.
        """
        design = SampleDesign(self.size, self.counts).take(members)
        centred = variables.compress(members, axis=1)
        centred -= np.average(centred, axis=1, weights=design.counts, keepdims=True)
        # np.cov would start BLAS threads that keep running after it returns.
        return np.asarray(np.einsum("ar,br->ab", design.weighted(centred), centred) / (design.total - 1))
