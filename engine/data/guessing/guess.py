"""Guess a table's set-up: which column holds the true class, and which hold a model's predictions and scores.

Names and sampled cells give the likeliest set-up, which `check_guess` then tests against the rows. Where it fails, or
no true column stands out, the result is a question for the user. `known` is always what the user has already chosen.

Terms used here:

- A model is the columns of one classifier or test: its predicted class, its scores, or both.
- An evident model is one that the names or the cells plainly show. A marker is any other column of numbers.
- A confidence is the probability of whichever class was predicted.
- Derived columns are computed from the file's own: a class from one-hot columns, or scores from lists or logits.
- Rivals are the columns that could also be the true class.
- `name_hints` rate how strongly a column's name suggests each role, up to `Hint.CLEAR`.

`setup.but(field=value)` returns a copy with that field changed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.base.findings import Doubt, Finding, Remedy, Severity
from engine.base.problems import Question
from engine.base.text import Joined, Text
from engine.data.derived import as_read, with_derived
from engine.data.guessing.answers import answer_with_setup, options_for
from engine.data.guessing.check import check_guess
from engine.data.guessing.derivable import listed_scores, one_hot_classes, softmax_of_logits
from engine.data.guessing.direction import with_direction
from engine.data.guessing.models import FoundModels, find_models, is_named_score
from engine.data.guessing.names import Hint
from engine.data.guessing.predictions import evident_predictions, predictions_of
from engine.data.guessing.proposal import Proposal
from engine.data.guessing.row_sample import FEW_VALUES, RowSample, SampledColumn
from engine.data.guessing.truth import TruthGuess, choose_truth, likeliest_first
from engine.data.labels import EMPTY_LABEL
from engine.data.table import Table, name_key
from engine.settings import Derived, ModelColumns, Setup

_NOTHING_KNOWN = Setup()
_MOST_OFFERED = 4


@dataclass(frozen=True)
class Guess:
    """A guessed set-up, or the question that stands in its way.

    With no model and no question, the file is a plain table that a tree could learn from.
    """

    setup: Setup
    question: Question | None = None
    findings: tuple[Finding, ...] = ()
    doubted: Setup | None = None  # the likeliest set-up, where it failed the check


def guess_setup(table: Table, known: Setup = _NOTHING_KNOWN) -> Guess:
    """Guess whatever `known` does not fix. The guess holds one model, and `other_models` gives the rest.

    There are up to three attempts: with the file's own columns, with one-hot columns and lists converted, and with
    logits turned into probabilities as well. A later attempt is kept only if it finds a true class and a model.
    """
    if known.truth is not None and known.models:
        return Guess(known)
    # Columns that the user chose only as the count, the subject or the amount are hidden from the guess.
    in_other_roles = set(map(table.find, known.but(count=None, subject=None, amount=None).columns))
    if hidden := set(map(table.find, known.columns)) - in_other_roles:
        table = replace(table, columns=tuple(column for column in table.columns if column not in hidden))
    sample = RowSample(with_derived(table, known.derived), known.labels)
    guess = _guess(sample, known)
    if known.derived:
        return guess
    derivations = _one_hot_and_list_derivations(sample, with_truth=known.truth is None)
    if derivations and (reshaped := _guess_with(table, known, derivations)):
        guess = reshaped
        sample = RowSample(with_derived(table, guess.setup.derived), known.labels)
    truth = (guess.doubted or guess.setup).truth
    if truth is not None and not known.models:
        softmaxes = list(softmax_of_logits(sample, sample.column(truth).classes))
        if softmaxes and (converted := _guess_with(table, known, [*guess.setup.derived, *softmaxes])):
            return converted
    return guess


def derived_by_name(table: Table, known: Setup) -> tuple[Derived, ...]:
    """Return the columns that a guess would derive, if the set-up names one of them and the file has no such column.

    So the command line takes the names that a question or an earlier result gave, such as `true_*` for one-hot columns.
    """
    names_not_in_file = {name_key(name) for name in known.columns if not table.find(name)}
    if known.derived or not names_not_in_file:
        return ()

    def is_named(derived: Derived) -> bool:
        return not names_not_in_file.isdisjoint(map(name_key, derived.names))

    has_truth = known.truth is not None and table.find(known.truth) is not None
    derivations = _one_hot_and_list_derivations(RowSample(table, known.labels), with_truth=not has_truth)
    sample = RowSample(with_derived(table, tuple(derivations)), known.labels)
    is_truth_unknown = known.truth is not None and sample.table.find(known.truth) is None
    if not is_truth_unknown and (truth := _find_truth(sample, known.but(models=())).truth):
        derivations += [
            softmax for softmax in softmax_of_logits(sample, truth.classes) if is_named(softmax) or not known.models
        ]
    return tuple(derivations) if any(map(is_named, derivations)) else ()


def _one_hot_and_list_derivations(sample: RowSample, *, with_truth: bool) -> list[Derived]:
    """Return what can be derived without knowing the classes: one-hot classes, and scores in lists."""
    derivations = [*one_hot_classes(sample), *listed_scores(sample)]
    return [derivation for derivation in derivations if with_truth or derivation.kind != "one_hot_truth"]


def truth_candidates(table: Table, setup: Setup) -> tuple[str, ...]:
    """Return the name of every column, the likeliest to hold the true class first."""
    sample = RowSample(table, setup.labels)
    known = setup.but(truth=None, models=tuple(model for model in setup.models if all(map(table.find, model.columns))))
    return _candidates(sample, _find_truth(sample, known), known)


def truths_to_name(table: Table, setup: Setup) -> list[str]:
    """Return the columns that a question about the true class lists, the likeliest first."""
    return _without_ids(RowSample(table, setup.labels), truth_candidates(table, setup))


def _without_ids(sample: RowSample, names: Sequence[str]) -> list[str]:
    """Return the names less those of identifiers, unless there is no other."""
    ids = {column.name for column in sample.considered if column.is_identifier}
    return [name for name in names if name not in ids] or list(names)


def _guess_with(table: Table, known: Setup, derived: list[Derived]) -> Guess | None:
    """Guess again with these derived columns. Return None if they lead nowhere, as the dummies of a feature do."""
    sample = RowSample(with_derived(as_read(table), tuple(derived)), known.labels)
    guess = _guess(sample, known.but(derived=tuple(derived)))
    setup = guess.doubted or guess.setup
    return guess if setup.truth is not None and setup.models and _fits_one_hot_truth(sample, setup) else None


def _fits_one_hot_truth(sample: RowSample, setup: Setup) -> bool:
    """Return False if the true class was made from one-hot columns and the model does not fit those classes.

    It fits if it predicts only those classes, has a score for each class, or has one score for two classes.
    """
    if not any(derivation.kind == "one_hot_truth" for derivation in setup.derived):
        return True
    model = setup.models[0]
    labels = sample.column(str(setup.truth)).labels
    fits = model.predicted is not None and sample.column(model.predicted).labels <= labels | {EMPTY_LABEL}
    return fits or bool(model.class_scores) or (model.score is not None and len(labels) == 2)


def _guess(sample: RowSample, known: Setup) -> Guess:
    """Return the likeliest set-up if it passes the check, and else the question that it raises."""
    choice = _find_truth(sample, known)
    proposal = _propose(sample, known, choice)
    setup = proposal.setup
    if choice.truth is None:
        return Guess(setup, _ask_for_truth(sample, known, choice, setup) if setup.models or choice.rivals else None)
    if doubt := check_guess(proposal, _guess_again):
        # With nothing guessed in it, no later change to the settings can bring out the doubtful figures.
        return Guess(known, doubt, doubted=setup)
    findings = (_close_call(choice.truth, choice),) if choice.rivals else ()
    return Guess(setup, None, (*findings, *proposal.findings))


def _guess_again(sample: RowSample, known: Setup) -> Setup:
    """Return another set-up for the check to offer. One that would fail it too comes back with no model."""
    proposal = _propose(sample, known, _find_truth(sample, known))
    fails = proposal.setup.truth is not None and check_guess(proposal, _unchecked)
    return proposal.setup.but(models=()) if fails else proposal.setup


def _unchecked(sample: RowSample, known: Setup) -> Setup:
    """Return the likeliest set-up, without checking it."""
    return _propose(sample, known, _find_truth(sample, known)).setup


def _propose(sample: RowSample, known: Setup, choice: TruthGuess) -> Proposal:
    """Propose a set-up around the chosen true column: its first model, and the direction of that model's score."""
    truth = choice.truth
    proposal = Proposal(sample, known, known.but(truth=known.truth or (truth and truth.name)), choice.may_be_a_check)
    if known.models:
        return proposal
    graded = (sample.table.find(name) for name, order in known.grades if any(order))
    if ordered := [column.name for column in graded if column and column.name != (truth and truth.name)]:
        # Whoever orders the grades of a column other than the true one means it as the score.
        return replace(proposal, setup=proposal.setup.but(models=(ModelColumns(score=ordered[0]),)))
    found_models = find_models(sample, truth, predictions_of(sample, truth) if truth else evident_predictions(sample))
    if (model := _first_model(sample, truth, found_models)) is None:
        return proposal
    proposal = replace(proposal, setup=proposal.setup.but(models=(model,)))
    if truth is None:
        return proposal
    if found_models.numbered and model.score_columns == tuple(
        column.name for column in found_models.numbered.columns.values()
    ):
        return replace(proposal, numbered=found_models.numbered, findings=(_taken_in_order(model),))
    setup, direction_notes = with_direction(sample, truth, proposal.setup)
    return replace(proposal, setup=setup, findings=direction_notes)


