"""Counts, subjects and amounts, against the same file with each row as one independent case."""

import sys

from timing.ratios import Ratio

_ROWS, _CASES = 1_000_000, 10**9
_AS_LONG = 1.1  # two runs of one command differ by less


def counts(bench):
    files = [bench.file("counted", cases) for cases in (10, _CASES)]
    few, many = bench.in_turns([bench.gabarito("evaluate", file, "--json", "--count", "cases") for file in files], 9)
    if many.answer["rows"]["cases"] != _CASES:
        sys.exit(f"The counts do not add up: {many.answer['rows']}")
    yield Ratio("A billion cases in ten rows, against ten cases", many.seconds, few.seconds, _AS_LONG)


def subjects_and_amounts(bench):
    plain = bench.gabarito("evaluate", bench.file("loans", _ROWS), "--json")
    commands = [
        plain,
        [*plain, "--amount", "stake", "--costs", bench.file("shares", 2)],
        [*plain, "--subject", "owner"],
    ]
    by_row, by_amount, by_subject = bench.in_turns(commands, 5)
    yield Ratio("1 million rows with costs by amount, against fixed ones", by_amount.seconds, by_row.seconds, 1.5)
    yield Ratio("1 million rows of 100,000 subjects, against independent ones", by_subject.seconds, by_row.seconds, 5)
