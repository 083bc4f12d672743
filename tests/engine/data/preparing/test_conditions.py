import numpy as np
import pandas as pd
import pytest

import engine
from engine.analysis import analyse
from engine.base.problems import Problem
from engine.data.preparing.column_values import ConditionChoices
from engine.data.preparing.conditions import condition_choices, rows_kept
from engine.data.table import Table
from engine.settings import Condition, Preparation
from engine.workflow.editing import preparing

TABLE = Table.of(
    {
        "age": ["17", "18", "40,5", "", "unknown", "18.0"],
        "site": ["North", " north ", "Centre", "NA", "", "South"],
        "day": ["31/01/2025", "01/02/2025 23:10", "02/02/2025", "", "13/12/2024", "2025-02-01"],
        "troponin": ["<0.01", "<0.01", "0.01", "3", ">500", "<0.01"],
        "code": ["007", "7", "08", "7", "1", "2"],
        "urgent": ["TRUE", "FALSE", "TRUE", "TRUE", "", "FALSE"],
    }
)
ROWS = "truth,predicted,age|a,a,10|a,b,20|b,b,30|b,a,|b,b,40|a,,50"


@pytest.mark.parametrize(
    ("conditions", "rows"),
    [
        ("age >= 18", 3),
        ("age < 18", 1),
        ("age = 18", 2),
        ("age != 18", 4),
        ("age > 17,age <= 40.5", 3),
        ("site = NORTH", 2),
        ("site = north,SITE = centre", 3),
        ("site = north,age >= 18", 1),
        ("site != north,site != south", 3),
        ("site = NA", 1),
        ("site = ", 2),
        ("site != ", 4),
        ("day = 2025-02-01", 2),
        ("day <= 2025-02-01", 4),
        ("day > 2025-01-31", 3),
        ("troponin < 0.01", 3),
        ("troponin >= 1", 2),
        ("troponin = <0.01", 3),
        ("code = 7", 2),
        ("code = 007", 1),
        ("urgent = 1", 3),
        ("age > 200", 0),
    ],
)
def test_rows_kept(conditions, rows):
    where = tuple(Condition(*one.split(" ")) for one in conditions.split(","))
    assert rows_kept(TABLE, Preparation(where=where)) == rows


def test_what_each_kind_of_column_offers():
    assert condition_choices(TABLE, "site") == ConditionChoices("text", ("=", "!="), ("Centre", "North", "South", ""))
    age, day = condition_choices(TABLE, "age"), condition_choices(TABLE, "day")
    assert (age.kind, age.values, age.lowest, age.highest) == ("number", ("17", "18", "40.5"), "17", "40.5")
    assert (day.kind, day.lowest, day.highest, len(day.operators)) == ("date", "2024-12-13", "2025-02-02", 6)


@pytest.mark.parametrize("seed", range(3))
def test_a_filter_gives_what_the_filtered_file_gives(two_models, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        two_models(seed) | {"age": random.integers(90, size=300), "site": random.choice([*"abc"], 300)}
    )
    where, kept = ["age >= 18", "site=a", "site == 'B'"], frame.query("age >= 18 and site != 'c'")
    for call, options, key in (
        (engine.evaluate, {"truth": "y", "score": ["s", "t"]}, "models"),
        (engine.learn, {"target": "y", "ignore": ["s", "t"]}, "validation"),
    ):
        result = call(frame, where=where, **options)
        assert result[key] == call(kept, **options)[key]
        assert [result["rows"][key] for key in ("used", "filtered", "skipped")] == [len(kept), 300 - len(kept), 0]


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("age>200", "“age” is above 200. “age” runs from 10 to 50"),
        ("truth=c", "holds “a” and “b”"),
        (["age>20", "age<20"], "all of these"),
        ("age>old", "cannot compare it with “old”"),
        ("age>2025-02-30", "cannot compare"),
        ("truth>1", "holds “a” and “b”"),
        ("height>1", "no column “height”"),
        ("age", "not a condition"),
    ],
)
def test_a_bad_condition_names_its_cause(prepared, where, words):
    with pytest.raises(Problem, match=words):
        prepared(ROWS, where=where)


def test_a_misspelt_alternative_is_pointed_out(prepared, found):
    assert "“c”" in str(found(prepared(ROWS, where=["truth=a", "truth=c"]))["condition_unmatched"].text)


def test_the_few_rows_kept_are_not_taken_for_a_table_of_counts(prepared):
    rows = "truth,predicted,n|" + "|".join(f"{'ab'[n % 2]},{'ab'[n % 3 % 2]},{n}" for n in range(30))
    assert prepared(rows, where=["n=3", "n=4"]).account.cases == 2


def test_a_value_may_hold_an_operator(prepared):
    assert prepared("truth,predicted,a>b|a,a,>50K|b,a,>50K|b,b,<=50K", where="'a>b'=>50K").account.used == 2


def test_rows_filtered_out_still_settle_the_decimal_mark(prepared):
    analysis = prepared("truth;score;site|a;1.500;x|b;2.250;x|a;0.5;y", truth="truth", score="score", where="site=x")
    assert analysis.evaluation.cases.models[0].score.tolist() == [1.5, 2.25]


def test_each_stage_is_reused_while_it_is_as_it_was(prepared):
    first = prepared(ROWS, where="age>10", append=ROWS.replace("50", "60"))
    assert analyse(first.inputs, first.settings.but(group_by="file"), first).table is first.table
    other = analyse(first.inputs, preparing(first, where=()), first)
    assert other.prepared.combined is first.prepared.combined
    assert (len(first.table), len(other.table)) == (8, 12)


def test_a_test_file_is_held_to_the_conditions_where_it_can_be(prepared, found):
    rows = "class,x,age|" + "a,u,10|a,u,20|b,v,30|b,v,40|" * 3
    account = prepared(rows, True, target="class", where="age>=18", test=rows).account
    assert (account.files, account.filtered, account.used) == ((("test.csv", 12),), 3, 9)
    whole = prepared(rows, True, target="class", where="age>=18", test="class,x,age|a,u,1|b,v,2")
    assert whole.account.used == 2
    assert "conditions_dropped" in found(whole)


@pytest.mark.parametrize(
    ("grades", "options", "used"),
    [
        ("neg + ++ +++", {"where": "grade>=2+"}, 4),
        ("I II IV IX", {"where": "grade<V"}, 6),
        ("pale straw amber brown", {"where": "grade>straw", "grades": {"grade": "pale,straw,amber,brown"}}, 4),
        ("I II III IV", {"where": "grade>II", "grades": {"grade": "IV,III,II,I"}}, 2),
    ],
)
def test_grades_are_compared_by_their_order(saved_as_csv, grades, options, used):
    path = saved_as_csv("truth,predicted,grade|" + "".join(f"a,a,{g}|b,a,{g}|" for g in grades.split()) + "a,b,")
    rows = engine.evaluate(path, truth="truth", predicted="predicted", **options)["rows"]
    assert (rows["used"], rows["filtered"]) == (used, 9 - used)


def test_a_question_on_the_command_line_comes_with_the_warnings_of_the_reading(saved_as_csv):
    with pytest.raises(Problem, match="more names than the rows have cells"):
        engine.evaluate(saved_as_csv("id,actual,predicted,note|" + "yes,no,ok|no,no,ok|" * 5))