def _taken_in_order(model: ModelColumns) -> Finding:
    """Return the note that numbered scores were given to the classes in sorted order."""
    text = Text(
        "{scores:q} do not name their classes. They were taken in sorted order, which the rows bear out: {classes:q}.",
        scores=model.score_columns,
        classes=[label for label, _ in model.class_scores],
    )
    return Finding("scores_numbered", Severity.NOTE, text, Remedy(Text("Choose the columns"), "columns"))


def _find_truth(sample: RowSample, known: Setup) -> TruthGuess:
    """Return the user's true column, or else guess one beside the chosen or the evident models."""
    if known.truth is not None:
        return TruthGuess(sample.column(known.truth))
    if known.models:
        predictions = [sample.column(model.predicted) for model in known.models if model.predicted is not None]
        scores = [sample.column(name) for model in known.models for name in model.score_columns]
        return choose_truth(sample, predictions, scores)
    scores = [column for column in sample.number_columns if is_named_score(column)]
    return choose_truth(sample, evident_predictions(sample), scores)


def _first_model(sample: RowSample, truth: SampledColumn | None, found: FoundModels) -> ModelColumns | None:
    """Return the likeliest model: an evident one, else a lone confidence, else a measurement that could be a score."""
    if found.evident:
        return found.evident[0]
    if found.confidences:  # which the check asks about
        return ModelColumns(score=found.confidences[0].name)
    marker = _only_marker(sample, truth, found.markers) if truth else None
    return ModelColumns(score=marker.name) if marker else None


