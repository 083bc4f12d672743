"""Combine the first file with the added ones: append those with no id columns, and join the others by id.

A typical input is a year of monthly result files, which are appended, and a file of diagnoses, which is joined. The
work goes in rounds (see `_rounds`), each of which appends before it joins.

`added` holds the user's choices for each added file, each called `how`, and a file's *place* is its index there.
`how.ids` names the table's id column and the file's, `how.factors` rescales columns, and `how.keep` says which row of a
repeated id counts. With "all", an appended file's ids stand for new cases even where they repeat earlier ones.

A row's *partner* is the joined file's row with its id. *Runs* are repeated measurements of one sample. A *control* is
quality-control material, which is no case. An *awaited month* has results in a joined file, but no diagnoses yet.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.base.array_types import Ints
from engine.base.findings import Finding, Remedy, Severity
from engine.base.progress import Checkpoint
from engine.base.text import Plural, Text
from engine.data.left_out import Removal
from engine.data.preparing.appending import append_findings, stacked, with_file_column
from engine.data.preparing.conversions import (
    apply_conversions,
    conversion_notes,
    with_own_date_orders,
    with_points,
    write_numbers_alike,
)
from engine.data.preparing.repeats import REASONS, without_repeats
from engine.data.preparing.results import JoinMatches, keeping_controls, keeping_the_other, taking_as_written
from engine.data.table import Table
from engine.settings import AddedFile, Preparation, Settings

if TYPE_CHECKING:
    from engine.data.preparing.joining import Join, JoinOutcome

_A_CONTROL = Text("a control")


class Combined(NamedTuple):
    """The table that the files make together, with how each join's ids met, and the rows that came twice."""

    table: Table
    joins: tuple[JoinMatches, ...] = ()
    repeated: tuple[Removal, ...] = ()
    awaited_months: tuple[Table, ...] = ()  # the ids that joined files added as rows


def combine(files: Sequence[Table], preparation: Preparation, checkpoint: Checkpoint) -> Combined:
    """Append and join the added files.

    The files are first brought to common dates, decimal marks, scales and labels, and appended files lose their
    repeated cases. After the rounds, the extra runs and the controls that the joins found are removed.
    """
    added = preparation.added
    first, *others = with_own_date_orders(files, [name for how in added for name in how.ids or ()])
    appended = {place: how for place, how in enumerate(added) if not how.ids}
    rescales_appended = any(how.factors for how in appended.values())
    if rescales_appended or not write_numbers_alike([first, *(others[place] for place in appended)]):
        first = with_points(first)
        others = [with_points(file) if place in appended else file for place, file in enumerate(others)]
    findings = []
    for place, how in enumerate(added):
        checkpoint(Text("Adding {file}", file=others[place].name))
        if how.ids and (how.factors or not write_numbers_alike([first, others[place]])):
            others[place] = with_points(others[place], keep=how.ids[1])
        findings += [_of_added_file(finding, others[place].name, place) for finding in others[place].findings]
        findings += conversion_notes(others[place].name, how, place)
        others[place] = apply_conversions(others[place], how)

    row_files, repeated, notes = without_repeats([first, *(others[place] for place in appended)], appended)
    findings += [*append_findings(row_files), *notes]
    rows_of = dict(zip(appended, row_files[1:], strict=True))
    table = row_files[0]
    joins_made = []
    awaited: list[Table] = []
    rounds = list(_rounds(added))
    for places in rounds:
        # Where a later round starts its ids afresh, its joins must not reach the rows of earlier rounds.
        restarts_ids = places[0] > 0 and added[places[0]].keep == "all"
        first_row = len(table) if restarts_ids else 0
        table = stacked([table, *(rows_of[place] for place in places if place in appended)])
        if joined := {place: others[place] for place in places if place not in appended}:
            if places is rounds[-1]:
                table, awaited = _with_awaited_months(table, joined, added, first_row, row_files)
            table, new_joins, notes = _with_joined(table, joined, added, first_row, [*row_files, *awaited])
            joins_made += new_joins
            findings += notes
    if appended:
        table = with_file_column(table, [*row_files, *awaited], preparation.file_column)
    joins = []
    set_aside = []
    for join in joins_made:
        outcome = join.outcome_in(table)
        joins.append(outcome.matches)
        other_runs = np.concatenate([join.other_runs, outcome.awaiting_runs])
        set_aside += [(REASONS[join.matches.keep or "last"], other_runs), (_A_CONTROL, outcome.controls)]
        findings += filter(None, (_reruns_note(outcome), _controls_note(outcome), outcome.matches.finding))
    table = replace(table, findings=(*table.findings, *findings))
    table, removals = _without(table, set_aside)
    return Combined(table, tuple(joins), (*repeated, *removals), tuple(awaited))


def _without(table: Table, set_aside: Sequence[tuple[Text, Ints]]) -> tuple[Table, list[Removal]]:
    """Return the table less the rows that the joins set aside for each reason, and the account of those."""
    if not any(len(rows) for _, rows in set_aside):
        return table, []
    stays = np.ones(len(table), np.bool_)
    removals = []
    for reason, rows in set_aside:
        if count := int(np.count_nonzero(stays[rows])):
            removals.append(Removal("repeated", reason, count))
        stays[rows] = False
    return table.take(np.flatnonzero(stays)), removals


