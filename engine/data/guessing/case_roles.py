"""Finds the columns that could play an optional role in an evaluation, to guess one or to list them for the user.

- count: how many cases a row stands for;
- weight: a sampling weight, which the program does not apply but warns of;
- subject: the id of the patient or customer, where one may have several rows;
- amount: the money at stake in each case.

`Setup` records the columns chosen so far. Names are matched in English, Portuguese and Spanish, and contents are judged
on a random sample of rows, where `filled` is a column's numbers and `spellings.values` its distinct cells.

A cross-table here is a frequency table in long form: one row for each combination of values, with its count.
"""

import math
import re
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from engine.base.problems import Problem
from engine.data.case_columns import read_case_columns
from engine.data.guessing.row_sample import RowSample, SampledColumn
from engine.data.positive import word_set, words_of
from engine.data.table import Column, Table
from engine.settings import Setup

Role = Literal["count", "weight", "subject", "amount"]


_FILLER = word_set("of the de do da del la")
_CASES = word_set(
    "cases patients subjects samples rows records obs observations people customers casos pacientes amostras "
    "linhas registros observacoes pessoas clientes muestras personas"
)
_COUNT = word_set("n count counts cnt freq frequency cases casos contagem frequencia frecuencia recuento conteo")
_QUANTITY = word_set(
    "total quantity qty quantidade quant qtd qtde qt cantidad ocorrencias ocurrencias occurrences tally"
)
_NUMBER = word_set("number num numero no nr")
# This is how a pivot table names its values.
_PIVOT = re.compile(r"(?:count|sum) of |(?:contagem|cuenta|recuento|soma|suma) de ")
_WEIGHT = word_set("weight weights wt wgt peso pesos ponderacao ponderacion ponderador fnlwgt ipw sampleweight")
_OF_A_SAMPLE = word_set(
    "sample sampling case row instance survey amostra amostral muestra muestral caso freq frequency"
)
_BODY = word_set("height altura estatura talla bmi imc")
_SUBJECT = word_set(
    "patient subject subj participant person individual donor animal customer client user borrower student "
    "paciente sujeito participante pessoa individuo doador cliente usuario aluno sujeto persona mrn cpf prontuario "
    "member employee pid subjid usubjid matricula cnpj dni rut nhc"
)
_ID = _NUMBER | word_set("id code codigo cod identifier identificador name nome nombre key")
_WITH_AN_ID = word_set("sample case account specimen record pt pat cust amostra caso conta muestra cuenta")
_AMOUNT = word_set(
    "amount amt amnt exposure ead balance principal value revenue price valor montante saldo exposicao receita "
    "vlr vl preco importe monto"
)
_SHARE = word_set("percent percentage pct perc prop proportion percentual porcentagem porcentaje proporcao")
_OF_A_RESULT = word_set("p true predicted real previsto")  # `p_value` and `true_value` are no amounts
_AMOUNTS_OFFERED = 3
_MOST_CELLS = 400  # rows of a table that may list the cells of a confusion matrix: 20 classes by 20
_FEWEST_CELLS_FILLED = 0.1  # of all the combinations of a cross-table's values
_MOST_VALUES = 0.75  # of a cross-table's rows, in any one of its columns


@dataclass(frozen=True)
class RoleCandidates:
    """The names of the columns that could play each role, the likeliest first."""

    counts: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    amounts: tuple[str, ...] = ()


def role_by_name(name: str) -> Role | None:
    """Return the role that a column's name suggests, or None.

    For a count, a weight or a subject, every word of the name must belong to the role. So `platelet_count` and
    `weight_kg` are measurements, and `site_id` is no subject. For an amount, one word is enough.
    """
    words = {part for word in words_of(name) for part in _split_off_id(word)} - _FILLER
    says_how_many = words & (_COUNT | _QUANTITY) or (words & _NUMBER and words & _CASES)
    if says_how_many and words <= _COUNT | _QUANTITY | _NUMBER | _CASES:
        return "count"
    if words & _WEIGHT and words <= _WEIGHT | _OF_A_SAMPLE:
        return "weight"
    if words <= _SUBJECT | _ID | _WITH_AN_ID and (words & _SUBJECT or "id" in words):
        return "subject"
    return "amount" if words & _AMOUNT and words.isdisjoint(_OF_A_RESULT) else None


