"""Checks the guess of which columns hold the true class, the prediction and the scores, before any figure is shown.

A doubtful guess becomes a question to the user, whose answers are the other plausible assignments of the columns.
What the user chose is not questioned.

A `Proposal` holds the guessed assignment (`setup`), the part of it that the user fixed (`known`), and the random
`sample` of rows on which columns are judged. A column's `name_hints` say how strongly its name suggests each role,
from `Hint.NONE` through `FAINT` and `FAIR` to `CLEAR`.
"""

import numpy as np

from engine.base.array_types import Flags
from engine.base.problems import Question
from engine.base.text import Text
from engine.data.guessing.agreement import complete_rows, cutoff_fit, is_cut_from, share_labels
from engine.data.guessing.class_scores import ClassScores
from engine.data.guessing.names import Hint
from engine.data.guessing.proposal import (
    CLOSE_FIT,
    ENOUGH_ROWS,
    MOST_ANSWERS,
    GuessAgain,
    Proposal,
    question_with_choices,
)
from engine.data.guessing.row_sample import RowSample, SampledColumn
from engine.data.guessing.score_doubts import doubt_about_scores
from engine.data.table import name_key
from engine.settings import Setup

_ENOUGH_FOR_A_PERFECT_FIT = 50  # rows; with fewer, a score may separate the true classes by luck
_CLEARLY_CLOSER = 0.15  # a difference between two values of `_score_fit`, which runs from 0 to 1
_NEARLY_FULL = 0.9  # a column filled in more than this share of the rows is not to blame for lost rows


def check_guess(proposal: Proposal, guess_again: GuessAgain) -> Question | None:
    """Return the question that the guess raises, or None if it passes.

    `guess_again` guesses again, from other columns or with more of the set-up fixed.
    """
    if not proposal.setup.models:
        return None
    doubt = _rests_on_a_made_up_name(proposal, guess_again) or _loses_most_rows(proposal, guess_again)
    if not proposal.known.truth:
        doubt = doubt or _truth_may_be_a_check(proposal) or _truth_fits_as_a_prediction(proposal, guess_again)
    if not proposal.known.models:
        doubt = doubt or doubt_about_scores(proposal)
    return doubt


def _rests_on_a_made_up_name(proposal: Proposal, guess_again: GuessAgain) -> Question | None:
    """Ask about a guessed column whose name was made up when the file was read, such as `score (2)` or `column 5`.

    That is a column that shares its heading with a different one (its twin), or has none while others do.
    """
    sample = proposal.sample
    for column in proposal.guessed:
        if column.name in proposal.model.score_columns and proposal.model.class_scores:
            continue  # it was recognised as one of a set of scores, one for each class
        others = [other for other in sample.candidates if other is not column]
        namesakes = [other for other in others if name_key(other.given_name) == name_key(column.given_name)]
        twins = [other for other in namesakes if not other.cells.cells.equals(column.cells.cells)]
        if twins:
            return _ask_which_twin(proposal, guess_again, column, twins)
        has_header = not all(other.is_unnamed for other in sample.candidates)
        if column.is_unnamed and has_header and not _is_vouched_for(proposal, column):
            text = Text("{name:q} has no heading in the file, so it may be no part of the table.", name=column.name)
            without = guess_again(
                sample.without([other for other in sample.columns if other.is_unnamed]), proposal.known
            )
            keep = (Text("Use {name:q}", name=column.name), proposal.setup)
            return question_with_choices(text, (Text("Leave out {name:q}", name=column.name), without), keep)
    return None


def _ask_which_twin(
    proposal: Proposal, guess_again: GuessAgain, column: SampledColumn, twins: list[SampledColumn]
) -> Question:
    """Ask which of several different columns under one heading is meant."""
    text = Text("Several columns are headed {name:q}, and they differ. Which is meant?", name=column.given_name)
    rivals = [column, *twins][:MOST_ANSWERS]
    choices = []
    for rival in rivals:
        setup = guess_again(proposal.sample.without(set(rivals) - {rival}), proposal.known)
        choices.append((Text("Use {name:q}", name=rival.name), setup))
    if any(twin.name in proposal.setup.columns for twin in twins):
        label = Text("{name:q} is the true class, and both are used", name=proposal.setup.truth)
        choices.append((label, proposal.setup))
    return question_with_choices(text, *choices)


def _is_vouched_for(proposal: Proposal, column: SampledColumn) -> bool:
    """Return whether the column is the prediction or the score, and a cut-off on the score gives the prediction."""
    prediction = proposal.prediction
    score = proposal.score
    if prediction is None or score is None or column is proposal.truth:
        return False
    return len(complete_rows(score, prediction)[0]) >= ENOUGH_ROWS and is_cut_from(prediction, score)


