"""The kinds of case that the search for weak spots counts, and the strata within which it compares rows.

A kind is a combination of a true class, a band of the score, and whether the answer was right. A stratum joins the
kinds that are equally hard: those with a similar score, or those of one true class. A yardstick is one such division
into strata. Rows are compared only with the other rows of their stratum.

A weak spot is a subgroup on which a model does clearly worse. Without strata, any subgroup that merely holds many
borderline scores, or many cases of a hard class, would look like one. The search first screens every candidate subgroup
with a few coarse kinds, which is quick, and then confirms the best with many fine ones.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.evaluation.counts.rows import Rows
from engine.evaluation.model_result import ModelResult

_MOST_BANDS = 200  # of a score, when a candidate is confirmed
_MOST_SCREENED = 8  # bands or classes, when all the candidates are screened


class Strata:
    """A division of the kinds of case into strata, in the order of their codes.

    `codes` labels each kind's stratum. With [0, 1, 0], `sums` turns the kinds' values [5, 7, 2] into [7, 7], and
    `of_kinds` has each kind's index among the strata.
    """

    def __init__(self, codes: Ints) -> None:
        self._order = np.argsort(codes, kind="stable")
        _, self._starts = np.unique(codes[self._order], return_index=True)
        _, self.of_kinds = np.unique(codes, return_inverse=True)

    def sums(self, values: Floats) -> Floats:
        """Add up, within each stratum, values that have the kinds on their last axis."""
        return np.asarray(np.add.reduceat(values.T[self._order], self._starts).T)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Each row's kind of case, and what is known of each kind."""

    codes: Ints  # each row's kind, as an index into the next three arrays
    truth: Ints  # each kind's true class
    wrong: Flags  # whether each kind is a mistake
    prices: Floats  # what an average case of each kind costs beyond the right answer
    by_score: Strata | None
    by_class: Strata | None
    two_way: bool  # there are two true classes: 0 is the positive one, and 1 the negative

    @property
    def is_ranked(self) -> bool:
        """Whether a score ranks one class against the other."""
        return self.two_way and self.by_score is not None

    @property
    def yardsticks(self) -> list[Strata]:
        """The strata within each of which a weak spot must do worse. The first is the one that its figures use."""
        ordered = (self.by_score, self.by_class) if self.two_way else (self.by_class, self.by_score)
        return [strata for strata in ordered if strata]

    @property
    def mistakes(self) -> list[Flags]:
        """The kinds that are mistakes. Misses and false alarms also stand apart, or the rarer would drown."""
        apart = [self.wrong & (self.truth == place) for place in (0, 1)] if self.two_way else []
        return [self.wrong, *apart]

    def tally(self, rows: Rows, among: Flags) -> Floats:
        """Return the cases of each kind among some of the rows."""
        return np.bincount(self.codes, rows.design.weighted(1.0 * among), len(self.wrong)).astype(np.float64)


def outcomes_of(model_result: ModelResult, decided: Ints, losses: Floats) -> tuple[Outcomes, Outcomes]:
    """Return a model's outcomes in a few kinds, for screening, and in many, for confirming.

    A probability claims to account for each row's risk, so it is the only yardstick. Any other score makes no claim
    about a group's mix of classes, so there a weak spot must also do worse class by class.

    `decided` has each row's predicted class, and `losses` what that costs beyond the right answer. With two classes the
    bands are of the score. With more, they are of the score for the predicted class, and only for confirming.
    """
    rows = model_result.sample.rows
    assert rows
    model = model_result.model
    two_way = model_result.sample.classes.two_way
    wrong = rows.truth != decided
    is_risk = two_way and model.gives_probabilities
    few_bands = bands = None
    if two_way and model.ranking:
        signed = model.ranking.sweep.sign * model.ranking.score
        few_bands, bands = _score_bands(rows, signed, rows.truth == 0, flagged=decided == 0)
    elif model.class_rankings and not two_way:
        _, bands = _score_bands(rows, _confidence(model_result, decided), ~wrong, flagged=np.ones_like(wrong))

    def in_kinds(truth: Ints, bands: Ints | None) -> Outcomes:
        """Pack each row's (class, band, wrong) into one integer, number those that occur, and unpack each of them."""
        width = 1 if bands is None else int(bands.max()) + 1
        combined = 2 * (truth.astype(np.int64) * width + (0 if bands is None else bands)) + wrong
        occurs = np.bincount(combined) > 0
        codes = (np.cumsum(occurs) - 1)[combined]
        strata, is_wrong = np.divmod(np.flatnonzero(occurs), 2)
        classes, band_of_kind = np.divmod(strata, width)
        prices = np.bincount(codes, rows.design.weighted(losses)) / np.maximum(rows.design.tally(codes), 1)
        by_score = None if bands is None else Strata(band_of_kind)
        by_class = None if is_risk and by_score else Strata(classes)
        return Outcomes(codes, classes, is_wrong > 0, prices, by_score, by_class, two_way)

    return in_kinds(_class_runs(rows, wrong), few_bands), in_kinds(rows.truth, bands)


