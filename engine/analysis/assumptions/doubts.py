"""These questions are asked where rows may have to be set apart, and the table leaves it in doubt.

Each answer has its button's label, its change to the settings, and the option that gives it on the command line.
"""

from collections.abc import Sequence
from functools import partial

from engine.analysis.assumptions.edits import assuming, assumption_about, forgetting, recording, undoing
from engine.base.findings import Answer, Doubt
from engine.base.text import Text
from engine.data.preparing.mixed import StackedModels, TrainingRows
from engine.settings import Condition, Settings
from engine.settings.setup import Assumption

_MOST_MODELS_OFFERED = 8  # each takes a button


def training_doubt(found: TrainingRows) -> Doubt:
    """Return the question about a column that may or may not mark training rows."""
    made = assumption_about(found)
    text = Text(
        "Column {column:q} holds {training:q} and {test:q}. Does it mark the rows that the model learned from? "
        "A model does better on those, so they should not be judged.",
        column=found.column,
        training=found.training,
        test=found.held_out,
    )
    option = " ".join(f'--where "{found.column}!={value}"' for value in made.left_out)
    answers = (
        Answer(Text("Leave out the training rows"), partial(assuming, made), option),
        Answer(Text("Judge every row"), partial(recording, made), "--as-is"),
    )
    return Doubt(text, answers)


def learning_doubt(made: Assumption, file: str) -> Doubt:
    """Return the question for a new model, whose training rows were left out for the sake of the file's models."""

    def from_all_rows(settings: Settings) -> Settings:
        return undoing(made, settings.but(setup=settings.setup.but(models=())))

    text = Text(
        "Rows with {training:q} in {column:q} were left out, since the file's model learned from them. "
        "Which rows should the new model learn from?",
        column=made.column,
        training=made.left_out,
    )
    answers = (
        Answer(Text("All rows, without the file's model"), from_all_rows, f'learn "{file}"'),
        Answer(Text("Only the test rows, beside it"), partial(forgetting, made), "--as-is"),
    )
    return Doubt(text, answers)


def stacking_doubt(found: StackedModels) -> Doubt:
    """Return the question about a column that may name several models, whose rows stand one under another."""
    if found.id:
        text = Text(
            "Column {column:q} may name several models ({names:q}), each with one row for each value of {id:q}. "
            "Which rows should be judged?",
            column=found.column,
            names=found.models,
            id=found.id,
        )
    else:
        text = Text(
            "Column {column:q} names several models ({names:q}), and no id pairs their rows, so they cannot be "
            "compared case by case. Which rows should be judged?",
            column=found.column,
            names=found.models,
        )
    pooled = Answer(Text("All rows, as one model"), partial(recording, assumption_about(found)), "--as-is")
    return Doubt(text, (*ways_to_unpool(found), pooled))


def ways_to_unpool(found: StackedModels) -> list[Answer]:
    """Return the answers that keep stacked models apart: to compare them, or to keep only one."""
    answers = []
    if found.id:
        option = f'--models-in "{found.column}" --id "{found.id}"'
        answers.append(Answer(Text("Compare them as models"), partial(assuming, assumption_about(found)), option))
    for model in found.models[:_MOST_MODELS_OFFERED]:
        label = Text("Keep only {label:q}", label=model)
        answers.append(Answer(label, partial(_keeping, found.column, (model,)), f'--where "{found.column}={model}"'))
    return answers


def _keeping(column: str, values: Sequence[str], settings: Settings) -> Settings:
    conditions = tuple(Condition(column, "=", value) for value in values)
    return settings.but(preparation=settings.preparation.narrowed(conditions))
