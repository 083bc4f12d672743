"""The one check that a guess must pass before any figure is shown.

A guess that fails is neither shown with a warning nor replaced by a looser one. It becomes a question, whose answers
are the readings that the table allows. What the user chose is not questioned.
"""

import numpy as np

from engine.base.array_types import Flags
from engine.base.problems import Question
from engine.base.text import Text
from engine.data.guessing.agreement import complete_rows, follows, is_cut_from, share_labels
from engine.data.guessing.class_scores import ClassScores
from engine.data.guessing.names import Hint
from engine.data.guessing.reading import CLOSE_FIT, ENOUGH_ROWS, MOST_ANSWERS, Reading, Reread, asking
from engine.data.guessing.row_sample import RowSample, SampledColumn
from engine.data.guessing.score_doubts import doubt_about_scores
from engine.data.table import name_key
from engine.settings import Setup

_ENOUGH_FOR_A_PERFECT_FIT = 50
_CLEARLY_CLOSER = 0.15


def check_guess(reading: Reading, reread: Reread) -> Question | None:
    """Return the question that the guess raises, or None if it passes.

    `reread` guesses again, from other columns or with more of the set-up fixed.
    """
    if not reading.setup.models:
        return None
    doubt = _rests_on_a_made_up_name(reading, reread) or _loses_most_rows(reading, reread)
    if not reading.known.truth:
        doubt = doubt or _truth_may_be_a_check(reading) or _truth_fits_as_a_prediction(reading, reread)
    if not reading.known.models:
        doubt = doubt or doubt_about_scores(reading)
    return doubt


def _rests_on_a_made_up_name(reading: Reading, reread: Reread) -> Question | None:
    """A name that the header gives twice picks out neither column, and one that it lacks says nothing."""
    sample = reading.sample
    for column in reading.guessed:
        if column.name in reading.model.score_columns and reading.model.class_scores:
            continue  # they add up, which vouches for each
        others = [other for other in sample.candidates if other is not column]
        twins = [other for other in others if name_key(other.given_name) == name_key(column.given_name)]
        if twins := [twin for twin in twins if not twin.cells.cells.equals(column.cells.cells)]:
            text = Text("Several columns are headed {name:q}, and they differ. Which is meant?", name=column.given_name)
            rivals = [column, *twins][:MOST_ANSWERS]
            setups = (reread(sample.without(set(rivals) - {one}), reading.known) for one in rivals)
            labels = (Text("Use {name:q}", name=one.name) for one in rivals)
            choices = list(zip(labels, setups, strict=True))
            if any(twin.name in reading.setup.columns for twin in twins):
                choices.append(
                    (Text("{name:q} is the true class, and both are used", name=reading.setup.truth), reading.setup)
                )
            return asking(text, *choices)
        has_header = not all(other.is_unnamed for other in sample.candidates)
        if column.is_unnamed and has_header and not _is_vouched_for(reading, column):
            text = Text("{name:q} has no heading in the file, so it may be no part of the table.", name=column.name)
            without = reread(sample.without([other for other in sample.columns if other.is_unnamed]), reading.known)
            keep = (Text("Use {name:q}", name=column.name), reading.setup)
            return asking(text, (Text("Leave out {name:q}", name=column.name), without), keep)
    return None


def _is_vouched_for(reading: Reading, column: SampledColumn) -> bool:
    """Return whether it is a prediction or a score, and the one gives the other."""
    prediction = reading.prediction
    score = reading.score
    if prediction is None or score is None or column is reading.truth:
        return False
    return len(complete_rows(score, prediction)[0]) >= ENOUGH_ROWS and is_cut_from(prediction, score)


