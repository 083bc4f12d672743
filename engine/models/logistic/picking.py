"""Picking the markers again in each fold, so that a choice made on the same rows does not flatter the regression.

Whoever picks the best three of fifteen markers has used every row's true class, and a cross-validation of those three
would find a signal in pure noise. So each fold ranks the candidates on its own training rows, and takes those that
stand at the same places as the picked ones do in the ranking of all the rows.

If the user picked the 1st and the 3rd, each fold takes its own 1st and 3rd. A marker is a predictor column. The
candidates are the ranked markers that need one coefficient, and the substitutes are those of them that were not picked.
A line is one coefficient's place in the design matrix: 0 is the intercept, then come the markers, and then the
substitutes. `positives` and `cases` count, for each row of the table, a sample's positive cases and all its cases.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.data.table import name_key
from engine.models.attributes import MISSING, EncodedColumn
from engine.models.logistic.markers import Markers
from engine.models.logistic.regression import terms_of
from engine.settings import LogisticSettings


@dataclass(frozen=True, eq=False)
class Picking:
    """Which lines of the design matrix a sample's regression has. The picked candidates come before the substitutes."""

    fixed: Ints  # the lines of the intercept and of the markers that were not picked from the ranking
    candidates: tuple[EncodedColumn, ...]
    lines: Ints  # by candidate
    picked: int  # how many of the candidates
    positives: Floats  # these two are the cases of the whole sample, by row of the table
    cases: Floats

    @classmethod
    def of(cls, markers: Markers, settings: LogisticSettings, positives: Floats, cases: Floats) -> "Picking | None":
        """Return the picking, or None if no marker was picked over another."""
        ranked_names = set(map(name_key, settings.picked_from))
        columns = (*markers.data.encoded.columns, *markers.substitutes)
        fixed = [0]
        candidates = {}
        line = 1
        for column in columns:
            term_count = len(terms_of([column.attribute]))
            if term_count == 1 and name_key(column.attribute.name) in ranked_names:
                candidates[line] = column
            else:
                fixed += range(line, line + term_count)
            line += term_count
        picked = len(candidates) - len(markers.substitutes)
        if not (picked and markers.substitutes):
            return None
        return cls(np.array(fixed), tuple(candidates.values()), np.array(list(candidates)), picked, positives, cases)

    def lines_for(self, positives: Floats, cases: Floats) -> Ints:
        """Return the lines that a sample picks, in order, given its cases by row of the table."""
        chosen = self._ranking(positives, cases)[self._places]
        return np.sort(np.concatenate([self.fixed, self.lines[chosen]]))

    @cached_property
    def _places(self) -> Ints:
        """Where the picked markers stand in the ranking of all the rows."""
        is_picked = self._ranking(self.positives, self.cases) < self.picked  # the picked candidates are numbered first
        return np.flatnonzero(is_picked)

    def _ranking(self, positives: Floats, cases: Floats) -> Ints:
        """Return the candidates with the best first, which is the one whose AUC lies furthest from 0.5."""
        strengths = [abs(_auc(column, positives, cases - positives) - 0.5) for column in self.candidates]
        return np.argsort(-np.array(strengths), kind="stable")


def _auc(column: EncodedColumn, positives: Floats, negatives: Floats) -> float:
    """Return a marker's AUC on the cases that have it, or 0.5 without both classes. Its codes rise with its values."""
    positives_at, negatives_at = (np.bincount(column.codes, cases)[MISSING + 1 :] for cases in (positives, negatives))
    pairs = positives_at.sum() * negatives_at.sum()
    negatives_below = np.cumsum(negatives_at) - negatives_at / 2  # a tie counts as half
    return float((positives_at * negatives_below).sum() / pairs) if pairs else 0.5
