"""Which column holds the true class."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.data.guessing.agreement import CHANCE, STRONG, association, has_common_labels, say_the_same, share_labels
from engine.data.guessing.class_scores import named_class_scores
from engine.data.guessing.derivable import dummies
from engine.data.guessing.names import Hint
from engine.data.guessing.row_sample import FEW_VALUES, RowSample, SampledColumn
from engine.data.labels import answer_digit, are_answers, label_key
from engine.data.positive import is_negative

_FEW_CLASSES = 4


@dataclass(frozen=True)
class TruthGuess:
    """The truth, where it can be told, and the other columns that could be it."""

    truth: SampledColumn | None
    rivals: Sequence[SampledColumn] = ()
    may_be_a_check: bool = False  # `correct` could also say whether the answer was right


def choose_truth(
    sample: RowSample, predictions: Sequence[SampledColumn], scores: Sequence[SampledColumn]
) -> TruthGuess:
    taken = {*predictions, *scores, *dummies(sample.label_columns)}
    columns = [column for column in sample.label_columns if column not in taken]
    prediction = predictions[0] if predictions else None
    choice = _choose(sample, columns, predictions, scores)
    if choice.truth is None:
        return TruthGuess(None, likeliest_first(choice.rivals, prediction))
    truth = choice.truth
    twins = [c for c in columns if c is not truth and c.says.truth and say_the_same(c, truth)]
    if prediction and not share_labels(truth, prediction):
        truth = next((twin for twin in twins if share_labels(twin, prediction)), truth)
    elif twins and not prediction and not named_class_scores(sample, truth.classes):
        # A score is that of class 1, and only the codes say which class that is.
        truth = next((twin for twin in twins if scores and twin.numbers is not None), truth)
    rivals = [rival for rival in choice.rivals if rival not in twins]
    return TruthGuess(truth, rivals, choice.may_be_a_check)


def likeliest_first(columns: Sequence[SampledColumn], prediction: SampledColumn | None = None) -> list[SampledColumn]:
    """By name, then by likeness to the predictions. Failing both, a class tends to stand last among features."""

    def likelihood(column: SampledColumn) -> tuple[Hint, bool, bool, float, int]:
        likeness = association(column, prediction) if prediction else 0
        is_related = likeness >= CHANCE and likeness < 1  # a perfect match is what drives the model
        place = column.place if len(columns) > 2 else -column.place
        return column.says.truth, column.says.names_an_event, is_related, likeness, place

    return sorted(columns, key=likelihood, reverse=True)


def _choose(
    sample: RowSample,
    columns: list[SampledColumn],
    predictions: Sequence[SampledColumn],
    scores: Sequence[SampledColumn],
) -> TruthGuess:
    prediction = predictions[0] if predictions else None
    if declared := [column for column in columns if column.is_declared_class]:
        return _one_of(declared)
    named = [column for column in columns if column.says.truth == Hint.CLEAR]
    cited = [column for column in columns if _is_cited(column, (*predictions, *scores), prediction)]
    if prediction and prediction.says.own_words:  # `dir_true` goes with `dir_pred`, even beside `label_true`
        named = [c for c in cited if c.says.truth and c.says.own_words == prediction.says.own_words] or named
    if sure := named or cited:
        return _one_of([c for c in sure if prediction and share_labels(c, prediction)] or sure)
    if prediction is not None:
        return _named_correct(sample, columns, prediction) or _beside_prediction(sample, columns, prediction)
    return _beside_scores(sample, columns) if scores else _alone(sample, columns)


def _is_cited(column: SampledColumn, outputs: Sequence[SampledColumn], prediction: SampledColumn | None) -> bool:
    """`Prediction (churn)` and `prob_churn` say what was predicted."""
    words = column.says.own_words
    if not any(len(word) > 2 for word in words) or column.says.prediction:
        return False
    if prediction is not None:
        return words <= prediction.says.own_words
    return any(words == output.says.own_words and output.is_probability for output in outputs)


def _named_correct(sample: RowSample, columns: list[SampledColumn], prediction: SampledColumn) -> TruthGuess | None:
    correct = next((column for column in sample.considered if column.says.says_only_correct), None)
    if correct is None or not correct.holds_labels or not share_labels(correct, prediction):
        return None
    if not are_answers(correct.labels):
        return TruthGuess(correct)
    is_spelt_alike = not set(map(label_key, correct.coded.names)).isdisjoint(map(label_key, prediction.coded.names))
    if not is_spelt_alike or any(c.says.truth >= Hint.FAIR or _is_checked(c, prediction, correct) for c in columns):
        return None
    is_openml = any(column.says.words == ("row", "id") for column in sample.columns)
    # As a check, it would say that the answer "no" is wrong more often than right.
    answered_no = _digits(prediction) == "0"
    is_truth = answered_no.any() and np.mean(_digits(correct)[answered_no] == "0") > 0.5
    return TruthGuess(correct, may_be_a_check=not (is_openml or is_truth))


def _is_checked(column: SampledColumn, prediction: SampledColumn, check: SampledColumn) -> bool:
    return bool(np.mean((_digits(column) == _digits(prediction)) == (_digits(check) == "1")) > 0.99)


def _digits(column: SampledColumn) -> np.ndarray:
    """Return each row's label, with yes and no as 1 and 0."""
    return np.array([*(answer_digit(key) or key for key in column.coded.keys), ""])[column.codes]


