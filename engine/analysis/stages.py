"""From inputs and settings to a result, redoing only the stages that a change touches.

This is the engine's main pipeline, which the window and the command line both call. The stages, in order, are READ (the
file), PREPARE (append, join and filter), COUNT (fit any model, and count each model's answers), GROUP, DECIDE (apply
costs and cut-offs) and SHOW. From DECIDE on, the work is normally on counts and not on rows.

In the settings, `setup` says which columns hold the true class and each model's predictions, `learning` describes a
model to fit here, and `typed` holds confusion matrices given in place of rows.
"""

from dataclasses import replace

from engine.analysis.added_files import guess_with_added_files, with_files_matched
from engine.analysis.assumptions.choosing import with_next_assumption
from engine.analysis.counts import at_real_prevalence, counts_of, reusable_counts, with_fitted_model
from engine.analysis.record import Analysis, Inputs
from engine.analysis.tables import check_awaited, first_file, with_tables
from engine.base.problems import Question
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.derived import with_derived
from engine.data.formats import read_table
from engine.data.guessing.case_roles import guess_count
from engine.data.guessing.guess import derived_by_name
from engine.data.matrix_file import is_read_as_matrix, sides_doubt, typed_from, with_sides_as_told
from engine.data.source import Source
from engine.data.table import Table
from engine.evaluation.counts.counting import count_matrices
from engine.evaluation.cutoffs.goals import QUICK_GOALS
from engine.evaluation.result import evaluate
from engine.settings import Decision, Preparation, Settings, Setup, Stage

_MOST_INSTANT_CLASSES = 6  # with more, every change runs as a background job
_MOST_INSTANT_ROWS = 50_000  # for a cross-validation of the cut-off


def open_analysis(source: Source, checkpoint: Checkpoint = unwatched) -> Analysis:
    """Read a file and analyse it with nothing chosen."""
    return analyse_table(Inputs(source), read_table(source, checkpoint=checkpoint), Settings(), checkpoint)


def analyse_table(
    inputs: Inputs, table: Table, settings: Settings, checkpoint: Checkpoint = unwatched, *, may_count: bool = True
) -> Analysis:
    """Guess what the settings leave open, and analyse a table that was read with their options.

    With `may_count`, a column that seems to say how many cases each row stands for is used so. Else it is only offered.
    """
    if settings.typed:
        return analyse(inputs, settings)
    if is_read_as_matrix(table, settings):
        return _of_matrix(inputs, table, settings, checkpoint)
    start = with_tables(inputs, settings, table, Analysis(inputs, settings), checkpoint)
    return _guessing(replace(start, settings=settings), checkpoint, may_count=may_count)


def _of_matrix(inputs: Inputs, table: Table, settings: Settings, checkpoint: Checkpoint) -> Analysis:
    """Judge the file's confusion matrix, or ask beside its cells which side is true."""
    typed = typed_from(table)
    if settings.reading.true_in is None and (doubt := sides_doubt(typed)):
        return replace(with_tables(inputs, settings, table, Analysis(inputs, settings), checkpoint), question=doubt)
    if settings.setup.columns or settings.learning or inputs.added:
        settings = _without_columns(settings)
    return analyse(replace(inputs, added=()), settings.but(typed=typed))


def _without_columns(settings: Settings) -> Settings:
    """Return the settings for a table that has none of the columns that they name."""
    fresh = settings.without_columns(lambda _: True)
    return fresh.but(preparation=Preparation(), setup=Setup(labels=settings.setup.labels))


def _guessing(start: Analysis, checkpoint: Checkpoint, *, may_count: bool = True) -> Analysis:
    """Guess the derived columns, the column of counts, and then the true class and the models, and analyse.

    Only what the settings leave open is guessed. The guess looks at the rows before any filter or unstacking of models,
    since more rows tell more.
    """
    assert start.prepared
    inputs = start.inputs
    settings = start.settings
    table = start.prepared.combined
    if derived := derived_by_name(table, settings.setup):
        settings = settings.but(setup=settings.setup.but(derived=derived))
        table = with_derived(table, derived)
    if may_count and settings.setup.count is None and all(map(table.find, settings.setup.columns)):
        known = settings.setup.but(truth=settings.truth)
        settings = settings.but(setup=settings.setup.but(count=guess_count(table, known)))
    if settings.learning or (settings.setup.truth and settings.setup.models):
        return analyse(inputs, settings, replace(start, settings=settings), checkpoint)
    if len(table.columns) == 1:
        text = Text(
            "{file} was read as one column, {name:q}, and an analysis needs at least two. "
            "If the cells ran together, choose another separator.",
            file=table.name,
            name=table.names[0],
        )
        return replace(start, settings=settings, question=Question(text, "reading"))
    checkpoint(Text("Guessing the columns"))
    guess = guess_with_added_files(start.prepared, settings)
    settings = settings.but(setup=guess.setup)
    start = replace(start, settings=settings, guessed=True, guess_findings=guess.findings)
    if guess.question:
        return replace(start, question=guess.question)
    return analyse(inputs, settings, start, checkpoint)


