"""The summary says what the result means, in two or three plain sentences.

A fixed answer is the baseline that gives every case the same class. Where these rows chose the cut-off, `held_out`
gives the cross-validated result, and the summary quotes that in preference to the optimistic one.

`counted` is whichever of the two results is quoted. To flag a case is to predict it positive. `two_way` means that
there are two classes, with the positive one first. The vocabulary is the user's field of work, such as credit.
"""

from collections.abc import Iterator

import numpy as np

from engine.base.text import Joined, Text
from engine.base.vocabulary import current_vocabulary
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import Verdict, conclude
from engine.evaluation.direction import runs_backwards
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_result import ModelResult
from engine.evaluation.saving import saving
from engine.evaluation.tuning import held_out
from engine.evaluation.wording import (
    class_title,
    costs,
    describe_fixed_answer,
    money,
    positive_title,
    shown_prevalence,
)
from engine.features.campaign import reach
from engine.features.overview.grades import agreement_sentences
from engine.features.overview.metrics import metric_cell
from engine.features.overview.no_result import no_result_sentence
from engine.features.verification import correction_sentences


def summary(model_result: ModelResult) -> Text:
    """Say what a model catches and wrongly flags, and how that compares with doing without it."""
    if backwards := _backwards(model_result):
        return backwards
    validated = held_out(model_result)
    opening, *following = _opening(validated or model_result)
    return Joined(
        _over_repeats(model_result),
        validated and Text("The counts are cross-validated, since these rows chose the cut-off."),
        opening,
        _prevalence(model_result),
        *following,
        *_judgement(model_result, validated or model_result),
        validated and _as_fitted(model_result, validated),
        no_result_sentence(model_result),
        *correction_sentences(model_result),
    )


def one_sentence(model_result: ModelResult) -> Text:
    """Return the one sentence to act on: what the model saves by the user's costs, or else where it errs."""
    if backwards := _backwards(model_result):
        return backwards
    validated = held_out(model_result)
    counted = validated or model_result
    opening, following = _opening(counted)
    opening_suffices = model_result.sample.classes.two_way or model_result.matrix.is_of_grades
    plain = opening if opening_suffices else following or opening  # among many classes, name the weakest
    sentence = _what_it_saves(model_result, counted) or plain
    return Text("Cross-validated: {sentence:clause}", sentence=sentence) if validated else Joined(sentence)


def _backwards(model_result: ModelResult) -> Text | None:
    """Return a warning in place of the summary if the score seems reversed and the user has chosen no cut-off."""
    if not (model_result.rule.is_default and runs_backwards(model_result)):
        return None
    return Text(
        "As it is read now, {score:q} points away from {label:q}. Settle its direction before using these numbers.",
        score=model_result.model.score_name,
        label=positive_title(model_result),
    )


def _what_it_saves(model_result: ModelResult, counted: ModelResult) -> Text | None:
    """Set the cost against the best fixed answer's, or return None if these rows show no saving."""
    matrix = counted.matrix
    best = int(np.argmin(matrix.fixed_answer_costs))
    if not matrix.has_own_costs or matrix.total_cost >= matrix.fixed_answer_costs[best]:
        return None
    saves = saving(model_result)
    if saves.verdict is Verdict.NOT_VERIFIABLE:
        return None
    values = {
        "costs": costs(matrix.total_cost),
        "fixed": money(matrix.fixed_answer_costs[best], matrix.total_cost),
        "answer": describe_fixed_answer(model_result, best),
    }
    if saves.is_supported:
        return Text("The model {costs}, against {fixed} for {answer}.", **values)
    return Text("The model {costs}, against {fixed} for {answer}, which could be chance.", **values)


def _prevalence(model_result: ModelResult) -> Text | None:
    """Say that the next figures are reweighted, if the user gave the prevalence of real use."""
    weights = model_result.weights
    if weights is None:
        return None
    prevalence = shown_prevalence(weights.prevalence)
    if model_result.matrix.has_own_costs:
        return Text(
            "What follows is for {n} cases, at a prevalence of {prevalence}.", n=weights.total, prevalence=prevalence
        )
    return Text("What follows is at a prevalence of {prevalence}.", prevalence=prevalence)


