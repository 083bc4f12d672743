"""Find a table's models: pair each column of predicted classes with its scores, then use the scores left over.

For example, the columns `actual, pred_rf, rf_proba, svm_score, age` hold two models, (`pred_rf`, `rf_proba`) and
(`svm_score`), and the marker `age`. The guess of a table's set-up takes the first model and offers the others.

- A family is a set of columns with one score for each class. A "scoring" is a family or a single score column.
- A confidence is the probability of whichever class was predicted, as opposed to that of one fixed class.
- A marker is a column of numbers that is not named as a score.
- `name_hints.score` rates a name as a score's: NONE, FAINT (`credit_score`), FAIR (`svm`) or CLEAR (`probability`).
- `name_hints.own_words` are the words of a name that identify the model, such as `rf` in `pred_rf`.
- `cutoff_fit` and `separation` measure, from 0 to 1, how well a cut-off on a score reproduces the predicted classes.
  `is_cut_from` means that it does so almost exactly.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from engine.data.guessing.agreement import complete_rows, cutoff_fit, is_cut_from, rank_correlation, share_labels
from engine.data.guessing.case_roles import role_by_name
from engine.data.guessing.class_scores import (
    ClassScores,
    in_sorted_order,
    named_class_scores,
    numbered_class_scores,
    numbered_families,
)
from engine.data.guessing.confidence import ROUNDING, as_shares, looks_like_confidence, resembles_confidence, separation
from engine.data.guessing.names import CONFIDENCE, Hint, NameHints
from engine.data.guessing.row_sample import RowSample, SampledColumn
from engine.data.labels import are_answers, code_labels
from engine.data.numbers import read_numbers
from engine.data.positive import without_index, words_of
from engine.settings import ModelColumns

Scoring = SampledColumn | ClassScores
_AGREES = 0.9  # the `cutoff_fit` above which a prediction is taken to come from a score
_FAMILY_AGREES = 0.99  # the same for a family: the share of rows whose predicted class has the highest score
_SAME_RANKS = 0.99  # the size of rank correlation above which two columns are one score on two scales
_ENOUGH_ROWS = 30  # of the rarer predicted class, for a cut-off that fits to be no accident


@dataclass(frozen=True)
class FoundModels:
    """The models that a table evidently holds, and its other columns that could be taken as scores."""

    evident: list[ModelColumns]
    markers: list[SampledColumn]  # other columns of numbers: measurements, or a model's inputs
    numbered: ClassScores | None = None  # scores that go by number, with no predictions to say which is whose
    confidences: Sequence[SampledColumn] = ()  # named so, but with no prediction that they are the confidence in


def find_models(
    sample: RowSample, truth: SampledColumn | None, predictions: Sequence[SampledColumn], used: Collection[str] = ()
) -> FoundModels:
    """Pair each prediction with its scores, and make models of the scores left over. The likeliest comes first.

    Columns named in `used` are left out.
    """
    predictions = [column for column in predictions if column.name not in used]
    labelled = truth or next(iter(predictions), None)
    classes = labelled.classes if labelled else ()
    families = _class_scores(sample, truth, classes, predictions)
    numbered = []
    if truth and not families:
        numbered = _unplaced_scores(sample, len(classes), predictions)
        families = [in_sorted_order(family, truth) for family in numbered]
    scorings = _unused_scorings(sample, truth, predictions, families, used)

    pairs = _pair(predictions, scorings, len(classes))
    evident = [_model(sample, column, pairs.get(column), classes) for column in predictions]
    unpaired = [scoring for scoring in scorings if all(scoring is not paired for paired in pairs.values())]
    evident += [_model(sample, None, family, classes) for family in unpaired if isinstance(family, ClassScores)]
    scores, markers, confidences = _sort_lone_columns(unpaired, classes)
    evident += [ModelColumns(score=column.name) for column in scores]
    return FoundModels(evident, markers, next(iter(numbered), None), confidences)


def _unused_scorings(
    sample: RowSample,
    truth: SampledColumn | None,
    predictions: Sequence[SampledColumn],
    families: Sequence[ClassScores],
    used: Collection[str],
) -> list[Scoring]:
    """Return the unused families, and then each other column that could be a score, the likeliest first."""
    in_families = {column for family in families for column in family.columns.values()}
    taken = {truth, *predictions, *in_families}
    columns = list(sample.number_columns)
    if truth:
        # One of a set that adds up to 1 is some class's share, and says nothing alone.
        taken.update(*(shares for shares in sample.summing_sets if in_families.isdisjoint(shares)))
        columns += [
            column for column in sample.label_columns if is_graded_score(column, truth) and not column.could_score
        ]
    columns = [column for column in columns if column not in taken and column.name not in used]
    columns.sort(key=_likelihood, reverse=True)
    unused_families = [
        family for family in families if all(column.name not in used for column in family.columns.values())
    ]
    return [*unused_families, *columns]


def _sort_lone_columns(
    unpaired: Sequence[Scoring], classes: Sequence[str]
) -> tuple[list[SampledColumn], list[SampledColumn], list[SampledColumn]]:
    """Divide the single columns that go with no prediction into scores, markers and confidences."""
    columns = [column for column in unpaired if isinstance(column, SampledColumn)]
    confidences = [column for column in columns if is_named_confidence(column, classes)]
    others = [column for column in columns if column not in confidences]
    markers = [column for column in others if not is_named_score(column) and role_by_name(column.name) != "subject"]
    return _lone_scores(others), markers, confidences


def _unplaced_scores(sample: RowSample, classes: int, predictions: Sequence[SampledColumn]) -> list[ClassScores]:
    """Return the families that add up to 1 but do not say which column is for which class.

    Features may add up to 1 too, so a family must be named like scores or be all that the table has left.
    """
    has_no_other_columns = sample.width <= classes + 1 + len(predictions)
    return [
        family
        for family in numbered_families(sample, classes)
        if family.sums_to_one
        and (has_no_other_columns or any(column.name_hints.score for column in family.columns.values()))
    ]


def _lone_scores(columns: Sequence[SampledColumn]) -> list[SampledColumn]:
    """Return the columns that are named as scores.

    If the first is in points that fall as some probability rises, as a credit score does, that probability is put
    before it. Beside points whose median is above 100, a column from 0 to 100 counts as a probability in percent.
    """
    scores = [column for column in columns if is_named_score(column)]
    if not scores or scores[0].is_probability or len(scores[0].filled) < _ENOUGH_ROWS:
        return scores
    allows_percentages = np.median(scores[0].filled) > 100
    for column in columns:
        is_percentage = (
            allows_percentages and len(column.filled) and 0 <= column.filled.min() <= column.filled.max() <= 100
        )
        is_risk = column.is_probability or is_percentage
        if is_risk and rank_correlation(column, scores[0]) < -_SAME_RANKS:
            return [column, *(score for score in scores if score is not column)]
    return scores


def is_named_confidence(column: SampledColumn, classes: Sequence[str]) -> bool:
    """Return whether a column is named as the confidence in the predicted class.

    `confidence` is, but `confidence(yes)` is the score of one class.
    """
    words = set(column.name_hints.words)
    if CONFIDENCE.isdisjoint(words) or not is_named_score(column):
        return False
    return not any(set(words_of(without_index(label))) <= words for label in classes if words_of(label))


def is_graded_score(column: SampledColumn, truth: SampledColumn) -> bool:
    """Return whether a column holds grades that could score a true column of two classes."""
    return len(truth.labels) == 2 and column.is_graded


def is_named_score(column: SampledColumn) -> bool:
    """Return whether a column's name makes it a score.

    `credit_score` and `P` are as likely to be a model's inputs, unless they hold probabilities.
    """
    hints = column.name_hints
    if hints.score == Hint.FAIR and (hints.names_a_method or hints.words == ("s",)):
        return True
    return hints.score == Hint.CLEAR or (hints.score > Hint.NONE and column.is_probability)


def _likelihood(column: SampledColumn) -> tuple[bool, bool, Hint, bool, bool]:
    """Return a sort key that is highest for the column most likely to be a score."""
    # Of `proba_0` and `proba_1`, the second is the one for the class that is looked for.
    not_of_zero = column.name_hints.words[-1:] != ("0",)
    return is_named_score(column), column.is_probability, column.name_hints.score, column.has_fractions, not_of_zero


def _class_scores(
    sample: RowSample, truth: SampledColumn | None, classes: Sequence[str], predictions: Sequence[SampledColumn]
) -> list[ClassScores]:
    """Return the families, from the first of these searches that finds any.

    1. Columns named after the true and the predicted classes together, if the first prediction has extra classes.
    2. Columns named after `classes`.
    3. Columns named after the predicted classes, if both columns say yes and no, perhaps in different words.
    4. Numbered columns, whose classes are worked out from each prediction.
    """
    first = next(iter(predictions), None)
    families = []
    if truth and first and share_labels(truth, first) and not first.labels <= truth.labels and first.classes:
        families = named_class_scores(sample, code_labels([truth.full_column, first.full_column], sample.rules).names)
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
    """Give each prediction at most one score or family. A shared name counts first, then agreement, then order.

    Every plausible pair is listed, and pairs are then taken greedily, the best first. Only the first prediction may
    take a score for which neither name nor agreement speaks.
    """
    offers = []
    for rank, prediction in enumerate(predictions):
        for place, scoring in enumerate(scorings):
            by_name = _same_model(prediction.name_hints, scoring.name_hints)
            agrees = _agrees(prediction, scoring, classes)
            if agrees and isinstance(scoring, ClassScores) and scoring.name_hints.own_words:
                by_name = by_name or scoring.name_hints.own_words <= prediction.name_hints.own_words
            if by_name or agrees or (rank == 0 and _may_belong(prediction, scoring, classes)):
                offers.append((not by_name, not agrees, place, rank))
    pairs: dict[SampledColumn, Scoring] = {}
    paired = set()
    for _, _, place, rank in sorted(offers):
        if predictions[rank] not in pairs and place not in paired:
            pairs[predictions[rank]] = scorings[place]
            paired.add(place)
    return pairs


def _same_model(prediction: NameHints, score: NameHints) -> bool:
    """Return whether a score's name has the words that tell the prediction's model, as `rf_proba` has of `pred_rf`."""
    is_score = score.score > Hint.NONE or score.words[: len(prediction.words)] == prediction.words
    return is_score and bool(prediction.own_words) and prediction.own_words <= score.own_words


def _agrees(prediction: SampledColumn, scoring: Scoring, classes: int) -> bool:
    """Return whether the scores give the prediction's answers, or are the confidence in them."""
    if isinstance(scoring, ClassScores):
        return scoring.agreement(prediction) > _FAMILY_AGREES
    if not scoring.name_hints.score:
        return scoring.is_probability and is_cut_from(prediction, scoring)
    if not is_named_score(scoring):
        return is_cut_from(prediction, scoring)
    return cutoff_fit(prediction, scoring) > _AGREES or _is_confidence(prediction, scoring, classes)


