"""Find the columns that hold a model's predicted classes, by their names, their labels and the scores beside them.

This is one step in guessing a table's set-up. The difficulty is to tell a prediction from a feature: in `churn,
has_phone, svm`, all three columns may hold 0 and 1.

- `name_hints` rate a column's name as a true class, a prediction and a score: NONE, FAINT, FAIR or CLEAR. As a
  prediction, `car_model` is FAINT, `svm` is FAIR and `predicted` is CLEAR.
- A column's "twins" are the other columns that share its labels.
- Generic labels are those such as 0/1 or yes/no, which unrelated columns also share.
- Agreement between two columns is Cramér's V. Unrelated columns stay under `CHANCE`, and `STRONG` is higher.
- `sample.width` is the number of columns that could hold classes or scores.
"""

from engine.data.guessing.agreement import (
    CHANCE,
    STRONG,
    cramers_v,
    has_generic_labels,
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
_MOST_SCORES_TRIED = 10
_SLIGHT_AGREEMENT = 0.1  # the Cramér's V above which a twin could be the true class
_NEARLY_ALL_ROWS = 0.99


def evident_predictions(sample: RowSample) -> list[SampledColumn]:
    """Return the predicted columns that can be told before the true one is known, the clearest first.

    These are the columns with a clear name. Failing those, they are the ones named after a model, and failing those,
    the ones that some scores reproduce.
    """
    columns = [
        column
        for column in sample.label_columns
        if column.name_hints.truth < Hint.CLEAR and not column.is_declared_class
    ]
    # Orange names a prediction after its model, and each probability `Model (class)`.
    orange_models = {column.name.rpartition(" (")[0] for column in sample.candidates if column.numbers is not None}
    named = [column for column in columns if column.name_hints.prediction == Hint.CLEAR or column.name in orange_models]
    named = [column for column in named if not _is_quantity(sample, column)]
    named.sort(key=lambda column: column.numbers is not None)  # Weka's `prediction` may be all ones
    predictions = (
        named
        or [column for column in columns if _is_named_for_a_model(sample, column)]
        or [column for column in columns if _made_from_scores(sample, column)]
    )
    return predictions[:_MOST_PREDICTIONS]


def predictions_of(sample: RowSample, truth: SampledColumn) -> list[SampledColumn]:
    """Return the columns that predict this true one, the clearest first and then in the file's order.

    First come the evident predictions that share its labels, then those in another code, and then the columns with no
    clear name that pass `_predicts`. The order never depends on how well they do.
    """
    labelled = [column for column in sample.label_columns if column is not truth and not is_graded_score(column, truth)]
    evident = [column for column in evident_predictions(sample) if column in labelled]
    others = [column for column in labelled if column not in evident]
    # A second copy of the true class, such as its code beside its name, is no prediction.
    others = [
        column
        for column in others
        if column.name_hints.prediction or not (column.name_hints.truth and say_the_same(column, truth))
    ]
    sharing = [column for column in evident if share_labels(column, truth)]
    recoded = [column for column in evident if column not in sharing and _could_recode(column, truth)]
    if not sharing:  # an answer that never varies is still the answer, in whatever code
        recoded = recoded or [column for column in evident if len(column.labels) == 1]
    likely = [column for column in others if _predicts(sample, column, truth)]
    likely.sort(key=lambda column: -column.name_hints.prediction)
    if sharing:  # beside a plain prediction, a column with only some of the classes is a feature
        likely = [column for column in likely if column.name_hints.prediction or column.labels >= sharing[0].labels]
    predictions = sharing + recoded + likely
    return (predictions or _differently_coded_predictions(sample, others, truth))[:_MOST_PREDICTIONS]


def _columns_sharing_labels(sample: RowSample, column: SampledColumn) -> list[SampledColumn]:
    """Return the other columns that share labels with this one."""
    return [other for other in sample.label_columns if other is not column and share_labels(column, other)]


def _is_quantity(sample: RowSample, column: SampledColumn) -> bool:
    """Return whether a column predicts a number, as `estimated_salary` or a `prediction` from 0 to 100 does."""
    if column.numbers is None or len(column.labels) <= FEW_VALUES:
        return False
    return not any(twin.name_hints.truth for twin in _columns_sharing_labels(sample, column))


def _is_named_for_a_model(sample: RowSample, column: SampledColumn) -> bool:
    """Return whether a column is named like `svm` or `output`, and another has the labels that it predicts."""
    if column.name_hints.prediction != Hint.FAIR or _is_quantity(sample, column):
        return False
    twins = _columns_sharing_labels(sample, column)
    if column.name_hints.names_a_method or sample.width == 2 or not has_generic_labels(column):
        return bool(twins)
    return any(twin.name_hints.truth >= Hint.FAIR for twin in twins)


def _made_from_scores(sample: RowSample, column: SampledColumn) -> bool:
    """Return whether some scores give this column's labels.

    A cut-off on one score, or the highest of a set of class scores, must reproduce this column and not its first twin.
    That tells the prediction from the true class, which scores hardly ever reproduce. PyCaret's `Label` only needs
    another column that could be the true class.
    """
    if _is_label_beside_its_confidence(sample, column):
        alike = (other for other in sample.label_columns if other is not column and are_answers(other.labels))
        return bool(_columns_sharing_labels(sample, column)) or (are_answers(column.labels) and any(alike))
    scores = [
        column for column in sample.number_columns if column.is_probability or column.name_hints.score == Hint.CLEAR
    ][:_MOST_SCORES_TRIED]
    if not (scores or sample.summing_sets) or len(column.labels) > FEW_VALUES:
        return False
    twins = [twin for twin in _columns_sharing_labels(sample, column) if cramers_v(twin, column) > _SLIGHT_AGREEMENT]
    if not twins:
        return False
    if any(is_cut_from(column, score) and not is_cut_from(twins[0], score) for score in scores):
        return column.name_hints.truth < Hint.FAIR or column.name_hints.words == ("label",)
    families = named_class_scores(sample, column.coded.names) if not has_generic_labels(column) else []
    families = families or numbered_class_scores(sample, column.classes, column)
    return any(family.agreement(column) > _NEARLY_ALL_ROWS >= family.agreement(twins[0]) for family in families)


def _is_label_beside_its_confidence(sample: RowSample, column: SampledColumn) -> bool:
    """Return whether it is the `Label` before the `Score` with which older PyCaret ends a table."""
    after = sample.columns[column.place + 1 : column.place + 2]
    if column.name_hints.words != ("label",) or not after or after[0].name_hints.words != ("score",):
        return False
    scores = after[0].filled
    return len(scores) > 0 and 1 / len(column.labels) - ROUNDING <= scores.min() <= scores.max() <= 1


def _could_recode(column: SampledColumn, truth: SampledColumn) -> bool:
    """Return whether a column could be the classes in another code.

    Many different numbers under a name like `prediction` are a score.
    """
    return column.numbers is None or 1 < len(column.labels) <= len(truth.labels) + 1


def _predicts(sample: RowSample, column: SampledColumn, truth: SampledColumn) -> bool:
    """Return whether a column with no clear name predicts the true one.

    It must share the true column's labels, and not be clearly named as a truth itself. Then a model's name is enough.
    So is being a `meta` column beside a declared class, as Orange saves predictions, if the labels are specific or the
    two agree. Otherwise the evidence needed depends on the labels:

    - Specific labels, such as cat and dog: a clearly named truth, a table of two columns, or agreement above chance.
    - Generic labels in a table of two columns: a truth with at least a fair name.
    - Generic labels in a wider table: a hint from either name, and agreement, which must be strong if there are
      features.
    """
    if column.name_hints.truth == Hint.CLEAR or not share_labels(column, truth):
        return False
    if column.name_hints.prediction >= Hint.FAIR:
        return True
    is_declared = truth.is_declared_class and column.full_column.role == "meta" and column.labels <= truth.labels
    if is_declared and (not has_generic_labels(truth) or cramers_v(column, truth) >= CHANCE):
        return True
    if not has_generic_labels(truth):
        return truth.name_hints.truth == Hint.CLEAR or sample.width == 2 or cramers_v(column, truth) >= CHANCE
    if column.name_hints.score >= Hint.FAIR and len(column.labels) > len(truth.labels):
        return False
    if sample.width == 2:
        return truth.name_hints.truth >= Hint.FAIR
    # Nobody calls a column "actual" unless something else in the file is not.
    expects_one = truth.name_hints.truth == Hint.CLEAR or column.name_hints.prediction == Hint.FAINT
    has_features = len(_columns_sharing_labels(sample, truth)) < sample.width - 1
    return expects_one and cramers_v(column, truth) >= (STRONG if has_features else CHANCE)


def _differently_coded_predictions(
    sample: RowSample, others: list[SampledColumn], truth: SampledColumn
) -> list[SampledColumn]:
    """Return, as a last resort, the columns with as many labels as the true one, whatever those labels are.

    Such a column must be the only other one beside a clearly named truth. Or it must be named after a model, beside a
    truth whose name is clear, or is fair with only one candidate in `others`.
    """
    alike = [column for column in others if len(column.labels) == len(truth.labels)]
    alike = [column for column in alike if column.name_hints.score < Hint.CLEAR and not column.name_hints.truth]
    if truth.name_hints.truth == Hint.CLEAR and sample.width == 2:
        return alike
    is_expected = truth.name_hints.truth == Hint.CLEAR or (truth.name_hints.truth == Hint.FAIR and len(others) == 1)
    return [column for column in alike if is_expected and column.name_hints.prediction == Hint.FAIR]
