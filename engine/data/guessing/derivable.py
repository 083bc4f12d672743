"""Columns that can play a part only once others are worked out from them: one-hot classes, lists and logits."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from engine.data.derived import ones
from engine.data.guessing.class_scores import ClassScores, named_class_scores, numbered_families
from engine.data.guessing.names import LOGIT, Hint, read_name
from engine.data.guessing.row_sample import RowSample, SampledColumn, comparable
from engine.settings import Derived

_BETWEEN_WORDS = re.compile(r"[\s_.:=-]+|(?<=[^\W\d_])(?=\d)")
_LIST = re.compile(r"\s*\[([-+.\deE\s,]+)\]\s*")
_LONGEST_NAME = 200
_LONGEST_LIST = 100

Group = dict[str, SampledColumn]  # by label


def one_hot_classes(sample: RowSample) -> list[Derived]:
    """The true class, unless one column already holds it, and each model's answers."""
    marks = [column for column in sample.candidates if _holds_marks(column)]
    groups = {name: group for name, group in _groups(marks).items() if len(group) > 1}
    says = {name: read_name(name) for name in groups}
    answers = {n: g for n, g in groups.items() if says[n].prediction == Hint.CLEAR and _marks_one(g) > 0.6}
    truths = {n: g for n, g in groups.items() if says[n].truth and not says[n].prediction and _marks_one(g) > 0.9}
    if not truths and len(bare := _named_in_outputs(sample, marks)) > 1 and _marks_one(bare) > 0.9:
        truths = {"class *": bare}
    parts = {column for group in (*truths.values(), *answers.values()) for column in group.values()}
    named = [c for c in sample.label_columns if c not in parts and (c.says.truth >= Hint.FAIR or c.is_declared_class)]
    found = []
    if truths and not named:
        name = max(truths, key=lambda name: (read_name(name).truth, len(truths[name])))
        found.append(Derived("one_hot_truth", (name,), _names(truths[name]), tuple(truths[name])))
    known = [frozenset(map(comparable, derived.labels)) for derived in found] or [
        column.labels for column in sample.label_columns if column not in parts
    ]
    taken: set[SampledColumn] = set()
    for name, group in sorted(answers.items(), key=lambda pair: -len(pair[1])):
        labels = frozenset(map(comparable, group))
        # `pred_0` and `pred_1` beside a 0/1 class are as likely two models, unless they never agree.
        is_whole = len(group) > 2 or bool(found) or _marks_one(group) == 1
        if is_whole and taken.isdisjoint(group.values()) and any(len(own) > 1 and own <= labels for own in known):
            found.append(Derived("one_hot_answers", (name,), _names(group), tuple(group)))
            taken.update(group.values())
    return found


def dummies(columns: Sequence[SampledColumn]) -> set[SampledColumn]:
    """`class_1`, `class_2` and `class_3` spell out one category, so none of them is a class by itself."""
    groups = _groups([column for column in columns if column.says.truth and _holds_marks(column)]).values()
    return {column for group in groups if len(group) > 2 and _marks_one(group) == 1 for column in group.values()}


def listed_scores(sample: RowSample) -> Iterator[Derived]:
    """One cell a row with a number for each class, as Spark and NumPy write them."""
    for column in sample.candidates:
        if column.says.score == Hint.CLEAR and column.numbers is None:
            cells = [_LIST.fullmatch(cell) for cell in column.cells.spellings.values[:50] if cell]
            lengths = {len(cell[1].replace(",", " ").split()) if cell else 0 for cell in cells}
            if len(lengths) == 1 and 1 < (length := lengths.pop()) <= _LONGEST_LIST:
                stem = LOGIT.sub("probability", column.name)
                names = tuple(f"{stem}_{place}" for place in range(length))
                yield Derived("list" if stem == column.name else "logit_list", names, (column.name,))


def logits(sample: RowSample, classes: Sequence[str]) -> Iterator[Derived]:
    """One logit says nothing without the others: it is their difference that decides."""
    for family in named_class_scores(sample, classes) or numbered_families(sample, len(classes)):
        sources = _names(family.columns)
        if all(map(LOGIT.search, sources)) and not family.sums_to_one:
            yield Derived("softmax", tuple(LOGIT.sub("probability", name) for name in sources), sources)
        elif _is_raw_pair(family):
            yield Derived("softmax", tuple(f"probability {name}" for name in sources), sources)


def _is_raw_pair(family: ClassScores) -> bool:
    columns = family.columns.values()
    return len(columns) == 2 and all(not c.is_probability and c.filled.min() < 0 for c in columns)


def _names(group: Group) -> tuple[str, ...]:
    return tuple(column.name for column in group.values())


def _holds_marks(column: SampledColumn) -> bool:
    return len(column.cells.spellings.values) <= 5 and bool(column.labels) and column.labels <= {"0", "1"}


def _groups(columns: Sequence[SampledColumn]) -> dict[str, Group]:
    """By what their names share, with a star for the class: `true_*` and `*_pred`."""
    groups: dict[str, Group] = defaultdict(dict)
    for column in columns:
        name = column.name.strip()
        for gap in _BETWEEN_WORDS.finditer(name[:_LONGEST_NAME]):
            if gap.start() > 0 and gap.end() < len(name):
                groups[f"{name[: gap.end()]}*"][name[gap.end() :]] = column
                groups[f"*{name[gap.start() :]}"][name[: gap.start()]] = column
    return groups


def _named_in_outputs(sample: RowSample, marks: Sequence[SampledColumn]) -> Group:
    """`oak` and `pine`, beside `pred_oak` and `pred_pine`."""
    outputs = _groups([column for column in sample.candidates if column.says.score])
    labels = {label for name, group in outputs.items() if read_name(name).score == Hint.CLEAR for label in group}
    return {column.name.strip(): column for column in marks if column.name.strip() in labels}


def _marks_one(group: Group) -> float:
    """The share of rows that mark exactly one class."""
    return float(np.mean(np.sum([ones(column.cells) for column in group.values()], axis=0) == 1))