def names_a_person(name: str) -> bool:
    """Return whether a subject's column says whose it is, as `patient_id` does and a bare `id` does not."""
    return any(part in _SUBJECT for word in words_of(name) for part in _split_off_id(word))


def _split_off_id(word: str) -> tuple[str, ...]:
    """Split a word such as `patientid` or `idcliente` in two."""
    stem = word.removesuffix("id").removeprefix("id")
    return (stem, "id") if stem != word and stem in _SUBJECT | _WITH_AN_ID else (word,)


def named_for(table: Table, setup: Setup, *roles: Role) -> list[Column]:
    """Return the columns that have no part yet and are named for one of these roles."""
    return [column for column in _unused_columns(table, setup) if role_by_name(column.name) in roles]


def role_candidates(table: Table, setup: Setup) -> RoleCandidates:
    """Return, for each role, every column whose contents allow it. A score may be the amount too."""
    sample = RowSample(table, setup.labels)
    judged = set(map(table.find, setup.but(count=None, subject=None, amount=None).columns))
    scores = {table.find(name) for model in setup.models for name in model.score_columns}
    free = [column for column in sample.considered if column.full_column not in judged]
    numbers = [
        column for column in sample.considered if column.full_column not in judged - scores and len(column.filled)
    ]

    def ranked(columns: list[SampledColumn], chosen: str | None, *roles: Role) -> tuple[str, ...]:
        """List the columns named for a role first and the scores last, and keep the one that is already chosen."""

        def unlikeliness(column: SampledColumn) -> tuple[bool, bool]:
            return role_by_name(column.name) not in roles, column.full_column in scores

        names = [column.name for column in sorted(columns, key=unlikeliness)]
        if chosen:
            names.append(table.column(chosen).name)
        return tuple(dict.fromkeys(names))

    counts = [column for column in free if holds_counts(column) and not is_row_counter(column)]
    subjects = [column for column in free if not column.has_fractions and len(column.cells.spellings.values) > 1]
    subjects.sort(key=lambda column: -len(column.cells.spellings.values))
    amounts = [column for column in numbers if not column.name_hints.names_an_id]
    return RoleCandidates(
        counts=ranked(counts, setup.count, "count", "weight"),
        subjects=ranked(subjects, setup.subject, "subject"),
        amounts=ranked(amounts, setup.amount, "amount"),
    )


def amounts_to_offer(table: Table, setup: Setup) -> list[str]:
    """Return a few unused columns named like an amount or, with none, a few of numbers other than 0 and 1."""
    free = [name for name in role_candidates(table, setup).amounts if name not in setup.columns]
    named = [name for name in free if role_by_name(name) == "amount"]
    numbers = (name for name in free if not _is_zero_or_one(table.column(name)))
    return list(islice(named or numbers, _AMOUNTS_OFFERED))


def _is_zero_or_one(column: Column) -> bool:
    """Return whether a column holds only 0 and 1."""
    return not column.has_more_values_than(2) and set(column.spellings.values) <= {"0", "1"}


def holds_counts(column: SampledColumn) -> bool:
    """Return whether a column holds whole numbers, none of them negative."""
    return len(column.filled) > 0 and not column.has_fractions and column.filled.min() >= 0


def is_row_counter(column: SampledColumn) -> bool:
    """Return whether a column runs 1, 2, 3 down the file, from any start."""
    numbers = column.numbers
    return numbers is not None and len(numbers) > 3 and len(np.unique(numbers - column.rows)) == 1


