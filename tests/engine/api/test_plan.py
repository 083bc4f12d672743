"""`gabarito plan` and `engine.plan`: how they read their options, what they refuse and what they write."""

import json

import pytest

import engine
from main import main

USUAL = "plan --metric sensitivity --expected 0.96 --mark 0.9 --prevalence 0.2"


@pytest.mark.parametrize("typed", ["0.96 0.9 0.2", "96 90 20", "96% 90% 20%", "0,96 90,0% 20"])
def test_a_share_is_read_in_any_usual_form(capsys, typed):
    expected, mark, prevalence = typed.split()
    arguments = f"plan --metric Recall --expected {expected} --mark {mark} --prevalence {prevalence} --json"
    assert main(arguments.split()) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["cases"], result["most_errors"], result["total"]) == (166, 9, 830)
    assert result == engine.plan(metric="sensitivity", expected=expected, mark=0.9, prevalence=prevalence)


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"expected": None}, "--expected"),
        ({"mark": None}, "a pass mark with --mark, or a width"),
        ({"half_width": 0.05}, "not both"),
        ({"mark": None, "half_width": 0.05, "power": 0.9}, "--power goes only with --mark"),
        ({"mark": None, "half_width": 0}, "half-width must be"),
        ({"mark": None, "half_width": 1e-9}, "No study is large enough"),
        ({"expected": 0.9}, "no better than the pass mark"),
        ({"metric": "error_rate"}, "no better than the pass mark"),
        ({"metric": "kappa"}, "cannot be planned"),
        ({"metric": "auc", "mark": 0.4}, "what chance gives"),
        ({"expected": 1.2}, "not a valid value for expected"),
        ({"expected": "250%"}, "not a percentage"),
        ({"expected": float("nan")}, "not a number"),
        ({"expected": -0.2}, "from 0% to 100%"),
        ({"mark": 0}, "pass mark must be"),
        ({"power": 1}, "power must be"),
        ({"prevalence": 0}, "prevalence must be"),
        ({"interval": "wald"}, "not a valid value for interval"),
    ],
)
def test_an_aim_that_cannot_be_planned_is_refused(options, why):
    with pytest.raises(engine.Problem, match=why):
        engine.plan(**{"metric": "sensitivity", "expected": 0.96, "mark": 0.9} | options)


def test_the_chart_and_the_paragraph_are_written_and_replace_nothing_unasked(tmp_path, capsys):
    arguments = [*USUAL.split(), "--out", str(tmp_path / "plan")]
    assert main(arguments) == 0
    assert capsys.readouterr().out.startswith("The study needs 166 positive cases.")
    assert (tmp_path / "plan" / "plan.png").read_bytes().startswith(b"\x89PNG")
    paragraph = (tmp_path / "plan" / "plan.txt").read_text(encoding="utf-8")
    assert all(fact in paragraph for fact in ("96%", "at least 90%", "86.9%", "9 errors", "830 cases", "Wilson"))
    assert main(arguments) == 2
    assert "already has" in capsys.readouterr().err
