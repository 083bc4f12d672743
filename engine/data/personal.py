"""Tell which columns and cells name a person or hold an id, so that no report repeats them.

A doubtful column is treated as personal. That only hides some group names from a report, and changes no metric.
A value wrapped in `Private` is left out of reports. The word lists are in English, Portuguese and Spanish.
"""

import re
from collections.abc import Callable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from engine.base.remembered import remembered
from engine.base.text import Private
from engine.data.labels import answer_digit, label_key
from engine.data.missing import is_missing
from engine.data.positive import word_set, words_of
from engine.data.table import Column, name_key
from engine.settings import Setup

_PERSON = word_set(
    "patient subject subj participant person individual donor customer client user borrower applicant student member "
    "employee holder owner mother father child doctor physician nurse pathologist radiologist technician operator "
    "analyst officer agent manager teacher paciente sujeito participante pessoa individuo doador cliente usuario "
    "aluno solicitante titular funcionario mae pai medico enfermeiro enfermeira tecnico operador analista gerente "
    "vendedor responsavel professor sujeto persona alumno empleado pt pat cust"
)
_RECORD = word_set(
    "sample specimen case account record card contract loan order tube amostra caso conta cartao contrato pedido "
    "tubo muestra cuenta"
)
_NAME = word_set("name names nome nomes nombre nm surname sobrenome apellido initials iniciais username login")
_OF_A_NAME = word_set("first last middle full given family completo primeiro ultimo")
_ID = word_set("id ids identifier identificador code codigo cod key number num numero no nr")
_PERSONAL_DETAIL = word_set(
    "mrn cpf cnpj dni rut nhc ssn cns rg prontuario matricula pid subjid usubjid passport passaporte barcode barras "
    "accession email mail phone telephone telefone celular telefono iban address endereco"
)
_NO_PERSON = word_set(
    "site centre center hospital clinic lab laboratory ward unit branch store school city town state country region "
    "district neighborhood neighbourhood zip postcode cep product model device instrument kit lot batch assay test "
    "type category class group segment status level plan species diagnosis occupation job education purpose file "
    "date day week month year period time centro clinica laboratorio unidade setor agencia filial loja escola cidade "
    "municipio estado pais regiao bairro produto modelo equipamento lote teste exame tipo categoria classe grupo "
    "segmento nivel plano especie diagnostico profissao escolaridade finalidade arquivo data dia mes ano periodo"
)
_FILLER = word_set("of the de do da del la s")
_KINDS = 6  # so few values under `customer` are kinds of customer
_FEW = 12  # different values that a column must exceed to be taken as personal just because they seldom repeat
_ROWS_INSPECTED = 200
_MOST_READ = 1000  # different values; a column with more is judged by this many rows
_MOST_WORDS_QUOTED = 2  # a longer cell may be a remark about somebody
_QUANTITY = re.compile(
    r"[<>≤≥]?=?\s*[-+]?[^\w\s]?(\d{1,8}|\d*[.,]\d+|\d{1,3}([.,]\d{3})+[.,]?\d*)([eE][-+]?\d+)?\s?[%kKM]?"
)
_DATE = re.compile(r"(\d\d?|\d{4})[-/. ](\d\d?|[^\W\d]{3,9})([-/. ]\d{1,4})?([ T]\d\d?:.*)?|\d{4}-?[QW]\d\d?")
# Five digits in a row, a number grouped like a document's or a telephone's, or an e-mail address.
_CODE = re.compile(r"\d{5}|\d{3}[-. ]\d{2,3}[-. ]\d{2}|\S@\S")
_PARTICLES = word_set("de da do das dos del la van von e y")


def names_people(column: Column) -> bool:
    """Return whether a column's values are names or ids, by what it is called and by what it holds."""
    return _names_people(column.taken_from or column)


def names_subjects(column: Column, setup: Setup) -> bool:
    """Return whether a column is the set-up's subject, and is not called a site or the like."""
    is_subject = setup.subject is not None and name_key(setup.subject) == name_key(column.name)
    return is_subject and _heading_words(column.name).isdisjoint(_NO_PERSON)


def value_of(column: Column, value: str) -> str | Private:
    """Return one of a column's values for use in a message, marked as private if the column names people."""
    return Private(value) if names_people(column) else value


def stray_cell(cell: str) -> str | Private:
    """Return a misplaced cell for use in a message, marked as private if it may be a remark about somebody."""
    is_plain = len(cell.split()) <= _MOST_WORDS_QUOTED and not _CODE.search(cell) and not _is_full_name(cell)
    return cell if is_plain or is_missing(cell) else Private(cell)


