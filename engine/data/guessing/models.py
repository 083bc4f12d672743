"""The file's models: each prediction with its own score, then the scores left over."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from engine.data.guessing.agreement import complete_rows, follows, is_cut_from, rank_correlation, share_labels
from engine.data.guessing.case_roles import role_by_name
from engine.data.guessing.class_scores import (
    ClassScores,
    in_sorted_order,
    named_class_scores,
    numbered_class_scores,
    numbered_families,
)
from engine.data.guessing.confidence import ROUNDING, as_shares, looks_like_confidence, resembles_confidence, separation
from engine.data.guessing.names import CONFIDENCE, Hint, Name
from engine.data.guessing.row_sample import RowSample, SampledColumn
from engine.data.labels import are_answers, code_labels
from engine.data.numbers import read_numbers
from engine.data.positive import without_index, words_of
from engine.settings import ModelColumns

Scoring = SampledColumn | ClassScores
_AGREES = 0.9
_SAME_RANKS = 0.99
_ENOUGH_ROWS = 30  # of the rarer predicted class, for a cut-off that fits to be no accident


@dataclass(frozen=True)
class Models:
    evident: list[ModelColumns]
    markers: list[SampledColumn]  # other columns of numbers: measurements, or a model's inputs
    numbered: ClassScores | None = None  # scores that go by number, with no predictions to say which is whose
    confidences: Sequence[SampledColumn] = ()  # named so, but with no prediction that they are the confidence in


def find_models(
    sample: RowSample, truth: SampledColumn | None, predictions: Sequence[SampledColumn], used: Collection[str] = ()
) -> Models:
    """The likeliest first. Columns named in `used` are left out."""
    predictions = [column for column in predictions if column.name not in used]
    labelled = truth or next(iter(predictions), None)
    classes = labelled.classes if labelled else ()
    families = _class_scores(sample, truth, classes, predictions)
    numbered = [] if families or not truth else _unplaced_scores(sample, len(classes), predictions)
    families += [in_sorted_order(family, truth) for family in numbered if truth]
    in_families = {column for family in families for column in family.columns.values()}
    # One of a set that adds up to 1 is some class's share, and says nothing alone.
    shares = {column for some in sample.summing_sets if in_families.isdisjoint(some) for column in some}
    taken = {truth, *predictions, *in_families, *(shares if truth else ())}
    graded = [c for c in sample.label_columns if truth and is_graded_score(c, truth) and not c.could_score]
    numbers = [c for c in (*sample.number_columns, *graded) if c not in taken and c.name not in used]
    numbers.sort(key=_likelihood, reverse=True)
    free: list[Scoring] = [f for f in families if all(c.name not in used for c in f.columns.values())]
    free += numbers

    pairs = _pair(predictions, free, len(classes))
    evident = [_model(sample, column, pairs.get(column), classes) for column in predictions]
    left = [scoring for scoring in free if all(scoring is not paired for paired in pairs.values())]
    evident += [_model(sample, None, family, classes) for family in left if isinstance(family, ClassScores)]
    lone = [column for column in left if isinstance(column, SampledColumn)]
    confidences = [column for column in lone if is_named_confidence(column, classes)]
    lone = [column for column in lone if column not in confidences]
    evident += [ModelColumns(score=column.name) for column in _lone_scores(lone)]
    markers = [column for column in lone if not is_named_score(column) and role_by_name(column.name) != "subject"]
    return Models(evident, markers, next(iter(numbered), None), confidences)


def _unplaced_scores(sample: RowSample, classes: int, predictions: Sequence[SampledColumn]) -> list[ClassScores]:
    """Return the sets of one score a class that neither names nor predictions place. Features may add up too."""
    alone = sample.width <= classes + 1 + len(predictions)
    return [
        family
        for family in numbered_families(sample, classes)
        if family.sums_to_one and (alone or any(column.says.score for column in family.columns.values()))
    ]


def _lone_scores(columns: Sequence[SampledColumn]) -> list[SampledColumn]:
    """Return those named as scores. Points that fall as a probability rises give way to that probability."""
    scores = [column for column in columns if is_named_score(column)]
    if not scores or scores[0].is_probability or len(scores[0].filled) < _ENOUGH_ROWS:
        return scores
    in_percent = np.median(scores[0].filled) > 100
    for column in columns:
        is_risk = column.is_probability or (
            in_percent and len(column.filled) and 0 <= column.filled.min() <= column.filled.max() <= 100
        )
        if is_risk and rank_correlation(column, scores[0]) < -_SAME_RANKS:
            return [column, *(score for score in scores if score is not column)]
    return scores


def is_named_confidence(column: SampledColumn, classes: Sequence[str]) -> bool:
    """`confidence` is in whichever class was predicted, but `confidence(yes)` is the score of one."""
    words = set(column.says.words)
    if CONFIDENCE.isdisjoint(words) or not is_named_score(column):
        return False
    return not any(set(words_of(without_index(label))) <= words for label in classes if words_of(label))


def is_graded_score(column: SampledColumn, truth: SampledColumn) -> bool:
    return len(truth.labels) == 2 and column.is_graded


def is_named_score(column: SampledColumn) -> bool:
    """`credit_score` and `P` are as likely to be a model's inputs, unless they hold probabilities."""
    says = column.says
    if says.score == Hint.FAIR and (says.names_a_method or says.words == ("s",)):
        return True
    return says.score == Hint.CLEAR or (says.score > Hint.NONE and column.is_probability)