def _may_belong(prediction: SampledColumn, scoring: Scoring, classes: int) -> bool:
    """Return whether a score could be the prediction's.

    This is the fallback when neither name nor agreement links them. They must not name two different models. Then any
    family will do, and so will a column named as a score, though among three or more classes only with a clear name.
    """
    if prediction.name_hints.own_words and scoring.name_hints.own_words and scoring.name_hints.score > Hint.FAINT:
        return False
    if isinstance(scoring, ClassScores):
        return True
    return is_named_score(scoring) and (scoring.name_hints.score == Hint.CLEAR or classes <= 2)


def _is_confidence(prediction: SampledColumn, score: SampledColumn, classes: int) -> bool:
    """Return whether, in the sample, a score is the confidence in whichever class was predicted.

    Values that look like a confidence are enough, unless there are three or more classes and the name points to
    something else. A column whose name or export format marks it as a confidence is held to looser tests.
    """
    values, predicted = complete_rows(score, prediction)
    if looks_like_confidence(values, predicted, max(classes, len(prediction.labels))):
        return (
            classes <= 2
            or _is_exported_as_confidence(prediction, score)
            or not score.name_hints.own_words
            or _same_model(prediction.name_hints, score.name_hints)
        )
    if not _is_exported_as_confidence(prediction, score) or not len(values):
        return False
    if resembles_confidence(values, predicted, max(classes, len(prediction.labels))):
        return True
    values = as_shares(values)
    if values.max() > 1:
        return False
    lowest_by_class = [values[predicted == code].min() for code in np.unique(predicted)]
    if len(lowest_by_class) != 2:
        return bool(min(lowest_by_class) >= 1 / max(classes, 2) - ROUNDING)
    # With a cut-off of 0.3, one class is predicted from a confidence of 0.3 up and the other from 0.7 up.
    # So the two lowest confidences add up to at least 1, whatever the cut-off.
    rows_of_rarer_class = np.unique(predicted, return_counts=True)[1].min()
    is_real_score = rows_of_rarer_class >= _ENOUGH_ROWS and separation(values, predicted) == 1
    return bool(sum(lowest_by_class) >= 1 - 2 * ROUNDING) and not is_real_score


