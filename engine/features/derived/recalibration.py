"""The sentences, charts and tables of a recalibrated model: its parent's risks with a new intercept and slope.

Its figures are out of fold: each case's new risk was fitted without that case. The formula is fitted to all the cases.

The new risk is 1 / (1 + exp(−(intercept + slope × logit(old risk)))). Throughout, `result` is the recalibrated model's
result, and `result.parents[0]` the original model's.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from engine.base.number_format import Number
from engine.base.text import Joined, Plural, Text
from engine.evaluation.calibration.out_of_fold import FOLDS, judge_recalibration
from engine.evaluation.calibration.recalibration import recalibration
from engine.evaluation.calibration.verdict import calibration_sentence
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import AsymptoticFit
from engine.evaluation.wording import positive_title, prevalence_note, score_title
from engine.features.blocks import Blocks, Cell, Chart, Grid, ValueWithInterval, interval_text
from engine.features.calibration.decision_curve import decision_curve_blocks
from engine.features.calibration.plot import calibration_blocks
from engine.features.overview.metrics import metric_cell
from engine.settings import Settings

_DECIMALS = 4  # of a coefficient in the formula, which then gives a risk to about 0.01%
_MEASURES = ("observed_expected", "calibration_intercept", "calibration_slope", "brier", "auc")
_NAMES = (Text("After"), Text("Before"))  # of the recalibrated model and of its parent
Wanted = TypeVar("Wanted", Chart, Grid)


def recalibration_blocks(result: ModelResult, settings: Settings) -> Blocks:
    """Yield the verdict and the formula, then the calibration and the net benefit before and after."""
    sweep = result.model.sweep
    assert sweep
    pair = [result, result.parents[0]]
    yield from sentences(result)
    chart = _first(Chart, calibration_blocks(pair, sweep, settings, _NAMES))
    yield replace(chart, key="recalibration", title=Text("Calibration before and after"))
    yield _measures_grid(result)
    of_benefit = list(decision_curve_blocks(pair, sweep, _NAMES))
    title = Text("Net benefit before and after")
    yield replace(_first(Chart, of_benefit), key="recalibration_decision_curve", title=title)
    yield replace(_first(Grid, of_benefit), key="recalibration_net_benefit", title=title)


def sentences(result: ModelResult) -> Iterator[Text]:
    """Yield the verdict, the formula, and what the figures can and cannot show."""
    yield verdict(result)
    yield formula(result)
    yield Joined(calibration_sentence(result), _certain_cases(result), prevalence_note(result))


def verdict(result: ModelResult) -> Text:
    """Say whether the new risks are closer to the outcomes than the old."""
    conclusion = judge_recalibration(result)
    brier = conclusion.evidence
    scores = Text(
        "cross-validated Brier score {after:ratio}, against {before:ratio}", after=brier.after, before=brier.before
    )
    interval = brier.gain.interval
    gain = interval and Text("95% interval of the gain {interval}", interval=interval_text(interval, "ratio"))
    values = {"name": score_title(result.parents[0]), "evidence": Joined(scores, gain, between="; ")}
    if conclusion.reason:
        return Text(
            "Whether recalibrating improves {name:q} cannot be verified: {reason} ({evidence}).",
            reason=conclusion.reason,
            **values,
        )
    if conclusion.is_supported:
        return Text("Recalibrating brings the risks of {name:q} closer to the outcomes ({evidence}).", **values)
    return Text("These rows do not show that recalibrating improves the risks of {name:q} ({evidence}).", **values)


def formula(result: ModelResult) -> Text:
    """Give the new risk as a formula that a spreadsheet takes, in the language's decimal mark."""
    parent = result.parents[0]
    intercept, slope = (Number(round(value, _DECIMALS), "exact") for value in _fit(result).values.tolist())
    typed = Joined("1 / (1 + EXP(-(", intercept, " + ", slope, " * LN(p / (1 - p)))))", between="")
    assert parent.model.sweep and parent.model.predictions
    name = parent.model.score_name
    old = Text("{text:q}", text=name) if parent.model.sweep.sign > 0 else Text("1 − {name:q}", name=name)
    if parent.model.predictions.columns.is_confidence:
        old = Text("the old risk")
    return Text(
        "Recalibrated risk of {label:q} = {formula}, where p is {old}, from 0 to 1.",
        label=positive_title(result),
        formula=typed,
        old=old,
    )


def methods(result: ModelResult) -> Text:
    """Say how the model was recalibrated and validated."""
    intercept, slope = _fit(result).values.tolist()
    design = result.sample.design
    fitted = Text(
        "{name:q} was recalibrated by logistic regression of the outcome on the logit of its risk (intercept "
        "{intercept:ratio}, slope {slope:ratio}). The recalibrated risks were assessed by stratified {folds}-fold "
        "cross-validation, and compared with the original ones by the paired difference in Brier score.",
        name=score_title(result.parents[0]),
        intercept=intercept,
        slope=slope,
        folds=FOLDS,
    )
    of_design = None
    if design.has_subjects:
        of_design = Text("Each subject's cases were kept in one fold.")
    elif design.total > design.size:
        of_design = Text("Tabulated cases with the same risk were given the mean of their cross-validated risks.")
    weighted = Text("The regression was weighted to the stated prevalence.") if result.weights else None
    return Joined(fitted, of_design, weighted, _certain_cases(result))


def _fit(result: ModelResult) -> AsymptoticFit:
    """Return the intercept and the slope, as fitted to all the cases."""
    ranking = result.parents[0].model.ranking
    fit = recalibration(ranking).slope if ranking else None
    assert fit
    return fit


def _certain_cases(result: ModelResult) -> Text | None:
    """Say how many cases have a risk of exactly 0 or 1, whose logit is infinite and cannot be fitted."""
    ranking = result.parents[0].model.ranking
    assert ranking
    if not (certain := recalibration(ranking).certain):
        return None
    return Plural(
        "{n} case has a risk of exactly 0 or 1: it took no part in the fit, and keeps that risk.",
        "{n} cases have a risk of exactly 0 or 1: they took no part in the fit, and keep that risk.",
        certain,
    )


def _measures_grid(result: ModelResult) -> Grid:
    """Return the table of the calibration measures, the Brier score and the AUC, before and after."""
    pair = (result.parents[0], result)
    rows: list[list[Cell]] = [
        [METRICS[key].short_name or METRICS[key].name, *(metric_cell(METRICS[key], one.metric(key)) for one in pair)]
        for key in _MEASURES
    ]
    note = Text("“After” is cross-validated. The order of the cases is kept, so the AUC is the same.")
    title = Text("Before and after, with 95% intervals")
    return Grid("recalibration_metrics", title, (Text("Metric"), *reversed(_NAMES)), rows, note)


def coefficients_grid(result: ModelResult) -> Grid:
    """Return the intercept and the slope of the formula, with their Wald intervals."""
    fit = _fit(result)
    halves = result.uncertainty.half_widths(fit, np.eye(2))
    rows: list[list[Cell]] = []
    for place, name in enumerate((Text("Intercept"), Text("Slope"))):
        value = float(fit.values[place])
        interval = None if halves is None else (value - float(halves[place]), value + float(halves[place]))
        rows.append([name, ValueWithInterval(value, interval, "ratio")])
    title = Text("The new intercept and slope, fitted to all the cases")
    return Grid("recalibration_coefficients", title, (Text("Item"), Text("Value")), rows)


def _first(kind: type[Wanted], blocks: Blocks) -> Wanted:
    return next(block for block in blocks if isinstance(block, kind))
