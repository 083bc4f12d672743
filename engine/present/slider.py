"""The stops of the cut-off slider: observed scores, rising from left to right."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from engine.evaluation.outcome import Outcome
from engine.evaluation.sweep import Sweep


@dataclass(frozen=True)
class Stops:
    sweep: Sweep

    @property
    def last(self) -> int:
        return len(self.sweep.drawn_steps) - 1

    def cutoff(self, stop: int) -> float | None:
        return self.sweep.cutoff(int(self.sweep.drawn_steps[self._mirrored(stop)]))

    def of(self, outcome: Outcome) -> int:
        return self._mirrored(int(np.searchsorted(self.sweep.drawn_steps, nearest_step(outcome))))

    def _mirrored(self, place: int) -> int:
        return self.last - place if self.sweep.sign > 0 else place


def nearest_step(outcome: Outcome) -> int:
    """The step in use or, while the predicted column decides, the one that flags as many rows."""
    sweep, t = outcome.cuttable, outcome.tally
    assert sweep
    if outcome.step is not None:
        return outcome.step
    return bisect_left(
        range(sweep.last_step), t.tp + t.fp, key=lambda step: int(sweep.tp[step] + sweep.fp[step])
    )


def starting_cutoff(outcome: Outcome) -> float | None:
    sweep = outcome.cuttable
    assert sweep
    if outcome.rule.by == "cutoff":
        return outcome.rule.cutoff
    return 0.5 if outcome.model.gives_probabilities else sweep.cutoff(nearest_step(outcome))
