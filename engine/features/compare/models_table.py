"""The table of models or markers, as a journal prints it: each one's n, its AUC, its cut-off and the rates there.

A cut-off that was chosen on the rows being judged is *tuned*, and its rates on those rows, the *apparent* ones, are
optimistic. The table then gives the cross-validated rates first, and a footnote says how each cut-off was chosen.

A marker is a raw measurement used as a score, with no predicted classes (`counts` is None) and no probabilities. A
model's `rule` says what it decides `by`: its own answers, a cut-off, or the least expected cost. `held_out` gives a
tuned model's cross-validated result. `sample.apart` lists the models that are judged on other rows than the rest, and
`sample.cases` is None for matrices that were typed in. A case has "no result" if the model gave no usable answer.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.evaluation.cutoffs.held_out import FOLDS
from engine.evaluation.direction import differs_from_chance, may_run_backwards
from engine.evaluation.metrics import METRICS, Metric, shown_in
from engine.evaluation.metrics.definition import View
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate
from engine.evaluation.tuning import held_out, held_out_estimate
from engine.evaluation.verification import uneven_truth
from engine.evaluation.wording import (
    decision_title,
    describe_goal,
    describe_rule,
    positive_title,
    prevalence_note,
    score_title,
    signed_cutoff,
)
from engine.features.blocks import Cell, Grid, ValueWithInterval
from engine.features.overview.metrics import cross_validated_rates, hint, metric_cell
from engine.features.overview.no_result import no_result_metrics
from engine.features.profit import shown_estimate, shown_metric
from engine.settings import Goal

_OF_THE_RANKING = ("auc", "auc_ovr_macro", "gini", "ks")  # the metrics that do not depend on a cut-off
_MOST_NAMED = 3  # a footnote about more models than these names the others instead, if they are fewer


class _Column(NamedTuple):
    title: Cell
    hint: Text | None
    cells: Sequence[Cell]


def models_grid(models: Sequence[ModelResult], *, with_apparent: bool = True) -> Grid:
    """Return one line for each model, in the order given.

    Without `with_apparent`, the apparent rates are left out, unless they are the only ones that some model has.
    """
    metrics = _metrics(models)
    of_answers = [metric for metric in metrics if metric.key not in _OF_THE_RANKING]
    is_validated = any(held_out(model) for model in models)
    with_apparent = with_apparent or any(model.rule.is_tuned and not held_out(model) for model in models)
    if is_validated:
        rates = _validated_columns(of_answers, models, with_apparent=with_apparent)
    else:
        rates = (_metric_column(metric, models) for metric in of_answers)
    columns = [
        *_what_is_judged(models),
        *(_metric_column(metric, models) for metric in metrics if metric.key in _OF_THE_RANKING),
        *_how_it_decides(models),
        *rates,
        *_no_results(models),
    ]
    header, hints, cells = zip(*columns, strict=True)
    rows = list(zip(*cells, strict=True))
    note = Joined(*_footnotes(models), _how_it_was_validated(with_apparent=with_apparent) if is_validated else None)
    has_intervals = any(isinstance(cell, ValueWithInterval) and cell.interval for row in rows for cell in row)
    title = Text("Models, with 95% intervals") if has_intervals else Text("Models")
    return Grid("models", title, header, rows, note, hints, is_for_a_paper=True)


def _metrics(models: Sequence[ModelResult]) -> list[Metric]:
    """Return the field's metrics for a comparison that apply to any of the models."""
    view: View = "compare_classes" if models[0].one_vs_rest.positive is None else "compare"
    shown = {metric for model in models for metric in model.shown(view)}
    metrics = [metric for metric in shown_in(view) if metric in shown]
    if models[0].sample.apart:  # a model with fewer cases would seem cheaper by its total
        metrics = list(dict.fromkeys(METRICS["mean_cost"] if metric.is_cost else metric for metric in metrics))
    return [shown_metric(metric, models[0]) for metric in metrics]


