"""Finding sets of columns that hold one score a class.

Such a set is called a family: `p_cat`, `p_dog` and `p_bird`, for example, are one model's scores for three classes.
Finding them lets a file with such columns be evaluated without the user assigning each one. Either the names contain
the classes, or the columns are only numbered (`p0`, `p1`, `p2`) and the predictions show which class is which.

Columns are judged on a random sample of rows. A column's `numbers` are its values (None for words), its `codes` index
each row's label in `coded.names` (-1 if missing), and `name_hints.score` is how strongly its name suggests a score.
`comparison_key` normalises a label, so that `TRUE` and `1` compare equal.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from engine.base.array_types import Floats
from engine.data.classes import natural_order
from engine.data.guessing.agreement import auc_by_label
from engine.data.guessing.names import Hint, NameHints, read_name_hints
from engine.data.guessing.row_sample import RowSample, SampledColumn, comparison_key, sum_to_one
from engine.data.labels import label_key
from engine.data.positive import fold_text, without_index, words_of

_LONGEST_NAME = 200
_FOLLOWS = 0.75  # the lowest AUC of a class's score for telling the rows where that class was predicted
_CLEAR_MAJORITY = 0.9  # of the rows where a column is highest, the share that must predict one and the same class
_OUTPUTS = frozenset({"logit", "logits", "logprob", "class", "raw", "output", "saida", "salida"})


@dataclass(frozen=True)
class ClassScores:
    """A family of columns that hold one score for each class."""

    name_hints: NameHints  # what the columns' names have in common
    columns: dict[str, SampledColumn]  # by label

    @property
    def sums_to_one(self) -> bool:
        """Whether the scores of nearly every row add up to 1, or to 100."""
        return sum_to_one(list(self.columns.values()))

    def agreement(self, prediction: SampledColumn) -> float:
        """Return the share of rows whose predicted class has the highest score."""
        places = {comparison_key(label): place for place, label in enumerate(self.columns)}
        # The last item sends the code -1 of a missing prediction to -1, like a class that has no column.
        column_by_code = np.array([*(places.get(comparison_key(name), -1) for name in prediction.coded.names), -1])
        predicted = column_by_code[prediction.codes]
        scores = _matrix(list(self.columns.values()))
        rows = np.flatnonzero((predicted >= 0) & ~np.isnan(scores).any(axis=1))
        return float(np.mean(scores[rows, predicted[rows]] == scores[rows].max(axis=1))) if len(rows) else 0.0


def named_class_scores(sample: RowSample, classes: Sequence[str]) -> list[ClassScores]:
    """Return the families whose names differ only by the class, such as `P (x=yes)` and `P (x=no)`.

    Columns are grouped by what is left of their names without the class. Larger groups are tried first, and a column
    joins only one family.
    """
    found: list[ClassScores] = []
    if len(classes) < 2:
        return found
    taken: set[SampledColumn] = set()
    stems = [_by_ending(sample, classes, form) for form in (_as_written, _letters_only, _backwards)]
    groupings = (*stems, _by_inner_word(sample, classes))
    families = [columns for grouping in groupings for columns in grouping if len(columns) > 1]
    eligible = set(sample.candidates)
    for columns in sorted(families, key=len, reverse=True):
        members = list(columns.values())
        is_available = not eligible.isdisjoint(members) and taken.isdisjoint(members)
        if not is_available or any(column.numbers is None for column in members):
            continue
        lacking = len(classes) - len(columns)
        family = ClassScores(_shared_name(members), _with_absent_classes(sample, columns))
        if _holds_scores(family) and (not lacking or _stands_without(family, lacking)):
            found.append(family)
            taken.update(members)
    return found


def numbered_class_scores(sample: RowSample, classes: Sequence[str], prediction: SampledColumn) -> list[ClassScores]:
    """Return the families of probabilities that go by number. The predictions tell which class is which."""
    if weka := _weka_distribution(sample, classes):
        return [weka]
    found = []
    for family in numbered_families(sample, len(classes)):
        columns = list(family.columns.values())
        labels = _labels_by_highest(columns, classes, prediction) if family.sums_to_one else None
        if labels is not None:
            found.append(ClassScores(family.name_hints, dict(zip(labels, columns, strict=True))))
        elif family.sums_to_one:
            # With a cut-off of its own, a model does not always answer the class that scores highest.
            by_mean = by_highest_mean(family, prediction, classes)
            if by_mean and _gives_the_answers(by_mean, prediction):
                found.append(by_mean)
    return found


def _gives_the_answers(family: ClassScores, prediction: SampledColumn) -> bool:
    """Return whether each class's score is far higher where that class was predicted."""
    for label, column in family.columns.items():
        aucs = {comparison_key(name): auc for name, auc in auc_by_label(column, prediction).items()}
        if aucs.get(comparison_key(label), 1) < _FOLLOWS:
            return False
    return True


