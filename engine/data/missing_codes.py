"""Numbers that stand for "missing", such as 999 or -1: asking about them, and emptying their cells once told.

In a column of ages `34, 51, 47, 999`, the 999 would distort every cut-off and fit. Such a "code" is never dropped
unasked: `check_codes` raises a question (a `Doubt`), and `without_codes` applies the answer. `setup.real_values` holds
the values that the user confirmed as real, and `setup.as_is` means that no questions are to be asked.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Flags, Floats
from engine.base.findings import Answer, Doubt, Finding, Remedy, Severity
from engine.base.problems import Problem
from engine.base.text import Joined, Plural, Text
from engine.data.arrays import from_numpy, text_scalar
from engine.data.labels import label_key
from engine.data.numbers import parse_typed, read_numbers
from engine.data.table import Absence, Column, Table, name_key
from engine.settings import Settings, Setup

Codes = tuple[tuple[str, str], ...]  # (column, value)

# For example -1, 9, 99, 998, -999, 88, 777 and 99.9.
_LIKE_A_CODE = re.compile(r"-[1-9]|9|-?(?:9+[6-9]|88+|77+)(?:\.9+)?|-?9\.9+")
_MOST_CODES = 3  # at one end of a column, as with 997, 998 and 999
_FEWEST_OTHER_VALUES = 3  # ordinary values needed to judge how far off a suspected code lies


def without_codes(table: Table, codes: Codes) -> Table:
    """Empty the cells that hold the given values, so that every later step takes them as missing."""
    for name, code in codes:
        if (column := table.find(name)) is None:
            continue
        if (rows := _rows_holding(table, column, code)).any():
            emptied = _emptied(column, rows, code)
            table = replace(table, columns=tuple(emptied if other is column else other for other in table.columns))
    return table


def check_codes(setup: Setup, numbers: Mapping[str, Floats]) -> tuple[Finding, ...]:
    """Raise a Doubt if a column of measurements seems to hold a code. A table taken as it is only gets the offer."""
    real = {(name_key(name), value) for name, value in setup.real_values}
    suspects = []
    sentences = []
    for name, values in numbers.items():
        for code in likely_codes(values):
            if (name_key(name), f"{code:g}") not in real:
                suspects.append((name, f"{code:g}"))
                sentences.append(_far_outside(name, code, int(np.count_nonzero(values == code))))
    if not suspects:
        return ()
    leave_out = partial(as_missing, tuple(suspects))
    if setup.as_is:
        text = Joined(*sentences, Text("It was taken as a real value."))
        return (Finding("missing_code", Severity.WARNING, text, Remedy(Text("Take it as missing"), leave_out)),)
    answers = (
        Answer(Text("It means missing"), leave_out, " ".join(_option(*suspect) for suspect in suspects)),
        Answer(Text("It is a real value"), partial(_as_real, tuple(suspects)), "--as-is"),
    )
    raise Doubt(Joined(*sentences, Text("Is that a code for a missing result?")), answers)


def new_codes(new: Table, judged: Table, names: Iterable[str]) -> tuple[Codes, list[Text]]:
    """Return the codes that new cases hold in some columns and the judged rows never did, with a sentence on each."""
    codes = []
    sentences = []
    for name in filter(judged.find, names):
        values = read_numbers(new, new.column(name)).values
        if not any(_is_like_a_code(end.reduce(values)) for end in (np.fmin, np.fmax)):
            continue
        known = read_numbers(judged, judged.column(name)).values
        for code in likely_codes(np.concatenate([known, values])):  # the new cases alone may be too few to tell
            if code not in known:
                codes.append((name, f"{code:g}"))
                sentences.append(_far_outside(name, code, int(np.count_nonzero(values == code))))
    return tuple(codes), sentences


def likely_codes(values: Floats) -> list[float]:
    """Return the values at either end that are written like codes and lie far from all the others."""
    low = np.fmin.reduce(values)
    high = np.fmax.reduce(values)
    if not (_is_like_a_code(low) or _is_like_a_code(high)):
        return []
    values = values[np.isfinite(values)]
    different, counts = np.unique(values, return_counts=True)
    low_suspects = _leading_codes(different)
    high_suspects = _leading_codes(different[::-1])
    ordinary = different[low_suspects : len(different) - high_suspects]
    if len(ordinary) < _FEWEST_OTHER_VALUES:
        # A short scale such as 7, 8, 9, 99 has real values that look like codes, so only its very ends are tried.
        low_suspects = min(low_suspects, 1)
        high_suspects = min(high_suspects, 1)
        ordinary = different[low_suspects : len(different) - high_suspects]
        if len(ordinary) < 2:
            return []
    quartiles = np.percentile(values[(values >= ordinary[0]) & (values <= ordinary[-1])], [25, 75])
    spread = float(quartiles[1] - quartiles[0])
    low_codes = _far_from(ordinary, different[:low_suspects][::-1], counts[:low_suspects][::-1], spread)
    high_codes = _far_from(
        ordinary, different[len(different) - high_suspects :], counts[len(different) - high_suspects :], spread
    )
    return sorted(low_codes + high_codes)


def _is_like_a_code(value: float) -> bool:
    return _LIKE_A_CODE.fullmatch(f"{value:.12g}") is not None


def _leading_codes(ordered: Floats) -> int:
    """Count the values at the start that are written like codes."""
    ends = ordered[:_MOST_CODES].tolist()
    return next((place for place, value in enumerate(ends) if not _is_like_a_code(value)), len(ends))


def _far_from(ordinary: Floats, suspects: Floats, counts: Sequence[int] | np.ndarray, spread: float) -> list[float]:
    """Walk outwards from the ordinary values, and return all that lie past the first wide gap.

    `suspects` are the values at one end that are written like codes, the nearest first, and `counts` are their rows.

    A gap is wide when it is at least the whole range before it. For a value that repeats, it need only exceed the
    interquartile range (`spread`) and two steps, where a step is the least distance between ordinary whole numbers.
    For a negative value beside none that is, it need only exceed one step.
    """
    lowest = float(ordinary[0])
    highest = float(ordinary[-1])
    step = float(np.diff(ordinary).min()) if (ordinary == np.round(ordinary)).all() else 0.0
    for place, value in enumerate(suspects.tolist()):
        gap = max(lowest - value, value - highest)
        is_wide = gap >= highest - lowest or (counts[place] > 1 and gap > max(spread, 2 * step))
        is_lone_negative = value < 0 <= lowest and gap > step
        if is_wide or is_lone_negative:
            return list(suspects[place:].tolist())
        lowest = min(lowest, value)
        highest = max(highest, value)
    return []


def _rows_holding(table: Table, column: Column, code: str) -> Flags:
    """Return which rows hold the code. A number matches however it is written, so 999 finds 999,0."""
    with suppress(Problem):
        number = float(code) if re.fullmatch(r"-?\d+\.\d+", code) else parse_typed(code)
        return np.asarray(read_numbers(table, column).values == number)
    spellings = column.spellings
    return np.array([label_key(text) == label_key(code) for text in spellings.values], np.bool_)[spellings.codes]


def _emptied(column: Column, rows: Flags, code: str) -> Column:
    """Return the column with these rows empty, and the code recorded as the reason."""
    flags = from_numpy(rows.view(np.uint8)).cast(pa.bool_())
    cells = pc.if_else(flags, text_scalar(""), column.cells.cast(pa.string()))
    absence = Absence(rows, Text("{cell:q} in {column:q} means missing", cell=code, column=column.name))
    return replace(column, cells=cells, absences=(*column.absences, absence))


def _far_outside(column: str, code: float, rows: int) -> Text:
    return Plural(
        "{column:q} is {code} in {n} row, far from its other values.",
        "{column:q} is {code} in {n} rows, far from its other values.",
        rows,
        column=column,
        code=f"{code:g}",
    )


def _option(column: str, code: str) -> str:
    """Return the command-line option that declares this code missing."""
    return f"--missing {column}={code}" if column.isidentifier() else f'--missing "{column}={code}"'


def as_missing(codes: Codes, settings: Settings) -> Settings:
    """Return the settings with these values of these columns taken as missing."""
    preparation = settings.preparation
    return settings.but(preparation=preparation.but(missing_codes=(*preparation.missing_codes, *codes)))


def _as_real(codes: Codes, settings: Settings) -> Settings:
    """Return the settings with these values of these columns confirmed as real."""
    return settings.but(setup=settings.setup.but(real_values=(*settings.setup.real_values, *codes)))
