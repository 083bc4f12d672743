"""Which rows train and which are tested."""

import numpy as np

from engine.array_types import Ints
from engine.problems import Problem
from engine.settings import TreeSettings
from engine.settings.tree import LARGEST_SEED, MOST_REPEATS
from engine.text import Text

NEVER_TESTED = -1


def deal(truth: Ints, settings: TreeSettings) -> list[Ints]:
    """For each repeat, the fold in which each row is tested."""
    rows = len(truth)
    if settings.method == "loo":
        return [np.arange(rows)]
    _check(settings, rows)
    # numpy promises that this generator, unlike its newer ones, gives the same numbers in every version.
    random = np.random.RandomState(settings.seed)
    turns = np.arange(rows)
    if settings.method == "cv":
        dealt = turns % settings.folds
    else:
        tested = min(max(round(rows * settings.holdout), 1), rows - 1)
        picked = np.diff((np.arange(rows + 1) * tested + rows // 2) // rows) > 0
        dealt = np.where(picked, 0, NEVER_TESTED)
    repeats = []
    for _ in range(settings.repeats if settings.method == "cv" else 1):
        order = random.permutation(rows)
        if settings.stratified:
            order = order[np.argsort(truth[order], kind="stable")]
        folds = np.empty(rows, np.int32)
        folds[order] = dealt
        repeats.append(folds)
    return repeats


def _check(settings: TreeSettings, rows: int) -> None:
    if not 0 <= settings.seed <= LARGEST_SEED:
        text = Text("The seed must be a whole number from 0 to {most:plain}.", most=LARGEST_SEED)
    elif settings.method != "cv":
        return
    elif settings.folds < 2:
        text = Text("Cross-validation needs at least 2 folds: one to test, and the rest to learn from.")
    elif settings.folds > rows:
        text = Text(
            "There are more folds ({folds}) than rows ({rows}). Choose {rows} folds or fewer, or leave-one-out.",
            folds=settings.folds,
            rows=rows,
        )
    elif not 1 <= settings.repeats <= MOST_REPEATS:
        text = Text("The number of repeats must be from 1 to {most}.", most=MOST_REPEATS)
    else:
        return
    raise Problem(text, "tree")
