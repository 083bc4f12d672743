"""Paired comparisons of models, each pair on the rows that both have.

`compare` gathers the evidence from which a winner is later named: DeLong's test of the AUCs, McNemar's tests of the
answers (predicted classes) and the costs, with Holm's correction for the number of pairs.

A model may give *no result* for a row, such as "invalid". Such rows are normally set aside. If there are any, the
comparison is made a second time, as a *worst case* in which they count as wrong answers.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from engine.base.array_types import Floats
from engine.base.progress import Checkpoint, unwatched
from engine.base.remembered import remembered
from engine.evaluation.comparison.paired_answers import COMPARING, AnswerTests, PairedAnswers
from engine.evaluation.comparison.paired_aucs import DeLong, PairedAucs, paired_aucs
from engine.evaluation.comparison.proportions import Flagged, McNemar
from engine.evaluation.comparison.shared_rows import InTable, SharedRows, Side, family_of
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.significance import holm_in_families

_CLEAR_LEAD = 0.03  # in sensitivity; curves that swap by less than this merely touch
_FALSE_POSITIVE_RATES = np.linspace(0, 1, 201)[1:-1]  # at which two curves' heights are compared


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two models' paired tests, on the cases that both have. Each difference is the first model minus the second.

    Reading a test of the answers or the costs makes those of every pair, unless `compare` has already done so.
    """

    first: ModelResult
    second: ModelResult
    cases: int
    disagreements: int
    aucs: tuple[float, float] | None
    delong: DeLong | None
    answer_tests: AnswerTests  # of all the pairs
    place: int  # of this pair among them
    worst_case: "Comparison | None" = None  # with each answer that is no result counted as wrong, if there are any

    @property
    def _answers(self) -> PairedAnswers:
        return self.answer_tests.of_each_pair()[self.place]

    @property
    def mcnemar(self) -> McNemar | None:
        """The test of the accuracies."""
        return self._answers.accuracy

    @property
    def sensitivity(self) -> McNemar | None:
        return self._answers.sensitivity

    @property
    def specificity(self) -> McNemar | None:
        return self._answers.specificity

    @property
    def swaps(self) -> tuple[Flagged, Flagged] | None:
        return self._answers.swaps

    @property
    def costs(self) -> tuple[float, float]:
        return self._answers.costs().totals

    @property
    def cost_interval(self) -> Interval | None:
        return self._answers.costs().interval

    @property
    def cost_difference(self) -> float:
        return self.costs[0] - self.costs[1]

    @cached_property
    def curves_cross(self) -> bool:
        """Whether each ROC curve clearly leads somewhere, each on its model's own rows."""
        first = self.first.ranked_like.model.sweep
        second = self.second.ranked_like.model.sweep
        if not (self.cases and first and second and first.has_both_classes and second.has_both_classes):
            return False
        lead = _heights(first) - _heights(second)
        clear = max(_CLEAR_LEAD, 1.5 / min(first.positives, second.positives))  # one positive is never a clear lead
        return bool(lead.max() > clear and lead.min() < -clear)

    @property
    def has_all_rows(self) -> bool:
        """Whether both models have just these cases, so that their own figures are the pair's."""
        return self.cases == self.first.matrix.cases == self.second.matrix.cases

    @property
    def models(self) -> tuple[ModelResult, ModelResult]:
        return self.first, self.second

    @property
    def decisions_chosen(self) -> bool:
        """Whether both sets of answers come from the file or the user, and neither from a default cut-off."""
        return not (self.first.rule.is_default or self.second.rule.is_default)

    @property
    def tuned(self) -> bool:
        """Whether either model's cut-off was chosen on these rows."""
        return self.first.rule.is_tuned or self.second.rule.is_tuned