def _one_of(columns: Sequence[SampledColumn]) -> TruthGuess:
    """Several columns that say the same in other words are no coin toss."""
    if columns and all(association(columns[0], other) > 0.999 for other in columns[1:]):
        return TruthGuess(columns[0])
    return TruthGuess(None, columns)


def _best_named(columns: Sequence[SampledColumn], least: Hint) -> list[SampledColumn]:
    best = max([least, *(column.says.truth for column in columns)])
    named = [column for column in columns if column.says.truth == best]
    return [column for column in named if best == Hint.FAINT and column.says.names_an_event] or named


def _beside_prediction(sample: RowSample, columns: list[SampledColumn], prediction: SampledColumn) -> TruthGuess:
    sharing = [column for column in columns if share_labels(column, prediction)]
    if named := _best_named(sharing, Hint.FAIR):
        return _one_of(named)
    sharing = [column for column in sharing if column.says.prediction < Hint.FAIR] or sharing
    if sharing and not has_common_labels(prediction):
        most = max(len(column.labels & prediction.labels) for column in sharing)
        closest = [column for column in sharing if len(column.labels & prediction.labels) == most]
        return _one_of(_best_named(closest, Hint.NONE))
    alike = [c for c in columns if c not in sharing and len(c.labels) == len(prediction.labels)]
    if pool := sharing + [column for column in alike if column.says.truth]:
        return _by_agreement(pool, prediction)
    named = _best_named(columns, Hint.FAIR)
    close = [column for column in alike if association(column, prediction) >= STRONG]
    if named or (close and sample.width <= 3):  # among new cases' features, it may be the sex that drives the model
        return _one_of(named or close)
    return TruthGuess(None, close or alike)


def _by_agreement(pool: list[SampledColumn], prediction: SampledColumn) -> TruthGuess:
    """Among yes/no columns a feature can match the predictions best, so that alone is never enough."""
    strength = {column: association(column, prediction) for column in pool}
    pool = sorted(pool, key=lambda column: -strength[column])
    related = [column for column in pool if strength[column] >= CHANCE]
    neighbours = [column for column in pool if column.place == prediction.place - 1]
    if len(pool) == 1:
        is_plausible = related or neighbours or pool[0].says.truth
        return TruthGuess(pool[0]) if is_plausible else TruthGuess(None, pool)
    if len(named := _best_named(related or pool, Hint.FAINT)) == 1:
        truth = named[0]
    elif len(related) == 1 or (related and related[0] in neighbours):
        truth = related[0]
    else:
        return TruthGuess(None, related or pool)
    return TruthGuess(
        truth,
        [column for column in related if strength[column] > strength[truth] / 2 and column is not truth],
    )


def _beside_scores(sample: RowSample, columns: list[SampledColumn]) -> TruthGuess:
    few = [column for column in columns if len(column.labels) <= FEW_VALUES or column.says.truth]
    wordy = [column for column in few if not has_common_labels(column)]
    if scored := [column for column in wordy[:FEW_VALUES] if named_class_scores(sample, column.coded.names)]:
        return _one_of(_best_named(scored, Hint.NONE))
    two_classes = [column for column in few if len(column.labels) == 2]
    if named := _best_named(few, Hint.FAIR) or _best_named(two_classes, Hint.FAINT):
        return _one_of(named)
    pool = two_classes or few
    # In a list of new cases and their scores, the only two-valued column may be the sex.
    is_plausible = len(pool) == 1 and (sample.width == 2 or has_common_labels(pool[0]) or _is_verdict(pool[0]))
    return TruthGuess(pool[0]) if is_plausible else TruthGuess(None, pool)


def _alone(sample: RowSample, columns: list[SampledColumn]) -> TruthGuess:
    if named := _best_named(columns, Hint.FAIR):
        return _one_of(named)
    few = [column for column in columns if len(column.labels) <= FEW_VALUES]
    events = [column for column in few if column.says.names_an_event and len(column.labels) == 2]
    if events and (len(events) == 1 or events[-1] is columns[-1]):
        return TruthGuess(events[-1])
    twins = [one for one in few if any(other is not one and _look_paired(sample, one, other) for other in few)]
    if twins:
        named = _best_named(twins, Hint.FAINT)
        return TruthGuess(named[0]) if len(named) == 1 else TruthGuess(None, twins)
    two_classes = [column for column in few if len(column.labels) == 2]
    is_plain = len(two_classes) == 1 and (sample.width == 2 or _are_markers_beside(sample, two_classes[0]))
    return TruthGuess(two_classes[0] if is_plain else None)


def _are_markers_beside(sample: RowSample, column: SampledColumn) -> bool:
    """Return whether the table is one of measurements, with no other column where a class usually stands."""
    others = [other for other in sample.label_columns if other is not column and len(other.labels) > 1]
    categories = [other for other in others if other.numbers is None and not other.is_graded]
    last = max((*sample.label_columns, *sample.number_columns), key=lambda other: other.place)
    may_be_the_class = last in categories or (last in others and len(last.labels) <= _FEW_CLASSES)
    return len(sample.number_columns) > len(categories) and not may_be_the_class


def _look_paired(sample: RowSample, one: SampledColumn, other: SampledColumn) -> bool:
    """A truth and a prediction, rather than two features that both say low, medium or high."""
    if not share_labels(one, other):
        return False
    if len(sample.label_columns) == 2 and sample.width <= 3:
        return True
    return one.labels == other.labels and not has_common_labels(one) and association(one, other) >= STRONG


def _is_verdict(column: SampledColumn) -> bool:
    return any(map(is_negative, column.labels))
