import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import hypergeom

import engine
from engine.evaluation.row_outcomes import RowFilter, row_outcomes
from engine.evaluation.weak_spots.evidence import log_p
from engine.evaluation.weak_spots.spots import weak_spots
from engine.features.outputs.document import build_document
from engine.features.weak_spots.feature import WeakSpotsFeature
from engine.settings import Condition, Preparation
from tests.benchmarks.weak_spots import hard_subjects, of_subjects, planted, spots_reported, uneven_classes

ROWS = 2000
NAMED = {"truth": "y", "predicted": "p", "weak_spots": True}


def invented(chances, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"y": random.integers(2, size=ROWS), "age": random.integers(2, 9, ROWS) * 10})
    frame["device"], frame["site"] = random.choice(["old", "new", "pilot"], ROWS), random.choice([*"abcd", ""], ROWS)
    return frame.assign(p=frame.y ^ (random.random(ROWS) < chances(frame)))


def old(frame):
    return (frame.device == "old") & (frame.age >= 60)


@pytest.fixture
def frame():
    return invented(lambda frame: np.where(old(frame), 0.45, 0.08))


def test_a_spot_has_the_numbers_of_its_rows(frame):
    (spot,) = engine.evaluate(frame, **NAMED)["weak_spots"]
    inside, wrong = old(frame), frame.y != frame.p
    assert [tuple(one.values()) for one in spot["where"]] == [("age", ">=", "60"), ("device", "=", "old")]
    assert (spot["rows"], spot["misses"]) == (inside.sum(), (inside & wrong & (frame.y == 1)).sum())
    assert (spot["error_rate"]["value"], spot["elsewhere"]) == approx((wrong[inside].mean(), wrong[~inside].mean()))
    expected = frame.y[inside].map(wrong[~inside].groupby(frame.y).mean()).sum()
    assert spot["extra_mistakes"] == approx(wrong[inside].sum() - expected)


def test_counts_equal_repeated_rows(frame):
    (spot,) = engine.evaluate(frame.value_counts().rename("n").reset_index(), **NAMED, count="n")["weak_spots"]
    (wanted,) = engine.evaluate(frame, **NAMED)["weak_spots"]
    assert spot == wanted | {key: approx(wanted[key]) for key in ("p", "extra_mistakes", "extra_cost")}


def test_its_rows_are_listed_and_judged_alone(frame, judged):
    evaluation = judged(frame.to_dict("list"))
    conditions = weak_spots(evaluation.shown, evaluation.settings).spots[0].conditions
    assert list(row_outcomes(evaluation, RowFilter("spot", where=conditions)).picked) == list(frame.index[old(frame)])
    either = Preparation(where=(Condition("device", "=", "old"), Condition("device", "=", "new")))
    alone = judged(frame.to_dict("list"), preparation=either.narrowed(conditions))
    assert len(alone.cases) == old(frame).sum()
    assert not weak_spots(alone.shown, alone.settings).spots


def test_costs_rank_the_spots_and_the_kind_of_mistake_is_named(analysed):
    misses, alarms = (lambda f: (f.site == "") & (f.y == 1)), (lambda f: (f.device == "old") & (f.y == 0))
    columns = invented(lambda f: np.where(misses(f) | alarms(f), 0.5, 0.05)).to_dict("list")
    plain, priced = (
        WeakSpotsFeature(analysed(columns, costs=costs)).described.lines for costs in ((), [("1", "0", 3.0)])
    )
    assert [line.spot.columns for line in plain] == [["device"], ["site"]]
    assert [line.spot.columns for line in priced] == [["site"], ["device"]]
    assert "Mostly false alarms" in str(plain[0].detail) and "cost" not in str(plain[0].detail)
    assert str(priced[0].sentence).startswith("“site” is missing") and "Mostly misses" in str(priced[0].detail)


