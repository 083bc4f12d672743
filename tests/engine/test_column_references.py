import msgspec
import pytest

from engine.analysis import Inputs, analyse, analyse_table
from engine.data.formats import read_table
from engine.data.source import Source
from engine.settings import (
    Bands,
    Condition,
    Derived,
    LabelRules,
    ModelColumns,
    Preparation,
    Settings,
    Setup,
    Stacking,
    TreeSettings,
)
from engine.settings.columns import follow_columns
from engine.settings.setup import Assumption
from engine.settings.tree import Edit


def naming(column):
    """Return settings that name a column wherever one can be named. The label "x" stands beside it throughout."""
    tree = TreeSettings(
        "y",
        ignored=(column, "other"),
        included=(column,),
        as_categories=(column,),
        edits=(Edit((), column), Edit(((column, "x"),), None), Edit((("other", "x"),), None)),
        attribute_rules=((column, LabelRules(missing=("x",))),),
    )
    models = (
        ModelColumns(column, "other", id="first"),
        ModelColumns("other", column, id="second"),
        ModelColumns(class_scores=(("x", column), ("z", "other")), id="third"),
        ModelColumns(score="share", id="fourth"),
        ModelColumns("other", id="last"),
    )
    setup = Setup(
        truth=column,
        models=models,
        positive="x",
        derived=(Derived("percent", ("share",), (column,)),),
        count=column,
        subject=column,
        amount=column,
        grades=((column, ("x", "z")),),
        real_values=((column, "x"),),
        assumed=(Assumption("models", "other", id=column), Assumption("test_rows", column, ("x",))),
    )
    preparation = Preparation(
        stacking=Stacking("other", column), where=(Condition(column, "=", "x"),), missing_codes=((column, "x"),)
    )
    return Settings(
        preparation=preparation,
        setup=setup,
        tree=tree.but(kept=(tree,)),
        group_by=column,
        kept_groups=(column, "other"),
        bands=((column, Bands("auto")),),
    )


def test_a_renamed_column_is_followed_everywhere_and_a_label_of_its_name_is_not():
    assert follow_columns(naming("x"), lambda name: "new" if name == "x" else name) == naming("new")


def test_a_column_that_is_gone_takes_only_what_needs_it():
    tree = TreeSettings("y", ignored=("other",), edits=(Edit((("other", "x"),), None),))
    assert naming("x").without_columns(lambda name: name == "x") == Settings(
        setup=Setup(models=(ModelColumns("other", id="last"),), positive="x"),
        tree=tree.but(kept=(tree,)),
        kept_groups=("other",),
    )


def test_a_tree_goes_with_its_target():
    assert naming("x").without_columns(lambda name: name == "y") == naming("x").but(tree=None)


def test_followed_settings_can_still_be_stored():
    settings = naming("x").without_columns(lambda name: name == "other")
    assert msgspec.json.decode(msgspec.json.encode(settings), type=Settings) == settings


@pytest.mark.parametrize("where", [(), (Condition("y", "!=", "2"),)])
def test_an_order_of_grades_follows_its_column_when_models_are_unstacked(where):
    grades = {"a": ["oak", "oak", "elm", "ash"], "b": ["oak", "elm", "elm", "ash"]}
    rows = [f"{case},{model},{case // 2},{grades[model][case]}" for model in grades for case in range(4)]
    source = Source("a.csv", "\n".join(["id,model,y,tree", *rows]).encode())
    setup = Setup("y", (ModelColumns(score="tree"),), grades=(("tree", ("oak", "elm", "ash")),))
    settings = Settings(preparation=Preparation(stacking=Stacking("model", "id"), where=where), setup=setup)
    analysis = analyse_table(Inputs(source), read_table(source), settings)
    assert [result.metric("auc").value for result in analysis.evaluation.model_results] == [1, 0.875]
    assert analyse(analysis.inputs, analysis.settings, analysis).prepared is analysis.prepared
