"""What a model decides for a table of new cases, and why it leaves any of them undecided.

New cases have no true class. `Answers` are the model's raw classes and scores, and their `gaps` list, for each column
that it needs, the rows whose cell it could not use. `Decisions` leaves those rows undecided, each with its reason, and
is what the window shows and exports. A model was "judged" if it was evaluated on rows with a true class.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.findings import Finding
from engine.base.problems import Problem
from engine.base.text import Plural, Text
from engine.data.left_out import Exclusion, LeftOut
from engine.data.missing import is_missing
from engine.data.personal import stray_cell
from engine.data.table import Column, Table
from engine.evaluation.curves.bands import Band
from engine.evaluation.cutoffs.grey_zone import GreyZone
from engine.evaluation.groups.drift import PopulationStability
from engine.evaluation.model_result import ModelResult
from engine.models.interface import UNDECIDED, Answers
from engine.settings import Goal

RULED_IN, GREY, RULED_OUT = range(3)  # the zones that two cut-offs make: positive, inconclusive and negative
_MOST_WAYS_TO_BE_EMPTY = 20  # a column with more distinct texts is taken to hold real values


@dataclass(frozen=True, eq=False, kw_only=True)
class Decisions:
    """The decisions for a table's rows. Each array has one value for each of `answers.rows`."""

    table: Table  # as the user's file has it
    answers: Answers
    positive: int | None
    undecided: LeftOut
    outcome: Ints  # a place among the classes or, with two cut-offs, among the zones; else UNDECIDED
    probability: Floats | None  # of the positive class or, with none, of the row's answer
    findings: tuple[Finding, ...]
    # The rest is known only for a model that was judged.
    judged: ModelResult | None = None
    zone: GreyZone | None = None  # two cut-offs, between which a score is inconclusive
    cutoff: float | None = None  # the one that decided
    tightened_for: Goal | None = None  # a limit on the number flagged, if the cut-off was made stricter to keep to it
    bands: Sequence[Band] = ()  # ranges of the score, each with its rate of positives among the judged rows
    band: Ints | None = None  # a place among `bands`, or UNDECIDED
    is_probability_of_band: bool = False  # the score is no probability, so its band's rate of positives is given
    stability: PopulationStability | None = None  # how far the new cases have drifted from the judged ones

    @classmethod
    def of(cls, table: Table, answers: Answers, positive: int | None) -> "Decisions":
        """Take a model's answers for a table, or raise a Problem if a column that it needs is empty."""
        _refuse_empty_columns(table, list(answers.gaps))
        undecided = LeftOut.of(replace(table, totals_rows=()), _exclusions(table, answers))
        outcome = answers.predicted.copy()
        outcome[np.searchsorted(answers.rows, undecided.rows)] = UNDECIDED
        if len(undecided) == len(outcome):
            raise Problem(Text("No row of {file} can be decided: {why}.", file=table.name, why=undecided.reasons()))
        return cls(
            table=table,
            answers=answers,
            positive=positive,
            undecided=undecided,
            outcome=outcome,
            probability=_probability(answers, outcome, positive),
            findings=answers.findings,
        )

    def __len__(self) -> int:
        return len(self.outcome)

    @property
    def score(self) -> Floats | None:
        """Each row's score for the positive class, which is NaN where the row is undecided."""
        scores = None if self.positive is None else self.answers.scores(self.positive)
        return None if scores is None else np.where(self.outcome == UNDECIDED, np.nan, scores)

    @property
    def can_be_ranked(self) -> bool:
        return self.positive is not None and self.answers.scores(self.positive) is not None

    @property
    def totals(self) -> list[int]:
        """How many rows got each class or, with two cut-offs, fell in each zone."""
        return tally(self.outcome, 3 if self.zone else len(self.answers.classes))

    def order(self, *, ranked: bool) -> Ints:
        """Return the places in the file's order or, if ranked, the likeliest positives first and the undecided last."""
        score = self.score if ranked else None
        if score is None:
            return np.arange(len(self))
        return np.argsort(score if self.answers.lower_is_positive else -score, kind="stable")


def tally(places: Ints, size: int) -> list[int]:
    """Count the rows at each of so many places, and pass over the undecided ones."""
    # UNDECIDED is -1, so the shift puts those rows in bin 0, which is dropped.
    return list(np.bincount(places - UNDECIDED, minlength=size + 1)[1:].tolist())


def is_empty(column: Column) -> bool:
    """Tell whether every cell of a column is blank or says that it is missing."""
    return not column.has_more_values_than(_MOST_WAYS_TO_BE_EMPTY) and all(map(is_missing, column.spellings.values))


def _refuse_empty_columns(table: Table, names: Sequence[str]) -> None:
    if empty := [name for name in names if is_empty(table.column(name))]:
        text = Plural(
            "In {file}, the column {names:q} is empty on every row, and the model needs it.",
            "In {file}, the columns {names:q} are empty on every row, and the model needs them.",
            len(empty),
            file=table.name,
            names=empty,
        )
        raise Problem(text)


def _exclusions(table: Table, answers: Answers) -> Iterator[Exclusion]:
    """Yield the rows to leave undecided, with reasons: those with an unusable cell, then those with no answer."""
    for name, rows in answers.gaps.items():
        column = table.column(name)
        yield Exclusion("no_score", rows, partial(_why_unusable, column), column)
    yield Exclusion(
        "no_result", answers.rows[answers.predicted == UNDECIDED], lambda _: Text("the model has no answer")
    )


def _why_unusable(column: Column, row: int) -> Text:
    if cell := column.text(row).strip():
        return Text("{cell:q} in {column:q} cannot be used to decide", cell=stray_cell(cell), column=column.name)
    return Text("{column:q} is empty", column=column.name)


def _probability(answers: Answers, outcome: Ints, positive: int | None) -> Floats | None:
    """Return each row's score for the positive class or, with no such class, for the class that it was given.

    An undecided row gets NaN. Return None if the model does not score a class that is needed.
    """
    probability = np.full(len(outcome), np.nan)
    is_decided = outcome != UNDECIDED
    needed_classes = np.unique(outcome[is_decided]).tolist() if positive is None else [positive]
    for code in needed_classes:
        if (scores := answers.scores(code)) is None:
            return None
        np.copyto(probability, scores, where=outcome == code if positive is None else is_decided)
    return probability