def numbered_families(sample: RowSample, classes: int) -> list[ClassScores]:
    """Return the families with one score a class, numbered from 0 or from 1, in the order of their numbers."""
    found = []
    for start in (0, 1):
        numbers = [str(start + place) for place in range(classes)]
        for family in named_class_scores(sample, numbers):
            if set(family.columns) == set(numbers):
                found.append(ClassScores(family.name_hints, {number: family.columns[number] for number in numbers}))
    return found or _named_otherwise(sample, classes)


def _named_otherwise(sample: RowSample, classes: int) -> list[ClassScores]:
    """Return sets of columns that add up to 1 and are as many as the classes, numbered in the file's order.

    This finds `P(Normal)` and `P(Benign)` where the classes are written as codes, such as 1 and 2.
    """
    named = [column for column in sample.number_columns if column.is_probability and column.name_hints.score]
    sets = [named] if len(named) == classes > 1 and sum_to_one(named) else sample.summing_sets
    return [
        ClassScores(_shared_name(columns), {str(place): column for place, column in enumerate(columns)})
        for columns in sets
        if len(columns) == classes
    ]


def in_sorted_order(family: ClassScores, truth: SampledColumn) -> ClassScores:
    """Give numbered scores to the classes as most tools number them."""
    labels = sorted(truth.classes, key=natural_order)
    return ClassScores(family.name_hints, dict(zip(labels, family.columns.values(), strict=True)))


def by_highest_mean(family: ClassScores, labels: SampledColumn, classes: Sequence[str]) -> ClassScores | None:
    """Match the score columns to the classes by their mean in each class's rows, or return None if two classes clash.

    Each class takes the column whose mean, in that class's rows, most exceeds its average over the classes. One class
    that has no rows may take the column that is left over.
    """
    columns = list(family.columns.values())
    scores = _matrix(columns)
    complete = np.isfinite(scores).all(axis=1) & (labels.codes >= 0)
    by_key = {comparison_key(label): label for label in classes}
    means = {
        by_key[key]: scores[complete & (labels.codes == code)].mean(axis=0)
        for code in np.unique(labels.codes[complete]).tolist()
        if (key := comparison_key(labels.coded.names[code])) in by_key
    }
    spare = [label for label in classes if label not in means]
    if len(means) < 2 or len(spare) > 1:
        return None
    class_means = np.array(list(means.values()))  # classes × score columns
    places = (class_means - class_means.mean(axis=0)).argmax(axis=1).tolist()
    owners = dict(zip(places, means, strict=True))
    if len(owners) < len(means):
        return None
    return ClassScores(
        family.name_hints, {owners.get(index) or spare[0]: column for index, column in enumerate(columns)}
    )


def _stands_without(family: ClassScores, lacking: int) -> bool:
    """Return whether a family is credible though it lacks so many classes.

    A stray true label has no score column, and must not cost the other classes theirs. The family must add up to 1,
    or else be named like scores and have at least three columns, and more than it lacks.
    """
    if any(label.lstrip("-").isdigit() for label in family.columns) and lacking >= len(family.columns) - 1:
        return False  # `p0` and `p1` beside the classes 0, 1 and 2 may be anything
    return family.sums_to_one or (len(family.columns) > max(2, lacking) and family.name_hints.score >= Hint.FAIR)


def _with_absent_classes(sample: RowSample, columns: dict[str, SampledColumn]) -> dict[str, SampledColumn]:
    """Add the columns of classes that no row has, where they make the probabilities add up.

    Beside `p_cat` and `p_dog`, this finds `p_bird` by the start and end that the names share around the class.
    """
    if not all(
        len(column.filled) and (column.is_probability or column.filled.max() <= 100) for column in columns.values()
    ):
        return columns
    names = [column.name for column in columns.values()]
    start = _common_start(names).removesuffix(_common_start(list(columns)))
    end = _common_end(names).removeprefix(_common_end(list(columns)))
    more = {
        column.name.removeprefix(start).removesuffix(end): column
        for column in sample.candidates
        if column.name.startswith(start)
        and column.name.endswith(end)
        and column not in columns.values()
        and len(column.filled)
        if column.is_probability or not column.filled.any() or ((start or end) and column.has_fractions)
    }
    if not more or "" in more or not more.keys().isdisjoint(columns):
        return columns
    whole = dict(sorted((columns | more).items(), key=lambda pair: pair[1].place))
    adds_up = sum_to_one(list(whole.values())) and not sum_to_one(list(columns.values()))
    return whole if adds_up else columns


def _common_start(texts: Sequence[str]) -> str:
    return "".join(same[0] for same in takewhile(lambda same: len(set(same)) == 1, zip(*texts, strict=False)))


def _common_end(texts: Sequence[str]) -> str:
    return _common_start([text[::-1] for text in texts])[::-1]


def _as_written(text: str) -> str:
    """Fold a name but keep its signs, since `<=50K` and `>50K` differ only by them."""
    return fold_text(text).rstrip(")]'\"")


def _letters_only(text: str) -> str:
    """Keep only a name's letters and digits, since R turns `Iris-setosa` into `Iris.setosa`."""
    return "".join(words_of(text))