def _is_exported_as_confidence(prediction: SampledColumn, score: SampledColumn) -> bool:
    """Return whether a score is a confidence by its own name, or by the shape of a Weka or PyCaret export.

    Weka calls it `prediction`, beside labels such as `2:yes`. PyCaret writes `Label` and `Score`, or `prediction_label`
    and `prediction_score`.
    """
    words = prediction.name_hints.words
    is_weka = score.name_hints.words == ("prediction",) and any(without_index(n) != n for n in prediction.coded.names)
    is_pycaret = words in (("label",), ("prediction", "label")) and score.name_hints.words == (*words[:-1], "score")
    return is_weka or is_pycaret or not CONFIDENCE.isdisjoint(score.name_hints.words)


def _is_confidence_in_file(sample: RowSample, prediction: SampledColumn, score: SampledColumn, classes: int) -> bool:
    """Return whether a score is a confidence. The sample decides, unless it has too few of one answer."""
    if _is_confidence(prediction, score, classes):
        return True
    counts = np.bincount(prediction.codes + 1, minlength=3)[1:]  # rows of each predicted class; -1 is missing
    is_partial = len(sample.rows) < len(sample.table) and counts.min() < _ENOUGH_ROWS
    if not (is_partial and classes == 2 and score.is_probability and score.filled.min() >= 0.5):
        return False
    values = read_numbers(sample.table, score.full_column).values
    predicted = code_labels([prediction.full_column], sample.rules).codes()
    complete = ~np.isnan(values) & (predicted >= 0)
    return looks_like_confidence(values[complete], predicted[complete], classes)


def _model(
    sample: RowSample, prediction: SampledColumn | None, scoring: Scoring | None, classes: Sequence[str]
) -> ModelColumns:
    """Return the model of a prediction, a family of scores, or a prediction with its scores."""
    model = ModelColumns(predicted=prediction.name if prediction else None)
    if isinstance(scoring, ClassScores):
        return model.but(class_scores=tuple((label, column.name) for label, column in scoring.columns.items()))
    if scoring is None:
        return model
    assert prediction is not None
    # Among three classes a confidence yields no figure, so its name is evidence enough.
    by_name = len(classes) > 2 and scoring.is_probability and is_named_confidence(scoring, classes)
    is_confidence = by_name or _is_confidence_in_file(sample, prediction, scoring, len(classes))
    return model.but(score=scoring.name, is_confidence=is_confidence)
