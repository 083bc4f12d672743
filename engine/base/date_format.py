"""Dates as the reader's language writes them. Settings and the JSON keep the ISO form, which English shows too."""

import re

from engine.base.language import current_language
from engine.base.text import Text

_ISO_FORMS = (
    r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
    r"(?P<year>\d{4})-(?P<month>\d\d)",
    r"(?P<year>\d{4})-W(?P<week>\d\d)",
    r"(?P<year>\d{4})-Q(?P<quarter>\d)",
)
_DAY_FIRST = re.compile(r"(?:(?P<day>\d\d?)/)?(?P<month>\d\d?)/(?P<year>\d{4})")


def shown_date(iso: str) -> Text | str:
    """Return a day, month, week or quarter as it is read: 31/01/2025 for 2025-01-31. Any other text stays as it is."""
    day, month, week, quarter = (re.fullmatch(form, iso) for form in _ISO_FORMS)
    if day:
        return Text("{year}-{month}-{day}", **day.groupdict())
    if month:
        return Text("{year}-{month}", **month.groupdict())
    if week:
        return Text("{year}-W{week}", **week.groupdict())
    return Text("{year}-Q{quarter}", **quarter.groupdict()) if quarter else iso


def typed_date(typed: str) -> str:
    """Return a typed day or month in ISO form. Any other text stays as it is.

    English readers disagree on whether the day comes first, so a day with slashes is read only in Portuguese.
    """
    found = _DAY_FIRST.fullmatch(typed.strip())
    if found is None or (found["day"] and current_language() == "en"):
        return typed
    parts = filter(None, found.group("year", "month", "day"))
    return "-".join(part.zfill(2) for part in parts)
