"""Risks as calculators print them: in percent, and censored, with `<1` or `>99` in place of the extreme values.

Ranking needs only to know that such a value lies beyond its limit. Calibration needs a number, so each is given one.
Two steps run when a score column is read: censored risks get their numbers, and percentages get an offer to be
divided by 100.

`read` is the column as parsed. Its `scale.limits` lists the limits that its cells give, each with a `bound` (0.01 for
`<1%`), a `side` (-1 for `<`, 1 for `>`) and a `value`, the float just beyond the bound that such cells hold so far.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from engine.base.findings import Finding, Remedy, Severity
from engine.base.number_format import Number
from engine.base.text import Joined, Plural, Text
from engine.data.guessing.names import read_name_hints
from engine.data.scale import MeasuringLimit, Scores
from engine.data.table import name_key
from engine.settings import Derived, Settings, Setup


def stand_in(limit: MeasuringLimit) -> float:
    """Return the risk that stands for those beyond a limit: past it, by half its distance to the nearer of 0 and 1.

    So `<1%` is 0.5% and `>99%` is 99.5%, while `>30%` is 45%, since few such risks come anywhere near 100%.
    """
    return round(limit.bound + limit.side * min(limit.bound, 1 - limit.bound) / 2, 14)


def as_risks(read: Scores, column: str, setup: Setup) -> Scores:
    """Return a score with a number for each censored value, and a note of them, if it is a risk from 0 to 1."""
    if not (read.scale and read.scale.limits and _is_a_risk(column, setup) and _runs_up_to(read, 1)):
        return read
    values = read.values.copy()
    taken = []
    for limit in read.scale.limits:
        is_beyond = read.values == limit.value
        values[is_beyond] = stand_in(limit)
        if rows := int(np.count_nonzero(is_beyond)):
            written = Joined(limit.sign, _in_percent(limit.bound), between="")
            parts = {"limit": written, "risk": _in_percent(stand_in(limit))}
            taken.append(Plural("{limit} as {risk} ({n} row)", "{limit} as {risk} ({n} rows)", rows, **parts))
    text = Text(
        "{column:q} gives some risks only as a limit, so a number stands in for each: {taken}. The calibration is "
        "only as exact as these.",
        column=column,
        taken=Joined(*taken, between="; "),
    )
    note = Finding("risks_censored", Severity.NOTE, Joined(text, read.scale.on_common_limits))
    return replace(read, values=values, scale=None, findings=(*read.findings, note))


def percentage_offer(read: Scores, column: str) -> Remedy | None:
    """Offer to read a score as a percentage, if it is named as a risk and runs from 0 to 100."""
    if read_name_hints(column).names_a_risk and _runs_up_to(read, 100) and not _runs_up_to(read, 1):
        return Remedy(Text("It is a percentage"), partial(as_percentage, column))
    return None


def as_percentage(column: str, settings: Settings) -> Settings:
    """Return the settings with a score divided by 100, as a probability. Its cut-offs go, being on the old scale."""
    name = f"{column} ÷ 100"
    setup = settings.setup.identified()
    models = list(setup.models)
    for place, model in enumerate(models):
        if model.score is not None and name_key(model.score) == name_key(column):
            known_as = model.name or ("" if model.predicted else model.score)  # so that other options still find it
            models[place] = model.but(score=name, is_probability=True, name=known_as)
            settings = settings.resetting(model.id)
    derived = dict.fromkeys((*setup.derived, Derived("percent", (name,), (column,))))
    return settings.but(setup=setup.but(models=tuple(models), derived=tuple(derived)))


def _is_a_risk(column: str, setup: Setup) -> bool:
    """Tell whether the user marked a score as a probability or, if they did not say, it is named like a risk."""
    marks = {model.is_probability for model in setup.models if name_key(model.score or "") == name_key(column)}
    return True in marks or (False not in marks and read_name_hints(column).names_a_risk)


def _runs_up_to(read: Scores, highest: float) -> bool:
    """Tell whether every score that is not missing lies between 0 and `highest`."""
    return not ((read.values < 0) | (read.values > highest)).any()


def _in_percent(share: float) -> Text:
    return Joined(Number(round(100 * share, 12), "exact"), "%", between="")
