"""The set-up that a person would choose, or the question that they would ask."""

from dataclasses import dataclass

from engine.data.guessing.models import find_models, is_named_score
from engine.data.guessing.names import Hint
from engine.data.guessing.predictions import evident_predictions, predictions_of
from engine.data.guessing.row_sample import RowSample, SampledColumn
from engine.data.guessing.truth import TruthGuess, choose_truth
from engine.data.table import Table
from engine.findings import Finding, Severity
from engine.settings import ModelColumns, Setup
from engine.text import Text

_NOTHING_KNOWN = Setup()


@dataclass(frozen=True)
class Guess:
    """With no model and no question, the file is a plain table that a tree could learn from."""

    setup: Setup
    question: Text | None = None
    findings: tuple[Finding, ...] = ()


def guess_setup(table: Table, known: Setup = _NOTHING_KNOWN) -> Guess:
    """Keeps whatever `known` fixes. The guess holds one model; `other_models` gives the rest."""
    if known.truth is not None and known.models:
        return Guess(known)
    sample = RowSample(table, known.labels)
    choice = _find_truth(sample, known)
    models = known.models or _first_model(sample, choice)
    if choice.truth is None:
        question = _ask_for_truth(table, choice) if models or choice.rivals else None
        return Guess(known.but(models=models), question)
    findings = (_close_call(choice.truth, choice),) if choice.rivals else ()
    return Guess(known.but(truth=known.truth or choice.truth.name, models=models), None, findings)


def _find_truth(sample: RowSample, known: Setup) -> TruthGuess:
    if known.truth is not None:
        return TruthGuess(sample.column(known.truth))
    if known.models:
        predictions = [sample.column(model.predicted) for model in known.models if model.predicted is not None]
        scores = [sample.column(name) for model in known.models for name in model.score_columns]
        return choose_truth(sample, predictions, scores)
    scores = [column for column in sample.number_columns if is_named_score(column)]
    return choose_truth(sample, evident_predictions(sample), scores)


def _first_model(sample: RowSample, choice: TruthGuess) -> tuple[ModelColumns, ...]:
    truth = choice.truth
    predictions = predictions_of(sample, truth) if truth else evident_predictions(sample)
    models = find_models(sample, truth, predictions)
    if models.evident:
        return (models.evident[0],)
    marker = _only_marker(sample, truth, models.markers) if truth else None
    return (ModelColumns(score=marker.name),) if marker else ()


def _only_marker(sample: RowSample, truth: SampledColumn, markers: list[SampledColumn]) -> SampledColumn | None:
    """With nothing else to judge, a column of numbers is a score, unless the table is one of features."""
    if not markers or len(truth.labels) > 2:
        return None
    first = markers[0]
    is_expected = truth.says.truth == Hint.CLEAR or sample.width == 2
    all_alike = all(column.says.score for column in markers)
    return first if is_expected or all_alike or (len(markers) == 1 and first.is_probability) else None


def _ask_for_truth(table: Table, choice: TruthGuess) -> Text:
    if len(choice.rivals) > 1:
        return Text(
            "Choose the column of {file} that holds the true class. The candidates are {names:q}.",
            file=table.name,
            names=[column.name for column in choice.rivals],
        )
    if choice.rivals:
        return Text(
            "Choose the column of {file} that holds the true class. The only candidate is {name:q}.",
            file=table.name,
            name=choice.rivals[0].name,
        )
    return Text(
        "No column of {file} seems to hold the true class, which a model is judged against. "
        "Choose it among {names:q}, or add it to the file.",
        file=table.name,
        names=table.names,
    )


def _close_call(truth: SampledColumn, choice: TruthGuess) -> Finding:
    text = Text(
        "{name:q} was taken as the true class, but the predictions also resemble {others:q}. "
        "Change the true class if the guess is wrong.",
        name=truth.name,
        others=[column.name for column in choice.rivals],
    )
    return Finding("truth_guessed", Severity.NOTE, text)
