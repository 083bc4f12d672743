"""The data files of SPSS, Stata and SAS. pyreadstat unpacks them, and each variable becomes a column of text."""

import codecs
import re
from typing import Literal

from engine.base.progress import Checkpoint
from engine.data.source import Source
from engine.data.table import Table
from engine.settings import ReadOptions

Kind = Literal["sav", "por", "dta", "sas7bdat", "xpt"]
"""A kind of file is named by its usual ending. A .zsav file is a compressed one of the kind `sav`."""

_START = 1024  # bytes, which hold every signature
_SIGNATURES: dict[Kind, bytes] = {
    "sav": rb"\$FL[23]@\(#\)|\$FL[23].{60}(?:[\2\3]\0\0\0|\0\0\0[\2\3])",
    "por": rb".{40}ASCII SPSS PORT FILE|.{456,470}SPSSPORT",
    "dta": rb"<stata_dta>|[\x66-\x73][\0-\2]\x01\0",  # before Stata 13: the version, the byte order, a 1 and a 0
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xpt": rb"HEADER RECORD\*{7}LIB",
}
_ENDINGS: dict[str, Kind] = {**{kind: kind for kind in _SIGNATURES}, "zsav": "sav"}
_BINARY = rb"[\0-\x08]"  # no text has these, unless it is in UTF-16


def recognises(source: Source) -> bool:
    """Return whether a file is one of these programs' own, sound or not."""
    return _kind_of(source) is not None


def read(source: Source, options: ReadOptions, checkpoint: Checkpoint) -> Table:
    """Read the whole file, or refuse it."""
    from engine.data.formats.statistical.variables import read_variables  # which loads pyreadstat

    kind = _kind_of(source)
    assert kind
    return read_variables(source, kind, options, checkpoint)


def _kind_of(source: Source) -> Kind | None:
    """Return the kind that the first bytes show, or None.

    A file with no signature that is no text either is taken at its ending's word, so that it is refused as damaged.
    """
    start = source.content[:_START]
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return kind
    if re.search(_BINARY, start) and not start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _ENDINGS.get(source.name.rpartition(".")[2].lower())
    return None
