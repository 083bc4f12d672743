"""A cut-off as part of a model: each fold's model, and the final one, gets its own from its own training rows.

A sweep holds the true and false positives at every possible cut-off, and a step is a place in it. A goal, such as the
least cost, chooses the step.

A cut-off that was chosen on the tested rows would flatter the model. Chosen on each fold's training rows, it is
validated along with the rest. `ChooseStep` is the goal as a function: it returns a sweep's step, or None if no step
meets it, and then step 0 serves, which flags no one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.base.array_types import Floats
from engine.base.remembered import remembered_up_to
from engine.evaluation.counts.fitting import ChooseStep
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.rounding import short_cutoff
from engine.models.validation import Validation


@dataclass(frozen=True, eq=False)
class TrainingSweeps:
    """Each model's scores of one class on the rows that it was fitted to."""

    final: Sweep
    folds: list[list[Sweep]]  # by repeat and fold

    def cutoffs(self, choose: ChooseStep) -> tuple[float | None, Floats]:
        """Return the final model's cut-off, and each fold's as repeat × fold, where infinity flags no one."""
        by_fold = [[_cutoff(sweep, choose) for sweep in repeat] for repeat in self.folds]
        return _cutoff(self.final, choose), np.nan_to_num(np.array(by_fold, float), nan=np.inf)


@remembered_up_to(1)
def training_sweeps(validation: Validation[Any], positive: int, *, final: Callable[[int], Sweep]) -> TrainingSweeps:
    """Return the sweeps of a validation's models, which serve every goal.

    `positive` is the class that is scored, and `final` gives its sweep by the model of all the rows. Where that model
    was itself tested, it is the only fold. A batch is some consecutive folds of one repeat of a cross-validation.
    """
    whole = final(positive)
    if validation.tests_the_final_model:
        return TrainingSweeps(whole, [[whole]])
    folds: list[list[Sweep]] = [[] for _ in range(validation.batches[-1].repeat + 1)]
    for batch in validation.batches:
        folds[batch.repeat] += batch.answers.training_sweeps(batch.samples(validation.data), positive)
    return TrainingSweeps(whole, folds)


def _cutoff(sweep: Sweep, choose: ChooseStep) -> float | None:
    """Return the chosen cut-off with the fewest digits, so that the number shown is the one in force."""
    return short_cutoff(sweep, sweep.cutoff(choose(sweep) or 0))
