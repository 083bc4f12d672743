"""The settings with which some of the examples open, by each example's key. The others are guessed, as any file is.

They stand apart from `examples`, which the start page lists before the settings' modules are loaded.
"""

from engine.settings import Costs, ModelColumns, Settings, Setup, TreeSettings, TypedMatrices
from engine.settings.tree import Attempt, Edit, Step

_M1_AND_M2 = TypedMatrices(("Sim", "Não"), (("M1", ((150, 40), (60, 250))), ("M2", ((250, 45), (5, 200)))))


def _exercise(target: str, *edits: tuple[tuple[Step, ...], str | None]) -> Settings:
    """Return the settings for the tree that an exercise gives, unsolved, with the tree that ID3 grows for comparison.

    Each edit is (the path to a node as (column, value) steps, the column to split on there or None for a leaf).
    """
    given_tree = TreeSettings(target, edits=tuple(Edit(*edit) for edit in edits), attempt=Attempt())
    return Settings(tree=given_tree.keeping_other(TreeSettings(target)))


_RENTS = (("casa_própria", "não"),)  # the path to those who own no home
_TEARS = (("lágrimas", "normal"),)  # the path to those with normal tear production

EXAMPLE_SETTINGS = {
    "sepsis": Settings(field="laboratory"),
    "credit": Settings(setup=Setup(models=(ModelColumns(score="score", lower_is_positive=True),)), field="credit"),
    "m1_m2": Settings(
        typed=_M1_AND_M2,
        setup=Setup(positive="Sim"),
        costs=Costs((("Sim", "Sim", -1.0), ("Sim", "Não", 100.0), ("Não", "Sim", 1.0))),
    ),
    "loans": Settings(tree=TreeSettings("empréstimo", validation="test")),
    "payers": _exercise(
        "mau_pagador",
        ((), "casa_própria"),
        (_RENTS, "estado_civil"),
        ((*_RENTS, ("estado_civil", "solteiro")), None),
    ),
    "lenses": _exercise(
        "LENTES",
        ((), "lágrimas"),
        (_TEARS, "astigmatismo"),
        ((*_TEARS, ("astigmatismo", "sim")), None),
        ((*_TEARS, ("astigmatismo", "não")), "prescrição"),
    ),
    "plane": Settings(tree=TreeSettings("class")),
}
