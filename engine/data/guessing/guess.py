"""The set-up that a person would choose, or the question that they would ask."""

from dataclasses import dataclass, replace

from engine.data.derived import as_read, with_derived
from engine.data.guessing.agreement import follows
from engine.data.guessing.class_scores import ClassScores
from engine.data.guessing.derivable import listed_scores, logits, one_hot_classes
from engine.data.guessing.direction import with_direction
from engine.data.guessing.models import find_models, is_named_score
from engine.data.guessing.names import Hint
from engine.data.guessing.predictions import evident_predictions, predictions_of
from engine.data.guessing.row_sample import FEW_VALUES, RowSample, SampledColumn
from engine.data.guessing.truth import TruthGuess, choose_truth, likeliest_first
from engine.data.labels import EMPTY_LABEL
from engine.data.table import Table
from engine.findings import Finding, Severity
from engine.settings import Derived, ModelColumns, Setup
from engine.text import Joined, Text

_NOTHING_KNOWN = Setup()
_FEWEST_TO_BE_SUSPECT = 50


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
    judged = set(map(table.find, known.but(count=None, subject=None, amount=None).columns))
    if taken := set(map(table.find, known.columns)) - judged:
        table = replace(table, columns=tuple(column for column in table.columns if column not in taken))
    sample = RowSample(with_derived(table, known.derived), known.labels)
    guess = _guess(sample, known)
    if known.derived:
        return guess
    shapes = one_hot_classes(sample) + list(listed_scores(sample))
    shapes = [shape for shape in shapes if known.truth is None or shape.kind != "one_hot_truth"]
    if shapes and (reshaped := _guess_with(table, known, shapes)):
        guess = reshaped
        sample = RowSample(with_derived(table, guess.setup.derived), known.labels)
    if guess.setup.truth is not None and not known.models:
        raw = list(logits(sample, sample.column(guess.setup.truth).classes))
        if raw and (converted := _guess_with(table, known, [*guess.setup.derived, *raw])):
            return converted
    return guess


def truth_candidates(table: Table, setup: Setup) -> tuple[str, ...]:
    """Every column, the likeliest to hold the true class first."""
    sample = RowSample(table, setup.labels)
    known = setup.but(truth=None, models=tuple(m for m in setup.models if all(map(table.find, m.columns))))
    return _candidates(sample, _find_truth(sample, known), known)


def _guess_with(table: Table, known: Setup, derived: list[Derived]) -> Guess | None:
    """None where the derived columns lead nowhere, as the dummies of a feature do."""
    sample = RowSample(with_derived(as_read(table), tuple(derived)), known.labels)
    guess = _guess(sample, known.but(derived=tuple(derived)))
    setup = guess.setup
    if setup.truth is None or not (setup.models or guess.question):
        return None
    if any(one.kind == "one_hot_truth" for one in derived) and setup.models:
        model, labels = setup.models[0], sample.column(setup.truth).labels
        fits = model.predicted is not None and len(sample.column(model.predicted).labels - labels - {EMPTY_LABEL}) == 0
        return guess if fits or model.class_scores or (model.score and len(labels) == 2) else None
    return guess


def _guess(sample: RowSample, known: Setup) -> Guess:
    choice = _find_truth(sample, known)
    truth = choice.truth
    models, numbered = (known.models, None) if known.models else _first_model(sample, choice)
    ordered = [column.name for name, _ in known.grades if (column := sample.table.find(name))]
    if ordered and not known.models:  # whoever orders a column's grades means it as the score
        models, numbered = (ModelColumns(score=ordered[0]),), None
    setup = known.but(models=models)
    if truth is None:
        return Guess(setup, _ask_for_truth(sample, choice, setup) if models or choice.rivals else None)
    setup = setup.but(truth=known.truth or truth.name)
    findings: tuple[Finding, ...] = (_close_call(truth, choice),) if choice.rivals else ()
    findings += (_may_be_a_check(truth),) if choice.may_be_a_check else ()
    if not known.truth and truth.says.truth < Hint.CLEAR and (score := _settled_by(sample, truth, models)):
        findings += (_may_be_the_answer(truth, score),)
    guess = Guess(setup, None, findings)
    if numbered:
        return _with_numbered_scores(guess, truth, numbered)
    if models and not known.models:
        setup, turned = with_direction(sample, truth, setup)
        return Guess(setup, None, findings + turned)
    return guess


def _settled_by(sample: RowSample, truth: SampledColumn, models: tuple[ModelColumns, ...]) -> str | None:
    """A lone score that gives the supposed truth in every row, as it would give the model's own answers."""
    score = models[0].score if models and models[0].predicted is None else None
    is_exact = score and len(sample.rows) >= _FEWEST_TO_BE_SUSPECT and follows(truth, sample.column(score)) == 1
    return score if is_exact else None


