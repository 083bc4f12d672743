"""The headline of the window's overview: what is being evaluated, and the few figures and findings to read first.

`of_risks` means that the overview judges the predicted probabilities, and not the answers at a cut-off. A metric's key
starts with "held_out_" if it is cross-validated, and with "corrected_" if it is corrected for verification bias.
"""

from collections.abc import Sequence

from engine.base.findings import Finding, Severity
from engine.base.text import Joined, Plural, Text, shorten
from engine.base.vocabulary import Vocabulary, current_vocabulary
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import describe_rule, positive_title, prevalence_note
from engine.features.overview.metrics import MetricLine

MOST_FIGURES = 4
_LONGEST_NAME = 40
# The metrics to show first for one class against the rest, in order, by the user's field of work.
_FIRST_READ: dict[Vocabulary, tuple[str, ...]] = {
    "general": ("accuracy", "sensitivity", "specificity", "auc", "precision"),
    "laboratory": ("sensitivity", "specificity", "auc", "precision", "npv"),
    "agreement": ("sensitivity", "specificity", "accuracy", "kappa"),
    "credit": ("ks", "gini", "approval_rate", "bad_rate_approved", "sensitivity", "bad_rate"),
    "campaign": ("precision", "sensitivity", "auc"),
}
_FIRST_OVER_CLASSES = ("accuracy", "balanced_accuracy", "auc_ovr_macro", "macro_f1", "kappa")
_FIRST_OF_GRADES = ("kappa_linear", "kappa_quadratic", "accuracy", "within_one_grade")
_OF_THE_RANKING = ("auc", "ks", "gini")  # no cut-off bears on them
_CASTS_DOUBT = ("no_better_than_chance", "truth_guessed")  # the codes of notes that matter as much as warnings


def subject(model_result: ModelResult, *, of_risks: bool = False) -> Text:
    """Say what is judged against what, on how many cases, and whether the score is reversed or the mix reweighted."""
    cases = model_result.sample.cases
    count = Plural("{n} case", "{n} cases", model_result.matrix.cases)
    if cases is None:
        judging = Text("Judging the counts of {name:q}, {cases}.", name=model_result.name, cases=count)
        return Joined(judging, prevalence_note(model_result))
    judging = Text(
        "Judging {answers} against {truth:q}, {cases}.",
        answers=_what_answers(model_result, of_risks=of_risks),
        truth=shorten(str(cases.setup.truth), _LONGEST_NAME),
        cases=count,
    )
    return Joined(judging, prevalence_note(model_result))


def departures(model_result: ModelResult) -> Text | None:
    """Say where the figures are not those of the file's columns as they stand, or return None if they are."""
    model = model_result.model
    if model.predictions is None or model.is_fitted:
        return None
    columns = model.predictions.columns
    said = []
    if columns.predicted is not None and model_result.rule.by != "answers":
        said.append(Text("The column {name:q} is not used.", name=shorten(columns.predicted, _LONGEST_NAME)))
    if columns.lower_is_positive and model.ranking:
        label = shorten(positive_title(model_result), _LONGEST_NAME)
        said.append(Text("The score is reversed: lower means {label:q}.", label=label))
    elif columns.lower_is_positive and model.class_rankings:
        said.append(Text("The scores are reversed."))
    return Joined(*said) if said else None


def key_figures(model_result: ModelResult, lines: Sequence[MetricLine]) -> list[MetricLine]:
    """Pick the lines to show large. A cross-validated or corrected figure takes the place of the plain one.

    If there are cross-validated figures, those that tuning the cut-off made optimistic are left out.

    The metrics depend on the field of work, or on there being many classes or grades. A misleading accuracy goes last.
    If there is a total cost, it takes the last of the four places.
    """
    by_key = {line.metric.key: line for line in lines}
    over_classes = model_result.one_vs_rest.positive is None
    keys = _FIRST_OVER_CLASSES if over_classes else _FIRST_READ[current_vocabulary()]
    if over_classes and model_result.matrix.is_of_grades:
        keys = _FIRST_OF_GRADES
    if "held_out_sensitivity" in by_key:
        validated = (key.removeprefix("held_out_") for key in by_key if key.startswith("held_out_"))
        keys = (*(key for key in validated if key != "total_cost"), *_OF_THE_RANKING)
    elif "corrected_sensitivity" in by_key:
        keys = ("sensitivity", "specificity", "precision", "npv")
    elif by_key.get("accuracy") and by_key["accuracy"].misleading:
        keys = (*(key for key in keys if key != "accuracy"), "accuracy")

    def best(key: str) -> MetricLine | None:
        return by_key.get(f"held_out_{key}") or by_key.get(f"corrected_{key}") or by_key.get(key)

    figures = [line for line in map(best, keys) if line and line.estimate.value is not None]
    cost = best("total_cost")
    if cost is None:
        return figures[:MOST_FIGURES]
    if len(figures) >= MOST_FIGURES and figures[0].metric.key == "accuracy" and not over_classes:
        figures.pop(0)  # the cost is the user's own measure of the whole
    return [*figures[: MOST_FIGURES - 1], cost]


def stays_in_view(finding: Finding, *, has_room: bool) -> bool:
    """Tell whether a finding is shown unasked: any warning or doubt and, given room, a note that offers a change."""
    if finding.severity != Severity.NOTE or finding.code in _CASTS_DOUBT:
        return True
    return has_room and finding.remedy is not None and callable(finding.remedy.does)


def _what_answers(model_result: ModelResult, *, of_risks: bool) -> Text:
    """Name what is being judged: the risks, a model that was fitted here, or else the rule that gives the answers."""
    model = model_result.model
    if of_risks:
        return Text("the risks in {name:q}", name=shorten(model.score_name or model.name, _LONGEST_NAME))
    if model.is_fitted and model_result.rule.by == "answers":
        return Text("{text:q}", text=shorten(model.name, _LONGEST_NAME))
    if model.score_name and model_result.rule.by == "cutoff" and model_result.rule.cutoff is None:
        score = shorten(model.score_name, _LONGEST_NAME)  # with no cut-off, the rule does not name it
        return Text("{score:q} when {rule}", score=score, rule=describe_rule(model_result))
    return describe_rule(model_result)
