"""Preparing a million rows, against the plain evaluation of a file that needs none."""

import math
import sys
from itertools import islice

from timing.ratios import Ratio

_ROWS = 1_000_000
_MONTHS = 120


def preparing(bench):
    whole, diagnoses, results = (bench.file(kind, _ROWS) for kind in ("patients", "diagnoses", "results"))
    first, *later = _in_months(whole)
    commands = [
        bench.gabarito("evaluate", whole, "--json"),
        bench.gabarito("evaluate", whole, "--json", "--where", "age>=18", "--where", "site!=east"),
        bench.gabarito("evaluate", whole, "--json", "--where", "date>=2025-02-01"),
        bench.gabarito("evaluate", diagnoses, "--json", "--join", results, "--id", "id=barcode"),
        bench.gabarito("evaluate", first, "--json", *(word for month in later for word in ("--append", month))),
    ]
    plain, filtered, dated, joined, monthly = bench.in_turns(commands, 5)
    if joined.answer["models"] != plain.answer["models"]:
        sys.exit("The joined files' results differ from the whole file's.")
    if monthly.answer["models"] != plain.answer["models"]:
        sys.exit("The monthly files' results differ from the whole file's.")
    for rows in (filtered.answer["rows"], dated.answer["rows"]):
        if not 0 < rows["filtered"] == _ROWS - rows["used"]:
            sys.exit(f"The filter's rows do not add up: {rows}")
    yield Ratio("1 million rows with two conditions, against none", filtered.seconds, plain.seconds, 1.5)
    yield Ratio("The same, from a date on", dated.seconds, plain.seconds, 1.5)
    yield Ratio("1 million rows joined from two files, against one file", joined.seconds, plain.seconds, 3)
    yield Ratio(f"1 million rows in {_MONTHS} monthly files, against one file", monthly.seconds, plain.seconds, 2)


def _in_months(whole):
    """Cut a file into parts of equal length, each with the header."""
    paths = [whole.with_name(f"{whole.stem}-month-{number}.csv") for number in range(_MONTHS)]
    with whole.open("rb") as lines:
        header = next(lines)
        for path in paths:
            path.write_bytes(b"".join((header, *islice(lines, math.ceil(_ROWS / _MONTHS)))))
    return paths
