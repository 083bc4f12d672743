"""The one check that a guess must pass before any figure is shown.

A guess that fails is neither shown with a warning nor replaced by a looser one. It becomes a question, whose answers
are the readings that the table allows. What the user chose is not questioned.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.base.array_types import Flags
from engine.base.findings import Answer, Doubt, Finding
from engine.base.problems import Question
from engine.base.text import Text
from engine.data.guessing.agreement import auc_by_label, complete_rows, follows, is_cut_from, share_labels
from engine.data.guessing.answers import as_typed, looking_for, taking
from engine.data.guessing.class_scores import ClassScores, by_highest_mean
from engine.data.guessing.confidence import resembles_confidence
from engine.data.guessing.direction import class_among_many, positive_place
from engine.data.guessing.models import is_named_confidence
from engine.data.guessing.names import Hint
from engine.data.guessing.row_sample import RowSample, SampledColumn
from engine.data.labels import LabelFinder
from engine.data.positive import named_by_score, positive_by_words
from engine.data.table import Table, name_key
from engine.settings import ModelColumns, Setup

_ENOUGH_ROWS = 30  # with fewer, two columns go together, or fail to, by luck
_ENOUGH_OF_AN_ANSWER = 8
_ENOUGH_FOR_A_PERFECT_FIT = 50
_FOLLOWS = 0.65  # the least AUC of a score against the answers that come from it
_CLOSE_FIT = 0.75  # how well a cut-off gives a column: see `separation`
_CLEARLY_CLOSER = 0.15
_MOST_ANSWERS = 5


@dataclass(frozen=True)
class Reading:
    """A set-up for the table, with what the user fixed of it and how the rest was come by."""

    sample: RowSample
    known: Setup
    setup: Setup
    may_be_a_check: bool = False  # the true column could also say whether each answer was right
    numbered: ClassScores | None = None  # scores that were given to the classes in sorted order
    findings: tuple[Finding, ...] = ()

    @property
    def truth(self) -> SampledColumn:
        return self.sample.column(str(self.setup.truth))

    @property
    def model(self) -> ModelColumns:
        return self.setup.models[0]

    @property
    def prediction(self) -> SampledColumn | None:
        return None if self.model.predicted is None else self.sample.column(self.model.predicted)

    @property
    def score(self) -> SampledColumn | None:
        return None if self.model.score is None else self.sample.column(self.model.score)

    @property
    def guessed(self) -> list[SampledColumn]:
        """The columns whose part was guessed."""
        names = () if self.known.models else self.model.columns
        return ([] if self.known.truth else [self.truth]) + [self.sample.column(name) for name in names]

    def with_models(self, *models: ModelColumns) -> Setup:
        return self.setup.but(models=models, positive=self.known.positive)


Reread = Callable[[RowSample, Setup], Setup]


def check_guess(reading: Reading, reread: Reread) -> Question | None:
    """Return the question that the guess raises, or None if it passes.

    `reread` guesses again, from other columns or with more of the set-up fixed.
    """
    if not reading.setup.models:
        return None
    doubt = _rests_on_a_made_up_name(reading, reread) or _loses_most_rows(reading, reread)
    if not reading.known.truth:
        doubt = doubt or _truth_may_be_a_check(reading) or _truth_fits_as_a_prediction(reading, reread)
    if not reading.known.models:
        doubt = doubt or _scores_out_of_order(reading) or _confidence_in_doubt(reading) or _score_disagrees(reading)
    return doubt


def check_scored_class(table: Table, setup: Setup, classes: Iterable[str], guessed: str) -> None:
    """Ask which of three or more classes a lone score is for, unless the file shows that it is the `guessed` one.

    This part of the check also follows the user's own choice of columns, since the class is still a guess.
    """
    model = next((model for model in setup.models if model.score is not None and not model.is_confidence), None)
    if model is None or model.score is None or setup.truth is None or setup.as_is:
        return
    sample = RowSample(table, setup.labels)
    truth = sample.column(setup.truth)
    score = sample.column(model.score)
    names = list(classes)
    own = class_among_many(sample, truth, model)
    by_word = positive_by_words(names) is not None and not sample.is_share(score)
    if own == guessed or (own is None and (by_word or named_by_score(names, [score.name]) is not None)):
        return
    aucs = auc_by_label(score, truth)
    names.sort(key=lambda name: (name == own, aucs.get(name, 0)), reverse=True)
    text = Text(
        "{score:q} is one score, and {truth:q} has {n} classes. Which class does a high score point to?",
        score=score.name,
        truth=truth.name,
        n=len(names),
    )
    answers = [
        Answer(Text("Look for {label:q}", label=name), partial(looking_for, name), f"--positive {as_typed(name)}")
        for name in names[:_MOST_ANSWERS]
    ]
    raise Doubt(text, answers, "columns")


def _ask(text: Text, *choices: tuple[Text, Setup]) -> Question:
    """Offer each set-up that is complete, once."""
    answers: dict[str, Answer] = {}
    for label, setup in choices:
        if setup.truth and setup.models:
            answer = taking(label, setup)
            answers.setdefault(answer.option, answer)
    return Doubt(text, list(answers.values()), "columns") if answers else Question(text, "columns")


def _rests_on_a_made_up_name(reading: Reading, reread: Reread) -> Question | None:
    """A name that the header gives twice picks out neither column, and one that it lacks says nothing."""
    sample = reading.sample
    for column in reading.guessed:
        if column.name in reading.model.score_columns and reading.model.class_scores:
            continue  # they add up, which vouches for each
        others = [other for other in sample.candidates if other is not column]
        twins = [other for other in others if name_key(other.given_name) == name_key(column.given_name)]
        if twins := [twin for twin in twins if not twin.cells.cells.equals(column.cells.cells)]:
            text = Text("Several columns are headed {name:q}, and they differ. Which is meant?", name=column.given_name)
            rivals = [column, *twins][:_MOST_ANSWERS]
            setups = (reread(sample.without(set(rivals) - {one}), reading.known) for one in rivals)
            labels = (Text("Use {name:q}", name=one.name) for one in rivals)
            choices = list(zip(labels, setups, strict=True))
            if any(twin.name in reading.setup.columns for twin in twins):
                choices.append(
                    (Text("{name:q} is the true class, and both are used", name=reading.setup.truth), reading.setup)
                )
            return _ask(text, *choices)
        has_header = not all(other.is_unnamed for other in sample.candidates)
        if column.is_unnamed and has_header and not _is_vouched_for(reading, column):
            text = Text("{name:q} has no heading in the file, so it may be no part of the table.", name=column.name)
            without = reread(sample.without([other for other in sample.columns if other.is_unnamed]), reading.known)
            keep = (Text("Use {name:q}", name=column.name), reading.setup)
            return _ask(text, (Text("Leave out {name:q}", name=column.name), without), keep)
    return None


def _is_vouched_for(reading: Reading, column: SampledColumn) -> bool:
    """Return whether it is a prediction or a score, and the one gives the other."""
    prediction = reading.prediction
    score = reading.score
    if prediction is None or score is None or column is reading.truth:
        return False
    return len(complete_rows(score, prediction)[0]) >= _ENOUGH_ROWS and is_cut_from(prediction, score)


def _loses_most_rows(reading: Reading, reread: Reread) -> Question | None:
    """A column that is named for its part may have gaps, unless another could play that part without them."""
    kept = _complete(reading.sample, reading.setup).sum()
    for column in sorted(reading.guessed, key=lambda column: _filled(column).sum()):
        if 2 * kept >= len(reading.sample.rows) or _filled(column).mean() > 0.9:
            return None
        without = reread(reading.sample.without([column]), reading.known)
        is_better = bool(without.truth and without.models) and _complete(reading.sample, without).sum() > 2 * kept
        named = max(column.says.truth, column.says.prediction, column.says.score)
        is_sure = named >= Hint.FAIR or column.is_declared_class
        # A true class often comes for some rows only, and no other column can stand in for it.
        if (is_sure and (column is reading.truth or not is_better)) or (
            _filled(column).mean() >= 0.5 and not is_better
        ):
            continue
        text = Text(
            "{name:q} is empty in {share:percent} of the rows, and using it would leave most rows out.",
            name=column.name,
            share=1 - float(_filled(column).mean()),
        )
        keep = (Text("Use {name:q}", name=column.name), reading.setup)
        return _ask(text, (Text("Leave out {name:q}", name=column.name), without), keep)
    return None


def _filled(column: SampledColumn) -> Flags:
    return column.codes >= 0 if column.numbers is None else ~np.isnan(column.numbers)


def _complete(sample: RowSample, setup: Setup) -> Flags:
    names = (str(setup.truth), *setup.models[0].columns)
    return np.asarray(np.all([_filled(sample.column(name)) for name in names], axis=0))


def _truth_may_be_a_check(reading: Reading) -> Question | None:
    if not reading.may_be_a_check:
        return None
    name = reading.truth.name
    text = Text(
        "{name:q} may hold the true class, or only say whether each answer was right. "
        "In that case, add the true class to the file.",
        name=name,
    )
    return _ask(text, (Text("{name:q} is the true class", name=name), reading.setup))


def _truth_fits_as_a_prediction(reading: Reading, reread: Reread) -> Question | None:
    """A model's scores give its own answers, and hardly ever the true classes."""
    truth = reading.truth
    prediction = reading.prediction
    fit = _fit(reading, truth)
    is_exact = fit == 1 and len(truth.codes) >= _ENOUGH_FOR_A_PERFECT_FIT
    is_named = truth.says.truth == Hint.CLEAR or truth.is_declared_class
    if prediction is None:
        is_suspect = is_exact and not is_named
    elif is_named or prediction.says.prediction >= Hint.FAIR:
        is_suspect = is_exact and _fit(reading, prediction) < 1 - _CLEARLY_CLOSER
    else:
        is_closer = fit >= _CLOSE_FIT and fit > _fit(reading, prediction) + _CLEARLY_CLOSER
        is_suspect = (is_closer and len(truth.codes) >= _ENOUGH_ROWS) or (is_exact and _fit(reading, prediction) < 1)
    if not is_suspect:
        return None
    text = Text(
        "{name:q} follows {scores:q} as closely as a model's own answers do. Which column holds the true class?",
        name=truth.name,
        scores=reading.model.score_columns,
    )
    if prediction is not None and not reading.known.models:
        swapped = reading.known.but(truth=prediction.name)
        others = [reread(reading.sample, swapped)]
        if not others[0].models or others[0].models[0].predicted != truth.name:
            others = [swapped.but(models=(reading.model.but(predicted=truth.name),))]
    else:
        rivals = [
            c for c in reading.sample.label_columns if c.name not in reading.setup.columns and share_labels(c, truth)
        ]
        others = [reread(reading.sample, reading.known.but(truth=c.name)) for c in rivals[: _MOST_ANSWERS - 1]]
    return _ask(text, *((Text("{name:q} is the true class", name=s.truth), s) for s in (*others, reading.setup)))


