"""Which two columns could join two tables, judged by the values that they share."""

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.guessing.names import read_name
from engine.data.table import Column, Table, name_key

_MOST_COLUMNS = 10
_MOST_OFFERS = 3
_GLANCE = 1000
_FEWEST_IDS = 3  # two values are a class, however few the rows


def likely_ids(table: Table, other: Table) -> list[tuple[str, str]]:
    """The likeliest first. In the other file an id names one row, or nearly."""
    ours, theirs = _candidates(table, 0.02), _candidates(other, 0.7)
    found = []
    for mine, my_ids in ours.items():
        for its, its_ids in theirs.items():
            few, many = sorted((my_ids, its_ids), key=len)
            glance = few[:: max(1, len(few) // _GLANCE)]
            share = pc.sum(pc.is_in(many, glance)).as_py() / len(glance)
            alike, named = name_key(mine.name) == name_key(its.name), sum(map(_is_named_id, (mine, its)))
            # Ages and row numbers meet by chance, but seldom both ways round.
            if share > 0 and (alike or named == 2 or share * len(few) > 0.5 * len(many) or (named and share > 0.5)):
                found.append((share * len(few) * (1 + alike + named), (mine.name, its.name)))
    return [ids for _, ids in sorted(found, key=lambda pair: -pair[0])[:_MOST_OFFERS]]


def _candidates(table: Table, least_distinct: float) -> dict[Column, pa.Array]:
    candidates: dict[Column, pa.Array] = {}
    for column in sorted(table.columns, key=lambda column: not _is_named_id(column)):
        head = column.cells[:_GLANCE].cast(pa.string())
        has_fractions = pc.any(pc.match_substring_regex(head, r"^\s*-?\d*[.,]\d*[1-9]\d*\s*$")).as_py()
        if not has_fractions and len(pc.unique(head)) >= max(_FEWEST_IDS, least_distinct * len(head)):
            ids = pc.utf8_lower(pc.utf8_trim_whitespace(column.cells.cast(pa.string())))
            candidates[column] = pc.unique(pc.replace_substring_regex(ids, r"^0+|\.0$", ""))
        if len(candidates) == _MOST_COLUMNS:
            break
    return candidates


def _is_named_id(column: Column) -> bool:
    return read_name(column.name).numbers_rows
