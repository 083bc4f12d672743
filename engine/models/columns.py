"""A file's own columns as a model. It was made elsewhere, so it is only read, and never fitted.

Once such a model has been evaluated ("judged"), the user can open a file of new cases with the same columns, and have
them decided in the same way. `ModelColumns` names those: a `predicted` class, a lone `score` for the positive class, or
`class_scores` with a column for each class. If `is_confidence`, the lone score is the predicted class's probability.
In the `Answers`, a class is its index, and `gaps` lists for each column the rows whose cell could not be used.
"""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.problems import Problem
from engine.base.text import Plural, Text
from engine.data.case_columns import read_case_columns
from engine.data.censored_risks import as_risks
from engine.data.classes import Classes
from engine.data.derived import with_derived
from engine.data.labels import LabelFinder, Labels, code_labels
from engine.data.left_out import LeftOut
from engine.data.no_result import is_no_result
from engine.data.predictions import gather_predictions
from engine.data.sample_design import SampleDesign
from engine.data.scale import Scale, Scores, read_scores
from engine.data.score_columns import chosen_order
from engine.data.table import Table
from engine.evaluation.counts.model_counts import least_cost_decisions
from engine.evaluation.counts.rows import Rows
from engine.models.costs import AnswerCosts
from engine.models.interface import UNDECIDED, Answers, Description, Model
from engine.settings import ModelColumns, Setup


@dataclass(frozen=True, eq=False)
class ColumnModel:
    """It answers what its predicted column says or, with none, the best-scored class. A lone score answers nothing."""

    columns: ModelColumns
    classes: Classes  # as they were judged
    setup: Setup  # for its label rules, grades and derived columns
    scale: Scale | None = None  # of its lone score, as that was judged

    def predict(self, table: Table) -> Answers:
        source = self._with_own_columns(table)
        rows = LeftOut.of(table).used_rows()
        numbers = {name: self._read(source, name) for name in self.columns.score_columns}
        scores = {name: read.values[rows] for name, read in numbers.items()}
        class_scores = self._class_scores(scores)
        if self.columns.predicted is None:
            classes = self.classes.names
            predicted = _best_scored(class_scores, len(rows), lower_is_positive=self.columns.lower_is_positive)
            gaps = {name: rows[np.isnan(values)] for name, values in scores.items()}
        else:
            labels = code_labels([source.column(self.columns.predicted)], self.setup.labels)
            classes, class_of_label = self._classes_of(labels)
            predicted = class_of_label[labels.codes()[rows]]
            gaps = {self.columns.predicted: rows[predicted == UNDECIDED]}
            if self.columns.is_confidence:
                class_scores = self._from_confidence(scores, labels, predicted)
        return Answers(
            table=table,
            rows=rows,
            classes=classes,
            predicted=predicted,
            class_scores=class_scores,
            lower_is_positive=self.columns.lower_is_positive,
            findings=(*table.findings, *(finding for read in numbers.values() for finding in read.findings)),
            gaps={source: gap for name, gap in gaps.items() for source in self._sources(name)},
            scale=numbers[self.columns.score].scale if self.columns.score else None,
        )

    def describe(self) -> Description:
        title = Text("{names:q}", names=self.columns.columns)
        summary = Text("The answers are read from {names:q}.", names=self.columns.columns)
        if self.columns.predicted is None:
            return Description(title, summary, Text("the best-scored class"))
        return Description(title, summary, Text("the column {name:q}", name=self.columns.predicted))

    def _sources(self, name: str) -> tuple[str, ...]:
        """Return the file's columns that one of the model's is worked out from, or else that one itself."""
        return next((derived.sources for derived in self.setup.derived if name in derived.names), (name,))

    def _read(self, table: Table, name: str) -> Scores:
        """Read a score. Grades keep the numbers that they were judged with, however few of them this table has.

        Grades are scores in words, such as "mild" and "severe". A column's `spellings` are its different texts.
        """
        column = table.column(name)
        order = chosen_order(self.setup, name)
        if order is not None or not (self.scale and self.scale.grades):
            return as_risks(read_scores(table, column, order), name, self.setup)
        own_codes = dict(column.codes if self.scale.is_coded else ())  # for a label that no judged row had
        judged = ((cell, self.scale.grade(cell)) for cell in column.spellings.values)
        grades = np.array([own_codes.get(cell) if grade is None else grade for cell, grade in judged], np.float64)
        return Scores(grades[column.spellings.codes], 0)

    def _with_own_columns(self, table: Table) -> Table:
        """Return the table with the model's derived columns, or raise a Problem that names those that it lacks."""
        derived = tuple(one for one in self.setup.derived if set(one.names) & set(self.columns.columns))
        needed = dict.fromkeys(source for name in self.columns.columns for source in self._sources(name))
        if lacking := [name for name in needed if table.find(name) is None]:
            text = Plural(
                "{file} lacks the column {names:q}, which the model needs. Add it under that name.",
                "{file} lacks the columns {names:q}, which the model needs. Add them under those names.",
                len(lacking),
                file=table.name,
                names=lacking,
            )
            raise Problem(text, "columns")
        return with_derived(table, derived)

    def _classes_of(self, labels: Labels) -> tuple[tuple[str, ...], Ints]:
        """Return the classes, followed by any answers that are new in this table, and each label's place among them."""
        names = list(self.classes.names)
        find = LabelFinder(names, self.setup.labels)
        class_of_label = np.full(len(labels.names) + 1, UNDECIDED)  # the last place is for a missing label
        for code, label in enumerate(labels.names):
            if (place := find(label)) is not None:
                class_of_label[code] = place
            elif is_no_result(label, self.setup):
                continue
            elif self.classes.collapsed:
                class_of_label[code] = 1  # all classes but the positive one were merged into the second
            else:
                class_of_label[code] = len(names)
                names.append(label)
        return tuple(names), class_of_label

    def _class_scores(self, scores: dict[str, Floats]) -> dict[int, Floats]:
        """Return the scores by class, in the order of their columns."""
        if self.columns.score is not None:
            return {} if self.classes.positive is None else {self.classes.positive: scores[self.columns.score]}
        find = LabelFinder(self.classes.names, self.setup.labels)
        places = ((find(label), column) for label, column in self.columns.class_scores)
        return {place: scores[column] for place, column in places if place is not None}

    def _from_confidence(self, scores: dict[str, Floats], labels: Labels, predicted: Ints) -> dict[int, Floats]:
        """Return the positive class's probability, where the confidence in the predicted class gives it."""
        confidence = scores[str(self.columns.score)]
        complete = ~np.isnan(confidence) & (predicted != UNDECIDED)
        if not complete.any():
            return {}
        coded = {str(self.columns.predicted): predicted[complete]}
        known = {str(self.columns.score): confidence[complete]}
        converted = gather_predictions("", self.columns, self.classes, labels, coded, known).score
        if converted is None:
            return {}
        score = np.full(len(predicted), np.nan)
        score[complete] = converted
        return {0: score}


