"""Ask which true class each predicted label means, where a model uses other words, such as Approved and Refused."""

from functools import partial

import numpy as np

from engine.base.findings import Answer, Doubt
from engine.base.problems import Question
from engine.base.text import Joined, Text, shorten
from engine.data.guessing.answers import as_typed
from engine.data.labels import Labels
from engine.settings import Settings

_LONGEST_LABEL = 16


def pairing_question(text: Text, labels: Labels, place: int) -> Question:
    """Ask what the labels of the column at `place` mean.

    Two labels beside two true classes can be paired in two ways. The one that agrees with more rows comes first.
    """
    true, own = (np.unique(codes[codes >= 0]).tolist() for codes in (labels.spelling_codes[at] for at in (0, place)))
    if len(true) != 2 or len(own) != 2 or set(true) & set(own):
        return Question(text, "labels")
    truth = labels.codes()
    answers = labels.codes(place)

    def agreeing(classes: list[int]) -> int:
        return sum(
            int(((answers == label) & (truth == meant)).sum()) for label, meant in zip(own, classes, strict=True)
        )

    orders = sorted((true, true[::-1]), key=agreeing, reverse=True)
    return Doubt(text, [_answer(labels, place, dict(zip(own, order, strict=True))) for order in orders], "labels")


def _answer(labels: Labels, place: int, meanings: dict[int, int]) -> Answer:
    """Return the answer that reads each of a column's labels as a true class."""
    names = labels.names
    spellings = zip(labels.columns[place].spellings.values, labels.spelling_codes[place].tolist(), strict=True)
    renames = tuple((spelling, names[meanings[code]]) for spelling, code in spellings if code in meanings)
    pairs = (
        f"{shorten(names[label], _LONGEST_LABEL)} = {shorten(names[meant], _LONGEST_LABEL)}"
        for label, meant in meanings.items()
    )
    options = " ".join(f"--map {as_typed('='.join(rename))}" for rename in renames)
    return Answer(Joined(*pairs, between=",  "), partial(_with_renames, renames), options)


def _with_renames(renames: tuple[tuple[str, str], ...], settings: Settings) -> Settings:
    rules = settings.setup.labels
    return settings.with_labels(rules.but(renames=tuple((dict(rules.renames) | dict(renames)).items())))
