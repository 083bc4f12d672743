"""A validation study's sample size is put into words here: the answer in short, and a paragraph for the protocol.

A plan's `aim` gives a metric's expected value, and either a pass `mark` that the cautious end of its 95% interval must
reach, or a `half_width` that the interval must not exceed. The metric is a proportion, such as sensitivity, unless
`aim.is_of_ranking`: then it is the AUC or Gini's coefficient. `plan.cases` counts only the cases in the metric's
denominator, such as the positives, and `plan.total` is how many of every kind it takes to find those.
"""

from engine.base.number_format import Number
from engine.base.text import Joined, Plural, Text
from engine.base.version import VERSION
from engine.evaluation.planning.plan import Aim, StudyPlan, as_typed

TITLE = Text("Plan a study")
# These proportions count something other than right and wrong answers, so their plans speak of no errors.
_NOT_OF_ERRORS = ("no_result", "bad_rate", "approval_rate")


def answer(plan: StudyPlan) -> Text:
    """Say how many cases the study needs, of what kind, and how many in all."""
    return Joined(Text("The study needs {cases}.", cases=cases_needed(plan)), _in_all(plan))


def protocol_paragraph(plan: StudyPlan) -> Text:
    """Justify the study's size, with all that a reviewer needs to work it out again."""
    source = Text(
        "Cases are taken to be independent, one from each subject, with no allowance for losses. The size was "
        "calculated with Gabarito {version}.",
        version=VERSION,
    )
    return Joined(_purpose(plan.aim), _size(plan), _passing(plan), _in_all(plan), _method(plan.aim), source)


def cases_needed(plan: StudyPlan) -> Text:
    """Write the planned number of cases with their kind, such as “166 positive cases”."""
    match plan.aim.counted_on:
        case "positives":
            return Plural("{n} positive case", "{n} positive cases", plan.cases)
        case "negatives":
            return Plural("{n} negative case", "{n} negative cases", plan.cases)
        case "flagged":
            return Plural("{n} case predicted positive", "{n} cases predicted positive", plan.cases)
        case "not_flagged":
            return Plural("{n} case predicted negative", "{n} cases predicted negative", plan.cases)
        case "all":
            return Plural("{n} case", "{n} cases", plan.cases)
        case "both_classes":
            return Text(
                "{n} cases ({positives} positive and {negatives} negative)",
                n=plan.cases,
                positives=plan.positives,
                negatives=plan.negatives,
            )


def _purpose(aim: Aim) -> Text:
    metric = aim.metric
    expectation = Text(
        "The primary measure is {metric:q}, with an expected value of {expected}.",
        metric=metric.short_name or metric.name,
        expected=as_typed(metric, aim.expected),
    )
    if aim.mark is None:
        return expectation
    mark = as_typed(metric, aim.mark)
    if metric.higher_is_better:
        rule = Text("The study passes if the lower bound of its two-sided 95% interval is at least {mark}.", mark=mark)
    else:
        rule = Text("The study passes if the upper bound of its two-sided 95% interval is at most {mark}.", mark=mark)
    return Joined(expectation, rule)


def _size(plan: StudyPlan) -> Text:
    aim = plan.aim
    if aim.half_width is not None:
        return Text(
            "With {cases}, its two-sided 95% interval has a half-width of at most {half_width}, if the expected value "
            "is observed.",
            cases=cases_needed(plan),
            half_width=as_typed(aim.metric, aim.half_width),
        )
    if aim.is_of_ranking:
        return Text("With {cases}, the power is about {power:percent}.", cases=cases_needed(plan), power=plan.power)
    return Text(
        "With {cases}, the power is {power:percent}, and it stays at {wanted:share} or more in any larger study.",
        cases=cases_needed(plan),
        power=plan.power,
        wanted=aim.power,
    )


def _passing(plan: StudyPlan) -> Text | None:
    """Give the worst result of a proportion that still passes."""
    errors = plan.most_errors
    if errors is None:
        return None
    if plan.aim.key in _NOT_OF_ERRORS:
        part = plan.cases - errors if plan.aim.metric.higher_is_better else errors
        return Text("The worst result that passes is {part} of {whole}.", part=part, whole=plan.cases)
    if not errors:
        return Text("It passes only with no error in the {whole}.", whole=plan.cases)
    return Plural(
        "It passes with up to {n} error in the {whole}.",
        "It passes with up to {n} errors in the {whole}.",
        errors,
        whole=plan.cases,
    )


def outlook(plan: StudyPlan) -> Text:
    """Say what a study of the planned size gives: its chance of passing, or its interval's width."""
    aim = plan.aim
    if aim.half_width is not None:
        half_width = as_typed(aim.metric, aim.half_width)
        return Text("At the expected value, its interval is about ± {half_width}.", half_width=half_width)
    chance = Text("If the expected value is true, its chance of passing is {power:percent}.", power=plan.power)
    return Joined(_passing(plan), chance)


def _in_all(plan: StudyPlan) -> Text | None:
    """Give the total to recruit, if a prevalence is given and the planned cases are only a part of the study."""
    aim = plan.aim
    if aim.prevalence is None or aim.is_of_ranking or aim.counted_on == "all":
        return None
    if plan.total is None:
        return Text("The total depends on the share that is predicted positive, which the prevalence does not tell.")
    return Text(
        "At a prevalence of {prevalence}, that takes about {total} cases in all.",
        prevalence=Number(aim.prevalence, "share"),
        total=plan.total,
    )


def _method(aim: Aim) -> Text:
    if aim.is_of_ranking:
        interval = Text("The interval is DeLong's or, where very few cases are ranked out of order, Newcombe's.")
        if aim.mark is None:
            return Joined(interval, Text("The plan assumes Hanley and McNeil's variance."))
        return Joined(interval, Text("The plan assumes Hanley and McNeil's variance, with a margin of 20%."))
    interval = Text("The interval is Clopper and Pearson's.") if aim.exact else Text("The interval is Wilson's.")
    return Joined(interval, None if aim.mark is None else Text("The power comes from the binomial distribution."))
