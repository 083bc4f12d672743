"""The cells that mean "no value"."""

_MARKERS = ("", "NA", "N/A", "NaN", "NULL", "?", "<NA>")
_SPREADSHEET_ERRORS = (
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"),
    *("#N/D", "#VALOR!", "#NOME?", "#NÚM!", "#NULO!", "#DESPEJAR!"),
    *("#¡DIV/0!", "#¡VALOR!", "#¡REF!", "#¿NOMBRE?", "#¡NUM!", "#¡NULO!"),
)
MISSING = frozenset(marker.casefold() for marker in (*_MARKERS, *_SPREADSHEET_ERRORS))


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in MISSING
