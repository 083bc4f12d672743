"""Measures of association between two columns, used to guess which hold the true class, predictions and scores.

The guess never chooses a score's direction by its fit to the true classes, which would flatter the model.

A `SampledColumn` is a column on a random sample of rows. Its `labels` are its set of distinct labels, its `codes` give
each row's label as an index (-1 if missing), and its `numbers` give each row's number (None for a column of words).
"""

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.data.guessing.confidence import separation
from engine.data.guessing.names import Hint
from engine.data.guessing.row_sample import SampledColumn
from engine.data.positive import fold_text

CHANCE = 0.2  # an association that an unrelated column, or a minor feature, stays under
STRONG = 0.5
_COMMON_LABELS = frozenset(
    {"yes", "no", "sim", "nao", "si", "unknown", "low", "medium", "high"}
    | {"baixo", "baixa", "bajo", "baja", "medio", "media", "alto", "alta"}
)
_FEWEST_ROWS = 8  # with fewer, a cut-off fits by luck


def share_labels(one: SampledColumn, other: SampledColumn) -> bool:
    """Return whether two columns have enough labels in common to be about the same classes.

    A model may never predict some classes, and either column may hold a typing slip. So it is enough that they
    share half the labels of the column with fewer. Columns of numbers must share two thirds of those, and half of the
    other column's too.
    """
    common = len(one.labels & other.labels)
    fewer, more = sorted((len(one.labels), len(other.labels)))
    if common == 1 and any(
        len(column.labels) == 1 and column.name_hints.prediction >= Hint.FAIR for column in (one, other)
    ):
        return True  # a model may always give the same answer
    if one.numbers is not None and other.numbers is not None:
        # Stricter, since an unrelated count, such as a number of children, also holds 0 and 1.
        return common > 0 and 2 * common >= more and 3 * common >= 2 * fewer
    return common > 0 and 2 * common >= fewer


def has_generic_labels(column: SampledColumn) -> bool:
    """Return whether the labels are such as unrelated columns share: numbers, yes and no, or low and high."""
    words = [label for label in column.labels if len(label) > 1 and not label.lstrip("-").isdigit()]
    return all(fold_text(word) in _COMMON_LABELS for word in words)


def cramers_v(one: SampledColumn, other: SampledColumn) -> float:
    """Return Cramér's V of two columns of labels, from 0 to 1, which is blind to what the labels are called.

    V = √(χ² / (n (k − 1))), where k is the smaller number of labels. It is 0 where either column has only one.
    """
    complete = (one.codes >= 0) & (other.codes >= 0)
    first = one.codes[complete]
    second = other.codes[complete]
    first_counts = np.bincount(first)
    second_counts = np.bincount(second)
    freedom = min(np.count_nonzero(first_counts), np.count_nonzero(second_counts)) - 1
    if freedom < 1:
        return 0.0
    # Each pair of codes becomes one cell number. Then χ² / n = Σ count² / (row total × column total) − 1.
    cells, counts = np.unique(first * len(second_counts) + second, return_counts=True)
    expected = first_counts[cells // len(second_counts)] * second_counts[cells % len(second_counts)]
    return float(np.sqrt(max(0.0, (counts**2 / expected).sum() - 1) / freedom))


def complete_rows(score: SampledColumn, labels: SampledColumn) -> tuple[Floats, Ints]:
    """Return the scores and the label codes of the sampled rows that have both."""
    values = np.full(len(labels.codes), np.nan) if score.numbers is None else score.numbers
    complete = ~np.isnan(values) & (labels.codes >= 0)
    return values[complete], labels.codes[complete]


def cutoff_fit(labels: SampledColumn, score: SampledColumn) -> float:
    """Return how well the best cut-off on the score reproduces two labels, or 0 unless there are exactly two.

    It is 1 − (rows on the wrong side) / (rows of the rarer label), and at least 0. Either direction may be used.
    """
    return separation(*complete_rows(score, labels)) if len(labels.labels) == 2 else 0.0


def is_cut_from(labels: SampledColumn, score: SampledColumn) -> bool:
    """Return whether a cut-off on the score gives the labels all but exactly, on enough rows to tell."""
    return len(labels.codes) >= _FEWEST_ROWS and cutoff_fit(labels, score) > 0.99


def say_the_same(one: SampledColumn, other: SampledColumn) -> bool:
    """Return whether two columns hold the same classes in other words, as a label and its code do."""
    return len(one.labels) == len(other.labels) and cramers_v(one, other) > 0.999


def centred_ranks(values: Floats) -> Floats:
    """Return each value's rank, with ties sharing theirs, less the mean rank."""
    _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(ties) - ties / 2)[places] - len(values) / 2)


def rank_correlation(one: SampledColumn, other: SampledColumn) -> float:
    """Return Spearman's correlation of two columns of numbers, or 0 where there is none."""
    if one.numbers is None or other.numbers is None:
        return 0.0
    both = ~(np.isnan(one.numbers) | np.isnan(other.numbers))
    first = centred_ranks(one.numbers[both])
    second = centred_ranks(other.numbers[both])
    spread = float(np.sqrt((first**2).sum() * (second**2).sum()))
    return float((first * second).sum()) / spread if spread else 0.0


def auc_by_label(score: SampledColumn, labels: SampledColumn) -> dict[str, float]:
    """Return, for each label, the chance that one of its rows scores higher than a row of another label."""
    values, codes = complete_rows(score, labels)
    counts = np.bincount(codes)
    # The Mann-Whitney form: with centred ranks, AUC = 1/2 + (the label's rank sum) / (its rows × the other rows).
    rank_sums = np.bincount(codes, centred_ranks(values))
    return {
        labels.coded.names[code]: 0.5 + float(rank_sums[code]) / (count * (len(codes) - count))
        for code, count in enumerate(counts.tolist())
        if 0 < count < len(codes)
    }
