"""A negative cost is called a profit only where it is known to be money."""

import pytest

import engine


@pytest.mark.parametrize(("field", "title", "sign"), [("general", "Cost", 1), ("credit", "Profit", -1)])
def test_a_plain_reward_is_a_profit_only_in_a_business(tmp_path, field, title, sign):
    table = tmp_path / "table.csv"
    table.write_text("truth,score\n" + "bad,0.9\nbad,0.8\nbad,0.3\ngood,0.7\ngood,0.2\ngood,0.1\n" * 5)
    costs = tmp_path / "costs.csv"
    costs.write_text("true,bad,good\nbad,-1,100\ngood,1,0\n")
    options = {"truth": "truth", "score": ["score"], "positive": "bad", "threshold": 0.5}
    tables = engine.tables(table, costs=costs, field=field, **options)
    assert tables["cutoffs"][title][0] == sign * 5 * (2 * -1 + 100 + 1)
