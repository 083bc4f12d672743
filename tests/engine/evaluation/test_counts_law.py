"""A row with a count is that many rows, in every number of the result."""

import numpy as np
import pytest

import engine

COSTS = {"fixed": "t,1,0|1,0,7|0,1,0", "shares": "t,1,0|1,15,60%|0,15,-10%"}
OF_THE_ROWS = ("rows", "setup", "findings")


def differences(first, second, path=""):
    if isinstance(first, dict) and isinstance(second, dict) and first.keys() == second.keys():
        return [found for key in first for found in differences(first[key], second[key], f"{path}.{key}")]
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        return differences(dict(enumerate(first)), dict(enumerate(second)), path)
    same = first == pytest.approx(second, rel=1e-7, abs=1e-9) if isinstance(first, float) else first == second
    return [] if same else [(path, first, second)]


def codes(result):
    return {finding["code"] for finding in result["findings"]} - {"rows_are_counts", "subjects_repeat"}


@pytest.fixture
def check(saved_as_csv):
    def both(columns, seed, **options):
        random, rows = np.random.default_rng(seed), len(columns["y"])
        more = {"site": random.integers(3, size=rows), "who": random.integers(70, size=rows)}
        columns = columns | more | {"stake": np.round(random.lognormal(7, 1, rows), 2)}
        counts = random.integers(6, size=rows) ** 2
        options |= {"truth": "y", "group": "site"}
        counted = engine.evaluate(saved_as_csv(columns | {"k": counts}, "counted.csv"), count="k", **options)
        written = engine.evaluate(saved_as_csv({key: np.repeat(v, counts) for key, v in columns.items()}), **options)
        assert counted["rows"]["cases"] == written["rows"]["cases"] == counts.sum()
        assert codes(counted) == codes(written)
        for result in (counted, written):
            result["groups"]["each"].sort(key=lambda group: group["name"])
        assert not differences(*({k: v for k, v in r.items() if k not in OF_THE_ROWS} for r in (counted, written)))

    return both


@pytest.mark.parametrize(
    ("seed", "costs", "options"),
    [
        (0, None, {"predicted": ["p", "q"], "interval": "exact"}),
        (1, "fixed", {"goal": "cheapest", "prevalence": 0.05, "rule_out": 0.95, "rule_in": 0.9}),
        (2, "shares", {"goal": "cheapest", "amount": "stake", "prevalence": 0.05}),
        (3, "shares", {"predicted": ["p", "q"], "amount": "stake", "subject": "who"}),
        (4, "shares", {"goal": "sensitivity=0.8", "amount": "stake", "subject": "who", "require": ["npv.low>0.8"]}),
        (5, None, {"goal": "flag-at-most=300", "lower_is_positive": True}),
    ],
)
def test_two_classes(check, two_models, saved_as_csv, seed, costs, options):
    costs = {"costs": saved_as_csv(COSTS[costs], "costs.csv")} if costs else {}
    check(two_models(seed, 150), seed, score=["s", "t"], **options, **costs)


@pytest.mark.parametrize("options", [{}, {"subject": "who", "amount": "stake", "goal": "least-cost"}])
def test_several_classes(check, several_classes, saved_as_csv, options):
    columns, model = several_classes(0, 150, 3)
    costs = f"t,c0,c1,c2|c0,0,{'2%' if options else 2},9|c1,3,0,1|c2,40,5,-1"
    check(
        columns, 6, predicted="p", class_score=dict(model.class_scores), costs=saved_as_csv(costs, "c.csv"), **options
    )


def test_a_trillion_cases_overflow_nothing(two_models, saved_as_csv):
    columns = two_models(0, 200) | {"site": np.arange(200) % 2}
    options = {"truth": "y", "predicted": ["p", "q"], "score": ["s", "t"], "group": "site"}
    few = engine.evaluate(saved_as_csv(columns), **options)["models"]["p"]
    result = engine.evaluate(saved_as_csv(columns | {"k": [5 * 10**9] * 200}, "many.csv"), count="k", **options)
    many = result["models"]["p"]
    for key, estimate in many["metrics"].items():
        if estimate["value"] is not None and key != "total_cost":
            assert estimate["value"] == pytest.approx(few["metrics"][key]["value"], rel=1e-6), key
            assert estimate["low"] is None or 0 < estimate["high"] - estimate["low"] < 1e-4, key
    for goal in ("youden", "min_cost"):
        assert many["cutoffs"][goal]["threshold"] == few["cutoffs"][goal]["threshold"]
    assert many["cross_validated_cutoff"]["cost"] == pytest.approx(many["cutoffs"]["min_cost"]["total_cost"], rel=1e-4)
    assert result["comparisons"]["p|q"]["delong"]["p"] == 0
