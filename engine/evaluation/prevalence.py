"""The same sensitivity and specificity, in a place where the positive class is more or less common."""

from dataclasses import dataclass

from engine.evaluation.cutoffs.cheapest import cheapest_step, cost_at, costs_at_prevalence
from engine.evaluation.model_result import ModelResult


@dataclass(frozen=True)
class AtPrevalence:
    """A model's predictive values and cost where a share p of the cases is positive, by Bayes's theorem."""

    prevalence: float
    sensitivity: float
    specificity: float
    cost_of_positive: float  # the mean cost of a truly positive row
    cost_of_negative: float

    @property
    def precision(self) -> float | None:
        """The positive predictive value: Se p / (Se p + (1 − Sp) (1 − p)), or None if no one is flagged."""
        caught = self.sensitivity * self.prevalence
        flagged = caught + (1 - self.specificity) * (1 - self.prevalence)
        return caught / flagged if flagged else None

    @property
    def npv(self) -> float | None:
        """The negative predictive value: Sp (1 − p) / (Sp (1 − p) + (1 − Se) p), or None if everyone is flagged."""
        clear = self.specificity * (1 - self.prevalence)
        predicted_negative = clear + (1 - self.sensitivity) * self.prevalence
        return clear / predicted_negative if predicted_negative else None

    @property
    def mean_cost(self) -> float:
        return self.prevalence * self.cost_of_positive + (1 - self.prevalence) * self.cost_of_negative


def rates_at_prevalence(model_result: ModelResult, prevalence: float | None) -> AtPrevalence | None:
    """Return a model's rates at another prevalence, or None without one or without both classes.

    The other classes are taken to keep their shares among the negatives.
    """
    sensitivity = model_result.metric("sensitivity").value
    specificity = model_result.metric("specificity").value
    if prevalence is None or sensitivity is None or specificity is None:
        return None
    one_vs_rest = model_result.one_vs_rest
    matrix = model_result.matrix
    of_positives = float(matrix.cell_costs[one_vs_rest.place].sum())
    return AtPrevalence(
        prevalence,
        sensitivity,
        specificity,
        of_positives / (one_vs_rest.tp + one_vs_rest.fn),
        (matrix.total_cost - of_positives) / one_vs_rest.negatives,
    )


def cheapest_at_prevalence(model_result: ModelResult, prevalence: float | None) -> tuple[float | None, float] | None:
    """Return the cut-off that would be cheapest at another prevalence, and its cost per case, or None."""
    sweep = model_result.cutoff_sweep
    if prevalence is None or sweep is None or not sweep.has_both_classes:
        return None
    binary_costs = costs_at_prevalence(sweep, model_result.binary_costs, prevalence)
    step = cheapest_step(sweep, binary_costs)
    return sweep.cutoff(step), float(cost_at(sweep, binary_costs, step))
