import csv

import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication
from sklearn import metrics as reference

from tests.gui.user import BIOPSIES, cells


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[0]: row[1:] for row in csv.reader(file)}


def test_open_pick_cost_cut_off_and_export(user, tmp_path):
    user.click("Open a file…")
    user.choose_file(BIOPSIES)
    work = user.work
    user.pick(work.setup.predicted, "(none)")
    user.pick(work.setup.score, "score_b")
    user.type_cell(work.costs.table, 0, 1, "20,5")
    user.type(work.decision.cutoff, "0,25")
    user.press("Ctrl+E")
    dialog = user.dialog()
    user.type(dialog.form.folder, str(tmp_path / "report"))

    rows = pd.read_csv(BIOPSIES).dropna()
    sick, flagged = rows.diagnosis == "sick", rows.score_b >= 0.25
    tn, fp, fn, tp = reference.confusion_matrix(sick, flagged).ravel()
    matrix, numbers = read(tmp_path / "report/confusion_matrix.csv"), read(tmp_path / "report/metrics.csv")
    assert [matrix["sick"][:2], matrix["healthy"][:2]] == [[str(tp), str(fn)], [str(fp), str(tn)]]
    assert float(numbers["Total cost"][0]) == 20.5 * fn + fp
    assert float(numbers["F1"][0]) == pytest.approx(reference.f1_score(sick, flagged))
    assert float(numbers["AUC"][0]) == pytest.approx(reference.roc_auc_score(sick, rows.score_b))
    assert "True class (diagnosis) \\ Predicted class (score_b ≥ 0.25)" in matrix
    assert {"summary.png", "roc_curve.png", "confusion_matrix.png"} <= {p.name for p in (tmp_path / "report").iterdir()}
    assert cells(work.overview.matrix.table)[0][:2] == [str(tp), str(fn)]


def test_the_main_job_needs_no_mouse(biopsies, tmp_path):
    user, work = biopsies, biopsies.work

    def tab_to(widget, most=60):
        for _ in range(most + 1):
            if QApplication.focusWidget() is widget:
                return
            user.press("Tab")
        raise AssertionError(f"Tab does not reach {widget.accessibleName() or widget} in {most}")

    tab_to(work.setup.score, most=2)
    for keys in ("Down", "Ctrl+K", "7", "Return"):
        user.press(keys)
    tab_to(work.decision.by_answers, most=6)
    user.press("Down")
    tab_to(work.decision.cheapest, most=4)
    user.press("Space")
    tab_to(work.overview.matrix.table)
    user.press("Return")
    assert work.data.rows.isVisible()
    user.press("Ctrl+2")
    assert user.state.evaluation.shown.model.score_name == "score_b"
    assert user.state.evaluation.costs[0, 1] == 7
    assert user.state.evaluation.shown.rule.goal.kind == "cheapest"
    user.press("Ctrl+E")
    user.type(user.dialog().form.folder, str(tmp_path / "report"))
    assert (tmp_path / "report/summary.png").exists()