def _what_is_judged(models: Sequence[ModelResult]) -> Iterator[_Column]:
    """Yield the columns that name each model and its score, and count its cases."""
    first = models[0]
    are_markers = all(model.model.counts is None and not model.model.gives_probabilities for model in models)
    about = Text("Double-click a model to open it in the other tabs.")
    yield _Column(Text("Marker") if are_markers else Text("Model"), about, list(map(decision_title, models)))
    if any(score_title(model) != decision_title(model) for model in models):
        scores = [model.model.score_name or "" for model in models]
        yield _Column(Text("Score"), Text("The column that the AUC belongs to."), scores)
    if first.sample.cases is None:
        return
    cases = [Number(model.matrix.cases, "count") for model in models]
    yield _Column("n", Text("The cases that this model is judged on."), cases)
    if first.sample.apart and first.one_vs_rest.positive is not None:
        yield _Column(positive_title(first), None, [Number(_positives(model), "count") for model in models])


def _positives(model: ModelResult) -> int:
    return int(model.matrix.true_totals[model.one_vs_rest.place])


def _how_it_decides(models: Sequence[ModelResult]) -> Iterator[_Column]:
    """Yield each model's cut-off or other rule, after its direction where a cut-off's sign does not settle that."""

    def needs_direction(model: ModelResult) -> bool:
        has_no_sign = model.rule.cutoff is None and not model.model.gives_probabilities
        return bool(model.cutoff_sweep) and (has_no_sign or may_run_backwards(model))

    if any(map(needs_direction, models)):
        about = Text("Which values point to {label:q}.", label=positive_title(models[0]))
        yield _Column(Text("Direction"), about, list(map(_direction, models)))
    if all(model.rule.by == "cutoff" for model in models):
        about = Text("Which values point to {label:q}.", label=positive_title(models[0]))
        yield _Column(Text("Cut-off"), about, list(map(_rule, models)))
    elif any(model.rule.by != "answers" for model in models):
        yield _Column(Text("Decided by"), None, list(map(_rule, models)))


def _direction(model: ModelResult) -> Cell:
    """Say whether higher or lower scores point to the positive class, and whether the data bear that out."""
    if model.cutoff_sweep is None:
        return ""
    if may_run_backwards(model):
        return Text("reversed?")
    if not differs_from_chance(model):
        return Text("higher, unclear") if model.cutoff_sweep.sign > 0 else Text("lower, unclear")
    return Text("higher") if model.cutoff_sweep.sign > 0 else Text("lower")


def _rule(model: ModelResult) -> Cell:
    if model.rule.by != "cutoff":
        return describe_rule(model)
    if model.rule.cutoff is None or model.cutoff_sweep is None:
        return Text("no one")
    return Joined(*signed_cutoff(model, model.rule.cutoff))


def _metric_column(metric: Metric, models: Sequence[ModelResult]) -> _Column:
    cells = [_cell(metric, model.metric(metric.key), model) for model in models]
    return _Column(metric.short_name or metric.name, hint(metric), cells)


def _cell(metric: Metric, estimate: Estimate, model: ModelResult) -> Cell:
    return metric_cell(metric, shown_estimate(metric, estimate, model))


def _validated_columns(
    metrics: Sequence[Metric], models: Sequence[ModelResult], *, with_apparent: bool
) -> Iterator[_Column]:
    """Yield the main rates and any cost as new cases would give them, and then the tuned models' apparent ones."""
    kept = [metric for metric in metrics if metric.is_cost or metric.key in cross_validated_rates()]
    are_all_tuned = all(model.rule.is_tuned for model in models)

    def expected(metric: Metric, model: ModelResult) -> Estimate:
        if not model.rule.is_tuned:
            return model.metric(metric.key)
        return held_out_estimate(model, metric.key) or Estimate(None)

    for metric in kept:
        name = metric.short_name or metric.name
        title = Text("{metric}, cross-validated", metric=name) if are_all_tuned else name
        yield _Column(title, hint(metric), [_cell(metric, expected(metric, model), model) for model in models])
    if not with_apparent:
        return
    for metric in kept:
        apparent = _metric_column(metric, models)
        cells = [cell if model.rule.is_tuned else "" for cell, model in zip(apparent.cells, models, strict=True)]
        yield _Column(Text("{metric}, apparent", metric=apparent.title), apparent.hint, cells)


