"""The weak spots and the commonest confusions are put into sentences, tables and a chart.

A weak spot is a subgroup of rows, picked by conditions on other columns, where the model does worse. Where a score
ranks two classes, `spot.expected` is the error rate predicted by other rows with similar scores. Otherwise it is
None, and the spot is compared with `spot.elsewhere`, the error rate outside it. `spot.ranking` is set if the AUC
within the spot is too low. `spot.in_worst_class` is the error rate in the true class with the most excess mistakes,
and is set only if the spot's mix of classes hides that excess in its overall error rate.
`spot.errs_more` is false for a spot that stands out only by its AUC. `shown` is the result of the model searched.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from matplotlib.figure import Figure

from engine.base.number_format import Number
from engine.base.text import Joined, Plural, Text
from engine.data.preparing.wording import describe_briefly
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate
from engine.evaluation.weak_spots.spots import Confusion, WeakSpot, WeakSpots
from engine.evaluation.wording import cases_title, caveat, class_title
from engine.features.blocks import Cell, Chart, Grid, ValueWithInterval
from engine.features.charts.drawing import ABOVE, in_percent, legend, literal, new_axes
from engine.features.charts.theme import Theme

_MOSTLY = 0.75  # the share of the excess mistakes that one class needs for the text to say "mostly"
_HIDDEN = Text("The error rate over all classes hides it, because their mix differs here.")


@dataclass(frozen=True)
class SpotLine:
    """This holds one weak spot with its two sentences."""

    spot: WeakSpot
    sentence: Text
    detail: Text


@dataclass(frozen=True)
class DescribedSpots:
    """This holds all that the window and the report say about one search for weak spots."""

    headline: Text
    lines: list[SpotLine]
    note: Text | None  # what was searched, and what could have been seen
    chart: Chart | None
    grid: Grid | None
    confusions: list[Confusion]
    confusions_grid: Grid | None
    to_group_by: list[str]  # the likeliest first

    @property
    def paragraphs(self) -> list[Text | None]:
        """Return the headline, one paragraph for each spot, and the note."""
        return [self.headline, *(Joined(line.sentence, line.detail) for line in self.lines), self.note]


def describe_spots(search: WeakSpots, confusions: list[Confusion], shown: ModelResult) -> DescribedSpots:
    """Put a model's weak spots and its commonest confusions into sentences, tables and a chart."""
    spots = search.spots
    columns_of_spots = [name for spot in spots for name in spot.columns]
    return DescribedSpots(
        headline=_headline(search, shown),
        lines=[SpotLine(spot, _sentence(spot, shown), _detail(spot, shown)) for spot in spots],
        note=_note(search, shown),
        chart=_chart(spots, shown) if spots else None,
        grid=_grid(spots, shown) if spots else None,
        confusions=confusions,
        confusions_grid=_confusions_grid(confusions, shown) if confusions else None,
        to_group_by=list(dict.fromkeys((*search.of_time[:1], *columns_of_spots, *search.searched))),
    )


def _size(cases: int, shown: ModelResult) -> Text:
    return Plural("{n} case", "{n} cases", cases) if shown.is_counted else Plural("{n} row", "{n} rows", cases)


def _headline(search: WeakSpots, shown: ModelResult) -> Text:
    if search.spots:
        return Plural(
            "The model does clearly worse in {n} weak spot.",
            "The model does clearly worse in {n} weak spots, the worst first.",
            len(search.spots),
        )
    if search.reason:
        return Text("These rows can show no weak spot, since {reason}.", reason=search.reason)
    if shown.matrix.right == shown.matrix.cases:
        return Text("The model makes no mistake on these rows, so it has no weak spot.")
    if not search.searched:
        return Text("There is no other column to search for weak spots, such as a site, an age or a date.")
    if search.smallest_seen is None:
        return Text("No weak spot was found, but these rows are too few to show any but a glaring one.")
    return Text(
        "No weak spot was found. One of about {size} with {rate:percent} wrong, against {overall:percent} overall, "
        "would probably have shown. A smaller or milder one could go unseen.",
        size=_size(search.smallest_seen[0], shown),
        rate=search.smallest_seen[1],
        overall=shown.as_sampled.metric("error_rate").value,
    )


def _note(search: WeakSpots, shown: ModelResult) -> Text | None:
    if not search.searched or search.reason:
        return None
    searched = Text(
        "Searched, alone and in pairs: {columns:q}. The search allows for chance, and for each spot's mix of classes.",
        columns=search.searched,
    )
    if search.is_ranked:
        searched = Text(
            "Searched, alone and in pairs: {columns:q}. The search allows for chance, and sets each row against "
            "others with a like score, so rows that are merely hard are no weak spot.",
            columns=search.searched,
        )
    picked = Text("A spot is picked for looking bad, so expect it to be a little milder on new rows.")
    as_sampled = Text("These figures are the sample's own, and not at the prevalence given.") if shown.weights else None
    return Joined(searched, picked if search.spots else None, as_sampled, caveat(shown))


