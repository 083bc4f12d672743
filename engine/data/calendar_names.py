"""The months and the days of the week, in English, Portuguese and Spanish."""

import re

NAME_WORD = re.compile(r"\d{1,20}|[^\W\d_]+")  # a number or a word in a file's name
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_YEAR_AND_MONTH = re.compile(r"(?<!\d)((?:19|20)\d\d[-_. ]?[01]\d|[01]\d[-_. ](?:19|20)\d\d)(?!\d)")


def _numbered(*spellings: str) -> dict[str, int]:
    """Number each group of spellings from 1, by the full names and by their first three letters."""
    return {
        word: index for index, names in enumerate(spellings, 1) for name in names.split() for word in (name, name[:3])
    }


MONTHS = _numbered(
    "january janeiro enero",
    "february fevereiro febrero",
    "march março marco marzo",
    "april abril",
    "may maio mayo",
    "june junho junio",
    "july julho julio",
    "august agosto",
    "september setembro septiembre sept",
    "october outubro octubre",
    "november novembro noviembre",
    "december dezembro diciembre",
)
WEEKDAYS = _numbered(
    "monday segunda segunda-feira lunes",
    "tuesday terça terça-feira martes",
    "wednesday quarta quarta-feira miércoles",
    "thursday quinta quinta-feira jueves",
    "friday sexta sexta-feira viernes",
    "saturday sábado sabado",
    "sunday domingo",
)


def month_in_name(name: str) -> tuple[str, ...]:
    """Return the parts of a file's name that tell a month, as in 2025-03 or "march 2025". Other names have none."""
    if digits := _YEAR_AND_MONTH.search(name):
        return (digits[0],)
    words = [word for word in NAME_WORD.findall(name.casefold()) if word in MONTHS]
    return (*words, *YEAR.findall(name)) if words else ()
