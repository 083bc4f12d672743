"""The coverage of intervals with subjects and amounts: `python -m tests.benchmarks.subject_coverage`.

As in `coverage.py`, but whole subjects are drawn from the population. A test is counted as an interval that misses
when it finds a difference where there is none.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from engine.data.cases import Cases
from engine.data.classes import Classes
from engine.data.predictions import Predictions
from engine.data.sample_design import SampleDesign
from engine.evaluation.comparison.paired_tests import compare
from engine.evaluation.counts.counting import count_cases
from engine.evaluation.counts.subset import count_subset
from engine.evaluation.metrics import METRICS
from engine.evaluation.metrics.of_positive import SPECIFICITY
from engine.evaluation.result import evaluate
from engine.evaluation.uncertainty.interval_warnings import why_unreliable
from engine.settings import Costs, ModelColumns, Settings
from tests.benchmarks.coverage import MOST_SILENT_MISSES, Record

CLASSES = Classes(("a", "b"), 0, True)
COSTS = {
    "fixed": Costs((("a", "b", 5.0),)),
    "by amount": Costs((("a", "b", 0.0), ("b", "b", 0.0)), (("a", "b", 0.6), ("b", "b", -0.1))),
}


@dataclass(frozen=True)
class Scenario:
    subjects: int
    correlation: float  # between the scores of a subject's rows
    separation: float = 1.5  # of the classes' scores, in standard deviations
    prevalence: float = 0.35
    mixed: bool = False  # a subject's rows may be of either class
    most_rows: int = 10


SHAPES = (
    Scenario(0, 0.3),
    Scenario(0, 0.9),
    Scenario(0, 0.6, separation=2.5, prevalence=0.15),
    Scenario(0, 0.6, separation=0.8, mixed=True),
    Scenario(0, 0, most_rows=1),
)
SCENARIOS = [replace(shape, subjects=subjects) for subjects in (30, 80, 200, 500) for shape in SHAPES]


class Population:
    def __init__(self, scenario, random, size):
        self.sizes = random.integers(1, scenario.most_rows + 1, size)
        self.starts, owners = np.cumsum(self.sizes) - self.sizes, np.repeat(np.arange(size), self.sizes)

        def noise(correlation):
            shared, own = random.standard_normal(size)[owners], random.standard_normal(len(owners))
            return np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own

        leaning = noise(0.5 if scenario.mixed else 1)
        positive = leaning < np.quantile(leaning, scenario.prevalence)
        self.truth, d = (~positive).astype(np.int8), scenario.separation
        common = noise(scenario.correlation)
        twins = [d * positive + (common + noise(scenario.correlation)) / np.sqrt(2) for _ in "AB"]
        self.scores = [1 / (1 + np.exp(-d * (twin - d / 2))) for twin in twins]
        self.amounts = np.exp(7 + noise(scenario.correlation))

    def intervals(self, drawn):
        """(name, value, interval, warned)."""
        sizes = self.sizes[drawn]
        subjects = np.repeat(np.arange(len(drawn)), sizes)
        rows = np.arange(sizes.sum()) + (self.starts[drawn] - np.cumsum(sizes) + sizes)[subjects]
        models = tuple(
            Predictions(name, ModelColumns(score=name, id=name), None, scores[rows], name)
            for name, scores in zip("AB", self.scores, strict=True)
        )
        design = SampleDesign(len(rows), None, subjects, self.amounts[rows])
        cases = Cases(None, None, CLASSES, self.truth[rows], design, models, None, ())
        sample = count_cases(cases)
        for kind, costs in COSTS.items():
            evaluation = evaluate(sample, Settings(costs=costs))
            shown, (pair,) = evaluation.shown, compare(evaluation)
            warned, cost = why_unreliable(shown) is not None, shown.metric("mean_cost")
            yield f"cost, {kind}", cost.value, cost.interval, warned
            per_row = [limit / len(rows) for limit in pair.cost_interval]
            yield f"cost difference, {kind}", pair.cost_difference / len(rows), per_row, warned or pair.cost_unreliable
            if kind == "fixed":
                yield from (
                    (k, shown.metric(k).value, shown.metric(k).interval, warned) for k in METRICS if "cost" not in k
                )
                yield from _tests(pair, subjects, warned)


def _tests(pair, subjects, warned):
    def as_interval(p):
        return (0, 0) if p >= 0.05 else (1, 1)

    if pair.delong:
        yield "auc difference", pair.delong.difference, pair.delong.interval, warned
    yield "mcnemar", 0, as_interval(pair.mcnemar.p), False
    shown = pair.first
    group = count_subset(shown.one_vs_rest, CLASSES, shown.decided(), np.flatnonzero(subjects % 3 == 0))
    if 0 < group.negatives < shown.one_vs_rest.negatives:
        yield "group test", 0, as_interval(shown.uncertainty.group_p(SPECIFICITY, group, shown.one_vs_rest)), False


def simulate(scenario, samples, size=40_000):
    random = np.random.default_rng(list(repr(scenario).encode()))
    population, records = Population(scenario, random, size), defaultdict(Record)
    true = {name: value for name, value, _, _ in population.intervals(np.arange(size))}
    for _ in range(samples):
        for name, _, interval, warned in population.intervals(random.integers(size, size=scenario.subjects)):
            if interval:
                records[name].add(bool(interval[0] <= true[name] <= interval[1]), warned)
    return dict(records)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=200)
    samples, by_interval = parser.parse_args().samples, defaultdict(list)
    for scenario in SCENARIOS:
        records = simulate(scenario, samples)
        worst = max(records, key=lambda name: records[name].silent_misses)
        warned = [f"{records[name].warned / samples:4.0%}" for name in ("accuracy", "cost, by amount")]
        print(f"{scenario} warned {warned}; {records[worst].silent_misses / samples:5.1%} ({worst})", flush=True)
        for name, record in records.items():
            by_interval[name].append(list(vars(record).values()))
    print(f"\n{'interval':28} coverage: all    lowest  unwarned   most silent misses")
    for name, found in by_interval.items():
        shown, covered, warned, silent = np.array(found).T
        unwarned = 1 - silent.sum() / max(shown.sum() - warned.sum(), 1)
        overall, lowest = covered.sum() / shown.sum(), (covered / shown).min()
        print(f"{name:36}{overall:6.1%}{lowest:10.1%}{unwarned:10.1%}{silent.max() / samples:8.1%}")
    return int(max(silent for found in by_interval.values() for *_, silent in found) > MOST_SILENT_MISSES * samples)


if __name__ == "__main__":
    sys.exit(main())
