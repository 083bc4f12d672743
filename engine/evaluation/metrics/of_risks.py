"""Metrics of calibration: whether the predicted probabilities of the positive class (*risks*) match what happened.

`recalibration` fits all three, and this file reads their values or says why there is none. Each statistic takes two
functions of the counts `t`: one for its value, and one for the fit whose covariance gives its interval.
"""

import math

import numpy as np

from engine.base.text import Plural, Text
from engine.evaluation.calibration.pooling import pooled_risks
from engine.evaluation.calibration.recalibration import Recalibration, recalibration
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.metrics.definition import Metric
from engine.evaluation.metrics.of_positive import no_negatives, no_positives
from engine.evaluation.statistic import AsymptoticFit, Coefficient, Estimate, OnLogScale, undefined


def _recalibration(one_vs_rest: OneVsRest) -> Recalibration:
    assert one_vs_rest.model and one_vs_rest.model.ranking
    return recalibration(one_vs_rest.model.ranking)


def _observed_over_expected(one_vs_rest: OneVsRest) -> Estimate:
    fits = _recalibration(one_vs_rest)
    if fits.ratio is None:
        return undefined(Text("every case was given probability 0"))
    working = Text("{part} / {whole}", part=fits.observed, whole=fits.expected)
    return Estimate(fits.observed / fits.expected, None, working)


def _coefficient(one_vs_rest: OneVsRest, fit: AsymptoticFit | None) -> Estimate:
    """Return a calibration fit's last coefficient, or the reason why it is undefined."""
    assert one_vs_rest.model and one_vs_rest.model.sweep
    sweep = one_vs_rest.model.sweep
    certain = _recalibration(one_vs_rest).certain
    if not sweep.has_both_classes:
        return undefined(no_negatives(one_vs_rest) if sweep.positives else no_positives(one_vs_rest))
    if certain:
        reason: Text = Plural(
            "{n} case has a probability of exactly 0 or 1, whose logit is infinite",
            "{n} cases have a probability of exactly 0 or 1, whose logit is infinite",
            certain,
        )
        if fit:
            reason = Text("{reason}; the other cases give {value:ratio}", reason=reason, value=float(fit.values[-1]))
        return undefined(reason)
    if fit:
        return Estimate(float(fit.values[-1]), None, Text("fitted to {n} cases", n=one_vs_rest.cases))
    risks = pooled_risks(sweep)
    if np.ptp(risks.logits) == 0:
        return undefined(Text("every case has the same probability"))
    if risks.separated:
        return undefined(Text("the score separates the classes perfectly, so no finite slope fits best"))
    return undefined(Text("the regression does not settle on a value"))


METRICS = (
    Metric(
        "observed_expected",
        Text("Observed over expected"),
        Text("The positives that occurred, for each one predicted. Above 1 the risks are too low; below 1, too high."),
        Text("positive cases / sum of the probabilities"),
        OnLogScale(_observed_over_expected, lambda t: _recalibration(t).ratio),
        needs="risks",
        style="ratio",
        ideal=1,
        limits=(0, math.inf),
        places={"all": 24, "calibration": 1},
    ),
    Metric(
        "calibration_intercept",
        Text("Calibration intercept"),
        Text("How far the risks are off overall, in log odds. Above 0 they are too low; below 0, too high."),
        Text("a, in the regression logit(truth) = a + logit(probability)"),
        Coefficient(lambda t: _coefficient(t, _recalibration(t).intercept), lambda t: _recalibration(t).intercept),
        needs="risks",
        style="ratio",
        ideal=0,
        limits=(-math.inf, math.inf),
        places={"all": 25, "calibration": 2},
    ),
    Metric(
        "calibration_slope",
        Text("Calibration slope"),
        Text("Whether the risks spread as they should. Below 1 they are too extreme; above 1, too cautious."),
        Text("b, in the regression logit(truth) = a + b × logit(probability)"),
        Coefficient(lambda t: _coefficient(t, _recalibration(t).slope), lambda t: _recalibration(t).slope),
        needs="risks",
        style="ratio",
        ideal=1,
        limits=(-math.inf, math.inf),
        places={"all": 26, "calibration": 3},
    ),
)
