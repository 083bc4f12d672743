"""From the options of `plan` to a study's plan, for the command line and the Python call alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from engine.api.applying import apply_options
from engine.api.options import Options
from engine.api.syntax import as_share, parse_share
from engine.base.problems import Problem, in_field
from engine.base.text import Text
from engine.evaluation.criteria import OTHER_NAMES
from engine.evaluation.planning.plan import Aim, StudyPlan, plan_study
from engine.evaluation.planning.search import USUAL_POWER
from engine.settings import Settings

# A number with no % sign is a share up to 1, and a percentage from here on. Between the two, it could as well be a
# mistyped share.
_LEAST_BARE_PERCENTAGE = 2


@contextmanager
def planned(options: Options) -> Iterator[StudyPlan]:
    """Yield the plan that the options ask for, with their field's words in force, or raise `Problem`."""
    settings = apply_options(Settings(), replace(options, prevalence=None))  # a plan reads that one as its other shares
    expected = _share(options.expected, "expected")
    if options.metric is None or expected is None:
        raise Problem(Text("Say what the study measures with --metric, and the value that you expect with --expected."))
    if options.power is not None and options.half_width is not None and options.mark is None:
        raise Problem(Text("--power goes only with --mark."))
    key = str(options.metric).strip().lower()
    power = _share(options.power, "power")
    aim = Aim(
        OTHER_NAMES.get(key, key),
        expected,
        mark=_share(options.mark, "mark"),
        half_width=_share(options.half_width, "half-width"),
        power=USUAL_POWER if power is None else power,
        prevalence=_share(options.prevalence, "prevalence"),
        exact=settings.interval == "exact",
    )
    with in_field(settings.vocabulary):
        yield plan_study(aim)


def _share(given: object, option: str) -> float | None:
    """Return an option's value as a share, whether it was given as 0.96, 96 or 96%."""
    if given is None:
        return None
    number = parse_share(str(given))
    if number <= 1:
        return number
    if not _LEAST_BARE_PERCENTAGE <= number <= 100:
        text = Text(
            "{value:exact} is not a valid value for {option}. Write a share such as 0.9, or a percentage such as 90%.",
            value=number,
            option=option,
        )
        raise Problem(text)
    return as_share(number)
