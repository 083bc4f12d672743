"""The evaluation: every model's outcome under the current costs and decisions."""

from dataclasses import dataclass

from engine.data.cases import Cases
from engine.data.classes import Classes
from engine.data.table import Floats
from engine.evaluation.costs import cost_matrix
from engine.evaluation.metrics import METRICS
from engine.evaluation.outcome import Outcome, decide
from engine.evaluation.outcome_findings import outcome_findings
from engine.evaluation.sample import Sample
from engine.findings import Finding
from engine.progress import Checkpoint, unwatched
from engine.settings import Settings
from engine.text import Text


@dataclass(frozen=True, eq=False)
class Evaluation:
    sample: Sample
    settings: Settings
    costs: Floats
    outcomes: tuple[Outcome, ...]

    @property
    def classes(self) -> Classes:
        return self.sample.classes

    @property
    def cases(self) -> Cases | None:
        return self.sample.cases

    @property
    def shown(self) -> Outcome:
        """The model that the single-model views are about."""
        return next((o for o in self.outcomes if o.name == self.settings.shown_model), self.outcomes[0])

    @property
    def positive(self) -> str | None:
        return None if self.classes.positive is None else self.classes.names[self.classes.positive]

    def count_ahead(self, checkpoint: Checkpoint) -> None:
        """Fill the caches that the first screen reads, so that showing it takes no time."""
        for outcome in self.outcomes:
            checkpoint(Text("Counting"))
            for sweep in filter(None, (outcome.model.sweep, *outcome.model.class_sweeps.values())):
                _ = sweep.drawn_steps, sweep.hull
            for key in METRICS:
                outcome.metric(key)

    def findings(self, *outcomes: Outcome) -> list[Finding]:
        """About the file and some models (by default, all of them), the worst first."""
        found = list(self.sample.findings)
        for outcome in outcomes or self.outcomes:
            found += outcome_findings(outcome)
        return sorted(found, key=lambda finding: finding.severity)


def evaluate(sample: Sample, settings: Settings, checkpoint: Checkpoint = unwatched) -> Evaluation:
    costs = cost_matrix(settings.costs, sample.classes.names, settings.setup.labels)
    outcomes = []
    for model in sample.models:
        checkpoint(Text("Counting"))
        outcomes.append(decide(sample, model, settings.decision(model.name), costs))
    return Evaluation(sample, settings, costs, tuple(outcomes))
