"""Find the cases that appended files hold more than once, and keep the first or the last row as the user chose."""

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
    ending_at = np.ndarray(len(content) + 1, "<u8", padded, strides=(1,))
    endings = ending_at[offsets[1:]]
    foreign_bytes = _ENDING - np.minimum(np.diff(offsets), _ENDING)  # of the text before a short one
    endings >>= (8 * foreign_bytes).astype(np.uint8)
    endings.sort()
    return bool((endings[1:] != endings[:-1]).all())


def without_repeats(
    files: Sequence[Table], added: Mapping[int, AddedFile]
) -> tuple[list[Table], list[Removal], list[Finding]]:
    """Return the files with one row for each case that the user chose a row of, and the account of the others.

    `added` has the settings of all the files but the first, by their places among the added files.
    """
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
        reached = files[: max(places) + 1]
        goes = _superseded(reached, key, list(places), keeps_last=keep == "last")
        if not (count := int(np.count_nonzero(goes))):
            continue
        for number, own in enumerate(np.split(goes, np.cumsum(list(map(len, reached)))[:-1])):
            if own.any():
                files[number] = files[number].take(np.flatnonzero(~own))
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
    """Flag the rows that give way to another row, among the cases of the `chosen` files.

    A key of one column is an id, and names one row. Several columns may be alike by chance within a file, so there
    one file's rows give way only to another file's.
    """
    codes = case_codes(files, key)
    file_of = np.repeat(np.arange(len(files)), list(map(len, files)))
    ranks = (np.arange(len(codes)) if len(key) == 1 else file_of) * (1 if keeps_last else -1)
    best = np.full(int(codes.max()) + 1, ranks.min())
    np.maximum.at(best, codes, ranks)
    is_involved = np.zeros(len(best), np.bool_)
    is_involved[codes[np.isin(file_of, chosen)]] = True
    return np.asarray(is_involved[codes] & (ranks != best[codes]))