def _over_repeats(model_result: ModelResult) -> Text | None:
    """Give the mean accuracy of a fitted model whose validation was repeated."""
    if model_result.model.repeated is None or model_result.rule.by != "answers":
        return None
    return Text(
        "The mean accuracy over {repeats} repeats is {mean:percent} (95% interval {low:percent} to {high:percent}). "
        "The other numbers are the first repeat's, so that no row counts twice.",
        **model_result.model.repeated._asdict(),
    )


def _as_fitted(model_result: ModelResult, validated: ModelResult) -> Text | None:
    """Give the matrix's own counts, unless they are the cross-validated ones that were just given."""
    if model_result.weights is None and np.array_equal(model_result.matrix.counts, validated.matrix.counts):
        return None
    counts = model_result.one_vs_rest
    return Text(
        "On the rows that chose the cut-off, as in the matrix, it flags {tp} {positive:q} and {fp} {negative:q}.",
        tp=counts.tp,
        positive=class_title(model_result, 0),
        fp=counts.fp,
        negative=class_title(model_result, 1),
    )


def _opening(model_result: ModelResult) -> tuple[Text | None, ...]:
    """Return two sentences: the main counts in the words of the user's field, and a remark on them or None."""
    if model_result.matrix.is_of_grades:
        return agreement_sentences(model_result)
    if not model_result.sample.classes.two_way:
        return _over_classes(model_result)
    counts = model_result.one_vs_rest
    positives = {"positive": class_title(model_result, 0), "tp": counts.tp, "positives": counts.tp + counts.fn}
    values = {**positives, "negative": class_title(model_result, 1), "fp": counts.fp, "negatives": counts.negatives}
    if current_vocabulary() == "agreement":
        agrees = Text(
            "Agrees with the comparator on {tp} of its {positives} {positive:q}, "
            "and on {tn} of its {negatives} {negative:q}.",
            tn=counts.tn,
            **values,
        )
        return agrees, Text("Where they differ, this does not say which of the two is right.")
    if current_vocabulary() == "campaign":
        return reach(model_result), _when_it_flags(model_result)
    if current_vocabulary() == "credit":
        refuses = Text("Flags {tp} of {positives} {positive:q}, and {fp} of {negatives} {negative:q}.", **values)
        return refuses, _among_the_approved(model_result)
    if counts.fn and not counts.tp:
        catches = Text(
            "Misses every {positive:q} (0 of {positives} caught), and wrongly flags {fp} of {negatives} {negative:q}.",
            **values,
        )
    else:
        catches = Text(
            "Catches {tp} of {positives} {positive:q}, and wrongly flags {fp} of {negatives} {negative:q}.", **values
        )
    return catches, _when_it_flags(model_result)


def _among_the_approved(model_result: ModelResult) -> Text:
    if (among := model_result.metric("bad_rate_approved").value) is None:
        return Text("It approves no one.")
    return Text(
        "It approves {approved:percent}, with a bad rate of {among:percent}, against {overall:percent} among all.",
        approved=model_result.metric("approval_rate").value,
        among=among,
        overall=model_result.metric("bad_rate").value,
    )


def _when_it_flags(model_result: ModelResult) -> Text:
    precision = model_result.metric("precision").value
    label = positive_title(model_result)
    if precision is None:
        return Text("It never answers {positive:q}.", positive=label)
    return Text(
        "When it answers {positive:q}, it is right {share:percent} of the time.",
        positive=label,
        share=precision,
    )


def _over_classes(model_result: ModelResult) -> tuple[Text, Text | None]:
    """Count the right answers, and name the class of the lowest sensitivity with what it is most often taken for."""
    matrix = model_result.matrix
    overall = Text(
        "Gets {right} of {rows} cases right, over {classes} classes.",
        right=matrix.right,
        rows=matrix.cases,
        classes=int(matrix.margins.occurs.sum()),
    )
    if current_vocabulary() == "agreement":
        overall = Joined(overall, _kappa(model_result))
    if matrix.right == matrix.cases:
        return overall, None
    weakest = int(np.nanargmin(matrix.margins.sensitivities()))
    mistakes = matrix.counts[weakest] * (np.arange(len(matrix.names)) != weakest)
    return overall, Text(
        "It is weakest on {label:q}: it catches {caught} of {rows}, and mistakes {taken} for {other:q}.",
        label=class_title(model_result, weakest),
        caught=int(matrix.counts[weakest, weakest]),
        rows=matrix.true_totals[weakest],
        taken=int(mistakes.max()),
        other=class_title(model_result, int(mistakes.argmax())),
    )


