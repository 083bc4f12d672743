"""An added file on another scale or with other labels: matched where that is sure, and else asked about.

An added file is one that is appended or joined to the first. A mismatch is a column that it writes differently from the
rows before it, such as 0 to 100 for 0 to 1. A `place` is a file's index among the added files.

In a mismatch, `ours` and `theirs` are the range or the labels of the earlier rows and of the added file. Its `factors`
or `pairings` are the multipliers or the renamings of labels that might cure it. A `Doubt` is a question that the user
must answer before any figure is shown, and each of its `Answer`s is a change to the settings.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from engine.analysis.repeated_cases import with_repeats_settled
from engine.base.findings import Answer, Doubt, Finding, Remedy, Severity
from engine.base.text import Joined, Text
from engine.data.guessing.guess import Guess, guess_setup
from engine.data.preparing import Prepared
from engine.data.preparing.mismatches import OtherLabels, OtherScale, Renames, mismatches
from engine.data.preparing.mixed import without_model_names
from engine.data.preparing.results import taking_as_written
from engine.settings import Settings

Mismatch = OtherScale | OtherLabels


def guess_with_added_files(prepared: Prepared, settings: Settings) -> Guess:
    """Guess the columns from all the rows, or from the first file's if another writes those columns differently."""
    table = without_model_names(prepared.combined, settings)
    if len(prepared.row_files) > 1:
        first = guess_setup(table.take(np.arange(min(len(prepared.files[0]), len(table)))), settings.setup)
        if not first.question and any(mismatches(prepared, settings.but(setup=first.setup))):
            return first
    return guess_setup(table, settings.setup)


def with_files_matched(prepared: Prepared, settings: Settings) -> Settings:
    """Return the settings with the next sure mismatch or repeat settled, or unchanged. Raise a Doubt for any other."""
    added = settings.preparation.added
    unsettled = [
        mismatch for mismatch in mismatches(prepared, settings) if added[mismatch.place].may_match(mismatch.column)
    ]
    if not unsettled:
        return with_repeats_settled(prepared, settings)
    first = unsettled[0]
    columns = [mismatch.column for mismatch in unsettled if _has_same_answers(mismatch, first)]
    conversions = _conversions(first, columns)
    if isinstance(first, OtherLabels) and first.is_sure:
        return conversions[0].does(settings)
    as_written = Answer(Text("Take it as written"), partial(taking_as_written, first.place, columns), "--as-is")
    question = Text("How should that file be read?") if conversions else Text("If so, correct it and add it again.")
    raise Doubt(Joined(_described(first, prepared), question), (*conversions, as_written))


def mismatch_warnings(prepared: Prepared, settings: Settings) -> Iterator[Finding]:
    """Yield a warning for each mismatch that nobody was asked about, as in a saved analysis."""
    for mismatch in mismatches(prepared, settings):
        if not settings.preparation.added[mismatch.place].is_as_written(mismatch.column):
            remedies = (Remedy(answer.label, answer.does) for answer in _conversions(mismatch, [mismatch.column]))
            yield Finding("files_differ", Severity.WARNING, _described(mismatch, prepared), next(remedies, None))


def _has_same_answers(one: Mismatch, other: Mismatch) -> bool:
    """Whether one question serves both, as it does the true and the predicted class."""
    if isinstance(one, OtherScale) and isinstance(other, OtherScale):
        return (one.place, one.factors) == (other.place, other.factors)
    if isinstance(one, OtherLabels) and isinstance(other, OtherLabels):
        return (one.place, one.ours, one.theirs) == (other.place, other.ours, other.theirs)
    return False


def _described(mismatch: Mismatch, prepared: Prepared) -> Text:
    file = prepared.files[mismatch.place + 1].name
    if isinstance(mismatch, OtherLabels):
        return Text(
            "In {file}, {column:q} holds {theirs:q}, but the rows before it hold {ours:q}.",
            file=file,
            column=mismatch.column,
            theirs=mismatch.theirs,
            ours=mismatch.ours,
        )
    return Text(
        "In {file}, {column:q} runs from {their_lowest:exact} to {their_highest:exact}, but in the rows before it "
        "from {lowest:exact} to {highest:exact}. It seems to be on another scale.",
        file=file,
        column=mismatch.column,
        their_lowest=_to_four_digits(mismatch.theirs[0]),
        their_highest=_to_four_digits(mismatch.theirs[1]),
        lowest=_to_four_digits(mismatch.ours[0]),
        highest=_to_four_digits(mismatch.ours[1]),
    )


def _to_four_digits(number: float) -> float:
    return float(f"{number:.4g}")


def _conversions(mismatch: Mismatch, columns: Sequence[str]) -> list[Answer]:
    """Return one answer for each multiplier, or each renaming of labels, that might cure the mismatch."""
    if isinstance(mismatch, OtherScale):
        return [_by_factor(mismatch.place, columns, factor) for factor in mismatch.factors]
    return [_by_renames(mismatch.place, columns, renames) for renames in mismatch.pairings]


def _by_factor(place: int, columns: Sequence[str], factor: float) -> Answer:
    def rescaling(settings: Settings) -> Settings:
        added_file = settings.preparation.added[place].unconverted(columns)
        return settings.with_added(
            place, added_file.but(factors=(*added_file.factors, *((name, factor) for name in columns)))
        )

    label = Text("Multiply it by {n}", n=round(factor)) if factor > 1 else Text("Divide it by {n}", n=round(1 / factor))
    return Answer(label, rescaling, " ".join(f'--rescale "{place + 1}:{name}={factor:g}"' for name in columns))


def _by_renames(place: int, columns: Sequence[str], renames: Renames) -> Answer:
    column_renames = [(name, old, new) for name in columns for old, new in renames]

    def relabelling(settings: Settings) -> Settings:
        added_file = settings.preparation.added[place].unconverted(columns)
        return settings.with_added(place, added_file.but(renames=(*added_file.renames, *column_renames)))

    pairs = Joined(*(Text("{old:q} as {new:q}", old=old, new=new) for old, new in renames), between=", ")
    option = " ".join(f'--relabel "{place + 1}:{name}:{old}={new}"' for name, old, new in column_renames)
    return Answer(Text("Read {pairs}", pairs=pairs), relabelling, option)