def compare(evaluation: Evaluation, checkpoint: Checkpoint = unwatched) -> list[Comparison]:
    """Compare each pair of models, in the order given. Typed matrices have no rows to pair, and give none."""
    if evaluation.cases is None or len(evaluation.model_results) < 2:
        return []
    sides = []
    for result in evaluation.model_results:
        checkpoint(COMPARING)
        sides.append(Side.of(result))
    pairs = [SharedRows(*both_models) for both_models in combinations(map(InTable.of, sides), 2)]
    aucs = _aucs_of(pairs, checkpoint)
    comparisons = _corrected(pairs, aucs, checkpoint)
    at_worst = [InTable.of(side, worst_case=True) for side in sides]
    if not any(model.aside for model in at_worst):
        return comparisons
    # A pair in which both models always answer is its own worst case, and still counts in the correction.
    worst = {
        place: SharedRows(first, second)
        for place, (first, second) in enumerate(combinations(at_worst, 2))
        if first.aside or second.aside
    }
    worst_aucs = dict(zip(worst, _aucs_of(list(worst.values()), checkpoint), strict=True))
    worst_cases = _corrected(
        [worst.get(place, pair) for place, pair in enumerate(pairs)],
        [worst_aucs.get(place, usual_aucs) for place, usual_aucs in enumerate(aucs)],
        checkpoint,
    )
    return [replace(pair, worst_case=worst_cases[pair.place]) if pair.place in worst else pair for pair in comparisons]


def _aucs_of(pairs: Sequence[SharedRows], checkpoint: Checkpoint) -> list[PairedAucs]:
    results: list[PairedAucs] = []
    for aucs in paired_aucs(pairs, checkpoint):
        checkpoint(COMPARING, len(results) / len(pairs))
        results.append(aucs)
    return results


def _corrected(pairs: Sequence[SharedRows], aucs: Sequence[PairedAucs], checkpoint: Checkpoint) -> list[Comparison]:
    """Return the pairs' comparisons, with Holm's correction across them."""
    answer_tests = AnswerTests(pairs)
    corrected = _holm_of_aucs(pairs, [test.p if test else None for _, test in aucs])
    comparisons: list[Comparison] = []
    for place, (pair, (values, test), p_holm) in enumerate(zip(pairs, aucs, corrected, strict=True)):
        checkpoint(COMPARING)
        delong = test._replace(p_holm=p_holm) if test else None
        counts = pair.cases_and_disagreements()
        comparisons.append(Comparison(*pair.models, *counts, values, delong, answer_tests, place))
    # These pairs' verdicts will read the tests of their answers, which are made here so that they can be cancelled.
    if any(pair.decisions_chosen or pair.aucs is None for pair in comparisons):
        answer_tests.of_each_pair(checkpoint)
    return comparisons


def _holm_of_aucs(pairs: Sequence[SharedRows], p_values: Sequence[float | None]) -> list[float | None]:
    """Return Holm's corrected p for each pair's test of the AUCs.

    A recalibrated model orders the cases just as the model that it was made from, so its test repeats that model's.
    Pairs with a derived model are therefore left out of the correction. Each takes the corrected p of the pair with the
    same two orderings if there is one, and otherwise keeps its own p.
    """
    rankings = [frozenset(result.ranked_like.identity for result in pair.models) for pair in pairs]
    families = [family_of(pair.models) for pair in pairs]
    p_unless_derived = [None if family == "derived" else p for family, p in zip(families, p_values, strict=True)]
    corrected = holm_in_families(p_unless_derived, families)
    by_rankings = {both_rankings: p for both_rankings, p in zip(rankings, corrected, strict=True) if p is not None}
    return [by_rankings.get(both_rankings, p) for both_rankings, p in zip(rankings, p_values, strict=True)]


@remembered
def _heights(sweep: Sweep) -> Floats:
    """Return the ROC curve's sensitivity at each of `_FALSE_POSITIVE_RATES`, by linear interpolation."""
    false_positives = _FALSE_POSITIVE_RATES * sweep.negatives
    after = np.searchsorted(sweep.fp, false_positives.astype(sweep.fp.dtype), side="right")
    fraction_of_step = (false_positives - sweep.fp[after - 1]) / (sweep.fp[after] - sweep.fp[after - 1])
    return np.asarray(
        (sweep.tp[after - 1] + fraction_of_step * (sweep.tp[after] - sweep.tp[after - 1])) / sweep.positives
    )
