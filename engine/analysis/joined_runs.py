"""Settle what the rows of a join stand for where they do not pair off one to one, or ask the user.

A laboratory joins its instrument's results to the diagnoses by the sample's id. A row's *partner* is the row of the
joined file that has its id. An id has several rows if the sample was run again, and those are *reruns*. A row may also
have no partner, because it is one of the instrument's control samples or because its diagnosis has not come yet.

`JoinMatches` holds one join's counts of these. Its `ids[0]` is the table's id column, and its `places` are indices into
`settings.preparation.added`, which has these settings for each joined file:

    keep            which rerun counts: "first", "last" or "all"; None until that is settled
    case_key        the columns by which the table's own rows are runs of one sample, once that is known
    adds_awaiting   whether its months that have no diagnoses yet get rows of their own
    is_matched      whether Gabarito may settle these unasked

A `Doubt` is a question that the user must answer before any figure is shown.
"""

from collections.abc import Sequence
from functools import partial

from engine.base.findings import Answer, Doubt
from engine.base.text import Joined, Text
from engine.data.preparing import Prepared
from engine.data.preparing.results import JoinMatches, keeping_rows
from engine.settings import Settings
from engine.settings.setup import Assumption


def with_runs_settled(prepared: Prepared, settings: Settings) -> Settings:
    """Return the settings with the next join's runs dealt with, or unchanged. Raise a Doubt where unsure."""
    for matches in prepared.joins:
        if matches.reruns and matches.keep is None:
            raise _reruns_doubt(matches)
        if _are_reruns(matches, prepared, settings):
            return _with_runs_by(matches.ids[:1], matches.places, settings)
        if _may_await_diagnoses(matches, prepared, settings):
            return _adding_awaiting(matches.places, settings)
    return settings


def _are_reruns(matches: JoinMatches, prepared: Prepared, settings: Settings) -> bool:
    """Tell whether the table's repeated ids are newly found to be reruns and controls.

    They are where an instrument's file was opened first, and the join brought the true class. If most ids repeat, the
    study has several rows for each subject, unless the user said which run counts.
    """
    added = settings.preparation.added[matches.places[0]]
    setup = settings.setup
    # Rows share a partner, or look like an instrument's control samples, or repeat an id that has no outcome yet.
    has_repeats = matches.shared_partners or matches.controls or matches.awaiting_runs
    if added.case_key or not has_repeats or settings.preparation.stacking:
        return False
    truth = settings.truth or ""
    brings_truth = prepared.files[matches.places[0] + 1].find(truth) and not prepared.files[0].find(truth)
    has_subjects = setup.subject == matches.ids[0] or Assumption("subject", matches.ids[0]) in setup.assumed
    if not brings_truth or has_subjects:
        return False
    at_most_half_repeat = 2 * matches.shared_partners <= matches.partners
    if matches.keep:  # which may have been chosen for the joined file's own reruns
        return at_most_half_repeat or not matches.reruns
    return at_most_half_repeat and added.is_matched


def _may_await_diagnoses(matches: JoinMatches, prepared: Prepared, settings: Settings) -> bool:
    """Tell whether joined files are newly found to hold results that run ahead of the first file's true classes.

    They are if the true class is in the first file alone, and most rows of the last joined file have no partner.
    """
    joined_files = [settings.preparation.added[place] for place in matches.places]
    if not (matches.ends_unmatched and joined_files[0].is_matched) or settings.preparation.stacking:
        return False
    truth = settings.truth or ""
    holds_results = prepared.files[0].find(truth) and not prepared.files[matches.places[0] + 1].find(truth)
    return bool(holds_results) and not all(added.adds_awaiting for added in joined_files)


def _adding_awaiting(places: Sequence[int], settings: Settings) -> Settings:
    """Let these joined files add the rows of a month that has no diagnoses yet."""
    for place in places:
        settings = settings.with_added(place, settings.preparation.added[place].but(adds_awaiting=True))
    return settings


def _with_runs_by(key: tuple[str, ...], places: Sequence[int], settings: Settings) -> Settings:
    """Take the rows that share a partner in these joined files as runs of one sample or, with no `key`, as cases."""
    for place in places:
        settings = settings.with_added(place, settings.preparation.added[place].but(case_key=key))
    return settings


def _counting_every_run(matches: JoinMatches, settings: Settings) -> Settings:
    """Judge all the rows of an id, as those of one subject."""
    setup = settings.setup
    assumption = Assumption("subject", matches.ids[0])
    setup = setup.but(subject=setup.subject or assumption.column, assumed=(*setup.assumed, assumption))
    return _with_runs_by((), matches.places, settings.but(setup=setup))


def _reruns_doubt(matches: JoinMatches) -> Doubt:
    answers = [
        Answer(Text("Use the last row"), partial(keeping_rows, matches.places, "last"), "--keep last"),
        Answer(Text("Use the first row"), partial(keeping_rows, matches.places, "first"), "--keep first"),
    ]
    if matches.has_own_runs:
        every = partial(_counting_every_run, matches)
        answers.append(Answer(Text("Count all, as rows of one subject"), every, f'--subject "{matches.ids[0]}"'))
    elif matches.reruns_span_files:
        apart = partial(keeping_rows, matches.places[-1:], "all")
        answers.append(Answer(Text("Keep the columns of {file} apart", file=matches.files[-1]), apart, "--as-is"))
    how_many = matches.reruns_summary if matches.reruns > 1 else None
    return Doubt(Joined(matches.rerun_example, how_many, Text("Which run counts?")), answers)
