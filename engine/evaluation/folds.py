"""The dealer of folds, for a tree's validation and for a cut-off's. The same seed always deals the same."""

import numpy as np

from engine.array_types import Ints
from engine.problems import Problem
from engine.settings import TreeSettings
from engine.settings.tree import LARGEST_SEED, MOST_REPEATS
from engine.text import Text

NEVER_TESTED = -1
_CUTOFF_SEED = 1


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


def deal_by_score(positives: int, negatives: int, folds: int) -> tuple[Ints, Ints]:
    """The fold of each positive and each negative case, in order of score: the file's order plays no part."""
    random = np.random.default_rng(_CUTOFF_SEED)

    def dealt(cases: int) -> Ints:
        # Each case draws a fold, and random cases then move from the overfull folds to the others. That is
        # as random as a shuffle, which would take a second on ten million cases.
        drawn = random.integers(folds, size=cases, dtype=np.int8)
        sizes = cases // folds + (np.arange(folds) < cases % folds)
        excess = np.array([np.count_nonzero(drawn == fold) for fold in range(folds)]) - sizes
        leaving = [
            random.choice(np.flatnonzero(drawn == fold), n, replace=False) for fold, n in enumerate(excess) if n > 0
        ]
        if leaving:
            drawn[random.permutation(np.concatenate(leaving))] = np.repeat(np.arange(folds), np.maximum(-excess, 0))
        return drawn

    return dealt(positives), dealt(negatives)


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
