"""Ask which true class each predicted label means, where a model uses other words, such as Approved and Refused.

If the true classes are good and bad, no prediction would ever match until the user says "Approved = good, Refused =
bad". Each answer to the question renames the model's labels in that way.

`Labels` covers the true column (at place 0) and the predicted ones. A label's code is its index in `names`, or -1 for a
missing cell. `spelling_codes[place]` has a code for each different cell text, and `codes(place)` one for each row.
"""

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

    Two labels beside two other true classes can be paired in two ways. The one that agrees with more rows comes first.
    In any other case no answers are offered, and the question only leads to editing the labels.
    """
    true_codes = _codes_used(labels, 0)
    predicted_codes = _codes_used(labels, place)
    if len(true_codes) != 2 or len(predicted_codes) != 2 or set(true_codes) & set(predicted_codes):
        return Question(text, "labels")
    truth = labels.codes()
    predicted = labels.codes(place)

    def agreeing_rows(meanings: dict[int, int]) -> int:
        return sum(int(((predicted == label) & (truth == meant)).sum()) for label, meant in meanings.items())

    pairings = [dict(zip(predicted_codes, order, strict=True)) for order in (true_codes, true_codes[::-1])]
    pairings.sort(key=agreeing_rows, reverse=True)
    return Doubt(text, [_answer(labels, place, meanings) for meanings in pairings], "labels")


def _codes_used(labels: Labels, place: int) -> list[int]:
    """Return the codes of the labels that one column holds, in ascending order."""
    codes = labels.spelling_codes[place]
    return list(np.unique(codes[codes >= 0]).tolist())


def _answer(labels: Labels, place: int, meanings: dict[int, int]) -> Answer:
    """Return the answer that applies `meanings`, which gives the true class's code for each predicted label's code."""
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
