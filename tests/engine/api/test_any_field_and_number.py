"""Every field serves every shape of result, and a keyword takes whatever number a script has at hand."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import engine
import main


@pytest.fixture
def frame():
    generator = np.random.default_rng(0)
    truth = generator.integers(3, size=90)
    return pd.DataFrame(
        {
            "rating": np.array(list("ABC"))[truth],
            "one": np.array(list("ABC"))[np.where(generator.random(90) < 0.8, truth, 0)],
            "two": np.array(list("ABC"))[np.where(generator.random(90) < 0.6, truth, 1)],
            "sick": np.minimum(truth, 1),
            "score": np.round(0.25 * truth + generator.random(90) / 2, 1),
            "branch": generator.choice(["North", "South"], 90),
            "month": generator.choice(["2025-01-15", "2025-02-15", "2025-03-15"], 90),
        }
    )


@pytest.mark.parametrize("field", ["--field=general", "--field=laboratory", "--field=credit", "--no-gold-standard"])
def test_three_classes_have_metrics_by_group_and_by_model_in_every_field(frame, tmp_path, capsys, field):
    frame.to_csv(tmp_path / "a.csv", index=False)
    options = "--truth rating --predicted one --predicted two --group branch --also-group month --formats csv,svg"
    assert main.main(["evaluate", str(tmp_path / "a.csv"), field, *options.split(), "--out", str(tmp_path / "r")]) == 0
    assert "Second minus first" in capsys.readouterr().out
    right = (frame["rating"] == frame["one"])[frame["branch"] == "North"].mean()
    groups = pd.read_csv(tmp_path / "r" / "groups.csv", index_col="branch")
    title = "Overall percent agreement" if field == "--no-gold-standard" else "Accuracy"
    assert groups.loc["North", title] == pytest.approx(right)


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        ({"threshold": np.float32(0.3)}, {"threshold": 0.3}),
        ({"threshold": np.array(0.5), "positive": np.int64(1)}, {"threshold": 0.5, "positive": 1}),
        ({"prevalence": np.float64(0.1), "weak_spots": np.True_}, {"prevalence": 0.1, "weak_spots": True}),
        ({"prevalence": Decimal("0.1"), "header_line": None}, {"prevalence": 0.1}),
        ({"score_bands": np.array([0.3, 0.6], np.float32)}, {"score_bands": [0.3, 0.6]}),
        ({"rule_out": np.float64(0.9), "rule_in": np.float32(0.9)}, {"rule_out": 0.9, "rule_in": 0.9}),
        ({"group": np.str_("score"), "bands": pd.Series([0.5])}, {"group": "score", "bands": [0.5]}),
        ({"map": pd.Series({0: "no", 1: "yes"})}, {"map": {"0": "no", "1": "yes"}}),
    ],
)
def test_a_numpy_value_is_taken_as_python_s_own(frame, given, plain):
    columns = {"truth": "sick", "score": "score"}
    assert engine.evaluate(frame, **columns, **given) == engine.evaluate(frame, **columns, **plain)


def test_a_tree_takes_numpy_numbers_too(frame):
    given = engine.learn(frame, target="rating", folds=np.int64(3), max_depth=np.uint8(2), seed=np.int32(4))
    assert given == engine.learn(frame, target="rating", folds=3, max_depth=2, seed=4)