def test_a_spot_that_its_mix_of_classes_hides_is_told_by_its_worst_class(analysed):
    cells = {("old", 1, 0): 30, ("old", 1, 1): 10, ("old", 0, 1): 150, ("old", 0, 0): 310}
    cells |= {("new", 1, 0): 30, ("new", 1, 1): 270, ("new", 0, 1): 700, ("new", 0, 0): 300}
    rows = [cell for cell, count in cells.items() for _ in range(count)]
    columns = dict(zip(("device", "y", "p"), map(list, zip(*rows, strict=True)), strict=True))
    lines = WeakSpotsFeature(analysed(columns, costs=[("1", "0", 20.0)])).described.lines
    assert (lines[0].spot.error_rate.value, lines[0].spot.elsewhere) == approx((180 / 500, 730 / 1300))
    assert str(lines[0].sentence) == "“device” = “old”: 75.0% wrong in its 40 rows of “y = 1”, against 10.0% elsewhere."


def test_what_judges_or_numbers_the_rows_is_not_searched():
    frame = invented(lambda _: 0.15)
    s = (frame.p + np.random.default_rng(1).uniform(0.01, 0.99, ROWS)) / 2
    copies = {"s": s, "k1": frame.y.map({0: "u", 1: "v"}), "k2": 1 - frame.p, "k3": np.log(s), "k4": frame.y == frame.p}
    copies |= {"k5": pd.cut(s, 4, labels=list("wxyz")), "k6": range(ROWS), "pred_b": np.roll(frame.p, 1)}
    result = engine.evaluate(frame.assign(**copies), **NAMED, score="s")
    assert (result["weak_spots"], result["weak_spot_search"]["columns"]) == ([], ["age", "device", "site"])
    assert 30 < result["weak_spot_search"]["smallest_seen"]["rows"] < 300


@pytest.mark.parametrize(("wrong", "cases"), [(30, 100), (8, 15), (130, 900)])
def test_the_tail_is_never_thinner_than_the_exact_one(wrong, cases):
    exact = hypergeom.logsf(wrong - 1, 2000, 200, cases)
    found = log_p(np.array([[wrong]]), np.array([[cases]]), np.array([200]), np.array([2000])).item()
    assert exact <= found < 0.7 * exact


def test_a_few_draws_of_the_simulation():
    random = np.random.default_rng(0)
    assert sum(spots_reported(planted, random, 10)) >= 9
    assert not any(spots_reported(uneven_classes, random, 10))
    assert not any(spots_reported(hard_subjects, random, 10, of_subjects))


def test_the_commonest_confusions():
    pairs = [("a", "a")] * 5 + [("a", "b")] + [("b", "c")] * 3 + [("b", "b"), ("c", "c")]
    first, second = engine.evaluate(pd.DataFrame(pairs, columns=["y", "p"]), **NAMED)["confusions"]
    assert first == {"true": "b", "predicted": "c", "cases": 3, "of_class": 0.75, "of_mistakes": 0.75}
    assert (second["true"], second["cases"]) == ("a", 1)


def test_a_report_names_the_spot_and_holds_each_grouping(frame, analysed_rows):
    rows = [("truth", "age", "device", "site", "predicted"), *frame.itertuples(index=False)]
    document = build_document(analysed_rows(rows, group_by="site", kept_groups=("age",)))
    assert any("“age” ≥ 60 and “device” = “old”" in str(answer.text) for answer in document.page_one.answers)
    assert {"weak_spots", "groups", "groups_2"} <= {table.key for table in document.tables()}


def test_mistakes_on_small_amounts_cost_no_more_than_elsewhere(frame, saved_as_csv):
    costs = saved_as_csv("true,bad,good|bad,0,70%|good,10%,0")
    frame[["y", "p"]] = np.where(frame[["y", "p"]], "bad", "good")
    result = engine.evaluate(frame.assign(due=np.where(old(frame), 10, 1000)), **NAMED, amount="due", costs=costs)
    assert result["weak_spots"] == []
