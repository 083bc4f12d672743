"""The slow, obvious ways to cross-validate a model and a cut-off, which the quick ones are checked against."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.base.array_types import Ints
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.cutoffs.goals import best_step, goal_for_part
from engine.models.cutoff import CutoffModel
from engine.models.interface import Model, PlainFoldAnswers, sweep_on
from engine.models.labelled_rows import LabelledRows, Sample
from engine.settings import Goal


@dataclass(frozen=True, eq=False)
class PlainLearner(ABC):
    """A `Learner` that needs only `fit`, since it is tested by fitting and predicting one fold at a time.

    Its models must number the classes as `data` does.
    """

    data: LabelledRows

    @abstractmethod
    def fit(self, sample: Sample) -> Model: ...

    def test_folds(
        self, samples: Sequence[Sample], tested: Sequence[Ints], check_cancelled: Callable[[], None]
    ) -> PlainFoldAnswers:
        models = []
        folds = []
        for sample, rows in zip(samples, tested, strict=True):
            check_cancelled()
            models.append(self.fit(sample))
            folds.append(models[-1].predict(self.data.table.take(rows)))
        return PlainFoldAnswers(self.data, tuple(models), tuple(folds))

    def test_final(self, other: LabelledRows) -> PlainFoldAnswers:
        model = self.fit(self.data.whole_sample)
        return PlainFoldAnswers(self.data, (model,), (model.predict(other.table.take(other.rows)),))


@dataclass(frozen=True, eq=False)
class CutoffLearner(PlainLearner):
    """It fits a model that scores, and chooses the cut-off that best meets a goal on the same sample.

    For a column of the file, `engine.evaluation.cutoffs.cross_validation` gives the same answers as
    validating this learner does, without sorting each fold, and then brings a limit on the number flagged to
    the same volume.
    """

    fit_scorer: Callable[[Sample], Model]
    positive: int
    goal: Goal
    costs: BinaryCosts

    def fit(self, sample: Sample) -> CutoffModel:
        """Return the scorer with its cut-off, which flags no one if the goal is out of reach."""
        scorer = self.fit_scorer(sample)
        sweep = sweep_on(self.data, sample, scorer, self.positive)
        goal = goal_for_part(self.goal, sweep.positives + sweep.negatives, self.data.cases)
        step = best_step(sweep, goal, self.costs)
        return CutoffModel(scorer, self.positive, sweep.cutoff(step or 0))
