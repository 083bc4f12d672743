"""Checks on a guessed score column: which class it is for, whether it is this model's, and whether it is a confidence.

A confidence is the probability of whichever class was predicted. A check that fails gives a question for the user.

A `Proposal` is the guessed set-up with the sampled rows. A model's "answers" are its predicted classes, whereas an
`Answer` is a choice offered to the user. The class "looked for" is the positive one. `auc_by_label` gives, for each
label of a column, the AUC with which the score tells that label's rows from the rest.
"""

from collections.abc import Iterable
from functools import partial

from engine.base.findings import Answer, Doubt
from engine.base.problems import Question
from engine.base.text import Text
from engine.data.guessing.agreement import auc_by_label, complete_rows, cutoff_fit
from engine.data.guessing.answers import as_typed, looking_for
from engine.data.guessing.class_scores import by_highest_mean
from engine.data.guessing.confidence import resembles_confidence
from engine.data.guessing.direction import class_among_many, positive_place
from engine.data.guessing.models import is_named_confidence
from engine.data.guessing.proposal import CLOSE_FIT, ENOUGH_ROWS, MOST_ANSWERS, Proposal, question_with_choices
from engine.data.guessing.row_sample import RowSample
from engine.data.labels import LabelFinder
from engine.data.positive import named_by_score, positive_by_words
from engine.data.table import Table
from engine.settings import ModelColumns, Setup

_ENOUGH_OF_AN_ANSWER = 8  # rows of the rarer predicted class, below which the AUC is not judged
_LEAST_AUC = 0.65  # the least AUC of a score against the answers that come from it


def doubt_about_scores(proposal: Proposal) -> Question | None:
    """Return the question that the guessed score columns raise, or None if they pass."""
    return _scores_out_of_order(proposal) or _confidence_in_doubt(proposal) or _score_disagrees(proposal)


def check_scored_class(table: Table, setup: Setup, classes: Iterable[str], guessed: str) -> None:
    """Ask which of three or more classes a lone score is for, unless the file shows that it is the `guessed` one.

    No question is asked if the guessed class is predicted just where the score is high. Nor is one asked if the
    predictions do not tell, but the labels' wording or the score's name picks a class. Otherwise the classes are
    offered, the likeliest first. This also runs when the user chose the columns, since the class is still a guess.
    """
    model = next((model for model in setup.models if model.score is not None and not model.is_confidence), None)
    if model is None or model.score is None or setup.truth is None or setup.as_is:
        return
    sample = RowSample(table, setup.labels)
    truth = sample.column(setup.truth)
    score = sample.column(model.score)
    names = list(classes)
    predicted_when_high = class_among_many(sample, truth, model)
    by_word = positive_by_words(names) is not None and not sample.is_share(score)
    if predicted_when_high == guessed or (
        predicted_when_high is None and (by_word or named_by_score(names, [score.name]) is not None)
    ):
        return
    aucs = auc_by_label(score, truth)
    names.sort(key=lambda name: (name == predicted_when_high, aucs.get(name, 0)), reverse=True)
    text = Text(
        "{score:q} is one score, and {truth:q} has {n} classes. Which class does a high score point to?",
        score=score.name,
        truth=truth.name,
        n=len(names),
    )
    answers = [
        Answer(Text("Make {label:q} positive", label=name), partial(looking_for, name), f"--positive {as_typed(name)}")
        for name in names[:MOST_ANSWERS]
    ]
    raise Doubt(text, answers, "columns")


def _scores_out_of_order(proposal: Proposal) -> Question | None:
    """Ask which class each numbered score is for, unless the rows bear out the sorted order.

    Columns such as `p0, p1, p2` were given to the classes in sorted order. The rows bear that out if giving each column
    to the true class whose rows score highest in it leads to the same assignment.
    """
    if proposal.numbered is None:
        return None
    truth = proposal.truth
    fitted = by_highest_mean(proposal.numbered, truth, truth.classes)
    by_rows = tuple((label, column.name) for label, column in fitted.columns.items()) if fitted else ()
    if by_rows == proposal.model.class_scores:
        return None
    text = Text(
        "{scores:q} hold one score a class, but nothing says which belongs to which of {classes:q}. "
        "Choose the score of each class.",
        scores=proposal.model.score_columns,
        classes=truth.classes,
    )
    choices = [
        (
            Text("In the order {classes:q}", classes=[label for label, _ in order]),
            proposal.model.but(class_scores=order),
        )
        for order in filter(None, (by_rows, proposal.model.class_scores))
    ]
    return question_with_choices(text, *((label, proposal.with_models(model)) for label, model in choices))


