"""From a file and options to an analysis, through the same calls as the window.

Both the command line and the Python calls start here. The options that need no data become settings, the file is read
and analysed, and then come the options that name its models or classes, and last any file of new cases.
"""

from dataclasses import replace
from pathlib import Path

from engine.analysis import Analysis, Inputs, analyse, analyse_table
from engine.api.applying import added_files, apply_options
from engine.api.model_options import apply_model_options, check_model_options
from engine.api.options import File, Options
from engine.api.other_class import with_scores_turned
from engine.api.questions import require_evaluation
from engine.base.findings import Doubt
from engine.base.problems import Problem, in_field
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Joined, Text
from engine.data.formats import read_table
from engine.data.loading import open_source
from engine.data.source import Source
from engine.evaluation.costs.cost_input import costs_from_source
from engine.evaluation.costs.cost_matrix import AmountNeeded
from engine.settings import DerivedModel, Settings, TreeSettings
from engine.storage.saved_analysis import is_saved_analysis, load_analysis

_LOGISTIC = Text("Logistic")
_RECALIBRATED = Text("recalibrated")


def run(
    file: Path | Source,
    options: Options,
    *,
    learning: bool,
    keep_bytes: bool = False,
    checkpoint: Checkpoint = unwatched,
) -> Analysis:
    """Return the finished analysis of a table or a saved analysis, or raise `Problem`.

    `keep_bytes` keeps the file's content, which is needed only to save the analysis or to give its checksum.
    """
    check_model_options(options)
    is_saved = isinstance(file, Path) and is_saved_analysis(file)
    inputs, saved = _open(file, is_saved=is_saved)
    if learning and options.target is None and saved.learning is None:
        raise Problem(Text("Say which column the model should learn, with --target."))
    settings = apply_options(saved, options)
    with in_field(settings.vocabulary):
        if settings.typed and settings.preparation != saved.preparation:
            text = Text("{file} holds a confusion matrix, and no rows to choose from or add to.", file=file.name)
            raise Problem(text)
        inputs = _with_further_files(inputs, options)
        if inputs.source is None:
            if learning:
                raise Problem(Text("{file} holds typed matrices, and no rows to grow a tree on.", file=file.name))
            analysis = analyse(inputs, settings)
        else:
            table = read_table(inputs.source, settings.reading)
            if not keep_bytes:
                inputs = replace(inputs, source=replace(inputs.source, content=b""))
            analysis = analyse_table(inputs, table, settings, checkpoint, may_count=not (is_saved or options.no_count))
        if options.positive is not None and not (options.as_is or options.lower_is_positive):
            analysis = with_scores_turned(analysis, saved.setup.positive)
        return _with_new_cases(_with_later_options(analysis, options), options)


def with_models_named(analysis: Analysis) -> Analysis:
    """Return the analysis with Gabarito's own models named in the user's language, for all but the JSON's keys."""
    settings = analysis.settings
    if settings.tree:
        settings = settings.with_learning(_named_trees(settings.tree))
    if settings.logistic and not settings.logistic.name and str(_LOGISTIC) != settings.logistic.title:
        settings = settings.with_learning(settings.logistic.but(name=str(_LOGISTIC)))
    if str(_RECALIBRATED) != _RECALIBRATED.message:
        settings = settings.but(derived_models=tuple(map(_named_derived, settings.derived_models)))
    return analysis if settings == analysis.settings else analyse(analysis.inputs, settings, analysis)


def _named_derived(derived: DerivedModel) -> DerivedModel:
    """Translate the word of a recalibration. Two tests keep the name that the user typed."""
    return derived.but(word=derived.word or str(_RECALIBRATED)) if derived.kind == "recalibrated" else derived


def _named_trees(tree: TreeSettings) -> TreeSettings:
    from engine.features.tree.wording import named

    # `kept` holds the trees kept for comparison. Each is named unless it has a name, or its title would not change.
    trees = (tree.but(kept=()), *tree.kept)
    first, *kept = (each if each.name or each.title == named(each).title else named(each) for each in trees)
    return first.but(kept=tuple(kept))


def _open(file: Path | Source, *, is_saved: bool) -> tuple[Inputs, Settings]:
    """Read the bytes of a table, or the tables and settings of a saved analysis."""
    if is_saved and isinstance(file, Path):
        return load_analysis(file)
    return Inputs(_source(file)), Settings()


def _with_later_options(analysis: Analysis, options: Options) -> Analysis:
    """Apply the options that need a first analysis, since they name its models, its classes or its periods."""
    if isinstance(analysis.question, Doubt) and not analysis.settings.setup.models:
        require_evaluation(analysis)  # which asks it, since the options below need a model
    _refuse_unknown_columns(analysis, options)
    analysis = apply_model_options(analysis, options)
    evaluation = require_evaluation(analysis)
    if options.baseline is not None and evaluation.cases:
        from engine.evaluation.groups.breakdown import split_of

        split = split_of(evaluation.cases, str(analysis.settings.group_by), analysis.settings)
        split.check_period(options.baseline)
    if options.costs is not None:
        analysis = _with_costs(analysis, _source(options.costs))
    return analysis


def _with_new_cases(analysis: Analysis, options: Options) -> Analysis:
    """Return the analysis with the file to decide, or refuse one that does not fit its model."""
    if options.apply is None:
        if options.ranked and analysis.inputs.new_cases is None:
            raise Problem(Text("--ranked goes only with --apply."))
        return analysis
    from engine.analysis.new_cases import OnAnotherScale, RunsBackwards, decisions_of, with_new_cases

    analysis = with_new_cases(analysis, _source(options.apply), as_written=options.as_is)
    try:
        decisions_of(analysis)
    except OnAnotherScale as problem:
        raise Problem(Joined(problem.text, Text("If its numbers are right, add --as-is."))) from None
    except RunsBackwards as problem:
        raise Problem(Joined(problem.text, Text("Add or drop --lower-is-positive."))) from None
    return analysis


def _with_further_files(inputs: Inputs, options: Options) -> Inputs:
    if options.test is not None:
        inputs = replace(inputs, test_source=_source(options.test))
    return replace(inputs, added=(*inputs.added, *map(_source, added_files(options))))


def _refuse_unknown_columns(analysis: Analysis, options: Options) -> None:
    """Refuse grades or missing codes for a column that the file lacks. The analysis itself passes over them."""
    if analysis.table is None:
        return
    for column in options.grades:
        analysis.table.column(column)  # which raises the refusal
    for column in map(str, options.missing):
        if not (analysis.prepared and analysis.prepared.combined.find(column)):
            analysis.table.column(column)


def _with_costs(analysis: Analysis, source: Source) -> Analysis:
    """Return the analysis with a file's costs, which can be read only once the classes are known."""
    costs = costs_from_source(source, require_evaluation(analysis))
    inputs = replace(analysis.inputs, cost_file=source.path)
    try:
        analysis = analyse(inputs, analysis.settings.but(costs=costs), analysis)
    except AmountNeeded as problem:
        hint = Text("Name it with --amount, or write a fixed cost without %.")
        raise Problem(Joined(problem.text, hint)) from None
    require_evaluation(analysis)
    return analysis


def _source(file: File) -> Source:
    return file if isinstance(file, Source) else open_source(Path(file))