def _fit(reading: Reading, labels: SampledColumn) -> float:
    """Return how well the model's scores give these labels, from 0 to 1."""
    if reading.score is not None:
        return 0.0 if reading.model.is_confidence else follows(labels, reading.score)
    columns = {label: reading.sample.column(name) for label, name in reading.model.class_scores}
    if not columns:
        return 0.0
    first = next(iter(columns.values()))
    return follows(labels, first) if len(columns) == 2 else ClassScores(first.says, columns).agreement(labels)


def _scores_out_of_order(reading: Reading) -> Question | None:
    """Scores that name no class are taken in sorted order only where each is highest for its class's rows."""
    if reading.numbered is None:
        return None
    truth = reading.truth
    fitted = by_highest_mean(reading.numbered, truth, truth.classes)
    by_rows = tuple((label, column.name) for label, column in fitted.columns.items()) if fitted else ()
    if by_rows == reading.model.class_scores:
        return None
    text = Text(
        "{scores:q} hold one score a class, but nothing says which belongs to which of {classes:q}. "
        "Choose the score of each class.",
        scores=reading.model.score_columns,
        classes=truth.classes,
    )
    choices = [
        (Text("In the order {classes:q}", classes=[label for label, _ in order]), reading.model.but(class_scores=order))
        for order in filter(None, (by_rows, reading.model.class_scores))
    ]
    return _ask(text, *((label, reading.with_models(model)) for label, model in choices))


