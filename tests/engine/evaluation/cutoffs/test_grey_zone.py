import numpy as np
import pytest

import engine
from engine.api.options import Options
from engine.api.run import run
from engine.base.problems import Problem
from engine.data.loading import open_source
from engine.evaluation.cutoffs.grey_zone import grey_zone
from engine.features.registry import Features
from engine.workflow.next_file import open_next
from main import main


def zone_of(saved_as_csv, y, s, **options):
    result = engine.evaluate(saved_as_csv({"y": y, "s": s}), truth="y", score="s", positive=1, **options)
    return result["models"]["s"]["grey_zone"]


@pytest.mark.parametrize("lower", [False, True])
def test_the_zone_against_trying_every_cutoff(saved_as_csv, two_models, lower):
    y, s = (two_models(2)[name] for name in "ys")
    sign = -1 if lower else 1
    zone = zone_of(saved_as_csv, y, sign * s, rule_out=0.95, rule_in=0.9, lower_is_positive=lower)
    rates = [(c, (s >= c)[y == 1].mean(), (s < c)[y == 0].mean()) for c in np.unique(s)]
    out = max((r for r in rates if r[1] >= 0.95), key=lambda r: (r[2], r[1]))[0]
    ruled_in = max((r for r in rates if r[2] >= 0.9), key=lambda r: (r[1], r[2]))[0]
    assert (zone["rule_out"], zone["rule_in"]) == (sign * out, sign * ruled_in)
    parts = {"ruled_out": s < out, "grey": (out <= s) & (s < ruled_in), "ruled_in": s >= ruled_in}
    assert zone["share"]["value"] == pytest.approx(parts["grey"].mean())
    for name, inside in parts.items():
        assert (zone[name]["cases"], zone[name]["positives"]) == (inside.sum(), y[inside].sum())


def test_goals_that_one_cutoff_meets_leave_no_zone(saved_as_csv, two_models):
    zone = zone_of(saved_as_csv, *(two_models(2)[name] for name in "ys"), rule_out=0.5, rule_in=0.5)
    assert zone["rule_out"] > zone["rule_in"] and zone["share"]["value"] == 0
    assert zone["ruled_out"]["cases"] + zone["ruled_in"]["cases"] == 300


def test_where_no_one_can_be_ruled_in_the_zone_is_open(saved_as_csv):
    zone = zone_of(saved_as_csv, [0, 1, 1, 0], [1, 2, 3, 4], rule_out=1, rule_in=1)
    assert (zone["rule_out"], zone["rule_in"], zone["share"]["value"]) == (2, None, 0.75)


@pytest.mark.parametrize("options", [{"rule_out": 0.9}, {"rule_out": 95, "rule_in": 90}])
def test_both_goals_are_needed_as_shares(saved_as_csv, options):
    with pytest.raises(Problem, match=r"--rule-out 0\.95 --rule-in 0\.9"):
        zone_of(saved_as_csv, [0, 1], [1, 2], **options)


def test_next_months_file_keeps_the_two_numbers_and_not_their_goals(saved_as_csv, two_models):
    files = [
        saved_as_csv({"truth": c["y"], "score": c["s"]}, f"{at}.csv") for at, c in enumerate(map(two_models, (2, 3)))
    ]
    first = run(files[0], Options(rule_out=0.95, rule_in=0.9), learning=False)
    before, kept = (grey_zone(a.evaluation.shown) for a in (first, open_next(open_source(files[1]), first)))
    assert (kept.rule_out, kept.rule_in, kept.goals) == (before.rule_out, before.rule_in, [])


def test_the_choices_are_saved_and_the_criteria_lead_the_report(saved_as_csv, two_models, tmp_path):
    table, saved = saved_as_csv({"truth": two_models(2)["y"], "score": two_models(2)["s"]}), tmp_path / "a.gabarito"
    options = {"rule_out": 0.95, "rule_in": 0.9, "score_bands": [0.3], "require": "npv.low>=0.9", "interval": "exact"}
    typed = [f"--{name.replace('_', '-')}={0.3 if name == 'score_bands' else value}" for name, value in options.items()]
    assert main(["evaluate", str(table), *typed, "--save", str(saved)]) == 0
    assert engine.evaluate(saved)["models"] == engine.evaluate(table, **options)["models"]
    analysis = run(saved, Options(), learning=False)
    labels = [str(answer.label) for answer in Features(analysis).on_page_one()]
    assert labels.index("Pass or fail") < labels.index("Result") < labels.index("Two cut-offs")
    assert {"criteria", "grey_zone"} <= set(Features(analysis).section_titles())
