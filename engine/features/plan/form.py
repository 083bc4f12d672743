"""The logic of the window's sample-size form: filling it in from the open result, and reading what is typed.

An `Aim` is what a future study should show, such as "sensitivity above 90%, expecting 95%, with 80% power". A
`Criterion` is a requirement that the user set on the open result, such as "the lower limit of sensitivity ≥ 90%", and a
`Judgement` says whether it is met. `COUNTED_ON` maps each metric that can be planned to the cases that it is computed
on, such as the positives for sensitivity.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from engine.base.number_format import Number
from engine.base.problems import Problem
from engine.base.text import Text
from engine.base.vocabulary import current_vocabulary
from engine.data.numbers import TwoReadings, parse_typed
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import Flaw, Verdict
from engine.evaluation.criteria import REQUIRABLE, Judgement, is_of_decisions, judge
from engine.evaluation.metrics import Metric
from engine.evaluation.metrics.emphasis import is_put_away
from engine.evaluation.model_result import ModelResult
from engine.evaluation.no_result import NO_RESULT
from engine.evaluation.planning.plan import COUNTED_ON, Aim, as_typed, plan_study
from engine.evaluation.planning.search import USUAL_POWER
from engine.evaluation.tuning import held_out_estimate
from engine.evaluation.wording import shown_prevalence
from engine.settings import Criterion, Settings

# The significant digits of a value that a result fills in: those that the window shows, and the most that it can take
# for the plan to agree with a criterion's further cases.
_USUAL_DIGITS = 3
_MOST_DIGITS = 6


@dataclass(frozen=True)
class Form:
    """The form's content, with each number as its text. `goal` is the pass mark or, with `by_width`, the half-width."""

    key: str = "sensitivity"
    expected: str = ""
    goal: str = ""
    by_width: bool = False
    power: str = f"{USUAL_POWER:.0%}"
    prevalence: str = ""
    exact: bool = False

    def aim(self) -> Aim:
        """Return what the form asks for, or raise a Problem that says what is missing or wrong."""
        if not (self.expected.strip() and self.goal.strip()):
            if self.by_width:
                raise Problem(Text("Type the value that you expect, and how far its interval may reach on each side."))
            raise Problem(Text("Type the value that you expect, and the pass mark that the study must prove."))
        in_percent = REQUIRABLE[self.key].style == "percent"
        expected = _read(self.expected, in_percent=in_percent)
        goal = _read(self.goal, in_percent=in_percent)
        prevalence = _read(self.prevalence, in_percent=True) if self.prevalence.strip() else None
        if self.by_width:
            return Aim(self.key, expected, half_width=goal, prevalence=prevalence, exact=self.exact)
        power = _read(self.power, in_percent=True) if self.power.strip() else USUAL_POWER
        return Aim(self.key, expected, mark=goal, power=power, prevalence=prevalence, exact=self.exact)


def metrics_to_plan(filled: Sequence[Form]) -> list[Metric]:
    """List the metrics to offer: those of the current field, and any other that a result filled in."""
    vocabulary = current_vocabulary()
    keys = {form.key for form in filled}
    return [
        metric
        for metric in map(REQUIRABLE.__getitem__, COUNTED_ON)
        if metric.key in keys or (metric.only_in in (None, vocabulary) and not is_put_away(metric.key))
    ]


def examples(metric: Metric, *, by_width: bool) -> tuple[Text, Text]:
    """Return an example of an expected value and one of a goal, which show how this metric is typed."""
    expected = 0.95 if metric.higher_is_better else 0.05
    mark = 0.9 if metric.higher_is_better else 0.1
    goal = 0.05 if by_width else mark
    return (
        Text("such as {value}", value=as_typed(metric, expected)),
        Text("such as {value}", value=as_typed(metric, goal)),
    )


def can_plan(criterion: Criterion) -> bool:
    """Tell whether a study can be planned for a criterion.

    It must bound the worse end of the metric's interval: the lower end if higher is better, and else the upper.
    """
    if criterion.metric not in COUNTED_ON:
        return False
    if REQUIRABLE[criterion.metric].higher_is_better:
        return criterion.bound == "low" and criterion.relation in (">=", ">")
    return criterion.bound == "high" and criterion.relation in ("<=", "<")


