"""Noticing rows that should not be pooled: training rows among the test rows, or several models' rows.

A column is looked through only if its name or its first cell gives cause, so a plain file pays nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.array_types import Ints
from engine.data.guessing.names import read_name
from engine.data.labels import Labels, answer_digit, code_labels
from engine.data.positive import words_of
from engine.data.table import Column, Table, name_key
from engine.findings import Finding, Remedy, Severity
from engine.settings import Condition, LabelRules, Settings, Setup, Stacking
from engine.text import Text

MOST_MODELS = 50
_EDGE = 100  # an export puts its own columns before or after the features
_MOST_IDS_TRIED = 10
_TRAINING = frozenset(
    ["train", "training", "trainset", "treino", "treinamento", "entrenamiento", "derivation", "derivacao"]
)
_DEVELOPMENT = frozenset(["dev", "development", "desenvolvimento", "desarrollo"])  # a credit model's training rows
_TEST = frozenset(["test", "testing", "testset", "teste", "prueba", "holdout", "oot"])
_VALIDATION = frozenset(["val", "valid", "validate", "validation", "validacao", "validacion", "eval", "evaluation"])
_PARTS = _TRAINING | _DEVELOPMENT | _TEST | _VALIDATION
_SPLIT = frozenset(["split", "set", "partition", "subset", "conjunto", "particao", "particion"])
_MODEL = frozenset(
    ["model", "models", "modelo", "classifier", "classificador", "clasificador", "clf", "learner", "estimator"]
) | {"algorithm", "algoritmo", "algo", "method", "metodo", "wflow"}


def mixed_rows(table: Table, setup: Setup, for_tree: bool = False) -> Iterator[Finding]:
    used = set(map(table.find, setup.columns))
    unused = [column for column in _near_an_end(table) if column not in used]
    for column in unused:
        name, first = set(words_of(column.name)), column.text(0)[:100]
        is_split = bool(name & (_SPLIT | _TRAINING | _TEST) or _PARTS.intersection(words_of(first)))
        is_model = bool(name & _MODEL) or read_name(first).names_a_method
        if (is_split or is_model) and not column.has_more_values_than(MOST_MODELS):
            labels = code_labels([column], LabelRules())
            found = _training_rows(labels, for_tree) if is_split else None
            if not found and is_model and len(labels.names) > 1:
                found = _stacked_models(table, setup, labels, [other for other in unused if other is not column])
            yield from filter(None, [found])


def without_model_names(table: Table, settings: Settings) -> Table:
    """For guessing: beside two classes, the names of two stacked models would pass for a prediction."""
    stacking, chosen = settings.preparation.stacking, set(map(table.find, settings.setup.columns))
    columns = _near_an_end(table)

    def names_models(column: Column) -> bool:
        if stacking:
            return column is table.find(stacking.models_in)
        if _MODEL.isdisjoint(words_of(column.name)) or column.has_more_values_than(MOST_MODELS):
            return False
        labels = code_labels([column], LabelRules())
        if len(labels.names) < 2 or _are_methods(labels):
            return len(labels.names) > 1
        ids = [other for other in columns if other is not column and read_name(other.name).numbers_rows]
        return any(_tells_cases(other, labels.codes().astype(np.int64), np.zeros(len(table), np.int8)) for other in ids)

    hidden = {column for column in columns if column not in chosen and names_models(column)}
    return replace(table, columns=tuple(one for one in table.columns if one not in hidden)) if hidden else table


def _near_an_end(table: Table) -> list[Column]:
    return list(dict.fromkeys((*table.columns[:_EDGE], *table.columns[-_EDGE:])))


def _are_methods(labels: Labels) -> bool:
    return 2 * sum(read_name(name).names_a_method for name in labels.names) > len(labels.names)


def _training_rows(labels: Labels, for_tree: bool) -> Finding | None:
    column = labels.columns[0]

    def named(words: frozenset[str]) -> list[str]:
        return [name for name in labels.names if words.intersection(words_of(name))]

    training, held_out = named(_TRAINING) or named(_DEVELOPMENT), named(_TEST) or named(_VALIDATION)
    answers = {answer_digit(key): name for key, name in zip(labels.keys, labels.names, strict=True)}
    flag = set(words_of(column.name)) - {"is", "in", "set"}
    if (
        answers.keys() == {"0", "1"}
        and flag
        and (flag <= _TRAINING or (flag <= _TEST and len(words_of(column.name)) > 1))
    ):
        training, held_out = ([answers[digit]] for digit in ("10" if flag <= _TRAINING else "01"))
    if not training or not held_out or set(training) & set(held_out):
        return None
    if for_tree:
        text = Text(
            "Column {column:q} marks training rows ({training:q}) and test rows ({test:q}). The tree learns from "
            "both, so those test rows are no longer new to it.",
            column=column.name,
            training=training,
            test=held_out,
        )
        remedy = Remedy(Text("Keep only the training rows"), partial(_keeping, column.name, training))
        return Finding("rows_mixed", Severity.WARNING, text, remedy)
    text = Text(
        "Column {column:q} shows training rows ({training:q}) pooled with test rows ({test:q}). "
        "A model does better on the rows that it learned from, so these numbers are optimistic.",
        column=column.name,
        training=training,
        test=held_out,
    )
    remedy = Remedy(Text("Keep only the test rows"), partial(_keeping, column.name, held_out))
    return Finding("rows_mixed", Severity.WARNING, text, remedy)


def _stacked_models(table: Table, setup: Setup, labels: Labels, others: Sequence[Column]) -> Finding | None:
    """A car has a model too. Stacked ones repeat their cases, or at least bear the names of methods."""
    column, models = labels.columns[0], labels.codes().astype(np.int64)
    sizes = np.bincount(models + 1)[1:]
    are_methods = _are_methods(labels)
    is_named = not _MODEL.isdisjoint(words_of(column.name))
    if not are_methods and 2 * sizes.min() < sizes.max():
        return None
    truth = code_labels([table.column(str(setup.truth))], setup.labels).codes()
    likeliest = sorted(others, key=lambda other: not read_name(other.name).numbers_rows)[:_MOST_IDS_TRIED]
    case = next((other for other in likeliest if _tells_cases(other, models, truth)), None)
    if case:
        remedy = Remedy(Text("Compare them as models"), partial(_unstacking, Stacking(column.name, case.name)))
    elif is_named and (are_methods or _repeats(models, truth, len(sizes))):
        keeping = partial(_keeping, column.name, labels.names[:1])
        remedy = Remedy(Text("Keep only {label:q}", label=labels.names[0]), keeping)
    else:
        return None
    text = Text(
        "Column {column:q} names several models ({names:q}), whose rows are pooled here as if they were one model's.",
        column=column.name,
        names=labels.names,
    )
    return Finding("rows_mixed", Severity.WARNING, text, remedy)


def _tells_cases(column: Column, models: Ints, truth: Ints) -> bool:
    """Each value comes at most once a model, mostly in several models, and always with one true class."""
    placed = models >= 0
    if column.has_more_values_than(int(0.7 * len(models))):
        return False
    cases, models, truth = column.spellings.codes[placed].astype(np.int64), models[placed], truth[placed]
    truth_of = np.zeros(len(column.spellings.values), truth.dtype)
    truth_of[cases] = truth
    return bool((truth_of[cases] == truth).all()) and np.bincount(cases * (models.max() + 1) + models).max() == 1


def _repeats(models: Ints, truth: Ints, count: int) -> bool:
    """Every model's rows have the same true classes, in the same order."""
    return all(np.array_equal(truth[models == 0], truth[models == model]) for model in range(1, count))


def _keeping(column: str, values: Sequence[str], settings: Settings) -> Settings:
    """Earlier alternatives on this column go, since they would keep the other rows in."""
    where = settings.preparation.where
    others = (one for one in where if one.operator != "=" or name_key(one.column) != name_key(column))
    where = (*others, *(Condition(column, "=", value) for value in values))
    return settings.but(preparation=settings.preparation.but(where=where))


def _unstacking(stacking: Stacking, settings: Settings) -> Settings:
    return settings.prepared_by(settings.preparation.but(stacking=stacking))
