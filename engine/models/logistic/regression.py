"""A finished logistic regression: logit(p) = intercept + Σ coefficient × term, where p is a class's probability.

A marker is a column that the regression reads. A marker of numbers is one term. A marker of categories has a term for
each value but its first, the reference: the term is 1 where a row has that value, and 0 elsewhere.

This is the model that decides new cases. A column is read in codes: 0 (MISSING) for a gap, and from 1 its category or
its number's rank, with `numbers` giving each code's number. A new category has a code past the known ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.base.array_types import Floats
from engine.base.text import Joined, Plural, Private, Text
from engine.data.left_out import LeftOut
from engine.data.table import Table
from engine.evaluation.calibration.pooling import expit
from engine.models.attributes import MISSING, Attribute, EncodedColumn, encode_like, require_columns
from engine.models.interface import UNDECIDED, Answers, Description

EVEN_ODDS = 0.5


class Term(NamedTuple):
    """What one coefficient multiplies: a marker's number, or whether it has one category."""

    marker: Attribute
    category: str | None = None

    @property
    def key(self) -> str:
        """Its name in the JSON, such as "smoker = yes"."""
        return self.marker.name if self.category is None else f"{self.marker.name} = {self.category}"

    @property
    def title(self) -> Text:
        """Its name for a reader, from whom a report withholds a category that names a person."""
        if self.category is None:
            return Joined(self.marker.name)
        return Joined(self.marker.name, "=", shown_category(self.marker, self.category))


def shown_category(marker: Attribute, category: str) -> str | Private:
    """Return a marker's category for use in a message."""
    return Private(category) if marker.private else category


def terms_of(markers: Sequence[Attribute]) -> list[Term]:
    """Return the terms of some markers, in the order of the coefficients."""
    terms = []
    for marker in markers:
        if marker.categories is None:
            terms.append(Term(marker))
        else:
            terms += [Term(marker, category) for category in marker.categories[1:]]
    return terms


def term_values(column: EncodedColumn) -> Floats:
    """Return an array of term × row for one marker. It is NaN at a gap, an infinity or an unknown category."""
    categories = column.attribute.categories
    if categories is None:
        finite = np.where(np.isfinite(column.numbers), column.numbers, np.nan)
        return np.asarray(finite[column.codes][None])
    is_known = (column.codes != MISSING) & (column.codes <= len(categories))
    # Categories are coded from 1, and the first is the reference.
    indicators = column.codes == np.arange(2, len(categories) + 1)[:, None]
    return np.where(is_known, indicators, np.nan)


@dataclass(frozen=True, eq=False)
class Regression:
    """A `Model` that needs nothing of the rows that it was fitted to, so it can be saved and opened."""

    target: str
    classes: tuple[str, ...]  # two
    positive: int  # the class whose probability the formula gives
    markers: tuple[Attribute, ...]
    intercept: float
    coefficients: Floats  # by term
    cutoff: float = EVEN_ODDS  # the least probability at which it answers that class. Infinity flags no one.

    @property
    def terms(self) -> list[Term]:
        return terms_of(self.markers)

    def predict(self, table: Table) -> Answers:
        """Answer for a table's rows. One with a gap, or a category that is new, is left undecided."""
        require_columns(table, [marker.name for marker in self.markers])
        rows = LeftOut.of(table).used_rows()
        logits = np.full(len(rows), self.intercept)
        findings = list(table.findings)
        gaps = {}
        first_term = 0
        for marker in self.markers:
            column = encode_like(marker, table)
            values = term_values(column)[:, rows]
            logits += np.einsum("t,tr->r", self.coefficients[first_term : first_term + len(values)], values)
            first_term += len(values)
            gaps[marker.name] = rows[np.isnan(values[0])]
            findings += column.findings
        other = 1 - self.positive
        probability = expit(logits)
        predicted = np.where(probability >= self.cutoff, self.positive, other)
        return Answers(
            table=table,
            rows=rows,
            classes=self.classes,
            predicted=np.where(np.isnan(logits), UNDECIDED, predicted),
            class_scores={self.positive: probability, other: expit(-logits)},
            findings=tuple(findings),
            gaps=gaps,
        )

    @property
    def decides_at_even_odds(self) -> bool:
        """Whether its answers are simply those of a probability of 0.5, which no costs have moved."""
        return self.cutoff == EVEN_ODDS

    def describe(self) -> Description:
        summary = Plural(
            "A logistic regression predicts {target:q} from {n} marker: {names:q}.",
            "A logistic regression predicts {target:q} from {n} markers: {names:q}.",
            len(self.markers),
            target=self.target,
            names=[marker.name for marker in self.markers],
        )
        from_even_odds = Text("probability ≥ {cutoff:exact}", cutoff=EVEN_ODDS)
        rule = from_even_odds if self.decides_at_even_odds else Text("the least expected cost")
        return Description(Text("A logistic regression for {target:q}", target=self.target), summary, rule)

    def looking_for(self, positive: int) -> "Regression":
        """Return the same model as a formula for this class. The other class's logit is minus the first's."""
        if positive == self.positive:
            return self
        return replace(
            self, positive=positive, intercept=-self.intercept, coefficients=-self.coefficients, cutoff=1 - self.cutoff
        )
