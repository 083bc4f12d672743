import pytest

from engine.analysis import Inputs, analyse, analyse_table
from engine.data.table import Table
from engine.settings import Decision, ModelColumns, ModelSettings, Settings, Setup, Stage, TreeSettings, TwoCutoffs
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


CHOSEN = ModelSettings(Decision.at(0.3), TwoCutoffs.aiming(0.9, 0.9), (0.5,))
TWO_MODELS = Settings(
    setup=Setup("truth", (ModelColumns("p", "a"), ModelColumns("q", "b"))), by_model=(("p", CHOSEN), ("q", CHOSEN))
)


@pytest.mark.parametrize(
    "edit",
    [
        lambda settings: editing.without_model(settings, "p"),
        lambda settings: editing.with_model(settings, 0, ModelColumns("p", "c")),
        lambda settings: editing.with_grades(settings, "A", ["low", "high"]),
        lambda settings: settings.with_models([ModelColumns("p", "c"), ModelColumns("q", "b")]),
        lambda settings: settings.without_columns(lambda name: name == "a"),
    ],
)
def test_all_that_was_chosen_for_a_model_goes_with_it_or_with_its_score(edit):
    assert edit(TWO_MODELS).by_model == (("q", CHOSEN),)


def test_a_trees_settings_go_with_it_and_a_kept_trees_stay():
    trees = TreeSettings("truth").keeping_other(TreeSettings("truth", learner="pruned"))
    both = Settings(tree=trees, by_model=(("ID3", CHOSEN), ("tree 2", CHOSEN)))
    one = editing.without_shown_fitted(both)
    assert one.by_model == (("tree 2", CHOSEN),)
    assert editing.without_shown_fitted(one).by_model == ()


def test_a_cutoff_edit_counts_nothing_again(namesakes):
    moved = namesakes.settings.deciding("p", Decision.at(0.95))
    assert moved.first_stage_changed(namesakes.settings) == Stage.DECIDE
    assert analyse(namesakes.inputs, moved, namesakes).evaluation.sample is namesakes.evaluation.sample
