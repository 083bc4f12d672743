"""With risks that are right: how often `miscalibrated` is raised, and how often the intervals hold the truth.

python -m tests.benchmarks.calibration
"""

import numpy as np
from scipy.special import expit

from engine.analysis import Inputs, analyse_table
from engine.data.table import Table
from engine.evaluation.calibration.smoothing import smooth_calibration
from engine.evaluation.calibration.verdict import miscalibrated
from engine.settings import ModelColumns, Settings, Setup

SAMPLES = 300
SCENARIOS = (
    (60, -0.8, 1),
    (300, -0.8, 1),
    (1000, -4.5, 1),
    (2000, -0.8, 1),
    (400, -0.8, 4),
)  # rows, mean logit, repeats


def one_sample(random, rows, mean, repeats, brier):
    """With repeats, each subject's row stands several times over."""
    risk = expit(random.normal(mean, 1.3, rows // repeats))
    truth = 1 * (random.random(len(risk)) < risk)
    columns = {
        name: values.repeat(repeats) for name, values in (("y", truth), ("p", risk), ("id", np.arange(len(risk))))
    }
    setup = Setup("y", (ModelColumns(None, "p"),), "1", subject="id" if repeats > 1 else None)
    shown = analyse_table(Inputs(), Table.of(columns), Settings(setup=setup)).evaluation.shown
    true = {"observed_expected": 1, "calibration_intercept": 0, "calibration_slope": 1, "brier": brier}
    estimates = [(shown.metric(key), value) for key, value in true.items()]
    held = [e.low <= value <= e.high if e.interval else np.nan for e, value in estimates]
    curve = smooth_calibration(shown.model.ranking, shown.uncertainty)
    band = np.mean((curve.band[0] <= curve.chances) & (curve.chances <= curve.band[1])) if curve else np.nan
    return [miscalibrated(shown) is not None, *held, band]


def main():
    random = np.random.default_rng(1)
    print("rows  mean logit  repeats   alarms    ratio intercept    slope    Brier     band")
    for rows, mean, repeats in SCENARIOS:
        risks = expit(random.normal(mean, 1.3, 10**6))
        brier = (risks * (1 - risks)).mean()
        shares = np.nanmean([one_sample(random, rows, mean, repeats, brier) for _ in range(SAMPLES)], axis=0)
        print(f"{rows:4} {mean:11} {repeats:8}", *(f"{share:8.1%}" for share in shares))


if __name__ == "__main__":
    main()
