"""The one place that decides how an evaluation gets its intervals and tests."""

from engine.evaluation.counts.counting import Counts
from engine.evaluation.uncertainty.clustered import SubjectUncertainty
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.settings import Settings


def choose_uncertainty(sample: Counts, settings: Settings, by_amount: bool) -> Uncertainty:
    has_subjects = sample.rows is not None and sample.rows.subjects is not None
    return (SubjectUncertainty if has_subjects else Uncertainty)(settings.interval, by_amount)
