"""How often each conclusion is false, or found when true: `python -m tests.benchmarks.conclusions [WORD]`."""

import argparse
import sys

from tests.benchmarks.conclusions.study import all_studies


def main():
    """Print a Markdown table, and return 1 if a study breaks its limit."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="only the studies with this in their name or module")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, help="in place of each study's own number")
    options = parser.parse_args()
    print("| Conclusion | Study | It is | Drawn in | Limit | Runs |")
    print("| --- | --- | --- | --- | --- | --- |")
    all_hold = True
    for study in sorted(all_studies(), key=lambda study: study.kind):
        module = study.simulate.__module__.rpartition(".")[2]
        if options.word not in f"{module}.{study.name}":
            continue
        runs = options.runs or study.runs
        count = study.count(runs, options.seed)
        holds = study.holds(count, runs)
        all_hold = all_hold and holds
        cells = (
            study.kind.replace("_", " "),
            study.name.replace("_", " ").capitalize(),
            "true" if study.is_true else "false",
            f"{count / runs:.1%}" + ("" if holds else " **fails**"),
            f"{'at least' if study.is_true else 'at most'} {study.limit:.0%}",
            str(runs),
        )
        print(f"| {' | '.join(cells)} |", flush=True)
    return int(not all_hold)


if __name__ == "__main__":
    sys.exit(main())
