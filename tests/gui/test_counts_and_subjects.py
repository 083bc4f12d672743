from tests.gui.user import cells, metrics


def test_a_cross_table_opens_counted_and_one_click_declines(user, table_file):
    user.drop(table_file("real;previsto;quantidade\nsim;sim;55\nsim;não;45\nnão;sim;23\nnão;não;9.734\n"))
    assert metrics(user)["Sensitivity (recall)"] == "55.0%"
    user.tab(user.work.data)
    assert user.work.data.rows.count.text() == "4 rows, 9,857 cases"
    user.tab(user.work.overview)
    user.click("Count each row once")
    assert metrics(user)["Sensitivity (recall)"] == "50.0%"
    user.click("Use it as the count")
    assert metrics(user)["Sensitivity (recall)"] == "55.0%"


def test_repeated_ids_widen_the_intervals_and_keep_the_values(user, table_file):
    rows = [f"P{n},{n % 2},{n % 2 if n % 5 else 1 - n % 2}" for n in range(100)]
    user.drop(table_file("\n".join(["patient_id,truth,predicted", *rows * 3])))
    assert cells(user.work.overview.metrics.table)[0][:3] == ["Accuracy", "80.0%", "71.0–86.7%"]
    user.click("Take every row as independent")
    assert cells(user.work.overview.metrics.table)[0][:3] == ["Accuracy", "80.0%", "75.1–84.1%"]
    user.click("Use it as the subject")
    assert "taken as the subject" in user.words()
