"""The search for weak spots, against the plain evaluation of the same file."""

import sys

from timing.ratios import Ratio


def weak_spots(bench):
    evaluate = bench.gabarito("evaluate", bench.file("attributes", 1_000_000), "--json")
    plain, searched = bench.in_turns([evaluate, [*evaluate, "--weak-spots"]], 3)
    found, columns = searched.answer["weak_spots"], searched.answer["weak_spot_search"]["columns"]
    if len(columns) != 20 or [spot["columns"] for spot in found[:1]] != [["x0", "x1"]]:
        sys.exit(f"The planted spot was not found among {columns}: {found}")
    yield Ratio(
        "Weak spots in 1 million rows and 20 other columns, against no search", searched.seconds, plain.seconds, 5
    )
