"""The same sensitivity and specificity, in a place where the positive class is more or less common."""

from dataclasses import dataclass

from engine.evaluation.goals import cheapest_step, cost_at, stakes_at
from engine.evaluation.outcome import Outcome


@dataclass(frozen=True)
class Elsewhere:
    prevalence: float
    sensitivity: float
    specificity: float
    cost_of_positive: float  # the mean cost of a truly positive row
    cost_of_negative: float

    @property
    def precision(self) -> float | None:
        caught = self.sensitivity * self.prevalence
        flagged = caught + (1 - self.specificity) * (1 - self.prevalence)
        return caught / flagged if flagged else None

    @property
    def npv(self) -> float | None:
        clear = self.specificity * (1 - self.prevalence)
        left_alone = clear + (1 - self.sensitivity) * self.prevalence
        return clear / left_alone if left_alone else None

    @property
    def mean_cost(self) -> float:
        return self.prevalence * self.cost_of_positive + (1 - self.prevalence) * self.cost_of_negative


def elsewhere(outcome: Outcome, prevalence: float | None) -> Elsewhere | None:
    """The other classes are taken to keep their shares among the negatives."""
    sensitivity, specificity = outcome.metric("sensitivity").value, outcome.metric("specificity").value
    if prevalence is None or sensitivity is None or specificity is None:
        return None
    tally, matrix = outcome.tally, outcome.matrix
    of_positives = float((matrix.counts[tally.place] * matrix.costs[tally.place]).sum())
    return Elsewhere(
        prevalence,
        sensitivity,
        specificity,
        of_positives / (tally.tp + tally.fn),
        (matrix.total_cost - of_positives) / (tally.tn + tally.fp),
    )


def cheapest_elsewhere(outcome: Outcome, prevalence: float | None) -> tuple[float | None, float] | None:
    """The cut-off that would be cheapest there, and its cost per row."""
    sweep = outcome.cuttable
    if prevalence is None or sweep is None or not sweep.has_both_classes:
        return None
    stakes = stakes_at(sweep, outcome.stakes, prevalence)
    step = cheapest_step(sweep, stakes)
    return sweep.cutoff(step), float(cost_at(sweep, stakes, step))
