"""The months and the days of the week, in English, Portuguese and Spanish."""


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
