"""Guess which column holds the true class.

The file's own declaration decides first, then a clear name, and then shared labels and agreement (Cramér's V) with
the predictions. Columns that the evidence cannot rule out are returned as "rivals", to be shown to the user.

- `name_hints.truth` rates a name: NONE, FAINT (`passenger_class`), FAIR (`diagnosis`) or CLEAR (`y_true`).
- `name_hints.own_words` are the words of a name that say nothing of its role, such as `churn` in `prob_churn`.
- Generic labels are those such as 0/1 or yes/no, which unrelated columns also share.
- Unrelated columns stay under the agreement `CHANCE`, and `STRONG` is higher.
- `sample.width` is the number of columns that could hold classes or scores. `place` is a column's position.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.data.guessing.agreement import CHANCE, STRONG, cramers_v, has_generic_labels, say_the_same, share_labels
from engine.data.guessing.class_scores import named_class_scores
from engine.data.guessing.derivable import dummy_columns
from engine.data.guessing.names import Hint
from engine.data.guessing.row_sample import FEW_VALUES, RowSample, SampledColumn
from engine.data.labels import answer_digit, are_answers, label_key
from engine.data.positive import is_negative

_FEW_CLASSES = 4
_SAME_CLASSES = 0.999  # the Cramér's V above which two columns differ only in their labels' names
_NEARLY_ALL_ROWS = 0.99
_PERIOD = re.compile(r"(19|20)\d\d[-/]\d\d([-/]\d\d)?|(\d\d?[-/.])?\d\d?[-/](19|20)\d\d")


@dataclass(frozen=True)
class TruthGuess:
    """The true column where it can be told, and the other columns that could be it."""

    truth: SampledColumn | None
    rivals: Sequence[SampledColumn] = ()
    may_be_a_check: bool = False  # `correct` could also say whether the answer was right


def choose_truth(
    sample: RowSample, predictions: Sequence[SampledColumn], scores: Sequence[SampledColumn]
) -> TruthGuess:
    """Guess the true column beside these predictions and scores.

    Of two columns that say the same in other words, the one that the model's answers match is taken.
    """
    taken = {*predictions, *scores, *dummy_columns(sample.label_columns)}
    columns = [column for column in sample.label_columns if column not in taken and not _holds_periods(column)]
    prediction = predictions[0] if predictions else None
    choice = _choose(sample, columns, predictions, scores)
    if choice.truth is None:
        return TruthGuess(None, likeliest_first(choice.rivals, prediction))
    truth = choice.truth
    recodings = [
        column for column in columns if column is not truth and column.name_hints.truth and say_the_same(column, truth)
    ]
    if prediction and not share_labels(truth, prediction):
        truth = next((recoding for recoding in recodings if share_labels(recoding, prediction)), truth)
    elif recodings and not prediction and not named_class_scores(sample, truth.classes):
        # A score is that of class 1, and only the codes say which class that is.
        truth = next((recoding for recoding in recodings if scores and recoding.numbers is not None), truth)
    rivals = [rival for rival in choice.rivals if rival not in recodings]
    return TruthGuess(truth, rivals, choice.may_be_a_check)


def likeliest_first(columns: Sequence[SampledColumn], prediction: SampledColumn | None = None) -> list[SampledColumn]:
    """Sort columns by how likely each is the true class.

    The name decides first, and then likeness to the predictions. Failing both, a class tends to stand last among
    features.
    """

    def likelihood(column: SampledColumn) -> tuple[Hint, bool, bool, float, int]:
        likeness = cramers_v(column, prediction) if prediction else 0
        is_related = likeness >= CHANCE and likeness < 1  # a perfect match is what drives the model
        place = column.place if len(columns) > 2 else -column.place
        return column.name_hints.truth, column.name_hints.names_an_event, is_related, likeness, place

    return sorted(columns, key=likelihood, reverse=True)


def _choose(
    sample: RowSample,
    columns: list[SampledColumn],
    predictions: Sequence[SampledColumn],
    scores: Sequence[SampledColumn],
) -> TruthGuess:
    """Choose among `columns` by the file's declaration, then by a clear name, and then by what stands beside them."""
    prediction = predictions[0] if predictions else None
    if declared := [column for column in columns if column.is_declared_class]:
        return _one_of(declared)
    named = [column for column in columns if column.name_hints.truth == Hint.CLEAR]
    named_in_outputs = [
        column for column in columns if _is_named_in_outputs(column, (*predictions, *scores), prediction)
    ]
    if prediction and prediction.name_hints.own_words:  # `dir_true` goes with `dir_pred`, even beside `label_true`
        named = [
            column
            for column in named_in_outputs
            if column.name_hints.truth and column.name_hints.own_words == prediction.name_hints.own_words
        ] or named
    if sure := named or named_in_outputs:
        return _one_of([column for column in sure if prediction and share_labels(column, prediction)] or sure)
    if prediction is not None:
        return _named_correct(sample, columns, prediction) or _beside_prediction(sample, columns, prediction)
    return _beside_scores(sample, columns) if scores else _without_model(sample, columns)


