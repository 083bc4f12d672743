"""The stages that fit a model, if one is asked for, and count the cases.

To count is to reduce the rows to each model's confusion matrix and its counts at every cut-off, from which all later
figures come. The validated answers of a model fitted here are its predictions for rows that were held out from it. They
are columns of `fitted.table`, and so are counted like the predictions in a file. `fitted.kept` holds further fitted
models that the user kept for comparison. `previous` is the analysis before the latest change of settings, whose work is
reused where that change cannot affect it.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from engine.analysis.added_files import mismatch_warnings
from engine.analysis.assumptions.findings import assumption_notes, pooling_warnings
from engine.analysis.fitting import JudgedFitting
from engine.analysis.record import Analysis
from engine.base.findings import Finding
from engine.base.progress import Checkpoint
from engine.data.cases import build_cases
from engine.data.guessing.case_findings import case_findings
from engine.data.labels import LabelFinder
from engine.data.preparing.held_out import split_rows
from engine.data.table import Table, name_key
from engine.evaluation.counts.counting import Counts, count_cases
from engine.evaluation.counts.model_counts import ModelCounts
from engine.settings import Preparation, Setup, Stage

if TYPE_CHECKING:
    from engine.models.fitted import FittedModel


def with_fitted_model(analysis: Analysis, previous: Analysis, checkpoint: Checkpoint) -> Analysis:
    """Return the analysis with the model that its settings ask for, which is the previous one if nothing changed."""
    settings = analysis.settings
    if settings.learning is None:
        return analysis
    if previous.fitted and _fits_alike(analysis, previous):
        return replace(analysis, fitted=previous.fitted)
    from engine.models.fitting import fit_model  # a plain file never pays for this import

    training, test = _training_and_test(analysis)
    fitted = fit_model(training, settings, test, previous.fitted, checkpoint)
    return replace(analysis, fitted=fitted)


def at_real_prevalence(analysis: Analysis, previous: Analysis, checkpoint: Checkpoint) -> Analysis:
    """Return the analysis with its fitted model adjusted to the share of positives that the user expects in real use.

    The adjustment needs the positive class. That may be a guess, which is made only when cases are built from the
    validated answers, so this is a second step after fitting. `fit_model` reuses the model, and grows nothing again.
    """
    fitted = analysis.fitted
    settings = analysis.settings
    if fitted is None or settings.real_prevalence is None or (previous.fitted and _fits_alike(analysis, previous)):
        return analysis
    from engine.models.fitting import fit_model
    from engine.models.prevalence import Prevalence

    setup = _setup_with_fitted_models(settings.setup, fitted)
    classes = build_cases(fitted.table, setup, checkpoint, from_fitted=True).classes
    index_of_class = LabelFinder(fitted.tested.classes, fitted.tested.setup.labels)
    positive_index = None if classes.positive is None else index_of_class(classes.names[classes.positive])
    if positive_index is None:
        return analysis
    training, test = _training_and_test(analysis)
    prevalence = Prevalence(positive_index, settings.real_prevalence)
    weighted = fit_model(training, settings, test, fitted, checkpoint, prevalence)
    return replace(analysis, fitted=weighted)


def reusable_counts(analysis: Analysis, previous: Analysis) -> Counts | None:
    """Return the previous counts if the change came at a later stage."""
    same = analysis.table is previous.table and analysis.fitted is previous.fitted
    if previous.evaluation and same and analysis.settings.first_stage_changed(previous.settings) > Stage.COUNT:
        return previous.evaluation.sample
    return None


def counts_of(analysis: Analysis, checkpoint: Checkpoint) -> Counts:
    """Count the answers of every model, and gather what was found about the cases."""
    if analysis.fitted:
        return _counts_with_fitted(analysis, analysis.fitted, checkpoint)
    assert analysis.table is not None
    setup = analysis.settings.setup
    sample = count_cases(build_cases(analysis.table, setup, checkpoint), checkpoint)
    assert sample.cases
    findings = (*_row_findings(analysis), *sample.findings)
    of_cases = case_findings(analysis.table, setup, sample.cases.design.total, findings)
    return replace(sample, findings=(*findings, *of_cases, *analysis.guess_findings))


def _training_and_test(analysis: Analysis) -> tuple[Table, Table | None]:
    """Return the table to learn from, and the test file or the table's own rows that stand for one."""
    settings = analysis.settings
    assert analysis.table is not None and settings.learning
    if not settings.learning.held_out:
        return analysis.table, analysis.test_table
    conditions = Preparation(where=settings.learning.held_out, month_first=settings.preparation.month_first)
    return split_rows(analysis.table, conditions, settings.setup.grades)


