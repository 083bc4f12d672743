"""The options that add a model made from other models: --recalibrate and --combine.

Recalibrating fits a new intercept and slope to a model's risk. Combining makes one test of two: "A and B" (series) is
positive when both are, and "A or B" (parallel) when either is. The Portuguese "e" and "ou" are taken too. The models
that a new one is made from are its parents, and the user may name each by its name or by one of its columns. --show,
which selects the model to report on, is here because it finds a model in the same way.
"""

import re
from collections.abc import Iterator, Sequence

from engine.analysis import Analysis, analyse
from engine.api.questions import require_evaluation
from engine.api.syntax import unquoted
from engine.base.problems import Problem
from engine.base.text import Joined, Text
from engine.data.censored_risks import as_percentage, percentage_offer
from engine.data.score_columns import read_score_column
from engine.data.table import name_key
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import score_title
from engine.settings import DerivedModel, ModelColumns
from engine.settings.derived_models import DerivedKind
from engine.workflow.editing import keeping_positive
from engine.workflow.suggestions import suggest

_KINDS: dict[str, DerivedKind] = {"and": "series", "e": "series", "or": "parallel", "ou": "parallel"}
_JOINING_WORD = re.compile(rf"(?<=\s)({'|'.join(_KINDS)})(?=\s)", re.IGNORECASE)
_HOW_TO_READ_A_RISK = Text("If it is a risk, say so with --score-is COL=probability or COL=percent.")


def with_recalibrated(analysis: Analysis, names: Sequence[str], *, may_rescale: bool) -> Analysis:
    """Add the recalibration of each model named. Where a column was named, the new model is called after it.

    With `may_rescale`, a risk from 0 to 100 is first read as a percentage.
    """
    for name in map(str, names):
        analysis, parent = _with_model_named(analysis, name, ModelColumns(score=name))
        if may_rescale:
            analysis = _with_risk_as_fraction(analysis, parent)
            parent = next(
                result for result in require_evaluation(analysis).model_results if result.identity == parent.identity
            )
        derived = DerivedModel("recalibrated", (parent.identity,))
        column = None if analysis.table is None else analysis.table.find(name)
        if column is not None and column.name != score_title(parent):
            derived = derived.but(name=derived.title([column.name]))
        score_is_no_probability = parent.model.sweep is not None and not parent.model.gives_probabilities
        analysis = _adding(analysis, derived, _HOW_TO_READ_A_RISK if score_is_no_probability else None)
    return analysis


def with_combined(analysis: Analysis, combinations: Sequence[str]) -> Analysis:
    """Add each combination, such as "A and B", under the name that was typed."""
    for typed in (str(combination).strip() for combination in combinations):
        kind, names = _only_reading(analysis, typed)
        parents = []
        for name in names:
            analysis, parent = _with_model_named(analysis, name, ModelColumns(predicted=name))
            parents.append(parent)
        if parents[0].identity == parents[1].identity:
            raise Problem(Text("{typed:q} names the same model twice. Combine two different ones.", typed=typed))
        derived = DerivedModel(kind, tuple(parent.identity for parent in parents))
        is_usual_name = typed == derived.title([parent.name for parent in parents])
        analysis = _adding(analysis, derived if is_usual_name else derived.but(name=typed))
    return analysis


def with_shown(analysis: Analysis, name: str) -> Analysis:
    """Return the analysis with the model of this name on show."""
    named_model = _model_named(analysis, name)
    if named_model is None:
        raise Problem(Text("No model is called {name:q}. There are {names:q}.", name=name, names=_names(analysis)))
    return analyse(analysis.inputs, analysis.settings.but(shown_model=named_model.identity), analysis)


def _with_risk_as_fraction(analysis: Analysis, result: ModelResult) -> Analysis:
    """Return the analysis with a model's score divided by 100, if it is named as a risk and runs from 0 to 100."""
    predictions = result.model.predictions
    score = predictions and predictions.columns.score
    if not (predictions and score) or analysis.table is None or predictions.columns.is_probability is not None:
        return analysis
    offer = percentage_offer(read_score_column(analysis.table, score, analysis.settings.setup), score)
    return analyse(analysis.inputs, as_percentage(score, keeping_positive(analysis)), analysis) if offer else analysis


