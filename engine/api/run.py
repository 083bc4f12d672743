"""From a file and options to an analysis, through the same calls as the window."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path

from engine.analysis import Analysis, Inputs, analyse, analyse_table
from engine.api.markers import reversing, with_all_markers
from engine.api.options import Options, apply_options, several, wanted_cutoffs, wanted_decision
from engine.api.preparation_options import wanted_preparation
from engine.base.findings import Doubt, Severity
from engine.base.problems import Problem, Question, in_field
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Joined, Text
from engine.data.formats import read_table
from engine.data.loading import open_source
from engine.data.source import Source
from engine.data.table import name_key
from engine.data.threads import ThreadPool
from engine.evaluation.costs.cost_input import costs_from_source
from engine.evaluation.costs.cost_matrix import AmountNeeded
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.bands import checked_edges
from engine.evaluation.groups.breakdown import split_of
from engine.evaluation.result import Evaluation
from engine.features.cutoff.slider import typed_cutoff
from engine.settings import Costs, Decision, Settings, TwoCutoffs
from engine.storage.saved_analysis import is_saved_analysis, load_analysis

_NEEDS_A_SCORE = Text("A cut-off needs a score column and a class to look for. Use --score and --positive.")
_ON_THE_COMMAND_LINE = {
    "labels": Text("Use --map OLD=NEW to rename a label, or --keep-label to take a marker as a class."),
    "columns": Text("Name them with --truth, --predicted, --score and --positive."),
    "grades": Text("List them from the lowest with --grades COL=A,B,C."),
    "tree": Text("Use --predicted or --score, rank every marker with --all-markers, or run “gabarito learn”."),
}


def run(
    file: Path | Source, options: Options, learning: bool, keep_bytes: bool = False, checkpoint: Checkpoint = unwatched
) -> Analysis:
    """The file's bytes are needed only to save the analysis or to give its checksum."""
    decision, cutoffs = wanted_decision(options), wanted_cutoffs(options)
    is_saved = isinstance(file, Path) and is_saved_analysis(file)
    inputs, settings = _opened(file, is_saved=is_saved)
    settings = apply_options(settings, options, learning)
    with in_field(settings.vocabulary):
        inputs, settings = _with_other_files(file.name, inputs, settings, options)
        if inputs.source is None:
            if learning:
                raise Problem(Text("{file} holds typed matrices, and no rows to grow a tree on.", file=file.name))
            analysis = analyse(inputs, settings)
        else:
            table = read_table(inputs.source, settings.reading)
            if not keep_bytes:
                inputs = replace(inputs, source=replace(inputs.source, content=b""))
            analysis = analyse_table(inputs, table, settings, checkpoint, may_count=not (is_saved or options.no_count))
        return _with_later_options(analysis, options, decision, cutoffs)


def _with_later_options(
    analysis: Analysis, options: Options, decision: Decision | None, cutoffs: TwoCutoffs | None
) -> Analysis:
    """Apply the options that need a first analysis, since they name its models or its classes."""
    if isinstance(analysis.question, Doubt) and not analysis.settings.setup.models:
        _answer(analysis)  # which asks it, since the options below need a model
    if options.all_markers:
        analysis = _changed(analysis, with_all_markers(analysis))
    if options.reverse:
        analysis = _changed(analysis, reversing(analysis.settings, several(options.reverse)))
    if analysis.table is not None:
        for column in options.grades:
            analysis.table.column(column)  # which refuses a name that the file lacks
        for column in map(str, options.missing):
            if not (analysis.prepared and analysis.prepared.combined.find(column)):
                analysis.table.column(column)
    if options.lower_is_positive:
        setup = analysis.settings.setup
        models = tuple(model.but(lower_is_positive=bool(model.score_columns)) for model in setup.models)
        analysis = _changed(analysis, analysis.settings.but(setup=setup.but(models=models)))
    if options.name:
        analysis = _named(analysis, options.name)
    if decision:
        analysis = _deciding(analysis, decision, options.threshold)
    if cutoffs or options.score_bands:
        analysis = _banded(analysis, cutoffs, several(options.score_bands))
    evaluation = _answer(analysis)
    if options.baseline is not None and evaluation.cases:
        split_of(evaluation.cases, str(analysis.settings.group_by), analysis.settings).check_period(options.baseline)
    if options.costs is not None:
        source = _source(options.costs)
        inputs, costs = replace(analysis.inputs, cost_file=source.path), costs_from_source(source, evaluation)
        try:
            analysis = analyse(inputs, analysis.settings.but(costs=costs), analysis)
        except AmountNeeded as problem:
            hint = Text("Name it with --amount, or write a fixed cost without %.")
            raise Problem(Joined(problem.text, hint)) from None
        _answer(analysis)
    return analysis


