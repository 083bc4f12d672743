"""Spot columns that must be converted before they can serve as classes or scores.

There are three forms:

    one-hot classes   true_cat=0, true_dog=1        become one column that holds "dog"
    lists             probability="[0.2, 0.8]"      become one column for each class
    logits            logit_cat=-1, logit_dog=2     become probabilities, by softmax

The guess of a table's columns calls this module. Each result is a `Derived`: a recipe of the conversion's kind, the new
columns' names, the source columns' names and any class labels. Nothing is converted here.

A column's `name_hints` rate its name as a true class, a prediction and a score, each from `Hint.NONE` through FAINT and
FAIR to CLEAR. A model's "answers" are its predicted classes. A "family" has one score column for each class.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from engine.data.derived import as_indicator
from engine.data.guessing.class_scores import ClassScores, named_class_scores, numbered_families
from engine.data.guessing.names import LOGIT, Hint, read_name_hints
from engine.data.guessing.row_sample import RowSample, SampledColumn, comparison_key
from engine.settings import Derived

_BETWEEN_WORDS = re.compile(r"[\s_.:=-]+|(?<=[^\W\d_])(?=\d)")
_LIST = re.compile(r"\s*\[([-+.\deE\s,]+)\]\s*")
_LONGEST_NAME = 200
_LONGEST_LIST = 100

# The share of rows with exactly one 1 that a one-hot group must exceed. A model may mark no class, or several.
_ONE_HOT_ANSWERS = 0.6
_ONE_HOT_TRUTH = 0.9
_CELLS_INSPECTED = 50
_MOST_SPELLINGS_OF_BINARY = 5  # such as 0, 1, 0.0, 1.0 and an empty cell

Group = dict[str, SampledColumn]  # the columns of one pattern of names, by class: {"cat": true_cat, "dog": true_dog}


def one_hot_classes(sample: RowSample) -> list[Derived]:
    """Return the derivations from one-hot columns: the true class unless a column holds it, and models' answers.

    If several groups could be the true class, the one with the clearest name wins, and then the largest.
    """
    binary_columns = [column for column in sample.candidates if _is_binary(column)]
    groups = {name: group for name, group in _groups(binary_columns).items() if len(group) > 1}
    answers = {
        name: group
        for name, group in groups.items()
        if read_name_hints(name).prediction == Hint.CLEAR and _one_hot_share(group) > _ONE_HOT_ANSWERS
    }
    truths = _truth_groups(sample, groups, binary_columns)
    one_hot_columns = {column for group in (*truths.values(), *answers.values()) for column in group.values()}
    plain_columns = [column for column in sample.label_columns if column not in one_hot_columns]
    if not truths or any(column.name_hints.truth >= Hint.FAIR or column.is_declared_class for column in plain_columns):
        return _one_hot_answers(answers, [column.labels for column in plain_columns], is_truth_one_hot=False)
    name = max(truths, key=lambda name: (read_name_hints(name).truth, len(truths[name])))
    truth = Derived("one_hot_truth", (name,), _names(truths[name]), tuple(truths[name]))
    classes = frozenset(map(comparison_key, truth.labels))
    return [truth, *_one_hot_answers(answers, [classes], is_truth_one_hot=True)]


def _truth_groups(
    sample: RowSample, groups: dict[str, Group], binary_columns: Sequence[SampledColumn]
) -> dict[str, Group]:
    """Return the groups of 0/1 columns that could spell out the true class, by their names.

    Such a group is named like `true_*` and is nearly always one-hot. Failing that, columns named by a bare class do.
    """
    truths = {}
    for name, group in groups.items():
        hints = read_name_hints(name)
        if hints.truth and not hints.prediction and _one_hot_share(group) > _ONE_HOT_TRUTH:
            truths[name] = group
    if truths:
        return truths
    bare = _named_in_outputs(sample, binary_columns)
    return {"class *": bare} if len(bare) > 1 and _one_hot_share(bare) > _ONE_HOT_TRUTH else {}


def _one_hot_answers(
    groups: dict[str, Group], class_sets: Sequence[frozenset[str]], *, is_truth_one_hot: bool
) -> list[Derived]:
    """Return a derivation for each group that has a column for every class of some set, the largest first.

    `class_sets` holds the labels of each column that could be the true class. No column is used twice.
    """
    derivations: list[Derived] = []
    taken: set[SampledColumn] = set()
    for name, group in sorted(groups.items(), key=lambda pair: -len(pair[1])):
        labels = frozenset(map(comparison_key, group))
        # `pred_0` and `pred_1` beside a 0/1 class are as likely two models, unless they never agree.
        is_one_model = len(group) > 2 or is_truth_one_hot or bool(derivations) or _one_hot_share(group) == 1
        covers_classes = any(len(classes) > 1 and classes <= labels for classes in class_sets)
        if is_one_model and covers_classes and taken.isdisjoint(group.values()):
            derivations.append(Derived("one_hot_answers", (name,), _names(group), tuple(group)))
            taken.update(group.values())
    return derivations


def dummy_columns(columns: Sequence[SampledColumn]) -> set[SampledColumn]:
    """Return the dummy variables of a feature, such as `class_1` to `class_3`, so that none is taken for the truth."""
    groups = _groups([column for column in columns if column.name_hints.truth and _is_binary(column)]).values()
    return {column for group in groups if len(group) > 2 and _one_hot_share(group) == 1 for column in group.values()}


def listed_scores(sample: RowSample) -> Iterator[Derived]:
    """Yield a derivation for each column whose cells list a number for each class, as Spark and NumPy write."""
    for column in sample.candidates:
        if column.name_hints.score == Hint.CLEAR and column.numbers is None:
            cells = [_LIST.fullmatch(cell) for cell in column.cells.spellings.values[:_CELLS_INSPECTED] if cell]
            lengths = {len(cell[1].replace(",", " ").split()) if cell else 0 for cell in cells}
            if len(lengths) == 1 and 1 < (length := lengths.pop()) <= _LONGEST_LIST:
                stem = LOGIT.sub("probability", column.name)
                names = tuple(f"{stem}_{place}" for place in range(length))
                yield Derived("list" if stem == column.name else "logit_list", names, (column.name,))


def softmax_of_logits(sample: RowSample, classes: Sequence[str]) -> Iterator[Derived]:
    """Yield a softmax for each family of logits.

    One logit says nothing without the others: it is their difference that decides.
    """
    for family in named_class_scores(sample, classes) or numbered_families(sample, len(classes)):
        sources = _names(family.columns)
        if all(map(LOGIT.search, sources)) and not family.sums_to_one:
            yield Derived("softmax", tuple(LOGIT.sub("probability", name) for name in sources), sources)
        elif _is_raw_pair(family):
            yield Derived("softmax", tuple(f"probability {name}" for name in sources), sources)


def _is_raw_pair(family: ClassScores) -> bool:
    """Return whether a family is two scores that both go below zero."""
    columns = family.columns.values()
    return len(columns) == 2 and all(not column.is_probability and column.filled.min() < 0 for column in columns)


def _names(group: Group) -> tuple[str, ...]:
    return tuple(column.name for column in group.values())


def _is_binary(column: SampledColumn) -> bool:
    """Return whether a column's labels are only 0 and 1."""
    return (
        len(column.cells.spellings.values) <= _MOST_SPELLINGS_OF_BINARY
        and bool(column.labels)
        and column.labels <= {"0", "1"}
    )


