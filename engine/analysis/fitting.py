"""A fitted model in the terms of the evaluation: its rows, and its classes.

The validated answers are the model's predictions for rows held out from it. The delivered model is the final one, which
the user takes away. The evaluation may use fewer rows than the model, and may order or merge its classes differently,
so this module translates between their indices.

The evaluation uses it to choose cut-offs without looking at the test rows, and to ask what the delivered model would
answer. A sweep is the confusion counts at every cut-off of a score, and a step is one cut-off's index in it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.data.classes import Classes
from engine.data.labels import LabelFinder
from engine.data.table import Table
from engine.evaluation.conclusions.conclusion import Obstacle
from engine.evaluation.counts.fitting import ChooseStep, LearntCutoff
from engine.evaluation.counts.sweep import Sweep

if TYPE_CHECKING:
    from engine.models.fitted import FittedModel


@dataclass(frozen=True, eq=False)
class JudgedFitting:
    """The `Fitting` of a model that is judged on some rows of its validated table."""

    fitted: "FittedModel"
    classes: Classes  # the evaluation's; where one is positive against the rest, it comes first
    used: Ints  # the indices of the judged rows in `fitted.table`, which holds the validated answers

    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        """The faults in how the model was fitted or tested, which stand in the way of a conclusion."""
        return tuple(self.fitted.obstacles())

    @property
    def is_trained_here(self) -> bool:
        """Whether the rows that judge the model also trained it."""
        return self.fitted.is_trained_here

    @property
    def is_refitted(self) -> bool:
        """Whether the answers came from models of part of the rows, while the delivered one learnt from all."""
        return not self.fitted.validated.validation.tests_the_final_model

    @property
    def learns_cutoffs_quickly(self) -> bool:
        return self.fitted.learns_cutoffs_quickly

    def learn_cutoff(self, choose: ChooseStep) -> LearntCutoff | None:
        """Let `choose` pick a cut-off on the training rows of the delivered model, and on those of each fold.

        Each judged row gets the cut-off of the fold that held it out, in the first repeat of the validation. Return
        None if no cut-off can be chosen for the delivered model.
        """
        if self._positive >= len(self.fitted.data.classes):
            return None  # only the test file has this class
        sweeps = self.fitted.training_sweeps(self._positive)
        if (step := choose(sweeps.final)) is None:
            return None
        final, by_fold = sweeps.cutoffs(choose)
        by_row = by_fold[0][self.fitted.validated.fold[self._pieces]]
        return LearntCutoff(final, by_fold, by_row, flags_everyone=step == sweeps.final.last_step)

    def delivered_answers(self) -> Ints:
        """Return the delivered model's class for each judged row, as an index among the evaluation's classes."""
        return np.asarray(self._judged_classes[self.fitted.delivered.predicted[self._places]])

    def delivered_for(self, table: Table) -> tuple[Ints, Floats | None]:
        """Return the delivered model's class for each row of any table, and its score of the positive class, if any."""
        predicted = self.fitted.model.predict(table)
        answers = np.zeros(len(table), np.int64)
        # A row that the model cannot answer keeps its negative code.
        answers[predicted.rows] = np.where(predicted.predicted < 0, -1, self._judged_classes[predicted.predicted])
        is_scored = self.classes.two_way and self._positive < len(self.fitted.data.classes)
        scores = predicted.scores(self._positive) if is_scored else None
        if scores is None:
            return answers, None
        score = np.zeros(len(table))
        score[predicted.rows] = scores
        return answers, score

    @cached_property
    def _judged_classes(self) -> Ints:
        """The place of each of the model's classes among the evaluation's."""
        find = LabelFinder(self.classes.names, self.fitted.data.setup.labels)
        # A class that the evaluation lacks was merged into the rest, which comes last.
        places = [
            len(self.classes.names) - 1 if place is None else place for place in map(find, self.fitted.data.classes)
        ]
        return np.array(places)

    def delivered_sweep(self) -> Sweep:
        return self.fitted.final_sweep(self._positive)

    def delivered_flags(self, cutoff: float | None) -> Flags:
        """Return whether each judged row's delivered score reaches the cut-off. A cut-off of None flags no row."""
        return np.asarray(self._delivered_scores >= (np.inf if cutoff is None else cutoff))

    @cached_property
    def _positive(self) -> int:
        """The class looked for, among the model's."""
        tested = self.fitted.tested
        place = LabelFinder(tested.classes, tested.setup.labels)(self.classes.names[0])
        assert place is not None
        return place

    @cached_property
    def _pieces(self) -> Ints:
        """The index of each judged row among the validated answers.

        The two differ since a row that stands for several cases may be split into pieces, which go to different folds.
        """
        return self.fitted.validated.shown[self.used]

    @cached_property
    def _places(self) -> Ints:
        """Where each judged row stands among the rows that the model learnt from."""
        return np.searchsorted(self.fitted.data.rows, self.fitted.validated.rows[self._pieces])

    @cached_property
    def _delivered_scores(self) -> Floats:
        probabilities = self.fitted.delivered.probabilities()
        assert probabilities is not None
        return np.asarray(probabilities[self._places, self._positive])
