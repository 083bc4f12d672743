import numpy as np
import pytest

from engine import Problem
from engine.api.options import Options
from engine.api.run import run
from engine.data.guessing import row_sample
from engine.workflow import suggestions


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


def test_the_windows_offer_ranks_the_same_markers_and_finds_them_only_when_asked(wide):
    offered = suggestions.suggest(run(wide, Options(truth="truth", score="protein_0"), learning=False))
    assert offered.may_have_more_markers and len(offered.to_rank) == 4
    assert sorted(model.score for model in offered.all_to_rank_in_order()) == [f"protein_{at}" for at in range(1, 8)]


def test_markers_are_found_where_the_ends_have_none(saved_as_csv, monkeypatch):
    monkeypatch.setattr(row_sample, "_EDGE", 2)
    rows = np.arange(60)
    columns = {"truth": rows % 2, "ward": rows % 3 // 2, "urea": rows % 7 + 1.5, "iron": rows % 11 + 1.5}
    file = saved_as_csv(columns | {"smoker": rows % 5 // 4, "fasting": rows % 7 // 6})
    analysis = run(file, Options(truth="truth", all_markers=True), learning=False)
    assert {"urea", "iron"} <= {model.name for model in analysis.evaluation.model_results}


def test_too_many_markers_are_refused(wide, monkeypatch):
    monkeypatch.setattr(suggestions, "_MOST_MARKERS", 5)
    with pytest.raises(Problem, match="over 5 markers"):
        run(wide, Options(truth="truth", all_markers=True), learning=False)
