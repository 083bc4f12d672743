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
        """Predict, and match each of the model's classes by name to the evaluation's. One with no match is appended."""
        original = self.model.predict(table)
        find = LabelFinder(self.classes.names, self.label_rules)
        names = list(self.classes.names)
        places = np.full(
            len(original.classes) + 1, UNDECIDED
        )  # by old code; an undecided row is -1, and takes the last
        class_scores = {}
        for code, name in enumerate(original.classes):
            if (place := find(name)) is not None:
                places[code] = place
                is_wanted = place == self.classes.positive or len(original.classes) <= MOST_SCORED_CLASSES
                if is_wanted and (scores := original.scores(code)) is not None:
                    class_scores[place] = scores
            elif self.classes.collapsed:
                places[code] = 1  # all classes but the positive one were merged into the second
            else:
                places[code] = len(names)
                names.append(name)
        return Answers(
            table=table,
            rows=original.rows,
            classes=tuple(names),
            predicted=places[original.predicted],
            class_scores=class_scores,
            findings=original.findings,
            gaps=original.gaps,
            origin=original,
        )

    def describe(self) -> Description:
        return self.model.describe()


def model_as_judged(result: ModelResult, fitted: Model | None = None) -> Model:
    """Return a judged model with the rule that it has in that result. `fitted` is the model, if Gabarito made it.

    The scores come from a model derived from others (such as two tests combined), a fitted one, or the file's columns.
    The rule is wrapped around that. The positive class is class 0. A cut-off that was tuned for a goal is applied as
    the user sees it written.
    """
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
