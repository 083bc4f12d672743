"""The paired tests of two models' answers: their accuracy, sensitivity, specificity and cost.

They are made only when something asks for them. Markers are ranked by their AUCs alone, and 200 have 19,900 pairs.

An *answer* is a predicted class. A `SharedRows` is a pair of models on the rows that both have. The shares of right
answers get McNemar's test, the total costs an interval of their difference, and `swaps` counts the cases that only one
model predicts positive.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from engine.base.progress import Checkpoint, unwatched
from engine.base.remembered import remembered
from engine.base.text import Text
from engine.data.threads import in_parallel
from engine.evaluation.comparison import proportions
from engine.evaluation.comparison.paired_costs import PairedCosts, paired_costs
from engine.evaluation.comparison.proportions import Flagged, McNemar
from engine.evaluation.comparison.shared_rows import Counted, SharedRows, family_of
from engine.evaluation.uncertainty.significance import holm_in_families

COMPARING = Text("Comparing the models")
_PAIRS_A_BATCH = 500  # so that up to 32 models need no thread


class PairedAnswers(NamedTuple):
    """The tests of one pair. The defaults are those of two models that have no row in common."""

    accuracy: McNemar | None = None
    sensitivity: McNemar | None = None
    specificity: McNemar | None = None
    swaps: tuple[Flagged, Flagged] | None = None
    costs: Callable[[], PairedCosts] = partial(PairedCosts, (0.0, 0.0), None)


class AnswerTests:
    """The tests of all the pairs, which are made together because Holm's correction of one needs every other."""

    def __init__(self, pairs: Sequence[SharedRows]) -> None:
        self._pairs = pairs
        self._made: list[PairedAnswers] | None = None

    def of_each_pair(self, checkpoint: Checkpoint = unwatched) -> list[PairedAnswers]:
        """Return each pair's tests, with the correction made for each kind of test apart."""
        if self._made is None:
            tests: list[PairedAnswers] = []
            for pair in self._pairs:
                checkpoint(COMPARING, len(tests) / len(self._pairs))
                tests.append(_tested(pair))
            accuracy, sensitivity, specificity, swaps, costs = zip(*tests, strict=True)
            families = [family_of(pair.models) for pair in self._pairs]
            shares = [_corrected(kind, families) for kind in (accuracy, sensitivity, specificity)]
            self._made = list(map(PairedAnswers._make, zip(*shares, swaps, costs, strict=True)))
        return self._made

    def draw_cost_intervals(self) -> None:
        """Work out every pair's costs now, on all the cores, for a caller that will read them all.

        The random draws let other threads run, but only while no thread is busy with long work in Python.
        """
        tests = self.of_each_pair()
        batches = (tests[start : start + _PAIRS_A_BATCH] for start in range(0, len(tests), _PAIRS_A_BATCH))
        list(in_parallel(lambda batch: [pair.costs() for pair in batch], batches))


def _corrected(tests: Sequence[McNemar | None], families: Sequence[str]) -> list[McNemar | None]:
    """Return the tests with Holm's p added. Pairs of the file's, fitted and derived models are corrected apart."""
    corrected = holm_in_families([test.p if test else None for test in tests], families)
    return [test._replace(p_holm=p_holm) if test else None for test, p_holm in zip(tests, corrected, strict=True)]


@remembered  # a pair in which both models always answer is among the worst cases too
def _tested(pair: SharedRows) -> PairedAnswers:
    """Count one pair's answers against the truth, and make its tests without any correction."""
    counted = pair.counted()
    if counted is None:
        return PairedAnswers()
    joint = counted.joint
    uncertainty = counted.first.result.uncertainty
    classes = counted.first.result.sample.classes
    return PairedAnswers(
        accuracy=proportions.paired_accuracy(joint, uncertainty),
        sensitivity=proportions.paired_sensitivity(joint, uncertainty, classes),
        specificity=proportions.paired_specificity(joint, uncertainty, classes),
        swaps=proportions.swaps(joint, classes.positive),
        costs=_costs(pair, counted),
    )


def _costs(pair: SharedRows, counted: Counted) -> Callable[[], PairedCosts]:
    """Return a function that gives a pair's costs.

    Their interval takes random draws, so it is put off until called if the user typed no costs. That is done only where
    both models have the very same rows. Otherwise each waiting pair would hold a copy of its shared rows in memory.
    """
    if pair.are_all and not counted.first.matrix.has_own_costs:
        return cache(partial(paired_costs, *counted))
    costs = paired_costs(*counted)
    return lambda: costs
