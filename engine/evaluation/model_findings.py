"""The alarms, warnings and notes that the user should read before trusting the models' numbers.

Each is a `Finding`: a code, a severity, a sentence and perhaps a `Remedy`, which is a button that changes the settings
or opens a page. This file runs the checks on every model, and merges the findings that several models share.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.base.findings import Finding, Remedy, Severity
from engine.base.remembered import remembered
from engine.base.text import Joined, Plural, Text, shorten
from engine.base.vocabulary import Vocabulary
from engine.data.cases import Cases
from engine.data.guessing.case_findings import likeliest_amount, using
from engine.data.predictions import changing_model
from engine.evaluation.baseline import against_no_model
from engine.evaluation.calibration.verdict import miscalibrated
from engine.evaluation.cutoff_findings import cutoff_beyond_limit, kept_cutoff, learnt_cutoff, tuned_cutoff
from engine.evaluation.direction import looking_for_the_other, may_run_backwards, reversed_scores, runs_backwards
from engine.evaluation.model_result import ModelResult
from engine.evaluation.uncertainty.interval_warnings import unusual_intervals
from engine.evaluation.verification import uneven_truth
from engine.evaluation.wording import class_title, decision_title, describe_cutoff, describe_goal
from engine.settings import ModelColumns, Settings

_GOOD_PAYERS = ("good", "paid", "fully paid", "approved", "bom", "boa", "pago", "adimplente", "aprovado", "bueno")


def model_findings(model_results: Sequence[ModelResult], vocabulary: Vocabulary) -> Iterator[Finding]:
    """Yield the findings about some models. Those that differ only in their numbers are joined into one."""
    first = model_results[0]
    yield from filter(None, (reversed_scores(model_results), _right_costs_more(first)))
    if vocabulary == "credit":
        yield from filter(None, [_refuses_the_good(model_results)])
    yield from filter(None, [_amount_unused(first), _taken_as_measurements(model_results)])
    alike: dict[Hashable, list[tuple[str, Finding]]] = {}
    for model_result in model_results:
        for finding in filter(None, _of_one(model_result)):
            # A remedy that changes the settings may be meant for one model alone, so such findings are kept apart.
            changes_settings = finding.remedy and callable(finding.remedy.does)
            key = id(finding) if changes_settings else (finding.code, _wording(finding.text))
            alike.setdefault(key, []).append((decision_title(model_result), finding))
    for named in alike.values():
        yield _said_once(named, max(len(first.sample.models), len(model_results)))


def _wording(text: object) -> Hashable:
    """Return a key for what a text says, whatever its numbers."""
    if not isinstance(text, Text):
        return None
    return text.message, *map(_wording, text.parts if isinstance(text, Joined) else text.values.values())


def _said_once(named: Sequence[tuple[str, Finding]], models: int) -> Finding:
    """Merge (model name, finding) pairs of the same wording into the first finding.

    If all the `models` have exactly its text, it stays as it is. Otherwise it is prefixed with the models that do,
    unless it already names the only one, and those whose numbers differ follow in "Likewise for …".
    """
    finding = named[0][1]
    same = [name for name, candidate in named if str(candidate.text) == str(finding.text)]
    if len(same) == models:
        return finding
    others = [name for name, _ in named if name not in same]
    is_named = len(same) == 1 and f"“{shorten(same[0])}”" in str(finding.text)
    is_named &= finding.code != "rows_skipped"  # it names the column at fault, and not who loses the rows
    text = finding.text if is_named else Text("{model:q}: {finding:clause}", model=same, finding=finding.text)
    return replace(finding, text=Joined(text, Text("Likewise for {names:q}.", names=others) if others else None))


def _of_one(model_result: ModelResult) -> Iterator[Finding | None]:
    """Yield the outcome of each check on one model, which is None where the check finds nothing."""
    model = model_result.model
    rule = model_result.rule
    yield from model.predictions.findings if model.predictions else ()
    yield from (miscalibrated(model_result), kept_cutoff(model_result), cutoff_beyond_limit(model_result))
    yield _truth_missing_unevenly(model_result)
    yield learnt_cutoff(model_result)
    backwards = rule.by == "cutoff" and may_run_backwards(model_result)  # which explains its poor numbers
    yield None if backwards else against_no_model(model_result)
    if rule.unmet:
        text = Text(
            "No cut-off catches any row and meets the goal “{goal}”, so the goal is not used.",
            goal=describe_goal(rule.unmet),
        )
        if rule.unmet.kind == "as_today":
            text = Text(
                "No cut-off can match today's policy on these rows, so that goal is not used. It needs today's "
                "decisions as a predicted column, with the outcomes of all its answers."
            )
        yield Finding("goal_unmet", Severity.WARNING, text, Remedy(Text("Change the goal"), "cutoff"))
    if rule.is_default and runs_backwards(model_result):
        return  # its direction comes first, and changes all that follows
    yield tuned_cutoff(model_result)
    yield unusual_intervals(model_result)


def _truth_missing_unevenly(model_result: ModelResult) -> Finding | None:
    """Return an alarm if the cases that have a true class are no fair sample of those that the model answered."""
    uneven = uneven_truth(model_result)
    if uneven is None:
        return None
    split = uneven.split
    if split.answer is None:
        side = describe_cutoff(model_result, split.cutoff)
    else:
        side = Text("the answer {label:q}", label=model_result.matrix.names[split.answer])
    text = Text(
        "The true class is known for {inside:percent} of the cases with {side}, and for {outside:percent} of the "
        "others. So the plain figures are biased, and these rows cannot verify a criterion or name a winner.",
        inside=split.inside.share,
        side=side,
        outside=split.outside.share,
    )
    return Finding("truth_missing_unevenly", Severity.ALARM, text, Remedy(Text("List them"), "left_out"))


def _taken_as_measurements(model_results: Sequence[ModelResult]) -> Finding | None:
    """Return one note, with one remedy, for all the scores from 0 to 1 that were not read as probabilities."""
    models = [result.model for result in model_results if result.model.is_taken_as_measurement]
    columns = [model.predictions.columns for model in models if model.predictions]
    if not columns:
        return None
    text = Plural(
        "{names:q} stays from 0 to 1 but seems to be a measurement, so it is not read as a probability.",
        "{names:q} stay from 0 to 1 but seem to be measurements, so they are not read as probabilities.",
        len(columns),
        names=[model.score_name for model in models],
    )
    remedy = Remedy(Text("Read as probabilities"), partial(_as_probabilities, columns))
    return Finding("score_is_measurement", Severity.NOTE, text, remedy)


def _as_probabilities(models: Sequence[ModelColumns], settings: Settings) -> Settings:
    for columns in models:
        settings = changing_model(columns, settings, is_probability=True)
    return settings


def _right_costs_more(model_result: ModelResult) -> Finding | None:
    """Return an alarm if a right answer costs more than a wrong one, most likely by a cost in the wrong cell."""
    matrix = model_result.matrix
    odd = np.flatnonzero((matrix.typical_costs.diagonal() > matrix.typical_costs.min(axis=1)) & matrix.margins.occurs)
    if not len(odd):
        return None
    text = Text(
        "A right answer for {label:q} costs more than a wrong one. Check that each cost is in its cell.",
        label=class_title(model_result, odd[0]),
    )
    return Finding("right_costs_more", Severity.ALARM, text)


def _amount_unused(model_result: ModelResult) -> Finding | None:
    """Return a note if the user typed only fixed costs, although a column holds amounts, such as the sizes of loans."""
    cases = model_result.sample.cases
    matrix = model_result.matrix
    if cases is None or not matrix.has_own_costs or matrix.shares is not None:
        return None
    if cases.setup.amount is not None:
        text = Text(
            "No cost uses the amounts in {column:q} yet. Type one with %, such as 60%, to make it a share of them.",
            column=cases.setup.amount,
        )
        return Finding("amount_unused", Severity.NOTE, text)
    if (column := _likeliest_amount(cases)) is None:
        return None
    text = Text(
        "Every mistake of a kind costs the same. If {column:q} is the amount at stake, a cost can be a share of it.",
        column=column,
    )
    return Finding("amount_unused", Severity.NOTE, text, Remedy(Text("Use it as the amount"), using(amount=column)))


@remembered
def _likeliest_amount(cases: Cases) -> str | None:
    return likeliest_amount(cases.table, cases.setup)


def _refuses_the_good(model_results: Sequence[ModelResult]) -> Finding | None:
    """Return an alarm if the positive class is named like a good payer, since credit metrics take it as the bad one."""
    classes = model_results[0].sample.classes
    if not classes.two_way or classes.names[0].casefold() not in _GOOD_PAYERS:
        return None
    good, bad = classes.names[:2]
    text = Text("The bad rate and the approval rate take the positive class, {label:q}, as the bad one.", label=good)
    looking_for_the_bad = partial(looking_for_the_other, model_results)
    remedy = None if classes.collapsed else Remedy(Text("Make {label:q} positive", label=bad), looking_for_the_bad)
    return Finding("positive_is_good", Severity.ALARM, text, remedy)