def _likelihood(column: SampledColumn) -> tuple[bool, bool, Hint, bool, bool]:
    # Of `proba_0` and `proba_1`, the second is the one for the class that is looked for.
    not_of_zero = column.says.words[-1:] != ("0",)
    return is_named_score(column), column.is_probability, column.says.score, column.has_fractions, not_of_zero


def _class_scores(
    sample: RowSample, truth: SampledColumn | None, classes: Sequence[str], predictions: Sequence[SampledColumn]
) -> list[ClassScores]:
    first = next(iter(predictions), None)
    families = []
    if truth and first and share_labels(truth, first) and not first.labels <= truth.labels and first.classes:
        families = named_class_scores(sample, code_labels([truth.whole, first.whole], sample.rules).names)
    families = families or named_class_scores(sample, classes)
    if not families and truth and first and are_answers(truth.labels) and are_answers(first.labels):
        families = named_class_scores(sample, first.classes)
    for prediction in () if families else predictions:
        for family in numbered_class_scores(sample, classes, prediction):
            if all(set(family.columns.values()) != set(other.columns.values()) for other in families):
                families.append(family)
    return families


def _pair(
    predictions: Sequence[SampledColumn], scorings: Sequence[Scoring], classes: int
) -> dict[SampledColumn, Scoring]:
    offers = []
    for rank, prediction in enumerate(predictions):
        for place, scoring in enumerate(scorings):
            by_name = _same_model(prediction.says, scoring.says)
            agrees = _agrees(prediction, scoring, classes)
            if agrees and isinstance(scoring, ClassScores) and scoring.says.own_words:
                by_name = by_name or scoring.says.own_words <= prediction.says.own_words
            if by_name or agrees or (rank == 0 and _may_belong(prediction, scoring, classes)):
                offers.append((not by_name, not agrees, place, rank))
    pairs: dict[SampledColumn, Scoring] = {}
    paired = set()
    for _, _, place, rank in sorted(offers):
        if predictions[rank] not in pairs and place not in paired:
            pairs[predictions[rank]] = scorings[place]
            paired.add(place)
    return pairs


def _same_model(prediction: Name, score: Name) -> bool:
    is_score = score.score > Hint.NONE or score.words[: len(prediction.words)] == prediction.words
    return is_score and bool(prediction.own_words) and prediction.own_words <= score.own_words


