import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from scipy.stats import hypergeom
from sklearn.metrics import roc_auc_score

import engine
from engine.evaluation.row_outcomes import RowFilter, row_outcomes
from engine.evaluation.uncertainty.stratified import Stratified
from engine.evaluation.weak_spots.spots import weak_spots
from engine.features.outputs.document import build_document
from engine.features.weak_spots.feature import WeakSpotsFeature
from engine.settings import Condition, Preparation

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
    found = Stratified(*np.array([[wrong], [cases], [200], [2000]])).excess_log_p()
    assert exact <= found < 0.7 * exact


def risks_by_channel(*, true_logit, rows=4000):
    """Return risks that are right, except that in one channel the truth follows `true_logit`."""
    random = np.random.default_rng(0)
    age = random.integers(25, 90, rows)
    channel = random.choice(["branch", "web", "phone", "broker"], rows)
    logit = -2.2 + 0.05 * (age - 57) + random.normal(0, 1.1, rows)
    y = random.random(rows) < expit(np.where(channel == "broker", true_logit(logit), logit))
    return pd.DataFrame({"y": 1 * y, "risk": expit(logit).round(4), "age": age, "channel": channel})


def spots_at(frame, cutoff, **options):
    return engine.evaluate(frame, truth="y", score="risk", threshold=cutoff, weak_spots=True, **options)["weak_spots"]


@pytest.mark.parametrize("cutoff", [0.02, 0.15, 0.5])
def test_rows_that_are_merely_hard_are_no_weak_spot(cutoff):
    assert spots_at(risks_by_channel(true_logit=lambda logit: logit, rows=40_000), cutoff) == []


@pytest.mark.parametrize("cutoff", [0, 0.15, 0.5, 1])
@pytest.mark.parametrize("as_points", [False, True])
def test_a_score_that_is_noise_in_one_channel_is_found_at_any_cut_off(cutoff, as_points):
    frame = risks_by_channel(true_logit=lambda logit: logit[::-1])
    broker = frame[frame.channel == "broker"]
    if as_points:
        (spot,) = spots_at(frame.assign(risk=900 - 500 * frame.risk), 900 - 500 * cutoff, lower_is_positive=True)
    else:
        (spot,) = spots_at(frame, cutoff)
    assert (spot["columns"], spot["rows"]) == (["channel"], len(broker))
    assert spot["ranking"]["auc"]["value"] == approx(roc_auc_score(broker.y, broker.risk))
    others = frame.drop(broker.index)
    assert spot["ranking"]["expected"] == approx(roc_auc_score(others.y, others.risk), abs=0.03)


def test_more_positives_than_a_risk_promised_are_a_weak_spot(analysed):
    frame = risks_by_channel(true_logit=lambda logit: logit + 1.2)
    (line,) = WeakSpotsFeature(analysed(frame.rename(columns={"risk": "s"}).to_dict("list"))).described.lines
    broker = frame.risk[frame.channel == "broker"]
    assert line.spot.expected == approx(np.minimum(broker, 1 - broker).mean(), abs=0.02)
    assert "where its scores account for" in str(line.sentence) and "Mostly misses" in str(line.detail)


def test_rows_that_alone_fill_a_range_of_the_score_are_still_compared():
    frame = risks_by_channel(true_logit=lambda logit: logit)
    frame.loc[frame.channel == "broker", "risk"] = 0.99
    assert "broker" in [condition["value"] for condition in spots_at(frame, 0.15)[0]["where"]]


def test_a_prevalence_leaves_a_spot_s_counts_alone():
    frame = risks_by_channel(true_logit=lambda logit: logit + 1.2)
    assert spots_at(frame, 0.5, prevalence=0.02) == spots_at(frame, 0.5) != []


def test_a_score_that_runs_backwards_is_given_no_weak_spot():
    frame = risks_by_channel(true_logit=lambda logit: logit + 2)
    result = engine.evaluate(frame.assign(risk=1 - frame.risk), truth="y", score="risk", weak_spots=True)
    assert (result["weak_spots"], result["weak_spot_search"]["verdict"]) == ([], "not_verifiable")


@pytest.mark.parametrize(("months", "weak"), [(8, "= 2025-03"), (24, "≥ 2025-03 and “month” < 2025-04")])
def test_a_spot_on_a_column_of_months_names_the_month(analysed, months, weak):
    names = pd.period_range("2025-01", periods=months, freq="M").astype(str)
    frame = pd.DataFrame({"y": np.arange(100 * months) % 2, "month": names.repeat(100)})
    frame["p"] = frame.y ^ (np.random.default_rng(0).random(len(frame)) < np.where(frame.month == "2025-03", 0.6, 0.05))
    analysis = analysed(frame.to_dict("list"))
    (line,) = WeakSpotsFeature(analysis).described.lines
    assert str(line.sentence).startswith(f"“month” {weak}:")
    picked = row_outcomes(analysis.evaluation, RowFilter("spot", where=line.spot.conditions)).picked
    assert list(picked) == list(range(200, 300))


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