def _opened(file: Path | Source, *, is_saved: bool) -> tuple[Inputs, Settings]:
    """Read the bytes of a table, or the tables and settings of a saved analysis."""
    with ThreadPool(1) as beside:
        beside.submit(import_module, "clevercsv")  # which takes as long as reading ten million rows from the disk
        if is_saved and isinstance(file, Path):
            return load_analysis(file)
        return Inputs(_source(file)), Settings()


def _with_other_files(name: str, inputs: Inputs, settings: Settings, options: Options) -> tuple[Inputs, Settings]:
    """Add the test file and the files to append or join, and make way for a file of costs."""
    if options.costs is not None:
        settings = settings.but(costs=Costs())  # the saved ones give way, and must raise no question first
    if options.test is not None:
        inputs = replace(inputs, test_source=_source(options.test))
    preparation, added = wanted_preparation(settings.preparation, options)
    if settings.typed and preparation != settings.preparation:
        raise Problem(Text("{file} holds a confusion matrix, and no rows to choose from or add to.", file=name))
    inputs = replace(inputs, added=(*inputs.added, *map(_source, added)))
    return inputs, settings.but(preparation=preparation)


def _source(given: str | PathLike[str] | Source) -> Source:
    return given if isinstance(given, Source) else open_source(Path(given))


def _named(analysis: Analysis, names: Mapping[str, str]) -> Analysis:
    _answer(analysis)
    setup = analysis.settings.setup
    models = list(setup.identified().models)
    for column, name in names.items():
        places = [at for at, model in enumerate(models) if name_key(column) in map(name_key, model.columns)]
        if not places:
            raise Problem(Text("No model has the column {column:q}, so it cannot be named.", column=column))
        models[places[0]] = models[places[0]].but(name=name.strip())
    return _changed(analysis, analysis.settings.but(setup=setup.but(models=tuple(models))))


def _deciding(analysis: Analysis, decision: Decision, threshold: float | str | None) -> Analysis:
    evaluation, least_cost = _answer(analysis), decision.by == "least_cost"
    if not least_cost and not evaluation.classes.two_way and evaluation.positive is not None:
        setup = analysis.settings.setup.but(against_rest=True)
        analysis = _changed(analysis, analysis.settings.but(setup=setup))
    results = _answer(analysis).model_results
    able = [o for o in results if (o.offers_least_cost if least_cost else o.cutoff_sweep)]
    if not able and least_cost:
        raise Problem(Text("The least expected cost needs more than two classes, and one probability for each."))
    if not able:
        raise Problem(_NEEDS_A_SCORE)
    settings = analysis.settings
    for result in able:
        if threshold is not None and result.cutoff_sweep:
            decision = Decision.at(_cutoff(threshold, result.cutoff_sweep))
        settings = settings.deciding(result.identity, decision)
    return _changed(analysis, settings)


def _cutoff(threshold: float | str, sweep: Sweep) -> float | None:
    """A number may also be the name of a grade."""
    if isinstance(threshold, str):
        return typed_cutoff(threshold, sweep)
    grade = sweep.scale.grade(f"{threshold:g}") if sweep.scale and sweep.scale.grades else None
    return threshold if grade is None else grade


def _banded(analysis: Analysis, cutoffs: TwoCutoffs | None, edges: Sequence[float]) -> Analysis:
    scored = [result.identity for result in _answer(analysis).model_results if result.model.sweep]
    if not scored:
        raise Problem(_NEEDS_A_SCORE)
    settings = analysis.settings
    for identity in scored:
        settings = settings.with_two_cutoffs(identity, cutoffs or settings.two_cutoffs(identity))
        settings = settings.with_edges(identity, checked_edges(edges) or settings.edges(identity))
    return _changed(analysis, settings)


def _changed(analysis: Analysis, settings: Settings) -> Analysis:
    return analyse(analysis.inputs, settings, analysis)


def _answer(analysis: Analysis) -> Evaluation:
    if question := analysis.question:
        hint = _how_to_answer(question, analysis.settings)
        # The cause may lie in how the file was read.
        read = [one.text for one in analysis.table.findings if one.severity != Severity.NOTE] if analysis.table else []
        raise Problem(Joined(*read, question.text, hint))
    assert analysis.evaluation
    return analysis.evaluation


def _how_to_answer(question: Question, settings: Settings) -> Text | None:
    """Name the options that answer on the command line what the window would ask."""
    if isinstance(question, Doubt):
        choices = (Joined(answer.option, answer.label, between=": ") for answer in question.answers)
        return Joined(Text("Answer with one of these options."), *choices, between="\n  ")
    return None if settings.learning else _ON_THE_COMMAND_LINE.get(question.place or "")
