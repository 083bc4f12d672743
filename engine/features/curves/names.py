"""Charts and tables of a score share these names for the score, its two classes and its ranges.

A sweep lists a score's cut-offs as steps: step 0 flags no case as positive, and each later one adds the next distinct
score. Its `sign` is −1 where low scores are positive. A `Band` holds the cases flagged at step `last` and not yet at
step `after`, so it has a single score if those are one apart. Its name is like "0.2 to < 0.5".
"""

from engine.base.number_format import Number
from engine.base.text import Joined, Text, shorten
from engine.evaluation.curves.bands import Band
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import class_title, positive_title, shown_cutoff, shown_score
from engine.features.blocks import Cell


def side_names(model_result: ModelResult) -> tuple[str, Text | str]:
    """Return the names of the positive class and of the rest, short enough for a legend or a column."""
    two_way = model_result.sample.classes.two_way
    others = shorten(class_title(model_result, 1), 24) if two_way else Text("the others")
    return shorten(positive_title(model_result), 24), others


def score_title(model_result: ModelResult) -> str:
    """Return the score's name, short enough for an axis."""
    return shorten(model_result.model.score_name or "", 40)


def range_name(low: object | None, high: object | None, sign: int = 1) -> Text:
    """Name a range that includes its lower end or, with a negative sign, its upper. An end that is None is open."""
    if low is None and high is None:
        return Text("all")
    if low is None:
        return Joined("<" if sign > 0 else "≤", high)
    if high is None:
        return Joined("≥" if sign > 0 else ">", low)
    if sign > 0:
        return Text("{low} to < {high}", low=low, high=high)
    return Text("> {low} to {high}", low=low, high=high)


def steps_name(band: Band, after: object, last: object) -> Cell:
    """Name a band from the cut-offs, as they are shown, of the step before it and of its last step.

    The first and the last band are open at their outer end. Scores that the file gives as words, such as the grade "++"
    or the limit ">500", are named by the band's lowest and highest instead.
    """
    loosest = last if band.last < band.sweep.last_step else None
    strictest = after if band.after else None
    low, high = (loosest, strictest) if band.sweep.sign > 0 else (strictest, loosest)
    if all(end is None or isinstance(end, Number) for end in (low, high)):
        return range_name(low, high, band.sweep.sign)
    low, high = (shown_score(band.sweep, score) for score in band.scores)  # grades, or a measuring limit
    return Joined(low) if band.last == band.after + 1 else Text("{low} to {high}", low=low, high=high)


def band_name(band: Band) -> Cell:
    """Name a score band by the user's edges, by its cut-offs, or by its only score."""
    if band.edges:
        low, high = (None if edge is None else Number(edge, "exact") for edge in band.edges)
        return range_name(low, high, band.sweep.sign)
    after, last = (shown_cutoff(band.model_result, band.sweep.cutoff(step)) for step in (band.after, band.last))
    return _only_score(band) if band.last == band.after + 1 else steps_name(band, after, last)


def _only_score(band: Band) -> Text:
    shown = shown_score(band.sweep, band.sweep.cutoff(band.last))
    digits = 3 if band.model_result.model.is_fitted else 7  # a score from the user's file keeps more of its digits
    return Joined(Number(float(f"{shown.value:.{digits}g}"), "exact") if isinstance(shown, Number) else shown)