def _only_reading(analysis: Analysis, typed: str) -> tuple[DerivedKind, list[str]]:
    """Return the kind and the two names of a combination. A name may itself hold a joining word.

    The text is cut at each joining word in turn. Exactly one cut must leave a known model or column on both sides.
    """
    readings = [reading for reading in _readings(typed) if all(_is_known(analysis, name) for name in reading[1])]
    if len(readings) > 1:
        text = Text("{typed:q} can be read in more than one way. Put each of the two names in quotes.", typed=typed)
        raise Problem(text)
    if not readings:
        text = Text(
            "{typed:q} does not name two models or columns, as in “A and B” or “A or B”. The models are {names:q}.",
            typed=typed,
            names=_names(analysis),
        )
        raise Problem(text)
    return readings[0]


def _readings(typed: str) -> Iterator[tuple[DerivedKind, list[str]]]:
    """Yield the text as it is cut at each joining word."""
    for word in _JOINING_WORD.finditer(typed):
        sides = (typed[: word.start()], typed[word.end() :])
        yield _KINDS[word[0].lower()], [unquoted(side.strip()) for side in sides]


def _names(analysis: Analysis) -> list[str]:
    return [result.name for result in require_evaluation(analysis).model_results]


def _is_known(analysis: Analysis, name: str) -> bool:
    return bool(_model_named(analysis, name) or (analysis.table is not None and analysis.table.find(name)))


def _model_named(analysis: Analysis, name: str) -> ModelResult | None:
    """Return the model that has this name or, failing that, this column. An exact spelling comes first."""
    results = require_evaluation(analysis).model_results
    known = [(result.name, result) for result in results]
    for result in results:
        columns = result.model.predictions.columns.columns if result.model.predictions else ()
        known += [(known_name, result) for column in columns for known_name in (column, *_sources(analysis, column))]
    exact = (result for known_name, result in known if known_name == name)
    alike = (result for known_name, result in known if name_key(known_name) == name_key(name))
    return next(exact, None) or next(alike, None)


def _sources(analysis: Analysis, column: str) -> tuple[str, ...]:
    """Return the file's columns that a column is worked out from, or none if it is the file's own."""
    return next((derived.sources for derived in analysis.settings.setup.derived if column in derived.names), ())


def _with_model_named(analysis: Analysis, name: str, otherwise: ModelColumns) -> tuple[Analysis, ModelResult]:
    """Return the analysis and its model of this name. A column that is no model yet becomes one.

    It is read as the window would offer it or, if it would not be offered, as `otherwise`.
    """
    if named_model := _model_named(analysis, name):
        return analysis, named_model
    if analysis.table is None:
        raise Problem(Text("No model is called {name:q}. There are {names:q}.", name=name, names=_names(analysis)))
    column = analysis.table.column(name).name
    suggestions = suggest(analysis)
    offered = (model for model in (*suggestions.models, *suggestions.markers) if column in model.columns)
    settings = analysis.settings.with_models([*analysis.settings.setup.models, next(offered, otherwise)])
    analysis = analyse(analysis.inputs, settings, analysis)
    named_model = _model_named(analysis, name)
    if named_model is None:  # it predicts something other than a fitted model's target
        raise Problem(Text("No model is called {name:q}. There are {names:q}.", name=name, names=_names(analysis)))
    return analysis, named_model


def _adding(analysis: Analysis, derived: DerivedModel, hint: Text | None = None) -> Analysis:
    """Return the analysis with a derived model, or raise the reason why it cannot be made."""
    if analysis.settings.typed:
        raise Problem(Text("A confusion matrix has no rows, so no model can be made from it."))
    analysis = analyse(analysis.inputs, analysis.settings.with_derived_model(derived), analysis)
    evaluation = require_evaluation(analysis)
    if all(result.identity != derived.identity for result in evaluation.model_results):
        raise Problem(Joined(evaluation.unmade[-1].text, hint))
    return analysis
