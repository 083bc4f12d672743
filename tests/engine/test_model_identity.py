import pytest

from engine.analysis import Inputs, analyse, analyse_table
from engine.data.table import Table
from engine.settings import Decision, ModelColumns, ModelSettings, Settings, Setup
from engine.workflow import editing


def _cutoffs(analysis):
    return {result.model.score_name: result.rule.cutoff for result in analysis.evaluation.model_results}


@pytest.fixture
def namesakes():
    """Three models that are all named after one predicted column, each with its own cut-off."""
    scores = {name: [0.1, 0.4, 0.6, 0.9] for name in "abc"}
    table = Table.of({"truth": [0, 0, 1, 1], "p": [0, 1, 0, 1], **scores})
    cutoffs = {"p": 0.2, "p (2)": 0.5, "p (3)": 0.7}
    by_model = tuple((model, ModelSettings(Decision.at(cutoff))) for model, cutoff in cutoffs.items())
    settings = Settings(setup=Setup("truth", tuple(ModelColumns("p", name) for name in "abc")), by_model=by_model)
    return analyse_table(Inputs(), table, settings)


def test_a_cutoff_stays_with_its_model_when_another_is_removed_or_added(namesakes):
    fewer = editing.with_model(namesakes.settings, 0, None)
    assert _cutoffs(analyse(namesakes.inputs, fewer, namesakes)) == {"b": 0.5, "c": 0.7}
    more = editing.adding_model(fewer, ModelColumns("p", "a"), "truth", None)
    assert _cutoffs(analyse(namesakes.inputs, more, namesakes)) == {"b": 0.5, "c": 0.7, "a": None}
