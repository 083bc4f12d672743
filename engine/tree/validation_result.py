"""A validation's predictions: scored fold by fold, and written as columns for an ordinary evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from engine.array_types import Floats, Ints
from engine.data.arrays import from_numpy, from_texts
from engine.data.table import Column, Table, name_key
from engine.settings import ModelColumns
from engine.tree.training_data import TrainingData
from engine.tree.validation import Validation

MODEL_NAME = "ID3"
MOST_SCORED_CLASSES = 50


@dataclass(frozen=True)
class FoldScore:
    """In cases."""

    right: int
    tested: int

    @property
    def accuracy(self) -> float:
        return self.right / self.tested


@dataclass(frozen=True)
class AccuracySummary:
    mean: float
    deviation: float  # the sample standard deviation
    lowest: float
    highest: float

    @classmethod
    def of(cls, values: Floats) -> "AccuracySummary | None":
        if len(values) < 2:
            return None
        return cls(float(values.mean()), float(values.std(ddof=1)), float(values.min()), float(values.max()))


@dataclass(frozen=True, eq=False)
class ValidationResult:
    right: Ints  # repeat × fold
    tested: Ints  # repeat × fold
    predicted: Ints  # the first repeat's class for each row of the tested table; -1 where not tested
    fold: Ints  # likewise

    @classmethod
    def of(cls, validation: Validation, costs: Floats | None, depth: int | None) -> "ValidationResult":
        last = validation.batches[-1]
        right, tested = np.zeros((2, last.repeat + 1, int(last.fold[-1]) + 1), np.int64)
        predicted, fold = np.full((2, len(validation.truth)), -1, np.int32)
        for batch in validation.batches:
            answers = batch.answers(costs)[batch.ends(depth)]
            np.add.at(tested[batch.repeat], batch.fold, 1)
            np.add.at(right[batch.repeat], batch.fold[answers == validation.truth[batch.rows]], 1)
            if batch.repeat == 0:
                predicted[batch.rows], fold[batch.rows] = answers, batch.fold
        return cls(right, tested, predicted, fold)

    @property
    def score(self) -> FoldScore:
        """Of the first repeat alone, so that no row counts twice."""
        return FoldScore(int(self.right[0].sum()), int(self.tested[0].sum()))

    @property
    def over_folds(self) -> AccuracySummary | None:
        return AccuracySummary.of(self.right[0] / self.tested[0])

    @property
    def over_repeats(self) -> AccuracySummary | None:
        return AccuracySummary.of(self.right.sum(axis=1) / self.tested.sum(axis=1))


def as_table(
    data: TrainingData,
    validation: Validation,
    validated: ValidationResult,
    depth: int | None,
    *,
    scored: bool,
    whole: bool,
) -> tuple[Table, ModelColumns]:
    """The tested table (`whole`) or its tested rows, with the tree's answers in new columns.

    Rows with no class stay in either way, so that they can be listed as left out.
    """
    table = validation.table
    rows = np.arange(len(table)) if whole else np.flatnonzero((validated.fold >= 0) | (validation.truth < 0))
    taken = set(map(name_key, table.names))
    predicted = coded_column(free_name(MODEL_NAME, taken), data.spellings, validated.predicted[rows])
    added, scores = [predicted], []
    if scored and len(validation.classes) <= MOST_SCORED_CLASSES:
        for label, shares in zip(validation.classes, _proportions(validation, depth), strict=True):
            name = free_name(f"{predicted.name} p({label})", taken)
            added.append(Column(name, pa.chunked_array([from_numpy(shares[rows])])))
            scores.append((label, name))
    if (folds := validated.tested.shape[1]) > 1:
        numbers = [str(fold + 1) for fold in range(folds)]
        added.append(coded_column(free_name(f"{predicted.name} fold", taken), numbers, validated.fold[rows]))
    model = ModelColumns(predicted.name, class_scores=tuple(scores), id=predicted.name)
    return with_columns(table if whole else table.take(rows), added), model


def with_columns(table: Table, added: Sequence[Column]) -> Table:
    columns = (*table.columns, *added)
    return Table(table.name, columns, table.lines, table.reading, table.sheets, table.totals_rows, table.findings)


def free_name(wanted: str, taken: set[str]) -> str:
    """A column name that is not among the taken keys, to which it is added."""
    name, number = wanted, 1
    while name_key(name) in taken:
        name = f"{wanted} ({(number := number + 1)})"
    taken.add(name_key(name))
    return name


def coded_column(name: str, values: Sequence[str], codes: Ints) -> Column:
    """Code -1 is an empty cell. The dictionary is in the order first seen, as a read column's is."""
    texts = from_texts([*values, ""]).take(from_numpy(np.where(codes < 0, len(values), codes)))
    return Column(name, pa.chunked_array([texts.dictionary_encode()]))


def _proportions(validation: Validation, depth: int | None) -> Floats:
    """Class × row: the class's share of the training cases where the row ended."""
    shares = np.full((len(validation.classes), len(validation.truth)), np.nan)
    for batch in validation.batches:
        if batch.repeat == 0:
            counts = batch.grown.nodes.counts[batch.ends(depth)].T
            shares[:, batch.rows] = 0
            shares[: len(counts), batch.rows] = counts / counts.sum(axis=0)
    return shares