def _confidence_in_doubt(proposal: Proposal) -> Question | None:
    """Ask whether a score is a confidence.

    What is named as a confidence, or looks like one, is never taken for a score unasked.
    """
    score = proposal.score
    prediction = proposal.prediction
    model = proposal.model
    if score is None or model.is_confidence:
        return None
    as_score = (Text("It is a score for one class"), proposal.setup)
    is_named = is_named_confidence(score, proposal.truth.classes)
    if prediction is None:
        text = Text(
            "{score:q} is named as a confidence, which means nothing without the predicted class that it is in. "
            "Choose that column, unless this is a score for one class.",
            score=score.name,
        )
        return question_with_choices(text, as_score) if is_named else None
    classes = len(proposal.truth.labels)
    values, predicted = complete_rows(score, prediction)
    has_no_evident_class = classes == 2 or class_among_many(proposal.sample, proposal.truth, model) is None
    resembles = len(values) >= ENOUGH_ROWS and has_no_evident_class and resembles_confidence(values, predicted, classes)
    if not (is_named or resembles):
        return None
    text = Text(
        "{score:q} may be the confidence in whichever class was predicted, or a score for one class. "
        "The two give different curves.",
        score=score.name,
    )
    converted = proposal.with_models(model.but(is_confidence=True, lower_is_positive=False))
    choices = [(Text("It is a confidence"), converted), as_score]
    if cutoff_fit(prediction, score) >= CLOSE_FIT:
        choices.reverse()
    return question_with_choices(text, *choices, _choice_without_score(proposal))


def _choice_without_score(proposal: Proposal) -> tuple[Text, Setup]:
    """Return the choice that keeps the predicted column and leaves the score out."""
    label = Text("Leave out {name:q}", name=proposal.model.score)
    return label, proposal.with_models(ModelColumns(proposal.model.predicted))


def _score_disagrees(proposal: Proposal) -> Question | None:
    """Ask about a score that is not high where the class looked for is predicted.

    The test is the score's AUC against the model's own predictions, given enough rows. If there are two classes and the
    reversed score would pass, reversing it is offered first.
    """
    score = proposal.score
    prediction = proposal.prediction
    model = proposal.model
    truth = proposal.truth
    if score is None or prediction is None or model.is_confidence:
        return None
    if len(truth.classes) > 2 and proposal.setup.positive is None:
        return None  # `check_scored_class` sees to it
    place = positive_place(truth, proposal.setup)
    find = LabelFinder(truth.classes, proposal.sample.rules)
    aucs = auc_by_label(score, prediction)
    positive = next((label for label in aucs if place is not None and find(label) == place), None)
    if positive is None:
        return None
    is_positive = complete_rows(score, prediction)[1] == prediction.coded.names.index(positive)
    if len(is_positive) < ENOUGH_ROWS or min(is_positive.sum(), (~is_positive).sum()) < _ENOUGH_OF_AN_ANSWER:
        return None
    auc = 1 - aucs[positive] if model.lower_is_positive else aucs[positive]
    if auc >= _LEAST_AUC:
        return None
    text = Text(
        "{score:q} is not higher where {predicted:q} answers {label:q}, so it may not be that model's score.",
        score=score.name,
        predicted=prediction.name,
        label=positive,
    )
    choices = [_choice_without_score(proposal), (Text("Use {name:q}", name=score.name), proposal.setup)]
    if auc <= 1 - _LEAST_AUC and len(truth.classes) == 2:
        turned = proposal.setup.but(models=(model.but(lower_is_positive=not model.lower_is_positive),))
        choices.insert(0, (Text("Reverse the score"), turned))
    return question_with_choices(text, *choices)