@remembered
def _names_people(column: Column) -> bool:
    """Decide by the first of these kinds of heading that fits. Computed floats and file names are never personal.

    1. `name` or `patient_id`: personal, unless it holds only yes and no.
    2. `email` or `phone`: personal if it holds contacts.
    3. `customer`, `sample` or `id`: personal with over `_KINDS` values, or mostly codes or full names. Dates count only
       under an id's heading.
    4. `site` or `product`: not personal.
    5. Any other: the values alone decide.
    """
    if column.is_origin or pa.types.is_floating(column.cells.type):
        return False
    words = _heading_words(column.name)
    # The heading mentions a person or a record, and has no word from outside these lists.
    is_of_a_person = bool(words & (_PERSON | _RECORD)) and words <= _PERSON | _RECORD | _ID | _NAME | _OF_A_NAME
    is_name = bool(words & _NAME) and (is_of_a_person or words <= _NAME | _OF_A_NAME)
    is_id = bool(words & _ID) and (is_of_a_person or (words <= _ID and "id" in words))
    if is_name or (is_id and bool(words & _PERSON)):
        return not _is_yes_or_no(column)
    if words & _PERSONAL_DETAIL:
        return _holds_contacts(column, words)
    if is_of_a_person or is_id:
        values = _distinct_values(column)
        if not is_id and _mostly(_DATE.fullmatch, values):
            return False
        return len(values) > _KINDS or _mostly(_CODE.search, values) or _mostly(_is_full_name, values)
    return words.isdisjoint(_NO_PERSON) and _looks_personal(column)


def _holds_contacts(column: Column, words: frozenset[str]) -> bool:
    """Return whether a column named like `phone` holds contacts. It may be yes or no, and `phone_calls` a count."""
    values = _distinct_values(column)
    is_a_count = len(words) > 1 and words.isdisjoint(_ID) and all(map(_QUANTITY.fullmatch, values))
    return _mostly(_CODE.search, values) or (len(values) > _KINDS and not is_a_count)


def _looks_personal(column: Column) -> bool:
    """Return whether a column whose heading says nothing holds codes, full names, or words that seldom repeat."""
    if _mostly(_QUANTITY.fullmatch, _first_values(column, _ROWS_INSPECTED)):
        return False
    values = _distinct_values(column)
    if _mostly(_DATE.fullmatch, values) or _mostly(_QUANTITY.fullmatch, values):
        return False
    are_names = len(values) > _KINDS and _mostly(_is_full_name, values)
    mostly_differ = column.has_more_values_than(_MOST_READ) or 2 * len(values) > len(column.cells)
    return _mostly(_CODE.search, values) or are_names or (mostly_differ and len(values) > _FEW)


def _distinct_values(column: Column) -> list[str]:
    """Return a column's different values or, where they are very many, those of its first rows."""
    if column.has_more_values_than(_MOST_READ):
        return _first_values(column, _MOST_READ)
    return _filled(column.spellings.values)


def _is_yes_or_no(column: Column) -> bool:
    if column.has_more_values_than(_KINDS):
        return False
    return all(answer_digit(label_key(value)) for value in _filled(column.spellings.values))


def _heading_words(name: str) -> frozenset[str]:
    """Return the words of a heading, without numbers and fillers."""
    return frozenset(part for word in words_of(name) if not word.isdigit() for part in _split_compound(word)) - _FILLER


def _split_compound(word: str) -> tuple[str, ...]:
    """Split a word such as `patientid` or `nomecliente` in two."""
    for affix in ("id", "name", "nome"):
        stem = word.removeprefix(affix).removesuffix(affix)
        if stem != word and stem in _PERSON | _RECORD | _OF_A_NAME:
            return stem, affix
    return (word,)


def _first_values(column: Column, rows: int) -> list[str]:
    """Return the different values in the first rows, without the missing ones."""
    return _filled(pc.unique(column.cells.slice(0, rows).cast(pa.string())).to_pylist())


def _filled(values: Sequence[str]) -> list[str]:
    return [value.strip() for value in values if not is_missing(value)]


def _is_full_name(value: str) -> bool:
    """Return whether a value is two or more capitalised words, with any particles between them."""
    words = [word for word in value.replace(",", " ").split() if word not in _PARTICLES and not word.isdigit()]
    return len(words) > 1 and all(word[0].isupper() for word in words)


def _mostly(test: Callable[[str], object], values: Sequence[str]) -> bool:
    """Return whether more than two thirds of the values pass the test."""
    return 3 * sum(bool(test(value)) for value in values) > 2 * len(values)
