"""How often each 95% interval holds the true value: `python -m tests.benchmarks.coverage`.

Each scenario is a large invented population, whose own metrics are the true values. Samples are drawn from
it with replacement and judged by the engine. A *silent miss* is an interval that misses the true value with no
`interval_unreliable` finding beside it. The run fails if any interval has more than 10% of them in any scenario.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import dataclass
from itertools import product

import numpy as np

from engine.data.cases import Cases
from engine.data.classes import Classes
from engine.data.predictions import Predictions
from engine.data.sample_design import SampleDesign
from engine.evaluation.comparison.paired_tests import compare
from engine.evaluation.counts.counting import count_cases
from engine.evaluation.counts.margins import Margins
from engine.evaluation.metrics import METRICS, PER_CLASS
from engine.evaluation.metrics.of_matrix import class_average
from engine.evaluation.metrics.of_scores import class_auc
from engine.evaluation.result import evaluate
from engine.evaluation.uncertainty.interval_warnings import why_unreliable
from engine.settings import Costs, ModelColumns, Settings

MOST_SILENT_MISSES = 0.1
POPULATION = 100_000
SAMPLES = {2: 400, 10: 300, 50: 250}
# Rows, and how many times commoner the last class is than the first.
SHAPES = {
    2: ((30, 1), (60, 1), (200, 1), (2000, 1), (200, 9), (1000, 19), (5000, 99)),
    10: ((60, 1), (200, 1), (3000, 1), (2000, 20)),
    50: ((250, 1), (1000, 1), (5000, 5)),
}
# How far the true class's score stands above the others', in standard deviations.
LEADS = {
    2: {"weak": 0.6, "good": 1.4, "strong": 2.3},
    10: {"weak": 1.3, "strong": 3.5},
    50: {"weak": 1.8, "strong": 4.2},
}


@dataclass(frozen=True)
class Scenario:
    classes: int
    rows: int
    imbalance: int
    strength: str

    def __str__(self):
        return f"{self.classes} classes, {self.rows} rows, 1:{self.imbalance}, {self.strength}"


SCENARIOS = [
    Scenario(classes, *shape, strength)
    for classes, shapes in SHAPES.items()
    for shape, strength in product(shapes, LEADS[classes])
]


@dataclass
class Record:
    shown: int = 0
    covered: int = 0
    warned: int = 0
    silent_misses: int = 0

    def add(self, covered, warned):
        self.shown += 1
        self.covered += covered
        self.warned += warned
        self.silent_misses += not (covered or warned)


class Population:
    """Two models that share most of their noise, the second a little worse. Class 0 is the rarest."""

    def __init__(self, scenario, random, size):
        self.names = tuple(map(str, range(scenario.classes)))
        shares = np.geomspace(1, scenario.imbalance, scenario.classes)
        self.truth = random.choice(scenario.classes, size, p=shares / shares.sum())
        lead = LEADS[scenario.classes][scenario.strength] * (np.arange(scenario.classes)[:, None] == self.truth)
        noise = random.standard_normal(lead.shape)
        self.scores = lead + noise, 0.9 * lead + 0.8 * noise + 0.6 * random.standard_normal(lead.shape)
        leaning = 0.25 * np.log(shares)[:, None]
        self.answers = [(scores + leaning).argmax(axis=0) for scores in self.scores]
        # Missing the rarest class costs 20, and one way of missing it costs 100.
        misses = [("0", name, 100.0 if name == "2" else 20.0) for name in self.names[1:]]
        self.heavy_costs = Costs(tuple(misses))

    def intervals(self, rows):
        """(name, value, interval, warned) for everything that is shown with an interval."""
        sample = count_cases(self._cases(rows))
        for costs, kind in ((Costs(), "default"), (self.heavy_costs, "heavy")):
            evaluation = evaluate(sample, Settings(costs=costs))
            model_result, (pair,) = evaluation.shown, compare(evaluation)
            warned, cost = why_unreliable(model_result) is not None, model_result.metric("mean_cost")
            yield f"cost, {kind}", cost.value, cost.interval, warned
            per_row = [limit / len(rows) for limit in pair.cost_interval]
            yield f"cost difference, {kind}", pair.cost_difference / len(rows), per_row, pair.cost_unreliable
            if kind == "default":
                yield from ((name, e.value, e.interval, warned) for name, e in _estimates(model_result))
                if pair.delong:
                    either = warned or why_unreliable(pair.second) is not None
                    yield "auc difference", pair.delong.difference, pair.delong.interval, either

    def _cases(self, rows):
        two_way, models = len(self.names) == 2, []
        for name, scores, answers in zip("AB", self.scores, self.answers, strict=True):
            own = Predictions(name, ModelColumns(name), answers[rows])
            if two_way:
                own = Predictions(name, own.columns, own.predicted, scores[0, rows] - scores[1, rows], name)
            elif name == "A":
                own = Predictions(name, own.columns, own.predicted, class_scores=dict(enumerate(scores[:, rows])))
            models.append(own)
        classes = Classes(self.names, 0 if two_way else None, two_way)
        return Cases(
            None, None, classes, self.truth[rows], SampleDesign(len(self.truth[rows])), tuple(models), None, ()
        )


def _estimates(model_result):
    one_vs_rest, uncertainty = model_result.one_vs_rest, model_result.uncertainty
    yield from ((key, model_result.metric(key)) for key in METRICS if not key.endswith("_cost"))
    for measure in (Margins.precisions, Margins.specificities):
        yield f"mean of {measure.__name__}", uncertainty.estimate(class_average(measure), one_vs_rest)
    for measure in (Margins.sensitivities, Margins.precisions, Margins.specificities):
        yield f"weighted {measure.__name__}", uncertainty.estimate(class_average(measure, weighted=True), one_vs_rest)
    for place, which in ((0, "first"), (len(model_result.matrix.names) - 1, "last")):
        yield from (
            (f"{m.key}, {which} class", m.estimate(one_vs_rest.against_rest(place), uncertainty)) for m in PER_CLASS
        )
        if model_result.model.class_rankings:
            yield f"auc, {which} class", class_auc(one_vs_rest, place, uncertainty)


def simulate(scenario, samples, size=POPULATION):
    """Each interval's record, by name."""
    random = np.random.default_rng(list(str(scenario).encode()))
    population = Population(scenario, random, size)
    true = {name: value for name, value, _, _ in population.intervals(np.arange(size))}
    records = defaultdict(Record)
    for _ in range(samples):
        for name, _, interval, warned in population.intervals(random.integers(size, size=scenario.rows)):
            if interval:
                records[name].add(bool(interval[0] <= true[name] <= interval[1]), warned)
    return dict(records)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, choices=SHAPES, help="only the scenarios with so many classes")
    parser.add_argument("--share", type=float, default=1, help="of the usual number of samples")
    options = parser.parse_args()

    by_interval = defaultdict(list)
    for scenario in (s for s in SCENARIOS if options.classes in (None, s.classes)):
        samples = round(options.share * SAMPLES[scenario.classes])
        records = simulate(scenario, samples)
        worst = max(records, key=lambda name: records[name].silent_misses)
        print(
            f"{scenario!s:37} warned {records['accuracy'].warned / samples:4.0%},"
            f" with heavy costs {records['cost, heavy'].warned / samples:4.0%};"
            f" most silent misses {records[worst].silent_misses / samples:5.1%} ({worst})",
            flush=True,
        )
        for name, record in records.items():
            by_interval[name].append((record.silent_misses / samples, str(scenario), record))

    print(f"\n{'interval':28} coverage: all  unwarned   most silent misses")
    for name, found in by_interval.items():
        shown, covered, warned, silent = np.sum([list(vars(record).values()) for *_, record in found], axis=0)
        share, where, _ = max(found, key=lambda each: each[0])
        unwarned = 1 - silent / max(shown - warned, 1)
        print(f"{name:36}{covered / shown:6.1%}{unwarned:10.1%}{share:8.1%} ({where})")
    return int(any(share > MOST_SILENT_MISSES for found in by_interval.values() for share, *_ in found))


if __name__ == "__main__":
    sys.exit(main())