def forms_from(model_result: ModelResult, settings: Settings) -> list[Form]:
    """Return a form for each metric that a result has a value of, with its criterion's mark if there is one.

    The form to start with comes first: an undecided criterion's, or else any criterion's.
    """
    judgements = sorted(judge(model_result, list(filter(can_plan, settings.criteria))), key=_urgency)
    marks: dict[str, float] = {}
    for judged in judgements:
        marks.setdefault(judged.criterion.metric, judged.criterion.target)
    forms = []
    for key in dict.fromkeys([*marks, *COUNTED_ON]):
        metric = REQUIRABLE[key]
        expected = _to_expect(model_result, key, judgements)
        if expected is None or not (key in marks or metric in metrics_to_plan(())):
            continue
        goal = str(as_typed(metric, marks[key])) if key in marks else ""
        form = Form(key, goal=goal, exact=settings.interval == "exact")
        roundings = [
            replace(
                form,
                expected=str(as_typed(metric, _rounded(expected, digits))),
                prevalence=_prevalence(model_result, settings, key, digits),
            )
            for digits in range(_USUAL_DIGITS, _MOST_DIGITS + 1)
        ]
        is_counted = any(judged.more_needed and judged.criterion.metric == key for judged in judgements)
        forms.append(_shortest_of_the_same_size(roundings) if is_counted else roundings[0])
    return forms


def _shortest_of_the_same_size(roundings: Sequence[Form]) -> Form:
    """Return the first of these forms that plans as many cases as the last, which has the most digits."""
    cases = _planned_cases(roundings[-1])
    return next(form for form in roundings if _planned_cases(form) == cases)


def _planned_cases(form: Form) -> int | None:
    try:
        return plan_study(form.aim()).cases
    except Problem:  # as when the expected value was rounded down to the mark
        return None


def origin_note(model_result: ModelResult) -> Text:
    """Say where the filled-in values came from, and what the plan does not carry over."""
    if model_result.sample.design.has_subjects:
        return Text(
            "Filled in from {model:q}. The plan is for one case a subject, while these rows have several.",
            model=model_result.name,
        )
    return Text("Filled in from {model:q}. The size includes the cases that you have.", model=model_result.name)


def _urgency(judged: Judgement) -> tuple[bool, bool]:
    """Sort first the criteria that more cases could meet, and then the other undecided ones."""
    return not judged.more_needed, judged.verdict is not Verdict.UNDECIDED


def _to_expect(model_result: ModelResult, key: str, judgements: Sequence[Judgement]) -> float | None:
    """Return the value that a new study can expect, or None where these rows do not tell it.

    Training rows and the like flatter a metric. Where they only chose the cut-off, the cross-validated value serves.
    """
    if key == NO_RESULT.key:
        return next((judged.estimate.value for judged in judgements if judged.criterion.metric == key), None)
    if not model_result.applies(key):
        return None
    follows_cutoff = is_of_decisions(Criterion(key, "value", ">=", 0))
    objections = obstacles.of_decisions(model_result) if follows_cutoff else obstacles.of_scores(model_result)
    flaws = {obstacle.flaw for obstacle in objections}
    if not flaws:
        return model_result.metric(key).value
    held_out = held_out_estimate(model_result, key) if flaws == {Flaw.TUNED_HERE} else None
    return held_out.value if held_out else None


def _prevalence(model_result: ModelResult, settings: Settings, key: str, digits: int) -> str:
    """Return the text for the form's prevalence, which is empty for a metric that needs none.

    A metric of both classes, such as the AUC, takes the sample's to `digits` digits, since the size depends on it. For
    a rate of one class it only gives a rough total, so that takes the prevalence of real use if there is one, and else
    the sample's, rounded.
    """
    if COUNTED_ON[key] not in ("positives", "negatives", "both_classes"):
        return ""
    counts = model_result.one_vs_rest
    in_sample = (counts.tp + counts.fn) / counts.cases
    is_rate = COUNTED_ON[key] != "both_classes"
    if is_rate and settings.real_prevalence:
        return str(Number(_rounded(settings.real_prevalence, _MOST_DIGITS), "share"))
    if not 0 < in_sample < 1:
        return ""
    return str(shown_prevalence(in_sample) if is_rate else Number(_rounded(in_sample, digits), "share"))


def _rounded(value: float, digits: int) -> float:
    """Round to so many significant digits, or to more where a value under 1 would become a perfect one."""
    rounded = float(f"{value:.{digits}g}")
    return _rounded(value, digits + 1) if value < 1 <= rounded else rounded


def _read(typed: str, *, in_percent: bool) -> float:
    """Read a typed number as a fraction. One with a % sign, or above 1, is a percentage: "95" gives 0.95.

    A bare number above 0 and up to 1 is ambiguous in a box that is `in_percent`, and is refused there.
    """
    try:
        number = parse_typed(typed.rstrip("% "))
    except TwoReadings as doubt:
        number = doubt.readings[0]  # 95.833 is never ninety-five thousand here
    if "%" not in typed and number <= 1:
        if not in_percent or number <= 0:
            return number
        text = Text("Is that {whole}% or {typed:exact}%? Type it with the % sign.", whole=100 * number, typed=number)
        raise Problem(text)
    return float(Decimal(repr(number)) / 100)
