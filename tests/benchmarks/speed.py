"""Gabarito's speed as ratios against their limits: `python tests/benchmarks/speed.py [ROW ...]`.

Prints a Markdown table, and fails if a ratio is over its limit or an answer differs from the peer's.
docs/speed.md gives the method.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from timing import cases, growth, output, peers, preparing, searching, window
from timing.bench import Bench
from timing.ratios import HEADER

MEASURES = {
    measure.__name__: measure
    for measure in (
        *(peers.ten_million, peers.million, peers.brazilian, peers.learn, peers.logistic),
        *(preparing.preparing, cases.counts, cases.subjects_and_amounts),
        *(output.export, output.decisions, output.costs, output.workbook, output.classes),
        searching.weak_spots,
        *(window.launch, window.gestures),
        *(growth.rows, growth.columns, growth.models, growth.markers, growth.groups),
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", metavar="ROW", help=f"some of: {', '.join(MEASURES)}")
    scratch = Path(tempfile.gettempdir(), "gabarito-speed")
    parser.add_argument("--scratch", type=Path, default=scratch, help="where the files and the copy are kept")
    parser.add_argument("--repeats", type=int, help="runs of each process, in place of the usual 3 to 15")
    wanted = parser.parse_args()
    if unknown := set(wanted.only) - set(MEASURES):
        parser.error(f"no such row: {', '.join(unknown)}")

    bench = Bench(wanted.scratch, wanted.repeats)
    bench.install()
    print(HEADER, flush=True)
    all_hold = True
    for name in wanted.only or MEASURES:
        for ratio in MEASURES[name](bench):
            print(ratio, flush=True)
            all_hold &= ratio.holds
    return 0 if all_hold else 1


if __name__ == "__main__":
    sys.exit(main())