def _holds_periods(column: SampledColumn) -> bool:
    """Return whether a column holds dates or months, as one among new cases does, and nothing calls it the class."""
    if column.is_declared_class or column.name_hints.truth >= Hint.FAIR:
        return False
    return bool(column.coded.names) and all(map(_PERIOD.fullmatch, column.coded.names))


def _is_named_in_outputs(
    column: SampledColumn, outputs: Sequence[SampledColumn], prediction: SampledColumn | None
) -> bool:
    """Return whether a model's column is named after this one, as `prob_churn` is after `churn`."""
    words = column.name_hints.own_words
    if not any(len(word) > 2 for word in words) or column.name_hints.prediction:
        return False
    if prediction is not None:
        return words <= prediction.name_hints.own_words
    return any(words == output.name_hints.own_words and output.is_probability for output in outputs)


def _named_correct(sample: RowSample, columns: list[SampledColumn], prediction: SampledColumn) -> TruthGuess | None:
    """Return the column named `correct` as the truth, or None if it only says whether each answer was right.

    Labels other than yes and no make it the truth. With yes and no, it must spell them as the prediction does, and no
    other column may be named as the truth or be the one that it checks the prediction against. Even then it is flagged
    as doubtful, unless the file is OpenML's (it has `row_id`) or it mostly says no where the prediction does.
    """
    correct = next((column for column in sample.considered if column.name_hints.says_only_correct), None)
    if correct is None or not correct.holds_labels or not share_labels(correct, prediction):
        return None
    if not are_answers(correct.labels):
        return TruthGuess(correct)
    is_spelt_alike = not set(map(label_key, correct.coded.names)).isdisjoint(map(label_key, prediction.coded.names))
    if not is_spelt_alike or any(
        column.name_hints.truth >= Hint.FAIR or _is_checked(column, prediction, correct) for column in columns
    ):
        return None
    is_openml = any(column.name_hints.words == ("row", "id") for column in sample.columns)
    # As a check, it would say that the answer "no" is wrong more often than right.
    answered_no = _digits(prediction) == "0"
    is_truth = answered_no.any() and np.mean(_digits(correct)[answered_no] == "0") > 0.5
    return TruthGuess(correct, may_be_a_check=not (is_openml or is_truth))


def _is_checked(column: SampledColumn, prediction: SampledColumn, check: SampledColumn) -> bool:
    """Return whether `check` says yes just where the prediction equals this column."""
    return bool(np.mean((_digits(column) == _digits(prediction)) == (_digits(check) == "1")) > _NEARLY_ALL_ROWS)


def _digits(column: SampledColumn) -> np.ndarray:
    """Return each row's label, with yes and no as 1 and 0."""
    # A missing label has the code -1, which picks the empty text at the end.
    return np.array([*(answer_digit(key) or key for key in column.coded.keys), ""])[column.codes]


def _one_of(columns: Sequence[SampledColumn]) -> TruthGuess:
    """Return the first column as the truth if all say the same in other words, and else return them as rivals."""
    if columns and all(cramers_v(columns[0], other) > _SAME_CLASSES for other in columns[1:]):
        return TruthGuess(columns[0])
    return TruthGuess(None, columns)


def _best_named(columns: Sequence[SampledColumn], least: Hint) -> list[SampledColumn]:
    """Return the columns whose names suggest the truth most strongly, and at least as strongly as `least`."""
    best = max([least, *(column.name_hints.truth for column in columns)])
    named = [column for column in columns if column.name_hints.truth == best]
    return [column for column in named if best == Hint.FAINT and column.name_hints.names_an_event] or named


def _beside_prediction(sample: RowSample, columns: list[SampledColumn], prediction: SampledColumn) -> TruthGuess:
    """Choose the truth by its name, by the labels that it shares with the prediction, or by their agreement.

    The first of these that applies decides:

    1. Columns that share the prediction's labels and have at least a fair name.
    2. If the labels are not generic, the columns that share the most of them.
    3. Agreement, among the columns that share labels, or have as many labels and a hint in their name.
    4. Any column with at least a fair name or, in a table of up to three columns, one that agrees strongly.
    """
    sharing = [column for column in columns if share_labels(column, prediction)]
    if named := _best_named(sharing, Hint.FAIR):
        return _one_of(named)
    sharing = [column for column in sharing if column.name_hints.prediction < Hint.FAIR] or sharing
    if sharing and not has_generic_labels(prediction):
        most = max(len(column.labels & prediction.labels) for column in sharing)
        closest = [column for column in sharing if len(column.labels & prediction.labels) == most]
        return _one_of(_best_named(closest, Hint.NONE))
    alike = [column for column in columns if column not in sharing and len(column.labels) == len(prediction.labels)]
    if pool := sharing + [column for column in alike if column.name_hints.truth]:
        return _by_agreement(pool, prediction)
    named = _best_named(columns, Hint.FAIR)
    close = [column for column in alike if cramers_v(column, prediction) >= STRONG]
    if named or (close and sample.width <= 3):  # among new cases' features, it may be the sex that drives the model
        return _one_of(named or close)
    return TruthGuess(None, close or alike)


