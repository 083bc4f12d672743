"""A score that is made of words has grades, which the user can put in order."""

import numpy as np

from engine.analysis import Analysis
from engine.data.numbers import read_numbers
from engine.data.score_columns import chosen_order, possible_grades


def grade_lists(analysis: Analysis) -> dict[str, list[str]]:
    """Return each such score's grades in their present order. Scores that still lack an order come first."""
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
