"""Any model of an evaluation, as it decides there, ready to answer for other rows.

"As judged" means with the classes and the decision rule (own answers, cut-off or least expected cost) that the
evaluation used, so that new cases are decided in the way that was measured.
"""

from dataclasses import dataclass
from typing import cast

import numpy as np

from engine.base.number_format import Number
from engine.data.classes import Classes
from engine.data.labels import LabelFinder
from engine.data.table import Table
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import shown_cutoff
from engine.models.columns import ColumnModel, LeastCostModel
from engine.models.costs import AnswerCosts
from engine.models.cutoff import CutoffModel
from engine.models.interface import UNDECIDED, Answers, Description, Model
from engine.models.validated_table import MOST_SCORED_CLASSES
from engine.settings import LabelRules


@dataclass(frozen=True, eq=False)
class RenumberedModel:
    """A fitted model that answers in an evaluation's classes, which come in another order and may be merged."""

    model: Model
    classes: Classes
    label_rules: LabelRules

    def predict(self, table: Table) -> Answers:
        own = self.model.predict(table)
        find = LabelFinder(self.classes.names, self.label_rules)
        names = list(self.classes.names)
        places = np.full(len(own.classes) + 1, UNDECIDED)  # the last place is for an undecided row
        class_scores = {}
        for code, name in enumerate(own.classes):
            if (place := find(name)) is not None:
                places[code] = place
                is_wanted = place == self.classes.positive or len(own.classes) <= MOST_SCORED_CLASSES
                if is_wanted and (scores := own.scores(code)) is not None:
                    class_scores[place] = scores
            elif self.classes.collapsed:
                places[code] = 1  # all classes but the positive one were merged into the second
            else:
                places[code] = len(names)
                names.append(name)
        return Answers(
            table=table,
            rows=own.rows,
            classes=tuple(names),
            predicted=places[own.predicted],
            class_scores=class_scores,
            findings=own.findings,
            gaps=own.gaps,
            origin=own,
        )

    def describe(self) -> Description:
        return self.model.describe()


def model_as_judged(result: ModelResult, fitted: Model | None = None) -> Model:
    """Return a judged model with the rule that it has in that result. `fitted` is the model, if Gabarito made it."""
    cases = result.sample.cases
    assert cases
    scorer: Model
    if result.model.derivation:
        scorer = cast(Model, result.model.derivation)
    elif fitted:
        scorer = RenumberedModel(fitted, cases.classes, cases.setup.labels)
    else:
        scorer = column_model(result, by_score=result.rule.by != "answers" or result.two_cutoffs is not None)
    rule = result.rule
    match rule.by:
        case "answers":
            return scorer
        case "cutoff":
            return CutoffModel(scorer, 0, as_shown(result, rule.cutoff) if rule.goal else rule.cutoff)
        case "least_cost":
            return LeastCostModel(scorer, AnswerCosts(result.matrix.costs, result.matrix.shares), cases.setup.amount)


def as_shown(result: ModelResult, cutoff: float | None) -> float | None:
    """Return the number that the user reads for a cut-off. A new score may lie between it and the judged score."""
    shown = shown_cutoff(result, cutoff)
    return shown.value if isinstance(shown, Number) else cutoff


def column_model(result: ModelResult, *, by_score: bool) -> ColumnModel:
    """Return the model of the file's columns. It needs no predicted column where only its score is used."""
    cases = result.sample.cases
    predictions = result.model.predictions
    assert cases and predictions
    columns = predictions.columns
    if by_score and not columns.is_confidence:
        columns = columns.but(predicted=None)
    return ColumnModel(columns, cases.classes, cases.setup, predictions.scale)
