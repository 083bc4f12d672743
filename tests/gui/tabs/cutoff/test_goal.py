from tests.gui.user import cells


def test_a_goal_is_met_or_says_that_it_cannot_be(biopsies):
    user, tab = biopsies, biopsies.work.cutoff
    user.tab(tab)
    user.pick(tab.goal.kind, "Sensitivity of at least")
    user.type(tab.goal.share, "92,5")
    assert cells(tab.matrix.table)[0][0] == "93"
    assert "cross-validation" in tab.advice.text()
    user.pick(tab.goal.kind, "Flag at most")
    user.type(tab.goal.rows, "0")
    assert tab.goal.unmet.isVisible()
    assert cells(tab.matrix.table)[0][0] == "54"


def test_the_guide_leads_from_the_situation_to_the_goal(biopsies):
    biopsies.tab(biopsies.work.cutoff)
    biopsies.click("Which number matters for me?")
    biopsies.click("Catch at least 95%")
    assert biopsies.state.evaluation.shown.metric("sensitivity").value >= 0.95
