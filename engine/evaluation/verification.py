"""Verification bias: whether a true class is missing more often for one answer, and the correction for it.

A case is verified if its true class is known. The truth is "uneven" if the share of verified cases depends on the
model's answer or score, as when only those who test positive get a biopsy.

Sensitivity and specificity on the verified cases alone are then biased, so reports warn of it and give corrected
figures. To detect it, the cases are split in two, by answer or at a score, and the two sides' verified shares are
compared. To "flag" a case is to predict it positive. A `Sweep` holds the counts flagged at each cut-off, or step, from
the strictest. A `design` counts the cases that rows stand for. A derived model is made from others, as "A and B" is
from two tests.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.base.array_types import Ints
from engine.base.remembered import remembered
from engine.base.text import Text
from engine.data.awaiting import awaits_outcome
from engine.data.cases import Cases
from engine.data.unverified import Unverified, lacks_some_truth, read_unverified, unverified_among
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.rows import Rows
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate
from engine.evaluation.uncertainty.significance import fisher_p

_SIGNIFICANT = 0.01  # the level of the test, before it is divided by the numbers of models and of splits
# A split matters only if one side's verified share is under this fraction of the other's. A smaller gap would move a
# sensitivity of 90% by less than one point.
_UNEVEN = 0.9
_SPLIT_AT = (0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97, 0.99)  # quantiles of a score
_DRAWS = 4_000  # from the posteriors, for the corrected intervals
_SEED = 1


@dataclass(frozen=True)
class Side:
    """Some cases, counted by whether they have a true class."""

    verified: int
    unverified: int

    @property
    def cases(self) -> int:
        return self.verified + self.unverified

    @property
    def share(self) -> float:
        """The share that have a true class."""
        return self.verified / self.cases

    def less(self, part: "Side") -> "Side":
        """Return the cases that are not in a part of them."""
        return Side(self.verified - part.verified, self.unverified - part.unverified)


@dataclass(frozen=True)
class Split:
    """The cases that have one answer, or that one cut-off flags, beside the others."""

    inside: Side
    outside: Side
    answer: int | None = None
    cutoff: float | None = None


@dataclass(frozen=True, eq=False)
class UnevenTruth:
    """The evidence that a model's rows lack the truth unevenly, with the counts that a correction needs."""

    split: Split  # the most uneven one
    flagged_by_answers: int | None  # the unverified cases that the model's own answers flag
    sweep: Sweep | None  # of the unverified cases. They are entered as negatives, so its `fp` counts those flagged.
    splits_by_score: tuple[Split, ...]
    unverified: Unverified


@dataclass(frozen=True)
class Correction:
    """Sensitivity and specificity over all the cases that were answered, with or without a true class."""

    sensitivity: Estimate
    specificity: Estimate


class _Verified(NamedTuple):
    """A model's answers and scores for the cases that have a true class."""

    answered: Ints | None  # how many cases got each answer
    sweep: Sweep | None


def uneven_truth(model_result: ModelResult) -> UnevenTruth | None:
    """Return the evidence that having a true class depends on a model's answer or score, or None if it does not."""
    cases = model_result.sample.cases
    if cases is None or not lacks_some_truth(cases):
        return None
    return _uneven_truth(model_result.model, cases=cases)


def correct_for_verification(model_result: ModelResult) -> Correction | Text | None:
    """Return Begg and Greenes's correction, the reason why there is none, or None where none is called for.

    It assumes that, among the cases with one answer, those with a true class are like those without. Source: Begg and
    Greenes, Biometrics 39 (1983).
    """
    uneven = uneven_truth(model_result)
    if uneven is None:
        return None
    if model_result.model.is_fitted:
        return Text("the model itself learnt from no others")
    counts = model_result.one_vs_rest
    if counts.positive is None:
        return Text("it needs a positive class")
    if (unverified := _unverified_flagged(model_result, uneven)) is None:
        return Text("the cases with no true class cannot be decided in this way")
    flagged = Side(counts.tp + counts.fp, unverified)
    others = Side(counts.cases, uneven.unverified.design.total).less(flagged)
    if not (flagged.verified and others.verified):
        return Text("for one of the answers, no case has a true class")
    if not (counts.tp + counts.fn and counts.negatives):
        return Text("the cases with a true class are all of one class")
    if model_result.rule.by == "cutoff" and _is_uneven_within(flagged, others, uneven, model_result):
        return Text("even among the cases with one answer, having a true class depends on the score")
    if model_result.is_combined and _follows_one_test(flagged, others, uneven, model_result):
        return Text("even among the cases with one answer, having a true class depends on one of the two tests")
    return _begg_greenes(model_result, flagged, others)