def is_a_measurement(table: Table, column: SampledColumn) -> bool:
    """Return whether a column named like a weight or a count measures something instead.

    A bare `weight` is a person's where it looks like one, and a `total` with cents is money.
    """
    words = frozenset(column.name_hints.words)
    if words <= _WEIGHT:
        beside_height = any(not _BODY.isdisjoint(words_of(name)) for name in table.names)
        return beside_height or _could_be_body_weights(column)
    return words <= _QUANTITY | {"n", "frequency", "frequencia", "frecuencia"} and column.has_fractions


def _could_be_body_weights(column: SampledColumn) -> bool:
    """Return whether the numbers are in the range of adults' weights, in kilograms or in pounds."""
    return bool(column.filled.min() >= 20 and 40 <= np.median(column.filled) <= 250)


def guess_count(table: Table, known: Setup) -> str | None:
    """Return the column that says how many cases each row stands for, or None.

    Its name must say so, its cells must be whole numbers, and the other columns must form a cross-table.
    """
    named = named_for(table, known, "count") or [
        column for column in _unused_columns(table, known) if _counts_in_a_cross_table(column.name)
    ]
    if len(named) != 1:
        return None
    sample = RowSample(table, known.labels)
    count = sample.column(named[0].name)
    if not holds_counts(count) or is_row_counter(count) or not _is_cross_table(sample, count):
        return None
    try:
        read_case_columns(table, Setup(count=count.name))
    except Problem:
        return None
    return count.name


def unnamed_count(table: Table, setup: Setup) -> SampledColumn | None:
    """Return the one spare column of a table that lists each cell of the confusion matrix once, or None."""
    spare = _unused_columns(table, setup)
    has_scores = any(model.score for model in setup.models)
    if len(spare) != 1 or len(table.columns) != 3 or len(table) > _MOST_CELLS or has_scores:
        return None
    sample = RowSample(table, setup.labels)
    count = sample.column(spare[0].name)
    could_count = holds_counts(count) and not count.name_hints.keeps_records
    return count if could_count and _is_cross_table(sample, count) else None


def _unused_columns(table: Table, setup: Setup) -> list[Column]:
    """Return the columns that have no part in the set-up."""
    used = set(map(table.find, setup.columns))
    return [column for column in table.columns if column not in used]


def _counts_in_a_cross_table(name: str) -> bool:
    """Return whether a name is like `patients` or `Count of id`, which are counts only in a cross-table."""
    words = words_of(name)
    return bool(_PIVOT.match(" ".join(words))) or (len(words) == 1 and words[0] in _CASES - {"obs"})


def _is_cross_table(sample: RowSample, count: SampledColumn) -> bool:
    """Return whether the columns beside `count` form a cross-table.

    There must be at least two, each with values that repeat. The rows must cover a fair share of all the possible
    combinations of their values, and no combination may come twice.
    Row numbers and percentages beside the counts play no part.
    """
    table = sample.table
    rows = len(table) - len(table.totals_rows)
    others = [
        column.full_column
        for column in sample.columns
        if column is not count and not is_row_counter(column) and _SHARE.isdisjoint(column.name_hints.words)
        if "%" not in column.name
    ]
    most = int(_MOST_VALUES * rows) + len(table.totals_rows)
    if len(others) < 2 or any(column.has_more_values_than(max(most, 2)) for column in others):
        return False
    coded = [np.unique(np.delete(column.spellings.codes, table.totals_rows), return_inverse=True) for column in others]
    sizes = [len(values) for values, _ in coded]
    if rows < _FEWEST_CELLS_FILLED * math.prod(sizes):
        return False
    # Number each row's combination, with one digit for each column in a mixed radix.
    cells = np.zeros(rows, np.int64)
    for size, (_, codes) in zip(sizes, coded, strict=True):
        cells = cells * size + codes
    return bool(np.bincount(cells).max() == 1)