def _no_results(models: Sequence[ModelResult]) -> Iterator[_Column]:
    """Yield the columns on cases with no result, which are blank for a model that always answers."""
    by_model = [dict(no_result_metrics(model)) for model in models]
    for metric in dict.fromkeys(metric for estimates in by_model for metric in estimates):
        cells: list[Cell] = [
            metric_cell(metric, estimates[metric]) if metric in estimates else "" for estimates in by_model
        ]
        yield _Column(metric.name, hint(metric), cells)


def _footnotes(models: Sequence[ModelResult]) -> Iterator[Text]:
    """Yield what a reader who has only the table must know."""
    first = models[0]
    if first.sample.apart:
        yield Text("Each model is judged on all the cases that it has, and each pair on those that both have.")
    elif first.sample.cases is not None and first.one_vs_rest.positive is not None:
        yield Text(
            "{label:q}: {positives} of {n}.",
            label=positive_title(first),
            positives=_positives(first),
            n=first.matrix.cases,
        )
    for footnote_of in (_own_caveat, _how_it_was_tested, _verification_caveat, prevalence_note, _how_it_was_chosen):
        yield from _said_once(footnote_of, models)


def _how_it_was_validated(*, with_apparent: bool) -> Text:
    if not with_apparent:
        return Text(
            "At a cut-off chosen on these rows, the rates are cross-validated (up to {folds} folds, no interval).",
            folds=FOLDS,
        )
    return Text(
        "Apparent figures are optimistic, so the cross-validated ones come first (up to {folds} folds, no interval).",
        folds=FOLDS,
    )


def _said_once(footnote_of: Callable[[ModelResult], Text | None], models: Sequence[ModelResult]) -> Iterator[Text]:
    """Yield each distinct footnote once, after the names of the models that it is about, unless it is about all."""
    concerned: dict[str, tuple[Text, list[str]]] = {}
    for model in models:
        if footnote := footnote_of(model):
            concerned.setdefault(str(footnote), (footnote, []))[1].append(decision_title(model))
    for footnote, names in concerned.values():
        others = [title for title in map(decision_title, models) if title not in names]
        if not others:
            yield footnote
        elif len(names) > max(_MOST_NAMED, len(others)):
            yield Text("All but {names:q}: {caveat:clause}", names=others, caveat=footnote)
        else:
            yield Text("{names:q}: {caveat:clause}", names=names, caveat=footnote)


def _own_caveat(model: ModelResult) -> Text | None:
    return model.model.caveat


def _how_it_was_tested(model: ModelResult) -> Text | None:
    """Say why a fitted model's intervals are wider than its n would give."""
    is_refitted = model.model.is_fitted and (model.uncertainty.refit_effect or 1) > 1
    return Text("Judged on cases left out of its fit, with widened intervals.") if is_refitted else None


def _verification_caveat(model: ModelResult) -> Text | None:
    return Text("Biased: the true class is missing more often for some answers.") if uneven_truth(model) else None


def _how_it_was_chosen(model: ModelResult) -> Text | None:
    """Say where a model's cut-off comes from, or return None if none decides."""
    rule = model.rule
    if rule.by != "cutoff":
        return None
    goal = rule.aim or rule.kept_from
    if rule.is_tuned and goal and held_out(model):
        return Text("Cut-off chosen on these rows ({goal}).", goal=_goal_name(goal))
    if rule.is_tuned:
        return Text("Optimistic: cut-off chosen on these rows.")
    if rule.learnt_for:
        return Text("Cut-off chosen on the training rows ({goal}).", goal=_goal_name(rule.learnt_for))
    if rule.chosen_on == "other_rows":
        return Text("Cut-off chosen on other rows.")
    if rule.is_default:
        return Text("Cut-off set by default, and not used in the comparison.")
    return Text("Cut-off set by the analyst.")


def _goal_name(goal: Goal) -> Text:
    return Text("highest Youden's index") if goal.kind == "youden" else describe_goal(goal)