def _agrees(prediction: SampledColumn, scoring: Scoring, classes: int) -> bool:
    if isinstance(scoring, ClassScores):
        return scoring.agreement(prediction) > 0.99
    if not scoring.says.score:
        return scoring.is_probability and is_cut_from(prediction, scoring)
    if not is_named_score(scoring):
        return is_cut_from(prediction, scoring)
    return follows(prediction, scoring) > _AGREES or _is_confidence(prediction, scoring, classes)


def _may_belong(prediction: SampledColumn, scoring: Scoring, classes: int) -> bool:
    """With nothing for it, a score still goes with the prediction unless it bears another model's name."""
    if prediction.says.own_words and scoring.says.own_words and scoring.says.score > Hint.FAINT:
        return False
    if isinstance(scoring, ClassScores):
        return True
    return is_named_score(scoring) and (scoring.says.score == Hint.CLEAR or classes <= 2)


def _is_confidence(prediction: SampledColumn, score: SampledColumn, classes: int) -> bool:
    values, predicted = complete_rows(score, prediction)
    if looks_like_confidence(values, predicted, max(classes, len(prediction.labels))):
        return (
            classes <= 2
            or _named_confidence(prediction, score)
            or not score.says.own_words
            or _same_model(prediction.says, score.says)
        )
    if not _named_confidence(prediction, score) or not len(values):
        return False
    if resembles_confidence(values, predicted, max(classes, len(prediction.labels))):
        return True
    values = as_shares(values)
    if values.max() > 1:
        return False
    lowest = [values[predicted == code].min() for code in np.unique(predicted)]
    if len(lowest) != 2:
        return bool(min(lowest) >= 1 / max(classes, 2) - ROUNDING)
    # With a cut-off of 0.3, one class is predicted from 0.3 up and the other from 0.7 up.
    rarer = np.unique(predicted, return_counts=True)[1].min()
    is_real_score = rarer >= _ENOUGH_ROWS and separation(values, predicted) == 1
    return bool(sum(lowest) >= 1 - 2 * ROUNDING) and not is_real_score


def _named_confidence(prediction: SampledColumn, score: SampledColumn) -> bool:
    """By its own name, or by the shape of a Weka or PyCaret export."""
    words = prediction.says.words
    is_weka = score.says.words == ("prediction",) and any(without_index(n) != n for n in prediction.coded.names)
    is_pycaret = words in (("label",), ("prediction", "label")) and score.says.words == (*words[:-1], "score")
    return is_weka or is_pycaret or not CONFIDENCE.isdisjoint(score.says.words)


def _is_confidence_in_file(sample: RowSample, prediction: SampledColumn, score: SampledColumn, classes: int) -> bool:
    """The sample decides, unless it holds too few rows of one predicted class."""
    if _is_confidence(prediction, score, classes):
        return True
    counts = np.bincount(prediction.codes + 1, minlength=3)[1:]
    is_partial = len(sample.rows) < len(sample.table) and counts.min() < _ENOUGH_ROWS
    if not (is_partial and classes == 2 and score.is_probability and score.filled.min() >= 0.5):
        return False
    values = read_numbers(sample.table, score.whole).values
    predicted = code_labels([prediction.whole], sample.rules).codes()
    complete = ~np.isnan(values) & (predicted >= 0)
    return looks_like_confidence(values[complete], predicted[complete], classes)


def _model(
    sample: RowSample, prediction: SampledColumn | None, scoring: Scoring | None, classes: Sequence[str]
) -> ModelColumns:
    model = ModelColumns(predicted=prediction.name if prediction else None)
    if isinstance(scoring, ClassScores):
        return model.but(class_scores=tuple((label, c.name) for label, c in scoring.columns.items()))
    if scoring is None:
        return model
    assert prediction is not None
    # Among three classes a confidence yields no figure, so its name is evidence enough.
    by_name = len(classes) > 2 and scoring.is_probability and is_named_confidence(scoring, classes)
    is_confidence = by_name or _is_confidence_in_file(sample, prediction, scoring, len(classes))
    return model.but(score=scoring.name, is_confidence=is_confidence)
