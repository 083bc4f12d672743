"""A model's weak spots, and the classes that it confuses most."""

from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.base.progress import Checkpoint, unwatched
from engine.base.remembered import remembered
from engine.data.cases import Cases
from engine.data.grouping.binned import Binned, bin_column
from engine.data.guessing.attributes import attribute_columns
from engine.data.personal import names_people
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.subset import count_subset
from engine.evaluation.metrics import METRICS
from engine.evaluation.metrics.of_matrix import ACCURACY
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate
from engine.evaluation.weak_spots.candidates import SEARCHING
from engine.evaluation.weak_spots.evidence import surplus
from engine.evaluation.weak_spots.search import ConfirmedSpot, Search
from engine.settings import Condition, Settings

_MOST_CONFUSIONS = 5
_MOST_OUTCOMES = 4  # right or wrong, or the four cells


@dataclass(frozen=True)
class ClassMistakes:
    """A weak spot's mistakes among the cases of one true class."""

    place: int
    wrong: int
    cases: int
    elsewhere: float | None
    extra: float


@dataclass(frozen=True)
class WeakSpot:
    """The rows that meet some conditions, and how much worse a model does there."""

    conditions: tuple[Condition, ...]
    cases: int
    mistakes: int
    error_rate: Estimate
    elsewhere: float
    extra_mistakes: float  # beyond those at each true class's rate elsewhere
    extra_cost: float  # the same. With no costs typed, a mistake costs 1.
    by_class: tuple[ClassMistakes, ...]
    p: float  # corrected for the search
    in_worst_class: Estimate | None  # its error rate, where the spot's mix of classes hides that in `error_rate`

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(condition.column for condition in self.conditions))

    @property
    def worst_class(self) -> ClassMistakes:
        return max(self.by_class, key=lambda own: own.extra)

    def mistakes_among(self, true_class: int) -> int:
        return sum(own.wrong for own in self.by_class if own.place == true_class)


@dataclass(frozen=True)
class WeakSpots:
    """What a search found, and what it looked through."""

    spots: tuple[WeakSpot, ...]  # the worst first
    searched: tuple[str, ...]
    smallest_seen: tuple[int, float] | None = None  # the cases, and the rate of mistakes, that would likely have shown
    of_time: tuple[str, ...] = ()  # those searched that hold dates, or name the added files


@dataclass(frozen=True)
class Confusion:
    """One true class that is answered as another."""

    true: str
    predicted: str
    cases: int
    of_class: float
    of_mistakes: float


def commonest_confusions(matrix: ConfusionMatrix) -> list[Confusion]:
    """Return the commonest kinds of mistake, or none with two classes, whose matrix says it all."""
    if np.count_nonzero(matrix.true_totals) <= 2:
        return []
    cells = np.argwhere(matrix.counts)
    cells = cells[cells[:, 0] != cells[:, 1]]
    counts = matrix.counts[cells[:, 0], cells[:, 1]]
    commonest = np.argsort(-counts, kind="stable")[:_MOST_CONFUSIONS]
    mistakes = matrix.cases - matrix.right
    return [
        Confusion(matrix.names[true], matrix.names[answer], cases, cases / matrix.true_totals[true], cases / mistakes)
        for (true, answer), cases in zip(cells[commonest].tolist(), counts[commonest].tolist(), strict=True)
    ]


def weak_spots(model_result: ModelResult, settings: Settings, checkpoint: Checkpoint = unwatched) -> WeakSpots:
    """Return the conditions under which a model does clearly worse. A matrix is searched only once."""
    return _search(
        model_result.matrix,
        settings.interval,
        model_result=model_result,
        month_first=settings.preparation.month_first,
        checkpoint=checkpoint,
    )


@remembered
def _columns(cases: Cases, *, month_first: bool, checkpoint: Checkpoint) -> list[Binned]:
    """Return the columns that describe the cases, in bins. A person is no weak spot, so names and ids are left out."""
    names = [name for name in attribute_columns(cases.table, cases.setup) if not names_people(cases.table.column(name))]
    columns = []
    for done, name in enumerate(names):
        checkpoint(SEARCHING, done / len(names))
        columns.append(bin_column(cases, name, month_first=month_first))
    return list(filter(None, columns))


