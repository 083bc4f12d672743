"""Markers are combined from their ranking, and the combination is changed, saved, applied and removed."""

import numpy as np
import pandas as pd
from PySide6.QtGui import QGuiApplication

from tests.gui.user import EXAMPLES, cells

MARKERS = ["<b>CRP</b> & co", "ferritin", "albumin"]


def write_patients(folder):
    random = np.random.default_rng(1)
    sick = np.arange(200) % 2
    table = pd.DataFrame((10 + random.standard_normal((200, 3)) + np.outer(sick, [1, 0.8, 0.3])).round(2))
    table.columns = MARKERS
    table.to_csv(folder / "new.csv", index=False)
    table[MARKERS[::-1]].assign(diagnosis=np.where(sick, "sick", "healthy")).to_csv(folder / "old.csv", index=False)


def test_from_the_ranking_to_new_cases(user, tmp_path):
    write_patients(tmp_path)
    user.drop(tmp_path / "old.csv")
    tab = user.work.compare
    user.tab(tab)
    user.click("Rank all 3 markers", within=tab)
    ranking = cells(tab.models.table)
    assert user.state.shown.name == ranking[0][0] == MARKERS[0]
    assert all("–" in apparent for row in ranking for apparent in row[-2:])

    user.click(tab.combine.every)
    card = tab.combination
    assert "“Combination”" in card.summary.text()
    for part in (card.summary, tab.roc.canvas):
        assert part.visibleRegion().boundingRect().height() == part.height()
    assert [row[0] for row in cells(card.odds.table)] == MARKERS[::-1]
    card.odds.table.copy()
    assert "Intercept" in QGuiApplication.clipboard().text()
    assert all("–" in rate for rate in cells(tab.models.table)[0][-2:])
    decision = user.work.decision
    assert decision.by_cutoff.isChecked() and not decision.by_answers.isVisible()
    assert (decision.by_cutoff.text(), decision.cutoff.text()) == ("probability ≥", "0.5")
    user.click(card.copy)
    assert "* [<b>CRP</b> & co]" in QGuiApplication.clipboard().text()

    user.click(card.change)
    user.click(user.dialog().boxes["albumin"])
    user.click(user.dialog().fit)
    assert [row[0] for row in cells(card.odds.table)] == [MARKERS[1], MARKERS[0]]
    assert "each fold picks again" in user.words(card)

    user.type(user.data_page("labels").models.fields["Logistic"], "Panel")
    user.tab(tab)
    assert card.summary.text().startswith("“Panel”")

    user.click(card.save)
    user.choose_file(tmp_path / "model.json")
    user.click(card.apply)
    user.choose_file(tmp_path / "new.csv")
    answers = user.dialog().decisions.answers.totals
    user.click("Close", within=user.dialog())

    user.click(card.remove)
    assert not card.isVisible()
    assert cells(tab.models.table) == ranking
    user.press("Ctrl+Z")
    assert card.isVisible()

    user.drop(EXAMPLES / "rain.csv")
    user.click("Discard", within=user.dialog())
    user.window.commands.apply_saved.trigger()
    user.choose_file(tmp_path / "model.json")
    user.choose_file(tmp_path / "new.csv")
    assert user.dialog().decisions.answers.totals == answers
