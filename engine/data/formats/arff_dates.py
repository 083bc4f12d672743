"""The dates of an ARFF file, whose attribute declares how they are written in a pattern of Java's SimpleDateFormat.

With `@attribute seen date "dd/MM/yyyy"`, the ARFF reader has the cell `31/01/2025` rewritten as `2025-01-31`.
"""

import re
from collections.abc import Sequence
from datetime import date

from engine.data.calendar_names import MONTHS

_FIELD = re.compile(r"'[^']*'|([A-Za-z])\1*|.")  # quoted text, a run of one letter such as `yyyy`, or any other sign
_LAST_SHORT_YEAR = 68  # 68 is 2068, and 69 is 1969
_NUMBERS = {"y": "year", "M": "month", "d": "day", "H": "hour", "h": "hour", "m": "minute", "s": "second"}


def as_iso_dates(cells: Sequence[str], date_format: str) -> list[str]:
    """Return the cells as 2025-01-31 or 2025-01-31 10:00, so that the day and the month are never in doubt.

    A cell that the pattern does not describe as a date, such as a missing one or a time alone, stays as it is.
    """
    pattern = _pattern(date_format)
    rewritten = {cell: _iso(found) for cell in set(cells) if (found := pattern.fullmatch(cell.strip()))}
    return [rewritten.get(cell) or cell for cell in cells]


def _pattern(date_format: str) -> re.Pattern[str]:
    """Translate a SimpleDateFormat pattern into a regular expression with a named group for each field."""
    parts: list[str] = []
    for field in _FIELD.finditer(date_format):
        letter = field[1]
        width = len(field[0])
        name = "half" if letter == "a" else _NUMBERS.get(letter)  # the half of the day is AM or PM
        if not letter:
            parts.append(re.escape(field[0].strip("'")) if field[0] != "''" else "'")
        elif name is None or any(f"<{name}>" in part for part in parts):
            parts.append(r"\S+?")  # a weekday, a zone, or a fraction of a second
        elif name == "half" or (name == "month" and width > 2):
            parts.append(rf"(?P<{name}>[^\W\d]+)\.?")
        else:
            # A number takes just its width only where the next one follows with nothing between.
            is_abutted = date_format[field.end() : field.end() + 1] in _NUMBERS
            digits = width if is_abutted else "1,4"
            parts.append(rf"(?P<{name}>[0-9]{{{digits}}})")
    return re.compile("".join(parts))


def _iso(found: re.Match[str]) -> str | None:
    """Return the matched date in ISO form, or None if it lacks a year or a month, or does not exist."""
    fields = found.groupdict()
    if "year" not in fields or "month" not in fields:
        return None
    year = int(fields["year"])
    if len(fields["year"]) == 2:
        year += 2000 if year <= _LAST_SHORT_YEAR else 1900
    month = int(fields["month"]) if fields["month"].isdigit() else MONTHS.get(fields["month"].lower(), 0)
    try:
        day = date(year, month, int(fields.get("day", 1))).isoformat()
    except ValueError:
        return None
    if "day" not in fields:
        return day[:7]
    if "hour" not in fields:
        return day
    hour = int(fields["hour"])
    if "half" in fields:
        hour = hour % 12 + (12 if fields["half"].lower() == "pm" else 0)
    time = [hour, int(fields.get("minute", 0)), *([int(fields["second"])] if "second" in fields else [])]
    return f"{day} " + ":".join(f"{part:02}" for part in time)
