"""Find cases that occur twice once files are appended, so that none is counted twice without asking.

An appended file may repeat earlier rows, as when a month is exported again. A key is the columns that identify a case,
and an overlap is the rows of an appended file whose key an earlier row has. Since an id may only number the rows, other
columns, called witnesses, must confirm that two rows are one case:

    first file:  id 17, score 0.82      appended:  id 17, score 0.82    the same case
    first file:  id 1,  score 0.82      appended:  id 1,  score 0.35    each file numbers its rows from 1

A `place` is an index into `settings.preparation.added`, which has these settings for each added file:

    ids          the columns to join by; None for an appended file
    case_key     the key, once it is known
    keep         which row of a repeated case counts: "first", "last" or "all"; None until that is settled
    is_matched   whether Gabarito may check the file against the earlier ones unasked
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Ints
from engine.base.findings import Answer, Doubt
from engine.base.text import Joined, Plural, Text
from engine.data.awaiting import times_of
from engine.data.guessing.names import read_name_hints
from engine.data.labels import code_classes
from engine.data.preparing import Prepared
from engine.data.preparing.repeats import case_codes
from engine.data.preparing.results import files_named
from engine.data.table import Column, Table
from engine.settings import Settings

_ROWS_INSPECTED = 1000
_MOST_COLUMNS = 40  # that are looked at
_MOST_IDS = 2  # candidate id columns that are tried
_MOST_WITNESSES = 6
_MOSTLY = 0.8  # the share of rows that counts as "most", and also the lowest kappa that counts as agreement
_BY_CHANCE = 0.01  # the agreeing rows must be less likely than this to agree by chance
_FEWEST_WITHOUT_AN_ID = 20  # matching rows needed to suspect an overlap where no column is an id


@dataclass(frozen=True, eq=False)
class _Overlap:
    """The rows of one appended file that an earlier row has the key of, with the first such row for each."""

    place: int  # among the added files
    key: tuple[str, ...]
    rows: Ints  # indices in the table of all the files' rows
    earlier: Ints  # for each of those, the first row with its key
    share: float  # of the file's rows, or of those before it if they are fewer


def with_repeats_settled(prepared: Prepared, settings: Settings) -> Settings:
    """Return the settings with the next repeated cases dealt with, or unchanged. Raise a Doubt where unsure.

    Overlaps come before joins. The later rows replace the earlier ones unasked only if those have no true class.
    """
    overlap = next(_overlaps(prepared, settings), None)
    if overlap is None:
        if not prepared.joins:
            return settings
        from engine.analysis.joined_runs import with_runs_settled  # a plain file never pays for this import

        return with_runs_settled(prepared, settings)
    keep = settings.preparation.added[overlap.place].keep
    if keep is None and not _brings_only_late_outcomes(overlap, prepared.combined, settings):
        raise _overlap_doubt(overlap, prepared, settings)
    return _keeping(overlap.place, overlap.key, keep or "last", settings)


def _overlaps(prepared: Prepared, settings: Settings) -> Iterator[_Overlap]:
    """Yield the appended files that hold cases which are already there, and have not been dealt with.

    Files whose key is known are checked by it. For the others, the likeliest id columns are tried, with the models'
    columns as witnesses or, if there are none, the remaining columns. If no column could be an id, the first few
    columns together serve as the key.
    """
    appended = {place: added for place, added in enumerate(settings.preparation.added) if not added.ids}
    table = prepared.combined
    for key in dict.fromkeys(added.case_key for added in appended.values() if added.case_key and added.keep is None):
        places_with_key = [place for place, added in appended.items() if (added.case_key, added.keep) == (key, None)]
        yield from _overlaps_by_key(table, key, list(appended), places_with_key, within_files=True)
    unsettled = (place for place, added in appended.items() if not added.case_key and added.keep != "all")
    if not (places := [place for place in unsettled if appended[place].is_matched or appended[place].keep]):
        return
    overlaps_by = partial(_overlaps_by_key, table, appended=list(appended), wanted=places)
    setup = settings.setup
    model_columns = list(filter(None, (table.find(name) for model in setup.models for name in model.columns)))
    in_use = {
        *model_columns,
        table.find(settings.truth or ""),
        table.find(setup.count or ""),
        table.find(setup.amount or ""),
    }
    in_every_file = [
        column for column in table.columns[:_MOST_COLUMNS] if all(file.find(column.name) for file in prepared.row_files)
    ]
    others = [column for column in in_every_file if column not in in_use]
    ids = [column for column in others if _could_be_an_id(column, len(prepared.files[0]))]
    ids.sort(key=lambda column: not read_name_hints(column.name).names_an_id)
    for column in ids[:_MOST_IDS]:
        rest = [other for other in others if other is not column]
        by_id = list(overlaps_by((column.name,)))
        witnesses = model_columns or rest
        yield from _confirmed_overlaps(table, column, by_id, overlaps_by, witnesses, rest)
    key_columns = [*(column for column in model_columns if column in in_every_file), *others][:_MOST_WITNESSES]
    if not ids and len(key_columns) and _tell_rows_apart(table, key_columns, len(prepared.files[0])):
        overlaps = overlaps_by(tuple(column.name for column in key_columns))
        yield from (overlap for overlap in overlaps if _is_overlap_without_id(overlap, table))


def _confirmed_overlaps(
    table: Table,
    id_column: Column,
    by_id: Sequence[_Overlap],
    overlaps_by: "partial[Iterator[_Overlap]]",
    witnesses: Sequence[Column],
    others: Sequence[Column],
) -> Iterator[_Overlap]:
    """Yield the overlaps in which an id stands for the same case, and not for a row's number or a later visit.

    Those rows share a date, if the table has dates, and mostly their scores. A whole month may have been scored again.

    `by_id` holds the overlaps by the id alone, and `overlaps_by` finds those by any key. An overlap is confirmed if its
    witnesses agree beyond chance. It is also confirmed, whatever the scores, if it covers most of the file, all its
    dates agree, and the ids do not start at 0 or 1 as row numbers would. That needs a column of dates.
    """
    if not by_id:
        return
    dates = [other for other in others if times_of(table, other) is not None]
    rows_by_id = {candidate.place: len(candidate.rows) for candidate in by_id}
    only_numbers_rows = id_column.text(0).strip() in ("0", "1")
    by_id_and_date = (candidate for date in dates for candidate in overlaps_by((id_column.name, date.name)))
    for overlap in by_id_and_date if dates else by_id:
        is_same_month = (
            bool(dates) and not only_numbers_rows and overlap.share >= _MOSTLY and _share_agreeing(overlap, dates) == 1
        )
        if is_same_month or _agree_beyond_chance(overlap, witnesses[:_MOST_WITNESSES]):
            # The id alone is enough where it finds no other rows, and names one row.
            is_enough = len(overlap.rows) == rows_by_id[overlap.place] == len(np.unique(overlap.earlier))
            key = (id_column.name,) if is_enough else overlap.key
            yield _Overlap(overlap.place, key, overlap.rows, overlap.earlier, overlap.share)


def _overlaps_by_key(
    table: Table, key: tuple[str, ...], appended: Sequence[int], wanted: Sequence[int], *, within_files: bool = False
) -> Iterator[_Overlap]:
    """Yield the overlap of each `wanted` file that has one. `appended` has the places of all the appended files.

    A row counts if its key first occurs in an earlier file. With `within_files`, any earlier row will do, and the first
    file's own repeats are reported with those of the first appended file.
    """
    codes = case_codes([table], key)
    if (codes[1:] > codes[:-1]).all():  # as they do where no key repeats
        return
    rows = np.arange(len(codes))
    first_rows = np.empty(int(codes.max()) + 1, np.int64)
    # The last assignment to an index wins, so assigning in reverse leaves the first row of each key.
    first_rows[codes[::-1]] = rows[::-1]
    earlier = first_rows[codes]
    is_repeat = earlier < rows
    is_repeat[list(table.totals_rows)] = False
    if not is_repeat.any():
        return
    file_starts = np.searchsorted(_file_numbers(table), np.arange(len(appended) + 2)).tolist()
    for number, place in enumerate(appended, 1):
        start = 0 if within_files and number == 1 else file_starts[number]
        file_rows = np.arange(start, file_starts[number + 1])
        repeats = file_rows[is_repeat[file_rows] & (within_files | (earlier[file_rows] < start))]
        if place in wanted and len(repeats):
            yield _Overlap(place, key, repeats, earlier[repeats], len(repeats) / max(min(len(file_rows), start), 1))


def _file_numbers(table: Table) -> Ints:
    """Return the number of each row's file among those that bring rows."""
    origin = next(column for column in table.columns if column.is_origin)
    assert origin.categories
    return np.array(list(map(origin.categories.index, origin.spellings.values)))[origin.spellings.codes]