def _fits_alike(analysis: Analysis, previous: Analysis) -> bool:
    """Tell whether the tables, and the settings that the fitted model depends on, are as they were."""
    now = analysis.settings
    before = previous.settings
    same_tables = analysis.table is previous.table and analysis.test_table is previous.test_table
    same_use = (now.costs, now.real_prevalence) == (before.costs, before.real_prevalence)
    return same_tables and same_use and now.first_stage_changed(before) > Stage.COUNT


def _counts_with_fitted(analysis: Analysis, fitted: "FittedModel", checkpoint: Checkpoint) -> Counts:
    """Count the validated answers, which are columns of a table like any model's."""
    assert analysis.table is not None
    setup = analysis.settings.setup
    cases = build_cases(fitted.table, _setup_with_fitted_models(setup, fitted), checkpoint, from_fitted=True)
    sample = count_cases(cases, checkpoint)
    fittings = [JudgedFitting(model, cases.classes, cases.left_out.used_rows()) for model in (fitted, *fitted.kept)]
    fitted_counts = tuple(map(_with_fitting_facts, sample.models, fittings))
    codes_from_fitting = {finding.code for finding in fitted.findings}
    of_cases = case_findings(analysis.table, setup.but(truth=fitted.truth), None, sample.findings)
    findings = (
        *_row_findings(analysis),
        *fitted.findings,
        *(finding for finding in (*sample.findings, *of_cases) if finding.code not in codes_from_fitting),
    )
    return replace(sample, models=(*fitted_counts, *sample.models[len(fitted_counts) :]), findings=findings)


def _row_findings(analysis: Analysis) -> tuple[Finding, ...]:
    """Return what is said of the rows that were set apart, and of those that are pooled and should not be."""
    assert analysis.table is not None and analysis.prepared
    settings = analysis.settings
    warnings = (*pooling_warnings(analysis.table, settings), *mismatch_warnings(analysis.prepared, settings))
    return (*warnings, *assumption_notes(settings))


def _with_fitting_facts(counts: ModelCounts, fitting: JudgedFitting) -> ModelCounts:
    """Return a fitted model's counts with the facts about its fitting attached."""
    fitted = fitting.fitted
    return replace(
        counts,
        fitting=fitting,
        own_rule=fitted.model.describe().rule,
        has_stepped_scores=fitted.has_stepped_scores,
        caveat=fitted.caveat,
        repeated=fitted.validated.repeated,
    )


def _setup_with_fitted_models(setup: Setup, fitted: "FittedModel") -> Setup:
    """Return a set-up of the fitted models, then those of the file that predict the same thing on the same rows."""
    same_truth = name_key(setup.truth or "") == name_key(fitted.truth)
    file_models = [
        model for model in setup.identified().models if same_truth and all(map(fitted.table.find, model.columns))
    ]
    # Each of its classes is a verdict, even one that no test row has.
    labels = setup.labels.but(keep=(*setup.labels.keep, *fitted.data.classes))
    return setup.but(
        truth=fitted.truth,
        models=(*fitted.answer_columns, *file_models),
        labels=labels,
        count=fitted.tested.setup.count,
        subject=fitted.subject,
    )
