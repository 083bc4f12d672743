"""How often a weak spot or a change over time is reported: `python -m tests.benchmarks.weak_spots [DRAWS]`."""

import sys
from dataclasses import replace
from functools import partial

import numpy as np

from engine.analysis import Inputs, analyse_table
from engine.base.progress import unwatched
from engine.data.grouping.binned import bin_column
from engine.data.table import Table
from engine.evaluation.groups.breakdown import split_into_groups
from engine.evaluation.groups.drift import POSITIVES
from engine.evaluation.weak_spots.search import Search
from engine.settings import ModelColumns, Settings, Setup

ROWS = 2000
DRAWS_A_TABLE = 25  # of classes and mistakes, before the other columns are drawn afresh


def attributes(random, rows=ROWS):
    """Seven columns of words and three of numbers."""
    words = {f"w{at}": random.choice(list("abcdefgh"[: 3 + at]), rows) for at in range(6)}
    numbers = {"age": random.integers(18, 90, rows), "dose": random.lognormal(size=rows).round(2)}
    numbers["level"] = random.normal(size=rows).round(2)
    return words | numbers | {"device": random.choice(["old", "new", "pilot"], rows)}


def of_subjects(random):
    who = np.repeat(np.arange(ROWS // 5), 5)
    return {name: values[who] for name, values in attributes(random, ROWS // 5).items()} | {"who": who}


# Each of these gives the true classes, each row's chance of a mistake, and the rows of any planted spot.
def even(random, columns, wrong=0.1):
    return random.integers(2, size=len(columns["age"])), wrong, None


def uneven_classes(random, columns, classes=2):
    hard = random.random(ROWS) < np.where((columns["device"] == "old") & (columns["age"] >= 60), 0.6, 0.08)
    return np.where(hard, 0, random.integers(1, classes, ROWS)), np.where(hard, 0.5, 0.04), None


def hard_subjects(random, columns):
    return random.integers(2, size=ROWS), random.beta(0.2, 1.8, ROWS // 5)[columns["who"]], None


def planted(random, columns, pair=True):
    spot = (columns["device"] == "old") & (columns["age"] >= 68) if pair else columns["dose"] >= 3.6
    return random.integers(2, size=ROWS), np.where(spot, 0.3, 0.1), spot


def evaluated(columns):
    model = ModelColumns("p", "s" if "s" in columns else None)
    setup = Setup("y", (model,), subject="who" if "who" in columns else None)
    return analyse_table(Inputs(), Table.of(columns), Settings(setup=setup)).evaluation


def spots_reported(invent, random, draws, table=attributes):
    """A planted spot counts as found when a reported one shares over half of its rows, and of its own."""
    for draw in range(draws):
        if draw % DRAWS_A_TABLE == 0:
            columns = table(random)
            evaluation = evaluated(columns | dict.fromkeys("yp", np.arange(len(columns["age"])) % 2))
            searched = [bin_column(evaluation.cases, name, month_first=False) for name in columns if name != "who"]
        truth, chances, spot = invent(random, columns)
        wrong = random.random(len(truth)) < chances
        rows = replace(evaluation.sample.rows, truth=truth)
        search = Search(searched, rows, wrong, 1.0 * wrong, two_way=truth.max() == 1)
        found = (own.flags for own in search.spots(evaluation.uncertainty, unwatched))
        yield any(spot is None or 2 * (flags & spot).sum() > max(flags.sum(), spot.sum()) for flags in found)


def changes_reported(later, random, draws):
    for _ in range(draws):
        month, y = random.integers(1, 13, ROWS), (random.random(ROWS) < 0.3).astype(int)
        s = np.where(month > 6, later, 1.8) * (y - 0.5) + random.normal(size=ROWS)
        columns = {"y": y, "p": (s > 0).astype(int), "s": s.round(3), "month": 202500 + month}
        groups = split_into_groups(evaluated(columns).shown, "month")
        yield any(change.difference.metric != POSITIVES for change in groups.changes)


FILES = {
    "No spot: 10% wrong": partial(spots_reported, even),
    "A spot of a tenth of the rows, by two columns: 30% wrong against 10%": partial(spots_reported, planted),
    "The same, by one column": partial(spots_reported, partial(planted, pair=False)),
    "No spot: 1% wrong": partial(spots_reported, partial(even, wrong=0.01)),
    "No spot: 200 rows": partial(spots_reported, even, table=partial(attributes, rows=200)),
    "No spot: a rare, hard class gathers in some rows": partial(spots_reported, uneven_classes),
    "The same, among 12 classes": partial(spots_reported, partial(uneven_classes, classes=12)),
    "No spot: 400 subjects, some of them hard": partial(spots_reported, hard_subjects, table=of_subjects),
    "No change in 12 months": partial(changes_reported, 1.8),
    "The AUC falls from 0.90 to 0.80 after 6 months": partial(changes_reported, 1.2),
}


def main(draws=200):
    print("| File | Reported |\n|---|---:|")
    for seed, (name, reported) in enumerate(FILES.items()):
        print(f"| {name} | {np.mean(list(reported(np.random.default_rng(seed), draws))):.1%} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