def _groups(columns: Sequence[SampledColumn]) -> dict[str, Group]:
    """Group columns by what their names share, with a star for the class, as in `true_*` and `*_pred`."""
    groups: dict[str, Group] = defaultdict(dict)
    for column in columns:
        name = column.name.strip()
        for gap in _BETWEEN_WORDS.finditer(name[:_LONGEST_NAME]):
            if gap.start() > 0 and gap.end() < len(name):
                groups[f"{name[: gap.end()]}*"][name[gap.end() :]] = column
                groups[f"*{name[gap.start() :]}"][name[: gap.start()]] = column
    return groups


def _named_in_outputs(sample: RowSample, binary_columns: Sequence[SampledColumn]) -> Group:
    """Return the 0/1 columns named by a bare class, such as `oak` and `pine` beside `pred_oak` and `pred_pine`."""
    outputs = _groups([column for column in sample.candidates if column.name_hints.score])
    labels = {label for name, group in outputs.items() if read_name_hints(name).score == Hint.CLEAR for label in group}
    return {column.name.strip(): column for column in binary_columns if column.name.strip() in labels}


def _one_hot_share(group: Group) -> float:
    """Return the share of rows that mark exactly one class."""
    return float(np.mean(np.sum([as_indicator(column.cells) for column in group.values()], axis=0) == 1))
