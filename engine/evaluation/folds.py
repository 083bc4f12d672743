"""The dealer of folds, for a tree's validation and for a cut-off's. The same seed always deals the same."""

from dataclasses import dataclass

import numpy as np

from engine.array_types import Ints
from engine.problems import Problem
from engine.settings import TreeSettings
from engine.settings.tree import LARGEST_SEED, MOST_REPEATS
from engine.text import Plural, Text

NEVER_TESTED = -1
MOST_DEALT_SINGLY = 1_000_000  # cases, where rows stand for many
_CUTOFF_SEED = 1


@dataclass(frozen=True, eq=False)
class Dealt:
    """One repeat, in the order of the rows. A row with a count has a piece in each fold that tests some of it."""

    rows: Ints
    fold: Ints
    counts: Ints | None  # the cases of each piece


def deal_cases(truth: Ints, settings: TreeSettings, counts: Ints | None, subjects: Ints | None) -> list[Dealt]:
    """A subject's rows are never divided. Nor is a counted row in leave-one-out, where its cases all fare alike."""
    if subjects is not None:
        repeats = _deal_subjects(truth, subjects, counts, settings)
    elif counts is None or settings.method == "loo":
        repeats = deal(truth, settings)
    else:
        return _deal_counts(truth, counts, settings)
    return [Dealt(np.arange(len(truth)), folds, counts) for folds in repeats]


def deal(truth: Ints, settings: TreeSettings) -> list[Ints]:
    """For each repeat, the fold in which each row is tested."""
    rows = len(truth)
    if settings.method == "loo":
        return [np.arange(rows)]
    _check(settings, rows)
    turns = np.arange(rows)
    if settings.method == "cv":
        dealt = turns % settings.folds
    else:
        tested = min(max(round(rows * settings.holdout), 1), rows - 1)
        picked = np.diff((np.arange(rows + 1) * tested + rows // 2) // rows) > 0
        dealt = np.where(picked, 0, NEVER_TESTED)
    # numpy promises that this generator, unlike its newer ones, gives the same numbers in every version.
    random, repeats = np.random.RandomState(settings.seed), []
    for _ in range(_repeats(settings)):
        order = random.permutation(rows)
        if settings.stratified:
            order = order[np.argsort(truth[order], kind="stable")]
        folds: Ints = np.empty(rows, np.int32)
        folds[order] = dealt
        repeats.append(folds)
    return repeats


def _deal_subjects(truth: Ints, subjects: Ints, counts: Ints | None, settings: TreeSettings) -> list[Ints]:
    """A subject is stratified by the rarest of its classes, which spreads that class over the folds."""
    _, owners = np.unique(subjects, return_inverse=True)
    rarity = np.argsort(np.argsort(np.bincount(truth, counts), kind="stable"))
    strata = np.full(owners.max() + 1, len(rarity))
    np.minimum.at(strata, owners, rarity[truth])
    if len(strata) < max(2, settings.folds if settings.method == "cv" else 2):
        text = Plural(
            "A subject's rows stay in one fold, and {n} subject is too few for that. Choose fewer folds.",
            "A subject's rows stay in one fold, and {n} subjects are too few for that. Choose fewer folds.",
            len(strata),
        )
        raise Problem(text, "tree")
    return [folds[owners] for folds in deal(strata, settings)]


def _deal_counts(truth: Ints, counts: Ints, settings: TreeSettings) -> list[Dealt]:
    """Up to MOST_DEALT_SINGLY cases fall exactly as the written-out rows would.

    Beyond that each row's cases are divided by one draw, and the folds' sizes are equal only to within chance.
    """
    cases, places = int(counts.sum()), np.arange(len(truth))
    if cases <= MOST_DEALT_SINGLY:
        owners, width = np.repeat(places, counts), max(settings.folds, 1) + 1
        keys = (owners * width + folds + 1 for folds in deal(truth[owners], settings))
        return [Dealt(met // width, met % width - 1, n) for met, n in (np.unique(k, return_counts=True) for k in keys)]
    _check(settings, cases)
    random, is_cv = np.random.default_rng(settings.seed), settings.method == "cv"
    shares = np.full(settings.folds, 1 / settings.folds) if is_cv else [1 - settings.holdout, settings.holdout]
    repeats = []
    for _ in range(_repeats(settings)):
        divided = random.multinomial(counts, shares)
        rows, folds = np.nonzero(divided)
        repeats.append(Dealt(rows, folds if is_cv else folds + NEVER_TESTED, divided[rows, folds]))
    return repeats


def _repeats(settings: TreeSettings) -> int:
    return settings.repeats if settings.method == "cv" else 1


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
