"""Whether a score runs backwards, which is to say that it ranks negatives above positives (AUC under 0.5).

Such a score is never reversed automatically. The user gets a finding with a remedy that reverses it.
"""

from collections.abc import Sequence
from functools import partial

from engine.base.findings import Finding, Remedy, Severity
from engine.base.remembered import remembered
from engine.base.text import Plural, Text
from engine.data.guessing.answers import looking_for
from engine.data.guessing.direction import class_of_probability
from engine.data.predictions import changing_model
from engine.evaluation.conclusions.conclusion import conclude
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate
from engine.evaluation.uncertainty.significance import SIGNIFICANT, p_from_interval
from engine.settings import ModelColumns, Settings

_SUSPECT_AUC = 0.4  # between this and 0.5, a useless score is likelier than a reversed one
_FEW_CASES = 30  # with no more than this, even a truly reversed score may not show it clearly
MOST_NAMED = 3  # with more reversed scores than this, the finding leaves out their AUCs


def auc_of(model_result: ModelResult) -> Estimate:
    """Return the AUC of the class looked for or, with none, the mean over the classes."""
    return model_result.metric("auc" if model_result.model.ranking else "auc_ovr_macro")


def number_of_scores(model_result: ModelResult) -> int:
    """Return the number of scores in the analysis, any of which could have stood out by chance."""
    return sum(bool(model.ranking or model.class_rankings) for model in model_result.sample.models)


@remembered  # it is asked for each of a model's pairs
def differs_from_chance(model_result: ModelResult) -> bool:
    """Tell whether an AUC is clearly not 0.5, with Bonferroni's allowance for the number of scores.

    For a lone score, that is whether its interval leaves 0.5 out.
    """
    auc = auc_of(model_result)
    if auc.value is None or auc.interval is None:
        return False
    return p_from_interval(auc.value, auc.interval, 0.5) * number_of_scores(model_result) < SIGNIFICANT


@remembered  # it is asked for each of a model's pairs
def runs_backwards(model_result: ModelResult) -> bool:
    """Tell whether a score clearly runs the other way."""
    auc = auc_of(model_result)
    is_low = auc.value is not None and auc.value < 0.5 and not model_result.model.is_fitted
    return conclude("backwards", auc, (), supports=is_low and differs_from_chance(model_result)).is_supported


def may_run_backwards(model_result: ModelResult) -> bool:
    """Tell whether to doubt a score's direction.

    A lone score is doubted on less than clear evidence: a low AUC, or one under 0.5 from few cases. Among several, some
    useless ones would always look so.
    """
    auc = auc_of(model_result).value
    if auc is None or auc >= 0.5 or model_result.model.is_fitted:
        return False
    is_suspect = auc <= _SUSPECT_AUC or model_result.matrix.cases <= _FEW_CASES
    return runs_backwards(model_result) or (is_suspect and number_of_scores(model_result) == 1)


def reversed_scores(model_results: Sequence[ModelResult]) -> Finding | None:
    """Return one finding, with one remedy, for all the scores that may run backwards."""
    suspects = list(filter(may_run_backwards, model_results))
    if not suspects:
        return None
    text: Text = Plural(
        "{names:q} seems to run the other way, or to belong to another class: its AUC is {aucs:ratio}, under 0.5.",
        "{names:q} seem to run the other way, or to belong to another class: their AUCs are {aucs:ratio}, under 0.5.",
        len(suspects),
        names=[suspect.model.score_name or suspect.name for suspect in suspects],
        aucs=[auc_of(suspect).value for suspect in suspects],
    )
    if len(suspects) > MOST_NAMED:
        text = Text(
            "{n} scores seem to run the other way, with AUCs under 0.5: {names:q}.",
            n=len(suspects),
            names=text.values["names"],
        )
    return Finding("score_reversed", Severity.ALARM, text, _other_class(suspects) or _reversal(suspects))


def looking_for_the_other(model_results: Sequence[ModelResult], settings: Settings) -> Settings:
    """Return settings in which the second of two classes is the positive one.

    Each score column's direction is flipped along with the class, so that its AUC stays the same. A score that seems to
    run backwards, and was not reversed by the user, is not flipped, because it already rises with the second class.
    Nor is a fitted model's score, or a confidence in the predicted class, since neither has a direction to set.
    """
    for result in model_results:
        columns = result.model.predictions and result.model.predictions.columns
        if columns and columns.score is not None and not (columns.is_confidence or result.model.is_fitted):
            rises_with_second_class = may_run_backwards(result) and not columns.lower_is_positive
            if not rises_with_second_class:
                settings = _reversing([columns], settings)
    return looking_for(model_results[0].sample.classes.names[1], settings)


def _other_class(suspects: Sequence[ModelResult]) -> Remedy | None:
    """Return a remedy for a score that is another class's probability, where there are three or more classes.

    Reversing would be the wrong cure there: 1 − P(B) is not P(A), even if its AUC for A looks fair. So the remedy makes
    B the positive class or, where each class has its own score column, opens the choice of columns.
    """
    cases = suspects[0].sample.cases
    if cases is None or (cases.classes.two_way and not cases.classes.collapsed):
        return None
    for suspect in suspects:
        columns = suspect.model.predictions and suspect.model.predictions.columns
        if not columns or columns.lower_is_positive:
            continue
        if label := class_of_probability(cases.table, cases.setup, columns.score_columns[0]):
            if columns.class_scores:
                return Remedy(Text("Choose the columns"), "columns")
            return Remedy(Text("Make {label:q} positive", label=label), partial(looking_for, label))
    return None


def _reversal(suspects: Sequence[ModelResult]) -> Remedy:
    few = {1: Text("Reverse the score"), 2: Text("Reverse both")}
    title = few.get(len(suspects), Text("Reverse all {n}", n=len(suspects)))
    columns = [suspect.model.predictions.columns for suspect in suspects if suspect.model.predictions]
    return Remedy(title, partial(_reversing, columns))


def _reversing(models: Sequence[ModelColumns], settings: Settings) -> Settings:
    for columns in models:
        settings = changing_model(columns, settings, lower_is_positive=not columns.lower_is_positive)
    return settings