def _confidence(model_result: ModelResult, decided: Ints) -> Floats:
    """Return each row's score for the class that it was given, or the lowest of all where that class has none."""
    confidence = np.full(len(decided), -np.inf)
    for place, ranking in model_result.model.class_rankings.items():
        is_given = decided == place
        confidence[is_given] = ranking.sweep.sign * ranking.score[is_given]
    return confidence


def _score_bands(rows: Rows, score: Floats, event: Flags, *, flagged: Flags) -> tuple[Ints, Ints]:
    """Return each row's coarse band and its fine band, of a score that rises with the chance of `event`.

    1. Weight the rows so that the events and the non-events each total 1, and cut at about √cases weighted quantiles.
    2. Add an edge at the cut-off, which is the score that has as many cases at or above it as were `flagged`.
    3. Pool neighbouring bands until the event's rate rises from each to the next. These are the fine bands.
    4. Merge those into about `_MOST_SCREENED` coarse bands of equal weight, never across the cut-off.
    """
    cases = rows.design.weighted(np.ones(len(score)))
    events = float(cases[event].sum())
    weights = cases / np.where(event, max(events, 1), max(rows.design.total - events, 1))
    order = np.argsort(score)
    running = np.cumsum(weights[order])
    band_count = min(_MOST_BANDS, max(2, math.isqrt(rows.design.total)))
    edges = score[order[np.searchsorted(running, running[-1] * np.arange(1, band_count) / band_count)]]
    below_cutoff = np.searchsorted(np.cumsum(cases[order]), cases[~flagged].sum(), "right")
    cutoff = score[order[min(int(below_cutoff), len(order) - 1)]]
    edges = np.unique(np.append(edges, cutoff))
    bands = np.searchsorted(edges, score, "right")

    # Pool the bands until their rates rise, and then merge the pools by where the middle of each one's weight lies.
    size = len(edges) + 1
    is_above = np.append(False, edges >= cutoff)
    pooled = _rising(1.0 * np.bincount(bands, cases * event, size), 1.0 * np.bincount(bands, cases, size), is_above)
    shares = np.bincount(pooled, np.bincount(bands, weights, size)) / running[-1]
    coarse = (_MOST_SCREENED * (np.cumsum(shares) - shares / 2)).astype(np.int64)[pooled] + is_above
    return coarse[bands], pooled[bands]


def _rising(events: Floats, cases: Floats, is_above: Flags) -> Ints:
    """Return each band's pool, after joining neighbours on one side of the cut-off until their rates rise.

    This is the pooling of adjacent violators. Without it, rows that alone fill a range of the score would have no
    others to be compared with, however badly they did.
    """
    starts: list[int] = []
    for band in range(len(cases)):
        starts.append(band)
        while len(starts) > 1 and is_above[starts[-2]] == is_above[band]:
            earlier = slice(starts[-2], starts[-1])
            later = slice(starts[-1], band + 1)
            rate_rises = events[earlier].sum() * cases[later].sum() < events[later].sum() * cases[earlier].sum()
            if rate_rises:
                break
            starts.pop()
    return np.searchsorted(starts, np.arange(len(cases)), "right") - 1


def _class_runs(rows: Rows, wrong: Flags) -> Ints:
    """Return each row's true class or, with more than `_MOST_SCREENED` classes, its group of classes.

    The classes are sorted by error rate, and cut into that many groups with about equal numbers of cases.
    """
    cases = rows.design.tally(rows.truth)
    if len(cases) <= _MOST_SCREENED:
        return rows.truth
    order = np.argsort(np.bincount(rows.truth, rows.design.weighted(1.0 * wrong)) / np.maximum(cases, 1))
    before = np.cumsum(cases[order]) - cases[order]
    runs = np.minimum(_MOST_SCREENED * before // cases.sum(), _MOST_SCREENED - 1)
    return np.asarray(runs[np.argsort(order)][rows.truth])
