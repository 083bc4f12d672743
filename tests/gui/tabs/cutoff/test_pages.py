import pandas as pd

from tests.gui.user import BIOPSIES, cells


def test_a_click_in_the_table_uses_that_cutoff_and_the_table_can_be_saved(biopsies, tmp_path):
    user, page = biopsies, biopsies.work.cutoff.every_cutoff
    user.tab(user.work.cutoff)
    user.tab(page)
    user.click_cell(page.table, 60, 2)
    line, t = [page.table.model().index(60, at).data() for at in range(5)], user.state.shown.one_vs_rest
    assert line == [f"≥ {user.work.decision.cutoff.text()}", *map(str, (t.tp, t.fn, t.fp, t.tn))]
    user.aim_at("youden")
    assert page.table.currentIndex().siblingAtColumn(0).data() == f"≥ {user.work.decision.cutoff.text()}"
    user.click("Save…", page)
    user.choose_file(tmp_path / "cut.csv")
    saved = pd.read_csv(tmp_path / "cut.csv")
    assert len(saved) == pd.read_csv(BIOPSIES).dropna().score_a.nunique() and set(saved["Score"]) == {"score_a"}


def test_two_cutoffs_by_goal_then_typed_then_removed(biopsies):
    user, page, rows = biopsies, biopsies.work.cutoff.grey_zone, pd.read_csv(BIOPSIES).dropna()
    user.tab(user.work.cutoff)
    user.tab(page)
    user.click("Find both cut-offs")
    assert "the last three lines are optimistic" in page.table.note.text()
    user.type(page.cutoffs["rule_out"], "0,1")
    user.type(page.cutoffs["rule_in"], "0.6")
    grey = rows[(rows.score_a >= 0.1) & (rows.score_a < 0.6)].diagnosis
    expected = ["Grey zone", "0.1 to < 0.6", str((grey == "sick").sum()), str((grey == "healthy").sum())]
    assert (
        cells(page.table.table)[1][:4] == expected
        and page.table.note.text() == "With 95% intervals. LR: likelihood ratio."
    )
    user.tab(user.work.overview)
    assert "grey zone" in [text.get_text() for text in user.work.overview.roc.canvas.figure.axes[0].get_legend().texts]
    user.tab(user.work.cutoff)
    user.click("Remove them")
    assert user.state.settings.two_cutoffs(user.state.shown.identity) is None and not page.table.isVisible()
