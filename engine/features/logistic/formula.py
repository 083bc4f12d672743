"""A logistic regression as a formula that can be typed into a spreadsheet or a laboratory's information system.

For example, "logit = -4.2 + 0.03 * [glucose]" and then "p = 1 / (1 + exp(-logit))". A marker is an input column. A term
is a numeric marker, or one category of a categorical one.
"""

import math
from dataclasses import replace

import pyarrow as pa

from engine.analysis import Analysis
from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.data.labels import LabelFinder
from engine.models.logistic.fitted import FittedLogistic
from engine.models.logistic.regression import Regression

# Significant digits. They keep a probability right to six decimals even where large terms nearly cancel.
_DIGITS = 10
_CELLS_INSPECTED = 1000  # enough to tell how a column is written


def regression_in_force(analysis: Analysis) -> Regression:
    """Return the analysis's regression as a formula for the positive class, with the cut-off that decides.

    The regression is always the evaluation's first model. A cut-off of None flags no one, so it becomes infinity.
    """
    fitted = analysis.logistic
    evaluation = analysis.evaluation
    assert fitted and evaluation
    find = LabelFinder(fitted.model.classes, fitted.data.setup.labels)
    positive = None if evaluation.positive is None else find(evaluation.positive)
    if positive is None:  # only a test file with further classes leaves it so
        return fitted.model
    regression = fitted.model.looking_for(positive)
    rule = evaluation.model_results[0].rule
    if rule.by != "cutoff":
        return regression
    return replace(regression, cutoff=math.inf if rule.cutoff is None else rule.cutoff)


def formula_lines(regression: Regression) -> list[Text]:
    """Return the line of the logit and that of the probability, in the signs that a keyboard has."""
    parts: list[object] = ["logit =", _rounded(regression.intercept)]
    for term, coefficient in zip(regression.terms, regression.coefficients.tolist(), strict=True):
        sign = "-" if coefficient < 0 else "+"
        parts += [sign, _rounded(abs(coefficient)), "*", Joined("[", term.title, "]", between="")]
    return [Joined(*parts), Joined("p = 1 / (1 + exp(-logit))")]


def how_to_use(fitted: FittedLogistic, regression: Regression) -> Text:
    """Say what the formula's signs stand for, and which answer follows from it."""
    label = regression.classes[regression.positive]
    sentences = [Text("In the formula, p is the probability of {label:q}.", label=label)]
    if fitted.prevalence:
        sentences.append(
            Text("Its intercept is moved to a prevalence of {share:share}.", share=fitted.prevalence.share)
        )
    if category := next((term for term in regression.terms if term.category is not None), None):
        sentences.append(Text("A term such as [{term}] is 1 where it holds, and else 0.", term=category.title))
    if in_percent := _written_in_percent(fitted):
        sentences.append(Text("Enter {names:q} as a fraction: 5% is {value:exact}.", names=in_percent, value=0.05))
    if math.isfinite(regression.cutoff):
        cutoff = _rounded(regression.cutoff)
        sentences.append(Text("The answer is {label:q} where p ≥ {cutoff}.", label=label, cutoff=cutoff))
    return Joined(*sentences)


def _written_in_percent(fitted: FittedLogistic) -> list[str]:
    """Return the markers whose numbers have a percent sign, and so were read as fractions."""
    found = []
    for marker in fitted.model.markers:
        cells = fitted.data.table.column(marker.name).cells.slice(0, _CELLS_INSPECTED).cast(pa.string())
        if marker.categories is None and any("%" in cell for cell in filter(None, cells.to_pylist())):
            found.append(marker.name)
    return found


def _rounded(value: float) -> Number:
    return Number(float(f"{value:.{_DIGITS}g}"), "exact")