def analyse(
    inputs: Inputs, settings: Settings, previous: Analysis | None = None, checkpoint: Checkpoint = unwatched
) -> Analysis:
    """Return the analysis of some inputs, reusing each stage of `previous` that the settings leave alone.

    An unfinished set-up gives an analysis with a question. Other bad input raises a Problem.
    """
    previous = previous or Analysis(Inputs(), settings)
    settings = with_sides_as_told(settings)
    if settings.typed:
        return Analysis(inputs, settings, evaluation=evaluate(count_matrices(settings.typed, settings.setup), settings))
    first = first_file(inputs, settings, previous, checkpoint)
    before = previous.prepared
    if is_read_as_matrix(first, settings) or (previous.settings.typed and not settings.setup.columns):
        return analyse_table(inputs, first, settings, checkpoint)
    is_read_again = inputs.source is previous.inputs.source and settings.reading != previous.settings.reading
    if before and is_read_again and first.names != before.files[0].names:
        # Read another way, a file has other columns than those that the settings name.
        return analyse_table(replace(inputs, added=()), first, _without_columns(settings), checkpoint)
    analysis = with_tables(inputs, settings, first, previous, checkpoint)
    assert analysis.table is not None
    settings = analysis.settings
    if before and inputs.added != previous.inputs.added and not (settings.setup.truth and settings.setup.models):
        return _guessing(analysis, checkpoint)
    try:
        check_awaited(analysis.table, settings)
        if (assumed := _with_next_automatic_change(analysis, previous)) != settings:
            return analyse(inputs, assumed, analysis, checkpoint)
        analysis = with_fitted_model(analysis, previous, checkpoint)
        analysis = at_real_prevalence(analysis, previous, checkpoint)
        sample = reusable_counts(analysis, previous) or counts_of(analysis, checkpoint)
        if sample.cases and settings.groupings:
            from engine.evaluation.groups.breakdown import split_of  # a plain file never pays for this import

            for column in settings.groupings:
                split_of(sample.cases, column, settings)  # so that a column that cannot be grouped is refused now
        evaluation = evaluate(sample, settings, checkpoint)
        if settings.derived_models:
            from engine.analysis.derived_models import with_derived_models  # nor for this one

            evaluation = with_derived_models(evaluation, previous.evaluation, checkpoint)
        return replace(analysis, evaluation=evaluation)
    except Question as question:
        # A stored traceback would keep every array of the failed attempt alive.
        return replace(analysis, question=question.with_traceback(None))


def _with_next_automatic_change(analysis: Analysis, previous: Analysis) -> Settings:
    """Return the settings with one more change that the rows call for, or unchanged. Raise a Doubt where unsure.

    Added files are first matched to the earlier ones. Then, unless the table is to be taken as it is, come assumptions
    such as leaving out training rows. `analyse` starts again after each change, until none is left.
    """
    assert analysis.prepared and analysis.table is not None
    settings = analysis.settings
    has_same_rows = analysis.table is previous.table and settings.first_stage_changed(previous.settings) > Stage.GROUP
    if previous.evaluation and has_same_rows:
        return settings
    matched = with_files_matched(analysis.prepared, settings)
    return matched if matched != settings or settings.setup.as_is else with_next_assumption(analysis.table, settings)


def is_instant(previous: Analysis, settings: Settings) -> bool:
    """Return whether a change takes no time worth a background job, however many rows there are.

    The window asks this before each change. It is instant if it only affects the DECIDE or SHOW stage, and needs none
    of the slow steps named below: pricing each row, searching for a cut-off, reweighting to another prevalence,
    counting a derived model, or cross-validating a cut-off.
    """
    before = previous.settings
    evaluation = previous.evaluation
    if evaluation is None or len(evaluation.classes.names) > _MOST_INSTANT_CLASSES:
        return False
    same_rows = before.first_stage_changed(settings) >= Stage.DECIDE
    has_subjects_or_amounts = settings.setup.subject is not None or settings.setup.amount is not None
    reprices_rows = (settings.learning is not None or has_subjects_or_amounts) and before.costs != settings.costs
    searches = any(_needs_a_search(chosen.decision) for _, chosen in settings.by_model)
    reweights = (before.real_prevalence, before.population) != (settings.real_prevalence, settings.population)
    is_large = any(len(model.ranking.score) > _MOST_INSTANT_ROWS for model in evaluation.sample.models if model.ranking)
    # A derived model is counted row by row when it is added, when it fails, and when a cut-off that it follows moves.
    follows_cutoffs = any(result.is_combined for result in evaluation.model_results) or bool(evaluation.unmade)
    if before.derived_models != settings.derived_models or (is_large and follows_cutoffs):
        return False
    cross_validates = is_large and _cross_validates(before, settings)
    # A fitted model's goal is met in every fold, whose trees may first have to be grown whole.
    relearns_cutoffs = settings.learning is not None and _cross_validates(before, settings)
    return same_rows and not (reprices_rows or searches or reweights or cross_validates or relearns_cutoffs)


def _cross_validates(before: Settings, settings: Settings) -> bool:
    """Tell whether a change may call for a cut-off to be cross-validated again: other costs do, and so does a goal."""
    model_ids = (model for model, _ in (*before.by_model, *settings.by_model))
    changed_decisions = (
        settings.decision(model) for model in model_ids if settings.decision(model) != before.decision(model)
    )
    return before.costs != settings.costs or any(
        decision.by != "cutoff" or decision.goal for decision in changed_decisions
    )


def _needs_a_search(decision: Decision) -> bool:
    if decision.by == "goal" and decision.goal:
        return decision.goal.kind not in QUICK_GOALS
    return decision.by == "least_cost"
