"""These words say how the files' rows became the cases judged, in the window, the reports and the methods.

The account is the sum from one to the other: 500 rows in the file, less 20 with no true class, give 480 rows used. A
row is one case, unless a column of counts makes it several. The preparation is what the user did to the rows first:
add files (joined by an id column if `added.ids` names one, and else appended), filter rows (`where`), or gather
several models' rows for the same id into one (`stacking`).
"""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from engine.analysis import Analysis
from engine.base.number_format import Number
from engine.base.text import Joined, Plural, Text
from engine.data.left_out import describe_removals
from engine.data.preparing.results import JoinMatches, files_named
from engine.data.preparing.wording import describe
from engine.features.blocks import Grid, Listing

_MOST_IDS_SHOWN = 2000  # of each side


def account_lines(analysis: Analysis) -> list[tuple[Text, int]]:
    """Return each step from the files' rows to the cases, with its count, which is negative for rows that leave."""
    if (account := analysis.account) is None:
        return []
    lines = [(Text("Rows in {file}", file=file), rows) for file, rows in account.files]
    lines += [(removal.reason, -removal.rows) for removal in account.removals]
    lines.append((Text("Rows used"), account.used))
    if account.cases != account.used:
        lines.append((Text("Cases that they stand for"), account.cases))
    if account.subjects is not None:
        lines.append((Text("Subjects"), account.subjects))
    return lines


def in_force(analysis: Analysis) -> list[Text]:
    """Return one short line for each step of the preparation, and for each column that says what a row stands for."""
    preparation = analysis.settings.preparation
    lines = []
    joined: dict[str, list[str]] = {}
    appended = []
    for source, added in zip(analysis.inputs.added, preparation.added, strict=True):
        if added.ids:
            joined.setdefault(added.ids[0], []).append(source.name)
        else:
            appended.append(source.name)
    if appended:
        lines.append(Text("With the rows of {file}", file=files_named(appended)))
    lines += [Text("Joined to {file} by {id:q}", file=files_named(names), id=key) for key, names in joined.items()]
    if preparation.where:
        lines.append(Text("Only rows where {conditions}", conditions=_conditions(analysis)))
    if stacking := preparation.stacking:
        lines.append(Text("Models named in {column:q}, matched by {id:q}", column=stacking.models_in, id=stacking.id))
    setup = analysis.settings.setup
    if setup.count is not None:
        lines.append(Text("Each row counts as {column:q} cases", column=setup.count))
    if setup.subject is not None:
        lines.append(Text("Subjects identified by {column:q}", column=setup.subject))
    if setup.amount is not None:
        lines.append(Text("Amounts at stake in {column:q}", column=setup.amount))
    return lines


def _conditions(analysis: Analysis) -> Text:
    return describe(analysis.settings.preparation.where, analysis.prepared.combined if analysis.prepared else None)


def added_file_lines(analysis: Analysis) -> list[Text]:
    """Return one line for each added file, and how many ids matched. Files joined as one get that after the last."""
    joins = analysis.prepared.joins if analysis.prepared else ()
    summaries = {matches.places[-1]: matches.summary for matches in joins}
    lines: list[Text] = []
    for place, (source, added) in enumerate(
        zip(analysis.inputs.added, analysis.settings.preparation.added, strict=True)
    ):
        if added.ids:
            line = Text("Joined to {file} by {id:q}", file=source.name, id=added.ids[0])
            lines.append(Joined(line, summaries.get(place), between=". "))
        else:
            lines.append(Text("With the rows of {file}", file=source.name))
    return lines


def account_grid(analysis: Analysis) -> Grid | None:
    """Return the account as a table, or None when every row of one file is one case."""
    if len(lines := account_lines(analysis)) <= 2:
        return None
    rows = [(text, Number(count, "count")) for text, count in lines]
    return Grid("row_account", Text("From the file's rows to the cases judged"), (Text("Item"), Text("Count")), rows)


def unmatched_listing(analysis: Analysis) -> Listing | None:
    """List every id that found no partner in a join, or return None if all did."""
    if not (sides := _unmatched(analysis.prepared.joins if analysis.prepared else ())):
        return None

    def batches() -> Iterator[pa.Table]:
        return (pa.table([ids, pa.repeat(str(side), len(ids))], names=["0", "1"]) for ids, side in sides)

    length = sum(len(ids) for ids, _ in sides)
    return Listing("unmatched_ids", Text("Ids with no partner"), (Text("Id"), Text("Where")), length, batches)


def unmatched_grid(joins: Sequence[JoinMatches]) -> Grid | None:
    """Return the first of the ids that found no partner, for the window."""
    if not (sides := _unmatched(joins)):
        return None
    rows = [(one, side) for ids, side in sides for one in ids[:_MOST_IDS_SHOWN].to_pylist()]
    more = sum(len(ids) for ids, _ in sides) - len(rows)
    note = Text("A report with the rows lists these and {n} more.", n=more) if more else None
    return Grid("unmatched_ids", Text("Ids with no partner"), (Text("Id"), Text("Where")), rows, note)


def _unmatched(joins: Sequence[JoinMatches]) -> list[tuple[pa.Array, Text]]:
    """Return the ids that only the table has and those that only a joined file has, each set with words to say so."""
    sides = []
    for matches in joins:
        is_one = len(matches.files) == 1
        here = Text("not in {file}", file=matches.file) if is_one else Text("not in the joined files")
        there = Text("only in {file}", file=matches.file) if is_one else Text("only in the joined files")
        sides += [(matches.only_here, here), (matches.only_there, there)]
    return [(ids, side) for ids, side in sides if len(ids)]


def method_sentences(analysis: Analysis) -> Iterator[Text]:
    """Yield the sentences of the methods paragraph on pooling, linking, restricting and excluding rows."""
    prepared = analysis.prepared
    account = analysis.account
    if prepared is None or account is None:
        return
    preparation = prepared.preparation
    if len(prepared.row_files) > 1:
        yield Text("The rows of {files} were pooled.", files=files_named([file.name for file in prepared.row_files]))
    for matches in prepared.joins:
        yield Text(
            "Records were linked to {file} by {id:q}; {matched} of {rows} found a match.",
            file=matches.file,
            id=matches.ids[0],
            matched=matches.matched,
            rows=matches.rows,
        )
        if matches.spare_rows:
            yield Plural(
                "{n} linked row matched no record, and was not used.",
                "{n} linked rows matched no record, and were not used.",
                matches.spare_rows,
            )
        if matches.other_runs:
            yield matches.reruns_summary
    if preparation.where:
        yield Text("The analysis was restricted to rows where {conditions}.", conditions=_conditions(analysis))
    if preparation.stacking:
        yield Text("The models' results were paired by {id:q}.", id=preparation.stacking.id)
    if account.lost:
        yield Plural(
            "Of {total} rows, {n} was excluded: {reasons}.",
            "Of {total} rows, {n} were excluded: {reasons}.",
            account.filtered + account.skipped,
            total=account.rows,
            reasons=describe_removals(account.lost),
        )
