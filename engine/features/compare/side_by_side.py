"""Several models side by side: ranked, and judged pair by pair."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

from engine.editing import without_model
from engine.evaluation.comparison.paired_tests import compare
from engine.evaluation.comparison.winner import Verdict, judge
from engine.evaluation.direction import auc_of, may_run_backwards, reversed_scores
from engine.evaluation.metrics import shown_in
from engine.evaluation.metrics.definition import View
from engine.evaluation.model_result import ModelResult
from engine.evaluation.no_result import no_result
from engine.evaluation.result import Evaluation
from engine.evaluation.uncertainty.interval_warnings import SMALLEST_CLASS
from engine.evaluation.wording import caveat, describe_rule, positive_title, signed_cutoff
from engine.features.blocks import Block, Cell, Column, Grid
from engine.features.compare.pairs import tests_grid, verdicts_grid
from engine.features.compare.verdicts import CRITERIA, accurate_but_dearer, details, overall, ranked, shared_criterion
from engine.features.overview.metrics import hint, ranged
from engine.features.overview.no_result import no_result_metrics
from engine.findings import Finding, Remedy, Severity
from engine.progress import Checkpoint, unwatched
from engine.text import Joined, Plural, Text

_MANY_GAPS = 0.05  # of the rows


@dataclass(frozen=True)
class Compared:
    headline: Text
    notes: list[Text]
    findings: list[Finding]
    order: Sequence[ModelResult]
    models: Grid
    verdicts: list[Verdict]  # the leader's pairs first; none for typed matrices, which have no rows to pair
    pairs: Grid | None = None
    tests: Grid | None = None

    def blocks(self) -> list[Block]:
        """The table of every test is printed only where it adds to the verdicts."""
        several_tests = any(len(verdict.leads) > 1 for verdict in self.verdicts)
        pairs = self.pairs if len(self.verdicts) > 1 else None
        tests = self.tests and replace(self.tests, printed=several_tests or pairs is None)
        unsaid = [finding.text for finding in self.findings if finding.code != "score_reversed"]
        return [Joined(self.headline, *self.notes, *unsaid), self.models, *filter(None, [pairs, tests])]


def compared(evaluation: Evaluation, checkpoint: Checkpoint = unwatched) -> Compared:
    verdicts, models = judge(compare(evaluation, checkpoint)), evaluation.model_results
    if not verdicts:
        notes = list(filter(None, (accurate_but_dearer(*pair) for pair in combinations(models, 2))))
        notes += [finding.text for finding in evaluation.sample.findings if finding.code == "class_totals_differ"]
        notes.append(Text("Typed matrices do not say which rows each model got right, so there are no paired tests."))
        grid = replace(_models_grid(models), in_files=partial(_models_in_files, models))
        return Compared(notes[0], notes[1:], [], models, grid, [])
    criterion = shared_criterion(verdicts) if len(models) > 2 else None
    order = ranked(verdicts) if criterion else models
    grid = replace(_models_grid(order), in_files=partial(_models_in_files, models))
    if criterion:
        grid = replace(grid, title=Text("Ranked by {criterion}, with 95% intervals", criterion=CRITERIA[criterion]))
    places = {model: place for place, model in enumerate(order)}
    by_rank = sorted(verdicts, key=lambda v: (bool(v.backwards), sorted(places[model] for model in v.pair.models)))
    notes = list(details(verdicts[0])) if len(verdicts) == 1 else []
    findings = list(filter(None, (reversed_scores(order), _too_good(evaluation), _costs_the_others_rows(evaluation))))
    return Compared(
        overall(verdicts), notes, findings, order, grid, by_rank, verdicts_grid(by_rank), tests_grid(verdicts)
    )


def _too_good(evaluation: Evaluation) -> Finding | None:
    """A table of measurements often holds the very one that the diagnosis was made from."""
    markers = [model for model in evaluation.model_results if model.model.counts is None]
    perfect = next((model for model in markers if auc_of(model).value == 1), None)
    if perfect is None or evaluation.cases is None or min(perfect.matrix.true_totals[:2]) < SMALLEST_CLASS:
        return None
    text = Text(
        "{name:q} separates the classes perfectly. If {truth:q} was defined from it, it is no fair rival.",
        name=perfect.name,
        truth=evaluation.cases.setup.truth,
    )
    return Finding("perfect_separation", Severity.WARNING, text, _leaving_out(perfect))


def _costs_the_others_rows(evaluation: Evaluation) -> Finding | None:
    """All are judged on the same rows, so one model with many gaps takes those rows from every other."""
    if evaluation.cases is None:
        return None
    left_out = evaluation.cases.left_out

    def gaps(model: ModelResult) -> int:
        columns = model.model.predictions.columns.columns if model.model.predictions else ()
        return sum(len(one.rows) for one in left_out.exclusions if one.column and one.column.name in columns)

    worst = max(evaluation.model_results, key=gaps)
    if gaps(worst) <= _MANY_GAPS * len(left_out.table):
        return None
    text = Text(
        "All are judged on the same rows, so the gaps in {name:q} take {n} of {total} rows from the others too.",
        name=worst.name,
        n=gaps(worst),
        total=len(left_out.table),
    )
    return Finding("gaps_shared", Severity.WARNING, text, _leaving_out(worst))


def _leaving_out(model: ModelResult) -> Remedy:
    return Remedy(Text("Leave it out"), partial(without_model, identity=model.identity))


def _view(models: Sequence[ModelResult]) -> View:
    return "compare_classes" if models[0].one_vs_rest.positive is None else "compare"


def _models_in_files(models: Sequence[ModelResult]) -> Grid:
    """In the order given, with every metric under its whole name."""
    metrics = [metric for metric in shown_in(_view(models)) if any(model.applies(metric.key) for model in models)]
    columns: list[Column] = [
        (Text("Model"), list(map(_with_its_score, models))),
        *((metric.name, [ranged(metric, model.metric(metric.key)) for model in models]) for metric in metrics),
        (Text("Decided by"), list(map(describe_rule, models))),
    ]
    return _models_grid(models, with_metrics=False).led_by(columns)


def _with_its_score(model: ModelResult) -> str:
    columns = model.model.predictions.columns if model.model.predictions else None
    has_both = columns and columns.predicted == model.name and columns.score
    return f"{model.name} + {columns.score}" if columns and has_both else model.name


def _models_grid(models: Sequence[ModelResult], with_metrics: bool = True) -> Grid:
    view = _view(models)
    shown = {metric for model in models for metric in model.shown(view)}
    metrics = [metric for metric in shown_in(view) if metric in shown and with_metrics]
    columns: list[tuple[Text, Text | None, Sequence[Cell]]] = [
        (Text("Model"), Text("Double-click a model to open it in the other tabs."), [model.name for model in models]),
        *((m.short_name or m.name, hint(m), [ranged(m, model.metric(m.key)) for model in models]) for m in metrics),
        *_no_results(models),
    ]
    if all(model.rule.by == "cutoff" for model in models):
        columns.append((Text("Cut-off"), None, list(map(_cutoff, models))))
    elif any(model.rule.by != "answers" for model in models):
        columns.append((Text("Decided by"), None, list(map(describe_rule, models))))
    if any(
        model.cutoff_sweep and (may_run_backwards(model) or not model.model.gives_probabilities) for model in models
    ):
        about = Text("Which values point to {label:q}.", label=positive_title(models[0]))
        columns.insert(2, (Text("Direction"), about, list(map(_direction, models))))
    header, hints, cells = zip(*columns, strict=True)
    rows = list(zip(*cells, strict=True))
    return Grid("models", Text("Models, with 95% intervals"), header, rows, Joined(*_notes(models)), hints)


def _no_results(models: Sequence[ModelResult]) -> Iterator[tuple[Text, Text, list[Cell]]]:
    """Blank for a model that always gives a verdict."""
    found = [dict(no_result_metrics(model)) for model in models]
    for metric in dict.fromkeys(metric for own in found for metric in own):
        cells: list[Cell] = [ranged(metric, own[metric]) if metric in own else "" for own in found]
        yield metric.name, hint(metric), cells


def _direction(model: ModelResult) -> Cell:
    if model.cutoff_sweep is None:
        return ""
    if may_run_backwards(model):
        return Text("reversed?")
    if (auc_of(model).low or 0) <= 0.5:
        return Text("higher, unclear") if model.cutoff_sweep.sign > 0 else Text("lower, unclear")
    return Text("higher") if model.cutoff_sweep.sign > 0 else Text("lower")


def _cutoff(model: ModelResult) -> Cell:
    if model.rule.cutoff is None or model.cutoff_sweep is None:
        return Text("no one")
    return Joined(*signed_cutoff(model, model.rule.cutoff))


def _notes(models: Sequence[ModelResult]) -> Iterator[Text]:
    """Each caveat once, after the models that it concerns unless it concerns them all."""
    concerned: dict[str, list[ModelResult]] = {}
    for model in models:
        if warning := caveat(model):
            concerned.setdefault(str(warning), []).append(model)
    for some in concerned.values():
        named = Text("{names:q}: {caveat}", names=[model.name for model in some], caveat=caveat(some[0]))
        yield Joined(caveat(some[0])) if len(some) == len(models) else named
    if any(map(no_result, models)):
        yield Text("The models are compared on the cases for which all of them gave a result.")
    if any(model.rule.is_default for model in models):
        yield Text("A default cut-off decides no verdict.")
    scored = [m for m in models if m.model.score_name not in (None, m.name) and m.model.ranking and not m.model.is_tree]
    if scored:
        yield Plural(
            "The score of {names:q} is {scores:q}.",
            "The scores of {names:q} are {scores:q}.",
            len(scored),
            names=[model.name for model in scored],
            scores=[model.model.score_name for model in scored],
        )