def _sentence(spot: WeakSpot, shown: ModelResult) -> Text:
    """Name a spot by its conditions, and set its AUC, or else its error rate, against what would be expected."""
    if spot.ranking and not _is_told_by_mistakes(spot):
        return Text(
            "{conditions}: an AUC of {auc:ratio} in {size}, where its scores account for {expected:ratio}.",
            conditions=describe_briefly(spot.conditions),
            auc=spot.ranking.auc.value,
            size=_size(spot.cases, shown),
            expected=spot.ranking.expected,
        )
    if spot.expected is not None and spot.extra_mistakes > 0:
        return Text(
            "{conditions}: {rate:percent} wrong in {size}, where its scores account for {expected:percent}.",
            conditions=describe_briefly(spot.conditions),
            rate=spot.error_rate.value,
            size=_size(spot.cases, shown),
            expected=spot.expected,
        )
    if spot.expected is not None:
        return Text(
            "{conditions}: costlier mistakes in {size} than its scores account for.",
            conditions=describe_briefly(spot.conditions),
            size=_size(spot.cases, shown),
        )
    if spot.in_worst_class:
        return Text(
            "{conditions}: {rate:percent} wrong in its {size} of {label:q}, against {elsewhere:percent} elsewhere.",
            conditions=describe_briefly(spot.conditions),
            rate=spot.in_worst_class.value,
            size=_size(spot.worst_class.cases, shown),
            label=class_title(shown, spot.worst_class.place),
            elsewhere=spot.worst_class.elsewhere,
        )
    return Text(
        "{conditions}: {rate:percent} wrong in {size}, against {elsewhere:percent} elsewhere.",
        conditions=describe_briefly(spot.conditions),
        rate=spot.error_rate.value,
        size=_size(spot.cases, shown),
        elsewhere=spot.elsewhere,
    )


def _is_told_by_mistakes(spot: WeakSpot) -> bool:
    """Tell whether to describe a spot by its error rate. If that is not clearly too high, a low AUC is given."""
    return spot.ranking is None or (spot.errs_more and (spot.error_rate.low or 0) > (spot.expected or 0))


def _detail(spot: WeakSpot, shown: ModelResult) -> Text:
    """Say what a spot adds in mistakes or cost, in which class, and whether the score ranks worse there."""
    ranks = Text("The score tells the classes apart less well here, whatever the cut-off.") if spot.ranking else None
    if ranks and not spot.errs_more:
        return ranks
    if shown.matrix.has_own_costs:
        extra = Text("It accounts for an extra cost of about {cost:rough}.", cost=spot.extra_cost)
    else:
        extra = Plural(
            "It accounts for about {n} extra mistake.",
            "It accounts for about {n} extra mistakes.",
            round(spot.extra_mistakes),
        )
    return Joined(extra, _kind(spot, shown), _HIDDEN if spot.in_worst_class else None, ranks)


def _kind(spot: WeakSpot, shown: ModelResult) -> Text | None:
    """Say which true class the excess mistakes fall in or, of two classes, that both have them."""
    worst = spot.worst_class
    rates = {"rate": worst.wrong / worst.cases, "elsewhere": worst.elsewhere, "label": class_title(shown, worst.place)}
    is_mostly = worst.extra >= _MOSTLY * sum(max(in_class.extra, 0) for in_class in spot.by_class)
    if not shown.sample.classes.two_way:
        text = Text(
            "Mostly among {label:q}: {rate:percent} are wrong here, and {elsewhere:percent} elsewhere.", **rates
        )
        return text if is_mostly else None
    if not is_mostly:
        misses, alarms = _misses_and_alarms(spot, shown)
        return Text("It has both misses ({misses}) and false alarms ({alarms}).", misses=misses, alarms=alarms)
    if spot.expected is not None:
        counts = {"n": worst.wrong, "expected": round(worst.wrong - worst.extra)}
        if worst.place == shown.one_vs_rest.positive:
            return Text("Mostly misses: {n}, where about {expected} would be expected.", **counts)
        return Text("Mostly false alarms: {n}, where about {expected} would be expected.", **counts)
    if worst.place == shown.one_vs_rest.positive:
        return Text(
            "Mostly misses: {rate:percent} of {label:q} are missed here, and {elsewhere:percent} elsewhere.", **rates
        )
    return Text(
        "Mostly false alarms: {rate:percent} of {label:q} get one here, and {elsewhere:percent} elsewhere.", **rates
    )


def _misses_and_alarms(spot: WeakSpot, shown: ModelResult) -> tuple[int, int]:
    misses = spot.mistakes_among(shown.one_vs_rest.place)
    return misses, spot.mistakes - misses