@remembered
def _search(
    matrix: ConfusionMatrix, interval: str, *, model_result: ModelResult, month_first: bool, checkpoint: Checkpoint
) -> WeakSpots:
    """Search a model's mistakes. The matrix and the method of its intervals are all that the result can differ by."""
    cases = model_result.sample.cases
    rows = model_result.sample.rows
    columns = _columns(cases, month_first=month_first, checkpoint=checkpoint) if cases else []
    if not (cases and rows and columns):
        return WeakSpots((), ())
    decided = model_result.decided()
    wrong = rows.truth != decided
    if not 0 < matrix.right < matrix.cases:
        return WeakSpots((), tuple(column.name for column in columns))
    columns = [column for column in columns if not _tells_outcomes(column, wrong)]
    losses = rows.costs(decided, matrix.costs, matrix.shares) - rows.costs(rows.truth, matrix.costs, matrix.shares)
    search = Search(columns, rows, wrong, losses, two_way=cases.classes.two_way)
    found = search.spots(model_result.uncertainty, checkpoint)
    # The search prices a mistake at its class's mean. At their own amounts, a spot's may cost no more than elsewhere.
    spots = [spot for own in found if (spot := _spot(model_result, own, decided, losses)).extra_cost > 0]
    spots.sort(key=lambda spot: -spot.extra_cost)
    effect = model_result.uncertainty.design_effect(ACCURACY, model_result.one_vs_rest)
    smallest = search.smallest_seen(effect) if effect and columns else None
    of_time = tuple(column.name for column in columns if column.is_time)
    return WeakSpots(tuple(spots), tuple(column.name for column in columns), smallest, of_time)


def _tells_outcomes(column: Binned, wrong: Flags) -> bool:
    """Tell whether a column gives the outcome away, as one that marks each answer right or wrong does."""
    if len(column.conditions) > 3 * _MOST_OUTCOMES:
        return False
    met = np.bincount(2 * column.codes + wrong, minlength=2 * column.bins).reshape(-1, 2) > 0
    return bool(met.sum() <= _MOST_OUTCOMES and not met.all(axis=1).any())


def _spot(model_result: ModelResult, found: ConfirmedSpot, decided: Ints, losses: Floats) -> WeakSpot:
    """Describe a confirmed candidate: its mistakes and their cost against the other rows', class by class."""
    matrix = model_result.matrix
    rows = model_result.sample.rows
    assert rows

    def counted(flags: Flags) -> OneVsRest:
        return count_subset(model_result.one_vs_rest, model_result.sample.classes, decided, np.flatnonzero(flags))

    def error_rate(counts: OneVsRest) -> Estimate:
        return METRICS["error_rate"].estimate(counts, model_result.uncertainty)

    def by_class(values: Floats) -> tuple[Floats, Floats]:
        here = np.bincount(rows.truth, rows.design.weighted(values * found.flags))
        everywhere = np.bincount(rows.truth, rows.design.weighted(values))
        return 1.0 * here, 1.0 * everywhere

    cases, all_cases = by_class(np.ones(len(losses)))
    wrong, all_wrong = by_class(1.0 * (rows.truth != decided))
    lost, all_lost = by_class(losses)
    extra = surplus(wrong, cases, all_wrong, all_cases)
    classes = []
    for place in np.flatnonzero(cases).tolist():
        others = all_cases[place] - cases[place]
        of_others = float((all_wrong[place] - wrong[place]) / others) if others else None
        classes.append(ClassMistakes(place, round(wrong[place]), round(cases[place]), of_others, float(extra[place])))

    spot = counted(found.flags)
    mistakes = spot.cases - spot.right
    rate = error_rate(spot)
    elsewhere = (matrix.cases - matrix.right - mistakes) / (matrix.cases - spot.cases)
    lowest_rate = rate.interval[0] if rate.interval else rate.value or 0
    in_worst_class = None
    if lowest_rate <= elsewhere and extra.max() > 0:
        in_worst_class = error_rate(counted(found.flags & (rows.truth == extra.argmax())))
    return WeakSpot(
        conditions=found.candidate.conditions,
        cases=spot.cases,
        mistakes=mistakes,
        error_rate=rate,
        elsewhere=elsewhere,
        extra_mistakes=float(extra.sum()),
        extra_cost=float(surplus(lost, cases, all_lost, all_cases).sum()),
        by_class=tuple(classes),
        p=found.p,
        in_worst_class=in_worst_class,
    )
