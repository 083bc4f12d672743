"""Convert between a cut-off and the window's two controls for it: a slider and a text box.

A `Sweep` holds a score's counts at every possible cut-off, called a step. Step 0 flags no one (predicts no case
positive), and each next step also flags the cases of the next score. A stop is a position of the slider. There may be
millions of steps, so only `drawn_steps`, the subset that the charts plot, have a stop.
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.numbers import TwoReadings, parse_typed
from engine.data.scale import MeasuringLimit, Scale, split_limit
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.distribution import finite_range
from engine.evaluation.cutoffs.rounding import short_cutoff
from engine.evaluation.model_result import ModelResult
from engine.settings import Decision


@dataclass(frozen=True)
class Stops:
    """The slider's stops are the steps that the charts are drawn through, from the lowest score."""

    sweep: Sweep

    @property
    def last(self) -> int:
        """Return the number of the slider's last stop."""
        return len(self.sweep.drawn_steps) - 1

    def cutoff(self, stop: int) -> float | None:
        """Return the cut-off at a stop. None flags no one."""
        return self.sweep.cutoff(int(self.sweep.drawn_steps[self._mirrored(stop)]))

    def of(self, model_result: ModelResult) -> int:
        """Return the stop nearest to a model's decision."""
        return self._mirrored(int(np.searchsorted(self.sweep.drawn_steps, nearest_step(model_result))))

    def _mirrored(self, place: int) -> int:
        """Turn a stop into an index of `drawn_steps`, or back.

        Stops rise with the score. Where higher scores mean positive (`sign` > 0), steps run the other way.
        """
        return self.last - place if self.sweep.sign > 0 else place


def nearest_step(model_result: ModelResult) -> int:
    """Return the step in use or, while the predicted column decides, the one that flags as many rows."""
    sweep = model_result.cutoff_sweep
    counts = model_result.one_vs_rest
    assert sweep
    if model_result.step is not None:
        return model_result.step
    return bisect_left(
        range(sweep.last_step), counts.tp + counts.fp, key=lambda step: int(sweep.tp[step] + sweep.fp[step])
    )


def starting_cutoff(model_result: ModelResult) -> float | None:
    """Return the cut-off to start from when the user turns from the predicted column to the score.

    That is the cut-off in use, if there is one. Else it is even odds (0.5 or 50%) for a probability, and for any other
    score the cut-off that flags as many rows as are flagged now.
    """
    sweep = model_result.cutoff_sweep
    assert sweep
    if model_result.rule.by == "cutoff":
        return model_result.rule.cutoff
    return model_result.model.even_odds or sweep.cutoff(nearest_step(model_result))


def typed_decision(typed: str, model_result: ModelResult, reading: int | None = None) -> Decision:
    """Turn a typed cut-off into a decision.

    A cut-off that was tuned on these rows gives optimistic results, and is marked so. Retyping it, in full or as it is
    shown rounded, keeps that mark. Any other number counts as fixed beforehand.
    """
    sweep = model_result.cutoff_sweep
    rule = model_result.rule
    assert sweep
    cutoff = typed_cutoff(typed, sweep, reading)
    if rule.is_tuned and cutoff in (rule.cutoff, short_cutoff(sweep, rule.cutoff)):
        return model_result.choosing(cutoff)
    return Decision.at(cutoff)


def typed_cutoff(typed: str, sweep: Sweep, reading: int | None = None) -> float | None:
    """Read a number, a grade such as "++" or a measuring limit such as ">500". An empty box gives None: flag no one.

    "1.125" may mean 1.125 or 1125. `reading` is the index of the meaning that the user picked. Without it, the meaning
    that lies within the range of the scores is taken. If both or neither do, `TwoReadings` is raised so that the window
    can ask.
    """
    if not typed.strip():
        return None
    if sweep.scale and sweep.scale.grades:
        return _typed_grade(typed, sweep.scale)
    if (beyond := split_limit(typed)) is not None:
        bound = typed_cutoff(beyond[1], sweep, reading)
        return None if bound is None else MeasuringLimit(bound, beyond[0]).value
    try:
        return parse_typed(typed.replace("∞", "inf"))
    except TwoReadings as doubt:
        low, high = finite_range(sweep)
        in_range = [value for value in doubt.readings if low <= value <= high]
        if reading is None and len(in_range) != 1:
            raise
        return in_range[0] if reading is None else doubt.readings[reading]


def _typed_grade(typed: str, scale: Scale) -> float:
    if (number := scale.grade(typed)) is None:
        names = [name for _, name in scale.grades]
        raise Problem(Text("{typed:q} is not one of the grades: {grades:q}.", typed=typed, grades=names))
    return number
