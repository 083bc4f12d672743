"""How many rows have each combination of a truth and two models' answers, for any pair of many models.

There are far more pairs than models, so the rows are boiled down once, and no pair passes over them again.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from engine.array_types import Ints
from engine.data.table import code_type

_FEW_CLASSES = 4  # with more, a pair has more combinations than a machine word has rows


class Paired(NamedTuple):
    """One place for each combination that occurs."""

    rows: Ints
    truth: Ints
    first: Ints
    second: Ints


Pairing = Callable[[int, int], Paired]  # from the places of two models


def pairing(truth: Ints, answers: Iterable[Ints], classes: int) -> Pairing:
    return (_by_bits if classes <= _FEW_CLASSES else _by_patterns)(truth, answers, classes)


def _by_bits(truth: Ints, answers: Iterable[Ints], classes: int) -> Pairing:
    def bits(codes: Ints) -> Ints:
        """For each class, one bit a row."""
        packed = np.array([np.packbits(codes == place) for place in range(classes)])
        return np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8))).view(np.uint64)

    true, said = bits(truth), [bits(decided) for decided in answers]

    def pair(a: int, b: int) -> Paired:
        both = said[a][:, None] & said[b]
        return _occurring(np.array([np.bitwise_count(both & rows).sum(axis=-1) for rows in true]).ravel(), classes)

    return pair


def _by_patterns(truth: Ints, answers: Iterable[Ints], classes: int) -> Pairing:
    """Rows on which the truth and every answer are alike count as one, with a weight."""
    import pandas as pd  # here, since it is slow to import

    said, pattern = [], truth.astype(np.intp)
    for decided in answers:
        said.append(decided)
        pattern, _ = pd.factorize(pattern * classes + decided)
    rows = np.bincount(pattern)
    example = np.empty(len(rows), np.intp)
    example[pattern] = np.arange(len(pattern))
    true, said = truth[example], [decided[example] for decided in said]

    def pair(a: int, b: int) -> Paired:
        if classes**3 >= len(rows):
            return Paired(rows, true, said[a], said[b])
        # Among many models nearly every row has a pattern of its own, so those alike in this pair are merged.
        cells = (true.astype(code_type(classes**3)) * classes + said[a]) * classes + said[b]
        return _occurring(np.bincount(cells, rows), classes)

    return pair


def _occurring(counts: Ints, classes: int) -> Paired:
    met = np.flatnonzero(counts)
    return Paired(counts[met].astype(np.int64), met // classes**2, met // classes % classes, met % classes)