def _confidence_in_doubt(reading: Reading) -> Question | None:
    """What is named as a confidence, or looks like one, is never taken for a score unasked."""
    score = reading.score
    prediction = reading.prediction
    model = reading.model
    if score is None or model.is_confidence:
        return None
    as_score = (Text("It is a score for one class"), reading.setup)
    is_named = is_named_confidence(score, reading.truth.classes)
    if prediction is None:
        text = Text(
            "{score:q} is named as a confidence, which means nothing without the predicted class that it is in. "
            "Choose that column, unless this is a score for one class.",
            score=score.name,
        )
        return _ask(text, as_score) if is_named else None
    classes = len(reading.truth.labels)
    values, predicted = complete_rows(score, prediction)
    is_classless = classes == 2 or class_among_many(reading.sample, reading.truth, model) is None
    resembles = len(values) >= _ENOUGH_ROWS and is_classless and resembles_confidence(values, predicted, classes)
    if not (is_named or resembles):
        return None
    text = Text(
        "{score:q} may be the confidence in whichever class was predicted, or a score for one class. "
        "The two give different curves.",
        score=score.name,
    )
    converted = reading.with_models(model.but(is_confidence=True, lower_is_positive=False))
    choices = [(Text("It is a confidence"), converted), as_score]
    if follows(prediction, score) >= _CLOSE_FIT:
        choices.reverse()
    return _ask(text, *choices, _answers_alone(reading))