def _could_be_an_id(column: Column, rows: int) -> bool:
    """Tell whether a column's cells in the first rows mostly differ, and are neither fractions nor dates."""
    head = column.cells.slice(0, min(rows, _ROWS_INSPECTED)).cast(pa.string())
    fraction_or_date = r"^\s*(-?\d*[.,]\d*[1-9]\d*\s*$|\d\d?[-/]\d\d?[-/]\d\d|\d{4}-\d\d-\d\d)"
    return (
        len(pc.unique(head)) >= _MOSTLY * len(head)
        and not pc.any(pc.match_substring_regex(head, fraction_or_date)).as_py()
    )


def _tell_rows_apart(table: Table, columns: Sequence[Column], rows: int) -> bool:
    """Tell whether the first rows mostly differ in these columns."""
    head = table.take(np.arange(min(rows, len(table), _ROWS_INSPECTED)))
    return len(np.unique(case_codes([head], [column.name for column in columns]))) >= _MOSTLY * len(head)


def _is_overlap_without_id(overlap: _Overlap, table: Table) -> bool:
    """Tell whether enough rows, and most of the file, repeat earlier rows that are themselves mostly distinct."""
    if overlap.share < _MOSTLY or len(overlap.rows) < _FEWEST_WITHOUT_AN_ID:
        return False
    before = case_codes([table], overlap.key)[: overlap.rows[0]]
    return len(np.unique(before)) >= _MOSTLY * len(before)


