"""Score bands show how many cases each range of the score holds, and how often they are positive.

This file makes their sentence, chart and tables. A `Band` is a range of the score: a tenth of the cases, or the range
between two edges that the user typed. The bands come with the most positive first. To "flag" a band is to treat its
cases as positive, such as refusing those loans, so `cost_of_flagging` is also the profit of approving them. An "amount"
is a case's sum of money. With `weights`, the rates are reweighted to the prevalence of real use.
"""

import re
from collections.abc import Sequence
from functools import partial
from itertools import compress

import numpy as np
from matplotlib.figure import Figure

from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.base.vocabulary import current_vocabulary
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.bands import Band, checked_edges
from engine.evaluation.metrics import METRICS
from engine.evaluation.metrics.emphasis import is_put_away
from engine.evaluation.statistic import Estimate
from engine.evaluation.wording import prevalence_note
from engine.features.blocks import Blocks, Cell, Chart, Grid
from engine.features.charts.drawing import ABOVE, DASHED, in_percent, legend, literal, new_axes
from engine.features.charts.theme import Theme
from engine.features.curves.names import band_name, score_title, side_names
from engine.features.cutoff.slider import typed_cutoff
from engine.features.overview.metrics import metric_cell
from engine.settings import Settings

LIKELIHOOD_RATIO = Text("Likelihood ratio")
ON_LIKELIHOOD_RATIO = Text("How many times a score here multiplies the odds of the positive class.")
_MOST_LABELS = 20


def bands_blocks(bands: Sequence[Band], settings: Settings) -> Blocks:
    """Yield the sentence, the chart and the table of one model's bands."""
    model_result = bands[0].model_result
    sweep = bands[0].sweep
    label = side_names(model_result)[0]
    overall = sweep.prevalence
    rates = [band.rate for band in bands]
    defined = [rate.value for rate in rates if rate.value is not None]
    sentence = Text(
        "{first:percent} of the first band are {label:q}, against {last:percent} of the last and "
        "{overall:percent} of all cases.",
        first=defined[0],
        last=defined[-1],
        label=label,
        overall=overall,
    )
    yield Joined(sentence, prevalence_note(model_result))
    axis_titles = (Text("Rate of {label:q}", label=label), score_title(model_result))
    draw = partial(_draw, list(map(band_name, bands)), rates, overall, axis_titles)
    depends_on = (sweep, model_result.edges, settings.interval)
    yield Chart("score_bands", Text("Rate in each score band"), draw, depends_on=depends_on)
    grids = (bands_grid(bands), money_grid(bands))
    yield from reversed(grids) if settings.field == "credit" else grids  # a lender reads the money first


def typed_edges(typed: str, sweep: Sweep, reading: int | None = None) -> list[float]:
    """Read edges that are set apart by spaces or semicolons, since a comma may be a decimal mark.

    `reading` is the index of the user's choice for a number that can be read in two ways, such as "1,234".
    """
    parts = [part for part in re.split(r",?[;\s]+", f"{typed} ") if part]
    return checked_edges([typed_cutoff(part, sweep, reading) or 0.0 for part in parts])