@remembered
def unverified_of(model: ModelCounts, *, cases: Cases) -> Unverified | None:
    """Return what a model's columns, or a derived model's parents, say of the rows that have no true class."""
    if model.derivation:
        return model.derivation.unverified(cases)
    return read_unverified(cases, model.predictions) if model.predictions else None


@remembered
def _uneven_truth(model: ModelCounts, *, cases: Cases) -> UnevenTruth | None:
    """Look for uneven truth, and if it shows, look again without the rows that are too recent to have an outcome."""
    verified, unverified = _answered(model, cases)
    # Reading dates is slow, so they are only looked for once something needs explaining.
    if unverified is None or _find_uneven(verified, cases, unverified) is None:
        return None
    overdue = unverified.among(~awaits_outcome(cases.table, unverified.rows, cases.left_out.used()))
    return _find_uneven(verified, cases, overdue) if overdue.design.total else None


def _answered(model: ModelCounts, cases: Cases) -> tuple[_Verified, Unverified | None]:
    """Return what a model says of the cases with a true class, and of those without.

    No fold tests a row that has no class, so a fitted model answers for both kinds as it is delivered.
    """
    if model.fitting is None:
        answered = None if model.counts is None else model.counts.sum(axis=0)
        return _Verified(answered, model.sweep), unverified_of(model, cases=cases)
    answers, score = model.fitting.delivered_for(cases.table)
    used = cases.left_out.used_rows()
    sweep = None if score is None else Rows(cases.truth, cases.design).sweep(score[used], 0, lower_is_positive=False)
    verified = _Verified(cases.design.tally(answers[used], len(cases.classes.names)), sweep)
    return verified, unverified_among(cases, answers, score)


def _find_uneven(verified: _Verified, cases: Cases, unverified: Unverified) -> UnevenTruth | None:
    """Split the cases by each answer and at several scores, and return the evidence if a split is uneven.

    A split by answer is preferred to one by score. It is None if none is uneven.
    """
    everyone = Side(cases.design.total, unverified.design.total)
    by_answer = []
    flagged = None
    if unverified.answers is not None and verified.answered is not None:
        answered = unverified.design.tally(unverified.answers, len(verified.answered)).tolist()
        sides = map(Side, verified.answered.tolist(), answered)
        by_answer = [Split(side, everyone.less(side), answer=answer) for answer, side in enumerate(sides)]
        flagged = None if cases.classes.positive is None else answered[cases.classes.positive]
    sweep = None
    by_score: tuple[Split, ...] = ()
    if unverified.score is not None and verified.sweep:
        rows = Rows(np.zeros(len(unverified.rows), np.int8), unverified.design)
        sweep = rows.sweep(unverified.score, 1, lower_is_positive=verified.sweep.sign < 0)
        by_score = tuple(_splits_by_score(verified.sweep, sweep, everyone))
    split = _most_uneven(by_answer, cases) or _most_uneven(by_score, cases)
    return UnevenTruth(split, flagged, sweep, by_score, unverified) if split else None


def _splits_by_score(verified: Sweep, unverified: Sweep, everyone: Side) -> Iterator[Split]:
    """Yield splits at quantiles of the verified scores, at the least positive unverified and most positive verified."""
    flagged = verified.tp + verified.fp
    steps = np.searchsorted(flagged, np.array(_SPLIT_AT) * everyone.verified)
    cutoffs = (*verified.cutoffs(steps).tolist(), unverified.cutoff(unverified.last_step), verified.cutoff(1))
    for cutoff in dict.fromkeys(cutoffs):
        side = Side(int(flagged[verified.step_at(cutoff)]), int(unverified.fp[unverified.step_at(cutoff)]))
        yield Split(side, everyone.less(side), cutoff=cutoff)