def _loses_most_rows(proposal: Proposal, guess_again: GuessAgain) -> Question | None:
    """Ask about a guessed column whose gaps would leave most rows out.

    This applies when fewer than half the rows are complete, and tries the emptiest column first. It is questioned if
    a guess without it keeps over twice as many rows, or if it is mostly empty and its name does not suggest its role.
    """
    kept = _complete(proposal.sample, proposal.setup).sum()
    for column in sorted(proposal.guessed, key=lambda column: _filled(column).sum()):
        if 2 * kept >= len(proposal.sample.rows) or _filled(column).mean() > _NEARLY_FULL:
            return None
        without = guess_again(proposal.sample.without([column]), proposal.known)
        is_better = bool(without.truth and without.models) and _complete(proposal.sample, without).sum() > 2 * kept
        named = max(column.name_hints.truth, column.name_hints.prediction, column.name_hints.score)
        is_sure = named >= Hint.FAIR or column.is_declared_class
        # A true class often comes for some rows only, and no other column can stand in for it.
        if is_sure and column is proposal.truth:
            continue
        if not is_better and (is_sure or _filled(column).mean() >= 0.5):
            continue
        text = Text(
            "{name:q} is empty in {share:percent} of the rows, and using it would leave most rows out.",
            name=column.name,
            share=1 - float(_filled(column).mean()),
        )
        keep = (Text("Use {name:q}", name=column.name), proposal.setup)
        return question_with_choices(text, (Text("Leave out {name:q}", name=column.name), without), keep)
    return None


def _filled(column: SampledColumn) -> Flags:
    """Return which sampled rows have a value in the column."""
    return column.codes >= 0 if column.numbers is None else ~np.isnan(column.numbers)


def _complete(sample: RowSample, setup: Setup) -> Flags:
    """Return which sampled rows have a true class and all of the first model's answers."""
    names = (str(setup.truth), *setup.models[0].columns)
    return np.asarray(np.all([_filled(sample.column(name)) for name in names], axis=0))


def _truth_may_be_a_check(proposal: Proposal) -> Question | None:
    """Ask about a true column such as `correct`, which may only say whether each answer was right."""
    if not proposal.may_be_a_check:
        return None
    name = proposal.truth.name
    text = Text(
        "{name:q} may hold the true class, or only say whether each answer was right. "
        "In that case, add the true class to the file.",
        name=name,
    )
    return question_with_choices(text, (Text("{name:q} is the true class", name=name), proposal.setup))


def _truth_fits_as_a_prediction(proposal: Proposal, guess_again: GuessAgain) -> Question | None:
    """Ask about a true column that follows the scores too closely.

    A model's scores give its own answers, and hardly ever the true classes. So the supposed true column is suspect:

    - with no prediction column, if the scores give it exactly and it is not clearly named as the truth;
    - if either column is named for its role, when the scores give it exactly and the prediction clearly less well;
    - otherwise, when the scores fit it closely and clearly better than the prediction, or fit it alone exactly.

    The answers offer to swap the two columns, or to take another column with the same labels as the truth.
    """
    truth = proposal.truth
    prediction = proposal.prediction
    fit = _score_fit(proposal, truth)
    is_exact = fit == 1 and len(truth.codes) >= _ENOUGH_FOR_A_PERFECT_FIT
    is_named = truth.name_hints.truth == Hint.CLEAR or truth.is_declared_class
    if prediction is None:
        is_suspect = is_exact and not is_named
    elif is_named or prediction.name_hints.prediction >= Hint.FAIR:
        is_suspect = is_exact and _score_fit(proposal, prediction) < 1 - _CLEARLY_CLOSER
    else:
        is_closer = fit >= CLOSE_FIT and fit > _score_fit(proposal, prediction) + _CLEARLY_CLOSER
        is_suspect = (is_closer and len(truth.codes) >= ENOUGH_ROWS) or (
            is_exact and _score_fit(proposal, prediction) < 1
        )
    if not is_suspect:
        return None
    text = Text(
        "{name:q} follows {scores:q} as closely as a model's own answers do. Which column holds the true class?",
        name=truth.name,
        scores=proposal.model.score_columns,
    )
    if prediction is not None and not proposal.known.models:
        swapped = proposal.known.but(truth=prediction.name)
        others = [guess_again(proposal.sample, swapped)]
        if not others[0].models or others[0].models[0].predicted != truth.name:
            others = [swapped.but(models=(proposal.model.but(predicted=truth.name),))]
    else:
        rivals = [
            column
            for column in proposal.sample.label_columns
            if column.name not in proposal.setup.columns and share_labels(column, truth)
        ]
        others = [
            guess_again(proposal.sample, proposal.known.but(truth=column.name)) for column in rivals[: MOST_ANSWERS - 1]
        ]
    return question_with_choices(
        text, *((Text("{name:q} is the true class", name=setup.truth), setup) for setup in (*others, proposal.setup))
    )


def _score_fit(proposal: Proposal, labels: SampledColumn) -> float:
    """Return how well the model's scores give these labels, from 0 to 1."""
    if proposal.score is not None:
        return 0.0 if proposal.model.is_confidence else cutoff_fit(labels, proposal.score)
    columns = {label: proposal.sample.column(name) for label, name in proposal.model.class_scores}
    if not columns:
        return 0.0
    first = next(iter(columns.values()))
    return cutoff_fit(labels, first) if len(columns) == 2 else ClassScores(first.name_hints, columns).agreement(labels)
