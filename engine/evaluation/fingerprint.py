"""Recognising the rows on which a cut-off was chosen, even after the file has been edited, filtered or sorted.

A cut-off looks too good on the rows that chose it, so those rows must not be taken as its validation. A fingerprint of
them is therefore saved with the cut-off, and is later compared with whatever rows are being evaluated.

The fingerprint holds no id, only hashes of the scores of some evenly spaced rows, called *witnesses*. Each is hashed:

1. alone, which survives sorting, but proves little for a coarse score, whose values occur in any sample;
2. with the rows just before it (a *run*), which recognises a coarse score while the rows keep their order;
3. with its line number in the file, which survives a filter that breaks up the runs.

The rows are recognised if, in any of the three ways, more witnesses are found among them than chance explains.
A `Ranking` is one score for each row, and its `Sweep` holds the true and false positives at every cut-off.
"""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.base.array_types import Ints
from engine.base.remembered import remembered
from engine.data.cases import Cases
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.uncertainty.significance import fisher_p

Hashes = NDArray[Any]
_MOST_WITNESSES = 1024
_RUN = 16  # consecutive rows; a power of two
_DIGEST_BYTES = 8
_STORED = np.dtype("<u4")
_BEYOND_CHANCE = 1e-4  # the significance level for recognising rows
_PLAIN_EXCESS = 0.5  # a share of witnesses found that is this far above chance needs no test
_TOO_ALIKE = 0.9  # the share of runs that repeat, from which no rows can be told from any others
_ODD = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, as in Fibonacci hashing


@remembered
def fingerprint(ranking: Ranking, *, cases: Cases) -> bytes:
    """Return the fingerprint of the rows that a score ranks.

    It is a digest of the sweep, then each witness hashed alone, with the rows before it, and with its line number.
    """
    size = len(ranking.score)
    witnesses = np.linspace(0, size - 1, min(size, _MOST_WITNESSES)).astype(np.int64)
    runs = _row_hashes(ranking, (witnesses[:, None] + np.arange(1 - _RUN, 1)) % size)
    alone = runs[:, -1]
    ways = (alone, _run_hashes(runs)[:, -1], _combined(alone, _lines(cases)[witnesses]))
    return _digest(ranking.sweep) + np.concatenate([_short(hashes) for hashes in ways]).tobytes()


@remembered
def holds_rows_of(ranking: Ranking, earlier: bytes, /, *, cases: Cases) -> bool:
    """Tell whether some of a score's rows are among those of an earlier fingerprint.

    Yes is the cautious answer, so it is also given for a damaged fingerprint, and for rows too alike to tell apart.
    """
    witnesses, stray_bytes = divmod(len(earlier) - _DIGEST_BYTES, 3 * _STORED.itemsize)
    is_damaged = witnesses < 1 or stray_bytes > 0
    if is_damaged or earlier.startswith(_digest(ranking.sweep)):
        return True
    alone, in_runs, on_lines = np.frombuffer(earlier, _STORED, offset=_DIGEST_BYTES).reshape(3, witnesses)
    rows = _row_hashes(ranking, slice(None))
    size = len(rows)

    # The chance that an unrelated witness matches one of these rows is about the share of these rows that match
    # another of them (the Good-Turing estimate: Good, Biometrika 40, 1953).
    found, repeated = _found_and_repeated(alone, rows)
    if _beats_chance(found, witnesses, repeated, size):
        return True
    found, repeated = _found_and_repeated(in_runs, _run_hashes(rows))
    if _beats_chance(found, witnesses, repeated, size) or repeated > _TOO_ALIKE * size:
        return True

    # By chance, a witness is found on its line as often as on the line beside it.
    lines = _lines(cases)
    found, _ = _found_and_repeated(on_lines, _combined(rows, lines))
    beside, _ = _found_and_repeated(on_lines, _combined(np.roll(rows, 1), lines))
    return _beats_chance(found, witnesses, beside, witnesses)


def _beats_chance(found: int, witnesses: int, by_chance: int, trials: int) -> bool:
    """Tell whether the share of witnesses found exceeds the rate of chance matches, by_chance / trials.

    It takes Fisher's exact test or, since that has no power on few rows, an excess of over `_PLAIN_EXCESS`.
    """
    share = found / witnesses
    chance = by_chance / trials
    if share - chance > _PLAIN_EXCESS:
        return True
    return share > chance and fisher_p(found, witnesses, found + by_chance, witnesses + trials) < _BEYOND_CHANCE


def _found_and_repeated(witnesses: Hashes, hashes: Hashes) -> tuple[int, int]:
    """Return how many witnesses are among some hashes, and how many of those hashes occur more than once."""
    ordered = np.sort(_short(hashes))
    places = np.searchsorted(ordered, witnesses).clip(max=len(ordered) - 1)
    differs = np.concatenate([[True], ordered[1:] != ordered[:-1], [True]])
    occur_once = int(np.count_nonzero(differs[1:] & differs[:-1]))
    return int(np.count_nonzero(ordered[places] == witnesses)), len(ordered) - occur_once


def _digest(sweep: Sweep) -> bytes:
    """Return a hash of the counts at evenly spaced cut-offs. It recognises the very same rows in any order."""
    stride = sweep.last_step // _MOST_WITNESSES + 1
    columns = (sweep.thresholds[::stride], sweep.tp[:0:-stride], sweep.fp[:0:-stride])
    return hashlib.blake2b(np.array(columns, "<f8").tobytes(), digest_size=_DIGEST_BYTES).digest()


def _row_hashes(ranking: Ranking, places: Ints | slice) -> Hashes:
    """Return a hash of each row's score and count. The true class is left out, since it may be corrected later."""
    hashes = _scrambled((ranking.score[places].astype(np.float64) + 0.0).view(np.uint64))  # adding 0 turns −0 into 0
    counts = ranking.rows.design.counts
    return hashes if counts is None else _combined(hashes, counts[places])


def _run_hashes(hashes: Hashes) -> Hashes:
    """Return, along the last axis, a hash of the run of rows that ends at each. The first rows wrap around."""
    length = 1
    while length < _RUN:
        hashes = _combined(hashes, np.roll(hashes, length, axis=-1))
        length *= 2
    return hashes


def _lines(cases: Cases) -> Ints:
    return cases.table.lines_of(cases.left_out.used_rows())


def _combined(hashes: Hashes, others: Hashes) -> Hashes:
    return _scrambled(hashes * _ODD + others.astype(np.uint64, copy=False))


def _scrambled(numbers: Hashes) -> Hashes:
    """Spread every bit over the whole number, by folding its halves and multiplying, twice."""
    for _ in range(2):
        numbers = (numbers ^ (numbers >> np.uint64(32))) * _ODD
    return numbers


def _short(hashes: Hashes) -> Hashes:
    return (hashes >> np.uint64(32)).astype(_STORED)