def _loses_most_rows(reading: Reading, reread: Reread) -> Question | None:
    """A column that is named for its part may have gaps, unless another could play that part without them."""
    kept = _complete(reading.sample, reading.setup).sum()
    for column in sorted(reading.guessed, key=lambda column: _filled(column).sum()):
        if 2 * kept >= len(reading.sample.rows) or _filled(column).mean() > 0.9:
            return None
        without = reread(reading.sample.without([column]), reading.known)
        is_better = bool(without.truth and without.models) and _complete(reading.sample, without).sum() > 2 * kept
        named = max(column.says.truth, column.says.prediction, column.says.score)
        is_sure = named >= Hint.FAIR or column.is_declared_class
        # A true class often comes for some rows only, and no other column can stand in for it.
        if (is_sure and (column is reading.truth or not is_better)) or (
            _filled(column).mean() >= 0.5 and not is_better
        ):
            continue
        text = Text(
            "{name:q} is empty in {share:percent} of the rows, and using it would leave most rows out.",
            name=column.name,
            share=1 - float(_filled(column).mean()),
        )
        keep = (Text("Use {name:q}", name=column.name), reading.setup)
        return asking(text, (Text("Leave out {name:q}", name=column.name), without), keep)
    return None


def _filled(column: SampledColumn) -> Flags:
    return column.codes >= 0 if column.numbers is None else ~np.isnan(column.numbers)


def _complete(sample: RowSample, setup: Setup) -> Flags:
    names = (str(setup.truth), *setup.models[0].columns)
    return np.asarray(np.all([_filled(sample.column(name)) for name in names], axis=0))


def _truth_may_be_a_check(reading: Reading) -> Question | None:
    if not reading.may_be_a_check:
        return None
    name = reading.truth.name
    text = Text(
        "{name:q} may hold the true class, or only say whether each answer was right. "
        "In that case, add the true class to the file.",
        name=name,
    )
    return asking(text, (Text("{name:q} is the true class", name=name), reading.setup))


def _truth_fits_as_a_prediction(reading: Reading, reread: Reread) -> Question | None:
    """A model's scores give its own answers, and hardly ever the true classes."""
    truth = reading.truth
    prediction = reading.prediction
    fit = _fit(reading, truth)
    is_exact = fit == 1 and len(truth.codes) >= _ENOUGH_FOR_A_PERFECT_FIT
    is_named = truth.says.truth == Hint.CLEAR or truth.is_declared_class
    if prediction is None:
        is_suspect = is_exact and not is_named
    elif is_named or prediction.says.prediction >= Hint.FAIR:
        is_suspect = is_exact and _fit(reading, prediction) < 1 - _CLEARLY_CLOSER
    else:
        is_closer = fit >= CLOSE_FIT and fit > _fit(reading, prediction) + _CLEARLY_CLOSER
        is_suspect = (is_closer and len(truth.codes) >= ENOUGH_ROWS) or (is_exact and _fit(reading, prediction) < 1)
    if not is_suspect:
        return None
    text = Text(
        "{name:q} follows {scores:q} as closely as a model's own answers do. Which column holds the true class?",
        name=truth.name,
        scores=reading.model.score_columns,
    )
    if prediction is not None and not reading.known.models:
        swapped = reading.known.but(truth=prediction.name)
        others = [reread(reading.sample, swapped)]
        if not others[0].models or others[0].models[0].predicted != truth.name:
            others = [swapped.but(models=(reading.model.but(predicted=truth.name),))]
    else:
        rivals = [
            c for c in reading.sample.label_columns if c.name not in reading.setup.columns and share_labels(c, truth)
        ]
        others = [reread(reading.sample, reading.known.but(truth=c.name)) for c in rivals[: MOST_ANSWERS - 1]]
    return asking(text, *((Text("{name:q} is the true class", name=s.truth), s) for s in (*others, reading.setup)))


def _fit(reading: Reading, labels: SampledColumn) -> float:
    """Return how well the model's scores give these labels, from 0 to 1."""
    if reading.score is not None:
        return 0.0 if reading.model.is_confidence else follows(labels, reading.score)
    columns = {label: reading.sample.column(name) for label, name in reading.model.class_scores}
    if not columns:
        return 0.0
    first = next(iter(columns.values()))
    return follows(labels, first) if len(columns) == 2 else ClassScores(first.says, columns).agreement(labels)
