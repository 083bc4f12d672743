"""What is wrong with the rows that any model learns from and is tested on: leaks, copies and training rows.

Each makes a fitted model look better than it will be on new cases. A leak is a column that was filled in once the true
class was known. Copies are rows that are equal more often than chance explains. Training rows are rows of a test file
that the model also learnt from. `Separation` holds the copies and the training rows that were found.

A finding is a note, a warning or an alarm shown beside the results, and a remedy is its button, which changes the
settings. The user dismisses a leak by naming the column in `no_leak`, and the copies by setting `no_copies`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Joined, Plural, Text
from engine.data.table import name_key
from engine.models.labelled_rows import LabelledRows
from engine.models.leaks import Leak, find_leaks
from engine.models.separation import Separation
from engine.settings import Settings
from engine.settings.learning import LearningSettings


def sample_findings(settings: LearningSettings, data: LabelledRows, separation: Separation) -> Iterator[Finding]:
    """Yield the findings on leaks, copies and training rows, each with the click that resolves or undoes it."""
    if leaks := open_leaks(settings, data):
        yield _leak_alarm(leaks, data.target_name)
    if trusted := [leak.column for leak in find_leaks(data) if leak not in leaks]:
        text = Text("{names:q} looked like a leak, but you said that it is known before the outcome.", names=trusted)
        yield Finding("leak_dismissed", Severity.NOTE, text, _remedy(Text("Check again"), no_leak=()))
    if separation.copies:
        yield _copies_warning(separation.copies.count, are_counted=data.counts is not None)
    if separation.training_rows:
        yield _training_rows_warning(separation)
    if settings.no_copies:
        text = Text("Equal rows are taken as different cases. If they are copies, these numbers are optimistic.")
        yield Finding("copies_dismissed", Severity.NOTE, text, _remedy(Text("Check again"), no_copies=False))


def open_leaks(settings: LearningSettings, data: LabelledRows) -> list[Leak]:
    """Return the leaks, less the columns that the user says are known before the outcome."""
    trusted = set(map(name_key, settings.no_leak))
    return [leak for leak in find_leaks(data) if name_key(leak.column) not in trusted]


def _leak_alarm(leaks: Sequence[Leak], target: str) -> Finding:
    names = tuple(leak.column for leak in leaks)
    signs = [
        Text("{name:q} alone gives away {target:q}.", name=leak.column, target=target)
        if leak.filled_for is None
        else Text("{name:q} is filled in only for {label:q}.", name=leak.column, label=leak.filled_for)
        for leak in leaks
    ]
    harm = Plural(
        "If it is known only after the outcome, these numbers will not hold on new cases.",
        "If they are known only after the outcome, these numbers will not hold on new cases.",
        len(leaks),
    )
    leave_out = Remedy(
        Plural("Leave it out", "Leave them out", len(leaks)),
        partial(_changing, lambda learning: learning.ignoring(names)),
    )
    trust = Remedy(
        Text("Known beforehand"),
        partial(_changing, lambda learning: learning.but(no_leak=(*learning.no_leak, *names))),
    )
    return Finding("attribute_leaks", Severity.ALARM, Joined(*signs, harm), leave_out, trust)


def _copies_warning(count: int, *, are_counted: bool) -> Finding:
    text: Text = Plural(
        "{n} row is a copy of another. Copies share a fold, so that no row is tested on a model that learnt it.",
        "{n} rows are copies of others. Copies share a fold, so that no row is tested on a model that learnt it.",
        count,
    )
    if are_counted:
        text = Text(
            "The counts repeat rows that chance would hardly repeat, as weights or copies do. A row's cases share a "
            "fold, so that none is tested on a model that learnt it."
        )
    return Finding("rows_duplicated", Severity.WARNING, text, _remedy(Text("They are no copies"), no_copies=True))


def _training_rows_warning(separation: Separation) -> Finding:
    file = separation.tested.table.name
    if separation.is_trained_here:
        text = Text(
            "Every row of {file} is a training row, so it tests nothing and these numbers are optimistic. "
            "Cross-validation shows how the model would do on new rows.",
            file=file,
        )
        remedy = _remedy(Text("Cross-validate"), validation="cv")
        return Finding("tested_on_training_rows", Severity.ALARM, text, remedy)
    text = Plural(
        "{n} row of {file} is also a training row, so it was left out of the test.",
        "{n} rows of {file} are also training rows, so they were left out of the test.",
        separation.training_rows,
        file=file,
    )
    remedy = _remedy(Text("They are no copies"), no_copies=True)
    return Finding("tested_on_training_rows", Severity.WARNING, text, remedy)


def _remedy(label: Text, **changes: object) -> Remedy:
    """Return a button that sets some fields of the settings of the model being fitted."""
    return Remedy(label, partial(_changing, lambda learning: learning.but(**changes)))


def _changing(change: Callable[[LearningSettings], LearningSettings], settings: Settings) -> Settings:
    """Apply a change to the settings of the model being fitted, if there is one."""
    return settings.with_learning(settings.learning and change(settings.learning))
