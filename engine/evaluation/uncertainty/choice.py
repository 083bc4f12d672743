"""The one place that decides how an evaluation gets its intervals and tests."""

from engine.evaluation.counts.counting import Counts
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.settings import Settings


def choose_uncertainty(sample: Counts, settings: Settings, by_amount: bool) -> Uncertainty:
    return Uncertainty(settings.interval, by_amount)
