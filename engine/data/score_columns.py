"""Reading the columns chosen as scores, and saying how those that are not plain numbers were read.

Such a score holds *grades*, which are ordered words (neg < + < ++), or *measuring limits* (`<0.01`). Both are read as
numbers that rank correctly, and a `Scale` records what they stand for. The user's orders of grades are in
`setup.grades`, where `UNUSED` is a blank step. A `Question` asks the user for an order, and a `Problem` is a refusal.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.base.findings import Finding, Remedy, Severity
from engine.base.problems import Problem, Question
from engine.base.text import Joined, Text
from engine.data.censored_risks import as_risks, percentage_offer
from engine.data.classes import natural_order
from engine.data.grades import UNUSED, grade_order
from engine.data.labels import label_key
from engine.data.missing import is_missing
from engine.data.no_result import is_no_result
from engine.data.scale import MOST_GRADES, Scale, Scores, at_common_limits, read_scores
from engine.data.table import Column, Table, name_key
from engine.settings import Setup


def chosen_order(setup: Setup, column: str) -> tuple[str, ...] | None:
    """Return the order that the user gave to a column's grades, or None."""
    order = next((order for name, order in reversed(setup.grades) if name_key(name) == name_key(column)), ())
    return tuple(grade for grade in order if grade != UNUSED) or None


def read_score_column(table: Table, name: str, setup: Setup) -> Scores:
    """Read a column as scores. If it has no number, ask for the order of its grades or refuse it."""
    column = table.column(name)
    order = chosen_order(setup, name)
    if order is not None:
        _check_order(column, order, setup)
    read = read_scores(table, column, order)
    if not np.isnan(read.values).all():
        # Values beyond a limit are tied with it. In a column of risks, a limit then gets a probability of its own.
        return as_risks(at_common_limits(read), name, setup)
    words = possible_grades(column, setup)
    if 1 < len(words) < len(table):
        text = Text(
            "{column:q} holds no numbers, but {words:q}. If those are grades, put them in order.",
            column=name,
            words=words,
        )
        raise Question(text, "grades")
    text = Text("{column:q} holds no numbers, so it cannot be a score. Choose another column.", column=name)
    raise Problem(text, "columns")


def possible_grades(column: Column, setup: Setup) -> list[str]:
    """Return a column's different words in the chosen or the likeliest order, or none if they are too many."""
    if column.has_more_values_than(MOST_GRADES):
        return []
    dropped = set(map(label_key, setup.labels.missing))
    words = {label_key(text): text.strip() for text in reversed(column.spellings.values)}
    words = {
        key: text for key, text in words.items() if not (is_missing(key) or key in dropped or is_no_result(key, setup))
    }
    chosen = {label_key(text): text for text in chosen_order(setup, column.name) or ()}
    rest = [text for key, text in words.items() if key not in chosen]
    return [*chosen.values(), *(grade_order(rest) or _in_order_of_codes(column, sorted(rest, key=natural_order)))]


def _in_order_of_codes(column: Column, words: list[str]) -> list[str]:
    """Return the words with the column's value labels first, from the lowest code."""
    codes = dict(column.codes)
    return sorted(words, key=lambda word: codes.get(word, np.inf))


def _check_order(column: Column, order: Sequence[str], setup: Setup) -> None:
    """Refuse an order of grades that repeats one, or lacks one that the column holds."""
    if len(set(map(label_key, order))) < max(2, len(order)):
        raise Problem(Text("Give {column:q} at least two grades, and each only once.", column=column.name), "grades")
    if not (words := possible_grades(column, setup)):
        text = Text(
            "{column:q} has more than {n} different values, too many for grades.", column=column.name, n=MOST_GRADES
        )
        raise Problem(text, "columns")
    if unplaced := words[len(order) :]:  # `possible_grades` lists the ordered ones first
        text = Text(
            "{column:q} also holds {words:q}, which its order of grades lacks. Give each grade its place.",
            column=column.name,
            words=unplaced,
        )
        raise Question(text, "grades")


def scale_findings(scores: dict[str, Scores]) -> Iterator[Finding]:
    """Yield at most one note on measuring limits and one on grades, however many columns have them."""
    scales = {name: read.scale for name, read in scores.items() if read.scale}
    if limited := [_limits_kept(name, scale) for name, scale in scales.items() if scale.limits]:
        how = Text("They are ranked just beyond their limit, and equal ones tie.")
        offers = (percentage_offer(scores[name], name) for name, scale in scales.items() if scale.limits)
        yield Finding("limits_kept", Severity.NOTE, Joined(*limited, how), next(filter(None, offers), None))
    if graded := [_grades_read(name, scale) for name, scale in scales.items() if scale.grades]:
        yield Finding("grades_read", Severity.NOTE, Joined(*graded), Remedy(Text("Change the order"), "grades"))


def _limits_kept(name: str, scale: Scale) -> Text:
    limits = [limit.words for limit in scale.limits]
    text = Text("{column:q} has values beyond a measuring limit: {limits:q}.", column=name, limits=limits)
    return Joined(text, scale.on_common_limits)


def _grades_read(name: str, scale: Scale) -> Text:
    return Text("{column:q} was read as grades: {grades}.", column=name, grades=scale.in_order)
