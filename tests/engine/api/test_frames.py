import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import engine

LABELS = {
    "words": lambda flags: pd.Series(np.where(flags, "sim", "não")),
    "objects": lambda flags: pd.Series(np.where(flags, "yes", "no, never"), dtype=object),
    "categories": lambda flags: pd.Series(pd.Categorical(np.where(flags, "yes", "no"), ["yes", "unused", "no"])),
    "flags": lambda flags: pd.Series(flags, dtype="boolean"),
    "integers": lambda flags: pd.Series(flags, dtype="Int8"),
    "floats": lambda flags: pd.Series(flags, dtype=float),
    "arrow": lambda flags: pd.Series(flags.astype(int), dtype="int64[pyarrow]"),
}


def invented(kind="words", seed=0, rows=60):
    random = np.random.default_rng(seed)
    ill = random.random(rows) < 0.4
    score = np.clip(0.3 * ill + 0.7 * random.random(rows), 0, 1)
    frame = pd.DataFrame(
        {
            "truth": LABELS[kind](ill),
            "predicted": LABELS[kind](score > 0.5),
            "score": score.round(3 if seed % 2 else 17).astype("float32" if seed % 3 else "float64"),
            "day": pd.Timestamp("2025-01-30") + pd.to_timedelta(random.integers(3, size=rows), "D"),
            "age": random.integers(20, 80, rows),
        }
    )
    return frame.mask(random.random(frame.shape) < 0.03).set_axis(random.permutation(rows))


def as_its_csv(frame, folder, name="DataFrame"):
    frame.to_csv(folder / name, index=False)
    return folder / name


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(LABELS)))
def test_a_frame_gives_what_its_csv_gives(tmp_path, seed, kind):
    frame = invented(kind, seed)
    before, file = frame.copy(), as_its_csv(frame, tmp_path)
    assert engine.evaluate(frame, group="day") == engine.evaluate(file, group="day")
    options = {"target": "truth", "folds": 3, "max_depth": 2}
    assert engine.learn(frame, **options) == engine.learn(file, **options)
    pd.testing.assert_frame_equal(frame, before)


def test_a_test_set_and_costs_can_be_frames(tmp_path):
    train, test = invented(), invented(seed=1)
    costs = pd.DataFrame({"não": [0, 7.125], "sim": [1, 0]}, ["não", "sim"])
    files = {"test": as_its_csv(test, tmp_path, "test DataFrame"), "costs": as_its_csv(costs.reset_index(), tmp_path)}
    wanted = engine.learn(train, target="truth", max_depth=1, **files)
    for form in (costs, costs.reset_index()):
        assert engine.learn(train, target="truth", max_depth=1, test=test, costs=form) == wanted


def test_costs_of_numbered_classes():
    frame = pd.DataFrame({"truth": [0, 0, 1, 1, 1], "predicted": [0, 1, 0, 0, 1]})
    costs = pd.DataFrame([[0, 1], [10, 0]])
    for form in (costs, costs.reset_index()):
        assert engine.evaluate(frame, costs=form)["models"]["predicted"]["metrics"]["total_cost"]["value"] == 21


def test_categories_in_digits_are_not_cut_like_numbers():
    frame = pd.DataFrame({"region": list(range(12)) * 4, "class": ["a", "b"] * 24})
    assert engine.learn(frame, target="class")["gains"]["region"] < 0.1
    assert engine.learn(frame.astype({"region": "category"}), target="class")["gains"]["region"] == pytest.approx(1)


def test_odd_labels_and_a_named_index():
    frame = pd.DataFrame([["a", "a", [1]], ["b", "a", {}], ["b", "b", 3]], pd.Index(["x", "y", "y"], name="site"))
    result = engine.evaluate(frame, truth="0", predicted="1", group="site")
    assert [(group["name"], group["rows"]) for group in result["groups"]["each"]] in (
        [("x", 1), ("y", 2)],
        [("y", 2), ("x", 1)],
    )


def test_what_is_no_table():
    with pytest.raises(TypeError, match="not list"):
        engine.evaluate([1, 2])
    for empty in (pd.DataFrame(), invented().iloc[:0]):
        with pytest.raises(engine.Problem, match="no rows"):
            engine.evaluate(empty)


def test_the_tables_hold_real_numbers():
    frame = invented().dropna().assign(code="007")
    tables = engine.tables(frame, positive="sim")
    metrics = tables["metrics"].set_index(tables["metrics"].columns[0]).select_dtypes("number")
    (auc,) = metrics.filter(like="AUC", axis=0).iloc[:, 0]
    assert auc == pytest.approx(roc_auc_score(frame.truth == "sim", frame.score))
    assert metrics.shape[1] >= 3
    rows = tables["rows"]
    assert (list(rows.age), list(rows.score), set(rows.code)) == (list(frame.age), list(frame.score), {"007"})


def test_the_tables_of_a_tree_and_of_decimal_commas(tmp_path):
    frame = invented().dropna()
    frame.to_csv(tmp_path / "a.csv", sep=";", decimal=",", index=False)
    tables = engine.tables(tmp_path / "a.csv", target="truth", folds=2)
    assert set(tables) > set(engine.tables(frame[["truth", "predicted"]]))
    assert list(tables["rows"].score) == list(frame.score)


def test_a_plain_file_needs_no_pandas(tmp_path):
    script = "import sys, engine; engine.evaluate(sys.argv[1]); sys.exit('pandas' in sys.modules)"
    file = as_its_csv(invented(), tmp_path)
    subprocess.run([sys.executable, "-c", script, file], check=True, cwd=Path(engine.__file__).parents[1])


def test_indexed_costs_may_be_shares_of_an_amount():
    frame = pd.DataFrame({"truth": ["bad", "bad", "good"], "predicted": ["good", "bad", "bad"], "loan": [200, 50, 80]})
    costs = pd.DataFrame({"bad": ["0", "10%"], "good": ["70%", "0"]}, ["bad", "good"])
    result = engine.evaluate(frame, truth="truth", predicted="predicted", amount="loan", costs=costs)
    assert result["models"]["predicted"]["metrics"]["total_cost"]["value"] == pytest.approx(140 + 8)


def test_decimals_long_ids_and_months_read_as_their_csv(tmp_path):
    frame = invented("integers").dropna().head(40)
    frame["month"] = pd.PeriodIndex(["2025-01", "2025-02"] * 20, freq="M")
    frame["code"] = 10_000_376_000 + np.arange(40)
    frame.to_csv(tmp_path / "clean.csv", index=False)
    frame["truth"] = [Decimal(int(value)).quantize(Decimal("1e-10")) for value in frame["truth"]]
    frame["code"] = frame["code"].astype(float)
    frame[["code", "score"]].to_parquet(tmp_path / "scores.parquet")
    options = {"truth": "truth", "predicted": "predicted", "score": "score", "group": "month", "positive": "1"}
    clean = engine.evaluate(tmp_path / "clean.csv", **options)
    typed = engine.evaluate(frame, **options)
    assert typed["models"]["predicted"]["metrics"] == clean["models"]["predicted"]["metrics"]
    assert typed["groups"] == clean["groups"]
    pd.read_csv(tmp_path / "clean.csv").drop(columns="score").to_csv(tmp_path / "rest.csv", index=False)
    joined = engine.evaluate(tmp_path / "rest.csv", join=tmp_path / "scores.parquet", id="code", **options)
    assert joined["models"] == clean["models"]
