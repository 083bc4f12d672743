"""Recalibrating a risk, and combining two tests, by clicks."""

import numpy as np

from engine.features.calibration.feature import CalibrationFeature
from tests.gui.user import cells

ROWS = 400


def names(user):
    return [result.name for result in user.state.evaluation.model_results]


def as_text(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


def test_one_click_recalibrates_and_the_model_can_be_removed(user, table_file):
    random = np.random.default_rng(1)
    risk = random.uniform(0.02, 0.4, ROWS).round(3)
    user.drop(table_file(as_text("truth,risk", (random.random(ROWS) < 2 * risk).astype(int), risk)))
    user.click("Recalibrate")
    curves = user.work.curves
    assert curves.isVisible() and user.state.shown.name == "risk (recalibrated)"
    assert "closer to the outcomes" in curves.blocks.sentence.text()
    assert "* LN(p / (1 - p))" in curves.blocks.details.text()
    assert [pair.chart.isVisible() for pair in curves.blocks.rows[:2]] == [True, True]

    user.click(user.work.setup.remove)
    assert names(user) == ["risk"]
    user.click("Recalibrate", within=curves)
    assert names(user) == ["risk", "risk (recalibrated)"]

    user.press("Ctrl+Z")
    curves.turn_to(CalibrationFeature)
    user.settle()
    user.click(curves.recalibrate)
    assert "closer to the outcomes" in curves.blocks.sentence.text() and not curves.recalibrate.isVisible()


def test_two_tests_are_combined_and_go_with_either_of_them(user, table_file):
    random = np.random.default_rng(2)
    truth = random.random(ROWS) < 0.4
    first, second = (np.where(truth ^ (random.random(ROWS) < 0.2), "sick", "well") for _ in range(2))
    user.drop(table_file(as_text("truth,predicted A,predicted B", np.where(truth, "sick", "well"), first, second)))
    compare = user.work.compare
    user.tab(compare)
    if len(names(user)) == 1:
        user.click("+ predicted B")
    user.click("Two tests in series or in parallel…")
    dialog = user.dialog()
    user.pick(dialog.second, "predicted A")
    assert not dialog.add.isEnabled()
    user.pick(dialog.second, "predicted B")
    user.pick(dialog.kind, "Either is positive (in parallel)")
    user.click(dialog.add)
    assert "predicted A or predicted B" in [row[0] for row in cells(compare.models.table)]

    user.click(user.work.setup.remove)
    assert names(user) == ["predicted B"]
    user.press("Ctrl+Z")
    assert names(user) == ["predicted A", "predicted B", "predicted A or predicted B"]