def _by_agreement(pool: list[SampledColumn], prediction: SampledColumn) -> TruthGuess:
    """Choose the truth among the columns that agree with the prediction.

    Among yes/no columns a feature can match the predictions best, so that alone is never enough. The winner must have
    the single best name, be the only one above chance, or both agree best and stand just before the prediction. Columns
    above chance with more than half its agreement remain rivals.
    """
    strength = {column: cramers_v(column, prediction) for column in pool}
    pool = sorted(pool, key=lambda column: -strength[column])
    related = [column for column in pool if strength[column] >= CHANCE]
    neighbours = [column for column in pool if column.place == prediction.place - 1]
    if len(pool) == 1:
        is_plausible = related or neighbours or pool[0].name_hints.truth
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
    """Choose the truth in a table with scores and no prediction: by the scores' names, its own, or as the only one."""
    candidates = [column for column in columns if len(column.labels) <= FEW_VALUES or column.name_hints.truth]
    with_specific_labels = [column for column in candidates if not has_generic_labels(column)]
    if scored := [
        column for column in with_specific_labels[:FEW_VALUES] if named_class_scores(sample, column.coded.names)
    ]:
        return _one_of(_best_named(scored, Hint.NONE))
    two_classes = [column for column in candidates if len(column.labels) == 2]
    if named := _best_named(candidates, Hint.FAIR) or _best_named(two_classes, Hint.FAINT):
        return _one_of(named)
    pool = two_classes or candidates
    # In a list of new cases and their scores, the only two-valued column may be the sex.
    is_plausible = len(pool) == 1 and (sample.width == 2 or has_generic_labels(pool[0]) or _has_negative_label(pool[0]))
    return TruthGuess(pool[0]) if is_plausible else TruthGuess(None, pool)


def _without_model(sample: RowSample, columns: list[SampledColumn]) -> TruthGuess:
    """Choose the truth in a table with no evident prediction or score.

    In order: a column with at least a fair name; a two-class column named for an event, such as `churn`; the better
    named of columns that look like a truth and its prediction; the only two-class column among measurements.
    """
    if named := _best_named(columns, Hint.FAIR):
        return _one_of(named)
    few = [column for column in columns if len(column.labels) <= FEW_VALUES]
    events = [column for column in few if column.name_hints.names_an_event and len(column.labels) == 2]
    if events and (len(events) == 1 or events[-1] is columns[-1]):
        return TruthGuess(events[-1])
    paired = [one for one in few if any(other is not one and _look_paired(sample, one, other) for other in few)]
    if paired:
        named = _best_named(paired, Hint.FAINT)
        if len(named) == 1:
            return TruthGuess(named[0])
        return TruthGuess(None, [*paired, *(column for column in few if _may_judge(column, paired))])
    two_classes = [column for column in few if len(column.labels) == 2]
    is_plain = len(two_classes) == 1 and (sample.width == 2 or _are_markers_beside(sample, two_classes[0]))
    return TruthGuess(two_classes[0] if is_plain else None)


def _may_judge(column: SampledColumn, twins: Sequence[SampledColumn]) -> bool:
    """Return whether a column may be the truth in other words, as a biopsy is beside two kits that say "reactive"."""
    return column not in twins and all(
        len(column.labels) == len(twin.labels) and cramers_v(column, twin) >= STRONG for twin in twins
    )


def _are_markers_beside(sample: RowSample, column: SampledColumn) -> bool:
    """Return whether the table is one of measurements, with no other column where a class usually stands."""
    others = [other for other in sample.label_columns if other is not column and len(other.labels) > 1]
    categories = [other for other in others if other.numbers is None and not other.is_graded]
    last = max((*sample.label_columns, *sample.number_columns), key=lambda other: other.place)
    may_be_the_class = last in categories or (last in others and len(last.labels) <= _FEW_CLASSES)
    return len(sample.number_columns) > len(categories) and not may_be_the_class


def _look_paired(sample: RowSample, one: SampledColumn, other: SampledColumn) -> bool:
    """Return whether two columns are a truth and a prediction, and not two features that both say low or high."""
    if not share_labels(one, other):
        return False
    if len(sample.label_columns) == 2 and sample.width <= 3:
        return True
    return one.labels == other.labels and not has_generic_labels(one) and cramers_v(one, other) >= STRONG


def _has_negative_label(column: SampledColumn) -> bool:
    """Return whether one of a column's labels is a word such as "no" or "healthy"."""
    return any(map(is_negative, column.labels))
