"""The table of a logistic regression's odds ratios.

An odds ratio is exp(coefficient × step): what the odds of the positive class are multiplied by when a marker rises by
one step, or has a category in place of its reference, and the other markers stay as they are.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

import numpy as np

from engine.base.number_format import Number, Style
from engine.base.text import Text
from engine.features.blocks import Cell, Grid, ValueWithInterval
from engine.models.logistic.fitted import FittedLogistic
from engine.models.logistic.regression import Term, shown_category
from engine.models.logistic.wald import Coefficient
from engine.settings import ModelColumns

# For a marker whose standard deviation lies outside this range, the odds ratio of one unit would read as 1.000 or
# run to many digits.
_DEVIATIONS_THAT_SUIT_ONE_UNIT = (0.2, 200)
_LARGEST_WITH_DECIMALS = 10
_ALL_BUT_THE_COEFFICIENT = itemgetter(0, 1, 2, 4)  # of the table's five columns


def odds_ratios_grid(fitted: FittedLogistic, positive: int, ranked: Sequence[ModelColumns]) -> Grid:
    """Return each term's odds ratio for a class, with its coefficient and Wald's test.

    A marker that is among the `ranked` models has the name that the user gave it there.
    """
    names = {model.score: model.name for model in ranked if model.name and model.predicted is None}
    intercept, *coefficients = fitted.coefficients(positive)
    first: list[Cell] = [
        Text("Intercept"),
        "",
        Number(None),
        ValueWithInterval(intercept.value, intercept.interval, "factor"),
        Number(intercept.p, "p"),
    ]
    rows = [first]
    for term, coefficient, deviation in zip(fitted.model.terms, coefficients, fitted.deviations, strict=True):
        rows.append([names.get(term.key, term.title), *_figures(term, coefficient, deviation)])
    header = (Text("Marker"), Text("For"), Text("Odds ratio"), Text("Coefficient"), Text("p"))
    hints = (
        None,
        Text("The change in the marker that the odds ratio is for."),
        Text("What that change multiplies the odds by, with the other markers held still. 1 is no effect."),
        Text("What one unit, or the category, adds to the logit."),
        Text("Wald's test of an odds ratio of 1."),
    )
    title = Text("Odds ratios for {label:q}, with 95% intervals", label=fitted.data.classes[positive])
    return Grid("odds_ratios", title, header, rows, _note(fitted, intercept), hints)


def without_coefficients(grid: Grid) -> Grid:
    """Return the table of odds ratios less the intercept and the coefficients, for a place that shows the formula."""
    _intercept, *terms = grid.rows
    return replace(
        grid,
        header=_ALL_BUT_THE_COEFFICIENT(grid.header),
        rows=[_ALL_BUT_THE_COEFFICIENT(row) for row in terms],
        hints=_ALL_BUT_THE_COEFFICIENT(grid.hints),
    )


def _figures(term: Term, coefficient: Coefficient, deviation: float) -> list[Cell]:
    if term.marker.categories:
        step = 1.0
        change = Text("against {value:q}", value=shown_category(term.marker, term.marker.categories[0]))
    else:
        step = _step(deviation)
        change = Text("an increase of {step:exact}", step=step)
    ratio = _odds_ratio(coefficient.value, step)
    ends = coefficient.interval
    interval = (_odds_ratio(ends[0], step), _odds_ratio(ends[1], step)) if ends else None
    style: Style = "ratio" if ratio < _LARGEST_WITH_DECIMALS else "factor"
    return [
        change,
        ValueWithInterval(ratio, interval, style),
        ValueWithInterval(coefficient.value, ends, "factor"),
        Number(coefficient.p, "p"),
    ]


def _step(deviation: float) -> float:
    """Return 1 or, where that does not suit a marker's units, the power of ten just below its standard deviation."""
    least, most = _DEVIATIONS_THAT_SUIT_ONE_UNIT
    return 1.0 if least <= deviation <= most else 10.0 ** math.floor(math.log10(deviation))


def _odds_ratio(coefficient: float, step: float) -> float:
    with np.errstate(over="ignore"):
        return float(np.exp(coefficient * step))


def _note(fitted: FittedLogistic, intercept: Coefficient) -> Text | None:
    if intercept.error is None:
        return Text("There are too few subjects for intervals that hold.")
    if fitted.fits.learner.picking:
        return Text("The markers were picked on these rows, so their odds ratios tend to lie too far from 1.")
    return None