def _share_agreeing(overlap: _Overlap, columns: Sequence[Column]) -> float:
    """Return the share of the overlap's first rows that have the earlier row's cells in all these columns."""
    pairs = zip(*(_cells(columns, rows[:_ROWS_INSPECTED]) for rows in (overlap.rows, overlap.earlier)), strict=True)
    return float(np.mean([later == earlier for later, earlier in pairs]))


def _agree_beyond_chance(overlap: _Overlap, columns: Sequence[Column]) -> bool:
    """Tell whether the repeated rows match their earlier rows in these columns too often for coincidence.

    Chance agreement is the probability that two rows drawn at random have equal cells. Cohen's kappa, (agreement -
    chance) / (1 - chance), must reach `_MOSTLY`. Since a few rows could do that by luck, chance raised to the number of
    agreeing rows must also be under `_BY_CHANCE`.
    """
    if not columns:
        return False
    inspected = np.arange(min(len(columns[0].cells), _ROWS_INSPECTED))
    _, counts = np.unique(list(map(str, _cells(columns, inspected))), return_counts=True)
    chance = float(((counts / len(inspected)) ** 2).sum())
    agreement = _share_agreeing(overlap, columns)
    return agreement - chance >= _MOSTLY * (1 - chance) and chance ** (agreement * len(overlap.rows)) < _BY_CHANCE


def _cells(columns: Sequence[Column], rows: Ints) -> list[tuple[str, ...]]:
    return list(zip(*(column.take(rows).cells.to_pylist() for column in columns), strict=True))


def _brings_only_late_outcomes(overlap: _Overlap, table: Table, settings: Settings) -> bool:
    """Tell whether none of the earlier rows has a true class, so that the later ones can only add to them."""
    truth = table.find(settings.truth or "")
    return truth is not None and bool((code_classes([truth], settings.setup).codes()[overlap.earlier] < 0).all())


def _keeping(place: int, key: tuple[str, ...], keep: str, settings: Settings) -> Settings:
    return settings.with_added(place, settings.preparation.added[place].but(case_key=key, keep=keep))


def _overlap_doubt(overlap: _Overlap, prepared: Prepared, settings: Settings) -> Doubt:
    numbers = np.unique(_file_numbers(prepared.combined)[overlap.earlier])
    summary = Plural(
        "{n} row of {file} is already in {files}, by {key:q}.",
        "{n} rows of {file} are already in {files}, by {key:q}.",
        len(overlap.rows),
        file=prepared.files[overlap.place + 1].name,
        files=files_named([prepared.row_files[number].name for number in numbers]),
        key=overlap.key,
    )
    keeping = partial(_keeping, overlap.place, overlap.key)
    answers = [
        Answer(Text("The new rows replace the earlier ones"), partial(keeping, "last"), "--keep last"),
        Answer(Text("Keep the earlier rows"), partial(keeping, "first"), "--keep first"),
    ]
    if not settings.preparation.added[overlap.place].case_key:
        answers.append(Answer(Text("They are other cases: count all"), partial(keeping, "all"), "--as-is"))
    return Doubt(Joined(summary, Text("Which should count?")), answers)