@dataclass(frozen=True, eq=False)
class LeastCostModel:
    """It answers the class whose expected cost is least, given a column of probabilities for each class."""

    scorer: Model
    costs: AnswerCosts
    amount: str | None  # the column that a share of the costs is of

    def predict(self, table: Table) -> Answers:
        answers = self.scorer.predict(table)
        needed = list(answers.class_scores.values())
        design = SampleDesign(len(answers.rows))
        if self.costs.shares is not None and self.amount:
            design = read_case_columns(table, Setup(amount=self.amount)).design.take(answers.rows)
            needed.append(design.amounts)
            answers = replace(answers, gaps={**answers.gaps, self.amount: answers.rows[np.isnan(design.amounts)]})
        rows = Rows(answers.predicted, design)  # the choice reads no true class
        cheapest = least_cost_decisions(answers.class_scores, rows, self.costs.fixed, self.costs.shares)
        return replace(answers, predicted=np.where(np.isnan(needed).any(axis=0), UNDECIDED, cheapest))

    def describe(self) -> Description:
        return replace(self.scorer.describe(), rule=Text("the least expected cost"))


def _best_scored(class_scores: dict[int, Floats], rows: int, *, lower_is_positive: bool) -> Ints:
    """Return each row's best-scored class. A tie goes to the first column, and a row with a gap is undecided."""
    if len(class_scores) < 2:
        return np.full(rows, UNDECIDED)
    scores = np.column_stack(list(class_scores.values()))
    best = scores.argmin(axis=1) if lower_is_positive else scores.argmax(axis=1)
    return np.where(np.isnan(scores).any(axis=1), UNDECIDED, np.array(list(class_scores))[best])
