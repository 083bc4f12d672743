"""Which columns of labels came out of a model."""

from engine.data.guessing.agreement import (
    CHANCE,
    STRONG,
    association,
    has_common_labels,
    is_cut_from,
    say_the_same,
    share_labels,
)
from engine.data.guessing.class_scores import named_class_scores, numbered_class_scores
from engine.data.guessing.confidence import ROUNDING
from engine.data.guessing.models import is_graded_score
from engine.data.guessing.names import Hint
from engine.data.guessing.row_sample import FEW_VALUES, RowSample, SampledColumn
from engine.data.labels import are_answers

_MOST_PREDICTIONS = 30


def evident_predictions(sample: RowSample) -> list[SampledColumn]:
    """Those that can be told before the truth is known, the clearest first."""
    columns = [
        column for column in sample.label_columns if column.says.truth < Hint.CLEAR and not column.is_declared_class
    ]
    # Orange names a prediction after its model, and each probability `Model (class)`.
    stems = {column.name.rpartition(" (")[0] for column in sample.candidates if column.numbers is not None}
    named = [column for column in columns if column.says.prediction == Hint.CLEAR or column.name in stems]
    named = [column for column in named if not _is_quantity(sample, column)]
    named.sort(key=lambda column: column.numbers is not None)  # Weka's `prediction` may be all ones
    found = (
        named
        or [column for column in columns if _is_named_for_a_model(sample, column)]
        or [column for column in columns if _made_from_scores(sample, column)]
    )
    return found[:_MOST_PREDICTIONS]


def predictions_of(sample: RowSample, truth: SampledColumn) -> list[SampledColumn]:
    """The clearest first, then in the file's order: the guess never shops for the best result."""
    labelled = [c for c in sample.label_columns if c is not truth and not is_graded_score(c, truth)]
    evident = [column for column in evident_predictions(sample) if column in labelled]
    others = [column for column in labelled if column not in evident]
    others = [c for c in others if c.says.prediction or not (c.says.truth and say_the_same(c, truth))]
    sharing = [column for column in evident if share_labels(column, truth)]
    recoded = [column for column in evident if column not in sharing and _could_recode(column, truth)]
    if not sharing:  # an answer that never varies is still the answer, in whatever code
        recoded = recoded or [column for column in evident if len(column.labels) == 1]
    likely = [column for column in others if _predicts(sample, column, truth)]
    likely.sort(key=lambda column: -column.says.prediction)
    if sharing:  # beside a plain prediction, a column with only some of the classes is a feature
        likely = [column for column in likely if column.says.prediction or column.labels >= sharing[0].labels]
    found = sharing + recoded + likely
    return (found or _only_other_labels(sample, others, truth))[:_MOST_PREDICTIONS]


def _twins(sample: RowSample, column: SampledColumn) -> list[SampledColumn]:
    return [other for other in sample.label_columns if other is not column and share_labels(column, other)]


def _is_quantity(sample: RowSample, column: SampledColumn) -> bool:
    """`estimated_salary`, or a `prediction` from 0 to 100."""
    if column.numbers is None or len(column.labels) <= FEW_VALUES:
        return False
    return not any(twin.says.truth for twin in _twins(sample, column))


def _is_named_for_a_model(sample: RowSample, column: SampledColumn) -> bool:
    if column.says.prediction != Hint.FAIR or _is_quantity(sample, column):
        return False
    twins = _twins(sample, column)
    if column.says.names_a_method or sample.width == 2 or not has_common_labels(column):
        return bool(twins)
    return any(twin.says.truth >= Hint.FAIR for twin in twins)


def _made_from_scores(sample: RowSample, column: SampledColumn) -> bool:
    """Scores settle a prediction in every row, as they hardly ever settle the truth."""
    if _is_label_beside_its_confidence(sample, column):
        alike = (other for other in sample.label_columns if other is not column and are_answers(other.labels))
        return bool(_twins(sample, column)) or (are_answers(column.labels) and any(alike))
    scores = [c for c in sample.number_columns if c.is_probability or c.says.score == Hint.CLEAR][:10]
    if not (scores or sample.summing_sets) or len(column.labels) > FEW_VALUES:
        return False
    twins = [twin for twin in _twins(sample, column) if association(twin, column) > 0.1]
    if not twins:
        return False
    if any(is_cut_from(column, score) and not is_cut_from(twins[0], score) for score in scores):
        return column.says.truth < Hint.FAIR or column.says.words == ("label",)
    families = named_class_scores(sample, column.coded.names) if not has_common_labels(column) else []
    families = families or numbered_class_scores(sample, column.classes, column)
    return any(family.agreement(column) > 0.99 >= family.agreement(twins[0]) for family in families)


def _is_label_beside_its_confidence(sample: RowSample, column: SampledColumn) -> bool:
    """Older PyCaret ends a table with `Label` and `Score`, where `Label` is the prediction."""
    after = sample.columns[column.place + 1 : column.place + 2]
    if column.says.words != ("label",) or not after or after[0].says.words != ("score",):
        return False
    scores = after[0].filled
    return len(scores) > 0 and 1 / len(column.labels) - ROUNDING <= scores.min() <= scores.max() <= 1


def _could_recode(column: SampledColumn, truth: SampledColumn) -> bool:
    """Many different numbers under a name like `prediction` are a score."""
    return column.numbers is None or 1 < len(column.labels) <= len(truth.labels) + 1


def _predicts(sample: RowSample, column: SampledColumn, truth: SampledColumn) -> bool:
    if column.says.truth == Hint.CLEAR or not share_labels(column, truth):
        return False
    if column.says.prediction >= Hint.FAIR:
        return True
    is_declared = truth.is_declared_class and column.whole.role == "meta" and column.labels <= truth.labels
    if is_declared and (not has_common_labels(truth) or association(column, truth) >= CHANCE):
        return True
    if not has_common_labels(truth):
        return truth.says.truth == Hint.CLEAR or sample.width == 2 or association(column, truth) >= CHANCE
    if column.says.score >= Hint.FAIR and len(column.labels) > len(truth.labels):
        return False
    if sample.width == 2:
        return truth.says.truth >= Hint.FAIR
    # Nobody calls a column "actual" unless something else in the file is not.
    expects_one = truth.says.truth == Hint.CLEAR or column.says.prediction == Hint.FAINT
    has_features = len(_twins(sample, truth)) < sample.width - 1
    return expects_one and association(column, truth) >= (STRONG if has_features else CHANCE)


def _only_other_labels(sample: RowSample, others: list[SampledColumn], truth: SampledColumn) -> list[SampledColumn]:
    """A prediction that is coded otherwise than the truth and has no clear name."""
    alike = [column for column in others if len(column.labels) == len(truth.labels)]
    alike = [column for column in alike if column.says.score < Hint.CLEAR and not column.says.truth]
    if truth.says.truth == Hint.CLEAR and sample.width == 2:
        return alike
    is_expected = truth.says.truth == Hint.CLEAR or (truth.says.truth == Hint.FAIR and len(others) == 1)
    return [column for column in alike if is_expected and column.says.prediction == Hint.FAIR]