def _only_marker(sample: RowSample, truth: SampledColumn, markers: list[SampledColumn]) -> SampledColumn | None:
    """Return the column of numbers to judge as a score where there is no model, or None in a table of features.

    The true column must have at most two classes. Beside a borrower's default, the first credit rating is taken.
    Otherwise the likeliest marker is taken if the true column is clearly named, if the table has only these two usable
    columns, if every marker's name hints at a score, or if it is the only marker and a probability.
    """
    if not markers or len(truth.labels) > 2:
        return None
    ratings = [column for column in markers if column.name_hints.names_a_rating]
    if ratings and truth.name_hints.names_a_default:  # whether a credit score foresees default is the very question
        return min(ratings, key=lambda column: column.place)
    first = markers[0]
    expects_a_score = truth.name_hints.truth == Hint.CLEAR or sample.width == 2
    all_named_like_scores = all(column.name_hints.score for column in markers)
    return first if expects_a_score or all_named_like_scores or (len(markers) == 1 and first.is_probability) else None


def _candidates(sample: RowSample, choice: TruthGuess, setup: Setup) -> tuple[str, ...]:
    """Return every column's name: the guessed truth, its rivals, other columns of few labels, and then the rest."""
    few = [
        column
        for column in sample.label_columns
        if 1 < len(column.labels) <= FEW_VALUES and column.name not in setup.columns
    ]
    few = [column for column in few if column.name_hints.prediction < Hint.CLEAR]
    likely = (*filter(None, [choice.truth]), *choice.rivals, *likeliest_first(few))
    return tuple(dict.fromkeys((*(column.name for column in likely), *sample.table.names)))


def _ask_for_truth(sample: RowSample, known: Setup, choice: TruthGuess, setup: Setup) -> Question:
    """Offer a few rivals as answers, each with the model that goes with it if that passes the check."""
    text = _which_truth(sample, choice, setup)
    if not 1 < len(choice.rivals) <= _MOST_OFFERED:
        return Question(text, "columns")
    answers = []
    for rival in choice.rivals:
        its_setup = _guess(sample, known.but(truth=rival.name)).setup
        answer = answer_with_setup(Text("{name:q} is the true class", name=rival.name), its_setup)
        answers.append(replace(answer, option=options_for(Setup(truth=rival.name))))
    return Doubt(text, answers, "columns")


def _which_truth(sample: RowSample, choice: TruthGuess, setup: Setup) -> Text:
    """Return the words of the question about the true column."""
    table = sample.table
    is_named = any(column.name_hints.truth for column in choice.rivals)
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
            "Choose the column of {file} that holds the true class. The likeliest is {name:q}.",
            file=table.name,
            name=choice.rivals[0].name,
        )
        return Joined(text, or_add_it)
    if setup.models:
        return Text(
            "No column of {file} seems to hold the true class, so these may be new cases. To decide them, apply the "
            "analysis in which the model was judged. To judge them, add the true class to the file.",
            file=table.name,
        )
    return Text(
        "No column of {file} seems to hold the true class, which a model is judged against. "
        "Choose it among {names:q}, or add it to the file.",
        file=table.name,
        names=_without_ids(sample, _candidates(sample, choice, setup)),
    )


def _close_call(truth: SampledColumn, choice: TruthGuess) -> Finding:
    """Return the note that other columns could have been the true class."""
    text = Text(
        "{name:q} was taken as the true class, but the predictions also resemble {others:q}. "
        "Change the true class if the guess is wrong.",
        name=truth.name,
        others=[column.name for column in choice.rivals],
    )
    return Finding("truth_guessed", Severity.NOTE, text)
