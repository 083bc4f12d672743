"""Noticing rows that should not be pooled: training rows among the test rows, or several models' rows.

Training rows flatter a model, and *stacked* models, with one row for each case and model, would be judged as one:

    split, truth, score        id, model,  truth, score
    train, sick,  0.9          7,  forest, sick,  0.9
    test,  sick,  0.6          7,  svm,    sick,  0.6

The analysis uses what is found here to filter the rows or set the models side by side, or to ask the user. For speed,
a column's rows are read only if its name or its first cell holds one of the words below. The `Setup` says which columns
have a role, such as the true class, and `Labels` are a column's different values with a code for each row.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Ints
from engine.data.guessing.names import read_name_hints
from engine.data.labels import Labels, answer_digit, code_labels
from engine.data.positive import words_of
from engine.data.table import Column, Table
from engine.settings import LabelRules, Settings, Setup

MOST_MODELS = 50
_EDGE = 100  # columns searched at each end of a table, since an export puts its own before or after the features
_MOST_IDS_PER_ROW = 0.7  # two models with the same cases have 0.5 different ids a row, and more models have fewer
_MOST_IDS_TRIED = 10
_FEWEST_UNNAMED_IDS = 8  # fewer values could repeat under each model by chance
_TRAINING = frozenset(
    ["train", "training", "trainset", "treino", "treinamento", "entrenamiento", "derivation", "derivacao"]
)
_DEVELOPMENT = frozenset(["dev", "development", "desenvolvimento", "desarrollo"])  # a credit model's training rows
_TEST = frozenset(["test", "testing", "testset", "teste", "prueba", "holdout", "oot"])
_VALIDATION = frozenset(["val", "valid", "validate", "validation", "validacao", "validacion", "eval", "evaluation"])
_PARTS = _TRAINING | _DEVELOPMENT | _TEST | _VALIDATION
_SPLIT = frozenset(["split", "set", "partition", "subset", "conjunto", "particao", "particion"])
_ALSO_A_SPLIT = frozenset(["sample", "amostra", "muestra", "cohort", "coorte", "cohorte", "dataset", "data"])
_MODEL = frozenset(
    ["model", "models", "modelo", "classifier", "classificador", "clasificador", "clf", "learner", "estimator"]
) | {"algorithm", "algoritmo", "algo", "method", "metodo", "wflow"}


@dataclass(frozen=True)
class TrainingRows:
    """A column that marks some rows as those that a model learned from, and others as held out."""

    column: str
    training: tuple[str, ...]
    held_out: tuple[str, ...]
    tuning: tuple[str, ...]  # validation rows beside test rows, on which the model was chosen
    is_sure: bool  # "dev, test, prod" may be something else


@dataclass(frozen=True)
class StackedModels:
    """A column that names the model of each row."""

    column: str
    models: tuple[str, ...]
    id: str | None  # the column that tells the cases apart, if there is one
    is_sure: bool  # that this column is an id


def mixed_rows(table: Table, setup: Setup, groupings: Sequence[str] = ()) -> Iterator[TrainingRows | StackedModels]:
    """Yield each unused column that divides the rows into parts that should not be pooled."""
    used = set(map(table.find, setup.but(subject=None).columns))
    unused = [column for column in _near_an_end(table) if column not in used]
    for column in unused:
        name = set(words_of(column.name))
        first = column.text(0)[:100]
        is_split = bool(name & (_SPLIT | _TRAINING | _TEST) or _PARTS.intersection(words_of(first)))
        is_model = bool(name & _MODEL) or read_name_hints(first).names_a_method
        if not (is_split or is_model) or column.has_more_values_than(MOST_MODELS):
            continue
        labels = code_labels([column], LabelRules())
        if is_split and (training := _training_rows(labels)):
            yield training
        elif is_model and len(labels.names) > 1:
            others = [other for other in unused if other is not column]
            yield from filter(None, [_stacked_models(table, setup, groupings, labels, others)])


def without_model_names(table: Table, settings: Settings) -> Table:
    """Return the table without the columns that name stacked models, for guessing the set-up.

    A column of two models' names could otherwise be mistaken for predictions of two classes.
    """
    stacking = settings.preparation.stacking
    chosen = set(map(table.find, settings.setup.columns))
    columns = _near_an_end(table)

    def names_models(column: Column) -> bool:
        if stacking:
            return column is table.find(stacking.models_in)
        if _MODEL.isdisjoint(words_of(column.name)) or column.has_more_values_than(MOST_MODELS):
            return False
        labels = code_labels([column], LabelRules())
        if len(labels.names) < 2 or _are_methods(labels):
            return len(labels.names) > 1
        ids = [other for other in columns if other is not column and read_name_hints(other.name).names_an_id]
        return any(_identifies_cases(other, labels.codes().astype(np.int64), ()) for other in ids)

    hidden = {column for column in columns if column not in chosen and names_models(column)}
    return replace(table, columns=tuple(one for one in table.columns if one not in hidden)) if hidden else table


def _near_an_end(table: Table) -> list[Column]:
    """Return the first and the last columns of a wide table, and all those of any other."""
    return list(dict.fromkeys((*table.columns[:_EDGE], *table.columns[-_EDGE:])))


def _are_methods(labels: Labels) -> bool:
    """Return whether most labels are names of methods, such as "random forest"."""
    return 2 * sum(read_name_hints(name).names_a_method for name in labels.names) > len(labels.names)


def _training_rows(labels: Labels) -> TrainingRows | None:
    """Return which labels of a column mark training rows and which held-out ones, or None if it has not both.

    Either it is a yes/no column named like `is_train` or `is_test`, or its labels name the parts. There, development
    rows stand in for absent training rows, and validation rows for absent test rows.
    """
    column = labels.columns[0]
    words = words_of(column.name)

    def named(parts: frozenset[str]) -> tuple[str, ...]:
        return tuple(name for name in labels.names if parts.intersection(words_of(name)))

    label_of_digit = {answer_digit(key): name for key, name in zip(labels.keys, labels.names, strict=True)}
    flag_words = set(words) - {"is", "in", "set"}
    if label_of_digit.keys() == {"0", "1"} and flag_words:
        if flag_words <= _TRAINING:
            return TrainingRows(column.name, (label_of_digit["1"],), (label_of_digit["0"],), (), is_sure=True)
        if flag_words <= _TEST and len(words) > 1:
            return TrainingRows(column.name, (label_of_digit["0"],), (label_of_digit["1"],), (), is_sure=True)
    training = named(_TRAINING) or named(_DEVELOPMENT)
    held_out = named(_TEST) or named(_VALIDATION)
    if not training or not held_out or set(training) & set(held_out):
        return None
    tuning = tuple(name for name in named(_VALIDATION | _DEVELOPMENT) if name not in (*training, *held_out))
    is_named = not (_SPLIT | _ALSO_A_SPLIT | _TRAINING).isdisjoint(words)
    return TrainingRows(column.name, training, held_out, tuning, is_named or named(_PARTS) == labels.names)


def _stacked_models(
    table: Table, setup: Setup, groupings: Sequence[str], labels: Labels, others: Sequence[Column]
) -> StackedModels | None:
    """Return the stacked models that a column's labels name, or None.

    A column named "model" may hold car models, so more is needed. The labels must be names of methods or have similar
    numbers of rows, and another column must identify the repeated cases. Without such an id, the column must be named
    like "model", and its labels must name methods or all have the same sequence of true classes.
    """
    column = labels.columns[0]
    models = labels.codes().astype(np.int64)
    sizes = np.bincount(models + 1)[1:]  # each model's rows, without the missing label's code of -1
    are_methods = _are_methods(labels)
    if not are_methods and 2 * sizes.min() < sizes.max():
        return None
    truth = code_labels([table.column(str(setup.truth))], LabelRules()).codes()
    of_the_case = map(table.find, filter(None, (setup.count, setup.subject, setup.amount, *groupings)))
    shared = [truth, *(one.spellings.codes for one in of_the_case if one and one is not column)]
    likeliest = sorted(others, key=lambda other: not read_name_hints(other.name).names_an_id)[:_MOST_IDS_TRIED]
    if case := next((other for other in likeliest if _identifies_cases(other, models, shared)), None):
        is_sure = (
            are_methods or read_name_hints(case.name).names_an_id or case.has_more_values_than(_FEWEST_UNNAMED_IDS - 1)
        )
        return StackedModels(column.name, labels.names, case.name, is_sure)
    is_named = not _MODEL.isdisjoint(words_of(column.name))
    if is_named and (are_methods or _share_truth(models, truth, len(sizes))):
        return StackedModels(column.name, labels.names, None, is_sure=False)
    return None


def _identifies_cases(column: Column, models: Ints, shared: Sequence[Ints]) -> bool:
    """Return whether a column could be the id of the cases that stacked models share.

    Each value comes at most once a model, mostly in several models, and always with the same `shared` codes. Those
    are the columns that describe the case itself, such as its true class. `models` has each row's model, or -1.
    """
    if column.has_more_values_than(int(_MOST_IDS_PER_ROW * len(models))):
        return False
    placed = models >= 0
    cases = column.spellings.codes[placed].astype(np.int64)
    for codes in shared:
        code_of_case = np.zeros(len(column.spellings.values), codes.dtype)
        code_of_case[cases] = codes[placed]
        if (code_of_case[cases] != codes[placed]).any():
            return False
    rows_per_case_and_model = np.bincount(cases * (models.max() + 1) + models[placed])
    return bool(rows_per_case_and_model.max() == 1)


def _share_truth(models: Ints, truth: Ints, count: int) -> bool:
    """Return whether every model's rows have the same true classes, in the same order."""
    return all(np.array_equal(truth[models == 0], truth[models == model]) for model in range(1, count))
