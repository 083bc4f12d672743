"""A group's flagged share and score distribution, counting also the cases whose true class is not known yet.

Last month's loans have scores but no outcome. No accuracy can be computed for them, yet the breakdown by group can
still show how many the model flags (predicts positive), and whether their scores have drifted.

Cases with a true class are *judged*, and come as counts (`OneVsRest`). The others are *awaiting*, and come as
`Unverified`: their table rows, with the model's score or answer for each. A `design` holds the rows' counts and their
subjects, such as patients, and its `total` is the number of cases.
"""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Flags
from engine.base.text import Text
from engine.data.grouping.split import RowGrouping
from engine.data.sample_design import SampleDesign
from engine.data.unverified import Unverified, read_unverified, unverified_among
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.counts.rows import Rows
from engine.evaluation.groups.drift import ScoreSample
from engine.evaluation.metrics.of_matrix import ACCURACY
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate, quotient, undefined
from engine.evaluation.verification import unverified_of


@dataclass(frozen=True, eq=False)
class GroupCases:
    """All the cases of one group: those that are judged, and those that await their outcome. Either may be absent."""

    model_result: ModelResult
    judged: OneVsRest | None
    awaiting: Unverified | None

    def flagged(self) -> Estimate:
        """Return the share of the judged and awaiting cases that the model flags, with no reweighting to a prevalence.

        For its interval the counts are divided by the cases per subject, as if each subject's were all answered alike.
        """
        if self.model_result.one_vs_rest.positive is None:
            return undefined(Text("it needs a positive class"))
        part = self.judged.tp + self.judged.fp if self.judged else 0
        whole = self.judged.cases if self.judged else 0
        if self.awaiting and (flags := _flags(self.awaiting, self.model_result)) is not None:
            part += self.awaiting.design.take(flags).total
            whole += self.awaiting.design.total
        if not whole:
            return undefined(Text("the cases with no true class cannot be decided in this way"))
        effect = self._cluster_size()
        low, high = self.model_result.uncertainty.proportion_interval(part / effect, whole / effect)
        share = quotient(part, whole)
        return Estimate(share.value, (float(low), float(high)), share.working)

    def scores(self) -> ScoreSample | None:
        """Return the judged and the awaiting cases' scores as one distribution, or None if there are no scores."""
        model = self.judged.model if self.judged else None
        awaiting = self.awaiting
        fitting = self.model_result.model.fitting
        # A cross-validated model's judged scores come from the folds' models, and its awaiting ones from the final
        # model. The two are not comparable, so only the judged are used.
        if awaiting is None or awaiting.score is None or (fitting and fitting.is_refitted):
            if not (self.judged and model and model.sweep):
                return None
            independent = self.model_result.uncertainty.independent_cases(ACCURACY, self.judged)
            return ScoreSample(model.sweep, independent / self.judged.cases)
        overall_sweep = self.model_result.model.sweep  # the whole sample's counts at every cut-off
        if overall_sweep is None:
            return None
        scores = [awaiting.score]
        counts = [awaiting.design.weighted(np.ones(len(awaiting.rows), np.int64))]
        if model and model.sweep:
            steps = model.sweep.steps()
            scores.append(steps.scores)
            counts.append((steps.positives + steps.negatives).astype(np.int64))
        score = np.concatenate(scores)
        # Only the number of cases at each score matters, so they are all given the same dummy class.
        rows = Rows(np.zeros(len(score), np.int8), SampleDesign(len(score), np.concatenate(counts)))
        return ScoreSample(rows.sweep(score, 1, lower_is_positive=overall_sweep.sign < 0), 1 / self._cluster_size())

    def _cluster_size(self) -> float:
        """Return the mean cases per subject among the judged or among the awaiting, whichever is greater."""
        rows = self.judged.matrix.rows if self.judged else None
        return max(part.design.mean_cluster_size for part in (rows, self.awaiting) if part)


def awaiting_by_group(model_result: ModelResult, split: RowGrouping) -> dict[int, Unverified]:
    """Return the rows that lack nothing but a true class, by the index of each group that has any."""
    cases = model_result.sample.cases
    if cases is None or split.unlabelled is None:
        return {}
    model = model_result.model
    own = None if model.derivation else model.predictions
    is_by_score = model_result.rule.by == "cutoff"
    if model.fitting:  # no fold tests a row that has no class, so the model answers as it is delivered
        unverified = unverified_among(cases, *model.fitting.delivered_for(cases.table))
    elif own and is_by_score and not own.columns.is_confidence:
        # The score decides, so a new month need not have the predicted column, such as today's policy.
        unverified = read_unverified(cases, replace(own, columns=own.columns.but(predicted=None)))
    else:
        unverified = unverified_of(model, cases=cases)
    if unverified is None:
        return {}
    rows, groups = split.unlabelled
    unverified = unverified.among(np.isin(unverified.rows, rows))
    group_of_row = groups[np.searchsorted(rows, unverified.rows)]
    order = np.argsort(group_of_row, kind="stable")
    indices, starts = np.unique(group_of_row[order], return_index=True)
    by_group = map(unverified.among, np.split(order, starts[1:]))
    return {index: members for index, members in zip(indices.tolist(), by_group, strict=False) if members.design.total}


def _flags(awaiting: Unverified, model_result: ModelResult) -> Flags | None:
    """Return which rows the rule in force flags, or None if it cannot decide them."""
    rule = model_result.rule
    sweep = model_result.model.sweep
    if rule.by == "cutoff" and sweep and awaiting.score is not None:
        cutoff = np.inf if rule.cutoff is None else rule.cutoff * sweep.sign
        return awaiting.score * sweep.sign >= cutoff
    if rule.by == "answers" and awaiting.answers is not None:
        return np.asarray(awaiting.answers == model_result.one_vs_rest.positive)
    return None
