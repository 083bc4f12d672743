"""Which two columns could join two tables, judged by the values that they share.

When the user adds a second file, such as diagnoses for a file of results, these pairs are offered as its id columns.
"""

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.guessing.names import read_name_hints
from engine.data.table import Column, Table, name_key

_MOST_COLUMNS = 10
_MOST_OFFERS = 3
_ROWS_INSPECTED = 1000
_FEWEST_IDS = 3  # two values are a class, however few the rows


def likely_ids(table: Table, other: Table) -> list[tuple[str, str]]:
    """Return a few pairs of columns, one of each table, that could join them. The likeliest comes first."""
    ours = _candidates(table, least_distinct=0.02)  # here an id may repeat, as a patient's does over many samples
    theirs = _candidates(other, least_distinct=0.7)  # there an id names one row, or nearly
    weights = {
        (our_column.name, their_column.name): _weight(our_column, our_ids, their_column, their_ids)
        for our_column, our_ids in ours.items()
        for their_column, their_ids in theirs.items()
    }
    possible = [pair for pair, weight in weights.items() if weight > 0]
    return sorted(possible, key=lambda pair: -weights[pair])[:_MOST_OFFERS]


def _weight(our_column: Column, our_ids: pa.Array, their_column: Column, their_ids: pa.Array) -> float:
    """Return about how many ids two columns share, multiplied by one plus the number of hints in their names.

    The hints are equal names, and each name that is like "id". The weight is 0, as a chance overlap, unless the names
    are equal, or both are like "id", or most of the larger set is shared, or one is like "id" and most of the smaller
    set is shared.
    """
    few, many = sorted((our_ids, their_ids), key=len)
    sampled = few[:: max(1, len(few) // _ROWS_INSPECTED)]
    share: float = pc.sum(pc.is_in(many, sampled)).as_py() / len(sampled)
    shared_ids = share * len(few)
    same_name = name_key(our_column.name) == name_key(their_column.name)
    named_as_ids = sum(map(_is_named_id, (our_column, their_column)))
    # Ages and row numbers meet by chance, but seldom both ways round.
    meet_both_ways = shared_ids > 0.5 * len(many)
    if same_name or named_as_ids == 2 or meet_both_ways or (named_as_ids and share > 0.5):
        return shared_ids * (1 + int(same_name) + named_as_ids)
    return 0


def _candidates(table: Table, least_distinct: float) -> dict[Column, pa.Array]:
    """Return the distinct values of a few columns that could be ids: varied enough, and with no fractions.

    `least_distinct` is the least number of different values per inspected row. The values are returned in lower case,
    without leading zeros or a final ".0".
    """
    candidates: dict[Column, pa.Array] = {}
    for column in sorted(table.columns, key=lambda column: not _is_named_id(column)):
        head = column.cells[:_ROWS_INSPECTED].cast(pa.string())
        has_fractions = pc.any(pc.match_substring_regex(head, r"^\s*-?\d*[.,]\d*[1-9]\d*\s*$")).as_py()
        if not has_fractions and len(pc.unique(head)) >= max(_FEWEST_IDS, least_distinct * len(head)):
            ids = pc.utf8_lower(pc.utf8_trim_whitespace(column.cells.cast(pa.string())))
            candidates[column] = pc.unique(pc.replace_substring_regex(ids, r"^0+|\.0$", ""))
        if len(candidates) == _MOST_COLUMNS:
            break
    return candidates


def _is_named_id(column: Column) -> bool:
    return read_name_hints(column.name).names_an_id
