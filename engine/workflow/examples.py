"""The example data sets that the welcome page offers. `example_settings` has what some open with.

Several are exercises from a Portuguese-language course on model evaluation, whose column names they keep.
"""

from dataclasses import dataclass
from pathlib import Path

import resources
from engine.base.text import Text


@dataclass(frozen=True)
class Example:
    """An example's files, and what the welcome page says of it."""

    key: str
    title: Text
    about: Text
    credit: Text
    file: Text | str | None  # a Text where each language has a file of its own; None for typed matrices
    test_file: str | None = None
    for_tree: bool = False  # it is for growing a decision tree

    @property
    def is_exercise(self) -> bool:
        return self.for_tree or self.file is None


def example_path(file: Text | str) -> Path:
    """Return the path of an example's file, in the current language if each has its own."""
    return resources.FOLDER / "examples" / str(file)


_SLIDES = Text("From the slides on model evaluation by André Salvaro Furtado and Vania Bogorny.")
# The information gains that the course prints, and the note that is shown where Gabarito's differ from them.
ROUNDED_GAINS = Text("The course prints each gain 0.001 lower, from rounding.")
COURSE_GAINS = {"montante": 0.246, "idade": 0.049, "salário": 0.151, "conta": 0.047}  # at the root of the loans' tree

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
    ),
    Example(
        "credit",
        Text("Credit score (invented)"),
        Text("Credit: six months of loans, and a vendor's score"),
        Text("These loans are invented, and a higher score is a better payer. Press F1, and follow “How to: credit”."),
        Text("invented_credit.csv"),
    ),
    Example(
        "m1_m2",
        Text("M1 against M2"),
        Text("Two typed matrices: the more accurate costs more"),
        _SLIDES,
        None,
    ),
    Example(
        "loans",
        Text("Loans"),
        Text("14 loans to grow a tree on, with a test file of 7"),
        _SLIDES,
        "emprestimo.csv",
        test_file="emprestimo_teste.csv",
        for_tree=True,
    ),
    Example(
        "payers",
        Text("Bad payers"),
        Text("A tree exercise with two classes"),
        _SLIDES,
        "mau_pagador.csv",
        for_tree=True,
    ),
    Example(
        "lenses",
        Text("Contact lenses"),
        Text("A tree exercise with three classes"),
        _SLIDES,
        "lentes.csv",
        for_tree=True,
    ),
    Example(
        "plane",
        Text("Two numbers (invented)"),
        Text("Points on a plane, and the regions that a tree cuts"),
        Text("These points are invented. See the tree's cuts under Regions."),
        "invented_plane.csv",
        for_tree=True,
    ),
)