def _with_numbered_scores(guess: Guess, truth: SampledColumn, numbered: ClassScores) -> Guess:
    names = [column.name for column in numbered.columns.values()]
    scores = guess.setup.models[0].class_scores if guess.setup.models else ()
    if [name for _, name in scores] != names:
        question = Text(
            "{scores:q} hold one score a class, but nothing says which belongs to which of {classes:q}. "
            "Choose the score of each class.",
            scores=names,
            classes=truth.classes,
        )
        return Guess(guess.setup.but(models=()), question)
    text = Text(
        "{scores:q} do not name their classes, and were taken in sorted order: {classes:q}. "
        "Change them if the model numbered its classes otherwise.",
        scores=names,
        classes=[label for label, _ in scores],
    )
    return replace(guess, findings=(*guess.findings, Finding("scores_numbered", Severity.WARNING, text)))


def _find_truth(sample: RowSample, known: Setup) -> TruthGuess:
    if known.truth is not None:
        return TruthGuess(sample.column(known.truth))
    if known.models:
        predictions = [sample.column(model.predicted) for model in known.models if model.predicted is not None]
        scores = [sample.column(name) for model in known.models for name in model.score_columns]
        return choose_truth(sample, predictions, scores)
    scores = [column for column in sample.number_columns if is_named_score(column)]
    return choose_truth(sample, evident_predictions(sample), scores)


def _first_model(sample: RowSample, choice: TruthGuess) -> tuple[tuple[ModelColumns, ...], ClassScores | None]:
    truth = choice.truth
    predictions = predictions_of(sample, truth) if truth else evident_predictions(sample)
    models = find_models(sample, truth, predictions)
    if models.evident:
        return (models.evident[0],), models.numbered
    marker = _only_marker(sample, truth, models.markers) if truth else None
    return (ModelColumns(score=marker.name),) if marker else (), models.numbered


def _only_marker(sample: RowSample, truth: SampledColumn, markers: list[SampledColumn]) -> SampledColumn | None:
    """With nothing else to judge, a column of numbers is a score, unless the table is one of features."""
    if not markers or len(truth.labels) > 2:
        return None
    ratings = [column for column in markers if column.says.names_a_rating]
    if ratings and truth.says.names_a_default:  # whether a credit score foresees default is the very question
        return min(ratings, key=lambda column: column.place)
    first = markers[0]
    is_expected = truth.says.truth == Hint.CLEAR or sample.width == 2
    all_alike = all(column.says.score for column in markers)
    return first if is_expected or all_alike or (len(markers) == 1 and first.is_probability) else None


def _candidates(sample: RowSample, choice: TruthGuess, setup: Setup) -> tuple[str, ...]:
    few = [c for c in sample.label_columns if 1 < len(c.labels) <= FEW_VALUES and c.name not in setup.columns]
    few = [column for column in few if column.says.prediction < Hint.CLEAR]
    likely = (*filter(None, [choice.truth]), *choice.rivals, *likeliest_first(few))
    return tuple(dict.fromkeys((*(column.name for column in likely), *sample.table.names)))


def _ask_for_truth(sample: RowSample, choice: TruthGuess, setup: Setup) -> Text:
    table = sample.table
    is_named = any(column.says.truth for column in choice.rivals)
    or_add_it = None if is_named else Text("If the file has only the model's answers, add the right ones to it.")
    if len(choice.rivals) > 1:
        text = Text(
            "Choose the column of {file} that holds the true class. The candidates are {names:q}.",
            file=table.name,
            names=[column.name for column in choice.rivals],
        )
        return Joined(text, or_add_it)
    if choice.rivals:
        text = Text(
            "Choose the column of {file} that holds the true class. The only candidate is {name:q}.",
            file=table.name,
            name=choice.rivals[0].name,
        )
        return Joined(text, or_add_it)
    return Text(
        "No column of {file} seems to hold the true class, which a model is judged against. "
        "Choose it among {names:q}, or add it to the file.",
        file=table.name,
        names=_candidates(sample, choice, setup),
    )


def _close_call(truth: SampledColumn, choice: TruthGuess) -> Finding:
    text = Text(
        "{name:q} was taken as the true class, but the predictions also resemble {others:q}. "
        "Change the true class if the guess is wrong.",
        name=truth.name,
        others=[column.name for column in choice.rivals],
    )
    return Finding("truth_guessed", Severity.NOTE, text)


def _may_be_a_check(truth: SampledColumn) -> Finding:
    text = Text(
        "{name:q} was taken as the true class. If it says whether each answer was right, these numbers mean nothing.",
        name=truth.name,
    )
    return Finding("truth_guessed", Severity.WARNING, text)


def _may_be_the_answer(truth: SampledColumn, score: str) -> Finding:
    text = Text(
        "{name:q} was taken as the true class, but one cut-off on {score:q} gives it in every row. "
        "If it is the model's own answer, these numbers mean nothing.",
        name=truth.name,
        score=score,
    )
    return Finding("truth_guessed", Severity.WARNING, text)
