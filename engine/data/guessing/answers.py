"""Builds the answers that are offered when the program cannot tell which column is which, and asks the user.

Each answer is a `Setup`: which column is the true class, and which are each model's predictions and scores. The window
shows it as a button that changes the settings, and the command line as options such as `--truth y --score p`.
"""

import re
from functools import partial

from engine.base.findings import Answer
from engine.base.text import Text
from engine.settings import Settings, Setup


def answer_with_setup(label: Text, setup: Setup) -> Answer:
    """Return the answer that gives the columns their parts in this set-up, and leaves all else as it is."""
    return Answer(label, partial(_with_columns, setup), options_for(setup))


def options_for(setup: Setup) -> str:
    """Return the options that choose the set-up's columns, as they would be typed."""
    words = [] if setup.truth is None else ["--truth", setup.truth]
    for model in setup.models:
        if model.predicted is not None:
            words += ["--predicted", model.predicted]
        if model.score is not None:
            words += ["--confidence" if model.is_confidence else "--score", model.score]
        if model.score is not None and model.lower_is_positive:
            words += ["--reverse", model.score]
        for label, column in model.class_scores:
            words += ["--class-score", f"{label}={column}"]
    if setup.positive is not None:
        words += ["--positive", setup.positive]
    return " ".join(map(as_typed, words))


def as_typed(word: str) -> str:
    """Put the word in double quotes, which every shell takes, unless it needs none."""
    return word if re.fullmatch(r"[\w.=-]+", word) else f'"{word}"'


def looking_for(label: str, settings: Settings) -> Settings:
    """Return the settings with this as the positive class."""
    return settings.but(setup=settings.setup.but(positive=label))


def _with_columns(setup: Setup, settings: Settings) -> Settings:
    """Return the settings with the true column, the models and the derived columns of this set-up."""
    before = settings.setup
    chosen = before.but(
        truth=setup.truth,
        models=setup.models,
        positive=setup.positive or before.positive,
        derived=setup.derived,
    )
    return settings.but(setup=chosen)
