"""What every model is: a `Learner` fits it, and the `Model` predicts for any table and describes itself.

These protocols let one piece of code validate, and one decide new cases with, a tree, a regression or a cut-off alike.
A class's code is its place in `classes`. A sample is the rows that one model is fitted to, such as a fold's training
rows. A sweep holds the true and false positives at every cut-off of a score, and serves to choose a cut-off.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.findings import Finding
from engine.base.text import Text
from engine.data.scale import Scale
from engine.data.table import Table
from engine.evaluation.counts.rows import Rows
from engine.evaluation.counts.sweep import Sweep
from engine.models.labelled_rows import LabelledRows, Sample

UNDECIDED = -1  # the answer of a row that lacks what the model needs


@dataclass(frozen=True, eq=False, kw_only=True)
class Answers:
    """A model's answers for the rows of a table, which needs no true class. Each array has one value a row."""

    table: Table
    rows: Ints  # the places in the table of the rows answered: all but any row of totals
    classes: tuple[str, ...]
    predicted: Ints  # a place among the classes, or UNDECIDED
    class_scores: Mapping[int, Floats] = field(default_factory=dict)  # by class code; NaN where a row has none
    lower_is_positive: bool = False  # a low score points to the class
    findings: tuple[Finding, ...] = ()
    # Each column that the answers need, with the rows of the table at which the model cannot use its cell.
    gaps: Mapping[str, Ints] = field(default_factory=dict)
    scale: Scale | None = None  # how a lone score was read, if it is not plain numbers but has values such as <5
    reached: Ints | None = None  # the part of the model that answered, if it has parts, as a tree has nodes
    # Where these answers were renumbered to an evaluation's classes, the fitted model's answers before that.
    origin: "Answers | None" = None

    @property
    def totals(self) -> dict[str, int]:
        """How many rows got each class."""
        counts = np.bincount(self.predicted[self.predicted != UNDECIDED], minlength=len(self.classes))
        return dict(zip(self.classes, counts.tolist(), strict=True))

    def scores(self, code: int) -> Floats | None:
        """Return each row's score for a class, or None if the model does not score that class."""
        return self.class_scores.get(code)


@dataclass(frozen=True)
class Description:
    """A model in words."""

    title: Text  # what it is: "A decision tree for “class”"
    summary: Text  # what it does, as a sentence
    rule: Text  # what gives its answers, to follow "decided by"


class Model(Protocol):
    """A way to answer for rows whose true class is unknown."""

    def predict(self, table: Table) -> Answers:
        """Answer for a table's rows, or raise a Problem that names the columns that it lacks."""

    def describe(self) -> Description: ...


class FoldAnswers(Protocol):
    """What the models of some folds answered for the rows that tested them, one fold after another."""

    @property
    def predicted(self) -> Ints: ...

    def probabilities(self) -> Floats | None:
        """Return an array of row × class, or None if the models give no probabilities."""

    def training_sweeps(self, samples: Sequence[Sample], positive: int) -> list[Sweep]:
        """Return the sweep of each model's probability of a class, on the sample that it was fitted to."""


Tested = TypeVar("Tested", bound=FoldAnswers)
Tested_co = TypeVar("Tested_co", bound=FoldAnswers, covariant=True)


class Learner(Protocol[Tested_co]):
    """A way to make a model from labelled rows. `engine.models.validation` judges any of them."""

    @property
    def data(self) -> LabelledRows: ...

    def fit(self, sample: Sample) -> Model:
        """Make a model from a sample of the rows, with no regard to any other row."""

    def test_folds(
        self, samples: Sequence[Sample], tested: Sequence[Ints], check_cancelled: Callable[[], None]
    ) -> Tested_co:
        """Fit a model to each sample, and let it answer for the rows that stand at the same place in `tested`."""

    def test_final(self, other: LabelledRows) -> Tested_co:
        """Let the model of all the rows answer for the used rows of `other`."""


@dataclass(frozen=True, eq=False)
class PlainFoldAnswers:
    """The simplest `FoldAnswers`: each fold's model, with its `Answers` for the rows that tested it."""

    data: LabelledRows
    models: tuple[Model, ...]
    folds: tuple[Answers, ...]

    @property
    def predicted(self) -> Ints:
        return np.concatenate([answers.predicted for answers in self.folds])

    def probabilities(self) -> Floats | None:
        by_fold = []
        for answers in self.folds:
            by_class = [scores for code in range(len(answers.classes)) if (scores := answers.scores(code)) is not None]
            if len(by_class) < len(answers.classes):
                return None
            by_fold.append(np.column_stack(by_class))
        return np.concatenate(by_fold)

    def training_sweeps(self, samples: Sequence[Sample], positive: int) -> list[Sweep]:
        return [sweep_on(self.data, *fitted, positive) for fitted in zip(samples, self.models, strict=True)]


def sweep_on(data: LabelledRows, sample: Sample, model: Model, positive: int) -> Sweep:
    """Return the sweep of a model's score for a class, on those rows of a sample that it can score."""
    answers = model.predict(data.table.take(sample.rows))
    score = answers.scores(positive)
    assert score is not None
    # A fold may hold only some of a row's cases.
    design = replace(data.design.take(sample.rows), counts=sample.counts)
    scored = np.flatnonzero(~np.isnan(score))
    rows = Rows(data.truth[sample.rows], design).take(scored)
    return rows.sweep(score[scored], positive, lower_is_positive=answers.lower_is_positive)
