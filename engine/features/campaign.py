"""The sentence that states a model's result for a marketing campaign, where each predicted positive is contacted."""

from engine.base.text import Joined, Text
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import positive_title


def reach(model_result: ModelResult) -> Text:
    """Say how many positives the contacts reach, beside the number that as many contacts at random would reach.

    The counts are weighted to the prevalence and the population of real use, if the user gave them.
    """
    cells = model_result.one_vs_rest.weighted
    contacts = cells.tp + cells.fp
    positives = cells.tp + cells.fn
    sentence = Text(
        "Among {cases:count} cases, it makes {contacts:count} contacts, and reaches {reached:count} of the "
        "{positives:count} {label:q}.",
        cases=cells.cases,
        contacts=contacts,
        reached=cells.tp,
        positives=positives,
        label=positive_title(model_result),
    )
    return Joined(
        sentence, Text("As many contacts at random would reach {n:count}.", n=contacts * positives / cells.cases)
    )
