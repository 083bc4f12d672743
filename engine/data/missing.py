"""The cells that mean "no value", and the answers that mean "no verdict"."""

import re

_MARKERS = ("", "NA", "N/A", "NaN", "NULL", "?", "<NA>", ".")
_SPREADSHEET_ERRORS = (
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"),
    *("#N/D", "#VALOR!", "#NOME?", "#NÚM!", "#NULO!", "#DESPEJAR!"),
    *("#¡DIV/0!", "#¡VALOR!", "#¡REF!", "#¿NOMBRE?", "#¡NUM!", "#¡NULO!"),
)
MISSING = frozenset(marker.casefold() for marker in (*_MARKERS, *_SPREADSHEET_ERRORS))
_NO_RESULT = re.compile(
    r"(?:(?:resultado?|teste?|prueba|amostra|muestra) )?"
    r"(?:invalid|inv[aá]lid[oa]|indeterminate|indeterminad[oa]|equivocal|equ[ií]voc[oa]|inconclusiv[eoa]"
    r"|inconcluyente|no concluyente|n[aã]o conclusiv[oa]|duvidos[oa]|dudos[oa]|uninterpretable"
    r"|pending|pendente|pendiente|(?:awaiting|aguardando|esperando)(?: \w+){0,2}|awaited|em (?:an[aá]lise|andamento)"
    r"|not (?:done|tested|performed|available)|n[aã]?o realizad[oa]|undetermined|unresolved"
    r"|not valid|n[aã]?o v[aá]lid[oa]|no result|s[ei][mn] resultado)s?(?: (?:result|test|sample))?"
)


def says_no_result(cell: str) -> bool:
    """Return whether a cell is a word such as "invalid" or "pending", in English, Portuguese or Spanish."""
    return _NO_RESULT.fullmatch(cell.strip().casefold()) is not None


def is_missing(cell: str) -> bool:
    """Return whether a cell is empty, a marker such as NA, or a spreadsheet's error."""
    return cell.strip().casefold() in MISSING
