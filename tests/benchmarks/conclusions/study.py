"""A simulated study whose truth is known, with a limit on how often Gabarito may draw a conclusion from it."""

import pkgutil
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binom

import engine

_CHANCE_OF_A_FALSE_ALARM = 0.002  # that a study exactly at its limit is reported to break it


@dataclass(frozen=True)
class Study:
    """`simulate` draws one sample, and returns whether Gabarito drew the conclusion from it."""

    kind: str  # a kind of conclusion, or "interval"
    simulate: Callable[[np.random.Generator], bool]
    is_true: bool  # whether the conclusion is the truth
    limit: float  # the most often that a false one may be drawn, or the least often that a true one must be
    runs: int
    quick_runs: int

    @property
    def name(self):
        return self.simulate.__name__

    @property
    def title(self):
        """The name, as the table words it."""
        return self.name.replace("_", " ").capitalize()

    def count(self, runs, seed=1):
        """Return in how many runs the conclusion was drawn. A study's draws do not depend on the other studies."""
        random = np.random.default_rng([seed, zlib.crc32(self.name.encode())])
        return sum(bool(self.simulate(random)) for _ in range(runs))

    def holds(self, count, runs):
        """Return whether a count is within the limit, allowing for the sampling error of so many runs."""
        as_extreme = binom.cdf(count, runs, self.limit) if self.is_true else binom.sf(count - 1, runs, self.limit)
        return as_extreme > _CHANCE_OF_A_FALSE_ALARM


def false_at_most(limit, kind, *, runs=100, quick_runs=12):
    """Declare a study in which the conclusion is false."""
    return lambda simulate: Study(kind, simulate, False, limit, runs, quick_runs)


def found_at_least(limit, kind, *, runs=25, quick_runs=12):
    """Declare a study in which the conclusion is true, so that saying nothing does not pass."""
    return lambda simulate: Study(kind, simulate, True, limit, runs, quick_runs)


def all_studies():
    """Return the studies of every module in this folder."""
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name != "__main__"]
    members = [member for name in names for member in vars(import_module(f"{__package__}.{name}")).values()]
    return list(dict.fromkeys(member for member in members if isinstance(member, Study)))


def count_of_study(place, runs, seed):
    """Count the study at a place among them all, which is how another process can be told of it."""
    return all_studies()[place].count(runs, seed)


def labels(is_positive):
    """Return "yes" for each positive and "no" for each negative."""
    return np.where(is_positive, "yes", "no")


def answers(random, is_positive, sensitivity, specificity):
    """Return the answers of a test that has this sensitivity and specificity."""
    chance_of_yes = np.where(is_positive, sensitivity, 1 - specificity)
    return labels(random.random(len(is_positive)) < chance_of_yes)


def evaluate(truth, columns, **options):
    """Return the JSON for some columns, judged against the true labels with "yes" as the positive class."""
    return engine.evaluate(pd.DataFrame({"truth": truth, **columns}), truth="truth", positive="yes", **options)


def first_model(result):
    """Return the JSON of the first model."""
    return next(iter(result["models"].values()))


def has_finding(result, code):
    """Return whether a finding was raised."""
    return any(finding["code"] == code for finding in result["findings"])