def bands_grid(bands: Sequence[Band]) -> Grid:
    """Return one line for each band, the most positive first."""
    shown = bands[0].model_result
    positive, negative = side_names(shown)
    columns = (
        (score_title(shown), None),
        (Text("Cases"), None),
        (positive, Text("The cases of the positive class.")),
        (Text("Rate"), Text("The share of the band that is positive, with its 95% interval.")),
        (Text("Cum. cases"), Text("The share of all cases that lie in this band or one above it.")),
        *(
            (Text("Cum. {name}", name=name), Text("The share of that class that lies in this band or one above it."))
            for name in (positive, negative)
        ),
        (Text("Lift"), Text("The band's rate, over that of all cases.")),
        (LIKELIHOOD_RATIO, ON_LIKELIHOOD_RATIO),
    )
    rows = [
        (
            band_name(band),
            Number(band.cases, "count"),
            Number(band.positives, "count"),
            metric_cell(METRICS["precision"], band.rate),
            *(Number(share, "percent") for share in band.cumulative),
            Number(band.lift, "factor"),
            metric_cell(METRICS["lr_positive"], band.likelihood_ratio),
        )
        for band in bands
    ]
    # The last two columns are dropped where the user's field does not use their metric.
    kept = [*[True] * (len(columns) - 2), not is_put_away("lift"), not is_put_away("lr_positive")]
    header, hints = zip(*compress(columns, kept), strict=True)
    uneven = not (shown.edges or shown.weights) and np.ptp([band.cases for band in bands]) > 1
    note = Text("Equal scores stay in one band, so the bands differ in size.") if uneven else None
    if shown.weights:
        note = Joined(prevalence_note(shown), Text("The counts are the sample's."))
    return Grid("score_bands", Text("Score bands"), header, [tuple(compress(row, kept)) for row in rows], note, hints)


def money_grid(bands: Sequence[Band]) -> Grid | None:
    """Return each band's amount, loss and profit, or None unless there are amounts or costs."""
    shown = bands[0].model_result
    has_amounts = bands[0].amount is not None
    has_costs = shown.matrix.has_own_costs and shown.cutoff_sweep is not None
    if not (has_amounts or has_costs):
        return None
    label = side_names(shown)[0]
    columns: list[tuple[Cell, Sequence[Cell]]] = [
        (score_title(shown), list(map(band_name, bands))),
        (Text("Cases"), [Number(band.cases, "count") for band in bands]),
        (Text("Rate of {label:q}", label=label), [Number(band.rate.value, "percent") for band in bands]),
    ]
    meaning = None
    if has_amounts:
        columns.append((Text("Total amount"), [_rounded(band.amount) for band in bands]))
    if has_costs and current_vocabulary() == "credit":
        columns.append((Text("Loss"), [_rounded(band.loss) for band in bands]))
        columns.append((Text("Profit"), [_rounded(band.cost_of_flagging) for band in bands]))
        meaning = Text("The loss and the profit are those of approving the band, set against refusing it.")
    elif has_costs:
        columns.append((Text("Loss"), [_rounded(band.loss) for band in bands]))
        columns.append((Text("Gain if flagged"), [_rounded(-band.cost_of_flagging) for band in bands]))
        meaning = Text("The loss is that of missing the band's {label:q}.", label=label)
    counts = Text("The counts are the sample's.") if shown.weights else None
    note = Joined(meaning, prevalence_note(shown), counts) if meaning or counts else None
    header, cells = zip(*columns, strict=True)
    return Grid("money_by_band", Text("Money in each score band"), header, list(zip(*cells, strict=True)), note)


def _rounded(money: float | None) -> Number:
    """Return a difference of running sums without the noise in its last digits."""
    return Number(None if money is None else round(money, 6) + 0.0, "money")


def _draw(
    names: Sequence[Cell],
    rates: Sequence[Estimate],
    overall: float,
    titles: tuple[Text, str],
    figure: Figure,
    theme: Theme,
) -> None:
    """Draw each band's rate as a horizontal bar with its interval, and the overall rate as a dashed line."""
    axes = new_axes(figure, theme, *titles)
    axes.barh(range(len(rates)), [rate.value or 0 for rate in rates], 0.7, color=theme.right, alpha=0.55)
    for place, rate in enumerate(rates):
        if rate.interval:
            axes.plot(rate.interval, [place] * 2, color=theme.ink, linewidth=1)
    legend(axes, theme, [(axes.axvline(overall, color=theme.wrong, **DASHED), Text("all cases"))], **ABOVE)
    named = range(0, len(names), 1 + len(names) // _MOST_LABELS)
    axes.set_yticks(named, [literal(names[place], 26) for place in named])
    axes.set_ylim(len(rates) - 0.4, -0.6)
    axes.grid(False, axis="y")
    axes.locator_params(axis="x", nbins="auto", steps=[1, 2, 5, 10])
    in_percent(axes.xaxis)
