"""These are the lists that the user can put in order in the sidebar: a score's grades, and three or more classes.

Grades are the values of a score that is written in words, such as "mild", "moderate" and "severe".
"""

from typing import NamedTuple

import numpy as np

from engine.analysis import Analysis
from engine.data.numbers import read_numbers
from engine.data.ordered_classes import FEWEST_GRADES
from engine.data.scale import MOST_GRADES
from engine.data.score_columns import chosen_order, possible_grades


class ClassList(NamedTuple):
    """These are the classes in their present order, with the column under which an order of theirs is kept."""

    truth: str  # the name of the true class's column; empty for a confusion matrix that was typed in
    ladder: list[str]  # the classes in order, with any grades between them that no case has


def class_list(analysis: Analysis) -> ClassList | None:
    """Return the classes to put in order, or None if they are too few or too many for that."""
    evaluation = analysis.evaluation
    if evaluation is None:
        return None
    classes = evaluation.classes
    if classes.two_way or not FEWEST_GRADES <= len(classes.names) <= MOST_GRADES:
        return None
    setup = evaluation.cases.setup if evaluation.cases else analysis.settings.setup
    return ClassList(setup.truth or "", list(classes.grading.ladder if classes.grading else classes.names))


def grade_lists(analysis: Analysis) -> dict[str, list[str]]:
    """Map the name of each score column that has grades to those grades, in their present order.

    With an evaluation, these are the scores that it read as grades, the shown model's first. Without one, they are the
    score columns of few values that hold no number or have an order from the user, the last chosen first.
    """
    table = analysis.table
    setup = analysis.settings.setup
    evaluation = analysis.evaluation
    if table is None:
        return {}
    if evaluation:
        models = [result.model for result in (evaluation.shown, *evaluation.model_results)]
        scales = {model.score_name: model.sweep.scale for model in models if model.sweep}
        graded = [table.column(name) for name, scale in scales.items() if name and scale and scale.grades]
        return {column.name: possible_grades(column, setup) for column in graded}
    columns = filter(None, (table.find(name) for model in setup.models for name in model.score_columns))
    orders = {column: words for column in columns if (words := possible_grades(column, setup))}
    return {
        column.name: words
        for column, words in reversed(orders.items())
        if chosen_order(setup, column.name) or np.isnan(read_numbers(table, column).values).all()
    }