def _most_uneven(splits: Sequence[Split], cases: Cases) -> Split | None:
    """Return the split with the smallest p-value, if its sides' verified shares differ significantly and by much.

    The test is Fisher's, with Bonferroni's correction. A subject is taken to be verified or not as a whole, so the
    counts are divided by the mean number of cases in a subject.
    """
    subject_size = cases.design.mean_cluster_size

    def p(split: Split) -> float:
        sides = (split.inside, split.outside)
        a, b, c, d = (round(count / subject_size) for side in sides for count in (side.verified, side.unverified))
        if not (a + b and c + d):
            return 1.0
        smaller, larger = sorted(side.share for side in sides)
        return fisher_p(a, a + b, a + c, a + b + c + d) if smaller < _UNEVEN * larger else 1.0

    surest = min(splits, key=p, default=None)
    tests = len(splits) * len(cases.setup.models)
    return surest if surest and p(surest) * tests < _SIGNIFICANT else None


def _unverified_flagged(model_result: ModelResult, uneven: UnevenTruth) -> int | None:
    """Return how many unverified cases the decision in use flags, or None if it cannot be applied to them."""
    rule = model_result.rule
    if rule.by == "cutoff" and uneven.sweep:
        return int(uneven.sweep.fp[uneven.sweep.step_at(rule.cutoff)])
    return uneven.flagged_by_answers if rule.by == "answers" else None


def _is_uneven_within(flagged: Side, others: Side, uneven: UnevenTruth, model_result: ModelResult) -> bool:
    """Tell whether the truth is missing unevenly on one side of the cut-off, which the correction rules out.

    Each split by score divides either the flagged cases or the others in two, and those two parts are compared.
    """
    within = []
    for split in uneven.splits_by_score:
        if split.inside.cases < flagged.cases:
            within.append(Split(split.inside, flagged.less(split.inside)))
        else:
            within.append(Split(split.outside, others.less(split.outside)))
    assert model_result.sample.cases
    return _most_uneven(within, model_result.sample.cases) is not None


def _follows_one_test(flagged: Side, others: Side, uneven: UnevenTruth, combined: ModelResult) -> bool:
    """Tell whether, among the cases that two combined tests answer alike, the truth follows one test's own answer.

    Where only A's positives get a biopsy, the negatives of "A and B" are verified if A was positive, and so are
    unlike the rest. The correction rules that out.

    The `settling` class is the answer that either test can force alone: negative for "and", and positive for "or". The
    cases with that answer are split by whether each test gave it.
    """
    cases = combined.sample.cases
    derivation = combined.model.derivation
    assert cases and derivation
    settled = (flagged, others)[derivation.settling]
    within = []
    for is_settled in derivation.settled_by_each_test(cases.table):
        verified = cases.design.take(is_settled[cases.left_out.used()])
        unverified = uneven.unverified.design.take(is_settled[uneven.unverified.rows])
        by_this_test = Side(verified.total, unverified.total)
        within.append(Split(by_this_test, settled.less(by_this_test)))
    return _most_uneven(within, cases) is not None


def _begg_greenes(model_result: ModelResult, flagged: Side, others: Side) -> Correction:
    """Weigh each answer's share of positives by all the cases with that answer.

    The intervals come from seeded draws of the three shares' Jeffreys posteriors, which hold with an empty cell.

    The three shares are P(flagged) among all the cases, and P(positive | flagged) and P(positive | not flagged) among
    the verified. Their products give the four cells as shares of all the cases. Clustered counts are divided by the
    larger design effect of the two predictive values, and have no interval if either effect is unknown.
    """
    counts = model_result.one_vs_rest
    uncertainty = model_result.uncertainty
    effects = [uncertainty.design_effect(METRICS[key].statistic, counts) for key in ("precision", "npv")]
    effect = max(filter(None, effects), default=1)
    parts = np.array([flagged.cases, counts.tp, counts.fn])
    wholes = np.array([flagged.cases + others.cases, flagged.verified, others.verified])
    draws = np.random.default_rng(_SEED).beta(parts / effect + 0.5, (wholes - parts) / effect + 0.5, (_DRAWS, 3))
    share_flagged, if_flagged, if_not = np.vstack([parts / wholes, draws]).T  # the first of each is the observed one
    tp = share_flagged * if_flagged
    fp = share_flagged - tp
    fn = (1 - share_flagged) * if_not
    tn = 1 - share_flagged - fn
    total = int(wholes[0])
    estimates = []
    for right, wrong in ((tp, fn), (tn, fp)):
        value, *drawn = (right / (right + wrong)).tolist()
        low, high = np.quantile(drawn, (0.025, 0.975)).tolist()
        working = Text("{part} / {whole}", part=total * right[0], whole=total * (right[0] + wrong[0]))
        estimates.append(Estimate(value, (min(low, value), max(high, value)) if all(effects) else None, working))
    return Correction(*estimates)