def _answers_alone(reading: Reading) -> tuple[Text, Setup]:
    label = Text("Leave out {name:q}", name=reading.model.score)
    return label, reading.with_models(ModelColumns(reading.model.predicted))


def _score_disagrees(reading: Reading) -> Question | None:
    """The class looked for should be predicted where the score is high."""
    score = reading.score
    prediction = reading.prediction
    model = reading.model
    truth = reading.truth
    if score is None or prediction is None or model.is_confidence:
        return None
    if len(truth.classes) > 2 and reading.setup.positive is None:
        return None  # `check_scored_class` sees to it
    place = positive_place(truth, reading.setup)
    find = LabelFinder(truth.classes, reading.sample.rules)
    aucs = auc_by_label(score, prediction)
    positive = next((label for label in aucs if place is not None and find(label) == place), None)
    if positive is None:
        return None
    is_positive = complete_rows(score, prediction)[1] == prediction.coded.names.index(positive)
    if len(is_positive) < _ENOUGH_ROWS or min(is_positive.sum(), (~is_positive).sum()) < _ENOUGH_OF_AN_ANSWER:
        return None
    auc = 1 - aucs[positive] if model.lower_is_positive else aucs[positive]
    if auc >= _FOLLOWS:
        return None
    text = Text(
        "{score:q} is not higher where {predicted:q} answers {label:q}, so it may not be that model's score.",
        score=score.name,
        predicted=prediction.name,
        label=positive,
    )
    choices = [_answers_alone(reading), (Text("Use {name:q}", name=score.name), reading.setup)]
    if auc <= 1 - _FOLLOWS and len(truth.classes) == 2:
        turned = reading.setup.but(models=(model.but(lower_is_positive=not model.lower_is_positive),))
        choices.insert(0, (Text("Reverse the score"), turned))
    return _ask(text, *choices)
