"""The rows that a model answered but that have no true class, such as patients with no biopsy or refused loans.

The metrics leave them out, which biases the results if the model's answer decided who was verified. They are gathered
here for the checks of that verification bias. `Cases` holds the table, its classes and the user's choice of columns.
An *answer* is a predicted class, as an index into `cases.classes.names`, and -1 is none. A `SampleDesign` says how many
cases each row stands for.
"""

from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.data.case_columns import read_case_columns
from engine.data.cases import Cases
from engine.data.classes import class_named_by
from engine.data.labels import Labels, code_classes
from engine.data.no_result import no_result_labels
from engine.data.predictions import Predictions
from engine.data.sample_design import SampleDesign
from engine.data.score_columns import read_score_column
from engine.data.table import Table


@dataclass(frozen=True, eq=False)
class Unverified:
    """One model's answers and scores for the rows with no true class."""

    rows: Ints  # their places in the table
    design: SampleDesign
    answers: Ints | None  # as classes; None for a model with no answers of its own
    score: Floats | None  # of the positive class

    def among(self, kept: Flags | Ints) -> "Unverified":
        """Return those of the rows that are flagged, or listed, to be kept."""
        answers = None if self.answers is None else self.answers[kept]
        score = None if self.score is None else self.score[kept]
        return Unverified(self.rows[kept], self.design.take(kept), answers, score)


def lacks_some_truth(cases: Cases) -> bool:
    """Tell whether any row was left out for having no label."""
    return any(exclusion.cause == "no_label" for exclusion in cases.left_out.exclusions)


def unverified_among(cases: Cases, answers: Ints, score: Floats | None) -> Unverified | None:
    """Return the rows with no true class, given every row's score and answer. One answered -1 is passed over."""
    table = cases.table
    assert cases.setup.truth
    rows = _rows_without_truth(table, code_classes([table.column(cases.setup.truth)], cases.setup))
    rows = rows[answers[rows] >= 0]
    design = read_case_columns(table, cases.setup).design.take(rows)
    return Unverified(rows, design, answers[rows], None if score is None else score[rows]) if len(rows) else None


def read_unverified(cases: Cases, predictions: Predictions) -> Unverified | None:
    """Return the rows that lack nothing but a true class, or None if there are none."""
    if not lacks_some_truth(cases):
        return None
    table = cases.table
    setup = cases.setup
    columns = predictions.columns
    labels = code_classes([table.column(name) for name in (setup.truth, columns.predicted) if name], setup)
    rows = _rows_without_truth(table, labels)
    if not len(rows):
        return None

    is_complete = np.ones(len(rows), np.bool_)
    answers = score = None
    if columns.predicted is not None:
        answers = _classes_of_labels(labels, cases)[labels.codes(1)[rows]]
        is_complete &= answers >= 0
    elif predictions.class_scores and not cases.classes.two_way:
        answers, is_complete = _best_scored(cases, labels, predictions, rows)
    if predictions.score_name and not columns.is_confidence:
        score = read_score_column(table, predictions.score_name, setup).values[rows]
        is_complete &= ~np.isnan(score)
    design = read_case_columns(table, setup).design.take(rows)
    complete = Unverified(rows, design, answers, score).among(is_complete)
    return complete if complete.design.total else None


def _rows_without_truth(table: Table, labels: Labels) -> Ints:
    return np.setdiff1d(np.flatnonzero(labels.codes() < 0), table.totals_rows, assume_unique=True)


def _classes_of_labels(labels: Labels, cases: Cases) -> Ints:
    """Return a lookup from each label's code to its class, with -1 for a label that means "no result".

    An unknown label is the negative class where there are two, and else -1. An extra -1 at the end is what the code of
    a missing label, itself -1, looks up.
    """
    classes = cases.classes
    places = {labels.find(name): place for place, name in enumerate(classes.names)}
    unknown = 1 if classes.two_way else -1
    codes = np.array([*(places.get(code, unknown) for code in range(len(labels.names))), -1])
    codes[no_result_labels(labels, cases.setup)] = -1
    return codes


def _best_scored(cases: Cases, labels: Labels, predictions: Predictions, rows: Ints) -> tuple[Ints, Flags]:
    """Return each row's best-scored class, and whether it has all its scores."""
    columns = predictions.columns
    places = {name: place for place, name in enumerate(cases.classes.names)}
    classes = np.array([places.get(class_named_by(labels, label), -1) for label, _ in columns.class_scores])
    scores = np.array(
        [read_score_column(cases.table, name, cases.setup).values[rows] for name in columns.score_columns]
    )
    answers = classes[np.argmax(-scores if columns.lower_is_positive else scores, axis=0)]
    return answers, (answers >= 0) & ~np.isnan(scores).any(axis=0)
