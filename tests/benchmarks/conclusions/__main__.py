"""How often each conclusion is false, or found when true: `python -m tests.benchmarks.conclusions [WORD]`."""

import argparse
import multiprocessing
import os
import sys
from typing import NamedTuple

from tests.benchmarks.conclusions.study import Study, all_studies, count_of_study


class Outcome(NamedTuple):
    """In how many of a study's runs its conclusion was drawn."""

    study: Study
    count: int
    runs: int

    @property
    def rate(self):
        return self.count / self.runs

    @property
    def holds(self):
        return self.study.holds(self.count, self.runs)


def main():
    """Print a Markdown table, and return 1 if a study breaks its limit."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", help="list each study that has this in its module or name; a dot lists all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, help="in place of each study's own number")
    parser.add_argument("--quick", action="store_true", help="a few runs of each study, as CI does")
    options = parser.parse_args()
    outcomes = _simulate(options.word or "", options.runs, options.seed, quick=options.quick)
    failed = [outcome for outcome in outcomes if not outcome.holds]
    print(_by_study(outcomes) if options.word else _by_kind(outcomes))
    if failed and not options.word:
        print(f"\n{_by_study(failed)}")
    return int(bool(failed))


def _simulate(word, runs, seed, *, quick):
    """Run the studies on every core. Each has its own seed, so the number of cores changes no figure."""
    chosen = {
        place: study
        for place, study in enumerate(all_studies())
        if word in f"{study.simulate.__module__.rpartition('.')[2]}.{study.name}"
    }
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the workers fill the cores already
    sizes = {place: runs or (study.quick_runs if quick else study.runs) for place, study in chosen.items()}
    jobs = [(place, size, seed) for place, size in sizes.items()]
    with multiprocessing.get_context("spawn").Pool() as pool:
        counts = pool.starmap(count_of_study, jobs, chunksize=1)
    outcomes = map(Outcome, chosen.values(), counts, sizes.values())
    return sorted(outcomes, key=lambda outcome: outcome.study.kind)


def _by_kind(outcomes):
    header = ("Conclusion", "False", "In the worst study", "Found when true", "In the weakest study", "Studies", "Runs")
    lines = []
    for kind in dict.fromkeys(outcome.study.kind for outcome in outcomes):
        own = [outcome for outcome in outcomes if outcome.study.kind == kind]
        false = _rates([outcome for outcome in own if not outcome.study.is_true], max)
        true = _rates([outcome for outcome in own if outcome.study.is_true], min)
        lines.append((kind.replace("_", " "), *false, *true, len(own), f"{sum(outcome.runs for outcome in own):,}"))
    return _table(header, lines)


def _rates(outcomes, worst):
    """Return the rate over all the runs of some studies, and the counts of the worst."""
    if not outcomes:
        return "", ""
    pooled = sum(outcome.count for outcome in outcomes) / sum(outcome.runs for outcome in outcomes)
    extreme = worst(outcomes, key=lambda outcome: outcome.rate)
    return f"{pooled:.1%}", f"{extreme.count} of {extreme.runs}"


def _by_study(outcomes):
    lines = [
        (
            outcome.study.kind.replace("_", " "),
            outcome.study.title,
            "true" if outcome.study.is_true else "false",
            f"{outcome.count} of {outcome.runs}" + ("" if outcome.holds else " **fails**"),
            f"{'at least' if outcome.study.is_true else 'at most'} {100 * outcome.study.limit:g}%",
        )
        for outcome in outcomes
    ]
    return _table(("Conclusion", "Study", "It is", "Drawn in", "Limit"), lines)


def _table(header, lines):
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in (header, ["---"] * len(header), *lines))


if __name__ == "__main__":
    sys.exit(main())
