"""The example data sets that the welcome page offers, each with the settings that it opens with.

Several are exercises from a Portuguese-language course on model evaluation, whose column names they keep.
"""

from dataclasses import dataclass
from pathlib import Path

import resources
from engine.base.text import Text
from engine.settings import Costs, ModelColumns, Settings, Setup, TreeSettings, TypedMatrices
from engine.settings.tree import Attempt, Edit, Step


@dataclass(frozen=True)
class Example:
    """An example's files and settings, and what the welcome page says of it."""

    key: str
    title: Text
    about: Text
    credit: Text
    file: Text | str | None  # a Text where each language has a file of its own
    settings: Settings = Settings()
    test_file: str | None = None
    for_tree: bool = False  # it is for growing a decision tree

    @property
    def is_exercise(self) -> bool:
        return self.for_tree or self.settings.typed is not None


def example_path(file: Text | str) -> Path:
    """Return the path of an example's file, in the current language if each has its own."""
    return resources.FOLDER / "examples" / str(file)


_SLIDES = Text("From the slides on model evaluation by André Salvaro Furtado and Vania Bogorny.")
# The information gains that the course prints, and the note that is shown where Gabarito's differ from them.
ROUNDED_GAINS = Text("The course prints each gain 0.001 lower, from rounding.")
COURSE_GAINS = {"montante": 0.246, "idade": 0.049, "salário": 0.151, "conta": 0.047}  # at the root of the loans' tree
_M1_AND_M2 = TypedMatrices(("Sim", "Não"), (("M1", ((150, 40), (60, 250))), ("M2", ((250, 45), (5, 200)))))


def _exercise(target: str, *edits: tuple[tuple[Step, ...], str | None]) -> Settings:
    """Return the settings for the tree that an exercise gives, unsolved, with the tree that ID3 grows for comparison.

    Each edit is (the path to a node as (column, value) steps, the column to split on there or None for a leaf).
    """
    given_tree = TreeSettings(target, edits=tuple(Edit(*edit) for edit in edits), attempt=Attempt())
    return Settings(tree=given_tree.keeping_other(TreeSettings(target)))


_RENTS = (("casa_própria", "não"),)  # the path to those who own no home
_TEARS = (("lágrimas", "normal"),)  # the path to those with normal tear production

EXAMPLES = (
    Example(
        "rain",
        Text("Rain forecast"),
        Text("100 days, and a first look at the confusion matrix"),
        Text("The counts are from Diego Mariano, “Métricas de avaliação em machine learning” (BIOINFO)."),
        Text("rain.csv"),
    ),
    Example(
        "rare",
        Text("9,990 against 10"),
        Text("Why 99.9% accuracy can be worthless"),
        _SLIDES,
        Text("rare_class.csv"),
    ),
    Example(
        "biopsies",
        Text("Biopsies (invented)"),
        Text("502 rows, a prediction and two scores"),
        Text("These biopsies are invented. They describe no real patient or test."),
        Text("invented_biopsies.csv"),
    ),
    Example(
        "sepsis",
        Text("Sepsis (invented)"),
        Text("Laboratory: markers, a rapid test and a risk model"),
        Text("These patients and tests are invented. Press F1, and follow “How to: the laboratory”."),
        Text("invented_sepsis.csv"),
        Settings(field="laboratory"),
    ),
    Example(
        "credit",
        Text("Credit score (invented)"),
        Text("Credit: six months of loans, and a vendor's score"),
        Text("These loans are invented, and a higher score is a better payer. Press F1, and follow “How to: credit”."),
        Text("invented_credit.csv"),
        Settings(setup=Setup(models=(ModelColumns(score="score", lower_is_positive=True),)), field="credit"),
    ),
    Example(
        "m1_m2",
        Text("M1 against M2"),
        Text("Two typed matrices: the more accurate costs more"),
        _SLIDES,
        None,
        Settings(
            typed=_M1_AND_M2,
            setup=Setup(positive="Sim"),
            costs=Costs((("Sim", "Sim", -1.0), ("Sim", "Não", 100.0), ("Não", "Sim", 1.0))),
        ),
    ),
    Example(
        "loans",
        Text("Loans"),
        Text("14 loans to grow a tree on, with a test file of 7"),
        _SLIDES,
        "emprestimo.csv",
        Settings(tree=TreeSettings("empréstimo", validation="test")),
        test_file="emprestimo_teste.csv",
        for_tree=True,
    ),
    Example(
        "payers",
        Text("Bad payers"),
        Text("A tree exercise with two classes"),
        _SLIDES,
        "mau_pagador.csv",
        _exercise(
            "mau_pagador",
            ((), "casa_própria"),
            (_RENTS, "estado_civil"),
            ((*_RENTS, ("estado_civil", "solteiro")), None),
        ),
        for_tree=True,
    ),
    Example(
        "lenses",
        Text("Contact lenses"),
        Text("A tree exercise with three classes"),
        _SLIDES,
        "lentes.csv",
        _exercise(
            "LENTES",
            ((), "lágrimas"),
            (_TEARS, "astigmatismo"),
            ((*_TEARS, ("astigmatismo", "sim")), None),
            ((*_TEARS, ("astigmatismo", "não")), "prescrição"),
        ),
        for_tree=True,
    ),
    Example(
        "plane",
        Text("Two numbers (invented)"),
        Text("Points on a plane, and the regions that a tree cuts"),
        Text("These points are invented. See the tree's cuts under Regions."),
        "invented_plane.csv",
        Settings(tree=TreeSettings("class")),
        for_tree=True,
    ),
)
