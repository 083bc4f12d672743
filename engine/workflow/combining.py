"""Rank a file's markers by AUC, and build the settings that combine the user's pick of them by logistic regression.

A marker is a numeric column that is evaluated as a score for two classes, such as a blood test's level. The regression
is called their combination, and is compared with them as one more model.
"""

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
    """Return the columns outside the ranking that may join it in a combination, such as an age or a kit's answer.

    They are the columns of models in use, those suggested as models, markers or groups, and the regression's own.
    """
    assert analysis.table is not None
    models = (*analysis.settings.setup.models, *suggestions.models, *suggestions.markers)
    offered = {name for model in models for name in model.columns} | set(suggestions.groups)
    offered |= set(analysis.logistic.attributes if analysis.logistic else ())
    ranked = ranked_markers(analysis)
    return [name for name in as_read(analysis.table).names if name in offered and name not in ranked]


def combining(analysis: Analysis, markers: Sequence[str], *, chosen_beforehand: bool = False) -> Settings:
    """Return the settings with a regression on these markers, in place of any other fitted model, and on show.

    Its cut-off is chosen by the same goal, such as 90% sensitivity, as that of the earlier regression or else of the
    model on show. A fixed cut-off is not carried over, since it means nothing on the new scale. Unless the markers were
    `chosen_beforehand`, the ranking is recorded, so that validation can repeat the picking within each fold.
    """
    evaluation = analysis.evaluation
    assert evaluation and evaluation.cases
    settings = keeping_positive(analysis)
    design = evaluation.cases.design
    # The default number of folds, or fewer if there are not as many subjects (or cases, where there are no subjects).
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
