"""These steps of the self-check each do one task by the window's own controls, on a table whose answer is known.

The self-check tests an installed copy by driving the real window. The tables below are CSV text with a space for each
line break. A marker is a numeric column that is judged as a score by itself.
"""

import csv
import math
from collections.abc import Iterator
from functools import partial

from python_calamine import CalamineWorkbook

from engine.api.options import Options
from engine.data.loading import open_source
from engine.features.derived.feature import RecalibrationFeature
from engine.report.clipboard import for_clipboard
from gui.dialogs.decisions import DecisionsDialog
from gui.dialogs.plan import PlanDialog
from gui.self_check.driver import Driver, Step, expect

# The odds of "yes" are exactly 1/4 × 2^a × 3^b, so a logistic regression must find the logarithms of those numbers.
_MARKERS = "truth,a,b,count " + " ".join(
    f"yes,{a},{b},{5 * 2**a * 3**b} no,{a},{b},20" for a in range(3) for b in range(3)
)
_NEW_CASES = "patient,a,b João,0,0 Inês,2,2"  # whose odds are 1/4 and 9
# Odds of 1/4, 1 and 4 are promised, and 1, 2 and 4 observed: twice the square root of each.
_RISKS = "truth,risk,count yes,0.2,30 no,0.2,30 yes,0.5,40 no,0.5,20 yes,0.8,48 no,0.8,12"
# Forty loans from the riskiest down, of which the first 12 went bad. Today the first 8 and the last 2 are refused.
_LOANS = "outcome,today,risk " + " ".join(
    f"{'bad' if n < 12 else 'good'},{'good' if 8 <= n < 38 else 'bad'},{(45 - n) / 50}" for n in range(40)
)


def task_steps(driver: Driver) -> Iterator[Step]:
    """Yield the steps. The three about markers work on one analysis, in this order."""
    yield "a study planned", partial(_plan, driver)
    yield "the table of markers for a journal", partial(_journal_table, driver)
    yield "markers combined", partial(_combine, driver)
    yield "new cases decided, into CSV and a workbook", partial(_decide, driver)
    yield "a risk recalibrated", partial(_recalibrate, driver)
    yield "today's policy", partial(_policy, driver)


def _plan(driver: Driver) -> None:
    """Plan a study to prove a sensitivity of 90%, where 96% is expected.

    By statsmodels' Wilson interval, 165 positives is the largest number with too little power. So the answer must be
    166 positives, which at a prevalence of 20% is 830 cases.
    """
    driver.window.commands.plan.trigger()
    with driver.dialog(PlanDialog) as dialog:
        form = dialog.form
        form.measure.select("sensitivity")
        form.expected.setText("96%")
        form.goal.setText("90%")
        form.prevalence.setText("20%")
        form.changed.emit()
        driver.wait(lambda: not dialog.pause.isActive())
        driver.photograph(dialog, "plan")
        _expect_within(dialog.answer.text(), "166", "830")


def _journal_table(driver: Driver) -> None:
    """Check what Copy would give, and leave the user's clipboard alone. The AUCs are scikit-learn's."""
    options = Options(truth="truth", score=["a", "b"], count="count", positive="yes")
    driver.open_with(driver.write_table("markers.csv", _MARKERS), options)
    driver.show_tab("compare")
    grid = driver.workspace.compare.models.model.grid
    assert grid
    _, html = for_clipboard(grid, ".")
    _expect_within(html or "", "0.643 (", "0.705 (")


def _combine(driver: Driver) -> None:
    """Fit a logistic regression on both markers, and check it against the odds that the table was built from."""
    driver.workspace.compare.combine.every.click()
    driver.photograph(driver.window, "combined-markers")
    driver.expect_result(
        {
            "logistic/intercept/value": math.log(1 / 4),
            "logistic/coefficients/a/value": math.log(2),
            "logistic/coefficients/b/value": math.log(3),
            "logistic/coefficients/b/low": 0.8477349,  # as statsmodels' Logit gives it
        }
    )


def _decide(driver: Driver) -> None:
    """Decide two new cases by the combined markers, and read each saved file back."""
    new_cases = open_source(driver.write_table("new cases.csv", _NEW_CASES))
    as_text = driver.folder / "decisions.csv"
    as_workbook = driver.folder / "decisions.xlsx"
    for path in (as_text, as_workbook):
        path.unlink(missing_ok=True)  # an earlier check's
        driver.window.files.deciding.decide(new_cases)
        with driver.dialog(DecisionsDialog) as dialog:
            driver.photograph(dialog, "decisions")
            dialog.save_to(path)
        driver.wait()
    with as_text.open(encoding="utf-8-sig", newline="") as file:
        lines = list(csv.reader(file))
    with CalamineWorkbook.from_path(as_workbook) as workbook:
        sheet = workbook.get_sheet_by_index(0).to_python()
    for header, *rows in (lines, sheet):
        cases = [dict(zip(header, map(str, row), strict=True)) for row in rows]
        decided = [(case["patient"], case["Answer"], float(case["Probability of yes"])) for case in cases]
        expect(decided, [("João", "no", 0.2), ("Inês", "yes", 0.9)])


def _recalibrate(driver: Driver) -> None:
    """Check that logistic recalibration finds observed odds = 2 × √(predicted odds), and that its chart is shown."""
    options = Options(truth="truth", score="risk", count="count", recalibrate="risk")
    driver.open_with(driver.write_table("risks.csv", _RISKS), options)
    driver.show_tab("curves")
    curves = driver.workspace.curves
    curves.turn_to(RecalibrationFeature)
    driver.photograph(driver.window, "recalibration")
    expect(curves.blocks.rows[0].chart.isVisible(), True, "the chart:")
    fit = "models/risk (recalibrated)/recalibration"
    driver.expect_result({f"{fit}/intercept": math.log(2), f"{fit}/slope": 1 / 2})


def _policy(driver: Driver) -> None:
    """Check the swap-set table when the score refuses its 10 riskiest loans, as many as are refused today.

    Two good loans are swapped in (newly approved), and two bad ones are swapped out (newly refused).
    """
    options = Options(truth="outcome", predicted="today", score="risk", positive="bad", field="credit")
    driver.open_with(driver.write_table("loans.csv", _LOANS), options)
    driver.show_tab("cutoff")
    cutoff = driver.workspace.cutoff
    cutoff.pages.setCurrentWidget(cutoff.policy_page)
    driver.wait()
    cutoff.policy.as_today.click()
    driver.photograph(driver.window, "policy")
    grid = cutoff.policy.table.model.grid
    assert grid
    swapped = [[str(cell) for cell in row[:4]] for row in grid.rows[1:3]]
    expect(swapped, [["Swapped in", "2", "5.0%", "0"], ["Swapped out", "2", "5.0%", "2"]])


def _expect_within(text: str, *parts: str) -> None:
    expect([part for part in parts if part not in text], [], f"lacking from “{text}”:")
