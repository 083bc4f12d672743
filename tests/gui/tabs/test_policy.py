from tests.gui.user import cells


def test_a_lender_matches_todays_approvals_and_sees_who_is_swapped(user, table_file):
    rows = [
        f"{'bad' if score <= 12 else 'good'},{'Refused' if score <= 8 or score > 38 else 'Approved'},{1 - score / 50:g}"
        for score in range(1, 41)
    ]
    user.window.commands.field.fields["credit"].trigger()
    user.drop(table_file("\n".join(["actual,predicted,score", *rows])))
    user.click("Refused = bad,  Approved = good")
    cutoff = user.work.cutoff
    user.tab(cutoff)
    user.tab(cutoff.policy_page)
    user.click("Approve as many as today")
    swapped = [line[:4] for line in cells(cutoff.policy.table.table)[1:3]]
    assert swapped == [["Swapped in", "2", "5.0%", "0"], ["Swapped out", "2", "5.0%", "2"]]
    user.tab(cutoff.one_cutoff)
    assert cutoff.goal.kind.currentText() == "Approve as many as today"
    user.pick(cutoff.goal.kind, "Approval rate of at least")
    assert cutoff.goal.share.share == 0.75
    user.type(cutoff.goal.share, "90")
    assert user.state.shown.metric("approval_rate").value == 0.9
    user.tab(user.work.tree)
    user.click(user.work.tree.controls.grow)
    assert list(user.state.analysis.fitted.attributes) == ["score"]
