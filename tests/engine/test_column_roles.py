import random

import pytest

from engine.base.problems import Problem
from engine.data.table import Table
from engine.settings import ModelColumns, Settings, Setup
from engine.workflow.column_roles import CASE_ROLES, roles_in, with_role

CLASSES = ("cat", "dog", "fox")
TABLE = Table.of(
    {
        "truth": [CLASSES[n % 3] for n in range(30)],
        "answer": [CLASSES[n % 3 if n % 5 else 0] for n in range(30)],
        **{f"p_{name}": [0.8 if CLASSES[n % 3] == name else 0.1 for n in range(30)] for name in CLASSES},
        "age": [20.5 + n for n in range(30)],
        "size": [0.25 * (n % 7) for n in range(30)],
        "sick": [n % 2 for n in range(30)],
    }
)
BY_NAME = tuple((name, f"p_{name}") for name in CLASSES)


def given(*steps):
    settings = Settings()
    for names, role in steps:
        settings = with_role(TABLE, settings, names.split(), role)
    return settings.setup


@pytest.mark.parametrize("order", [1, -1])
def test_one_probability_brings_its_set_whichever_is_picked_first(order):
    setup = given(*[("truth", "truth"), ("p_dog", "score")][::order])
    assert setup.models[0].class_scores == BY_NAME


def test_the_true_and_the_predicted_column_change_places():
    for step in (("answer", "truth"), ("truth", "predicted")):
        setup = given(("truth", "truth"), ("answer", "predicted"), step)
        assert (setup.truth, setup.models[0].predicted) == ("answer", "truth")


def test_several_markers_become_models_with_two_classes_and_are_refused_with_three():
    assert [model.score for model in given(("sick", "truth"), ("age size", "score")).models] == ["age", "size"]
    with pytest.raises(Problem, match="2 columns are selected, but “truth” has 3 classes"):
        given(("truth", "truth"), ("age size", "score"))


def test_a_model_s_only_column_changes_its_role_and_the_rival_stays():
    models = (ModelColumns("answer"), ModelColumns(score="age"))
    settings = with_role(TABLE, Settings(setup=Setup("sick", models)), ["answer"], "score")
    assert [(model.predicted, model.score) for model in settings.setup.models] == [(None, "answer"), (None, "age")]


def test_a_column_gets_the_role_that_was_asked_for_and_never_two():
    draw, settings = random.Random(0), Settings()
    for _ in range(300):
        name, role = draw.choice(TABLE.names), draw.choice(["truth", "predicted", "score", "count", "subject", None])
        settings = with_role(TABLE, settings, [name], role)
        setup = settings.setup
        own = roles_in(setup).get(name)
        assert (own and own.role) == role
        of_models = (column for model in setup.models for column in model.columns)
        used = [*filter(None, (setup.truth, *(getattr(setup, one) for one in CASE_ROLES), *of_models))]
        assert len(used) == len(set(used))