def _grid(spots: Sequence[WeakSpot], shown: ModelResult) -> Grid:
    two_way = shown.sample.classes.two_way
    priced = shown.matrix.has_own_costs
    is_ranked = spots[0].expected is not None
    has_aucs = any(spot.ranking for spot in spots)
    header = (
        *(Text("Where"), cases_title(shown), Text("Error rate")),
        Text("Expected from the scores") if is_ranked else Text("Elsewhere"),
        *((Text("AUC"), Text("Expected AUC")) if has_aucs else ()),
        *((Text("Misses"), Text("False alarms")) if two_way else ()),
        Text("Extra cost") if priced else Text("Extra mistakes"),
    )
    rows: list[list[Cell]] = [
        [
            describe_briefly(spot.conditions),
            Number(spot.cases, "count"),
            ValueWithInterval(spot.error_rate.value, spot.error_rate.interval, "percent"),
            Number(spot.expected if is_ranked else spot.elsewhere, "percent"),
            *(_auc_cells(spot) if has_aucs else ()),
            *(Number(count, "count") for count in (_misses_and_alarms(spot, shown) if two_way else ())),
            Number(spot.extra_cost, "rough"),
        ]
        for spot in spots
    ]
    note = Text("A spot is judged class by class, so its error rate over all classes need not be the higher.")
    return Grid(
        "weak_spots", Text("Weak spots"), header, rows, note if any(spot.in_worst_class for spot in spots) else None
    )


def _auc_cells(spot: WeakSpot) -> list[Cell]:
    if spot.ranking is None:
        return ["", ""]
    auc = spot.ranking.auc
    return [ValueWithInterval(auc.value, auc.interval, "ratio"), Number(spot.ranking.expected, "ratio")]


def _confusions_grid(confusions: Sequence[Confusion], shown: ModelResult) -> Grid:
    header = (Text("True class"), Text("Taken for"), cases_title(shown), Text("Of that class"), Text("Of all mistakes"))
    rows: list[list[Cell]] = [
        [c.true, c.predicted, Number(c.cases, "count"), Number(c.of_class, "percent"), Number(c.of_mistakes, "percent")]
        for c in confusions
    ]
    return Grid("confusions", Text("Commonest confusions"), header, rows)


def _chart(spots: Sequence[WeakSpot], shown: ModelResult) -> Chart:
    title = Text("Mistakes in each weak spot and elsewhere, with 95% intervals")
    if spots[0].expected is not None:
        title = Text("Mistakes in each weak spot and those expected, with 95% intervals")
    return Chart("weak_spots", title, partial(_draw, spots, shown), (7.6, 1.3 + 0.55 * len(spots)))


def _bars(spot: WeakSpot) -> tuple[Estimate, float]:
    """Return the share that is wrong in a spot, and the share to set it against.

    For a spot that is described by its AUC, that is 1 − AUC: the share of positive-negative pairs ranked wrongly.
    """
    if spot.ranking and not _is_told_by_mistakes(spot):
        auc = spot.ranking.auc
        interval = auc.interval and (1 - auc.interval[1], 1 - auc.interval[0])
        return Estimate(1 - (auc.value or 0), interval), 1 - spot.ranking.expected
    if spot.in_worst_class:
        return spot.in_worst_class, spot.worst_class.elsewhere or 0
    return spot.error_rate, spot.elsewhere if spot.expected is None else spot.expected


def _bar_name(spot: WeakSpot, shown: ModelResult) -> str:
    *first, last = (literal(describe_briefly([one]), 52) for one in spot.conditions)
    if not _is_told_by_mistakes(spot):
        return "\n".join([*first, last, literal(Text("pairs ranked wrongly (1 − AUC)"), 52)])
    among = Text("among {label:q}", label=class_title(shown, spot.worst_class.place))
    return "\n".join([*first, f"{last}, {literal(among, 30)}" if spot.in_worst_class else last])


def _draw(spots: Sequence[WeakSpot], shown: ModelResult, figure: Figure, theme: Theme) -> None:
    axes = new_axes(figure, theme, Text("Error rate"))
    places = range(len(spots))
    rates, others = zip(*map(_bars, spots), strict=True)
    here = axes.barh([at - 0.17 for at in places], [rate.value or 0 for rate in rates], 0.32, color=theme.wrong)
    style = {"color": theme.paper, "edgecolor": theme.right, "hatch": "////"}
    elsewhere = axes.barh([at + 0.17 for at in places], others, 0.32, **style)  # type: ignore[arg-type]
    for at, rate in enumerate(rates):
        if rate.interval:
            axes.hlines(at - 0.17, *rate.interval, color=theme.ink, linewidth=1.2)
    axes.set_yticks(places, [_bar_name(spot, shown) for spot in spots])
    axes.set_ylim(len(spots) - 0.4, -0.6)
    axes.tick_params(axis="y", labelcolor=theme.ink, length=0)
    axes.grid(axis="y", visible=False)
    in_percent(axes.xaxis)
    against = Text("Elsewhere") if spots[0].expected is None else Text("Expected from the scores")
    legend(axes, theme, [(here[0], Text("In the spot")), (elsewhere[0], against)], **ABOVE)
