"""Find the cases that appended files hold more than once, and keep the first or the last row as the user chose.

Monthly exports often overlap, and a case that is counted twice makes the intervals too narrow. The *key* (`case_key`)
is the column, or the columns, whose cells identify a case.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Flags, Ints
from engine.base.findings import Finding, Severity
from engine.base.text import Plural, Text
from engine.data.arrays import from_texts, text_scalar, to_bytes, to_numpy
from engine.data.left_out import Removal
from engine.data.missing import MISSING
from engine.data.preparing.appending import stacked_cells
from engine.data.preparing.results import keeping_the_other
from engine.data.table import Table
from engine.settings import AddedFile

_ENDING = 8  # bytes
REASONS = {"first": Text("the same case is in an earlier row"), "last": Text("the same case is in a later row")}


def case_codes(files: Sequence[Table], key: Sequence[str]) -> Ints:
    """Return a code for each row of the files, which is the same where the cells of the key's columns are.

    A row whose first such cell is missing is a case of its own.
    """
    first, *others = (pc.ascii_trim_whitespace(stacked_cells(files, name).cast(pa.string())) for name in key)
    whole = pc.binary_join_element_wise(first, *others, text_scalar("\x1f")) if others else first
    keys = whole.combine_chunks()
    if _end_differently(keys):
        return np.arange(len(keys), dtype=np.int32)
    encoded = pc.dictionary_encode(keys)
    codes = to_numpy(encoded.indices)
    if len(encoded.dictionary) == len(codes):
        return codes
    is_missing = to_numpy(pc.is_in(pc.utf8_lower(first), from_texts(sorted(MISSING))).combine_chunks())
    return np.where(is_missing, len(codes) + np.arange(len(codes)), codes)


def _end_differently(texts: pa.Array) -> bool:
    """Tell whether no two texts have the same last eight bytes, as is usual with ids.

    Those bytes are sorted as one number each, which takes a fraction of the time that hashing the texts does.
    """
    offsets, content = to_bytes(texts)
    padded = bytes(_ENDING) + content
    # An overlapping view, in which item i is the eight bytes that end at byte i of the content.
    ending_at = np.ndarray(len(content) + 1, "<u8", padded, strides=(1,))
    endings = ending_at[offsets[1:]]
    foreign_bytes = _ENDING - np.minimum(np.diff(offsets), _ENDING)  # a short text's window starts in the one before
    endings >>= (8 * foreign_bytes).astype(np.uint8)
    endings.sort()
    return bool((endings[1:] != endings[:-1]).all())


def without_repeats(
    files: Sequence[Table], added: Mapping[int, AddedFile]
) -> tuple[list[Table], list[Removal], list[Finding]]:
    """Return the files without their repeated cases, the counts of the rows removed, and a note for each count.

    `added` has the settings of all the files but the first, by their places among the added files.
    """
    # For each (key, "first" or "last"), the files with that choice, as {index in `files`: place}.
    choices: dict[tuple[tuple[str, ...], str], dict[int, int]] = {}
    for number, (place, how) in enumerate(added.items(), 1):
        for name in how.case_key:
            files[0].column(name)  # which refuses a column that it lacks
            files[number].column(name)
        if how.case_key and how.keep in REASONS:
            choices.setdefault((how.case_key, str(how.keep)), {})[number] = place
    files = list(files)
    removals = []
    findings = []
    for (key, keep), places in choices.items():
        files_so_far = files[: max(places) + 1]
        is_removed = _superseded(files_so_far, key, list(places), keeps_last=keep == "last")
        if not (count := int(np.count_nonzero(is_removed))):
            continue
        for number, removed_in_file in enumerate(np.split(is_removed, np.cumsum(list(map(len, files_so_far)))[:-1])):
            if removed_in_file.any():
                files[number] = files[number].take(np.flatnonzero(~removed_in_file))
        removals.append(Removal("repeated", REASONS[keep], count))
        text = Plural(
            "{n} row is left out, since by {key:q} {reason}.",
            "{n} rows are left out, since by {key:q} {reason}.",
            count,
            key=key,
            reason=REASONS[keep],
        )
        findings.append(Finding("ids_repeated", Severity.NOTE, text, keeping_the_other(tuple(places.values()), keep)))
    return files, removals, findings


def _superseded(files: Sequence[Table], key: Sequence[str], chosen: Sequence[int], *, keeps_last: bool) -> Flags:
    """Flag the rows to remove, of the cases that occur in the files whose indexes are `chosen`.

    A key of one column is an id, and names one row. Several columns may be alike by chance within a file, so there
    one file's rows give way only to another file's.
    """
    codes = case_codes(files, key)
    file_of = np.repeat(np.arange(len(files)), list(map(len, files)))
    positions = np.arange(len(codes)) if len(key) == 1 else file_of
    ranks = positions * (1 if keeps_last else -1)  # a case's rows of the highest rank stay
    best = np.full(int(codes.max()) + 1, ranks.min())
    np.maximum.at(best, codes, ranks)
    is_involved = np.zeros(len(best), np.bool_)
    is_involved[codes[np.isin(file_of, chosen)]] = True
    return np.asarray(is_involved[codes] & (ranks != best[codes]))
