"""The rows behind a sweep, kept where they are more than one case each: counted, of a subject, or with an amount."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.base.array_types import Flags, Floats, Ints
from engine.evaluation.costs.cost_matrix import BinaryCosts


@dataclass(frozen=True, eq=False)
class SortedRows:
    """In the order in which they are flagged."""

    positive: Flags
    ends: Ints  # how many of them each step flags
    counts: Ints | None
    subjects: Ints | None
    amounts: Floats | None

    @property
    def steps(self) -> Ints:
        """The one that first flags each row."""
        return np.repeat(np.arange(1, len(self.ends)), np.diff(self.ends))

    def weighted(self, values: NDArray[Any]) -> NDArray[Any]:
        return values if self.counts is None else values * self.counts

    def savings(self, fixed: BinaryCosts) -> Floats:
        """What flagging one case of each row saves."""
        assert fixed.shares and self.amounts is not None
        caught = fixed.extra_for_miss + fixed.shares.extra_for_miss * self.amounts
        alarmed = fixed.extra_for_false_alarm + fixed.shares.extra_for_false_alarm * self.amounts
        return np.where(self.positive, caught, -alarmed)

    def running(self, values: NDArray[Any]) -> NDArray[Any]:
        """At each step, the sum of a value over the rows flagged."""
        sums = np.zeros(len(values) + 1, np.result_type(values, np.int64))
        np.cumsum(values, out=sums[1:])
        return sums if len(sums) == len(self.ends) else sums[self.ends]

    def running_by_class(self, values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """The same over the cases, for the positives and for the negatives."""
        weighted = self.weighted(values)
        own = weighted * self.positive
        return self.running(own), self.running(weighted - own)

    @cached_property
    def amount_powers(self) -> list[tuple[Floats, Floats]]:
        """The running sums of the amounts' squares and cubes, from which a cost's interval is read at any step."""
        assert self.amounts is not None
        squares = self.amounts * self.amounts
        return [self.running_by_class(squares), self.running_by_class(squares * self.amounts)]