def _backwards(text: str) -> str:
    """Reverse a name's letters, so that a class that comes first, as in `setosa_prob`, is found as an ending."""
    return _letters_only(text)[::-1]


def _by_ending(sample: RowSample, classes: Sequence[str], form: Callable[[str], str]) -> list[dict[str, SampledColumn]]:
    """Group the columns that have one stem and end in a class, with names and classes compared in this `form`."""
    endings = {form(text): label for label in classes for text in (label, label_key(without_index(label)))}
    lengths = sorted({len(ending) for ending in endings if ending}, reverse=True)
    by_stem: dict[str, dict[str, SampledColumn]] = defaultdict(dict)
    for column in filter(_has_own_name, sample.columns):
        name = form(column.name[:_LONGEST_NAME])
        if ending := next((name[-length:] for length in lengths if name[-length:] in endings), None):
            by_stem[name.removesuffix(ending)][endings[ending]] = column
    return list(by_stem.values())


def _by_inner_word(sample: RowSample, classes: Sequence[str]) -> list[dict[str, SampledColumn]]:
    """Group the columns that have the class as an inner word, as `class_0_logit` and `prob_yes_svm` do."""
    labels = {_letters_only(without_index(label)): label for label in classes}
    by_stem: dict[tuple[tuple[str, ...], ...], dict[str, SampledColumn]] = defaultdict(dict)
    for column in filter(_has_own_name, sample.candidates):
        words = column.name_hints.words
        for index in range(1, len(words) - 1):
            if words[index] in labels:
                by_stem[words[:index], words[index + 1 :]][labels[words[index]]] = column
    return list(by_stem.values())


def _has_own_name(column: SampledColumn) -> bool:
    """Return whether a column is shown and has the file's own name.

    The number that the reader puts in `column 2` or `prob (2)` is no class.
    """
    return not (column.is_unnamed or column.full_column.is_hidden) and column.given_name == column.name


def _shared_name(columns: Sequence[SampledColumn]) -> NameHints:
    """Return the hints of the words that all the columns' names have."""
    common = set.intersection(*(set(column.name_hints.words) for column in columns))
    return read_name_hints(" ".join(word for word in columns[0].name_hints.words if word in common))


def _holds_scores(family: ClassScores) -> bool:
    """Return whether a family holds one model's scores, and not one-hot classes, features or two models."""
    columns = list(family.columns.values())
    has_fractions = any(column.has_fractions for column in columns)
    if sum_to_one(columns):
        return has_fractions or family.name_hints.score > Hint.NONE  # else it is a class spread over 0/1 columns
    # `score_a` and `score_b` are two models, even where the classes are A and B.
    may_be_models = len(columns) == 2 and all(len(comparison_key(label)) == 1 for label in family.columns)
    are_outputs = not _OUTPUTS.isdisjoint(family.name_hints.words)
    return has_fractions and family.name_hints.score >= Hint.FAIR and (are_outputs or not may_be_models)


def _matrix(columns: Sequence[SampledColumn]) -> Floats:
    """Return the columns' numbers with a row for each sampled row."""
    return np.column_stack([column.numbers for column in columns if column.numbers is not None])


def _weka_distribution(sample: RowSample, classes: Sequence[str]) -> ClassScores | None:
    """Return Weka's `distribution` columns, or None.

    Only the first of its columns has a name, and the label `2:yes` points to the second.
    """
    first = next((column for column in sample.candidates if column.name_hints.words == ("distribution",)), None)
    if first is None or not classes or any(without_index(label) == label for label in classes):
        return None
    places = {label: first.place + int(label.split(":")[0]) - 1 for label in classes}
    if max(places.values()) >= len(sample.columns):
        return None
    columns = {label: sample.columns[place] for label, place in places.items()}
    return (
        None if any(column.numbers is None for column in columns.values()) else ClassScores(first.name_hints, columns)
    )


def _labels_by_highest(
    columns: list[SampledColumn], classes: Sequence[str], prediction: SampledColumn
) -> list[str] | None:
    """Return for each column the class that is nearly always predicted where that column is highest, or None.

    One column that is never highest may take the class that is left over.
    """
    scores = _matrix(columns)
    complete = (prediction.codes >= 0) & ~np.isnan(scores).any(axis=1)
    highest = scores[complete].argmax(axis=1)
    predicted = prediction.codes[complete]
    by_key = {comparison_key(label): label for label in classes}
    labels: dict[int, str | None] = {}
    for place in np.unique(highest).tolist():
        votes = np.bincount(predicted[highest == place])
        if votes.max() < _CLEAR_MAJORITY * votes.sum():
            return None
        labels[place] = by_key.get(comparison_key(prediction.coded.names[int(votes.argmax())]))
    spare = [label for label in classes if label not in labels.values()]
    if len(spare) > 1 or len(labels) + len(spare) != len(columns):
        return None
    return [labels.get(place) or spare[0] for place in range(len(columns))]
