"""When the rows cannot give a logistic regression, and the plain reason why.

A term is what one coefficient multiplies. Terms are collinear when one can be worked out from the others, so that many
sets of coefficients fit alike. The classes are separated when some sum of the terms parts them with no error, ties
aside (which is quasi-complete separation). The likelihood then rises for ever as the coefficients grow.

A marker is a predictor column. It gives one term if it is a number, and one for each category but the first if not. The
complete cases are the rows that have every marker. A `Problem` is a refusal that is shown to the user.
"""

from collections.abc import Sequence

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.problems import Problem
from engine.base.text import Joined, Plural, Text
from engine.models.attributes import EncodedColumn
from engine.models.logistic.markers import values_among
from engine.models.logistic.regression import Term, shown_category, terms_of
from engine.models.training_data import TrainingData

# Cases of the rarer class for each term. With fewer, even pure noise often separates the classes.
FEWEST_CASES_A_TERM = 2
MOST_TERMS = 200  # the work grows with their square, and nobody could type the formula
# A term is collinear if the others leave less than this share of its variance. It is above 0 so as to catch one
# measurement in two units, each rounded.
_UNEXPLAINED = 1e-4
_PART_OF_IT = 0.01  # the least weight, in standard deviations, at which a term is named as part of a collinear set


def class_sizes(data: TrainingData) -> Ints:
    """Return the number of cases of each of the two classes."""
    return data.design.take(data.rows).tally(data.truth[data.rows], 2)


def check_size(data: TrainingData) -> None:
    """Raise a Problem if the complete cases are too few for the terms, or have one value in a marker."""
    terms = max(len(terms_of(data.encoded.attributes)), len(data.encoded.attributes))
    sizes = class_sizes(data)
    rarer = int(sizes.argmin())
    constant = [column.attribute.name for column in data.encoded.columns if values_among(column, data.rows) < 2]
    if sizes[rarer] < FEWEST_CASES_A_TERM * terms:
        text: Text = Plural(
            "There are too few cases for so many markers: {cases} of {label:q}, for {n} coefficient. "
            "A regression needs at least {fewest} for each, and about ten to be steady. Choose fewer markers.",
            "There are too few cases for so many markers: {cases} of {label:q}, for {n} coefficients. "
            "A regression needs at least {fewest} for each, and about ten to be steady. Choose fewer markers.",
            terms,
            cases=int(sizes[rarer]),
            label=data.classes[rarer],
            fewest=FEWEST_CASES_A_TERM,
        )
    elif terms > MOST_TERMS:
        text = Text(
            "These markers need {n} coefficients, and a regression takes at most {most}. "
            "Leave out some, starting with any that has many categories.",
            n=terms,
            most=MOST_TERMS,
        )
    elif constant:
        text = Text("The rows that have every marker all have one value in {name:q}. Leave it out.", name=constant[0])
    else:
        return
    raise Problem(Joined(text, data.left_out.finding().text if data.left_out.incomplete else None))


def check_collinearity(terms: Sequence[Term], correlations: Floats) -> None:
    """Raise a Problem that names the first marker which the earlier ones all but determine.

    Each term is regressed on those before it, from their correlation matrix. The weights are that regression's
    standardised coefficients, and 1 - R² is the share of the term's variance that is left unexplained.
    """
    for place in range(1, len(terms)):
        with_earlier = correlations[:place, place]
        weights = np.linalg.solve(correlations[:place, :place], with_earlier)
        if 1 - weights @ with_earlier > _UNEXPLAINED:
            continue
        name = terms[place].marker.name
        sources = [terms[other].marker.name for other in np.flatnonzero(np.abs(weights) > _PART_OF_IT).tolist()]
        text = Text(
            "{name:q} can be worked out from {others:q}: they are collinear, so a regression cannot tell their "
            "effects apart. Leave one of them out.",
            name=name,
            others=[source for source in dict.fromkeys(sources) if source != name] or [name],
        )
        raise Problem(text)


def separation_problem(data: TrainingData) -> Problem:
    """Return the refusal of classes that are separated. It names the marker, if one does that alone."""
    for column in data.encoded.columns:
        if reason := _how_it_separates(column, data):
            return Problem(reason)
    text = Text(
        "Together, {names:q} separate the classes with no error, in all the rows or in a part of them. With such "
        "separation the odds ratios are infinite. Choose fewer markers, or add cases.",
        names=[marker.name for marker in data.encoded.attributes],
    )
    return Problem(text)


def _how_it_separates(column: EncodedColumn, data: TrainingData) -> Text | None:
    """Say how one marker separates the classes by itself, or return None if it does not.

    A number does if the ranges of the two classes at most touch. A category does if only one class has it.
    """
    marker = column.attribute
    codes = column.codes[data.rows]
    first_class_codes, second_class_codes = (codes[data.truth[data.rows] == code] for code in (0, 1))
    if marker.categories is None:
        # A number's code is its rank.
        if first_class_codes.max() > second_class_codes.min() and second_class_codes.max() > first_class_codes.min():
            return None
        return Text(
            "{name:q} alone separates the classes: their values do not overlap. With such separation its odds ratio "
            "is infinite. Judge it by itself, or leave it out.",
            name=marker.name,
        )
    in_one_class = np.setxor1d(first_class_codes, second_class_codes)
    if not len(in_one_class):
        return None
    return Text(
        "Every case with {value:q} in {name:q} is {label:q}. With such separation its odds ratio is infinite. "
        "Leave out that marker, or those rows.",
        value=shown_category(marker, marker.categories[in_one_class[0] - 1]),
        name=marker.name,
        label=data.classes[0 if in_one_class[0] in first_class_codes else 1],
    )
