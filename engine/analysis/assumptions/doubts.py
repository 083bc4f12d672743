"""These questions are asked where rows may have to be set apart, and the table leaves it in doubt.

Each answer has its button's label, its change to the settings, and the option that gives it on the command line.

Rows are set apart when a column such as split = train, test marks those that a model learned from, or a column such as
model = A, B shows that several models' predictions are stacked. Among the changes, `assuming` applies an assumption,
`recording` declines it for good, `undoing` stops applying it, and `forgetting` drops its record.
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


def training_doubt(split: TrainingRows) -> Doubt:
    """Return the question about a column that may or may not mark training rows."""
    assumption = assumption_about(split)
    text = Text(
        "Column {column:q} holds {training:q} and {test:q}. Does it mark the rows that the model learned from? "
        "A model does better on those, so they should not be judged.",
        column=split.column,
        training=split.training,
        test=split.held_out,
    )
    option = " ".join(f'--where "{split.column}!={value}"' for value in assumption.left_out)
    answers = (
        Answer(Text("Leave out the training rows"), partial(assuming, assumption), option),
        Answer(Text("Judge every row"), partial(recording, assumption), "--as-is"),
    )
    return Doubt(text, answers)


def learning_doubt(assumption: Assumption, file: str) -> Doubt:
    """Return the question for a new model, whose training rows were left out for the sake of the file's models."""

    def from_all_rows(settings: Settings) -> Settings:
        return undoing(assumption, settings.but(setup=settings.setup.but(models=())))

    text = Text(
        "Rows with {training:q} in {column:q} were left out, since the file's model learned from them. "
        "Which rows should the new model learn from?",
        column=assumption.column,
        training=assumption.left_out,
    )
    answers = (
        Answer(Text("All rows, without the file's model"), from_all_rows, f'learn "{file}"'),
        Answer(Text("Only the test rows, beside it"), partial(forgetting, assumption), "--as-is"),
    )
    return Doubt(text, answers)


def stacking_doubt(stacked: StackedModels) -> Doubt:
    """Return the question about a column that may name several models, whose rows stand one under another."""
    if stacked.id:
        text = Text(
            "Column {column:q} may name several models ({names:q}), each with one row for each value of {id:q}. "
            "Which rows should be judged?",
            column=stacked.column,
            names=stacked.models,
            id=stacked.id,
        )
    else:
        text = Text(
            "Column {column:q} names several models ({names:q}), and no id pairs their rows, so they cannot be "
            "compared case by case. Which rows should be judged?",
            column=stacked.column,
            names=stacked.models,
        )
    pooled = Answer(Text("All rows, as one model"), partial(recording, assumption_about(stacked)), "--as-is")
    return Doubt(text, (*ways_to_unpool(stacked), pooled))


def ways_to_unpool(stacked: StackedModels) -> list[Answer]:
    """Return the answers that keep stacked models apart: to compare them, or to keep only one."""
    answers = []
    if stacked.id:
        option = f'--models-in "{stacked.column}" --id "{stacked.id}"'
        answers.append(Answer(Text("Compare them as models"), partial(assuming, assumption_about(stacked)), option))
    for model in stacked.models[:_MOST_MODELS_OFFERED]:
        label = Text("Keep only {label:q}", label=model)
        answers.append(
            Answer(label, partial(_keeping, stacked.column, (model,)), f'--where "{stacked.column}={model}"')
        )
    return answers


def _keeping(column: str, values: Sequence[str], settings: Settings) -> Settings:
    conditions = tuple(Condition(column, "=", value) for value in values)
    return settings.but(preparation=settings.preparation.narrowed(conditions))
