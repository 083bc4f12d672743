import numpy as np
import pytest

from engine import Problem
from engine.api import model_options
from engine.api.options import Options
from engine.api.run import run
from engine.data.guessing import row_sample


@pytest.fixture
def wide(saved_as_csv, monkeypatch):
    """Eight markers, in a table that counts as very wide, so that only its ends are guessed from."""
    monkeypatch.setattr(row_sample, "_EDGE", 3)
    random = np.random.default_rng(0)
    sick = np.arange(60) % 2
    markers = {f"protein_{at}": (10 + sick + random.normal(size=60)).round(2) for at in range(8)}
    return saved_as_csv({"truth": sick} | markers)


def test_the_middle_of_a_wide_table_is_ranked_too(wide):
    analysis = run(wide, Options(truth="truth", all_markers=True), learning=False)
    assert {model.name for model in analysis.evaluation.model_results} == {f"protein_{at}" for at in range(8)}


def test_too_many_markers_are_refused(wide, monkeypatch):
    monkeypatch.setattr(model_options, "_MOST_MARKERS", 5)
    with pytest.raises(Problem, match="ranks at most 5"):
        run(wide, Options(truth="truth", all_markers=True), learning=False)