def _kappa(model_result: ModelResult) -> Text | None:
    kappa = model_result.metric("kappa")
    return None if kappa.value is None else Text("Kappa is {kappa}.", kappa=metric_cell(METRICS["kappa"], kappa))


def _judgement(model_result: ModelResult, counted: ModelResult) -> Iterator[Text | None]:
    """Judge by the user's costs; at a cut-off that nobody chose, by the ranking; and else by accuracy.

    `counted` has the counts that the summary opened with. Only some fields read accuracy. Two readers' agreement is
    set against chance by kappa, and not against a fixed answer, which would take one of them for the truth.
    """
    matrix = model_result.matrix
    if matrix.has_own_costs:
        yield from _by_costs(model_result, counted)
    if model_result.rule.is_default:
        yield _over_all_cutoffs(model_result)
    elif not matrix.has_own_costs and not model_result.model.repeated and current_vocabulary() != "agreement":
        reads_accuracy = current_vocabulary() == "general" or not model_result.sample.classes.two_way
        yield _against_a_fixed_answer(counted) if reads_accuracy else None


def _by_costs(model_result: ModelResult, counted: ModelResult) -> Iterator[Text | None]:
    """Set the cost against a fixed answer's, unless these rows cannot show a saving."""
    saves = saving(model_result)
    if saves.verdict is Verdict.NOT_VERIFIABLE:
        yield Text("On these rows, that {costs}.", costs=costs(counted.matrix.total_cost))
    elif against := _against_a_fixed_answer(counted):
        yield against
        yield None if saves.is_supported else Text("The difference could be chance.")


def _over_all_cutoffs(model_result: ModelResult) -> Text | None:
    """Give the AUC or, in credit, the Gini, which do not depend on a cut-off."""
    metric = METRICS["gini" if current_vocabulary() == "credit" else "auc"]
    if (estimate := model_result.metric(metric.key)).value is None:
        return None
    overall = Text(
        "Over all cut-offs, the {metric} is {value}.",
        metric=metric.short_name or metric.name,
        value=metric_cell(metric, estimate),
    )
    return Joined(None if model_result.rule.is_tuned else Text("That is at a default cut-off."), overall)


def _against_a_fixed_answer(model_result: ModelResult) -> Text | None:
    """Set the model against the best fixed answer. Where that is as good, a finding says so instead."""
    matrix = model_result.matrix
    best = int(np.argmin(matrix.fixed_answer_costs))
    if matrix.total_cost >= matrix.fixed_answer_costs[best]:
        return None
    if matrix.has_own_costs:
        sums = {"costs": costs(matrix.total_cost), "fixed": money(matrix.fixed_answer_costs[best], matrix.total_cost)}
        answer = describe_fixed_answer(model_result, best)
        return Text("The model {costs}, against {fixed} for {answer}.", answer=answer, **sums)
    share = float(matrix.weighted_margins.true[best]) / matrix.weighted_cases
    accuracies = Text(
        "Its accuracy is {accuracy:percent}, against {share:percent} for always answering {label:q}.",
        accuracy=float(matrix.weighted_margins.accuracy()),
        share=share,
        label=class_title(model_result, best),
    )
    return Joined(accuracies, _doubt_of_lead(model_result, share))


def _doubt_of_lead(model_result: ModelResult, share: float) -> Text | None:
    """Say why the accuracy is not shown to exceed `share`, that of always answering the commonest class.

    It is shown, and None is returned, if its interval lies wholly above `share` and no flaw in the data stands in the
    way.
    """
    accuracy = model_result.metric("accuracy")
    find = obstacles.of_held_out_decisions if held_out(model_result) else obstacles.of_decisions
    beats = conclude("useful", accuracy, find(model_result), supports=(accuracy.low or 0) > share)
    if beats.reason:
        return Text("That lead shows nothing, since {reason}.", reason=beats.reason)
    return None if beats.is_supported else Text("That lead could be chance.")
