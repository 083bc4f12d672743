"""The tests by which a candidate subgroup is a weak spot: it has more mistakes, or a worse ranking, than like rows.

Cases are counted by "kind": true class, band of the score, and right or wrong. `Outcomes` describes the kinds, and its
`prices` are what a case of each costs beyond the right answer. Rows are compared only within strata of equally hard
kinds: one band of the score, or one true class. `Stratified` does the Mantel-Haenszel arithmetic, and its `surplus` is
the amount beyond what the other rows of the stratum would give. A design effect is the factor by which clustering in
subjects inflates a variance.
"""

from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Flags, Floats
from engine.evaluation.uncertainty.stratified import Stratified
from engine.evaluation.weak_spots.outcomes import Outcomes, Strata

_CLEARLY_WORSE = 1.5  # the odds of a mistake, or of a pair ranked wrongly, over those accounted for
_FEWEST_OF_A_CLASS = 5  # for an AUC


@dataclass(frozen=True, eq=False)
class Weakness:
    """One test of candidates within some strata.

    In its methods, `here` has the cases of each kind with a line for each candidate, and `whole` those of all the rows.
    """

    outcomes: Outcomes
    strata: Strata
    event: Floats | Flags  # whether each kind of case is the thing counted, such as a miss

    def table(self, here: Floats, whole: Floats, values: Floats | Flags | None = None) -> Stratified:
        """Return the strata's counts of the event, or their sums of some other value that each kind has."""
        values = self.event if values is None else values
        sums = self.strata.sums
        return Stratified(sums(here * values), sums(here), sums(whole * values), sums(whole))

    def z(self, here: Floats, whole: Floats) -> Floats:
        """Return a rough normal statistic, which is quick."""
        raise NotImplementedError

    def log_p(self, here: Floats, whole: Floats, design_effect: float = 1) -> Floats:
        """Return each candidate's log p-value, or 0 if it is not clearly worse."""
        raise NotImplementedError

    def residuals(self, here: Floats, whole: Floats) -> Floats:
        """Return what a case of each kind adds to one candidate's statistic."""
        return self.event - self.table(here, whole).rates[self.strata.of_kinds]


class MoreMistakes(Weakness):
    """The event is a mistake, a miss or a false alarm."""

    def z(self, here: Floats, whole: Floats) -> Floats:
        return self.table(here, whole).excess_z()

    def log_p(self, here: Floats, whole: Floats, design_effect: float = 1) -> Floats:
        """Return the log p-value of the excess of events, or 0 for a candidate that is not clearly worse.

        To be clearly worse, its odds ratio must reach `_CLEARLY_WORSE`, and its extra loss over all mistakes must be
        positive and over half of that from this event alone. Where the strata are classes, its mean loss per case must
        also exceed that of all the rows.
        """
        table = self.table(here, whole)
        prices = self.outcomes.prices
        extra_loss = self.table(here, whole, prices).surplus.sum(axis=-1)
        loss_by_event = self.table(here, whole, prices * self.event).surplus.sum(axis=-1)
        # More misses that come with as many fewer false alarms are a lower score, and no weakness.
        is_worse = (table.odds_ratio >= _CLEARLY_WORSE) & (extra_loss > np.maximum(0, loss_by_event / 2))
        if self.strata is self.outcomes.by_class:
            above_mean_loss = (here * prices).sum(axis=-1) * whole.sum() > here.sum(axis=-1) * (whole * prices).sum()
            is_worse &= above_mean_loss
        return np.where(is_worse, table.excess_log_p(design_effect), 0.0)


class WorseRanking(Weakness):
    """The event is a positive case, and the strata are bands of the score. No cut-off bears on it."""

    def z(self, here: Floats, whole: Floats) -> Floats:
        return self.table(here, whole).flatness_z()

    def log_p(self, here: Floats, whole: Floats, design_effect: float = 1) -> Floats:
        """Return the log p-value that positives rise less with the score here, or 0 if that is not clearly so.

        The candidate needs enough cases of both classes, and an expected AUC (at the other rows' rates in each band)
        above 0.5. Its odds of misranking a pair, (1 − AUC) / AUC, must be over `_CLEARLY_WORSE` times those expected.
        """
        table = self.table(here, whole)
        auc = table.auc(table.events)
        expected = table.auc(table.expected)
        positives = table.events.sum(axis=-1)
        has_both = np.minimum(positives, here.sum(axis=-1) - positives) >= _FEWEST_OF_A_CLASS
        is_worse = has_both & (expected > 0.5) & ((1 - auc) * expected > _CLEARLY_WORSE * (1 - expected) * auc)
        return np.where(is_worse, table.flatness_log_p(design_effect), 0.0)

    def residuals(self, here: Floats, whole: Floats) -> Floats:
        return super().residuals(here, whole) * self.table(here, whole).flatness_weights[self.strata.of_kinds]


def weaknesses(outcomes: Outcomes) -> list[list[Weakness]]:
    """List the ways to be weak, each as the tests that must all be significant.

    Each sort of mistake (any, a miss, a false alarm) is one way, with a test for each division into strata
    (`yardsticks`). A worse ranking is one more, where a score ranks two classes.
    """
    ways: list[list[Weakness]] = [
        [MoreMistakes(outcomes, strata, mistake) for strata in outcomes.yardsticks] for mistake in outcomes.mistakes
    ]
    if outcomes.is_ranked:
        ways.append([ranking_test(outcomes)])
    return ways


def ranking_test(outcomes: Outcomes) -> WorseRanking:
    """Return the test of the ranking, for outcomes that are ranked."""
    assert outcomes.by_score
    return WorseRanking(outcomes, outcomes.by_score, outcomes.truth == 0)