def _rounds(added: Sequence[AddedFile]) -> Iterator[list[int]]:
    """Yield the places of the files that are added together.

    There is usually one round, so that a late diagnosis can match a result in an earlier month's file. A new round
    starts at an appended file that follows a join and must not be matched by it: either its ids stand for new cases,
    or the user chose not to have it matched to the earlier files.
    """
    places: list[int] = []
    for place, how in enumerate(added):
        is_appended_apart = not how.ids and (how.keep == "all" or not how.is_matched)
        if is_appended_apart and any(added[earlier].ids for earlier in places):
            yield places
            places = []
        places.append(place)
    yield places


def _with_awaited_months(
    table: Table, files: dict[int, Table], added: Sequence[AddedFile], first_row: int, row_files: Sequence[Table]
) -> tuple[Table, list[Table]]:
    """Add a row for each sample of the months that only these joined files have, and return those rows too."""
    from engine.data.preparing.awaited_months import awaited_months  # which loads pandas
    from engine.data.preparing.pools import pools

    awaited = []
    for pool in pools({place: file for place, file in files.items() if added[place].adds_awaiting}, added):
        months = awaited_months(table, pool, first_row, row_files)
        table = stacked([table, *months])
        awaited += months
    return table, awaited


def _with_joined(
    table: Table, files: dict[int, Table], added: Sequence[AddedFile], first_row: int, row_files: Sequence[Table]
) -> tuple[Table, list["Join"], list[Finding]]:
    """Join some files, given by their places, to the rows from `first_row` on of a table made of `row_files`."""
    from engine.data.preparing.joining import join  # which loads pandas
    from engine.data.preparing.pools import pools

    links = []
    findings: list[Finding] = []
    for pool in pools(files, added):
        before = table
        table, link = join(before, pool, first_row, row_files)
        links.append(link)
        notes = (_disagreeing(before, pool.table, table), _zeros_note(link.matches))
        findings += filter(None, notes)
    return table, links, findings


def _reruns_note(outcome: "JoinOutcome") -> Finding | None:
    """Return a note if the user chose which of a sample's runs counts, or if only samples not yet judged have two."""
    matches = outcome.matches
    needs_note = matches.keep is not None if matches.reruns else len(outcome.awaiting_runs) > 0
    if not needs_note:
        return None
    remedy = keeping_the_other(matches.places, matches.keep or "last")
    return Finding("ids_repeated", Severity.NOTE, matches.reruns_summary, remedy)


def _controls_note(outcome: "JoinOutcome") -> Finding | None:
    """Return a note if some of the table's rows were taken for controls."""
    if not len(outcome.controls):
        return None
    text = Plural(
        "{n} row was passed over as a control, since its id repeats and has no partner.",
        "{n} rows were passed over as controls, since their ids repeat and have no partner.",
        len(outcome.controls),
    )
    undo = Remedy(Text("Keep them as cases"), partial(keeping_controls, outcome.matches.places))
    return Finding("ids_repeated", Severity.NOTE, text, undo)


def _zeros_note(matches: JoinMatches) -> Finding | None:
    """Return a note if some ids matched only without their leading zeros."""
    if not matches.without_zeros:
        return None
    text = Plural(
        "{n} row found its id in {file} apart from leading zeros, which a spreadsheet removes.",
        "{n} rows found their id in {file} apart from leading zeros, which a spreadsheet removes.",
        matches.without_zeros,
        file=matches.file,
    )
    undo = Remedy(Text("Match the zeros too"), partial(taking_as_written, matches.places[0], matches.ids[1:]))
    return Finding("ids_without_zeros", Severity.NOTE, text, undo)


def _disagreeing(before: Table, other: Table, joined: Table) -> Finding | None:
    """Return a note if a join kept some columns apart because they disagree with the table's own."""
    if not (renamed := [name for name in joined.names if not (before.find(name) or other.find(name))]):
        return None
    text = Text(
        "{file} has other values under a name that was already there. Its own are kept apart, as {names:q}.",
        file=other.name,
        names=renamed,
    )
    return Finding("columns_disagree", Severity.NOTE, text)


def _of_added_file(finding: Finding, file: str, place: int) -> Finding:
    """Make a finding name the added file, and make its remedy change how that file is read, not the first."""
    remedy = finding.remedy
    redirected = (
        Remedy(remedy.label, partial(_change_added_reading, remedy.does, place))
        if remedy and callable(remedy.does)
        else None
    )
    return replace(finding, text=Text("{file}: {finding:clause}", file=file, finding=finding.text), remedy=redirected)


def _change_added_reading(change: Callable[[Settings], Settings], place: int, settings: Settings) -> Settings:
    """Apply a change of reading options to the added file at `place`."""
    how = settings.preparation.added[place]
    return settings.with_added(place, how.but(reading=change(Settings(how.reading)).reading))
