"""The evaluation: every model's outcome under the current costs and decisions, which the window and reports show.

`evaluate` starts from models whose rows are already counted (`Counts`), so it is quick to repeat when a cost or a
cut-off changes. A model comes from the file's columns, is *fitted* by this program, or is *derived* from others by
recalibrating or combining them. A *sweep* holds a score's counts at every cut-off. *Today's policy* is a lender's
existing decisions, whose approval rate a cut-off can be asked to match. `checkpoint` reports progress and may cancel.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.base.array_types import Floats
from engine.base.findings import Finding
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.cases import Cases
from engine.data.classes import Classes
from engine.data.guessing.case_findings import likeliest_amount
from engine.data.sample_design import SampleDesign
from engine.evaluation.costs.changed_classes import class_costs
from engine.evaluation.costs.cost_matrix import AmountNeeded, Prices, prices_a_mistake
from engine.evaluation.counts.counting import Counts
from engine.evaluation.counts.fitting import Fitting
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.reweighting import at_prevalence
from engine.evaluation.criteria import checked
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_findings import model_findings
from engine.evaluation.model_result import ModelResult, decide
from engine.evaluation.policy import is_as_today, matching_today
from engine.evaluation.saving import saving
from engine.evaluation.tuning import held_out, validated_goal
from engine.evaluation.uncertainty.clustered import SubjectUncertainty
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.refitted import (
    RefittedSubjectUncertainty,
    RefittedUncertainty,
    TrainedHereUncertainty,
)
from engine.evaluation.verification import uneven_truth
from engine.settings import Decision, Goal, Settings


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Every model's result on the rows that it has, under one set of costs and decisions."""

    sample: Counts  # of the file's and the fitted models. A derived model's counts are in its result alone.
    settings: Settings
    costs: Floats
    model_results: tuple[ModelResult, ...]
    uncertainty: Uncertainty
    unmade: tuple[Finding, ...] = ()  # for each derived model that could not be made, the reason

    @property
    def classes(self) -> Classes:
        return self.sample.classes

    @property
    def cases(self) -> Cases | None:
        """The shown model's cases, or None for typed matrices."""
        return self.shown.sample.cases

    @property
    def shown(self) -> ModelResult:
        """The model that the single-model views are about."""
        wanted = self.settings.shown_model
        return next((result for result in self.model_results if result.identity == wanted), self.model_results[0])

    @property
    def positive(self) -> str | None:
        return None if self.classes.positive is None else self.classes.names[self.classes.positive]

    def count_ahead(self, checkpoint: Checkpoint) -> None:
        """Fill the caches that the first screen reads, so that showing it takes no time."""
        for model_result in self.model_results:
            checkpoint(Text("Counting"))
            for sweep in filter(None, (model_result.model.sweep, *model_result.model.class_sweeps.values())):
                _ = sweep.drawn_steps, sweep.hull
            for key in METRICS:
                model_result.metric(key)
            _conclude_ahead(model_result, checkpoint)
            if model_result.cheapest_step is not None and (cut := model_result.cutoff_sweep) and cut.rows:
                # Asking at any one cut-off caches the running sums that dragging the cut-off will read.
                model_result.deciding(Decision.at(None)).metric("mean_cost")
                model_result.deciding(Decision.at(None)).metric("accuracy")

    def findings(self, *model_results: ModelResult) -> list[Finding]:
        """Return the findings about the file and some models (by default, all of them), the worst first."""
        of_models = model_findings(model_results or self.model_results, self.settings.vocabulary)
        found = [*self.sample.findings, *self.unmade, *of_models]
        return sorted(found, key=lambda finding: finding.severity)


def _conclude_ahead(model_result: ModelResult, checkpoint: Checkpoint) -> None:
    """Fill the caches behind the summary, the advised cut-off and the first step of a drag."""
    uneven_truth(model_result)
    held_out(model_result, checkpoint)
    if model_result.cutoff_sweep:
        model_result.choosing(None)
        if model_result.matrix.has_own_costs:
            validated_goal(model_result, Goal("cheapest"), checkpoint)
    if model_result.matrix.has_own_costs:
        saving(model_result)


def evaluate(sample: Counts, settings: Settings, checkpoint: Checkpoint = unwatched) -> Evaluation:
    """Apply the settings' costs and decisions to counted models, or raise a Problem if they do not fit."""
    for criterion in settings.criteria:
        checked(criterion)
    costs, shares = class_costs(settings.costs, sample.classes, settings.setup.labels)
    if shares is not None and not sample.design.has_amounts:
        raise AmountNeeded(likeliest_amount(sample.cases.table, sample.cases.setup) if sample.cases else None)
    prices = Prices(costs, shares, prices_a_mistake(settings.costs, sample.classes.names, settings.setup.labels))
    sample = at_prevalence(sample, settings.real_prevalence, settings.population)
    results = [judge_alone(sample.of(model), model, settings, prices, checkpoint) for model in sample.models]
    model_results = [settle_among(results, result, settings) for result in results]
    # A fitted model comes first, so the tests between models allow for it.
    return Evaluation(sample, settings, costs, tuple(model_results), model_results[0].uncertainty)


def judge_alone(
    sample: Counts, model: ModelCounts, settings: Settings, prices: Prices, checkpoint: Checkpoint
) -> ModelResult:
    """Return a model's result by its own decision. The default stands in for one that needs the other models."""
    checkpoint(Text("Counting"))
    uncertainty = choose_uncertainty(sample.design, settings, prices.shares, model.fitting)
    uncertainty.prepare(model, checkpoint)
    decision = settings.decision(model.identity)
    return decide(sample, model, Decision() if is_as_today(decision) else decision, prices, uncertainty)


def settle_among(results: Sequence[ModelResult], result: ModelResult, settings: Settings) -> ModelResult:
    """Finish one of some results: match today's policy if that is its goal, and add its grey zone and its bands."""
    decision = settings.decision(result.identity)
    decided = matching_today(results, result, decision) if is_as_today(decision) and result.cutoff_sweep else result
    return replace(decided, two_cutoffs=settings.two_cutoffs(result.identity), edges=settings.edges(result.identity))


def choose_uncertainty(
    design: SampleDesign, settings: Settings, shares: Floats | None, fitting: Fitting | None = None
) -> Uncertainty:
    """Return the intervals and tests that suit a sample's design and a model's fitting. No other place chooses.

    They are cluster-robust where rows belong to subjects, wider for a model that was cross-validated and then refitted,
    and absent for one judged on its training rows. `shares` is given if some costs are shares of the rows' amounts.
    """
    kind = SubjectUncertainty if design.has_subjects else Uncertainty
    if fitting and fitting.is_trained_here:
        kind = TrainedHereUncertainty
    elif fitting and fitting.is_refitted:
        kind = RefittedSubjectUncertainty if design.has_subjects else RefittedUncertainty
    return kind(settings.interval, by_amount=shares is not None)
