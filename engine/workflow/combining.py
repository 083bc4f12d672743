"""From a ranking of markers to a logistic regression on some of them, which is their combination."""

from collections.abc import Sequence

from engine.analysis import Analysis
from engine.base.text import Text
from engine.data.derived import as_read
from engine.evaluation.direction import auc_of
from engine.settings import LogisticSettings, Settings
from engine.settings.learning import ValidationPlan
from engine.workflow.editing import goal_of, keeping_positive
from engine.workflow.suggestions import Suggestions


def ranked_markers(analysis: Analysis) -> dict[str, float]:
    """Return the file's columns that are judged as scores, with their AUCs, the furthest from 0.5 first."""
    evaluation = analysis.evaluation
    if evaluation is None or analysis.table is None or not evaluation.classes.two_way:
        return {}
    in_file = as_read(analysis.table)
    aucs = {}
    for result in evaluation.model_results:
        columns = result.model.predictions and result.model.predictions.columns
        is_marker = columns and columns.score and not columns.is_confidence and in_file.find(columns.score)
        if is_marker and (auc := auc_of(result).value) is not None:
            aucs[str(result.model.score_name)] = auc
    return dict(sorted(aucs.items(), key=lambda entry: -abs(entry[1] - 0.5)))


def other_columns(analysis: Analysis, suggestions: Suggestions) -> list[str]:
    """Return the columns outside the ranking that may join it in a combination, such as an age or a kit's answer."""
    assert analysis.table is not None
    models = (*analysis.settings.setup.models, *suggestions.models, *suggestions.markers)
    offered = {name for model in models for name in model.columns} | set(suggestions.groups)
    offered |= set(analysis.logistic.attributes if analysis.logistic else ())
    ranked = ranked_markers(analysis)
    return [name for name in as_read(analysis.table).names if name in offered and name not in ranked]


def combining(analysis: Analysis, markers: Sequence[str], *, chosen_beforehand: bool = False) -> Settings:
    """Return the settings with a regression on these markers, in place of any other fitted model, and on show.

    It takes the goal of the model that it is set against or replaces. A fixed cut-off means nothing on its new scale.
    """
    evaluation = analysis.evaluation
    assert evaluation and evaluation.cases
    settings = keeping_positive(analysis)
    design = evaluation.cases.design
    folds = max(2, min(ValidationPlan().folds, design.subject_total or design.total))
    fresh = LogisticSettings(str(evaluation.cases.setup.truth), folds=folds, name=str(Text("Combination")))
    logistic = settings.logistic or fresh
    logistic = logistic.but(
        markers=tuple(markers),
        picked_from=() if chosen_beforehand else tuple(ranked_markers(analysis)),
        ignored=tuple(name for name in logistic.ignored if name not in markers),
    )
    (identity,) = logistic.identities
    goal = goal_of(settings, identity if settings.logistic else evaluation.shown.identity)
    return settings.with_learning(logistic).with_model_settings(identity, goal).but(shown_model=None)


def without_combination(settings: Settings) -> Settings:
    """Return the settings less the regression. Another model that was on show stays so."""
    is_shown = settings.logistic is not None and settings.shown_model in settings.logistic.identities
    return settings.with_learning(None).but(shown_model=None if is_shown else settings.shown_model)
