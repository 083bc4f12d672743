"""Preparing a million rows, against the plain evaluation of a file that needs none."""

import sys

from timing.ratios import Ratio

_ROWS = 1_000_000


def preparing(bench):
    whole, diagnoses, results = (bench.file(kind, _ROWS) for kind in ("patients", "diagnoses", "results"))
    commands = [
        bench.gabarito("evaluate", whole, "--json"),
        bench.gabarito("evaluate", whole, "--json", "--where", "age>=18", "--where", "site!=east"),
        bench.gabarito("evaluate", whole, "--json", "--where", "date>=2025-02-01"),
        bench.gabarito("evaluate", diagnoses, "--json", "--join", results, "--id", "id=barcode"),
    ]
    plain, filtered, dated, joined = bench.in_turns(commands, 5)
    if joined.answer["models"] != plain.answer["models"]:
        sys.exit("The joined files' results differ from the whole file's.")
    for rows in (filtered.answer["rows"], dated.answer["rows"]):
        if not 0 < rows["filtered"] == _ROWS - rows["used"]:
            sys.exit(f"The filter's rows do not add up: {rows}")
    yield Ratio("1 million rows with two conditions, against none", filtered.seconds, plain.seconds, 1.5)
    yield Ratio("The same, from a date on", dated.seconds, plain.seconds, 1.5)
    yield Ratio("1 million rows joined from two files, against one file", joined.seconds, plain.seconds, 3)
