"""How numbers are written: with a decimal point or a decimal comma, grouped, signed, in percent.

Users' files come from many locales, so `1,234.5`, `1.234,5` and `R$ 1 234,5` must all be readable as one number. Cells
are read in three steps: `normalise_numbers` picks and cleans those that may be numbers, `written_with` tests them
against a *mark* (the decimal separator), and `values_with` converts them.
"""

import re
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Flags, Floats
from engine.data.arrays import pick, to_numpy

Mark = Literal[".", ","]
OTHER_MARK: dict[Mark, Mark] = {".": ",", ",": "."}

_SPACE = "[\\s\u00a0\u2009\u202f\u3000]"
_DASH = "[−–‐‑]"
CURRENCY = r"(?:R\$|US\$|[$€£])"
# The star is Weka's mark on the probability of the predicted class.
_BARE = (
    rf"(?:{_SPACE}|{_DASH}|{CURRENCY}|[-+－＋*])*"
    rf"(?:[.,．，]?[0-9０-９](?:{_SPACE}|{_DASH}|[-+0-9０-９.,．，'’eE%％€])*|(?i:inf|infinity|∞){_SPACE}*)"
)
# One number as NumPy and PyTorch print it: [0.66], tensor(0.66, device='cpu'), np.float32(0.66).
_WRAPPED = (
    r"\s*(?:\[+|(?:tensor|array|np\.float\d+)\(\[*)\s*(-?\d+\.?\d*(?:e[-+]?\d+)?)\s*\]*(?:, [a-z_]+=[^)]*)?[\])]\s*"
)
_ROUGHLY = rf"^(?:{_BARE}|{_WRAPPED})$"
_ROUGHLY_ONE = re.compile(_ROUGHLY)


def looks_like_number(cell: str) -> bool:
    """Return whether a cell may be a number. It is a rough test, which dates pass too."""
    return _ROUGHLY_ONE.match(cell) is not None


def matches(cells: pa.Array, pattern: str) -> Flags:
    """Return which cells contain a match of the regular expression."""
    # Each call compiles the pattern, which adds up over thousands of columns.
    return to_numpy(pc.match_substring_regex(cells, pattern)) if len(cells) else np.zeros(0, np.bool_)


def normalise_numbers(cells: pa.Array) -> tuple[Flags, pa.Array]:
    """Return which cells may be numbers, and those cells in ASCII signs, without currency or outer spaces."""
    likely = matches(cells, _ROUGHLY)
    texts = pick(cells, likely)
    if matches(texts, r"[^-+0-9.,eE%]").any():
        texts = pc.utf8_normalize(texts, "NFKC")
        for old, new in (
            (f"^{_WRAPPED}$", r"\1"),  # tensor(0.66) becomes 0.66
            (_DASH, "-"),
            ("’", "'"),
            ("∞", "inf"),
            (rf"^[\s*]*([-+]?)\s*{CURRENCY}?\s*", r"\1"),  # before the digits, only the sign stays
            (r"\s*(%?)[\s€]*$", r"\1"),  # after them, only a percent sign
        ):
            texts = pc.replace_substring_regex(texts, old, new)
    return likely, texts


def with_percent_signs(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return the cells with a percent sign after each one that ends in a digit."""
    return pc.replace_substring_regex(cells, r"(\d)\s*$", r"\1%")


def written_with(texts: pa.Array, mark: Mark) -> Flags:
    """Return which normalised cells are numbers if this is the decimal mark.

    Thousands may be grouped by the other mark, by spaces or by apostrophes, in groups of exactly three digits.
    """
    point = re.escape(mark)
    plain = rf"(?:\d+(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+|%)?"
    groups = "|".join(rf"(?:[{between}]\d{{3}})+" for between in (OTHER_MARK[mark], " ", "'"))
    grouped = rf"[1-9]\d{{0,2}}(?:{groups})(?:{point}\d*)?%?"
    return matches(texts, rf"^[-+]?(?:{plain}|{grouped}|(?i:inf|infinity))$")


def values_with(texts: pa.Array, mark: Mark) -> Floats:
    """Return the values of cells that are `written_with` this mark."""
    if not len(texts):
        return np.empty(0)
    # Percent becomes an exponent because 57 / 100 and 0.57 need not be the same float.
    for old, new in ((OTHER_MARK[mark], ""), (" ", ""), ("'", ""), (",", "."), ("%", "e-2")):
        texts = pc.replace_substring(texts, old, new)
    return np.asarray(to_numpy(texts.cast(pa.float64())), np.float64)
